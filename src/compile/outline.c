/* Lists a tree's nodes depth first, with each subtree written out where it is used. */
#include "compile/outline.h"

#include "base/values.h"
#include "compile/compiler.h"

struct outliner {
    struct compiler *compiler;
    bosk_draft *top;
    struct map origins; /* Maps the address of each drafted node to its copy. */
};

/* One use of a tree, inside those that lead to it. */
struct use {
    struct draft_tree tree;
    const struct use *outer;
    struct names *ids; /* The ids met so far, or NULL if they were checked in an earlier use. */
};

#define REFUSE(use, node, ...) \
    bosk_draft_blame((use)->tree.draft, (node), BOSK_BAD_FILE, __VA_ARGS__)

static bool copy_params(struct arena *arena, const struct draft_param *from,
                        struct draft_param **to) {
    for (; from; from = from->next, to = &(*to)->next) {
        *to = bosk_arena_take(arena, sizeof **to);
        if (!*to)
            return false;
        **to = (struct draft_param){NULL, bosk_arena_string(arena, from->name), from->value,
                                    from->is_key};
        if (!(*to)->name || !bosk_keep_value(arena, &(*to)->value))
            return false;
    }
    return true;
}

static bool copy_keys(struct arena *arena, const struct draft_key *from, struct draft_key **to) {
    for (; from; from = from->next, to = &(*to)->next) {
        *to = bosk_arena_take(arena, sizeof **to);
        if (!*to)
            return false;
        bosk_key_def *def = &(*to)->def;
        *def = from->def;
        def->name = bosk_arena_string(arena, def->name);
        def->note = "";
        if (!def->name || !bosk_keep_value(arena, &def->default_value))
            return false;
    }
    return true;
}

static const struct draft_param *find_param(const struct node_origin *origin, const char *name) {
    const struct draft_param *param = param_named(origin->params, name);
    return param && param->value.type != BOSK_NULL ? param : NULL;
}

static NOINLINE bosk_status find_type(const struct outliner *outliner, const struct use *use,
                                      bosk_draft_node node, struct node_origin *origin) {
    const struct registry *registry = outliner->compiler->environment->registry;
    const char *name = origin->labels[BOSK_LABEL_TYPE];
    uint32_t index = bosk_names_find(&registry->by_name, name);
    if (index == BOSK_NONE) {
        struct suggestion suggestion = {.wanted = name};
        bosk_consider_all(&suggestion, &registry->by_name);
        return REFUSE(use, node, "unknown type %s%s", QUOTE(name), suggestion.phrase);
    }
    origin->type = registry->types.items[index];
    if (index >= registry->built_in_count && draft_node(use->tree.draft, node)->is_built_in)
        origin->type = bosk_built_in_type(registry, name);
    origin->labels[BOSK_LABEL_TYPE] = origin->type->def.name;
    bosk_kind kind = origin->type->def.kind;
    if (node != use->tree.root && kind >= BOSK_ROOT)
        return REFUSE(use, node, "%s is a %s type, which no node can have", QUOTE(name),
                      bosk_kind_name(kind));
    if (node == use->tree.root && kind != BOSK_ROOT)
        return REFUSE(use, node, "a tree's type must be a root type, and %s is not", QUOTE(name));
    return BOSK_OK;
}

static NOINLINE bosk_status check_children(const struct use *use, bosk_draft_node node,
                                           const struct node_origin *origin) {
    const bosk_type_def *def = &origin->type->def;
    uint32_t count = draft_node(use->tree.draft, node)->child_count;
    if (origin->type->plain.flow == FLOW_GUARD && count != (find_param(origin, "if") ? 1 : 2))
        return REFUSE(use, node,
                      "a guard takes \"if\" and 1 child, or else 2 children of which the "
                      "first is a condition, but has %u",
                      count);
    if (count >= def->min_children && count <= def->max_children)
        return BOSK_OK;
    uint32_t bound = count < def->min_children ? def->min_children : def->max_children;
    const char *how = def->min_children == def->max_children ? ""
                      : count < bound                        ? "at least "
                                                             : "at most ";
    return bosk_draft_blame(
        use->tree.draft, node, bound == BOSK_MAX_CHILDREN ? BOSK_OVER_LIMIT : BOSK_BAD_FILE,
        "the %s %s takes %s%u %s, but has %u", bosk_kind_name(def->kind), QUOTE(def->name), how,
        bound, plural(bound, "child", "children"), count);
}

static NOINLINE bosk_status check_id(const struct outliner *outliner, const struct use *use,
                                     bosk_draft_node node, const char *id) {
    if (!*id || !use->ids)
        return BOSK_OK;
    if (bosk_names_find(use->ids, id) != BOSK_NONE)
        return REFUSE(use, node, "an earlier node has the id %s too", QUOTE(id));
    bool put = bosk_names_put(outliner->compiler->environment, use->ids, id, node);
    return put ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

/* Copies and checks a node the first time it is met. */
static bosk_status find_origin(struct outliner *outliner, const struct use *use,
                               bosk_draft_node node, const struct node_origin **found) {
    *found = bosk_map_find(&outliner->origins, node_address(use->tree.draft, node));
    if (*found)
        return BOSK_OK;
    if (draft_node(use->tree.draft, node)->tree_error)
        return bosk_draft_tree_status(use->tree.draft, node);
    struct arena *arena = &outliner->compiler->blueprint->arena;
    const struct draft_node *drafted = draft_node(use->tree.draft, node);
    struct node_origin *origin = bosk_arena_take(arena, sizeof *origin);
    bool copied = origin && copy_params(arena, drafted->params, &origin->params) &&
                  copy_keys(arena, drafted->keys, &origin->keys);
    for (uint32_t label = 0; copied && label < BOSK_LABEL_COUNT; label++) {
        /* The type's name is kept by the registry. */
        origin->labels[label] = label == BOSK_LABEL_TYPE
                                    ? drafted->labels[label]
                                    : bosk_arena_string(arena, drafted->labels[label]);
        copied = origin->labels[label] != NULL;
    }
    /* The nodes of a tree that is used only once need not be remembered. */
    if (!copied || (use->outer && !bosk_map_put(arena->environment, &outliner->origins,
                                                node_address(use->tree.draft, node), origin)))
        return BOSK_OUT_OF_MEMORY;
    *found = origin;
    bosk_status status = find_type(outliner, use, node, origin);
    if (status == BOSK_OK)
        status = check_children(use, node, origin);
    if (status == BOSK_OK && origin->type->plain.flow == FLOW_SUBTREE)
        origin->slot = string_param(origin->params, "override");
    return status == BOSK_OK ? check_id(outliner, use, node, origin->labels[BOSK_LABEL_ID])
                             : status;
}

/* Adds a built-in leaf that the draft only implies, as the child of the last line. */
static bosk_status imply(struct compiler *compiler, const char *type,
                         const struct draft_param *param, uint32_t depth) {
    struct arena *arena = &compiler->blueprint->arena;
    struct node_origin *origin = bosk_arena_take(arena, sizeof *origin);
    struct draft_param *copy = bosk_arena_take(arena, sizeof *copy);
    if (!origin || !copy)
        return BOSK_OUT_OF_MEMORY;
    *origin = (struct node_origin){bosk_built_in_type(compiler->environment->registry, type),
                                   {type, "", "", ""}};
    if (param) {
        *copy = (struct draft_param){.name = param->name, .value = param->value};
        origin->params = copy;
    }
    struct line *parent = &compiler->lines.items[compiler->lines.count - 1];
    parent->child_count++;
    return bosk_add_line(compiler,
                         (struct line){origin, .end = compiler->lines.count + 1,
                                       .draft = parent->draft, .drafted = parent->drafted},
                         depth);
}

static void append_cycle(struct text *text, const struct use *use, struct draft_tree start) {
    if (use->tree.draft != start.draft || use->tree.root != start.root)
        append_cycle(text, use->outer, start);
    if (text->length < 600)
        bosk_append(text, "%s uses ",
                    QUOTE(draft_node(use->tree.draft, use->tree.root)->labels[BOSK_LABEL_NAME]));
}

static NOINLINE bosk_status find_callee(struct outliner *outliner, const struct use *use,
                                        bosk_draft_node node, const struct node_origin *origin,
                                        struct draft_tree *callee) {
    bosk_status status = bosk_draft_find_callee(outliner->top, use->tree.draft, node, callee);
    if (status != BOSK_OK)
        return status;
    if (!callee->draft)
        return origin->slot
                   ? BOSK_OK
                   : REFUSE(use, node, "a subtree needs a \"tree\" or a \"file\", as a string");
    for (const struct use *outer = use; outer; outer = outer->outer) {
        if (outer->tree.draft != callee->draft || outer->tree.root != callee->root)
            continue;
        struct text cycle = {0};
        append_cycle(&cycle, use, *callee);
        return REFUSE(use, node, "the subtrees form a cycle: %s%s", cycle.bytes,
                      QUOTE(draft_node(callee->draft, callee->root)->labels[BOSK_LABEL_NAME]));
    }
    return BOSK_OK;
}

static bosk_status outline_node(struct outliner *outliner, const struct use *use,
                                bosk_draft_node node, uint32_t depth);

static bosk_status outline_subtree(struct outliner *outliner, const struct use *use,
                                   bosk_draft_node node, uint32_t depth) {
    struct compiler *compiler = outliner->compiler;
    uint32_t index = compiler->lines.count - 1;
    struct names ids = {0};
    struct use inner = {.outer = use};
    bosk_status status =
        find_callee(outliner, use, node, compiler->lines.items[index].origin, &inner.tree);
    if (status != BOSK_OK)
        return status;
    if (!inner.tree.draft)
        return imply(compiler, "fail", NULL, depth + 1);
    if (!bosk_map_find(&outliner->origins, node_address(inner.tree.draft, inner.tree.root)))
        inner.ids = &ids;
    compiler->lines.items[index].child_count = 1;
    status = find_origin(outliner, &inner, inner.tree.root, &compiler->lines.items[index].callee);
    if (status == BOSK_OK)
        status =
            outline_node(outliner, &inner,
                         draft_node(inner.tree.draft, inner.tree.root)->first_child, depth + 1);
    bosk_names_free(compiler->environment, &ids);
    return status;
}

static bosk_status outline_node(struct outliner *outliner, const struct use *use,
                                bosk_draft_node node, uint32_t depth) {
    struct compiler *compiler = outliner->compiler;
    const bosk_draft *draft = use->tree.draft;
    uint32_t index = compiler->lines.count;
    struct line line = {
        .child_count = draft_node(draft, node)->child_count, .draft = draft, .drafted = node};
    bosk_status status = find_origin(outliner, use, node, &line.origin);
    if (status == BOSK_OK)
        status = bosk_add_line(compiler, line, depth);
    if (status != BOSK_OK)
        return status;
    if (line.origin->type->plain.flow == FLOW_SUBTREE)
        status = outline_subtree(outliner, use, node, depth);
    else if (line.origin->type->plain.flow == FLOW_GUARD && line.child_count == 1)
        status = imply(compiler, "condition", find_param(line.origin, "if"), depth + 1);
    for (bosk_draft_node child = draft_node(draft, node)->first_child; child && status == BOSK_OK;
         child = draft_node(draft, child)->next_sibling)
        status = outline_node(outliner, use, child, depth + 1);
    compiler->lines.items[index].end = compiler->lines.count;
    return status;
}

bosk_status bosk_outline(struct compiler *compiler, bosk_draft *draft, bosk_draft_node root) {
    struct outliner outliner = {compiler, draft};
    struct names ids = {0};
    /* A draft of one tree needs at least a line for each of its nodes. */
    if (draft->trees.count == 1 &&
        !RESERVE(compiler->environment, compiler->lines, draft->nodes.count))
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = outline_node(&outliner, &(struct use){{draft, root}, NULL, &ids}, root, 0);
    bosk_names_free(compiler->environment, &ids);
    bosk_map_free(compiler->environment, &outliner.origins);
    return status;
}
