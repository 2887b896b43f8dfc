/* What a built-in type promises about its hooks, so that a turn can pass them by. The hooks alone
 * decide all that changes. A traced tree always calls them, and gets the same result. */
#ifndef BOSK_TYPES_TRAITS_H
#define BOSK_TYPES_TRAITS_H

#include "base/portable.h"
#include "bosk/hooks.h"

/* For how long a supervisor's hooks would only run its live children in order, and change nothing,
 * if each of those children stays suspended as it is. */
struct steadiness {
    bosk_time until;      /* By the tree's clock. It is 0 if the supervisor can promise nothing. */
    bool passes_sleepers; /* The supervisor does not even run a child that is asleep. */
    bool stays_awake;     /* The supervisor is visited in each frame, even if its children sleep. */
};

/* A cooldown's lasting state is the moment from which it is open. This is its run state. */
struct cooldown_run {
    /* The child's branch has begun. If that starts with gates, the runtime clears this until they
     * have opened. */
    bool has_let_in;
};

/* What a child of `find_best` does with each candidate. */
enum criterion {
    CRITERION_NONE,
    CRITERION_FILTER,
    CRITERION_SCORE
};

struct node;

struct traits {
    /* It gets the context that on_visit would get, and may change nothing. */
    struct steadiness (*steadiness)(bosk_context *context);
    /* A type with this trait holds something that the key in its first parameter counts.
     * One tree is restored without the shared keys, so a run that held something there must take it
     * again. Returns false if it cannot, and must start again. `params` is NULL if the run is about
     * to be abandoned. */
    bool (*rejoin)(bosk_forest *forest, bosk_tree self, void *run_state, const bosk_value *params);
    /* For a type that hears each arrival of a signal in turn: returns the number of the first that
     * a run has yet to look at, or BOSK_NEVER. */
    bosk_time (*first_unheard)(const struct node *node, const void *run_state, bosk_key signal);
    /* The type's test is the truth of its first parameter, which is an expression. */
    bool tests_expression;
    /* The type's step runs its first parameter and is done, unless its second parameter is true. */
    bool runs_expression;
    /* The type is `finally`. An abort interrupts its first child, and waits for its second. */
    bool cleans_up;
    /* The type is `cooldown`, which counts as a gate of the guards around it. */
    bool is_cooldown;
    /* bosk_reset_node() may zero the type's lasting state at any time. */
    bool can_be_reset;
    /* The type's first parameter names such a node. Its hooks get that node's index instead. */
    bool names_node;
    /* The type is `find_best`, whose children are never run but say how to judge candidates. */
    bool has_criteria;
    uint8_t criterion; /* An `enum criterion`. */
    /* Returns whether a node with these parameters needs no waking by its watched ones. */
    bool (*polls_instead)(const bosk_value *params);
    /* The type is a selector. If a guard goes back into a child that has failed, the type's
     * on_report carries on from there. */
    bool can_go_back;
    /* Such a selector may need to hear that a guard starts one of its children in this frame. */
    void (*goes_back)(void *run_state, uint32_t child, uint64_t frame);
    /* For such a selector whose order is its own: returns a child's place in the order in which the
     * present run has tried them, from 1; or 0. */
    uint32_t (*rank_of)(const void *run_state, uint32_t child);
    /* For a type whose first of two children is work that runs now and then: returns the time since
     * the work last ran if that is just starting, or else a negative time. */
    bosk_time (*time_since_work)(const void *lasting_state);
};

/* Returns a hash of a value that is the same on every platform, for a describer to save. */
uint64_t bosk_hash_value(const bosk_value *value);

/* Gives the latest type of this name its traits. */
void bosk_set_traits(bosk_forest *forest, const char *name, struct traits traits);

#endif
