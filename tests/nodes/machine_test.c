/* State machines: see docs/state-machines.md. */
#include "support/world.h"

#include <stdio.h>

WORLD_TEST(results_lead_from_state_to_state_and_any_other_ends_the_machine) {
    script("A", "rf");
    script("B", "rsrf");
    grow("{type:'loud'} state_machine(A#a B#b C#c transition{from:'a', to:'c', on:'success'} "
         "transition{from:'a', to:'b', on:'failure'} transition{from:'b', to:'a', on:'success'})");
    EXPECT(">1 a:r | a:f b:r | b:s a:r | a:f b:r | b:f =f/1 | >2 a:r");
}

WORLD_TEST(error_and_skipped_end_the_machine) {
    script("A", "ek");
    grow("{type:'loud'} state_machine(A#a B#b transition{to:'b', on:'either'})");
    EXPECT(">1 a:e =e/1 | >2 a:k =k/2");
}

WORLD_TEST(a_transition_interrupts_runs_its_script_and_starts_its_target) {
    script("A", "r");
    script("B", "r");
    grow("state_machine(A#a guard#b{if:'n == 7'}(B) "
         "transition{to:'b', signal:'go', into:'n', code:'n := n + 1'})");
    EXPECT("a:r | a:r");
    send_signal(world.tree, "go", 6);
    EXPECT("!a B:r | B:r");
    send_signal(world.tree, "go", 1);
    EXPECT("B:r");
    EXPECT_KEYS("{'n':7}");
}

WORLD_TEST(a_test_can_ask_about_its_signals_value) {
    script("A", "z");
    script("B", "z");
    grow("state_machine(A#a B#b transition{to:'b', signal:'hit', into:'harm', if:'harm > 5'})");
    EXPECT("a:z");
    send_signal(world.tree, "hit", 2);
    EXPECT("-");
    send_signal(world.tree, "hit", 9);
    EXPECT("!a b:z");
    EXPECT_KEYS("{'harm':9}");
}

WORLD_TEST(each_arrival_of_a_signal_counts) {
    script("A", "z");
    script("B", "z");
    script("C", "z");
    grow("state_machine(A#a B#b C#c transition{from:'a', to:'b', signal:'hit', into:'first', "
         "if:'first > 5'} transition{from:'b', to:'c', signal:'hit', into:'second'})");
    EXPECT("a:z");
    const int harms[] = {1, 50, 2, 3};
    for (size_t i = 0; i < sizeof harms / sizeof *harms; i++)
        send_signal(world.tree, "hit", harms[i]);
    EXPECT("!a b:z !b c:z | -");
    EXPECT_KEYS("{'first':50,'second':2}");
}

WORLD_TEST(a_flood_of_one_signal_loses_the_oldest_with_a_fault) {
    script("A", "z");
    grow("state_machine(A#a B#b transition{to:'b', signal:'hit', into:'harm'})");
    EXPECT("a:z");
    for (int i = 0; i <= BOSK_MAX_SIGNALS; i++)
        send_signal(world.tree, "hit", i);
    EXPECT_MESSAGE("the signal \"hit\" was dropped");
    ck_assert_str_eq(next_message(), "");
    frames(1);
    EXPECT_KEYS("{'harm':1}");
}

WORLD_TEST(a_transition_keeps_its_signals_value_through_a_clean_up) {
    script("A", "z");
    script("B", "z");
    script("D", "rrs");
    grow("state_machine(finally#a(A D) B#b transition{to:'b', signal:'go', into:'n'})");
    EXPECT("A:z");
    send_signal(world.tree, "go", 1);
    EXPECT("!A D:r");
    send_signal(world.tree, "go", 2);
    frames(2);
    EXPECT_KEYS("{'n':1}");
}

WORLD_TEST(an_outer_machine_waits_for_a_transition_that_is_being_taken) {
    script("A", "z");
    script("B", "z");
    script("C", "z");
    script("D", "rrs");
    grow("state_machine(state_machine#fight(finally#calm(A D) B#rage transition{to:'rage', "
         "signal:'anger', code:'n := 1'}) C#stun transition{to:'stun', signal:'stun'})");
    EXPECT("A:z");
    send_signal(world.tree, "anger", 1);
    EXPECT("!A D:r");
    send_signal(world.tree, "stun", 1);
    EXPECT("D:r | D:s rage:z !rage stun:z");
    EXPECT_KEYS("{'n':1}");
}

WORLD_TEST(a_transition_that_is_removed_while_it_is_taken_leads_nowhere) {
    script("A", "z");
    script("D", "rrs");
    grow("state_machine(finally#a(A D) B#b C#c transition#t1{from:'a', to:'b', signal:'go'} "
         "transition#t2{from:'b', to:'c', after:9})");
    EXPECT("A:z");
    send_signal(world.tree, "go", 1);
    EXPECT("!A D:r");
    settle(try_reload(world.blueprint, "state_machine(finally#a(A D) B#b C#c "
                                       "transition#t2{from:'b', to:'c', after:9})"));
    OK(world.status);
    EXPECT("D:r | D:s A:z");
}

WORLD_TEST(the_script_and_the_new_state_wait_for_the_old_ones_clean_up) {
    script("A", "z");
    script("B", "z");
    script("C", "z");
    script("D", "rrs");
    grow("state_machine(finally#a(A D) B#b C#c transition{from:'a', to:'b', when:'go', code:'n := "
         "1'} "
         "transition{from:'b', to:'c', signal:'s'})");
    EXPECT("A:z");
    set_keys("{go:true}");
    EXPECT("!A D:r");
    set_keys("{go:false}");
    send_signal(world.tree, "s", 0);
    EXPECT("D:r");
    EXPECT_KEYS("{'go':false}");
    EXPECT("D:s b:z !b c:z");
    EXPECT_KEYS("{'go':false,'n':1}");
}

WORLD_TEST(a_machine_that_is_being_aborted_takes_no_transition) {
    script("A", "z");
    script("D", "rs");
    grow("sequence(force_success(timeout{seconds:1}(state_machine(finally#a(A D) B#b "
         "transition{to:'b', when:'go', code:'n := 1'}))) E)");
    EXPECT("A:z | !A D:r");
    set_keys("{go:true}");
    EXPECT("D:s E:s");
    EXPECT_KEYS("{'go':true}");
}

WORLD_TEST(a_watched_expression_is_acted_on_before_the_next_step) {
    script("B", "r");
    grow("state_machine(sequence#a(A set{key:'go', value:true} C) B#b "
         "transition{to:'b', when:'go'})");
    EXPECT("A:s b:r | b:r");
}

WORLD_TEST(a_state_whose_way_out_is_open_takes_no_step) {
    script("C", "r");
    grow("state_machine(A#a B#b C#c transition{from:'a', to:'b', when:'go'} "
         "transition{from:'b', to:'c', when:'go'})");
    set_keys("{go:true}");
    EXPECT("c:r");
}

WORLD_TEST(a_hosts_condition_is_polled_only_in_its_states) {
    script("A", "r");
    script("B", "r");
    script("X", "ffs");
    script("Y", "ssf");
    grow("state_machine(A#a B#b transition{from:'a', to:'b'}(X) "
         "transition{from:'b', to:'a', invert:true, poll:2}(Y))");
    EXPECT("X:f a:r | X:f a:r | X:s !a Y:s b:r | b:r | Y:s b:r | b:r | Y:f !b X:f a:r");
}

WORLD_TEST(a_delay_counts_from_the_states_entry) {
    script("A", "z");
    script("B", "z");
    grow("state_machine(A#a B#b transition{from:'a', to:'b', after:2} "
         "transition{from:'b', to:'a', after:'rest + 1'})");
    set_keys("{rest:2}");
    EXPECT("a:z | - | !a b:z | - | - | !b a:z");
    set_keys("{rest:-5}");
    EXPECT("- | !a");
    EXPECT_MESSAGE("it must be a number, 0 or more");
}

WORLD_TEST(a_test_that_fails_drops_the_firing) {
    script("A", "z");
    script("B", "z");
    grow("state_machine(A#a B#b transition{to:'b', after:1, if:'ok'} "
         "transition{to:'b', signal:'go', if:'ok'} transition{to:'b', when:'near', if:'ok'})");
    EXPECT("a:z");
    send_signal(world.tree, "go", 0);
    set_keys("{near:true}");
    EXPECT("- | -");
    set_keys("{ok:true}");
    EXPECT("-");
    set_keys("{near:false}");
    EXPECT("-");
    set_keys("{near:true}");
    EXPECT("!a b:z");
}

WORLD_TEST(an_error_in_a_test_or_a_script_ends_the_machine) {
    script("A", "z");
    grow("{type:'loud'} state_machine(A#a B#b transition{to:'b', when:'go && 1 / n'} "
         "transition{to:'b', signal:'s', code:'x := 1 / n'})");
    EXPECT(">1 a:z");
    send_signal(world.tree, "s", 0);
    EXPECT("!a =e/1 | >2 a:z");
    set_keys("{go:true}");
    EXPECT("!a =e/2");
}

WORLD_TEST(the_files_order_decides_and_a_second_signal_is_not_lost) {
    script("A", "z");
    script("B", "z");
    script("C", "z");
    grow("state_machine(A#a B#b C#c transition{except:'c', to:'b', signal:'hit'} "
         "transition{to:'c', signal:'die'} transition{from:'c', to:'a', signal:'rise'})");
    EXPECT("a:z");
    send_signal(world.tree, "rise", 0);
    EXPECT("-");
    send_signal(world.tree, "die", 0);
    send_signal(world.tree, "hit", 0);
    EXPECT("!a b:z !b c:z | -");
    send_signal(world.tree, "hit", 0);
    EXPECT("-");
}

WORLD_TEST(an_inner_machine_goes_first_and_takes_the_signal) {
    script("A", "z");
    script("B", "z");
    script("C", "z");
    grow("state_machine(state_machine#in(A#a B#b transition{to:'b', signal:'s'}) C#c "
         "transition{to:'c', signal:'s'})");
    EXPECT("a:z");
    send_signal(world.tree, "s", 0);
    EXPECT("!a b:z | -");
    send_signal(world.tree, "s", 0);
    EXPECT("!b c:z");
}

WORLD_TEST(parallel_regions_each_get_a_signal) {
    script("A", "z");
    script("B", "z");
    grow("parallel(subtree{tree:'m'} subtree{tree:'m'}); "
         "m = state_machine(A#a B#b transition{to:'b', signal:'s'})");
    EXPECT("a:z a:z");
    send_signal(world.tree, "s", 0);
    EXPECT("!a b:z !a b:z");
}

WORLD_TEST(a_result_is_dropped_if_an_earlier_transition_leaves_the_state) {
    script("B", "z");
    grow("state_machine(set#a{key:'go', value:true} B#b C#c transition{to:'b', when:'go'} "
         "transition{to:'c', on:'success'})");
    EXPECT("b:z | -");
}

WORLD_TEST(a_state_is_entered_at_most_once_in_a_turn) {
    grow("state_machine(A#a B#b transition{from:'a', to:'b', on:'success'} "
         "transition{from:'b', to:'a', on:'success'})");
    EXPECT("a:s b:s | a:s b:s | a:s b:s");
}

WORLD_TEST(entering_the_same_state_again_must_be_asked_for) {
    script("A", "z");
    grow(
        "state_machine(A#a transition{to:'a', signal:'s'} "
        "transition{to:'a', signal:'t', reenter:true} transition{to:'a', when:'k', reenter:true})");
    EXPECT("a:z");
    send_signal(world.tree, "s", 0);
    EXPECT("-");
    send_signal(world.tree, "t", 0);
    EXPECT("!a a:z");
    set_keys("{k:true}");
    EXPECT("!a a:z | - | -");
}

WORLD_TEST(history_outlives_an_interrupt_but_not_a_result_or_a_reset) {
    script("B", "rrsr");
    grow("guard{if:'!off', abort:'self'}(state_machine{history:true}(A#a B#b "
         "transition{from:'a', to:'b', on:'success'}))");
    EXPECT("a:s b:r");
    set_keys("{off:true}");
    EXPECT("!b");
    set_keys("{off:false}");
    EXPECT("b:r | b:s | a:s b:r");
    EXPECT_COMMAND(bosk_reset, "!b/reset");
    EXPECT("a:s b:r");
}

WORLD_TEST(a_machine_sleeps_with_its_state) {
    script("A", "z");
    grow("state_machine(A#a B#b transition{to:'b', when:'hp < 5'} transition{to:'b', signal:'s'} "
         "transition{to:'b', after:50})");
    set_keys("{hp:9}");
    EXPECT("a:z");
    ck_assert(tree_info().asleep);
    set_keys("{hp:8}");
    EXPECT("-");
    ck_assert(tree_info().asleep);
}

WORLD_TEST(the_present_state_follows_its_name_through_an_edit) {
    script("B", "r");
    script("C", "r");
    grow("state_machine(A#a B#b transition{from:'a', to:'b', on:'success'})");
    EXPECT("a:s b:r");
    ck_assert_str_eq(settle(try_reload(world.blueprint, "state_machine(D#d B#b A#a "
                                                        "transition{to:'d', when:'go'})")),
                     "");
    EXPECT("b:r");
    ck_assert_str_eq(settle(try_reload(world.blueprint, "state_machine(D#d A#a sequence#b(E C) "
                                                        "transition{to:'d', when:'go'})")),
                     "!b");
    EXPECT("E:s C:r");
    ck_assert_str_eq(settle(try_reload(world.blueprint, "state_machine(D#d A#a sequence#b(E C) "
                                                        "transition{to:'a', when:'!go'})")),
                     "");
    EXPECT("!C a:s");
}

WORLD_TEST(a_machine_whose_state_is_gone_enters_its_first) {
    script("B", "r");
    script("D", "r");
    grow("state_machine#m(A#a B#b transition{from:'a', to:'b', on:'success'})");
    EXPECT("a:s b:r");
    ck_assert_str_eq(settle(try_reload(world.blueprint, "state_machine#m(D#d A#a)")), "!b");
    EXPECT("d:r");
}

WORLD_TEST(unsound_machines_are_refused) {
    static const char *const cases[][2] = {
        {"A#chase transition{to:'chace', after:1}", "no state \"chace\"; did you mean \"chase\"?"},
        {"A#a B#b transition{from:['a', 'x'], to:'b', after:1}", "no state \"x\""},
        {"A#a transition{from:'any', to:'a', after:1}", "leave it out"},
        {"A#a transition{from:3, to:'a', after:1}", "must be a state's name"},
        {"A", "needs a \"name\""},
        {"A#a transition{to:'a'}", "needs a trigger"},
        {"A#a transition{to:'a', after:1, when:'x'}", "only one of"},
        {"A#a transition{to:'a', when:'x'}(X)", "only one of"},
        {"A#a transition{to:'a'}(B)", "must be a condition"},
        {"A#a transition{from:'a', to:'a', after:1}", "needs \"reenter\""},
        {"A#a B#b transition{from:'a', except:'a', to:'b', after:1}", "not both"},
        {"A#a transition{to:'a', after:1, into:'k'}", "without \"signal\""},
        {"A#a transition{to:'a', after:1, poll:1}", "without \"when\""},
        {"A#a transition{to:'b', after:1} B#b", "states come before"},
        {"A#a transition{to:'a', when:'1 +'}", "parameter \"when\""},
        {"sequence#a(transition{to:'a', after:1})", "only a state machine"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char notation[200];
        snprintf(notation, sizeof notation, "state_machine(%s)", cases[i][0]);
        EXPECT_REFUSAL(notation, cases[i][1]);
    }
}

WORLD_SUITE(nodes_machine, the_script_and_the_new_state_wait_for_the_old_ones_clean_up,
            a_test_can_ask_about_its_signals_value, each_arrival_of_a_signal_counts,
            a_flood_of_one_signal_loses_the_oldest_with_a_fault,
            a_transition_keeps_its_signals_value_through_a_clean_up,
            an_outer_machine_waits_for_a_transition_that_is_being_taken,
            a_transition_that_is_removed_while_it_is_taken_leads_nowhere,
            a_machine_that_is_being_aborted_takes_no_transition,
            results_lead_from_state_to_state_and_any_other_ends_the_machine,
            error_and_skipped_end_the_machine,
            a_transition_interrupts_runs_its_script_and_starts_its_target,
            a_watched_expression_is_acted_on_before_the_next_step,
            a_state_whose_way_out_is_open_takes_no_step,
            a_hosts_condition_is_polled_only_in_its_states, a_delay_counts_from_the_states_entry,
            a_test_that_fails_drops_the_firing, an_error_in_a_test_or_a_script_ends_the_machine,
            the_files_order_decides_and_a_second_signal_is_not_lost,
            an_inner_machine_goes_first_and_takes_the_signal, parallel_regions_each_get_a_signal,
            a_result_is_dropped_if_an_earlier_transition_leaves_the_state,
            a_state_is_entered_at_most_once_in_a_turn,
            entering_the_same_state_again_must_be_asked_for,
            history_outlives_an_interrupt_but_not_a_result_or_a_reset,
            a_machine_sleeps_with_its_state, the_present_state_follows_its_name_through_an_edit,
            a_machine_whose_state_is_gone_enters_its_first, unsound_machines_are_refused)
