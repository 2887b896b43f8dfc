/* A forest's workers.
 *
 * Each worker has a handle with an executor of its own, so hooks and the traversal need not know
 * where they run. What a hook asks of other trees becomes a deferred call. Those are made
 * afterwards, in the order of the trees that left them. */
#ifndef BOSK_WORKERS_H
#define BOSK_WORKERS_H

#include "base/platform.h"
#include "bosk/threads.h"
#include "executor/deferred.h"
#include "executor/handle.h"
#include "pull/pull.h"
#include "schedule/table.h"

/* Some due trees from one word of the tree table, for whichever worker claims them. */
struct work_chunk {
    /* A bit for each tree. Once the chunk is claimed, only trees that a worker can run are left. */
    uint64_t trees;
    uint64_t moved; /* A bit for each tree that has gone to sleep or finished. */
    /* The word of the tree table that the chunk is from, counting through all pages. */
    uint32_t word;
    uint32_t worker; /* The number of the worker that has claimed the chunk. */
    /* The range of the worker's deferred calls that the chunk's trees left. */
    uint32_t first_call, end_call;
};

struct worker {
    bosk_forest handle; /* The handle comes first, so that it can be cast to its worker. */
    struct pull pull;
    struct assignment assignment;
    struct work_chunk *chunk;         /* The chunk that the worker is on, or NULL. */
    struct work_chunk *end;           /* The end of the chunks that the worker has claimed. */
    const union table_entry *entries; /* The table's entries for the chunk's word. */
    uint32_t number;
    struct thread thread; /* The worker's thread, if it is in the built-in pool. */
};

/* The threads of the built-in pool. They sleep between slices. */
struct thread_pool {
    struct condvar start, finish;
    uint64_t round;   /* The round rises when there is work. */
    uint32_t started; /* How many threads were started. They belong to the workers from 1 on. */
    uint32_t working; /* How many threads are taking turns now. */
    /* Threads may join this round. One that wakes after it has closed is not waited for. */
    bool is_open;
    bool closing; /* The threads are to end. */
};

struct workers {
    bosk_workers_def def;
    struct lock lock; /* The lock guards `claimed` and the thread pool. */
    ARRAY(struct work_chunk) chunks;
    uint32_t claimed; /* How many chunks the workers have claimed. */
    uint32_t active;  /* How many workers take part in this slice. */
    struct thread_pool threads;
    struct worker each[];
};

/* Returns the thread limits that keep a tree off these workers. `workers` may be NULL. */
static inline uint8_t limits_in_force(const struct workers *workers) {
    return workers && workers->def.pulled ? (uint8_t)~LIMIT_PULLED : UINT8_MAX;
}

/* workers.c */

/* Has the workers take what due turns they can. Returns false if the host is to run them. */
bool bosk_share_turns(bosk_forest *forest);
/* Brings the tree table up to date with those turns, and runs their deferred calls. */
void bosk_gather_turns(bosk_forest *forest);
void bosk_free_workers(bosk_forest *forest);
/* Makes the calls from `first` up to `end`. A failure is logged, unless its subject has ended. */
void bosk_make_deferred_calls(bosk_forest *forest, const struct deferred_calls *calls,
                              uint32_t first, uint32_t end);

/* worker.c */

/* Takes turns until none is left or a hook is pulled. */
bosk_status bosk_work_as_worker(bosk_forest *handle);

/* thread_pool.c */

/* Starts the built-in threads. Any that cannot be started leave their share to the others. */
void bosk_start_pool(struct workers *workers);
void bosk_run_pool(bosk_forest *forest);
void bosk_stop_pool(struct workers *workers);

#endif
