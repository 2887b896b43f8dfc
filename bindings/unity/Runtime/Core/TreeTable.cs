using System;
using System.Collections.Generic;

namespace Bosk {
    /// <summary>Holds a forest's trees by index. While workers run, they only read the table.</summary>
    sealed class TreeTable {
        public BehaviorTree[] Trees = new BehaviorTree[16];
        /// <summary>The stamp changes with the set of trees, so that a checkpoint can skip a copy.</summary>
        public long Stamp;
        /// <summary>Counts the times that a tree has moved to another blueprint version.</summary>
        public long MoveCount;

        readonly List<BehaviorTree> destroyed = new List<BehaviorTree>();
        readonly List<BehaviorTree> moving = new List<BehaviorTree>();
        long lastStamp;
        uint lastSerial;

        /// <summary>
        /// C keeps a tree's serial as its user pointer. Unlike a handle, a serial is not reused after a restore.
        /// </summary>
        public uint NextSerial() => ++lastSerial;

        public BehaviorTree Find(ulong handle) {
            BehaviorTree tree = (uint)handle < Trees.Length ? Trees[(uint)handle] : null;
            return tree?.Handle == handle ? tree : null;
        }

        public void Add(BehaviorTree tree, ulong handle, uint serial) {
            int index = (int)handle;
            if (index >= Trees.Length)
                Array.Resize(ref Trees, 2 * index);
            Remove(index);
            Trees[index] = tree;
            tree.Begin(handle, serial);
            Stamp = ++lastStamp;
        }

        /// <summary>Notes that a tree is being destroyed. It is removed once its last hooks have run.</summary>
        public void MarkDestroyed(BehaviorTree tree) {
            tree.MarkDestroyed();
            destroyed.Add(tree);
        }

        /// <summary>
        /// Unmarks the trees that C still has, as a restore drops the commands that its first hooks give.
        /// </summary>
        public void UnmarkLiveTrees() {
            foreach (BehaviorTree tree in destroyed)
                tree.IsDestroyed = !tree.Exists;
        }

        public void RemoveDestroyed() {
            for (int i = 0; i < destroyed.Count; i++)
                if (destroyed[i].IsDestroyed && Trees[destroyed[i].Index] == destroyed[i])
                    Remove(destroyed[i].Index);
            destroyed.Clear();
        }

        /// <summary>
        /// Notes that the call in progress may move a tree to another version, without a hook of its own.
        /// </summary>
        public void ExpectMove(BehaviorTree tree) => moving.Add(tree);

        /// <summary>A rollback can move back any tree that has ever moved.</summary>
        public void ExpectMovesBack() {
            foreach (BehaviorTree tree in Trees)
                if (tree?.HasMoved == true)
                    moving.Add(tree);
        }

        /// <summary>
        /// Matches the nodes of the trees that have moved, before C can free the versions that they left.
        /// </summary>
        public void SyncMoved() {
            for (int i = 0; i < moving.Count; i++)
                if (moving[i].IsAlive)
                    moving[i].SyncVersion();
            moving.Clear();
        }

        public void ForEach(Action<BehaviorTree> action) {
            for (int i = 0; i < Trees.Length; i++)
                if (Trees[i] != null)
                    action(Trees[i]);
        }

        public void CopyTo(List<Entry> entries) {
            entries.Clear();
            foreach (BehaviorTree tree in Trees)
                if (tree != null)
                    entries.Add(new Entry { Tree = tree, Handle = tree.Handle, Serial = tree.Serial });
        }

        /// <summary>Removes every tree that does not match one of these entries, which are in order of index.</summary>
        public void RemoveAllBut(List<Entry> entries) {
            for (int index = 0, next = 0; index < Trees.Length; index++) {
                bool isListed = next < entries.Count && (int)entries[next].Handle == index;
                if (!isListed || !Holds(entries[next++]))
                    Remove(index);
            }
        }

        /// <summary>Adds the trees that C has restored and the table lacks, with new node objects.</summary>
        public void Fill(List<Entry> entries) {
            foreach (Entry entry in entries) {
                if (Holds(entry))
                    continue;
                Add(entry.Tree, entry.Handle, entry.Serial);
                entry.Tree.RecreateInstances();
                ExpectMove(entry.Tree); // After a patch it comes back on its saved blueprint first.
            }
        }

        bool Holds(Entry entry) => Find(entry.Handle)?.Serial == entry.Serial;

        void Remove(int index) {
            if (Trees[index] == null)
                return;
            Trees[index].End();
            Trees[index] = null;
            Stamp = ++lastStamp;
        }

        public struct Entry {
            public BehaviorTree Tree;
            public ulong Handle;
            public uint Serial;
        }
    }
}
