/* Divides the unpaired nodes of a pairing into gaps, between paired nodes that have kept their
 * order. */
#include "state/pairs.h"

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

void bosk_find_gaps(struct pairing *pairing) {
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
