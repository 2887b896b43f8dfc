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
    public sealed unsafe partial class BehaviorTree : AgentHolder, IDisposable {
        internal ulong Handle;
        internal uint Serial;
        internal bool IsDoomed;

        uint generation; // Its handle loses this when it ends, as a restore may give that handle to another tree.
        Blackboard blackboard;
        Action setKeys; // For a respawn that has yet to restore the defaults.

        internal BehaviorTree(Forest forest) => Forest = forest;

        public Forest Forest { get; }

        /// <summary>What the tree acts for. Bosk only hands it to nodes.</summary>
        public object Agent {
            get => HeldAgent;
            set {
                HeldAgent = value;
                Forest.Dispatcher.HeldAgent = null;
            }
        }

        /// <summary>Dense, and reused after the tree is destroyed.</summary>
        public int Index => (int)Handle;

        public string Name { get; internal set; }

        /// <summary>False from the moment that it or its forest is disposed of.</summary>
        public bool IsAlive => !IsDoomed && !Forest.IsDisposed;

        /// <summary>The tree as a value, such as send_signal's "tree" takes.</summary>
        public Value AsValue() => Value.Handle((ulong)generation << 32 | (uint)Index);

        public Blackboard Blackboard => blackboard ?? (blackboard = new Blackboard(Forest, Handle));

        /// <summary>The board that the tree's "board." keys are on, or null.</summary>
        public SharedBlackboard Board {
            get => Forest.BlackboardOf(Inspect().board);
            set => Forest.Check(bosk_attach(Forest.Pointer, Handle, Forest.HandleOf(value)));
        }

        /// <summary>What it runs now. An override changes this, and node indices with it.</summary>
        public Blueprint Blueprint {
            get {
                CatchUp();
                return edition.Blueprint;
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

        /// <summary>Frames from one turn to the next: see <see cref="RunEvery"/>.</summary>
        public int Every => (int)Pace.every;

        /// <summary>Seconds from one turn to the next, or 0: see <see cref="RunAtInterval"/>.</summary>
        public double Interval => Pace.interval;

        /// <summary>How many times as fast as the forest's its clock goes. Waits, timeouts and deltas follow.</summary>
        public double TimeScale {
            get => Pace.time_scale;
            set => Forest.Check(bosk_set_time_scale(Forest.Pointer, Handle, value));
        }

        /// <summary>Whether no budget makes it wait.</summary>
        public bool AlwaysRunning {
            get => Pace.always_running != 0;
            set => Forest.Check(bosk_set_always_running(Forest.Pointer, Handle, value ? 1u : 0));
        }

        /// <summary>Gives the tree a turn only in every Nth frame; with 1, in every frame again.</summary>
        public void RunEvery(int frames) =>
            Forest.Check(bosk_run_every(Forest.Pointer, Handle, Forest.Unsigned(frames, nameof(frames))));

        /// <summary>In place of that, a turn at this interval of the forest's clock; with 0, in every frame.</summary>
        public void RunAtInterval(double seconds) =>
            Forest.Check(bosk_run_at_interval(Forest.Pointer, Handle, seconds));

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
            int status = Forest.Check(bosk_reset(Forest.Pointer, Handle));
            Forest.WhenAlone(tree => tree.ExpectReset(), this);
            Forest.Finish(status);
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
            Forest.WhenAlone(tree => tree.Forest.Roster.Doom(tree), this);
            Forest.Finish(status);
        }

        public void Send(BoardKey signal, Value value = default) => Blackboard.Send(signal, value);

        /// <summary>
        /// The same from any thread. It is sent when the next update begins, unless the tree has gone by then.
        /// </summary>
        public void Post(BoardKey signal, Value value = default) => Forest.Inbox.Post(Handle, signal, value);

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
            Forest.Inbox.Open();
            Forest.FinishFrame(bosk_tick(Forest.Pointer, Handle, Forest.HandleOf(keys), deltaTime, &result), deltaTime);
            return (NodeStatus)result;
        }

        /// <summary>Saves the tree with its own keys, for <see cref="Restore"/> or a <see cref="Snapshot"/>.</summary>
        public byte[] Save() => Forest.Save(Handle);

        /// <summary>Hashes what <see cref="Save"/> would save, but for what OnSave would add.</summary>
        public ulong Hash() => Forest.Hash(Handle);

        /// <summary>Becomes a tree that was saved, in this forest or another, but keeps its agent and board.</summary>
        /// <param name="objectOf">As for <see cref="Snapshot.Restore"/>.</param>
        public void Restore(byte[] bytes, Func<Value, object> objectOf = null) {
            using (var snapshot = new Snapshot(Forest, bytes)) {
                if (snapshot.IsForest)
                    throw new ArgumentException("The snapshot is of a forest, not of one tree.", nameof(bytes));
                SavedTree saved = snapshot.Trees[0];
                saved.Replaces = this;
                saved.Board = Board;
                if (saved.Blueprint.Restored == null && saved.Blueprint.Name == origin?.Name)
                    saved.Blueprint.Restored = origin;
                snapshot.Restore(objectOf);
            }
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

        /// <summary>Whether C has it, whatever commands it has been given.</summary>
        internal bool Exists {
            get {
                bosk_tree_info info;
                return bosk_inspect_tree(Forest.Pointer, Handle, &info) == BOSK_OK;
            }
        }

        internal void Begin(ulong handle, uint serial) {
            SetHandle(handle);
            generation = (uint)(handle >> 32);
            Serial = serial;
            IsDoomed = false;
        }

        internal void End() {
            SetHandle((uint)Handle);
            IsDoomed = true;
        }

        /// <summary>Also sets keys, after the defaults are back and before any node's OnReset.</summary>
        internal void Respawn(ulong seed, Action setKeys) {
            int status = Forest.Check(bosk_respawn(Forest.Pointer, Handle, seed));
            Forest.WhenAlone(tree => tree.ExpectReset(), this);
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

        bosk_pace Pace {
            get {
                bosk_pace pace;
                Forest.Check(bosk_get_pace(Forest.Pointer, Handle, &pace));
                return pace;
            }
        }

        void SetHandle(ulong handle) {
            Handle = handle;
            if (blackboard != null)
                blackboard.Handle = handle;
        }

        bosk_tree_info Inspect() {
            bosk_tree_info info;
            Forest.Check(bosk_inspect_tree(Forest.Pointer, Handle, &info));
            return info;
        }
    }
}
