/* A tree's plan: what its steady turn calls, as spans of links. Nearly every turn is the same as
 * the one before, so it need not visit any supervisor. The plan follows from the tree's state, and
 * is no part of that state. */
#ifndef BOSK_TREE_PLAN_H
#define BOSK_TREE_PLAN_H

#include "tree/tree.h"

/* A span's route holds the answers that its hooks are expected to give, from the lowest bit up, and
 * then a 1. So the processor knows which hook comes next before the last has answered. */
enum {
    ROUTE_REPEATS = 0, /* The span is one suspended node, which is expected to repeat. */
    ROUTE_END = 1      /* A route of only this bit is unknown. */
};

struct plan {
    bosk_time until; /* By the tree's clock, the moment at which the plan runs out. */
    /* `until` by the forest's clock, if the tree is awake, unscaled and all in C; or else 0. */
    bosk_time ready_until;
    uint64_t guards_in_reach; /* The set of guards that keep watch if they have a verdict. */
    /* A plan that lasts one turn costs more than it saves. So a tree that has made new plans in a
     * streak of frames, up to this one, takes some turns without. */
    uint16_t frame;
    uint8_t streak;
    uint8_t turns_without;
    bool is_for_pull_host; /* A pull host can take all the other spans as they are. */
    /* The number of leading polls that are comparisons of properties, and so call no hook. */
    uint16_t compared_count;
    uint32_t poll_count; /* The number of leading spans that poll guards. */
    /* After the last span comes one without a first call. If its limit is 0, the general machinery
     * takes the turn over at the step of its `until`. */
    bosk_span spans[];
};

static inline struct plan *plan_of(const struct tree *tree) {
    return state_at(tree, tree->blueprint->plan);
}

/* Returns whether a step's answer completes the span that the step is in. */
static inline bool completes_span(const bosk_span *span, const struct step *step,
                                  bosk_answer answer) {
    if (answer <= BOSK_DONE)
        return step->links.next[answer] == span->until;
    return answer < BOSK_ANSWER_COUNT && step->links.stays >> answer & 1 &&
           &step->call == span->until;
}

/* Returns a test's likeliest answer in a steady turn: the one that leads nearest to the span's end.
 * Returns error if both answers leave the span. */
static inline bosk_answer likeliest_answer(const bosk_span *span, const struct step *step) {
    bosk_answer likeliest = BOSK_ERROR;
    uint32_t furthest = 0;
    for (bosk_answer answer = BOSK_FAILURE; answer <= BOSK_SUCCESS; answer++) {
        const struct step *next = link_from(step, answer).to;
        if (&next->call == span->until)
            return answer;
        if (next->position < span->limit && next->position > furthest) {
            furthest = next->position;
            likeliest = answer;
        }
    }
    return likeliest;
}

/* Returns whether a span with this limit can start at a step that a link leads to. */
static inline bool can_start_span(const struct step *step, uint32_t limit) {
    const bool is_called = step->shortcut || step->flags & STEP_IS_PULLED;
    const bool may_displace = step->operation == OP_PREPARE && displaces(step->node);
    return is_called && step->position < limit && !(step->flags & STEP_CAN_CLOSE) &&
           (step->operation == OP_FORGET || !supervises(step->node->type)) &&
           (!may_displace || (limit == BOSK_NO_LIMIT && step->links.rank < RANK_BLOCKED));
}

#endif
