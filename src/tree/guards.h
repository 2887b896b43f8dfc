/* What a tree's position tells of its guards. */
#ifndef BOSK_TREE_GUARDS_H
#define BOSK_TREE_GUARDS_H

#include "tree/tree.h"

/* Whether the branch that runs a node is at rest between index `first` and the node's end. */
static inline bool rests_in(const struct tree *tree, const struct node *node, uint32_t first) {
    const struct step *position = branch_at(tree, node->branch)->position;
    return position && position->call.node >= first && position->call.node < node->end;
}

/* A guard that can abort lower priorities stays up to date for as long as that could yet matter. */
static inline bool keeps_watch(const struct tree *tree, const struct guard *guard) {
    if (*verdict_in(tree, guard) == VERDICT_NONE)
        return false;
    const struct step *position = branch_at(tree, guard->branch)->position;
    return position && position->call.node >= guard->watch_first &&
           position->call.node < guard->watch_end;
}

static inline bool polls(const struct tree *tree, const struct guard *guard) {
    return guard->interval != BOSK_NEVER && keeps_watch(tree, guard);
}

#endif
