/* What a tree's position tells of its guards. */
#ifndef BOSK_TREE_GUARDS_H
#define BOSK_TREE_GUARDS_H

#include "tree/tree.h"

/* Whether the branch that runs a node is at rest between index `first` and the node's end. */
static inline bool rests_in(const struct tree *tree, const struct node *node, uint32_t first) {
    const struct step *position = branch_at(tree, node->branch)->position;
    return position && position->call.node >= first && position->call.node < node->end;
}

/* One that can abort lower priorities stays up to date for as long as that could yet matter. */
static inline bool keeps_watch(const struct tree *tree, const struct guard *guard) {
    return *verdict_in(tree, guard) != VERDICT_NONE &&
           (guard->reach == guard->node
                ? guard->aborts & ABORTS_SELF && rests_in(tree, guard->node, guard->body->index)
                : rests_in(tree, guard->reach, guard->reach->index));
}

static inline bool polls(const struct tree *tree, const struct guard *guard) {
    return guard->interval != BOSK_NEVER && keeps_watch(tree, guard);
}

#endif
