/* C hooks and pulled hooks share one traversal. Every WORLD_SUITE tests that too. */
#include "support/chaos.h"
#include "support/pull_host.h"
#include "support/world.h"

START_TEST(direct_pulled_and_mixed_forests_call_the_same_hooks_in_the_same_order) {
    long calls = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        struct chaos_outcome direct = run_chaos((struct chaos_def){seed});
        struct chaos_outcome pulled = run_chaos((struct chaos_def){seed, ~0U});
        struct chaos_outcome mixed = run_chaos((struct chaos_def){seed, (uint32_t)seed * 2654435U});
        ck_assert_msg(direct.digest == pulled.digest && direct.digest == mixed.digest,
                      "seed %d differs", (int)seed);
        ck_assert_int_eq(direct.crossings, 0);
        ck_assert_int_gt(pulled.crossings, 0);
        calls += direct.calls;
    }
    ck_assert_int_gt(calls, 500000);
}

START_TEST(a_crowd_of_plain_trees_rarely_crosses) {
    open_world(true);
    script("A", "sr");
    OK(try_load("selector(inverter(X) sequence(Y A B))"));
    for (int i = 0; i < 2560; i++)
        spawn();
    frames(1);
    world.crossings = 0;
    frames(1);
    ck_assert_int_le(world.crossings, 12);
    close_world();
}

START_TEST(a_host_that_breaks_the_rules_gets_its_requests_again) {
    open_world(true);
    grow("sequence(A B)");
    spawn();
    EXPECT("A:s B:s A:s B:s");
    EXPECT_ERROR(bosk_continue(world.forest), BOSK_BAD_ARGUMENT, "no request is pending");
    ck_assert_ptr_null(bosk_request_context(world.forest));
    ck_assert_int_eq(bosk_update(world.forest, 1), BOSK_PENDING);
    EXPECT_ERROR(bosk_update(world.forest, 1), BOSK_BUSY, "pending");
    bosk_batch *batch = bosk_get_batch(world.forest);
    ck_assert_uint_eq(batch->count, 2);
    batch->requests[0].answer = BOSK_SUCCESS; /* B follows, so this does not end the turn. */
    batch->current = 1;
    ck_assert_str_eq(settle(bosk_continue(world.forest)), "B:s A:s B:s");
    close_world();
}

START_TEST(a_forest_can_be_discarded_with_requests_pending) {
    open_world(true);
    grow("Alive(A)");
    ck_assert_int_eq(bosk_update(world.forest, 1), BOSK_PENDING);
    ck_assert_str_eq(settle(bosk_forest_discard(world.forest)), "new:Alive");
    close_world();
}

START_TEST(each_allocation_can_fail_and_leave_a_usable_forest) {
    long count = run_chaos((struct chaos_def){.seed = 3}).allocations;
    ck_assert_int_gt(count, 50);
    for (long allocation = 1; allocation <= count; allocation++)
        ck_assert_int_gt(run_chaos((struct chaos_def){3, 0, allocation}).calls, 0);
}

SUITE(pull_pull, direct_pulled_and_mixed_forests_call_the_same_hooks_in_the_same_order,
      a_crowd_of_plain_trees_rarely_crosses, a_host_that_breaks_the_rules_gets_its_requests_again,
      a_forest_can_be_discarded_with_requests_pending,
      each_allocation_can_fail_and_leave_a_usable_forest)
