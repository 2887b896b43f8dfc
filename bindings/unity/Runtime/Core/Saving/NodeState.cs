using System;
using System.Runtime.InteropServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Takes what a node saves, in <see cref="Node.OnSave"/>.</summary>
    public readonly unsafe struct StateWriter {
        readonly NodeContext context;

        internal StateWriter(NodeContext context) => this.context = context;

        Forest Forest => context.Forest;

        public void Write(Value value) => Forest.Check(bosk_save_value(context.Pointer, Forest.Marshaller.Send(value)));

        /// <summary>Writes an object by its handle, which a restore maps as it does the handles in keys.</summary>
        public void WriteObject(object item) => Write(Forest.Objects.ValueOf(item));

        /// <summary>Writes a ticket that this node took. Peers may hold different ones, so a hash skips it.</summary>
        public void WriteTicket(Ticket ticket) => Write(Forest.Saver.IsHashing ? 0 : ticket.Native.serial);

        public void WriteBytes(ReadOnlySpan<byte> bytes) {
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
                Forest.Check(bosk_save_bytes(context.Pointer, start, (uint)bytes.Length));
        }
    }

    /// <summary>Gives back what a node saved, in the same order, in <see cref="Node.OnLoad"/>.</summary>
    public readonly unsafe struct StateReader {
        readonly NodeContext context;

        internal StateReader(NodeContext context) => this.context = context;

        Forest Forest => context.Forest;

        /// <summary>Reads the next value, or throws if none is left.</summary>
        public Value Read() => TryRead(out Value value) ? value : throw Forest.Failure(BOSK_NOT_SET);

        /// <summary>Reads the next value if there is one. An older version of the class may have saved fewer.</summary>
        public bool TryRead(out Value value) {
            bosk_value taken;
            int status = bosk_load_value(context.Pointer, &taken);
            bool isThere = status != BOSK_NOT_SET && Forest.Check(status) == BOSK_OK;
            value = isThere ? Forest.Receive(&taken) : Value.Null;
            return isThere;
        }

        public T ReadObject<T>() where T : class => (T)Forest.Objects.Find(Read());

        public Ticket ReadTicket() => context.TicketOf((uint)Read().AsLong());

        /// <summary>Reads bytes, which stay valid until the hook returns.</summary>
        public ReadOnlySpan<byte> ReadBytes() {
            void* bytes;
            uint size;
            Forest.Check(bosk_load_bytes(context.Pointer, &bytes, &size));
            return new ReadOnlySpan<byte>(bytes, (int)size);
        }

        /// <summary>Makes a suspended leaf start again, for a run that cannot be carried on.</summary>
        public void StartAgain() => Forest.Check(bosk_start_again(context.Pointer));

        /// <summary>
        /// Makes a suspended leaf hear of an abort and fail, for a run that is not safe to start again.
        /// </summary>
        public void EndRun() => Forest.Check(bosk_end_run(context.Pointer));
    }
}
