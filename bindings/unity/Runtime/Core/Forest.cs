using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    public struct ForestOptions {
        public string Name { get; set; }
        /// <summary>The index is your own number for the forest, which its nodes can read.</summary>
        public int Index { get; set; }
        /// <summary>Seeds every tree that has no seed of its own.</summary>
        public ulong Seed { get; set; }
        /// <summary>
        /// Parents may run a child this many times in one turn before the branch yields. 0 means 10,000.
        /// </summary>
        public uint StepLimit { get; set; }
        public ForestNode Node { get; set; }
    }

    /// <summary>Owns node types, blueprints, a clock and the live trees. It belongs to one thread at a time.</summary>
    public sealed unsafe partial class Forest : IDisposable {
        // The boards are locked, as a worker may be the first to ask for one that was restored.
        internal readonly Dictionary<ulong, SharedBlackboard> Boards = new Dictionary<ulong, SharedBlackboard>();
        internal readonly TreeTable TreeTable = new TreeTable();
        internal readonly Dispatcher Dispatcher;
        internal readonly FaultLog FaultLog;
        internal readonly Inbox Inbox;
        internal readonly WriteQueue Writes;
        internal readonly OrphanedContinuations OrphanedContinuations = new OrphanedContinuations();

        readonly Marshaller marshaller = new Marshaller();
        readonly ForestNode node;
        // The pointer is null while workers run, so that a forest without workers needs only one test.
        bosk_forest* pointer;
        bool isClosing, isTearingDown;
        volatile bool isLive;

        public Forest() : this(default(ForestOptions)) { }

        public Forest(ForestOptions options) {
            CheckAbi();
            Name = options.Name ?? "";
            Index = options.Index;
            var def = new bosk_forest_def {
                name = marshaller.Send(Name),
                index = (uint)Index,
                seed = options.Seed,
                step_limit = options.StepLimit
            };
            pointer = bosk_forest_create(&def);
            if (pointer == null)
                throw new BoskException(BoskError.OutOfMemory, "There is no memory for a forest.");
            isLive = true;
            Writes = new WriteQueue(this);
            Blackboard = new Blackboard(this, BOSK_FOREST_BOARD);
            Objects = new ObjectTable(this);
            Dispatcher = new Dispatcher(this, pointer, marshaller, 0);
            FaultLog = new FaultLog(this);
            Inbox = new Inbox(this);
            Saver = new NodeSaver(this);
            node = options.Node;
            if (node == null)
                return;
            AttachTreeless(node, node.GetType().Name, Name,
                new NodeFields(node.FieldOwner.GetType(), Array.Empty<Parameter>(), null));
            try {
                node.OnConstruct();
            } catch {
                Discard();
                throw;
            }
        }

        /// <summary>The finalizer calls no hook, so it is safe on its own thread and while a domain unloads.</summary>
        ~Forest() => Discard();

        /// <summary>
        /// Reports each fault after the call in which it happened. With no listener, that call throws instead.
        /// </summary>
        public event Action<NodeException> Faulted;

        /// <summary>Reports each line that a node writes to the log, with its tree.</summary>
        public event Action<string, BehaviorTree> Logged;

        public string Name { get; }
        public int Index { get; }
        public Blackboard Blackboard { get; }
        public ObjectTable Objects { get; }
        public bool IsDisposed => !isLive;

        /// <summary>Gives the latest trace, or null if none was started.</summary>
        public Tracer Tracer { get; private set; }

        /// <summary>The forest's time is the sum of all deltas, in seconds.</summary>
        public double Time => (double)Inspect().now / BOSK_SECOND;

        public long Frame => (long)Inspect().frame;
        public int TreeCount => (int)Inspect().tree_count;

        /// <summary>Counts the trees that are playing and not asleep.</summary>
        public int AwakeCount => (int)Inspect().awake_count;

        /// <summary>Lists the live trees, in the order of their turns.</summary>
        public IReadOnlyList<BehaviorTree> ListTrees() {
            RefuseOnWorkers("list the trees");
            var trees = new List<BehaviorTree>();
            for (ulong tree = bosk_next_tree(Pointer, 0); tree != 0; tree = bosk_next_tree(Pointer, tree))
                trees.Add(TreeTable.Find(tree));
            return trees;
        }

        /// <summary>Begins a trace, to which trees must then be added. A forest has one trace at a time.</summary>
        public Tracer StartTracing(TraceOptions options = default) => Tracer = new Tracer(this, options);

        public void PlayAll() => Finish(bosk_play(Pointer, BOSK_ALL_TREES));
        public void PauseAll() => Finish(bosk_pause(Pointer, BOSK_ALL_TREES));
        public void StopAll() => Finish(bosk_stop(Pointer, BOSK_ALL_TREES));

        public void ResetAll() {
            if (IsDisposed)
                throw Disposed();
            RunOrDefer(none => ExpectResets(), null);
            if (!IsDisposed) // The forest node's OnReset may have disposed of the forest.
                Finish(bosk_reset(Pointer, BOSK_ALL_TREES));
        }

        public void DestroyAll() {
            int status = Check(bosk_destroy(Pointer, BOSK_ALL_TREES));
            RunOrDefer(none => TreeTable.ForEach(TreeTable.MarkDestroyed), null);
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

        /// <summary>Returns the board with this <see cref="SharedBlackboard.Id"/>, or null for 0.</summary>
        public SharedBlackboard BlackboardOf(ulong id) {
            lock (Boards)
                return id == 0 ? null : Boards.TryGetValue(id, out SharedBlackboard board) ? board
                    : Boards[id] = new SharedBlackboard(this, id);
        }

        /// <summary>Looks a name up once, for keys that are used often.</summary>
        public BoardKey Key(string name) => new BoardKey(name, this, HandleOf(name));

        /// <summary>Tells whether an expression would count the value as true.</summary>
        public bool IsTrue(Value value) => bosk_is_true(Marshaller.Send(value)) != 0;

        /// <summary>Compares as == does in an expression.</summary>
        public bool AreEqual(Value left, Value right) =>
            bosk_equal(Marshaller.Send(left), CurrentDispatcher.Marshaller.Send(right)) != 0;

        /// <summary>Gives a value another kind if that loses nothing, as with "2" as an integer.</summary>
        public bool TryConvert(Value value, ValueKind kind, out Value converted) {
            bosk_value* sent = Marshaller.Send(value);
            bool fits = bosk_convert(sent, (uint)kind) != 0;
            converted = Receive(sent);
            return fits;
        }

        /// <summary>Gives the native forest with all writes made, or on a worker that worker's view of it.</summary>
        internal bosk_forest* Pointer {
            get {
                if (pointer == null)
                    return FindWorker().Pointer;
                Writes.Flush();
                return pointer;
            }
        }

        /// <summary>Gives the dispatcher of the calling thread.</summary>
        internal Dispatcher CurrentDispatcher {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => (long)pointer != 0 ? Dispatcher : FindWorker();
        }

        internal bool IsOnWorkers => pointer == null && isLive;

        /// <summary>Tells whether the forest is live and no workers are running.</summary>
        internal bool IsOnOneThread => (long)pointer != 0;

        /// <summary>
        /// Getting the marshaller frees what it last sent, so a call gets it once, after looking up its keys.
        /// </summary>
        internal Marshaller Marshaller => CurrentDispatcher.Marshaller.Restart();

        ObjectDisposedException Disposed() =>
            new ObjectDisposedException(nameof(Forest), $"The forest \"{Name}\" has been disposed of.");

        Dispatcher FindWorker() => IsDisposed ? throw Disposed()
            : Worker.Of(this)?.Dispatcher ?? throw new InvalidOperationException(
                $"The forest \"{Name}\" is being updated. Another thread may only post to it.");

        /// <summary>
        /// Packs a value for C. Only strings and lists need the marshaller, and the rest fit in the room given.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bosk_value* Send(Value value, bosk_value* room) =>
            value.Reference == null ? Marshaller.PackHead(value.Bits, value.Tag, room) : Marshaller.Send(value);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Value Receive(bosk_value* value) => value->type == BOSK_INTEGER || value->type == BOSK_NUMBER
            ? new Value(value->type, value->@as.integer)
            : CurrentDispatcher.Marshaller.Receive(value);

        internal delegate int DocumentWriter(byte* buffer, uint capacity, uint* length);

        internal string ReceiveDocument(DocumentWriter write) {
            uint length;
            Check(write(null, 0, &length));
            var bytes = new byte[length + 1];
            fixed (byte* buffer = bytes)
                Check(write(buffer, length + 1, &length));
            return Encoding.UTF8.GetString(bytes, 0, (int)length);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal ulong HandleOf(BoardKey key) => key.Forest == this ? key.Handle : HandleOf(key.Name, key.Handle);

        ulong HandleOf(string name, ulong hint) => CurrentDispatcher.Keys.HandleOf(name, hint);

        internal BoardKey KeyOf(ulong handle) => new BoardKey(CurrentDispatcher.Keys.NameOf(handle), this, handle);

        /// <summary>
        /// Throws if the status is an error. A fault does not throw here, as the fault log reports it.
        /// </summary>
        internal int Check(int status) {
            if (status < 0 && status != BOSK_FAULT)
                throw Failure(status);
            GC.KeepAlive(this); // The finalizer must not free the forest during the call that is being checked.
            return status;
        }

        internal BoskException Failure(int status) =>
            new BoskException((BoskError)status, Text(bosk_last_error(Pointer)));

        /// <summary>
        /// Serves the hooks of a native call until it ends. Inside a hook, the outermost call does so instead.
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
            FaultLog.Collect();
            Tracer?.Collect();
            TreeTable.RemoveDestroyed();
            if (!IsDisposed)
                FollowMoves();
            if (isClosing && !isTearingDown)
                TearDown();
            Tracer?.Deliver();
            FaultLog.Deliver(Faulted, Logged);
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

        void RunCatching(Action hook) {
            try {
                hook();
            } catch (Exception cause) {
                FaultLog.Add(cause);
            }
        }

        void ExpectResets() {
            if (node != null)
                RunCatching(node.OnReset);
            TreeTable.ForEach(tree => tree.ExpectReset());
        }

        void TearDown() {
            isTearingDown = true;
            if (node != null)
                RunCatching(node.OnDestruct);
            if (Tracer != null)
                RunCatching(Tracer.Stop);
            FreeBuffers(bosk_forest_destroy(pointer));
            OrphanedContinuations.Close();
        }

        void Discard() => FreeBuffers(isLive ? bosk_forest_discard(Dispatcher.Pointer) : BOSK_FOREST_GONE);

        void FreeBuffers(int status) {
            if (status == BOSK_FOREST_GONE) {
                isLive = false;
                pointer = null;
                Writes?.Close();
            }
            marshaller.FreeAllBut(0);
            Dispatcher?.FreeBuffers();
            workers?.Close();
        }
    }
}
