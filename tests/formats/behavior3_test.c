/* Importing Behavior3's trees and projects. */
#include "support/imported.h"
#include "support/notation.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

/* Adds a node of Bosk's format to Behavior3's table of nodes, and returns its key. */
static cJSON *add_entry(cJSON *nodes, const cJSON *from) {
    char key[16];
    snprintf(key, sizeof key, "n%d", cJSON_GetArraySize(nodes) + 1);
    cJSON *entry = cJSON_AddObjectToObject(nodes, key);
    const char *type = cJSON_GetObjectItem(from, "type")->valuestring;
    cJSON_AddStringToObject(entry, "name", type);
    cJSON_AddItemToObject(entry, "properties",
                          cJSON_Duplicate(cJSON_GetObjectItem(from, "params"), true));
    const cJSON *children = cJSON_GetObjectItem(from, "children");
    cJSON *keys = strstr(type, "Sequence") || strstr(type, "Priority")
                      ? cJSON_AddArrayToObject(entry, "children")
                      : NULL;
    for (const cJSON *child = children ? children->child : cJSON_GetObjectItem(from, "child");
         child; child = children ? child->next : NULL) {
        if (keys)
            cJSON_AddItemToArray(keys, add_entry(nodes, child));
        else
            cJSON_AddItemToObject(entry, "child", add_entry(nodes, child));
    }
    return cJSON_CreateString(key);
}

/* Returns the notation's trees as an exported project, with their names as ids. The text is valid
 * until the next call. */
static const char *b3(const char *notation) {
    static char text[1 << 12];
    char *native = expand_notation(notation);
    cJSON *from = cJSON_Parse(native);
    cJSON *project = cJSON_CreateObject();
    cJSON *trees = cJSON_AddArrayToObject(project, "trees");
    for (const cJSON *each = cJSON_GetObjectItem(from, "trees")->child; each; each = each->next) {
        cJSON *tree = cJSON_CreateObject();
        cJSON_AddItemToArray(trees, tree);
        cJSON_AddStringToObject(tree, "id", each->string);
        cJSON_AddItemToObject(
            tree, "root",
            add_entry(cJSON_AddObjectToObject(tree, "nodes"), cJSON_GetObjectItem(each, "root")));
    }
    ck_assert(cJSON_PrintPreallocated(project, text, sizeof text, false));
    cJSON_Delete(project);
    cJSON_Delete(from);
    free(native);
    return text;
}

WORLD_TEST(the_branch_that_takes_over_starts_before_the_old_one_is_closed_once) {
    import(b3("Priority(Sequence(X A) B)"));
    script("X", "fss");
    script("A", "rs");
    script("B", "r");
    EXPECT_PASSES("X:f B:r | X:s A:r !B | X:s A:s =s");
}

WORLD_TEST(error_ends_a_priority_and_passes_an_inverter) {
    import(b3("MemPriority(Failer Inverter(Error) A)"));
    EXPECT_PASSES("=e");
}

WORLD_TEST(unfinished_work_loads_as_it_does_at_home) {
    import(b3("MemSequence(Sequence Inverter(Priority) A Inverter)"));
    EXPECT_PASSES("A:s =e");
    ASSERT_CONTAINS(remarks(), "node \"Inverter\": the decorator has no child");
}

WORLD_TEST(loops_run_within_one_frame_and_give_the_last_result) {
    import(b3("Repeater{maxLoop:'3.9'}(A)"));
    script("A", "sff");
    EXPECT_PASSES("A:s A:f A:f =f");
    import(b3("RepeaterUntilFailure(A)"));
    EXPECT_PASSES("A:s A:f =f");
    import(b3("MemSequence(Repeater{maxLoop:0}(A) RepeatUntilSuccess{maxLoop:0}(A))"));
    EXPECT_PASSES("=e");
}

WORLD_TEST(a_loop_closes_an_abandoned_node_before_it_opens_it_again) {
    import(b3("Repeater{maxLoop:2}(Sequence(X A))"));
    script("X", "sfs");
    script("A", "r");
    EXPECT_PASSES("X:s A:r | X:f !A X:s A:r");
}

WORLD_TEST(times_are_up_only_once_the_clock_is_past_them) {
    import(b3("MemSequence(A Wait{milliseconds:2000} Wait)"));
    EXPECT_PASSES("A:s | - | - | - | =s");
    import(b3("MaxTime{maxTime:1000}(A)"));
    script("A", "rrs");
    EXPECT_PASSES("A:r | A:r | A:s =f");
    import(b3("MaxTime{maxTime:500}(MemSequence(A B))"));
    script("A", "rs");
    script("B", "r");
    EXPECT_PASSES("A:r | A:s B:r !B =f");
    import(b3("MaxTime{maxTime:1000}(Runner)"));
    EXPECT_PASSES("- | - | =f");
}

WORLD_TEST(each_reference_to_a_subtree_has_its_own_state) {
    import(b3("MemSequence(twice twice); twice = Limiter{maxLoop:1}(A)"));
    EXPECT_PASSES("A:s A:s =s | =f");
}

#define FAR_ID "0a1b2c3d-0000-4000-8000-00000000000f"

WORLD_TEST(a_tree_in_another_file_comes_from_the_resolver) {
    const char *caller = "{root:'r', nodes:{r:{name:'" FAR_ID "'}}}";
    EXPECT_ERROR(try_import(caller, NULL), BOSK_MISSING,
                 "nodes[\"r\"]: tree \"tree 1\", node \"0a1b2c3d-0000-4000-8000-00000000000f\": "
                 "there is no tree called \"" FAR_ID);
    offer_file(FAR_ID, "{trees:[{id:'other', root:'r', nodes:{r:{name:'B'}}}, {id:'" FAR_ID
                       "', root:'r', nodes:{r:{name:'A'}}}]}");
    import(caller);
    EXPECT_PASSES("A:s =s");
    offer_file(FAR_ID, NULL);
}

WORLD_TEST(a_tree_is_chosen_by_id_or_title_and_a_broken_one_stops_no_other) {
    const char *raw =
        "{name:'p', data:{selectedTree:'c', trees:[{id:'a', title:'empty', root:null, nodes:{}},"
        "{id:'b', title:'巡逻', root:'r', nodes:{r:{name:'A'}, loose:{name:'Unknown'}}},"
        "{id:'c', title:'same', root:'r', nodes:{r:{name:'B'}}},"
        "{id:'d', title:'same', root:'r', nodes:{r:{name:'Inverter', child:'gone'}}}]}}";
    import(raw);
    EXPECT_PASSES("A:s =s");
    ASSERT_CONTAINS(remarks(),
                    "1 node is not connected to the root, such as \"Unknown\" at nodes[\"loose\"]");
    OK(try_import(raw, "巡逻"));
    OK(try_import(raw, "c"));
    OK(try_import(raw, "same (c)"));
    EXPECT_ERROR(try_import(raw, "a"), BOSK_BAD_FILE,
                 "ai/top: data.trees[0]: tree \"empty\": no node is connected to its root");
    EXPECT_ERROR(try_import(raw, "d"), BOSK_BAD_FILE,
                 "nodes[\"r\"]: tree \"same (d)\", node \"Inverter\": it links to \"gone\"");
}

WORLD_TEST(cycles_and_bad_properties_are_named) {
    EXPECT_BAD_IMPORT("{root:'a', nodes:{a:{name:'Inverter', child:'b'}, b:{name:'G', child:'a'}}}",
                      "it links to \"a\", which is above it");
    EXPECT_BAD_IMPORT(b3("Inverter(main)"), "the subtrees form a cycle");
    EXPECT_BAD_IMPORT(b3("Limiter{maxLoop:0}(A)"), "\"maxLoop\" must be 1 or more");
    EXPECT_BAD_IMPORT(b3("MaxTime(A)"), "\"maxTime\" must be more than 0");
    EXPECT_BAD_IMPORT(b3("Repeater{maxLoop:'$r(1,3)'}(A)"), "must be a number, not the string");
    EXPECT_BAD_IMPORT(b3("Wait{duration:1}"), "\"duration\" in place of \"milliseconds\"");
    EXPECT_BAD_IMPORT("{root:'a', nodes:{a:{title:'x'}}}", "the node has no \"name\"");
}

WORLD_TEST(titles_show_properties_and_log_writes_its_info) {
    import("{root:'a', nodes:{a:{name:'Log', title:'say <info> <x', description:'why', "
           "properties:{info:7}}}}");
    bosk_node_info node;
    OK(bosk_get_node(world.forest, world.blueprint, 1, &node));
    ck_assert_str_eq(node.name, "say 7 <x");
    ck_assert_str_eq(node.note, "why");
    EXPECT_PASSES("=s");
    EXPECT_MESSAGE("7");
}

/* The ports of a Behavior3 action and decorator that docs/behavior3.md shows. */

static char calls[256];

static void note(const char *call) {
    snprintf(calls + strlen(calls), sizeof calls - strlen(calls), "%s ", call);
}

static bosk_answer ported_step(bosk_context *context) {
    int *ticks = bosk_run_state(context);
    note("enter");
    if (context->call->starting)
        note("open");
    note("tick");
    bosk_answer answer = ++*ticks < 2 ? BOSK_REPEAT : BOSK_SUCCESS;
    if (answer != BOSK_REPEAT)
        note("close");
    note("exit");
    return answer;
}

static void ported_notify(bosk_context *context) {
    if (context->call->notification == BOSK_NOTIFY_INTERRUPT &&
        context->call->reason != BOSK_REASON_PAUSE)
        note(context->call->child_count ? "CLOSE" : "close");
}

static bosk_answer ported_parent(bosk_context *context) {
    static const char *const words[] = {[BOSK_ON_EXECUTE] = "ENTER OPEN TICK",
                                        [BOSK_ON_VISIT] = "ENTER TICK",
                                        [BOSK_ON_SUSPEND] = "EXIT",
                                        [BOSK_ON_REPORT] = "CLOSE EXIT"};
    const bosk_call *call = context->call;
    note(words[call->hook]);
    return call->hook == BOSK_ON_REPORT    ? call->result
           : call->hook == BOSK_ON_SUSPEND ? BOSK_REPEAT
                                           : BOSK_RUN_CHILD(0);
}

static void expect_calls(const char *expected) {
    calls[0] = '\0';
    frames(1);
    ck_assert_str_eq(calls, expected);
}

WORLD_TEST(open_tick_close_enter_and_exit_map_to_hooks_and_a_hosts_type_wins) {
    static const bosk_param_def duration = {"duration", .type = BOSK_STRING};
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Wait", .params = &duration, .param_count = 1,
                                      .run_state_size = sizeof(int), .on_step = ported_step,
                                      .on_notify = ported_notify}));
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Limiter", .kind = BOSK_DECORATOR, .flags = BOSK_REPORTS_ALL,
                                      .on_execute = ported_parent, .on_report = ported_parent,
                                      .on_visit = ported_parent, .on_suspend = ported_parent,
                                      .on_notify = ported_notify}));
    import(b3("Priority(X Limiter(Wait{duration:7}))"));
    script("X", "fffs");
    expect_calls("ENTER OPEN TICK enter open tick exit EXIT ");
    expect_calls("ENTER TICK enter tick close exit CLOSE EXIT ");
    expect_calls("ENTER OPEN TICK enter open tick exit EXIT ");
    expect_calls("close CLOSE ");
}

WORLD_TEST(a_hosts_type_with_the_name_of_one_of_bosks_leaves_imports_alone) {
    OK(bosk_register(world.forest, &(bosk_type_def){"succeed", .run_state_size = sizeof(int),
                                                    .on_step = ported_step}));
    const char *text = b3("Succeeder");
    OK(bosk_load(world.forest, text, (uint32_t)strlen(text), NULL, &world.blueprint));
    world.tree = spawn();
    EXPECT_PASSES("=s");
}

static bosk_answer count_in_each_scope(bosk_context *context) {
    static const char *const names[] = {"board.n", "@n", "node.n"};
    for (size_t i = 0; i < 3; i++) {
        bosk_key scoped = bosk_key_named(context->forest, names[i]);
        const bosk_value next = bosk_integer(bosk_read(context, scoped)->integer + 1);
        snprintf(calls + strlen(calls), 8, "%d%s", (int)next.integer, i == 2 ? " " : "");
        bosk_write(context, scoped, &next);
    }
    return BOSK_SUCCESS;
}

WORLD_TEST(global_tree_and_node_scopes_are_separate) {
    bosk_board entity;
    OK(bosk_register_action(world.forest, "Count", count_in_each_scope));
    OK(bosk_board_create(world.forest, &entity));
    import(b3("MemSequence(Count inner); inner = Count"));
    OK(bosk_attach(world.forest, world.tree, entity));
    expect_calls("111 221 ");
    OK(bosk_attach(world.forest, spawn(), entity));
    expect_calls("332 442 511 621 ");
}

WORLD_TEST(a_loop_needs_no_limit_and_a_log_no_info) {
    import(b3("RepeatUntilSuccess{tag:1}(A)"));
    ASSERT_CONTAINS(remarks(), "property \"tag\" has no effect");
    script("A", "ffs");
    EXPECT_PASSES("A:f A:f A:s =s");
    import(b3("Log"));
    ASSERT_CONTAINS(remarks(), "it has no \"info\", so it only succeeds");
    EXPECT_PASSES("=s");
}

WORLD_TEST(a_misshapen_table_of_nodes_is_refused) {
    EXPECT_BAD_IMPORT("{root:'a', nodes:[]}", "\"nodes\" must be an object, not a list");
    EXPECT_BAD_IMPORT("{root:'a', nodes:{a:{name:'A'}, a:{name:'B'}}}",
                      "two nodes have the key \"a\"");
    EXPECT_BAD_IMPORT("{root:'a', nodes:{a:{name:'Sequence', children:true}}}",
                      "\"children\" must be a list, not a boolean");
    EXPECT_ERROR(
        try_import("{trees:[{id:'t', root:'a', nodes:{a:{name:'A'}}}, {id:'t', title:'u'}]}", "u"),
        BOSK_BAD_FILE, "an earlier tree has the id \"t\" too");
}

WORLD_TEST(a_link_that_a_type_has_no_use_for_gets_a_remark) {
    import("{root:'a', nodes:{a:{name:'Succeeder', child:'b'}, b:{name:'B'}}}");
    EXPECT_PASSES("=s");
    ASSERT_CONTAINS(remarks(), "its type takes no \"child\"");
}

WORLD_SUITE(formats_behavior3, the_branch_that_takes_over_starts_before_the_old_one_is_closed_once,
            error_ends_a_priority_and_passes_an_inverter, unfinished_work_loads_as_it_does_at_home,
            loops_run_within_one_frame_and_give_the_last_result,
            a_loop_closes_an_abandoned_node_before_it_opens_it_again,
            times_are_up_only_once_the_clock_is_past_them,
            each_reference_to_a_subtree_has_its_own_state,
            a_tree_in_another_file_comes_from_the_resolver,
            a_tree_is_chosen_by_id_or_title_and_a_broken_one_stops_no_other,
            cycles_and_bad_properties_are_named, titles_show_properties_and_log_writes_its_info,
            open_tick_close_enter_and_exit_map_to_hooks_and_a_hosts_type_wins,
            a_hosts_type_with_the_name_of_one_of_bosks_leaves_imports_alone,
            global_tree_and_node_scopes_are_separate, a_loop_needs_no_limit_and_a_log_no_info,
            a_misshapen_table_of_nodes_is_refused, a_link_that_a_type_has_no_use_for_gets_a_remark)
