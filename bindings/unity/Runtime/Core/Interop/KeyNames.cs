using System.Collections.Generic;
using static Bosk.Interop.Native;

namespace Bosk.Interop {
    /// <summary>
    /// Caches the names and handles of the keys that one thread has used, so that it need not ask C again.
    /// </summary>
    sealed unsafe class KeyNames {
        readonly Forest forest;
        readonly Dictionary<string, ulong> handles = new Dictionary<string, ulong>();
        readonly Dictionary<ulong, string> names = new Dictionary<ulong, string>();

        public KeyNames(Forest forest) => this.forest = forest;

        public ulong HandleOf(string name) {
            if (handles.TryGetValue(name, out ulong handle))
                return handle;
            handle = bosk_key_named(forest.Pointer, forest.Marshaller.Send(name));
            return handle != 0 ? handles[name] = handle : throw forest.Failure(BOSK_BAD_ARGUMENT);
        }

        public string NameOf(ulong handle) =>
            names.TryGetValue(handle, out string name) ? name
                : names[handle] = Text(bosk_key_name(forest.Pointer, handle));
    }
}
