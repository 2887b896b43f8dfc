/* How the reference interpreter tests guards again, and what they abort. */
#include "support/reference_walk.h"

/* Returns the guard or its ancestor whose parent is a selector that has gone on to a later
 * child. */
static struct node *passed_over(struct node *node) {
    for (; node->parent; node = node->parent) {
        const struct run *run = &node->parent->run;
        bool has_ended = node->parent->type == UTILITY && run->has_verdict;
        bool goes_on = !has_ended || run->verdict == BOSK_FAILURE || run->verdict == BOSK_SKIPPED;
        if (is_any_selector(node->parent) && goes_on && run->child + has_ended > turn_of(node))
            return node;
    }
    return NULL;
}

static bool is_in_body(const struct node *gate) {
    return gate->type == GUARD ? gate->run.child == 1
                               : gate->run.is_in_child && !gate->run.has_verdict;
}

static bool guards_its_child(const struct node *gate) {
    return gate->type == GUARD && gate->aborts_self && is_in_body(gate);
}

/* A watched gate stays up to date for as long as any selector could come back to it. */
bool keeps_watch(const struct node *gate) {
    if (!gate->was_reached)
        return false;
    if (gate->type == TRANSITION)
        return gate->parent->run.is_open;
    bool could_matter = false;
    for (const struct node *node = gate; node->parent; node = node->parent)
        could_matter |= node->parent->run.is_open && has_rival(node);
    return guards_its_child(gate) || (could_matter && is_watched(gate));
}

/* A shut gate holds up the rest of its row, and the other gates in its body unless that runs. */
bool waits_for_gate(const struct node *gate) {
    if (gate->type == TRANSITION || guards_its_child(gate))
        return false;
    bool is_in_row = true;
    for (const struct node *outer; (outer = outer_gate(gate)); gate = outer) {
        is_in_row &= gate_headed_by(gate, true) == outer;
        if (!is_in_row && is_in_body(outer))
            return false;
        if (outer->was_reached && !outer->test_passed)
            return true;
    }
    return false;
}

static void wake_inner_gates(struct tree *tree, const struct node *gate) {
    for (struct node *inner = tree->nodes; inner < tree->nodes + tree->node_count; inner++) {
        if (outer_gate(inner) != gate)
            continue;
        if (is_in_body(gate) ? inner->was_reached && gate_headed_by(inner, true) == gate
                             : inner->was_reached || gate_headed_by(inner, false) == gate) {
            inner->was_reached = inner->is_dirty = true;
            inner->test_passed = false;
        }
    }
}

/* After an abort, the node's branch moves by plain flow to just before its next deciding hook. */
static void divert(struct tree *tree, struct node *node) {
    node = head_of(node);
    node->is_diverted = true;
    uint32_t next_guard = tree->next_guard;
    struct node *running = tree->running;
    tree->next_guard = BOSK_NONE;
    advance_branch(tree, node);
    tree->running = running;
    tree->next_guard = next_guard;
}

/* A test that suspends cannot be waited for. */
static bosk_answer test_again(struct tree *tree, struct node *test) {
    if (test->type == KEY_TEST)
        return tree->keys[test->key];
    tree->is_testing = true;
    bosk_answer answer = ask(tree, test, (bosk_call){.hook = BOSK_ON_TEST, .starting = 1}).answer;
    tree->is_testing = false;
    if (!is_result(answer))
        notify(tree, test, test, BOSK_REASON_ABORT);
    answer = answer == BOSK_DONE ? BOSK_ERROR : answer;
    tell_of_exit(tree, test, is_result(answer) ? BOSK_REASON_FINISHED : BOSK_REASON_ABORT, answer);
    return answer;
}

void finish_abort(struct tree *tree, struct closing plan) {
    if (plan.then == FAIL_GUARD) {
        abort_children(tree, plan.node);
        plan.node->run = (struct run){.is_open = true, .has_verdict = true, .verdict = plan.result};
        divert(tree, plan.node);
        return;
    }
    const struct node *branch = plan.node;
    const uint32_t turn = turn_of(branch);
    struct node *selector = branch->parent;
    abort_children(tree, selector);
    for (uint32_t i = 0; i < selector->child_count; i++)
        if (turn_of(selector->children[i]) >= turn)
            forget_guards(selector->children[i]);
    selector->run.child = turn;
    selector->run.has_verdict = false;
    if (selector->run.skipped_to > branch->place)
        selector->run.skipped_to = branch->place;
    divert(tree, selector);
}

static void retest(struct tree *tree, struct node *guard) {
    bosk_answer answer = guard->type == COOLDOWN ? tree->now >= guard->ready_at
                                                 : test_again(tree, guard->children[0]);
    if (answer > BOSK_ERROR)
        return;
    bool had_passed = guard->test_passed;
    guard->test_passed = answer == BOSK_SUCCESS;
    struct node *branch = passed_over(guard);
    if (guard->type == TRANSITION) {
        hear_transitions_test(tree, guard);
    } else if (!guard->test_passed && guards_its_child(guard)) {
        abort_below(tree, guard, (struct closing){FAIL_GUARD, guard, answer});
    } else if (guard->test_passed && !had_passed && aborts_on_opening(guard) && branch) {
        abort_below(tree, branch->parent, (struct closing){GO_BACK, branch});
    } else if (guard->test_passed && !had_passed) {
        wake_inner_gates(tree, guard);
    }
}

/* Guards are tested in the order of the tree, so that the guard with the highest priority wins. */
void retest_guards(struct tree *tree) {
    if (tree->next_guard != BOSK_NONE)
        give_notices(tree);
    while (tree->has_turn && tree->next_guard < tree->node_count) {
        struct node *guard = &tree->nodes[tree->next_guard++];
        bool is_due = guard->is_dirty && keeps_watch(guard) && !waits_for_gate(guard);
        guard->is_dirty = false;
        if (is_due)
            retest(tree, guard);
        give_notices(tree);
    }
}

/* What a test itself writes does not start the guards over, or that might never end. */
void reference_set(struct tree *tree, int key, bool value) {
    bool in_turn = tree->forest->in_turn == tree;
    for (uint32_t i = 1; i < tree->node_count && tree->keys[key] != value; i++) {
        const struct node *test = &tree->nodes[i];
        struct node *guard = test->parent;
        if (test->type != KEY_TEST || test->key != key ||
            !(guard->type == TRANSITION || guard->aborts_self || guard->aborts_lower ||
              is_watched(guard)) ||
            !(in_turn ? guard->was_reached : keeps_watch(guard)))
            continue;
        guard->is_dirty = true;
        if (in_turn && !tree->is_testing)
            tree->next_guard = 0;
    }
    if (tree->keys[key] != value)
        wake_utilities(tree, key);
    tree->keys[key] = value;
}
