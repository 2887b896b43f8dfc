/* Orders that change from run to run, and resetting one node. */
#include "support/world.h"

WORLD_TEST(a_shuffled_sequence_runs_each_child_once_in_every_order) {
    grow("{type:'loud'} shuffled_sequence(A#a A#b A#c)");
    const char *trace = frames(100);
    const char *const orders[] = {" a:s b:s c:s =s", " a:s c:s b:s =s", " b:s a:s c:s =s",
                                  " b:s c:s a:s =s", " c:s a:s b:s =s", " c:s b:s a:s =s"};
    for (size_t i = 0; i < 6; i++)
        ASSERT_CONTAINS(trace, orders[i]);
}

WORLD_TEST(a_shuffled_sequence_ends_as_a_sequence_does) {
    script("A", "sfkkkse");
    grow("{type:'loud'} shuffled_sequence(A A)");
    EXPECT(">1 A:s A:f =f/1 | >2 A:k A:k =k/2 | >3 A:k A:s =s/3 | >4 A:e =e/4");
}

WORLD_TEST(a_round_robin_takes_turns_and_passes_over_failures) {
    script("B", "sff");
    script("A", "sssf");
    script("C", "sssf");
    grow("round_robin(A B C)");
    EXPECT("A:s | B:s | C:s | A:s | B:f C:s | A:s | B:f C:s | A:f B:s");
    script("A", "f");
    script("B", "k");
    script("C", "f");
    EXPECT("C:f A:f B:k | C:f A:f B:k");
    ck_assert_uint_eq(tree_info().result, BOSK_FAILURE);
}

WORLD_TEST(a_round_robin_keeps_its_place_until_a_reset) {
    script("B", "r");
    grow("round_robin(A B C)");
    EXPECT("A:s | B:r");
    EXPECT_COMMAND(bosk_stop, "!B/stop");
    EXPECT_COMMAND(bosk_play, "");
    OK(try_reload(world.blueprint, "round_robin(D A B C)"));
    EXPECT("B:r");
    EXPECT_COMMAND(bosk_reset, "!B/reset");
    EXPECT("D:s | A:s");
}

static void reset(const char *name) {
    const uint32_t node = bosk_find_node(world.forest, world.blueprint, name);
    OK(bosk_reset_node(world.forest, world.tree, node));
}

WORLD_TEST(a_host_resets_one_node_and_no_other) {
    grow("sequence(once#first(A) force_success(limit#few{times:1}(B)) "
         "cooldown#slow{seconds:99}(C))");
    EXPECT("A:s B:s C:s | -");
    reset("first");
    EXPECT("A:s | -");
    reset("few");
    EXPECT("B:s | -");
    reset("slow");
    EXPECT("C:s | -");
    EXPECT_ERROR(bosk_reset_node(world.forest, world.tree, 1), BOSK_BAD_ARGUMENT,
                 "no cooldown, limit or once");
    EXPECT_ERROR(bosk_reset_node(world.forest, world.tree, 99), BOSK_BAD_ARGUMENT, "no node 99");
    ck_assert_int_eq(bosk_reset_node(world.forest, 0, 2), BOSK_STALE);
}

#define STRIKE "cooldown#slow{seconds:99}(guard{if:'foe', abort:'lower'}(A))"

WORLD_TEST(resetting_a_cooldown_wakes_what_waits_on_it) {
    script("B", "z");
    grow("selector(" STRIKE " B)");
    set_keys("{foe:true}");
    EXPECT("A:s | B:z | -");
    reset("slow");
    EXPECT("!B A:s | B:z | -");
    set_keys("{foe:false}");
    reset("slow");
    EXPECT("- | -");
    set_keys("{foe:true}");
    EXPECT("!B A:s");
}

WORLD_TEST(a_tree_resets_its_cooldown_before_its_next_step) {
    script("B", "rs");
    grow("selector(" STRIKE " sequence(B reset_node{node:'slow'} C))");
    set_keys("{foe:true}");
    EXPECT("A:s | B:r | B:s A:s | B:r");
}

WORLD_TEST(each_use_of_a_subtree_resets_its_own_node) {
    grow("sequence(subtree{tree:'part'}{again:true} subtree{tree:'part'}{again:false} B);"
         "part = sequence(once#first(A) force_success(guard{if:'again'}("
         "reset_node{node:'first'})))");
    EXPECT("A:s A:s B:s | A:s B:s");
}

WORLD_TEST(a_name_that_leads_nowhere_is_refused) {
    EXPECT_REFUSAL("sequence(once#first(A) reset_node{node:'frist'})",
                   "no cooldown, limit or once called \"frist\"; did you mean \"first\"?");
    EXPECT_REFUSAL("sequence(A#first reset_node{node:'first'})", "no cooldown, limit or once");
    EXPECT_REFUSAL("reset_node{node:{key:'x'}}", "cannot come from a key");
}

WORLD_TEST(a_name_that_two_nodes_have_is_refused) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    const bosk_draft_node steps =
        bosk_draft_add(draft, bosk_draft_add_tree(draft, "t"), "sequence");
    for (int i = 0; i < 2; i++) {
        const bosk_draft_node once = bosk_draft_add(draft, steps, "once");
        bosk_draft_set_label(draft, once, BOSK_LABEL_NAME, "twin");
        bosk_draft_add(draft, once, "A");
    }
    bosk_draft_set_string(draft, bosk_draft_add(draft, steps, "reset_node"), "node", "twin");
    EXPECT_ERROR(bosk_compile(draft, "t", &world.blueprint), BOSK_BAD_FILE, "several nodes");
    bosk_draft_destroy(draft);
}

WORLD_SUITE(nodes_place, a_name_that_two_nodes_have_is_refused,
            a_shuffled_sequence_runs_each_child_once_in_every_order,
            a_shuffled_sequence_ends_as_a_sequence_does,
            a_round_robin_takes_turns_and_passes_over_failures,
            a_round_robin_keeps_its_place_until_a_reset, a_host_resets_one_node_and_no_other,
            resetting_a_cooldown_wakes_what_waits_on_it,
            a_tree_resets_its_cooldown_before_its_next_step,
            each_use_of_a_subtree_resets_its_own_node, a_name_that_leads_nowhere_is_refused)
