using System;
using System.Collections.Generic;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Holds what other threads post to a forest. Those threads never call C, so a post cannot meet a forest that is
    /// being freed, and can name a signal for the first time.
    /// </summary>
    sealed unsafe class Inbox {
        readonly Forest forest;
        readonly object gate = new object();
        List<Message> waiting = new List<Message>(), delivering = new List<Message>();
        volatile bool hasAny;

        public Inbox(Forest forest) => this.forest = forest;

        public void Post(ulong board, BoardKey signal, Value value) => Add(new Message {
            Board = board,
            Signal = signal.Name != null ? signal : throw new ArgumentException("It has no name.", nameof(signal)),
            Value = Copy(value, 0)
        });

        public void Post(Ticket ticket, NodeStatus status, Value? value) => Add(new Message {
            Ticket = ticket,
            Value = value.HasValue ? Copy(value.Value, 0) : value,
            Status = status >= 0 && status <= NodeStatus.Running ? status
                : throw new ArgumentOutOfRangeException(nameof(status), "It must be a result, or Running.")
        });

        /// <summary>Delivers the posted messages in order, without calling any hook.</summary>
        public void DeliverAll() {
            if (!hasAny || forest.Dispatcher.IsServing || forest.IsDisposed)
                return;
            List<Message> messages;
            lock (gate) {
                messages = waiting;
                waiting = delivering;
                delivering = messages;
                hasAny = false;
            }
            foreach (Message message in messages) {
                try {
                    Deliver(message);
                } catch (Exception cause) {
                    forest.FaultLog.Add(cause);
                }
            }
            messages.Clear();
        }

        /// <summary>Copies a list, as the sender may go on to reuse its array.</summary>
        static Value Copy(Value value, int depth) {
            if (!(value.Reference is Value[] items))
                return value;
            Interop.Marshaller.CheckDepth(depth);
            var copies = new Value[items.Length];
            for (int i = 0; i < copies.Length; i++)
                copies[i] = Copy(items[i], depth + 1);
            return Value.List(copies);
        }

        void Add(Message message) {
            lock (gate) {
                if (forest.IsDisposed)
                    return;
                if (waiting.Count == BOSK_MAX_COMMANDS)
                    throw new BoskException(BoskError.OverLimit, $"{waiting.Count} posts are waiting for an update.");
                waiting.Add(message);
                hasAny = true;
            }
        }

        void Deliver(Message message) {
            if (message.Board == 0) {
                message.Ticket.Deliver(message.Status, message.Value);
                return;
            }
            int status = bosk_signal(forest.Pointer, message.Board, forest.HandleOf(message.Signal),
                forest.Marshaller.Send(message.Value.Value));
            if (status != BOSK_STALE)
                forest.Check(status);
        }

        /// <summary>A message is a signal, or a ticket's completion if it has no board.</summary>
        struct Message {
            public ulong Board;
            public BoardKey Signal;
            public Value? Value;
            public Ticket Ticket;
            public NodeStatus Status;
        }
    }
}
