/* The pull API, for hosts that C must never call. See docs/pull.md.
 *
 * A type lists its pulled hooks in bosk_type_def.pulled. When a spawn, command or update reaches
 * one, it returns BOSK_PENDING. The host serves the batch and calls bosk_continue(), until that
 * returns something else. Meanwhile the host counts as being inside a hook.
 */
#ifndef BOSK_PULL_H
#define BOSK_PULL_H

#include "bosk/hooks.h"

/** One tree's turn, or what is left of it. */
typedef struct bosk_request {
    const bosk_call *call; /**< The hook to call. The host moves it along call->follow. */
    void *user;
    bosk_tree tree;
    bosk_answer answer; /**< The host stores the answer to `call` here. */
    float delta;        /**< What bosk_delta() gives, without a call. */
} bosk_request;

/** Serve the requests in order from the first. After each hook, with its answer stored:
 * 1. If `*attention` is not 0, or the answer is not below BOSK_ANSWER_COUNT, stop.
 * 2. If the answer is at most BOSK_DONE and call->follow[answer] is set, that is the next call.
 * 3. If call->ends_turn[answer] is not 0, go on to the next request, if there is one.
 * 4. Otherwise stop.
 * To stop, call bosk_continue(). Stopping early is always allowed, only slower. */
typedef struct bosk_batch {
    bosk_request *requests;
    const uint32_t *attention;
    uint32_t count;
    uint32_t current; /**< The host keeps this at the index of the request it is serving. */
    bosk_time now; /**< For a pulled budget the host sets this before the update, and when asked. */
    uint32_t need; /**< If there are no requests: what the host is to do before it continues. */
    uint32_t has_messages; /**< While this is 0, bosk_next_message() has nothing to give. */
    /** In the forest's own batch, a count that changes whenever a tree is destroyed, moves to
     * another blueprint or is restored. */
    uint32_t moves;
    /** In the forest's own batch, a count that changes when a restore or a rollback puts its trees
     * in place. Requests before that are for the trees that go. */
    uint32_t restores;
} bosk_batch;

enum {
    BOSK_NEEDS_TIME = 1, /**< Set `now`. */
    BOSK_NEEDS_WORKERS   /**< Call bosk_run_worker() for each worker, and serve each one's view. */
};

/** The forest's batch. Its address never changes. */
BOSK_API bosk_batch *bosk_get_batch(bosk_forest *forest);

/** The context of the call being served, for the functions of hooks.h. NULL if there is none. */
BOSK_API bosk_context *bosk_request_context(bosk_forest *forest);

/** Takes the answers up to and including the current request's, and carries on. */
BOSK_API bosk_status bosk_continue(bosk_forest *forest);

#endif
