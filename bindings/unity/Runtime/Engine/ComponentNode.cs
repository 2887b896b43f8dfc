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
        FieldSwap[] swaps;

        ComponentNode(MonoBehaviorNodeBase component) => this.component = component;

        public override NodeType NodeType => component.Kind;

        internal override object FieldOwner => component;

        MonoBehaviorNodeBase Component => component.AttachTo(this);

        public static void Register(Forest forest, MonoBehaviorNodeBase model, string name) {
            if (forest.FindType(name)?.Class?.Type != model.GetType())
                forest.Register(new NodeClass(forest, new ComponentNode(model), model, name, false,
                    tree => new ComponentNode(Find(tree, name))));
        }

        /// <summary>Calls the component's Init before any hook, unless it already serves a node of this tree.</summary>
        public void InitComponent() {
            if (component.Node?.Tree != Tree)
                component.AttachTo(this);
        }

        public override void OnConstruct() => Component.OnConstruct();
        public override void OnDestruct() => Component.OnDestruct();
        public override void OnReset() => Component.OnReset();
        public override void OnResume() => Component.OnResume();
        public override void OnSave(StateWriter state) => Component.OnSave(state);
        public override void OnLoad(StateReader state) => Component.OnLoad(state);
        public override void OnInterrupt(InterruptReason reason) => Component.OnInterrupt(reason);
        public override void OnExit(RunEnd ending) => Component.OnExit(ending);
        public override void OnNotify(NodeStatus status, int nodeIndex, int loopCount) =>
            Component.OnNotify(status, nodeIndex, loopCount);

        internal override object GivenValueOf(int parameter) =>
            Binding.Constant(parameter) ?? component.FirstValues[parameter];

        internal override void TakeConstants(NodeBinding former) {
            if (component.FirstValues == null) {
                component.FirstValues = Array.ConvertAll(Binding.Class.Parameters,
                    parameter => Parameter.CopyOf(parameter.Field.GetValue(component)));
                DisplacedComponents.NoteFirstFields(this);
            }
            swaps = Enumerable.Range(0, Binding.Class.Parameters.Length).Where(Binding.Fills).Select(i =>
                former != null && Binding.IsSameAs(former, i) ? swaps.First(swap => swap.Index == i)
                    : new FieldSwap(component, Binding, i)).ToArray();
        }

        internal override void Refill(bosk_call* call) { }

        internal override uint Decide(bosk_call* call) {
            try {
                SwapIn(call);
                return CallDecidingHook(call);
            } finally {
                SwapOut();
            }
        }

        internal override void HandleNotice(bosk_call* call) {
            try {
                SwapIn(call);
                CallNoticeHook(call);
            } finally {
                SwapOut();
            }
        }

        void SwapIn(bosk_call* call) {
            foreach (FieldSwap swap in swaps)
                swap.Begin((call->starting != 0 && call->hook != BOSK_ON_ABORT) || call->hook == BOSK_ON_RESET);
            Binding.Refill(component, call);
        }

        void SwapOut() {
            foreach (FieldSwap swap in swaps)
                swap.End();
        }

        uint CallDecidingHook(bosk_call* call) {
            switch (call->hook) {
                case BOSK_ON_STEP: return Component.OnStep() ? (uint)BOSK_DONE : BOSK_REPEAT;
                case BOSK_ON_ABORT: return Component.OnAbort() ? (uint)BOSK_DONE : BOSK_REPEAT;
                case BOSK_ON_TEST: return AnswerOf(Component.OnTest());
                case BOSK_ON_REPORT: return (uint)Component.OnReport((NodeStatus)call->result);
            }
            if (call->node != 0)
                return AnswerOf(Component.OnExecute());
            Component.OnExecute(Context.LoopCount);
            return BOSK_SUCCESS;
        }

        void CallNoticeHook(bosk_call* call) {
            if (call->hook == BOSK_ON_PAUSE)
                Component.OnPause();
            else if (call->hook == BOSK_ON_STOP)
                Component.OnStop();
            else
                base.HandleNotice(call);
        }

        static uint AnswerOf((bool done, NodeStatus status) answer) => answer.done ? (uint)answer.status : BOSK_REPEAT;

        static MonoBehaviorNodeBase Find(BehaviorTree tree, string name) =>
            (tree.Agent as Component)?.GetComponents<MonoBehaviorNodeBase>()
                .FirstOrDefault(component => component.TypeName == name) ??
            throw new InvalidOperationException($"The tree \"{tree.Name}\" needs a {name} component beside its agent.");

        /// <summary>Swaps one field between the component's own value and the node's, around each hook.</summary>
        sealed class FieldSwap {
            // The node's value is null for a parameter that is bound afresh for each hook.
            readonly FieldCopy componentValue, nodeValue;
            readonly bool isConstant;

            public FieldSwap(object component, NodeBinding binding, int index) {
                Parameter parameter = binding.Class.Parameters[Index = index];
                object constant = binding.Constant(index);
                componentValue = new FieldCopy(component, parameter.Field);
                isConstant = constant != null;
                if (!isConstant && !parameter.IsKeptForRun)
                    return;
                nodeValue = new FieldCopy(component, parameter.Field);
                componentValue.Take();
                if (isConstant)
                    parameter.Field.SetValue(component, Parameter.CopyOf(constant));
                End();
            }

            public int Index { get; }

            public void Begin(bool isNewRun) {
                componentValue.Take();
                if (isConstant || !isNewRun)
                    nodeValue?.PutBack();
            }

            public void End() {
                nodeValue?.Take();
                componentValue.PutBack();
            }
        }
    }
}
