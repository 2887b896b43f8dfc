using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>
    /// The pull host: it asks C which hooks to call, so that C never calls C#. A forest has one, and so has each of its
    /// workers. All that a thread changes as it calls C is in here.
    /// </summary>
    sealed unsafe class Dispatcher {
        // The native log is bounded, but emptying it after every batch would cost each one a call.
        const int BatchesPerCollection = 16;

        public readonly Forest Forest;
        public readonly NodeContext Context;
        public readonly Roster Roster;
        public readonly bosk_forest* Pointer;
        public readonly bosk_batch* Batch;
        public readonly Courier Courier;
        public readonly KeyNames Keys;
        /// <summary>0 is the forest's own, and those of its workers follow.</summary>
        public readonly int Number;
        public Turn Turn = new Turn { Tree = -1 };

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
        public bool IsInHook => Turn.Tree >= 0;
        public BehaviorTree Tree => Roster.Trees[Turn.Tree];
        public bosk_call* Call => Batch->requests[Batch->current].call;

        public void Serve(int status) {
            IsServing = true;
            for (int served = 1; status == BOSK_PENDING; status = bosk_continue(Pointer), served++) {
                if (served % BatchesPerCollection == 0)
                    Forest.Journal.Collect();
                if (Batch->need != 0) {
                    Turn.Tree = -1;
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
            Turn.Tree = -1;
        }

        public uint TakeChosen() {
            uint answer = Turn.Chosen;
            Turn.Chosen = BOSK_NONE;
            return answer;
        }

        /// <summary>
        /// Only a batch's first call can be a notice, be part of a search or have bound parameters. Returns whether
        /// that call is still to be made.
        /// </summary>
        bool OpenBatch() {
            bosk_request* request = Batch->requests;
            bosk_call* call = request->call;
            Turn.Chosen = BOSK_NONE;
            Node cast = Enter(request)[call->node], node = cast;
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
                    Tree.Furnish();
                node.Hear(call);
            } else if (node != cast) {
                uint answer = node.Decide(call);
                request->answer = Turn.Chosen != BOSK_NONE ? TakeChosen() : answer;
            } else {
                return true;
            }
            return false;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        Node[] Enter(bosk_request* request) {
            BehaviorTree tree = Roster.Trees[Turn.Tree = (int)request->tree];
            if (tree.CastFor != request->call->blueprint)
                tree.Recast(request->call->blueprint);
            return tree.Nodes;
        }

        /// <summary>
        /// The loop of pull.h. It has no try block of its own, which would keep Mono from using registers.
        /// </summary>
        void TakeTurns() {
            bosk_batch* batch = Batch;
            uint* attention = batch->attention;
            bosk_request* request = batch->requests, last = request + batch->count - 1;
            Node[] nodes = Enter(request);
            for (bosk_call* call = request->call; ;) {
                uint answer = nodes[call->node].Decide(call);
                if (Turn.Chosen != BOSK_NONE)
                    answer = TakeChosen();
                request->answer = answer;
                if (*attention != 0)
                    return;
                // Branching beats indexing here: the processor can guess, and start on the next node's loads.
                bosk_call* next = answer == BOSK_FAILURE ? call->follow0 : answer > BOSK_DONE ? null
                    : answer == BOSK_SUCCESS ? call->follow1 : call->follow2;
                if (next != null) {
                    request->call = call = next;
                    continue;
                }
                if (answer >= BOSK_ANSWER_COUNT || call->ends_turn[answer] == 0 || request == last)
                    return;
                batch->current++;
                nodes = Enter(++request);
                call = request->call;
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
            Batch->requests[Batch->current].answer = bosk_fault(bosk_request_context(Pointer), text);
            Forest.Journal.Collect();
        }
    }

    /// <summary>
    /// What changes in every turn. It has a cache line to itself, and no reference: storing one would have the garbage
    /// collector mark a table that all threads share.
    /// </summary>
    [StructLayout(LayoutKind.Explicit, Size = 128)]
    struct Turn {
        /// <summary>The index of the tree whose hook is running, or -1.</summary>
        [FieldOffset(64)] public int Tree;
        /// <summary>Stands in for what the running hook returns, unless it is BOSK_NONE.</summary>
        [FieldOffset(68)] public uint Chosen;
    }
}
