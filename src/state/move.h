/* Moves a live tree to another blueprint, for an override or a reload. */
#ifndef BOSK_STATE_MOVE_H
#define BOSK_STATE_MOVE_H

#include "state/account.h"
#include "state/tree_state.h"

/* What a tree will have in another blueprint. */
struct staged_tree {
    struct tree *block;
    struct store keys; /* The tree's keys that have no slot in the new blueprint. */
};

/* The memory for moves, which a forest makes one at a time. */
struct mover {
    struct move_plan move;
    /* The blueprints that the move's matching is for, since a crowd mostly makes the same move. */
    bosk_blueprint matched[2];
    struct tree_state state; /* The description of the tree that is moving. */
    /* While a reload is queued, there is one for each tree index. */
    ARRAY(struct staged_tree) staged_trees;
    bosk_blueprint destination; /* Where the move in progress leads. */
    struct store newly_shared;  /* The values that the moves are to give to shared boards. */
    struct account account;     /* The account of the last restore or reload. */
};

/* Does all of a move that can fail, and nothing that shows. The staged tree keeps the memory. The
 * account is NULL for a move that has been accepted already. */
bosk_status bosk_prepare_move(bosk_forest *forest, struct tree *tree, const struct blueprint *to,
                              struct staged_tree *staged, struct account *account);
/* Readies a staged tree with a block as a new tree would have it. Returns false without memory. */
bool bosk_renew_staged(bosk_forest *forest, struct staged_tree *staged,
                       const struct blueprint *blueprint);
void bosk_free_staged(bosk_forest *forest, struct staged_tree *staged);
/* Returns whether a branch of the executor's tree must close before the tree moves to a variant. */
bool bosk_must_close_for(bosk_forest *forest, const struct blueprint *to);
/* Begins to close the branches that bosk_must_close_for() has just found. */
void bosk_close_displaced(bosk_forest *forest);
/* Interrupts and destructs the nodes of the executor's tree that cannot go on in a blueprint, or
 * with 0 in the latest version of its own. Returns false if the tree stays as it is. */
bool bosk_begin_move(bosk_forest *forest, bosk_blueprint destination);
/* Moves the executor's tree to its new block, and constructs the new nodes. */
void bosk_commit_move(bosk_forest *forest);
void bosk_free_staged_trees(bosk_forest *forest);
void bosk_free_mover(bosk_forest *forest);

#endif
