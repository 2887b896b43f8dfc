/* The composites that choose one child by a test or a value. */
#include "support/world.h"

WORLD_TEST(a_memory_sequence_returns_to_the_child_that_failed) {
    script("B", "fes");
    grow("{type:'loud'} memory_sequence(A B C)");
    EXPECT(">1 A:s B:f =f/1 | >2 B:e =e/2 | >3 B:s C:s =s/3 | >4 A:s B:f =f/4");
    EXPECT_COMMAND(bosk_reset, "");
    script("A", "k");
    script("B", "k");
    script("C", "k");
    EXPECT(">1 A:k B:k C:k =k/1");
}

WORLD_TEST(its_place_outlives_an_interrupt_unless_it_rewinds) {
    script("B", "r");
    grow("parallel(memory_sequence(A B) memory_sequence{rewind_on_interrupt:true}(C B#other))");
    EXPECT("A:s B:r C:s other:r");
    EXPECT_COMMAND(bosk_pause, "!B/pause !other/pause");
    EXPECT_COMMAND(bosk_play, "+B +other");
    EXPECT("B:r other:r");
    EXPECT_COMMAND(bosk_stop, "!B/stop !other/stop");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("B:r C:s other:r");
}

WORLD_TEST(if_else_holds_its_choice_until_the_branch_ends) {
    script("X", "rsfe");
    script("A", "rf");
    grow("{type:'loud'} if_else(X A B)");
    EXPECT(">1 X:r | X:s A:r | A:f =f/1 | >2 X:f B:s =s/2 | >3 X:e =e/3");
    EXPECT_COMMAND(bosk_destroy, "");
    grow("{type:'loud'} if_else{if:'go'}(A)");
    EXPECT(">1 =f/1");
    set_keys("{go:1}");
    EXPECT(">2 A:r");
    set_keys("{go:0}");
    EXPECT("A:f =f/2");
    EXPECT_REFUSAL("if_else(X)", "it takes 1 or 2 children");
    EXPECT_REFUSAL("if_else{if:'a'}(A B C)", "it takes 1 or 2 children");
}

WORLD_TEST(a_switch_picks_by_value_on_entry) {
    script("B", "rs");
    grow("{type:'loud'} sequence(switch{value:{key:'mode'}, cases:['hunt', 2]}(A B C) "
         "switch{value:1, cases:[0]}(D))");
    EXPECT(">1 C:s =f/1");
    set_keys("{mode:2.0}");
    EXPECT(">2 B:r");
    set_keys("{mode:'hunt'}");
    EXPECT("B:s =f/2 | >3 A:s =f/3");
    EXPECT_REFUSAL("switch{value:1, cases:[1, 2]}(A)", "with 2 cases it takes 2 children");
}

WORLD_SUITE(nodes_branching, a_memory_sequence_returns_to_the_child_that_failed,
            its_place_outlives_an_interrupt_unless_it_rewinds,
            if_else_holds_its_choice_until_the_branch_ends, a_switch_picks_by_value_on_entry)
