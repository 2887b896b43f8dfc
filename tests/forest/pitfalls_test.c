/* The 26 kinds of fault that users have met in other behaviour-tree runtimes, a row each. */
#include "base/portable.h"
#include "support/chaos.h"
#include "support/world.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

WORLD_TEST(row_1_an_abort_reaches_every_running_descendant_deepest_first) {
    script("X", "sf");
    script("A", "r");
    grow("reactive_sequence(X G(selector(inverter(P(H(timeout{seconds:9}(A)))))))");
    EXPECT("X:s G:s H:s A:r | X:f !A !H !P !G");
    EXPECT_COMMAND(bosk_destroy, "");
    grow("guard{if:'!hurt', abort:'self'}(G(selector(inverter(P(H(timeout{seconds:9}(A)))))))");
    EXPECT("G:s H:s A:r");
    set_keys("{hurt:true}");
    EXPECT("!A !H !P !G");
}

WORLD_TEST(row_2_the_old_branch_stops_before_the_new_one_starts) {
    script("X", "fs");
    script("A", "r");
    script("B", "r");
    grow("reactive_selector(sequence(X A#flee) B#patrol)");
    EXPECT("X:f patrol:r | X:s !patrol flee:r");
    EXPECT_COMMAND(bosk_destroy, "!flee/destroy");
    grow("selector(guard{if:'afraid', abort:'lower'}(A#flee) G(B#patrol))");
    EXPECT("G:s patrol:r");
    set_keys("{afraid:true}");
    EXPECT("!patrol !G flee:r");
}

WORLD_TEST(row_3_each_start_has_exactly_one_end) {
    script("A", "r");
    script("C", "rs");
    grow("parallel{success:1}(parallel(parallel(A B) sequence(A#other D)) C)");
    EXPECT("A:r B:s other:r C:r | A:r other:r C:s !A !other");
}

WORLD_TEST(row_4_a_parallels_losers_are_told_they_were_aborted) {
    script("A", "r");
    script("B", "rf");
    script("C", "r");
    grow("{type:'loud'} parallel(A B C)");
    EXPECT(">1 A:r B:r C:r | A:r B:f !A !C =f/1");
}

WORLD_TEST(row_5_an_aborted_branch_starts_afresh) {
    script("X", "ssfssss");
    script("C", "r");
    grow("reactive_sequence(X parallel(sequence(A B C) sequence(wait{seconds:2} D)))");
    EXPECT("X:s A:s B:s C:r | X:s C:r | X:f !C | X:s A:s B:s C:r | X:s C:r | X:s C:r D:s");
}

WORLD_TEST(row_5_state_outlives_a_run_only_where_the_node_says_so) {
    script("X", "ssfssss");
    script("B", "r");
    grow("reactive_sequence(X parallel(delay{seconds:2}(A) selector(cooldown{seconds:9}(B) C)))");
    EXPECT("X:s B:r | X:s B:r | X:f !B | X:s C:s | X:s | X:s A:s");
}

WORLD_TEST(row_6_a_stop_sticks_and_a_reset_cleans_up) {
    script("A", "t");
    grow("A");
    EXPECT("A:t");
    EXPECT_COMMAND(bosk_reset, "!A/reset");
    EXPECT("A:t");
    EXPECT_COMMAND(bosk_stop, "!A/stop");
    EXPECT("- | - | -");
    EXPECT_COMMAND(bosk_reset, "");
    EXPECT("- | -");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:t");
}

WORLD_TEST(row_7_a_guard_is_tested_again_before_its_next_instant_step) {
    grow("selector(guard{if:'!spent', abort:'self'}(sequence(A set{key:'spent', value:1} B)) C)");
    EXPECT("A:s C:s");
}

static bosk_answer go_again(bosk_context *context) {
    ++*(long *)bosk_type_data(context);
    return BOSK_EXECUTING;
}

WORLD_TEST(row_8_an_endless_loop_yields_to_guards_other_branches_and_other_trees) {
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

WORLD_TEST(row_8_an_unlimited_repeat_or_retry_of_an_instant_child_yields) {
    const char *const loops[] = {"repeat(succeed)", "retry(fail)",
                                 "repeat{pace:'same_frame'}(succeed)",
                                 "retry{pace:'same_frame'}(fail)"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        char notation[128];
        snprintf(notation, sizeof notation,
                 "{loops:1} selector(guard{if:'!forest.enough', abort:'self'}(%s) A)", loops[i]);
        grow(notation);
    }
    grow("B");
    EXPECT("B:s | B:s");
    set_keys_on(BOSK_FOREST_BOARD, "{enough:true}");
    EXPECT("A:s A:s A:s A:s B:s");
}

static bosk_status (*own_command)(bosk_forest *forest, bosk_tree tree);

static void command_self(bosk_context *context) {
    OK(own_command(context->forest, bosk_self(context)));
    OK(own_command(context->forest, bosk_self(context)));
}

WORLD_TEST(row_9_an_action_can_stop_reset_or_destroy_its_own_tree) {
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

static bosk_blueprint replacement;

static bosk_status respawn_tree(bosk_forest *forest, bosk_tree tree) {
    return bosk_respawn(forest, tree, 0);
}

static bosk_status replace_job(bosk_forest *forest, bosk_tree tree) {
    return bosk_override(forest, tree, "job", replacement);
}

WORLD_TEST(row_9_an_action_can_restart_its_own_tree_or_replace_its_own_branch) {
    OK(try_load("C"));
    replacement = world.blueprint;
    react("A:", command_self);
    own_command = respawn_tree;
    grow("G(subtree{tree:'job', override:'job'}); job = H(sequence(A B))");
    EXPECT("G:s H:s A:s !H/reset !G/reset");
    own_command = replace_job;
    EXPECT("G:s H:s A:s !H | C:s G=s");
}

WORLD_TEST(row_10_a_notification_can_end_the_branch_that_it_is_about) {
    script("A", "x");
    own_command = bosk_stop;
    react("inner^A", command_self);
    grow("{type:'loud'} P(P#inner(A B))");
    EXPECT(">1 A:x inner^A P^A ^A !A/stop !inner/stop !P/stop ^!A/stop #stop");
}

static void raise_the_alarm(bosk_context *context) {
    bosk_answer result;
    OK(bosk_signal(context->forest, BOSK_FOREST_BOARD, key("alarm"), NULL));
    OK(bosk_set_boolean(context->forest, BOSK_FOREST_BOARD, key("alarm"), true));
    ck_assert_int_eq(bosk_update(context->forest, 1), BOSK_BUSY);
    ck_assert_int_eq(bosk_tick(context->forest, bosk_self(context), 0, 1, &result), BOSK_BUSY);
}

WORLD_TEST(row_10_signals_and_changes_wait_for_their_moment_and_turns_never_nest) {
    script("C", "z");
    react("A:", raise_the_alarm);
    grow("{loops:1} parallel{success:1}(sequence(wait_signal{signal:'alarm'} D) sequence(A B C))");
    grow("{loops:1} selector(guard{if:'forest.alarm', abort:'lower'}(E) C)");
    EXPECT("A:s B:s C:z E:s | D:s !C");
}

WORLD_TEST(row_11_of_two_changes_in_one_frame_the_higher_priority_wins) {
    script("C", "z");
    const char *const orders[] = {"{hurt:1, noise:1}", "{noise:1, hurt:1}"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        grow("{loops:1} selector(guard{if:'dead', abort:'both'}(E) "
             "guard{if:'hurt', abort:'both'}(A) guard{if:'noise', abort:'both'}(B) C)");
        EXPECT("C:z");
        set_keys("{dead:1}");
        set_keys(orders[i]);
        set_keys("{dead:0}");
        EXPECT("!C A:s | -");
    }
}

WORLD_TEST(row_12_a_shared_key_wakes_every_watcher) {
    bosk_board squad;
    OK(bosk_board_create(world.forest, &squad));
    script("C", "z");
    const char *const members[] = {
        "{loops:1} sequence(wait_until{if:'board.go'} A)",
        "{loops:1} selector(guard{if:'board.go', abort:'lower'}(B) C)",
        "{loops:1} parallel(subtree{tree:'t'}{cue:{key:'go'}} "
        "  sequence(wait_until{if:'board.go'} set{key:'go', value:1})); "
        "t = sequence(wait_until{if:'cue'} D)",
        "{loops:1} sequence(wait{seconds:2} set{key:'board.go', value:1})"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        grow(members[i]);
        OK(bosk_attach(world.forest, world.tree, squad));
    }
    EXPECT("C:z | - | - | A:s !C B:s | D:s");
}

static void send_a_third(bosk_context *context) {
    const bosk_value third = bosk_integer(3);
    OK(bosk_signal(context->forest, bosk_self(context), key("hit"), &third));
    world.trigger = NULL;
}

WORLD_TEST(row_13_no_signal_is_lost_unless_the_host_is_told) {
    grow("sequence(wait_signal{signal:'hit', into:'n'} log{message:{key:'n'}} A)");
    react("A:", send_a_third); /* The third signal comes just as its handler ends. */
    send_signal(world.tree, "hit", 1);
    send_signal(world.tree, "hit", 2);
    EXPECT("A:s | A:s | A:s | -");
    EXPECT_COMMAND(bosk_reset, "");
    send_signal(world.tree, "hit", 4);
    EXPECT("A:s | -");
    for (char expected[] = "1"; *expected <= '4'; ++*expected)
        ck_assert_str_eq(next_message(), expected);
    for (int i = 0; i <= BOSK_MAX_SIGNALS; i++)
        send_signal(world.tree, "hit", i);
    EXPECT_MESSAGE("the signal \"hit\" was dropped");
    EXPECT("A:s");
}

WORLD_TEST(row_14_a_timer_does_not_outlive_its_node) {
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

WORLD_TEST(row_15_only_the_hosts_time_counts) {
    grow("sequence(wait{seconds:10} A)");
    for (int frame = 0; frame < 100; frame++)
        ck_assert_str_eq(settle(bosk_update(world.forest, 0)), "");
    ck_assert_str_eq(settle(bosk_update(world.forest, 9.999)), "");
    ck_assert_str_eq(settle(bosk_update(world.forest, 0.001)), "A:s");
    ck_assert_str_eq(settle(bosk_update(world.forest, 0)), "");
    ck_assert_str_eq(settle(bosk_update(world.forest, 3600)), "A:s");
}

WORLD_TEST(row_16_a_cooldown_runs_out_while_the_tree_is_elsewhere) {
    const double deltas[] = {1.0 / 144, 0.3, 10};
    for (size_t i = 0; i < COUNT_OF(deltas); i++) {
        grow("{loops:2} sequence(selector(cooldown{seconds:5}(A) B) wait{seconds:10} C)");
        EXPECT("A:s");
        for (const char *seen = ""; !*seen;)
            seen = settle(bosk_update(world.forest, deltas[i]));
        ck_assert_str_eq(settle(bosk_update(world.forest, 0)), "A:s");
        EXPECT_COMMAND(bosk_destroy, "");
    }
}

WORLD_TEST(row_17_a_pause_keeps_the_place_the_time_left_and_a_change) {
    script("A", "r");
    grow("timeout{seconds:3}(A)");
    EXPECT("A:r | A:r");
    EXPECT_COMMAND(bosk_pause, "!A/pause");
    frames(10);
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("A:r | !A");
    EXPECT_COMMAND(bosk_destroy, "");
    script("A", "t");
    grow("parallel(sequence(B A) selector(guard{if:'seen', abort:'lower'}(C) run_forever))");
    EXPECT("B:s A:t");
    EXPECT_COMMAND(bosk_pause, "!A/pause");
    set_keys("{seen:true}");
    EXPECT("- | - | -");
    EXPECT_COMMAND(bosk_play, "+A");
    EXPECT("C:s | A:t");
}

WORLD_TEST(row_18_each_use_of_a_subtree_has_its_own_progress_and_keys) {
    grow("parallel(subtree{tree:'nap'}{time:1} subtree{tree:'nap'}{time:2}); "
         "nap = sequence(script{code:'mine := time'} wait{seconds:{key:'time'}} A "
         "log{message:{key:'mine'}})");
    EXPECT("- | A:s | A:s");
    ck_assert_str_eq(next_message(), "1");
    ck_assert_str_eq(next_message(), "2");
}

#define MIDDLE_LEVELS \
    "; a = subtree{tree:'b'}{second:{key:'first'}}; b = subtree{tree:'c'}{third:{key:'second'}}; " \
    "c = log{message:{key:'third'}}"

WORLD_TEST(row_19_a_key_reaches_the_innermost_subtree_and_a_slip_is_refused) {
    grow("{keys:{foe:{default:'Bo'}}} subtree{tree:'a'}{first:{key:'foe'}}" MIDDLE_LEVELS);
    frames(1);
    ck_assert_str_eq(next_message(), "Bo");
    EXPECT_REFUSAL("{keys:{foe:{}}} subtree{tree:'a'}{first:{key:'fo'}}" MIDDLE_LEVELS, "\"fo\"");
    EXPECT_REFUSAL("{keys:{foe:{}}} subtree{tree:'a'}{frst:{key:'foe'}}" MIDDLE_LEVELS, "\"frst\"");
}

static bosk_status include_another(void *count, const bosk_wanted *wanted, bosk_draft *draft) {
    char next[32];
    snprintf(next, sizeof next, "level %d", ++*(int *)count);
    bosk_draft_node use =
        bosk_draft_add(draft, bosk_draft_add_tree(draft, wanted->name), "subtree");
    bosk_draft_set_string(draft, use, "tree", next);
    return BOSK_OK;
}

WORLD_TEST(row_20_a_cycle_or_an_endless_chain_of_subtrees_is_refused_by_name) {
    EXPECT_REFUSAL("subtree{tree:'b'}; b = subtree{tree:'main'}",
                   "cycle: \"main\" uses \"b\" uses \"main\"");
    int count = 0;
    bosk_set_resolver(world.forest, include_another, &count);
    EXPECT_ERROR(try_load("subtree{tree:'level 0'}"), BOSK_OVER_LIMIT, "more than 400 deep");
}

WORLD_TEST(row_21_trees_of_one_blueprint_share_no_progress) {
    script("A", "rs");
    grow("parallel(sequence(A wait{seconds:2} B) C)");
    spawn();
    EXPECT("A:r C:s A:s C:s | A:r | A:s B:s | A:r C:s | B:s A:s");
}

WORLD_TEST(row_21_trees_of_one_blueprint_share_only_the_keys_that_say_so) {
    grow("{keys:{goal:{default:'home'}, news:{scope:'forest'}}} "
         "log{message:{expr:'goal .. ` ` .. news'}}");
    spawn();
    set_keys("{goal:'away', news:'rain'}");
    spawn();
    frames(1);
    ck_assert_str_eq(next_message(), "away rain");
    ck_assert_str_eq(next_message(), "home rain");
    ck_assert_str_eq(next_message(), "home rain");
}

WORLD_TEST(row_22_steady_frames_allocate_nothing) {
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

WORLD_TEST(row_22_nor_do_conditions_keys_and_signals_after_a_warm_up) {
    grow("{keys:{n:{default:0}}} selector(guard{if:'forest.news == `storm`', abort:'both'}(A) "
         "sequence(wait_signal{signal:'hit', into:'by'} "
         "script{code:'n = (n + 1) % 5; said := [by .. n, n]'} send_signal{signal:'ouch'} B))");
    for (int i = 0; i < 20; i++)
        spawn();
    long warm = 0;
    for (int frame = 0; frame < 100; frame++) {
        const bosk_value news = bosk_string(frame % 4 ? "calm" : "storm");
        OK(bosk_set(world.forest, BOSK_FOREST_BOARD, key("news"), &news));
        OK(bosk_set(world.forest, world.tree, key("undeclared"), &news));
        if (frame % 4)
            OK(bosk_signal(world.forest, BOSK_FOREST_BOARD, key("hit"), &news));
        const char *seen = frames(1);
        ASSERT_CONTAINS(seen, frame % 4 ? "B:s" : "A:s");
        warm = frame < 20 ? world.heap.allocations : warm;
    }
    ck_assert_int_eq(world.heap.allocations, warm);
}

static void *run_a_match(void *digest) {
    *(uint64_t *)digest = run_chaos((struct chaos_def){.seed = 5}).digest;
    return NULL;
}

START_TEST(row_23_forests_on_separate_threads_share_nothing_and_repeat_exactly) {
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

WORLD_TEST(row_24_random_draws_come_from_the_trees_own_seed) {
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

WORLD_TEST(row_24_a_wait_of_random_length_ends_in_the_same_frame_everywhere) {
    OK(try_load("sequence(wait{seconds:5, spread:4} A)"));
    OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.seed = 1234567}, NULL));
    /* That seed's first two draws are 0.350 and 0.174, so it waits for 3.8 s and then 2.4 s. */
    EXPECT("- | - | - | - | A:s | - | - | - | A:s");
}

#define HUNTER \
    "{loops:1, keys:{foe:{}}} subtree{tree:'hunt'}{prey:{key:'foe'}}; hunt = sequence(A " \
    "wait{seconds:3} B " \
    "condition{if:'prey == board.target'} log{message:{expr:'[prey, forest.weather]'}})"

/* Restores into a world that has only the blueprint, and in which entity 7 is now entity 70. */
static void restore_in_a_new_world(void) {
    uint32_t size;
    const void *lent = bosk_saved_bytes(world.forest, &size);
    void *file = memcpy(malloc(size), lent, size);
    close_world();
    open_world(world.pulled);
    OK(try_load(HUNTER));
    bosk_snapshot *snapshot;
    OK(bosk_snapshot_open(world.forest, file, size, &snapshot));
    free(file);
    for (uint32_t i = 0; i < snapshot->handle_count; i++)
        snapshot->handles[i].restored *= 10;
    settle(bosk_restore(snapshot));
    OK(world.status);
}

WORLD_TEST(row_25_a_save_inside_a_subtree_carries_on_with_shared_keys_and_references) {
    bosk_board pack;
    grow(HUNTER);
    OK(bosk_board_create(world.forest, &pack));
    OK(bosk_attach(world.forest, world.tree, pack));
    OK(bosk_set_handle(world.forest, world.tree, key("foe"), 7));
    OK(bosk_set_handle(world.forest, pack, key("target"), 7));
    set_keys_on(BOSK_FOREST_BOARD, "{weather:'rain'}");
    EXPECT("A:s | -");
    settle(bosk_save(world.forest, BOSK_ALL_TREES));
    OK(world.status);
    EXPECT("- | B:s | -");
    ck_assert_str_eq(next_message(), "[#7, rain]");
    restore_in_a_new_world();
    EXPECT("- | B:s | -");
    ck_assert_str_eq(next_message(), "[#70, rain]");
}

static bosk_answer keep_running(bosk_context *context) {
    (void)context;
    return BOSK_REPEAT;
}

WORLD_TEST(row_25_state_that_cannot_be_saved_is_an_error) {
    OK(bosk_register(world.forest, &(bosk_type_def){"Opaque", .run_state_size = sizeof(void *),
                                                    .on_step = keep_running}));
    grow("sequence(A Opaque)");
    EXPECT("A:s");
    settle(bosk_save(world.forest, world.tree));
    ck_assert_int_lt(world.status, 0);
    ASSERT_CONTAINS(bosk_last_error(world.forest), "Opaque");
}

/* C has no exceptions. FaultTests.cs, among the C# tests, throws real ones. */
static void fail_in_the_game(bosk_context *context) {
    bosk_fault(context, "the door is gone");
}

WORLD_TEST(row_26_a_failing_hook_is_named_once_and_other_trees_go_on) {
    script("A", "e");
    script("C", "r");
    react("A:e", fail_in_the_game);
    grow("parallel(C A)");
    grow("B");
    EXPECT("C:r A:e !C B:s | C:r A:e !C B:s");
    ck_assert_str_eq(next_message(), "tree 0 \"main\", node 3 \"A\": the door is gone");
    ck_assert_str_eq(next_message(), "");
}

WORLD_SUITE(forest_pitfalls, row_1_an_abort_reaches_every_running_descendant_deepest_first,
            row_2_the_old_branch_stops_before_the_new_one_starts,
            row_3_each_start_has_exactly_one_end,
            row_4_a_parallels_losers_are_told_they_were_aborted,
            row_5_an_aborted_branch_starts_afresh,
            row_5_state_outlives_a_run_only_where_the_node_says_so,
            row_6_a_stop_sticks_and_a_reset_cleans_up,
            row_7_a_guard_is_tested_again_before_its_next_instant_step,
            row_8_an_endless_loop_yields_to_guards_other_branches_and_other_trees,
            row_8_an_unlimited_repeat_or_retry_of_an_instant_child_yields,
            row_9_an_action_can_stop_reset_or_destroy_its_own_tree,
            row_9_an_action_can_restart_its_own_tree_or_replace_its_own_branch,
            row_10_a_notification_can_end_the_branch_that_it_is_about,
            row_10_signals_and_changes_wait_for_their_moment_and_turns_never_nest,
            row_11_of_two_changes_in_one_frame_the_higher_priority_wins,
            row_12_a_shared_key_wakes_every_watcher,
            row_13_no_signal_is_lost_unless_the_host_is_told,
            row_14_a_timer_does_not_outlive_its_node, row_15_only_the_hosts_time_counts,
            row_16_a_cooldown_runs_out_while_the_tree_is_elsewhere,
            row_17_a_pause_keeps_the_place_the_time_left_and_a_change,
            row_18_each_use_of_a_subtree_has_its_own_progress_and_keys,
            row_19_a_key_reaches_the_innermost_subtree_and_a_slip_is_refused,
            row_20_a_cycle_or_an_endless_chain_of_subtrees_is_refused_by_name,
            row_21_trees_of_one_blueprint_share_no_progress,
            row_21_trees_of_one_blueprint_share_only_the_keys_that_say_so,
            row_22_steady_frames_allocate_nothing,
            row_22_nor_do_conditions_keys_and_signals_after_a_warm_up,
            row_23_forests_on_separate_threads_share_nothing_and_repeat_exactly,
            row_24_random_draws_come_from_the_trees_own_seed,
            row_24_a_wait_of_random_length_ends_in_the_same_frame_everywhere,
            row_25_a_save_inside_a_subtree_carries_on_with_shared_keys_and_references,
            row_25_state_that_cannot_be_saved_is_an_error,
            row_26_a_failing_hook_is_named_once_and_other_trees_go_on)
