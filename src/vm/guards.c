/* Retests guards, and aborts for them. A guard is plain flow, so a tree resumes below it without a
 * visit. When something that it watches changes, its verdict is dirty, and the tree retests it
 * before taking another step. Guards are retested in the order of the tree, which is their
 * priority. */
#include "vm/guards.h"

#include "blueprint/flow.h"
#include "executor/events.h"
#include "schedule/clock.h"
#include "tree/guards.h"
#include "vm/notices.h"
#include "vm/suspend.h"
#include "vm/turn.h"

/* Returns the selector above a guard that is running one of its later children, or NULL. `*child`
 * gets the earlier child, which the guard is in. */
static const struct node *outranked_selector(const struct tree *tree, const struct guard *guard,
                                             const struct node **child) {
    for (*child = guard->node; *child != guard->reach; *child = (*child)->parent) {
        const struct node *parent = (*child)->parent;
        if (is_selector(parent) && rests_in(tree, parent, (*child)->end))
            return parent;
    }
    return NULL;
}

void bosk_note_verdict(struct executor *executor, const struct guard *guard, bosk_answer answer) {
    struct tree *tree = executor->tree;
    *verdict_in(tree, guard) = verdict_for(guard, answer);
    tree->flags |= TREE_HAS_VERDICTS;
    if (guard->interval == BOSK_NEVER)
        return;
    *next_poll_in(tree, guard) = clock_of(forest_of(executor), tree) + guard->interval;
    tree->alerts |= ALERT_POLL;
    drop_plan(tree);
}

void bosk_poll_guards(struct executor *executor) {
    struct tree *tree = executor->tree;
    bosk_time now = clock_of(forest_of(executor), tree);
    tree->alerts &= (uint8_t)~ALERT_POLL;
    for (uint32_t i = 0; i < tree->blueprint->guard_count; i++) {
        const struct guard *guard = &tree->blueprint->guards[i];
        if (!polls(tree, guard))
            continue;
        tree->alerts |= ALERT_POLL;
        if (*next_poll_in(tree, guard) > now)
            continue;
        *next_poll_in(tree, guard) = now + guard->interval;
        *verdict_in(tree, guard) |= VERDICT_DIRTY;
        tree->alerts |= ALERT_RETEST;
    }
}

bool bosk_retest_next(struct executor *executor) {
    struct tree *tree = executor->tree;
    if (executor->next_guard == 0)
        tree->alerts &= (uint8_t)~ALERT_RETEST;
    for (uint32_t i;
         (i = next_dirty_guard(tree, executor->next_guard)) < tree->blueprint->guard_count;) {
        const struct guard *guard = &tree->blueprint->guards[i];
        executor->next_guard = i + 1;
        *verdict_in(tree, guard) &= (uint8_t)~VERDICT_DIRTY;
        if (!keeps_watch(tree, guard))
            continue;
        memset(state_at(tree, guard->test->run_state), 0, guard->test->run_state_size);
        executor->step_after_retest = executor->step;
        if (is_tracing_turn(executor))
            listener_of(executor)->retest(executor, guard);
        return bosk_call_step(executor, guard->retest);
    }
    clear_pending(executor, PENDING_RETESTS);
    return true;
}

/* Cuts short all that runs below `top`, whose branch carries on with a node's result, or by
 * ENTERING it. */
static const struct step *jump(struct executor *executor, const struct node *top,
                               const struct node *node, bosk_answer result) {
    const struct step *next =
        result == ENTERING ? node->entry : bosk_route(executor->tree, node, result);
    bool is_running = contains(top, executor->step->call.node);
    bosk_abort_below(executor, top, next);
    if (is_tracing_turn(executor))
        listener_of(executor)->flow(executor, node, result);
    if (!is_running)
        return executor->step;
    clear_pending(executor, PENDING_SLEEP);
    return bosk_count_run(executor, top, next);
}

const struct step *bosk_restart(struct executor *executor, bool fails) {
    const struct node *root = root_of(executor->tree);
    bosk_forget(executor->tree, root, false);
    return jump(executor, root, root->children[0], fails ? BOSK_FAILURE : ENTERING);
}

const struct step *bosk_take_retest(struct executor *executor, const struct guard *guard,
                                    bosk_answer answer) {
    struct tree *tree = executor->tree;
    const struct node *guard_node = guard->node;
    executor->step = executor->step_after_retest;
    executor->step_after_retest = NULL;
    /* A retest cannot be waited for, so a test that suspends is interrupted. */
    if (answer >= BOSK_REPEAT)
        bosk_add_notice(executor, guard->test,
                        interrupt_notice(BOSK_REASON_ABORT, guard->test->index));
    if (answer > BOSK_ERROR)
        return executor->step;
    uint8_t was = *verdict_in(tree, guard);
    bosk_note_verdict(executor, guard, answer);
    bool opens = *verdict_in(tree, guard) == VERDICT_OPEN;
    *verdict_in(tree, guard) |= was & VERDICT_DIRTY;

    bool was_open = was & VERDICT_OPEN;
    bool blinked = guard_node->constants[GUARD_RETRIGGER].boolean && was_open != guard->inverted;
    bool has_shut = !opens || (blinked && was_open);
    bool has_opened = was_open ? blinked && opens : blinked || opens;
    bool restarts = guard_node->constants[GUARD_RESTART].boolean && answer != BOSK_ERROR;

    if (has_shut && guard->aborts & ABORTS_SELF && rests_in(tree, guard_node, guard->body->index))
        return restarts ? bosk_restart(executor, executor->has_dirtied_guard)
                        : jump(executor, guard_node, guard_node,
                               answer == BOSK_ERROR ? BOSK_ERROR : BOSK_FAILURE);
    const struct node *child;
    const struct node *selector = has_opened ? outranked_selector(tree, guard, &child) : NULL;
    if (!selector)
        return executor->step;
    if (restarts)
        return bosk_restart(executor, executor->has_dirtied_guard);
    for (uint32_t i = child->position; i < selector->child_count; i++)
        bosk_forget(tree, selector->children[i], i > child->position);
    return jump(executor, selector, child, ENTERING);
}
