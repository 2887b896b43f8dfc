using System;
using System.Collections.Generic;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public struct SpawnOptions {
        /// <summary>The tree's name is the blueprint's by default.</summary>
        public string Name { get; set; }
        public SharedBlackboard Board { get; set; }
        /// <summary>A seed of 0 takes the next one from the forest's seed.</summary>
        public ulong Seed { get; set; }
        /// <summary>Sets the play mode, or with 0 takes the blueprint's.</summary>
        public uint Loops { get; set; }
        /// <summary>A tree that is spawned stopped waits for <see cref="BehaviorTree.Play"/>.</summary>
        public bool Stopped { get; set; }
        /// <summary>These keys are set before any node's OnConstruct.</summary>
        public IEnumerable<KeyValuePair<string, Value>> Keys { get; set; }

        /// <summary>This callback gets the tree before any of its hooks can look for it.</summary>
        internal Action<BehaviorTree> Spawned { get; set; }
    }

    /// <summary>
    /// A tree is one agent's running instance of a blueprint. Commands that a hook gives it are done before the next
    /// tree's turn.
    /// </summary>
    public sealed unsafe partial class BehaviorTree : AgentHolder, IDisposable {
        internal ulong Handle;
        internal uint Serial;
        internal bool IsDestroyed;
        /// <summary>The readers of the agent's class, by property. They are null until they are needed.</summary>
        internal PropertyReader[] Readers;

        // A destroyed tree's Handle loses its generation, as a restore may give that handle to another tree.
        uint generation;
        Blackboard blackboard;
        Action setKeys; // A respawn runs this callback once C has restored the default keys.

        internal BehaviorTree(Forest forest) => Forest = forest;

        public Forest Forest { get; }

        /// <summary>The agent is what the tree acts for. Bosk hands it to nodes, and reads its properties.</summary>
        public object Agent {
            get => HeldAgent;
            set {
                HeldAgent = value;
                Readers = null;
                Forest.Dispatcher.HeldAgent = null;
            }
        }

        /// <summary>Tree indices are dense, and one is reused after its tree is destroyed.</summary>
        public int Index => (int)Handle;

        public string Name { get; internal set; }

        /// <summary>A tree is alive until it or its forest is disposed of.</summary>
        public bool IsAlive => !IsDestroyed && !Forest.IsDisposed;

        /// <summary>Returns the tree as a value, such as send_signal's "tree" takes.</summary>
        public Value AsValue() => Value.Handle((ulong)generation << 32 | (uint)Index);

        public Blackboard Blackboard => blackboard ?? (blackboard = new Blackboard(Forest, Handle, this));

        /// <summary>The tree's "board." keys are on this board, which may be null.</summary>
        public SharedBlackboard Board {
            get => Forest.BlackboardOf(Inspect().board);
            set => Forest.Check(bosk_attach(Forest.Pointer, Handle, Forest.HandleOf(value)));
        }

        /// <summary>The tree runs this blueprint now. An override changes it, and node indices with it.</summary>
        public Blueprint Blueprint {
            get {
                SyncVersion();
                return version.Blueprint;
            }
        }

        public TreeState State => (TreeState)Inspect().state;
        public bool IsAsleep => Inspect().asleep != 0;

        /// <summary>The tree's clock counts seconds, and stands still during a pause.</summary>
        public double Time => (double)Inspect().now / BOSK_SECOND;

        /// <summary>Counts the passes that have ended.</summary>
        public long Passes => Inspect().passes;

        /// <summary>Gives the result of the last pass, or null before the first has ended.</summary>
        public NodeStatus? Result {
            get {
                uint result = Inspect().result;
                return result == BOSK_NONE ? (NodeStatus?)null : (NodeStatus)result;
            }
        }

        /// <summary>The play mode is a number of passes: see <see cref="Bosk.Loops"/>.</summary>
        public uint Loops {
            get => Inspect().loops;
            set => Forest.Check(bosk_set_loops(Forest.Pointer, Handle, value));
        }

        /// <summary>The tree's turns are this many frames apart: see <see cref="RunEvery"/>.</summary>
        public int Every => (int)Pace.every;

        /// <summary>
        /// The tree's turns are this many seconds apart, unless it is 0: see <see cref="RunAtInterval"/>.
        /// </summary>
        public double Interval => Pace.interval;

        /// <summary>
        /// The tree's clock goes this many times as fast as the forest's. Waits, timeouts and deltas follow it.
        /// </summary>
        public double TimeScale {
            get => Pace.time_scale;
            set => Forest.Check(bosk_set_time_scale(Forest.Pointer, Handle, value));
        }

        /// <summary>No budget makes a tree wait if it is always running.</summary>
        public bool AlwaysRunning {
            get => Pace.always_running != 0;
            set => Forest.Check(bosk_set_always_running(Forest.Pointer, Handle, value ? 1u : 0));
        }

        /// <summary>Gives the tree a turn only in every Nth frame; with 1, in every frame again.</summary>
        public void RunEvery(int frames) =>
            Forest.Check(bosk_run_every(Forest.Pointer, Handle, Forest.Unsigned(frames, nameof(frames))));

        /// <summary>
        /// Gives the tree a turn at this interval of the forest's clock; with 0, in every frame. This replaces
        /// <see cref="RunEvery"/>.
        /// </summary>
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
            Forest.RunOrDefer(tree => tree.ExpectReset(), this);
            Forest.Finish(status);
        }

        /// <summary>Makes the cooldown, limit or once with this id or name forget its past.</summary>
        public void ResetNode(string name) =>
            Forest.Check(bosk_reset_node(Forest.Pointer, Handle, (uint)Blueprint.FindNode(name).Index));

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
            Forest.RunOrDefer(tree => tree.Forest.TreeTable.MarkDestroyed(tree), this);
            Forest.Finish(status);
        }

        public void Send(BoardKey signal, Value value = default) => Blackboard.Send(signal, value);

        /// <summary>
        /// Sends a signal from any thread. It arrives when the next update begins, unless the tree has gone by then.
        /// </summary>
        public void Post(BoardKey signal, Value value = default) => Forest.Inbox.Post(Handle, signal, value);

        /// <summary>
        /// Makes each subtree node whose "override" is this slot run another blueprint; or with null, its own again.
        /// </summary>
        public void Override(string slot, Blueprint blueprint) {
            byte* name = Forest.Marshaller.Send(slot ?? throw new ArgumentNullException(nameof(slot)));
            int status = Forest.Check(bosk_override(Forest.Pointer, Handle, name, Forest.HandleOf(blueprint)));
            Forest.RunOrDefer(tree => tree.Forest.TreeTable.ExpectMove(tree), this);
            Forest.Finish(status);
            if (!IsAlive || Forest.Dispatcher.IsServing)
                return;
            foreach (Node node in NodeInstances)
                (node as BrokenNode)?.ThrowIfUnreported(this);
        }

        /// <summary>
        /// Gives this tree one turn outside any frame, for tools and tests. Returns the result of the pass, or Running.
        /// If a board is given, the tree takes its keys before the turn and gives them back after it.
        /// </summary>
        public NodeStatus Tick(double deltaTime = 0, SharedBlackboard keys = null) {
            uint result;
            Forest.Inbox.DeliverAll();
            Forest.FinishFrame(bosk_tick(Forest.Pointer, Handle, Forest.HandleOf(keys), deltaTime, &result), deltaTime);
            return (NodeStatus)result;
        }

        /// <summary>Saves the tree with its own keys, for <see cref="Restore"/> or a <see cref="Snapshot"/>.</summary>
        public byte[] Save() => Forest.Save(Handle);

        /// <summary>Hashes what <see cref="Save"/> would save.</summary>
        public ulong Hash() => Forest.Hash(Handle);

        /// <summary>Becomes a tree that was saved, in this forest or another, but keeps its agent and board.</summary>
        /// <param name="objectOf">Maps saved handles to objects, as in <see cref="Snapshot.Restore"/>.</param>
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

        /// <summary>Returns the object that serves a node, or null if the node is built in.</summary>
        public Node GetNode(int nodeIndex) {
            SyncVersion();
            return ProxyNode.OriginalOf(NodeInstances[nodeIndex]);
        }

        public override string ToString() => $"tree {Index} \"{Name}\"";

        /// <summary>Tells whether C still has the tree, whatever commands are waiting for it.</summary>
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
            IsDestroyed = false;
        }

        /// <summary>Notes that C will free the tree, which may happen before any later hook.</summary>
        internal void MarkDestroyed() {
            IsDestroyed = true;
            blackboard?.ForgetBlock();
        }

        internal void End() {
            SetHandle((uint)Handle);
            IsDestroyed = true;
        }

        /// <summary>
        /// Respawns the tree, and sets keys after the defaults are back and before any node's OnReset.
        /// </summary>
        internal void Respawn(ulong seed, Action setKeys) {
            int status = Forest.Check(bosk_respawn(Forest.Pointer, Handle, seed));
            Forest.RunOrDefer(tree => tree.ExpectRespawn(), this);
            this.setKeys = setKeys;
            try {
                Forest.Finish(status);
            } finally {
                SetPendingKeys();
            }
        }

        internal void SetPendingKeys() {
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
            if (blackboard == null)
                return;
            blackboard.Handle = handle;
            blackboard.ForgetBlock();
        }

        bosk_tree_info Inspect() {
            bosk_tree_info info;
            Forest.Check(bosk_inspect_tree(Forest.Pointer, Handle, &info));
            return info;
        }
    }
}
