/* Decides which slot each name means. A subtree's mappings are only more names for its parent's
 * slots, so they cost nothing at run time, however deep they go. */
#include "base/values.h"
#include "compile/compiler.h"
#include "keys/enums.h"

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

static struct slot *make_slot(struct compiler *compiler, bosk_key key) {
    struct slot *slot = bosk_arena_take(&compiler->blueprint->arena, sizeof *slot);
    const uint32_t count = compiler->slot_declarations.count;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!slot || !RESERVE(compiler->environment, compiler->slot_declarations, count + 1))
        return NULL;
    compiler->slot_declarations.items[compiler->slot_declarations.count++] = NULL;
    slot->index = count;
    slot->key = key;
    slot->name = bosk_spell_key(compiler->target.key_names, key);
    return add_name(compiler, key, slot) ? slot : NULL;
}

static struct slot *need_slot(struct compiler *compiler, bosk_key key) {
    struct blueprint *blueprint = compiler->blueprint;
    struct slot *slot = bosk_map_find(&blueprint->keys, key);
    if (slot)
        return slot;
    slot = make_slot(compiler, key);
    if (!slot)
        return NULL;
    const uint32_t scope = scope_of(key);
    if (scope == SCOPE_BOARD)
        slot->known_as = key;
    slot->is_own = scope == SCOPE_TREE || scope >= SCOPE_PRIVATE;
    *(compiler->last_slot ? &compiler->last_slot->next : &blueprint->slots) = slot;
    compiler->last_slot = slot;
    return slot;
}

/* Makes a key another name for a property. Returns the property's slot, or NULL without memory. */
static struct slot *name_property(struct compiler *compiler, bosk_key key,
                                  struct property *property) {
    struct blueprint *blueprint = compiler->blueprint;
    struct slot *slot = bosk_map_find(&blueprint->keys, in_scope(key, SCOPE_AGENT));
    if (!slot) {
        slot = make_slot(compiler, in_scope(key, SCOPE_AGENT));
        if (!slot)
            return NULL;
        slot->property = property;
        slot->forest_entry = &property->blank;
        slot->type = (uint8_t)property->def.type;
        slot->choices = property->def.choices;
        slot->next = blueprint->properties;
        blueprint->properties = slot;
        blueprint->pulled_property_count += property->def.pulled != 0;
        blueprint->pulls |= property->def.pulled != 0;
    }
    return add_name(compiler, key, slot) ? slot : NULL;
}

/* A bare name that no tree has declared or been passed is a property, if the host offers one. */
static struct slot *need_bare_slot(struct compiler *compiler, bosk_key key) {
    struct property *property =
        bosk_map_find(&compiler->blueprint->keys, key)
            ? NULL
            : property_named(properties_of(compiler),
                             bosk_spell_key(compiler->target.key_names, key));
    return property ? name_property(compiler, key, property) : need_slot(compiler, key);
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

static bool are_compatible(const char *choices, const char *others) {
    return !choices || !others || strcmp(choices, others) == 0;
}

/* Gives a slot what a declaration says of it. A subtree may not change what its parent's key holds,
 * or may hold, so a mapped key is only compared, as a property is. */
static void apply(struct compiler *compiler, struct slot *slot, const struct declaration *declared,
                  bool is_mapped, struct text *problem) {
    const uint8_t type = declared->type ? declared->type : slot->type;
    const bosk_time lifetime = bosk_duration(declared->expires);
    if (slot->type && slot->type != type)
        bosk_append(problem, "it is declared as %s, but stands for %s, which is %s",
                    bosk_a_value_type(type), QUOTE(slot->name), bosk_a_value_type(slot->type));
    else if (!are_compatible(slot->choices, declared->choices))
        bosk_append(problem,
                    "it is declared as an enum of %s, but stands for %s, which is one of %s",
                    QUOTE(declared->choices), QUOTE(slot->name), QUOTE(slot->choices));
    else if (lifetime && slot->lifetime && lifetime != slot->lifetime)
        bosk_append(problem, "another tree has it expire after a different time");
    if (problem->length > 0 || is_mapped || slot->property)
        return;
    slot->type = type;
    slot->choices = declared->choices ? declared->choices : slot->choices;
    slot->lifetime = lifetime ? lifetime : slot->lifetime;
    slot->keeps_latest |= declared->keeps_latest;
    if (slot->first_value.type == BOSK_NULL)
        slot->first_value = declared->default_value;
    if (!bosk_fit_declared(type, slot->choices, &slot->first_value, problem))
        slot->first_value = bosk_null();
    const struct declaration **first = &compiler->slot_declarations.items[slot->index];
    if (!*first || declared->is_output)
        *first = declared;
}

/* Each node that names such a key has one of its own, which its tree's declaration describes. */
static struct slot *need_node_slot(struct compiler *compiler, const struct node *node, bosk_key key,
                                   struct text *problem) {
    const struct declaration *declared =
        bosk_map_find(&compiler->node_keys, in_scope(key, scope_inside(node->use)));
    struct slot *slot = need_slot(compiler, in_scope(key, scope_of_node(node->index)));
    if (slot && declared)
        apply(compiler, slot, declared, false, problem);
    return problem->length == 0 ? slot : NULL;
}

struct slot *bosk_resolve_name(struct compiler *compiler, const struct node *node, const char *name,
                               bool is_signal, struct text *problem) {
    bosk_key key = intern(compiler, name, problem);
    if (key && is_signal)
        key = in_scope(key, SCOPE_SIGNAL);
    else if (scope_of(key) == SCOPE_OWN_NODE)
        return need_node_slot(compiler, node, key, problem);
    else if (key && scope_of(key) <= SCOPE_TREE) {
        key = climb(compiler, scope_of(key) == SCOPE_TREE ? NULL : node->use, key, 1);
        return key ? need_bare_slot(compiler, key) : NULL;
    }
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

/* pass() and the declare functions return false with the problem, or with none if memory ran out.
 */

static bool pass(struct compiler *compiler, struct node *node, const struct draft_param *param,
                 struct problem *problem) {
    bosk_key key = key_inside(compiler, node, param->name, &problem->text);
    struct mention *mention = key ? mention_of(compiler, key) : NULL;
    if (!mention)
        return false;
    mention->is_passed = true;
    if (param->value.type == BOSK_FROM_KEY) {
        mention->is_mapped = true;
        struct slot *outer =
            bosk_resolve_name(compiler, node, param->value.string, false, &problem->text);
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

static struct slot *slot_for_property(struct compiler *compiler, bosk_key key,
                                      const struct declaration *declared, struct text *problem) {
    const struct property_table *table = properties_of(compiler);
    const bosk_property_def def = {declared->name, .description = declared->note,
                                   .choices = declared->choices, .type = declared->type};
    if (!property_named(table, def.name) && table->stand_in &&
        table->stand_in(table->stand_in_user, def, &declared->default_value) != BOSK_OK)
        return NULL;
    struct property *property = property_named(table, def.name);
    if (property)
        return name_property(compiler, key, property);
    struct suggestion suggestion = {.wanted = def.name};
    if (bosk_may_guess(compiler, table->list.count))
        bosk_consider_all(&suggestion, &table->by_name);
    bosk_append(problem, "the game has registered no property of this name%s", suggestion.phrase);
    return NULL;
}

static struct slot *slot_for_declaration(struct compiler *compiler, const struct node *node,
                                         bosk_key key, const struct declaration *declared,
                                         struct text *problem) {
    const uint32_t scope = declared->scope;
    struct slot *slot = bosk_map_find(&compiler->blueprint->keys, key);
    if (slot)
        return slot;
    if (scope == BOSK_SCOPE_AGENT)
        return slot_for_property(compiler, key, declared, problem);
    bosk_key held = key;
    if (scope == BOSK_SCOPE_BOARD || scope == BOSK_SCOPE_FOREST)
        held = in_scope(key, scope == BOSK_SCOPE_BOARD ? SCOPE_BOARD : SCOPE_FOREST);
    else if (scope != BOSK_SCOPE_PRIVATE)
        held = climb(compiler, scope == BOSK_SCOPE_TREE || !node->parent ? NULL : node, key, 1);
    slot = held ? need_slot(compiler, held) : NULL;
    return slot && add_name(compiler, key, slot) ? slot : NULL;
}

static bool declare_bare(struct compiler *compiler, const struct node *node,
                         const struct declaration *declared, struct text *problem) {
    bosk_key key = key_inside(compiler, node, declared->name, problem);
    struct mention *mention = key ? mention_of(compiler, key) : NULL;
    struct slot *slot =
        mention ? slot_for_declaration(compiler, node, key, declared, problem) : NULL;
    if (!slot)
        return false;
    mention->is_declared = true;
    if (declared->is_required && !slot->property && node->parent && !mention->is_passed &&
        !node->shares && compiler->top)
        bosk_append(problem, "the subtree requires it, but it is not among the node's \"keys\"");
    else
        apply(compiler, slot, declared, mention->is_mapped, problem);
    return problem->length == 0;
}

static bool declare(struct compiler *compiler, const struct node *node,
                    const struct node_origin *root, const struct declaration *declared,
                    struct text *problem) {
    const bool is_signal = declared->kind == DECLARES_SIGNAL;
    if (declared->is_repeated) {
        bosk_append(problem, "it is declared twice");
        return false;
    }
    const bool may_have_prefix = declared->scope != BOSK_SCOPE_AGENT &&
                                 (root->is_strict || !compiler->top || compiler->top->skips_checks);
    if (!is_signal && (!may_have_prefix || bosk_prefix_length(declared->name) == 0))
        return declare_bare(compiler, node, declared, problem);
    const bosk_key key = intern(compiler, declared->name, problem);
    if (!is_signal && scope_of(key) == SCOPE_OWN_NODE)
        return bosk_map_put(compiler->environment, &compiler->node_keys,
                            in_scope(key, scope_inside(node)), (void *)declared);
    struct slot *slot =
        key ? bosk_resolve_name(compiler, node, declared->name, is_signal, problem) : NULL;
    if (slot)
        apply(compiler, slot, declared, false, problem);
    return slot && problem->length == 0;
}

/* A subtree's declaration is blamed where the subtree is used, since that is what does not fit. */
static NOINLINE bosk_status refuse_declaration(struct compiler *compiler, const struct node *node,
                                               const struct declaration *declared,
                                               const struct text *problem) {
    struct site site = site_of_line(compiler, node->index);
    if (!node->parent)
        site.spot = declared->default_spot.line && !declared->is_repeated ? declared->default_spot
                                                                          : declared->spot;
    for (const struct draft_param *param = line_of(compiler, node)->origin->params; param;
         param = param->next)
        if (param->is_key && strcmp(param->name, declared->name) == 0)
            site.spot = param->spot;
    if (problem->length == 0)
        return BOSK_OUT_OF_MEMORY;
    return bosk_go_on(compiler, bosk_blame_site(compiler, site, BOSK_BAD_FILE, "%s %s: %s",
                                                bosk_declared_kind_name(declared->kind),
                                                QUOTE(declared->name), problem->bytes));
}

bosk_status bosk_open_scope(struct compiler *compiler, struct node *node) {
    const struct line *line = line_of(compiler, node);
    const struct node_origin *root = node->parent ? line->callee : line->origin;
    struct problem problem;
    bosk_status status = BOSK_OK;
    node->shares = node->parent && node->facts->written[SUBTREE_SHARE].boolean;
    for (const struct draft_param *param = line->origin->params; param && status == BOSK_OK;
         param = param->next) {
        clear_problem(&problem);
        if (param->is_key && node->parent && !pass(compiler, node, param, &problem))
            status = bosk_refuse_param(compiler, node, param->name, param, &problem);
    }
    for (const struct declaration *declared = root ? root->declarations : NULL;
         declared && status == BOSK_OK; declared = declared->next) {
        clear_problem(&problem);
        if (!declare(compiler, node, root, declared, &problem.text))
            status = refuse_declaration(compiler, node, declared, &problem.text);
    }
    return status;
}

static struct suggestion suggest_key(struct compiler *compiler, bosk_key key, const char *name) {
    const struct map *mentions = &compiler->mentions;
    struct suggestion suggestion = {.wanted = name};
    if (!bosk_may_guess(compiler, mentions->count))
        return suggestion;
    for (uint32_t i = 0; i <= mentions->mask; i++) {
        bosk_key other = mentions->entries[i].key;
        if (other != key && scope_of(other) == scope_of(key))
            bosk_consider_name(&suggestion, bosk_spell_key(compiler->target.key_names, other));
    }
    return suggestion;
}

/* A strict tree has declared all that it names, so no parameter can hide a key of it. */
static bosk_status check_mapping(struct compiler *compiler, const struct node *node,
                                 const struct draft_param *param) {
    const struct key_names *names = compiler->target.key_names;
    const struct line *line = line_of(compiler, node);
    struct site site = site_of_line(compiler, node->index);
    bosk_key inner = in_scope(bosk_find_key(names, param->name), scope_inside(node));
    const struct mention *mention = mention_of(compiler, inner);
    /* Other tools let a subtree be passed a key that it has no use for. */
    if (mention && mention->count == 0 && !mention->is_declared && !line->origin->is_imported &&
        (line->callee->is_strict || !compiler->may_hide_keys)) {
        site.spot = param->name_spot;
        return bosk_blame_site(
            compiler, site, BOSK_BAD_FILE, "the subtree neither declares nor uses a key %s%s",
            QUOTE(param->name), suggest_key(compiler, inner, param->name).phrase);
    }
    bosk_key outer =
        param->value.type == BOSK_FROM_KEY ? bosk_find_key(names, param->value.string) : 0;
    if (!outer || scope_of(outer) != SCOPE_NEAREST || line->origin->is_strict ||
        compiler->may_hide_keys)
        return BOSK_OK;
    outer = climb(compiler, node->use, outer, 0);
    mention = mention_of(compiler, outer);
    if (!mention || mention->count >= 2 || mention->is_declared || mention->is_passed ||
        property_named(properties_of(compiler), param->value.string))
        return BOSK_OK;
    site.spot = param->spot;
    return bosk_blame_site(
        compiler, site, BOSK_BAD_FILE,
        "%s is mapped to %s, which this tree neither declares nor uses elsewhere%s",
        QUOTE(param->name), QUOTE(param->value.string),
        suggest_key(compiler, outer, param->value.string).phrase);
}

bosk_status bosk_check_mappings(struct compiler *compiler, const struct node *node) {
    const struct line *line = line_of(compiler, node);
    bosk_status status = BOSK_OK;
    for (const struct draft_param *param = line->origin->params;
         param && status == BOSK_OK && !line->is_flawed; param = param->next)
        if (param->is_key)
            status = bosk_go_on(compiler, check_mapping(compiler, node, param));
    return status;
}

bosk_status bosk_list_pulled_properties(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    if (blueprint->pulled_property_count == 0)
        return BOSK_OK;
    uint32_t *indices =
        bosk_arena_take(&blueprint->arena, blueprint->pulled_property_count * sizeof *indices);
    blueprint->pulled_properties = indices;
    for (const struct slot *slot = blueprint->properties; slot && indices; slot = slot->next)
        if (slot->property->def.pulled)
            *indices++ = slot->property->index;
    return indices ? BOSK_OK : BOSK_OUT_OF_MEMORY;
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
