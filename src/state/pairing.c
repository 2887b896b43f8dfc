/* Pairs the nodes of two versions of a tree, on the strongest evidence first. Nodes are paired only
 * where no other pairing is as likely, so a doubtful node starts afresh.
 *
 * Each use of a subtree is paired by itself, once its subtree node has been. Within it, subtree
 * nodes count as leaves. */
#include "state/pairing.h"

#include "base/hash.h"
#include "state/pairs.h"

enum {
    MOST_ROUNDS = 8
};

/* Where a node's partner is looked for. A node's owner is its nearest paired ancestor. */
enum extent {
    AMONG_ALL,      /* Anywhere, if no other node is like the two, paired or not. */
    AMONG_UNPAIRED, /* Anywhere, if no other unpaired node is like the two. */
    UNDER_OWNER,    /* Under the owner's partner, if no other node there is like the two. */
    /* Between the same paired nodes. As many must be alike on each side, and they pair in order. */
    IN_GAP
};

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

static uint32_t owner_of(const struct pairing *pairing, int side, uint32_t node) {
    do
        node = pairing->digests[side][node].parent;
    while (!is_paired(pairing, side, node));
    return node;
}

/* Lists the nodes that may be paired in one way, with those that are alike and in range together.
 */
static uint32_t list_candidates(struct pairing *pairing, enum likeness way, enum extent extent) {
    uint32_t count = 0;
    if (extent >= UNDER_OWNER)
        bosk_find_gaps(pairing);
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

static void pair_by_place(struct pairing *pairing) {
    static const enum likeness ways[] = {IN_ALL,    IN_CONTENT, IN_WORDS,
                                         IN_PARAMS, IN_KIND,    IN_KIND_ALONE};
    pair_alike(pairing, IN_NAME, UNDER_OWNER);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        const uint32_t before = pairing->pair_count;
        pair_alike(pairing, ways[i], IN_GAP);
        if (pairing->pair_count > before)
            bosk_pair_parents(pairing, MOST_CHILDREN);
    }
}

static void pair_within_use(struct pairing *pairing) {
    find_places(pairing);
    pair_alike(pairing, IN_ID, AMONG_ALL);
    pair_alike(pairing, IN_ALL, AMONG_ALL);
    bosk_pair_parents(pairing, MOST_CHILDREN);
    pair_alike(pairing, IN_NAME, UNDER_OWNER);
    pair_alike(pairing, IN_CONTENT, AMONG_ALL);
    for (uint32_t round = 0, before = BOSK_NONE;
         round < MOST_ROUNDS && pairing->pair_count != before; round++) {
        before = pairing->pair_count;
        bosk_pair_parents(pairing, MOST_CHILDREN);
        pair_by_place(pairing);
        if (pairing->pair_count != before)
            continue;
        bosk_pair_parents(pairing, SURVIVING_CHILDREN);
        if (pairing->pair_count != before)
            continue;
        pair_alike(pairing, IN_ALL, AMONG_UNPAIRED);
        pair_alike(pairing, IN_CONTENT, AMONG_UNPAIRED);
    }
    pair_alike(pairing, AS_EXTRACTED, AMONG_UNPAIRED);
    pair_alike(pairing, AS_INLINED, AMONG_UNPAIRED);
    bosk_part_doubtful_decorators(pairing);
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
