using System.Runtime.CompilerServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// What all node classes have. A hook that a class does not override is never requested, and costs nothing.
    /// </summary>
    public abstract unsafe class Node {
        internal Part Part;
        internal PredicateNode AsPredicate; // Tests are the commonest hooks, and this saves each a virtual call.
        internal UnresetNode Unreset; // Made with its tree's first override, so that a respawn need not allocate.
        internal byte Anchor; // Its address leads to the fields of a subclass: see PlainField.
        AgentHolder holder;

        internal Node() { }

        /// <summary>Time, keys, sleep and more. It is good only while a hook of a tree is running.</summary>
        public NodeContext Context { get; private set; }

        public Forest Forest => Context.Forest;

        /// <summary>In a shared node this is the tree whose hook is running.</summary>
        public BehaviorTree Tree => holder as BehaviorTree ?? Context.CurrentTree;

        /// <summary>What the tree was spawned for.</summary>
        public object Agent {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => holder.HeldAgent ?? FindAgent();
        }

        public abstract NodeType NodeType { get; }
        public string TypeName => Part.TypeName;
        public int ForestIndex => Forest.Index;
        public string ForestName => Forest.Name;
        public int TreeIndex => NodeType == NodeType.Forest ? -1 : Tree?.Index ?? -1;
        public string TreeName => NodeType == NodeType.Forest ? "" : Tree?.Name ?? "";
        public int NodeIndex => Part.Index;

        /// <summary>The type's name, if the node has none of its own.</summary>
        public string NodeName => Part.Name;

        /// <summary>Once, when the tree is spawned, parents first.</summary>
        public virtual void OnConstruct() { }

        /// <summary>Once, when the tree is destroyed, in the reverse order.</summary>
        public virtual void OnDestruct() { }

        /// <summary>
        /// When the tree is reset or respawned, parents first. This is where to clear fields of your own.
        /// </summary>
        public virtual void OnReset() { }

        /// <summary>The node's run was interrupted. Every reason but a pause ends it.</summary>
        public virtual void OnInterrupt(InterruptReason reason) { }

        /// <summary>The pause that interrupted the node is over.</summary>
        public virtual void OnResume() { }

        /// <summary>
        /// The node at this index was interrupted, or answered Executing. Only roots and parallels hear of the latter.
        /// </summary>
        public virtual void OnNotify(NodeStatus status, int nodeIndex, int loopCount) { }

        /// <summary>Writes what its fields hold that a snapshot or a checkpoint needs.</summary>
        public virtual void OnSave(StateWriter state) { }

        /// <summary>Reads that back. It is not called for a node that the saved tree lacked.</summary>
        public virtual void OnLoad(StateReader state) { }

        /// <summary>The object that has the parameters' fields.</summary>
        internal virtual object Body => this;

        /// <summary>The hooks that are requested whatever the class overrides.</summary>
        internal virtual uint NeededHooks => 0;

        internal void Join(Forest forest, Part part, BehaviorTree tree) {
            Context = forest.Dispatcher.Context;
            Part = part;
            holder = (AgentHolder)tree ?? forest.Dispatcher;
            AsPredicate = this as PredicateNode;
        }

        /// <summary>Goes on as the same node of another edition, whose file may give it other values.</summary>
        internal virtual void MoveTo(Part part) {
            Part former = Part;
            Part = part;
            if (former != part && !part.IsSameAs(former))
                TakeConstants(former);
        }

        /// <summary>Takes those that are not as they were for the former part, if it had one.</summary>
        internal virtual void TakeConstants(Part former) => Part.Fill(this, former);

        /// <summary>On a worker, or if the agent is null.</summary>
        object FindAgent() {
            Worker worker = Worker.Running;
            if (worker == null || worker.Home != holder)
                return (holder as BehaviorTree ?? Context.Tree).HeldAgent;
            Dispatcher own = worker.Dispatcher;
            return own.Roster.Trees[own.TreeIndex].HeldAgent;
        }

        internal Node Copy() => (Node)MemberwiseClone();

        internal virtual void Refill(bosk_call* call) => Part.Refill(this, call);

        internal abstract uint Decide(bosk_call* call);

        internal virtual void Hear(bosk_call* call) {
            switch (call->hook) {
                case BOSK_ON_CONSTRUCT: OnConstruct(); break;
                case BOSK_ON_DESTRUCT: OnDestruct(); break;
                case BOSK_ON_RESET: OnReset(); break;
                case BOSK_ON_RESUME: OnResume(); break;
                case BOSK_ON_SAVE:
                    new StateWriter(Context).Write(Part.SaveKept(Body));
                    OnSave(new StateWriter(Context));
                    break;
                case BOSK_ON_LOAD:
                    if (!new StateReader(Context).TryRead(out Value kept))
                        break;
                    Part.LoadKept(Body, kept);
                    OnLoad(new StateReader(Context));
                    break;
                case BOSK_ON_NOTIFY:
                    bool isInterrupt = call->notification == BOSK_NOTIFY_INTERRUPT;
                    if (isInterrupt)
                        OnInterrupt((InterruptReason)call->reason);
                    OnNotify(isInterrupt ? NodeStatus.Interrupt : NodeStatus.Executing, (int)call->origin,
                        Context.LoopCount);
                    break;
            }
        }
    }

    /// <summary>
    /// Hears of a forest's life: OnConstruct, OnReset for <see cref="Forest.ResetAll"/>, and OnDestruct after the last
    /// tree's.
    /// </summary>
    public abstract unsafe class ForestNode : Node {
        public sealed override NodeType NodeType => NodeType.Forest;

        internal sealed override uint Decide(bosk_call* call) => BOSK_ERROR;
    }

    /// <summary>Node 0 of a tree. A class registered as "root" serves every tree that names no other.</summary>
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

        internal sealed override void Hear(bosk_call* call) {
            if (call->hook == BOSK_ON_PAUSE)
                OnPause();
            else if (call->hook == BOSK_ON_STOP)
                OnStop();
            else
                base.Hear(call);
        }
    }
}
