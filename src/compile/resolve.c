/* Flattens a draft's tree into nodes, and checks each against its type. */
#include "base/values.h"
#include "compile/compiler.h"
#include "types/parameter.h"

struct resolver {
    struct compiler *compiler;
    const bosk_draft *draft;
    struct names ids;
};

#define REFUSE(resolver, source, ...) \
    bosk_draft_blame((resolver)->draft, (source), BOSK_BAD_FILE, __VA_ARGS__)

static NOINLINE bosk_status resolve_type(const struct resolver *resolver, bosk_draft_node source,
                                         struct node *node) {
    const struct registry *registry = resolver->compiler->registry;
    const char *name = draft_node(resolver->draft, source)->labels[BOSK_LABEL_TYPE];
    uint32_t index = bosk_names_find(&registry->by_name, name);
    if (index == BOSK_NONE) {
        struct suggestion suggestion = {.wanted = name};
        bosk_consider_all(&suggestion, &registry->by_name);
        return REFUSE(resolver, source, "unknown type %s%s", QUOTE(name), suggestion.phrase);
    }
    node->type = registry->types.items[index];
    if (node->parent && node->type->def.kind == BOSK_ROOT)
        return REFUSE(resolver, source, "%s is a root type, which only a tree can have",
                      QUOTE(name));
    if (!node->parent && node->type->def.kind != BOSK_ROOT)
        return REFUSE(resolver, source, "a tree's type must be a root type, and %s is not",
                      QUOTE(name));
    return BOSK_OK;
}

static NOINLINE bosk_status check_children(const struct resolver *resolver, bosk_draft_node source,
                                           const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    uint32_t count = node->child_count;
    if (count >= def->min_children && count <= def->max_children)
        return BOSK_OK;
    uint32_t bound = count < def->min_children ? def->min_children : def->max_children;
    const char *how = def->min_children == def->max_children ? ""
                      : count < bound                        ? "at least "
                                                             : "at most ";
    return bosk_draft_blame(
        resolver->draft, source, bound == BOSK_MAX_CHILDREN ? BOSK_OVER_LIMIT : BOSK_BAD_FILE,
        "the %s %s takes %s%u %s, but has %u", bosk_kind_name(def->kind), QUOTE(def->name), how,
        bound, plural(bound, "child", "children"), count);
}

static bosk_status refuse_param(const struct resolver *resolver, bosk_draft_node source,
                                const bosk_type_def *def, const char *name) {
    struct suggestion suggestion = {.wanted = name};
    struct text known = {0};
    for (uint32_t i = 0; i < def->param_count; i++) {
        bosk_consider_name(&suggestion, def->params[i].name);
        bosk_append(&known, "%s%s", i == 0 ? "; it has " : ", ", def->params[i].name);
    }
    return REFUSE(resolver, source, "type %s has no parameter %s%s", QUOTE(def->name), QUOTE(name),
                  suggestion.phrase[0] ? suggestion.phrase : known.bytes);
}

static NOINLINE bosk_status resolve_params(const struct resolver *resolver, bosk_draft_node source,
                                           struct node *node) {
    struct arena *arena = &resolver->compiler->blueprint->arena;
    const bosk_type_def *def = &node->type->def;
    bosk_value *values = bosk_arena_take(arena, def->param_count * sizeof *values);
    if (!values)
        return BOSK_OUT_OF_MEMORY;
    node->params = values;

    bool given[BOSK_MAX_PARAMS] = {0};
    const struct draft_param *param = draft_node(resolver->draft, source)->params;
    for (; param; param = param->next) {
        uint32_t i = bosk_find_param(def->params, def->param_count, param->name);
        if (i == BOSK_NONE && def->flags & BOSK_ANY_PARAMS)
            continue;
        if (i == BOSK_NONE)
            return refuse_param(resolver, source, def, param->name);
        given[i] = true;
        values[i] = param->value;
        if (!bosk_fit_param(&def->params[i], &values[i])) {
            struct text problem = {0};
            bosk_explain_misfit(&def->params[i], &param->value, &problem);
            return REFUSE(resolver, source, "%s", problem.bytes);
        }
        if (!bosk_keep_value(arena, &values[i]))
            return BOSK_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < def->param_count; i++) {
        if (!given[i] && def->params[i].flags & BOSK_REQUIRED)
            return REFUSE(resolver, source, "parameter %s is missing", QUOTE(def->params[i].name));
        if (!given[i])
            values[i] = def->params[i].default_value;
    }
    return BOSK_OK;
}

static NOINLINE bosk_status ask_the_type(const struct resolver *resolver, bosk_draft_node source,
                                         struct node *node) {
    const bosk_type_def *def = &node->type->def;
    bosk_check check = {node->params, node->child_count, def->run_state_size, ""};
    if (def->check)
        def->check(&check);
    node->run_state_size = check.run_state_size;
    return check.problem[0]
               ? REFUSE(resolver, source, "%.*s", (int)sizeof check.problem, check.problem)
               : BOSK_OK;
}

static NOINLINE bosk_status resolve_labels(struct resolver *resolver, bosk_draft_node source,
                                           struct node *node) {
    struct arena *arena = &resolver->compiler->blueprint->arena;
    const char *const *labels = draft_node(resolver->draft, source)->labels;
    node->name = bosk_arena_string(arena, labels[BOSK_LABEL_NAME]);
    node->id = bosk_arena_string(arena, labels[BOSK_LABEL_ID]);
    node->note = bosk_arena_string(arena, labels[BOSK_LABEL_NOTE]);
    if (!node->name || !node->id || !node->note)
        return BOSK_OUT_OF_MEMORY;
    if (!*node->id)
        return BOSK_OK;
    if (bosk_names_find(&resolver->ids, node->id) != BOSK_NONE)
        return REFUSE(resolver, source, "an earlier node has the id %s too", QUOTE(node->id));
    bool put = bosk_names_put(arena->environment, &resolver->ids, node->id, node->index);
    return put ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

static bosk_status resolve_node(struct resolver *resolver, bosk_draft_node source,
                                const struct node *parent, uint32_t position) {
    struct blueprint *blueprint = resolver->compiler->blueprint;
    const struct draft_node *drafted = draft_node(resolver->draft, source);
    struct node *node = &blueprint->nodes[blueprint->node_count];
    node->index = blueprint->node_count++;
    node->parent = parent;
    node->position = position;
    node->depth = parent ? parent->depth + 1 : 0;
    node->child_count = drafted->child_count;

    bosk_status status = resolve_type(resolver, source, node);
    if (status == BOSK_OK)
        status = check_children(resolver, source, node);
    if (status == BOSK_OK)
        status = resolve_params(resolver, source, node);
    if (status == BOSK_OK)
        status = ask_the_type(resolver, source, node);
    if (status == BOSK_OK)
        status = resolve_labels(resolver, source, node);
    if (status != BOSK_OK)
        return status;
    blueprint->hooks |= node->type->hooks;

    const struct node **children =
        bosk_arena_take(&blueprint->arena, node->child_count * sizeof(const struct node *));
    if (!children)
        return BOSK_OUT_OF_MEMORY;
    node->children = children;
    bosk_draft_node child = drafted->first_child;
    for (uint32_t i = 0; child && status == BOSK_OK; i++) {
        children[i] = &blueprint->nodes[blueprint->node_count];
        status = resolve_node(resolver, child, node, i);
        child = draft_node(resolver->draft, child)->next_sibling;
    }
    node->end = blueprint->node_count;
    return status;
}

static size_t count_nodes(const bosk_draft *draft, bosk_draft_node node) {
    size_t count = 1;
    for (node = draft_node(draft, node)->first_child; node;
         node = draft_node(draft, node)->next_sibling)
        count += count_nodes(draft, node);
    return count;
}

bosk_status bosk_resolve(struct compiler *compiler) {
    size_t count = count_nodes(compiler->draft, compiler->root);
    compiler->blueprint->nodes = bosk_allocate(compiler->environment, count * sizeof(struct node));
    if (!compiler->blueprint->nodes)
        return BOSK_OUT_OF_MEMORY;
    struct resolver resolver = {.compiler = compiler, .draft = compiler->draft};
    bosk_status status = resolve_node(&resolver, compiler->root, NULL, 0);
    bosk_names_free(compiler->environment, &resolver.ids);
    return status;
}
