/* Level of detail, time scales and frame budgets. */
#include "base/number.h"
#include "support/pull_host.h"
#include "support/world.h"

#include <math.h>

enum {
    CROWD = 1200
};

/* A crowd whose one action counts its turns and adds up their deltas. */
static struct walker {
    bosk_tree tree;
    uint32_t turns;
    uint64_t last_frame, longest_gap;
    double walked;
} walkers[CROWD];

static bosk_time stopwatch;
static bosk_time cost_of_a_turn;

static bosk_answer walk(bosk_context *context) {
    struct walker *walker = context->user;
    uint64_t gap = bosk_frame(context) - walker->last_frame;
    walker->longest_gap = gap > walker->longest_gap ? gap : walker->longest_gap;
    walker->last_frame = bosk_frame(context);
    walker->turns++;
    walker->walked += bosk_delta(context);
    stopwatch += cost_of_a_turn;
    return BOSK_REPEAT;
}

static bosk_answer walk_on_request(bosk_forest *forest, const bosk_request *request) {
    (void)request;
    return walk(bosk_request_context(forest));
}

static bosk_time read_stopwatch(void *user) {
    return *(const bosk_time *)user;
}

static void gather_crowd(const char *notation, uint32_t count) {
    bosk_type_def def = {"Walk", .kind = BOSK_ACTION};
    set_hooks(&def, ON(STEP), world.pulled ? ON(STEP) : 0, walk, NULL);
    OK(bosk_register(world.forest, &def));
    OK(try_load(notation));
    memset(walkers, 0, sizeof walkers);
    for (struct walker *walker = walkers; walker < walkers + count; walker++)
        OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){walker}, &walker->tree));
}

static bosk_forest_info run(int count, const bosk_budget *budget) {
    bosk_batch *batch = bosk_get_batch(world.forest);
    for (int frame = 0; frame < count; frame++) {
        batch->now = stopwatch;
        bosk_status status = bosk_update_within(world.forest, 1, budget);
        while (status == BOSK_PENDING) {
            if (batch->need == BOSK_NEEDS_TIME)
                batch->now = stopwatch;
            else
                batch->requests[0].answer = walk_on_request(world.forest, batch->requests);
            status = bosk_continue(world.forest);
        }
        OK(status);
    }
    bosk_forest_info info;
    bosk_inspect_forest(world.forest, &info);
    return info;
}

WORLD_TEST(a_tree_runs_every_nth_frame_and_gets_the_time_between) {
    gather_crowd("Walk", 1);
    OK(bosk_run_every(world.forest, walkers->tree, 3));
    run(9, NULL);
    ck_assert_uint_eq(walkers->turns, 3);
    ck_assert_double_eq(walkers->walked, 9);
    run(1, NULL);
    OK(bosk_run_every(world.forest, walkers->tree, 1));
    run(2, NULL);
    ck_assert_uint_eq(walkers->turns, 5);
    ck_assert_double_eq(walkers->walked, 12);
}

WORLD_TEST(paced_trees_are_staggered_however_they_are_picked) {
    gather_crowd("Walk", CROWD);
    for (uint32_t i = 0; i < CROWD; i++)
        OK(i % 2 ? bosk_run_every(world.forest, walkers[i].tree, 4)
                 : bosk_run_at_interval(world.forest, walkers[i].tree, 2.5));
    for (int frame = 0; frame < 20; frame++)
        ck_assert_double_eq_tol(run(1, NULL).turn_count, CROWD * (0.5 / 4 + 0.5 / 2.5), 6);
    for (uint32_t i = 0; i < CROWD; i++) {
        ck_assert_uint_eq(walkers[i].turns, i % 2 ? 5 : 8);
        ck_assert_double_eq(walkers[i].walked, (double)walkers[i].last_frame);
    }
}

WORLD_TEST(a_pace_that_keeps_changing_starves_no_tree) {
    gather_crowd("Walk", 100);
    uint64_t random = 1;
    for (int frame = 0; frame < 200; frame++) {
        for (uint32_t i = 0; i < 100; i++)
            OK(bosk_run_every(world.forest, walkers[i].tree, 1 + next_random(&random) % 5));
        run(1, NULL);
    }
    for (uint32_t i = 0; i < 100; i++) {
        ck_assert_uint_le(walkers[i].longest_gap, 5);
        ck_assert_double_eq(walkers[i].walked, (double)walkers[i].last_frame);
    }
}

WORLD_TEST(a_delta_leaves_out_sleep_and_pauses_but_no_frame_that_was_skipped) {
    gather_crowd("sequence(wait{seconds:10} Walk)", 1);
    OK(bosk_run_every(world.forest, walkers->tree, 4));
    run(16, NULL); /* It sleeps from frame 4, and wakes in frame 14. */
    ck_assert_double_eq(walkers->walked, 3);
    run(2, NULL);
    OK(bosk_pause(world.forest, walkers->tree));
    run(9, NULL);
    OK(bosk_play(world.forest, walkers->tree));
    run(1, NULL);
    ck_assert_double_eq(walkers->walked, 3 + 2 + 1);
}

WORLD_TEST(a_new_tree_does_not_inherit_the_pace_of_its_index) {
    grow("A");
    OK(bosk_run_every(world.forest, world.tree, 9));
    OK(bosk_set_always_running(world.forest, world.tree, 1));
    bosk_pace pace;
    OK(bosk_get_pace(world.forest, world.tree, &pace));
    ck_assert(pace.every == 9 && pace.interval == 0 && pace.always_running && pace.time_scale == 1);
    EXPECT("-");
    EXPECT_COMMAND(bosk_destroy, "");
    world.tree = spawn();
    EXPECT("A:s | A:s");
    OK(bosk_get_pace(world.forest, world.tree, &pace));
    ck_assert(pace.every == 1 && !pace.always_running);
}

WORLD_TEST(a_time_scale_stretches_a_wait_from_when_it_is_set) {
    grow("sequence(wait{seconds:4} A)");
    OK(bosk_set_time_scale(world.forest, world.tree, 2));
    EXPECT("- | - | A:s | - | -");
    OK(bosk_set_time_scale(world.forest, world.tree, 0));
    EXPECT("- | - | - | -");
    OK(bosk_set_time_scale(world.forest, world.tree, 0.1));
    frames(10);
    EXPECT_COMMAND(bosk_pause, "");
    frames(5);
    EXPECT_COMMAND(bosk_play, "");
    frames(9);
    EXPECT("A:s");
    OK(bosk_set_time_scale(world.forest, world.tree, 1));
    ck_assert_int_eq(tree_info().now, 12 * BOSK_SECOND);
    EXPECT("- | - | - | - | A:s");
}

WORLD_TEST(a_scaled_alarm_rings_in_the_first_frame_that_the_clock_allows) {
    uint64_t random = 2;
    grow("sequence(wait{seconds:3} A)");
    for (int round = 0; round < 200; round++) {
        OK(bosk_set_time_scale(world.forest, world.tree, 0.05 + 3 * next_fraction(&random)));
        settle(bosk_respawn(world.forest, world.tree, 0));
        ck_assert_int_eq(tree_info().now, 0);
        frames(1);
        const bosk_time due = tree_info().now + 3 * BOSK_SECOND;
        for (bool rang = false; !rang;) {
            rang = *frames(1) == 'A';
            ck_assert(rang == (tree_info().now >= due));
        }
    }
}

WORLD_TEST(deltas_follow_the_time_scale) {
    gather_crowd("Walk", 2);
    OK(bosk_run_every(world.forest, walkers[0].tree, 4));
    run(2, NULL);
    for (int i = 0; i < 2; i++)
        OK(bosk_set_time_scale(world.forest, walkers[i].tree, 0.25));
    run(2, NULL);
    ck_assert_double_eq(walkers[0].walked, 2.5);
    ck_assert_double_eq(walkers[1].walked, 2.5);
}

WORLD_TEST(a_budget_of_trees_serves_all_in_rotation) {
    gather_crowd("Walk", CROWD);
    const bosk_budget budget = {.trees = 70};
    for (int frame = 0; frame < 120; frame++) {
        bosk_forest_info info = run(1, &budget);
        ck_assert_uint_eq(info.turn_count, 70);
        ck_assert_uint_eq(info.backlog, CROWD - 70);
    }
    for (uint32_t i = 0; i < CROWD; i++) {
        ck_assert_uint_eq(walkers[i].turns, 7);
        ck_assert_uint_le(walkers[i].longest_gap, CROWD / 70 + 1);
    }
    ck_assert_uint_eq(run(1, NULL).backlog, 0);
    for (uint32_t i = 0; i < CROWD; i++)
        ck_assert_double_eq(walkers[i].walked, 121);
}

WORLD_TEST(no_budget_holds_up_a_tree_that_is_always_running) {
    gather_crowd("Walk", 10);
    OK(bosk_set_always_running(world.forest, walkers[7].tree, 1));
    cost_of_a_turn = BOSK_SECOND;
    ck_assert_uint_eq(run(9, &(bosk_budget){0.5, read_stopwatch, &stopwatch}).backlog, 8);
    for (uint32_t i = 0; i < 10; i++)
        ck_assert_uint_eq(walkers[i].turns, i == 7 ? 9 : 1);
}

WORLD_TEST(a_budget_of_time_stops_when_it_is_spent) {
    gather_crowd("Walk", CROWD);
    cost_of_a_turn = BOSK_SECOND / 1000;
    const bosk_budget budget = {0.1, read_stopwatch, &stopwatch, .pulled = world.pulled};
    for (int frame = 0; frame < 30; frame++)
        ck_assert_uint_eq(run(1, &budget).turn_count, 100);
    ck_assert_uint_eq(run(1, &(bosk_budget){.seconds = 1000}).turn_count, CROWD);
    ck_assert_uint_eq(run(1, &(bosk_budget){.seconds = 1000, .trees = 5}).turn_count, 5);
}

WORLD_TEST(a_wake_up_waits_out_a_backlog) {
    const bosk_budget budget = {.trees = 1};
    grow("sequence(wait_signal{signal:'s'} A wait{seconds:1} B run_forever)");
    frames(1);
    script("C", "r");
    OK(try_load("C"));
    const bosk_tree busy[] = {spawn(), spawn()};
    ck_assert_str_eq(settle(bosk_update_within(world.forest, 1, &budget)), "C:r");
    send_signal(world.tree, "s", 1);
    const char *const expected[] = {"C:r", "A:s", "C:r", "C:r", "B:s"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_str_eq(settle(bosk_update_within(world.forest, 1, &budget)), expected[i]);
    settle(bosk_pause(world.forest, busy[0]));
    settle(bosk_destroy(world.forest, busy[1]));
    ck_assert_uint_eq(run(0, NULL).backlog, 0);
}

static void stop_all(bosk_context *context) {
    bosk_stop(context->forest, BOSK_ALL_TREES);
}

WORLD_TEST(a_command_takes_trees_out_of_the_frame_s_backlog) {
    grow("A");
    for (int i = 0; i < 5; i++)
        spawn();
    react("A", stop_all);
    ck_assert_str_eq(settle(bosk_update_within(world.forest, 1, &(bosk_budget){.seconds = 1000})),
                     "A:s");
    ck_assert_uint_eq(run(0, NULL).backlog, 0);
}

WORLD_TEST(senseless_numbers_are_refused) {
    grow("A");
    bosk_forest *forest = world.forest;
    EXPECT_ERROR(bosk_run_every(forest, world.tree, 0), BOSK_BAD_ARGUMENT, "not every 0");
    EXPECT_ERROR(bosk_run_at_interval(forest, world.tree, -1), BOSK_BAD_ARGUMENT, "not -1");
    EXPECT_ERROR(bosk_set_time_scale(forest, world.tree, NAN), BOSK_BAD_ARGUMENT, "time scale");
    EXPECT_ERROR(bosk_set_time_scale(forest, world.tree, BOSK_MAX_SCALE + 1), BOSK_BAD_ARGUMENT,
                 "from 0 to 1000000");
    EXPECT_ERROR(bosk_update_within(forest, 1, &(bosk_budget){-1}), BOSK_BAD_ARGUMENT, "budget");
    EXPECT_ERROR(bosk_run_every(forest, 77, 2), BOSK_STALE, "not a live tree");
    OK(bosk_set_time_scale(forest, world.tree, BOSK_MAX_SCALE));
    ck_assert_str_eq(settle(bosk_update(forest, 1e9)), "A:s");
    ck_assert_int_gt(tree_info().now, 0);
    OK(bosk_run_at_interval(forest, world.tree, INFINITY));
    EXPECT("-");
}

WORLD_TEST(pacing_survives_a_failed_allocation) {
    grow("A");
    for (int call = 0; call < 4; call++) {
        world.heap.fails_at = world.heap.allocations + 1;
        ck_assert_int_eq(call == 0   ? bosk_run_every(world.forest, world.tree, 2)
                         : call == 1 ? bosk_set_always_running(world.forest, world.tree, 1)
                         : call == 2 ? bosk_set_time_scale(world.forest, world.tree, 2)
                                     : bosk_update_within(world.forest, 1, &(bosk_budget){1}),
                         BOSK_OUT_OF_MEMORY);
        EXPECT("A:s");
    }
    ck_assert_int_eq(tree_info().now, 4 * BOSK_SECOND);
}

WORLD_SUITE(schedule_pacing, a_tree_runs_every_nth_frame_and_gets_the_time_between,
            paced_trees_are_staggered_however_they_are_picked,
            a_pace_that_keeps_changing_starves_no_tree,
            a_delta_leaves_out_sleep_and_pauses_but_no_frame_that_was_skipped,
            a_new_tree_does_not_inherit_the_pace_of_its_index,
            a_time_scale_stretches_a_wait_from_when_it_is_set,
            a_scaled_alarm_rings_in_the_first_frame_that_the_clock_allows,
            deltas_follow_the_time_scale, a_budget_of_trees_serves_all_in_rotation,
            no_budget_holds_up_a_tree_that_is_always_running,
            a_budget_of_time_stops_when_it_is_spent, a_wake_up_waits_out_a_backlog,
            a_command_takes_trees_out_of_the_frame_s_backlog, senseless_numbers_are_refused,
            pacing_survives_a_failed_allocation)
