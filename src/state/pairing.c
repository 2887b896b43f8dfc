/* Pairs the nodes of two versions of a tree, on the strongest evidence first. Nodes are paired only
 * where no other pairing is as likely, so a doubtful node starts afresh.
 *
 * Each use of a subtree is paired by itself, once its subtree node has been. Within it, subtree
 * nodes count as leaves. */
#include "state/pairing.h"

#include "base/hash.h"

#include <stdlib.h>

enum {
    OLD,
    NEW,
    MOST_ROUNDS = 8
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

/* Where a node's partner is looked for. A node's owner is its nearest paired ancestor. */
enum extent {
    AMONG_ALL,      /* Anywhere, if no other node is like the two, paired or not. */
    AMONG_UNPAIRED, /* Anywhere, if no other unpaired node is like the two. */
    UNDER_OWNER,    /* Under the owner's partner, if no other node there is like the two. */
    /* Between the same paired nodes. As many must be alike on each side, and they pair in order. */
    IN_GAP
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

static uint32_t next_node(const struct pairing *pairing, int side, uint32_t node) {
    const struct digest *digest = &pairing->digests[side][node];
    return digest->is_subtree ? digest->end : node + 1;
}

/* Goes through the nodes that are being paired on one side, parents first. */
#define EACH_NODE(pairing, side, node) \
    for (uint32_t node = (pairing)->tops[side] + 1; \
         (node) < (pairing)->digests[side][(pairing)->tops[side]].end; \
         (node) = next_node((pairing), (side), (node)))

static bool is_paired(const struct pairing *pairing, int side, uint32_t node) {
    return pairing->items[side][node].partner != BOSK_NONE;
}

static bool is_leaf(const struct digest *digest) {
    return digest->child_count == 0 || digest->is_subtree;
}

static bool differ(const char *left, const char *right) {
    return *left && *right && strcmp(left, right) != 0;
}

static bool agree(const char *left, const char *right) {
    return *left && strcmp(left, right) == 0;
}

/* A label may be added or removed, but another id, or else another name, means another node. */
static bool can_pair(const struct pairing *pairing, uint32_t old, uint32_t fresh) {
    const struct digest *left = &pairing->digests[OLD][old];
    const struct digest *right = &pairing->digests[NEW][fresh];
    return !is_paired(pairing, OLD, old) && !is_paired(pairing, NEW, fresh) &&
           left->kind == right->kind && left->is_subtree == right->is_subtree &&
           (agree(left->id, right->id) ||
            (!differ(left->id, right->id) && !differ(left->name, right->name)));
}

static void pair(struct pairing *pairing, uint32_t old, uint32_t fresh) {
    if (!can_pair(pairing, old, fresh))
        return;
    pairing->items[OLD][old].partner = fresh;
    pairing->items[NEW][fresh].partner = old;
    pairing->pair_count++;
}

/* Pairs two nodes of the same structure, and their descendants. */
static void pair_deeply(struct pairing *pairing, uint32_t old, uint32_t fresh) {
    const uint32_t ends[] = {pairing->digests[OLD][old].end, pairing->digests[NEW][fresh].end};
    for (; old < ends[OLD] && fresh < ends[NEW];
         old = next_node(pairing, OLD, old), fresh = next_node(pairing, NEW, fresh))
        pair(pairing, old, fresh);
}

/* Pairs two branches node for node, with what is in their subtrees, if nothing in them differs.
 * Returns whether nothing does. */
static bool pair_if_unchanged(struct pairing *pairing, uint32_t old, uint32_t fresh) {
    const struct digest *left = &pairing->digests[OLD][old];
    const struct digest *right = &pairing->digests[NEW][fresh];
    /* The sizes are compared too, since a forged snapshot can have any hash. */
    if (left->whole != right->whole || left->end - old != right->end - fresh)
        return false;
    for (uint32_t i = 0; i < left->end - old; i++)
        pair(pairing, old + i, fresh + i);
    return true;
}

static void hash_deeply(const struct digest *digests, struct item *items, uint32_t count) {
    for (uint32_t node = count; node-- > 0;) {
        const struct digest *digest = &digests[node];
        uint64_t *hashes = items[node].deep_hashes;
        hashes[IN_CONTENT] = mix(digest->kind, digest->params);
        hashes[IN_WORDS] = mix(digest->kind, digest->words);
        hashes[IN_ALL] =
            bosk_mix_string(bosk_mix_string(hashes[IN_CONTENT], digest->id), digest->name);
        for (uint32_t child = node + 1; !is_leaf(digest) && child < digest->end;
             child = digests[child].end) {
            for (enum likeness way = IN_ALL; way <= IN_WORDS; way++)
                hashes[way] = mix(hashes[way] + 1, items[child].deep_hashes[way]);
            items[node].children += items[child].deep_hashes[IN_CONTENT];
        }
        items[node].partner = items[node].proposal = BOSK_NONE;
    }
}

/* Returns what a node shares with those that are like it in one way, or 0 if none can be. */
static uint64_t key_of(const struct pairing *pairing, int side, uint32_t node, enum likeness way) {
    const struct digest *digest = &pairing->digests[side][node];
    switch (way) {
    case IN_ID:
        return *digest->id ? bosk_mix_string(digest->kind, digest->id) : 0;
    case IN_NAME:
        return *digest->name ? bosk_mix_string(digest->kind, digest->name) : 0;
    case IN_PARAMS:
        return is_leaf(digest) ? 0 : mix(digest->kind, digest->params);
    case IN_KIND:
        return mix(digest->kind, is_leaf(digest) ? digest->words : 0) | 1;
    case IN_KIND_ALONE:
        return digest->kind | 1;
    case AS_EXTRACTED:
    case AS_INLINED:
        if ((side == NEW) != (way == AS_EXTRACTED))
            return digest->whole;
        return digest->is_subtree ? digest[1].whole : 0;
    default: /* A leaf without words has only its kind left to go by. */
        return way == IN_WORDS && digest->child_count == 0 && !digest->words
                   ? 0
                   : pairing->items[side][node].deep_hashes[way];
    }
}

static int compare_entries(const void *left_entry, const void *right_entry) {
    const struct entry_in_order *left = left_entry;
    const struct entry_in_order *right = right_entry;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    if (left->side != right->side)
        return left->side < right->side ? -1 : 1;
    return (left->node > right->node) - (left->node < right->node);
}

static void sort_entries(const struct pairing *pairing, uint32_t count) {
    qsort(pairing->entries, count, sizeof *pairing->entries, compare_entries);
}

/* Returns the end of the sorted entries that have the same key as the one at `first`. */
static uint32_t end_of_group(const struct pairing *pairing, uint32_t first, uint32_t count) {
    uint32_t end = first;
    while (end < count && pairing->entries[end].key == pairing->entries[first].key)
        end++;
    return end;
}

static uint32_t owner_of(const struct pairing *pairing, int side, uint32_t node) {
    do
        node = pairing->digests[side][node].parent;
    while (!is_paired(pairing, side, node));
    return node;
}

static uint32_t old_index(const struct pairing *pairing, int side, uint32_t paired) {
    return side == OLD ? paired : pairing->items[NEW][paired].partner;
}

/* Makes anchors of the most of one owner's paired nodes that are in the same order on both sides.
 */
static void keep_anchors(struct pairing *pairing, const struct entry_in_order *nodes,
                         uint32_t count) {
    struct item *items = pairing->items[OLD];
    uint32_t *ends = pairing->run_ends; /* For each length, the best last node of such a run. */
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = 0;
        for (uint32_t high = longest; low < high;) {
            const uint32_t middle = (low + high) / 2;
            if (items[nodes[ends[middle]].node].partner < items[nodes[i].node].partner)
                low = middle + 1;
            else
                high = middle;
        }
        pairing->run_links[i] = low > 0 ? ends[low - 1] : BOSK_NONE;
        ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = ends[longest - 1]; i != BOSK_NONE; i = pairing->run_links[i])
        items[nodes[i].node].is_anchor = true;
}

static void find_anchors(struct pairing *pairing) {
    struct item *const *items = pairing->items;
    uint32_t count = 0;
    EACH_NODE(pairing, OLD, node) {
        struct item *item = &items[OLD][node];
        item->is_anchor = false;
        if (item->partner != BOSK_NONE &&
            items[OLD][item->owner].partner == items[NEW][item->partner].owner)
            pairing->entries[count++] = (struct entry_in_order){item->owner, OLD, node};
    }
    sort_entries(pairing, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = end_of_group(pairing, first, count);
        keep_anchors(pairing, pairing->entries + first, end - first);
    }
}

static void find_gaps(struct pairing *pairing) {
    for (int side = OLD; side <= NEW; side++) {
        struct item *items = pairing->items[side];
        EACH_NODE(pairing, side, node) {
            const uint32_t parent = pairing->digests[side][node].parent;
            items[node].owner = is_paired(pairing, side, parent) ? parent : items[parent].owner;
        }
    }
    find_anchors(pairing);
    for (int side = OLD; side <= NEW; side++) {
        struct item *items = pairing->items[side];
        items[pairing->tops[side]].latest_gap = 2 * pairing->tops[OLD];
        EACH_NODE(pairing, side, node) {
            struct item *owner = &items[items[node].owner];
            if (!is_paired(pairing, side, node)) {
                items[node].gap = owner->latest_gap;
                pairing->gap_changes[items[node].gap] = 0;
                continue;
            }
            const uint32_t old = old_index(pairing, side, node);
            items[node].latest_gap = 2 * old;
            if (pairing->items[OLD][old].is_anchor)
                owner->latest_gap = 2 * old + 1;
        }
    }
}

/* Lists the nodes that may be paired in one way, with those that are alike and in range together.
 */
static uint32_t list_candidates(struct pairing *pairing, enum likeness way, enum extent extent) {
    uint32_t count = 0;
    if (extent >= UNDER_OWNER)
        find_gaps(pairing);
    for (int side = OLD; side <= NEW; side++) {
        EACH_NODE(pairing, side, node) {
            const struct item *item = &pairing->items[side][node];
            const bool counts = extent == AMONG_ALL || item->partner == BOSK_NONE;
            const uint64_t key = counts ? key_of(pairing, side, node, way) : 0;
            if (!key)
                continue;
            const uint32_t within = extent == IN_GAP        ? item->gap
                                    : extent == UNDER_OWNER ? old_index(pairing, side, item->owner)
                                                            : 0;
            pairing->entries[count++] =
                (struct entry_in_order){mix(key, within), (uint32_t)side, node};
        }
    }
    sort_entries(pairing, count);
    return count;
}

static bool is_weak(enum likeness way) {
    return way == IN_KIND || way == IN_KIND_ALONE;
}

static void propose(struct pairing *pairing, enum likeness way, enum extent extent) {
    const struct entry_in_order *entries = pairing->entries;
    const uint32_t count = list_candidates(pairing, way, extent);
    for (uint32_t first = 0, end; first < count; first = end) {
        end = end_of_group(pairing, first, count);
        uint32_t olds = 0;
        while (first + olds < end && entries[first + olds].side == OLD)
            olds++;
        const uint32_t news = end - first - olds;
        if (is_weak(way) && olds != news)
            pairing->gap_changes[pairing->items[entries[first].side][entries[first].node].gap] |=
                olds > news ? LOST_A_KIND : GAINED_A_KIND;
        for (uint32_t i = 0; olds == news && (olds == 1 || extent == IN_GAP) && i < olds; i++)
            pairing->items[OLD][entries[first + i].node].proposal = entries[first + olds + i].node;
    }
}

/* A gap that has both lost and gained was rewritten, so a shared kind there proves nothing. Nor is
 * a leaf the same if its words have been replaced by others. */
static bool is_doubtful(const struct pairing *pairing, enum likeness way, uint32_t old,
                        uint32_t fresh) {
    const uint64_t words = pairing->digests[OLD][old].words;
    return pairing->gap_changes[pairing->items[OLD][old].gap] == (LOST_A_KIND | GAINED_A_KIND) ||
           (way == IN_KIND_ALONE && words != UNKNOWN_WORDS &&
            (words == 0) == (pairing->digests[NEW][fresh].words == 0));
}

static void find_places(struct pairing *pairing) {
    propose(pairing, IN_WORDS, AMONG_ALL);
    EACH_NODE(pairing, OLD, old) {
        struct item *item = &pairing->items[OLD][old];
        if (item->proposal != BOSK_NONE)
            item->has_own_words = pairing->items[NEW][item->proposal].has_own_words = true;
        item->proposal = BOSK_NONE;
    }
    for (int side = OLD; side <= NEW; side++) {
        const struct digest *digests = pairing->digests[side];
        struct item *items = pairing->items[side];
        EACH_NODE(pairing, side, node) {
            uint64_t place =
                items[node].has_own_words ? items[node].deep_hashes[IN_WORDS] : items[node].place;
            uint64_t words = 0;
            for (uint32_t child = node + 1;
                 place && !is_leaf(&digests[node]) && child < digests[node].end;
                 child = digests[child].end) {
                place = items[child].deep_hashes[IN_WORDS] == words ? place : mix(place, 1) | 1;
                words = items[child].deep_hashes[IN_WORDS];
                items[child].place = place;
            }
        }
    }
}

/* Retuning can give a node the numbers that another had. So two nodes are not taken for one that
 * has moved if the place of either is still there, unless siblings have only changed places. */
static bool may_be_retuned(const struct pairing *pairing, uint32_t old, uint32_t fresh) {
    const struct item *left = &pairing->items[OLD][old];
    const struct item *right = &pairing->items[NEW][fresh];
    const struct item *parents[] = {&pairing->items[OLD][pairing->digests[OLD][old].parent],
                                    &pairing->items[NEW][pairing->digests[NEW][fresh].parent]};
    const bool is_reordering = parents[OLD]->children == parents[NEW]->children &&
                               parents[OLD]->place == parents[NEW]->place;
    const struct digest *digests[] = {&pairing->digests[OLD][old], &pairing->digests[NEW][fresh]};
    return left->place != right->place && !left->has_own_words && !is_reordering &&
           !agree(digests[OLD]->name, digests[NEW]->name);
}

/* Pairs the nodes that are alike in one way. */
static void pair_alike(struct pairing *pairing, enum likeness way, enum extent extent) {
    propose(pairing, way, extent);
    EACH_NODE(pairing, OLD, old) {
        struct item *item = &pairing->items[OLD][old];
        const uint32_t fresh = item->proposal;
        item->proposal = BOSK_NONE;
        if (fresh == BOSK_NONE)
            continue;
        if ((is_weak(way) && is_doubtful(pairing, way, old, fresh)) ||
            (way <= IN_CONTENT && may_be_retuned(pairing, old, fresh)))
            continue;
        /* The pairs that this pass has made above the two nodes may have parted them. */
        if (extent >= UNDER_OWNER && pairing->items[OLD][owner_of(pairing, OLD, old)].partner !=
                                         owner_of(pairing, NEW, fresh))
            continue;
        if (way >= AS_EXTRACTED) {
            pair_if_unchanged(pairing, old + (way == AS_INLINED), fresh + (way == AS_EXTRACTED));
        } else if (way > IN_WORDS) {
            pair(pairing, old, fresh);
        } else if (can_pair(pairing, old, fresh)) {
            pair_deeply(pairing, old, fresh);
        }
    }
}

/* Returns the unpaired node of an old parent's kind that holds its children, or BOSK_NONE. The
 * entries are the witnesses of those children, in order. Of several such nodes above one another,
 * it takes the one with most of the children, and then one with the same parameters. */
static uint32_t find_new_parent(const struct pairing *pairing, uint32_t old, uint32_t count,
                                enum evidence evidence) {
    const struct digest *digest = &pairing->digests[OLD][old];
    const struct digest *outer = &pairing->digests[OLD][digest->parent];
    const struct digest *digests = pairing->digests[NEW];
    const bool outer_is_free = !is_paired(pairing, OLD, digest->parent);
    const uint32_t needed = (evidence == SURVIVING_CHILDREN ? count : digest->child_count) / 2 + 1;
    uint32_t best = BOSK_NONE;
    uint32_t best_score = 0;
    for (uint32_t above = digests[pairing->entries[count / 2].node].parent;
         !is_paired(pairing, NEW, above); above = digests[above].parent) {
        /* A node that looks more like the old parent's own parent is left for that one. */
        const bool has_same_params = digests[above].params == digest->params;
        if (outer_is_free && digests[above].kind == outer->kind &&
            (best != BOSK_NONE || (outer->kind == digest->kind && !has_same_params &&
                                   digests[above].params == outer->params)))
            break;
        uint32_t held = 0;
        for (uint32_t i = 0; i < count && digests[above].kind == digest->kind; i++)
            held += pairing->entries[i].node - above < digests[above].end - above;
        if (held >= needed && 2 * held + has_same_params > best_score &&
            can_pair(pairing, old, above)) {
            best = above;
            best_score = 2 * held + has_same_params;
        }
    }
    return best;
}

/* Pairs the parents below an old node by where their children have gone, deepest first. */
static void pair_parents(struct pairing *pairing, uint32_t old, enum evidence evidence) {
    const struct digest *digests = pairing->digests[OLD];
    struct item *items = pairing->items[OLD];
    const bool has_children = old == pairing->tops[OLD] || !is_leaf(&digests[old]);
    const uint32_t end = has_children ? digests[old].end : old;
    uint32_t count = 0;
    for (uint32_t child = old + 1; child < end; child = digests[child].end)
        pair_parents(pairing, child, evidence);
    items[old].witness = items[old].partner;
    for (uint32_t child = old + 1; child < end && !is_paired(pairing, OLD, old);
         child = digests[child].end)
        if (items[child].witness != BOSK_NONE)
            pairing->entries[count++] = (struct entry_in_order){.node = items[child].witness};
    if (count == 0 || (evidence == MOST_CHILDREN && 2 * count <= digests[old].child_count))
        return;
    sort_entries(pairing, count);
    const uint32_t fresh = find_new_parent(pairing, old, count, evidence);
    if (fresh != BOSK_NONE)
        pair(pairing, old, fresh);
    items[old].witness = fresh != BOSK_NONE ? fresh : pairing->entries[count / 2].node;
}

static void pair_by_children(struct pairing *pairing) {
    pair_parents(pairing, pairing->tops[OLD], MOST_CHILDREN);
}

static void pair_by_place(struct pairing *pairing) {
    static const enum likeness ways[] = {IN_ALL,    IN_CONTENT, IN_WORDS,
                                         IN_PARAMS, IN_KIND,    IN_KIND_ALONE};
    pair_alike(pairing, IN_NAME, UNDER_OWNER);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const uint32_t before = pairing->pair_count;
        pair_alike(pairing, ways[i], IN_GAP);
        if (pairing->pair_count > before)
            pair_by_children(pairing);
    }
}

static uint32_t count_leaves(const struct pairing *pairing, int side, uint32_t top) {
    uint32_t count = 0;
    for (uint32_t node = top + 1; node < pairing->digests[side][top].end;
         node = next_node(pairing, side, node))
        count += is_leaf(&pairing->digests[side][node]);
    return count;
}

/* Returns whether most of the leaves below two paired nodes are paired with each other. */
static bool has_kept_its_leaves(const struct pairing *pairing, uint32_t old, uint32_t fresh) {
    const struct digest *const *digests = pairing->digests;
    uint32_t kept = 0;
    for (uint32_t node = old + 1; node < digests[OLD][old].end;
         node = next_node(pairing, OLD, node)) {
        const uint32_t partner = pairing->items[OLD][node].partner;
        kept +=
            is_leaf(&digests[OLD][node]) && partner > fresh && partner < digests[NEW][fresh].end;
    }
    return 2 * kept > count_leaves(pairing, OLD, old) ||
           2 * kept > count_leaves(pairing, NEW, fresh);
}

/* What a decorator such as `once` remembers is about its child. So its place alone does not show
 * that it is the same node. */
static void part_doubtful_decorators(struct pairing *pairing) {
    EACH_NODE(pairing, OLD, old) {
        const uint32_t fresh = pairing->items[OLD][old].partner;
        if (fresh == BOSK_NONE)
            continue;
        const bosk_type_def *def = &pairing->to->nodes[fresh].type->def;
        const struct digest *left = &pairing->digests[OLD][old];
        const struct digest *right = &pairing->digests[NEW][fresh];
        const bool remembers =
            def->lasting_state_size > 0 || has_hook(pairing->to->nodes[fresh].type, BOSK_ON_SAVE);
        if (def->kind == BOSK_DECORATOR && remembers && left->whole != right->whole &&
            !agree(left->id, right->id) && !agree(left->name, right->name) &&
            !has_kept_its_leaves(pairing, old, fresh))
            pairing->items[OLD][old].partner = pairing->items[NEW][fresh].partner = BOSK_NONE;
    }
}

static void pair_within_use(struct pairing *pairing) {
    find_places(pairing);
    pair_alike(pairing, IN_ID, AMONG_ALL);
    pair_alike(pairing, IN_ALL, AMONG_ALL);
    pair_by_children(pairing);
    pair_alike(pairing, IN_NAME, UNDER_OWNER);
    pair_alike(pairing, IN_CONTENT, AMONG_ALL);
    for (uint32_t round = 0, before = BOSK_NONE;
         round < MOST_ROUNDS && pairing->pair_count != before; round++) {
        before = pairing->pair_count;
        pair_by_children(pairing);
        pair_by_place(pairing);
        if (pairing->pair_count != before)
            continue;
        pair_parents(pairing, pairing->tops[OLD], SURVIVING_CHILDREN);
        if (pairing->pair_count != before)
            continue;
        pair_alike(pairing, IN_ALL, AMONG_UNPAIRED);
        pair_alike(pairing, IN_CONTENT, AMONG_UNPAIRED);
    }
    pair_alike(pairing, AS_EXTRACTED, AMONG_UNPAIRED);
    pair_alike(pairing, AS_INLINED, AMONG_UNPAIRED);
    part_doubtful_decorators(pairing);
}

static void pair_uses(struct pairing *pairing, uint32_t old_count) {
    pairing->items[OLD]->partner = pairing->items[NEW]->partner = 0;
    for (uint32_t old = 0; old < old_count;) {
        const struct digest *digest = &pairing->digests[OLD][old];
        const uint32_t fresh = pairing->items[OLD][old].partner;
        if (fresh == BOSK_NONE || (old > 0 && !digest->is_subtree)) {
            old++;
        } else if (pair_if_unchanged(pairing, old + 1, fresh + 1)) {
            old = digest->end;
        } else {
            pairing->tops[OLD] = old++;
            pairing->tops[NEW] = fresh;
            pair_within_use(pairing);
        }
    }
}

bool bosk_pair_nodes(const struct summary *old, const struct blueprint *to,
                     uint32_t *counterparts) {
    struct arena scratch = {.environment = to->arena.environment};
    const size_t counts[] = {old->node_count, to->node_count};
    struct pairing pairing = {
        to,
        {old->digests, to->summary->digests},
        {bosk_arena_take(&scratch, counts[OLD] * sizeof(struct item)),
         bosk_arena_take(&scratch, counts[NEW] * sizeof(struct item))},
        .entries =
            bosk_arena_take(&scratch, (counts[OLD] + counts[NEW]) * sizeof(struct entry_in_order)),
        .run_ends = bosk_arena_take(&scratch, counts[OLD] * sizeof(uint32_t)),
        .run_links = bosk_arena_take(&scratch, counts[OLD] * sizeof(uint32_t)),
        .gap_changes = bosk_arena_take(&scratch, 2 * counts[OLD])};
    const bool has_memory = pairing.items[OLD] && pairing.items[NEW] && pairing.entries &&
                            pairing.run_ends && pairing.run_links && pairing.gap_changes;
    if (has_memory) {
        hash_deeply(pairing.digests[OLD], pairing.items[OLD], old->node_count);
        hash_deeply(pairing.digests[NEW], pairing.items[NEW], to->node_count);
        pair_uses(&pairing, old->node_count);
        for (uint32_t i = 0; i < old->node_count; i++)
            counterparts[i] = pairing.items[OLD][i].partner;
        counterparts[0] = old->digests->kind == to->summary->digests->kind ? 0 : BOSK_NONE;
    }
    bosk_arena_free(&scratch);
    return has_memory;
}
