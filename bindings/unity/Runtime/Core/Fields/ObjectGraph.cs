using System;
using System.Collections.Generic;

namespace Bosk {
    /// <summary>
    /// Numbers the objects that one node's state reaches, and tells them from those around the node, which are the
    /// game's or the forest's.
    /// </summary>
    sealed class ObjectGraph {
        const int SurroundingCount = 8, MostSearched = 8;

        public Entry[] Entries = new Entry[MostSearched];
        public int Count;
        /// <summary>The fields are in this object: the node itself, or its component.</summary>
        public object Owner;

        public readonly Forest Forest;

        readonly Dictionary<object, int> numbers = new Dictionary<object, int>(IdentityComparer.Instance);
        BehaviorTree tree;

        public ObjectGraph(Forest forest) => Forest = forest;

        /// <summary>Turns to another node. The tree is null for a shared node, which belongs to none.</summary>
        public void Begin(object owner, BehaviorTree ownersTree) {
            Owner = owner;
            tree = ownersTree;
            if (Count > MostSearched)
                numbers.Clear();
            while (Count > 0)
                Entries[--Count] = default(Entry);
        }

        /// <summary>Returns the number of an object that has been added, or -1.</summary>
        public int Find(object item) {
            if (Count > MostSearched)
                return numbers.TryGetValue(item, out int number) ? number : -1;
            for (int i = 0; i < Count; i++)
                if (Entries[i].Item == item)
                    return i;
            return -1;
        }

        public void Add(object item, TypeLayout layout, Member origin) {
            if (Count == Entries.Length)
                Array.Resize(ref Entries, 2 * Count);
            Entries[Count++] = new Entry { Item = item, Layout = layout, Origin = origin };
            if (Count > MostSearched)
                for (int i = numbers.Count; i < Count; i++)
                    numbers.Add(Entries[i].Item, i);
        }

        /// <summary>Returns the number by which <see cref="Surrounding"/> gives an object, or -1.</summary>
        public int FindSurrounding(object item, TypeLayout layout) {
            int count = layout.Form == Form.Other ? SurroundingCount : 2;
            for (int i = 0; i < count; i++)
                if ((i < 6 || item is Blackboard) && Surrounding(i) == item)
                    return i;
            return -1;
        }

        /// <summary>Snapshots hold these numbers, so they must not change.</summary>
        public object Surrounding(int number) {
            switch (number) {
                case 0: return Owner;
                case 1: return tree?.HeldAgent;
                case 2: return tree;
                case 3: return Forest;
                case 4: return Forest.Dispatcher.Context;
                case 5: return Forest.Blackboard;
                case 6: return tree?.Blackboard;
                case 7: return tree?.Board;
                default: return null;
            }
        }

        /// <summary>
        /// Returns the handle that <see cref="Forest.Objects"/> has given an object of a class, or 0.
        /// </summary>
        public ulong HandleOf(object item, TypeLayout layout) =>
            layout.Form == Form.Data || layout.Form >= Form.Engine ? Forest.Objects.HandleOf(item) : 0;

        /// <summary>
        /// Tells whether a closure was made by the node or by one of its iterators. Any other holds variables of the
        /// game's, which the node only shares.
        /// </summary>
        public bool IsOwnClosure(Type closure) {
            Type home = CodeIdentity.HomeOf(closure);
            for (int i = 0; i < Count; i++)
                if (Entries[i].Item is System.Collections.IEnumerator && Entries[i].Layout.Form == Form.Generated &&
                    CodeIdentity.HomeOf(Entries[i].Layout.Type) == home)
                    return true;
            return home.IsInstanceOfType(Owner) || typeof(Node).IsAssignableFrom(home);
        }

        public struct Entry {
            public object Item;
            public TypeLayout Layout;
            /// <summary>This field of the node leads to the object. It is null for a coroutine's locals.</summary>
            public Member Origin;
        }
    }
}
