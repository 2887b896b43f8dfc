using System;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>A decision is a parent's answer: a child to run, or a <see cref="NodeStatus"/>.</summary>
    public readonly struct Decision {
        internal readonly uint Answer;

        Decision(uint answer) => Answer = answer;

        public static implicit operator Decision(NodeStatus status) => new Decision((uint)status);

        /// <summary>Starts a child, or carries on with it if it is live.</summary>
        public static Decision RunChild(int child) => new Decision(BOSK_RUN_CHILD + Checked(child));

        /// <summary>
        /// Runs a child, and interrupts the other children just before an action starts in it. The class must be
        /// Reactive.
        /// </summary>
        public static Decision TryChild(int child) => new Decision(BOSK_TRY_CHILD + Checked(child));

        static uint Checked(int child) => child >= 0 && child < BOSK_MAX_CHILDREN ? (uint)child
            : throw new ArgumentOutOfRangeException(nameof(child));
    }

    /// <summary>
    /// A parent that overrides OnVisit or OnSuspend is a supervisor, and can have several live children.
    /// </summary>
    public abstract unsafe class ParentNode : Node {
        internal ParentNode() { }

        /// <summary>This hook is called in each turn that goes down to the parent's live children.</summary>
        public virtual Decision OnVisit() => Decision.RunChild(Context.NextLiveChild(0));

        /// <summary>This hook is called when a child suspends.</summary>
        public virtual Decision OnSuspend(int child) => NodeStatus.Sleeping;

        internal uint Supervise(bosk_call* call) =>
            (call->hook == BOSK_ON_VISIT ? OnVisit() : OnSuspend((int)call->child)).Answer;
    }

    public abstract unsafe class DecoratorNode : ParentNode {
        public sealed override NodeType NodeType => NodeType.Decorator;

        /// <summary>
        /// This hook is called on entry. Success runs the child, and failure goes to OnReport. If the hook is not done,
        /// it is called again in the next frame and the status is ignored.
        /// </summary>
        public virtual (bool done, NodeStatus status) OnExecute() => (true, NodeStatus.Success);

        /// <summary>
        /// Gets the child's result or its own failure, and returns the parent's. Executing calls OnExecute again at
        /// once.
        /// </summary>
        public virtual NodeStatus OnReport(NodeStatus status) => status;

        internal sealed override uint Decide(bosk_call* call) {
            if (call->hook != BOSK_ON_EXECUTE)
                return call->hook == BOSK_ON_REPORT ? (uint)OnReport((NodeStatus)call->result) : Supervise(call);
            var answer = OnExecute();
            return answer.done ? (uint)answer.status : BOSK_REPEAT;
        }
    }

    public abstract unsafe class CompositeNode : ParentNode {
        public sealed override NodeType NodeType => NodeType.Composite;

        /// <summary>The count of children can be read only inside a hook.</summary>
        public int ChildCount => Context.ChildCount;

        /// <summary>Chooses a child or a result when the composite is entered.</summary>
        public abstract Decision OnExecute();

        /// <summary>Chooses what follows a child's result, which may be Error or Skipped.</summary>
        public abstract Decision OnReport(int child, NodeStatus status);

        internal sealed override uint Decide(bosk_call* call) =>
            call->hook == BOSK_ON_EXECUTE ? OnExecute().Answer
            : call->hook == BOSK_ON_REPORT ? OnReport((int)call->child, (NodeStatus)call->result).Answer
                : Supervise(call);
    }
}
