/* Where a tree is, told in nodes and not in steps, so that it can be put at the same place in
 * another blueprint. Overrides, reloads and snapshots all go this way. */
#ifndef BOSK_PLACE_H
#define BOSK_PLACE_H

#include "state/match.h"
#include "tree/closing.h"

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
    uint8_t flags; /* The branch's flags. */
    /* The remaining fields are the branch's, and are 0 unless the node is suspended. */
    uint8_t completion;
    uint32_t ticket;
    bosk_time wake;
    struct closing closing;
};

static inline bool is_suspended(const struct branch_place *place) {
    return place->part == PART_RESUME || place->part == PART_VISIT;
}

typedef ARRAY(struct branch_place) place_list;

/* What is known of an old node in a move. */
enum {
    FATE_WAS_OPEN = 1 << 0,
    FATE_GOES_ON = 1 << 1,    /* The node's run goes on in the new blueprint. */
    FATE_MAY_BE_CUT = 1 << 2, /* In the account of an edit, some run of the node cannot go on. */
    FATE_REMEMBERS = 1 << 3   /* The node has lasting state that a new node would lack. */
};

/* A move of one tree. */
struct move_plan {
    struct matching matching;
    uint32_t old_loops;   /* The play mode of the old blueprint. */
    bool restarts;        /* No run goes on, because the whole tree starts again. */
    ARRAY(uint8_t) fates; /* The FATE_ bits of each old node. */
};

static inline bool goes_on(const struct move_plan *move, uint32_t old) {
    return move->fates.items[old] & FATE_GOES_ON;
}

static inline bool is_cut_short(const struct move_plan *move, uint32_t old) {
    return (move->fates.items[old] & (FATE_WAS_OPEN | FATE_GOES_ON)) == FATE_WAS_OPEN;
}

/* Clears the fates of a move that has its matching. Returns false without memory. */
bool bosk_begin_plan(struct environment *environment, struct move_plan *move);
/* Works out which runs are open at these places, and which of them go on. */
void bosk_follow_places(struct move_plan *move, const place_list *places);

/* Sets the branches of a block that has none, but has its skip marks and verdicts. */
void bosk_set_places(struct move_plan *move, const place_list *places, struct tree *tree);

/* Has a tree that has moved, and is in the tree table, look again at what may have changed. */
void bosk_recheck_after_move(bosk_forest *forest, const struct move_plan *move, struct tree *tree);

void bosk_free_move(struct environment *environment, struct move_plan *move);

#endif
