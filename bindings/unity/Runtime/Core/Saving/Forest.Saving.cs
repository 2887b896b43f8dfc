using System;
using static Bosk.Interop.Native;

namespace Bosk {
    // Saving and restoring are for between frames. Inside a hook they throw.
    public sealed unsafe partial class Forest {
        /// <summary>Saves every tree, the boards and the clock, for a <see cref="Snapshot"/>.</summary>
        public byte[] Save() => Save(BOSK_ALL_TREES);

        /// <summary>Hashes what <see cref="Save()"/> would save, but for what OnSave would add.</summary>
        public ulong Hash() => Hash(BOSK_ALL_TREES);

        internal byte[] Save(ulong subject) {
            byte[] bytes = null;
            Inbox.DeliverAll();
            FinishSaving(bosk_save(Pointer, subject), () => bytes = CopySavedBytes());
            return bytes;
        }

        internal ulong Hash(ulong subject) {
            ulong hash;
            Check(bosk_hash(Pointer, subject, &hash));
            return hash;
        }

        /// <summary>Serves a save's hooks, and takes the result before any listener can change the forest.</summary>
        internal void FinishSaving(int status, Action take) {
            status = Dispatcher.Serve(Check(status));
            BoskException failure = status < 0 && status != BOSK_FAULT ? Failure(status) : null;
            if (failure == null)
                take();
            Report();
            if (failure != null)
                throw failure;
        }

        /// <summary>
        /// Serves a restore's hooks. The callback runs between the hooks of the trees that go and of those that come.
        /// </summary>
        internal void FinishRestoring(int status, Action restore) {
            Check(status);
            Dispatcher.PendingRestore = restore;
            Dispatcher.Serve(status);
            Dispatcher.ApplyRestore();
            TreeTable.UnmarkLiveTrees();
            if (isClosing && !isTearingDown) // A hook disposed of the forest before the restored trees existed.
                DestroyAll();
            else
                Report();
        }

        byte[] CopySavedBytes() {
            uint size;
            void* bytes = bosk_saved_bytes(Pointer, &size);
            return new ReadOnlySpan<byte>(bytes, (int)size).ToArray();
        }
    }
}
