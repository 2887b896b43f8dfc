/* What a patch does to a saved game. Most cases are tried as a restore and as a reload, which must
 * agree. */
#include "support/notation.h"
#include "support/saving.h"

#include <stdlib.h>

enum way {
    BY_RESTORE,
    BY_RELOAD,
    WAY_COUNT
};

/* Runs a test's body once for each way of patching. */
#define PATCH_TEST(name) \
    static void name##_by(enum way way); \
    WORLD_TEST(name) { \
        for (enum way way = BY_RESTORE; way < WAY_COUNT; way++) { \
            name##_by(way); \
            reopen_world(); \
        } \
    } \
    static void name##_by(enum way way)

/* Patches the world's blueprint, and returns the trace of the hooks. */
static const char *try_patch(enum way way, const char *notation) {
    if (way == BY_RELOAD)
        return settle(try_reload(world.blueprint, notation));
    const bosk_tree tree = world.tree;
    save(BOSK_ALL_TREES);
    const char *trace = settle(bosk_restore(start_anew(notation)));
    world.tree = tree;
    return trace;
}

#define PATCH(notation, expected_account) \
    do { \
        try_patch(way, notation); \
        OK(world.status); \
        ck_assert_str_eq(account(), expected_account); \
    } while (0)

/* Plays a frame of one tree, patches it, and returns the next frame. */
static const char *frame_after(enum way way, const char *before, const char *after) {
    reopen_world();
    grow(before);
    frames(1);
    try_patch(way, after);
    OK(world.status);
    return frames(1);
}

PATCH_TEST(a_harmless_edit_does_not_pay_a_reward_twice) {
    static const char *const edits[][2] = {
        {"once(A)", "once#reward(A)"},
        {"once(A)", "force_success(once(A))"},
        {"once(A)", "once(inverter(inverter(A)))"},
        {"once(sequence(wait{seconds:0} A))", "G(once(sequence(B wait{seconds:0} A)))"},
        {"once(A{policy:'success'})", "once(A{policy:'failure'})"},
        {"sequence(X once(A) Y)", "sequence(X selector(Y once(A)))"},
        {"subtree{tree:'q'}; q = once(A)", "G(subtree{tree:'q'}); q = once(A)"},
        {"sequence(X once(A))", "sequence(X subtree{tree:'q'}); q = once(A)"},
        {"sequence(X subtree{tree:'q'}); q = once(A)", "sequence(X once(A))"},
        {"sequence(once(A) X once(A))", "sequence(once#first(A) X G(once(A)))"},
    };
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        const char *trace = frame_after(way, edits[i][0], edits[i][1]);
        ck_assert_msg(!strstr(trace, "A:") && !*account(), "%s gives %s", edits[i][1], trace);
    }
}

PATCH_TEST(state_does_not_land_on_another_node) {
    ck_assert_str_eq(frame_after(way, "sequence(once(A) once(B))", "sequence(once(B) once(C))"),
                     "C:s");
    ck_assert_str_eq(account(), "state:once");
    ck_assert_str_eq(frame_after(way, "once(A)", "once(B)"), "B:s");
    ck_assert_str_eq(frame_after(way, "once#easter(A)", "once#winter(A)"), "A:s");
    ck_assert_str_eq(account(), "state:easter");
    ck_assert_str_eq(
        frame_after(way, "subtree{tree:'a'}; a = once(A)", "subtree{tree:'b'}; b = once(A)"),
        "A:s");
    ck_assert_str_eq(
        frame_after(way, "sequence(wait{seconds:9} A)", "sequence(X wait{seconds:5} B)"), "X:s");
    ck_assert_str_eq(account(), "restarts:sequence ends:wait");
    /* Nothing tells which of two twins is left. */
    ck_assert_str_eq(frame_after(way, "selector(once(A) once(A))", "selector(once(A))"), "A:s");
}

PATCH_TEST(a_node_that_is_retuned_to_anothers_numbers_keeps_its_own_state) {
    grow("selector(guard{if:'wolves'}(once(script{code:'gold += 50'})) "
         "guard{if:'dragon'}(once(script{code:'gold += 100'})))");
    set_keys("{gold:0, dragon:true}");
    frames(2);
    PATCH("selector(guard{if:'wolves'}(once(script{code:'gold += 100'})) "
          "guard{if:'dragon'}(once(script{code:'gold += 200'})))",
          "");
    frames(2);
    set_keys("{wolves:true}");
    frames(2);
    EXPECT_KEYS("{'wolves':true,'gold':200,'dragon':true}");
    ck_assert_str_eq(frame_after(way, "sequence(wait{seconds:1} A wait{seconds:5} B)",
                                 "sequence(wait{seconds:9} A wait{seconds:1} B)"),
                     "A:s");
}

PATCH_TEST(steps_that_a_patch_repeats_or_passes_over_are_in_the_account) {
    frame_after(way, "sequence(A wait{seconds:9} B)", "sequence(B wait{seconds:9} A)");
    ck_assert_str_eq(account(), "ends:B restarts:A");
    ck_assert_str_eq(
        frame_after(way, "sequence(A wait_until{if:'dor'})", "sequence(A wait_until{if:'door'})"),
        "-");
    ck_assert_str_eq(frame_after(way, "sequence(A wait{seconds:9})",
                                 "sequence(A sequence(B G(wait{seconds:9})))"),
                     "B:s G:s");
}

PATCH_TEST(a_subtree_that_is_passed_other_words_is_another) {
    ck_assert_str_eq(
        frame_after(way, "subtree{tree:'t'}{foe:'wolf', n:1}; t = {keys:{foe:{}, n:{}}} once(A)",
                    "subtree{tree:'t'}{foe:'wolf', n:2}; t = {keys:{foe:{}, n:{}}} once(A)"),
        "-");
    ck_assert_str_eq(frame_after(way, "subtree{tree:'t'}{foe:'wolf'}; t = {keys:{foe:{}}} once(A)",
                                 "subtree{tree:'t'}{foe:'dragon'}; t = {keys:{foe:{}}} once(A)"),
                     "A:s");
}

#define PAY(key) "guard{if:'!" key "'}(sequence(A script{code:'" key " := true'}))"

PATCH_TEST(a_key_follows_its_nodes_into_a_subtree_or_under_a_prefix) {
    static const char *const edits[][2] = {
        {PAY("paid"), "subtree{tree:'t'}; t = " PAY("paid")},
        {"subtree{tree:'t'}; t = " PAY("paid"), PAY("paid")},
        {"subtree{tree:'t', share:true}; t = " PAY("paid"), "subtree{tree:'t'}; t = " PAY("paid")},
        {PAY("paid"), PAY("forest.paid")},
    };
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++)
        ck_assert_str_eq(frame_after(way, edits[i][0], edits[i][1]), "-");
    frame_after(way, "subtree{tree:'t'}; t = " PAY("paid"), "subtree{tree:'t'}; t = " PAY("done"));
    ck_assert_str_eq(account(), "key:paid");
}

PATCH_TEST(a_claim_whose_key_moves_gives_its_token_back_and_takes_another) {
    script("A", "r");
    grow("{keys:{door:{scope:'forest'}}} claim{key:'door', wait:true}(A)");
    EXPECT("A:r");
    PATCH("{keys:{door:{}}} claim{key:'door', wait:true}(A)", "restarts:claim restarts:A");
    script("A", "r");
    EXPECT("A:r");
    EXPECT_KEYS("{'door':1}");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'door':0}");
}

PATCH_TEST(a_claim_that_may_no_longer_wait_fails) {
    grow("selector(claim{key:'forest.door', tokens:0, wait:true}(A) B)");
    EXPECT("-");
    PATCH("selector(claim{key:'forest.door', tokens:0}(A) B)", "");
    EXPECT("B:s");
}

PATCH_TEST(a_retuned_wait_goes_on_between_new_steps) {
    grow("sequence(wait{seconds:2} A wait{seconds:2} B)");
    EXPECT("-");
    PATCH("sequence(C wait{seconds:7} A wait{seconds:2} B D)", "");
    EXPECT("- | A:s | - | B:s D:s");
}

PATCH_TEST(a_wrapped_child_keeps_its_place_in_its_parent) {
    script("B", "f");
    grow("memory_sequence(A B C)");
    EXPECT("A:s B:f");
    PATCH("memory_sequence(A G(B) C)", "");
    script("B", "s");
    EXPECT("G:s B:s G=s C:s");
}

PATCH_TEST(for_each_follows_its_items) {
    grow("{loops:1} for_each{items:[1,2,3,4], into:'it'}(script{code:'seen := number(seen, 0) * 10 "
         "+ it'})");
    frames(2);
    PATCH("{loops:1} for_each{items:[2,5,3,4], into:'it'}(script{code:'seen := number(seen, 0) * "
          "10 + it'})",
          "");
    frames(9);
    EXPECT_KEYS("{'it':4,'seen':12534}");
}

PATCH_TEST(a_key_that_nothing_wrote_follows_its_default) {
    bosk_board board;
    grow("{keys:{a:{default:1}, b:{default:1}, f:{scope:'forest', default:1}, g:{scope:'forest', "
         "default:1},"
         "s:{scope:'board', default:1}}} A");
    OK(bosk_board_create(world.forest, &board));
    OK(bosk_attach(world.forest, world.tree, board));
    set_keys("{b:1, g:1}");
    PATCH("{keys:{a:{default:2}, b:{default:2}, f:{scope:'forest', type:'string', default:'two'},"
          "g:{scope:'forest', default:2}, s:{scope:'board', default:2}}} A",
          "");
    EXPECT_KEYS("{'a':2,'b':1}");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'f':'two','g':1}");
    ck_assert_str_eq(keys_on(board), "{'s':2}");
}

PATCH_TEST(a_value_follows_its_key_into_another_type_or_scope) {
    grow("{keys:{up:{}, down:{scope:'forest'}, n:{scope:'forest', type:'integer'}}} "
         "subtree{tree:'t'}; t = {keys:{inner:{}}} script{code:'inner := 4'}");
    set_keys("{up:1, down:2, n:3}");
    frames(1);
    PATCH("{keys:{up:{scope:'forest'}, down:{}, n:{scope:'forest', type:'number'}}} "
          "subtree{tree:'t'}; t = {keys:{inner:{scope:'tree'}}} script{code:'inner := 4'}",
          "");
    EXPECT_KEYS("{'down':2,'inner':4}");
    bosk_value value;
    OK(bosk_get_named(world.forest, BOSK_FOREST_BOARD, "up", &value));
    ck_assert_int_eq(value.integer, 1);
    OK(bosk_get_named(world.forest, BOSK_FOREST_BOARD, "n", &value));
    ck_assert(value.type == BOSK_NUMBER && value.number == 3);
}

PATCH_TEST(values_that_cannot_share_one_key_are_refused_by_name) {
    grow("{keys:{gold:{}}} A");
    set_keys("{gold:1}");
    set_keys_on(spawn(), "{gold:2}");
    try_patch(way, "{keys:{gold:{scope:'forest'}}} A");
    EXPECT_ERROR(world.status, BOSK_WRONG_TYPE, "key \"gold\" holds 2, but is to share a scope");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{}");
}

PATCH_TEST(a_private_key_goes_with_its_subtree) {
    grow("subtree{tree:'wolves'}; wolves = {keys:{kills:{default:0}}} script{code:'kills += 1'}");
    frames(1);
    PATCH("subtree{tree:'dragon'}; dragon = {keys:{kills:{default:0}}} copy{from:'kills', "
          "to:'@seen'}",
          "key:kills");
    frames(1);
    EXPECT_KEYS("{'seen':0}");
}

WORLD_TEST(the_host_can_supply_or_drop_the_values_that_are_refused) {
    grow("{keys:{mood:{scope:'forest'}}} A");
    set_keys("{hp:'full', ammo:'lots', mood:'grim'}");
    const bosk_tree tree = world.tree;
    save(BOSK_ALL_TREES);
    bosk_snapshot *snapshot =
        start_anew("{keys:{hp:{type:'integer'}, ammo:{type:'integer', default:6},"
                   "mood:{scope:'forest', type:'integer', default:0}}} A");
    OK(bosk_account_for_restore(snapshot));
    ck_assert_str_eq(account(), "refused:mood refused:hp refused:ammo");
    uint32_t count;
    const bosk_loss *losses = bosk_get_account(world.forest, &count);
    ck_assert(losses[0].owner == BOSK_FOREST_BOARD && losses[1].owner == tree);
    ck_assert_str_eq(losses[1].value.string, "full");
    ck_assert_uint_eq(bosk_next_tree(world.forest, 0), 0);
    EXPECT_ERROR(bosk_restore(snapshot), BOSK_WRONG_TYPE, "key \"mood\" holds the string \"grim\"");

    const bosk_value hundred = bosk_integer(100);
    EXPECT_ERROR(bosk_replace_saved_key(snapshot, 0, "amno", NULL), BOSK_BAD_ARGUMENT, "\"ammo\"");
    OK(bosk_replace_saved_key(snapshot, tree, "hp", &hundred));
    OK(bosk_replace_saved_key(snapshot, 0, "ammo", NULL));
    OK(bosk_replace_saved_key(snapshot, BOSK_FOREST_BOARD, "mood", NULL));
    EXPECT_RESTORE(snapshot, "");
    EXPECT_KEYS("{'hp':100,'ammo':6}");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'mood':0}");
}

WORLD_TEST(the_account_of_a_reload_can_be_had_first) {
    script("B", "r");
    grow("sequence(once(A) B)");
    set_keys("{hp:'full'}");
    EXPECT("A:s B:r");
    const uint64_t hash = hash_of(BOSK_ALL_TREES);
    char *file = expand_notation("{keys:{hp:{type:'integer'}}} sequence(C)");
    bosk_draft *draft = bosk_draft_create(world.forest);
    OK(bosk_draft_read(draft, file, (uint32_t)strlen(file), NULL));
    free(file);
    OK(bosk_account_for_reload(draft, NULL, world.blueprint));
    ck_assert_str_eq(account(), "refused:hp restarts:sequence state:once ends:B");
    ck_assert_uint_eq(hash_of(BOSK_ALL_TREES), hash);
    EXPECT("B:r");
}

static const char HAUL[] = "{keys:{busy:{scope:'forest', default:0}, load:{default:0}}} "
                           "subtree{tree:'haul'}{mine:{key:'load'}};"
                           "haul = sequence(script{code:'forest.busy += 1; mine := 1'} "
                           "afterwards{on_interrupt:'forest.busy -= 1; mine := 0'}(G(A)))";

PATCH_TEST(a_run_that_a_patch_ends_is_cleaned_up) {
    script("A", "r");
    grow(HAUL);
    EXPECT("G:s A:r");
    ck_assert_str_eq(try_patch(way, "B"), "!A !G");
    ck_assert_str_eq(account(), "ends:subtree ends:sequence ends:afterwards ends:G ends:A");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'busy':0}");
    EXPECT_KEYS("{'load':0}");
    EXPECT("B:s");
}

WORLD_TEST(the_nodes_of_an_old_tree_live_just_long_enough_to_be_interrupted) {
    script("A", "r");
    grow("Alive#old(A)");
    frames(1);
    save(world.tree);
    bosk_snapshot *snapshot = start_anew("Alive#new(B)");
    for (int round = 0; round < 3; round++) {
        snapshot->trees->tree = 0;
        EXPECT_RESTORE(snapshot, "new:old !A !old del:old new:new");
        ck_assert_uint_eq(tree_info().blueprint, world.blueprint);
        EXPECT_COMMAND(bosk_destroy, "del:new");
    }
    OK(bosk_blueprint_destroy(world.forest, world.blueprint));
}

static bosk_answer go_on(bosk_context *context) {
    (void)context;
    return BOSK_REPEAT;
}

WORLD_TEST(a_type_that_is_gone_does_not_stop_the_clean_up_around_it) {
    OK(bosk_register_action(world.forest, "Retired", go_on));
    grow("G(Retired)");
    EXPECT("G:s");
    save(BOSK_ALL_TREES);
    EXPECT_RESTORE(start_anew("B"), "!G");
    EXPECT("B:s");
}

WORLD_TEST(the_account_says_when_an_old_tree_cannot_be_cleaned_up) {
    static const bosk_param_def speed[] = {
        {"speed", "", .type = BOSK_NUMBER, .flags = BOSK_REQUIRED}};
    OK(bosk_register_action(world.forest, "Walk", go_on));
    grow("G(Walk)");
    EXPECT("G:s");
    save(BOSK_ALL_TREES);
    bosk_snapshot *snapshot = start_anew("B");
    OK(bosk_register(world.forest, &(bosk_type_def){"Walk", "", speed, 1, .on_step = go_on}));
    EXPECT_RESTORE(snapshot, "");
    uint32_t count;
    ASSERT_CONTAINS(bosk_get_account(world.forest, &count)->message, "\"speed\" is missing");
}

/* Release 0.1.0 saved this tree after three frames, with a key that had been set and removed. */
static const char RELEASED_TREE[] =
    "{keys:{gold:{default:0}, speed:{default:3}}} sequence(once(script{code:'gold += 100'}) "
    "once#gift(script{code:'gold += 1'}) subtree{tree:'job'}); job = {keys:{n:{default:0}}} "
    "claim{key:'forest.door'}(for_each{items:[1,2,3], into:'n'}(sequence(wait{seconds:1} "
    "copy{from:'n', to:'@last'})))";
static const char RELEASED_SAVE[] =
#include "snapshot/version_1_patched.inc"
    ;

WORLD_TEST(a_snapshot_of_version_1_goes_through_a_patch) {
    take_saved(RELEASED_SAVE);
    EXPECT_RESTORE(start_anew(RELEASED_TREE), "");
    frames(3);
    EXPECT_KEYS("{'gold':101,'speed':3,'last':3}");

    EXPECT_RESTORE(
        start_anew(
            "{keys:{gold:{default:0}, speed:{default:30}}} G(sequence(once#pay(script{code:'gold "
            "+= 150'}) "
            "inverter(inverter(once#gift(script{code:'gold += 1'}))) subtree#work{tree:'job'})); "
            "job = {keys:{n:{default:0}}} claim{key:'forest.door'}(for_each{items:[1,2,3], "
            "into:'n'}("
            "sequence(wait{seconds:1} copy{from:'n', to:'@last'})))"),
        "");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'door':0}");
    EXPECT("G:s");
    EXPECT_KEYS("{'gold':101,'speed':30,'last':1}");
}

WORLD_SUITE(snapshot_patch, a_harmless_edit_does_not_pay_a_reward_twice,
            state_does_not_land_on_another_node, a_retuned_wait_goes_on_between_new_steps,
            a_node_that_is_retuned_to_anothers_numbers_keeps_its_own_state,
            steps_that_a_patch_repeats_or_passes_over_are_in_the_account,
            a_subtree_that_is_passed_other_words_is_another,
            a_key_follows_its_nodes_into_a_subtree_or_under_a_prefix,
            a_claim_whose_key_moves_gives_its_token_back_and_takes_another,
            a_claim_that_may_no_longer_wait_fails, a_wrapped_child_keeps_its_place_in_its_parent,
            for_each_follows_its_items, a_key_that_nothing_wrote_follows_its_default,
            a_value_follows_its_key_into_another_type_or_scope,
            values_that_cannot_share_one_key_are_refused_by_name,
            a_private_key_goes_with_its_subtree,
            the_host_can_supply_or_drop_the_values_that_are_refused,
            the_account_of_a_reload_can_be_had_first, a_run_that_a_patch_ends_is_cleaned_up,
            the_nodes_of_an_old_tree_live_just_long_enough_to_be_interrupted,
            a_type_that_is_gone_does_not_stop_the_clean_up_around_it,
            the_account_says_when_an_old_tree_cannot_be_cleaned_up,
            a_snapshot_of_version_1_goes_through_a_patch)
