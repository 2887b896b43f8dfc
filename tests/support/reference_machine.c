/* The reference interpreter's `state_machine`. A run's `child` is the present state. */
#include "support/reference_walk.h"

static bool leads_from(const struct node *transition, uint32_t state) {
    return (transition->from == BOSK_NONE || transition->from == state) &&
           (transition->to != state || transition->reenters);
}

static int deadline_of(const struct node *transition) {
    const struct run *run = &transition->parent->run;
    return transition->trigger == AFTER_SECONDS && leads_from(transition, run->child)
               ? run->entered_at + transition->seconds
               : NEVER;
}

static bool has_fired(const struct tree *tree, const struct node *transition, bosk_answer result) {
    const struct run *run = &transition->parent->run;
    if (transition->trigger == WHEN_KEY)
        return transition->was_reached && transition->test_passed && !transition->is_dirty &&
               !run->is_spent[transition->place];
    if (transition->trigger == AFTER_SECONDS)
        return tree->now >= deadline_of(transition);
    return result == (bosk_answer)transition->trigger && leads_from(transition, run->child);
}

static struct node *first_fired(const struct tree *tree, const struct node *machine,
                                bosk_answer result) {
    for (uint32_t i = machine->state_count; i < machine->child_count; i++)
        if (has_fired(tree, machine->children[i], result))
            return machine->children[i];
    return NULL;
}

static bool has_busy_machine(const struct tree *tree, const struct node *node) {
    bool is_busy = node->type == MACHINE && node->run.is_open && !node->run.closing.then &&
                   (node->run.chosen || first_fired(tree, node, SUSPENDED));
    for (uint32_t i = 0; i < node->child_count; i++)
        is_busy |= has_busy_machine(tree, node->children[i]);
    return is_busy;
}

/* Returns 1 if a machine in the node is in a transition's clean-up, with 2 added if one has just
 * entered a state. */
static int inner_transitions(const struct tree *tree, const struct node *node) {
    const struct run *run = &node->run;
    int found = 0;
    if (node->type == MACHINE && run->is_open)
        found = (run->chosen && run->closing.then == CHOOSE) |
                (run->entered_in[run->child] == tree->forest->frame) << 1;
    for (uint32_t i = 0; i < node->child_count; i++)
        found |= inner_transitions(tree, node->children[i]);
    return found;
}

static void disarm(struct node *machine) {
    for (uint32_t i = machine->state_count; i < machine->child_count; i++)
        machine->children[i]->was_reached = machine->children[i]->is_dirty = false;
}

static void choose(const struct tree *tree, struct node *machine, bosk_answer result,
                   bool lets_inner_go) {
    struct run *run = &machine->run;
    const struct node *state = machine->children[run->child];
    if (!run->chosen && !(lets_inner_go && has_busy_machine(tree, state)) &&
        inner_transitions(tree, state) != 1)
        run->chosen = first_fired(tree, machine, result);
    if (run->chosen)
        disarm(machine);
}

void hear_transitions_test(struct tree *tree, struct node *transition) {
    struct node *machine = transition->parent;
    struct node *state = machine->children[machine->run.child];
    if (machine->run.closing.then)
        return;
    machine->run.is_spent[transition->place] &= transition->test_passed;
    if ((tree->running == state && state->run.has_ended) || !has_fired(tree, transition, SUSPENDED))
        return;
    choose(tree, machine, SUSPENDED, true);
    machine->run.is_resting = false;
    if (machine->run.chosen && contains(state, tree->running)) {
        head_of(machine)->is_diverted = true;
        tree->running = machine;
    }
}

static void enter(struct tree *tree, struct node *machine, uint32_t state) {
    struct run *run = &machine->run;
    run->child = state;
    run->chosen = NULL;
    run->entered_at = tree->now;
    run->entered_in[state] = tree->forest->frame;
    machine->last_state = machine->has_history ? state : 0;
    for (uint32_t i = machine->state_count; i < machine->child_count; i++) {
        struct node *transition = machine->children[i];
        transition->was_reached = transition->trigger == WHEN_KEY && leads_from(transition, state);
        transition->is_dirty = transition->was_reached;
        transition->test_passed = false;
        run->is_spent[i] = transition->to == state;
        tree->next_guard = transition->is_dirty ? 0 : tree->next_guard;
    }
}

/* Returns success once the machine has entered the chosen transition's target. */
static bosk_answer take_chosen(struct tree *tree, struct node *machine) {
    struct run *run = &machine->run;
    const bool waits = run->entered_in[run->chosen->to] == tree->forest->frame;
    if (!close_children(tree, machine, run->chosen)) {
        run->closing = (struct closing){CHOOSE};
        run->frame = waits ? tree->forest->frame : 0;
        return BOSK_FAILURE;
    }
    if (waits) {
        run->is_suspended = true;
        return rest(machine, 0);
    }
    if (walk_branch(tree, run->chosen) == CUT)
        return CUT;
    enter(tree, machine, run->chosen->to);
    return BOSK_SUCCESS;
}

bosk_answer step_machine(struct tree *tree, struct node *node, bool starting) {
    struct run *run = &node->run;
    if (starting)
        enter(tree, node, node->last_state);
    else
        choose(tree, node, SUSPENDED, true);
    bosk_answer answer;
    do {
        answer = run->chosen ? take_chosen(tree, node) : BOSK_SUCCESS;
        if (answer != BOSK_SUCCESS)
            return answer == BOSK_FAILURE ? walk(tree, node) : answer;
        answer = walk_branch(tree, node->children[run->child]);
        if (answer == CUT)
            return CUT;
        if (answer != BOSK_ERROR)
            choose(tree, node, answer, false);
    } while (run->chosen && answer != BOSK_ERROR);
    if (is_result(answer)) {
        node->last_state = 0;
        disarm(node);
        return answer;
    }
    int until = NEVER;
    for (uint32_t i = node->state_count; i < node->child_count; i++)
        until = deadline_of(node->children[i]) < until ? deadline_of(node->children[i]) : until;
    return rest(node, until);
}
