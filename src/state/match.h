/* Tells which nodes of one blueprint are which of another: a variant of it, or an edit. */
#ifndef BOSK_MATCH_H
#define BOSK_MATCH_H

#include "blueprint/blueprint.h"

/* All that matching needs of a node. A snapshot holds these in place of a blueprint. */
struct sketch {
    uint64_t label;  /* A hash of what it is known by: its type, and its id or else its name. */
    uint64_t params; /* A hash of them. The root's takes in the defaults of all keys. */
    uint32_t child_count;
    bool has_id, is_subtree;
    /* These follow from the rest. */
    uint64_t whole; /* A hash of it and all below it. */
    uint32_t parent, position, end;
};

struct matching {
    const struct sketch *old;
    uint32_t old_count;
    const struct blueprint *to;
    const uint32_t *counterparts; /* Each old node's index in `to`, or BOSK_NONE. */
    bool is_edit;                 /* Not the same tree again, with or without other overrides. */
};

/* Gives a blueprint its sketches, unless it has them. Returns false without memory. */
bool bosk_need_sketches(bosk_forest *forest, const struct blueprint *blueprint);
/* Works out what follows. Returns false if the child counts make no tree within the limits. */
bool bosk_complete_sketches(struct sketch *sketches, uint32_t count);

/* Finds the counterparts in a blueprint that has its sketches. Returns false without memory. */
bool bosk_match_edit(const struct sketch *old, uint32_t old_count, const struct blueprint *to,
                     uint32_t *counterparts);
/* The same for two blueprints of a forest, by way of any reloads that lie between them. */
bool bosk_match_blueprints(bosk_forest *forest, const struct blueprint *from,
                           const struct blueprint *to, uint32_t *counterparts);

/* A node's counterpart in a variant of its blueprint, or NULL. */
const struct node *bosk_same_node(const struct blueprint *variant, const struct node *node);

/* NULL if the node has none. */
static inline const struct node *counterpart(const struct matching *matching, uint32_t old) {
    uint32_t index = matching->counterparts[old];
    return index == BOSK_NONE ? NULL : &matching->to->nodes[index];
}

/* What stands in a node's place under its parent's counterpart, or NULL. An only child's place is
 * taken by an only child, whatever that is. */
const struct node *bosk_new_child_for(const struct matching *matching, uint32_t old);
/* Whether a node that has a counterpart has all its children in their places there, and no more. */
bool bosk_has_same_children(const struct matching *matching, uint32_t old);
/* A key with its private scope renumbered, or 0 if its owner is gone. */
bosk_key bosk_match_key(const struct matching *matching, bosk_key key);

#endif
