/* A draft becomes a blueprint in three passes.
 *
 *   resolve.c   flattens the draft into nodes, with their types and parameters checked
 *   layout.c    gives branches and state their places in a tree's block
 *   link.c      makes the steps, and joins them where plain flow leads
 *
 * They recurse no deeper than the tree, which is at most BOSK_MAX_DEPTH. */
#ifndef BOSK_COMPILER_H
#define BOSK_COMPILER_H

#include "draft/draft_data.h"
#include "runtime/blueprint_data.h"

struct compiler {
    const bosk_draft *draft;
    bosk_draft_node root;
    const struct registry *registry;
    struct environment *environment;
    struct blueprint *blueprint;
};

bosk_status bosk_resolve(struct compiler *compiler);
bosk_status bosk_lay_out(struct compiler *compiler);
bosk_status bosk_link(struct compiler *compiler);

/* Nodes point to each other as the runtime sees them, read-only. */
static inline struct node *editable(const struct compiler *compiler, const struct node *node) {
    return &compiler->blueprint->nodes[node->index];
}

#endif
