/* The reference interpreter's `finally`, and its aborts that wait for clean-ups. */
#include "support/reference_walk.h"

/* Returns the deepest open node of the branch, at or below an open node. */
static struct node *deepest_in(struct node *node) {
    for (uint32_t i = 0; node->type < TIMEOUT && i < node->child_count; i++)
        if (node->children[i]->run.is_open)
            return deepest_in(node->children[i]);
    return node;
}

static bool must_wait(const struct node *node) {
    bool waits = node->type == FINALLY || node->is_slow || node->run.closing.then != NOT_CLOSING;
    for (uint32_t i = 0; i < node->child_count; i++)
        waits |= must_wait(node->children[i]);
    return waits && node->run.is_open;
}

static bool close_child(struct tree *tree, struct node *child) {
    if (begin_closing(tree, child, (struct closing){DROP}))
        return false;
    interrupt(tree, child, BOSK_REASON_ABORT);
    return true;
}

bool close_children(struct tree *tree, struct node *node, const struct node *but) {
    bool have_closed = true;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (node->children[i] != but)
            have_closed &= close_child(tree, node->children[i]);
    return have_closed;
}

/* The further up an abort reaches, the smaller this is. */
static uint32_t reach_of(const struct closing *plan) {
    if (plan->then == FAIL_GUARD)
        return plan->node->index * MOST_CHILDREN;
    if (plan->then == GO_BACK)
        return plan->node->parent->index * MOST_CHILDREN + turn_of(plan->node);
    return plan->then == DROP ? 0 : BOSK_NONE;
}

bool begin_closing(struct tree *tree, struct node *node, struct closing plan) {
    if (!must_wait(node))
        return false;
    node = deepest_in(node);
    struct run *run = &node->run;
    if (run->closing.then == NOT_CLOSING && node->is_slow) {
        run->has_ticket = run->has_verdict = false;
        run->wakes_at = tree->now;
        run->deadline = tree->now + ABORT_TIMEOUT;
    }
    if (run->closing.then == NOT_CLOSING || reach_of(&plan) < reach_of(&run->closing))
        run->closing = plan;
    if (node->is_slow)
        return true;
    run->is_resting = run->is_suspended = false;
    if (node->type != FINALLY)
        close_children(tree, node, NULL);
    else if (run->phase == IN_BODY && close_child(tree, node->children[0]))
        run->phase = BEFORE_CLEAN_UP;
    return true;
}

static bool is_in_clean_up(const struct node *node, const struct node *top) {
    for (; node != top; node = node->parent)
        if (node->parent->type == FINALLY && node->place == 1)
            return true;
    return false;
}

void abort_below(struct tree *tree, struct node *top, struct closing plan) {
    const bool is_running = contains(top, tree->running);
    if (!begin_closing(tree, top, plan)) {
        finish_abort(tree, plan);
    } else if (!is_running || is_in_clean_up(tree->running, top) ||
               head_of(tree->running)->run.is_open) {
        return; /* The running branch has outlived the abort, so the turn goes on there. */
    } else {
        head_of(top)->is_diverted = true;
    }
    if (is_running)
        tree->running = top;
}

void withdraw(struct tree *tree, struct node *action, struct node *child) {
    for (struct node *node = action->parent; node != child->parent; node = node->parent) {
        node->run.has_let_in = false;
        node->ready_at = 0;
    }
    close_child(tree, child);
    child->parent->run.closing = (struct closing){CHOOSE};
    child->parent->run.frame = 0;
    head_of(child->parent)->is_diverted = true;
}

static bosk_answer end_closing(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    const struct closing plan = run->closing;
    run->closing = (struct closing){0};
    if (plan.then == FINISH)
        return plan.result;
    if (plan.then == CHOOSE && run->frame == tree->forest->frame) {
        run->is_suspended = node->type == MACHINE;
        return rest(node, 0);
    }
    if (plan.then == CHOOSE) {
        run->is_suspended =
            run->frame == 0 || node->type == MACHINE; /* It has no live child left. */
        run->wakes_at = tree->now;
        return walk(tree, node);
    }
    if (plan.then == DROP) {
        interrupt(tree, head_of(node), BOSK_REASON_ABORT);
        head_of(node)->is_dropped = true;
        return CUT;
    }
    if (plan.then == FAIL_GUARD && plan.node->test_passed) {
        plan.node->test_passed = false;
        plan.node->is_dirty = true;
        tree->next_guard = 0;
    }
    finish_abort(tree, plan);
    return CUT;
}

static bosk_answer end_finally(struct tree *tree, struct node *node, bosk_answer result) {
    interrupt(tree, node->children[1], BOSK_REASON_ABORT);
    return node->run.closing.then ? end_closing(tree, node) : result;
}

bosk_answer step_finally(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    if (run->phase == IN_BODY) {
        run->verdict = walk_branch(tree, node->children[0]);
        if (!is_result(run->verdict))
            return run->verdict == SUSPENDED ? rest(node, NEVER) : CUT;
    }
    if (run->phase != IN_CLEAN_UP)
        run->deadline = tree->now + node->seconds;
    else if (run->frame == tree->forest->frame)
        return rest(node, run->deadline);
    else if (tree->now >= run->deadline)
        return end_finally(tree, node, run->verdict);
    run->phase = IN_CLEAN_UP;
    const bosk_answer answer = walk_branch(tree, node->children[1]);
    if (is_result(answer))
        return end_finally(tree, node, answer == BOSK_ERROR ? BOSK_ERROR : run->verdict);
    if (answer == CUT)
        return CUT;
    run->frame = tree->forest->frame;
    return rest(node, run->deadline);
}

static bosk_answer step_closing_action(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    if (run->frame == tree->forest->frame) {
        run->is_suspended = true;
        run->wakes_at = tree->now;
        return SUSPENDED;
    }
    const bool is_first = run->frame == 0;
    if ((!is_first && tree->now >= run->deadline) ||
        is_result(step_leaf(tree, node, BOSK_ON_ABORT, is_first)))
        return end_closing(tree, node);
    run->frame = tree->forest->frame;
    run->wakes_at = run->wakes_at < run->deadline ? run->wakes_at : run->deadline;
    return SUSPENDED;
}

static bool is_being_dropped(struct node *child) {
    return child->run.is_open && deepest_in(child)->run.closing.then == DROP;
}

bosk_answer step_closing(struct tree *tree, struct node *node, uint32_t from) {
    if (node->is_slow)
        return step_closing_action(tree, node);
    if (node->type == FINALLY && from == 0 && node->run.phase != IN_BODY)
        return step_finally(tree, node);
    for (uint32_t i = from; i < node->child_count; i++)
        if (is_being_dropped(node->children[i]))
            return walk_branch(tree, node->children[i]);
    for (uint32_t i = 0; i < node->child_count; i++)
        if (is_being_dropped(node->children[i]))
            return rest(node, NEVER);
    if (node->type != FINALLY)
        return end_closing(tree, node);
    node->run.phase = BEFORE_CLEAN_UP;
    return walk(tree, node);
}
