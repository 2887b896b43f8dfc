using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Holds one run of a coroutine action. It is saved as plain data, so snapshots hold the names of its fields.
    /// </summary>
    [Serializable]
    sealed class CoroutineRun : IRoutineRun {
        const long Awake = -1;

        readonly List<IEnumerator> routines = new List<IEnumerator>(); // The last is the innermost.
        [NonSerialized] readonly RunTicket ticket = new RunTicket();
        Wait wait;
        long mark;
        Task task;
        long wakesAt = Awake; // The coroutine has asked its context to sleep until this moment, without a Wait.

        public CoroutineRun() { }

        public CoroutineRun(IEnumerator routine) => routines.Add(routine);

        public RunTicket Ticket => ticket;
        public bool AwaitsTask => task != null;

        IEnumerator Innermost => routines[routines.Count - 1];

        public void NoteSleep(long moment) => wakesAt = moment;

        public NodeStatus Advance(RoutineNode node, bool isAskedAgain) {
            NodeContext context = node.Context;
            if (wait != null && !wait.IsOver(context, mark))
                return wait.Suspend(context, mark);
            if (task != null && !task.IsCompleted)
                return NodeStatus.Sleeping;
            // The call that renews a ticket is not what the coroutine was sleeping for.
            if (isAskedAgain && wait == null && task == null && context.Now < wakesAt)
                return wakesAt == BOSK_NEVER ? NodeStatus.Sleeping : context.SleepUntilMoment(wakesAt);
            task?.GetAwaiter().GetResult();
            task = null;
            wait = null;
            wakesAt = Awake;
            while (routines.Count > 0) {
                if (!Innermost.MoveNext())
                    DisposeInnermost();
                else if (Innermost.Current is IEnumerator inner)
                    routines.Add(inner);
                else if (!(Innermost.Current is Wait next && next.IsOverAtOnce(context)))
                    return Suspend(context, Innermost.Current);
            }
            return node.Policy;
        }

        public void AddTo(HashSet<object> held) {
            held.Add(this);
            foreach (IEnumerator routine in routines)
                held.Add(routine);
        }

        /// <summary>
        /// Disposes of the inner coroutines that began after the checkpoint that is being rolled back to.
        /// </summary>
        public void DisposeUnheld(NodeSaver saver) {
            while (routines.Count > 0 && !saver.Holds(Innermost))
                DisposeInnermost();
        }

        public void Dispose() {
            wait = null;
            task = null;
            if (routines.Count == 0)
                return;
            try {
                DisposeInnermost();
            } finally {
                Dispose();
            }
        }

        void DisposeInnermost() {
            IEnumerator routine = Innermost;
            routines.RemoveAt(routines.Count - 1);
            (routine as IDisposable)?.Dispose();
        }

        NodeStatus Suspend(NodeContext context, object yielded) {
            // Fail(), Answer() and SleepFor() return a bool, and have already chosen the answer.
            if (yielded == null || yielded is bool || yielded is NodeStatus) {
                var status = (NodeStatus)context.Serving.TakeChosenAnswer(
                    (uint)(yielded as NodeStatus? ?? NodeStatus.Running));
                wakesAt = status != NodeStatus.Sleeping ? Awake : wakesAt == Awake ? BOSK_NEVER : wakesAt;
                return status;
            }
            if ((wait = yielded as Wait) != null)
                return wait.Suspend(context, mark = wait.Begin(context));
            task = yielded as Task ?? throw new NotSupportedException(
                $"A coroutine action cannot yield a {yielded.GetType().Name}. Yield Wait.Seconds() or Wait.Until(), " +
                $"which follow the tree's clock.");
            ticket.Take(context);
            task.ContinueWith(WakeIfAwaited, CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously,
                TaskScheduler.Default);
            return NodeStatus.Sleeping;
        }

        /// <summary>A rollback may have gone back to before the task was yielded.</summary>
        void WakeIfAwaited(Task ended) {
            if (Volatile.Read(ref task) == ended)
                ticket.Wake();
        }
    }
}
