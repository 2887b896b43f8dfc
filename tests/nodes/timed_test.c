/* The nodes that wait for a time, or limit it. */
#include "support/world.h"

WORLD_TEST(wait_sleeps_from_its_start) {
    grow("sequence(A wait{seconds:0} B wait{seconds:2} C wait{seconds:0.1} D)");
    EXPECT("A:s B:s | - | C:s | D:s | A:s B:s");
}

WORLD_TEST(a_wait_reads_its_key_only_when_it_starts) {
    grow("{loops:1} sequence(wait{seconds:{key:'t'}} A)");
    set_keys("{t:2}");
    EXPECT("-");
    set_keys("{t:null}");
    EXPECT("- | A:s");
    EXPECT_COMMAND(bosk_play, "");
    frames(1);
    EXPECT_MESSAGE("parameter \"seconds\": \"t\" is not set");
}

WORLD_TEST(a_spread_varies_the_wait_in_the_same_way_for_the_same_seed) {
    OK(try_load("sequence(wait{seconds:2, spread:1} A)"));
    char first[2000];
    for (int round = 0; round < 2; round++) {
        OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.seed = 9}, &world.tree));
        const char *trace = frames(200);
        ASSERT_CONTAINS(trace, "A:s | - | - | A:s");
        ASSERT_CONTAINS(trace, "A:s | - | - | - | A:s");
        ck_assert(!strstr(trace, "- | - | - | -") && !strstr(trace, "s | - | A"));
        if (round == 0)
            memcpy(first, trace, strlen(trace) + 1);
        ck_assert_str_eq(first, trace);
        EXPECT_COMMAND(bosk_destroy, "");
    }
}

WORLD_TEST(a_delay_waits_and_then_stays_out_of_the_way) {
    script("A", "rs");
    grow("delay{seconds:2}(A)");
    EXPECT("- | - | A:r | A:s | - | - | A:r");
}

WORLD_TEST(a_timeout_passes_a_timely_result_on_and_cuts_a_late_child_short) {
    script("A", "rkrr");
    grow("{type:'loud'} timeout{seconds:2}(A)");
    EXPECT(">1 A:r | A:k =k/1 | >2 A:r | A:r | !A =f/2");
}

WORLD_TEST(a_service_works_on_entry_and_at_its_interval) {
    grow("{keys:{n:{default:0}}, loops:1} service{interval:2, code:'n += "
         "1'}(sequence(wait_until{if:'n == 3'} A))");
    EXPECT("-");
    ck_assert(tree_info().asleep);
    EXPECT("- | - | - | A:s");
}

WORLD_TEST(a_services_work_can_be_a_branch) {
    script("A", "frse");
    script("B", "r");
    grow("{type:'loud'} service{interval:2}(A B)");
    EXPECT(">1 A:f B:r | B:r | A:r B:r | A:s B:r | A:e !B =e/1");
    script("A", "r");
    script("B", "s");
    EXPECT(">2 A:r B:s !A =s/2");
    EXPECT_REFUSAL("service{interval:1}(A)", "a service takes \"code\" and 1 child");
}

static double seconds_seen;

static void add_delta(bosk_context *context) {
    seconds_seen += bosk_delta(context);
}

WORLD_TEST(a_services_work_gets_the_time_since_it_last_ran) {
    static const char *const trees[] = {
        "service{interval:3}(A B)",
        "service{interval:3}(sequence(X A) B)",
        "service{interval:9}(A wait{seconds:2})",
        "service{interval:3}(service{interval:1}(A succeed) B)",
    };
    script("B", "z");
    react("A:", add_delta);
    for (size_t i = 0; i < sizeof trees / sizeof trees[0]; i++) {
        grow(trees[i]);
        seconds_seen = 0;
        frames(13);
        ck_assert_double_eq(seconds_seen, 13);
        settle(bosk_destroy(world.forest, world.tree));
    }
    script("A", "rs");
    grow("service{interval:4}(A B)");
    seconds_seen = 0;
    EXPECT("A:r B:z | A:s | - | - | A:r | A:s");
    ck_assert_double_eq(seconds_seen, 6);
}

WORLD_TEST(a_services_branch_gets_the_time_of_a_frame) {
    script("B", "r");
    react("B:", add_delta);
    grow("service{interval:3}(A B)");
    seconds_seen = 0;
    frames(7);
    ck_assert_double_eq(seconds_seen, 7);
}

WORLD_TEST(a_service_can_spread_its_agents_over_frames) {
    OK(try_load("service{interval:4, stagger:true}(A run_forever)"));
    for (int i = 0; i < 100; i++)
        spawn();
    frames(1);
    size_t total = 0;
    for (int frame = 0; frame < 8; frame++) {
        const size_t calls = (strlen(frames(1)) + 1) / sizeof "A:s";
        ck_assert(calls > 10 && calls < 40);
        total += calls;
    }
    ck_assert_uint_eq(total, 200);
}

WORLD_TEST(durations_must_be_given_and_not_negative) {
    EXPECT_REFUSAL("wait", "parameter \"seconds\" is missing");
    EXPECT_REFUSAL("timeout{seconds:-1}(A)", "must be a number of 0 or more, not -1");
}

WORLD_SUITE(nodes_timed, wait_sleeps_from_its_start, a_wait_reads_its_key_only_when_it_starts,
            a_spread_varies_the_wait_in_the_same_way_for_the_same_seed,
            a_delay_waits_and_then_stays_out_of_the_way,
            a_timeout_passes_a_timely_result_on_and_cuts_a_late_child_short,
            a_service_works_on_entry_and_at_its_interval, a_services_work_can_be_a_branch,
            a_services_work_gets_the_time_since_it_last_ran,
            a_services_branch_gets_the_time_of_a_frame, a_service_can_spread_its_agents_over_frames,
            durations_must_be_given_and_not_negative)
