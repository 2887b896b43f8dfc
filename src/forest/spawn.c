/* Makes a tree, or makes a pooled one as good as new. The rest is done by commands. */
#include "forest/spawn.h"

#include "base/number.h"
#include "base/values.h"
#include "blackboard/boards.h"
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "forest/commands.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "schedule/pacing.h"
#include "tree/extras.h"

void bosk_free_tree(bosk_forest *forest, struct tree *tree) {
    bosk_join_board(forest, tree, 0);
    bosk_free_extras(&forest->environment, tree->extras);
    bosk_unsubscribe(forest, tree);
    bosk_withdraw(forest->trees, tree->index, false);
    bosk_set_pacing(forest->trees, tree->index, (struct tree_pacing){0});
    bosk_table_remove(forest->trees, tree->index);
    bosk_return_block(forest, tree);
}

static bosk_status give_name(bosk_forest *forest, struct tree *tree, const char *name) {
    struct extras *extras = bosk_need_extras(&forest->environment, tree);
    return extras && bosk_name_tree(&forest->environment, &extras->name, name) ? BOSK_OK
                                                                               : BOSK_OUT_OF_MEMORY;
}

static bosk_status make_tree(bosk_forest *forest, struct tree_pool *pool, const bosk_tree_def *def,
                             bosk_tree *handle) {
    struct tree *tree = bosk_take_block(forest, pool);
    if (!tree)
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = bosk_table_add(&forest->environment, forest->trees, tree);
    if (status != BOSK_OK) {
        bosk_return_block(forest, tree);
        return status;
    }
    bosk_subscribe(forest, tree);
    if (def->name)
        status = give_name(forest, tree, def->name);
    if (def->board && status == BOSK_OK)
        status = bosk_join_board(forest, tree, def->board);
    if (status != BOSK_OK) {
        bosk_free_tree(forest, tree);
        return status;
    }
    tree->user = def->user;
    tree->clock = forest->clock->now;
    tree->random = def->seed ? def->seed : next_random(&forest->clock->seeds);
    tree->loops = def->loops ? def->loops : tree->blueprint->loops;
    tree->state = def->stopped ? BOSK_STOPPED : BOSK_PLAYING;
    tree->flags = TREE_UNCONSTRUCTED;
    tree->result = NO_RESULT;
    bosk_rewind(tree);
    *handle = handle_of(forest->trees, tree);
    return BOSK_OK;
}

bosk_status bosk_spawn(bosk_forest *forest, bosk_blueprint blueprint, const bosk_tree_def *def,
                       bosk_tree *tree) {
    static const bosk_tree_def defaults;
    bosk_tree unwanted;
    tree = tree ? tree : &unwanted;
    *tree = 0;
    if (bosk_is_frozen(forest, "spawn a tree"))
        return BOSK_BUSY;
    catch_up(forest);
    struct tree_pool *pool = bosk_find_latest(forest, blueprint);
    if (!pool)
        return BOSK_STALE;
    if (forest->closing)
        return bosk_fail(&forest->environment, BOSK_BUSY, "the forest is being destroyed");
    bosk_status status = bosk_make_room_for_command(forest);
    if (status == BOSK_OK)
        status = make_tree(forest, pool, def ? def : &defaults, tree);
    return status == BOSK_OK ? bosk_enqueue(forest, *tree, COMMAND_CONSTRUCT, 0) : status;
}

/* Gives a tree's own keys the values that a new tree of its blueprint, without overrides, has. */
static void restore_keys(bosk_forest *forest, struct tree *tree) {
    const struct map *base = &tree->blueprint->base->keys;
    for (struct entry *entry = tree->extras ? tree->extras->keys.first : NULL, *next; entry;
         entry = next) {
        next = entry->next;
        const struct slot *original =
            scope_of(entry->key) < SCOPE_PRIVATE ? bosk_map_find(base, entry->key) : NULL;
        renew_cell(&entry->cell, original ? original->first_value : bosk_null());
        bosk_unlist_if_unused(&tree->extras->keys, entry);
    }
    if (tree->extras && !forest->is_frozen)
        bosk_trim_store(&forest->environment, &tree->extras->keys);
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next) {
        const struct slot *original =
            scope_of(slot->key) < SCOPE_PRIVATE ? bosk_map_find(base, slot->key) : slot;
        if (!has_own_cell(slot))
            continue;
        renew_cell(own_cell(tree, slot), original ? original->first_value : bosk_null());
        bosk_mark_dirty(forest, tree, slot);
    }
}

static void report_lost_key(bosk_forest *forest) {
    REPORT_FAULT(&forest->executor, root_of(forest->executor.tree),
                 "a key that was set after its respawn is lost: %s", bosk_last_error(forest));
}

static void set_aside(bosk_forest *forest, bosk_key key, const bosk_value *value) {
    if (!bosk_queue_signal(&forest->environment, &forest->queue->keys_aside, key, value))
        report_lost_key(forest);
}

void bosk_set_keys_aside(bosk_forest *forest, const struct tree *tree) {
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next)
        if (has_own_cell(slot) && !shared_entry(tree, slot) &&
            !bosk_identical(&own_cell(tree, slot)->value, &slot->first_value))
            set_aside(forest, slot->key, &own_cell(tree, slot)->value);
    for (const struct entry *entry = tree->extras ? tree->extras->keys.first : NULL; entry;
         entry = entry->next)
        if (entry->cell.value.type != BOSK_NULL)
            set_aside(forest, entry->key, &entry->cell.value);
}

void bosk_renew_keys(bosk_forest *forest, struct tree *tree) {
    struct signal_queue *aside = &forest->queue->keys_aside;
    restore_keys(forest, tree);
    for (uint32_t i = 0; i < aside->list.count; i++)
        if (bosk_set(forest, handle_of(forest->trees, tree), aside->list.items[i].signal,
                     &aside->list.items[i].cell.value) != BOSK_OK)
            report_lost_key(forest);
    aside->list.count = 0;
}

/* `has_new_keys` is set if a worker has already given the tree its defaults. */
static bosk_status respawn(bosk_forest *forest, bosk_tree tree, uint64_t seed, bool has_new_keys) {
    struct tree *pooled = bosk_find_tree(forest, tree);
    bosk_status status = pooled ? bosk_make_room_for_command(forest) : BOSK_STALE;
    if (status != BOSK_OK)
        return status;
    const struct blueprint *base = latest_version(pooled->blueprint->base);
    bool in_hook = forest->busy;
    if (in_hook && !has_new_keys)
        restore_keys(forest, pooled);
    forest->busy = true; /* No hook may run until all of the respawn's commands are queued. */
    bosk_enqueue(forest, tree, COMMAND_END_LIFE, in_hook);
    if (pooled->extras && (pooled->blueprint != base || pooled->extras->next_blueprint)) {
        pooled->extras->next_blueprint = base->handle;
        bosk_enqueue(forest, tree, COMMAND_MOVE, base->handle);
    }
    forest->busy = in_hook;
    return bosk_enqueue(forest, tree, COMMAND_BEGIN_LIFE,
                        seed ? seed : next_random(&forest->clock->seeds));
}

static bosk_status respawn_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return respawn(forest, deferred->subject, deferred->argument, deferred->detail);
}

bosk_status bosk_respawn(bosk_forest *forest, bosk_tree tree, uint64_t seed) {
    if (!is_worker(forest))
        return respawn(forest, tree, seed, false);
    struct tree *own = tree_in(forest, tree);
    bosk_status status = bosk_defer_command(
        forest, (struct deferred_call){respawn_later, tree, seed, own != NULL}, true);
    if (own && status == BOSK_OK)
        restore_keys(forest, own);
    return status;
}
