/* Spreading an update over threads, and reaching a forest from other threads. See docs/threads.md.
 * A forest that does either needs an allocator that is thread-safe, as the default one is. */
#ifndef BOSK_THREADS_H
#define BOSK_THREADS_H

#include "bosk/blackboard.h"
#include "bosk/blueprint.h"

typedef struct bosk_workers_def {
    /** This function has the host's task system call bosk_run_worker() once for each worker below
     * `count`, on any threads and in any order, and returns when all have. Without it Bosk starts
     * threads. */
    void (*run)(void *user, bosk_forest *forest, uint32_t count);
    void *user;
    /** There may be up to BOSK_MAX_WORKERS. Bosk starts one thread fewer than this. */
    uint32_t count;
    uint32_t pulled; /**< It is 1 if the host runs the workers when it is asked to: see pull.h. */
} bosk_workers_def;

/** From now on updates give thread-safe trees to workers, and then run the others. The result does
 * not depend on their number. With NULL or a count of 0, all trees take turns again. */
BOSK_API bosk_status bosk_set_workers(bosk_forest *forest, const bosk_workers_def *def);

/** Takes turns until none is left. A pull host may get BOSK_PENDING, for that worker's view. It
 * sets no last error: BOSK_BAD_ARGUMENT means that there is no such worker. */
BOSK_API bosk_status bosk_run_worker(bosk_forest *forest, uint32_t worker);

/** Returns a worker's view of the forest, which is the `forest` of the hooks that it calls; or
 * NULL. It has its own batch and last error, and lasts until the workers are next set. */
BOSK_API bosk_forest *bosk_worker_view(bosk_forest *forest, uint32_t worker);

/** Returns why a blueprint's trees stay on the calling thread, or "" if workers can run them. It is
 * lent until the next call that fails. Returns NULL for a stale handle. */
BOSK_API const char *bosk_why_not_threaded(bosk_forest *forest, bosk_blueprint blueprint);

/* Any thread may call the posting functions, at any time in the forest's life. Posts are done
 * in order when the next update begins, unless the tree or the run has ended by then. They set no
 * last error. */

BOSK_API bosk_status bosk_post_signal(bosk_forest *forest, bosk_board to, bosk_key signal,
                                      const bosk_value *value);
BOSK_API bosk_status bosk_post_completion(bosk_forest *forest, const bosk_ticket *ticket,
                                          bosk_answer answer);
/** Posts a call of bosk_complete_with(). The value is copied. */
BOSK_API bosk_status bosk_post_completion_with(bosk_forest *forest, const bosk_ticket *ticket,
                                               bosk_answer answer, const bosk_value *value);

#endif
