using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A checkpoint copies a forest's state in memory, for rollback. Only that forest can go back to it.
    /// </summary>
    public sealed unsafe class Checkpoint : IDisposable {
        internal readonly FieldCopier Copier;
        /// <summary>Holds the bytes of the nodes that the <see cref="FieldSweep"/> has copied.</summary>
        internal readonly ByteBuffer Swept = new ByteBuffer();
        /// <summary>Lists those of the swept nodes that were in no tree.</summary>
        internal readonly List<Node> Treeless = new List<Node>();
        /// <summary>Holds the live runs of routines, their iterators, and the components that were displaced.</summary>
        internal readonly HashSet<object> Held = new HashSet<object>(IdentityComparer.Instance);

        readonly Forest forest;
        readonly List<TreeTable.Entry> entries = new List<TreeTable.Entry>();
        readonly ObjectTable.Copy objects = new ObjectTable.Copy();
        readonly Action take, putBack;
        long stamp, moveCount;
        bool isWhole; // C does not hear of a field that could not be copied.
        bosk_checkpoint* pointer;

        /// <summary>Makes an empty checkpoint.</summary>
        public Checkpoint(Forest forest) {
            bosk_checkpoint* made;
            forest.Check(bosk_checkpoint_create(forest.Pointer, &made));
            this.forest = forest;
            pointer = made;
            Copier = new FieldCopier(forest.Saver.Graph);
            take = Take;
            putBack = PutBack;
        }

        bosk_checkpoint* Pointer {
            get {
                if (pointer == null || forest.IsDisposed)
                    throw new ObjectDisposedException(nameof(Checkpoint));
                forest.RefuseOnWorkers("use a checkpoint");
                forest.Writes.Flush();
                return pointer;
            }
        }

        /// <summary>Copies the forest over what the checkpoint held.</summary>
        public void Save() {
            forest.Inbox.DeliverAll();
            int status = forest.Check(bosk_checkpoint_save(Pointer));
            Empty();
            forest.Saver.Begin(this);
            forest.FinishSaving(status, take);
        }

        /// <summary>
        /// Puts the forest back. Trees that were spawned since are destroyed. Those that were destroyed are alive
        /// again, with new node objects.
        /// </summary>
        public void RollBack() {
            bosk_checkpoint* copy = Pointer;
            forest.RefuseInHook("roll the forest back");
            if (!isWhole)
                throw new BoskException(BoskError.BadArgument, "the checkpoint is empty");
            forest.FinishRestoring(forest.Check(bosk_roll_back(copy)), putBack, this, null);
        }

        public void Dispose() {
            if (pointer != null && !forest.IsDisposed)
                forest.Check(bosk_checkpoint_destroy(Pointer));
            pointer = null;
            Empty();
        }

        void Empty() {
            isWhole = false;
            Copier.Clear();
            Swept.Count = 0;
            Treeless.Clear();
            Held.Clear();
        }

        void Take() {
            isWhole = true;
            moveCount = forest.TreeTable.MoveCount;
            if (stamp != forest.TreeTable.Stamp)
                forest.TreeTable.CopyTo(entries);
            stamp = forest.TreeTable.Stamp;
            forest.Objects.CopyTo(objects);
        }

        void PutBack() {
            forest.Objects.GoBackTo(objects);
            if (moveCount != forest.TreeTable.MoveCount)
                forest.TreeTable.ExpectMovesBack();
            if (stamp == forest.TreeTable.Stamp)
                return;
            forest.TreeTable.RemoveAllBut(entries);
            forest.TreeTable.Fill(entries);
            forest.TreeTable.Stamp = stamp;
        }
    }
}
