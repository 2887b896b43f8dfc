using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A routine is an action written as one method, which runs only in its tree's turns, so a pause freezes it.
    /// </summary>
    public abstract unsafe class RoutineNode : ActionNode {
        internal RoutineNode() { }

        public sealed override bool OnStep() {
            var status = NodeStatus.Error;
            try {
                status = Advance(Context.IsStarting);
                uint chosen = Context.Serving.TakeChosenAnswer(BOSK_NONE);
                if (chosen != BOSK_NONE)
                    status = (NodeStatus)chosen;
            } finally {
                if (status < NodeStatus.Running)
                    Close();
            }
            return Answer(status);
        }

        internal sealed override uint NeededHooks => 1 << BOSK_ON_STEP | 1 << BOSK_ON_NOTIFY | 1 << BOSK_ON_LOAD;

        internal sealed override void HandleNotice(bosk_call* call) {
            try {
                if (call->hook == BOSK_ON_NOTIFY && call->reason != BOSK_REASON_PAUSE)
                    Close();
                if (call->hook == BOSK_ON_LOAD) // A method's place cannot be saved, so a loaded routine starts again.
                    new StateReader(Context).StartAgain();
            } finally {
                base.HandleNotice(call);
            }
        }

        internal abstract NodeStatus Advance(bool isStarting);
        internal abstract void Close();
    }

    /// <summary>
    /// This action is written as a coroutine. An interrupt that ends its run disposes of the coroutine, which runs its
    /// finally blocks.
    /// </summary>
    public abstract class CoroutineActionNode : RoutineNode {
        readonly Stack<IEnumerator> routines = new Stack<IEnumerator>();
        Wait wait;
        long mark;
        Task task;

        /// <summary>
        /// Yields null for the next frame, a <see cref="Wait"/>, a Task, another coroutine, or a
        /// <see cref="NodeStatus"/> to answer with. Reaching the end gives the policy.
        /// </summary>
        public abstract IEnumerator Run();

        internal sealed override NodeStatus Advance(bool isStarting) {
            if (isStarting)
                routines.Push(Run());
            if (wait != null && !wait.IsOver(Context, mark))
                return wait.Suspend(Context, mark);
            if (task != null && !task.IsCompleted)
                return NodeStatus.Sleeping;
            task?.GetAwaiter().GetResult();
            task = null;
            wait = null;
            while (routines.Count > 0) {
                if (!routines.Peek().MoveNext())
                    (routines.Pop() as IDisposable)?.Dispose();
                else if (routines.Peek().Current is IEnumerator inner)
                    routines.Push(inner);
                else if (!(routines.Peek().Current is Wait next && next.IsOverAtOnce(Context)))
                    return Suspend(routines.Peek().Current);
            }
            return Policy;
        }

        internal sealed override void Close() {
            wait = null;
            task = null;
            if (routines.Count == 0)
                return;
            try {
                (routines.Pop() as IDisposable)?.Dispose();
            } finally {
                Close();
            }
        }

        NodeStatus Suspend(object yielded) {
            // Fail(), Answer() and SleepFor() return a bool, and have already chosen the answer.
            if (yielded == null || yielded is bool)
                return NodeStatus.Running;
            if (yielded is NodeStatus)
                return (NodeStatus)yielded;
            if ((wait = yielded as Wait) != null)
                return wait.Suspend(Context, mark = wait.Begin(Context));
            task = yielded as Task ?? throw new NotSupportedException(
                $"A coroutine action cannot yield a {yielded.GetType().Name}. Yield Wait.Seconds() or Wait.Until(), " +
                $"which follow the tree's clock.");
            return AwaitTask();
        }

        NodeStatus AwaitTask() {
            NodeStatus status = Context.Await(out Ticket ticket);
            task.ContinueWith(done => ticket.Post(NodeStatus.Running), CancellationToken.None,
                TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);
            return status;
        }
    }

    /// <summary>
    /// This action is written as an async method. An interrupt that ends its run cancels the token, and runs the
    /// continuations that this releases. An await that ends later resumes outside the tree, where a Wait or the Context
    /// cancels the method.
    /// </summary>
    public abstract class AsyncActionNode : RoutineNode {
        AsyncRun run;

        /// <summary>Awaits a <see cref="Wait"/> or any Task, and returns the node's result.</summary>
        public abstract Task<NodeStatus> RunAsync(CancellationToken cancellation);

        internal sealed override NodeStatus Advance(bool isStarting) =>
            (isStarting ? run = new AsyncRun(this) : run).Advance();

        internal sealed override void Close() {
            AsyncRun ended = run;
            run = null;
            ended?.Dispose();
        }
    }
}
