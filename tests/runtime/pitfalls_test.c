/* Faults that users have met in other behaviour-tree runtimes. */
#include "support/chaos.h"
#include "support/world.h"

#include <pthread.h>

WORLD_TEST(an_abort_reaches_every_running_descendant_deepest_first) {
    script("X", "sf");
    script("A", "r");
    grow("reactive_sequence(X G(selector(inverter(P(H(timeout{seconds:9}(A)))))))");
    EXPECT("X:s G:s H:s A:r | X:f !A !H !P !G");
}

WORLD_TEST(the_old_branch_stops_before_the_new_one_starts) {
    script("X", "fs");
    script("A", "r");
    script("B", "r");
    grow("reactive_selector(sequence(X A#flee) B#patrol)");
    EXPECT("X:f patrol:r | X:s !patrol flee:r");
}

WORLD_TEST(each_start_has_exactly_one_end) {
    script("A", "r");
    script("C", "rs");
    grow("parallel{success:1}(parallel(parallel(A B) sequence(A#other D)) C)");
    EXPECT("A:r B:s other:r C:r | A:r other:r C:s !A !other");
}

WORLD_TEST(a_parallels_losers_are_told_they_were_aborted) {
    script("A", "r");
    script("B", "rf");
    script("C", "r");
    grow("{type:'loud'} parallel(A B C)");
    EXPECT(">1 A:r B:r C:r | A:r B:f !A !C =f/1");
}

WORLD_TEST(an_aborted_branch_starts_afresh) {
    script("X", "ssfssss");
    script("C", "r");
    grow("reactive_sequence(X parallel(sequence(A B C) sequence(wait{seconds:2} D)))");
    EXPECT("X:s A:s B:s C:r | X:s C:r | X:f !C | X:s A:s B:s C:r | X:s C:r | X:s C:r D:s");
}

WORLD_TEST(a_stop_sticks_and_a_reset_cleans_up) {
    script("A", "t");
    grow("A");
    EXPECT("A:t");
    EXPECT_COMMAND(bosk_reset, "!A/reset");
    EXPECT("A:t");
    EXPECT_COMMAND(bosk_stop, "!A/stop");
    EXPECT("- | - | -");
    EXPECT_COMMAND(bosk_reset, "");
    EXPECT("- | -");
}

static bosk_answer go_again(bosk_context *context) {
    ++*(long *)bosk_type_data(context);
    return BOSK_EXECUTING;
}

WORLD_TEST(an_endless_loop_yields_to_guards_other_branches_and_other_trees) {
    long laps = 0;
    OK(bosk_register(world.forest, &(bosk_type_def){"Forever", .kind = BOSK_DECORATOR,
                                                    .data = &laps, .on_report = go_again}));
    script("X", "ssf");
    script("A", "r");
    grow("{loops:1} reactive_sequence(X parallel(Forever(succeed) A))");
    grow("B");
    EXPECT("X:s A:r B:s");
    EXPECT_ERROR(world.status, BOSK_FAULT, "\"Forever\" reached the step limit");
    ck_assert(laps >= 10000 && laps < 10100);
    EXPECT("X:s A:r B:s | X:f !A B:s");
    ck_assert_str_ne(next_message(), "");
    ck_assert_str_eq(next_message(), "");
}

static bosk_status (*own_command)(bosk_forest *forest, bosk_tree tree);

static void command_self(bosk_context *context) {
    OK(own_command(context->forest, bosk_self(context)));
    OK(own_command(context->forest, bosk_self(context)));
}

WORLD_TEST(an_action_can_stop_reset_or_destroy_its_own_tree) {
    script("A", "rss");
    react("A:", command_self);
    own_command = bosk_stop;
    grow("{type:'loud'} G(sequence(A B))");
    EXPECT(">1 G:s A:r !A/stop !G/stop ^!A/stop #stop | -");
    EXPECT_COMMAND(bosk_play, "");
    own_command = bosk_reset;
    EXPECT(">1 G:s A:s !G/reset");
    own_command = bosk_destroy;
    EXPECT(">1 G:s A:s !G/destroy | -");
    ck_assert_int_eq(bosk_play(world.forest, world.tree), BOSK_STALE);
}

WORLD_TEST(a_notification_can_end_the_branch_that_it_is_about) {
    script("A", "x");
    own_command = bosk_stop;
    react("inner^A", command_self);
    grow("{type:'loud'} P(P#inner(A B))");
    EXPECT(">1 A:x inner^A P^A ^A !A/stop !inner/stop !P/stop ^!A/stop #stop");
}

WORLD_TEST(a_timer_does_not_outlive_its_node) {
    script("X", "sfssss");
    script("A", "z");
    grow("reactive_sequence(X timeout{seconds:3}(A))");
    EXPECT("X:s A:z | X:f !A | X:s A:z | X:s | X:s | X:s !A");
    EXPECT_COMMAND(bosk_destroy, "");
    grow("timeout{seconds:2}(A)");
    EXPECT("A:z");
    EXPECT_COMMAND(bosk_destroy, "!A/destroy");
    script("B", "zs");
    grow("B");
    EXPECT("B:z | - | -");
}

WORLD_TEST(only_the_hosts_time_counts) {
    grow("sequence(wait{seconds:10} A)");
    for (int frame = 0; frame < 100; frame++)
        ck_assert_str_eq(settle(bosk_update(world.forest, 0)), "");
    ck_assert_str_eq(settle(bosk_update(world.forest, 9.999)), "");
    ck_assert_str_eq(settle(bosk_update(world.forest, 0.001)), "A:s");
}

WORLD_TEST(a_pause_keeps_the_time_that_was_left) {
    script("A", "r");
    grow("timeout{seconds:3}(A)");
    EXPECT("A:r | A:r");
    EXPECT_COMMAND(bosk_pause, "!A/pause");
    frames(10);
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("A:r | !A");
}

WORLD_TEST(trees_of_one_blueprint_share_no_progress) {
    script("A", "rs");
    grow("parallel(sequence(A wait{seconds:2} B) C)");
    spawn();
    EXPECT("A:r C:s A:s C:s | A:r | A:s B:s | A:r C:s | B:s A:s");
}

WORLD_TEST(steady_frames_allocate_nothing) {
    script("A", "rxtws");
    script("X", "sfk");
    OK(try_load(
        "{type:'loud'} reactive_selector(X parallel(timeout{seconds:3}(A) wait{seconds:1}))"));
    for (int i = 0; i < 20; i++)
        world.tree = spawn();
    long before = world.heap.allocations;
    for (int frame = 0; frame < 50; frame++) {
        frames(1);
        settle(bosk_pause(world.forest, BOSK_ALL_TREES));
        settle(bosk_play(world.forest, BOSK_ALL_TREES));
        settle(bosk_destroy(world.forest, world.tree));
        world.tree = spawn();
    }
    ck_assert_int_eq(world.heap.allocations, before);
}

static void *run_a_match(void *digest) {
    *(uint64_t *)digest = run_chaos((struct chaos_def){.seed = 5}).digest;
    return NULL;
}

START_TEST(forests_on_separate_threads_share_nothing_and_repeat_exactly) {
    uint64_t digests[5];
    pthread_t threads[4];
    run_a_match(&digests[4]);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_a_match, &digests[i]), 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(digests[i], digests[4]);
    }
}

static bosk_answer draw(bosk_context *context) {
    *(double *)context->user = bosk_random(context);
    return BOSK_DONE;
}

WORLD_TEST(random_draws_come_from_the_trees_own_seed) {
    OK(bosk_register_action(world.forest, "Draw", draw));
    OK(try_load("Draw"));
    double draws[4];
    const uint64_t seeds[4] = {1234567, 0, 0, 1234567};
    for (int i = 0; i < 4; i++)
        OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){&draws[i], .seed = seeds[i]},
                      NULL));
    frames(1);
    /* The first output of SplitMix64 for this seed is 6457827717110365317. */
    ck_assert_double_eq(draws[0], (double)(6457827717110365317U >> 11) * 0x1p-53);
    ck_assert_double_eq(draws[0], draws[3]);
    ck_assert_double_ne(draws[1], draws[2]);
}

static void fail_in_the_game(bosk_context *context) {
    bosk_fault(context, "the door is gone");
}

WORLD_TEST(a_failing_hook_is_named_once_and_other_trees_go_on) {
    script("A", "e");
    script("C", "r");
    react("A:e", fail_in_the_game);
    grow("parallel(C A)");
    grow("B");
    EXPECT("C:r A:e !C B:s | C:r A:e !C B:s");
    ck_assert_str_eq(next_message(), "tree 0 \"main\", node 3 \"A\": the door is gone");
    ck_assert_str_eq(next_message(), "");
}

WORLD_SUITE(runtime_pitfalls, an_abort_reaches_every_running_descendant_deepest_first,
            the_old_branch_stops_before_the_new_one_starts, each_start_has_exactly_one_end,
            a_parallels_losers_are_told_they_were_aborted, an_aborted_branch_starts_afresh,
            a_stop_sticks_and_a_reset_cleans_up,
            an_endless_loop_yields_to_guards_other_branches_and_other_trees,
            an_action_can_stop_reset_or_destroy_its_own_tree,
            a_notification_can_end_the_branch_that_it_is_about, a_timer_does_not_outlive_its_node,
            only_the_hosts_time_counts, a_pause_keeps_the_time_that_was_left,
            trees_of_one_blueprint_share_no_progress, steady_frames_allocate_nothing,
            forests_on_separate_threads_share_nothing_and_repeat_exactly,
            random_draws_come_from_the_trees_own_seed,
            a_failing_hook_is_named_once_and_other_trees_go_on)
