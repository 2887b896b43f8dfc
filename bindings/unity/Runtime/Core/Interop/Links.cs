using System.Runtime.CompilerServices;
using static Bosk.Interop.Native;

namespace Bosk.Interop {
    /// <summary>Follows the links and spans of pull.h, by which a steady turn goes on without crossing to C.</summary>
    static unsafe class Links {
        /// <summary>No call has this address, so it can stand for the end of a turn.</summary>
        public const long TurnIsOver = 1;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static bosk_links* Of(bosk_call* call) => (bosk_links*)(call + 1);

        /// <summary>
        /// Returns the call that follows an answer, or <see cref="TurnIsOver"/>, or null if C must take the answer.
        /// </summary>
        public static bosk_call* Follow(bosk_request* request, uint answer) {
            if (answer >= BOSK_ANSWER_COUNT)
                return null;
            bosk_call* call = request->call;
            if (call->ends_turn[answer] != 0)
                return (bosk_call*)TurnIsOver;
            if (answer <= BOSK_DONE && (long)(&call->follow0)[answer] != 0)
                return (&call->follow0)[answer];
            bosk_links* links = Of(call);
            bosk_span* span = request->span;
            if (answer <= BOSK_DONE) {
                bosk_call* next = (&links->next0)[answer];
                if (next == span->until) {
                    if ((long)span[1].first != 0)
                        request->runs += links->runs[answer];
                    return CompleteSpan(request, span + 1);
                }
                if (Of(next)->rank < span->limit) {
                    request->runs += links->runs[answer];
                    if (Of(next)->clears != 0)
                        ClearRunState(request->block, Of(next));
                    return next;
                }
            } else if (call == span->until && (links->stays >> (int)answer & 1) != 0) {
                return CompleteSpan(request, span + 1);
            }
            return (bosk_call*)(span->limit == BOSK_NO_LIMIT && (links->ends >> (int)answer & 1) != 0 ? TurnIsOver : 0);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static bosk_call* CompleteSpan(bosk_request* request, bosk_span* following) {
            if ((long)following->first == 0)
                return (bosk_call*)(following->limit != 0 ? TurnIsOver : 0);
            request->span = following;
            return following->first;
        }

        static void ClearRunState(byte* block, bosk_links* links) {
            byte* state = block + links->run_state, end = state + links->clears;
            for (; state + sizeof(int) <= end; state += sizeof(int))
                *(int*)state = 0;
            for (; state < end; state++)
                *state = 0;
        }
    }
}
