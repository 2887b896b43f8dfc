/* Finds the transitions of a state machine that can never be taken, and the states that can never
 * be entered. The time is linear, so a transition from any state is taken to be possible. */
#include "blueprint/machine.h"
#include "compile/check/checker.h"

/* One state that a transition's "from" lists. */
struct exit {
    const struct exit *next;
    uint32_t to;
};

struct state {
    const struct exit *exits;
    struct state *next_to_visit;
    uint8_t results; /* The results that it can give, and that no transition so far always takes. */
    bool is_entered;
};

static uint8_t results_taken_by(const struct transition *transition) {
    return (uint8_t)(takes_result(transition, BOSK_FAILURE) * CAN_FAIL |
                     takes_result(transition, BOSK_SUCCESS) * CAN_SUCCEED);
}

/* Warns of a transition on a result that none of its states can bring to it. */
static void check_result(struct checker *checker, const struct transition *transition,
                         struct state *states) {
    const struct node *node = transition->node;
    const uint8_t taken = results_taken_by(transition);
    uint8_t given = 0;
    uint8_t left = 0;
    for (uint32_t i = 0; i < transition->listed_count; i++) {
        const uint32_t source = transition->listed[i];
        const bool is_disabled = !node->parent->facts->machine->names[source];
        if (source == transition->to && !transition->reenters)
            continue;
        given |= is_disabled ? taken : checker->abilities[node->parent->children[source]->index];
        left |= is_disabled ? taken : states[source].results;
        if (node->constants[TRANSITION_IF].type == BOSK_NULL)
            states[source].results &= (uint8_t)~taken;
    }
    if (!(left & taken))
        bosk_warn_at(checker, (struct occurrence){"on", node->index, BOSK_NONE, BOSK_NONE},
                     "this transition can never be taken, because %s",
                     given & taken          ? "an earlier one takes that result"
                     : taken == CAN_FAIL    ? "its state never fails"
                     : taken == CAN_SUCCEED ? "its state never succeeds"
                                            : "its state never ends");
}

static void reach(struct state *state, struct state **to_visit) {
    if (state->is_entered)
        return;
    state->is_entered = true;
    state->next_to_visit = *to_visit;
    *to_visit = state;
}

static void find_entered(struct checker *checker, const struct machine *machine,
                         struct state *states) {
    struct state *to_visit = NULL;
    reach(&states[machine->first_state], &to_visit);
    for (uint32_t i = 0; i < machine->transition_count; i++) {
        const struct transition *transition = &machine->transitions[i];
        if (transition->trigger == TRIGGER_NONE)
            continue;
        if (transition->is_from_others) {
            reach(&states[transition->to], &to_visit);
            continue;
        }
        struct exit *exits =
            bosk_arena_take(&checker->compiler->scratch, transition->listed_count * sizeof *exits);
        if (!exits) {
            run_out_of_memory(checker);
            return;
        }
        for (uint32_t j = 0; j < transition->listed_count; j++) {
            exits[j] = (struct exit){states[transition->listed[j]].exits, transition->to};
            states[transition->listed[j]].exits = &exits[j];
        }
    }
    while (to_visit) {
        const struct exit *exit = to_visit->exits;
        to_visit = to_visit->next_to_visit;
        for (; exit; exit = exit->next)
            reach(&states[exit->to], &to_visit);
    }
}

/* A designer who disables a part knows that it cuts others off. */
static bool has_disabled_part(const struct checker *checker, const struct node *node) {
    for (uint32_t i = 0; i < node->child_count; i++)
        if (line_of(checker->compiler, node->children[i])->origin->disabled_type)
            return true;
    return false;
}

void bosk_check_machine(struct checker *checker, const struct node *node) {
    const struct machine *machine = node->facts->machine;
    if (machine->first_state == BOSK_NONE)
        return;
    struct state *states =
        bosk_arena_take(&checker->compiler->scratch, machine->state_count * sizeof *states);
    if (!states) {
        run_out_of_memory(checker);
        return;
    }
    for (uint32_t i = 0; i < machine->state_count; i++)
        states[i].results = checker->abilities[node->children[i]->index];
    for (uint32_t i = 0; i < machine->transition_count; i++) {
        const struct transition *transition = &machine->transitions[i];
        const struct node *own = transition->node;
        if (transition->trigger == TRIGGER_RESULT && !transition->is_from_others)
            check_result(checker, transition, states);
        if (transition->trigger == TRIGGER_TEST &&
            checker->abilities[own->children[0]->index] ==
                (own->constants[TRANSITION_INVERT].boolean ? CAN_SUCCEED : CAN_FAIL))
            bosk_warn_at(checker, at_node(own),
                         "this transition can never be taken, because it never fires");
    }
    if (has_disabled_part(checker, node))
        return;
    find_entered(checker, machine, states);
    for (uint32_t i = 0; i < machine->state_count; i++)
        if (!states[i].is_entered && machine->names[i])
            bosk_warn_at(checker, at_node(node->children[i]),
                         "this state can never be entered, because no transitions lead to it from "
                         "the first");
}
