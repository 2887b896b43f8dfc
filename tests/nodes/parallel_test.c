/* The parallels, and when they decide. */
#include "support/world.h"

WORLD_TEST(it_keeps_results_and_decides_as_soon_as_it_can) {
    script("A", "rs");
    script("B", "f");
    script("D", "r");
    grow("{type:'loud'} parallel{success:2}(A B C D)");
    EXPECT(">1 A:r B:f C:s D:r | A:s !D =s/1");
    script("A", "f");
    script("C", "f");
    EXPECT(">2 A:f B:f C:f =f/2");
}

WORLD_TEST(a_failure_threshold_ends_it_early) {
    script("A", "r");
    script("B", "f");
    grow("{type:'loud'} parallel{success:1, failure:2}(A B B C)");
    EXPECT(">1 A:r B:f B:f !A =f/1");
}

WORLD_TEST(error_ends_it_and_skipped_children_do_not_count) {
    script("X", "k");
    script("A", "rs");
    script("Y", "kse");
    grow("{type:'loud'} sequence(R(parallel{success:2}(X X)) parallel(X A Y))");
    EXPECT(">1 R:s X:k X:k R=k X:k A:r Y:k | A:s =s/1");
    script("Y", "e");
    EXPECT(">2 R:s X:k X:k R=k X:k A:r Y:e !A =e/2");
}

WORLD_TEST(skips_can_put_a_given_threshold_out_of_reach) {
    script("X", "k");
    script("A", "r");
    grow("{type:'loud'} parallel{success:2}(X A)");
    EXPECT(">1 X:k A:r !A =f/1");
}

WORLD_TEST(it_can_finish_with_its_primary) {
    script("A", "rrs");
    script("B", "f");
    script("C", "r");
    grow("{type:'loud'} parallel{primary:true}(A B C)");
    EXPECT(">1 A:r B:f C:r | A:r C:r | A:s !C =s/1");
}

WORLD_TEST(secondaries_repeat_after_a_delay_while_the_tree_sleeps) {
    script("B", "f");
    grow("{type:'loud'} parallel{repeat_secondaries:true, delay:2}(wait{seconds:6} B)");
    EXPECT(">1 B:f");
    ck_assert(tree_info().asleep);
    EXPECT_COMMAND(bosk_pause, "^!wait/pause #pause");
    frames(3);
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("- | >1 B:f | - | B:f | - | =s/1 | >2 B:f");
}

WORLD_TEST(a_restarting_parallel_counts_only_this_frame) {
    script("A", "srs");
    script("B", "rss");
    grow("{type:'loud'} restarting_parallel(A B)");
    EXPECT(">1 A:s B:r | A:r B:s | A:s B:s =s/1");
    script("A", "f");
    EXPECT(">2 A:f B:r !B =f/2");
}

WORLD_TEST(a_restarting_parallel_with_both_thresholds_tries_again) {
    script("A", "fs");
    grow("{type:'loud'} restarting_parallel{failure:2}(A B)");
    EXPECT(">1 A:f B:s | A:s B:s =s/1");
}

WORLD_TEST(impossible_settings_are_refused) {
    EXPECT_REFUSAL("parallel{success:3}(A B)", "\"success\" is 3, but must be from 1 to 2");
    EXPECT_REFUSAL("parallel{success:0}(A B)", "\"success\" is 0");
    EXPECT_REFUSAL("restarting_parallel{failure:-1}(A B)", "\"failure\" is -1");
    EXPECT_REFUSAL("parallel{success:1.5}(A B)", "must be an integer, not 1.5");
    EXPECT_REFUSAL("parallel{delay:1}(A B)", "needs \"repeat_secondaries\"");
}

WORLD_TEST(a_secondary_rests_while_the_primary_runs) {
    script("A", "r");
    grow("parallel{repeat_secondaries:true, delay:2}(A B)");
    EXPECT("A:r B:s | A:r | A:r B:s");
}

WORLD_SUITE(nodes_parallel, it_keeps_results_and_decides_as_soon_as_it_can,
            a_failure_threshold_ends_it_early, error_ends_it_and_skipped_children_do_not_count,
            skips_can_put_a_given_threshold_out_of_reach, it_can_finish_with_its_primary,
            secondaries_repeat_after_a_delay_while_the_tree_sleeps,
            a_restarting_parallel_counts_only_this_frame,
            a_restarting_parallel_with_both_thresholds_tries_again, impossible_settings_are_refused,
            a_secondary_rests_while_the_primary_runs)
