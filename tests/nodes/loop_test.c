/* The decorators that run their child again. */
#include "support/world.h"

WORLD_TEST(by_default_only_an_instant_lap_waits_for_the_next_frame) {
    script("A", "srss");
    grow("{type:'loud'} repeat{times:3}(A)");
    EXPECT(">1 A:s | A:r | A:s A:s =s/1");
}

WORLD_TEST(laps_can_keep_to_one_frame_or_take_one_each) {
    script("B", "rss");
    grow("{type:'loud'} sequence(repeat{times:3, pace:'same_frame'}(A) repeat{times:2, "
         "pace:'next_frame'}(B))");
    EXPECT(">1 A:s A:s A:s B:r | B:s | B:s =s/1");
}

WORLD_TEST(repeat_ends_at_a_failure_and_retry_at_a_success) {
    script("A", "sf");
    script("B", "fffs");
    grow("{type:'loud'} selector(repeat{pace:'same_frame'}(A) retry{times:2, "
         "pace:'same_frame'}(B))");
    EXPECT(">1 A:s A:f B:f B:f =f/1 | >2 A:s A:f B:f B:s =s/2");
}

WORLD_TEST(no_laps_at_all) {
    grow("{type:'loud'} sequence(repeat{times:0}(A) retry{times:0}(B))");
    EXPECT(">1 =f/1");
}

WORLD_TEST(repeat_until_waits_for_a_result_or_a_test) {
    script("A", "ssf");
    grow("{type:'loud', keys:{n:{default:0}}} sequence(repeat_until{result:'failure', "
         "pace:'same_frame'}(A) "
         "repeat_until{if:'n == 3', times:4}(script{code:'n += 1'}))");
    EXPECT(">1 A:s A:s A:f | - | =s/1 | >2 A:s A:s A:f | - | - | =f/2");
    EXPECT_REFUSAL("repeat_until(A)", "needs a \"result\" or an \"if\"");
}

WORLD_TEST(an_endless_retry_yields_and_its_guard_still_applies) {
    grow("{type:'loud'} guard{if:'!stop', abort:'self'}(retry{pace:'same_frame'}(fail))");
    EXPECT(">1 | -");
    EXPECT_MESSAGE("\"retry\" reached the step limit");
    set_keys("{stop:true}");
    EXPECT("=f/1");
}

WORLD_TEST(a_subplan_loops_on_the_results_it_is_told_to) {
    script("A", "ssf");
    script("B", "fs");
    grow("selector(subplan{loop_on:'success', delay:2}(A) sequence(subplan{loop_on:'failure'}(B) "
         "subplan(C)))");
    EXPECT("A:s");
    ck_assert(tree_info().asleep);
    EXPECT("- | A:s | - | A:f B:f | B:s C:s | C:s");
}

WORLD_SUITE(nodes_loop, by_default_only_an_instant_lap_waits_for_the_next_frame,
            laps_can_keep_to_one_frame_or_take_one_each,
            repeat_ends_at_a_failure_and_retry_at_a_success, no_laps_at_all,
            repeat_until_waits_for_a_result_or_a_test,
            an_endless_retry_yields_and_its_guard_still_applies,
            a_subplan_loops_on_the_results_it_is_told_to)
