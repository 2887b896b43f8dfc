/* A state machine's states and transitions, with their names resolved. The states are its first
 * children and the transitions the rest, and both are known here by their positions. */
#ifndef BOSK_BLUEPRINT_MACHINE_H
#define BOSK_BLUEPRINT_MACHINE_H

#include "blueprint/node.h"

enum {
    MACHINE_HISTORY
};

enum {
    TRANSITION_WHEN,
    TRANSITION_FROM,
    TRANSITION_EXCEPT,
    TRANSITION_TO,
    TRANSITION_ON,
    TRANSITION_SIGNAL,
    TRANSITION_AFTER,
    TRANSITION_IF,
    TRANSITION_CODE,
    TRANSITION_REENTER,
    TRANSITION_INTO,
    TRANSITION_INVERT,
    TRANSITION_POLL
};

/* The choices of TRANSITION_ON are the two results, and then this. */
enum {
    ON_EITHER = BOSK_SUCCESS + 1
};

enum trigger {
    TRIGGER_NONE, /* The transition or its target is disabled, so it is never taken. */
    TRIGGER_RESULT,
    TRIGGER_SIGNAL,
    TRIGGER_DELAY,
    TRIGGER_TEST /* The transition has a guard, whose test is its child. */
};

struct transition {
    const struct node *node;
    const uint32_t *listed; /* The states that the transition's "from" or "except" names. */
    uint32_t listed_count;
    uint32_t position, to;
    uint8_t trigger;
    bool is_from_others; /* The transition leads from the states that are not listed. */
    bool reenters;
};

struct machine {
    const uint64_t *names; /* A hash of each state's name. It is 0 for a disabled state. */
    const struct transition *transitions;
    uint32_t state_count, transition_count;
    uint32_t first_state; /* The first state that is not disabled, or BOSK_NONE. */
    bool hears_signals, has_delays;
};

static inline bool is_machine(const struct node *node) {
    return node->type->machine_part == THE_MACHINE;
}

static inline bool is_transition(const struct node *node) {
    return node->type->machine_part == A_TRANSITION;
}

static inline bool leads_from(const struct transition *transition, uint32_t state) {
    if (transition->trigger == TRIGGER_NONE || (state == transition->to && !transition->reenters))
        return false;
    for (uint32_t i = 0; i < transition->listed_count; i++)
        if (transition->listed[i] == state)
            return !transition->is_from_others;
    return transition->is_from_others;
}

/* Returns whether a transition on a result is for this one. */
static inline bool takes_result(const struct transition *transition, bosk_answer result) {
    const int64_t on = transition->node->constants[TRANSITION_ON].integer;
    return result <= BOSK_SUCCESS && (on == ON_EITHER || on == result);
}

#endif
