using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static Bosk.Interop.Native;

namespace Bosk.Interop {
    /// <summary>
    /// Holds writes to keys that cannot fail, so that many cross to C in one call. It is flushed before anything could
    /// see that they have waited, and is empty while hooks run.
    /// </summary>
    sealed unsafe class WriteQueue {
        const int Capacity = 128;
        const long Suspended = -1;

        /// <summary>
        /// Writes may be queued by a board that found its block at this count of the batch's moves. While hooks run it
        /// is a number that no board has.
        /// </summary>
        public long Moves;

        readonly Forest forest;
        bosk_assignment* first, next, end;

        public WriteQueue(Forest forest) {
            this.forest = forest;
            first = next = (bosk_assignment*)Marshal.AllocHGlobal(Capacity * sizeof(bosk_assignment));
            end = first + Capacity;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Add(ulong board, ulong key, long bits, long tag) {
            bosk_assignment* assignment = next;
            assignment->board = board;
            assignment->key = key;
            Marshaller.PackHead(bits, tag, &assignment->value);
            next = assignment + 1;
            if (next == end)
                Send();
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Flush() {
            if (next != first)
                Send();
        }

        /// <summary>Makes the writes, and takes no more until <see cref="Moves"/> is set.</summary>
        public void Suspend() {
            Flush();
            Moves = Suspended;
        }

        /// <summary>Frees the queue, once its forest has gone.</summary>
        public void Close() {
            Marshal.FreeHGlobal((IntPtr)first);
            first = next = end = null;
            Moves = Suspended;
        }

        void Send() {
            uint count = (uint)(next - first);
            next = first;
            forest.Check(bosk_set_many(forest.Pointer, first, count));
        }
    }
}
