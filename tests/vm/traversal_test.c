/* Passes, executions, and what each answer does. */
#include "support/world.h"

WORLD_TEST(repeat_is_silent_and_resumes_in_place) {
    script("B", "rrs");
    grow("{type:'loud'} sequence(A B C)");
    EXPECT(">1 A:s B:r | B:r | B:s C:s =s/1 | >2 A:s B:r");
}

WORLD_TEST(executing_notifies_and_ends_the_execution) {
    script("B", "xrs");
    grow("{type:'loud'} sequence(A B)");
    EXPECT(">1 A:s B:x ^B | >1 B:r | B:s =s/1");
}

WORLD_TEST(parallels_hear_nearest_first_and_the_next_branch_runs) {
    script("A", "xs");
    grow("{type:'loud'} P#outer(G(P#inner(A B)) C)");
    EXPECT(">1 G:s A:x inner^A outer^A ^A B:s C:s | >1 A:s G=s =s/1");
}

WORLD_TEST(done_gives_the_policy) {
    script("A", "d");
    grow("{type:'loud'} sequence(A A{policy:'failure'} B)");
    EXPECT(">1 A:d A:d =f/1");
}

WORLD_TEST(a_decorator_can_refuse_wait_and_go_again) {
    script("G", "rfsx");
    script("G=", "xx");
    grow("{type:'loud'} G(A)");
    EXPECT(">1 G:r | G:f G=x G:s A:s G=x G:x ^G");
}

WORLD_TEST(a_report_that_yields_calls_execute_next_frame) {
    script("G=", "rts");
    grow("G(A)");
    EXPECT("G:s A:s G=r | G:s A:s G=t | - | G:s A:s G=s");
}

WORLD_TEST(error_climbs_past_all_that_do_not_ask_for_it) {
    script("A", "e");
    grow("{type:'loud'} R(selector(G(inverter(sequence(A B))) C))");
    EXPECT(">1 R:s G:s A:e R=e =e/1");
    ck_assert_int_eq(world.status, BOSK_OK);
}

WORLD_TEST(a_chain_steps_over_skipped_children) {
    script("X", "k");
    script("B", "f");
    grow("{type:'loud'} sequence(X A G(X) inverter(selector(X B X)) X)");
    EXPECT(">1 X:k A:s G:s X:k X:k B:f X:k X:k =s/1");
}

WORLD_TEST(a_chain_is_skipped_only_if_all_its_children_were) {
    script("X", "ksk");
    script("Y", "rkkks");
    grow("{type:'loud'} sequence(selector(X) Y)");
    EXPECT(">1 X:k Y:r | Y:k =k/1 | >2 X:s Y:k =s/2 | >3 X:k Y:k =k/3 | >4 X:k Y:s =s/4");
}

WORLD_TEST(skips_are_forgotten_when_a_child_is_run_again) {
    script("X", "ks");
    script("Y", "sk");
    script("G=", "xf");
    grow("{type:'loud'} G(sequence(X Y))");
    EXPECT(">1 G:s X:k Y:s G=x G:s X:s Y:k G=f =f/1");
}

WORLD_TEST(plain_flow_alone_makes_a_pass_each_frame) {
    grow("{type:'loud'} selector(fail inverter(succeed) sequence(succeed fail))");
    EXPECT(">1 =f/1 | >2 =f/2");
}

WORLD_TEST(play_modes) {
    grow("{loops:2} A");
    EXPECT("A:s | A:s | -");
    ck_assert_uint_eq(tree_info().state, BOSK_FINISHED);
    ck_assert_uint_eq(tree_info().passes, 2);
    ck_assert_uint_eq(tree_info().result, BOSK_SUCCESS);
    OK(bosk_set_loops(world.forest, world.tree, BOSK_ONCE));
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s | -");
    OK(bosk_set_loops(world.forest, world.tree, BOSK_FOREVER));
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:s | A:s | A:s");
    OK(bosk_set_loops(world.forest, world.tree, 2));
    EXPECT("A:s | -");
    EXPECT_ERROR(bosk_set_loops(world.forest, world.tree, 0), BOSK_BAD_ARGUMENT, "at least 1");
}

WORLD_TEST(an_answer_that_a_hook_may_not_give_is_an_error_told_once) {
    script("X", "d");
    grow("{type:'loud'} selector(X#sees A)");
    EXPECT(">1 sees:d =e/1");
    EXPECT_ERROR(world.status, BOSK_FAULT,
                 "tree 0 \"main\", node 2 \"sees\": on_test may not answer done");
    ASSERT_CONTAINS(next_message(), "on_test may not answer done");
    script("X", "?f");
    EXPECT(">2 sees:? =e/2 | >3 sees:f A:s =s/3");
    ck_assert_str_eq(next_message(), "");
    EXPECT_COMMAND(bosk_reset, "");
    EXPECT(">1 sees:? =e/1");
    ASSERT_CONTAINS(next_message(), "on_test gave 99, which is not an answer");
}

static bosk_answer give_the_parameter(bosk_context *context) {
    return (bosk_answer)context->params[0].integer;
}

WORLD_TEST(a_parent_may_run_only_the_children_it_has) {
    static const bosk_param_def answer = {.name = "answer", .type = BOSK_INTEGER};
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Pick", .params = &answer, .param_count = 1,
                                      .kind = BOSK_COMPOSITE, .on_execute = give_the_parameter,
                                      .on_report = give_the_parameter}));
    grow("Pick{answer:16777218}(A B)");
    EXPECT("-");
    ASSERT_CONTAINS(next_message(), "on_execute asked for child 2, but the node has 2");
    grow("Pick{answer:33554432}(A B)");
    EXPECT("-");
    ASSERT_CONTAINS(next_message(), "may try a child only if its type is reactive");
}

static bosk_answer count_visit(bosk_context *context) {
    ++*(int *)bosk_type_data(context);
    return context->call->hook == BOSK_ON_VISIT ? BOSK_RUN_CHILD(0) : BOSK_REPEAT;
}

WORLD_TEST(a_supervisor_needs_only_one_of_its_two_hooks) {
    int visits = 0;
    int suspensions = 0;
    OK(bosk_register(world.forest, &(bosk_type_def){"Visitor", .kind = BOSK_DECORATOR,
                                                    .data = &visits, .on_visit = count_visit}));
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Poller", .kind = BOSK_DECORATOR, .data = &suspensions,
                                      .on_suspend = count_visit}));
    script("A", "ts");
    script("B", "ts");
    grow("{loops:1} sequence(Visitor(A) Poller(B))");
    EXPECT("A:t | - | A:s B:t | - | B:s");
    ck_assert_int_eq(visits, 1);
    ck_assert_int_eq(suspensions, 2);
}

WORLD_SUITE(vm_traversal, repeat_is_silent_and_resumes_in_place,
            executing_notifies_and_ends_the_execution,
            parallels_hear_nearest_first_and_the_next_branch_runs, done_gives_the_policy,
            a_decorator_can_refuse_wait_and_go_again, a_report_that_yields_calls_execute_next_frame,
            error_climbs_past_all_that_do_not_ask_for_it, a_chain_steps_over_skipped_children,
            a_chain_is_skipped_only_if_all_its_children_were,
            skips_are_forgotten_when_a_child_is_run_again, plain_flow_alone_makes_a_pass_each_frame,
            play_modes, an_answer_that_a_hook_may_not_give_is_an_error_told_once,
            a_parent_may_run_only_the_children_it_has, a_supervisor_needs_only_one_of_its_two_hooks)
