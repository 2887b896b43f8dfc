namespace Bosk {
    /// <summary>
    /// Holds the ticket of one run of a routine, and what has become of it. A rollback leaves this object alone, so it
    /// can tell what has happened since a checkpoint.
    /// </summary>
    sealed class RunTicket {
        /// <summary>The routine itself has given the ticket to the game, and no reply has come yet.</summary>
        public bool AwaitsReply;
        /// <summary>A reply has come at some time, and may have ended the run.</summary>
        public bool IsAnswered;
        /// <summary>
        /// Counts what a rollback cannot undo: replies, the steps of an async method, and the run's end.
        /// </summary>
        public ulong Changes;
        /// <summary>Counts the times that the routine's code has had a chance to run.</summary>
        public ulong Steps;

        readonly object gate = new object(); // Tasks wake the run from other threads.
        Ticket ticket;

        /// <summary>Takes the run's ticket, which after a restore or a rollback may be a new one.</summary>
        public void Take(NodeContext context) {
            Ticket taken = context.TakeTicket(null);
            lock (gate)
                ticket = taken;
        }

        /// <summary>Has the node's hook called. Any thread may ask for that.</summary>
        public void Wake() {
            Ticket taken;
            lock (gate)
                taken = ticket;
            taken.Post(NodeStatus.Running);
        }

        public void NoteReply() {
            AwaitsReply = false;
            IsAnswered = true;
            Changes++;
        }
    }
}
