/* The parts of a steady turn that C and pull hosts share. */
#ifndef BOSK_VM_STEADY_H
#define BOSK_VM_STEADY_H

#include "tree/plan.h"
#include "vm/bindings.h"
#include "vm/planner.h"

/* A tree with any other alert needs the general machinery from the start of its turn. */
#define STEADY_ALERTS (ALERT_RETEST | ALERT_POLL | ALERT_PLANNED)

/* Whether each of a tree's dirty guards has a pure test that still gives the same verdict. */
static inline bool keeps_verdicts(struct executor *executor, struct tree *tree) {
    const struct guard *guard = tree->blueprint->guards;
    for (const struct guard *end = guard + tree->blueprint->guard_count; guard < end; guard++) {
        const uint8_t verdict = *verdict_in(tree, guard);
        if (verdict & VERDICT_DIRTY &&
            (!guard->pure_test || test_purely(executor, tree, guard->pure_test) !=
                                      (((verdict & VERDICT_OPEN) != 0) != guard->inverted)))
            return false;
    }
    return !(tree->alerts & ALERT_POLL) || tree->blueprint->guard_count <= 64;
}

/* Does what testing those guards again would do. */
static inline void confirm_verdicts(struct executor *executor, struct tree *tree) {
    uint8_t *verdicts = verdict_in(tree, tree->blueprint->guards);
    uint64_t retested = 0;
    for (uint32_t i = 0; i < tree->blueprint->guard_count; i++) {
        retested |= (uint64_t)(verdicts[i] / VERDICT_DIRTY) << i % 64;
        verdicts[i] %= VERDICT_DIRTY;
    }
    executor->retested_guards = retested;
    tree->alerts &= (uint8_t)~ALERT_RETEST;
}

/* Whether a tree's turn needs a plan if it is not to be left to the general machinery. */
static inline bool needs_plan(const struct tree *tree) {
    return tree->alerts & ALERT_POLL || tree->trunk.live_children > 0;
}

static inline bool has_plan(struct executor *executor, struct tree *tree, bosk_time now) {
    return (tree->alerts & ALERT_PLANNED && now < plan_of(tree)->until) ||
           bosk_make_plan(executor, tree, now);
}

/* Sets the times of the next polls of the guards that a tree's plan polls. */
static inline void note_polls(struct tree *tree, bosk_time now) {
    const struct plan *plan = plan_of(tree);
    for (uint32_t i = 0; i < plan->poll_count; i++) {
        const struct guard *guard = step_of(plan->spans[i].first)->node->guard;
        *next_poll_in(tree, guard) = now + guard->interval;
    }
}

/* Readies the executor for the hooks of a span of its tree's turn. */
static inline void enter_span(struct executor *executor, const bosk_span *span) {
    const struct step *first = step_of(span->first);
    const bool is_poll = first->operation == OP_RETEST;
    executor->step = is_poll ? executor->tree->trunk.position : first;
    executor->step_after_retest = is_poll ? executor->step : NULL;
}

/* Hands a turn over to the general machinery at an answer that a span did not expect. `runs` is
 * what the turn's links have counted. */
void bosk_leave_span(struct executor *executor, const bosk_span *span, const struct step *step,
                     bosk_answer answer, uint32_t runs);

#endif
