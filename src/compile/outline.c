/* Lists a tree's nodes depth first, with each subtree written out where it is used. */
#include "compile/outline.h"

#include "compile/outliner.h"

/* Adds a built-in leaf that the draft only implies, as the child of the last line. */
static bosk_status imply(struct compiler *compiler, const char *type,
                         const struct draft_param *param, uint32_t depth) {
    struct arena *arena = &compiler->blueprint->arena;
    struct node_origin *origin = bosk_arena_take(arena, sizeof *origin);
    struct draft_param *copy = bosk_arena_take(arena, sizeof *copy);
    if (!origin || !copy)
        return BOSK_OUT_OF_MEMORY;
    struct line *parent = &compiler->lines.items[compiler->lines.count - 1];
    *origin = (struct node_origin){bosk_built_in_type(compiler->environment->registry, type),
                                   {type, "", "", ""},
                                   .is_strict = parent->origin->is_strict,
                                   .is_imported = parent->origin->is_imported};
    if (param) {
        *copy = *param;
        copy->next = NULL;
        copy->name = origin->type->def.params->name;
        if (!param->known_as && strcmp(copy->name, param->name) != 0)
            copy->known_as = param->name;
        origin->params = copy;
    }
    parent->child_count++;
    return bosk_add_line(compiler,
                         (struct line){origin, .end = compiler->lines.count + 1,
                                       .draft = parent->draft, .drafted = parent->drafted},
                         depth);
}

/* Returns the parameter that stands for a guard's or a transition's test, or NULL. */
static const struct draft_param *implied_test_of(const struct node_origin *origin) {
    const struct draft_param *test =
        implies_test(origin->type) ? param_named(origin->params, origin->type->def.params->name)
                                   : NULL;
    return test && test->value.type != BOSK_NULL ? test : NULL;
}

static void append_cycle(struct text *text, const struct use *use, struct draft_tree start) {
    if (use->tree.draft != start.draft || use->tree.root != start.root)
        append_cycle(text, use->outer, start);
    if (text->length < 600)
        bosk_append(text, "%s uses ",
                    QUOTE(draft_node(use->tree.draft, use->tree.root)->labels[BOSK_LABEL_NAME]));
}

static NOINLINE bosk_status report_last_error(struct compiler *compiler, struct site site,
                                              bosk_status status) {
    struct worded_finding worded;
    if (status == BOSK_OUT_OF_MEMORY)
        return status;
    bosk_word_last_error(&worded, site);
    return bosk_report_error(compiler, &worded.finding, status);
}

static NOINLINE bosk_status find_callee(struct outliner *outliner, const struct use *use,
                                        bosk_draft_node node, const struct node_origin *origin,
                                        struct draft_tree *callee) {
    struct compiler *compiler = outliner->compiler;
    const struct draft_param *named = param_named(origin->params, "file");
    const struct site site = {use->tree.draft, node};
    bosk_status status = bosk_draft_find_callee(compiler->top, use->tree.draft, node, callee);
    if (status != BOSK_OK)
        return report_last_error(
            compiler,
            bosk_site_in_param(site, named ? named : param_named(origin->params, "tree"), BOSK_NONE,
                               0),
            status);
    if (!callee->draft)
        return origin->slot
                   ? BOSK_OK
                   : bosk_blame_site(compiler, site, BOSK_BAD_FILE,
                                     "a subtree needs a \"tree\" or a \"file\", as a string");
    for (const struct use *outer = use; outer; outer = outer->outer) {
        if (outer->tree.draft != callee->draft || outer->tree.root != callee->root)
            continue;
        struct text cycle = {0};
        append_cycle(&cycle, use, *callee);
        return bosk_blame_site(
            compiler, site, BOSK_BAD_FILE, "the subtrees form a cycle: %s%s", cycle.bytes,
            QUOTE(draft_node(callee->draft, callee->root)->labels[BOSK_LABEL_NAME]));
    }
    return BOSK_OK;
}

/* Refuses a tree that an importer broke, and lists the draft of one that is met for the first time.
 */
static bosk_status begin_use(struct outliner *outliner, const struct use *use) {
    struct compiler *compiler = outliner->compiler;
    const struct draft_node *root = draft_node(use->tree.draft, use->tree.root);
    if (root->tree_error)
        return bosk_report_error(compiler, root->tree_error, root->tree_status);
    if (bosk_map_find(&outliner->origins, node_address(use->tree.draft, use->tree.root)))
        return BOSK_OK;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!RESERVE(compiler->environment, compiler->drafts, compiler->drafts.count + 1))
        return BOSK_OUT_OF_MEMORY;
    compiler->drafts.items[compiler->drafts.count++] = use->tree.draft;
    return BOSK_OK;
}

static void end_use(struct compiler *compiler, struct use *use) {
    bosk_names_free(compiler->environment, &use->ids);
    for (size_t kind = 0; kind < COUNT_OF(use->adopted); kind++)
        bosk_names_free(compiler->environment, &use->adopted[kind]);
}

static bosk_status outline_node(struct outliner *outliner, struct use *use, bosk_draft_node node,
                                uint32_t depth);

static bosk_status outline_subtree(struct outliner *outliner, const struct use *use,
                                   bosk_draft_node node, uint32_t depth) {
    struct compiler *compiler = outliner->compiler;
    uint32_t index = compiler->lines.count - 1;
    struct use inner = {.outer = use};
    bosk_status status =
        find_callee(outliner, use, node, compiler->lines.items[index].origin, &inner.tree);
    if (status == BOSK_OK && !inner.tree.draft)
        return imply(compiler, "fail", NULL, depth + 1);
    if (status == BOSK_OK)
        status = begin_use(outliner, &inner);
    if (status != BOSK_OK) {
        compiler->lines.items[index].is_flawed = compiler->may_hide_keys = true;
        return bosk_go_on(compiler, status);
    }
    const bosk_draft_node first = draft_node(inner.tree.draft, inner.tree.root)->first_child;
    compiler->lines.items[index].child_count = first != 0;
    compiler->lines.items[index].is_flawed |= !first;
    status =
        bosk_find_origin(outliner, &inner, inner.tree.root, &compiler->lines.items[index].callee);
    if (status == BOSK_OK && first)
        status = outline_node(outliner, &inner, first, depth + 1);
    end_use(compiler, &inner);
    return status;
}

static bosk_status outline_node(struct outliner *outliner, struct use *use, bosk_draft_node node,
                                uint32_t depth) {
    struct compiler *compiler = outliner->compiler;
    const bosk_draft *draft = use->tree.draft;
    const bool is_disabled = draft_node(draft, node)->is_disabled;
    uint32_t index = compiler->lines.count;
    struct line line = {.child_count = is_disabled ? 0 : draft_node(draft, node)->child_count,
                        .draft = draft,
                        .drafted = node};
    bosk_status status = bosk_find_origin(outliner, use, node, &line.origin);
    if (status != BOSK_OK)
        return status;
    line.is_flawed = is_placeholder(line.origin);
    status = bosk_add_line(compiler, line, depth);
    if (status != BOSK_OK)
        return status;
    if (line.origin->type->plain.flow == FLOW_SUBTREE)
        status = outline_subtree(outliner, use, node, depth);
    else if (implied_test_of(line.origin))
        status = imply(compiler, "condition", implied_test_of(line.origin), depth + 1);
    for (bosk_draft_node child = is_disabled ? 0 : draft_node(draft, node)->first_child;
         child && status == BOSK_OK; child = draft_node(draft, child)->next_sibling)
        status = outline_node(outliner, use, child, depth + 1);
    compiler->lines.items[index].end = compiler->lines.count;
    return status;
}

bosk_status bosk_outline(struct compiler *compiler, bosk_draft *draft, bosk_draft_node root) {
    struct outliner outliner = {compiler};
    struct use use = {{draft, root}};
    /* A draft of one tree needs at least a line for each of its nodes. */
    if (draft->trees.count == 1 &&
        !RESERVE(compiler->environment, compiler->lines, draft->nodes.count))
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = begin_use(&outliner, &use);
    if (status == BOSK_OK)
        status = outline_node(&outliner, &use, root, 0);
    end_use(compiler, &use);
    bosk_map_free(compiler->environment, &outliner.origins);
    return status;
}
