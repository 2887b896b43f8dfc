/* Workers, and posts from other threads. ./dev threads runs these under ThreadSanitizer. */
#include "base/hash.h"
#include "base/number.h"
#include "support/notation.h"
#include "support/pull_host.h"
#include "support/random_tree.h"
#include "support/suite.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    AGENTS = 700,
    BLUEPRINTS = 6
};

static bosk_forest *forest;
static bosk_blueprint blueprints[BLUEPRINTS];

static struct agent {
    bosk_tree tree;
    bosk_ticket ticket;
    uint64_t random, digest;
    long calls_on_workers;
} agents[AGENTS];

#define OK(status) ck_assert_msg((status) == BOSK_OK, "%s", bosk_last_error(forest))

static atomic_long allocations, live_blocks;
static long fails_at;

static void *reallocate(void *user, void *block, uint64_t size) {
    (void)user;
    if (size > 0 && ++allocations == fails_at)
        return NULL;
    live_blocks += (size > 0) - (block != NULL);
    if (size > 0)
        return realloc(block, size);
    free(block);
    return NULL;
}

static void open_forest(void) {
    memset(agents, 0, sizeof agents);
    forest = bosk_forest_create(&(bosk_forest_def){.step_limit = 20, .allocator = {reallocate}});
}

static void close_forest(void) {
    if (forest)
        bosk_forest_discard(forest);
    ck_assert_int_eq(live_blocks, 0);
}

static bosk_blueprint load(const char *notation) {
    bosk_blueprint blueprint;
    char *file = expand_notation(notation);
    OK(bosk_load(forest, file, (uint32_t)strlen(file), NULL, &blueprint));
    free(file);
    return blueprint;
}

/* A crowd of random trees. Each hook depends on its own agent alone, but meddles with others. */

static uint32_t roll(struct agent *agent, uint32_t sides) {
    return (uint32_t)(next_random(&agent->random) % sides);
}

static bosk_status meddle(bosk_context *context, struct agent *agent) {
    bosk_forest *view = context->forest;
    bosk_tree tree = roll(agent, 4) ? agents[roll(agent, AGENTS)].tree : agent->tree;
    const bosk_value word = bosk_string(roll(agent, 2) ? "one" : "another");
    switch (roll(agent, 16)) {
    case 0:
        return bosk_pause(view, tree);
    case 1:
        return roll(agent, 8) ? bosk_reset(view, tree) : bosk_destroy(view, tree);
    case 2:
        return bosk_respawn(view, tree, 0);
    case 3:
        return bosk_override(view, tree, "slot", blueprints[roll(agent, BLUEPRINTS)]);
    case 4:
        return bosk_run_every(view, tree, 1 + roll(agent, 2));
    case 5:
        return bosk_run_at_interval(view, tree, roll(agent, 3));
    case 6:
        return bosk_set_time_scale(view, tree, 1 + roll(agent, 2));
    case 7:
        return bosk_set_always_running(view, tree, roll(agent, 2));
    case 8:
        return bosk_complete(view, &(bosk_ticket){tree, roll(agent, 6), 1}, BOSK_REPEAT);
    case 9:
        bosk_log(context, &word);
        return BOSK_OK;
    case 10:
        return bosk_set_named(view, agent->tree, "s", &word);
    case 11:
    case 12:
        return bosk_signal(view, roll(agent, 9) ? tree : BOSK_FOREST_BOARD,
                           bosk_key_named(view, "s"), &word);
    default:
        return bosk_play(view, tree);
    }
}

static bosk_answer decide(bosk_context *context) {
    struct agent *agent = context->user;
    const bosk_call *call = context->call;
    agent->calls_on_workers += context->forest != forest;
    agent->digest = mix(agent->digest, call->node << 8 | call->hook << 4 | call->reason);
    agent->digest =
        mix(agent->digest, (uint64_t)bosk_now(context) + (uint64_t)(bosk_delta(context) * 64));
    agent->digest = mix(agent->digest,
                        bosk_read(context, bosk_key_named(context->forest, "forest.c"))->integer);
    if (roll(agent, 24) == 0)
        agent->digest = mix(agent->digest, (uint64_t)meddle(context, agent));
    if (call->hook > BOSK_ON_SUSPEND)
        return BOSK_DONE;
    if (call->child_count > 0 && roll(agent, 2))
        return BOSK_RUN_CHILD(roll(agent, call->child_count));
    const bosk_answer usual[] = {BOSK_SUCCESS, BOSK_FAILURE, BOSK_REPEAT, BOSK_EXECUTING};
    if (roll(agent, 12) > 0)
        return usual[roll(agent, COUNT_OF(usual))];
    bosk_sleep_for(context, roll(agent, 4));
    return roll(agent, 9) ? bosk_await(context, &agent->ticket) : bosk_fault(context, "by chance");
}

static void hear(bosk_context *context) {
    decide(context);
}

static bosk_answer decide_on_request(bosk_forest *view, const bosk_request *request) {
    (void)request;
    return decide(bosk_request_context(view));
}

static void *serve_worker(void *number) {
    long crossings = 0;
    uint32_t worker = *(const uint32_t *)number;
    serve(bosk_worker_view(forest, worker), bosk_run_worker(forest, worker), decide_on_request,
          &crossings);
    return NULL;
}

/* A host's task system, which makes a thread for each task. */
static void run_tasks(void *user, bosk_forest *given, uint32_t count) {
    pthread_t threads[BOSK_MAX_WORKERS];
    uint32_t numbers[BOSK_MAX_WORKERS];
    (void)user;
    (void)given;
    for (uint32_t i = count; i-- > 0;) {
        numbers[i] = i;
        pthread_create(&threads[i], NULL, serve_worker, &numbers[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static bosk_status settle(bosk_status status, uint32_t workers) {
    const bosk_batch *batch = bosk_get_batch(forest);
    for (; status == BOSK_PENDING; status = bosk_continue(forest))
        if (batch->need == BOSK_NEEDS_WORKERS)
            run_tasks(NULL, forest, workers);
        else
            batch->requests[0].answer = decide_on_request(forest, batch->requests);
    return status;
}

static void add_types(uint32_t pulled) {
    const uint32_t parent = ON(EXECUTE) | ON(REPORT);
    const struct {
        bosk_type_def def;
        uint32_t hooks;
    } types[] = {
        {{"Act", .kind = BOSK_ACTION}, ON(STEP)},
        {{"Test", .kind = BOSK_CONDITION}, ON(TEST)},
        {{"Gate", .kind = BOSK_DECORATOR}, parent},
        {{"Boss", .kind = BOSK_COMPOSITE}, parent | ON(VISIT) | ON(SUSPEND)},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        bosk_type_def def = types[i].def;
        def.flags = BOSK_THREAD_SAFE;
        set_hooks(&def, types[i].hooks | ON(NOTIFY), pulled, decide, hear);
        OK(bosk_register(forest, &def));
    }
}

static void grow_crowd(uint64_t seed) {
    bosk_board board;
    OK(bosk_board_create(forest, &board));
    bosk_key_named(forest, "s");
    bosk_key_named(forest, "forest.c");
    for (int i = 0; i < BLUEPRINTS; i++) {
        char *notation = random_tree(&seed, i == 1 ? "{loops:9}" : "", i < 2);
        blueprints[i] = load(notation);
        free(notation);
    }
    for (uint32_t i = 0; i < AGENTS; i++) {
        agents[i].random = seed + i;
        const bosk_tree_def def = {&agents[i], .board = i % 3 ? 0 : board};
        OK(bosk_spawn(forest, blueprints[i / 7 % BLUEPRINTS], &def, &agents[i].tree));
    }
}

/* Returns a digest of all that the hooks saw, of the log, and of the state that the forest is left
 * in. */
static uint64_t run_crowd(uint64_t seed, bosk_workers_def workers, bool traced) {
    uint64_t digest = 0;
    long calls_on_workers = 0;
    close_forest();
    open_forest();
    add_types(workers.pulled ? UINT32_MAX : 0);
    grow_crowd(seed);
    OK(bosk_set_workers(forest, &workers));
    if (traced)
        OK(bosk_start_tracing(forest, &(bosk_trace_def){.ring_frames = 2}));
    for (uint32_t i = 0; traced && i < AGENTS; i += 5)
        OK(bosk_trace(forest, agents[i].tree));
    for (int frame = 0; frame < 24; frame++) {
        const bosk_budget budget = {.trees = frame % 8 > 4 ? 150 : 0};
        bosk_set_integer(forest, BOSK_FOREST_BOARD, bosk_key_named(forest, "c"), frame % 3);
        digest =
            mix(digest, (uint64_t)settle(bosk_update_within(forest, 1, &budget), workers.count));
        for (bosk_message message; bosk_next_message(forest, &message);)
            digest = mix(digest, message.tree + strlen(message.text));
    }
    for (const struct agent *agent = agents; agent < agents + AGENTS; agent++) {
        digest = mix(digest, agent->digest);
        calls_on_workers += agent->calls_on_workers;
    }
    ck_assert_int_gt(calls_on_workers, AGENTS);
    return digest;
}

START_TEST(the_result_is_the_same_for_any_workers) {
    const bosk_workers_def others[] = {
        {.count = 2}, {.count = 8}, {run_tasks, .count = 3}, {.count = 3, .pulled = 1}};
    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint64_t alone = run_crowd(seed, (bosk_workers_def){.count = 1}, false);
        ck_assert_uint_eq(run_crowd(seed, others[0], true), alone);
        for (size_t i = 0; i < COUNT_OF(others); i++)
            ck_assert_msg(run_crowd(seed, others[i], false) == alone, "seed %d, workers %zu",
                          (int)seed, i);
    }
}

START_TEST(a_failed_allocation_leaves_workers_usable) {
    for (long after = 1, spare = 0; spare == 0; after += 1 + after / 16) {
        close_forest();
        open_forest();
        add_types(0);
        grow_crowd(5);
        fails_at = allocations + after;
        if (bosk_set_workers(forest, &(bosk_workers_def){.count = 2}) == BOSK_OUT_OF_MEMORY)
            OK(bosk_set_workers(forest, &(bosk_workers_def){.count = 2}));
        for (int frame = 0; frame < 3; frame++) {
            bosk_status status = bosk_update(forest, 1);
            ck_assert(status == BOSK_OK || status == BOSK_FAULT);
        }
        spare = fails_at > allocations;
        fails_at = 0;
    }
}

/* Small cases, with one action */

static bosk_deciding_hook *deed;

static bosk_answer act(bosk_context *context) {
    struct agent *agent = context->user;
    agent->calls_on_workers += context->forest != forest;
    return deed ? deed(context) : BOSK_SUCCESS;
}

static void employ(const char *notation, uint32_t count, bosk_deciding_hook *given) {
    deed = given;
    if (bosk_find_type(forest, "Safe") == BOSK_NONE) {
        OK(bosk_register(forest,
                         &(bosk_type_def){"Safe", .flags = BOSK_THREAD_SAFE, .on_step = act}));
        OK(bosk_register_action(forest, "Unsafe", act));
        OK(bosk_register_source(forest, "foes", act));
        OK(bosk_set_workers(forest, &(bosk_workers_def){.count = 4}));
    }
    blueprints[0] = load(notation);
    for (uint32_t i = 0; i < count; i++)
        OK(bosk_spawn(forest, blueprints[0], &(bosk_tree_def){&agents[i]}, &agents[i].tree));
}

START_TEST(a_tree_that_could_race_stays_on_the_calling_thread) {
    static const char *const cases[][2] = {
        {"Unsafe", "\"Unsafe\" is not declared thread-safe"},
        {"sequence(Safe set{key:'forest.n', value:1})", "node 3 \"set\" writes the shared key"},
        {"sequence(Safe script{code:'forest.n := 1'})", "\"forest.n\""},
        {"sequence(Safe subtree{tree:'t'}{k:{key:'forest.n'}}); t = clear{key:'k'}", "shared key"},
        {"sequence(Safe clear{key:{expr:'`a`'}})", "only at run time"},
        {"sequence(Safe find_target{key:'a', source:'foes'})", "find_target"},
        {"sequence(Safe condition{if:'forest.n'} set{key:'n', value:1})", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        employ(cases[i][0], 1, NULL);
        ASSERT_CONTAINS(bosk_why_not_threaded(forest, blueprints[0]), cases[i][1]);
        ck_assert_int_eq(*bosk_why_not_threaded(forest, blueprints[0]) == 0, !*cases[i][1]);
        OK(bosk_update(forest, 1));
        ck_assert_int_eq(agents->calls_on_workers, !*cases[i][1]);
        OK(bosk_destroy(forest, agents->tree));
    }
}

START_TEST(no_write_to_a_shared_board_is_lost) {
    bosk_board board;
    int64_t count;
    OK(bosk_board_create(forest, &board));
    employ("sequence(Safe script{code:'board.n := (board.n ? board.n : 0) + 1'})", AGENTS, NULL);
    for (uint32_t i = 0; i < AGENTS; i += 2)
        OK(bosk_attach(forest, agents[i].tree, board));
    OK(bosk_update(forest, 1));
    OK(bosk_get_integer(forest, board, bosk_key_named(forest, "n"), &count));
    ck_assert_int_eq(count, AGENTS / 2);
    for (uint32_t i = 0; i < AGENTS; i++)
        ck_assert_int_eq(agents[i].calls_on_workers, i % 2);
}

static bosk_answer overreach(bosk_context *context) {
    bosk_forest *view = context->forest;
    const bosk_key key = bosk_key_named(view, "forest.n");
    bosk_value value = bosk_integer(2);
    bosk_board board;
    bool is_refused = bosk_spawn(view, blueprints[0], NULL, NULL) == BOSK_BUSY &&
                      bosk_board_create(view, &board) == BOSK_BUSY && !bosk_draft_create(view) &&
                      bosk_register_action(view, "New", act) == BOSK_BUSY &&
                      bosk_attach(view, bosk_self(context), 0) == BOSK_BUSY &&
                      bosk_set_named(view, bosk_self(context), "new", &value) == BOSK_BUSY &&
                      bosk_set_named(view, BOSK_FOREST_BOARD, "n", &value) == BOSK_BUSY &&
                      bosk_update(view, 1) == BOSK_BUSY &&
                      bosk_reload_text(view, "", 0, NULL, blueprints[0]) == BOSK_BUSY &&
                      bosk_set_loops(view, agents[1].tree, 1) == BOSK_BUSY &&
                      bosk_forest_discard(view) == BOSK_BUSY &&
                      bosk_get(view, agents[1].tree, key, &value) == BOSK_BUSY &&
                      strstr(bosk_last_error(view), "cannot look into another tree");
    value = bosk_integer(2);
    return is_refused ? bosk_write(context, key, &value) : BOSK_SUCCESS;
}

START_TEST(a_hook_on_a_worker_cannot_change_what_others_read) {
    int64_t kept;
    bosk_key key = bosk_key_named(forest, "forest.n");
    OK(bosk_set_integer(forest, BOSK_FOREST_BOARD, key, 1));
    employ("Safe", 2, overreach);
    ck_assert_int_eq(bosk_update(forest, 1), BOSK_FAULT);
    ASSERT_CONTAINS(bosk_last_error(forest), "tree 0 \"main\", node 1 \"Safe\": a hook on a "
                                             "worker cannot write the shared key \"n\"");
    OK(bosk_get_integer(forest, BOSK_FOREST_BOARD, key, &kept));
    ck_assert_int_eq(kept, 1);
    ck_assert_int_eq(bosk_stop(bosk_worker_view(forest, 0), agents->tree), BOSK_BUSY);
    ck_assert_int_eq(bosk_set_workers(forest, &(bosk_workers_def){.count = BOSK_MAX_WORKERS + 1}),
                     BOSK_OVER_LIMIT);
    OK(bosk_set_workers(forest, &(bosk_workers_def){.count = BOSK_MAX_WORKERS}));
    OK(bosk_set_workers(forest, NULL));
    ck_assert_ptr_null(bosk_worker_view(forest, 0));
}

static bosk_answer report_to_the_first(bosk_context *context) {
    const bosk_value index = bosk_integer((struct agent *)context->user - agents);
    bosk_signal(context->forest, agents[40].tree, bosk_key_named(context->forest, "s"), &index);
    return BOSK_SLEEP;
}

START_TEST(signals_from_workers_arrive_in_the_order_of_their_senders) {
    employ("Safe", 40, report_to_the_first);
    OK(bosk_spawn(forest,
                  load("repeat{pace:'same_frame', times:5}(sequence(wait_signal{signal:'s', "
                       "into:'n'} log{message:{key:'n'}}))"),
                  NULL, &agents[40].tree));
    for (int frame = 0; frame < 9; frame++)
        OK(bosk_update(forest, 1));
    bosk_message message;
    for (int sender = 0; sender < 40; sender++) {
        ck_assert(bosk_next_message(forest, &message));
        ck_assert_msg(strtol(message.text, NULL, 10) == sender, "%s", message.text);
    }
}

static bosk_answer end_it_all(bosk_context *context) {
    bosk_forest_destroy(context->forest);
    return BOSK_SUCCESS;
}

START_TEST(a_worker_s_hook_can_destroy_the_forest) {
    employ("sequence(Safe Safe)", 100, end_it_all);
    ck_assert_int_eq(bosk_update(forest, 1), BOSK_FOREST_GONE);
    forest = NULL;
    for (int i = 0; i < 100; i++)
        ck_assert_int_eq(agents[i].calls_on_workers, 1);
}

static _Atomic bosk_time stopwatch;

static bosk_time read_stopwatch(void *user) {
    (void)user;
    return stopwatch;
}

static bosk_answer take_time(bosk_context *context) {
    stopwatch += BOSK_SECOND / 1000 * ((struct agent *)context->user - agents < 600 ? 1 : 20);
    return BOSK_REPEAT;
}

static bosk_answer begin_again(bosk_context *context) {
    bosk_respawn(context->forest, bosk_self(context), 0);
    bosk_set_integer(context->forest, bosk_self(context), bosk_key_named(context->forest, "x"), 7);
    return BOSK_SUCCESS;
}

static bosk_key done_signal;

static bosk_answer await(bosk_context *context) {
    return bosk_await(context, &((struct agent *)context->user)->ticket);
}

static void *finish_jobs(void *first) {
    for (struct agent *agent = first; agent < agents + AGENTS; agent += 2) {
        const bosk_value value = bosk_string("a result");
        bosk_post_completion(forest, &agent->ticket, BOSK_SUCCESS);
        bosk_post_completion(forest, &agent->ticket, BOSK_FAILURE); /* It is stale by then. */
        bosk_post_signal(bosk_worker_view(forest, 1), agent->tree, done_signal, &value);
    }
    return NULL;
}

START_TEST(other_threads_post_while_the_forest_updates) {
    employ("{loops:1} sequence(Safe wait_signal{signal:'done', into:'got'})", AGENTS, await);
    done_signal = bosk_key_named(forest, "done");
    OK(bosk_update(forest, 1));
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, finish_jobs, &agents[i]);
    for (int frame = 0; frame < 200; frame++)
        OK(bosk_update(forest, 1));
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    OK(bosk_update(forest, 1));
    for (const struct agent *agent = agents; agent < agents + AGENTS; agent++) {
        const char *got;
        OK(bosk_get_string(forest, agent->tree, bosk_key_named(forest, "got"), &got));
        ck_assert_str_eq(got, "a result");
    }
    ck_assert_int_eq(bosk_post_signal(forest, agents->tree, 0, NULL), BOSK_BAD_ARGUMENT);
    ck_assert_int_eq(bosk_post_completion(forest, &agents->ticket, BOSK_SLEEP), BOSK_BAD_ARGUMENT);
    OK(bosk_post_signal(forest, agents->tree, 9999, NULL));
    ck_assert_int_eq(bosk_update(forest, 1), BOSK_FAULT);
    ASSERT_CONTAINS(bosk_last_error(forest), "a call from another thread failed: the signal");
}

START_TEST(a_claim_is_given_back_to_a_board_that_its_tree_has_left) {
    bosk_board squad;
    int64_t held;
    OK(bosk_board_create(forest, &squad));
    employ("{loops:1} claim{key:'board.n'}(wait{seconds:1})", 1, NULL);
    OK(bosk_attach(forest, agents->tree, squad));
    OK(bosk_update(forest, 1));
    OK(bosk_attach(forest, agents->tree, 0));
    OK(bosk_update(forest, 1));
    OK(bosk_get_integer(forest, squad, bosk_key_named(forest, "n"), &held));
    ck_assert_int_eq(held, 0);
}

START_TEST(workers_keep_to_a_budget_once_they_have_met_a_squad_of_dear_trees) {
    employ("Safe", AGENTS, take_time);
    for (int frame = 0; frame < 300; frame++) {
        const bosk_time start = stopwatch;
        OK(bosk_update_within(forest, 1, &(bosk_budget){0.5, read_stopwatch}));
        ck_assert(frame < 10 || stopwatch - start < BOSK_SECOND);
    }
}

START_TEST(a_key_that_a_worker_sets_after_a_respawn_is_kept) {
    char keys[40];
    uint32_t length;
    employ("{keys:{x:{default:1}, y:{default:2}}} sequence(set{key:'y', value:3} Safe)", 1,
           begin_again);
    OK(bosk_update(forest, 1));
    OK(bosk_board_to_json(forest, agents->tree, keys, sizeof keys, &length));
    ck_assert_str_eq(keys, "{\"x\":7,\"y\":2}");
}

REPEATED_SUITE(workers_threads, 1, open_forest, close_forest,
               the_result_is_the_same_for_any_workers, a_failed_allocation_leaves_workers_usable,
               a_tree_that_could_race_stays_on_the_calling_thread,
               no_write_to_a_shared_board_is_lost,
               a_hook_on_a_worker_cannot_change_what_others_read,
               signals_from_workers_arrive_in_the_order_of_their_senders,
               a_worker_s_hook_can_destroy_the_forest, other_threads_post_while_the_forest_updates,
               a_claim_is_given_back_to_a_board_that_its_tree_has_left,
               workers_keep_to_a_budget_once_they_have_met_a_squad_of_dear_trees,
               a_key_that_a_worker_sets_after_a_respawn_is_kept)
