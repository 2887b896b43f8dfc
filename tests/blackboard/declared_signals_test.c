/* What a tree's queue does with many signals, and with those that are declared to expire, to keep
 * only their latest value, or to have a type. */
#include "support/checking.h"

#include <stdio.h>

#define TAKE(name) "wait_signal{signal:'" name "', into:'got'} log{message:{key:'got'}} "

static void grow_declaring(const char *signals, const char *notation) {
    char shared[300];
    snprintf(shared, sizeof shared, "keys:{got:{}, go:{}}, signals:{%s}", signals);
    OK(load_text(version_2(shared, notation)));
    world.tree = spawn();
}

WORLD_TEST(a_noisy_signal_pushes_out_only_its_own_and_each_loss_is_reported) {
    grow("sequence(" TAKE("order") TAKE("noise") ")");
    send_signal(world.tree, "noise", 0);
    send_signal(world.tree, "order", 7);
    for (int i = 1; i < BOSK_MAX_SIGNALS + 3; i++)
        send_signal(world.tree, "noise", i);
    for (int i = 0; i < 3; i++)
        EXPECT_MESSAGE("the signal \"noise\" was dropped");
    ck_assert_str_eq(next_message(), "");

    uint32_t size;
    bosk_snapshot *snapshot;
    settle(bosk_save(world.forest, BOSK_ALL_TREES));
    const void *bytes = bosk_saved_bytes(world.forest, &size);
    OK(bosk_snapshot_open(world.forest, bytes, size, &snapshot));
    settle(bosk_restore(snapshot));
    OK(world.status);
    frames(1);
    ck_assert_str_eq(next_message(), "7");
    ck_assert_str_eq(next_message(), "3");
}

WORLD_TEST(a_signal_can_keep_only_its_latest_value) {
    grow_declaring("at:{keep:'latest'}", "sequence(" TAKE("at") ")");
    for (int i = 0; i < 100; i++)
        send_signal(world.tree, "at", i);
    frames(3);
    ck_assert_str_eq(next_message(), "99");
    ck_assert_str_eq(next_message(), "");
}

WORLD_TEST(a_signal_can_expire) {
    grow_declaring("hit:{expires:2.5}", "sequence(wait_until{if:'go'} " TAKE("hit") ")");
    send_signal(world.tree, "hit", 1);
    frames(1);
    send_signal(world.tree, "hit", 2);
    frames(1);
    set_keys("{go:true}");
    frames(3);
    ck_assert_str_eq(next_message(), "2");
    ck_assert_str_eq(next_message(), "");
    set_keys("{go:false}");
    settle(bosk_reset(world.forest, world.tree));
    for (int i = 0; i < 10 * BOSK_MAX_SIGNALS; i++) {
        send_signal(world.tree, "hit", i);
        frames(1);
    }
    ck_assert_str_eq(next_message(), "");
}

static uint32_t awake_count(void) {
    bosk_forest_info info;
    bosk_inspect_forest(world.forest, &info);
    return info.awake_count;
}

WORLD_TEST(a_sleeping_tree_hears_of_an_expiry_when_it_happens) {
    script("A", "z");
    script("B", "z");
    grow_declaring("hit:{expires:3}", "selector(guard{if:'signalled(`hit`)', abort:'both'}(A) B)");
    EXPECT("B:z | -");
    ck_assert_uint_eq(awake_count(), 0);
    send_signal(world.tree, "hit", 1);
    EXPECT("!B A:z");
    ck_assert_uint_eq(awake_count(), 0);
    send_signal(world.tree, "hit", 2);
    EXPECT("- | - | !A B:z | -");
    ck_assert_uint_eq(awake_count(), 0);
}

WORLD_TEST(a_guard_that_stays_shut_meanwhile_opens_at_an_expiry) {
    script("B", "r");
    grow_declaring("hit:{expires:4}",
                   "selector(guard{if:'go && !signalled(`hit`)', abort:'lower'}(A) B)");
    EXPECT("B:r | B:r");
    send_signal(world.tree, "hit", 1);
    EXPECT("B:r");
    set_keys("{go:true}");
    EXPECT("B:r | B:r | !B A:s");
}

WORLD_TEST(a_wait_for_a_signal_to_go_ends_on_time_even_across_a_pause) {
    grow_declaring("hit:{expires:3}", "sequence(wait_until{if:'!signalled(`hit`)'} A run_forever)");
    send_signal(world.tree, "hit", 1);
    EXPECT("-");
    settle(bosk_pause(world.forest, world.tree));
    frames(5);
    settle(bosk_play(world.forest, world.tree));
    EXPECT("- | A:s");
}

static uint64_t state_hash(void) {
    uint64_t hash;
    OK(bosk_hash(world.forest, BOSK_ALL_TREES, &hash));
    return hash;
}

WORLD_TEST(an_expiry_is_saved_rolled_back_and_hashed) {
    uint32_t size;
    bosk_snapshot *snapshot;
    bosk_checkpoint *checkpoint;
    script("A", "z");
    grow_declaring("hit:{expires:3}",
                   "selector(guard{if:'signalled(`hit`)', abort:'self'}(A) run_forever)");
    send_signal(world.tree, "hit", 1);
    EXPECT("A:z");
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    settle(bosk_checkpoint_save(checkpoint));
    settle(bosk_save(world.forest, BOSK_ALL_TREES));
    const void *bytes = bosk_saved_bytes(world.forest, &size);
    OK(bosk_snapshot_open(world.forest, bytes, size, &snapshot));
    const uint64_t saved = state_hash();
    EXPECT("- | !A");
    settle(bosk_roll_back(checkpoint));
    ck_assert_uint_eq(state_hash(), saved);
    EXPECT("- | !A");
    settle(bosk_restore(snapshot));
    ck_assert_uint_eq(state_hash(), saved);
    EXPECT("- | !A");
}

WORLD_TEST(a_typed_signal_is_converted_or_reported_as_lost) {
    grow_declaring("at:{type:'handle'}, job:{type:['dig', 'haul']}",
                   "parallel(wait_signal{signal:'job'} sequence(" TAKE("at") "))");
    send_signal(world.tree, "at", -1);
    EXPECT_MESSAGE("the signal \"at\" was dropped: it must be a handle, not -1");
    send_signal(world.tree, "job", 1);
    EXPECT_MESSAGE("the signal \"job\" was dropped: it must be one of dig, haul, not 1");
    ck_assert_int_eq(bosk_signal(world.forest, world.tree, key("job"), NULL), BOSK_FAULT);
    EXPECT_MESSAGE("the signal \"job\" was dropped: it must be a string, but has no value");
    send_signal(world.tree, "at", 5);
    frames(1);
    ck_assert_str_eq(next_message(), "#5");
}

WORLD_SUITE(blackboard_declared_signals,
            a_noisy_signal_pushes_out_only_its_own_and_each_loss_is_reported,
            a_signal_can_keep_only_its_latest_value, a_signal_can_expire,
            a_sleeping_tree_hears_of_an_expiry_when_it_happens,
            a_guard_that_stays_shut_meanwhile_opens_at_an_expiry,
            a_wait_for_a_signal_to_go_ends_on_time_even_across_a_pause,
            an_expiry_is_saved_rolled_back_and_hashed,
            a_typed_signal_is_converted_or_reported_as_lost)
