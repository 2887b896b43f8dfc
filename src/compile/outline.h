/* An outline lists a tree's nodes depth first, as the draft had them. A blueprint keeps its
 * outline, so that variants can be spliced together without the draft. */
#ifndef BOSK_COMPILE_OUTLINE_H
#define BOSK_COMPILE_OUTLINE_H

#include "draft/draft_data.h"
#include "types/registry.h"

/* A drafted node, copied into the blueprint. All the uses of a subtree share these. */
struct node_origin {
    const struct node_type *type;
    const char *labels[BOSK_LABEL_COUNT];
    struct draft_param *params;
    /* A root's own declarations, and then the shared ones whose names its tree uses. */
    struct declaration *declarations;
    const char *slot;          /* A subtree node's override id, or NULL. */
    const char *disabled_type; /* For a node that is disabled, and so a `skip`, its own type. */
    bool is_strict;            /* The node's tree must declare all that it names. */
    bool is_imported;
};

/* One node of an outline. */
struct line {
    const struct node_origin *origin;
    const struct node_origin *callee; /* For a subtree node, the root of its tree, if it has one. */
    uint32_t child_count;
    uint32_t end; /* The line after the node's last descendant. */
    /* The draft is kept for errors, and is valid only while it is being compiled. */
    const bosk_draft *draft;
    bosk_draft_node drafted; /* The line's node in that draft. */
    bool is_flawed;          /* Something was found in the node, so nothing is concluded from it. */
};

#endif
