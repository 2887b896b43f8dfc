using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// A dispatcher asks C which hooks to call, so that C never calls C#. A forest has one, and so has each of its
    /// workers. It holds all that a thread changes as it calls C.
    /// </summary>
    sealed unsafe class Dispatcher : AgentHolder {
        public readonly Forest Forest;
        public readonly NodeContext Context;
        public readonly TreeTable TreeTable;
        public readonly bosk_forest* Pointer;
        public readonly bosk_batch* Batch;
        public readonly Marshaller Marshaller;
        /// <summary>Properties are sent apart, since a hook may be in the middle of sending something else.</summary>
        public readonly Marshaller PropertyMarshaller = new Marshaller();
        public readonly KeyNames Keys;
        /// <summary>The forest's own dispatcher is number 0, and those of its workers follow.</summary>
        public readonly int Number;
        /// <summary>A restore leaves this call, which updates the tree table once C has replaced its trees.</summary>
        public Action PendingRestore;
        /// <summary>
        /// The running hook belongs to the tree at this index, which is -1 outside hooks. Storing a reference instead
        /// would have the garbage collector mark a table that all threads share.
        /// </summary>
        public int TreeIndex = -1;
        /// <summary>The running hook serves this request, which is null outside hooks.</summary>
        public bosk_request* Request;
        /// <summary>The running hook is a step of this routine's run. In any other hook it is null.</summary>
        public IRoutineRun Routine;

        uint chosenAnswer; // This answer replaces what the running hook returns, unless it is BOSK_NONE.
        // The alarm is the batch's attention, or a word that is never 0 once an answer is chosen. One test serves both.
        uint* alarm;
        bosk_context* context;
        bosk_request* syncedRequest; // C last caught up with the host at this request and this call.
        bosk_call* syncedCall;
        uint appliedRestores; // The tree table has caught up with this many of the batch's restores.
#pragma warning disable CS0169, CA1823 // The padding keeps each turn's writes off the next object's cache line.
        readonly Padding padding;
#pragma warning restore CS0169, CA1823

        public Dispatcher(Forest forest, bosk_forest* pointer, Marshaller marshaller, int number) {
            Forest = forest;
            Context = forest.Dispatcher?.Context ?? new NodeContext(this);
            TreeTable = forest.TreeTable;
            Pointer = pointer;
            Batch = bosk_get_batch(pointer);
            Marshaller = marshaller;
            Keys = new KeyNames(forest);
            Number = number;
        }

        /// <summary>Counts the batches that have been served, each of which took one crossing to C.</summary>
        public long BatchCount { get; private set; }

        public bool IsServing { get; private set; }
        public bool IsInHook => TreeIndex >= 0;

        public BehaviorTree Tree {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => TreeTable.Trees[TreeIndex];
        }

        /// <summary>Asking C for the context makes it catch up with the host, so each hook asks only once.</summary>
        public bosk_context* HookContext {
            get {
                bosk_request* request = Request;
                if (request != syncedRequest || request->call != syncedCall || context == null)
                    context = bosk_request_context(Pointer);
                syncedRequest = request;
                syncedCall = request->call;
                return context;
            }
        }

        /// <summary>This context is good only for what belongs to the whole tree, and so serves a whole turn.</summary>
        public bosk_context* TreeContext => Request == syncedRequest && context != null ? context : HookContext;

        /// <summary>Serves hooks until the native call has finished, and returns that call's status.</summary>
        public int Serve(int status) {
            if (Number == 0)
                Forest.Writes.Suspend();
            IsServing = true;
            for (; status == BOSK_PENDING; status = bosk_continue(Pointer)) {
                if (Batch->has_messages != 0) // The native log is bounded, so it is emptied often.
                    Forest.FaultLog.Collect();
                if (Batch->need != 0) {
                    Leave();
                    Forest.Supply(Batch->need);
                    continue;
                }
                try {
                    if (OpenBatch())
                        TakeTurns();
                } catch (Exception cause) {
                    ReportException(cause);
                }
                GiveProperties();
            }
            IsServing = false;
            if (Number == 0)
                Forest.Writes.Moves = Batch->moves;
            Leave();
            return status;
        }

        /// <summary>Gives C the present values of the properties that the served tree can read.</summary>
        public void GiveProperties() {
            if (Forest.Properties != null && IsInHook)
                Forest.Properties.Give(this);
        }

        public void FreeBuffers() {
            Marshaller.FreeAllBut(0);
            PropertyMarshaller.FreeAllBut(0);
        }

        public void ApplyRestore() {
            Action restore = PendingRestore;
            PendingRestore = null;
            appliedRestores = Batch->restores;
            Leave();
            restore?.Invoke();
        }

        /// <summary>Makes this the running hook's answer, whatever the hook returns.</summary>
        public void ChooseAnswer(uint answer) {
            chosenAnswer = answer;
            alarm = &Batch->count;
        }

        public uint TakeChosenAnswer(uint returned) {
            uint answer = chosenAnswer != BOSK_NONE ? chosenAnswer : returned;
            chosenAnswer = BOSK_NONE;
            alarm = Batch->attention;
            return answer;
        }

        /// <summary>
        /// Only a batch's first call can be a notice, an OnAbort or part of a search. Returns whether that call is
        /// still to be made.
        /// </summary>
        bool OpenBatch() {
            if (PendingRestore != null && Batch->restores != appliedRestores)
                ApplyRestore();
            BatchCount++;
            bosk_request* request = Request = syncedRequest = Batch->requests;
            bosk_call* call = request->call;
            syncedCall = call;
            chosenAnswer = BOSK_NONE;
            alarm = Batch->attention;
            TreeIndex = (int)request->tree;
            BehaviorTree tree = Tree;
            if (Number == 0)
                HeldAgent = tree.HeldAgent;
            if (call->hook == BOSK_POLL_PROPERTIES) {
                syncedCall = null;
                return true;
            }
            if (tree.VersionHandle != call->blueprint)
                tree.MoveToVersion(call->blueprint);
            Node node = tree.NodeInstances[call->node];
            if (node == null || node.Binding.Class.Index != call->type) {
                request->answer = Forest.SearchNodes[call->type].Decide(call);
                return false;
            }
            if (call->hook == BOSK_ON_ABORT) { // No link leads to or from this hook.
                if (node.Binding.IsBound)
                    node = Bind(node, call);
                request->answer = TakeChosenAnswer(node.Decide(call));
                return false;
            }
            if (call->hook <= BOSK_ON_SUSPEND) {
                syncedCall = null; // C may only have looked ahead to this call, without beginning its turn.
                return true;
            }
            if (node.Binding.IsBound) {
                GiveProperties(); // C binds a notice's parameters again with these.
                node = Bind(node, call);
            }
            if (call->hook == BOSK_ON_RESET || call->hook == BOSK_ON_CONSTRUCT)
                tree.SetPendingKeys();
            node.HandleNotice(call);
            return false;
        }

        /// <summary>Returns the object that is to take a call, with the call's bound values in its fields.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        Node Bind(Node node, bosk_call* call) {
            if (Number != 0)
                node = node.Binding.CopyFor(Number, node);
            node.Refill(call);
            return node;
        }

        void Leave() {
            TreeIndex = -1;
            Request = null;
            HeldAgent = null;
        }

        /// <summary>
        /// Runs the loop of pull.h. Mono does little to optimise, so the commonest answers have short paths here, and
        /// <see cref="Links.Follow"/> takes the rest. A try block, or inlining what the loop shares with OpenBatch,
        /// would keep Mono from using registers.
        /// </summary>
        void TakeTurns() {
            bosk_request* request = Request, last = request + Batch->count - 1;
            bosk_call* call = request->call;
            Node[] nodes = Tree.NodeInstances;
            uint answer;
            if (call->hook == BOSK_POLL_PROPERTIES) {
                goto Poll;
            }

        BeginSpan: // Only the first call of a span can have bound parameters.
            if (nodes[call->node].Binding.IsBound) {
                answer = Bind(nodes[call->node], call).Decide(call);
                goto Decided;
            }

        CallHook:
            if (call->hook == BOSK_ON_TEST) {
                var predicate = nodes[call->node] as PredicateNode;
                if (predicate == null)
                    goto Decide;
                // Branching beats indexing here: the processor can guess, and start on the next node's loads.
                if (predicate.OnTest()) {
                    answer = BOSK_SUCCESS;
                    call = call->follow1;
                } else {
                    answer = BOSK_FAILURE;
                    call = call->follow0;
                }
            } else {
                var action = nodes[call->node] as ActionNode;
                if (action == null)
                    goto Decide;
                if (!action.OnStep())
                    goto Repeat;
                answer = BOSK_DONE;
                call = call->follow2;
            }
            if (*alarm != 0)
                goto TakeAnswer;
            if ((long)call == 0) {
                if (request->call->ends_turn[answer] != 0)
                    goto EndTurn;
                call = (&Links.Of(request->call)->next0)[answer];
                if (call == request->span->until) {
                    if ((long)request->span[1].first == 0)
                        goto TakeAnswer;
                    request->runs += Links.Of(request->call)->runs[answer];
                    goto NextSpan;
                }
                if (Links.Of(call)->rank >= request->span->limit || Links.Of(call)->clears != 0)
                    goto TakeAnswer;
                request->runs += Links.Of(request->call)->runs[answer];
            }
            request->call = call;
            goto CallHook;

        Repeat:
            answer = BOSK_REPEAT;
            if (*alarm != 0)
                goto TakeAnswer;
            if (call->ends_turn[BOSK_REPEAT] != 0)
                goto EndTurn;
            if (call != request->span->until || (Links.Of(call)->stays & 1 << BOSK_REPEAT) == 0)
                goto TakeAnswer;
            if ((long)request->span[1].first == 0) {
                if (request->span[1].limit != 0)
                    goto EndTurn;
                goto TakeAnswer;
            }

        NextSpan:
            request->span++;
            request->call = call = request->span->first;
            goto BeginSpan;

        Decide:
            answer = nodes[call->node].Decide(call);

        Decided:
            if (answer == BOSK_REPEAT) {
                goto Repeat;
            }

        TakeAnswer:
            if (*alarm != 0) {
                request->answer = answer = TakeChosenAnswer(answer);
                if (*alarm != 0)
                    return;
            }
            call = Links.Follow(request, answer);
            if ((long)call == 0) {
                request->answer = answer;
                return;
            }
            if ((long)call != Links.TurnIsOver) {
                request->call = call;
                goto BeginSpan;
            }

        EndTurn:
            request->answer = answer;
            if (request == last)
                return;
            Batch->current++;
            Request = ++request;
            call = request->call;
            TreeIndex = (int)request->tree;
            BehaviorTree tree = TreeTable.Trees[TreeIndex];
            if (Number == 0)
                HeldAgent = tree.HeldAgent;
            if (tree.VersionHandle != call->blueprint) {
                if (call->hook == BOSK_POLL_PROPERTIES) // That call is of no blueprint.
                    goto Poll;
                tree.MoveToVersion(call->blueprint);
            }
            nodes = tree.NodeInstances;
            goto BeginSpan;

        Poll:
            BehaviorTree polled = TreeTable.Trees[TreeIndex];
            if (!AgentProperties.KeepsVerdicts(polled, request) || *alarm != 0)
                return;
            answer = BOSK_SUCCESS;
            request->call = call = request->span->first;
            if (call->hook == BOSK_POLL_PROPERTIES)
                goto EndTurn;
            if (polled.VersionHandle != call->blueprint)
                polled.MoveToVersion(call->blueprint);
            nodes = polled.NodeInstances;
            goto BeginSpan;
        }

        /// <summary>
        /// Reports a hook's exception to C, which logs only the first fault of each node in each tree.
        /// </summary>
        void ReportException(Exception cause) {
            bosk_call* call = Request->call;
            if (call->hook == BOSK_ON_CONSTRUCT)
                Tree.Break((int)call->node, cause);
            Forest.FaultLog.Collect();
            Forest.FaultLog.Expect(Tree, call->node, cause);
            byte* text = Forest.Marshaller.Send(FaultLog.Describe(cause), out uint _);
            Request->answer = bosk_fault(HookContext, text);
            Forest.FaultLog.Collect();
        }
    }

    [StructLayout(LayoutKind.Sequential, Size = 64)]
    struct Padding { }
}
