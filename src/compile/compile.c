/* Runs the compiler's passes in order, and says where in a draft an error lies. */
#include "compile/compile.h"

#include "compile/compiler.h"

bosk_status bosk_blame_line(const struct compiler *compiler, uint32_t line, bosk_status status,
                            const char *format, ...) {
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    const struct line *blamed = &compiler->lines.items[line];
    if (!is_variant(compiler->blueprint))
        return bosk_draft_blame(blamed->draft, blamed->drafted, status, "%s", cause.bytes);
    const char *const *labels = blamed->origin->labels;
    return bosk_fail(compiler->environment, status, "tree %s with its overrides, node %s: %s",
                     QUOTE(compiler->blueprint->base->nodes[0].facts->name),
                     QUOTE(labels[*labels[BOSK_LABEL_NAME] ? BOSK_LABEL_NAME : BOSK_LABEL_TYPE]),
                     cause.bytes);
}

bosk_status bosk_add_line(struct compiler *compiler, struct line line, uint32_t depth) {
    uint32_t index = compiler->lines.count;
    if (!RESERVE(compiler->environment, compiler->lines, index + 1))
        return BOSK_OUT_OF_MEMORY;
    compiler->lines.items[compiler->lines.count++] = line;
    if (index == BOSK_MAX_NODES)
        return bosk_blame_line(compiler, 0, BOSK_OVER_LIMIT,
                               "with its subtrees it has more than %d nodes", BOSK_MAX_NODES);
    if (depth > BOSK_MAX_DEPTH)
        return bosk_blame_line(compiler, index, BOSK_OVER_LIMIT,
                               "with its subtrees the tree is more than %d deep", BOSK_MAX_DEPTH);
    return BOSK_OK;
}

bosk_status bosk_begin_compile(struct compiler *compiler, struct compile_target target) {
    struct environment *environment = environment_of(target.forest);
    *compiler = (struct compiler){target, environment, .scratch = {.environment = environment}};
    compiler->blueprint = bosk_allocate(environment, sizeof *compiler->blueprint);
    if (!compiler->blueprint)
        return BOSK_OUT_OF_MEMORY;
    compiler->blueprint->arena.environment = environment;
    compiler->blueprint->base = compiler->blueprint;
    return BOSK_OK;
}

static bosk_status keep_outline(struct compiler *compiler) {
    size_t size = compiler->lines.count * sizeof(struct line);
    struct line *outline = bosk_arena_take(&compiler->blueprint->arena, size);
    if (!outline)
        return BOSK_OUT_OF_MEMORY;
    compiler->blueprint->outline = memcpy(outline, compiler->lines.items, size);
    return BOSK_OK;
}

bosk_status bosk_end_compile(struct compiler *compiler, bosk_status status,
                             struct blueprint **blueprint) {
    static bosk_status (*const passes[])(struct compiler *) = {
        bosk_resolve, bosk_find_guards, bosk_lay_out,
        bosk_link,    keep_outline,     bosk_reserve_forest_keys};
    for (size_t i = 0; i < COUNT_OF(passes) && status == BOSK_OK; i++)
        status = passes[i](compiler);
    bosk_release(compiler->environment, compiler->lines.items);
    bosk_map_free(compiler->environment, &compiler->mentions);
    bosk_arena_free(&compiler->scratch);
    if (status != BOSK_OK) {
        bosk_blueprint_free(compiler->blueprint);
        return status;
    }
    *blueprint = compiler->blueprint;
    (*blueprint)->thread_limits = bosk_find_thread_limits(*blueprint, 0, NULL);
    return BOSK_OK;
}

bosk_status bosk_compile_draft(struct compile_target target, bosk_draft *draft, const char *name,
                               struct blueprint **blueprint) {
    bosk_draft_node root = 0;
    struct compiler compiler;
    bosk_status status = bosk_draft_complete(draft);
    if (status == BOSK_OK)
        status = bosk_draft_find_tree(draft, name, &root);
    if (status == BOSK_OK)
        status = bosk_begin_compile(&compiler, target);
    if (status != BOSK_OK)
        return status;
    compiler.blueprint->loops = draft_node(draft, root)->loops;
    return bosk_end_compile(&compiler, bosk_outline(&compiler, draft, root), blueprint);
}
