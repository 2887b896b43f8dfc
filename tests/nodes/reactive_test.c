/* The sequences and selectors that start from their first child in every frame. */
#include "support/world.h"

WORLD_TEST(earlier_children_run_again_and_the_running_one_resumes) {
    script("B", "rrs");
    grow("{type:'loud'} reactive_sequence(X sequence(A B) C)");
    EXPECT(">1 X:s A:s B:r | X:s B:r | X:s B:s C:s =s/1");
}

WORLD_TEST(by_default_an_action_displaces_the_old_branch_before_it_starts) {
    script("X", "ffs");
    script("A", "r");
    script("B", "r");
    grow("reactive_selector(G(reactive_sequence(X A)) H(B))");
    EXPECT("G:s X:f G=f H:s B:r | G:s X:f G=f B:r | G:s X:s !B !H A:r | X:f !A G=f H:s B:r");
}

WORLD_TEST(it_can_interrupt_after_the_new_branch_has_run) {
    script("X", "fs");
    script("A", "r");
    script("B", "r");
    grow("reactive_selector{interrupt:'after'}(sequence(X A) B)");
    EXPECT("X:f B:r | X:s A:r !B | A:r");
}

WORLD_TEST(with_the_later_order_an_instant_action_leaves_the_old_branch_alone) {
    script("B", "r");
    grow("reactive_sequence{interrupt:'after'}(A B)");
    EXPECT("A:s B:r | A:s B:r");
}

WORLD_TEST(a_condition_that_suspends_displaces_the_old_branch_too) {
    script("X", "fr");
    script("B", "r");
    grow("reactive_selector(X B)");
    EXPECT("X:f B:r | X:r !B");
}

WORLD_TEST(it_polls_over_a_sleeping_child_unless_that_is_the_first) {
    script("X", "f");
    script("A", "z");
    grow("reactive_selector(X A)");
    EXPECT("X:f A:z | X:f");
    grow("reactive_selector(A B)");
    frames(1);
    ck_assert(tree_info().asleep);
}

WORLD_TEST(it_handles_skipped_and_error) {
    script("X", "k");
    script("Y", "kfe");
    grow("{type:'loud'} reactive_selector(Y X)");
    EXPECT(">1 Y:k X:k =k/1 | >2 Y:f X:k =f/2 | >3 Y:e =e/3");
}

WORLD_SUITE(nodes_reactive, earlier_children_run_again_and_the_running_one_resumes,
            by_default_an_action_displaces_the_old_branch_before_it_starts,
            it_can_interrupt_after_the_new_branch_has_run,
            with_the_later_order_an_instant_action_leaves_the_old_branch_alone,
            a_condition_that_suspends_displaces_the_old_branch_too,
            it_polls_over_a_sleeping_child_unless_that_is_the_first, it_handles_skipped_and_error)
