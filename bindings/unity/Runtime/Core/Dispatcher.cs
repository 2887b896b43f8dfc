using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Bosk.Interop;
using static Bosk.Interop.Native;

namespace Bosk {
    /// <summary>The pull host: it asks the forest which hooks to call, so that C never calls C#.</summary>
    sealed unsafe class Dispatcher {
        // The native log is bounded, but emptying it after every batch would cost each one a call.
        const int BatchesPerCollection = 16;

        public readonly NodeContext Context;

        readonly Forest forest;
        readonly bosk_batch* batch;
        readonly List<BehaviorTree> doomed = new List<BehaviorTree>();
        BehaviorTree[] trees = new BehaviorTree[16];

        public Dispatcher(Forest forest) {
            this.forest = forest;
            batch = bosk_get_batch(forest.Pointer);
            Context = new NodeContext(forest, batch);
        }

        public bool IsServing { get; private set; }

        public BehaviorTree Find(ulong handle) {
            BehaviorTree tree = (uint)handle < trees.Length ? trees[(uint)handle] : null;
            return tree?.Handle == handle ? tree : null;
        }

        public void Adopt(BehaviorTree tree) {
            if (tree.Index >= trees.Length)
                Array.Resize(ref trees, 2 * tree.Index);
            trees[tree.Index] = tree;
        }

        /// <summary>Notes that a tree is being destroyed. It is let go once its last hooks have run.</summary>
        public void Doom(BehaviorTree tree) {
            tree.IsDoomed = true;
            doomed.Add(tree);
        }

        public void ExpectResets() {
            foreach (BehaviorTree tree in trees)
                tree?.ExpectReset();
        }

        public void Serve(int status) {
            IsServing = true;
            for (int served = 1; status == BOSK_PENDING; status = bosk_continue(forest.Pointer), served++) {
                if (served % BatchesPerCollection == 0)
                    forest.Journal.Collect();
                try {
                    if (OpenBatch())
                        TakeTurns();
                } catch (Exception cause) {
                    Blame(cause);
                }
            }
            IsServing = false;
            Context.CurrentTree = null;
            forest.Journal.Collect();
            for (int i = 0; i < doomed.Count; i++)
                if (trees[doomed[i].Index] == doomed[i])
                    trees[doomed[i].Index] = null;
            doomed.Clear();
        }

        /// <summary>
        /// Only a batch's first call can be a notice, be part of a search or have bound parameters. Returns whether
        /// that call is still to be made.
        /// </summary>
        bool OpenBatch() {
            bosk_request* request = batch->requests;
            bosk_call* call = request->call;
            Context.Chosen = BOSK_NONE;
            Node node = Enter(request)[call->node];
            if (node == null || node.Part.Class.Index != call->type) {
                request->answer = forest.Searchers[call->type].Decide(call);
                return false;
            }
            if (node.Part.IsBound)
                node.Refill(call);
            if (call->hook <= BOSK_ON_SUSPEND)
                return true;
            if (call->hook == BOSK_ON_RESET || call->hook == BOSK_ON_CONSTRUCT)
                Context.CurrentTree.Furnish();
            node.Hear(call);
            return false;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        Node[] Enter(bosk_request* request) {
            BehaviorTree tree = Context.CurrentTree = trees[(uint)request->tree];
            if (tree.CastFor != request->call->blueprint)
                tree.Recast(request->call->blueprint);
            return tree.Nodes;
        }

        /// <summary>
        /// The loop of pull.h. It has no try block of its own, which would keep Mono from using registers.
        /// </summary>
        void TakeTurns() {
            NodeContext context = Context;
            uint* attention = batch->attention;
            bosk_request* request = batch->requests, last = request + batch->count - 1;
            Node[] nodes = Enter(request);
            for (bosk_call* call = request->call; ;) {
                uint answer = nodes[call->node].Decide(call);
                if (context.Chosen != BOSK_NONE)
                    answer = context.TakeChosen();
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
            bosk_call* call = Context.Call;
            if (call->hook == BOSK_ON_CONSTRUCT)
                Context.Tree.Break((int)call->node, cause);
            forest.Journal.Collect();
            byte* text = forest.Courier.Send(Journal.Describe(cause), out uint _);
            batch->requests[batch->current].answer = bosk_fault(bosk_request_context(forest.Pointer), text);
            forest.Journal.Collect(cause);
        }
    }
}
