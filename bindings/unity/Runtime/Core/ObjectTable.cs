using System;
using System.Collections.Generic;
using System.Linq;

namespace Bosk {
    /// <summary>
    /// Gives objects handles, so that keys can hold them. It keeps an object until that is released or gone.
    /// </summary>
    public sealed class ObjectTable {
        const int FirstCleanup = 64;
        // Object handles start above this number, clear of tree handles and of the host's own small numbers.
        const ulong NoHandle = 1UL << 63;

        readonly Forest forest;
        readonly Dictionary<object, ulong> handles = new Dictionary<object, ulong>(IdentityComparer.Instance);
        readonly Dictionary<ulong, object> objects = new Dictionary<ulong, object>();
        ulong lastHandle = NoHandle;
        long stamp, lastStamp; // The stamp changes with the table, so that a checkpoint can skip a copy.
        int nextCleanup = FirstCleanup;

        internal ObjectTable(Forest forest) => this.forest = forest;

        /// <summary>Says which objects count as null. In Unity those are the destroyed ones.</summary>
        public Predicate<object> IsGone { get; set; }

        /// <summary>Finds what stands for an object in a parameter of another type, or gives null.</summary>
        public Func<object, Type, object> Convert { get; set; }

        public int Count => objects.Count;

        /// <summary>Returns the object's handle, which is always the same; or null for null.</summary>
        public Value ValueOf(object item) {
            if (!Exists(item))
                return Value.Null;
            if (!handles.TryGetValue(item, out ulong handle)) {
                // The object's handle would depend on which worker came first.
                forest.RefuseOnWorkers("give an object its first handle. Call Objects.ValueOf beforehand");
                if (Count >= nextCleanup)
                    ReleaseGone();
                Add(handle = ++lastHandle, item);
            }
            return Value.Handle(handle);
        }

        /// <summary>
        /// Returns a handle's object, or null if the value is null or the object is released or gone.
        /// </summary>
        public object Find(Value value) =>
            !value.IsNull && objects.TryGetValue(value.AsHandle(), out object item) && Exists(item) ? item : null;

        public void Release(object item) {
            forest.RefuseOnWorkers("release an object");
            if (!handles.Remove(item, out ulong handle))
                return;
            objects.Remove(handle);
            stamp = ++lastStamp;
        }

        /// <summary>Returns the handle that an object has already, or 0.</summary>
        internal ulong HandleOf(object item) =>
            handles.Count > 0 && handles.TryGetValue(item, out ulong handle) ? handle : 0;

        internal static bool CouldGive(ulong handle) => handle > NoHandle && handle - NoHandle < 1UL << 40;

        /// <summary>
        /// Returns a handle for a restored object, or one that stands for none. The saved handle is kept if possible.
        /// </summary>
        internal ulong RestoreHandle(ulong saved, object item) {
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

        /// <summary>
        /// Rolls the table back, so that objects get the handles that they would have had without the undone frames.
        /// </summary>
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

        void ReleaseGone() {
            foreach (object item in objects.Values.Where(item => !Exists(item)).ToList())
                Release(item);
            nextCleanup = Math.Max(FirstCleanup, 2 * Count);
        }

        internal sealed class Copy {
            public readonly List<KeyValuePair<ulong, object>> Entries = new List<KeyValuePair<ulong, object>>();
            public ulong LastHandle = NoHandle;
            public long Stamp;
        }
    }
}
