/* Copies a drafted node into the blueprint, and checks all that does not depend on where its tree
 * is used. */
#include "base/values.h"
#include "compile/outliner.h"

/* It takes any children and any parameters, so the nodes around it can still be checked. */
static const struct node_type PLACEHOLDER = {{"", .kind = BOSK_COMPOSITE, .flags = BOSK_ANY_PARAMS},
                                             .index = BOSK_NONE};

#define REFUSE(compiler, site, ...) bosk_blame_site((compiler), (site), BOSK_BAD_FILE, __VA_ARGS__)

static bool copy_params(struct arena *arena, const struct draft_param *from,
                        struct draft_param **to) {
    for (; from; from = from->next, to = &(*to)->next) {
        *to = bosk_arena_take(arena, sizeof **to);
        if (!*to)
            return false;
        **to = *from;
        (*to)->next = NULL;
        (*to)->name = bosk_arena_string(arena, from->name);
        (*to)->known_as = from->known_as ? bosk_arena_string(arena, from->known_as) : NULL;
        if (!(*to)->name || !(*to)->known_as != !from->known_as ||
            !bosk_keep_value(arena, &(*to)->value))
            return false;
    }
    return true;
}

/* Many declarations may have one large enum, so its members are copied once. */
static const char *keep_choices(struct compiler *compiler, const char *choices) {
    const char *kept = bosk_map_find(&compiler->kept_choices, (uintptr_t)choices);
    if (kept)
        return kept;
    kept = bosk_arena_string(&compiler->blueprint->arena, choices);
    return kept && bosk_map_put(compiler->environment, &compiler->kept_choices, (uintptr_t)choices,
                                (void *)kept)
               ? kept
               : NULL;
}

struct declaration *bosk_keep_declaration(struct compiler *compiler, struct use *use,
                                          const struct declaration *declaration, const char *name) {
    struct arena *arena = &compiler->blueprint->arena;
    struct declaration *copy = bosk_arena_take(arena, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *declaration;
    copy->next = NULL;
    copy->note = copy->enum_name = NULL;
    copy->name = bosk_arena_string(arena, name);
    copy->choices = declaration->choices ? keep_choices(compiler, declaration->choices) : NULL;
    *use->next_declaration = copy;
    use->next_declaration = &copy->next;
    return copy->name && !copy->choices == !declaration->choices &&
                   bosk_keep_value(arena, &copy->default_value)
               ? copy
               : NULL;
}

static struct node_origin *copy_node(struct compiler *compiler, struct use *use,
                                     const struct draft_node *drafted) {
    struct arena *arena = &compiler->blueprint->arena;
    struct node_origin *origin = bosk_arena_take(arena, sizeof *origin);
    if (!origin || (!drafted->is_disabled && !copy_params(arena, drafted->params, &origin->params)))
        return NULL;
    origin->is_strict = draft_node(use->tree.draft, use->tree.root)->is_strict;
    origin->is_imported = drafted->is_imported;
    /* The type's name is kept by the registry. */
    origin->labels[BOSK_LABEL_TYPE] = drafted->labels[BOSK_LABEL_TYPE];
    for (uint32_t label = BOSK_LABEL_TYPE + 1; label < BOSK_LABEL_COUNT; label++)
        if (!(origin->labels[label] = bosk_arena_string(arena, drafted->labels[label])))
            return NULL;
    if (!drafted->parent)
        use->next_declaration = &origin->declarations;
    for (const struct declaration *declared = drafted->declared ? drafted->declared->first : NULL;
         declared; declared = declared->next)
        if (!bosk_keep_declaration(compiler, use, declared, declared->name))
            return NULL;
    return origin;
}

static NOINLINE bosk_status refuse_type(struct compiler *compiler, struct site site,
                                        const char *name) {
    const struct names *types = &compiler->environment->registry->by_name;
    struct suggestion suggestion = {.wanted = name};
    if (bosk_may_guess(compiler, types->count))
        bosk_consider_all(&suggestion, types);
    return REFUSE(compiler, site, "unknown type %s%s", QUOTE(name), suggestion.phrase);
}

static NOINLINE bosk_status find_type(struct compiler *compiler, struct site site,
                                      struct node_origin *origin) {
    const struct registry *registry = compiler->environment->registry;
    const struct draft_node *drafted = draft_node(site.draft, site.node);
    const char *name = origin->labels[BOSK_LABEL_TYPE];
    uint32_t index = bosk_names_find(&registry->by_name, name);
    if (index == BOSK_NONE)
        return refuse_type(compiler, site, name);
    origin->type = registry->types.items[index];
    if (index >= registry->built_in_count && drafted->is_built_in)
        origin->type = bosk_built_in_type(registry, name);
    origin->labels[BOSK_LABEL_TYPE] = origin->type->def.name;
    bosk_kind kind = origin->type->def.kind;
    if (drafted->parent && kind >= BOSK_ROOT)
        return REFUSE(compiler, site, "%s is a %s type, which no node can have", QUOTE(name),
                      bosk_kind_name(kind));
    if (!drafted->parent && kind != BOSK_ROOT)
        return REFUSE(compiler, site, "a tree's type must be a root type, and %s is not",
                      QUOTE(name));
    return BOSK_OK;
}

static NOINLINE bosk_status check_children(struct compiler *compiler, struct site site,
                                           const struct node_origin *origin) {
    const bosk_type_def *def = &origin->type->def;
    const uint32_t count = draft_node(site.draft, site.node)->child_count;
    const struct draft_param *test =
        origin->type->plain.flow == FLOW_GUARD ? param_named(origin->params, "if") : NULL;
    if (origin->type->plain.flow == FLOW_GUARD &&
        count != (test && test->value.type != BOSK_NULL ? 1 : 2))
        return REFUSE(compiler, site,
                      "a guard takes \"if\" and 1 child, or else 2 children of which the "
                      "first is a condition, but has %u",
                      count);
    if (count >= def->min_children && count <= def->max_children)
        return BOSK_OK;
    uint32_t bound = count < def->min_children ? def->min_children : def->max_children;
    const char *how = def->min_children == def->max_children ? ""
                      : count < bound                        ? "at least "
                                                             : "at most ";
    return bosk_blame_site(compiler, site,
                           bound == BOSK_MAX_CHILDREN ? BOSK_OVER_LIMIT : BOSK_BAD_FILE,
                           "the %s %s takes %s%u %s, but has %u", bosk_kind_name(def->kind),
                           QUOTE(def->name), how, bound, plural(bound, "child", "children"), count);
}

static NOINLINE bosk_status check_id(struct compiler *compiler, struct use *use, struct site site,
                                     const char *id) {
    if (bosk_names_find(&use->ids, id) != BOSK_NONE)
        return bosk_go_on(compiler,
                          REFUSE(compiler, site, "an earlier node has the id %s too", QUOTE(id)));
    return bosk_names_put(compiler->environment, &use->ids, id, 0) ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

static bosk_status give_type(struct compiler *compiler, struct site site,
                             struct node_origin *origin) {
    const struct draft_node *drafted = draft_node(site.draft, site.node);
    if (drafted->is_disabled) {
        origin->disabled_type =
            bosk_arena_string(&compiler->blueprint->arena, origin->labels[BOSK_LABEL_TYPE]);
        origin->type = bosk_built_in_type(compiler->environment->registry, "skip");
        origin->labels[BOSK_LABEL_TYPE] = origin->type->def.name;
        return origin->disabled_type ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    }
    if (drafted->is_flawed) /* The reader has reported why. */
        return BOSK_BAD_FILE;
    bosk_status status = find_type(compiler, site, origin);
    if (status == BOSK_OK)
        status = check_children(compiler, site, origin);
    return status == BOSK_OK && drafted->child_count > 0
               ? bosk_gather_child_values(compiler, site, origin)
               : status;
}

bosk_status bosk_find_origin(struct outliner *outliner, struct use *use, bosk_draft_node node,
                             const struct node_origin **found) {
    struct compiler *compiler = outliner->compiler;
    const struct site site = {use->tree.draft, node};
    const uint64_t address = node_address(site.draft, node);
    *found = bosk_map_find(&outliner->origins, address);
    if (*found)
        return BOSK_OK;
    struct node_origin *origin = copy_node(compiler, use, draft_node(site.draft, node));
    /* The nodes of a tree that is used only once need not be remembered. */
    if (!origin ||
        (use->outer && !bosk_map_put(compiler->environment, &outliner->origins, address, origin)))
        return BOSK_OUT_OF_MEMORY;
    *found = origin;
    const bosk_status typing = give_type(compiler, site, origin);
    bosk_status status = bosk_go_on(compiler, typing);
    /* A node that has its type, but for a slip, still tells which of its parameters are names. */
    if (status == BOSK_OK && origin->is_strict)
        status = bosk_check_names(compiler, use, site, origin);
    if (typing != BOSK_OK) {
        origin->type = &PLACEHOLDER;
        compiler->status = compiler->status == BOSK_OK ? typing : compiler->status;
    }
    if (origin->type->plain.flow == FLOW_SUBTREE)
        origin->slot = string_param(origin->params, "override");
    return status == BOSK_OK && *origin->labels[BOSK_LABEL_ID]
               ? check_id(compiler, use, site, origin->labels[BOSK_LABEL_ID])
               : status;
}
