/* Sleeping, waking, completing, and the order of turns. */
#include "base/number.h"
#include "support/world.h"

#include <math.h>

static uint32_t awake_count(void) {
    bosk_forest_info info;
    bosk_inspect_forest(world.forest, &info);
    return info.awake_count;
}

WORLD_TEST(a_sleeping_tree_leaves_the_run_set) {
    script("A", "ts");
    grow("sequence(A B)");
    EXPECT("A:t");
    ck_assert_uint_eq(awake_count(), 0);
    ck_assert_uint_eq(tree_info().asleep, 1);
    ck_assert_uint_eq(activity(2), BOSK_ASLEEP);
    EXPECT("- | A:s B:s");
    ck_assert_uint_eq(awake_count(), 1);
}

WORLD_TEST(a_tree_sleeps_only_while_all_its_branches_do) {
    script("A", "ts");
    script("B", "rz");
    grow("P(A timeout{seconds:5}(B))");
    EXPECT("A:t B:r");
    ck_assert_uint_eq(awake_count(), 1);
    EXPECT("B:z");
    ck_assert_uint_eq(awake_count(), 0);
    EXPECT("A:s | - | - | !B");
}

WORLD_TEST(the_host_completes_a_waiting_node) {
    script("A", "w");
    grow("selector(A{policy:'failure'} B)");
    EXPECT("A:w | -");
    ck_assert_uint_eq(awake_count(), 0);
    EXPECT_ERROR(bosk_complete(world.forest, &world.ticket, BOSK_SLEEP), BOSK_BAD_ARGUMENT,
                 "cannot be completed with sleep");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_DONE));
    EXPECT_ERROR(bosk_complete(world.forest, &world.ticket, BOSK_SUCCESS), BOSK_STALE, "already");
    EXPECT("B:s");
    EXPECT_ERROR(bosk_complete(world.forest, &world.ticket, BOSK_SUCCESS), BOSK_STALE, "finished");
}

WORLD_TEST(a_late_completion_is_refused_even_if_the_node_waits_again) {
    script("A", "w");
    grow("timeout{seconds:1}(A)");
    EXPECT("A:w");
    bosk_ticket first = world.ticket;
    EXPECT("!A | A:w");
    EXPECT_ERROR(bosk_complete(world.forest, &first, BOSK_SUCCESS), BOSK_STALE, "interrupted");
    EXPECT_COMMAND(bosk_stop, "!A/stop");
    ck_assert_int_eq(bosk_complete(world.forest, &world.ticket, BOSK_SUCCESS), BOSK_STALE);
    EXPECT_COMMAND(bosk_destroy, "");
    ck_assert_int_eq(bosk_complete(world.forest, &world.ticket, BOSK_SUCCESS), BOSK_STALE);
    ck_assert_int_eq(bosk_complete(world.forest, &(bosk_ticket){0}, BOSK_SUCCESS), BOSK_STALE);
}

WORLD_TEST(a_ticket_outlives_a_pause_and_a_wake_but_not_a_result) {
    script("A", "wrs");
    script("B", "r");
    grow("sequence(A B)");
    EXPECT("A:w");
    EXPECT_COMMAND(bosk_pause, "!A/pause");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_REPEAT));
    EXPECT("-");
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("A:r");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_REPEAT));
    EXPECT("A:s B:r");
    ck_assert_int_eq(bosk_complete(world.forest, &world.ticket, BOSK_FAILURE), BOSK_STALE);
    EXPECT("B:r");
}

static void complete_now(bosk_context *context) {
    OK(bosk_complete(context->forest, &world.ticket, BOSK_SUCCESS));
}

WORLD_TEST(a_completion_from_inside_a_hook_is_not_lost) {
    script("A", "w");
    react("A:w", complete_now);
    grow("{loops:1} sequence(A B)");
    EXPECT("A:w | B:s");
    react("C:s", complete_now);
    grow("{loops:1} sequence(parallel(A C) D)");
    EXPECT("A:w C:s | D:s");
}

WORLD_TEST(a_bad_delta_is_refused_and_changes_nothing) {
    grow("sequence(wait{seconds:1} A)");
    EXPECT("-");
    EXPECT_ERROR(bosk_update(world.forest, -0.5), BOSK_BAD_ARGUMENT, "not -0.5");
    EXPECT_ERROR(bosk_update(world.forest, NAN), BOSK_BAD_ARGUMENT, "not nan");
    EXPECT_ERROR(bosk_update(world.forest, INFINITY), BOSK_BAD_ARGUMENT, "past 100 years");
    ck_assert_str_eq(settle(bosk_update(world.forest, 0)), "");
    EXPECT("A:s");
}

WORLD_TEST(frames_add_up_exactly_at_the_usual_rates) {
    OK(try_load("{loops:1} sequence(wait{seconds:1} A)"));
    const int rates[] = {24, 30, 50, 60, 64, 72, 90, 120, 144, 240, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        spawn();
        for (int frame = 0; frame < rates[i]; frame++)
            ck_assert_str_eq(settle(bosk_update(world.forest, 1.0 / rates[i])), "");
        ck_assert_str_eq(settle(bosk_update(world.forest, 1.0 / rates[i])), "A:s");
    }
}

struct sleeper {
    bosk_time due;
};

static uint32_t last_index;

/* Sleeps for a random time, and checks that it wakes in just the right frame and order. */
static bosk_answer doze(bosk_context *context) {
    struct sleeper *sleeper = context->user;
    uint32_t index = (uint32_t)bosk_self(context);
    bosk_time now = bosk_now(context);
    bool on_time =
        context->call->starting || (now >= sleeper->due && now - sleeper->due < BOSK_SECOND);
    if (!on_time || (last_index != BOSK_NONE && index <= last_index))
        ck_abort_msg("tree %u woke out of time or order", index);
    last_index = index;
    sleeper->due = now + 1 + bosk_duration(bosk_random(context) * 40);
    return bosk_sleep_until(context, sleeper->due);
}

WORLD_TEST(thousands_of_alarms_ring_on_time_and_in_order_of_index) {
    static struct sleeper sleepers[3000];
    OK(bosk_register_action(world.forest, "Doze", doze));
    OK(try_load("Doze"));
    bosk_tree trees[COUNT_OF(sleepers)];
    for (size_t i = 0; i < COUNT_OF(sleepers); i++)
        OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.user = &sleepers[i]},
                      &trees[i]));
    uint64_t random = 7;
    for (int frame = 0; frame < 200; frame++) {
        bosk_tree stunned = trees[next_random(&random) % COUNT_OF(trees)];
        OK(bosk_pause(world.forest, stunned));
        last_index = BOSK_NONE;
        OK(bosk_update(world.forest, 1));
        OK(bosk_play(world.forest, stunned));
    }
    for (size_t i = 0; i < COUNT_OF(sleepers); i++) {
        world.tree = trees[i];
        ck_assert_int_gt(sleepers[i].due, tree_info().now);
    }
}

WORLD_SUITE(schedule_scheduler, a_sleeping_tree_leaves_the_run_set,
            a_tree_sleeps_only_while_all_its_branches_do, the_host_completes_a_waiting_node,
            a_late_completion_is_refused_even_if_the_node_waits_again,
            a_ticket_outlives_a_pause_and_a_wake_but_not_a_result,
            a_completion_from_inside_a_hook_is_not_lost, a_bad_delta_is_refused_and_changes_nothing,
            frames_add_up_exactly_at_the_usual_rates,
            thousands_of_alarms_ring_on_time_and_in_order_of_index)
