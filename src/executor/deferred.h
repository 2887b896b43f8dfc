/* Deferred calls are those that another thread leaves for the forest's own thread to make. */
#ifndef BOSK_EXECUTOR_DEFERRED_H
#define BOSK_EXECUTOR_DEFERRED_H

#include "base/memory.h"

struct deferred_call {
    bosk_status (*run)(bosk_forest *forest, const struct deferred_call *deferred);
    /* The tree or board that the call is about. `run` gives the other fields their meaning. */
    uint64_t subject;
    uint64_t argument;
    uint32_t detail;
    bosk_value value;
};

struct deferred_calls {
    ARRAY(struct deferred_call) list;
    struct arena values;
};

/* The trees that a worker is running, and all that their turns leave for the forest's thread. */
struct assignment {
    uint64_t left;  /* The trees of one word of the table whose turn has not begun. */
    uint64_t moved; /* The trees of that word that must be scheduled again. */
    struct deferred_calls calls;
    uint32_t dropped_messages;
    bool is_active; /* The worker is in the middle of its share of an update. */
};

bosk_status bosk_add_deferred(struct deferred_calls *calls, struct deferred_call deferred);
void bosk_clear_deferred(struct deferred_calls *calls);
void bosk_deferred_free(struct deferred_calls *calls);

/* Leaves a worker's call to be made after the turns of all workers. */
bosk_status bosk_defer(bosk_forest *worker, struct deferred_call deferred);

#endif
