/* A branch is closing from an abort until the clean-ups in it have ended. It rests at its deepest
 * open node meanwhile: a `finally`, an action with on_abort, or a supervisor above one of those. */
#ifndef BOSK_TREE_CLOSING_H
#define BOSK_TREE_CLOSING_H

#include "tree/tree.h"

/* What happens once the deepest node has nothing left to wait for. Snapshots hold these numbers. */
enum after_closing {
    NOT_CLOSING,
    THEN_CHOOSE, /* The deepest node has lost some children, and is called again. */
    THEN_FINISH, /* The deepest node gives `result`. */
    THEN_ENTER,  /* The deepest node starts again, as an edit has taken away the abort's cause. */
    THEN_FAIL_GUARD, /* The guard `node` gives `result`. */
    THEN_GO_BACK,    /* A selector goes back to its child `node`. */
    THEN_RESTART,    /* The tree starts again, or ends its pass if `result` is failure. */
    THEN_DROP,       /* The whole branch ends, and its supervisor has been waiting for that. */
    /* The slot `node`, or the tree if that is the root, starts again once no override waits. */
    THEN_OVERRIDE,
    AFTER_CLOSING_COUNT
};

/* Each branch in which an abort can take time has one of these. It is all zeroes unless the branch
 * is closing. */
struct closing {
    bosk_time deadline; /* By the tree's clock, the moment at which on_abort is cut off. */
    /* The frame in which the deepest node last suspended, so that it is not stepped twice in one.
     * This matters only within a turn, and so is no part of the tree's state. */
    uint64_t frame;
    uint32_t node;
    uint8_t then; /* An after_closing. */
    uint8_t result;
    /* The result that the deepest node's own hook has given, plus 1; or 0. Such a node hears of no
     * interrupt. */
    uint8_t own_result;
    bool has_begun;  /* The deepest node's on_abort has been called. */
    bool has_closed; /* The clean-ups have ended, and the branch only waits for an override. */
};

static inline struct closing *closing_of(const struct tree *tree, const struct node *node) {
    return state_at(tree, node->closing);
}

/* Returns whether the branch of an open node is closing at or below that node. */
static inline bool is_closing(const struct tree *tree, const struct node *node) {
    return UNLIKELY(node->can_delay) && closing_of(tree, node)->then != NOT_CLOSING;
}

/* Returns whether an open node has given its result, and only waits for its children to close. */
static inline bool has_given_result(const struct tree *tree, const struct node *node) {
    return is_closing(tree, node) && is_at_rest(tree, node) && closing_of(tree, node)->own_result;
}

/* Returns whether what follows a closing makes sense for a branch that rests at this node. */
bool bosk_fits_closing(const struct tree *tree, const struct node *deepest,
                       const struct closing *closing);
/* Has a guard tested again as if its verdict were still this one. */
void bosk_set_stale_verdict(struct tree *tree, const struct guard *guard, uint8_t verdict);
/* Has the guard that began a closing abort again, because the branch was started again instead. */
void bosk_repeat_abort(struct tree *tree, const struct closing *closing);

#endif
