/* The selectors that order their children by chance, by weight or by score. */
#include "support/world.h"

static int count_of(const char *trace, char letter) {
    int count = 0;
    for (; *trace; trace++)
        count += *trace == letter;
    return count;
}

WORLD_TEST(a_random_selector_tries_each_child_once_in_every_order) {
    script("A", "f");
    grow("random_selector(A#a A#b A#c)");
    const char *trace = frames(200);
    const char *const orders[] = {"a:f b:f c:f", "a:f c:f b:f", "b:f a:f c:f",
                                  "b:f c:f a:f", "c:f a:f b:f", "c:f b:f a:f"};
    for (size_t i = 0; i < 6; i++)
        ASSERT_CONTAINS(trace, orders[i]);
    ck_assert(count_of(trace, 'a') == 200 && count_of(trace, 'b') == 200 &&
              count_of(trace, 'c') == 200);
}

WORLD_TEST(weights_set_the_odds) {
    grow("weighted_selector{weights:[1, 0, 3]}(A B C)");
    const char *trace = frames(2000);
    ck_assert_int_eq(count_of(trace, 'B'), 0);
    ck_assert(count_of(trace, 'A') > 420 && count_of(trace, 'A') < 580);
    ck_assert_int_eq(count_of(trace, 'A') + count_of(trace, 'C'), 2000);
}

WORLD_TEST(utility_goes_from_the_highest_score) {
    script("A", "f");
    script("B", "f");
    script("C", "kr");
    grow("{type:'loud'} utility_selector{scores:{expr:'[-1, fear, 2, never, 2]'}}(A B C D A#tie)");
    set_keys("{fear:5.5}");
    EXPECT(">1 B:f C:k tie:f A:f =f/1");
    set_keys("{fear:0}");
    EXPECT(">2 C:r");
    set_keys("{fear:'much'}");
    EXPECT("C:k tie:f B:f A:f =f/2 | >3 =e/3");
    EXPECT_MESSAGE("may hold only numbers");
}

WORLD_TEST(skipped_error_and_nothing_to_try) {
    script("X", "kke");
    grow("{type:'loud'} random_selector(X X)");
    EXPECT(">1 X:k X:k =k/1 | >2 X:e =e/2");
    EXPECT_COMMAND(bosk_destroy, "");
    grow("{type:'loud'} weighted_selector{weights:[0]}(A)");
    EXPECT(">1 =f/1");
    EXPECT_REFUSAL("weighted_selector{weights:[1]}(A B)", "one number for each child");
    EXPECT_REFUSAL("weighted_selector{weights:[-1]}(A)", "0 or more");
}

WORLD_SUITE(nodes_ranked, a_random_selector_tries_each_child_once_in_every_order,
            weights_set_the_odds, utility_goes_from_the_highest_score,
            skipped_error_and_nothing_to_try)
