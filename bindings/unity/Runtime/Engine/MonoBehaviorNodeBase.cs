using System;
using UnityEngine;

namespace Bosk {
    /// <summary>
    /// A node as a component, beside a <see cref="TreeRunner"/>. Derive from one of its forms, such as
    /// <see cref="ActionComponent"/>. The hooks are those of the node classes, and only overridden ones are requested.
    /// </summary>
    public abstract class MonoBehaviorNodeBase : MonoBehaviour {
        // Where one component plays several nodes, these are of the node whose hook was called last.
        [NonSerialized] public NodeType nodeType;
        [NonSerialized] public int forestIndex = -1;
        [NonSerialized] public int treeIndex = -1;
        [NonSerialized] public int nodeIndex = -1;
        [NonSerialized] public string forestName = "";
        [NonSerialized] public string treeName = "";
        [NonSerialized] public string nodeName = "";

        [Tooltip("The name or the type of the nodes that this plays. " +
            "Empty means those whose type is the name of this class.")]
        [SerializeField] string bindTo = "";

        Part part;

        internal MonoBehaviorNodeBase() { }

        /// <summary>It takes effect when the tree is spawned.</summary>
        public string BindTo {
            get => bindTo ?? "";
            set => bindTo = value;
        }

        public NodeContext Context => Node?.Context;
        public BehaviorTree Tree => Node?.Tree;

        internal Node Node { get; private set; }
        internal abstract NodeType Kind { get; }

        /// <summary>The type that the nodes it plays have in their blueprint.</summary>
        internal string TypeName => NodeClass.NameOf(GetType()) + (BindTo.Length > 0 ? $" ({BindTo})" : "");

        /// <summary>Called before the first hook, and whenever the component goes on to play another node.</summary>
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
        public virtual void OnResume() { }
        public virtual void OnSave(StateWriter state) { }
        public virtual void OnLoad(StateReader state) { }
        public virtual void OnNotify(NodeStatus status, int nodeIndex, int loopCount) { }

        /// <summary>Root.</summary>
        public virtual void OnExecute(int loopCount) { }

        /// <summary>Root.</summary>
        public virtual void OnPause() { }

        /// <summary>Root.</summary>
        public virtual void OnStop() { }

        /// <summary>Decorator.</summary>
        public virtual (bool done, NodeStatus status) OnExecute() => (true, NodeStatus.Success);

        /// <summary>Decorator; or root, where what it returns is ignored.</summary>
        public virtual NodeStatus OnReport(NodeStatus status) => status;

        /// <summary>Condition.</summary>
        public virtual (bool done, NodeStatus status) OnTest() => (true, NodeStatus.Success);

        /// <summary>Action.</summary>
        public virtual bool OnStep() => true;

        internal MonoBehaviorNodeBase Play(Node node) {
            if (Node == node && part == node.Part)
                return this;
            Node = node;
            part = node.Part;
            Init(node.NodeType, node.ForestIndex, node.TreeIndex, node.NodeIndex, node.ForestName, node.TreeName,
                node.NodeName);
            return this;
        }
    }

    /// <summary>Beside a <see cref="ForestRunner"/>, it hears what a <see cref="ForestNode"/> does.</summary>
    public abstract class ForestComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Forest;

        internal sealed class Adapter : ForestNode {
            readonly ForestComponent component;

            public Adapter(ForestComponent component) => this.component = component;

            public override void OnConstruct() => component.Play(this);
            public override void OnDestruct() => component.OnDestruct();
            public override void OnReset() => component.OnReset();
        }
    }

    /// <summary>Plays the root of its object's tree, unless the file names another type for that.</summary>
    public abstract class TreeRootComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Root;
    }

    public abstract class DecoratorComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Decorator;
    }

    public abstract class ConditionComponent : MonoBehaviorNodeBase {
        internal sealed override NodeType Kind => NodeType.Condition;

        public abstract override (bool done, NodeStatus status) OnTest();

        /// <summary>Done, with success or failure.</summary>
        protected static (bool done, NodeStatus status) Verdict(bool holds) =>
            (true, holds ? NodeStatus.Success : NodeStatus.Failure);
    }

    public abstract class ActionComponent : MonoBehaviorNodeBase {
        /// <summary>The result when the action is done: success, unless the parameter "policy" says failure.</summary>
        public NodeStatus Policy => Context.PolicyOf(Node);

        internal sealed override NodeType Kind => NodeType.Action;

        public abstract override bool OnStep();

        /// <summary>Fails whatever the policy. <see cref="NodeContext.Answer"/> gives any other answer.</summary>
        protected bool Fail() => Context.Answer(NodeStatus.Failure);
    }
}
