using System;
using System.Linq;
using Bosk.Interop;
using UnityEngine;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>Stands in a tree for a component, which cannot derive from Node.</summary>
    sealed unsafe class ComponentNode : Node {
        readonly MonoBehaviorNodeBase component;

        ComponentNode(MonoBehaviorNodeBase component) => this.component = component;

        public override NodeType NodeType => component.Kind;

        internal override object FieldOwner => Component;

        MonoBehaviorNodeBase Component => component.Play(this);

        public static void Register(Forest forest, MonoBehaviorNodeBase model) {
            string name = model.TypeName;
            if (forest.FindType(name)?.Class?.Type != model.GetType())
                forest.Register(new NodeClass(forest, new ComponentNode(model), model, name, false,
                    tree => new ComponentNode(Find(tree, name))));
        }

        /// <summary>Has the component know its node before any hook is called.</summary>
        public void Introduce() {
            if (component.Node?.Tree != Tree)
                component.Play(this);
        }

        public override void OnConstruct() => Component.OnConstruct();
        public override void OnDestruct() => Component.OnDestruct();
        public override void OnReset() => Component.OnReset();
        public override void OnResume() => Component.OnResume();
        public override void OnInterrupt(InterruptReason reason) => Component.OnInterrupt(reason);
        public override void OnNotify(NodeStatus status, int nodeIndex, int loopCount) =>
            Component.OnNotify(status, nodeIndex, loopCount);

        /// <summary>One component may play several nodes, so its fields are filled whenever it changes part.</summary>
        internal override void TakeConstants() { }

        internal override uint Decide(bosk_call* call) {
            switch (call->hook) {
                case BOSK_ON_STEP: return Component.OnStep() ? (uint)BOSK_DONE : BOSK_REPEAT;
                case BOSK_ON_TEST: return AnswerOf(Component.OnTest());
                case BOSK_ON_REPORT: return (uint)Component.OnReport((NodeStatus)call->result);
            }
            if (call->node != 0)
                return AnswerOf(Component.OnExecute());
            Component.OnExecute(Context.LoopCount);
            return BOSK_SUCCESS;
        }

        internal override void Hear(bosk_call* call) {
            if (call->hook == BOSK_ON_PAUSE)
                Component.OnPause();
            else if (call->hook == BOSK_ON_STOP)
                Component.OnStop();
            else
                base.Hear(call);
        }

        static uint AnswerOf((bool done, NodeStatus status) answer) => answer.done ? (uint)answer.status : BOSK_REPEAT;

        static MonoBehaviorNodeBase Find(BehaviorTree tree, string name) =>
            (tree.Agent as Component)?.GetComponents<MonoBehaviorNodeBase>()
                .FirstOrDefault(component => component.TypeName == name) ??
            throw new InvalidOperationException($"The tree \"{tree.Name}\" needs a {name} component beside its agent.");
    }
}
