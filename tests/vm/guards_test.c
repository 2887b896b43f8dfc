/* When guards test again, and what they abort. */
#include "support/world.h"

static bool asleep(void) {
    return tree_info().asleep;
}

WORLD_TEST(without_abort_a_guard_tests_only_on_entry) {
    script("A", "rs");
    grow("{type:'loud'} sequence(guard{if:'on'}(A) guard{invert:true}(X B))");
    EXPECT(">1 =f/1");
    set_keys("{on:true}");
    EXPECT(">2 A:r");
    set_keys("{on:false}");
    EXPECT("A:s X:s =f/2");
}

WORLD_TEST(abort_self_reaches_every_descendant_and_costs_nothing_before) {
    script("A", "z");
    script("B", "z");
    grow("selector(guard{if:'hp > 5', abort:'self'}(G(P(H(A) B))) C)");
    set_keys("{hp:9}");
    EXPECT("G:s H:s A:z B:z | -");
    set_keys("{other:1, hp:9}");
    ck_assert(asleep());
    set_keys("{hp:8}");
    EXPECT("-");
    ck_assert(asleep());
    set_keys("{hp:1}");
    EXPECT("!A !H !B !P !G C:s");
}

WORLD_TEST(a_review_does_not_wake_a_waiting_node) {
    grow("guard{if:'n < 9', abort:'self'}(sequence(wait{seconds:3} A))");
    set_keys("{n:0}");
    EXPECT("-");
    set_keys("{n:1}");
    EXPECT("- | - | A:s");
}

WORLD_TEST(abort_lower_stops_the_old_branch_before_the_new_one_starts) {
    script("A", "rrs");
    script("B", "r");
    grow("selector(guard{if:'danger', abort:'lower'}(A#flee) G(B#patrol))");
    EXPECT("G:s patrol:r");
    set_keys("{danger:true}");
    EXPECT("!patrol !G flee:r");
    set_keys("{danger:false}");
    EXPECT("flee:r | flee:s | G:s patrol:r");
}

WORLD_TEST(lower_reaches_through_all_the_selectors_above_but_not_along_a_sequence) {
    script("A", "r");
    script("C", "r");
    grow("selector(sequence(X selector(guard{if:'go', abort:'lower'}(A) fail)) C)");
    EXPECT("X:s C:r");
    set_keys("{go:true}");
    EXPECT("!C X:s A:r");
    EXPECT_COMMAND(bosk_destroy, "!A/destroy");
    grow("sequence(selector(guard{if:'go', abort:'lower'}(A) B) C)");
    EXPECT("B:s C:r");
    set_keys("{go:true}");
    EXPECT("C:r");
}

WORLD_TEST(a_guard_that_was_not_reached_keeps_no_watch) {
    script("X", "sf");
    script("C", "srr");
    grow("selector(sequence(X guard{if:'go', abort:'lower'}(A)) C)");
    EXPECT("X:s C:s | X:f C:r");
    set_keys("{go:true}");
    EXPECT("C:r");
}

WORLD_TEST(lower_fires_when_the_test_opens_not_while_it_stays_open) {
    script("A", "f");
    script("B", "r");
    grow("selector(guard{if:'n > 0', abort:'lower'}(A) B)");
    set_keys("{n:1}");
    EXPECT("A:f B:r");
    set_keys("{n:2}");
    EXPECT("B:r");
    set_keys("{n:0}");
    EXPECT("B:r");
    set_keys("{n:3}");
    EXPECT("!B A:f B:r");
}

WORLD_TEST(simultaneous_changes_settle_by_priority_whatever_their_order) {
    script("A", "r");
    OK(try_load(
        "selector(guard{if:'a', abort:'both'}(A#first) guard{if:'b', abort:'both'}(A#second) "
        "guard{if:'c', abort:'both'}(A#third))"));
    const char *const orders[] = {"{a:1, b:1, c:0}", "{c:0, b:1, a:1}"};
    for (size_t i = 0; i < 2; i++) {
        world.tree = spawn();
        set_keys("{c:1}");
        EXPECT("third:r");
        set_keys(orders[i]);
        EXPECT("!third first:r");
        set_keys("{a:0}");
        set_keys("{a:1}");
        EXPECT("first:r");
        EXPECT_COMMAND(bosk_destroy, "!first/destroy");
    }
}

WORLD_TEST(a_guard_sees_its_own_childs_write_before_the_next_step) {
    grow("{keys:{ok:{default:true}}} selector(guard{if:'ok', abort:'self'}(G(sequence(A "
         "set{key:'ok', value:false} B))) C)");
    EXPECT("G:s A:s !G C:s");
    grow("{type:'loud'} guard{if:'!forest.done', abort:'self'}(sequence(set{key:'forest.done', "
         "value:true} B))");
    EXPECT("C:s >1 =f/1");
}

static void raise_alarm(bosk_context *context) {
    bosk_value yes = bosk_boolean(1);
    bosk_write(context, key("alarm"), &yes);
}

WORLD_TEST(a_write_in_one_branch_aborts_another) {
    script("A", "r");
    script("B", "r");
    script("C", "r");
    grow("parallel(selector(guard{if:'!alarm', abort:'self'}(A#left) D) B "
         "selector(guard{if:'!alarm', abort:'self'}(C) E))");
    EXPECT("left:r B:r C:r");
    react("B:r", raise_alarm);
    EXPECT("left:r B:r !left !C E:s | D:s B:r");
}

WORLD_TEST(a_write_by_a_node_that_then_sleeps_is_not_lost) {
    script("B", "z");
    react("B:z", raise_alarm);
    grow("selector(guard{if:'alarm', abort:'lower'}(A) B)");
    EXPECT("B:z | !B A:s");
}

WORLD_TEST(a_write_from_an_interrupt_is_handled_after_it) {
    script("B", "r");
    script("C", "r");
    react("!C", raise_alarm);
    grow("selector(guard{if:'alarm', abort:'lower'}(A) guard{if:'go', abort:'lower'}(B) C)");
    EXPECT("C:r");
    set_keys("{go:true}");
    EXPECT("!C A:s");
}

WORLD_TEST(guards_that_fight_for_ever_yield) {
    grow("selector(guard{if:'a', abort:'both'}(sequence(clear{key:'a'} run_forever)) "
         "sequence(set{key:'a', value:1} run_forever))");
    grow("A");
    EXPECT("A:s | A:s");
    EXPECT_MESSAGE("reached the step limit");
}

WORLD_TEST(a_shared_key_wakes_every_watcher_even_asleep) {
    bosk_board squad;
    OK(bosk_board_create(world.forest, &squad));
    OK(try_load("selector(guard{if:'board.alarm || forest.alarm', abort:'lower'}(A) run_forever)"));
    bosk_tree trees[] = {spawn(), spawn(), spawn(), spawn()};
    for (size_t i = 0; i < 3; i++)
        OK(bosk_attach(world.forest, trees[i], squad));
    OK(bosk_destroy(world.forest, trees[0]));
    EXPECT("-");
    grow("{loops:1} set{key:'board.alarm', value:true}");
    OK(bosk_attach(world.forest, world.tree, squad));
    EXPECT("- | A:s A:s");
    OK(bosk_board_destroy(world.forest, squad));
    EXPECT("-");
    set_keys_on(BOSK_FOREST_BOARD, "{alarm:true}");
    EXPECT("A:s A:s A:s");
}

WORLD_TEST(joining_a_board_is_a_change) {
    bosk_board squad;
    OK(bosk_board_create(world.forest, &squad));
    set_keys_on(squad, "{alarm:true}");
    grow("selector(guard{if:'board.alarm', abort:'lower'}(A) run_forever)");
    EXPECT("-");
    OK(bosk_attach(world.forest, world.tree, squad));
    EXPECT("A:s");
}

WORLD_TEST(a_change_during_a_pause_is_acted_on_after_it) {
    script("B", "r");
    grow("selector(guard{if:'alarm', abort:'lower'}(A) B)");
    EXPECT("B:r");
    EXPECT_COMMAND(bosk_pause, "!B/pause");
    set_keys("{alarm:true}");
    EXPECT("- | -");
    EXPECT_COMMAND(bosk_play, "+B");
    EXPECT("!B A:s");
}

WORLD_TEST(a_hosts_condition_is_polled_each_frame_or_at_an_interval) {
    script("X", "ssf");
    script("A", "z");
    grow("{loops:1} guard{abort:'self'}(X A)");
    EXPECT("X:s A:z | X:s | X:f !A | -");
    script("Y", "ffs");
    grow("{loops:1} selector(guard{abort:'lower', poll:2}(Y B) A)");
    EXPECT("Y:f A:z");
    ck_assert(asleep());
    script("Y", "fss");
    EXPECT("- | Y:f | - | Y:s !A Y:s B:s");
}

WORLD_TEST(a_signal_has_a_guard_tested_again) {
    script("X", "ffss");
    script("B", "z");
    grow("selector(guard{abort:'lower', signal:'noise'}(X A) B)");
    EXPECT("X:f B:z | -");
    send_signal(world.tree, "noise", 0);
    EXPECT("X:f | -");
    send_signal(BOSK_FOREST_BOARD, "noise", 0);
    EXPECT("X:s !B X:s A:s");
}

WORLD_TEST(an_expression_that_uses_time_is_polled) {
    script("A", "z");
    grow("{loops:1} guard{if:'time() < 3', abort:'self'}(A)");
    EXPECT("A:z | - | !A");
}

WORLD_TEST(a_test_that_errs_ends_the_branch_and_one_that_suspends_is_cut_short) {
    script("X", "srke");
    script("A", "r");
    grow("{type:'loud'} guard{abort:'self'}(X A)");
    EXPECT(">1 X:s A:r | X:r !X A:r | X:k A:r | X:e !A =e/1");
}

WORLD_TEST(a_test_that_suspends_on_entry_is_waited_for) {
    script("X", "rss");
    script("A", "r");
    grow("guard{abort:'self'}(X A)");
    EXPECT("X:r | X:s A:r | X:s A:r");
}

WORLD_TEST(bad_guards_are_refused) {
    EXPECT_REFUSAL("guard(A)", "a guard takes \"if\" and 1 child");
    EXPECT_REFUSAL("guard{if:'a'}(X A)", "but has 2");
    EXPECT_REFUSAL("guard(A B)", "must be a condition");
    EXPECT_REFUSAL("guard{poll:1}(X A)", "do nothing without \"abort\"");
    EXPECT_REFUSAL("guard{if:'a', abort:'all'}(A)", "one of none|self|lower|both");
}

static bosk_answer is_near(bosk_context *context) {
    return context->params[0].vector[2] < 5;
}

WORLD_TEST(a_hosts_condition_that_watches_its_parameter_is_not_polled) {
    static const bosk_param_def where = {"where", .type = BOSK_VECTOR, .flags = BOSK_WATCHED};
    OK(bosk_register(world.forest, &(bosk_type_def){"Near", .params = &where, .param_count = 1,
                                                    .kind = BOSK_CONDITION, .on_test = is_near}));
    script("A", "z");
    grow("guard{abort:'self'}(Near{where:{key:'foe'}} guard{if:true}(A))");
    set_keys("{foe:{vector:[1, 1, 1]}}");
    EXPECT("A:z");
    set_keys("{foe:{vector:[1, 1, 1]}}");
    ck_assert(asleep());
    set_keys("{foe:{vector:[1, 1, 9]}}");
    EXPECT("!A");
}

WORLD_SUITE(vm_guards, without_abort_a_guard_tests_only_on_entry,
            abort_self_reaches_every_descendant_and_costs_nothing_before,
            a_review_does_not_wake_a_waiting_node,
            abort_lower_stops_the_old_branch_before_the_new_one_starts,
            lower_reaches_through_all_the_selectors_above_but_not_along_a_sequence,
            a_guard_that_was_not_reached_keeps_no_watch,
            lower_fires_when_the_test_opens_not_while_it_stays_open,
            simultaneous_changes_settle_by_priority_whatever_their_order,
            a_guard_sees_its_own_childs_write_before_the_next_step,
            a_write_in_one_branch_aborts_another, a_write_by_a_node_that_then_sleeps_is_not_lost,
            a_write_from_an_interrupt_is_handled_after_it, guards_that_fight_for_ever_yield,
            a_shared_key_wakes_every_watcher_even_asleep, joining_a_board_is_a_change,
            a_change_during_a_pause_is_acted_on_after_it,
            a_hosts_condition_is_polled_each_frame_or_at_an_interval,
            a_signal_has_a_guard_tested_again, an_expression_that_uses_time_is_polled,
            a_test_that_errs_ends_the_branch_and_one_that_suspends_is_cut_short,
            a_test_that_suspends_on_entry_is_waited_for, bad_guards_are_refused,
            a_hosts_condition_that_watches_its_parameter_is_not_polled)
