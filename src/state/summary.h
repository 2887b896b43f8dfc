/* A summary is all that matching needs to know of a blueprint. A snapshot holds the summaries of
 * its trees' blueprints. */
#ifndef BOSK_STATE_SUMMARY_H
#define BOSK_STATE_SUMMARY_H

#include "blueprint/blueprint.h"

/* What is known of one node. */
struct digest {
    /* The texts are empty where the node has none. A root has neither an id nor a name here. */
    const char *type, *id, *name;
    const char *callee; /* For a subtree node, the name of the tree in it. */
    /* A hash of the node's type, and for a subtree node of the tree that it names. */
    uint64_t kind;
    /* A hash of the parameters that the node is given. The root's takes in all keys. */
    uint64_t params;
    /* A hash of the words in those parameters, which retuning leaves alone. It is 0 if there are
     * none, and UNKNOWN_WORDS if a snapshot does not tell. */
    uint64_t words;
    uint64_t watched; /* A hash of the keys that the node watches, or 0. */
    uint32_t child_count;
    bool is_subtree, is_built_in;
    /* bosk_complete_digests() works out the remaining fields, so snapshots leave them out. */
    uint64_t whole; /* A hash of the node and all below it. */
    /* The parent's index, the node's position among its siblings, and the index after its last
     * descendant. */
    uint32_t parent, position, end;
};

#define UNKNOWN_WORDS UINT64_MAX

/* A name that stands for one of a blueprint's keys. */
struct name_in_use {
    bosk_key key;        /* The name in the scope where it is used. */
    uint32_t held_scope; /* The scope that holds the key. */
};

/* Returns whether a name is one that a tree declares with a wider scope than its own. */
static inline bool is_alias(const struct name_in_use *name) {
    return scope_of(name->key) != name->held_scope;
}

struct summary {
    struct digest *digests;    /* There is a digest for each node, depth first. */
    struct name_in_use *names; /* There is a name for each key, and then one for each alias. */
    uint32_t node_count, name_count;
    /* A snapshot's summaries lack the remaining fields. */
    uint64_t fingerprint; /* A hash of the blueprint's name, play mode, nodes and overrides. */
    /* The nodes that can have a verdict or described state, by index. */
    const struct node **stateful_nodes;
    uint32_t stateful_count;
    const struct partial_state *partial_state; /* It is NULL until snapshot/partial.c needs it. */
};

/* Gives a blueprint its summary, unless it has one. Returns false without memory. */
bool bosk_need_summary(bosk_forest *forest, const struct blueprint *blueprint);
/* Works out each digest's derived fields. Returns false if the child counts make no tree within the
 * limits. */
bool bosk_complete_digests(struct digest *digests, uint32_t count);

/* Returns a hash of a slot's scope and of this name for it, for the nodes that watch it. */
uint64_t bosk_hash_watched(const struct blueprint *blueprint, const struct slot *slot,
                           const char *name);

#endif
