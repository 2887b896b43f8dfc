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

    /// <summary>Lists candidates for a search. One object serves the whole forest.</summary>
    public abstract unsafe class TargetSource : Node {
        public sealed override NodeType NodeType => NodeType.Source;

        /// <summary>Calls <see cref="Offer"/> for each candidate, best first. The range may be infinite.</summary>
        public abstract void OnList(double range);

        protected void Offer(Value candidate, double distance) =>
            Forest.Check(bosk_offer(Context.Pointer, Forest.Marshaller.Send(candidate), distance));

        /// <summary>Offers the first <paramref name="count"/> handles in one call, which is faster.</summary>
        protected void OfferHandles(ulong[] handles, double[] distances, int count) {
            if (count < 0 || count > handles.Length || count > distances.Length)
                throw new System.ArgumentOutOfRangeException(nameof(count));
            fixed (ulong* first = handles)
            fixed (double* firstDistance = distances)
                Forest.Check(bosk_offer_handles(Context.Pointer, first, firstDistance, (uint)count));
        }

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

    /// <summary>Measures all the candidates of find_best in one call. One object serves the whole forest.</summary>
    public abstract unsafe class TargetScorer : Node {
        public sealed override NodeType NodeType => NodeType.Scorer;

        /// <summary>Calls <see cref="Candidates.SetInput"/> for each candidate.</summary>
        public abstract void OnMeasure(Candidates candidates);

        internal sealed override uint NeededHooks => 1 << BOSK_ON_STEP;

        internal sealed override uint Decide(bosk_call* call) {
            OnMeasure(new Candidates(Forest, *bosk_get_candidates(Context.Pointer)));
            return BOSK_DONE;
        }
    }

    /// <summary>The candidates that a scorer is lent until it returns.</summary>
    public readonly unsafe ref struct Candidates {
        readonly Forest forest;
        readonly bosk_candidates lent;

        internal Candidates(Forest forest, bosk_candidates lent) {
            this.forest = forest;
            this.lent = lent;
        }

        public int Count => (int)lent.count;

        public Value this[int index] => forest.Receive(&lent.items[Checked(index)].value);

        /// <summary>Gives the distance with which the source offered a candidate.</summary>
        public double DistanceOf(int index) => lent.items[Checked(index)].distance;

        /// <summary>Sets a candidate's measure, which starts as 0. NaN rules the candidate out.</summary>
        public void SetInput(int index, double input) => lent.inputs[Checked(index)] = input;

        int Checked(int index) =>
            (uint)index < lent.count ? index : throw new System.ArgumentOutOfRangeException(nameof(index));
    }
}
