/* Retests guards, and aborts for them. A guard is plain flow, so a tree resumes below it without a
 * visit. When something that it watches changes, its verdict is dirty, and the tree retests it
 * before taking another step. Guards are retested in the order of the tree, which is their
 * priority. */
#include "vm/guards.h"

#include "blueprint/flow.h"
#include "executor/events.h"
#include "schedule/clock.h"
#include "tree/guards.h"
#include "vm/closing.h"
#include "vm/machine/machine.h"
#include "vm/notices.h"
#include "vm/suspend.h"
#include "vm/turn.h"

/* Returns whether a child's parent is a selector that has gone on past it. */
static bool is_passed_over(const struct tree *tree, const struct node *child) {
    const struct node *selector = child->parent;
    if (is_selector(selector))
        return rests_in(tree, selector, child->end);
    if (!can_go_back(selector) || !rests_in(tree, selector, selector->index))
        return false;
    const struct step *position = branch_at(tree, selector->branch)->position;
    const bosk_call *call = &position->call;
    const struct node *running = position->node;
    if (running == selector && call->hook == BOSK_ON_EXECUTE)
        return !call->starting; /* The selector rests between two children. */
    const uint32_t rank = rank_of(tree, child);
    if (running == selector)
        return (call->result == BOSK_FAILURE || call->result == BOSK_SKIPPED) && rank > 0 &&
               rank <= rank_of(tree, selector->children[call->child]);
    while (running->parent != selector)
        running = running->parent;
    return rank > 0 && rank < rank_of(tree, running);
}

/* Returns the node that a guard is in whose parent is a selector that has passed it over, or
 * NULL. */
static const struct node *passed_over_branch(const struct tree *tree, const struct guard *guard) {
    for (const struct node *child = guard->node; child != guard->reach; child = child->parent)
        if (is_passed_over(tree, child))
            return child;
    return NULL;
}

static void poll_at(struct tree *tree, const struct guard *guard, bosk_time moment) {
    *next_poll_in(tree, guard) = moment;
    tree->alerts |= ALERT_POLL;
    drop_plan(tree);
}

static inline void keep_verdict(struct executor *executor, const struct guard *guard,
                                bosk_answer answer) {
    struct tree *tree = executor->tree;
    *verdict_in(tree, guard) = verdict_for(guard, answer);
    tree->flags |= TREE_HAS_VERDICTS;
    if (guard->interval != BOSK_NEVER)
        poll_at(tree, guard, poll_after(tree, guard, clock_of(forest_of(executor), tree)));
}

void bosk_note_cooldown(struct executor *executor, const struct guard *guard) {
    struct tree *tree = executor->tree;
    const bosk_time *ready = state_at(tree, guard->node->lasting_state);
    const bool is_open = clock_of(forest_of(executor), tree) >= *ready;
    *verdict_in(tree, guard) = verdict_for(guard, is_open);
    tree->flags |= TREE_HAS_VERDICTS;
    if (guard->interval != BOSK_NEVER && !is_open)
        poll_at(tree, guard, *ready);
}

static void keep_gates_verdict(struct executor *executor, const struct guard *guard,
                               bosk_answer answer) {
    if (guard->is_cooldown)
        bosk_note_cooldown(executor, guard);
    else
        keep_verdict(executor, guard, answer);
}

/* Tells the cooldowns above a gate that has opened whether their branch has now begun. */
static void let_in(struct tree *tree, const struct guard *guard) {
    for (const struct guard *gate = guard; gate;
         gate = guard->has_gated_body ? NULL : gate->held_back) {
        struct cooldown_run *run = state_at(tree, gate->node->run_state);
        if (gate->is_cooldown)
            run->has_let_in = !guard->has_gated_body;
    }
}

static NOINLINE void note_gate(struct executor *executor, const struct step *step,
                               bosk_answer answer) {
    const struct guard *guard = step->node->guard;
    keep_gates_verdict(executor, guard, answer);
    if (step->call.hook != BOSK_ON_REPORT && verdict_for(guard, answer) == VERDICT_OPEN)
        let_in(executor->tree, guard);
}

void bosk_note_verdict(struct executor *executor, const struct step *step, bosk_answer answer) {
    const struct guard *guard = step->node->guard;
    if (UNLIKELY(guard->bears_on_cooldown))
        note_gate(executor, step, answer);
    else
        keep_verdict(executor, guard, answer);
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
        *next_poll_in(tree, guard) = poll_after(tree, guard, now);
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
        if (!keeps_watch(tree, guard) || waits_for_gate(tree, guard))
            continue;
        if (!guard->is_cooldown)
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

static const struct step *restart(struct executor *executor, bool fails) {
    const struct node *root = root_of(executor->tree);
    bosk_forget(executor->tree, root, false);
    return jump(executor, root, root->children[0], fails ? BOSK_FAILURE : ENTERING);
}

/* Has the gates that waited for this one tested next. Each counts as shut until then, so that one
 * which is open carries the opening on. */
static void wake_inner_gates(struct executor *executor, const struct guard *guard) {
    struct tree *tree = executor->tree;
    const struct guard *end = tree->blueprint->guards + guard->node->end_guard;
    for (const struct guard *inner = guard + 1; inner < end; inner++) {
        uint8_t *verdict = verdict_in(tree, inner);
        if (inner->outer != guard || !(rests_in_body(tree, guard) ? inner->is_in_row && *verdict
                                                                  : inner->is_at_head || *verdict))
            continue;
        *verdict = VERDICT_SHUT | VERDICT_DIRTY;
        if (inner->interval != BOSK_NEVER)
            poll_at(tree, inner, clock_of(forest_of(executor), tree));
    }
}

/* Interrupts what a selector has gone on to, and enters one of its children again. */
static const struct step *go_back(struct executor *executor, const struct node *child) {
    struct tree *tree = executor->tree;
    const struct node *selector = child->parent;
    const bool is_in_order = !selector->type->traits.rank_of;
    for (uint32_t i = is_in_order ? child->position : 0; i < selector->child_count; i++)
        if (is_in_order || rank_of(tree, selector->children[i]) >= rank_of(tree, child))
            bosk_forget(tree, selector->children[i], i != child->position);
    if (selector->type->traits.goes_back)
        selector->type->traits.goes_back(state_at(tree, selector->run_state), child->position,
                                         forest_of(executor)->clock->frame);
    return jump(executor, selector, child, ENTERING);
}

const struct step *bosk_finish_abort(struct executor *executor, const struct closing *plan) {
    struct tree *tree = executor->tree;
    const struct node *node = node_at(tree, plan->node);
    if (plan->then == THEN_RESTART)
        return restart(executor, plan->result == BOSK_FAILURE);
    if (plan->then == THEN_GO_BACK)
        return go_back(executor, node);
    /* The override that began the closing has been taken back. */
    if (plan->then == THEN_OVERRIDE) {
        if (!node->parent)
            return restart(executor, false);
        bosk_forget(tree, node, false);
        return jump(executor, node, node, ENTERING);
    }
    /* A guard that opened again while its child was closing has yet to abort lower branches. */
    if (*verdict_in(tree, node->guard) & VERDICT_OPEN && !node->guard->retriggers) {
        bosk_set_stale_verdict(tree, node->guard, VERDICT_SHUT);
        request_retests(executor);
    }
    return jump(executor, node, node, plan->result);
}

/* Aborts all that runs below `top`, now or after its clean-ups. Returns the next step. */
static const struct step *abort_below(struct executor *executor, const struct node *top,
                                      struct closing plan) {
    if (LIKELY(!top->can_delay) || !bosk_begin_closing(executor, top, plan))
        return bosk_finish_abort(executor, &plan);
    const struct step *step = executor->step;
    if (!contains(top, step->call.node))
        return step;
    const struct step *position = branch_at(executor->tree, step->branch)->position;
    if (!position)
        return branch_at(executor->tree, top->branch)->position;
    return step->call.hook == BOSK_ON_SUSPEND ? step : position;
}

const struct step *bosk_restart(struct executor *executor, bool fails) {
    return abort_below(executor, root_of(executor->tree),
                       (struct closing){.then = THEN_RESTART, .result = !fails});
}

const struct step *bosk_take_retest(struct executor *executor, const struct guard *guard,
                                    bosk_answer answer) {
    struct tree *tree = executor->tree;
    const struct node *guard_node = guard->node;
    executor->step = executor->step_after_retest;
    executor->step_after_retest = NULL;
    /* A retest cannot be waited for, so a test that suspends is interrupted. */
    if (answer >= BOSK_REPEAT)
        bosk_add_interrupt(executor, guard->test,
                           interrupt_notice(BOSK_REASON_ABORT, guard->test->index));
    else if (UNLIKELY(guard->test->has_slow_end) && !guard->is_cooldown &&
             !(executor->pending & PENDING_UNBOUND))
        bosk_add_exit(executor, guard->test, answer);
    if (answer > BOSK_ERROR)
        return executor->step;
    uint8_t was = *verdict_in(tree, guard);
    keep_gates_verdict(executor, guard, answer);
    bool opens = *verdict_in(tree, guard) == VERDICT_OPEN;
    *verdict_in(tree, guard) |= was & VERDICT_DIRTY;

    if (is_transition(guard_node))
        return bosk_take_transitions_test(executor, guard, answer);

    bool was_open = was & VERDICT_OPEN;
    bool blinked = guard->retriggers && was_open != guard->inverted;
    bool has_shut = !opens || (blinked && was_open);
    bool has_opened = was_open ? blinked && opens : blinked || opens;
    bool restarts = guard->restarts && answer != BOSK_ERROR;

    if (has_shut && guard->aborts & ABORTS_SELF && rests_in_body(tree, guard))
        return restarts
                   ? bosk_restart(executor, executor->has_dirtied_guard)
                   : abort_below(executor, guard_node,
                                 (struct closing){.node = guard_node->index,
                                                  .then = THEN_FAIL_GUARD,
                                                  .result = answer == BOSK_ERROR ? BOSK_ERROR
                                                                                 : BOSK_FAILURE});
    if (!has_opened)
        return executor->step;
    const struct node *child = guard->aborts_on_opening ? passed_over_branch(tree, guard) : NULL;
    if (child)
        return restarts ? bosk_restart(executor, executor->has_dirtied_guard)
                        : abort_below(executor, child->parent,
                                      (struct closing){.node = child->index, .then = THEN_GO_BACK});
    wake_inner_gates(executor, guard);
    return executor->step;
}
