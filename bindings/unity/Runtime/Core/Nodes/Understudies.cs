using System;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Takes a node's place in one tree, so that the loop that serves hooks has nothing to test.</summary>
    abstract unsafe class Understudy : Node {
        readonly Node original;

        protected Understudy(Node original, Forest forest, Part part) {
            this.original = original;
            Join(forest, part, null);
        }

        public sealed override NodeType NodeType => Part.Class.NodeType;

        /// <summary>Null if it could not be made. It follows its understudy from one blueprint to another.</summary>
        public Node Original {
            get {
                if (original != null && !Part.Class.IsShared)
                    original.MoveTo(Part);
                return original;
            }
        }

        internal sealed override void MoveTo(Part part) => Part = part;

        protected Node StepAside(bosk_call* call) => Tree.Nodes[call->node] = Original;
    }

    /// <summary>Gives error for a node whose factory or OnConstruct threw.</summary>
    sealed unsafe class BrokenNode : Understudy {
        readonly string problem;
        Exception untold;

        public BrokenNode(Node original, Forest forest, Part part, Exception cause) : base(original, forest, part) {
            problem = "it could not be constructed: " + Journal.Describe(cause);
            untold = original == null ? cause : null;
        }

        /// <summary>A factory throws outside its node's hooks, so C has not heard of that.</summary>
        public void ThrowIfUntold(BehaviorTree tree) {
            Exception cause = untold;
            untold = null;
            if (cause != null)
                throw new NodeException($"{tree}, node {NodeIndex} \"{NodeName}\": {problem}", tree, NodeIndex, cause);
        }

        internal override void Refill(bosk_call* call) { }

        internal override uint Decide(bosk_call* call) => (uint)Context.Fault(problem);

        internal override void Hear(bosk_call* call) {
            if (Original == null || (call->hook != BOSK_ON_CONSTRUCT && call->hook != BOSK_ON_DESTRUCT))
                return;
            Node node = call->hook == BOSK_ON_CONSTRUCT ? StepAside(call) : Original;
            node.Refill(call);
            node.Hear(call);
        }
    }

    /// <summary>
    /// A reset reaches only the nodes that are in the tree. One that an override keeps out gets OnReset from this,
    /// before it next runs.
    /// </summary>
    sealed unsafe class UnresetNode : Understudy {
        bool isOwed;

        public UnresetNode(Node original) : base(original, original.Forest, original.Part) { }

        public UnresetNode Owe(Part part) {
            Part = part;
            isOwed = true;
            return this;
        }

        internal override void Refill(bosk_call* call) => Original.Refill(call);

        internal override uint Decide(bosk_call* call) => Settle(call).Decide(call);

        internal override void Hear(bosk_call* call) {
            isOwed &= call->hook != BOSK_ON_RESET;
            (isOwed && call->hook != BOSK_ON_SAVE && call->hook != BOSK_ON_LOAD ? Original : Settle(call)).Hear(call);
        }

        Node Settle(bosk_call* call) {
            Node node = StepAside(call);
            if (isOwed) {
                isOwed = false;
                node.OnReset();
                node.Refill(call);
            }
            return node;
        }
    }
}
