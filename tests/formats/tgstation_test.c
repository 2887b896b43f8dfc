/* Importing /tg/station's .bt.json files. */
#include "support/imported.h"

#define LEAF_WITH(name, vars) \
    "{type:'leaf', behavior:'/datum/bt_node/ai_behavior/" name "', vars:{" vars "}}"
#define LEAF(name) LEAF_WITH(name, "")
#define DECORATOR(name, vars, child) \
    "{type:'decorator', decorator:'/datum/bt_node/decorator/" name "', vars:{" vars \
    "}, child:" child "}"
#define COMPOSITE(type, children) "{type:'" type "', children:[" children "]}"
#define PARALLEL(fields, children) "{type:'parallel', " fields ", children:[" children "]}"
#define PATH(name) "/datum/bt_node/subtree/" name
#define CALL(name, bindings) "{type:'subtree', subtype:'" PATH(name) "', bindings:{" bindings "}}"
#define A LEAF("A")
#define B LEAF("B")
#define C LEAF("C")

WORLD_TEST(an_abort_restarts_the_whole_tree_and_so_does_another_target) {
    import(COMPOSITE("sequence",
                     A "," DECORATOR("bb_key_set", "key:'T', observer_abort:'BT_ABORT_SELF'", B)));
    script("B", "r");
    set_keys("{T:1}");
    EXPECT_PASSES("A:s B:r");
    set_keys("{T:1}");
    EXPECT_PASSES("B:r");
    set_keys("{T:2}");
    EXPECT_PASSES("!B A:s B:r");
}

#define SET_T LEAF_WITH("set_bb_key", "target_key:'T', value:true")
#define WATCHING(type) \
    PARALLEL("repeat_secondary:true", \
             COMPOSITE("selector", DECORATOR(type, "key:'T', observer_abort:2", \
                                             A) "," B) "," COMPOSITE("sequence", SET_T "," C))

WORLD_TEST(a_signalled_observer_ends_the_tick_and_a_polled_one_waits_for_the_next) {
    script("A", "r");
    script("B", "r");
    import(WATCHING("bb_key_set"));
    EXPECT_PASSES("B:r !B =f | A:r C:s");
    import(WATCHING("bb_key_true"));
    EXPECT_PASSES("B:r C:s | !B A:r C:s");
}

WORLD_TEST(a_hosts_decorator_is_a_condition_that_is_polled_at_its_rate) {
    import(DECORATOR("X", "invert:'TRUE', observer_abort:'BT_ABORT_BOTH', polling_rate:'2 SECONDS'",
                     A));
    script("A", "r");
    script("X", "fss");
    EXPECT_PASSES("X:f A:r | A:r | X:s !A X:s =f");
}

WORLD_TEST(cancelling_the_plan_interrupts_everything_and_fails) {
    import(PARALLEL("finish_on_primary:true",
                    A "," DECORATOR("optional", "", LEAF("cancel_current_plan")) "," B));
    script("A", "r");
    EXPECT_PASSES("A:r !A =f | A:r !A =f");
}

WORLD_TEST(a_leaf_rests_after_each_step_and_fails_meanwhile_only_if_it_failed) {
    import(LEAF_WITH("A", "time_between_perform:20"));
    script("A", "rsf");
    EXPECT_PASSES("A:r | - | A:s =s | - | A:f =f | =f | A:r");
}

WORLD_TEST(a_parallels_policies_count_only_this_frame) {
    import(PARALLEL("failure_policy:'BT_PARALLEL_FAILURE_ANY'", A "," B));
    script("B", "fr");
    EXPECT_PASSES("A:s B:f =f | A:s B:r !B =s");
    import(PARALLEL("success_policy:'BT_PARALLEL_SUCCESS_ALL'", A "," B));
    script("A", "ssf");
    script("B", "fs");
    EXPECT_PASSES("A:s B:f | A:s B:s =s | A:f B:f =f");
    import(PARALLEL("success_policy:1, repeat_secondary:true", A "," C));
    EXPECT_PASSES("A:s C:s | A:s C:s | A:f C:s =f");
}

WORLD_TEST(true_for_time_aborts_or_succeeds) {
    script("B", "r");
    import(COMPOSITE("sequence", A "," DECORATOR("true_for_time", "duration:20", B)));
    EXPECT_PASSES("A:s B:r | B:r | !B A:s B:r");
    import(DECORATOR("true_for_time", "duration:20, succeed_on_timeout:true", B));
    EXPECT_PASSES("B:r | B:r | !B =s");
}

WORLD_TEST(cooldown_keys_hold_deciseconds) {
    import(DECORATOR("cooldown",
                     "cooldown_key:'K', cooldown_duration:'1.5 SECONDS + 5', lock_on_succeed:false",
                     A));
    script("A", "f");
    EXPECT_PASSES("A:f =f | =f | A:f =f");
    EXPECT_KEYS("{'K':50}");
    import(DECORATOR(
        "key_off_cooldown", "cooldown_key:'K'",
        LEAF_WITH("set_bb_cooldown", "cooldown_key:'K', cooldown_duration:'0.05 MINUTES'")));
    EXPECT_PASSES("=s | =f | =f | =s");
}

WORLD_TEST(key_tests_differ_on_empty_lists_and_null) {
    import(COMPOSITE(
        "selector",
        DECORATOR("bb_key_list_min_count", "key:'k k', min_count:2", A) "," DECORATOR(
            "bb_key_set", "key:'k k'",
            B) "," DECORATOR("bb_key_true", "key:'k k'",
                             C) "," DECORATOR("bb_key_equals", "key:'k k', value:0",
                                              LEAF("D")) "," DECORATOR("random_chance_from_key",
                                                                       "chance_key:'odds'",
                                                                       LEAF("E"))));
    const char *const cases[][2] = {{"{odds:null}", "=f"},     {"{odds:100}", "E:s =s"},
                                    {"{'k k':0}", "D:s =s"},   {"{'k k':[]}", "C:s =s"},
                                    {"{'k k':[1]}", "B:s =s"}, {"{'k k':[1, 2]}", "A:s =s"}};
    for (size_t i = 0; i < 6; i++) {
        set_keys(cases[i][0]);
        EXPECT_PASSES(cases[i][1]);
    }
}

static void define(const char *name, bosk_value value) {
    OK(bosk_define(world.forest, name, &value));
}

WORLD_TEST(values_are_read_by_the_games_rules) {
    define("RATE", bosk_string("BASE * 2 SECONDS"));
    define("BASE", bosk_number(0.5));
    define("RING", bosk_string("RING + RING"));
    define("BB_NAME", bosk_string("\"name\""));
    import(LEAF_WITH("set_bb_key",
                     "target_key:'BB_NAME', value:['1 + 0.2 SECONDS', '-(RATE + 2) / 8', "
                     "'list(TRUE, null, list(a, \\\"b,c\\\"))', '$x', '/obj/2', true]"));
    frames(1);
    EXPECT_KEYS("{'name':[3,-1.5,[1,null,['a','b,c']],'$x','/obj/2',1]}");
    EXPECT_BAD_IMPORT(LEAF_WITH("wait", "duration:'RING'"), "\"duration\" must be a number");
    EXPECT_BAD_IMPORT(COMPOSITE("sequence", A "," LEAF_WITH("wait", "duration:'IDLE_RATE'")),
                      "ai/top: root.children[1]: tree \"main\", node "
                      "\"/datum/bt_node/ai_behavior/wait\": \"duration\" must be a number, not the "
                      "string \"IDLE_RATE\"; the host gives the game's defines");
    EXPECT_ERROR(bosk_define(world.forest, "", &(bosk_value){BOSK_INTEGER}), BOSK_BAD_ARGUMENT,
                 "needs a name");
}

WORLD_TEST(bindings_choose_types_pass_through_and_leave_nodes_out) {
    offer_file(PATH("inner"), "{type:'subtree', subtype:'$what', "
                              "bindings:{what:{default:'/datum/bt_node/ai_behavior/C'}}}");
    offer_file(PATH("outer"),
               "{type:'sequence', bindings:{x:{label:'x', default:''}}, children:[{type:'leaf', "
               "behavior:'$x'}," CALL("inner", "what:'$x'") "]}");
    import(COMPOSITE("sequence",
                     CALL("outer", "") "," CALL("outer", "x:'/datum/bt_node/ai_behavior/A', y:1")));
    EXPECT_PASSES("C:s A:s A:s =s");
    ASSERT_CONTAINS(remarks(), "declares no binding \"y\"");
}

WORLD_TEST(an_override_restarts_the_tree_and_can_be_tested) {
    OK(try_import(C, NULL));
    bosk_blueprint order = world.blueprint;
    import(COMPOSITE("selector", "{type:'subtree', override_id:'PET'}," DECORATOR(
                                     "override_id_set", "override_id:'PET'", A) "," B));
    script("B", "r");
    script("C", "f");
    EXPECT_PASSES("B:r");
    ck_assert_str_eq(settle(bosk_override(world.forest, world.tree, "PET", order)), "!B");
    EXPECT_PASSES("C:f A:s =s");
}

static double distance_to_foe;

static bosk_answer list_foe(bosk_context *context) {
    const bosk_value foe = bosk_integer(1);
    return bosk_offer(context, &foe, distance_to_foe) == BOSK_OK ? BOSK_DONE : BOSK_ERROR;
}

WORLD_TEST(a_target_is_kept_until_the_loss_distance) {
    OK(bosk_register_source(world.forest, "/datum/target_source/oview", list_foe));
    import(LEAF_WITH("acquire_target/update_interaction_target/ours",
                     "target_key:'T', vision_range:'BB_RANGE', hiding_location_key:'H'"));
    ASSERT_CONTAINS(
        remarks(),
        "it runs as \"/datum/bt_node/ai_behavior/acquire_target/update_interaction_target\"");
    ASSERT_CONTAINS(remarks(), "var \"hiding_location_key\" has no effect");
    set_keys("{BB_RANGE:3}");
    const struct {
        double distance;
        const char *passes, *keys;
    } cases[] = {{4, "=f | =f", "{'BB_RANGE':3}"},
                 {3, "=s | -", "{'T':1,'BB_RANGE':3}"},
                 {12, "=s | -", "{'T':1,'BB_RANGE':3}"},
                 {13, "=f | =f", "{'BB_RANGE':3}"}};
    for (size_t i = 0; i < 4; i++) {
        distance_to_foe = cases[i].distance;
        EXPECT_PASSES(cases[i].passes);
        EXPECT_KEYS(cases[i].keys);
    }
    import(LEAF_WITH("acquire_target", "target_key:'T', revalidation_mode:'TARGET_KEEP_IF_SET'"));
    EXPECT_PASSES("=f");
    set_keys("{T:9}");
    EXPECT_PASSES("=s");
    import(LEAF_WITH("acquire_target", "target_key:'T', revalidation_mode:3"));
    set_keys("{T:9}");
    EXPECT_PASSES("=f");
    EXPECT_KEYS("{'T':9}");
}

WORLD_TEST(mistakes_name_the_place_and_the_cause) {
    EXPECT_BAD_IMPORT(COMPOSITE("selecter", A),
                      "no node type \"selecter\"; did you mean \"selector\"?");
    EXPECT_BAD_IMPORT(DECORATOR("cooldown", "cooldown_key:'K'", "{type:'leaf'}"),
                      "root.child: tree \"main\", node \"leaf\": the node has no \"behavior\"");
    EXPECT_BAD_IMPORT("{type:'leaf', behavior:'$x'}",
                      "the binding \"$x\" has no value and no default");
    EXPECT_BAD_IMPORT("{type:'leaf', behavior:'/mob/x'}", "must be a path under");
    EXPECT_BAD_IMPORT("{type:'leaf', behavior:'x', args:[]}", "a draft of the format");
    EXPECT_BAD_IMPORT(DECORATOR("bb_key_set", "", A), "var \"key\" is missing");
    EXPECT_BAD_IMPORT(DECORATOR("X", "observer_abort:4", A), "from 0 to 3");
    EXPECT_BAD_IMPORT(LEAF_WITH("acquire_target", "target_key:'T', must_be_reachable:true"),
                      "pathfinding");
    EXPECT_ERROR(try_import(CALL("gone", ""), NULL), BOSK_MISSING,
                 "no file was found with the dm_type \"" PATH("gone"));
    offer_file(PATH("ring"), CALL("ring", ""));
    EXPECT_BAD_IMPORT(CALL("ring", ""), "the subtrees form a cycle");
    offer_file(PATH("growing"), CALL("growing", "x:'list($x, $x)'"));
    EXPECT_BAD_IMPORT(CALL("growing", "x:1"), "uses itself, with other bindings each time");
    define("NEST", bosk_string("list(NEST, NEST)"));
    EXPECT_BAD_IMPORT(LEAF_WITH("wait", "duration:'NEST'"), "nested more than 16 deep");
}

WORLD_TEST(a_strategy_key_may_hold_the_built_in_strategy) {
    OK(bosk_register_source(world.forest, "/datum/target_source/oview", list_foe));
    distance_to_foe = 1;
    import(LEAF_WITH("acquire_target", "target_key:'T'"));
    set_keys("{BB_TARGETING_STRATEGY:'/datum/targeting_strategy/anything'}");
    EXPECT_PASSES("=s");
}

WORLD_TEST(arithmetic_has_the_games_operators_and_a_define_may_be_a_list) {
    define("PAIR", bosk_string("list(1,2)"));
    import(LEAF_WITH("set_bb_key", "target_key:'K', value:['7 % 4', '2 * 2 ** 3', '1 << 1 + 1', "
                                   "'1|2', '+5', '6 & 3 ^ 9 >> 1', 'PAIR', 'a|b']"));
    frames(1);
    EXPECT_KEYS("{'K':[3,16,4,3,5,6,[1,2],'a|b']}");
}

WORLD_TEST(only_a_list_has_a_count) {
    import(DECORATOR("bb_key_list_min_count", "key:'K'", A));
    set_keys("{K:'abc'}");
    EXPECT_PASSES("=f");
    set_keys("{K:5}");
    EXPECT_PASSES("=f");
}

WORLD_TEST(a_decorator_without_a_child_only_fails) {
    import("{type:'decorator', decorator:'/datum/bt_node/decorator/optional', "
           "bindings:{x:{default:''}}, child:{type:'leaf', behavior:'$x'}}");
    EXPECT_PASSES("=f");
    import("{type:'decorator', decorator:'/datum/bt_node/decorator/cooldown', cooldown_key:'K', "
           "lock_on_succeed:false}");
    EXPECT_PASSES("=f");
    EXPECT_KEYS("{}");
}

static bosk_answer expect_nothing(bosk_context *context) {
    return context->params[0].number == 0 && context->params[1].type == BOSK_NULL;
}

WORLD_TEST(null_replaces_a_default) {
    static const bosk_param_def vars[] = {
        {"r", .type = BOSK_NUMBER, .default_value = {.number = 5}},
        {"s", .type = BOSK_ANY, .default_value = {BOSK_INTEGER, .integer = 5}}};
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"/datum/bt_node/ai_behavior/own", .params = vars,
                                      .param_count = 2, .on_step = expect_nothing}));
    import(LEAF_WITH("own", "r:'null', s:'null'"));
    EXPECT_PASSES("=s");
    import(LEAF_WITH("own", "r:'', s:'null'"));
    EXPECT_PASSES("=f");
}

WORLD_TEST(nothing_is_dropped_or_changed_silently) {
    import(LEAF_WITH("succeed", "behavior:'/datum/bt_node/ai_behavior/fail'"));
    EXPECT_PASSES("=s");
    ASSERT_CONTAINS(remarks(), "var \"behavior\" has no effect");
    import("{type:'subtree', subtype:'/datum/bt_node/ai_behavior/A', bindings:{x:1, "
           "y:{label:'Range', default:2}}}");
    ASSERT_CONTAINS(remarks(), "binding \"x\" has no effect");
    bosk_node_info root;
    OK(bosk_get_node(world.forest, world.blueprint, 0, &root));
    ck_assert_str_eq(root.note, "Range: 2");
    EXPECT_BAD_IMPORT(LEAF_WITH("clear_key", "key:'board.x'"), "needs another name");
}

WORLD_TEST(thresholds_chances_and_copies) {
    import(DECORATOR("bb_key_at_least", "key:'K', minimum:2",
                     LEAF_WITH("copy_bb_key", "source_key:'K', dest_key:'L'")));
    set_keys("{K:1}");
    EXPECT_PASSES("=f");
    set_keys("{K:2}");
    EXPECT_PASSES("=s");
    EXPECT_KEYS("{'K':2,'L':2}");
    import(
        COMPOSITE("selector",
                  LEAF("fail") "," DECORATOR("random_chance", "chance:'null'", A) "," DECORATOR(
                      "optional", "invert:true", B) "," DECORATOR("random_chance", "chance:1", C)));
    EXPECT_PASSES("C:s =s");
}

#define SUBPLAN(fields) "{type:'subplan', " fields " children:[" A "]}"

WORLD_TEST(a_subplan_loops_on_the_results_that_its_policies_name) {
    script("A", "sf");
    import(SUBPLAN(""));
    EXPECT_PASSES("A:s =s | A:f =f");
    import(SUBPLAN("success_policy:1, failure_policy:1,"));
    EXPECT_PASSES("A:s | A:f | A:s | A:f");
    import(PARALLEL("success_policy:0", ""));
    EXPECT_PASSES("=f");
    EXPECT_BAD_IMPORT("{type:'subplan', child:" A "}", "takes \"children\", not \"child\"");
}

WORLD_TEST(a_combat_search_hears_further_and_passes_over_the_ignored) {
    OK(bosk_register_source(world.forest, "/datum/target_source/hearers", list_foe));
    distance_to_foe = 9;
    import(LEAF_WITH("acquire_target/update_combat_targets",
                     "target_key:'T', ignore_list_key:'I', "
                     "targeting_strategy:'/datum/targeting_strategy/anything'"));
    set_keys("{I:[1]}");
    EXPECT_PASSES("=f");
    set_keys("{I:[]}");
    EXPECT_PASSES("=s");
}

WORLD_TEST(a_subtree_may_be_in_another_format_but_then_has_no_bindings) {
    offer_file(PATH("own"), "{bosk:1, trees:{own:{root:{type:'B'}}}}");
    import(CALL("own", ""));
    EXPECT_PASSES("B:s =s");
    EXPECT_BAD_IMPORT(CALL("own", "x:1"), "is not a /tg/station file");
}

WORLD_TEST(two_files_of_a_draft_may_not_share_a_path) {
    static const char file[] = "{\"dm_type\":\"/t\",\"type\":\"sequence\"}";
    bosk_draft *draft = bosk_draft_create(world.forest);
    OK(bosk_draft_read(draft, file, sizeof file, "a"));
    EXPECT_ERROR(bosk_draft_read(draft, file, sizeof file, "b"), BOSK_BAD_FILE,
                 "b: an earlier file has the dm_type \"/t\" too");
}

WORLD_SUITE(formats_tgstation, an_abort_restarts_the_whole_tree_and_so_does_another_target,
            a_signalled_observer_ends_the_tick_and_a_polled_one_waits_for_the_next,
            a_hosts_decorator_is_a_condition_that_is_polled_at_its_rate,
            cancelling_the_plan_interrupts_everything_and_fails,
            a_leaf_rests_after_each_step_and_fails_meanwhile_only_if_it_failed,
            a_parallels_policies_count_only_this_frame, true_for_time_aborts_or_succeeds,
            cooldown_keys_hold_deciseconds, key_tests_differ_on_empty_lists_and_null,
            values_are_read_by_the_games_rules,
            bindings_choose_types_pass_through_and_leave_nodes_out,
            an_override_restarts_the_tree_and_can_be_tested,
            a_target_is_kept_until_the_loss_distance, mistakes_name_the_place_and_the_cause,
            a_strategy_key_may_hold_the_built_in_strategy,
            arithmetic_has_the_games_operators_and_a_define_may_be_a_list, only_a_list_has_a_count,
            a_decorator_without_a_child_only_fails, null_replaces_a_default,
            nothing_is_dropped_or_changed_silently, thresholds_chances_and_copies,
            a_subplan_loops_on_the_results_that_its_policies_name,
            a_combat_search_hears_further_and_passes_over_the_ignored,
            a_subtree_may_be_in_another_format_but_then_has_no_bindings,
            two_files_of_a_draft_may_not_share_a_path)
