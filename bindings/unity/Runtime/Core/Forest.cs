using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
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
        // Locked, as a worker may be the first to ask for one that was restored.
        internal readonly Dictionary<ulong, SharedBlackboard> Boards = new Dictionary<ulong, SharedBlackboard>();
        internal readonly Roster Roster = new Roster();
        internal readonly Dispatcher Dispatcher;
        internal readonly Journal Journal;
        internal readonly Inbox Inbox;
        internal readonly Strays Strays = new Strays();

        readonly Courier courier = new Courier();
        readonly ForestNode node;
        bosk_forest* pointer; // Null while workers run, so that a forest without any has nothing more to test.
        bool isClosing, isTearingDown;
        volatile bool isLive;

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
            isLive = true;
            Blackboard = new Blackboard(this, BOSK_FOREST_BOARD);
            Objects = new ObjectTable(this);
            Dispatcher = new Dispatcher(this, pointer, courier, 0);
            Journal = new Journal(this);
            Inbox = new Inbox(this);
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
        public ObjectTable Objects { get; }
        public bool IsDisposed => !isLive;

        /// <summary>The latest trace, or null.</summary>
        public Tracer Tracer { get; private set; }

        /// <summary>The sum of all deltas, in seconds.</summary>
        public double Time => (double)Inspect().now / BOSK_SECOND;

        public long Frame => (long)Inspect().frame;
        public int TreeCount => (int)Inspect().tree_count;

        /// <summary>How many trees are playing and not asleep.</summary>
        public int AwakeCount => (int)Inspect().awake_count;

        /// <summary>The live trees, in the order of their turns.</summary>
        public IReadOnlyList<BehaviorTree> ListTrees() {
            RefuseOnWorkers("list the trees");
            var trees = new List<BehaviorTree>();
            for (ulong tree = bosk_next_tree(Pointer, 0); tree != 0; tree = bosk_next_tree(Pointer, tree))
                trees.Add(Roster.Find(tree));
            return trees;
        }

        /// <summary>Begins a trace, as yet of no tree. A forest has one at a time.</summary>
        public Tracer StartTracing(TraceOptions options = default) => Tracer = new Tracer(this, options);

        public void PlayAll() => Finish(bosk_play(Pointer, BOSK_ALL_TREES));
        public void PauseAll() => Finish(bosk_pause(Pointer, BOSK_ALL_TREES));
        public void StopAll() => Finish(bosk_stop(Pointer, BOSK_ALL_TREES));

        public void ResetAll() {
            if (IsDisposed)
                throw Disposed();
            WhenAlone(none => ExpectResets(), null);
            if (!IsDisposed) // The forest's own hook may have done it.
                Finish(bosk_reset(Pointer, BOSK_ALL_TREES));
        }

        public void DestroyAll() {
            int status = Check(bosk_destroy(Pointer, BOSK_ALL_TREES));
            WhenAlone(none => Roster.ForEach(Roster.Doom), null);
            Finish(status);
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
            return BlackboardOf(handle);
        }

        /// <summary>The board with this <see cref="SharedBlackboard.Id"/>, or null for 0.</summary>
        public SharedBlackboard BlackboardOf(ulong id) {
            lock (Boards)
                return id == 0 ? null : Boards.TryGetValue(id, out SharedBlackboard board) ? board
                    : Boards[id] = new SharedBlackboard(this, id);
        }

        /// <summary>Looks a name up once, for keys that are used often.</summary>
        public BoardKey Key(string name) => new BoardKey(name, this, HandleOf(name));

        /// <summary>The truth of a value, as an expression has it.</summary>
        public bool IsTrue(Value value) => bosk_is_true(Courier.Send(value)) != 0;

        /// <summary>Compares as == does in an expression.</summary>
        public bool AreEqual(Value left, Value right) => bosk_equal(Courier.Send(left), Here.Courier.Send(right)) != 0;

        /// <summary>Gives a value another kind if that loses nothing, as with "2" as an integer.</summary>
        public bool TryConvert(Value value, ValueKind kind, out Value converted) {
            bosk_value* sent = Courier.Send(value);
            bool fits = bosk_convert(sent, (uint)kind) != 0;
            converted = Receive(sent);
            return fits;
        }

        /// <summary>On a worker, this is its view of the forest.</summary>
        internal bosk_forest* Pointer => pointer != null ? pointer : FindWorker().Pointer;

        /// <summary>The dispatcher of the calling thread.</summary>
        internal Dispatcher Here => pointer != null ? Dispatcher : FindWorker();

        internal bool IsOnWorkers => pointer == null && isLive;

        /// <summary>Getting this takes back what was last sent, so a call gets it once, and after its keys.</summary>
        internal Courier Courier => Here.Courier.Restart();

        ObjectDisposedException Disposed() =>
            new ObjectDisposedException(nameof(Forest), $"The forest \"{Name}\" has been disposed of.");

        Dispatcher FindWorker() => IsDisposed ? throw Disposed()
            : Worker.Of(this)?.Dispatcher ?? throw new InvalidOperationException(
                $"The forest \"{Name}\" is being updated. Another thread may only post to it.");

        /// <summary>For the commonest calls: a value that is all in one piece needs only the room given.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bosk_value* Send(Value value, bosk_value* room) =>
            value.Reference == null ? Courier.PackHead(value, room) : Courier.Send(value);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Value Receive(bosk_value* value) => value->type == BOSK_INTEGER || value->type == BOSK_NUMBER
            ? new Value((ValueKind)value->type, value->@as.integer, 0, null) : Here.Courier.Receive(value);

        internal delegate int DocumentWriter(byte* buffer, uint capacity, uint* length);

        internal string ReceiveDocument(DocumentWriter write) {
            uint length;
            Check(write(null, 0, &length));
            var bytes = new byte[length + 1];
            fixed (byte* buffer = bytes)
                Check(write(buffer, length + 1, &length));
            return Encoding.UTF8.GetString(bytes, 0, (int)length);
        }

        internal ulong HandleOf(BoardKey key) => key.Forest == this ? key.Handle
            : Here.Keys.HandleOf(key.Name ?? throw new ArgumentException("The key has no name.", nameof(key)));

        internal BoardKey KeyOf(ulong handle) => new BoardKey(Here.Keys.NameOf(handle), this, handle);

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
            Report();
        }

        /// <summary>Tidies up after the last hook, and tells the listeners.</summary>
        void Report() {
            Journal.Collect();
            Tracer?.Collect();
            Roster.ReleaseDoomed();
            if (isClosing && !isTearingDown)
                TearDown();
            Tracer?.Deliver();
            Journal.Deliver(Faulted, Logged);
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
                Journal.Add(cause);
            }
        }

        void ExpectResets() {
            if (node != null)
                Tell(node.OnReset);
            Roster.ForEach(tree => tree.ExpectReset());
        }

        void TearDown() {
            isTearingDown = true;
            if (node != null)
                Tell(node.OnDestruct);
            if (Tracer != null)
                Tell(Tracer.Stop);
            Forget(bosk_forest_destroy(pointer));
            Strays.Close();
        }

        void Discard() => Forget(isLive ? bosk_forest_discard(Dispatcher.Pointer) : BOSK_FOREST_GONE);

        void Forget(int status) {
            if (status == BOSK_FOREST_GONE) {
                isLive = false;
                pointer = null;
            }
            courier.FreeAllBut(0);
            crew?.Dismiss();
        }
    }
}
