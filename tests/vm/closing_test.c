/* Clean-ups that take time: `finally`, on_abort and on_exit. */
#include "support/saving.h"

#define WORK "finally(A sequence(B C))"
#define WORKER "selector(guard{if:'alarm', abort:'lower'}(E) G(" WORK "))"

/* A runs for ever, and B takes two frames. */
static void begin(const char *notation, const char *first_frame) {
    script("A", "r");
    script("B", "rs");
    script("E", "r");
    grow(notation);
    EXPECT(first_frame);
}

static void raise_alarm(void) {
    begin(WORKER, "G:s A:r");
    set_keys("{alarm:true}");
    EXPECT("!A B:r");
}

WORLD_TEST(the_bodys_result_stands_unless_the_clean_up_gives_error) {
    script("A", "sfkes");
    script("B", "fssse");
    grow("R(finally(A B))");
    EXPECT("R:s A:s B:f R=s | R:s A:f B:s R=f | R:s A:k B:s R=k | R:s A:e B:s R=e | "
           "R:s A:s B:e R=e");
}

WORLD_TEST(ancestors_stay_open_and_the_aborter_waits) {
    raise_alarm();
    EXPECT("B:s C:s !G E:r | E:r");
}

WORLD_TEST(a_claim_holds_its_token_until_the_clean_up_ends) {
    begin("timeout{seconds:1}(claim{key:'n'}(" WORK "))", "A:r");
    EXPECT("!A B:r");
    EXPECT_KEYS("{'n':1}");
    EXPECT("B:s C:s");
    EXPECT_KEYS("{'n':0}");
}

WORLD_TEST(a_guard_chooses_again_afterwards) {
    raise_alarm();
    set_keys("{alarm:false}");
    EXPECT("B:s C:s !G G:s A:r");
}

WORLD_TEST(a_guard_that_opens_again_gets_its_branch_back) {
    begin("selector(guard{if:'!alarm', abort:'both'}(" WORK ") E)", "A:r");
    set_keys("{alarm:true}");
    EXPECT("!A B:r");
    set_keys("{alarm:false}");
    EXPECT("B:s C:s A:r");
}

WORLD_TEST(a_reactive_node_chooses_again_and_spends_no_cooldown) {
    script("X", "fssss");
    begin("reactive_selector(sequence(X cooldown{seconds:9, after:'start'}(E)) " WORK ")",
          "X:f A:r");
    EXPECT("X:s !A B:r | B:s C:s X:s E:r");
}

WORLD_TEST(a_supervisor_that_interrupts_a_child_chooses_again) {
    script("X", "sff");
    begin("reactive_if_else(X " WORK " E)", "X:s A:r");
    EXPECT("X:f !A B:r | B:s C:s X:f E:r");
}

static bosk_answer close_then_go_on(bosk_context *context) {
    if (context->call->hook == BOSK_ON_EXECUTE)
        return BOSK_RUN_CHILD(!context->call->starting);
    return bosk_child_is_live(context, 0) ? bosk_close_child(context, 0) : BOSK_RUN_CHILD(1);
}

WORLD_TEST(a_supervisor_is_called_as_soon_as_its_child_has_closed) {
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Next", .kind = BOSK_COMPOSITE,
                                      .on_execute = close_then_go_on, .on_visit = close_then_go_on,
                                      .on_report = close_then_go_on}));
    begin("parallel(Next(A E) Next(" WORK " E))", "A:r A:r");
    EXPECT("!A E:r !A B:r | E:r B:s C:s E:r");
}

WORLD_TEST(clean_ups_run_from_the_inside_out_and_side_by_side) {
    script("D", "rrs");
    begin("sequence(timeout{seconds:1, result:'success'}(finally(parallel(finally(A B) A#other "
          "finally(A D)) C)) E)",
          "A:r other:r A:r");
    EXPECT("!A !other !A B:r D:r | B:s D:r | D:s C:s E:r");
}

WORLD_TEST(a_further_abort_neither_cuts_a_clean_up_short_nor_steps_it_twice) {
    script("D", "rrs");
    script("X", "rf");
    begin("selector(parallel(finally(C D) X) E)", "C:s D:r X:r");
    EXPECT("D:r X:f | D:s E:r");
}

WORLD_TEST(giving_up_waits_for_clean_ups_even_from_inside_one) {
    begin("{loops:1} G(finally(give_up selector(give_up B)))", "G:s B:r");
    EXPECT("B:s !G | -");
    ck_assert_int_eq(tree_info().result, BOSK_FAILURE);
}

WORLD_TEST(a_clean_up_that_never_ends_is_cut_off_and_reported) {
    script("D", "z");
    begin("sequence(finally{timeout:2}(C finally(D B)) E)", "C:s D:z");
    EXPECT("- | !D E:r");
    EXPECT_MESSAGE("its clean-up did not end in time");
    EXPECT_REFUSAL("finally{timeout:-1}(A B)", "timeout");
    EXPECT_REFUSAL("finally(A)", "2");
}

WORLD_TEST(pause_freezes_a_clean_up_and_stop_interrupts_it) {
    raise_alarm();
    script("B", "r");
    EXPECT_COMMAND(bosk_pause, "!B/pause !G/pause");
    frames(2 * BOSK_CLEAN_UP_SECONDS);
    EXPECT_COMMAND(bosk_play, "+B");
    EXPECT("B:r");
    EXPECT_COMMAND(bosk_stop, "!B/stop !G/stop");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("E:r");
}

WORLD_TEST(an_action_can_answer_not_yet) {
    script("L", "w");
    script("L~", "rw");
    begin("selector(timeout{seconds:1}(G(L)) E)", "G:s L:w");
    EXPECT("L~r");
    ck_assert_int_eq(bosk_complete(world.forest, &world.ticket, BOSK_DONE), BOSK_STALE);
    EXPECT("L~w | -");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_DONE));
    EXPECT("!L L. !G E:r");
}

WORLD_TEST(an_action_in_the_trunk_is_not_stepped_again_once_it_is_aborted) {
    script("L", "r");
    script("L~", "rrrd");
    begin("guard{if:'!alarm', abort:'self'}(L)", "L:r");
    set_keys("{alarm:true}");
    EXPECT("L~r | L~r | L~r | L~d !L L.");
}

WORLD_TEST(an_action_that_never_lets_go_is_cut_off_and_reported) {
    script("L", "r");
    script("L~", "z");
    begin("selector(timeout{seconds:1}(L) E)", "L:r");
    EXPECT("L~z | - | - | - | !L L. E:r");
    EXPECT_MESSAGE("its on_abort did not end in time");
}

WORLD_TEST(on_exit_hears_every_end_once) {
    script("L", "der");
    script("M", "sk");
    grow("N(sequence(M L))");
    EXPECT("M:s M.s L:d L.s N.s | M:k M.k L:e L.e N.e | M:s M.s L:r");
    EXPECT_COMMAND(bosk_pause, "!L/pause !N/pause");
    EXPECT_COMMAND(bosk_reset, "!L/reset L./reset !N/reset N./reset");
}

WORLD_TEST(a_closing_branch_is_saved_and_hashed) {
    raise_alarm();
    const uint64_t hash = hash_of(world.tree);
    save(world.tree);
    EXPECT_RESTORE(start_anew(WORKER), "");
    ck_assert(hash_of(world.tree) == hash);
    script("E", "r");
    EXPECT("B:s C:s !G E:r");
}

WORLD_TEST(a_closing_branch_goes_on_after_a_reload) {
    raise_alarm();
    settle(try_reload(world.blueprint, "selector(guard{if:'alarm', abort:'lower'}(sequence(X E)) "
                                       "G(finally(A sequence(B D C))))"));
    EXPECT("B:s D:s C:s !G X:s E:r");
}

WORLD_TEST(a_reload_that_removes_the_aborter_lets_the_clean_up_end) {
    raise_alarm();
    settle(try_reload(world.blueprint, "selector(G(" WORK "))"));
    EXPECT("B:s C:s A:r");
}

WORLD_TEST(a_body_that_a_reload_replaces_is_cleaned_up_after) {
    begin(WORK, "A:r");
    ck_assert_str_eq(settle(try_reload(world.blueprint, "finally(E sequence(B C))")), "!A");
    EXPECT("B:r | B:s C:s E:r");
}

static int count_skipped_clean_ups(void) {
    uint32_t count;
    int skipped = 0;
    const bosk_loss *losses = bosk_get_account(world.forest, &count);
    for (uint32_t i = 0; i < count; i++)
        skipped += strstr(losses[i].message, "its clean-up is not run") != NULL;
    return skipped;
}

WORLD_TEST(the_account_tells_of_each_clean_up_that_an_edit_skips) {
    static const struct {
        const char *edited;
        int skipped;
    } edits[] = {{"claim{key:'n'}(A)", 1},
                 {"claim{key:'m'}(" WORK ")", 1},
                 {"claim{key:'n'}(timeout{seconds:9}(" WORK "))", 1},
                 {"claim{key:'n'}(cooldown{seconds:9}(" WORK "))", 1},
                 {"claim{key:'n'}(parallel(" WORK " E))", 1},
                 {"claim{key:'n'}(inverter(" WORK "))", 0},
                 {"claim{key:'n'}(finally(E sequence(B C)))", 0}};
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        reopen_world();
        begin("claim{key:'n'}(" WORK ")", "A:r");
        const bosk_blueprint old = world.blueprint;
        save(world.tree);
        OK(try_load(edits[i].edited));
        OK(bosk_account_for_edit(world.forest, old, world.forest, world.blueprint));
        ck_assert_int_eq(count_skipped_clean_ups(), edits[i].skipped);
        settle(try_reload(old, edits[i].edited));
        ck_assert_int_eq(count_skipped_clean_ups(), edits[i].skipped);
        OK(bosk_account_for_restore(start_anew(edits[i].edited)));
        ck_assert_int_eq(count_skipped_clean_ups(), edits[i].skipped);
    }
}

static bosk_answer ask_for_path(bosk_context *context) {
    return bosk_await(context, &world.ticket);
}

WORLD_TEST(a_completion_carries_a_value_to_the_nodes_own_key) {
    static const bosk_param_def into = {"into", .type = BOSK_KEY, .flags = BOSK_OUTPUT};
    OK(bosk_register(world.forest, &(bosk_type_def){"Path", .params = &into, .param_count = 1,
                                                    .on_step = ask_for_path}));
    grow("subtree{tree:'walk'}; walk = sequence(Path{into:'path'} log{message:{key:'path'}})");
    char text[] = "north";
    const bosk_value value = bosk_string(text);
    frames(1);
    const bosk_ticket first = world.ticket;
    OK(bosk_complete_with(world.forest, &first, BOSK_DONE, &value));
    frames(2);
    EXPECT_MESSAGE("north");
    text[0] = 'w';
    OK(bosk_post_completion_with(world.forest, &world.ticket, BOSK_DONE, &value));
    text[0] = 'f';
    OK(bosk_post_completion_with(world.forest, &first, BOSK_DONE, &value));
    frames(1);
    EXPECT_MESSAGE("worth");
    EXPECT_KEYS("{}");
}

WORLD_TEST(a_node_without_an_output_takes_no_value) {
    script("D", "w");
    begin("D", "D:w");
    const bosk_value value = bosk_integer(1);
    EXPECT_ERROR(bosk_complete_with(world.forest, &world.ticket, BOSK_DONE, &value),
                 BOSK_BAD_ARGUMENT, "needs a key parameter");
    OK(bosk_complete(world.forest, &world.ticket, BOSK_DONE));
}

WORLD_SUITE(vm_closing, the_bodys_result_stands_unless_the_clean_up_gives_error,
            ancestors_stay_open_and_the_aborter_waits,
            a_claim_holds_its_token_until_the_clean_up_ends, a_guard_chooses_again_afterwards,
            a_guard_that_opens_again_gets_its_branch_back,
            a_reactive_node_chooses_again_and_spends_no_cooldown,
            a_supervisor_that_interrupts_a_child_chooses_again,
            a_supervisor_is_called_as_soon_as_its_child_has_closed,
            clean_ups_run_from_the_inside_out_and_side_by_side,
            a_further_abort_neither_cuts_a_clean_up_short_nor_steps_it_twice,
            giving_up_waits_for_clean_ups_even_from_inside_one,
            a_clean_up_that_never_ends_is_cut_off_and_reported,
            pause_freezes_a_clean_up_and_stop_interrupts_it, an_action_can_answer_not_yet,
            an_action_in_the_trunk_is_not_stepped_again_once_it_is_aborted,
            an_action_that_never_lets_go_is_cut_off_and_reported, on_exit_hears_every_end_once,
            a_closing_branch_is_saved_and_hashed, a_closing_branch_goes_on_after_a_reload,
            a_reload_that_removes_the_aborter_lets_the_clean_up_end,
            a_body_that_a_reload_replaces_is_cleaned_up_after,
            the_account_tells_of_each_clean_up_that_an_edit_skips,
            a_completion_carries_a_value_to_the_nodes_own_key,
            a_node_without_an_output_takes_no_value)
