using System;
using System.Collections.Generic;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// What other threads post to a forest. They never reach C, so a post cannot meet a forest that is being freed, and
    /// can name a signal for the first time.
    /// </summary>
    sealed unsafe class Inbox {
        readonly Forest forest;
        readonly object gate = new object();
        List<Letter> filling = new List<Letter>(), opened = new List<Letter>();
        volatile bool hasAny;

        public Inbox(Forest forest) => this.forest = forest;

        public void Post(ulong board, BoardKey signal, Value value) => Add(new Letter {
            Board = board,
            Signal = signal.Name != null ? signal : throw new ArgumentException("It has no name.", nameof(signal)),
            Value = Copy(value, 0)
        });

        public void Post(Ticket ticket, NodeStatus status) => Add(new Letter {
            Ticket = ticket,
            Status = status >= 0 && status <= NodeStatus.Running ? status
                : throw new ArgumentOutOfRangeException(nameof(status), "It must be a result, or Running.")
        });

        /// <summary>Does what has been posted, in order. None of that calls a hook.</summary>
        public void Open() {
            if (!hasAny || forest.Dispatcher.IsServing || forest.IsDisposed)
                return;
            List<Letter> letters;
            lock (gate) {
                letters = filling;
                filling = opened;
                opened = letters;
                hasAny = false;
            }
            foreach (Letter letter in letters) {
                try {
                    Deliver(letter);
                } catch (Exception cause) {
                    forest.Journal.Add(cause);
                }
            }
            letters.Clear();
        }

        /// <summary>The sender may go on to use the array of a list again.</summary>
        static Value Copy(Value value, int depth) {
            if (!(value.Reference is Value[] items))
                return value;
            Interop.Courier.CheckDepth(depth);
            var copies = new Value[items.Length];
            for (int i = 0; i < copies.Length; i++)
                copies[i] = Copy(items[i], depth + 1);
            return Value.List(copies);
        }

        void Add(Letter letter) {
            lock (gate) {
                if (forest.IsDisposed)
                    return;
                if (filling.Count == BOSK_MAX_COMMANDS)
                    throw new BoskException(BoskError.OverLimit, $"{filling.Count} posts are waiting for an update.");
                filling.Add(letter);
                hasAny = true;
            }
        }

        void Deliver(Letter letter) {
            if (letter.Board == 0) {
                letter.Ticket.Complete(letter.Status);
                return;
            }
            int status = bosk_signal(forest.Pointer, letter.Board, forest.HandleOf(letter.Signal),
                forest.Courier.Send(letter.Value));
            if (status != BOSK_STALE)
                forest.Check(status);
        }

        /// <summary>A signal, or without a board a completion.</summary>
        struct Letter {
            public ulong Board;
            public BoardKey Signal;
            public Value Value;
            public Ticket Ticket;
            public NodeStatus Status;
        }
    }
}
