using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    // Saving, hashing and restoring are for between frames. Inside a hook they throw.
    public sealed unsafe partial class Forest {
        internal readonly NodeSaver Saver;

        bool hasRolledBack; // A rollback leaves C's account as it was, though that is of an earlier call.

        /// <summary>Saves every tree, the boards and the clock, for a <see cref="Snapshot"/>.</summary>
        public byte[] Save() => Save(BOSK_ALL_TREES);

        /// <summary>Hashes what <see cref="Save()"/> would save, and whether the forest uses workers.</summary>
        public ulong Hash() => Hash(BOSK_ALL_TREES);

        /// <summary>
        /// Lists what the last restore, rollback or reload started again, dropped or refused; or the account that was
        /// asked for since.
        /// </summary>
        public IReadOnlyList<Loss> ListLosses() {
            uint count = 0;
            bosk_loss* account = hasRolledBack ? null : bosk_get_account(Pointer, &count);
            var losses = new List<Loss>();
            for (uint i = 0; i < count; i++)
                losses.Add(new Loss(this, account + i));
            losses.AddRange(Saver.Losses);
            return losses;
        }

        /// <summary>Forgets the last account, once C has accepted a call that makes another.</summary>
        internal void BeginAccount(bool isRollback = false) {
            Saver.Losses.Clear();
            hasRolledBack = isRollback;
        }

        /// <summary>Returns the account that a call has just made.</summary>
        internal IReadOnlyList<Loss> TakeAccount(int status) {
            Check(status);
            BeginAccount();
            return ListLosses();
        }

        internal byte[] Save(ulong subject) {
            byte[] bytes = null;
            Inbox.DeliverAll();
            int status = Check(subject == BOSK_ALL_TREES && !Dispatcher.IsServing ? ForestRecord.Save(this)
                : bosk_save(Pointer, subject));
            Saver.Begin(null, subject);
            FinishSaving(status, () => bytes = CopySavedBytes());
            return bytes;
        }

        internal ulong Hash(ulong subject) {
            ulong hash;
            int status = Check(bosk_hash(Pointer, subject, &hash));
            Saver.Begin(null, subject, true);
            FinishSaving(status, null);
            return hash + Saver.SweptHash;
        }

        /// <summary>Serves a save's hooks, and takes the result before any listener can change the forest.</summary>
        internal void FinishSaving(int status, Action take) {
            status = Dispatcher.Serve(status);
            if (status >= 0)
                Saver.SweepForSave();
            Saver.End();
            BoskException failure = status < 0 && status != BOSK_FAULT ? Failure(status)
                : Saver.Problem != null ? new BoskException(BoskError.Unsavable, Saver.Problem) : null;
            if (failure == null)
                take?.Invoke();
            Report();
            if (failure != null)
                throw failure;
        }

        /// <summary>
        /// Serves a restore's hooks. The callback runs between the hooks of the trees that go and of those that come.
        /// </summary>
        /// <param name="checkpoint">It is null unless the restore is a rollback.</param>
        /// <param name="record">It is null for a rollback.</param>
        internal void FinishRestoring(int status, Action restore, Checkpoint checkpoint, ForestRecord record) {
            BeginAccount(checkpoint != null);
            Saver.BeginLoading(checkpoint, record);
            Dispatcher.PendingRestore = restore;
            Dispatcher.Serve(status);
            Dispatcher.ApplyRestore();
            TreeTable.UnmarkLiveTrees();
            TreeTable.SyncMoved();
            Saver.LoadUnhooked();
            Saver.End();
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
