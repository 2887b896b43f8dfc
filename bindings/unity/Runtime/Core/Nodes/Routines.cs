using System;
using System.Collections;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Holds one run of a coroutine or an async method. Disposing of it ends the method.</summary>
    interface IRoutineRun : IDisposable {
        RunTicket Ticket { get; }

        /// <param name="isAskedAgain">If true, the call may be only to renew the ticket after a restore.</param>
        NodeStatus Advance(RoutineNode node, bool isAskedAgain);

        /// <summary>
        /// Adds what a checkpoint of this run brings back, and so must not be disposed of in a rollback.
        /// </summary>
        void AddTo(HashSet<object> held);
    }

    /// <summary>
    /// A routine is an action written as one method, which runs only in its tree's turns, so a pause freezes it.
    /// </summary>
    public abstract unsafe class RoutineNode : ActionNode {
        bool isRestored; // The node has had no step since a restore or a rollback.

        internal RoutineNode() { }

        internal IRoutineRun Current { get; private set; }

        public sealed override bool OnStep() {
            var status = NodeStatus.Error;
            Dispatcher serving = Context.Serving;
            try {
                if (Context.IsStarting) {
                    Close(); // A ticket can end a run without a call of its node.
                    Current = Start();
                }
                bool isAskedAgain = isRestored && Context.MustAskAgain;
                isRestored = false;
                if (isAskedAgain)
                    Current.Ticket.Take(Context);
                serving.Routine = Current;
                Current.Ticket.Steps++;
                status = (NodeStatus)serving.TakeChosenAnswer((uint)Current.Advance(this, isAskedAgain));
            } finally {
                serving.Routine = null;
                if (status < NodeStatus.Running)
                    Close();
            }
            return Answer(status);
        }

        internal sealed override uint NeededHooks => 1 << BOSK_ON_STEP | 1 << BOSK_ON_NOTIFY;

        internal sealed override bool HearsOfRollback => !IsHeld || base.HearsOfRollback;

        bool IsHeld => Current != null && Forest.Saver.Holds(Current);

        internal sealed override void HandleNotice(bosk_call* call) {
            try {
                if (call->hook != BOSK_ON_NOTIFY || call->reason == BOSK_REASON_PAUSE)
                    return;
                if (call->reason == BOSK_REASON_ROLLBACK && IsHeld)
                    (Current as CoroutineRun)?.DisposeUnheld(Forest.Saver);
                else
                    Close();
            } finally {
                base.HandleNotice(call);
            }
        }

        /// <summary>Makes a run that was saved the present one. It may be null.</summary>
        internal void GoBackTo(IRoutineRun run) {
            Current = run;
            isRestored = true;
            // C calls no hook again for such a class, but a task may have ended in the frames that were undone.
            if (Binding.Class.ReplaysRequests && (run is AsyncRun || (run as CoroutineRun)?.AwaitsTask == true))
                run.Ticket.Wake();
        }

        /// <summary>
        /// Gives up, in on_load, a run that cannot carry on. Its clean-up acts on the restored state.
        /// </summary>
        internal void GiveUp() {
            Forest.Check(Binding.Class.LossOfRun == LossKind.RunRestarts ? bosk_start_again(Context.Pointer)
                : bosk_end_run(Context.Pointer));
            Close();
        }

        internal abstract IRoutineRun Start();

        void Close() {
            IRoutineRun ended = Current;
            if (ended == null)
                return;
            Current = null;
            ended.Ticket.Changes++;
            ended.Dispose();
        }
    }

    /// <summary>
    /// This action is written as a coroutine. An interrupt that ends its run disposes of the coroutine, which runs its
    /// finally blocks.
    /// </summary>
    public abstract class CoroutineActionNode : RoutineNode {
        /// <summary>
        /// Yields null for the next frame, a <see cref="Wait"/>, a Task, another coroutine, or a
        /// <see cref="NodeStatus"/> to answer with. Reaching the end gives the policy.
        /// </summary>
        public abstract IEnumerator Run();

        internal sealed override IRoutineRun Start() => new CoroutineRun(Run());
    }

    /// <summary>
    /// This action is written as an async method. An interrupt that ends its run cancels the token, and runs the
    /// continuations that this releases. An await that ends later resumes outside the tree, where a Wait or the Context
    /// cancels the method.
    /// </summary>
    public abstract class AsyncActionNode : RoutineNode {
        /// <summary>Awaits a <see cref="Wait"/> or any Task, and returns the node's result.</summary>
        public abstract Task<NodeStatus> RunAsync(CancellationToken cancellation);

        internal sealed override IRoutineRun Start() => new AsyncRun(this);
    }
}
