/* Splices the outlines of overrides into the outline of a base, to make a variant. */
#include "base/number.h"
#include "compile/compiler.h"

/* The overrides that are being spliced in around a line. None applies within itself. */
struct nest {
    const struct override *override;
    const struct nest *outer;
};

static const struct override *override_for(const struct blueprint *blueprint, const char *slot,
                                           const struct nest *nest) {
    if (is_reserved_slot(slot))
        return NULL;
    for (; nest; nest = nest->outer)
        if (strcmp(nest->override->slot, slot) == 0)
            return NULL;
    for (uint32_t i = 0; i < blueprint->override_count; i++)
        if (strcmp(blueprint->overrides[i].slot, slot) == 0)
            return &blueprint->overrides[i];
    return NULL;
}

static bosk_status splice(struct compiler *compiler, const struct line *outline, uint32_t from,
                          const struct nest *nest, uint32_t depth) {
    uint32_t index = compiler->lines.count;
    const struct line *line = &outline[from];
    bosk_status status = bosk_add_line(compiler, *line, depth);
    if (status != BOSK_OK)
        return status;
    const char *slot = line->origin->slot;
    const struct nest inner = {slot ? override_for(compiler->blueprint, slot, nest) : NULL, nest};
    if (inner.override) {
        const struct line *replacement = inner.override->replacement->outline;
        compiler->lines.items[index].callee = replacement[0].origin;
        status = splice(compiler, replacement, 1, &inner, depth + 1);
    }
    for (uint32_t child = from + 1; !inner.override && child < line->end && status == BOSK_OK;
         child = outline[child].end)
        status = splice(compiler, outline, child, nest, depth + 1);
    compiler->lines.items[index].end = compiler->lines.count;
    return status;
}

uint64_t bosk_sign_override(const char *slot, const struct blueprint *replacement) {
    uint64_t state = replacement ? replacement->handle : 0;
    for (; *slot; slot++)
        state = state * 31 + (unsigned char)*slot;
    return replacement ? next_random(&state) : 0;
}

static bool list_overrides(struct blueprint *variant, const struct blueprint *from,
                           struct override change) {
    struct override *overrides =
        bosk_arena_take(&variant->arena, (from->override_count + 1) * sizeof *overrides);
    if (!overrides)
        return false;
    variant->overrides = overrides;
    for (uint32_t i = 0; i <= from->override_count; i++) {
        struct override override = i < from->override_count ? from->overrides[i] : change;
        if (!override.replacement ||
            (i < from->override_count && strcmp(override.slot, change.slot) == 0))
            continue;
        override.slot = bosk_arena_string(&variant->arena, override.slot);
        if (!override.slot)
            return false;
        override.replacement = latest_version(override.replacement);
        variant->signature += bosk_sign_override(override.slot, override.replacement);
        overrides[variant->override_count++] = override;
    }
    return true;
}

bosk_status bosk_compile_variant(struct compile_target target, const struct blueprint *from,
                                 struct override change, struct blueprint **blueprint) {
    struct compiler compiler;
    bosk_status status = bosk_begin_compile(&compiler, target);
    if (status != BOSK_OK)
        return status;
    struct blueprint *variant = compiler.blueprint;
    variant->base = latest_version(from->base);
    variant->signature = variant->base->signature;
    variant->loops = variant->base->loops;
    if (!list_overrides(variant, from, change))
        return bosk_end_compile(&compiler, BOSK_OUT_OF_MEMORY, blueprint);
    status = splice(&compiler, variant->base->outline, 0, NULL, 0);
    return bosk_end_compile(&compiler, status, blueprint);
}
