/* Where a tree is, told in nodes and not in steps, so that it can be put at the same place in
 * another blueprint. Overrides, reloads and snapshots all go this way. */
#ifndef BOSK_PLACE_H
#define BOSK_PLACE_H

#include "state/match.h"
#include "tree/tree.h"

/* What a branch does next. Snapshots hold these numbers. */
enum part {
    PART_PASS,    /* The branch begins a pass. The node is the root's child. */
    PART_PREPARE, /* The branch prepares the node's run. */
    PART_START,   /* The branch calls the node's first hook. */
    PART_RESUME,  /* The branch calls the suspended node's hook again. */
    PART_VISIT,   /* The branch visits a supervisor that has live children. */
    PART_REFUSE,  /* The branch reports a decorator's own failure. */
    /* The branch gives the node's result to its parent. The result is added to this number. */
    PART_ENDED,
    PART_COUNT = PART_ENDED + BOSK_SKIPPED + 1
};

/* The place of a live branch. In a list, the places of a supervisor's children follow the
 * supervisor's own. */
struct branch_place {
    uint32_t node;
    uint8_t part;
    struct branch branch; /* A copy of the branch, whose `position` is not used. */
};

typedef ARRAY(struct branch_place) place_list;

/* A move of one tree. */
struct move_plan {
    struct matching matching;
    place_list places;
    ARRAY(bool) goes_on;         /* For each old node, whether it is open and stays so. */
    bool restarts;               /* No run goes on, because the whole tree starts again. */
    ARRAY(uint32_t) old_indices; /* For each new node, its old index, or BOSK_NONE. */
};

/* Lists a tree's branches, in place of what the list held. Returns false without memory. */
bool bosk_list_places(struct environment *environment, const struct tree *tree, place_list *places);

/* Works out which runs go on. Returns false without memory. */
bool bosk_plan_move(struct environment *environment, struct move_plan *move);

/* Sets the branches of a block that has none, but has its skip marks and verdicts. */
void bosk_set_places(struct move_plan *move, struct tree *tree);

/* Has a tree that has moved, and is in the tree table, look again at what may have changed. */
void bosk_recheck_after_move(bosk_forest *forest, const struct move_plan *move, struct tree *tree);

void bosk_free_move(struct environment *environment, struct move_plan *move);

#endif
