using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using static Bosk.Interop.Native;

namespace Bosk.Interop {
    /// <summary>
    /// Caches the names and handles of the keys that one thread has used, so that it need not ask C again.
    /// </summary>
    sealed unsafe class KeyNames {
        const int RecentCount = 256;

        readonly Forest forest;
        // A name is usually the very string that it was last time, which is quicker to recognise than to hash.
        readonly Recent[] recents = new Recent[RecentCount];
        readonly Dictionary<string, ulong> handles = new Dictionary<string, ulong>();
        readonly Dictionary<ulong, string> names = new Dictionary<ulong, string>();

        public KeyNames(Forest forest) => this.forest = forest;

        /// <summary>The hint is any number that usually comes with this name.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ulong HandleOf(string name, ulong hint) {
            ref Recent recent = ref recents[(int)hint & (RecentCount - 1)];
            return (object)recent.Name == (object)name && recent.Handle != 0 ? recent.Handle : Renew(ref recent, name);
        }

        public string NameOf(ulong handle) =>
            names.TryGetValue(handle, out string name) ? name
                : names[handle] = Text(bosk_key_name(forest.Pointer, handle));

        ulong Renew(ref Recent recent, string name) {
            recent.Handle = LookUp(name);
            recent.Name = name;
            return recent.Handle;
        }

        ulong LookUp(string key) {
            if (handles.TryGetValue(key ?? throw new ArgumentException("The key has no name.", nameof(key)),
                out ulong handle))
                return handle;
            handle = bosk_key_named(forest.Pointer, forest.Marshaller.Send(key));
            return handle != 0 ? handles[key] = handle : throw forest.Failure(BOSK_BAD_ARGUMENT);
        }

        struct Recent {
            public string Name;
            public ulong Handle;
        }
    }
}
