/* Makes and frees the parts of a forest. No other file knows them all. */
#include "forest/parts.h"

#include "blackboard/boards.h"
#include "catalog/catalog.h"
#include "forest/commands.h"
#include "forest/frame.h"
#include "forest/inbox.h"
#include "forest/spawn.h"
#include "forest/tick.h"
#include "forest/waiting.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "state/move.h"
#include "vm/machine/machine.h"
#include "vm/reactive.h"
#include "workers/workers.h"

enum {
    DEFAULT_STEP_LIMIT = 10000
};

/* The memory of a forest: its home handle, and the parts that the handle points to. */
struct parts {
    bosk_forest handle;
    struct forest_clock clock;
    struct tree_table trees;
    bosk_forest_def def;
    struct registry registry;
    struct catalog catalog;
    struct key_names key_names;
    struct blackboards blackboards;
    struct command_queue queue;
    struct progress progress;
    struct log log;
    struct mover mover;
    struct tick tick;
    struct inbox inbox;
    struct pull pull;
};

static void connect_parts(struct parts *parts) {
    bosk_forest *forest = &parts->handle;
    forest->environment.registry = &parts->registry;
    forest->home = forest;
    forest->def = &parts->def;
    forest->clock = &parts->clock;
    forest->reachable_trees = forest->trees = &parts->trees;
    forest->catalog = &parts->catalog;
    forest->key_names = &parts->key_names;
    forest->blackboards = &parts->blackboards;
    forest->queue = &parts->queue;
    forest->progress = &parts->progress;
    forest->log = &parts->log;
    forest->mover = &parts->mover;
    forest->tick = &parts->tick;
    forest->inbox = &parts->inbox;
    bosk_init_executor(forest, &parts->pull, true);
    forest->executor.retry_overrides = bosk_retry_overrides;
}

bosk_forest *bosk_make_forest(const bosk_forest_def *def) {
    struct environment environment = {.allocator = bosk_choose_allocator(def->allocator)};
    struct parts *parts = bosk_allocate(&environment, sizeof *parts);
    if (!parts)
        return NULL;
    bosk_forest *forest = &parts->handle;
    forest->environment = environment;
    connect_parts(parts);
    parts->def = *def;
    parts->def.step_limit = def->step_limit ? def->step_limit : DEFAULT_STEP_LIMIT;
    parts->clock.seeds = def->seed;
    parts->catalog.free_pool = parts->blackboards.free_board = BOSK_NONE;
    parts->catalog.variants_allowed = SPARE_VARIANTS;
    parts->registry.arena.environment = parts->key_names.arena.environment = &forest->environment;
    parts->queue.next_phase = BOSK_NONE;
    bosk_inbox_init(&parts->inbox, environment.allocator);
    parts->def.name = bosk_arena_string(&parts->registry.arena, def->name);
    if (parts->def.name && RESERVE(&forest->environment, parts->queue.commands, 2U) &&
        bosk_add_plain_types(&parts->registry) == BOSK_OK &&
        bosk_add_reactive_types(&parts->registry) == BOSK_OK &&
        bosk_add_machine_types(&parts->registry) == BOSK_OK)
        return forest;
    bosk_free_forest(forest);
    return NULL;
}

static void free_trees(bosk_forest *forest) {
    for (uint32_t index = 0; forest->trees->tree_count > 0; index++) {
        struct tree *tree = tree_at(forest->trees, index);
        if (tree)
            bosk_free_tree(forest, tree);
    }
}

void bosk_free_forest(bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    bosk_free_executor(forest);
    bosk_free_mover(forest);
    free_trees(forest);
    bosk_free_catalog(forest);
    bosk_free_blackboards(forest);
    bosk_store_free(environment, &forest->tick->before);
    bosk_key_names_free(forest->key_names);
    bosk_signal_queue_free(environment, &forest->queue->signals);
    bosk_signal_queue_free(environment, &forest->queue->keys_aside);
    bosk_release(environment, forest->queue->commands.items);
    bosk_free_workers(forest);
    bosk_inbox_free(forest->inbox);
    bosk_tree_table_free(environment, forest->trees);
    bosk_registry_free(environment->registry);
    bosk_log_free(environment, forest->log);
    bosk_release(environment, forest);
}
