/* Copies into a blueprint what its host may ask once the draft is gone: its files and warnings. */
#include "compile/compiler.h"

static bool keep_files(struct compiler *compiler, const bosk_draft *draft, const char **files,
                       struct names *seen) {
    struct blueprint *blueprint = compiler->blueprint;
    for (uint32_t i = 0; i < draft->files.count; i++) {
        const char *file = draft->files.items[i];
        if (bosk_names_find(seen, file) != BOSK_NONE)
            continue;
        files[blueprint->file_count] = bosk_arena_string(&blueprint->arena, file);
        if (!files[blueprint->file_count++] ||
            !bosk_names_put(compiler->environment, seen, file, 0))
            return false;
    }
    return true;
}

/* Leaves each draft in the compiler's list once, and counts their files. */
static bool count_files(struct compiler *compiler, size_t *count) {
    struct map listed = {0};
    uint32_t kept = 0;
    bool has_memory = true;
    for (uint32_t i = 0; i < compiler->drafts.count && has_memory; i++) {
        const bosk_draft *draft = compiler->drafts.items[i];
        if (draft->files.count == 0 || bosk_map_find(&listed, (uintptr_t)draft))
            continue;
        has_memory = bosk_map_put(compiler->environment, &listed, (uintptr_t)draft, (void *)draft);
        compiler->drafts.items[kept++] = draft;
        *count += draft->files.count;
    }
    compiler->drafts.count = kept;
    bosk_map_free(compiler->environment, &listed);
    return has_memory;
}

static bool keep_warnings(struct blueprint *blueprint, struct findings *findings) {
    const bosk_finding **warnings =
        bosk_arena_take(&blueprint->arena, findings->list.count * sizeof(const bosk_finding *));
    blueprint->warnings = warnings;
    bosk_sort_findings(findings);
    for (uint32_t i = 0; warnings && i < findings->list.count; i++) {
        warnings[i] = bosk_copy_finding(&blueprint->arena, findings->list.items[i].finding);
        if (!warnings[blueprint->warning_count++])
            return false;
    }
    return warnings != NULL;
}

bosk_status bosk_keep_sources(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    if (!compiler->top || compiler->is_only_checking)
        return BOSK_OK;
    size_t count = 0;
    struct names seen = {0};
    const char **files = count_files(compiler, &count)
                             ? bosk_arena_take(&blueprint->arena, count * sizeof(const char *))
                             : NULL;
    bool has_memory = files && keep_warnings(blueprint, &compiler->top->findings);
    blueprint->files = files;
    for (uint32_t i = 0; i < compiler->drafts.count && has_memory; i++)
        has_memory = keep_files(compiler, compiler->drafts.items[i], files, &seen);
    bosk_names_free(compiler->environment, &seen);
    return has_memory ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}
