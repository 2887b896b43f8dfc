using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A context answers the hook that is running on this thread. Outside a hook, most of its members throw.
    /// </summary>
    public sealed unsafe class NodeContext {
        readonly Dispatcher main;

        internal NodeContext(Dispatcher main) {
            Forest = main.Forest;
            this.main = main;
        }

        public Forest Forest { get; }
        public BehaviorTree Tree => Serving.Tree;
        public object Agent => main.HeldAgent ?? Tree.Agent;
        public int NodeIndex => (int)Call->node;

        /// <summary>Tells whether this call starts the node's run.</summary>
        public bool IsStarting {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => Request->call->starting != 0;
        }

        /// <summary>
        /// Tells whether the node was waiting on a ticket when a restore or a rollback came, and has not called
        /// <see cref="Await"/> since. Its reply may be gone, so it should send its request again.
        /// </summary>
        public bool MustAskAgain => bosk_must_ask_again(Pointer) != 0;

        /// <summary>Gives the number of the current pass, from 1.</summary>
        public int LoopCount => (int)bosk_loop_count(Pointer);

        /// <summary>
        /// Gives the seconds, by the tree's clock, since the tree last ran. Time spent asleep or stopped does not
        /// count.
        /// </summary>
        public float DeltaTime {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => (long)main.Request != 0 ? main.Request->delta : DeltaElsewhere();
        }

        /// <summary>The tree's clock counts seconds, and stands still during a pause.</summary>
        public double Time => (double)Now / BOSK_SECOND;

        /// <summary>Returns the next number from the tree's seeded source, from 0 up to but not including 1.</summary>
        public double Random() => bosk_random(Serving.TreeContext);

        public bool IsOverridden(string slot) => bosk_is_overridden(Pointer, Forest.Marshaller.Send(slot ?? "")) != 0;

        /// <summary>Returns the value of a lambda's parameter, by its place in the registration.</summary>
        public Value Parameter(int index) =>
            CurrentClass.Parameters[index].Field == null ? Forest.Receive(Call->@params + index)
                : throw new InvalidOperationException("A class has its parameters in fields.");

        /// <summary>Makes a status the answer of a hook that returns a bool, whatever the hook returns.</summary>
        public bool Answer(NodeStatus status) {
            Serving.ChooseAnswer((uint)status);
            return status < NodeStatus.Running;
        }

        // The calls below see keys as the node does, through the mappings of any subtree that it is in.

        /// <summary>Returns a key's value, or null if the key is unset or has no name.</summary>
        public Value Read(BoardKey key) =>
            (object)key.Name == null ? Value.Null : Forest.Receive(Find(Serving, Forest.HandleOf(key)));

        /// <summary>
        /// Sets a key. A key without a name, such as an optional parameter that was left out, is ignored.
        /// </summary>
        public void Write(BoardKey key, Value value) {
            if (key.Name == null)
                return;
            bosk_value room;
            Expect(bosk_write(Pointer, Forest.HandleOf(key), Forest.Send(value, &room)), "The key refused the value.");
        }

        /// <summary>
        /// Returns a number that changes with every write to the key, even of the value that it already has.
        /// </summary>
        public uint WriteCount(BoardKey key) => bosk_write_count(Pointer, Forest.HandleOf(key));

        /// <summary>Returns the board that holds a key now, and the key as that board knows it.</summary>
        public (Blackboard board, BoardKey key) Locate(BoardKey key) {
            ulong handle = Forest.HandleOf(key);
            ulong board = bosk_locate(Pointer, &handle);
            return (board == BOSK_FOREST_BOARD ? Forest.Blackboard
                : board == Tree.Handle ? Tree.Blackboard : Tree.Board, Forest.KeyOf(handle));
        }

        /// <summary>Evaluates one of this node's own parameters, or returns null if the file left it out.</summary>
        public Value Evaluate(NodeExpression expression) {
            if (expression.Text == null)
                return Value.Null;
            if (expression.Parameter < 0 ||
                CurrentClass.Parameters[expression.Parameter].Field?.FieldType != typeof(NodeExpression))
                throw new ArgumentException("Only a parameter of the running node can be evaluated.",
                    nameof(expression));
            bosk_value value;
            Serving.GiveProperties();
            Expect(bosk_evaluate(Pointer, (uint)expression.Parameter, &value), "The expression failed.");
            return Forest.Receive(&value);
        }

        /// <summary>Takes the oldest signal of this name from the tree's queue.</summary>
        public bool TakeSignal(BoardKey signal, out Value value) {
            bosk_value taken;
            bool found = bosk_take_signal(Pointer, Forest.HandleOf(signal), &taken) != 0;
            value = found ? Forest.Receive(&taken) : Value.Null;
            return found;
        }

        /// <summary>
        /// Returns a count that rises when a signal that is not queued comes while the node is suspended.
        /// </summary>
        public long LatestSignal(BoardKey signal, out Value value) {
            bosk_value latest;
            ulong count = bosk_latest_signal(Pointer, Forest.HandleOf(signal), &latest);
            value = Forest.Receive(&latest);
            return (long)count;
        }

        // Shared nodes keep their state in the tree itself. The class declares each struct in its NodeAttribute.

        /// <summary>
        /// Gives this node's state in this tree, which starts each run as zeroes. Keep no reference to it.
        /// </summary>
        public ref T RunState<T>() where T : struct =>
            ref StateAt<T>(Links.Of(Call)->run_state, CurrentClass.RunState);

        /// <summary>Gives the state that this node keeps in this tree from one run to the next.</summary>
        public ref T LastingState<T>() where T : struct =>
            ref StateAt<T>(Links.Of(Call)->lasting_state, CurrentClass.LastingState);

        // The calls that sleep, search, give up or fault return a status for the hook to answer with.

        public NodeStatus SleepFor(double seconds) {
            if (Serving.Routine is CoroutineRun run)
                run.NoteSleep(Now + bosk_duration(seconds));
            return (NodeStatus)bosk_sleep_for(Pointer, seconds);
        }

        /// <summary>Sleeps until <see cref="Time"/> reaches the given time.</summary>
        public NodeStatus SleepUntil(double time) {
            long moment = bosk_duration(time);
            (Serving.Routine as CoroutineRun)?.NoteSleep(moment);
            return SleepUntilMoment(moment);
        }

        /// <summary>Sleeps until the ticket is completed.</summary>
        public NodeStatus Await(out Ticket ticket) {
            RunTicket run = Serving.Routine?.Ticket;
            if (run != null)
                run.AwaitsReply = true;
            ticket = TakeTicket(run);
            return NodeStatus.Sleeping;
        }

        /// <summary>Searches as find_target does, and has the leaf succeed if the key gets a target.</summary>
        public NodeStatus Search(BoardKey key, string source, SearchOptions options = default) {
            var def = new bosk_search_def {
                key = Forest.HandleOf(key),
                source = Forest.IndexOfType(source),
                strategy = Forest.IndexOfType(options.Strategy ?? "anything"),
                range = options.Range ?? double.PositiveInfinity,
                keep_range = options.KeepRange ?? -1,
                fallback_range = options.FallbackRange,
                ignore = options.Ignore.Name == null ? 0 : Forest.HandleOf(options.Ignore),
                flags = BOSK_SEARCH_EXACT_RANGES | NodeClass.Flag(options.AtRandom, BOSK_SEARCH_AT_RANDOM) |
                    NodeClass.Flag(options.LeavesKey, BOSK_SEARCH_LEAVES_KEY),
            };
            return (NodeStatus)bosk_search(Pointer, &def);
        }

        /// <summary>
        /// Lets a leaf interrupt all else that is running in the tree, and end the pass with failure.
        /// </summary>
        public NodeStatus GiveUp() => (NodeStatus)bosk_give_up(Pointer);

        /// <summary>Reports what went wrong without throwing, and returns Error.</summary>
        public NodeStatus Fault(string cause) => (NodeStatus)bosk_fault(Pointer, Forest.Marshaller.Send(cause));

        public void Log(Value message) {
            bosk_log(Pointer, Forest.Marshaller.Send(message));
            Forest.FaultLog.Collect();
        }

        // Only a supervisor has live children while its own hooks run. In the calls below, -1 stands for no child.

        public int ChildCount => (int)Call->child_count;
        public int LiveChildCount => (int)bosk_live_child_count(Pointer);
        public bool IsChildLive(int child) => bosk_child_is_live(Pointer, (uint)child) != 0;
        public int NextLiveChild(int from) => (int)bosk_next_live_child(Pointer, (uint)from);
        public int NextAwakeChild(int from) => (int)bosk_next_awake_child(Pointer, (uint)from);

        /// <summary>Interrupts a live child once this hook has returned.</summary>
        public void InterruptChild(int child) => bosk_interrupt_child(Pointer, (uint)child);

        /// <summary>
        /// Returns a supervisor's answer that interrupts a child. As soon as that has closed, the supervisor gets
        /// OnVisit, or OnExecute if it has no live child.
        /// </summary>
        public Decision CloseChild(int child) => (NodeStatus)bosk_close_child(Pointer, (uint)child);

        internal Dispatcher Serving {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => main.TreeIndex >= 0 ? main : ServingElsewhere();
        }

        internal BehaviorTree CurrentTree => main.IsInHook ? main.Tree : OnWorker()?.Tree;
        internal bosk_context* Pointer => Serving.HookContext;
        internal bosk_call* Call => Request->call;
        internal long Now => Request->now;

        /// <param name="run">A routine's run that is to hear of the reply, or null.</param>
        internal Ticket TakeTicket(RunTicket run) {
            bosk_ticket taken;
            _ = bosk_await(Pointer, &taken);
            return new Ticket(Forest, taken, run);
        }

        /// <summary>Returns the called node's ticket of a serial that was saved.</summary>
        internal Ticket TicketOf(uint serial) => serial == 0 ? default(Ticket)
            : new Ticket(Forest, new bosk_ticket { tree = Tree.Handle, node = Call->node, serial = serial }, null);

        internal NodeStatus SleepUntilMoment(long moment) => (NodeStatus)bosk_sleep_until(Pointer, moment);

        /// <summary>
        /// Returns an action's policy. That may come from a key, so the running call's value is preferred.
        /// </summary>
        internal NodeStatus PolicyOf(Node action) =>
            CurrentTree != null && action.Tree == Tree && Tree.NodeInstances[Call->node]?.Binding == action.Binding
                ? (NodeStatus)Call->@params[action.Binding.Class.Parameters.Length].@as.integer : action.Binding.Policy;

        /// <summary>A worker's thread runs nothing but hooks, so its dispatcher is always in one.</summary>
        Dispatcher OnWorker() => Worker.Of(Forest)?.Dispatcher;

        Dispatcher ServingElsewhere() => OnWorker() ?? throw OutsideHook();

        bosk_request* Request {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => (long)main.Request != 0 ? main.Request : ServingElsewhere().Request;
        }

        /// <summary>Reads a key in place if the blueprint names it.</summary>
        static bosk_value* Find(Dispatcher serving, ulong key) {
            bosk_request* request = serving.Request;
            bosk_value* value = serving.Tree.KeyAddresses.Find(key, request->call->node).ValueIn(request->block);
            if (value != null)
                return value;
            serving.GiveProperties();
            return bosk_read(serving.HookContext, key);
        }

        float DeltaElsewhere() => OnWorker() != null ? OnWorker().Request->delta : (float)Forest.DeltaTime;

        NodeClass CurrentClass {
            get {
                Dispatcher serving = Serving;
                return serving.Tree.NodeInstances[serving.Request->call->node]?.Binding.Class ??
                    throw new InvalidOperationException("A source or a strategy has no node of its own.");
            }
        }

        ref T StateAt<T>(uint offset, Type declared) where T : struct {
            if (offset == 0 || (object)declared != (object)typeof(T))
                throw NoState(typeof(T));
            return ref MemoryMarshal.GetReference(new Span<T>(Request->block + offset, 1));
        }

        static InvalidOperationException NoState(Type type) => new InvalidOperationException(
            $"The node has no such state of type {type.Name} here. Is it declared in its NodeAttribute?");

        /// <summary>C has reported the cause already, so this exception only ends the hook.</summary>
        static void Expect(uint answer, string problem) {
            if (answer == BOSK_ERROR)
                throw new BoskException(BoskError.Fault, problem);
        }

        static Exception OutsideHook() =>
            SynchronizationContext.Current is AsyncRun run && run.Token.IsCancellationRequested
                ? (Exception)new OperationCanceledException("The action's run has ended.", run.Token)
                : new InvalidOperationException("This can be used only inside a hook of a tree.");
    }

    public struct SearchOptions {
        /// <summary>By default every candidate is accepted.</summary>
        public string Strategy { get; set; }
        /// <summary>By default the range has no limit.</summary>
        public double? Range { get; set; }
        /// <summary>The present target is tried first if it is within this range.</summary>
        public double? KeepRange { get; set; }
        /// <summary>With nothing in range, the present target is tried if it is within this range.</summary>
        public double FallbackRange { get; set; }
        /// <summary>This key holds a list of candidates to pass over.</summary>
        public BoardKey Ignore { get; set; }
        public bool AtRandom { get; set; }
        /// <summary>Leaves the key as it is if no candidate is accepted.</summary>
        public bool LeavesKey { get; set; }
    }

    /// <summary>A ticket is the right to complete one run of one node, as when a path finder replies.</summary>
    public readonly unsafe struct Ticket {
        internal readonly bosk_ticket Native;

        readonly Forest forest;
        readonly RunTicket run;

        internal Ticket(Forest forest, bosk_ticket ticket, RunTicket run) {
            this.forest = forest;
            Native = ticket;
            this.run = run;
        }

        /// <summary>
        /// Gives the node this result in its next turn, or with Running has its hook called. Returns false if that run
        /// has ended, so a late reply does no harm.
        /// </summary>
        public bool Complete(NodeStatus status) => Deliver(status, null);

        /// <summary>Completes the ticket, and writes a value to the node's first output key.</summary>
        public bool Complete(NodeStatus status, Value value) => Deliver(status, value);

        internal bool Deliver(NodeStatus status, Value? value) {
            if (forest == null || forest.IsDisposed)
                return false;
            bosk_ticket copy = Native;
            int outcome = bosk_complete_with(forest.Pointer, &copy, (uint)status,
                value.HasValue ? forest.Marshaller.Send(value.Value) : null);
            if (outcome == BOSK_STALE || forest.Check(outcome) != BOSK_OK)
                return false;
            run?.NoteReply();
            return true;
        }

        /// <summary>Completes the ticket from any thread. That takes effect when the next update begins.</summary>
        public void Post(NodeStatus status) => forest?.Inbox.Post(this, status, null);

        /// <summary>Completes the ticket from any thread, with a value for the node's first output key.</summary>
        public void Post(NodeStatus status, Value value) => forest?.Inbox.Post(this, status, value);
    }
}
