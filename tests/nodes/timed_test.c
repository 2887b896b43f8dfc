#include "support/world.h"

WORLD_TEST(wait_sleeps_from_its_start) {
    grow("sequence(A wait{seconds:0} B wait{seconds:2} C wait{seconds:0.1} D)");
    EXPECT("A:s B:s | - | C:s | D:s | A:s B:s");
}

WORLD_TEST(a_timeout_passes_a_timely_result_on_and_cuts_a_late_child_short) {
    script("A", "rkrr");
    grow("{type:'loud'} timeout{seconds:2}(A)");
    EXPECT(">1 A:r | A:k =k/1 | >2 A:r | A:r | !A =f/2");
}

WORLD_TEST(durations_must_be_given_and_not_negative) {
    EXPECT_REFUSAL("wait", "parameter \"seconds\" is missing");
    EXPECT_REFUSAL("timeout{seconds:-1}(A)", "must be a number of 0 or more, not -1");
}

WORLD_SUITE(nodes_timed, wait_sleeps_from_its_start,
            a_timeout_passes_a_timely_result_on_and_cuts_a_late_child_short,
            durations_must_be_given_and_not_negative)
