/* Play, pause, stop, reset and destroy, from outside and from inside hooks. */
#include "support/world.h"

WORLD_TEST(lifecycle_hooks_go_parents_first_and_back_in_reverse) {
    grow("{type:'alive'} Alive#a(sequence(Alive#b(A) Alive#c(B)))");
    ck_assert_str_eq(settle(BOSK_OK), "new:main new:a new:b new:c");
    script("B", "r");
    EXPECT("A:s B:r");
    EXPECT_COMMAND(bosk_reset,
                   "!B/reset !c/reset !a/reset ^!B/reset reset:main reset:a reset:b reset:c");
    EXPECT("A:s B:r");
    EXPECT_COMMAND(bosk_destroy,
                   "!B/destroy !c/destroy !a/destroy ^!B/destroy del:c del:b del:a del:main");
}

WORLD_TEST(interrupts_go_left_to_right_and_deepest_first) {
    script("A", "r");
    script("B", "z");
    script("H", "x");
    grow("{type:'loud'} G#top(P(G#left(A) C G#right(P#inner(B H(D)))))");
    frames(1);
    EXPECT_COMMAND(bosk_stop, "!A/stop !left/stop !B/stop !H/stop !inner/stop !right/stop !P/stop "
                              "!top/stop ^!A/stop ^!B/stop ^!H/stop #stop");
}

WORLD_TEST(a_pause_keeps_the_place_and_ends_no_run) {
    script("B", "rrs");
    grow("{type:'loud'} sequence(A G(B))");
    EXPECT(">1 A:s G:s B:r");
    EXPECT_COMMAND(bosk_pause, "!B/pause !G/pause ^!B/pause #pause");
    EXPECT("- | -");
    EXPECT_COMMAND(bosk_play, "+B");
    EXPECT(">1 B:r");
    EXPECT_COMMAND(bosk_pause, "!B/pause !G/pause ^!B/pause #pause");
    EXPECT_COMMAND(bosk_stop, "!B/stop !G/stop ^!B/stop #stop");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT(">1 A:s G:s B:s G=s =s/1");
}

WORLD_TEST(a_sleeping_node_hears_of_the_resume_and_sleeps_on) {
    script("A", "ts");
    grow("A");
    EXPECT("A:t");
    EXPECT_COMMAND(bosk_pause, "!A/pause");
    EXPECT("- | - | -");
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("- | A:s");
}

WORLD_TEST(a_command_in_the_wrong_state_does_nothing) {
    grow("{type:'loud', loops:1} A");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT(">1 A:s =s/1");
    EXPECT_COMMAND(bosk_pause, "");
    EXPECT_COMMAND(bosk_stop, "");
    ck_assert_uint_eq(tree_info().state, BOSK_FINISHED);
    EXPECT_COMMAND(bosk_reset, "");
    ck_assert_uint_eq(tree_info().state, BOSK_STOPPED);
    ck_assert_uint_eq(tree_info().result, BOSK_NONE);
    EXPECT_COMMAND(bosk_pause, "");
    EXPECT("-");
}

WORLD_TEST(a_paused_tree_stays_paused_through_a_reset) {
    script("B", "r");
    grow("sequence(A B)");
    EXPECT("A:s B:r");
    EXPECT_COMMAND(bosk_pause, "!B/pause");
    EXPECT_COMMAND(bosk_reset, "!B/reset");
    EXPECT("-");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s B:r");
}

WORLD_TEST(a_tree_can_be_spawned_stopped) {
    OK(try_load("A"));
    OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.stopped = 1, .loops = 2},
                  &world.tree));
    EXPECT("-");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s | A:s | -");
}

WORLD_TEST(commands_for_the_whole_forest) {
    script("A", "r");
    grow("A#first");
    grow("A#second");
    world.tree = BOSK_ALL_TREES;
    EXPECT("first:r second:r");
    EXPECT_COMMAND(bosk_pause, "!first/pause !second/pause");
    EXPECT_COMMAND(bosk_play, "+first +second");
    EXPECT_COMMAND(bosk_reset, "!first/reset !second/reset");
    EXPECT("first:r second:r");
    EXPECT_COMMAND(bosk_stop, "!first/stop !second/stop");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("first:r second:r");
    EXPECT_COMMAND(bosk_destroy, "!first/destroy !second/destroy");
    ck_assert_uint_eq(bosk_next_tree(world.forest, 0), 0);
}

WORLD_TEST(stale_handles_are_refused_even_when_the_slot_is_reused) {
    grow("A");
    bosk_tree old = world.tree;
    EXPECT_COMMAND(bosk_destroy, "");
    world.tree = spawn();
    ck_assert_uint_eq((uint32_t)old, (uint32_t)world.tree);
    const bosk_tree wrong[] = {old, 0, world.blueprint, world.tree + 1, UINT64_MAX - 1};
    for (size_t i = 0; i < 5; i++)
        EXPECT_ERROR(bosk_stop(world.forest, wrong[i]), BOSK_STALE, "is not a live tree");
    EXPECT_ERROR(bosk_spawn(world.forest, world.tree, NULL, NULL), BOSK_STALE, "live blueprint");
    EXPECT("A:s");
}

static void pause_self(bosk_context *context) {
    OK(bosk_pause(context->forest, bosk_self(context)));
}

WORLD_TEST(a_pause_from_a_hook_keeps_the_answer_and_holds_the_next_node) {
    react("A:s", pause_self);
    grow("{type:'loud'} G(sequence(A B))");
    EXPECT(">1 G:s A:s !G/pause #pause | -");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT(">1 B:s G=s =s/1");
}

WORLD_TEST(a_pause_in_the_middle_of_a_parallel_loses_no_branch) {
    script("A", "rrs");
    react("B:s", pause_self);
    grow("{type:'loud'} parallel(A B C)");
    EXPECT(">1 A:r B:s !A/pause ^!A/pause #pause");
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT(">1 A:r C:s | A:s =s/1");
}

static void play_self(bosk_context *context) {
    OK(bosk_play(context->forest, bosk_self(context)));
}

WORLD_TEST(play_from_a_hook_leaves_a_playing_tree_be_and_restarts_a_finished_one) {
    react("A:s", play_self);
    grow("{type:'loud', loops:1} sequence(A B)");
    EXPECT(">1 A:s B:s =s/1 | -");
    EXPECT_COMMAND(bosk_play, "");
    react("=s", play_self);
    EXPECT(">1 A:s B:s =s/1 | >1 A:s B:s =s/1");
}

static void reset_the_other(bosk_context *context) {
    OK(bosk_reset(context->forest, world.tree));
}

WORLD_TEST(a_tree_that_is_commanded_loses_its_turn_in_that_frame) {
    script("C", "r");
    grow("sequence(A B)");
    grow("C");
    EXPECT("A:s B:s C:r");
    react("A:s", reset_the_other);
    EXPECT("A:s B:s !C/reset");
    react(NULL, NULL);
    EXPECT("A:s B:s C:r");
}

static void stop_all_then_spawn(bosk_context *context) {
    OK(bosk_stop(context->forest, BOSK_ALL_TREES));
    OK(bosk_spawn(context->forest, world.blueprint, NULL, &world.tree));
    ck_assert_uint_eq(tree_info().state, BOSK_PLAYING);
}

WORLD_TEST(a_tree_spawned_in_a_hook_has_a_handle_at_once_and_runs_next_frame) {
    grow("sequence(A B)");
    OK(try_load("Alive(C)"));
    react("A:s", stop_all_then_spawn);
    EXPECT("A:s new:Alive | C:s");
}

static void update_again(bosk_context *context) {
    EXPECT_ERROR(bosk_update(context->forest, 1), BOSK_BUSY, "inside a hook");
    if (!world.pulled)
        EXPECT_ERROR(bosk_forest_discard(context->forest), BOSK_BUSY, "destroy it instead");
}

WORLD_TEST(an_update_never_nests) {
    react("A:s", update_again);
    grow("sequence(A B)");
    EXPECT("A:s B:s");
    ck_assert_int_eq(world.status, BOSK_OK);
}

static void destroy_the_forest(bosk_context *context) {
    OK(bosk_forest_destroy(context->forest));
    EXPECT_ERROR(bosk_spawn(context->forest, world.blueprint, NULL, NULL), BOSK_BUSY, "destroyed");
}

WORLD_TEST(a_hook_can_destroy_the_forest) {
    react("A:s", destroy_the_forest);
    grow("Alive(sequence(A B))");
    grow("C");
    EXPECT("new:Alive A:s !Alive/destroy del:Alive");
    ck_assert_int_eq(world.status, BOSK_FOREST_GONE);
}

static long resets;

static void reset_again(bosk_context *context) {
    bosk_status status = bosk_reset(context->forest, bosk_self(context));
    resets += status == BOSK_OK;
}

WORLD_TEST(commands_that_feed_themselves_are_cut_off) {
    OK(bosk_register(world.forest, &(bosk_type_def){"Stubborn", .kind = BOSK_DECORATOR,
                                                    .on_reset = reset_again}));
    grow("Stubborn(A)");
    resets = 0;
    EXPECT_COMMAND(bosk_reset, "");
    ck_assert_int_eq(resets, BOSK_MAX_COMMANDS - 1);
    ASSERT_CONTAINS(bosk_last_error(world.forest), "commands in one chain");
    EXPECT("A:s");
}

WORLD_SUITE(forest_commands, lifecycle_hooks_go_parents_first_and_back_in_reverse,
            interrupts_go_left_to_right_and_deepest_first, a_pause_keeps_the_place_and_ends_no_run,
            a_sleeping_node_hears_of_the_resume_and_sleeps_on,
            a_command_in_the_wrong_state_does_nothing, a_paused_tree_stays_paused_through_a_reset,
            a_tree_can_be_spawned_stopped, commands_for_the_whole_forest,
            stale_handles_are_refused_even_when_the_slot_is_reused,
            a_pause_from_a_hook_keeps_the_answer_and_holds_the_next_node,
            a_pause_in_the_middle_of_a_parallel_loses_no_branch,
            play_from_a_hook_leaves_a_playing_tree_be_and_restarts_a_finished_one,
            a_tree_that_is_commanded_loses_its_turn_in_that_frame,
            a_tree_spawned_in_a_hook_has_a_handle_at_once_and_runs_next_frame,
            an_update_never_nests, a_hook_can_destroy_the_forest,
            commands_that_feed_themselves_are_cut_off)
