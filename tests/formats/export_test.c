/* Writing drafts and types, and what holds for every importer. */
#include "support/imported.h"
#include "support/notation.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

static char text[1 << 16];

static const char *written(const char *file, const char *name) {
    uint32_t length;
    bosk_draft *draft = bosk_draft_create(world.forest);
    OK(bosk_draft_read(draft, file, (uint32_t)strlen(file), NULL));
    OK(bosk_draft_write(draft, name, text, sizeof text, &length));
    ck_assert_uint_eq(length, strlen(text));
    bosk_draft_destroy(draft);
    return text;
}

WORLD_TEST(a_written_file_has_a_node_a_line_with_names_and_notes) {
    ck_assert_str_eq(
        written("<root BTCPP_format='4'><BehaviorTree ID='M'><Fallback name='top'><!-- why "
                "--><Inverter><X at='{k}'/></Inverter><Sleep "
                "msec='250'/></Fallback></BehaviorTree></root>",
                NULL),
        "{\n"
        "  \"bosk\": 2,\n"
        "  \"main\": \"M\",\n"
        "  \"trees\": {\n"
        "    \"M\": { \"keys\": {\n"
        "      \"k\": {} }, \"root\":\n"
        "      { \"type\": \"selector\", \"name\": \"top\", \"children\": [\n"
        "        { \"type\": \"inverter\", \"note\": \"why\", \"child\":\n"
        "          { \"type\": \"X\", \"params\": { \"at\": { \"key\": \"k\" } } } },\n"
        "        { \"type\": \"wait\", \"params\": { \"seconds\": 0.25 } }\n"
        "      ] }\n"
        "    }\n"
        "  }\n"
        "}\n");
}

WORLD_TEST(writing_a_native_file_loses_nothing) {
    char *file = expand_json("{bosk:2, note:'n', main:'t', trees:{t:{note:'m', type:'loud', "
                             "loops:2, params:{p:[1, null]},"
                             "keys:{a:{type:'vector', default:{vector:[1, 2, 3]}, scope:'board', "
                             "required:true, note:'o'}, b:{}},"
                             "root:{type:'subtree', name:'x', id:'y', params:{tree:'u', "
                             "share:true}, keys:{c:{expr:'a'}}}}, u:{root:{type:'A'}}}}");
    cJSON *before = cJSON_Parse(file);
    cJSON *after = cJSON_Parse(written(file, NULL));
    ck_assert_msg(cJSON_Compare(before, after, true), "%.1500s", text);
    ck_assert_ptr_null(strstr(written(file, "u"), "subtree"));
    cJSON_Delete(before);
    cJSON_Delete(after);
    free(file);
}

static const char *exported(uint32_t form) {
    static const bosk_param_def params[] = {
        {"speed", "a < b & \"c\"", .type = BOSK_NUMBER, .default_value = {.number = 1.5}},
        {"found", .type = BOSK_KEY, .flags = BOSK_OUTPUT},
        {"gait", "", "walk|run", BOSK_CHOICE, .default_value = {.integer = 1}}};
    uint32_t length;
    if (bosk_find_type(world.forest, "Go") == BOSK_NONE)
        OK(bosk_register(world.forest, &(bosk_type_def){"Go", "Goes.", params, 3, BOSK_CONDITION,
                                                        .on_test = bosk_give_up}));
    text[0] = '?';
    OK(bosk_export_types(world.forest, form, text, 10, &length));
    ck_assert(length > 10 && text[0] == '?');
    OK(bosk_export_types(world.forest, form, text, length + 1, &length));
    return text;
}

WORLD_TEST(the_groot_palette_is_a_model_with_escaped_ports) {
    ASSERT_CONTAINS(exported(BOSK_EXPORT_GROOT),
                    "    <Condition ID=\"Go\">\n"
                    "      <input_port name=\"speed\" type=\"double\" default=\"1.5\">a &lt; b "
                    "&amp; &quot;c&quot;</input_port>\n"
                    "      <output_port name=\"found\"></output_port>\n"
                    "      <input_port name=\"gait\" type=\"std::string\" default=\"run\">One of "
                    "walk|run</input_port>\n"
                    "    </Condition>\n");
    ck_assert_ptr_null(strstr(text, "ID=\"subtree\""));
    EXPECT_BAD_IMPORT(text, "there is no tree");
}

WORLD_TEST(a_node_placed_from_the_behavior3_palette_loads_with_its_defaults) {
    cJSON *palette = cJSON_Parse(exported(BOSK_EXPORT_BEHAVIOR3));
    const cJSON *own = palette->child;
    while (strcmp(cJSON_GetObjectItem(own, "name")->valuestring, "Go") != 0)
        own = own->next;
    ck_assert_str_eq(cJSON_GetObjectItem(own, "category")->valuestring, "condition");
    char *node = cJSON_PrintUnformatted(own);
    ASSERT_CONTAINS(node, "\"properties\":{\"speed\":1.5,\"found\":\"\",\"gait\":\"run\"}");
    snprintf(text, sizeof text, "{\"root\":\"r\",\"nodes\":{\"r\":%s}}", node);
    OK(try_import(text, NULL));
    free(node);
    cJSON_Delete(palette);
}

WORLD_TEST(palettes_end_with_the_types_for_importers) {
    const char *apart = strstr(exported(BOSK_EXPORT_GROOT), "<!-- For imported trees. -->");
    ck_assert_ptr_nonnull(apart);
    ck_assert(strstr(text, "ID=\"Go\"") < apart && strstr(text, "ID=\"quorum\"") > apart);
    apart = strstr(exported(BOSK_EXPORT_BEHAVIOR3), "For imported trees. ");
    ck_assert_ptr_nonnull(apart);
    ck_assert(strstr(text, "\"Go\"") < apart && strstr(text, "\"quorum\"") > apart);
}

WORLD_TEST(exported_types_are_only_the_hosts) {
    uint32_t length;
    ASSERT_CONTAINS(exported(BOSK_EXPORT_TYPES), "\"name\":\"found\",\"type\":\"key\"");
    ck_assert_ptr_null(strstr(text, "\"name\":\"sequence\""));
    EXPECT_ERROR(bosk_export_types(world.forest, 9, NULL, 0, &length), BOSK_BAD_ARGUMENT,
                 "not a form");
}

static const char *const SAMPLES[] = {
    "<root main_tree_to_execute='M'><include path='part'/><!-- c --><BehaviorTree ID='M'><Switch2 "
    "variable='{v}' case_1='{w}' case_2='K' _while='K'>"
    "<SubTree ID='S' a='{b}'/><LoopInt queue='1;2'><A/></LoopInt><Sleep "
    "msec='{t}'/></Switch2></BehaviorTree></root>",
    "{trees:[{id:'a', title:'t', root:'r', nodes:{r:{name:'Sequence', title:'<p>', "
    "properties:{p:[{}]}, children:['s']}, s:{name:'b'}, t:{}}},"
    "{id:'b', title:'t', root:'r', nodes:{r:{name:'Wait', properties:{milliseconds:1}}}}]}",
    "{type:'subtree', subtype:'/datum/bt_node/subtree/s', bindings:{x:'list(K)'}}",
};

static void offer_parts(void) {
    const bosk_value constant = bosk_integer(1);
    OK(bosk_define(world.forest, "K", &constant));
    offer_file("ai/part", "<root><BehaviorTree ID='S'><A/></BehaviorTree><TreeNodesModel><SubTree "
                          "ID='S'/></TreeNodesModel></root>");
    offer_file("/datum/bt_node/subtree/s",
               "{type:'decorator', decorator:'/datum/bt_node/decorator/bb_key_equals', "
               "vars:{key:'k', value:'$x'}}");
}

WORLD_TEST(an_import_survives_each_allocation_failing) {
    offer_parts();
    for (size_t i = 0; i < 3; i++) {
        for (long at = 1;; at++) {
            world.heap.fails_at = world.heap.allocations + at;
            bosk_status status = try_import(SAMPLES[i], NULL);
            if (world.heap.allocations < world.heap.fails_at) {
                OK(status);
                break;
            }
            ck_assert_msg(status == BOSK_OUT_OF_MEMORY || status == BOSK_MISSING,
                          "sample %zu, allocation %ld: %d", i, at, status);
        }
    }
    world.heap.fails_at = 0;
}

WORLD_TEST(a_file_that_is_cut_short_or_lacks_a_byte_gets_a_tree_or_a_message) {
    offer_parts();
    for (size_t i = 0; i < 3; i++) {
        char *whole = *SAMPLES[i] == '{' ? expand_json(SAMPLES[i]) : strdup(SAMPLES[i]);
        for (size_t at = 2; at < strlen(whole); at++) {
            snprintf(text, sizeof text, "%.*s", (int)at, whole);
            EXPECT_BAD_IMPORT(text, "ai/top: line 1");
            snprintf(text, sizeof text, "%.*s%s", (int)at, whole, whole + at + 1);
            if (try_import(text, NULL) != BOSK_OK)
                ASSERT_CONTAINS(bosk_last_error(world.forest), ": ");
        }
        free(whole);
    }
}

static const char *nested(const char *before, const char *open, const char *leaf, const char *close,
                          const char *after, int depth) {
    char *end = stpcpy(text, before);
    for (int i = 1; i < depth; i++)
        end = stpcpy(end, open);
    end = stpcpy(end, leaf);
    for (int i = 1; i < depth; i++)
        end = stpcpy(end, close);
    stpcpy(end, after);
    return text;
}

WORLD_TEST(the_depth_limit_holds_at_its_edge) {
    for (int depth = BOSK_MAX_DEPTH; depth <= BOSK_MAX_DEPTH + 1; depth++) {
        bosk_status expected = depth > BOSK_MAX_DEPTH ? BOSK_OVER_LIMIT : BOSK_OK;
        ck_assert_int_eq(try_import(nested("<root><BehaviorTree>", "<Sequence>", "<A/>",
                                           "</Sequence>", "</BehaviorTree></root>", depth),
                                    NULL),
                         expected);
        ck_assert_int_eq(try_import(nested("", "{\"type\":\"sequence\",\"children\":[",
                                           "{\"type\":\"selector\"}", "]}", "", depth),
                                    NULL),
                         expected);
    }
    EXPECT_ERROR(try_import(nested("", "<a>", "", "", "", 5000), NULL), BOSK_OVER_LIMIT,
                 "nested too deep");
}

WORLD_TEST(defaults_are_written_as_ports_spell_them) {
    static const bosk_value items[] = {{BOSK_INTEGER, .integer = 1},
                                       {BOSK_STRING, 1, .string = "b"}};
    static const bosk_param_def params[] = {
        {"items", .type = BOSK_LIST, .default_value = {BOSK_LIST, 2, .items = items}},
        {"who", .type = BOSK_HANDLE, .default_value = {.handle = 7}}};
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Loose", NULL, params, 2, .flags = BOSK_ANY_PARAMS,
                                      .on_step = bosk_give_up}));
    ASSERT_CONTAINS(exported(BOSK_EXPORT_GROOT), "name=\"items\" default=\"1;b\"");
    ASSERT_CONTAINS(text, "name=\"who\" default=\"7\"");
    ASSERT_CONTAINS(exported(BOSK_EXPORT_TYPES), "\"any_params\":true");
}

WORLD_SUITE(formats_export, a_written_file_has_a_node_a_line_with_names_and_notes,
            writing_a_native_file_loses_nothing, the_groot_palette_is_a_model_with_escaped_ports,
            a_node_placed_from_the_behavior3_palette_loads_with_its_defaults,
            palettes_end_with_the_types_for_importers, exported_types_are_only_the_hosts,
            an_import_survives_each_allocation_failing,
            a_file_that_is_cut_short_or_lacks_a_byte_gets_a_tree_or_a_message,
            the_depth_limit_holds_at_its_edge, defaults_are_written_as_ports_spell_them)
