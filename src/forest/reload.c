/* Replaces a blueprint, and each variant that is made from it. All that can fail is done first,
 * down to preparing each tree's move, and none of that shows. */
#include "bosk/reload.h"
#include "blackboard/boards.h"
#include "catalog/catalog.h"
#include "draft/draft_data.h"
#include "executor/events.h"
#include "forest/blueprints.h"
#include "forest/commands.h"
#include "schedule/clock.h"
#include "schedule/table.h"
#include "state/move.h"
#include "state/pairing.h"
#include "state/shared_keys.h"
#include "tree/extras.h"

static bosk_status set_successor(bosk_forest *forest, struct blueprint *old,
                                 bosk_blueprint handle) {
    struct blueprint *fresh = bosk_find_version(forest, handle)->blueprint;
    old->successor = fresh;
    old->counterparts = bosk_arena_take(&fresh->arena, old->node_count * sizeof(uint32_t));
    bool has_memory = old->counterparts && bosk_need_summary(forest, old) &&
                      bosk_need_summary(forest, fresh) &&
                      bosk_pair_nodes(old->summary, fresh, old->counterparts);
    return has_memory ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

static bosk_status compile_all(bosk_draft *draft, const char *name, struct blueprint *old) {
    bosk_forest *forest = draft->forest;
    bosk_blueprint handle;
    bosk_status status = bosk_compile_quietly(draft, name, &handle);
    old->replaced_in = forest->catalog->reloads;
    if (status == BOSK_OK)
        status = set_successor(forest, old, handle);
    for (uint32_t i = 0; i < forest->catalog->pools.count && status == BOSK_OK; i++) {
        struct blueprint *variant = forest->catalog->pools.items[i].blueprint;
        if (!is_current(variant) || variant->made_in == forest->catalog->reloads ||
            !bosk_borrows_from(variant, old))
            continue;
        variant->replaced_in = forest->catalog->reloads;
        /* A queued command may yet give trees to a variant that has none. */
        if (pool_of(forest, variant)->tree_count == 0 && !has_commands(forest))
            continue;
        status = bosk_renew_variant(forest, variant, &handle);
        if (status == BOSK_OK)
            status = set_successor(forest, variant, handle);
    }
    return status;
}

static bosk_status prepare_moves(bosk_forest *forest, struct account *account) {
    struct mover *mover = forest->mover;
    const uint32_t count = forest->trees->index_count;
    if (!RESERVE(&forest->environment, mover->staged_trees, count))
        return BOSK_OUT_OF_MEMORY;
    while (mover->staged_trees.count < count)
        mover->staged_trees.items[mover->staged_trees.count++] = (struct staged_tree){0};
    for (uint32_t index = 0; index < count; index++) {
        struct tree *tree = tree_at(forest->trees, index);
        if (!tree || !tree->blueprint->successor)
            continue;
        bosk_status status = bosk_prepare_move(forest, tree, latest_version(tree->blueprint),
                                               &mover->staged_trees.items[index], account);
        if (status != BOSK_OK) {
            const struct text cause = forest->environment.error;
            return bosk_fail(&forest->environment, status, "tree %u %s cannot be reloaded: %s",
                             index, QUOTE(name_of_tree(tree)), cause.bytes);
        }
    }
    return BOSK_OK;
}

static void undo(bosk_forest *forest) {
    bosk_free_staged_trees(forest);
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        if (blueprint && blueprint->replaced_in == forest->catalog->reloads) {
            blueprint->replaced_in = 0;
            blueprint->successor = NULL;
        }
        forest->catalog->pools.items[i].is_to_be_freed =
            blueprint && blueprint->made_in == forest->catalog->reloads;
    }
    bosk_free_marked_pools(forest);
    forest->catalog->reloads--;
}

static bool was_replaced_before(const bosk_forest *forest, const struct blueprint *blueprint) {
    return blueprint &&
           (is_rebuilt(blueprint) ||
            (blueprint->replaced_in > 0 && blueprint->replaced_in < forest->catalog->reloads));
}

/* Frees what earlier reloads replaced, unless a tree or a queued command may still need any. */
static void forget_replaced(bosk_forest *forest) {
    bool is_in_use = forest->busy &&
                     (has_commands(forest) || forest->catalog->reloaded_at == forest->clock->frame);
    struct tree_pool *all = forest->catalog->pools.items;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        is_in_use |= was_replaced_before(forest, all[i].blueprint) && all[i].tree_count > 0;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++)
        all[i].is_to_be_freed = !is_in_use && was_replaced_before(forest, all[i].blueprint);
    bosk_free_marked_pools(forest);
}

static const char *tree_for(const bosk_draft *draft, const char *name,
                            const struct blueprint *old) {
    return !name && bosk_draft_root_named(draft, old->nodes->facts->name) != BOSK_NONE
               ? old->nodes->facts->name
               : name;
}

bosk_status bosk_preview_reload(bosk_draft *draft, const char *name, bosk_blueprint blueprint,
                                bosk_blueprint *preview) {
    *preview = 0;
    if (bosk_draft_status(draft) != BOSK_OK)
        return bosk_draft_status(draft);
    const struct tree_pool *pool = bosk_find_latest(draft->forest, blueprint);
    if (!pool)
        return BOSK_STALE;
    const struct blueprint *old = pool->blueprint;
    if (bosk_refuse_on_worker(&draft->forest->environment, "compile a tree"))
        return BOSK_BUSY;
    struct released_keys released = {0};
    bosk_status status = bosk_release_keys(draft->forest, old, &released)
                             ? bosk_compile_quietly(draft, tree_for(draft, name, old), preview)
                             : BOSK_OUT_OF_MEMORY;
    bosk_settle_keys(draft->forest, &released, false);
    if (status == BOSK_OK)
        bosk_find_version(draft->forest, *preview)->blueprint->is_preview = true;
    return status;
}

static bosk_status commit(bosk_forest *forest, const struct blueprint *old) {
    bosk_share_forest_keys(forest, old->successor);
    bosk_forward_handle(forest, old);
    if (forest->listener)
        forest->listener->reload(forest, old);
    forget_replaced(forest);
    forest->catalog->reloaded_at = forest->clock->frame;
    return bosk_enqueue(forest, BOSK_ALL_TREES, COMMAND_RELOAD, 0);
}

static bosk_status reload(bosk_draft *draft, const char *name, bosk_blueprint blueprint,
                          bool is_preview) {
    if (bosk_draft_status(draft) != BOSK_OK)
        return bosk_draft_status(draft);
    bosk_forest *forest = draft->forest;
    if (bosk_is_frozen(forest, "reload a blueprint"))
        return BOSK_BUSY;
    catch_up(forest);
    struct account *account = bosk_open_account(forest, is_preview);
    const struct tree_pool *pool = bosk_find_latest(forest, blueprint);
    if (!pool)
        return BOSK_STALE;
    struct blueprint *old = pool->blueprint;
    if (is_variant(old))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "only a blueprint as it was compiled can be reloaded, not one with "
                         "overrides");
    bosk_status status = bosk_make_room_for_command(forest);
    if (status != BOSK_OK)
        return status;

    struct released_keys released = {0};
    forest->catalog->reloads++;
    status = bosk_release_keys(forest, old, &released)
                 ? compile_all(draft, tree_for(draft, name, old), old)
                 : BOSK_OUT_OF_MEMORY;
    if (status == BOSK_OK)
        status = prepare_moves(forest, account);
    /* Each tree gives its values to the shared boards when it moves. */
    bosk_store_free(&forest->environment, &forest->mover->newly_shared);
    if (status == BOSK_OK && !is_preview && !bosk_reserve_new_defaults(forest, &released))
        status = BOSK_OUT_OF_MEMORY;
    const bool commits = status == BOSK_OK && !is_preview;
    bosk_settle_keys(forest, &released, commits);
    if (commits)
        return commit(forest, old);
    undo(forest);
    return status;
}

bosk_status bosk_reload(bosk_draft *draft, const char *name, bosk_blueprint blueprint) {
    return reload(draft, name, blueprint, false);
}

bosk_status bosk_account_for_reload(bosk_draft *draft, const char *name, bosk_blueprint blueprint) {
    return reload(draft, name, blueprint, true);
}
