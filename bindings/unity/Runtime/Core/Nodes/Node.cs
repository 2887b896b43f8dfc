using System.Runtime.CompilerServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// Every node class derives from Node. A hook that a class does not override is never requested, and costs nothing.
    /// </summary>
    public abstract unsafe class Node {
        // A crowd is bound by cache misses on its node objects, so what they can share belongs in the binding.
        internal NodeBinding Binding;
        AgentHolder holder;

        internal Node() { }

        /// <summary>
        /// The context gives time, keys, sleep and more. It is good only while a hook of a tree is running.
        /// </summary>
        public NodeContext Context {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => Binding?.Context;
        }

        public Forest Forest => Context.Forest;

        /// <summary>Gives the node's tree. For a shared node, that is the tree whose hook is running.</summary>
        public BehaviorTree Tree => holder as BehaviorTree ?? Context.CurrentTree;

        /// <summary>The agent is the object that the tree was spawned for.</summary>
        public object Agent {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => holder.HeldAgent ?? FindAgent();
        }

        public abstract NodeType NodeType { get; }
        public string TypeName => Binding.TypeName;
        public int ForestIndex => Forest.Index;
        public string ForestName => Forest.Name;
        public int TreeIndex => NodeType == NodeType.Forest ? -1 : Tree?.Index ?? -1;
        public string TreeName => NodeType == NodeType.Forest ? "" : Tree?.Name ?? "";
        public int NodeIndex => Binding.Index;

        /// <summary>A node with no name of its own has its type's name.</summary>
        public string NodeName => Binding.Name;

        /// <summary>This hook is called once when the tree is spawned, parents first.</summary>
        public virtual void OnConstruct() { }

        /// <summary>This hook is called once when the tree is destroyed, in the reverse order of OnConstruct.</summary>
        public virtual void OnDestruct() { }

        /// <summary>
        /// This hook is called when the tree is reset or respawned, parents first. Clear fields of your own here.
        /// </summary>
        public virtual void OnReset() { }

        /// <summary>The node's run was interrupted. Every reason but a pause ends it.</summary>
        public virtual void OnInterrupt(InterruptReason reason) { }

        /// <summary>This hook is called exactly once when a run ends, however that is, after all below it.</summary>
        public virtual void OnExit(RunEnd ending) { }

        /// <summary>The pause that interrupted the node is over.</summary>
        public virtual void OnResume() { }

        /// <summary>
        /// The node at this index was interrupted, or answered Executing. Only roots and parallels hear of Executing.
        /// </summary>
        public virtual void OnNotify(NodeStatus status, int nodeIndex, int loopCount) { }

        /// <summary>Writes what a snapshot, a checkpoint or a hash needs besides the node's plain fields.</summary>
        public virtual void OnSave(StateWriter state) { }

        /// <summary>
        /// Reads back what OnSave wrote, once the plain fields are loaded. A node that the saved tree lacked does not
        /// get this call.
        /// </summary>
        public virtual void OnLoad(StateReader state) { }

        /// <summary>The parameters' fields are in this object: the node itself, or its component.</summary>
        internal virtual object FieldOwner => this;

        /// <summary>Returns what an unbound parameter's field holds until the node changes it.</summary>
        internal virtual object GivenValueOf(int parameter) =>
            Binding.Constant(parameter) ?? Binding.Class.Parameters[parameter].Initial;

        /// <summary>These hooks are requested whatever the class overrides.</summary>
        internal virtual uint NeededHooks => 0;

        /// <summary>A node without OnLoad could not take up again what it stopped on hearing of a rollback.</summary>
        internal virtual bool HearsOfRollback => Binding.Class.SavesByHand;

        internal void Attach(NodeBinding binding, BehaviorTree tree) {
            Binding = binding;
            holder = (AgentHolder)tree ?? binding.Context.Forest.Dispatcher;
        }

        /// <summary>
        /// Makes this object serve the same node in another version, whose file may give it other values.
        /// </summary>
        internal virtual void MoveTo(NodeBinding binding) {
            NodeBinding former = Binding;
            Binding = binding;
            if (former != binding && !binding.IsSameAs(former))
                TakeConstants(former);
        }

        /// <summary>
        /// Takes the file's constant parameters. Given a former binding, it takes only those that have changed.
        /// </summary>
        internal virtual void TakeConstants(NodeBinding former) => Binding.Fill(this, former);

        /// <summary>
        /// Finds the agent when the holder has none, which happens on a worker or if the agent is null.
        /// </summary>
        object FindAgent() {
            Worker worker = Worker.Running;
            if (worker == null || worker.MainDispatcher != holder)
                return (holder as BehaviorTree ?? Context.Tree).HeldAgent;
            Dispatcher own = worker.Dispatcher;
            return own.TreeTable.Trees[own.TreeIndex].HeldAgent;
        }

        internal Node Copy() => (Node)MemberwiseClone();

        internal virtual void Refill(bosk_call* call) => Binding.Refill(this, call);

        internal abstract uint Decide(bosk_call* call);

        internal virtual void HandleNotice(bosk_call* call) {
            switch (call->hook) {
                case BOSK_ON_CONSTRUCT: OnConstruct(); break;
                case BOSK_ON_DESTRUCT: OnDestruct(); break;
                case BOSK_ON_RESET: OnReset(); break;
                case BOSK_ON_RESUME: OnResume(); break;
                case BOSK_ON_SAVE: Forest.Saver.Save(this); break;
                case BOSK_ON_LOAD: Forest.Saver.Load(this); break;
                case BOSK_ON_EXIT:
                    if (call->reason != BOSK_REASON_ROLLBACK || HearsOfRollback)
                        OnExit(new RunEnd(call));
                    break;
                case BOSK_ON_NOTIFY:
                    bool isInterrupt = call->notification == BOSK_NOTIFY_INTERRUPT;
                    if (isInterrupt && call->reason == BOSK_REASON_ROLLBACK && !HearsOfRollback)
                        break;
                    if (isInterrupt)
                        OnInterrupt((InterruptReason)call->reason);
                    OnNotify(isInterrupt ? NodeStatus.Interrupt : NodeStatus.Executing, (int)call->origin,
                        Context.LoopCount);
                    break;
            }
        }
    }

    /// <summary>Tells how a node's run has ended.</summary>
    public readonly struct RunEnd {
        internal unsafe RunEnd(bosk_call* call) {
            bool hasFinished = call->reason == BOSK_REASON_FINISHED;
            Status = hasFinished ? (NodeStatus)call->result : NodeStatus.Interrupt;
            Reason = hasFinished ? (InterruptReason?)null : (InterruptReason)call->reason;
        }

        /// <summary>The status is the node's result, or Interrupt if it gave none.</summary>
        public NodeStatus Status { get; }

        /// <summary>The reason is null if the node gave a result.</summary>
        public InterruptReason? Reason { get; }
    }

    /// <summary>
    /// A forest node gets OnConstruct, OnReset for <see cref="Forest.ResetAll"/>, and OnDestruct after the last tree's.
    /// </summary>
    public abstract unsafe class ForestNode : Node {
        public sealed override NodeType NodeType => NodeType.Forest;

        internal sealed override uint Decide(bosk_call* call) => BOSK_ERROR;
    }

    /// <summary>
    /// The root is node 0 of a tree. A class registered as "root" serves every tree that names no other.
    /// </summary>
    public abstract unsafe class TreeRootNode : Node {
        public sealed override NodeType NodeType => NodeType.Root;

        /// <summary>An execution begins. The loop count is the number of the pass, from 1.</summary>
        public virtual void OnExecute(int loopCount) { }

        /// <summary>A pass has ended.</summary>
        public virtual void OnReport(NodeStatus status) { }

        public virtual void OnPause() { }
        public virtual void OnStop() { }

        internal sealed override uint Decide(bosk_call* call) {
            if (call->hook == BOSK_ON_EXECUTE)
                OnExecute(Context.LoopCount);
            else
                OnReport((NodeStatus)call->result);
            return BOSK_SUCCESS;
        }

        internal sealed override void HandleNotice(bosk_call* call) {
            if (call->hook == BOSK_ON_PAUSE)
                OnPause();
            else if (call->hook == BOSK_ON_STOP)
                OnStop();
            else
                base.HandleNotice(call);
        }
    }
}
