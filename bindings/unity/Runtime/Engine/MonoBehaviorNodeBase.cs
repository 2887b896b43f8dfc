using System;
using UnityEngine;

namespace Bosk {
    /// <summary>
    /// Lets a component beside a <see cref="TreeRunner"/> be a node. Derive from one of its forms, such as
    /// <see cref="ActionComponent"/>. The hooks are those of the node classes, and only overridden ones are requested.
    /// </summary>
    public abstract class MonoBehaviorNodeBase : MonoBehaviour {
        // Where one component serves several nodes, these fields describe the node whose hook was called last.
        [NonSerialized] public NodeType nodeType;
        [NonSerialized] public int forestIndex = -1;
        [NonSerialized] public int treeIndex = -1;
        [NonSerialized] public int nodeIndex = -1;
        [NonSerialized] public string forestName = "";
        [NonSerialized] public string treeName = "";
        [NonSerialized] public string nodeName = "";

        [Tooltip("The name or the type of the nodes that this serves. " +
            "Empty means those whose type is the name of this class.")]
        [SerializeField] string bindTo = "";

        NodeBinding binding;

        internal MonoBehaviorNodeBase() { }

        /// <summary>
        /// The component serves the nodes of this name or type. A change takes effect when the tree is spawned.
        /// </summary>
        public string BindTo {
            get => bindTo ?? "";
            set => bindTo = value;
        }

        public NodeContext Context => Node?.Context;
        public BehaviorTree Tree => Node?.Tree;

        internal Node Node { get; private set; }
        /// <summary>The parameters' fields had these values when the component first joined a tree.</summary>
        [NonSerialized] internal object[] FirstValues;
        internal abstract NodeType Kind { get; }

        /// <summary>The nodes that the component serves have this type in their blueprint.</summary>
        internal string TypeName => NodeClass.NameOf(GetType()) + (BindTo.Length > 0 ? $" ({BindTo})" : "");

        /// <summary>
        /// Init is called before the first hook, and whenever the component goes on to serve another node.
        /// </summary>
        public virtual void Init(NodeType nodeType, int forestIndex, int treeIndex, int nodeIndex, string forestName,
            string treeName, string nodeName) {
            this.nodeType = nodeType;
            this.forestIndex = forestIndex;
            this.treeIndex = treeIndex;
            this.nodeIndex = nodeIndex;
            this.forestName = forestName;
            this.treeName = treeName;
            this.nodeName = nodeName;
        }

        public virtual void OnConstruct() { }
        public virtual void OnDestruct() { }
        public virtual void OnReset() { }
        public virtual void OnInterrupt(InterruptReason reason) { }
        public virtual void OnExit(RunEnd ending) { }
        public virtual void OnResume() { }
        public virtual void OnSave(StateWriter state) { }
        public virtual void OnLoad(StateReader state) { }
        public virtual void OnNotify(NodeStatus status, int nodeIndex, int loopCount) { }

        /// <summary>A root gets this call when an execution begins.</summary>
        public virtual void OnExecute(int loopCount) { }

        /// <summary>A root gets this call when its tree is paused.</summary>
        public virtual void OnPause() { }

        /// <summary>A root gets this call when its tree is stopped.</summary>
        public virtual void OnStop() { }

        /// <summary>A decorator gets this call on entry, and answers success to run its child.</summary>
        public virtual (bool done, NodeStatus status) OnExecute() => (true, NodeStatus.Success);

        /// <summary>A decorator or a root gets its child's result here. What a root returns is ignored.</summary>
        public virtual NodeStatus OnReport(NodeStatus status) => status;

        /// <summary>A condition makes its test here.</summary>
        public virtual (bool done, NodeStatus status) OnTest() => (true, NodeStatus.Success);

        /// <summary>An action does one step here, and returns true when it is done.</summary>
        public virtual bool OnStep() => true;

        /// <summary>An action can delay an abort here, until it returns true.</summary>
        public virtual bool OnAbort() => true;

        internal MonoBehaviorNodeBase AttachTo(Node node) {
            if (Node == node && binding == node.Binding)
                return this;
            Node = node;
            binding = node.Binding;
            Init(node.NodeType, node.ForestIndex, node.TreeIndex, node.NodeIndex, node.ForestName, node.TreeName,
                node.NodeName);
            return this;
        }
    }

    /// <summary>
    /// Beside a <see cref="ForestRunner"/>, this component gets the hooks of a <see cref="ForestNode"/>.
    /// </summary>
    public abstract class ForestComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Forest;

        internal sealed class Adapter : ForestNode {
            readonly ForestComponent component;

            public Adapter(ForestComponent component) => this.component = component;

            public override void OnConstruct() => component.AttachTo(this);
            public override void OnDestruct() => component.OnDestruct();
            public override void OnReset() => component.OnReset();

            internal override object FieldOwner => component;
        }
    }

    /// <summary>Serves as the root of its object's tree, unless the file names another type for the root.</summary>
    public abstract class TreeRootComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Root;
    }

    public abstract class DecoratorComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Decorator;
    }

    public abstract class ConditionComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Condition;

        public abstract override (bool done, NodeStatus status) OnTest();

        /// <summary>Returns the answer of a test that is done, with success or failure.</summary>
        protected static (bool done, NodeStatus status) Verdict(bool holds) =>
            (true, holds ? NodeStatus.Success : NodeStatus.Failure);
    }

    public abstract class ActionComponent : MonoBehaviorNodeBase {
        /// <summary>
        /// An action that is done gives this result: success, unless the parameter "policy" says failure.
        /// </summary>
        public NodeStatus Policy => Context.PolicyOf(Node);

        internal sealed override NodeType Kind => NodeType.Action;

        public abstract override bool OnStep();

        /// <summary>Fails whatever the policy. <see cref="NodeContext.Answer"/> gives any other answer.</summary>
        protected bool Fail() => Context.Answer(NodeStatus.Failure);
    }
}
