using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Bosk {
    /// <summary>
    /// One run of an async action. As its synchronization context, it holds each continuation until the node's next
    /// step.
    /// </summary>
    sealed class AsyncRun : SynchronizationContext, IDisposable {
        readonly AsyncActionNode node;
        readonly CancellationTokenSource cancellation = new CancellationTokenSource();
        readonly Queue<Action> ready = new Queue<Action>(); // Other threads post to it, so it is locked.
        readonly List<Waiter> waiters = new List<Waiter>();
        readonly Ticket ticket;
        Task<NodeStatus> task;
        bool hasEnded;

        public AsyncRun(AsyncActionNode node) {
            this.node = node;
            Token = cancellation.Token;
            node.Context.Await(out ticket);
        }

        public static AsyncRun Running => Current as AsyncRun ??
            throw new InvalidOperationException(
                "A Wait can be awaited only in an async action, and not after it has left its tree's turn.");

        public CancellationToken Token { get; }
        public NodeContext Context => node.Context;

        public override SynchronizationContext CreateCopy() => this;

        public override void Post(SendOrPostCallback d, object state) {
            lock (ready) {
                if (hasEnded)
                    return;
                ready.Enqueue(() => d(state));
            }
            node.Forest.WakeLater(ticket);
        }

        public void Add(Wait wait, Action continuation) =>
            waiters.Add(new Waiter { Wait = wait, Mark = wait.Begin(Context), Continuation = continuation });

        public NodeStatus Advance() {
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
            bool wasRunning = task != null && !task.IsCompleted;
            SynchronizationContext outer = Current;
            SetSynchronizationContext(this);
            try {
                cancellation.Cancel();
                // One round for each level of async methods. The bound is for one that ignores its token.
                for (int round = 0; round < 64 && Resume(true); round++) { }
            } finally {
                SetSynchronizationContext(outer);
                lock (ready)
                    hasEnded = true;
                cancellation.Dispose();
            }
            if (wasRunning && task.IsFaulted)
                task.GetAwaiter().GetResult();
        }

        void Start() {
            task = node.RunAsync(Token);
            if (!task.IsCompleted)
                task.GetAwaiter().OnCompleted(() => { }); // Wakes the node even if the method ends on another thread.
        }

        /// <summary>
        /// Runs what was due when it began, so a loop on Task.Yield() goes round once a frame. Returns whether there
        /// was any.
        /// </summary>
        bool Resume(bool isCancelled) {
            int posted, waiting = waiters.Count;
            lock (ready)
                posted = ready.Count;
            for (int i = 0, left = waiting; left > 0; left--) {
                Waiter waiter = waiters[i];
                if (isCancelled || waiter.Wait.IsOver(Context, waiter.Mark)) {
                    waiters.RemoveAt(i);
                    waiter.Continuation();
                } else {
                    i++;
                }
            }
            for (int i = 0; i < posted; i++) {
                Action continuation;
                lock (ready)
                    continuation = ready.Dequeue();
                continuation();
            }
            return posted + waiting > 0;
        }

        struct Waiter {
            public Wait Wait;
            public long Mark;
            public Action Continuation;
        }
    }
}
