/* The forest owns node types, blueprints, a clock and the live trees. */
#ifndef BOSK_FOREST_H
#define BOSK_FOREST_H

#include "bosk/hooks.h"

/** An allocator works as realloc() does, and aligns as it does. A size of 0 frees the block. */
typedef struct bosk_allocator {
    void *(*reallocate)(void *user, void *block, uint64_t size);
    void *user;
} bosk_allocator;

/** An entry of the forest's log. */
typedef struct bosk_message {
    const char *text;
    bosk_tree tree;    /**< The tree is 0 if the message is about no one tree. */
    uint32_t node;     /**< The node is BOSK_NONE if the message is about no one node. */
    uint32_t is_fault; /**< It is 1 if the message reports a fault. */
} bosk_message;

typedef struct bosk_forest_def {
    const char *name;
    void *user;
    uint64_t seed;  /**< This seeds every tree that is not given a seed of its own. */
    uint32_t index; /**< The host's own number for this forest, which hooks can read. */
    /** How often parents may run a child in one turn, beyond twice for each node, before the
     * branch yields. 0 means 10,000. */
    uint32_t step_limit;
    bosk_allocator allocator; /**< The allocator is the C library's by default. */
    bosk_hook *on_construct;  /**< This hook is called before bosk_forest_create() returns. */
    bosk_hook *on_destruct;   /**< This hook is called after the last tree is destroyed. */
    /** The log function gets each message at once, with `user`, and may not call the forest.
     * Without one, messages wait for bosk_next_message(). */
    void (*log)(void *user, const bosk_message *message);
} bosk_forest_def;

/** Makes a forest that knows the built-in types. `def` may be NULL. Returns NULL without memory. */
BOSK_API bosk_forest *bosk_forest_create(const bosk_forest_def *def);

/** Destroys every tree, hooks and all, then frees the forest with its blueprints and drafts, and
 * returns BOSK_FOREST_GONE. From inside a hook it is queued as any command is, and the outermost
 * call returns BOSK_FOREST_GONE instead. */
BOSK_API bosk_status bosk_forest_destroy(bosk_forest *forest);

/** Frees the forest at once and calls no hook, for a host whose code is being unloaded. Requests
 * may be pending, but a C hook may not be running. */
BOSK_API bosk_status bosk_forest_discard(bosk_forest *forest);

/** Runs one frame: advances the clock by `delta` seconds, then gives each playing tree that is
 * awake one turn, in order of tree index. */
BOSK_API bosk_status bosk_update(bosk_forest *forest, double delta);

typedef struct bosk_forest_info {
    const char *name;
    void *user;
    bosk_time now;  /**< The sum of all deltas. */
    uint64_t frame; /**< How many updates and ticks have begun. */
    uint32_t index;
    uint32_t tree_count;
    uint32_t awake_count; /**< How many trees are playing and not asleep. */
    uint32_t turn_count;  /**< How many trees the latest update gave a turn. */
    uint32_t backlog;     /**< How many trees the latest update's budget had no room for. */
} bosk_forest_info;

BOSK_API void bosk_inspect_forest(bosk_forest *forest, bosk_forest_info *info);

/** Returns the location and cause of the latest error, lent until the next call that fails. */
BOSK_API const char *bosk_last_error(const bosk_forest *forest);

/** Takes the oldest message from the log and returns 1, or returns 0. Its text is lent until the
 * next call on the forest. The log keeps 65,536 lines, and then says how many it dropped. Faults
 * have room of their own, so a host that takes its messages after each frame misses none. */
BOSK_API uint32_t bosk_next_message(bosk_forest *forest, bosk_message *message);

#endif
