/* The decorators that decide whether their child may run. */
#include "support/world.h"

WORLD_TEST(force_changes_only_success_and_failure) {
    script("A", "fk");
    grow("{type:'loud'} sequence(force_success(A) force_failure(A))");
    EXPECT(">1 A:f A:k =s/1");
    script("A", "s");
    EXPECT(">2 A:s A:s =f/2");
}

WORLD_TEST(a_limit_counts_results_but_not_interrupts_until_a_reset) {
    script("A", "srf");
    grow("selector(limit{times:2}(A) B)");
    EXPECT("A:s | A:r");
    EXPECT_COMMAND(bosk_stop, "!A/stop");
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("A:f B:s | B:s | B:s");
    EXPECT_COMMAND(bosk_reset, "");
    EXPECT("A:s");
}

WORLD_TEST(once_is_skipped_or_remembers) {
    script("A", "kf");
    grow("{type:'loud'} selector(once(A) once{then:'remember'}(B))");
    EXPECT(">1 A:k B:s =s/1 | >2 A:f =s/2 | >3 =s/3");
}

WORLD_TEST(a_cooldown_passes_while_the_tree_is_elsewhere_but_not_while_paused) {
    grow("selector(cooldown{seconds:3}(A) sequence(B wait{seconds:4}))");
    EXPECT("A:s | B:s | - | - | - | - | A:s");
    EXPECT_COMMAND(bosk_pause, "");
    frames(9);
    EXPECT_COMMAND(bosk_play, "");
    EXPECT("B:s");
}

WORLD_TEST(what_starts_a_cooldown) {
    script("A", "r");
    grow("timeout{seconds:1}(cooldown{seconds:2}(A))");
    EXPECT("A:r | !A | - | A:r");
    EXPECT_COMMAND(bosk_destroy, "!A/destroy");
    script("B", "fs");
    grow("cooldown{seconds:2, after:'success'}(B)");
    EXPECT("B:f | B:s | - | B:f");
    EXPECT_COMMAND(bosk_destroy, "");
    script("C", "rs");
    grow("cooldown{seconds:3, after:'start'}(C)");
    EXPECT("C:r | C:s | - | C:r");
}

WORLD_TEST(chance_follows_its_odds) {
    grow("{keys:{n:{default:0}}} sequence(chance{probability:1}(succeed) "
         "inverter(chance{probability:0}(A)) "
         "chance{probability:0.25}(script{code:'n += 1'}))");
    ck_assert_ptr_null(strchr(frames(2000), 'A'));
    int64_t count;
    OK(bosk_get_integer(world.forest, world.tree, key("n"), &count));
    ck_assert(count > 420 && count < 580);
    EXPECT_REFUSAL("chance{probability:25}(A)", "not a percentage");
}

static bosk_board squad;

static bosk_tree enlist(const char *notation) {
    grow(notation);
    OK(bosk_attach(world.forest, world.tree, squad));
    return world.tree;
}

WORLD_TEST(claims_share_a_boards_tokens_and_always_give_them_back) {
    OK(bosk_board_create(world.forest, &squad));
    script("A", "r");
    script("B", "rre");
    bosk_tree first = enlist("claim{key:'board.slots', tokens:2}(A)");
    enlist("{loops:1} claim{key:'board.slots', tokens:2}(B)");
    enlist("selector(claim{key:'board.slots', tokens:2}(A#third) C)");
    EXPECT("A:r B:r C:s");
    settle(bosk_pause(world.forest, first));
    EXPECT("B:r C:s | B:e third:r");
    settle(bosk_destroy(world.forest, first));
    ck_assert_str_eq(keys_on(squad), "{'slots':1}");
    OK(bosk_attach(world.forest, world.tree, 0));
    EXPECT_COMMAND(bosk_stop, "!third/stop");
    ck_assert_str_eq(keys_on(squad), "{'slots':0}");
}

WORLD_TEST(a_claim_can_sleep_until_a_token_is_free) {
    OK(bosk_board_create(world.forest, &squad));
    script("A", "rrs");
    enlist("{loops:1} claim{key:'board.cover'}(A)");
    enlist("{loops:1} claim{key:'board.cover', wait:true}(B)");
    EXPECT("A:r | A:r");
    ck_assert(tree_info().asleep);
    EXPECT("A:s | B:s");
}

WORLD_TEST(a_claim_also_counts_among_one_trees_branches) {
    script("A", "rs");
    grow("parallel(claim{key:'voice'}(A) claim{key:'voice', wait:true}(B))");
    EXPECT("A:r | A:s B:s");
    EXPECT_KEYS("{'voice':0}");
}

WORLD_TEST(those_that_wait_for_a_token_take_turns_and_a_paused_one_holds_none_up) {
    OK(bosk_board_create(world.forest, &squad));
    enlist("claim{key:'board.n', wait:true}(sequence(A wait{seconds:1}))");
    bosk_tree second = enlist("claim{key:'board.n', wait:true}(sequence(B wait{seconds:1}))");
    enlist("claim{key:'board.n', wait:true}(sequence(C wait{seconds:1}))");
    EXPECT("A:s | B:s | C:s | - | A:s | B:s | C:s | - | A:s");
    settle(bosk_pause(world.forest, second));
    ck_assert_ptr_null(strchr(frames(2), 'B'));
    const char *trace = frames(8);
    ck_assert(strchr(trace, 'A') && strchr(trace, 'C'));
    settle(bosk_play(world.forest, second));
    ck_assert_ptr_nonnull(strchr(frames(10), 'B'));
    settle(bosk_stop(world.forest, BOSK_ALL_TREES));
    ck_assert_str_eq(keys_on(squad), "{'n':0}");
}

WORLD_TEST(without_a_board_a_tree_counts_its_own_claims) {
    script("A", "rs");
    grow("parallel(claim{key:'board.n'}(A) claim{key:'board.n', wait:true}(B))");
    EXPECT("A:r | A:s B:s | A:r");
    OK(bosk_board_create(world.forest, &squad));
    set_keys_on(squad, "{n:1}");
    OK(bosk_attach(world.forest, world.tree, squad));
    EXPECT_COMMAND(bosk_stop, "!A/stop");
    ck_assert_str_eq(keys_on(squad), "{'n':1}");
}

WORLD_SUITE(nodes_gate, force_changes_only_success_and_failure,
            a_limit_counts_results_but_not_interrupts_until_a_reset, once_is_skipped_or_remembers,
            a_cooldown_passes_while_the_tree_is_elsewhere_but_not_while_paused,
            what_starts_a_cooldown, chance_follows_its_odds,
            claims_share_a_boards_tokens_and_always_give_them_back,
            a_claim_can_sleep_until_a_token_is_free, a_claim_also_counts_among_one_trees_branches,
            those_that_wait_for_a_token_take_turns_and_a_paused_one_holds_none_up,
            without_a_board_a_tree_counts_its_own_claims)
