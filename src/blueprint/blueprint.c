/* Frees a blueprint, and answers questions about its overrides. */
#include "blueprint/blueprint.h"

void bosk_blueprint_free(struct blueprint *blueprint) {
    struct environment *environment = blueprint->arena.environment;
    bosk_map_free(environment, &blueprint->keys);
    bosk_arena_free(&blueprint->arena);
    bosk_release(environment, blueprint);
}

bool bosk_borrows_from(const struct blueprint *blueprint, const struct blueprint *other) {
    for (uint32_t i = 0; i < blueprint->override_count; i++)
        if (blueprint->overrides[i].replacement->first_handle == other->first_handle)
            return true;
    if (is_rebuilt(blueprint))
        return bosk_borrows_from(blueprint->successor, other);
    return latest_version(blueprint) == other ||
           blueprint->base->first_handle == other->first_handle;
}

const struct blueprint *bosk_replacement_in(const struct blueprint *blueprint, const char *slot) {
    for (uint32_t i = 0; i < blueprint->override_count; i++)
        if (strcmp(blueprint->overrides[i].slot, slot) == 0)
            return blueprint->overrides[i].replacement;
    return NULL;
}
