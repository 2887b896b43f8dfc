/* Closes a branch over several frames. An abort interrupts at once all that has no clean-up in it.
 * The nodes above a clean-up stay open, but their deciding hooks are not called: this file visits
 * the closing children in their place. When a branch's deepest node has nothing left to wait for,
 * the abort is done as if it came just then. */
#include "vm/closing.h"

#include "blueprint/flow.h"
#include "executor/events.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "schedule/table.h"
#include "schedule/wake.h"
#include "tree/guards.h"
#include "vm/answers.h"
#include "vm/guards.h"
#include "vm/notices.h"
#include "vm/suspend.h"

static struct branch *branch_of(const struct tree *tree, const struct node *node) {
    return branch_at(tree, node->branch);
}

static bool cleans_up(const struct node *node) {
    return node->type->traits.cleans_up;
}

/* Returns the node at which a live branch rests, if an abort must wait for it; or else NULL. */
static const struct node *delaying_node(const struct tree *tree, const struct branch *branch) {
    const struct step *step = branch->position;
    const struct node *node = step->node;
    if (!node->can_delay || branch_of(tree, node) != branch || !is_at_rest(tree, node))
        return NULL;
    if (node->child_count == 0 || cleans_up(node) || is_closing(tree, node))
        return node;
    for (uint32_t i = 0; node->visit && i < node->child_count; i++) {
        const struct branch *child = branch_of(tree, node->children[i]);
        if (child->position && delaying_node(tree, child))
            return node;
    }
    return NULL;
}

bool bosk_delays_abort(const struct tree *tree, const struct node *node) {
    const struct node *deepest =
        node->can_delay ? delaying_node(tree, branch_of(tree, node)) : NULL;
    return deepest && !closing_of(tree, deepest)->has_closed;
}

void bosk_prompt_overrides(struct executor *executor, bool halts) {
    bosk_forest *forest = forest_of(executor);
    if (!has_waiting_overrides(executor->tree->blueprint))
        return;
    const bosk_tree tree = handle_of(forest->trees, executor->tree);
    if (forest->home->executor.retry_overrides(forest, tree) == BOSK_OK && halts)
        executor->pending |= PENDING_HALT;
}

/* Returns the index of the node below which a plan ends everything. */
static uint32_t top_of(const struct tree *tree, const struct closing *plan) {
    if (plan->then == THEN_FAIL_GUARD || plan->then == THEN_OVERRIDE)
        return plan->node;
    if (plan->then == THEN_GO_BACK)
        return node_at(tree, plan->node)->parent->index;
    return plan->then >= THEN_RESTART ? 0 : BOSK_NONE;
}

static bool ends_more(const struct tree *tree, const struct closing *plan,
                      const struct closing *present) {
    if (plan->then == THEN_GO_BACK && top_of(tree, plan) == top_of(tree, present))
        return rank_of(tree, node_at(tree, plan->node)) <
               rank_of(tree, node_at(tree, present->node));
    return top_of(tree, plan) < top_of(tree, present);
}

/* Interrupts all of a node's children but a clean-up. */
static void abort_children(struct executor *executor, const struct node *node) {
    for (uint32_t i = 0; i < (cleans_up(node) ? 1 : node->child_count); i++)
        bosk_abort_child(executor, node->children[i]);
}

static void start_closing(struct executor *executor, const struct node *node, struct closing plan) {
    struct tree *tree = executor->tree;
    struct branch *branch = branch_of(tree, node);
    branch->ticket = 0;
    branch->completion = 0;
    branch->wake = 0;
    if (node->child_count == 0) {
        const double seconds = node->type->def.abort_timeout;
        plan.deadline = clock_of(forest_of(executor), tree) +
                        bosk_duration(seconds > 0 ? seconds : BOSK_CLEAN_UP_SECONDS);
        branch->position = node->facts->aborting[false];
    }
    *closing_of(tree, node) = plan;
    executor->pending |= PENDING_CLOSING;
    if (is_tracing_turn(executor) || (executor->is_in_command && is_traced(tree)))
        listener_of(executor)->closing(executor, node);
}

bool bosk_begin_closing(struct executor *executor, const struct node *node, struct closing plan) {
    struct tree *tree = executor->tree;
    struct branch *branch = branch_of(tree, node);
    const struct node *deepest = node->can_delay ? delaying_node(tree, branch) : NULL;
    if (!deepest)
        return false;
    struct closing *closing = closing_of(tree, deepest);
    executor->pending |= PENDING_CLOSING;
    if (closing->then == NOT_CLOSING) {
        start_closing(executor, deepest, plan);
    } else if (ends_more(tree, &plan, closing)) {
        closing->then = plan.then;
        closing->node = plan.node;
        closing->result = plan.result;
    }
    if (deepest->child_count > 0) {
        abort_children(executor, deepest);
        branch->position = next_call_of(tree, deepest);
        branch->wake = 0;
    }
    /* A branch that is dropped leaves this to its supervisor, so that only one climbs the tree. */
    if (branch->wake == 0 && plan.then != THEN_DROP)
        bosk_wake_node(forest_of(executor), tree, deepest);
    return true;
}

void bosk_close_for_override(struct executor *executor, const struct node *node) {
    const struct tree *tree = executor->tree;
    const struct closing plan = {.node = node->index, .then = THEN_OVERRIDE};
    const struct node *deepest = delaying_node(tree, branch_of(tree, node));
    if (deepest &&
        (!is_closing(tree, deepest) || ends_more(tree, &plan, closing_of(tree, deepest))))
        bosk_begin_closing(executor, node, plan);
}

bool bosk_abort_child(struct executor *executor, const struct node *child) {
    struct branch *branch = branch_of(executor->tree, child);
    if (!branch->position)
        return true;
    if (UNLIKELY(child->can_delay) &&
        bosk_begin_closing(executor, child, (struct closing){.then = THEN_DROP})) {
        branch->flags &= (uint8_t)~BRANCH_TO_ABORT;
        return false;
    }
    bosk_drop_child(executor, child);
    return true;
}

const struct step *bosk_await_children(struct executor *executor, const struct node *node,
                                       bool has_suspended) {
    const uint64_t frame = has_suspended ? forest_of(executor)->clock->frame : 0;
    start_closing(executor, node, (struct closing){.frame = frame, .then = THEN_CHOOSE});
    return branch_of(executor->tree, node)->position = node->visit;
}

static const struct step *choose_again(struct executor *executor, const struct node *node,
                                       const struct closing *plan) {
    if (plan->frame == forest_of(executor)->clock->frame)
        return bosk_suspend(executor, node, BOSK_REPEAT);
    return bosk_count_run(executor, node, next_call_of(executor->tree, node));
}

static const struct step *drop(struct executor *executor, const struct node *child) {
    bosk_drop_child(executor, child);
    branch_of(executor->tree, child->parent)->position =
        next_call_of(executor->tree, child->parent);
    return child->suspended;
}

/* Tells a node that its run ends with a result. Unless its own hook gave that, it is an abort. */
static void tell_of_end(struct executor *executor, const struct node *node, uint8_t own_result) {
    if (own_result)
        bosk_add_exit(executor, node, own_result - 1U);
    else
        bosk_add_interrupt(executor, node, interrupt_notice(BOSK_REASON_ABORT, node->index));
}

/* Rests a branch that has closed for an override. The move comes after the turn, or after a later
 * one if other displaced branches are still closing, and interrupts the nodes that are open. */
static const struct step *await_override(struct executor *executor, const struct node *node) {
    struct branch *branch = branch_of(executor->tree, node);
    closing_of(executor->tree, node)->has_closed = true;
    *branch = (struct branch){.position = node->child_count == 0 ? node->facts->aborting[true]
                                                                 : node->resume,
                              .flags = branch->flags};
    closing_of(executor->tree, node)->has_begun = node->child_count == 0;
    bosk_prompt_overrides(executor, false);
    return bosk_leave_branch(executor, node);
}

/* Does the abort that a node has delayed, and returns the next step. */
static const struct step *end_closing(struct executor *executor, const struct node *node) {
    struct tree *tree = executor->tree;
    const struct closing plan = *closing_of(tree, node);
    if (is_tracing_turn(executor) && !plan.has_closed)
        listener_of(executor)->closed(executor, node);
    if (plan.then == THEN_OVERRIDE && has_waiting_overrides(tree->blueprint))
        return await_override(executor, node);
    if (plan.then <= THEN_FINISH) {
        *closing_of(tree, node) = (struct closing){0};
        bosk_prompt_overrides(executor, true);
    }
    switch (plan.then) {
    case THEN_CHOOSE:
        return choose_again(executor, node, &plan);
    case THEN_FINISH:
        tell_of_end(executor, node, plan.own_result);
        if (is_tracing_turn(executor))
            listener_of(executor)->flow(executor, node, plan.result);
        return bosk_route(tree, node, plan.result);
    case THEN_ENTER:
        bosk_restart_node(executor, node);
        if (is_tracing_turn(executor))
            listener_of(executor)->flow(executor, node, ENTERING);
        return node->entry;
    case THEN_DROP:
        return drop(executor, node->fork);
    default:
        return bosk_finish_abort(executor, &plan);
    }
}

const struct step *bosk_finish_run(struct executor *executor, const struct step *step,
                                   bosk_answer result) {
    struct tree *tree = executor->tree;
    const struct node *node = step->node;
    const struct branch *branch = branch_of(tree, node);
    const bool is_unbound = executor->pending & PENDING_UNBOUND;
    const uint8_t own_result = is_unbound ? 0 : (uint8_t)(result + 1);
    /* A `finally` that ends with live children has run out of time, and waits for nothing. */
    for (uint32_t i = 0; cleans_up(node) && i < node->child_count; i++)
        if (branch_of(tree, node->children[i])->position)
            bosk_drop_child(executor, node->children[i]);
    if (is_closing(tree, node))
        return end_closing(executor, node);
    if (branch->live_children > 0) {
        const struct closing plan = {
            .then = THEN_FINISH, .result = (uint8_t)result, .own_result = own_result};
        if (bosk_begin_closing(executor, node, plan))
            return node->visit;
        abort_children(executor, node);
    }
    if (!is_unbound || !step->call.starting) /* Otherwise the node has heard of no run. */
        tell_of_end(executor, node, own_result);
    return bosk_route(tree, node, result);
}

static bool is_dropped(const struct tree *tree, const struct node *child) {
    return branch_of(tree, child)->position && is_closing(tree, child) &&
           closing_of(tree, child)->then == THEN_DROP;
}

/* Goes on with a visit of a supervisor's closing children. Returns the next step. */
static const struct step *visit_children(struct executor *executor, const struct step *step) {
    struct tree *tree = executor->tree;
    const struct node *node = step->node;
    const bosk_time now = clock_of(forest_of(executor), tree);
    const uint32_t from = step->call.child == BOSK_NONE ? 0 : step->call.child + 1;
    struct branch *branch = branch_of(tree, node);
    branch->position = next_call_of(tree, node);
    branch->wake = 0;
    for (uint32_t i = from; i < node->child_count; i++) {
        const struct branch *child = branch_of(tree, node->children[i]);
        if (is_dropped(tree, node->children[i]) && child->wake <= now)
            return child->position;
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        if (is_dropped(tree, node->children[i]))
            return bosk_suspend(executor, node, BOSK_SLEEP);
    return cleans_up(node) ? branch->position : end_closing(executor, node);
}

/* A closing `finally` runs its clean-up with its own hooks, once its body has closed. */
static bool calls_finally(const struct tree *tree, const struct step *step) {
    const struct node *node = step->node;
    if (branch_of(tree, node->children[0])->position)
        return false;
    return step->call.child == 1 || step == next_call_of(tree, node);
}

static bool take_actions_step(struct executor *executor, const struct node *action) {
    struct tree *tree = executor->tree;
    const struct closing *closing = closing_of(tree, action);
    if (closing->frame == forest_of(executor)->clock->frame) {
        executor->step = bosk_leave_branch(executor, action);
        return true;
    }
    if (is_completed(branch_of(tree, action)) || !closing->has_begun ||
        clock_of(forest_of(executor), tree) < closing->deadline) {
        executor->wake = closing->deadline;
        return false;
    }
    REPORT_FAULT(executor, action, "its on_abort did not end in time, and was cut off");
    executor->step = end_closing(executor, action);
    return true;
}

bool bosk_take_closing_step(struct executor *executor, const struct step *step) {
    struct tree *tree = executor->tree;
    const struct node *node = step->node;
    executor->pending |= PENDING_CLOSING;
    if (closing_of(tree, node)->has_closed && branch_of(tree, node)->live_children == 0) {
        executor->step = end_closing(executor, node);
        return true;
    }
    if (node->child_count == 0)
        return take_actions_step(executor, node);
    /* An edit may have started a child again that was closing. */
    if (step == node->visit && closing_of(tree, node)->then != THEN_CHOOSE)
        for (uint32_t i = 0; i < (cleans_up(node) ? 1 : node->child_count); i++)
            if (!is_dropped(tree, node->children[i]))
                bosk_abort_child(executor, node->children[i]);
    if (!cleans_up(node) || !calls_finally(tree, step))
        executor->step = visit_children(executor, step);
    else if (step->operation == OP_COLLECT)
        executor->step = end_closing(executor, node);
    else
        return false;
    return true;
}

void bosk_rest_closing_action(struct executor *executor, const struct node *action) {
    struct closing *closing = closing_of(executor->tree, action);
    closing->has_begun = true;
    closing->frame = forest_of(executor)->clock->frame;
    branch_of(executor->tree, action)->position = action->facts->aborting[true];
}
