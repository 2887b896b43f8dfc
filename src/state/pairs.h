/* What the steps of a pairing share: see pairing.c. */
#ifndef BOSK_STATE_PAIRS_H
#define BOSK_STATE_PAIRS_H

#include "state/summary.h"

#include <stdlib.h>

/* The two sides of a pairing. */
enum {
    OLD,
    NEW
};

/* The ways in which two nodes of one kind can be alike. The first three take in all descendants. */
enum likeness {
    IN_ALL,
    IN_CONTENT, /* They differ at most in ids and names. */
    IN_WORDS,   /* They differ at most in ids, names and numbers. */
    IN_ID,
    IN_NAME,
    IN_PARAMS,     /* They are parents with the same parameters. */
    IN_KIND,       /* They are parents, or leaves with the same words. */
    IN_KIND_ALONE, /* One of them has no words, or none that are known. */
    AS_EXTRACTED,  /* The old node is the whole tree that the new one uses. */
    AS_INLINED     /* The new node is the whole tree that the old one used. */
};

/* What shows that two parents are the same node. */
enum evidence {
    MOST_CHILDREN,     /* The new one has more than half of the old one's children. */
    SURVIVING_CHILDREN /* It has more than half of those that are still in the tree. */
};

/* What the pairing has found out about one node. */
struct item {
    uint64_t deep_hashes[IN_WORDS + 1];
    /* Inside a branch whose words are unchanged, a hash of the node's place there; or else 0. Alike
     * siblings in a row share one place. */
    uint64_t place;
    uint64_t children;  /* A hash of the content of the node's children, whatever their order. */
    bool has_own_words; /* Just one node on each side has the same words in it as this one. */
    uint32_t partner, owner;
    /* A gap is twice the old index of its owner, or 1 more than twice that of the anchor before it.
     */
    uint32_t gap;
    uint32_t latest_gap; /* For an owner, the gap that its next unpaired node is in. */
    uint32_t proposal;   /* For an old node, the partner that the present pass has found. */
    uint32_t witness;    /* For an unpaired old node, the partner of one of its descendants. */
    bool is_anchor;      /* The node is paired, and has kept its order under its owner. */
};

/* The kinds of change that a gap has seen. */
enum {
    LOST_A_KIND = 1,
    GAINED_A_KIND = 2
};

/* A node in a list that is sorted to bring equal keys together. */
struct entry_in_order {
    uint64_t key;
    uint32_t side, node;
};

struct pairing {
    const struct blueprint *to;
    const struct digest *digests[2];
    struct item *items[2];
    uint32_t tops[2]; /* The roots, or the subtree nodes, whose descendants are being paired. */
    struct entry_in_order *entries;
    uint32_t *run_ends, *run_links; /* The work space of keep_anchors(). */
    uint8_t *gap_changes;
    uint32_t pair_count;
};

static inline uint32_t next_node(const struct pairing *pairing, int side, uint32_t node) {
    const struct digest *digest = &pairing->digests[side][node];
    return digest->is_subtree ? digest->end : node + 1;
}

/* Goes through the nodes that are being paired on one side, parents first. */
#define EACH_NODE(pairing, side, node) \
    for (uint32_t node = (pairing)->tops[side] + 1; \
         (node) < (pairing)->digests[side][(pairing)->tops[side]].end; \
         (node) = next_node((pairing), (side), (node)))

static inline bool is_paired(const struct pairing *pairing, int side, uint32_t node) {
    return pairing->items[side][node].partner != BOSK_NONE;
}

static inline bool is_leaf(const struct digest *digest) {
    return digest->child_count == 0 || digest->is_subtree;
}

static inline bool differ(const char *left, const char *right) {
    return *left && *right && strcmp(left, right) != 0;
}

static inline bool agree(const char *left, const char *right) {
    return *left && strcmp(left, right) == 0;
}

/* A label may be added or removed, but another id, or else another name, means another node. */
static inline bool can_pair(const struct pairing *pairing, uint32_t old, uint32_t fresh) {
    const struct digest *left = &pairing->digests[OLD][old];
    const struct digest *right = &pairing->digests[NEW][fresh];
    return !is_paired(pairing, OLD, old) && !is_paired(pairing, NEW, fresh) &&
           left->kind == right->kind && left->is_subtree == right->is_subtree &&
           (agree(left->id, right->id) ||
            (!differ(left->id, right->id) && !differ(left->name, right->name)));
}

static inline void pair(struct pairing *pairing, uint32_t old, uint32_t fresh) {
    if (!can_pair(pairing, old, fresh))
        return;
    pairing->items[OLD][old].partner = fresh;
    pairing->items[NEW][fresh].partner = old;
    pairing->pair_count++;
}

static inline int compare_entries(const void *left_entry, const void *right_entry) {
    const struct entry_in_order *left = left_entry;
    const struct entry_in_order *right = right_entry;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    if (left->side != right->side)
        return left->side < right->side ? -1 : 1;
    return (left->node > right->node) - (left->node < right->node);
}

static inline void sort_entries(const struct pairing *pairing, uint32_t count) {
    qsort(pairing->entries, count, sizeof *pairing->entries, compare_entries);
}

/* Returns the end of the sorted entries that have the same key as the one at `first`. */
static inline uint32_t end_of_group(const struct pairing *pairing, uint32_t first, uint32_t count) {
    uint32_t end = first;
    while (end < count && pairing->entries[end].key == pairing->entries[first].key)
        end++;
    return end;
}

static inline uint32_t old_index(const struct pairing *pairing, int side, uint32_t paired) {
    return side == OLD ? paired : pairing->items[NEW][paired].partner;
}

/* gaps.c */

/* Gives each node its owner, and each unpaired node its gap. */
void bosk_find_gaps(struct pairing *pairing);

/* parents.c */

/* Pairs parents by where their children have gone. */
void bosk_pair_parents(struct pairing *pairing, enum evidence evidence);
/* Parts the decorators with lasting state that have been paired over other children. */
void bosk_part_doubtful_decorators(struct pairing *pairing);

#endif
