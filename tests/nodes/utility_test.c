/* The selector that scores its children again while one runs, and curve(). */
#include "support/world.h"

#define NEEDS(more) "reactive_utility{scores:{expr:'[a, b, c]'}" more "}(A B C)"

static void start(const char *notation, const char *keys) {
    script("A", "z");
    script("B", "z");
    script("C", "z");
    grow(notation);
    set_keys(keys);
}

WORLD_TEST(it_sleeps_until_a_key_gives_another_child_the_highest_score) {
    start(NEEDS(""), "{a:1, b:2, c:2}");
    EXPECT("B:z | -");
    ck_assert(tree_info().asleep);
    set_keys("{a:2}");
    EXPECT("-");
    set_keys("{c:3}");
    EXPECT("!B C:z | -");
    ck_assert(tree_info().asleep);
}

WORLD_TEST(a_bonus_keeps_near_scores_from_dithering) {
    start(NEEDS(", bonus:0.25"), "{a:0.5, b:0.4}");
    EXPECT("A:z");
    set_keys("{b:0.75}");
    EXPECT("-");
    set_keys("{b:0.8}");
    EXPECT("!A B:z");
    set_keys("{a:1}");
    EXPECT("-");
}

WORLD_TEST(a_child_dwells_unless_it_is_vetoed) {
    start(NEEDS(", dwell:3"), "{a:2, b:1}");
    EXPECT("A:z");
    set_keys("{b:3}");
    EXPECT("- | - | !A B:z");
    set_keys("{b:0}");
    EXPECT("!B A:z");
    set_keys("{a:null}");
    EXPECT("!A");
    ck_assert_uint_eq(tree_info().result, BOSK_FAILURE);
}

WORLD_TEST(with_an_interval_keys_do_not_wake_it) {
    start(NEEDS(", interval:3"), "{a:2, b:1}");
    EXPECT("A:z");
    set_keys("{b:3}");
    ck_assert(tree_info().asleep);
    EXPECT("- | - | !A B:z");
}

WORLD_TEST(a_child_that_failed_waits_until_it_has_been_vetoed) {
    start(NEEDS(""), "{a:3, b:2}");
    script("A", "fz");
    EXPECT("A:f B:z");
    set_keys("{a:4}");
    EXPECT("-");
    set_keys("{a:0}");
    EXPECT("-");
    set_keys("{a:3}");
    EXPECT("!B A:z");
}

WORLD_TEST(it_ends_as_a_selector_does) {
    script("A", "kkkfse");
    grow("{type:'loud'} reactive_utility{scores:[1, 2, 0]}(A#a A#b C)");
    EXPECT(">1 b:k a:k =k/1 | >2 b:k a:f =f/2 | >3 b:s =s/3 | >4 b:e =e/4");
}

WORLD_TEST(a_write_by_the_running_child_is_not_missed) {
    start("reactive_utility{scores:{expr:'[1, b]'}}(sequence(set{key:'b', value:2} A) B)", "{}");
    EXPECT("A:z | !A B:z | -");
}

WORLD_TEST(scores_that_drift_are_worked_out_in_every_frame) {
    start("reactive_utility{scores:{expr:'[3, time()]'}}(A B)", "{}");
    EXPECT("A:z | - | - | !A B:z");
}

WORLD_TEST(a_reload_that_changes_a_score_changes_the_child) {
    script("A", "r");
    script("B", "r");
    grow("reactive_utility{scores:[2, 1]}(A B)");
    EXPECT("A:r | A:r | A:r");
    OK(try_reload(world.blueprint, "reactive_utility{scores:[1, 2, 3]}(C A B)"));
    EXPECT("!A B:r");
}

WORLD_TEST(bad_scores_are_faults) {
    start(NEEDS(""), "{a:1}");
    EXPECT("A:z");
    set_keys("{b:'much'}");
    EXPECT("!A");
    EXPECT_MESSAGE("may hold only numbers");
    EXPECT_REFUSAL("reactive_utility{scores:[1]}(A B)", "one number for each child");
    EXPECT_REFUSAL("reactive_utility{scores:[1], dwell:-1}(A)", "0 or more");
}

WORLD_TEST(a_curve_is_linear_between_its_points_and_level_beyond_them) {
    static const double cases[][2] = {{-9, 1}, {0, 1}, {1, 2}, {2, 7}, {4, 5}, {6, 3}, {1e99, 3}};
    grow("script{code:'y := curve(x, [[0, 1], [2, 3], [2, 7], [6, 3]])'}");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        double y;
        OK(bosk_set_number(world.forest, world.tree, key("x"), cases[i][0]));
        frames(1);
        OK(bosk_get_number(world.forest, world.tree, key("y"), &y));
        ck_assert_double_eq(y, cases[i][1]);
    }
}

WORLD_TEST(a_curve_from_a_key_is_checked_when_it_is_used) {
    grow("script{code:'y := curve(1, points)'}");
    set_keys("{points:[[2, 0], [1, 1]]}");
    frames(1);
    EXPECT_MESSAGE("out of order");
}

WORLD_SUITE(nodes_utility, it_sleeps_until_a_key_gives_another_child_the_highest_score,
            a_bonus_keeps_near_scores_from_dithering, a_child_dwells_unless_it_is_vetoed,
            with_an_interval_keys_do_not_wake_it,
            a_child_that_failed_waits_until_it_has_been_vetoed, it_ends_as_a_selector_does,
            a_write_by_the_running_child_is_not_missed,
            scores_that_drift_are_worked_out_in_every_frame,
            a_reload_that_changes_a_score_changes_the_child, bad_scores_are_faults,
            a_curve_is_linear_between_its_points_and_level_beyond_them,
            a_curve_from_a_key_is_checked_when_it_is_used)
