/* A forest's life, and the loop that does its work. */
#include "bosk/trace.h"
#include "nodes/built_in.h"
#include "runtime/crew.h"

enum {
    DEFAULT_STEP_LIMIT = 10000
};

void bosk_runner_init(bosk_forest *forest) {
    forest->runner.context.forest = forest;
    forest->runner.wake = BOSK_NEVER;
    forest->runner.reviewing = BOSK_NONE;
    bosk_prepare_evaluation(&forest->runner);
    forest->pull.batch.requests = forest->pull.requests;
    forest->pull.batch.attention = &forest->runner.attention;
}

void bosk_runner_free(struct runner *runner) {
    struct environment *environment = &forest_of(runner)->environment;
    bosk_arena_free(&runner->evaluation.scratch);
    bosk_release(environment, runner->search.candidates.items);
    bosk_release(environment, runner->notices.items);
}

static void free_forest(bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    while (environment->possessions)
        environment->possessions->destroy(environment->possessions);
    forest->runner.tree = NULL;
    bosk_free_nurseries(forest);
    bosk_free_boards(forest);
    bosk_store_free(environment, &forest->tick.before);
    bosk_key_names_free(&forest->key_names);
    bosk_mailbox_free(environment, &forest->queue.mail);
    bosk_mailbox_free(environment, &forest->queue.keys_aside);
    bosk_dismiss_crew(forest);
    bosk_inbox_free(&forest->inbox);
    bosk_release(environment, forest->queue.counterparts.items);
    bosk_roster_free(environment, &forest->roster);
    bosk_registry_free(&forest->registry);
    bosk_log_free(environment, &forest->log);
    bosk_runner_free(&forest->runner);
    bosk_release(environment, forest->queue.commands.items);
    bosk_release(environment, forest);
}

static void call_forest_hook(bosk_forest *forest, bosk_hook *function, uint8_t hook) {
    struct runner *runner = &forest->runner;
    if (!function)
        return;
    runner->tree = NULL;
    runner->context.user = forest->def.user;
    runner->notice_call = (bosk_call){.node = BOSK_NONE,
                                      .type = BOSK_NONE,
                                      .child = BOSK_NONE,
                                      .origin = BOSK_NONE,
                                      .hook = hook};
    aim(runner, &runner->notice_call);
    function(&runner->context);
}

static bool work_until_pulled(bosk_forest *forest) {
    struct runner *runner = &forest->runner;
    do {
        if (!bosk_finish_turn(runner))
            return false;
        if (has_commands(forest) && !bosk_do_commands(forest))
            return false;
        if (forest->in_frame && !bosk_advance_frame(forest))
            return false;
    } while (forest->in_frame || (forest->tick.result && bosk_advance_tick(forest)));
    return true;
}

bosk_status bosk_work(bosk_forest *forest) {
    forest->busy = true;
    if (!work_until_pulled(forest)) {
        if (!forest->pull.batch.need)
            bosk_fill_batch(forest);
        return BOSK_PENDING;
    }
    if (UNLIKELY(forest->is_tracing))
        bosk_trace_rest(forest);
    if (forest->closing) {
        call_forest_hook(forest, forest->def.on_destruct, BOSK_ON_DESTRUCT);
        forest->busy = false;
        if (forest->is_tracing)
            bosk_stop_tracing(forest);
        free_forest(forest);
        return BOSK_FOREST_GONE;
    }
    forest->busy = false;
    forest->runner.tree = NULL;
    forest->runner.context.call = NULL;
    struct text *fault = &forest->log.first_fault;
    if (LIKELY(fault->length == 0))
        return BOSK_OK;
    const bosk_status status = forest->queue.failure ? forest->queue.failure : BOSK_FAULT;
    fault->length = 0;
    forest->queue.failure = BOSK_OK;
    return bosk_fail(&forest->environment, status, "%s", fault->bytes);
}

static bool furnish(bosk_forest *forest) {
    struct registry *registry = &forest->registry;
    registry->arena.environment = &forest->environment;
    forest->def.name = bosk_arena_string(&registry->arena, forest->def.name);
    if (!forest->def.name || !RESERVE(&forest->environment, forest->queue.commands, 2U) ||
        bosk_add_plain_types(registry) != BOSK_OK || bosk_register_built_in(forest) != BOSK_OK)
        return false;
    registry->built_in_count = registry->types.count;
    return true;
}

bosk_forest *bosk_forest_create(const bosk_forest_def *def) {
    static const bosk_forest_def defaults;
    def = def ? def : &defaults;
    struct environment environment = {.allocator = bosk_choose_allocator(def->allocator)};
    bosk_forest *forest = bosk_allocate(&environment, sizeof *forest);
    if (!forest)
        return NULL;
    forest->environment = environment;
    forest->def = *def;
    if (def->step_limit == 0)
        forest->def.step_limit = DEFAULT_STEP_LIMIT;
    forest->seeds = def->seed;
    forest->free_nursery = forest->free_board = BOSK_NONE;
    forest->key_names.arena.environment = &forest->environment;
    forest->queue.sequel = BOSK_NONE;
    bosk_runner_init(forest);
    bosk_inbox_init(&forest->inbox, environment.allocator);
    if (!furnish(forest)) {
        free_forest(forest);
        return NULL;
    }
    forest->busy = true;
    call_forest_hook(forest, def->on_construct, BOSK_ON_CONSTRUCT);
    return bosk_work(forest) == BOSK_FOREST_GONE ? NULL : forest;
}

bosk_status bosk_forest_discard(bosk_forest *forest) {
    if (forest && forest->busy &&
        (is_view(forest) || (forest->pull.batch.count == 0 && !forest->pull.batch.need)))
        return bosk_fail(&forest->environment, BOSK_BUSY,
                         "a forest cannot be discarded while a C hook runs; destroy it instead");
    if (forest)
        free_forest(forest);
    return BOSK_FOREST_GONE;
}

const char *bosk_last_error(const bosk_forest *forest) {
    return forest->environment.error.bytes;
}
