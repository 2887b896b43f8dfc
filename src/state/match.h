/* Tells which nodes of one blueprint are which of another: a variant of it, or an edit. */
#ifndef BOSK_MATCH_H
#define BOSK_MATCH_H

#include "blueprint/blueprint.h"

/* All that matching needs of a node. A snapshot holds these in place of a blueprint. */
struct digest {
    /* A hash of what the node is known by: its type, and its id or else its name. */
    uint64_t label;
    /* A hash of the node's parameters. The root's takes in the defaults of all keys. */
    uint64_t params;
    uint32_t child_count;
    bool has_id, is_subtree;
    /* bosk_complete_digests() works out the remaining fields, so snapshots leave them out. */
    uint64_t whole; /* A hash of the node and all below it. */
    /* The parent's index, the node's position among its siblings, and the index after its last
     * descendant. */
    uint32_t parent, position, end;
};

struct matching {
    const struct digest *old; /* The nodes of the blueprint that a tree comes from. */
    uint32_t old_count;
    const struct blueprint *to;
    const uint32_t *counterparts; /* Each old node's index in `to`, or BOSK_NONE. */
    bool is_edit;                 /* The tree itself differs, and not only its overrides. */
};

/* Gives a blueprint its digests, unless it has them. Returns false without memory. */
bool bosk_need_digests(bosk_forest *forest, const struct blueprint *blueprint);
/* Works out each digest's derived fields. Returns false if the child counts make no tree within the
 * limits. */
bool bosk_complete_digests(struct digest *digests, uint32_t count);

/* Finds the counterparts in a blueprint that has its digests. Returns false without memory. */
bool bosk_match_edit(const struct digest *old, uint32_t old_count, const struct blueprint *to,
                     uint32_t *counterparts);
/* Finds the counterparts between two blueprints of a forest, by way of any reloads that lie between
 * them. */
bool bosk_match_blueprints(bosk_forest *forest, const struct blueprint *from,
                           const struct blueprint *to, uint32_t *counterparts);

/* Returns a node's counterpart in a variant of its blueprint, or NULL. */
const struct node *bosk_same_node(const struct blueprint *variant, const struct node *node);

/* Returns an old node's counterpart, or NULL if it has none. */
static inline const struct node *counterpart(const struct matching *matching, uint32_t old) {
    uint32_t index = matching->counterparts[old];
    return index == BOSK_NONE ? NULL : &matching->to->nodes[index];
}

/* Returns the child that replaces an old node under its parent's counterpart, or NULL. An only
 * child is replaced by an only child, whatever that is. */
const struct node *bosk_new_child_for(const struct matching *matching, uint32_t old);
/* Returns whether a node's counterpart has the same children in the same order, and no more. */
bool bosk_has_same_children(const struct matching *matching, uint32_t old);
/* Returns a key with its private scope renumbered, or 0 if its owner is gone. */
bosk_key bosk_match_key(const struct matching *matching, bosk_key key);

#endif
