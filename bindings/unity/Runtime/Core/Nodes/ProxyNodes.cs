using System;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A proxy takes a node's place in one tree, so that the loop that serves hooks has nothing to test.
    /// </summary>
    abstract unsafe class ProxyNode : Node {
        readonly Node original;

        protected ProxyNode(Node original, NodeBinding binding) {
            this.original = original;
            Attach(binding, null);
        }

        public sealed override NodeType NodeType => Binding.Class.NodeType;

        /// <summary>
        /// The original is null if it could not be made. It follows its proxy from one version to another.
        /// </summary>
        public Node Original {
            get {
                if (original != null && !Binding.Class.IsShared)
                    original.MoveTo(Binding);
                return original;
            }
        }

        public static Node OriginalOf(Node node) => node is ProxyNode proxy ? proxy.Original : node;

        internal sealed override void MoveTo(NodeBinding binding) => Binding = binding;

        protected Node PutOriginalBack(bosk_call* call) => Tree.NodeInstances[call->node] = Original;
    }

    /// <summary>Gives error for a node whose factory or OnConstruct threw.</summary>
    sealed unsafe class BrokenNode : ProxyNode {
        readonly string problem;
        Exception unreported;

        public BrokenNode(Node original, NodeBinding binding, Exception cause) : base(original, binding) {
            problem = "it could not be constructed: " + FaultLog.Describe(cause);
            unreported = original == null ? cause : null;
        }

        /// <summary>
        /// Throws a factory's exception once. C has not logged it, as a factory runs outside its node's hooks.
        /// </summary>
        public void ThrowIfUnreported(BehaviorTree tree) {
            Exception cause = unreported;
            unreported = null;
            if (cause != null)
                throw new NodeException($"{tree}, node {NodeIndex} \"{NodeName}\": {problem}", tree, NodeIndex, cause);
        }

        internal override void Refill(bosk_call* call) { }

        internal override uint Decide(bosk_call* call) => (uint)Context.Fault(problem);

        internal override void HandleNotice(bosk_call* call) {
            if (Original == null || (call->hook != BOSK_ON_CONSTRUCT && call->hook != BOSK_ON_DESTRUCT))
                return;
            Node node = call->hook == BOSK_ON_CONSTRUCT ? PutOriginalBack(call) : Original;
            node.Refill(call);
            node.HandleNotice(call);
        }
    }

    /// <summary>
    /// A reset reaches only the nodes that are in the tree. This proxy gives OnReset to a component that an override
    /// had displaced, before that component next runs.
    /// </summary>
    sealed unsafe class PendingResetNode : ProxyNode {
        bool isPending;

        public PendingResetNode(Node original) : base(original, original.Binding) { }

        public PendingResetNode MarkPending(NodeBinding binding) {
            Binding = binding;
            isPending = true;
            return this;
        }

        internal override void Refill(bosk_call* call) => Original.Refill(call);

        internal override uint Decide(bosk_call* call) => FinishReset(call).Decide(call);

        internal override void HandleNotice(bosk_call* call) {
            isPending &= call->hook != BOSK_ON_RESET;
            bool staysPending = isPending && call->hook != BOSK_ON_SAVE && call->hook != BOSK_ON_LOAD;
            (staysPending ? Original : FinishReset(call)).HandleNotice(call);
        }

        Node FinishReset(bosk_call* call) {
            Node node = PutOriginalBack(call);
            if (isPending) {
                isPending = false;
                node.OnReset();
                node.Refill(call);
            }
            return node;
        }
    }
}
