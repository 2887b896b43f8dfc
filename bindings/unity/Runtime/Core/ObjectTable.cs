using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Bosk {
    /// <summary>
    /// Gives objects handles, so that keys can hold them. It keeps an object until that is released or gone.
    /// </summary>
    public sealed class ObjectTable {
        const int FirstSweep = 64;

        readonly Forest forest;
        readonly Dictionary<object, ulong> handles = new Dictionary<object, ulong>(new Identity());
        readonly Dictionary<ulong, object> objects = new Dictionary<ulong, object>();
        ulong lastHandle = 1UL << 63; // Clear of tree handles, and of small numbers of the host's own.
        int nextSweep = FirstSweep;

        internal ObjectTable(Forest forest) => this.forest = forest;

        /// <summary>Says which objects count as null. In Unity those are the destroyed ones.</summary>
        public Predicate<object> IsGone { get; set; }

        /// <summary>Finds what stands for an object in a parameter of another type, or gives null.</summary>
        public Func<object, Type, object> Convert { get; set; }

        public int Count => objects.Count;

        /// <summary>The object's handle, which is always the same; or null for null.</summary>
        public Value ValueOf(object item) {
            if (!Exists(item))
                return Value.Null;
            if (!handles.TryGetValue(item, out ulong handle)) {
                // Which handle it got would depend on which worker came first.
                forest.RefuseOnWorkers("give an object its first handle. Call Objects.ValueOf beforehand");
                if (Count >= nextSweep)
                    Sweep();
                handles.Add(item, handle = ++lastHandle);
                objects.Add(handle, item);
            }
            return Value.Handle(handle);
        }

        /// <summary>Null if the value is null, or its object is released or gone.</summary>
        public object Find(Value value) =>
            !value.IsNull && objects.TryGetValue(value.AsHandle(), out object item) && Exists(item) ? item : null;

        public void Release(object item) {
            forest.RefuseOnWorkers("release an object");
            if (handles.Remove(item, out ulong handle))
                objects.Remove(handle);
        }

        bool Exists(object item) => item != null && (IsGone == null || !IsGone(item));

        void Sweep() {
            foreach (object item in objects.Values.Where(item => !Exists(item)).ToList())
                Release(item);
            nextSweep = Math.Max(FirstSweep, 2 * Count);
        }

        sealed class Identity : IEqualityComparer<object> {
            bool IEqualityComparer<object>.Equals(object x, object y) => ReferenceEquals(x, y);
            public int GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
        }
    }
}
