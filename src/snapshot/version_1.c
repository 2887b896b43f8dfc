/* Brings the nodes of a snapshot of version 1 up to date. That version kept two hashes for a node:
 * its label, of its type and its id or name, and one of its parameters. They cannot be taken apart,
 * so they are looked up among the hashes that the nodes of the new blueprint would have had. */
#include "base/hash.h"
#include "snapshot/decode.h"

/* The labels that a node may have had, before an id or a name was added to it. */
enum labelling {
    BY_ID,
    BY_NAME,
    BY_TYPE_ALONE,
    LABELLING_COUNT
};

struct old_hashes {
    uint64_t label, params, whole;
};

/* What a node of version 1 turns out to be. */
struct known_node {
    const struct digest *digest;
    enum labelling labelling;
};

static uint64_t label_of(const struct blueprint *blueprint, uint32_t node, enum labelling by) {
    const struct digest *digest = &blueprint->summary->digests[node];
    const uint64_t type =
        mix(mix(blueprint->nodes[node].type->def.kind, !digest->is_built_in), by == BY_ID);
    return bosk_mix_string(bosk_mix_string(type, digest->type), by == BY_ID     ? digest->id
                                                                : by == BY_NAME ? digest->name
                                                                                : "");
}

/* Returns whether a parameter is one that a built-in type has gained since version 1. */
static bool is_newer(const struct digest *digest, const char *param) {
    static const char *const gained[][2] = {{"service", "stagger"}, {"reactive_switch", "strict"}};
    for (size_t i = 0; digest->is_built_in && i < COUNT_OF(gained); i++)
        if (strcmp(digest->type, gained[i][0]) == 0 && strcmp(param, gained[i][1]) == 0)
            return true;
    return false;
}

static void hash_wholes(const struct digest *digests, struct old_hashes *hashes, uint32_t count) {
    for (uint32_t node = count; node-- > 0;) {
        uint64_t whole =
            mix(mix(hashes[node].label, hashes[node].params), digests[node].child_count);
        for (uint32_t child = node + 1; child < digests[node].end; child = digests[child].end)
            whole = mix(whole, hashes[child].whole);
        hashes[node].whole = whole;
    }
}

/* Returns what version 1 would have saved of a blueprint's nodes, or NULL without memory. */
static struct old_hashes *hash_as_version_1(bosk_forest *forest, const struct blueprint *blueprint,
                                            struct arena *arena) {
    struct old_hashes *hashes = bosk_arena_take(arena, blueprint->node_count * sizeof *hashes);
    if (!hashes || !bosk_need_summary(forest, blueprint))
        return NULL;
    const struct digest *digests = blueprint->summary->digests;
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        const struct node *node = &blueprint->nodes[i];
        hashes[i].label = label_of(blueprint, i, *digests[i].id ? BY_ID : BY_NAME);
        for (uint32_t param = 0; param < node->type->def.param_count; param++)
            if (!is_newer(&digests[i], node->type->def.params[param].name))
                hashes[i].params = bosk_mix_value(hashes[i].params, &node->facts->written[param]);
    }
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        const char *name = bosk_spell_key(forest->key_names, in_scope(slot->key, SCOPE_NEAREST));
        if (slot->first_value.type != BOSK_NULL)
            hashes->params =
                bosk_mix_value(bosk_mix_string(hashes->params, name), &slot->first_value);
    }
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next)
            hashes[watcher->node].params += bosk_hash_watched(blueprint, slot, slot->name);
    hash_wholes(digests, hashes, blueprint->node_count);
    return hashes;
}

bool bosk_version_1_fingerprint(bosk_forest *forest, const struct blueprint *blueprint,
                                uint64_t *fingerprint) {
    struct arena scratch = {.environment = &forest->environment};
    const struct old_hashes *hashes = hash_as_version_1(forest, blueprint, &scratch);
    *fingerprint = hashes ? hashes->whole : 0;
    bosk_arena_free(&scratch);
    return hashes;
}

static bool add_known(struct arena *arena, struct map *known, uint64_t key,
                      struct known_node node) {
    if (bosk_map_find(known, key | 1))
        return true;
    struct known_node *kept = bosk_arena_take(arena, sizeof *kept);
    if (kept)
        *kept = node;
    return kept && bosk_map_put(arena->environment, known, key | 1, kept);
}

/* Maps each label to a node that could have had it, and each label with parameters likewise. */
static bool list_known(const struct blueprint *blueprint, const struct old_hashes *hashes,
                       struct arena *arena, struct map *known) {
    for (enum labelling by = BY_ID; by < LABELLING_COUNT; by++) {
        for (uint32_t i = 0; i < blueprint->node_count; i++) {
            const struct known_node node = {&blueprint->summary->digests[i], by};
            const uint64_t label = label_of(blueprint, i, by);
            /* Only its parameters tell which tree a subtree node named. */
            if ((!node.digest->is_subtree && !add_known(arena, known, label, node)) ||
                (i > 0 && !add_known(arena, known, mix(label, hashes[i].params), node)))
                return false;
        }
    }
    return true;
}

static void identify(const struct map *known, struct digest *digest) {
    const struct known_node *same = bosk_map_find(known, mix(digest->kind, digest->params) | 1);
    const struct known_node *alike = same ? same : bosk_map_find(known, digest->kind | 1);
    if (!alike)
        return;
    digest->type = alike->digest->type;
    digest->kind = alike->digest->kind;
    digest->is_built_in = alike->digest->is_built_in;
    digest->id = alike->labelling == BY_ID ? alike->digest->id : "";
    digest->name = alike->labelling != BY_TYPE_ALONE ? alike->digest->name : "";
    if (!same)
        return;
    digest->callee = same->digest->callee;
    digest->params = same->digest->params;
    digest->words = same->digest->words;
    digest->watched = same->digest->watched;
}

bool bosk_upgrade_summary(bosk_forest *forest, struct summary *saved, const struct blueprint *to) {
    struct arena scratch = {.environment = &forest->environment};
    struct map known = {0};
    const struct old_hashes *present = hash_as_version_1(forest, to, &scratch);
    struct old_hashes *old = bosk_arena_take(&scratch, saved->node_count * sizeof *old);
    bool has_memory = present && old;
    for (uint32_t i = 0; has_memory && i < saved->node_count; i++)
        old[i] = (struct old_hashes){saved->digests[i].kind, saved->digests[i].params};
    if (has_memory)
        hash_wholes(saved->digests, old, saved->node_count);
    if (has_memory && old->whole == present->whole && saved->node_count == to->node_count) {
        memcpy(saved->digests, to->summary->digests, saved->node_count * sizeof *saved->digests);
    } else if (has_memory) {
        has_memory = list_known(to, present, &scratch, &known);
        for (uint32_t i = 0; i < saved->node_count; i++)
            identify(&known, &saved->digests[i]);
        bosk_complete_digests(saved->digests, saved->node_count);
    }
    bosk_map_free(&forest->environment, &known);
    bosk_arena_free(&scratch);
    return has_memory;
}
