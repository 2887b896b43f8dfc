/* The parts of a steady turn that C and pull hosts share. */
#ifndef BOSK_VM_STEADY_H
#define BOSK_VM_STEADY_H

#include "tree/guards.h"
#include "tree/plan.h"
#include "vm/bindings.h"

/* A tree with any other alert needs the general machinery from the start of its turn. */
#define STEADY_ALERTS (ALERT_RETEST | ALERT_POLL | ALERT_PLANNED)

/* Plans the turn of a tree that is at rest, whose clock reads `now`. Returns false if even the
 * turn's first step needs the general machinery. It changes the executor's tree and call. */
bool bosk_make_plan(struct executor *executor, struct tree *tree, bosk_time now);

static inline bool stays_in_range(const struct tree *tree, const struct guard *guard,
                                  uint8_t verdict) {
    const bosk_value *value = state_at(tree, guard->tested_value);
    return guard->range_types >> value->type % 32 & 1 &&
           lies_in(number_in(value), &guard->ranges[verdict / VERDICT_OPEN % 2]);
}

/* Returns whether the key of each of a tree's dirty guards is in the range that gives the same
 * verdict. */
static inline bool stays_in_ranges(const struct tree *tree) {
    const struct guard *guard = tree->blueprint->guards;
    const uint8_t *verdict = verdicts_of(tree);
    if (UNLIKELY(tree->blueprint->guard_count > 16)) /* So many are better skipped by words. */
        return false;
    for (uint32_t left = tree->blueprint->guard_count; left > 0; left--, verdict++, guard++)
        if (*verdict >= VERDICT_DIRTY && UNLIKELY(!stays_in_range(tree, guard, *verdict)))
            return false;
    return true;
}

/* Returns whether each of a tree's dirty guards has a pure test that still gives the same
 * verdict. */
bool bosk_keeps_verdicts(struct executor *executor, struct tree *tree);

static inline bool keeps_verdicts(struct executor *executor, struct tree *tree) {
    return stays_in_ranges(tree) || bosk_keeps_verdicts(executor, tree);
}

static inline void clear_dirty_verdicts(struct tree *tree) {
    uint8_t *verdicts = verdicts_of(tree);
    for (int64_t left = tree->blueprint->guard_count; left > 0; left -= 8, verdicts += 8) {
        LOAD_NOW(left); /* Making a vector loop of so few words would only slow it. */
        store_verdicts(verdicts, load_verdicts(verdicts) & ~(EACH_BYTE * VERDICT_DIRTY));
    }
    tree->alerts &= (uint8_t)~ALERT_RETEST;
}

/* Does what testing the dirty guards again would do, if they keep their verdicts. */
static inline void confirm_verdicts(struct executor *executor, struct tree *tree) {
    for (uint32_t i = 0; UNLIKELY(tree->alerts & ALERT_POLL) && i < tree->blueprint->guard_count;
         i++)
        executor->retested_guards |= (uint64_t)(verdicts_of(tree)[i] / VERDICT_DIRTY) << i;
    clear_dirty_verdicts(tree);
}

/* Returns whether a tree's turn needs a plan if it is not to be left to the general machinery. */
static inline bool needs_plan(const struct tree *tree) {
    return tree->alerts & ALERT_POLL ||
           (tree->trunk.live_children > 0 && tree->trunk.position->flags & STEP_CAN_BE_PLANNED);
}

/* Returns whether this turn is one of those that a restless tree takes without a plan. */
static inline bool goes_without_plan(struct plan *plan) {
    return plan->turns_without > 0 && plan->turns_without--;
}

static inline bool has_plan(struct executor *executor, struct tree *tree, bosk_time now) {
    struct plan *plan = plan_of(tree);
    if (tree->alerts & ALERT_PLANNED && now < plan->until)
        return true;
    if (!tree->blueprint->plan) /* A tree that has moved may keep an alert that it does not need. */
        return false;
    return !goes_without_plan(plan) && bosk_make_plan(executor, tree, now);
}

/* Sets the times of the next polls of the guards that a tree's plan polls. */
static inline void note_polls(struct tree *tree, bosk_time now) {
    const struct plan *plan = plan_of(tree);
    for (uint32_t i = plan->compared_count; i < plan->poll_count; i++) {
        const struct guard *guard = step_of(plan->spans[i].first)->node->guard;
        *next_poll_in(tree, guard) = poll_after(tree, guard, now);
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
