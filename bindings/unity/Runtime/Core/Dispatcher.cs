using System;
using System.Runtime.InteropServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// The pull host: it asks C which hooks to call, so that C never calls C#. A forest has one, and so has each of its
    /// workers. All that a thread changes as it calls C is in here.
    /// </summary>
    sealed unsafe class Dispatcher : AgentHolder {
        public readonly Forest Forest;
        public readonly NodeContext Context;
        public readonly Roster Roster;
        public readonly bosk_forest* Pointer;
        public readonly bosk_batch* Batch;
        public readonly Courier Courier;
        public readonly KeyNames Keys;
        /// <summary>0 is the forest's own, and those of its workers follow.</summary>
        public readonly int Number;
        /// <summary>During a restore, until C's trees have been replaced: does the same to the roster.</summary>
        public Action Arrival;
        /// <summary>
        /// Of the tree whose hook is running, or -1. Storing a reference instead would have the garbage collector mark
        /// a table that all threads share.
        /// </summary>
        public int TreeIndex = -1;
        /// <summary>Stands in for what the running hook returns, unless it is BOSK_NONE.</summary>
        public uint Chosen;

        bosk_context* context;
        bosk_request* settledRequest; // These two are where the host was when C last caught up with it.
        bosk_call* settledCall;
#pragma warning disable CS0169, CA1823 // It only keeps what changes in each turn off the next object's cache line.
        readonly Padding padding;
#pragma warning restore CS0169, CA1823

        public Dispatcher(Forest forest, bosk_forest* pointer, Courier courier, int number) {
            Forest = forest;
            Context = forest.Dispatcher?.Context ?? new NodeContext(this);
            Roster = forest.Roster;
            Pointer = pointer;
            Batch = bosk_get_batch(pointer);
            Courier = courier;
            Keys = new KeyNames(forest);
            Number = number;
        }

        public bool IsServing { get; private set; }
        public bool IsInHook => TreeIndex >= 0;
        public BehaviorTree Tree => Roster.Trees[TreeIndex];
        public bosk_request* Request => Batch->requests + Batch->current;
        public bosk_call* Call => Request->call;

        /// <summary>Asking for it has C catch up, which once for each hook is enough.</summary>
        public bosk_context* HookContext {
            get {
                bosk_request* request = Request;
                if (request != settledRequest || request->call != settledCall || context == null)
                    context = bosk_request_context(Pointer);
                settledRequest = request;
                settledCall = request->call;
                return context;
            }
        }

        /// <summary>Returns the status of the call as a whole.</summary>
        public int Serve(int status) {
            IsServing = true;
            for (; status == BOSK_PENDING; status = bosk_continue(Pointer)) {
                if (Batch->has_messages != 0) // The native log is bounded.
                    Forest.Journal.Collect();
                if (Batch->need != 0) {
                    Leave();
                    Forest.Supply(Batch->need);
                    continue;
                }
                try {
                    if (OpenBatch())
                        TakeTurns();
                } catch (Exception cause) {
                    Blame(cause);
                }
            }
            IsServing = false;
            Leave();
            return status;
        }

        public void Arrive() {
            Action arrival = Arrival;
            Arrival = null;
            Leave();
            arrival?.Invoke();
        }

        public uint TakeChosen() {
            uint answer = Chosen;
            Chosen = BOSK_NONE;
            return answer;
        }

        /// <summary>
        /// Only a batch's first call can be a notice, be part of a search or have bound parameters. Returns whether
        /// that call is still to be made.
        /// </summary>
        bool OpenBatch() {
            bosk_request* request = settledRequest = Batch->requests;
            bosk_call* call = settledCall = request->call;
            if (Arrival != null && (call->hook == BOSK_ON_CONSTRUCT || call->hook == BOSK_ON_LOAD ||
                Roster.Find(request->tree)?.Serial != (uint)request->user))
                Arrive();
            Chosen = BOSK_NONE;
            TreeIndex = (int)request->tree;
            BehaviorTree tree = Tree;
            if (Number == 0)
                HeldAgent = tree.HeldAgent;
            if (tree.CastFor != call->blueprint)
                tree.Recast(call->blueprint);
            Node cast = tree.Nodes[call->node], node = cast;
            if (node == null || node.Part.Class.Index != call->type) {
                request->answer = Forest.Searchers[call->type].Decide(call);
                return false;
            }
            if (node.Part.IsBound) {
                node = node.Part.CopyFor(Number, node);
                node.Refill(call);
            }
            if (call->hook > BOSK_ON_SUSPEND) {
                if (call->hook == BOSK_ON_RESET || call->hook == BOSK_ON_CONSTRUCT)
                    tree.Furnish();
                node.Hear(call);
            } else if (node != cast) {
                uint answer = node.Decide(call);
                request->answer = Chosen != BOSK_NONE ? TakeChosen() : answer;
            } else {
                return true;
            }
            return false;
        }

        void Leave() {
            TreeIndex = -1;
            HeldAgent = null;
        }

        /// <summary>
        /// The loop of pull.h. A try block, or inlining what it shares with OpenBatch, would keep Mono from using
        /// registers.
        /// </summary>
        void TakeTurns() {
            uint* attention = Batch->attention;
            bosk_request* request = Batch->requests, last = request + Batch->count - 1;
            bosk_call* call = request->call;
            for (Node[] nodes = Tree.Nodes; ;) {
                uint answer;
                Node node = nodes[call->node];
                PredicateNode predicate = node.AsPredicate;
                if (predicate != null) {
                    // A test cannot be predicted, so the way from its answer to the next hook sets the pace.
                    bosk_call* next;
                    if (predicate.OnTest()) {
                        answer = BOSK_SUCCESS;
                        next = call->follow1;
                    } else {
                        answer = BOSK_FAILURE;
                        next = call->follow0;
                    }
                    if ((long)next != 0 && (*attention | ~Chosen) == 0) {
                        request->call = call = next;
                        continue;
                    }
                } else {
                    answer = node.Decide(call);
                }
                if (Chosen != BOSK_NONE)
                    answer = TakeChosen();
                request->answer = answer;
                if (*attention != 0 || answer >= BOSK_ANSWER_COUNT)
                    return;
                if (call->ends_turn[answer] == 0) {
                    // Branching beats indexing here: the processor can guess, and start on the next node's loads.
                    if (answer == BOSK_FAILURE)
                        call = call->follow0;
                    else if (answer == BOSK_SUCCESS)
                        call = call->follow1;
                    else if (answer == BOSK_DONE)
                        call = call->follow2;
                    else
                        return;
                    if ((long)call == 0)
                        return;
                    request->call = call;
                    continue;
                }
                if (request == last)
                    return;
                Batch->current++;
                call = (++request)->call;
                BehaviorTree tree = Roster.Trees[TreeIndex = (int)request->tree];
                if (Number == 0)
                    HeldAgent = tree.HeldAgent;
                if (tree.CastFor != call->blueprint)
                    tree.Recast(call->blueprint);
                nodes = tree.Nodes;
            }
        }

        /// <summary>C decides whether this is news: it tells of each tree's node once.</summary>
        void Blame(Exception cause) {
            bosk_call* call = Call;
            if (call->hook == BOSK_ON_CONSTRUCT)
                Tree.Break((int)call->node, cause);
            Forest.Journal.Collect();
            Forest.Journal.Expect(Tree, call->node, cause);
            byte* text = Forest.Courier.Send(Journal.Describe(cause), out uint _);
            Request->answer = bosk_fault(HookContext, text);
            Forest.Journal.Collect();
        }
    }

    [StructLayout(LayoutKind.Sequential, Size = 64)]
    struct Padding { }
}
