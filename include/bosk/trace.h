/* Tracing, breakpoints and the profiler. See docs/tracing.md.
 *
 * All three work on the trees that bosk_trace() has chosen. Other trees run as fast as ever.
 */
#ifndef BOSK_TRACE_H
#define BOSK_TRACE_H

#include "bosk/tree.h"

/** Give at most one of `write`, `path`, `ring_frames` and `buffered`. With none, no lines are
 * written, which is enough for breakpoints and the profiler. */
typedef struct bosk_trace_def {
    /** This function gets each line at once, with its newline and then a NUL. It may not call the
     * forest. */
    void (*write)(void *user, const char *line, uint32_t length);
    bosk_clock *clock;    /**< The clock times hooks and frames for the profiler. It may be NULL. */
    void *user;           /**< `write` and `clock` are given this pointer. */
    const char *path;     /**< The trace replaces this file, which is flushed after each frame. */
    uint32_t ring_frames; /**< A ring in memory keeps from this many frames to twice as many. */
    uint32_t buffered;    /**< Set it to 1 to keep lines until they are read. */
    /** Past this size a buffer loses lines, and a ring keeps fewer frames. 0 means 64 MiB. */
    uint32_t most_bytes;
    /** Set it to 1 to take the system's clock if `clock` is NULL, as a pull host must. */
    uint32_t timed;
} bosk_trace_def;

/** Begins a trace, as yet of no tree. `def` may be NULL. Returns BOSK_BUSY inside a hook, or if one
 * has begun already. */
BOSK_API bosk_status bosk_start_tracing(bosk_forest *forest, const bosk_trace_def *def);

/** Writes the profile and the last line, closes any file and drops all breakpoints, as destroying
 * the forest also does. The buffer, the ring and the profile can be read until the next start.
 * Returns BOSK_BUSY inside a hook, and BOSK_UNREADABLE if not all of the file could be written. */
BOSK_API bosk_status bosk_stop_tracing(bosk_forest *forest);

/** Adds a tree to the trace or takes it out, even in the middle of a pass. BOSK_ALL_TREES includes
 * those spawned later. Inside a hook both take effect when the outermost call ends. */
BOSK_API bosk_status bosk_trace(bosk_forest *forest, bosk_tree tree);
BOSK_API bosk_status bosk_untrace(bosk_forest *forest, bosk_tree tree);

/** From a buffer, takes the lines written since the last read. From a ring, copies a whole trace of
 * the last frames. The text ends in a NUL, and is lent until the next read or start. */
BOSK_API bosk_status bosk_read_trace(bosk_forest *forest, const char **text, uint32_t *length);

/* Breakpoints. A hit pauses the tree, as bosk_pause() does, before any further node is called.
 * After bosk_play() the same turn carries on from there. */

enum {
    BOSK_BREAK_START = 1 << 0, /**< The tree breaks before the node's first hook. */
    BOSK_BREAK_END = 1 << 1    /**< The tree breaks after the node's result or abort. */
};

/** Sets the moments at which a node breaks, where 0 is none. `subject` is a traced tree, or a
 * blueprint for all of its traced trees, now and later. A breakpoint stays with its node through
 * overrides and reloads. */
BOSK_API bosk_status bosk_set_breakpoint(bosk_forest *forest, uint64_t subject, uint32_t node,
                                         uint32_t moments);

typedef struct bosk_hit {
    bosk_tree tree;
    bosk_blueprint blueprint; /**< `node` is an index in this blueprint. */
    uint32_t node;
    uint32_t moment; /**< BOSK_BREAK_START or BOSK_BREAK_END. */
} bosk_hit;

/** Takes the oldest hit and returns 1, or returns 0. Up to 65,536 wait to be taken. */
BOSK_API uint32_t bosk_next_hit(bosk_forest *forest, bosk_hit *hit);

/* The profiler */

/** Sums for one node over the traced trees of a blueprint, since tracing began. */
typedef struct bosk_node_profile {
    uint64_t runs; /**< How often the node was entered. */
    /** The calls of the node's deciding hooks, and of the source and strategy of its search. */
    uint64_t calls;
    bosk_time time; /**< The time spent in the node's own calls, and so not in its children's. */
} bosk_node_profile;

BOSK_API bosk_status bosk_get_profile(bosk_forest *forest, bosk_blueprint blueprint, uint32_t node,
                                      bosk_node_profile *profile);

#endif
