/* Judges the parents in a pairing by the nodes below them. */
#include "state/pairs.h"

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

void bosk_pair_parents(struct pairing *pairing, enum evidence evidence) {
    pair_parents(pairing, pairing->tops[OLD], evidence);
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
void bosk_part_doubtful_decorators(struct pairing *pairing) {
    EACH_NODE(pairing, OLD, old) {
        const uint32_t fresh = pairing->items[OLD][old].partner;
        if (fresh == BOSK_NONE)
            continue;
        const bosk_type_def *def = &pairing->to->nodes[fresh].type->def;
        const struct digest *left = &pairing->digests[OLD][old];
        const struct digest *right = &pairing->digests[NEW][fresh];
        if (def->kind == BOSK_DECORATOR && remembers(&pairing->to->nodes[fresh]) &&
            left->whole != right->whole && !agree(left->id, right->id) &&
            !agree(left->name, right->name) && !has_kept_its_leaves(pairing, old, fresh))
            pairing->items[OLD][old].partner = pairing->items[NEW][fresh].partner = BOSK_NONE;
    }
}
