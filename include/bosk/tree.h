/* Trees: one agent's running instance of a blueprint. See docs/concepts.md. */
#ifndef BOSK_TREE_H
#define BOSK_TREE_H

#include "bosk/hooks.h"

/** Play modes. Any other number of loops is one too. */
#define BOSK_ONCE 1u
#define BOSK_FOREVER UINT32_MAX

typedef struct bosk_tree_def {
    void *user;
    const char *name; /**< The tree's name is the blueprint's by default. */
    uint64_t board;   /**< A bosk_board to attach the tree to, or 0. */
    uint64_t seed;    /**< A seed of 0 takes the next one from the forest's seed. */
    uint32_t loops;   /**< The play mode. 0 takes the blueprint's. */
    uint32_t stopped; /**< Set it to 1 to have the tree wait for bosk_play(). */
} bosk_tree_def;

/** Makes a tree, which first runs in the next frame. `def` and `tree` may be NULL. */
BOSK_API bosk_status bosk_spawn(bosk_forest *forest, bosk_blueprint blueprint,
                                const bosk_tree_def *def, bosk_tree *tree);

/* Commands. Between frames a command is done, hooks and all, when the call returns. Inside a hook
 * it is queued and done before the next tree's turn, and its tree runs no further deciding hook in
 * this frame. A command that does not suit the tree's state does nothing. */

/** In place of a handle, this means every tree of the forest, in order of index. */
#define BOSK_ALL_TREES UINT64_MAX

/** Starts a stopped or finished tree at pass 1, or resumes a paused one, in the next frame. */
BOSK_API bosk_status bosk_play(bosk_forest *forest, bosk_tree tree);

/** Interrupts a playing tree, which keeps its place. Its clock stands still. */
BOSK_API bosk_status bosk_pause(bosk_forest *forest, bosk_tree tree);

/** Interrupts a playing or paused tree, which loses its place. */
BOSK_API bosk_status bosk_stop(bosk_forest *forest, bosk_tree tree);

/** Interrupts a tree, which loses its place, loop count and lasting state. A playing or paused tree
 * stays so, and a finished one is stopped. */
BOSK_API bosk_status bosk_reset(bosk_forest *forest, bosk_tree tree);

/** Interrupts a tree and frees it. */
BOSK_API bosk_status bosk_destroy(bosk_forest *forest, bosk_tree tree);

/** Gives a pooled tree a new life, without allocating. It is reset and played, with default keys, a
 * clock at 0, and no signals or overrides. It keeps its handle, name, board and play mode. `seed`
 * is as in bosk_tree_def. Inside a hook the keys change at once, so the caller can go on to set
 * some. */
BOSK_API bosk_status bosk_respawn(bosk_forest *forest, bosk_tree tree, uint64_t seed);

/** Changes the play mode. A tree that has already made that many passes ends with the next. */
BOSK_API bosk_status bosk_set_loops(bosk_forest *forest, bosk_tree tree, uint32_t loops);

/** Makes one `cooldown`, `limit` or `once` forget its past, at once and without interrupting it.
 * A guard that waited only for that cooldown then aborts. bosk_find_node() gives a node's index. */
BOSK_API bosk_status bosk_reset_node(bosk_forest *forest, bosk_tree tree, uint32_t node);

/** Wakes the node that took this ticket. In its tree's next turn `answer` stands in for a call of
 * the node's hook; with BOSK_REPEAT the hook is called instead, and the ticket still holds.
 * Returns BOSK_STALE if that run has ended or is already completed. */
BOSK_API bosk_status bosk_complete(bosk_forest *forest, const bosk_ticket *ticket,
                                   bosk_answer answer);

/** Completes a ticket as bosk_complete() does, and writes a value to the key that the node's first
 * BOSK_OUTPUT key parameter names. A stale ticket writes nothing, and a value that cannot be
 * written completes nothing. With a NULL value this is bosk_complete(). */
BOSK_API bosk_status bosk_complete_with(bosk_forest *forest, const bosk_ticket *ticket,
                                        bosk_answer answer, const bosk_value *value);

/** For tools and tests, this gives one tree one turn, outside any frame, after adding `delta`
 * seconds to its own clock. A tree that is not playing is played first. `board` is 0, or a board
 * whose keys the tree takes for its own before the turn and gives back after it. `*result` gets the
 * result of the pass, or BOSK_RUNNING; if the call is left pending, that is when it ends. */
BOSK_API bosk_status bosk_tick(bosk_forest *forest, bosk_tree tree, uint64_t board, double delta,
                               bosk_answer *result);

/* Inspection */

enum {
    BOSK_STOPPED,
    BOSK_PLAYING,
    BOSK_PAUSED,
    BOSK_FINISHED
};

typedef struct bosk_tree_info {
    const char *name; /**< The name is lent for the tree's life. */
    void *user;
    bosk_blueprint blueprint;
    uint64_t board; /**< The board that the tree is attached to, or 0. */
    bosk_time now;  /**< The tree's clock. */
    uint32_t index; /**< The low 32 bits of the handle. Indices are dense, and reused. */
    uint32_t state; /**< BOSK_STOPPED, BOSK_PLAYING, BOSK_PAUSED or BOSK_FINISHED. */
    /** It is 1 if the tree is playing and costs nothing until something wakes it. */
    uint32_t asleep;
    uint32_t loops;  /**< The play mode. */
    uint32_t passes; /**< How many passes have ended. */
    /** The result of the last pass, or BOSK_NONE before the first has ended. */
    bosk_answer result;
} bosk_tree_info;

BOSK_API bosk_status bosk_inspect_tree(bosk_forest *forest, bosk_tree tree, bosk_tree_info *info);

enum {
    BOSK_IDLE,      /**< The node is not in a run. */
    BOSK_OPEN,      /**< The node is in a run, and the traversal is at or below it. */
    BOSK_SUSPENDED, /**< The node's hook is called again in the next turn. */
    BOSK_ASLEEP     /**< The node is suspended until woken. */
};

/** The pointers are lent until the next update or command, and NULL where there is no state. */
typedef struct bosk_node_state {
    const void *run_state;
    const void *lasting_state;
    uint32_t activity; /**< BOSK_IDLE, BOSK_OPEN, BOSK_SUSPENDED or BOSK_ASLEEP. */
} bosk_node_state;

BOSK_API bosk_status bosk_inspect_node(bosk_forest *forest, bosk_tree tree, uint32_t node,
                                       bosk_node_state *state);

/** Returns the live tree with the next higher index, or 0. Pass 0 to get the first. */
BOSK_API bosk_tree bosk_next_tree(const bosk_forest *forest, bosk_tree previous);

#endif
