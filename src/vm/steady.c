/* Checks that a turn is still steady, and hands it over to the general machinery when it is not. */
#include "vm/steady.h"

#include "schedule/clock.h"
#include "vm/links.h"
#include "vm/turn.h"

bool bosk_keeps_verdicts(struct executor *executor, struct tree *tree) {
    const uint32_t count = tree->blueprint->guard_count;
    if (count > 64 && tree->alerts & ALERT_POLL) /* They would not fit in `retested_guards`. */
        return false;
    for (uint32_t i = next_dirty_guard(tree, 0); i < count; i = next_dirty_guard(tree, i + 1)) {
        const struct guard *guard = &tree->blueprint->guards[i];
        const uint8_t verdict = *verdict_in(tree, guard);
        const bool truth = (verdict == VERDICT_OPEN + VERDICT_DIRTY) != guard->inverted;
        if (!guard->pure_test || test_purely(executor, tree, guard->pure_test) != truth)
            return false;
    }
    return true;
}

/* Leaves dirty the guards after this one that the turn would still have had to test. */
static void leave_polls(struct executor *executor, const struct guard *polled) {
    struct tree *tree = executor->tree;
    const struct plan *plan = plan_of(tree);
    const struct guard *guards = tree->blueprint->guards;
    request_retests(executor);
    executor->next_guard = (uint32_t)(polled - guards) + 1;
    for (uint32_t i = 0; i < plan->poll_count; i++)
        if (step_of(plan->spans[i].first)->node->guard > polled)
            *verdict_in(tree, step_of(plan->spans[i].first)->node->guard) |= VERDICT_DIRTY;
    for (uint32_t i = executor->next_guard; i < tree->blueprint->guard_count && i < 64; i++)
        if (executor->retested_guards >> i & 1)
            *verdict_in(tree, &guards[i]) |= VERDICT_DIRTY;
    if (tree->trunk.wake > clock_of(forest_of(executor), tree))
        executor->pending |= PENDING_SLEEP;
}

void bosk_leave_span(struct executor *executor, const bosk_span *span, const struct step *step,
                     bosk_answer answer, uint32_t runs) {
    enter_general_turn(executor, (int64_t)span->runs + runs);
    if (step->operation != OP_RETEST) {
        executor->step = leave_links(executor, step, answer, span->limit);
        return;
    }
    leave_polls(executor, step->node->guard);
    executor->step = bosk_take_answer(executor, step, answer);
}
