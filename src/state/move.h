/* Moves a live tree to another blueprint, for an override or a reload. */
#ifndef BOSK_STATE_MOVE_H
#define BOSK_STATE_MOVE_H

#include "state/fields.h"
#include "state/place.h"

/* What a tree will have in another blueprint. */
struct staged_tree {
    struct tree *block;
    struct store keys; /* The tree's keys that have no slot in the new blueprint. */
};

/* The memory for moves, which a forest makes one at a time. */
struct mover {
    struct move_plan move;
    field_list fields;
    /* While a reload is queued, there is one for each tree index. */
    ARRAY(struct staged_tree) staged_trees;
    bosk_blueprint destination;   /* Where the move in progress leads. */
    ARRAY(uint32_t) counterparts; /* Each old node's index in the destination, or BOSK_NONE. */
};

/* Does all of a move that can fail, and nothing that shows. The staged tree keeps the memory. */
bosk_status bosk_prepare_move(bosk_forest *forest, struct tree *tree, const struct blueprint *to,
                              struct staged_tree *staged);
/* Interrupts and destructs the nodes of the executor's tree that cannot go on in a blueprint, or
 * with 0 in the latest version of its own. Returns false if the tree stays as it is. */
bool bosk_begin_move(bosk_forest *forest, bosk_blueprint destination);
/* Moves the executor's tree to its new block, and constructs the new nodes. */
void bosk_commit_move(bosk_forest *forest);
void bosk_free_staged_trees(bosk_forest *forest);
void bosk_free_mover(bosk_forest *forest);

/* Gives a new block, or else `loose`, what a key held in the old blueprint. */
bosk_status bosk_carry_key(bosk_forest *forest, const struct matching *matching, struct tree *tree,
                           struct store *loose, bosk_key key, const struct cell *cell);
/* Converts a value to the type of the slot that it is to move to. */
bosk_status bosk_fit_to_slot(bosk_forest *forest, const struct slot *slot, bosk_value *value);

#endif
