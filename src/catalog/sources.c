/* Hands out the files that a blueprint was made from, and its warnings. */
#include "bosk/blueprint.h"
#include "bosk/findings.h"
#include "catalog/catalog.h"

const char *bosk_blueprint_file(bosk_forest *forest, bosk_blueprint blueprint, uint32_t index) {
    const struct tree_pool *pool = bosk_find_latest(forest, blueprint);
    const struct blueprint *base = pool ? pool->blueprint->base : NULL;
    return base && index < base->file_count ? base->files[index] : NULL;
}

const bosk_finding *bosk_blueprint_warning(bosk_forest *forest, bosk_blueprint blueprint,
                                           uint32_t index) {
    const struct tree_pool *pool = bosk_find_latest(forest, blueprint);
    const struct blueprint *base = pool ? pool->blueprint->base : NULL;
    return base && index < base->warning_count ? base->warnings[index] : NULL;
}
