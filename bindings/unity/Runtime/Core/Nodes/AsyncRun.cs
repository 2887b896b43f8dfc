using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk {
    /// <summary>
    /// Holds one run of an async action. As the action's synchronization context, it keeps each continuation until the
    /// node's next step. Game code that the action calls captures it too, so what is posted after the run is passed on.
    /// </summary>
    sealed class AsyncRun : SynchronizationContext, IRoutineRun {
        readonly AsyncActionNode node;
        readonly CancellationTokenSource cancellation = new CancellationTokenSource();
        readonly Queue<Posted> ready = new Queue<Posted>(); // Other threads post to this queue, so it is locked.
        readonly List<Waiter> waiters = new List<Waiter>();
        readonly SynchronizationContext outerContext = Current;
        Task<NodeStatus> task;
        bool isDisposed, hasEnded, isUnwinding;

        public AsyncRun(AsyncActionNode node) {
            this.node = node;
            Token = cancellation.Token;
            Ticket.Take(node.Context);
        }

        public static AsyncRun Running => Current as AsyncRun ??
            throw new InvalidOperationException(
                "A Wait can be awaited only in an async action, and not after it has left its tree's turn.");

        public RunTicket Ticket { get; } = new RunTicket();
        public CancellationToken Token { get; }
        public NodeContext Context => node.Context;

        public override SynchronizationContext CreateCopy() => this;

        public override void Post(SendOrPostCallback d, object state) {
            var posted = new Posted { Callback = d, State = state };
            bool isLate;
            lock (ready) {
                isLate = hasEnded;
                if (!isLate)
                    ready.Enqueue(posted);
            }
            if (isLate)
                PassOn(posted);
            else
                Ticket.Wake();
        }

        public void Add(Wait wait, Action continuation) =>
            waiters.Add(new Waiter { Wait = wait, Mark = wait.Begin(Context), Continuation = continuation });

        public void AddTo(HashSet<object> held) => held.Add(this);

        public NodeStatus Advance(RoutineNode node, bool isAskedAgain) {
            SynchronizationContext outer = Current;
            SetSynchronizationContext(this);
            try {
                if (task == null)
                    Start();
                else
                    Resume(false);
            } finally {
                SetSynchronizationContext(outer);
            }
            if (task.IsCompleted) {
                NodeStatus result = task.GetAwaiter().GetResult();
                return result < NodeStatus.Running ? result
                    : throw new InvalidOperationException($"An async action must return a result, not {result}.");
            }
            var status = NodeStatus.Sleeping;
            foreach (Waiter waiter in waiters)
                if (waiter.Wait.Suspend(Context, waiter.Mark) == NodeStatus.Running)
                    status = NodeStatus.Running;
            return status;
        }

        /// <summary>Cancels what is left of the run, and lets it clean up.</summary>
        public void Dispose() {
            if (isDisposed) // A rollback can bring back a run that has ended, only to give it up.
                return;
            isDisposed = true;
            bool wasRunning = task != null && !task.IsCompleted;
            SynchronizationContext outer = Current;
            SetSynchronizationContext(this);
            try {
                cancellation.Cancel();
                // Each round unwinds one level of async methods. The bound stops a method that ignores its token.
                for (int round = 0; round < 64 && HasWorkToCancel && Resume(true); round++) { }
            } finally {
                SetSynchronizationContext(outer);
                isUnwinding = wasRunning && !task.IsCompleted;
                lock (ready) {
                    hasEnded = true;
                    while (ready.Count > 0)
                        PassOn(ready.Dequeue());
                }
            }
            if (wasRunning && !isUnwinding && task.IsFaulted)
                task.GetAwaiter().GetResult();
        }

        bool HasWorkToCancel => waiters.Count > 0 || task?.IsCompleted == false;

        void PassOn(Posted posted) {
            if (outerContext != null)
                outerContext.Post(RunLate, posted);
            else
                node.Forest.OrphanedContinuations.Post(RunLate, posted);
        }

        /// <summary>
        /// Runs a late continuation outside any hook and under the cancelled token, so it cannot reach the node.
        /// </summary>
        void RunLate(object posted) {
            SynchronizationContext outer = Current;
            SetSynchronizationContext(this);
            try {
                ((Posted)posted).Run();
            } finally {
                SetSynchronizationContext(outer);
            }
            if (!isUnwinding || !task.IsCompleted)
                return;
            isUnwinding = false;
            if (task.IsFaulted && !node.Forest.IsDisposed)
                task.GetAwaiter().GetResult();
        }

        void Start() {
            task = node.RunAsync(Token);
            if (!task.IsCompleted)
                // This continuation wakes the node even if the method ends on another thread.
                task.GetAwaiter().OnCompleted(() => { });
        }

        /// <summary>
        /// Runs only the continuations that are due already, so a loop on Task.Yield() goes round once a frame. Returns
        /// whether any were waiting.
        /// </summary>
        bool Resume(bool isCancelled) {
            int posted, waiting = waiters.Count;
            lock (ready)
                posted = ready.Count;
            for (int i = 0, left = waiting; left > 0; left--) {
                Waiter waiter = waiters[i];
                if (isCancelled || waiter.Wait.IsOver(Context, waiter.Mark)) {
                    waiters.RemoveAt(i);
                    Ticket.Changes++;
                    waiter.Continuation();
                } else {
                    i++;
                }
            }
            for (int i = 0; i < posted; i++) {
                Posted continuation;
                lock (ready)
                    continuation = ready.Dequeue();
                Ticket.Changes++;
                continuation.Run();
            }
            return posted + waiting > 0;
        }

        struct Posted {
            public SendOrPostCallback Callback;
            public object State;

            public void Run() => Callback(State);
        }

        struct Waiter {
            public Wait Wait;
            public long Mark;
            public Action Continuation;
        }
    }
}
