using System;
using System.Linq;
using Bosk.Interop;
using UnityEngine;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Stands in a tree for a component, which cannot derive from Node. The component's fields belong to its inspector
    /// and may serve several nodes, so they hold the file's values only while a hook runs.
    /// </summary>
    sealed unsafe class ComponentNode : Node {
        readonly MonoBehaviorNodeBase component;
        Loan[] loans;

        ComponentNode(MonoBehaviorNodeBase component) => this.component = component;

        public override NodeType NodeType => component.Kind;

        internal override object Body => component;

        MonoBehaviorNodeBase Component => component.Play(this);

        public static void Register(Forest forest, MonoBehaviorNodeBase model, string name) {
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
        public override void OnSave(StateWriter state) => Component.OnSave(state);
        public override void OnLoad(StateReader state) => Component.OnLoad(state);
        public override void OnInterrupt(InterruptReason reason) => Component.OnInterrupt(reason);
        public override void OnNotify(NodeStatus status, int nodeIndex, int loopCount) =>
            Component.OnNotify(status, nodeIndex, loopCount);

        internal override void TakeConstants(Part former) =>
            loans = Enumerable.Range(0, Part.Class.Parameters.Length).Where(Part.Fills).Select(i =>
                former != null && Part.IsSameAs(former, i) ? loans.First(loan => loan.Index == i)
                    : new Loan(component, Part, i)).ToArray();

        internal override void Refill(bosk_call* call) { }

        internal override uint Decide(bosk_call* call) {
            try {
                Borrow(call);
                return Ask(call);
            } finally {
                GiveBack();
            }
        }

        internal override void Hear(bosk_call* call) {
            try {
                Borrow(call);
                Tell(call);
            } finally {
                GiveBack();
            }
        }

        void Borrow(bosk_call* call) {
            foreach (Loan loan in loans)
                loan.Begin(call->starting != 0 || call->hook == BOSK_ON_RESET);
            Part.Refill(component, call);
        }

        void GiveBack() {
            foreach (Loan loan in loans)
                loan.End();
        }

        uint Ask(bosk_call* call) {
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

        void Tell(bosk_call* call) {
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

        /// <summary>A field that the file fills, with the component's value and the node's.</summary>
        sealed class Loan {
            readonly FieldCopy components, nodes; // A node keeps nothing of what is bound afresh for each hook.
            readonly bool isConstant;

            public Loan(object component, Part part, int index) {
                Parameter parameter = part.Class.Parameters[Index = index];
                object constant = part.Constant(index);
                components = new FieldCopy(component, parameter.Field);
                isConstant = constant != null;
                if (!isConstant && !parameter.IsKeptForRun)
                    return;
                nodes = new FieldCopy(component, parameter.Field);
                components.Take();
                if (isConstant)
                    parameter.Field.SetValue(component, constant);
                End();
            }

            public int Index { get; }

            public void Begin(bool isNewRun) {
                components.Take();
                if (isConstant || !isNewRun)
                    nodes?.PutBack();
            }

            public void End() {
                nodes?.Take();
                components.PutBack();
            }
        }
    }
}
