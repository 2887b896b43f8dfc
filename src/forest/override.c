/* Overrides. A tree with an override moves to a variant of its blueprint. */
#include "bosk/blackboard.h"
#include "catalog/catalog.h"
#include "compile/outline.h"
#include "forest/blueprints.h"
#include "forest/commands.h"
#include "forest/waiting.h"
#include "schedule/lookup.h"
#include "state/shared_keys.h"
#include "tree/extras.h"

uint32_t bosk_is_overridden(const bosk_context *context, const char *slot) {
    const struct tree *tree = executor_of(context)->tree;
    return tree && bosk_replacement_in(tree->blueprint, slot);
}

static bosk_status check_slot(bosk_forest *forest, const struct blueprint *from, const char *slot) {
    struct suggestion suggestion = {.wanted = slot};
    if (is_reserved_slot(slot))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "a slot's name cannot start with the byte 1 or 2");
    if (bosk_replacement_in(from, slot))
        return BOSK_OK;
    for (uint32_t i = 0; i < from->node_count; i++) {
        const char *id = from->outline[i].origin->slot;
        if (id && strcmp(id, slot) == 0)
            return BOSK_OK;
    }
    for (uint32_t i = 0; i < from->node_count; i++)
        if (from->outline[i].origin->slot)
            bosk_consider_name(&suggestion, from->outline[i].origin->slot);
    return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "tree %s has no slot %s%s",
                     QUOTE(from->nodes[0].facts->name), QUOTE(slot), suggestion.phrase);
}

static bosk_status find_variant(bosk_forest *forest, const struct blueprint *from,
                                struct override change, bosk_blueprint *handle) {
    if (change.replacement && is_variant(change.replacement))
        return bosk_fail(
            &forest->environment, BOSK_BAD_ARGUMENT,
            "an override must be a blueprint as it was compiled, without overrides of its own");
    bosk_status status = check_slot(forest, from, change.slot);
    return status == BOSK_OK ? bosk_need_variant(forest, from, change, handle) : status;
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

static bosk_status override_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return bosk_override(forest, deferred->subject, deferred->value.string, deferred->argument);
}

bosk_status bosk_override(bosk_forest *forest, bosk_tree tree, const char *slot,
                          bosk_blueprint blueprint) {
    if (is_worker(forest))
        return bosk_defer_command(
            forest,
            (struct deferred_call){override_later, tree, blueprint, .value = bosk_string(slot)},
            true);
    if (!forest->busy)
        trim_variants(forest);
    struct tree *subject = bosk_find_tree(forest, tree);
    const struct tree_pool *replacement =
        subject && blueprint ? bosk_find_latest(forest, blueprint) : NULL;
    if (!subject || (blueprint && !replacement))
        return BOSK_STALE;
    struct extras *extras = bosk_need_extras(&forest->environment, subject);
    if (!extras)
        return BOSK_OUT_OF_MEMORY;
    const struct tree_pool *queued =
        extras->next_blueprint ? bosk_find_latest(forest, extras->next_blueprint) : NULL;
    const struct blueprint *from = queued ? queued->blueprint : latest_version(subject->blueprint);
    const struct override change = {slot, replacement ? replacement->blueprint : NULL};
    bosk_blueprint variant = 0;
    bosk_status status = bosk_awaited_variant(forest, from, &variant);
    if (status == BOSK_OK)
        status =
            find_variant(forest, bosk_find_version(forest, variant)->blueprint, change, &variant);
    if (status == BOSK_OK)
        status = check_keys(forest, tree, variant);
    if (status == BOSK_OK)
        status = bosk_make_room_for_command(forest);
    if (status != BOSK_OK || variant == from->handle)
        return status;
    extras->next_blueprint = variant;
    return bosk_enqueue(forest, tree, COMMAND_MOVE, variant);
}
