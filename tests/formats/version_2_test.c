/* What version 2 has for editors, and upgrading a file to it. */
#include "support/checking.h"

#include <stdio.h>

#define TREE(root) "{bosk:2, keys:{k:{}, v:{type:'vector'}}, trees:{t:{root:" root "}}}"
#define OF(type, children) "{type:'" type "', children:[" children "]}"
#define WITH(type, params, children) \
    "{type:'" type "', params:{" params "}, children:[" children "]}"
#define OFF(type) "{type:'" type "', disabled:true}"

static void grow_from(const char *notation) {
    OK(load_text(json_of(notation)));
    world.tree = spawn();
}

WORLD_TEST(a_disabled_node_is_skipped_and_nothing_in_it_is_compiled) {
    grow_from(TREE(OF("sequence", "{type:'A'}, {type:'Unwritten', name:'later', disabled:true,"
                                  "params:{x:{key:'gone'}}, child:{type:'subtree'}}, {type:'B'}")));
    EXPECT("A:s B:s");
    bosk_node_info node;
    OK(bosk_get_node(world.forest, world.blueprint, 3, &node));
    ck_assert_str_eq(node.name, "later");
    ck_assert_str_eq(node.type->name, "skip");
    ck_assert_uint_eq(node.next_sibling, 4);
    EXPECT_FINDINGS(json_of(TREE(OF("selector", "{type:'succeed'}," OFF("A")))), "");
    EXPECT_FINDING(json_of(TREE("{type:'A', disabled:'no'}")),
                   "E <no> 'disabled' must be true or false");
}

WORLD_TEST(a_disabled_child_keeps_its_role) {
    grow_from(TREE(WITH("if_else", "if:'k'", OFF("A") ", {type:'B'}")));
    EXPECT("B:s");
    set_keys("{k:true}");
    EXPECT("-");
    grow_from(TREE(WITH("service", "interval:1", OFF("A") ", {type:'C'}")));
    EXPECT("C:s");
    grow_from(TREE(WITH("guard", "abort:'self'", OFF("X") ", {type:'D'}")));
    ck_assert_ptr_null(strstr(frames(1), "D"));
}

WORLD_TEST(a_weight_a_score_or_a_case_stands_on_its_child) {
    grow_from(TREE(OF("utility_selector", "{type:'A', score:1}, {type:'B', score:{key:'k'}},"
                                          "{type:'C', score:{expr:'gone'}, disabled:true}")));
    EXPECT("A:s");
    set_keys("{k:2}");
    EXPECT("B:s");
    settle(bosk_destroy(world.forest, world.tree));
    grow_from(TREE(WITH(
        "switch", "value:{key:'k'}",
        "{type:'A', case:'it`s'}, {type:'B', case:null}, {type:'C', case:{key:'v'}}, {type:'D'}")));
    EXPECT("B:s");
    set_keys("{k:'it`s'}");
    EXPECT("A:s");
    set_keys("{k:3}");
    EXPECT("D:s");
    settle(bosk_destroy(world.forest, world.tree));
    grow_from(TREE(OF("weighted_selector", "{type:'A', weight:0}, {type:'B'}")));
    EXPECT("B:s | B:s | B:s");
}

WORLD_TEST(slips_in_such_values_are_marked_on_the_child) {
    static const char *const wrong[][2] = {
        {TREE(OF("utility_selector", "{type:'A', score:1}, {type:'B'}")),
         "E <B> under this parent a child needs a 'score'"},
        {TREE(OF("utility_selector", "{type:'A', score:1}, {type:'B', weight:1}")),
         "E <weight> under this parent"},
        {TREE(OF("utility_selector", "{type:'A', score:'k'}")),
         "E <score> a number, {'key': ...} or"},
        {TREE(OF("utility_selector", "{type:'A', score:1}, {type:'B', score:{expr:'2 * kk'}}")),
         "E <kk> parameter 'scores': unknown key"},
        {TREE(OF("utility_selector",
                 "{type:'A', score:{key:'k'}}, {type:'B', score:{expr:'k * ?'}}")),
         "E <?>"},
        {TREE(OF("utility_selector", "{type:'A', score:{expr:'v * 2'}}")),
         "E <v * 2> parameter 'scores': it must be a number"},
        {TREE(WITH("switch", "value:1", "{type:'A'}, {type:'B', case:1}")),
         "E <A> only the last child can be the default"},
        {TREE(WITH("switch", "value:{key:'v'}", "{type:'A', case:'north'}")),
         "E <north> parameter 'cases': the vector in 'v'"},
        {TREE(OF("selector", "{type:'A', weight:1}")),
         "E <weight> its parent has no use for a 'weight'"},
        {TREE(WITH("weighted_selector", "weights:[1]", "{type:'A'}")),
         "E <weights> in place of the list"},
        {TREE(WITH("weighted_selector", "weights:{key:'k'}", "{type:'A', weight:1}")),
         "E <weights> it has"},
        {TREE(OF("weighted_selector", "{type:'A', weight:1, score:1}")),
         "E <score> the node has both 'weight' and 'score'"},
        {"{bosk:1, trees:{t:{root:" OFF("A") "}}}", "E <disabled> 'disabled' needs 'bosk': 2"},
    };
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        EXPECT_FINDING(json_of(wrong[i][0]), wrong[i][1]);
}

static const char *written(const char *text) {
    static char result[1 << 14];
    uint32_t length;
    bosk_draft *draft = bosk_draft_create(world.forest);
    OK(bosk_draft_read(draft, text, (uint32_t)strlen(text), NULL));
    OK(bosk_draft_write(draft, NULL, result, sizeof result, &length));
    return result;
}

/* Returns the upgraded file, whose nodes are those of the old one. */
static const char *upgraded(const char *root) {
    char notation[1000];
    snprintf(notation, sizeof notation, "{bosk:1, trees:{t:{root:%s}}}", root);
    OK(load_text(json_of(notation)));
    const bosk_blueprint old = world.blueprint;
    const char *text = written(json_of(notation));
    OK(load_text(text));
    expect_same_nodes(world.forest, old, world.blueprint);
    return text;
}

#define A_AND_B "{type:'A'}, {type:'B'}"

WORLD_TEST(upgrading_moves_lists_onto_children_if_that_changes_nothing) {
    ASSERT_CONTAINS(
        upgraded(WITH("weighted_selector", "weights:[0.5, null]", A_AND_B)),
        "{ \"type\": \"A\", \"weight\": 0.5 },\n        { \"type\": \"B\", \"weight\": null }");
    ASSERT_CONTAINS(upgraded(WITH("switch", "value:{key:'k'}, cases:[[1, 2]]", A_AND_B)),
                    "{ \"type\": \"B\" }");
    const char *text = upgraded(
        WITH("utility_selector", "scores:{expr:'[fear, max(a, [1, 2][b]) * 2]'}", A_AND_B));
    ASSERT_CONTAINS(text, "\"score\": { \"key\": \"fear\" }");
    ASSERT_CONTAINS(text, "\"score\": { \"expr\": \"max(a, [1, 2][b]) * 2\" }");
    ASSERT_CONTAINS(upgraded(WITH("utility_selector", "scores:{expr:'[a,b]'}", A_AND_B)),
                    "\"scores\"");
    ASSERT_CONTAINS(upgraded(WITH("utility_selector", "scores:{expr:'[1, 2]'}", A_AND_B)),
                    "\"scores\"");
}

WORLD_TEST(upgrading_declares_every_name) {
    ASSERT_CONTAINS(
        upgraded("{type:'script', params:{code:'a := @a + board.a + forest.a + node.a + "
                 "signalled(`a`)'}}"),
        "\"keys\": {\n      \"a\": {},\n      \"@a\": {},\n      \"board.a\": {},\n"
        "      \"forest.a\": {},\n      \"node.a\": {} }, \"signals\": {\n      \"a\": {} }");
}

WORLD_TEST(a_written_file_needs_no_other_and_loses_nothing) {
    offer_json(
        "d.json",
        "{bosk:2, enums:{E:['a', 'b']}, keys:{e:{type:'E', note:'n', output:true}, unused:{}},"
        "signals:{s:{type:'E', keep:'latest', expires:0.5}}}");
    const char *text = written(json_of("{bosk:2, uses:['d.json'], trees:{t:{root:" OF(
        "weighted_selector", "{type:'wait_signal', weight:2, params:{signal:'s', into:'e'}},"
                             "{type:'subtree', disabled:true, params:{tree:'gone'}}") "}}}"));
    ASSERT_CONTAINS(text, "\"e\": { \"type\": [\"a\", \"b\"], \"scope\": \"tree\", \"output\": "
                          "true, \"note\": \"n\" } }");
    ASSERT_CONTAINS(text,
                    "\"s\": { \"type\": [\"a\", \"b\"], \"keep\": \"latest\", \"expires\": 0.5 }");
    ASSERT_CONTAINS(text, "\"disabled\": true, \"params\": { \"tree\": \"gone\" }");
    ASSERT_CONTAINS(text, "\"weight\": 2");
    EXPECT_FINDINGS(text, "");
}

WORLD_SUITE(formats_version_2, a_disabled_node_is_skipped_and_nothing_in_it_is_compiled,
            a_disabled_child_keeps_its_role, a_weight_a_score_or_a_case_stands_on_its_child,
            slips_in_such_values_are_marked_on_the_child,
            upgrading_moves_lists_onto_children_if_that_changes_nothing,
            upgrading_declares_every_name, a_written_file_needs_no_other_and_loses_nothing)
