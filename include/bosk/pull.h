/* The pull API, for hosts that C must never call. See docs/pull.md.
 *
 * A type lists its pulled hooks in bosk_type_def.pulled. Any call that reaches one, such as an
 * update, returns BOSK_PENDING. The host serves the batch and calls bosk_continue(), until that
 * returns something else. Meanwhile the host counts as being inside a hook.
 */
#ifndef BOSK_PULL_H
#define BOSK_PULL_H

#include "bosk/hooks.h"

/** One comparison of a property with constants, in a test that is made of those. A boolean counts
 * as 0 or 1, and the member of an enum as its position. */
typedef struct bosk_comparison {
    double low, high;  /**< The range that the number is compared with, ends included. */
    uint32_t property; /**< The property's index. */
    /** What follows if the number is outside the range, and if it is inside. That is the test's
     * answer if it is failure or success. Any greater n leads on by n - 1 comparisons. */
    uint8_t next[2];
    uint8_t field; /**< The library keeps this field and the rest for itself. */
    uint32_t offset;
    const void *source;
} bosk_comparison;

/** What the compiler publishes about a call, beyond `follow` and `ends_turn`. With it a host can
 * pass reactive nodes and take steady turns without crossing. */
typedef struct bosk_links {
    /** The call that failure, success and done each lead to. None is ever NULL. */
    const bosk_call *next[BOSK_DONE + 1];
    /** A link may be followed to this call if its rank is below the limit of the present span. */
    uint32_t rank;
    uint32_t run_state;     /**< Where the node's run state is in a tree's block, or 0. */
    uint32_t lasting_state; /**< Where the node's lasting state is in a tree's block, or 0. */
    uint32_t clears;        /**< Bytes of run state to zero when a link is followed to this call. */
    uint16_t runs[BOSK_DONE + 1]; /**< What each link counts towards the step limit. */
    uint8_t stays; /**< A bit for each answer that leaves a suspended node just as it was. */
    uint8_t ends;  /**< A bit for each answer that ends the turn, if the span has no limit. */
    /** For one of a request's `polls`, the guard's test. */
    const bosk_comparison *comparisons;
} bosk_links;

static inline const bosk_links *bosk_links_of(const bosk_call *call) {
    return (const bosk_links *)(const void *)(call + 1);
}

/** A stretch of a turn that the host can take by following links. A turn's spans lie in a row. */
typedef struct bosk_span {
    const bosk_call *first; /**< The span's first call. It is NULL after the turn's last span. */
    const bosk_call *until; /**< The span is complete when a link leads here, or this call stays. */
    /** A rank, or BOSK_NO_LIMIT. After the last span it is 0 unless the turn is then over. */
    uint32_t limit;
    int32_t runs; /**< What the turn has counted towards the step limit, besides its links. */
    /** For one of a request's `polls`, the answer that leaves the guard as it is. Otherwise it is
     * the library's own note of the answers that it expects in the span. */
    uint32_t route;
} bosk_span;

#define BOSK_NO_LIMIT 0x40000000u

/** One tree's turn, or what is left of it. */
typedef struct bosk_request {
    const bosk_call *call; /**< The hook to call. The host moves it on as it follows links. */
    void *user;
    bosk_tree tree;
    bosk_answer answer;    /**< The host stores the answer to `call` here. */
    float delta;           /**< What bosk_delta() gives, rounded to a float. */
    const bosk_span *span; /**< The span that `call` is in. The host moves it on too. */
    uint8_t *block;        /**< The tree's state, as bosk_tree_block() gives it. */
    bosk_time now;         /**< What bosk_now() gives, without a call. */
    uint32_t runs;         /**< The host adds the `runs` of each link that it takes. */
    /** For BOSK_POLL_PROPERTIES, the spans of the guards that the host is to test. */
    const bosk_span *polls;
    const bosk_span *polls_end; /**< If this equals `polls`, the host stops at once. */
} bosk_request;

/** Serve the requests in order from the first. After each hook, with its answer stored:
 * 1. If `*attention` is not 0, or the answer is not below BOSK_ANSWER_COUNT, stop.
 * 2. If the answer is at most BOSK_DONE and call->follow[answer] is set, that is the next call.
 * 3. If call->ends_turn[answer] is not 0, go on to the next request, if there is one.
 * 4. Otherwise stop, or go further by links and spans, as docs/pull.md shows.
 * To stop, call bosk_continue(). Stopping early is always allowed, only slower. */
typedef struct bosk_batch {
    bosk_request *requests;
    const uint32_t *attention;
    uint32_t count;
    uint32_t current; /**< The host keeps this at the index of the request it is serving. */
    bosk_time now; /**< For a pulled budget the host sets this before the update, and when asked. */
    uint32_t need; /**< If there are no requests: what the host is to do before it continues. */
    uint32_t has_messages; /**< While this is 0, bosk_next_message() has nothing to give. */
    /** In the forest's own batch, a count that changes whenever a tree moves to another
     * blueprint or is restored. */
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

/* Pulled properties. A host that registers any must follow "Properties" in docs/pull.md. */

/** The `hook` of the call that opens a turn which may read pulled properties. It is of no node. */
#define BOSK_POLL_PROPERTIES 255u

/** Returns how many pulled properties the tree of the request being served can read, and gives
 * their indices, which are lent until the host continues. */
BOSK_API uint32_t bosk_wanted_properties(bosk_forest *forest, const uint32_t **indices);

typedef struct bosk_reading {
    bosk_value value;
    /** Why there is no value, or NULL if there is one. Only a node that reads it gets a fault. */
    const char *problem;
} bosk_reading;

/** Gives the present values of the wanted properties, in their order. They are copied. */
BOSK_API bosk_status bosk_give_properties(bosk_forest *forest, const bosk_reading *readings);

/* Keys without crossing */

/** The block that holds a tree's state, or NULL with an error. It is good until the tree is
 * destroyed or the batch's `moves` changes. The host may only read keys and use node state. */
BOSK_API uint8_t *bosk_tree_block(bosk_forest *forest, bosk_tree tree);

/** Where the value of a key is, for all the trees of one blueprint. */
typedef struct bosk_key_address {
    const bosk_value *shared; /**< The value itself, if the key is on the forest's board. */
    uint32_t offset;          /**< Otherwise the value is at this offset in a tree's block. */
    /** For a board key, the offset of a pointer that leads to the value instead, unless the pointer
     * is NULL. For any other key this is 0. */
    uint32_t link;
    bosk_value_type type; /**< The type that the key was declared with, or BOSK_NULL. */
} bosk_key_address;

/** Finds a key as a node sees it, or with node 0 as the host does. Returns 0 if the blueprint does
 * not name the key, which must then be read by a call. */
BOSK_API uint32_t bosk_address_key(bosk_forest *forest, bosk_blueprint blueprint, uint32_t node,
                                   bosk_key key, bosk_key_address *address);

typedef struct bosk_assignment {
    uint64_t board; /**< A bosk_board. */
    bosk_key key;
    bosk_value value;
} bosk_assignment;

/** Calls bosk_set() for each assignment in order, and stops at the first that fails. Those
 * before it stay written, and the error names its key. */
BOSK_API bosk_status bosk_set_many(bosk_forest *forest, const bosk_assignment *assignments,
                                   uint32_t count);

#endif
