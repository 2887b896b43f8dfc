/* Decides which slot each name means. A subtree's mappings are only more names for its parent's
 * slots, so they cost nothing at run time, however deep they go. */
#include "base/values.h"
#include "compile/compiler.h"

/* How a name is known in one scope. */
struct mention {
    uint32_t count;
    bool is_passed;
    bool is_mapped; /* The name is only another name for a key of the parent. */
    bool is_declared;
};

static struct mention *mention_of(struct compiler *compiler, bosk_key key) {
    struct mention *mention = bosk_map_find(&compiler->mentions, key);
    if (mention)
        return mention;
    mention = bosk_arena_take(&compiler->scratch, sizeof *mention);
    return mention && bosk_map_put(compiler->environment, &compiler->mentions, key, mention)
               ? mention
               : NULL;
}

/* Returns the scope of the names in a use's tree. With NULL it is the scope of those in the
 * outermost tree. */
static uint32_t scope_inside(const struct node *use) {
    return use && use->parent ? scope_of_use(use->index) : SCOPE_TREE;
}

static bool add_name(struct compiler *compiler, bosk_key key, struct slot *slot) {
    if (scope_of(key) == SCOPE_TREE)
        slot->known_as = in_scope(key, SCOPE_NEAREST);
    return bosk_map_put(compiler->environment, &compiler->blueprint->keys, key, slot);
}

static struct slot *need_slot(struct compiler *compiler, bosk_key key) {
    struct blueprint *blueprint = compiler->blueprint;
    struct slot *slot = bosk_map_find(&blueprint->keys, key);
    if (slot)
        return slot;
    slot = bosk_arena_take(&blueprint->arena, sizeof *slot);
    if (!slot)
        return NULL;
    uint32_t scope = scope_of(key);
    slot->key = key;
    slot->known_as = scope == SCOPE_BOARD ? key : 0;
    slot->name = bosk_spell_key(compiler->target.key_names, key);
    slot->is_own = scope == SCOPE_TREE || scope >= SCOPE_PRIVATE;

    *(compiler->last_slot ? &compiler->last_slot->next : &blueprint->slots) = slot;
    compiler->last_slot = slot;
    return add_name(compiler, key, slot) ? slot : NULL;
}

/* Climbs from `use` to the scope that holds a bare name, and counts a mention in each on the way.
 * Returns the key in that scope, or 0 without memory. */
static bosk_key climb(struct compiler *compiler, const struct node *use, bosk_key key,
                      uint32_t count) {
    for (;; use = use->use) {
        key = in_scope(key, scope_inside(use));
        struct mention *mention = mention_of(compiler, key);
        if (!mention)
            return 0;
        mention->count += count;
        if (!use || !use->shares || bosk_map_find(&compiler->blueprint->keys, key) ||
            !is_shareable(compiler->target.key_names, key))
            return key;
    }
}

static bosk_key intern(struct compiler *compiler, const char *name, struct text *problem) {
    if (bosk_is_key_name(name))
        return bosk_intern_key(compiler->target.key_names, name);
    bosk_append(problem, "%s is not a name for a key", QUOTE(name));
    return 0;
}

struct slot *bosk_resolve_name(struct compiler *compiler, const struct node *node, const char *name,
                               bool is_signal, struct text *problem) {
    bosk_key key = intern(compiler, name, problem);
    if (key && is_signal)
        key = in_scope(key, SCOPE_SIGNAL);
    else if (scope_of(key) == SCOPE_OWN_NODE)
        key = in_scope(key, scope_of_node(node->index));
    else if (key && scope_of(key) <= SCOPE_TREE)
        key = climb(compiler, scope_of(key) == SCOPE_TREE ? NULL : node->use, key, 1);
    return key ? need_slot(compiler, key) : NULL;
}

/* Returns the key of a name that a scope declares or is passed, which can have no prefix. */
static bosk_key key_inside(struct compiler *compiler, const struct node *node, const char *name,
                           struct text *problem) {
    bosk_key key = intern(compiler, name, problem);
    if (scope_of(key) == SCOPE_NEAREST)
        return key ? in_scope(key, scope_inside(node)) : 0;
    bosk_append(problem, "it must be a name without a prefix");
    return 0;
}

/* pass() and declare() return false with the problem, or with none if memory ran out. */

static bool pass(struct compiler *compiler, struct node *node, const struct draft_param *param,
                 struct text *problem) {
    bosk_key key = key_inside(compiler, node, param->name, problem);
    struct mention *mention = key ? mention_of(compiler, key) : NULL;
    if (!mention)
        return false;
    mention->is_passed = true;
    if (param->value.type == BOSK_FROM_KEY) {
        mention->is_mapped = true;
        struct slot *outer = bosk_resolve_name(compiler, node, param->value.string, false, problem);
        return outer && add_name(compiler, key, outer);
    }
    struct slot *slot = need_slot(compiler, key);
    if (!slot)
        return false;
    if (param->value.type != BOSK_FROM_EXPRESSION) {
        slot->first_value = param->value;
        slot->is_passed = true;
        return true;
    }
    const struct binding binding = {
        .expression = bosk_compile_value(compiler, node, &param->value, false, problem),
        .slot = slot};
    return binding.expression && bosk_add_binding(compiler, node, binding);
}

static struct slot *slot_for_declaration(struct compiler *compiler, const struct node *node,
                                         bosk_key key, uint32_t scope) {
    struct slot *slot = bosk_map_find(&compiler->blueprint->keys, key);
    if (slot)
        return slot;
    bosk_key held = key;
    if (scope == BOSK_SCOPE_BOARD || scope == BOSK_SCOPE_FOREST)
        held = in_scope(key, scope == BOSK_SCOPE_BOARD ? SCOPE_BOARD : SCOPE_FOREST);
    else if (scope != BOSK_SCOPE_PRIVATE)
        held = climb(compiler, scope == BOSK_SCOPE_TREE || !node->parent ? NULL : node, key, 1);
    slot = held ? need_slot(compiler, held) : NULL;
    return slot && add_name(compiler, key, slot) ? slot : NULL;
}

static bool declare(struct compiler *compiler, const struct node *node, const bosk_key_def *def,
                    struct text *problem) {
    bosk_key key = key_inside(compiler, node, def->name, problem);
    struct mention *mention = key ? mention_of(compiler, key) : NULL;
    struct slot *slot = mention ? slot_for_declaration(compiler, node, key, def->scope) : NULL;
    if (!slot)
        return false;
    /* A subtree may not change what its parent's key holds, or may hold. */
    if (slot->first_value.type == BOSK_NULL && !mention->is_mapped)
        slot->first_value = def->default_value;
    uint8_t type = def->type ? (uint8_t)def->type : slot->type;
    if (mention->is_declared)
        bosk_append(problem, "it is declared twice");
    else if (def->required && node->parent && !mention->is_passed && !node->shares &&
             !is_variant(compiler->blueprint))
        bosk_append(problem, "the subtree requires it, but it is not among the node's \"keys\"");
    else if (slot->type && slot->type != type)
        bosk_append(problem, "it is declared as %s, but stands for %s, which is %s",
                    bosk_a_value_type(type), QUOTE(slot->name), bosk_a_value_type(slot->type));
    else if (type && slot->first_value.type && !mention->is_mapped &&
             !bosk_convert(&slot->first_value, type))
        bosk_append(problem, "it must be %s, not %s", bosk_a_value_type(type),
                    bosk_describe(&slot->first_value).bytes);
    slot->type = mention->is_mapped ? slot->type : type;
    mention->is_declared = true;
    return problem->length == 0;
}

static bosk_status refuse_key(struct compiler *compiler, const struct node *node, const char *name,
                              const struct text *problem) {
    return problem->length > 0
               ? REFUSE_NODE(compiler, node, "key %s: %s", QUOTE(name), problem->bytes)
               : BOSK_OUT_OF_MEMORY;
}

bosk_status bosk_open_scope(struct compiler *compiler, struct node *node) {
    const struct line *line = line_of(compiler, node);
    const struct node_origin *root = node->parent ? line->callee : line->origin;
    struct text problem = {0};
    node->shares = node->parent && node->facts->written[SUBTREE_SHARE].boolean;
    for (const struct draft_param *param = line->origin->params; param; param = param->next)
        if (param->is_key && node->parent && !pass(compiler, node, param, &problem))
            return refuse_key(compiler, node, param->name, &problem);
    for (const struct draft_key *key = root ? root->keys : NULL; key; key = key->next)
        if (!declare(compiler, node, &key->def, &problem))
            return refuse_key(compiler, node, key->def.name, &problem);
    return BOSK_OK;
}

static void suggest_key(const struct compiler *compiler, bosk_key key,
                        struct suggestion *suggestion) {
    const struct map *mentions = &compiler->mentions;
    for (uint32_t i = 0; i <= mentions->mask; i++) {
        bosk_key other = mentions->entries[i].key;
        if (other != key && scope_of(other) == scope_of(key))
            bosk_consider_name(suggestion, bosk_spell_key(compiler->target.key_names, other));
    }
}

bosk_status bosk_check_mappings(struct compiler *compiler, const struct node *node) {
    const struct key_names *names = compiler->target.key_names;
    for (const struct draft_param *param = line_of(compiler, node)->origin->params; param;
         param = param->next) {
        if (!param->is_key)
            continue;
        bosk_key inner = in_scope(bosk_find_key(names, param->name), scope_inside(node));
        const struct mention *mention = mention_of(compiler, inner);
        struct suggestion suggestion = {.wanted = param->name};
        if (mention && mention->count == 0 && !mention->is_declared) {
            suggest_key(compiler, inner, &suggestion);
            return REFUSE_NODE(compiler, node, "the subtree neither declares nor uses a key %s%s",
                               QUOTE(param->name), suggestion.phrase);
        }
        bosk_key outer =
            param->value.type == BOSK_FROM_KEY ? bosk_find_key(names, param->value.string) : 0;
        if (!outer || scope_of(outer) != SCOPE_NEAREST)
            continue;
        outer = climb(compiler, node->use, outer, 0);
        mention = mention_of(compiler, outer);
        if (mention && mention->count < 2 && !mention->is_declared && !mention->is_passed) {
            suggestion.wanted = param->value.string;
            suggest_key(compiler, outer, &suggestion);
            return REFUSE_NODE(
                compiler, node,
                "%s is mapped to %s, which this tree neither declares nor uses elsewhere%s",
                QUOTE(param->name), QUOTE(param->value.string), suggestion.phrase);
        }
    }
    return BOSK_OK;
}

bosk_status bosk_reserve_forest_keys(struct compiler *compiler) {

    for (struct slot *slot = compiler->blueprint->slots; slot; slot = slot->next) {
        if (scope_of(slot->key) != SCOPE_FOREST)
            continue;
        bosk_status status = bosk_reserve_slot(compiler->environment, compiler->target.forest_keys,
                                               slot, &slot->forest_entry);
        if (status != BOSK_OK)
            return bosk_blame_line(compiler, 0, status, "%s", compiler->environment->error.bytes);
    }
    return BOSK_OK;
}
