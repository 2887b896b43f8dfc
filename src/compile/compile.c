/* Runs the compiler's passes in order. */
#include "compile/compile.h"

#include "compile/check/check.h"
#include "compile/compiler.h"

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
    static bosk_status (*const passes[])(struct compiler *) = {bosk_find_guards,
                                                               bosk_lay_out,
                                                               bosk_link,
                                                               keep_outline,
                                                               bosk_reserve_forest_keys,
                                                               bosk_keep_sources,
                                                               bosk_list_pulled_properties};
    struct environment *environment = compiler->environment;
    if (status == BOSK_OK)
        status = bosk_resolve(compiler);
    if (status == BOSK_OK)
        status = bosk_resolve_machines(compiler);
    if (status == BOSK_OK && compiler->top && !compiler->top->skips_checks)
        status = bosk_check_tree(compiler);
    for (size_t i = 0; i < COUNT_OF(passes) && status == BOSK_OK && !compiler->status; i++)
        status = passes[i](compiler);
    if (status == BOSK_OUT_OF_MEMORY)
        bosk_run_out_of_memory(environment);
    else if (compiler->status != BOSK_OK)
        status = bosk_fail(environment, compiler->status, "%s", compiler->error.bytes);
    bosk_release(environment, compiler->lines.items);
    bosk_release(environment, (void *)compiler->drafts.items);
    bosk_release(environment, (void *)compiler->slot_declarations.items);
    bosk_map_free(environment, &compiler->mentions);
    bosk_map_free(environment, &compiler->node_keys);
    bosk_map_free(environment, &compiler->kept_choices);
    bosk_arena_free(&compiler->scratch);
    if (status != BOSK_OK) {
        bosk_blueprint_free(compiler->blueprint);
        return status;
    }
    *blueprint = compiler->blueprint;
    (*blueprint)->thread_limits = bosk_find_thread_limits(*blueprint, 0, NULL);
    return BOSK_OK;
}

bosk_status bosk_compile_tree(struct compile_target target, struct draft_tree tree,
                              struct blueprint **blueprint, bool is_only_checking) {
    struct compiler compiler;
    bosk_status status = bosk_begin_compile(&compiler, target);
    if (status != BOSK_OK)
        return status;
    const struct draft_node *root = draft_node(tree.draft, tree.root);
    compiler.top = (bosk_draft *)tree.draft;
    compiler.is_only_checking = is_only_checking;
    compiler.is_part = is_only_checking && root->is_called;
    compiler.blueprint->loops = root->loops;
    return bosk_end_compile(&compiler, bosk_outline(&compiler, compiler.top, tree.root), blueprint);
}
