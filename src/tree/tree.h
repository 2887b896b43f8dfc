/* A live tree: one flat block, which starts with `struct tree`. The compiler lays out the rest:
 * skip marks, the other branches, keys, guards, lasting state and run state. */
#ifndef BOSK_TREE_DATA_H
#define BOSK_TREE_DATA_H

#include "blueprint/blueprint.h"
#include "bosk/tree.h"

/* One line of control. The trunk starts at the root, and each child of a supervisor has its own. */
struct branch {
    /* The step where the branch carries on, or NULL if it is not live. It is out of date while the
     * branch is running. */
    const struct step *position;
    /* By the tree's clock, the earliest moment at which this branch or one below needs a turn. */
    bosk_time wake;
    uint32_t ticket;        /* The serial that can complete the node at `position`, or 0. */
    uint16_t live_children; /* How many children of the supervisor at `position` are live. */
    uint8_t completion;     /* The host's answer for the node at `position`, plus 1; or 0. */
    uint8_t flags;
};

enum {
    BRANCH_TO_ABORT = 1 << 0, /* The supervisor's running hook has asked to interrupt the branch. */
    BRANCH_CONTENDS = 1 << 1, /* The branch was entered by BOSK_TRY_CHILD. */
};

enum {
    /* This completion has the hook called again, as repeat does, because its reply may be gone. */
    COMPLETION_ASK_AGAIN = BOSK_REPEAT + 2
};

struct tree {
    /* The trunk is always live: between passes it rests at the blueprint's entry. */
    struct branch trunk;
    void *user;
    const struct blueprint *blueprint;
    struct extras *extras; /* The side storage, or NULL until the tree needs some. */
    /* The forest's time at which this tree's plain clock read 0; or, while paused, that clock. */
    bosk_time clock;
    uint64_t random;
    uint32_t index;
    uint32_t passes, loops;
    uint32_t serial; /* The serial of the last ticket that the tree gave out. */
    uint8_t alerts;  /* The ALERT_ bits: why the next turn needs more than a plain hook call. */
    uint8_t flags;
    uint8_t state;
    uint8_t result; /* The result of the last pass, or NO_RESULT. */
    /* A bit for each node but the root, set if all its earlier siblings were skipped. */
    uint8_t skip_marks[];
};

#define NO_RESULT UINT8_MAX

enum {
    ALERT_EXECUTION = 1 << 0, /* The turn opens with the root's on_execute. */
    ALERT_TICKET = 1 << 1,    /* The trunk may hold a ticket. */
    ALERT_RETEST = 1 << 2,    /* Some guard's verdict is dirty. */
    ALERT_POLL = 1 << 3,      /* Some guard that polls may be keeping watch. */
    ALERT_PLANNED = 1 << 4,   /* The tree's plan is up to date. This bit is no part of its state. */
    ALERT_TRACED = 1 << 7,    /* The tracer follows the tree. This bit is no part of its state. */
};

enum {
    TREE_UNCONSTRUCTED = 1 << 0, /* The tree's construction is still queued. */
    TREE_MARKED = 1 << 1,        /* Some skip mark may be set. */
    TREE_HAS_VERDICTS = 1 << 2,  /* Some guard may have a verdict. */
    TREE_MOVED = 1 << 3,  /* The tree's tickets may name nodes by their indices before a move. */
    TREE_SCALED = 1 << 4, /* The tree's time scale is not 1. */
};

/* What a guard found when it last tested, if the traversal has reached it. */
enum {
    VERDICT_NONE,
    VERDICT_SHUT,
    VERDICT_OPEN,
    /* This bit joins shut or open when something that the guard watches changes. */
    VERDICT_DIRTY = 4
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

/* Returns where a tree keeps its position among its pool's subscribers. The blueprint's
 * `subscriber_position` must not be 0. */
static inline uint32_t *subscriber_position(const struct tree *tree) {
    return state_at(tree, tree->blueprint->subscriber_position);
}

static inline uint8_t *verdict_in(const struct tree *tree, const struct guard *guard) {
    return state_at(tree, guard->verdict);
}

static inline bosk_time *next_poll_in(const struct tree *tree, const struct guard *guard) {
    return state_at(tree, guard->next_poll);
}

/* Returns whether the node's branch rests at the node itself. */
static inline bool is_at_rest(const struct tree *tree, const struct node *node) {
    const struct step *position = branch_at(tree, node->branch)->position;
    return position && (position == node->resume || position == node->visit ||
                        (UNLIKELY(node->can_delay) && position->node == node &&
                         position->call.hook == BOSK_ON_ABORT));
}

/* Returns whether a node has a skip mark. A chain is skipped if all its children were, yet plain
 * flow writes nothing. So a skipped child marks its next sibling, and marks are cleared wherever a
 * node can be entered again. */
static inline bool is_marked(const struct tree *tree, uint32_t node) {
    return tree->skip_marks[(node - 1) / 8] >> (node - 1) % 8 & 1;
}

static inline void mark(struct tree *tree, uint32_t node) {
    tree->skip_marks[(node - 1) / 8] |= (uint8_t)(1 << (node - 1) % 8);
    tree->flags |= TREE_MARKED;
}

/* Returns whether all the earlier siblings of a chain's child were skipped. */
static inline bool follows_only_skips(const struct tree *tree, const struct node *node) {
    return node->position == 0 || is_marked(tree, node->index);
}

/* Returns whether the host has given the answer for the node that holds the branch's ticket. */
static inline bool is_completed(const struct branch *branch) {
    return branch->completion && branch->completion <= BOSK_REPEAT;
}

static inline uint32_t loop_count_of(const struct tree *tree) {
    return tree->passes + (tree->state != BOSK_FINISHED);
}

static inline bool is_traced(const struct tree *tree) {
    return tree->alerts & ALERT_TRACED;
}

/* Returns whether a node's run has started and not ended. The root has no runs. */
static inline bool is_open(const struct tree *tree, const struct node *node) {
    const struct step *position = branch_at(tree, node->branch)->position;
    return node->parent && position && contains(node, position->inside) &&
           position != tree->blueprint->entry;
}

/* Makes a block as a new tree's is: zeroed, but for its blueprint and its keys' first values. */
void bosk_renew_block(struct tree *tree, const struct blueprint *blueprint);
/* Forgets the skips and verdicts in a node that is to be entered afresh. */
void bosk_forget(struct tree *tree, const struct node *node, bool own_mark_too);
/* Puts a tree at the start of a pass. Nothing in it may be open. */
void bosk_rewind(struct tree *tree);
/* Makes the root's on_execute open the tree's next turn. */
void bosk_end_execution(struct tree *tree);

/* Marks the plan as out of date. Call it after changing a tree's position, its clock, or when its
 * branches wake. */
static inline void drop_plan(struct tree *tree) {
    tree->alerts &= (uint8_t)~ALERT_PLANNED;
}

/* Zeroes the run state that a step is to start with. */
static inline void clear_run_state(struct tree *tree, const bosk_links *links) {
    char *state = state_at(tree, links->run_state);
    const uint32_t size = links->clears;
    /* Most states are small, and two stores that may overlap are quicker than a call. */
    if (size - 4 <= 4) {
        memset(state, 0, 4);
        memset(state + size - 4, 0, 4);
    } else if (size - 8 <= 8) {
        memset(state, 0, 8);
        memset(state + size - 8, 0, 8);
    } else if (size == 1) {
        *state = 0;
    } else {
        memset(state, 0, size);
    }
}

#endif
