/* Holds overrides back while the branches that they displace are closing. Meanwhile the tree runs a
 * variant with the same nodes as before, which also lists the awaited overrides under reserved slot
 * names. So snapshots, checkpoints, the hash and reloads treat them as they do any override. */
#include "forest/waiting.h"

#include "catalog/catalog.h"
#include "forest/blueprints.h"
#include "forest/commands.h"
#include "log/log.h"
#include "state/move.h"
#include "tree/extras.h"

bosk_status bosk_awaited_variant(bosk_forest *forest, const struct blueprint *from,
                                 bosk_blueprint *handle) {
    *handle = from->handle;
    if (!has_waiting_overrides(from))
        return BOSK_OK;
    struct override *overrides =
        bosk_allocate(&forest->environment, from->override_count * sizeof *overrides);
    if (!overrides)
        return BOSK_OUT_OF_MEMORY;
    uint32_t count = 0;
    for (uint32_t i = 0; i < from->override_count; i++) {
        const struct override *listed = &from->overrides[i];
        if (listed->slot[0] == AWAITED_PREFIX && !is_reserved_slot(listed->slot + 1))
            overrides[count++] = (struct override){listed->slot + 1, listed->replacement};
    }
    const bosk_status status = bosk_variant_with(forest, from->base, overrides, count, handle);
    bosk_release(&forest->environment, overrides);
    return status;
}

static const char *awaited_name(struct arena *arena, const char *slot) {
    const size_t size = strlen(slot) + 1;
    char *name = bosk_arena_take(arena, size + 1);
    if (name) {
        name[0] = AWAITED_PREFIX;
        memcpy(name + 1, slot, size);
    }
    return name;
}

/* Gives the variant that has the nodes of `from`, and awaits the overrides of `to`. */
static bosk_status waiting_variant(bosk_forest *forest, const struct blueprint *from,
                                   const struct blueprint *to, bosk_blueprint *handle) {
    struct arena arena = {.environment = &forest->environment};
    struct override *overrides = bosk_arena_take(
        &arena, (from->override_count + to->override_count + 1) * sizeof *overrides);
    if (!overrides)
        return BOSK_OUT_OF_MEMORY;
    uint32_t count = 0;
    bool has_memory = true;
    overrides[count++] = (struct override){WAITING_SLOT, from->base};
    for (uint32_t i = 0; i < from->override_count; i++)
        if (!is_reserved_slot(from->overrides[i].slot))
            overrides[count++] = from->overrides[i];
    for (uint32_t i = 0; i < to->override_count && has_memory; i++) {
        overrides[count] = to->overrides[i];
        overrides[count].slot = awaited_name(&arena, to->overrides[i].slot);
        has_memory = overrides[count++].slot != NULL;
    }
    const bosk_status status = has_memory
                                   ? bosk_variant_with(forest, from->base, overrides, count, handle)
                                   : BOSK_OUT_OF_MEMORY;
    bosk_arena_free(&arena);
    return status;
}

bool bosk_begin_override(bosk_forest *forest, bosk_blueprint variant) {
    struct tree *tree = forest->executor.tree;
    const struct blueprint *from = tree->blueprint;
    /* A reload that is still to come tries the waiting overrides itself. */
    if (!variant && (!has_waiting_overrides(from) || from->successor))
        return false;
    if (tree->extras && tree->extras->next_blueprint == variant)
        tree->extras->next_blueprint = 0;
    bosk_status status = variant ? BOSK_OK : bosk_awaited_variant(forest, from, &variant);
    const struct tree_pool *pool = status == BOSK_OK ? bosk_find_version(forest, variant) : NULL;
    if (pool && bosk_must_close_for(forest, pool->blueprint)) {
        status = waiting_variant(forest, from, pool->blueprint, &variant);
        if (status == BOSK_OK)
            bosk_close_displaced(forest);
        if (status == BOSK_OK && variant == from->handle)
            return false;
    }
    if (status == BOSK_OK)
        return bosk_begin_move(forest, variant);
    bosk_report_fault_in(forest, tree, root_of(tree), "its override was not made: %s",
                         bosk_last_error(forest));
    return false;
}

static bosk_status retry_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return bosk_retry_overrides(forest, deferred->subject);
}

bosk_status bosk_retry_overrides(bosk_forest *forest, bosk_tree tree) {
    if (is_worker(forest))
        return bosk_defer(forest, (struct deferred_call){retry_later, tree});
    const bosk_status status = bosk_make_room_for_command(forest);
    return status == BOSK_OK ? bosk_enqueue(forest, tree, COMMAND_RETRY_OVERRIDES, 0) : status;
}
