/* Reading, writing and listing keys, on trees and on shared boards. */
#include "support/world.h"

#include <stdio.h>

static bosk_board new_board(void) {
    bosk_board board;
    OK(bosk_board_create(world.forest, &board));
    return board;
}

WORLD_TEST(every_type_survives_json_on_every_kind_of_board) {
    static const char json[] =
        "{'b':true,'i':{'integer':'-9223372036854775807'},'n':0.30000000000000004,"
        "'s':'é','v':{'vector':[0.1,-2,'inf']},'h':{'handle':'0xffffffffffffffff'},"
        "'l':[1,[null,'x'],{'number':'-inf'}]}";
    grow("condition{if:'b && i && n && s'}");
    const bosk_board boards[] = {world.tree, new_board(), BOSK_FOREST_BOARD};
    for (size_t i = 0; i < 3; i++) {
        set_keys_on(boards[i], json);
        ck_assert_str_eq(keys_on(boards[i]), json);
        ck_assert(bosk_has(world.forest, boards[i], key("v")));
        OK(bosk_remove(world.forest, boards[i], key("v")));
        ck_assert(!bosk_has(world.forest, boards[i], key("v")));
        bosk_key keys[2];
        uint32_t count;
        OK(bosk_list_keys(world.forest, boards[i], keys, 2, &count));
        ck_assert_uint_eq(count, 6);
        ck_assert_str_eq(bosk_key_name(world.forest, keys[1]), "i");
        OK(bosk_clear(world.forest, boards[i]));
        ck_assert_str_eq(keys_on(boards[i]), "{}");
    }
}

WORLD_TEST(typed_getters_report_a_mismatch) {
    grow("A");
    set_keys("{whole:2, half:0.5, word:'3'}");
    double number;
    int64_t integer;
    const char *text;
    OK(bosk_get_number(world.forest, world.tree, key("whole"), &number));
    ck_assert_double_eq(number, 2);
    OK(bosk_get_string(world.forest, world.tree, key("word"), &text));
    ck_assert_str_eq(text, "3");
    EXPECT_ERROR(bosk_get_integer(world.forest, world.tree, key("half"), &integer), BOSK_WRONG_TYPE,
                 "key \"half\" holds 0.5, not an integer");
    EXPECT_ERROR(bosk_get_number(world.forest, world.tree, key("word"), &number), BOSK_WRONG_TYPE,
                 "the string \"3\"");
    EXPECT_ERROR(bosk_get_number(world.forest, world.tree, key("other"), &number), BOSK_NOT_SET,
                 "\"other\" is not set");
    ck_assert_double_eq(number, 0);
    bosk_value value;
    OK(bosk_get_named(world.forest, world.tree, "never seen", &value));
    ck_assert_uint_eq(value.type, BOSK_NULL);
}

WORLD_TEST(bad_handles_keys_and_values_are_refused) {
    grow("condition{if:'hp'}");
    bosk_board gone = new_board();
    OK(bosk_board_destroy(world.forest, gone));
    new_board();
    bosk_value value = bosk_string("\xFF");
    EXPECT_ERROR(bosk_set(world.forest, world.tree, key("hp"), &value), BOSK_BAD_ARGUMENT,
                 "not valid UTF-8");
    EXPECT_ERROR(bosk_set(world.forest, world.tree, key("hp"), NULL), BOSK_BAD_ARGUMENT, "NULL");
    EXPECT_ERROR(bosk_set_number(world.forest, gone, key("hp"), 1), BOSK_STALE, "not a live board");
    EXPECT_ERROR(bosk_set_number(world.forest, world.tree, 0, 1), BOSK_BAD_ARGUMENT, "not a key");
    EXPECT_ERROR(bosk_get(world.forest, world.tree, 9999, &value), BOSK_BAD_ARGUMENT, "not a key");
    EXPECT_ERROR(bosk_set_named(world.forest, world.tree, "@", &value), BOSK_BAD_ARGUMENT,
                 "not a name");
    EXPECT_ERROR(bosk_attach(world.forest, world.tree, gone), BOSK_STALE, "not a live board");
    EXPECT_ERROR(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.board = gone}, NULL),
                 BOSK_STALE, "board");
    ck_assert_int_eq(bosk_clear(world.forest, gone), BOSK_STALE);
}

WORLD_TEST(declared_keys_have_types_and_defaults_and_trees_share_none) {
    grow("{keys:{hp:{type:'number', default:10}, post:{type:'vector', default:[1,2,3]}, "
         "name:{default:'Ada'}}} A");
    bosk_tree other = spawn();
    set_keys("{hp:'7', name:'Bo'}");
    EXPECT_KEYS("{'hp':7,'post':{'vector':[1,2,3]},'name':'Bo'}");
    ck_assert_str_eq(keys_on(other), "{'hp':10,'post':{'vector':[1,2,3]},'name':'Ada'}");
    static const char half_bad[] = "{\"name\":\"Cy\",\"hp\":\"lots\"}";
    EXPECT_ERROR(bosk_board_from_json(world.forest, world.tree, half_bad, sizeof half_bad),
                 BOSK_WRONG_TYPE, "key \"hp\" holds a number, and cannot take the string \"lots\"");
    EXPECT_COMMAND(bosk_reset, "");
    EXPECT_KEYS("{'hp':7,'post':{'vector':[1,2,3]},'name':'Bo'}");

    EXPECT_REFUSAL("{keys:{hp:{type:'integer', default:0.5}}} A",
                   "key \"hp\": it must be an integer, not 0.5");
    EXPECT_REFUSAL("{keys:{hp:{type:'float'}}} A", "must be one of any, boolean");
    EXPECT_REFUSAL("{keys:{hp:10}} A", "a first value is written as");
    EXPECT_REFUSAL("{keys:{hp:{}, hp:{}}} A", "declared twice");
    EXPECT_REFUSAL("{keys:{'board.hp':{}}} A", "without a prefix");
}

WORLD_TEST(a_key_can_be_set_from_part_of_itself) {
    grow("A");
    set_keys("{l:['a long first item', ['inner']]}");
    bosk_value list;
    OK(bosk_get(world.forest, world.tree, key("l"), &list));
    const bosk_value swapped[] = {list.items[1], list.items[0]};
    list = bosk_list(swapped, 2);
    OK(bosk_set(world.forest, world.tree, key("l"), &list));
    EXPECT_KEYS("{'l':[['inner'],'a long first item']}");
}

WORLD_TEST(shared_keys_are_seen_at_once_and_only_by_those_who_share) {
    bosk_board squad = new_board();
    grow("{keys:{cover:{scope:'board', default:0}, total:{scope:'forest', type:'integer', "
         "default:0}}} "
         "sequence(script{code:'total += 1'} condition{if:'cover == 0'} script{code:'board.cover "
         "+= 1'} A)");
    OK(bosk_attach(world.forest, world.tree, squad));
    OK(bosk_attach(world.forest, spawn(), squad));
    bosk_tree loner = spawn();
    EXPECT("A:s A:s");
    ck_assert_str_eq(keys_on(squad), "{'cover':1}");
    ck_assert_str_eq(keys_on(loner), "{'cover':1}");
    EXPECT_KEYS("{}");
    set_keys("{cover:5, 'board.other':1, 'forest.more':2}");
    ck_assert_str_eq(keys_on(squad), "{'cover':5,'other':1}");
    ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{'total':3,'more':2}");
    OK(bosk_board_destroy(world.forest, squad));
    ck_assert_uint_eq(tree_info().board, 0);
    EXPECT_KEYS("{'cover':0}");
    EXPECT_ERROR(try_load("{keys:{total:{scope:'forest', type:'string'}}} A"), BOSK_WRONG_TYPE,
                 "is declared as a string, but is already an integer");
}

static bosk_answer count_everywhere(bosk_context *context) {
    static const char *const names[] = {"node.n", "n", "@n"};
    char counts[32] = "";
    for (size_t i = 0; i < 3; i++) {
        bosk_value value = bosk_integer(bosk_read(context, key(names[i]))->integer + 1);
        bosk_write(context, key(names[i]), &value);
        snprintf(counts + strlen(counts), 8, "%d ", (int)value.integer);
    }
    bosk_value message = bosk_string(counts);
    bosk_log(context, &message);
    return BOSK_DONE;
}

WORLD_TEST(a_hook_can_reach_the_scopes_of_its_node_its_subtree_and_its_tree) {
    OK(bosk_register_action(world.forest, "Count", count_everywhere));
    grow("sequence(subtree{tree:'two'} subtree{tree:'two'}); two = sequence(Count Count)");
    frames(2);
    const char *const expected[] = {"1 1 1 ", "1 2 2 ", "1 1 3 ", "1 2 4 ", "2 3 5 "};
    for (size_t i = 0; i < 5; i++)
        ck_assert_str_eq(next_message(), expected[i]);
    EXPECT_KEYS("{'n':8}");
}

static bosk_answer double_it(bosk_context *context) {
    bosk_value doubled = bosk_number(2 * context->params[0].number);
    return bosk_output(context, 1, &doubled) == BOSK_ERROR ? BOSK_ERROR : BOSK_DONE;
}

WORLD_TEST(any_parameter_can_come_from_a_key_or_an_expression) {
    static const bosk_param_def params[] = {
        {"of", .type = BOSK_NUMBER, .default_value = {.number = 50}},
        {"into", .type = BOSK_KEY, .flags = BOSK_OUTPUT},
    };
    OK(bosk_register(world.forest, &(bosk_type_def){"Double", .params = params, .param_count = 2,
                                                    .on_step = double_it}));
    script("A", "d");
    grow("{type:'loud'} sequence(Double Double{of:{key:'x'}, into:'a'} Double{of:{expr:'a + 1'}, "
         "into:{expr:'`b` .. a / a'}} "
         "A{policy:{key:'mood'}})");
    EXPECT(">1 A:d =s/1");
    EXPECT_KEYS("{'a':100,'b1.000000':202}");
    set_keys("{x:1, mood:'failure'}");
    EXPECT(">2 A:d =f/2");
    EXPECT_KEYS("{'x':1,'a':2,'mood':'failure','b1.000000':6}");
    set_keys("{x:'far'}");
    EXPECT(">3 =e/3");
    EXPECT_MESSAGE(
        "node 3 \"Double\": parameter \"of\": it must be a number, not the string \"far\"");
    EXPECT_REFUSAL("Double{of:{expr:'1 +'}}", "parameter \"of\": column 4");
    EXPECT_REFUSAL("Double{into:3}", "must be the name of a key");
    EXPECT_REFUSAL("guard{if:'1', abort:{key:'k'}}(A)", "shapes the tree");
}

WORLD_TEST(a_run_whose_parameter_goes_bad_hears_that_it_has_ended) {
    script("A", "r");
    grow("{type:'loud'} A{policy:{key:'mood'}}");
    EXPECT(">1 A:r");
    set_keys("{mood:3}");
    EXPECT("!A =e/1 | >2 =e/2");
}

WORLD_TEST(a_tree_can_be_ticked_against_a_board) {
    bosk_board board = new_board();
    bosk_answer result;
    grow("B");
    grow("{loops:1, keys:{limit:{default:2}}} sequence(condition{if:'n < limit'} wait{seconds:1} A "
         "script{code:'n += 1'})");
    set_keys_on(board, "{n:1}");
    ck_assert_str_eq(settle(bosk_tick(world.forest, world.tree, board, 0, &result)), "");
    ck_assert_uint_eq(result, BOSK_RUNNING);
    ck_assert_str_eq(settle(bosk_tick(world.forest, world.tree, board, 0.5, &result)), "");
    ck_assert_uint_eq(result, BOSK_RUNNING);
    ck_assert_str_eq(settle(bosk_tick(world.forest, world.tree, board, 0.5, &result)), "A:s");
    ck_assert_uint_eq(result, BOSK_SUCCESS);
    ck_assert_str_eq(keys_on(board), "{'n':2,'limit':2}");
    settle(bosk_tick(world.forest, world.tree, board, 0, &result));
    ck_assert_uint_eq(result, BOSK_FAILURE);
    EXPECT_ERROR(bosk_tick(world.forest, world.tree, 0, -1, &result), BOSK_BAD_ARGUMENT, "delta");
    EXPECT("B:s");
}

WORLD_TEST(steady_play_with_keys_text_and_signals_allocates_nothing) {
    bosk_board squad = new_board();
    OK(try_load(
        "{keys:{n:{default:0}}} selector(guard{if:'board.alarm', abort:'both'}(run_forever) "
        "sequence("
        "script{code:'n += 1; name := `guard ` .. n % 10; l := [name, n]'} clear{key:'name'} "
        "send_signal{signal:'hello', value:{key:'l'}} wait_signal{signal:'hello', "
        "into:'heard'}))"));
    for (int i = 0; i < 10; i++)
        OK(bosk_spawn(world.forest, world.blueprint, &(bosk_tree_def){.board = squad},
                      &world.tree));
    long before = 0;
    for (int frame = 0; frame < 60; frame++) {
        before = frame == 20 ? world.heap.allocations : before;
        OK(bosk_set_boolean(world.forest, squad, key("alarm"), frame % 7 == 6));
        if (frame % 9 == 0)
            OK(bosk_respawn(world.forest, world.tree, 0));
        frames(1);
        OK(world.status);
    }
    ck_assert_int_eq(world.heap.allocations, before);
    ASSERT_CONTAINS(keys_on(bosk_next_tree(world.forest, 0)), "'heard':['guard ");
}

WORLD_TEST(bad_json_names_the_key_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"[1]", "a blackboard is an object, not a list"},
        {"{\"a\":1,\"a\":2}", "key \"a\": it is given twice"},
        {"{\"a\":1,\"\":2}", "not a name for a key"},
        {"{\"a\":1,\"b\":{\"x\":1}}", "key \"b\": an object must have one member"},
        {"{\"a\":{\"vector\":[1,2]}}", "a list is not a vector"},
    };
    for (size_t i = 0; i < 5; i++) {
        EXPECT_ERROR(bosk_board_from_json(world.forest, BOSK_FOREST_BOARD, cases[i][0],
                                          (uint32_t)strlen(cases[i][0])),
                     BOSK_BAD_FILE, cases[i][1]);
        ck_assert_str_eq(keys_on(BOSK_FOREST_BOARD), "{}");
    }
}

WORLD_TEST(a_tick_reaches_board_keys_and_is_refused_whole) {
    bosk_board board = new_board();
    bosk_answer result;
    grow("{keys:{hp:{type:'integer'}}} script{code:'board.n += 1; gone := null'}");
    set_keys_on(board, "{n:1, gone:1}");
    for (int i = 0; i < 3; i++)
        OK(bosk_tick(world.forest, world.tree, board, 0, &result));
    ck_assert_str_eq(keys_on(board), "{'n':4}");
    ck_assert_uint_eq(tree_info().board, 0);
    set_keys_on(board, "{n:9, hp:'x'}");
    EXPECT_ERROR(bosk_tick(world.forest, world.tree, board, 0, &result), BOSK_WRONG_TYPE, "\"hp\"");
    EXPECT_KEYS("{'n':3}");
}

WORLD_SUITE(blackboard_access, every_type_survives_json_on_every_kind_of_board,
            typed_getters_report_a_mismatch, bad_handles_keys_and_values_are_refused,
            declared_keys_have_types_and_defaults_and_trees_share_none,
            a_key_can_be_set_from_part_of_itself,
            shared_keys_are_seen_at_once_and_only_by_those_who_share,
            a_hook_can_reach_the_scopes_of_its_node_its_subtree_and_its_tree,
            any_parameter_can_come_from_a_key_or_an_expression,
            a_run_whose_parameter_goes_bad_hears_that_it_has_ended,
            a_tree_can_be_ticked_against_a_board,
            steady_play_with_keys_text_and_signals_allocates_nothing,
            bad_json_names_the_key_and_changes_nothing,
            a_tick_reaches_board_keys_and_is_refused_whole)
