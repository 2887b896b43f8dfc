/* Compiles blueprints into a forest's catalog. A variant is compiled the first time that any tree
 * needs its set of overrides. */
#include "forest/blueprints.h"

#include "blackboard/boards.h"
#include "catalog/catalog.h"
#include "draft/draft_data.h"
#include "pull/pull.h"
#include "vm/step_functions.h"
#include "workers/workers.h"

static struct compile_target target_of(bosk_forest *forest) {
    return (struct compile_target){forest, forest->key_names, &forest->blackboards->store,
                                   &bosk_step_functions, forest->executor.bound_params};
}

bosk_status bosk_compile_quietly(bosk_draft *draft, const char *name, bosk_blueprint *blueprint) {
    struct blueprint *compiled;
    *blueprint = 0;
    if (!draft)
        return bosk_draft_status(draft);
    bosk_status status = bosk_compile_draft(target_of(draft->forest), draft, name, &compiled);
    if (status != BOSK_OK)
        return status;
    /* Leaving this memory to the first batch would make a frame allocate. */
    if (compiled->pulls && !bosk_need_lookahead(draft->forest)) {
        bosk_blueprint_free(compiled);
        return BOSK_OUT_OF_MEMORY;
    }
    return bosk_add_blueprint(draft->forest, compiled, blueprint);
}

bosk_status bosk_compile(bosk_draft *draft, const char *name, bosk_blueprint *blueprint) {
    bosk_status status = bosk_compile_quietly(draft, name, blueprint);
    if (status == BOSK_OK)
        bosk_share_forest_keys(draft->forest,
                               bosk_find_latest(draft->forest, *blueprint)->blueprint);
    return status;
}

bosk_status bosk_draft_check(bosk_draft *draft) {
    return draft ? bosk_check_draft(target_of(draft->forest), draft) : bosk_draft_status(draft);
}

static bosk_status compile_variant(bosk_forest *forest, const struct blueprint *from,
                                   struct override change, bosk_blueprint *handle) {
    struct blueprint *compiled;
    bosk_status status = bosk_compile_variant(target_of(forest), from, change, &compiled);
    return status == BOSK_OK ? bosk_add_blueprint(forest, compiled, handle) : status;
}

/* Returns whether a blueprint is what `from` would be with one change. */
static bool is_changed_from(const struct blueprint *blueprint, const struct blueprint *from,
                            struct override change) {
    uint32_t count = from->override_count - (bosk_replacement_in(from, change.slot) != NULL) +
                     (change.replacement != NULL);
    if (blueprint->base != from->base || blueprint->override_count != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct override *override = &blueprint->overrides[i];
        bool is_changed = strcmp(override->slot, change.slot) == 0;
        if (override->replacement !=
            (is_changed ? change.replacement : bosk_replacement_in(from, override->slot)))
            return false;
    }
    return true;
}

bosk_status bosk_renew_variant(bosk_forest *forest, const struct blueprint *variant,
                               bosk_blueprint *handle) {
    return compile_variant(forest, variant, variant->overrides[0], handle);
}

bosk_status bosk_need_variant(bosk_forest *forest, const struct blueprint *from,
                              struct override change, bosk_blueprint *handle) {
    const struct blueprint *known = from->base;
    if (!is_changed_from(known, from, change)) {
        uint64_t signature =
            from->signature -
            bosk_sign_override(change.slot, bosk_replacement_in(from, change.slot)) +
            bosk_sign_override(change.slot, change.replacement);
        known = *variant_bucket(forest, signature);
        while (known && !is_changed_from(known, from, change))
            known = known->next_variant;
        if (!known)
            return compile_variant(forest, from, change, handle);
    }
    pool_of(forest, known)->was_wanted = true;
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
        wanted.signature += bosk_sign_override(overrides[i].slot, overrides[i].replacement);
    *handle = base->handle;
    return count > 0 ? bosk_need_variant(forest, &wanted, overrides[0], handle) : BOSK_OK;
}

const char *bosk_why_not_threaded(bosk_forest *forest, bosk_blueprint blueprint) {
    const struct tree_pool *pool = bosk_find_latest(forest, blueprint);
    if (!pool)
        return NULL;
    struct text *why = &forest->environment.error;
    *why = (struct text){0};
    bosk_find_thread_limits(pool->blueprint, limits_in_force(forest->home->workers), why);
    return why->bytes;
}
