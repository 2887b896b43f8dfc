/* A running state machine's state, as its hooks and its triggers share it. */
#ifndef BOSK_VM_MACHINE_VIEW_H
#define BOSK_VM_MACHINE_VIEW_H

#include "executor/handle.h"
#include "vm/machine/machine.h"

struct machine_run {
    /* The hash of the present state's name, by which that state is found again after an edit. */
    uint64_t name;
    uint64_t frame; /* The frame that the states' WAS_ENTERED flags are about. */
    bool has_error; /* A test gave error, which the machine is yet to give. */
    bool is_edited; /* The transitions must be armed again. */
    /* These two follow from the rest: where the present state was last found, and the position of
     * the chosen transition plus 1, or 0. */
    uint32_t state, chosen;
    /* For each child that is a transition, its deadline, or the number of the next arrival of its
     * signal that it is to look at; or 0 if it is not armed. A byte of flags for each child
     * follows. */
    bosk_time marks[];
};

enum {
    WAS_ENTERED = 1 << 0,
    IS_CHOSEN = 1 << 1,
    /* The transition's delay has run out, or its test has stayed true, since it last fired. */
    IS_SPENT = 1 << 2,
    HAS_DEADLINE = 1 << 3
};

#define NO_RESULT_YET BOSK_REPEAT

/* One running machine, with its parts at hand. */
struct view {
    struct executor *executor;
    const struct node *node;
    const struct machine *machine;
    struct machine_run *run;
    uint8_t *flags;
    uint32_t state;                  /* The present state, or BOSK_NONE. */
    const struct transition *chosen; /* The transition that is being taken, or NULL. */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is a name that the macro declares. */
#define EACH_TRANSITION(view, each) \
    for (const struct transition *each = (view)->machine->transitions, \
                                 *last = (each) + (view)->machine->transition_count; \
         (each) < last; (each)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint8_t *flags_in(struct machine_run *run, uint32_t child_count) {
    return (uint8_t *)&run->marks[child_count];
}

static inline uint32_t state_named(const struct machine *machine, uint64_t name) {
    for (uint32_t state = 0; name && state < machine->state_count; state++)
        if (machine->names[state] == name)
            return state;
    return BOSK_NONE;
}

static inline struct view view_of(struct executor *executor, const struct node *node) {
    struct machine_run *run = state_at(executor->tree, node->run_state);
    const struct machine *machine = node->facts->machine;
    struct view view = {executor, node, machine, run, flags_in(run, node->child_count)};
    const bool is_there =
        run->name && machine->state_count > 0 && machine->names[run->state] == run->name;
    view.state = is_there ? run->state : state_named(machine, run->name);
    if (run->chosen > machine->state_count) {
        view.chosen = &machine->transitions[run->chosen - 1 - machine->state_count];
        view.chosen = view.chosen->trigger == TRIGGER_NONE ? NULL : view.chosen;
    }
    return view;
}

static inline struct view called_view(const bosk_context *context) {
    return view_of(executor_of(context), called_node(executor_of(context)));
}

static inline uint8_t *flags_of(const struct view *view, const struct transition *transition) {
    return &view->flags[transition->position];
}

static inline bosk_time *mark_of(const struct view *view, const struct transition *transition) {
    return &view->run->marks[transition->position];
}

/* triggers.c */

/* Arms the transitions from the present state. Those on signals all listen in every state, so that
 * one which comes during a transition can still be taken from its target. */
void bosk_arm_transitions(const struct view *view);
/* Stops the transitions' guards from keeping watch. */
void bosk_disarm_transitions(const struct view *view);
/* Chooses among all the transitions. Signals that none of them takes are dropped. */
void bosk_look_for_transition(struct view *view, bosk_answer result, bool lets_inner_go);
/* Returns the moment at which the next delay runs out, or BOSK_NEVER. */
bosk_time bosk_first_deadline(const struct view *view);
/* Gives a transition's `into`, if it has one, the value of the signal that fired it. The current
 * call must be the transition's. Returns false if that faults. */
bool bosk_store_signal(const struct view *view, const struct transition *transition);
/* Has a transition be done with the first arrival of its signal that it has heard, if any. */
void bosk_pass_arrival(const struct view *view, const struct transition *transition);
bosk_time bosk_first_unheard(const struct node *node, const void *run_state, bosk_key signal);
struct steadiness bosk_machine_steadiness(bosk_context *context);

#endif
