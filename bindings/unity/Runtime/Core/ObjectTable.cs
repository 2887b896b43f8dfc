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
        const ulong NoHandle = 1UL << 63; // Clear of tree handles, and of small numbers of the host's own.

        readonly Forest forest;
        readonly Dictionary<object, ulong> handles = new Dictionary<object, ulong>(new Identity());
        readonly Dictionary<ulong, object> objects = new Dictionary<ulong, object>();
        ulong lastHandle = NoHandle;
        long stamp, lastStamp; // The same only when the table is.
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
                Add(handle = ++lastHandle, item);
            }
            return Value.Handle(handle);
        }

        /// <summary>Null if the value is null, or its object is released or gone.</summary>
        public object Find(Value value) =>
            !value.IsNull && objects.TryGetValue(value.AsHandle(), out object item) && Exists(item) ? item : null;

        public void Release(object item) {
            forest.RefuseOnWorkers("release an object");
            if (!handles.Remove(item, out ulong handle))
                return;
            objects.Remove(handle);
            stamp = ++lastStamp;
        }

        internal static bool CouldGive(ulong handle) => handle > NoHandle && handle - NoHandle < 1UL << 40;

        /// <summary>The handle for a restored object, or one that stands for none. If it can, it is the same.</summary>
        internal ulong Readmit(ulong saved, object item) {
            bool exists = Exists(item);
            if (exists && handles.TryGetValue(item, out ulong known))
                return known;
            if (!exists && saved <= lastHandle && Find(Value.Handle(saved)) == null)
                return saved;
            lastHandle = Math.Max(saved, lastHandle + 1);
            stamp = ++lastStamp;
            if (exists)
                Add(lastHandle, item);
            return lastHandle;
        }

        internal void CopyTo(Copy copy) {
            if (copy.Stamp == stamp)
                return;
            copy.Stamp = stamp;
            copy.LastHandle = lastHandle;
            copy.Entries.Clear();
            foreach (var entry in objects)
                copy.Entries.Add(entry);
        }

        /// <summary>So that objects get the handles that they would have, had the frames since never run.</summary>
        internal void GoBackTo(Copy copy) {
            if (copy.Stamp == stamp)
                return;
            handles.Clear();
            objects.Clear();
            foreach (var entry in copy.Entries)
                Add(entry.Key, entry.Value);
            stamp = copy.Stamp;
            lastHandle = copy.LastHandle;
        }

        void Add(ulong handle, object item) {
            handles.Add(item, handle);
            objects.Add(handle, item);
            stamp = ++lastStamp;
        }

        bool Exists(object item) => item != null && (IsGone == null || !IsGone(item));

        void Sweep() {
            foreach (object item in objects.Values.Where(item => !Exists(item)).ToList())
                Release(item);
            nextSweep = Math.Max(FirstSweep, 2 * Count);
        }

        internal sealed class Copy {
            public readonly List<KeyValuePair<ulong, object>> Entries = new List<KeyValuePair<ulong, object>>();
            public ulong LastHandle = NoHandle;
            public long Stamp;
        }

        sealed class Identity : IEqualityComparer<object> {
            bool IEqualityComparer<object>.Equals(object x, object y) => ReferenceEquals(x, y);
            public int GetHashCode(object obj) => RuntimeHelpers.GetHashCode(obj);
        }
    }
}
