/* How ports become values, from a literal and through a key, and the slips that files hold. */
#include "base/values.h"
#include "formats/btcpp_files.h"

#include <stdio.h>

static struct text heard;

static bosk_answer hear(bosk_context *context) {
    const bosk_value *value = &context->params[0];
    heard.length = 0;
    bosk_append(&heard, "%s ", bosk_value_type_name(value->type));
    bosk_spell(&heard, value);
    return BOSK_DONE;
}

static void register_hearer(const char *name, const char *port, bosk_value_type type) {
    const bosk_param_def param = {port, .choices = "1|2", .type = type, .flags = BOSK_OPTIONAL};
    OK(bosk_register(world.forest,
                     &(bosk_type_def){name, .params = &param, .param_count = 1, .on_step = hear}));
}

static void register_hearers(void) {
    for (bosk_value_type type = BOSK_BOOLEAN; type <= BOSK_CHOICE; type++)
        register_hearer(bosk_param_type_name(type), "v", type);
    const bosk_value seven = bosk_integer(7);
    OK(bosk_define(world.forest, "SEVEN", &seven));
}

static const char *text_of(const char *format, const char *first, const char *second) {
    static char text[1000];
    snprintf(text, sizeof text, format, first, second);
    return text;
}

static const char *run_once(const char *file) {
    heard = (struct text){0};
    import(file);
    passes(1);
    return heard.bytes;
}

/* Each form takes a port's text, and then a type. */
static const char *const FORMS[] = {
    V4("<Action v='%s' ID='%s'/>"),
    V4("<Sequence><SetBlackboard output_key='k' value='%s'/><%s v='{k}'/></Sequence>"),
    V3("<Sequence><SetBlackboard output_key='k' value='%s'/><%s v='{k}'/></Sequence>"),
    V4_FILE(TREE("M", "<SubTree ID='S' k='%s'/>") TREE("S", "<%s v='{k}'/>")),
    V3_FILE(TREE("M", "<SubTreePlus ID='S' k='%s'/>") TREE("S", "<%s v='{k}'/>")),
};

WORLD_TEST(a_value_is_the_same_from_a_literal_and_through_a_key) {
    static const char *const cases[][3] = {
        {"boolean", "True", "boolean true"},
        {"boolean", "0", "boolean false"},
        {"integer", "2.9", "integer 2"},
        {"integer", "-12px", "integer -12"},
        {"integer", "SEVEN", "integer 7"},
        {"integer", "", "null null"},
        {"number", ".5", "number 0.5"},
        {"number", "-5.", "number -5"},
        {"number", "SEVEN", "number 7"},
        {"string", "42", "string 42"},
        {"string", "2.5", "string 2.5"},
        {"string", "", "string "},
        {"choice", "2", "integer 1"},
        {"handle", "9", "handle #9"},
        {"vector", "4;0;.5", "vector (4, 0, 0.5)"},
        {"vector", "4, 0, 2", "vector (4, 0, 2)"},
        {"vector", "json:[4, 0, 2]", "vector (4, 0, 2)"},
        {"list", "hall;yard;", "list [hall, yard]"},
        {"list", "hall", "list [hall]"},
        {"list", "5", "list [5]"},
        {"list", "json:[]", "list []"},
        {"list", "json: [\"a;b\", [1, 2.5, -3], true, null]",
         "list [a;b, [1, 2.5, -3], true, null]"},
        {"list", "json:[\"\\\"\\u00e9\\u68ee\\ud83c\\udf32\\t\"]", "list [\"é森🌲\t]"},
    };
    register_hearers();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t form = 0; form < COUNT_OF(FORMS); form++) {
            const char *file = text_of(FORMS[form], cases[i][1], cases[i][0]);
            ck_assert_msg(strcmp(run_once(file), cases[i][2]) == 0, "%s gives <%s>", file,
                          heard.bytes);
        }
}

WORLD_TEST(what_a_literal_cannot_be_is_a_fault_through_a_key) {
    static const char *const cases[][2] = {
        {"integer", "many"},
        {"number", "."},
        {"vector", "1;2"},
        {"list", "json:[1"},
        {"list", "json:[1,]"},
        {"list", "json:[1] 2"},
        {"list", "json:[a]"},
        {"list", "json:7"},
        {"list", "json:[\"a]"},
        {"list", "json:[\"\\q\"]"},
        {"list", "json:[\"\\u12\"]"},
        {"list", "json:[\"\\ud83c\"]"},
        {"list", "json:[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]"},
    };
    register_hearers();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_BAD_IMPORT(text_of(FORMS[0], cases[i][1], cases[i][0]), "port \"v\" must be");
        ck_assert_str_eq(run_once(text_of(FORMS[1], cases[i][1], cases[i][0])), "");
        EXPECT_MESSAGE("parameter \"v\": it must be");
    }
}

WORLD_TEST(a_count_is_read_alike_when_a_subtree_is_passed_it) {
    register_hearers();
    import(V4_FILE(TREE("M", "<SubTree ID='S' n='2.9'/>")
                       TREE("S", "<Repeat num_cycles='{n}'><A/></Repeat>")));
    EXPECT_PASSES("A:s | A:s =s");
    import(V3("<Repeat num_cycles='{n}'><A/></Repeat>"));
    set_keys("{n:'2 laps'}");
    EXPECT_PASSES("A:s A:s =s");
}

WORLD_TEST(a_loop_goes_through_a_copy_of_a_keys_list) {
    import(V4("<LoopInt queue='{route}' value='{stop}'><A/></LoopInt>"));
    set_keys("{route:[4, 5]}");
    EXPECT_PASSES("A:s | A:s | =s | A:s");
    EXPECT_KEYS("{'route':[4,5],'stop':4}");
    set_keys("{route:'json:[7.5]'}");
    EXPECT_PASSES("A:s");
    EXPECT_KEYS("{'route':'json:[7.5]','stop':5}");
    EXPECT_PASSES("=s | A:s");
    EXPECT_KEYS("{'route':'json:[7.5]','stop':7}");
    import(V4("<LoopDouble queue='.5;.25' value='{v}'><A/></LoopDouble>"));
    EXPECT_PASSES("A:s | A:s");
    EXPECT_KEYS("{'v':0.25}");
    import(V4("<LoopString queue='json:[\"007\"]' value='{v}'><A/></LoopString>"));
    EXPECT_PASSES("A:s | =s");
    EXPECT_KEYS("{'v':'007'}");
}

WORLD_TEST(text_equals_a_number_as_each_version_has_it) {
#define SWITCH "<Switch2 variable='{k}' case_1='%s' case_2='{other}'><A/><B/><C/></Switch2>"
#define CHECK(type) \
    "<BlackboardCheck" type " value_A='{k}' value_B='%s'><A/></BlackboardCheck" type ">"
    static const char *const cases[][4] = {
        {V4(SWITCH), "1", "{k:'1.0'}", "A:s =s"},
        {V4(SWITCH), "1", "{k:'true'}", "C:s =s"},
        {V4(SWITCH), "16", "{k:'0x10'}", "C:s =s"},
        {V4(SWITCH), "true", "{k:1}", "C:s =s"},
        {V4(SWITCH), "9", "{k:'2', other:'2.0'}", "B:s =s"},
        {V3(SWITCH), "1", "{k:1}", "A:s =s"},
        {V3(SWITCH), "1.0", "{k:1}", "C:s =s"},
        {V3(SWITCH), "01", "{k:1, other:'true'}", "C:s =s"},
        {V3(CHECK("String")), "1", "{k:1}", "A:s =s"},
        {V3(CHECK("String")), "1.0", "{k:1}", "=f"},
        {V3(CHECK("Double")), "0.5", "{k:'.5'}", "A:s =s"},
        {V3(CHECK("Int")), "3", "{k:'3rd'}", "A:s =s"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        import(text_of(cases[i][0], cases[i][1], ""));
        set_keys(cases[i][2]);
        ck_assert_msg(strcmp(passes(1), cases[i][3]) == 0, "case %zu", i);
    }
}

WORLD_TEST(data_in_braces_is_not_taken_for_a_key) {
    register_hearers();
    ck_assert_str_eq(run_once(V4("<string v='{\"x\": 1}'/>")), "string {\"x\": 1}");
    ASSERT_CONTAINS(remarks(), "cannot name a key, so it is read as text");
    ck_assert_str_eq(run_once(V4("<string v='{a} and {b}'/>")), "string {a} and {b}");
    EXPECT_BAD_IMPORT(V4("<vector v='{1, 2, 3}'/>"), "port \"v\" must be a vector");
    EXPECT_BAD_IMPORT(V4("<UnsetBlackboard key='{a;b}'/>"), "cannot be a key's name");
    import(V4("<number v='{hp + 1}'/>"));
    ASSERT_CONTAINS(remarks(), "a key's name, which is \"hp + 1\"");
    import(V4("<Sleep msec='{robot::delay}'/>"));
    ck_assert_str_eq(remarks(), "");
}

WORLD_TEST(a_script_takes_text_in_double_quotes) {
    import(V4("<Sequence><Script code='a := \"it&apos;s\"; b := &apos;\"&apos;'/>"
              "<A _skipIf='a == \"\"'/></Sequence>"));
    EXPECT_PASSES("A:s =s");
    bosk_value value;
    OK(bosk_get_named(world.forest, world.tree, "a", &value));
    ck_assert_str_eq(value.string, "it's");
    OK(bosk_get_named(world.forest, world.tree, "b", &value));
    ck_assert_str_eq(value.string, "\"");
}

WORLD_TEST(version_3_has_none_of_the_nodes_of_version_4) {
    EXPECT_BAD_IMPORT(V3("<Action ID='Sleep' time='5.0'/>"), "type \"Sleep\"");
    EXPECT_BAD_IMPORT(V3("<Action ID='RunOnce'/>"), "type \"RunOnce\"");
    EXPECT_BAD_IMPORT(V3_FILE(TREE("M", "<Sleep msec='5'/>") "<TreeNodesModel><Action ID='Sleep'/>"
                                                             "</TreeNodesModel>"),
                      "type \"Sleep\"");
    EXPECT_BAD_IMPORT(V4("<Sleep time='5.0'/>"), "Sleep has no port \"time\"");
}

WORLD_TEST(version_3_copies_an_unset_key) {
    import(V3("<Sequence><SetBlackboard output_key='b' value='{a}'/><A/></Sequence>"));
    set_keys("{b:1}");
    EXPECT_PASSES("A:s =s");
    EXPECT_KEYS("{}");
}

WORLD_TEST(a_slip_is_named) {
    EXPECT_BAD_IMPORT(V3("<Parallel success_threshold=''><A/></Parallel>"),
                      "port \"success_threshold\" is empty");
    EXPECT_BAD_IMPORT("<root><BehaviourTree ID='M'><A/></BehaviourTree></root>",
                      "\"BehaviourTree\" means nothing here; did you mean \"BehaviorTree\"?");
    import(V4_FILE(TREE("M", "<Sequence _SkipIf='true'><A/></Sequence>") "<Include path='a'/>"));
    ASSERT_CONTAINS(remarks(), "\"_SkipIf\" has no effect; did you mean \"_skipIf\"?");
    ASSERT_CONTAINS(remarks(), "\"Include\" has no effect; did you mean \"include\"?");
    EXPECT_BAD_IMPORT(V4("<wait seconds=''/>"), "port \"seconds\" is empty");
    EXPECT_BAD_IMPORT("{root:'a', nodes:{a:{name:'wait', properties:{seconds:''}}}}",
                      "property \"seconds\" is empty");
    EXPECT_BAD_IMPORT(V4("<Fallbak><Delay2 skipIf='1'/></Fallbak>"), "Fallbak");
    ASSERT_CONTAINS(remarks(), "has no node \"Fallbak\"; did you mean \"Fallback\"?");
    ASSERT_CONTAINS(remarks(), "is taken for a port; did you mean \"_skipIf\"?");
    ck_assert(!strstr(remarks(), "no node \"Delay2\""));
    import("<root BTCPP_Format='4'>" TREE("M", "<A/>") "</root>");
    ASSERT_CONTAINS(remarks(), "did you mean \"BTCPP_format\"?");
}

WORLD_TEST(a_parameter_that_no_port_may_be_called_still_gets_its_value) {
    register_hearer("Greet", "name", BOSK_STRING);
    register_hearer("Shout", "_volume", BOSK_NUMBER);
    ck_assert_str_eq(run_once(V4("<Greet name='Bob'/>")), "string Bob");
    ASSERT_CONTAINS(remarks(), "\"name\" goes to the parameter of that name");
    ck_assert_str_eq(run_once(V4("<Shout _volume='2'/>")), "number 2");
}

/* The Behavior3 editor has the same need to hold lists as text. */
WORLD_TEST(a_behavior3_property_takes_a_list_as_people_type_it) {
    static const char *const cases[][3] = {
        {"list", "'1,2'", "list [1, 2]"},
        {"list", "' big hall , yard '", "list [big hall, yard]"},
        {"list", "'[1, [2]]'", "list [1, [2]]"},
        {"list", "3", "list [3]"},
        {"list", "''", "null null"},
        {"string", "''", "null null"},
        {"vector", "'(1, 2, .5)'", "vector (1, 2, 0.5)"},
        {"vector", "'1;2;3'", "vector (1, 2, 3)"},
    };
    const char *form = "{root:'a', nodes:{a:{name:'%s', properties:{v:%s}}}}";
    register_hearers();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_str_eq(run_once(text_of(form, cases[i][0], cases[i][1])), cases[i][2]);
    EXPECT_BAD_IMPORT(text_of(form, "vector", "'1,2'"), "must be a vector, not the string \"1,2\"");
    import("{root:'a', nodes:{a:{name:'guard', child:'b', properties:{if:'1', invert:'false', "
           "abort:'none', signal:'', poll:''}}, b:{name:'weighted_selector', children:['c', 'd'], "
           "properties:{weights:'0,2'}}, c:{name:'A'}, d:{name:'B'}}}");
    EXPECT_PASSES("B:s =s");
}

WORLD_TEST(in_tgstation_text_never_equals_a_number) {
    static const char *const cases[][3] = {{"2", "{k:2}", "=s"},
                                           {"2", "{k:'2'}", "=f"},
                                           {"'TRUE'", "{k:true}", "=s"},
                                           {"'TRUE'", "{k:'true'}", "=f"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        import(text_of("{type:'decorator', decorator:'/datum/bt_node/decorator/bb_key_equals', "
                       "vars:{key:'k', value:%s}, child:{type:'sequence'}}",
                       cases[i][0], ""));
        set_keys(cases[i][1]);
        EXPECT_PASSES(cases[i][2]);
    }
}

static const char *palette(uint32_t form) {
    static char text[1 << 16];
    uint32_t length;
    OK(bosk_export_types(world.forest, form, NULL, 0, &length));
    OK(bosk_export_types(world.forest, form, text, sizeof text, &length));
    return text;
}

WORLD_TEST(a_palette_leaves_out_what_its_editor_forbids_and_says_so) {
    static const bosk_param_def code = {"code", .type = BOSK_STRING,
                                        .default_value = {.string = "007"}};
    register_hearer("Move To", "speed", BOSK_NUMBER);
    register_hearer("Sleep", "time", BOSK_NUMBER);
    register_hearer("Greet", "name", BOSK_STRING);
    register_hearer("Wait", "max time", BOSK_NUMBER);
    OK(bosk_register(world.forest,
                     &(bosk_type_def){"Dial", .params = &code, .param_count = 1, .on_step = hear}));
    const char *groot = palette(BOSK_EXPORT_GROOT);
    ASSERT_CONTAINS(groot, "ID=\"Greet\"");
    ck_assert(!strstr(groot, "Move To") && !strstr(groot, "\"Sleep\"") &&
              !strstr(groot, "\"name\"") && !strstr(groot, "max time"));
    EXPECT_MESSAGE("leaves out type \"Move To\": Groot2 allows no space");
    EXPECT_MESSAGE("leaves out type \"Sleep\"");
    EXPECT_MESSAGE("leaves out parameter \"name\" of type \"Greet\"");
    EXPECT_MESSAGE("leaves out parameter \"max time\"");
    ck_assert(!strstr(palette(BOSK_EXPORT_BEHAVIOR3), "\"Wait\""));
    EXPECT_MESSAGE("leaves out type \"Wait\"");
    EXPECT_MESSAGE("turns \"007\" into 7");
    ck_assert_str_eq(next_message(), "");
}

WORLD_SUITE(formats_btcpp_values, a_value_is_the_same_from_a_literal_and_through_a_key,
            what_a_literal_cannot_be_is_a_fault_through_a_key,
            a_count_is_read_alike_when_a_subtree_is_passed_it,
            a_loop_goes_through_a_copy_of_a_keys_list, text_equals_a_number_as_each_version_has_it,
            data_in_braces_is_not_taken_for_a_key, a_script_takes_text_in_double_quotes,
            version_3_has_none_of_the_nodes_of_version_4, version_3_copies_an_unset_key,
            a_slip_is_named, a_parameter_that_no_port_may_be_called_still_gets_its_value,
            a_behavior3_property_takes_a_list_as_people_type_it,
            in_tgstation_text_never_equals_a_number,
            a_palette_leaves_out_what_its_editor_forbids_and_says_so)
