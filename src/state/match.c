/* Makes matchings, and answers questions about them. */
#include "state/match.h"

#include "bosk/blueprint.h"
#include "bosk/reload.h"
#include "catalog/catalog.h"
#include "state/pairing.h"

/* Variants of one blueprint share all but what is in their slots. */
const struct node *bosk_same_node(const struct blueprint *variant, const struct node *node) {
    const struct node *parent = node->parent ? bosk_same_node(variant, node->parent) : NULL;
    const struct node *same = parent ? parent->children[node->position] : variant->nodes;
    return (parent || !node->parent) && same->facts->origin == node->facts->origin ? same : NULL;
}

void bosk_find_counterparts(const struct blueprint *from, const struct blueprint *to,
                            uint32_t *counterparts) {
    for (uint32_t i = 0; i < from->node_count; i++) {
        const struct blueprint *version = from;
        uint32_t index = i;
        for (; index != BOSK_NONE && has_reloaded(version, to); version = version->successor)
            index = version->counterparts[index];
        const struct node *same =
            index == BOSK_NONE ? NULL : bosk_same_node(to, &version->nodes[index]);
        counterparts[i] = version == to ? index : same ? same->index : BOSK_NONE;
    }
}

/* Returns the child of `parent` that is an old node, or that a wrapping or an unwrapping has put in
 * its place; or BOSK_NONE. */
static uint32_t find_new_child(const struct matching *matching, const struct node *parent,
                               uint32_t old) {
    const struct digest *digests = matching->old;
    if (parent->child_count == 1 && digests[digests[old].parent].child_count == 1)
        return parent->children[0]->index;
    while (!counterpart(matching, old) && digests[old].child_count == 1)
        old++;
    const struct node *node = counterpart(matching, old);
    while (node && node->parent != parent) {
        node = node->parent;
        if (node && old_index_of(matching, node) != BOSK_NONE)
            return BOSK_NONE;
    }
    return node ? node->index : BOSK_NONE;
}

static bool find_new_children(struct environment *environment, struct matching *matching) {
    const uint32_t count = matching->from->node_count;
    /* The array's second part counts the old nodes that each new node would replace. */
    if (!RESERVE(environment, matching->new_children, count + matching->to->node_count))
        return false;
    uint32_t *children = matching->new_children.items;
    uint32_t *claims = memset(children + count, 0, matching->to->node_count * sizeof *claims);
    children[0] = BOSK_NONE;
    for (uint32_t old = 1; old < count; old++) {
        const uint32_t above = matching->old[old].parent;
        const struct node *parent = above ? counterpart(matching, above) : matching->to->nodes;
        children[old] = parent ? find_new_child(matching, parent, old) : BOSK_NONE;
        if (children[old] != BOSK_NONE)
            claims[children[old]]++;
    }
    for (uint32_t old = 1; old < count; old++)
        if (children[old] != BOSK_NONE && claims[children[old]] > 1)
            children[old] = BOSK_NONE;
    return true;
}

static bool begin_matching(bosk_forest *forest, struct matching *matching,
                           const struct summary *from, const struct blueprint *to) {
    matching->from = from;
    matching->old = from->digests;
    matching->to = to;
    return bosk_need_summary(forest, to) &&
           RESERVE(&forest->environment, matching->counterparts, from->node_count) &&
           RESERVE(&forest->environment, matching->old_indices, to->node_count);
}

/* Works out all that follows from the counterparts. */
static bool end_matching(bosk_forest *forest, struct matching *matching) {
    memset(matching->old_indices.items, 0xFF, matching->to->node_count * sizeof(uint32_t));
    for (uint32_t old = 0; old < matching->from->node_count; old++)
        if (counterpart(matching, old))
            matching->old_indices.items[matching->counterparts.items[old]] = old;
    matching->key_moves.count = 0;
    bosk_map_empty(&matching->moves_by_key);
    return find_new_children(&forest->environment, matching) &&
           (!matching->is_edit || bosk_find_key_moves(forest, matching));
}

bool bosk_match_versions(bosk_forest *forest, struct matching *matching,
                         const struct blueprint *from, const struct blueprint *to) {
    if (!bosk_need_summary(forest, from) || !begin_matching(forest, matching, from->summary, to))
        return false;
    matching->is_edit = has_reloaded(from, to);
    bosk_find_counterparts(from, to, matching->counterparts.items);
    return end_matching(forest, matching);
}

bool bosk_match_summary(bosk_forest *forest, struct matching *matching, const struct summary *from,
                        const struct blueprint *to, const uint32_t *counterparts) {
    if (!begin_matching(forest, matching, from, to))
        return false;
    matching->is_edit = from->digests->whole != to->summary->digests->whole;
    if (counterparts)
        memcpy(matching->counterparts.items, counterparts, from->node_count * sizeof *counterparts);
    return (counterparts || bosk_pair_nodes(from, to, matching->counterparts.items)) &&
           end_matching(forest, matching);
}

void bosk_free_matching(struct environment *environment, struct matching *matching) {
    bosk_release(environment, matching->counterparts.items);
    bosk_release(environment, matching->old_indices.items);
    bosk_release(environment, matching->new_children.items);
    bosk_release(environment, matching->key_moves.items);
    bosk_map_free(environment, &matching->moves_by_key);
    bosk_release(environment, matching->key_search.unmatched.items);
    bosk_map_free(environment, &matching->key_search.by_name);
    bosk_map_free(environment, &matching->key_search.known);
}

bosk_status bosk_match_nodes(bosk_forest *forest, bosk_blueprint from, bosk_blueprint to,
                             uint32_t *indices) {
    const struct tree_pool *old = bosk_find_in_use(forest, from);
    const struct tree_pool *fresh = old ? bosk_find_in_use(forest, to) : NULL;
    if (!fresh)
        return BOSK_STALE;
    bosk_find_counterparts(old->blueprint, fresh->blueprint, indices);
    return BOSK_OK;
}

bosk_status bosk_match_reloaded(bosk_forest *forest, bosk_blueprint from, bosk_blueprint to,
                                uint32_t *indices, uint32_t count) {
    const struct tree_pool *old = bosk_find_version(forest, from);
    const struct tree_pool *fresh = old ? bosk_find_in_use(forest, to) : NULL;
    if (!fresh)
        return BOSK_STALE;
    if (count != old->blueprint->node_count)
        return bosk_fail(
            &forest->environment, BOSK_BAD_ARGUMENT, "blueprint %s had %u nodes, not %u",
            QUOTE(old->blueprint->nodes->facts->name), old->blueprint->node_count, count);
    bosk_find_counterparts(old->blueprint, fresh->blueprint, indices);
    return BOSK_OK;
}

bool bosk_has_same_children(const struct matching *matching, uint32_t old) {
    const struct digest *digests = matching->old;
    for (uint32_t child = old + 1; child < digests[old].end; child = digests[child].end) {
        const struct node *new_child = new_child_for(matching, child);
        if (!new_child || new_child->position != digests[child].position)
            return false;
    }
    return counterpart(matching, old)->child_count == digests[old].child_count;
}

bosk_key bosk_match_key(const struct matching *matching, bosk_key key) {
    if (scope_of(key) < SCOPE_PRIVATE)
        return key;
    uint32_t owner = owner_of_key(key);
    bool is_use = is_key_of_use(key);
    /* An override takes away the tree in a subtree node, which is the next node, with its keys. */
    uint32_t holder = owner + (is_use && !matching->is_edit);
    if (holder >= matching->from->node_count || !counterpart(matching, holder) ||
        !counterpart(matching, owner))
        return 0;
    owner = matching->counterparts.items[owner];
    return in_scope(key, is_use ? scope_of_use(owner) : scope_of_node(owner));
}
