/* Overrides. A tree with an override moves to a variant of its blueprint, which is compiled the
 * first time that any tree needs that set of overrides. */
#include "base/number.h"
#include "compile/compiler.h"

/* The overrides that are being spliced in around a line. None applies within itself. */
struct nest {
    const struct override *override;
    const struct nest *outer;
};

static const struct override *override_for(const struct blueprint *blueprint, const char *slot,
                                           const struct nest *nest) {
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
    const char *slot = line->source->slot;
    const struct nest inner = {slot ? override_for(compiler->blueprint, slot, nest) : NULL, nest};
    if (inner.override) {
        const struct line *replacement = inner.override->replacement->outline;
        compiler->lines.items[index].callee = replacement[0].source;
        status = splice(compiler, replacement, 1, &inner, depth + 1);
    }
    for (uint32_t child = from + 1; !inner.override && child < line->end && status == BOSK_OK;
         child = outline[child].end)
        status = splice(compiler, outline, child, nest, depth + 1);
    compiler->lines.items[index].end = compiler->lines.count;
    return status;
}

static const struct blueprint *replacement_in(const struct blueprint *blueprint, const char *slot) {
    const struct override *override = override_for(blueprint, slot, NULL);
    return override ? override->replacement : NULL;
}

uint32_t bosk_is_overridden(const bosk_context *context, const char *slot) {
    const struct tree *tree = runner_of(context)->tree;
    return tree && replacement_in(tree->blueprint, slot);
}

/* Whether a blueprint is what `from` would be with one change. */
static bool is_changed_from(const struct blueprint *blueprint, const struct blueprint *from,
                            struct override change) {
    uint32_t count = from->override_count - (replacement_in(from, change.slot) != NULL) +
                     (change.replacement != NULL);
    if (blueprint->base != from->base || blueprint->override_count != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct override *override = &blueprint->overrides[i];
        bool is_changed = strcmp(override->slot, change.slot) == 0;
        if (override->replacement !=
            (is_changed ? change.replacement : replacement_in(from, override->slot)))
            return false;
    }
    return true;
}

/* What one override adds to a variant's signature. */
static uint64_t sign(const char *slot, const struct blueprint *replacement) {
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
        variant->signature += sign(override.slot, override.replacement);
        overrides[variant->override_count++] = override;
    }
    return true;
}

static bosk_status compile_variant(bosk_forest *forest, const struct blueprint *from,
                                   struct override change, bosk_blueprint *handle) {
    struct compiler compiler;
    bosk_status status = bosk_begin_compile(&compiler, forest);
    if (status != BOSK_OK)
        return status;
    struct blueprint *variant = compiler.blueprint;
    variant->base = latest_version(from->base);
    variant->signature = variant->base->signature;
    variant->loops = variant->base->loops;
    if (!list_overrides(variant, from, change))
        return bosk_end_compile(&compiler, BOSK_OUT_OF_MEMORY, handle);
    status = splice(&compiler, variant->base->outline, 0, NULL, 0);
    return bosk_end_compile(&compiler, status, handle);
}

bosk_status bosk_renew_variant(bosk_forest *forest, const struct blueprint *variant,
                               bosk_blueprint *handle) {
    return compile_variant(forest, variant, variant->overrides[0], handle);
}

static bosk_status check_slot(bosk_forest *forest, const struct blueprint *from, const char *slot) {
    struct suggestion suggestion = {.wanted = slot};
    if (replacement_in(from, slot))
        return BOSK_OK;
    for (uint32_t i = 0; i < from->node_count; i++) {
        const char *id = from->outline[i].source->slot;
        if (id && strcmp(id, slot) == 0)
            return BOSK_OK;
    }
    for (uint32_t i = 0; i < from->node_count; i++)
        if (from->outline[i].source->slot)
            bosk_consider_name(&suggestion, from->outline[i].source->slot);
    return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "tree %s has no slot %s%s",
                     QUOTE(from->nodes[0].name), QUOTE(slot), suggestion.phrase);
}

static bosk_status need_variant(bosk_forest *forest, const struct blueprint *from,
                                struct override change, bosk_blueprint *handle) {
    const struct blueprint *known = from->base;
    if (!is_changed_from(known, from, change)) {
        uint64_t signature = from->signature -
                             sign(change.slot, replacement_in(from, change.slot)) +
                             sign(change.slot, change.replacement);
        known = *variant_bucket(forest, signature);
        while (known && !is_changed_from(known, from, change))
            known = known->next_variant;
        if (!known)
            return compile_variant(forest, from, change, handle);
    }
    *handle = known->handle;
    return BOSK_OK;
}

bosk_status bosk_variant_with(bosk_forest *forest, const struct blueprint *base,
                              const struct override *overrides, uint32_t count,
                              bosk_blueprint *handle) {
    struct blueprint wanted = {.base = base,
                               .overrides = overrides,
                               .override_count = count,
                               .signature = base->signature};
    for (uint32_t i = 0; i < count; i++)
        wanted.signature += sign(overrides[i].slot, overrides[i].replacement);
    *handle = base->handle;
    return count > 0 ? need_variant(forest, &wanted, overrides[0], handle) : BOSK_OK;
}

static bosk_status find_variant(bosk_forest *forest, const struct blueprint *from,
                                struct override change, bosk_blueprint *handle) {
    if (change.replacement && is_variant(change.replacement))
        return bosk_fail(
            &forest->environment, BOSK_BAD_ARGUMENT,
            "an override must be a blueprint as it was compiled, without overrides of its own");
    bosk_status status = check_slot(forest, from, change.slot);
    return status == BOSK_OK ? need_variant(forest, from, change, handle) : status;
}

/* Refuses, while the host can still be told, a variant whose keys could not hold the tree's values.
 */
static bosk_status check_keys(bosk_forest *forest, bosk_tree tree, bosk_blueprint variant) {
    const struct slot *slot = bosk_find_version(forest, variant)->blueprint->slots;
    bosk_status status = BOSK_OK;
    for (; slot && status == BOSK_OK; slot = slot->next) {
        bosk_value value;
        if (scope_of(slot->key) == SCOPE_TREE &&
            bosk_get(forest, tree, slot->key, &value) == BOSK_OK)
            status = bosk_fit_to_slot(forest, slot, &value);
    }
    return status;
}

static bosk_status override_later(bosk_forest *forest, const struct errand *errand) {
    return bosk_override(forest, errand->subject, errand->value.string, errand->argument);
}

bosk_status bosk_override(bosk_forest *forest, bosk_tree tree, const char *slot,
                          bosk_blueprint blueprint) {
    if (is_view(forest))
        return bosk_put_off_command(
            forest, (struct errand){override_later, tree, blueprint, .value = bosk_string(slot)},
            true);
    struct tree *subject = bosk_find_tree(forest, tree);
    const struct nursery *replacement =
        subject && blueprint ? bosk_find_nursery(forest, blueprint) : NULL;
    if (!subject || (blueprint && !replacement))
        return BOSK_STALE;
    struct extras *extras = bosk_need_extras(forest, subject);
    if (!extras)
        return BOSK_OUT_OF_MEMORY;
    const struct nursery *queued =
        extras->next_blueprint ? bosk_find_nursery(forest, extras->next_blueprint) : NULL;
    const struct blueprint *from = queued ? queued->blueprint : latest_version(subject->blueprint);
    const struct override change = {slot, replacement ? replacement->blueprint : NULL};
    bosk_blueprint variant = 0;
    bosk_status status = find_variant(forest, from, change, &variant);
    if (status == BOSK_OK)
        status = check_keys(forest, tree, variant);
    if (status == BOSK_OK)
        status = bosk_make_room_for_command(forest);
    if (status != BOSK_OK || variant == from->handle)
        return status;
    extras->next_blueprint = variant;
    return bosk_enqueue(forest, tree, ORDER_MIGRATE, variant);
}
