/* Sending signals, and waiting for them. */
#include "support/world.h"

#define LISTENER "sequence(wait_signal{signal:'hit', into:'n'} log{message:{key:'n'}} A)"

WORLD_TEST(signals_wait_in_order_while_the_handler_runs) {
    script("A", "rs");
    grow(LISTENER);
    EXPECT("-");
    ck_assert(tree_info().asleep);
    send_signal(world.tree, "hit", 1);
    send_signal(world.tree, "other", 9);
    send_signal(world.tree, "hit", 2);
    EXPECT("A:r");
    send_signal(world.tree, "hit", 3);
    EXPECT("A:s | A:r | A:s | A:r | A:s | - | -");
    const char *const expected[] = {"1", "2", "3", ""};
    for (size_t i = 0; i < 4; i++)
        ck_assert_str_eq(next_message(), expected[i]);
}

WORLD_TEST(a_signal_goes_to_a_tree_a_board_or_the_forest) {
    bosk_board squad;
    OK(bosk_board_create(world.forest, &squad));
    grow("sequence(wait_signal{signal:'hit'} A)");
    OK(bosk_attach(world.forest, world.tree, squad));
    grow("sequence(wait_signal{signal:'hit'} B)");
    bosk_tree loner = world.tree;
    grow("sequence(wait_signal{signal:'order', into:'to'} "
         "send_signal{signal:'hit', to:{expr:'[`tree`, `board`, `forest`][to]'}, "
         "tree:{key:'friend'}})");
    OK(bosk_attach(world.forest, world.tree, squad));
    OK(bosk_set_handle(world.forest, world.tree, key("friend"), loner));
    const char *const expected[] = {"- | B:s", "- | A:s", "- | A:s B:s"};
    for (int to = 0; to < 3; to++) {
        send_signal(world.tree, "order", to);
        ck_assert_str_eq(frames(2), expected[to]);
    }
    OK(bosk_destroy(world.forest, loner));
    send_signal(world.tree, "order", 0);
    frames(1);
    ck_assert_uint_eq(tree_info().result, BOSK_FAILURE);
    EXPECT_ERROR(bosk_signal(world.forest, loner, key("hit"), NULL), BOSK_STALE, "not a live");
    EXPECT_ERROR(bosk_signal(world.forest, squad, 0, NULL), BOSK_BAD_ARGUMENT, "not a key");
}

static void restart_then_signal(bosk_context *context) {
    bosk_value before = bosk_integer(1);
    bosk_value after = bosk_integer(2);
    OK(bosk_signal(context->forest, bosk_self(context), key("hit"), &before));
    OK(bosk_reset(context->forest, bosk_self(context)));
    OK(bosk_signal(context->forest, bosk_self(context), key("hit"), &after));
    world.trigger = NULL;
}

WORLD_TEST(a_restart_drops_earlier_signals_and_keeps_later_ones) {
    grow(LISTENER);
    send_signal(world.tree, "hit", 0);
    react("A:s", restart_then_signal);
    EXPECT("A:s | A:s | -");
    ck_assert_str_eq(next_message(), "0");
    ck_assert_str_eq(next_message(), "2");
}

WORLD_TEST(a_paused_tree_keeps_signals_and_a_stopped_one_only_its_own) {
    grow(LISTENER);
    EXPECT("-");
    EXPECT_COMMAND(bosk_pause, "");
    send_signal(world.tree, "hit", 1);
    EXPECT("-");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s");
    EXPECT_COMMAND(bosk_stop, "");
    send_signal(BOSK_FOREST_BOARD, "hit", 2);
    send_signal(world.tree, "hit", 3);
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s | -");
}

WORLD_TEST(an_overflow_drops_the_oldest_and_is_reported) {
    grow(LISTENER);
    for (int i = 0; i < BOSK_MAX_SIGNALS; i++)
        send_signal(world.tree, "hit", i);
    OK(world.status);
    send_signal(world.tree, "hit", BOSK_MAX_SIGNALS);
    EXPECT_ERROR(world.status, BOSK_FAULT, "the signal \"hit\" was dropped");
    next_message();
    frames(1);
    ck_assert_str_eq(next_message(), "1");
}

WORLD_TEST(a_fresh_wait_ignores_what_came_before_and_never_overflows) {
    grow("sequence(wait{seconds:1} wait_fresh_signal{signal:'done'} A)");
    EXPECT("-");
    for (int i = 0; i < 100; i++)
        send_signal(world.tree, "done", i);
    EXPECT("- | -");
    send_signal(world.tree, "done", 0);
    EXPECT("A:s");
    ck_assert_str_eq(next_message(), "");
}

WORLD_TEST(a_guard_can_test_for_a_signal_that_its_branch_then_takes) {
    script("A", "f");
    script("B", "z");
    grow("selector(guard{if:'signalled(`noise`)', "
         "abort:'lower'}(sequence(wait_signal{signal:'noise', into:'where'} A)) B)");
    EXPECT("B:z");
    send_signal(world.tree, "noise", 4);
    EXPECT("!B A:f B:z | -");
    send_signal(world.tree, "noise", 5);
    EXPECT("!B A:f B:z");
    EXPECT_KEYS("{'where':5}");
}

WORLD_TEST(an_interrupted_wait_takes_nothing) {
    grow("sequence(force_success(timeout{seconds:1}(wait_signal{signal:'hit'})) A)");
    EXPECT("-");
    send_signal(world.tree, "hit", 0);
    EXPECT("A:s | A:s | -");
}

WORLD_TEST(every_fresh_waiter_hears_and_takes_nothing_from_the_queue) {
    grow("{loops:1} sequence(parallel(sequence(wait_fresh_signal{signal:'s', into:'v'} A) "
         "sequence(wait_fresh_signal{signal:'s'} B)) "
         "wait_signal{signal:'s', into:'first'} wait_signal{signal:'s'} C)");
    send_signal(world.tree, "s", 1);
    EXPECT("-");
    send_signal(world.tree, "s", 2);
    EXPECT("A:s B:s C:s");
    EXPECT_KEYS("{'v':2,'first':1}");
}

WORLD_TEST(a_guard_answers_each_arrival_even_with_one_still_queued) {
    script("A", "f");
    script("B", "z");
    grow("selector(guard{if:'signalled(`hit`)', abort:'lower'}(sequence(wait_signal{signal:'hit'} "
         "A)) B)");
    EXPECT("B:z");
    send_signal(world.tree, "hit", 1);
    send_signal(world.tree, "hit", 2);
    EXPECT("!B A:f B:z | -");
    send_signal(world.tree, "hit", 3);
    EXPECT("!B A:f B:z");
}

WORLD_TEST(sending_to_an_unset_key_fails) {
    grow("{type:'loud'} send_signal{signal:'die', tree:'foe'}");
    EXPECT(">1 =f/1");
}

WORLD_SUITE(blackboard_signals, signals_wait_in_order_while_the_handler_runs,
            a_signal_goes_to_a_tree_a_board_or_the_forest,
            a_restart_drops_earlier_signals_and_keeps_later_ones,
            a_paused_tree_keeps_signals_and_a_stopped_one_only_its_own,
            an_overflow_drops_the_oldest_and_is_reported,
            a_fresh_wait_ignores_what_came_before_and_never_overflows,
            a_guard_can_test_for_a_signal_that_its_branch_then_takes,
            an_interrupted_wait_takes_nothing,
            every_fresh_waiter_hears_and_takes_nothing_from_the_queue,
            a_guard_answers_each_arrival_even_with_one_still_queued, sending_to_an_unset_key_fails)
