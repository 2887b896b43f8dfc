using System;
using System.Collections.Generic;
using System.Text;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public struct ForestOptions {
        public string Name { get; set; }
        /// <summary>Your own number for the forest, which its nodes can read.</summary>
        public int Index { get; set; }
        /// <summary>Seeds every tree that has no seed of its own.</summary>
        public ulong Seed { get; set; }
        /// <summary>How often parents may run a child in one turn before the branch yields. 0 means 10,000.</summary>
        public uint StepLimit { get; set; }
        public ForestNode Node { get; set; }
    }

    /// <summary>Owns node types, blueprints, a clock and the live trees. It belongs to one thread at a time.</summary>
    public sealed unsafe partial class Forest : IDisposable {
        internal readonly Dictionary<ulong, SharedBlackboard> Boards = new Dictionary<ulong, SharedBlackboard>();
        internal readonly Dispatcher Dispatcher;
        internal readonly Journal Journal;
        internal readonly Strays Strays = new Strays();

        readonly Courier courier = new Courier();
        readonly Dictionary<string, ulong> keyHandles = new Dictionary<string, ulong>();
        readonly Dictionary<ulong, string> keyNames = new Dictionary<ulong, string>();
        readonly List<Ticket> wakeUps = new List<Ticket>();
        readonly ForestNode node;
        volatile bool hasWakeUps;
        bosk_forest* pointer;
        bool isClosing, isTearingDown;

        public Forest() : this(default(ForestOptions)) { }

        public Forest(ForestOptions options) {
            CheckAbi();
            Name = options.Name ?? "";
            Index = options.Index;
            var def = new bosk_forest_def {
                name = courier.Send(Name),
                index = (uint)Index,
                seed = options.Seed,
                step_limit = options.StepLimit
            };
            pointer = bosk_forest_create(&def);
            if (pointer == null)
                throw new BoskException(BoskError.OutOfMemory, "There is no memory for a forest.");
            Blackboard = new Blackboard(this, BOSK_FOREST_BOARD);
            Dispatcher = new Dispatcher(this);
            Journal = new Journal(this);
            node = options.Node;
            if (node == null)
                return;
            node.Join(this, new Part(node.GetType().Name, Name), null);
            try {
                node.OnConstruct();
            } catch {
                Discard();
                throw;
            }
        }

        /// <summary>Calls no hook, so it is safe on the finalizer's thread and while a domain unloads.</summary>
        ~Forest() => Discard();

        /// <summary>
        /// Hears of each fault after the call in which it happened. With no listener, that call throws instead.
        /// </summary>
        public event Action<NodeException> Faulted;

        /// <summary>Hears what nodes write to the log, with their tree.</summary>
        public event Action<string, BehaviorTree> Logged;

        public string Name { get; }
        public int Index { get; }
        public Blackboard Blackboard { get; }
        public ObjectTable Objects { get; } = new ObjectTable();
        public bool IsDisposed => pointer == null;

        /// <summary>The seconds that the latest update was given.</summary>
        public double DeltaTime { get; internal set; }

        /// <summary>The sum of all deltas, in seconds.</summary>
        public double Time => (double)Inspect().now / BOSK_SECOND;

        public long Frame => (long)Inspect().frame;
        public int TreeCount => (int)Inspect().tree_count;

        /// <summary>How many trees are playing and not asleep.</summary>
        public int AwakeCount => (int)Inspect().awake_count;

        /// <summary>The live trees, in the order of their turns.</summary>
        public IReadOnlyList<BehaviorTree> ListTrees() {
            var trees = new List<BehaviorTree>();
            for (ulong tree = bosk_next_tree(Pointer, 0); tree != 0; tree = bosk_next_tree(Pointer, tree))
                trees.Add(Dispatcher.Find(tree));
            return trees;
        }

        /// <summary>Runs one frame: advances the clock, then gives each playing tree that is awake one turn.</summary>
        public void Update(double deltaTime) {
            WakeSleepers();
            int status = Check(bosk_update(Pointer, deltaTime));
            DeltaTime = deltaTime;
            Finish(status);
            RunStrays();
        }

        public void PlayAll() => Finish(bosk_play(Pointer, BOSK_ALL_TREES));
        public void PauseAll() => Finish(bosk_pause(Pointer, BOSK_ALL_TREES));
        public void StopAll() => Finish(bosk_stop(Pointer, BOSK_ALL_TREES));

        public void ResetAll() {
            if (IsDisposed)
                throw Disposed();
            if (node != null)
                Tell(node.OnReset);
            if (IsDisposed) // That hook may have done it.
                return;
            Dispatcher.ExpectResets();
            Finish(bosk_reset(Pointer, BOSK_ALL_TREES));
        }

        public void DestroyAll() {
            foreach (BehaviorTree tree in ListTrees())
                Dispatcher.Doom(tree);
            Finish(bosk_destroy(Pointer, BOSK_ALL_TREES));
        }

        /// <summary>
        /// Destroys every tree, hooks and all, and frees the forest. Inside a hook that happens when the turn is over.
        /// </summary>
        public void Dispose() {
            if (isClosing || IsDisposed)
                return;
            isClosing = true;
            GC.SuppressFinalize(this);
            DestroyAll();
        }

        public SharedBlackboard CreateBlackboard() {
            ulong handle;
            Check(bosk_board_create(Pointer, &handle));
            return Boards[handle] = new SharedBlackboard(this, handle);
        }

        /// <summary>Looks a name up once, for keys that are used often.</summary>
        public BoardKey Key(string name) => new BoardKey(name, this, HandleOf(name));

        /// <summary>The truth of a value, as an expression has it.</summary>
        public bool IsTrue(Value value) => bosk_is_true(Courier.Send(value)) != 0;

        /// <summary>Compares as == does in an expression.</summary>
        public bool AreEqual(Value left, Value right) => bosk_equal(Courier.Send(left), courier.Send(right)) != 0;

        /// <summary>Gives a value another kind if that loses nothing, as with "2" as an integer.</summary>
        public bool TryConvert(Value value, ValueKind kind, out Value converted) {
            bosk_value* sent = Courier.Send(value);
            bool fits = bosk_convert(sent, (uint)kind) != 0;
            converted = Receive(sent);
            return fits;
        }

        internal bosk_forest* Pointer => pointer != null ? pointer : throw Disposed();

        /// <summary>Getting this takes back what was last sent, so a call gets it once, and after its keys.</summary>
        internal Courier Courier => IsDisposed ? throw Disposed() : courier.Restart();

        ObjectDisposedException Disposed() =>
            new ObjectDisposedException(nameof(Forest), $"The forest \"{Name}\" has been disposed of.");

        internal Value Receive(bosk_value* value) => courier.Receive(value);

        internal delegate int DocumentWriter(byte* buffer, uint capacity, uint* length);

        internal string ReceiveDocument(DocumentWriter write) {
            uint length;
            Check(write(null, 0, &length));
            var bytes = new byte[length + 1];
            fixed (byte* buffer = bytes)
                Check(write(buffer, length + 1, &length));
            return Encoding.UTF8.GetString(bytes, 0, (int)length);
        }

        internal ulong HandleOf(BoardKey key) {
            if (key.Forest == this)
                return key.Handle;
            if (key.Name == null)
                throw new ArgumentException("The key has no name.", nameof(key));
            if (keyHandles.TryGetValue(key.Name, out ulong handle))
                return handle;
            handle = bosk_key_named(Pointer, Courier.Send(key.Name));
            return handle != 0 ? keyHandles[key.Name] = handle : throw Failure(BOSK_BAD_ARGUMENT);
        }

        internal BoardKey KeyOf(ulong handle) {
            if (!keyNames.TryGetValue(handle, out string name))
                keyNames[handle] = name = Text(bosk_key_name(Pointer, handle));
            return new BoardKey(name, this, handle);
        }

        /// <summary>Throws for an error. A fault is none: the journal reports those.</summary>
        internal int Check(int status) {
            if (status < 0 && status != BOSK_FAULT)
                throw Failure(status);
            GC.KeepAlive(this); // Or the finalizer could free the forest during the call that is being checked.
            return status;
        }

        internal BoskException Failure(int status) =>
            new BoskException((BoskError)status, Text(bosk_last_error(Pointer)));

        /// <summary>
        /// Sees a call that may reach hooks through to its end. Inside a hook, the outermost call does that.
        /// </summary>
        internal void Finish(int status) {
            Check(status);
            if (Dispatcher.IsServing)
                return;
            Dispatcher.Serve(status);
            if (isClosing && !isTearingDown)
                TearDown();
            Journal.Deliver(Faulted, Logged);
        }

        /// <summary>Has the ticket's hook called in the next update. Any thread may call this.</summary>
        internal void WakeLater(Ticket ticket) {
            lock (wakeUps) {
                wakeUps.Add(ticket);
                hasWakeUps = true;
            }
        }

        internal void WakeSleepers() {
            if (!hasWakeUps)
                return;
            lock (wakeUps) {
                foreach (Ticket ticket in wakeUps)
                    ticket.Complete(NodeStatus.Running);
                wakeUps.Clear();
                hasWakeUps = false;
            }
        }

        /// <summary>Only those that were waiting, so a loop on Task.Yield() goes round once a frame.</summary>
        internal void RunStrays() {
            for (int left = Strays.Count; left > 0 && Strays.TryTake(out Action stray); left--) {
                Tell(stray);
                Journal.Deliver(Faulted, Logged);
            }
        }

        internal void RefuseIfClosing() {
            if (isClosing)
                throw Disposed();
        }

        bosk_forest_info Inspect() {
            bosk_forest_info info;
            bosk_inspect_forest(Pointer, &info);
            GC.KeepAlive(this);
            return info;
        }

        void Tell(Action hook) {
            try {
                hook();
            } catch (Exception cause) {
                Journal.Add(new NodeException($"forest \"{Name}\": {Journal.Describe(cause)}", null, -1, cause));
            }
        }

        void TearDown() {
            isTearingDown = true;
            if (node != null)
                Tell(node.OnDestruct);
            Forget(bosk_forest_destroy(pointer));
            Strays.Close();
        }

        void Discard() => Forget(pointer == null ? BOSK_FOREST_GONE : bosk_forest_discard(pointer));

        void Forget(int status) {
            if (status == BOSK_FOREST_GONE)
                pointer = null;
            courier.FreeAllBut(0);
        }
    }
}
