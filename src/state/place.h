/* Where a tree is, told in nodes and not in steps, so that it can be put at the same place in
 * another blueprint. Overrides, reloads and snapshots all go this way. */
#ifndef BOSK_PLACE_H
#define BOSK_PLACE_H

#include "state/match.h"
#include "tree/tree.h"

/* What a branch does next. Snapshots hold these numbers. */
enum part {
    PART_PASS,    /* Begins a pass. The node is the root's child. */
    PART_PREPARE, /* Prepares the node's run, */
    PART_START,   /* or calls its first hook. */
    PART_RESUME,
    PART_VISIT,
    PART_REFUSE, /* Reports a decorator's own failure. */
    PART_ENDED,  /* Gives the node's result to its parent. The result is added to this. */
    PART_COUNT = PART_ENDED + BOSK_SKIPPED + 1
};

/* A live branch. Those of a supervisor's children follow the one that rests at the supervisor. */
struct branch_place {
    uint32_t node;
    uint8_t part;
    struct branch branch; /* Its position means nothing. */
};

typedef ARRAY(struct branch_place) place_list;

/* A move of one tree. */
struct move_plan {
    struct matching matching;
    place_list places;
    ARRAY(bool) goes_on;         /* For each old node: it is open, and stays so. */
    bool restarts;               /* Nothing does. */
    ARRAY(uint32_t) old_indices; /* For each new node: its old index, or BOSK_NONE. */
};

/* Lists a tree's branches, in place of what the list held. Returns false without memory. */
bool bosk_list_places(struct environment *environment, const struct tree *tree, place_list *places);

/* Works out which runs go on. Returns false without memory. */
bool bosk_plan_move(struct environment *environment, struct move_plan *move);

/* Sets the branches of a block that has none, but has its skip marks and verdicts. */
void bosk_set_places(struct move_plan *move, struct tree *tree);

/* Has a tree that has moved, and is on the tree table, look again at what may have changed. */
void bosk_recheck_after_move(bosk_forest *forest, const struct move_plan *move, struct tree *tree);

void bosk_free_move(struct environment *environment, struct move_plan *move);

#endif
