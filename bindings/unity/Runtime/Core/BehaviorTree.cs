using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public struct SpawnOptions {
        /// <summary>The blueprint's, by default.</summary>
        public string Name { get; set; }
        public SharedBlackboard Board { get; set; }
        /// <summary>0 takes the next one from the forest's seed.</summary>
        public ulong Seed { get; set; }
        /// <summary>The play mode. 0 takes the blueprint's.</summary>
        public uint Loops { get; set; }
        /// <summary>Whether to wait for <see cref="BehaviorTree.Play"/>.</summary>
        public bool Stopped { get; set; }
        /// <summary>Keys to set before any node is constructed.</summary>
        public IEnumerable<KeyValuePair<string, Value>> Keys { get; set; }

        /// <summary>Gets the tree before any of its hooks can look for it.</summary>
        internal Action<BehaviorTree> Spawned { get; set; }
    }

    /// <summary>
    /// One agent's running instance of a blueprint. Inside a hook its commands are done before the next tree's turn.
    /// </summary>
    public sealed unsafe class BehaviorTree : IDisposable {
        internal Node[] Nodes; // By index in the blueprint CastFor. Null where a node is not written in C#.
        internal ulong CastFor;
        internal ulong Handle;
        internal bool IsDoomed;

        Dictionary<ulong, Node[]> formerCasts; // So that going back to a blueprint allocates nothing.
        Blackboard blackboard;
        Action setKeys; // For a respawn that has yet to restore the defaults.

        internal BehaviorTree(Blueprint blueprint, object agent, string name) {
            Forest = blueprint.Forest;
            Agent = agent;
            Name = name ?? blueprint.Name;
            CastFor = blueprint.Handle;
            Nodes = blueprint.Cast(this, null);
        }

        public Forest Forest { get; }

        /// <summary>What the tree acts for. Bosk only hands it to nodes.</summary>
        public object Agent { get; set; }

        /// <summary>Dense, and reused after the tree is destroyed.</summary>
        public int Index => (int)Handle;

        public string Name { get; }

        /// <summary>False from the moment that it or its forest is disposed of.</summary>
        public bool IsAlive => !IsDoomed && !Forest.IsDisposed;

        /// <summary>The tree as a value, such as send_signal's "tree" takes.</summary>
        public Value AsValue() => Value.Handle(Handle);

        public Blackboard Blackboard => blackboard ?? (blackboard = new Blackboard(Forest, Handle));

        /// <summary>The board that the tree's "board." keys are on, or null.</summary>
        public SharedBlackboard Board {
            get => Forest.Boards.TryGetValue(Inspect().board, out SharedBlackboard board) ? board : null;
            set => Forest.Check(bosk_attach(Forest.Pointer, Handle, Forest.HandleOf(value)));
        }

        /// <summary>What it runs now. An override changes this, and node indices with it.</summary>
        public Blueprint Blueprint {
            get {
                CatchUp();
                return Forest.BlueprintOf(CastFor);
            }
        }

        public TreeState State => (TreeState)Inspect().state;
        public bool IsAsleep => Inspect().asleep != 0;

        /// <summary>The tree's clock in seconds. It stands still during a pause.</summary>
        public double Time => (double)Inspect().now / BOSK_SECOND;

        /// <summary>How many passes have ended.</summary>
        public long Passes => Inspect().passes;

        /// <summary>Of the last pass, or null before the first has ended.</summary>
        public NodeStatus? Result {
            get {
                uint result = Inspect().result;
                return result == BOSK_NONE ? (NodeStatus?)null : (NodeStatus)result;
            }
        }

        /// <summary>The play mode: see <see cref="Bosk.Loops"/>.</summary>
        public uint Loops {
            get => Inspect().loops;
            set => Forest.Check(bosk_set_loops(Forest.Pointer, Handle, value));
        }

        /// <summary>Starts a stopped or finished tree, or resumes a paused one, in the next frame.</summary>
        public void Play() => Forest.Finish(bosk_play(Forest.Pointer, Handle));

        /// <summary>Interrupts the tree, which keeps its place.</summary>
        public void Pause() => Forest.Finish(bosk_pause(Forest.Pointer, Handle));

        /// <summary>Interrupts the tree, which loses its place.</summary>
        public void Stop() => Forest.Finish(bosk_stop(Forest.Pointer, Handle));

        /// <summary>
        /// Interrupts the tree, which loses its place, loop count and lasting state, but keeps its keys.
        /// </summary>
        public void Reset() {
            ExpectReset();
            Forest.Finish(bosk_reset(Forest.Pointer, Handle));
        }

        /// <summary>
        /// Gives a pooled tree a new life without allocating. It is reset and played, with default keys and no signals,
        /// timers or overrides.
        /// </summary>
        public void Respawn(ulong seed = 0) => Respawn(seed, null);

        /// <summary>Interrupts and destroys the tree.</summary>
        public void Dispose() {
            if (!IsAlive)
                return;
            int status = Forest.Check(bosk_destroy(Forest.Pointer, Handle));
            Forest.Dispatcher.Doom(this);
            Forest.Finish(status);
        }

        public void Send(BoardKey signal, Value value = default) => Blackboard.Send(signal, value);

        /// <summary>
        /// Makes each subtree node whose "override" is this slot run another blueprint; or with null, its own again.
        /// </summary>
        public void Override(string slot, Blueprint blueprint) {
            byte* name = Forest.Courier.Send(slot ?? throw new ArgumentNullException(nameof(slot)));
            Forest.Finish(bosk_override(Forest.Pointer, Handle, name, Forest.HandleOf(blueprint)));
            if (!IsAlive || Forest.Dispatcher.IsServing)
                return;
            CatchUp();
            foreach (Node node in Nodes)
                (node as BrokenNode)?.ThrowIfUntold(this);
        }

        /// <summary>
        /// For tools and tests: gives this tree one turn, outside any frame. Returns the result of the pass, or
        /// Running. If a board is given, the tree takes its keys before the turn and gives them back after it.
        /// </summary>
        public NodeStatus Tick(double deltaTime = 0, SharedBlackboard keys = null) {
            uint result;
            Forest.WakeSleepers();
            int status = Forest.Check(bosk_tick(Forest.Pointer, Handle, Forest.HandleOf(keys), deltaTime, &result));
            Forest.DeltaTime = deltaTime;
            Forest.Finish(status);
            Forest.RunStrays();
            return (NodeStatus)result;
        }

        public NodeActivity ActivityOf(int nodeIndex) {
            bosk_node_state state;
            Forest.Check(bosk_inspect_node(Forest.Pointer, Handle, (uint)nodeIndex, &state));
            return (NodeActivity)state.activity;
        }

        /// <summary>The object that serves a node, or null if the node is built in.</summary>
        public Node GetNode(int nodeIndex) {
            CatchUp();
            return OriginalOf(Nodes[nodeIndex]);
        }

        public override string ToString() => $"tree {Index} \"{Name}\"";

        /// <summary>Also sets keys, after the defaults are back and before any node's OnReset.</summary>
        internal void Respawn(ulong seed, Action setKeys) {
            ExpectReset();
            int status = Forest.Check(bosk_respawn(Forest.Pointer, Handle, seed));
            this.setKeys = setKeys;
            try {
                Forest.Finish(status);
            } finally {
                Furnish();
            }
        }

        internal void Furnish() {
            Action pending = setKeys;
            setKeys = null;
            if (IsAlive)
                pending?.Invoke();
        }

        /// <summary>Sees to it that a coming reset also reaches the nodes that overrides keep out.</summary>
        internal void ExpectReset() {
            if (formerCasts == null)
                return;
            foreach (Node[] cast in formerCasts.Values)
                for (int i = 0; i < cast.Length; i++)
                    if (!(cast[i] is BrokenNode))
                        cast[i] = OriginalOf(cast[i])?.Unreset?.Owe(cast[i].Part) ?? cast[i];
        }

        /// <summary>Has a node give error from now on.</summary>
        internal void Break(int nodeIndex, Exception cause) {
            Node node = Nodes[nodeIndex];
            Nodes = (Node[])Nodes.Clone(); // It may be the blueprint's own.
            Nodes[nodeIndex] = new BrokenNode(OriginalOf(node), Forest, node.Part, cause);
            if (formerCasts != null)
                Remember();
        }

        internal void CatchUp() {
            ulong blueprint = Inspect().blueprint;
            if (blueprint != CastFor)
                Recast(blueprint);
        }

        /// <summary>Follows the tree to a variant of its blueprint. A node that is in both keeps its object.</summary>
        internal void Recast(ulong destination) {
            Blueprint blueprint = Forest.BlueprintOf(destination, true);
            formerCasts = formerCasts ?? new Dictionary<ulong, Node[]>();
            Remember();
            if (!formerCasts.TryGetValue(destination, out Node[] cast) || HasBroken(cast) || HasBroken(Nodes))
                cast = new Node[blueprint.Nodes.Count];
            var counterparts = (uint*)Forest.Courier.Take(Nodes.Length * sizeof(uint));
            Forest.Check(bosk_match_nodes(Forest.Pointer, CastFor, destination, counterparts));
            for (int i = 0; i < Nodes.Length; i++)
                if (counterparts[i] != BOSK_NONE && (Nodes[i]?.Part.Class.IsShared == false || Nodes[i] is BrokenNode))
                    cast[counterparts[i]] = Nodes[i];
            Nodes = blueprint.Cast(this, cast);
            CastFor = destination;
            Remember();
        }

        static Node OriginalOf(Node node) => node is Understudy understudy ? understudy.Original : node;

        /// <summary>Such a cast is not used again: its nodes get another try, and a blueprint's stays whole.</summary>
        static bool HasBroken(Node[] cast) => Array.Exists(cast, node => node is BrokenNode);

        void Remember() {
            formerCasts[CastFor] = Nodes;
            foreach (Node node in Nodes)
                if (node != null && !(node is Understudy) && node.Part.Class.ResetsInEachTree)
                    node.Unreset = node.Unreset ?? new UnresetNode(node);
        }

        bosk_tree_info Inspect() {
            bosk_tree_info info;
            Forest.Check(bosk_inspect_tree(Forest.Pointer, Handle, &info));
            return info;
        }
    }
}
