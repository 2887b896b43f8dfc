using System.Runtime.CompilerServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public abstract unsafe class ConditionNode : Node {
        // The two answers are made in advance, as Mono stalls on a tuple that it has only just put together.
        static readonly (bool done, NodeStatus status) Succeeded = (true, NodeStatus.Success);
        static readonly (bool done, NodeStatus status) Failed = (true, NodeStatus.Failure);

        public sealed override NodeType NodeType => NodeType.Condition;

        /// <summary>
        /// Tests the condition. If it is not done, it is tested again in the next frame and the status is ignored.
        /// </summary>
        public abstract (bool done, NodeStatus status) OnTest();

        /// <summary>Returns the answer of a test that is done, with success or failure.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected static (bool done, NodeStatus status) Verdict(bool holds) => holds ? Succeeded : Failed;

        internal sealed override uint Decide(bosk_call* call) {
            var answer = OnTest();
            return answer.done ? (uint)answer.status : BOSK_REPEAT;
        }
    }

    /// <summary>
    /// A predicate is a condition that always knows at once. On Mono a bool is much quicker than a tuple.
    /// </summary>
    public abstract unsafe class PredicateNode : Node {
        public sealed override NodeType NodeType => NodeType.Condition;

        public abstract bool OnTest();

        internal sealed override uint Decide(bosk_call* call) => OnTest() ? (uint)BOSK_SUCCESS : BOSK_FAILURE;
    }

    public abstract unsafe class ActionNode : Node {
        public sealed override NodeType NodeType => NodeType.Action;

        /// <summary>
        /// An action that is done gives this result: success, unless the parameter "policy" says failure.
        /// </summary>
        public NodeStatus Policy => Context.PolicyOf(this);

        /// <summary>Returns true when it is done, or false to be called again in the next frame.</summary>
        public abstract bool OnStep();

        /// <summary>
        /// This hook is called in place of OnStep after an abort, which waits until it returns true. False means not
        /// yet. OnInterrupt follows.
        /// </summary>
        public virtual bool OnAbort() => true;

        /// <summary>Fails whatever the policy: <c>return Fail();</c></summary>
        protected bool Fail() => Context.Answer(NodeStatus.Failure);

        /// <summary>Gives any status as the answer: <c>return Answer(NodeStatus.Executing);</c></summary>
        protected bool Answer(NodeStatus status) => Context.Answer(status);

        /// <summary>Sleeps, at no cost until the time is up: <c>return SleepFor(2);</c></summary>
        protected bool SleepFor(double seconds) => Context.Answer(Context.SleepFor(seconds));

        internal sealed override uint Decide(bosk_call* call) =>
            (call->hook == BOSK_ON_ABORT ? OnAbort() : OnStep()) ? (uint)BOSK_DONE : BOSK_REPEAT;
    }

    /// <summary>Lists candidates for find_target. One object serves the whole forest.</summary>
    public abstract unsafe class TargetSource : Node {
        public sealed override NodeType NodeType => NodeType.Source;

        /// <summary>Calls <see cref="Offer"/> for each candidate, best first. The range may be infinite.</summary>
        public abstract void OnList(double range);

        protected void Offer(Value candidate, double distance) =>
            Forest.Check(bosk_offer(Context.Pointer, Forest.Marshaller.Send(candidate), distance));

        internal sealed override uint NeededHooks => 1 << BOSK_ON_STEP;

        internal sealed override uint Decide(bosk_call* call) {
            OnList(bosk_get_query(Context.Pointer)->range);
            return BOSK_DONE;
        }
    }

    /// <summary>Judges the candidates of a source. One object serves the whole forest.</summary>
    public abstract unsafe class TargetStrategy : Node {
        public sealed override NodeType NodeType => NodeType.Strategy;

        public abstract bool Accepts(Value candidate, double distance);

        internal sealed override uint NeededHooks => 1 << BOSK_ON_TEST;

        internal sealed override uint Decide(bosk_call* call) {
            bosk_query* query = bosk_get_query(Context.Pointer);
            return Accepts(Forest.Receive(&query->candidate), query->distance) ? (uint)BOSK_SUCCESS : BOSK_FAILURE;
        }
    }
}
