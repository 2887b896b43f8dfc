/* A matching says which nodes of one blueprint are which of another: a variant of it, or an edit.
 */
#ifndef BOSK_MATCH_H
#define BOSK_MATCH_H

#include "state/summary.h"

/* A key that an edit has given another scope. */
struct key_move {
    bosk_key key;            /* The key as the old blueprint held it. */
    const struct slot *slot; /* The key's new slot, or NULL for a private key that nothing names. */
};

/* The slots of one name that only one of the two blueprints has. */
struct unmatched {
    uint32_t old_count, new_count;
    const struct slot *slot; /* The last such slot of the new blueprint. */
};

/* The memory that finding key moves takes. It is kept, so that a reload that has been prepared
 * needs no more. */
struct key_search {
    ARRAY(struct unmatched) unmatched;
    struct map by_name; /* Maps a name to its unmatched slots. */
    struct map known;   /* The new slots that some old name leads to, by key. */
};

struct matching {
    const struct summary *from; /* The blueprint that a tree comes from. */
    const struct digest *old;   /* This is short for from->digests. */
    const struct blueprint *to;
    bool is_edit;                 /* The tree itself differs, and not only its overrides. */
    ARRAY(uint32_t) counterparts; /* Each old node's index in `to`, or BOSK_NONE. */
    ARRAY(uint32_t) old_indices;  /* Each new node's old index, or BOSK_NONE. */
    ARRAY(uint32_t) new_children; /* For each old node, what new_child_for() gives. */
    ARRAY(struct key_move) key_moves;
    struct map moves_by_key;
    struct key_search key_search;
};

/* The functions that make a matching reuse its memory, and return false without memory. */

/* Matches two blueprints of a forest, by way of any reloads that lie between them. */
bool bosk_match_versions(bosk_forest *forest, struct matching *matching,
                         const struct blueprint *from, const struct blueprint *to);
/* Matches a summary to a blueprint that may have been edited. If the counterparts are not given,
 * they are found. */
bool bosk_match_summary(bosk_forest *forest, struct matching *matching, const struct summary *from,
                        const struct blueprint *to, const uint32_t *counterparts);
void bosk_free_matching(struct environment *environment, struct matching *matching);

/* Finds only the counterparts that bosk_match_versions() would. */
void bosk_find_counterparts(const struct blueprint *from, const struct blueprint *to,
                            uint32_t *counterparts);
/* Returns a node's counterpart in a variant of its blueprint, or NULL. */
const struct node *bosk_same_node(const struct blueprint *variant, const struct node *node);

static inline const struct node *new_node(const struct matching *matching, uint32_t index) {
    return index == BOSK_NONE ? NULL : &matching->to->nodes[index];
}

/* Returns an old node's counterpart, or NULL if it has none. */
static inline const struct node *counterpart(const struct matching *matching, uint32_t old) {
    return new_node(matching, matching->counterparts.items[old]);
}

/* Returns a new node's old index, or BOSK_NONE. */
static inline uint32_t old_index_of(const struct matching *matching, const struct node *node) {
    return matching->old_indices.items[node->index];
}

/* Returns the child that replaces an old node under its parent's counterpart, or NULL. That may be
 * a new node around it. An only child is replaced by an only child, whatever that is. */
static inline const struct node *new_child_for(const struct matching *matching, uint32_t old) {
    return new_node(matching, matching->new_children.items[old]);
}

/* Returns whether a node's counterpart has the same children in the same order, and no more. */
bool bosk_has_same_children(const struct matching *matching, uint32_t old);
/* Returns a key with its private scope renumbered, or 0 if its owner is gone. */
bosk_key bosk_match_key(const struct matching *matching, bosk_key key);

/* key_moves.c */

/* Lists the key moves of a matching that has its counterparts. Returns false without memory. */
bool bosk_find_key_moves(bosk_forest *forest, struct matching *matching);
/* Returns a move of an old key, or NULL. */
const struct key_move *bosk_move_of_key(const struct matching *matching, bosk_key key);
/* Returns the slot that a name leads to from the scope that it has, or NULL. */
const struct slot *bosk_slot_seen_as(const bosk_forest *forest, const struct blueprint *blueprint,
                                     bosk_key key);

#endif
