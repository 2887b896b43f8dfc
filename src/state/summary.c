/* Sums a blueprint up in hashes that are the same in every process. */
#include "state/summary.h"

#include "base/hash.h"
#include "base/values.h"
#include "catalog/catalog.h"
#include "compile/outline.h"
#include "expr/scanner.h"
#include "types/parameter.h"

/* Returns the index after the node's last descendant, or BOSK_NONE. */
static uint32_t complete(struct digest *digests, uint32_t count, uint32_t index, uint32_t depth) {
    struct digest *digest = &digests[index];
    const uint64_t labels =
        bosk_mix_string(bosk_mix_string(digest->kind, digest->id), digest->name);
    digest->whole = mix(mix(labels, digest->params), digest->child_count);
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
    return digest->is_subtree && digest->child_count != 1 ? BOSK_NONE : digest->end;
}

bool bosk_complete_digests(struct digest *digests, uint32_t count) {
    return count > 1 && digests[0].child_count == 1 && complete(digests, count, 0, 0) == count;
}

static uint64_t words_in_expression(const char *text) {
    uint64_t hash = 0;
    for (struct token token = bosk_scan(text, 0);
         token.kind != TOKEN_END && token.kind != TOKEN_WRONG; token = bosk_scan(text, token.end))
        if (token.kind == TOKEN_NAME || (token.kind == TOKEN_VALUE && has_payload(&token.value)))
            hash = bosk_mix_bytes(hash, text + token.start, token.end - token.start);
    return hash;
}

/* Hashes the names and the text in a value, but not its numbers. Gives 0 if it has none. */
static uint64_t words_in(const bosk_value *value, bosk_value_type param_type) {
    if (value->type == BOSK_FROM_EXPRESSION ||
        (value->type == BOSK_STRING && param_type == BOSK_EXPRESSION))
        return words_in_expression(value->string);
    if (value->type == BOSK_STRING || value->type == BOSK_FROM_KEY)
        return bosk_mix_bytes(0, value->string, value->length);
    uint64_t hash = 0;
    for (uint32_t i = 0; value->type == BOSK_LIST && i < value->length; i++)
        hash += words_in(&value->items[i], BOSK_ANY);
    return hash;
}

/* Parameters are known by name and summed, so that a type can gain some without looking edited. */
static void add_param(struct digest *digest, const char *name, const bosk_value *value,
                      uint64_t words) {
    const uint64_t named = bosk_mix_string(0, name);
    digest->params += bosk_mix_value(named, value);
    digest->words += words ? mix(named, words) : 0;
}

/* Hashes which tree a subtree node runs. An override is the host's own choice for its slot, so it
 * is known by that slot. */
static uint64_t mix_callee(uint64_t hash, const struct blueprint *blueprint,
                           const struct node *node) {
    const struct line *line = &blueprint->outline[node->index];
    if (line->origin->slot && bosk_replacement_in(blueprint, line->origin->slot))
        return bosk_mix_string(mix(hash, 1), line->origin->slot);
    hash = bosk_mix_value(hash, &node->facts->written[SUBTREE_FILE]);
    return bosk_mix_string(hash, line->callee ? line->callee->labels[BOSK_LABEL_NAME] : "");
}

static struct digest digest_of(const bosk_forest *forest, const struct blueprint *blueprint,
                               const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    const struct node_origin *callee = blueprint->outline[node->index].callee;
    struct digest digest = {def->name,
                            node->parent ? node->facts->id : "",
                            node->parent ? node->facts->name : "",
                            callee ? callee->labels[BOSK_LABEL_NAME] : "",
                            .child_count = node->child_count,
                            .is_subtree = node->type->plain.flow == FLOW_SUBTREE,
                            .is_built_in = !bosk_is_host_type(forest, node->type->index)};
    digest.kind = bosk_mix_string(mix(def->kind, digest.is_built_in), def->name);
    for (uint32_t i = 0; i < def->param_count; i++) {
        const bosk_value *written = &node->facts->written[i];
        if (is_bound(written) || !bosk_identical(written, &def->params[i].default_value))
            add_param(&digest, def->params[i].name, written,
                      words_in(written, def->params[i].type));
    }
    if (digest.is_subtree) {
        digest.kind = mix_callee(digest.kind, blueprint, node);
        digest.words = 0; /* Its only words are the constant texts that it passes. */
    }
    /* Passed keys, and parameters that the type ignores, also tell one node from another. */
    for (const struct draft_param *param = blueprint->outline[node->index].origin->params;
         param && (digest.is_subtree || def->flags & BOSK_ANY_PARAMS); param = param->next)
        if (param->is_key ||
            bosk_find_param(def->params, def->param_count, param->name) == BOSK_NONE)
            add_param(&digest, param->name, &param->value,
                      param->is_key && is_bound(&param->value) ? 0
                                                               : words_in(&param->value, BOSK_ANY));
    return digest;
}

uint64_t bosk_hash_watched(const struct blueprint *blueprint, const struct slot *slot,
                           const char *name) {
    uint32_t scope = scope_of(slot->key);
    if (scope >= SCOPE_PRIVATE)
        scope = SCOPE_PRIVATE + blueprint->nodes[owner_of_key(slot->key)].depth;
    return bosk_mix_string(scope, name);
}

/* A mapping or a declaration can make the same text mean another key, so keys count apart from the
 * parameters that name them. */
static void digest_keys(const bosk_forest *forest, const struct blueprint *blueprint,
                        struct digest *digests) {
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        uint64_t hash = mix(hash_of_key(forest->key_names, slot->key), slot->type);
        hash = slot->choices ? bosk_mix_string(hash, slot->choices) : hash;
        /* A slot's name has its prefix only if the forest had met that spelling by then. */
        const char *bare = slot->name + bosk_prefix_length(slot->name);
        for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next) {
            digests[watcher->node].watched += bosk_hash_watched(blueprint, slot, bare);
            hash = mix(hash, watcher->node);
        }
        digests->params += bosk_mix_value(hash, &slot->first_value);
    }
}

/* Counts the names that a blueprint uses, and stores them unless `names` is NULL. */
static uint32_t list_names(const bosk_forest *forest, const struct blueprint *blueprint,
                           struct name_in_use *names) {
    uint32_t count = 0;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (names && scope_of(slot->key) != SCOPE_SIGNAL)
            names[count] = (struct name_in_use){slot->key, scope_of(slot->key)};
        count += scope_of(slot->key) != SCOPE_SIGNAL;
    }
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        const struct node_origin *root =
            i == 0 ? blueprint->outline->origin : blueprint->outline[i].callee;
        for (const struct declaration *declared = root ? root->declarations : NULL; declared;
             declared = declared->next) {
            if (declared->kind != DECLARES_KEY || bosk_prefix_length(declared->name) > 0)
                continue;
            const bosk_key key = in_scope(bosk_find_key(forest->key_names, declared->name),
                                          i == 0 ? SCOPE_TREE : scope_of_use(i));
            const struct slot *slot = bosk_map_find(&blueprint->keys, key);
            if (!slot || slot->key == key || !is_same_name(slot->key, key) ||
                scope_of(slot->key) >= SCOPE_PRIVATE)
                continue;
            if (names)
                names[count] = (struct name_in_use){key, scope_of(slot->key)};
            count++;
        }
    }
    return count;
}

static bool is_stateful(const struct node *node) {
    return (node->guard && !is_guard_test(node)) || is_described(node, RUN_STATE) ||
           is_described(node, LASTING_STATE);
}

static uint64_t fingerprint_of(const struct blueprint *blueprint, const struct digest *digests) {
    uint64_t overrides = 0;
    for (uint32_t i = 0; i < blueprint->override_count; i++) {
        const char *slot = blueprint->overrides[i].slot;
        const struct blueprint *replacement = blueprint->overrides[i].replacement;
        /* The nodes of an awaited override are not among the digests. */
        const uint64_t nodes = *slot == AWAITED_PREFIX ? replacement->summary->fingerprint : 0;
        overrides += bosk_mix_string(bosk_mix_string(nodes, slot), replacement->nodes->facts->name);
    }
    return bosk_mix_string(mix(mix(digests->whole, overrides), blueprint->loops),
                           blueprint->nodes->facts->name);
}

bool bosk_need_summary(bosk_forest *forest, const struct blueprint *blueprint) {
    if (blueprint->summary)
        return true;
    for (uint32_t i = 0; i < blueprint->override_count; i++)
        if (*blueprint->overrides[i].slot == AWAITED_PREFIX &&
            !bosk_need_summary(forest, blueprint->overrides[i].replacement))
            return false;
    struct blueprint *owned = pool_of(forest, blueprint)->blueprint;
    struct summary made = {.node_count = blueprint->node_count,
                           .name_count = list_names(forest, blueprint, NULL)};
    size_t stateful_count = 0;
    for (uint32_t i = 0; i < made.node_count; i++)
        stateful_count += is_stateful(&blueprint->nodes[i]);
    made.digests = bosk_arena_take(&owned->arena, made.node_count * sizeof *made.digests);
    made.names = bosk_arena_take(&owned->arena, made.name_count * sizeof *made.names);
    made.stateful_nodes = (const struct node **)bosk_arena_take(
        &owned->arena, stateful_count * sizeof(const struct node *));
    struct summary *summary = bosk_arena_take(&owned->arena, sizeof *summary);
    if (!made.digests || !made.names || !made.stateful_nodes || !summary)
        return false;
    for (uint32_t i = 0; i < made.node_count; i++) {
        made.digests[i] = digest_of(forest, blueprint, &blueprint->nodes[i]);
        if (is_stateful(&blueprint->nodes[i]))
            made.stateful_nodes[made.stateful_count++] = &blueprint->nodes[i];
    }
    list_names(forest, blueprint, made.names);
    digest_keys(forest, blueprint, made.digests);
    bosk_complete_digests(made.digests, made.node_count);
    made.fingerprint = fingerprint_of(blueprint, made.digests);
    *summary = made;
    owned->summary = summary;
    return true;
}
