/* A live tree: one flat block, which starts with `struct tree`. The compiler lays out the rest:
 * skip marks, the other branches, lasting state and run state. */
#ifndef BOSK_TREE_DATA_H
#define BOSK_TREE_DATA_H

#include "bosk/tree.h"
#include "runtime/blueprint_data.h"

/* One line of control. The trunk starts at the root, and each child of a supervisor has its own. */
struct branch {
    /* Where it carries on, or NULL if it is not live. Out of date while the branch is running. */
    const struct step *position;
    /* By the tree's clock, the earliest moment at which it or a branch below it needs a turn. */
    bosk_time wake;
    uint32_t ticket;        /* The serial that can complete the node at `position`, or 0. */
    uint16_t live_children; /* Of the supervisor at `position`. */
    uint8_t completion;     /* The host's answer for that node, plus 1; or 0. */
    uint8_t flags;
};

enum {
    BRANCH_DOOMED = 1 << 0,   /* Its supervisor's running hook has asked to interrupt it. */
    BRANCH_CONTENDS = 1 << 1, /* It was entered by BOSK_TRY_CHILD. */
};

/* What few trees need, so that the rest need not pay for it. */
struct extras {
    char *name;
    uint8_t *reported; /* A bit for each node whose fault the host has been told of. */
};

struct tree {
    struct branch trunk; /* Always live: between passes it rests at the blueprint's entry. */
    void *user;
    const struct blueprint *blueprint;
    struct extras *extras; /* Or NULL. */
    /* The forest's time at which this tree's clock read 0; or, while paused, the clock itself. */
    bosk_time clock;
    uint64_t random;
    uint32_t index;
    uint32_t passes, loops;
    uint32_t serial; /* Of the last ticket. */
    uint8_t alerts;  /* Reasons why its next turn needs more than a plain hook call. */
    uint8_t flags;
    uint8_t state;
    uint8_t result; /* Of the last pass. */
    /* A bit for each node but the root, set if all its earlier siblings were skipped. */
    uint8_t skip_marks[];
};

enum {
    ALERT_EXECUTION = 1 << 0, /* The turn opens with the root's on_execute. */
    ALERT_TICKET = 1 << 1,    /* The trunk may hold a ticket. */
};

enum {
    TREE_UNBORN = 1 << 0, /* Spawned, and its construction is still queued. */
    TREE_MARKED = 1 << 1, /* Some skip mark may be set. */
};

static inline void *state_at(const struct tree *tree, uint32_t offset) {
    return (char *)tree + offset;
}

static inline struct branch *branch_at(const struct tree *tree, uint32_t offset) {
    return state_at(tree, offset);
}

static inline const struct node *root_of(const struct tree *tree) {
    return tree->blueprint->nodes;
}

static inline const struct node *node_at(const struct tree *tree, uint32_t index) {
    return &tree->blueprint->nodes[index];
}

#endif
