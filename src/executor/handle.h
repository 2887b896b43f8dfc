/* A bosk_forest is one thread's handle on a forest: an executor, a last error, and pointers to the
 * parts that all threads share. The host's own handle is the home handle. Each worker has another.
 *
 * Each part is defined by the folder that owns it, so a file sees only the parts that it uses. */
#ifndef BOSK_EXECUTOR_HANDLE_H
#define BOSK_EXECUTOR_HANDLE_H

#include "executor/executor.h"

struct bosk_forest {
    struct environment environment;
    struct executor executor;
    bosk_batch batch;  /* The pull host's batch. Its count is 0 unless the host is serving it. */
    struct pull *pull; /* The requests that the batch points to. */
    bosk_forest *home; /* The home handle, which points to itself. */
    bool busy;         /* A call is in progress or pending, so the host is inside a hook. */

    /* Every handle has these parts. A worker only reads them. */
    const bosk_forest_def *def;
    struct forest_clock *clock;
    struct tree_table *trees;
    /* The trees whose keys this thread may touch at any time. On a worker the table is empty. */
    const struct tree_table *reachable_trees;
    struct catalog *catalog;
    struct key_names *key_names;
    struct blackboards *blackboards;

    /* Only a worker's handle has this part. */
    struct assignment *assignment;

    /* Only the home handle has the rest. */
    struct command_queue *queue;
    struct progress *progress;
    struct log *log;
    struct mover *mover;
    struct tick *tick;
    struct inbox *inbox;
    struct workers *workers; /* The workers, or NULL unless the host has set some. */
    struct job *job;         /* Snapshots keep their memory here, from the first one on. */
    struct tracer *tracer;   /* The latest trace's tracer, even if it has stopped; or NULL. */
    /* The listener hears the forest's events while a trace is on. */
    const struct listener *listener;
    bool closing; /* The forest is freed when the call in progress ends. */
    bool
        is_frozen; /* A save or a restore is in progress: no tree, board or blueprint may change. */
};

_Static_assert(offsetof(struct bosk_forest, environment) == 0, "environment_of() relies on this");

static inline bosk_forest *forest_of(const struct executor *executor) {
    return (bosk_forest *)(void *)((char *)executor - offsetof(struct bosk_forest, executor));
}

static inline bool is_worker(const bosk_forest *forest) {
    return UNLIKELY(forest->environment.is_worker);
}

/* Brings the executor up to date with a pull host. Call it before reading or changing trees for the
 * host. */
static inline void catch_up(bosk_forest *forest) {
    if (UNLIKELY(forest->executor.catch_up))
        forest->executor.catch_up(&forest->executor);
}

/* Sends the running hook's answer to the general machinery, because something that shortcuts rely
 * on has changed. A pull host is offered the later turns again. */
static inline void leave_shortcuts(bosk_forest *forest) {
    if (!forest->busy)
        return;
    catch_up(forest);
    forest->executor.pending |= PENDING_HOOK;
}

/* Returns whether the forest's trees, boards or blueprints may not come or go now, because this is
 * a worker or they are being saved or restored. If so, it records an error that names the deed. */
bool bosk_is_frozen(bosk_forest *forest, const char *deed);

#endif
