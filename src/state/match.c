/* Matches the nodes of two blueprints. A node with an id is known by that, anywhere in its own
 * tree. Any other is known by its name and type among the children of its parent. Siblings that
 * share those are told apart by what is in them, so that adding one does not shift the rest. */
#include "state/match.h"

#include "base/hash.h"
#include "bosk/blueprint.h"
#include "bosk/reload.h"
#include "catalog/catalog.h"

/* Returns the index after the node's last descendant, or BOSK_NONE. */
static uint32_t complete(struct digest *digests, uint32_t count, uint32_t index, uint32_t depth) {
    struct digest *digest = &digests[index];
    digest->whole = mix(mix(digest->label, digest->params), digest->child_count);
    digest->end = index + 1;
    for (uint32_t position = 0; position < digest->child_count; position++) {
        uint32_t child = digest->end;
        if (child >= count || depth == BOSK_MAX_DEPTH)
            return BOSK_NONE;
        digests[child].parent = index;
        digests[child].position = position;
        digest->end = complete(digests, count, child, depth + 1);
        digest->whole = mix(digest->whole, digests[child].whole);
    }
    return digest->end;
}

bool bosk_complete_digests(struct digest *digests, uint32_t count) {
    return count > 1 && digests[0].child_count == 1 && complete(digests, count, 0, 0) == count;
}

static struct digest digest_of(const bosk_forest *forest, const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    struct digest digest = {.child_count = node->child_count,
                            .has_id = node->parent && *node->facts->id,
                            .is_subtree = node->type->plain.flow == FLOW_SUBTREE};
    uint64_t type =
        mix(mix(def->kind, bosk_is_host_type(forest, node->type->index)), digest.has_id);
    const char *known_by = digest.has_id ? node->facts->id : node->parent ? node->facts->name : "";
    digest.label = bosk_mix_string(bosk_mix_string(type, def->name), known_by);
    for (uint32_t i = 0; i < def->param_count; i++)
        digest.params = bosk_mix_value(digest.params, &node->facts->written[i]);
    return digest;
}

/* A mapping or a declaration can make the same text mean another key. */
static void digest_watchers(const struct blueprint *blueprint, const struct slot *slot,
                            struct digest *digests) {
    uint32_t scope = scope_of(slot->key);
    if (scope >= SCOPE_PRIVATE)
        scope = SCOPE_PRIVATE + blueprint->nodes[(scope - SCOPE_PRIVATE) / 2].depth;
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next)
        digests[watcher->node].params += bosk_mix_string(scope, slot->name);
}

bool bosk_need_digests(bosk_forest *forest, const struct blueprint *blueprint) {
    if (blueprint->digests)
        return true;
    struct blueprint *owned = pool_of(forest, blueprint)->blueprint;
    struct digest *digests =
        bosk_arena_take(&owned->arena, blueprint->node_count * sizeof *digests);
    if (!digests)
        return false;
    for (uint32_t i = 0; i < blueprint->node_count; i++)
        digests[i] = digest_of(forest, &blueprint->nodes[i]);
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        if (slot->first_value.type != BOSK_NULL)
            digests->params =
                bosk_mix_value(bosk_mix_string(digests->params,
                                               bosk_spell_key(forest->key_names,
                                                              in_scope(slot->key, SCOPE_NEAREST))),
                               &slot->first_value);
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        digest_watchers(blueprint, slot, digests);
    bosk_complete_digests(digests, blueprint->node_count);
    owned->digests = digests;
    return true;
}

/* The ways in which two siblings can be alike, best first. */
enum likeness {
    IN_ALL,
    IN_FIRST_CHILD,
    IN_ANY_CHILD,
    IN_LABEL,
    LIKENESS_COUNT
};

/* A new node that an old one may be paired with. */
struct offer {
    struct offer *next; /* A later node that is alike in the same way. */
    uint32_t node;
};

struct matcher {
    const struct digest *old;
    const struct blueprint *to;
    uint32_t *counterparts;
    struct map offers; /* The new nodes, by likeness and by the node that they are known within. */
    bool *is_taken;
};

/* Returns how many keys a node has for one likeness. */
static uint32_t key_count(const struct digest *digest, enum likeness way) {
    if (digest->has_id || way == IN_ALL || way == IN_LABEL)
        return !digest->has_id || way == IN_LABEL;
    return way == IN_ANY_CHILD ? digest->child_count : digest->child_count > 0;
}

/* Takes the next of a node's keys. `*child` starts at its first child. */
static uint64_t next_key(const struct digest *digest, const struct digest *all, uint32_t *child,
                         enum likeness way, uint32_t within) {
    uint64_t hash = way == IN_ALL ? digest->whole : digest->label;
    if (way == IN_FIRST_CHILD || way == IN_ANY_CHILD) {
        hash = mix(hash, all[*child].whole);
        *child = all[*child].end;
    }
    return mix(mix(hash, way), within) | 1;
}

static bool make_offers(struct matcher *matcher, struct arena *scratch, const struct node *node,
                        enum likeness way) {
    const struct digest *all = matcher->to->digests;
    const struct digest *digest = &all[node->index];
    uint32_t within = !digest->has_id ? node->parent->index : node->use ? node->use->index : 0;
    for (uint32_t left = key_count(digest, way), child = node->index + 1; left > 0; left--) {
        uint64_t key = next_key(digest, all, &child, way, within);
        struct offer *offer = bosk_arena_take(scratch, sizeof *offer);
        if (!offer)
            return false;
        *offer = (struct offer){bosk_map_find(&matcher->offers, key), node->index};
        if (!bosk_map_put(scratch->environment, &matcher->offers, key, offer))
            return false;
    }
    return true;
}

static void pair(struct matcher *matcher, uint32_t old, uint32_t fresh) {
    if (matcher->is_taken[fresh])
        return;
    matcher->counterparts[old] = fresh;
    matcher->is_taken[fresh] = true;
}

static void take_offer(struct matcher *matcher, uint32_t old, enum likeness way, uint32_t within) {
    const struct digest *digest = &matcher->old[old];
    for (uint32_t left = key_count(digest, way), child = old + 1; left > 0; left--) {
        struct map_entry *entry =
            entry_for(&matcher->offers, next_key(digest, matcher->old, &child, way, within));
        while (entry->value && matcher->counterparts[old] == BOSK_NONE) {
            const struct offer *offer = entry->value;
            entry->value = offer->next;
            pair(matcher, old, offer->node);
        }
    }
}

/* Pairs unchanged children that have stayed in line, counting from the first or else from the
 * last. */
static void pair_in_line(struct matcher *matcher, uint32_t parent, const struct node *fresh) {
    const struct digest *old = matcher->old;
    uint32_t shift = 0;
    for (uint32_t child = parent + 1; child < old[parent].end;) {
        uint32_t position = old[child].position + shift;
        uint32_t index = position < fresh->child_count ? fresh->children[position]->index : 0;
        bool is_same = index && matcher->to->digests[index].whole == old[child].whole;
        if (is_same && !old[child].has_id)
            pair(matcher, child, index);
        if (is_same || shift == fresh->child_count - old[parent].child_count)
            child = old[child].end;
        else
            shift = fresh->child_count - old[parent].child_count;
    }
}

/* Pairs a child with the node that lies as far from a matched sibling as it did, if they are alike.
 */
static void pair_beside(struct matcher *matcher, uint32_t child, uint32_t sibling,
                        const struct node *parent) {
    const struct digest *old = matcher->old;
    uint32_t anchor = matcher->counterparts[sibling];
    if (anchor == BOSK_NONE || matcher->counterparts[child] != BOSK_NONE || old[child].has_id ||
        matcher->to->nodes[anchor].parent != parent)
        return;
    uint32_t position =
        matcher->to->nodes[anchor].position + old[child].position - old[sibling].position;
    if (position < parent->child_count &&
        matcher->to->digests[parent->children[position]->index].label == old[child].label)
        pair(matcher, child, parent->children[position]->index);
}

/* An edited child is more likely the one beside its old neighbour than the first of its kind. */
static void pair_neighbours(struct matcher *matcher, uint32_t parent, const struct node *fresh) {
    const struct digest *old = matcher->old;
    for (uint32_t left = parent + 1; left < old[parent].end && old[left].end < old[parent].end;
         left = old[left].end) {
        pair_beside(matcher, old[left].end, left, fresh);
        pair_beside(matcher, left, old[left].end, fresh);
    }
}

/* Matches the descendants of an old node. `scope` is the counterpart of the nearest subtree node
 * above it, or of the root. */
static void match_below(struct matcher *matcher, uint32_t parent, uint32_t scope) {
    const struct digest *old = matcher->old;
    uint32_t fresh = matcher->counterparts[parent];
    scope = old[parent].is_subtree ? fresh : scope;
    if (fresh != BOSK_NONE)
        pair_in_line(matcher, parent, &matcher->to->nodes[fresh]);
    for (enum likeness way = IN_ALL; way < LIKENESS_COUNT; way++) {
        if (way == IN_LABEL && fresh != BOSK_NONE)
            pair_neighbours(matcher, parent, &matcher->to->nodes[fresh]);
        for (uint32_t child = parent + 1; child < old[parent].end; child = old[child].end)
            take_offer(matcher, child, way, old[child].has_id ? scope : fresh);
    }
    for (uint32_t child = parent + 1; child < old[parent].end; child = old[child].end)
        match_below(matcher, child, scope);
}

bool bosk_match_edit(const struct digest *old, uint32_t old_count, const struct blueprint *to,
                     uint32_t *counterparts) {
    struct arena scratch = {.environment = to->arena.environment};
    struct matcher matcher = {old, to, counterparts};
    matcher.is_taken = bosk_arena_take(&scratch, to->node_count * sizeof(bool));
    bool has_memory = matcher.is_taken && bosk_map_prepare(scratch.environment, &matcher.offers);
    for (uint32_t index = to->node_count; --index > 0;)
        for (enum likeness way = IN_ALL; way < LIKENESS_COUNT && has_memory; way++)
            has_memory = make_offers(&matcher, &scratch, &to->nodes[index], way);
    if (has_memory) {
        memset(counterparts, 0xFF, old_count * sizeof *counterparts);
        counterparts[0] = 0;
        match_below(&matcher, 0, 0);
        counterparts[0] = old->label == to->digests->label ? 0 : BOSK_NONE;
    }
    bosk_map_free(scratch.environment, &matcher.offers);
    bosk_arena_free(&scratch);
    return has_memory;
}

/* Variants of one blueprint share all but what is in their slots. */
const struct node *bosk_same_node(const struct blueprint *variant, const struct node *node) {
    const struct node *parent = node->parent ? bosk_same_node(variant, node->parent) : NULL;
    const struct node *same = parent ? parent->children[node->position] : variant->nodes;
    return (parent || !node->parent) && same->facts->origin == node->facts->origin ? same : NULL;
}

static void match_blueprints(const struct blueprint *from, const struct blueprint *to,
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

bool bosk_match_blueprints(bosk_forest *forest, const struct blueprint *from,
                           const struct blueprint *to, uint32_t *counterparts) {
    match_blueprints(from, to, counterparts);
    return bosk_need_digests(forest, from) && bosk_need_digests(forest, to);
}

bosk_status bosk_match_nodes(bosk_forest *forest, bosk_blueprint from, bosk_blueprint to,
                             uint32_t *indices) {
    const struct tree_pool *old = bosk_find_in_use(forest, from);
    const struct tree_pool *fresh = old ? bosk_find_in_use(forest, to) : NULL;
    if (!fresh)
        return BOSK_STALE;
    match_blueprints(old->blueprint, fresh->blueprint, indices);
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
    match_blueprints(old->blueprint, fresh->blueprint, indices);
    return BOSK_OK;
}

const struct node *bosk_new_child_for(const struct matching *matching, uint32_t old) {
    uint32_t above = matching->old[old].parent;
    const struct node *parent = above ? counterpart(matching, above) : matching->to->nodes;
    if (parent && parent->child_count == 1 && matching->old[above].child_count == 1)
        return parent->children[0];
    const struct node *node = counterpart(matching, old);
    return node && node->parent == parent ? node : NULL;
}

bool bosk_has_same_children(const struct matching *matching, uint32_t old) {
    const struct digest *digests = matching->old;
    for (uint32_t child = old + 1; child < digests[old].end; child = digests[child].end) {
        const struct node *new_child = bosk_new_child_for(matching, child);
        if (!new_child || new_child->position != digests[child].position)
            return false;
    }
    return counterpart(matching, old)->child_count == digests[old].child_count;
}

bosk_key bosk_match_key(const struct matching *matching, bosk_key key) {
    if (scope_of(key) < SCOPE_PRIVATE)
        return key;
    uint32_t owner = (scope_of(key) - SCOPE_PRIVATE) / 2;
    bool is_use = scope_of(key) == scope_of_use(owner);
    /* An override takes away the tree in a subtree node, which is the next node, with its keys. */
    uint32_t holder = owner + (is_use && !matching->is_edit);
    if (holder >= matching->old_count || !counterpart(matching, holder) ||
        !counterpart(matching, owner))
        return 0;
    owner = matching->counterparts[owner];
    return in_scope(key, is_use ? scope_of_use(owner) : scope_of_node(owner));
}
