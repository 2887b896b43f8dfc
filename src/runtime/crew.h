/* A forest's workers.
 *
 * Each has a *view*: a forest of its own, with its own runner and last error, that borrows what the
 * real one has and only reads it. So hooks and the traversal need not know where they run. A view's
 * roster seems empty, which keeps other trees out of reach. What a hook asks of them becomes an
 * errand, and errands are run afterwards in the order of the trees that left them. */
#ifndef BOSK_CREW_H
#define BOSK_CREW_H

#include "bosk/threads.h"
#include "runtime/forest_data.h"

/* Some due trees from one word of the roster, for whichever worker claims them. */
struct lot {
    uint64_t trees; /* Once it is claimed, only those that a worker can run. */
    uint64_t moved; /* Those that have gone to sleep or finished. */
    uint32_t word;
    uint32_t worker; /* That has claimed it. */
    uint32_t first_errand, end_errand;
};

struct worker {
    bosk_forest view;
    bosk_forest *home;
    struct errands errands;
    struct lot *lot, *end; /* The one that it is on, if it is on any, and those it has claimed. */
    uint64_t left;         /* The trees of that lot whose turn has not begun. */
    const union occupant *seats; /* Of that lot's word. */
    uint32_t number;
    struct thread thread; /* In the built-in pool. */
};

/* The threads of the built-in pool. They sleep between slices. */
struct pool {
    struct bell start, finish;
    uint64_t round;   /* Rises when there is work. */
    uint32_t started; /* Threads. They are those of the workers from 1. */
    uint32_t working;
    bool is_open; /* Work is left, so that a thread that wakes late need not be waited for. */
    bool closing;
};

struct crew {
    bosk_workers_def def;
    struct lock lock; /* Over `claimed` and the pool. */
    ARRAY(struct lot) lots;
    uint32_t claimed;
    uint32_t active; /* How many workers take part in this slice. */
    struct pool pool;
    struct worker workers[];
};

/* The real forest, behind a view. */
static inline bosk_forest *home_of(bosk_forest *forest) {
    return is_view(forest) ? forest->worker->home : forest;
}

/* The ties that keep a tree from this crew, which may be NULL. */
static inline uint8_t binding_ties(const struct crew *crew) {
    return crew && crew->def.pulled ? (uint8_t)~TIE_PULLED : UINT8_MAX;
}

/* crew.c */

/* Has the workers take what due turns they can. Returns false if the host is to run them. */
bool bosk_share_turns(bosk_forest *forest);
/* Brings the roster up to date with those turns, and runs their errands. */
void bosk_gather_turns(bosk_forest *forest);
void bosk_dismiss_crew(bosk_forest *forest);

/* worker.c */

/* Takes turns until none is left or a hook is pulled. */
bosk_status bosk_work_in_view(bosk_forest *view);

/* pool.c */

/* Threads that cannot be started leave their share to the others. */
void bosk_start_pool(struct crew *crew);
void bosk_run_pool(bosk_forest *forest);
void bosk_stop_pool(struct crew *crew);

#endif
