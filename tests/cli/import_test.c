/* Other tools' files at the command line, and on disk. */
#include "bosk/bosk.h"
#include "support/shell.h"
#include "support/suite.h"

#define CALL(name) "{\"type\":\"subtree\",\"subtype\":\"/datum/bt_node/subtree/" name "\"}"
#define SUBTREE(name) \
    "{\"dm_type\":\"/datum/bt_node/subtree/" name \
    "\",\"type\":\"leaf\",\"behavior\":\"/datum/bt_node/ai_behavior/wait\",\"duration\":\"RATE\"}"
#define XML(node) "<root BTCPP_format='4'><BehaviorTree ID='M'>" node "</BehaviorTree></root>"

START_TEST(the_samples_do_the_same_before_and_after_converting) {
    ck_assert_str_eq(shell("for f in door.xml door.b3.json visitor.bt.json; do"
                           "  bosk convert samples/imported/$f > $T/tree.json;"
                           "  for g in samples/imported/$f $T/tree.json; do"
                           "    bosk run $g --frames 5 --json 2>/dev/null | grep '\"call\"' |"
                           "      grep -v '\"type\":\"[a-z_]*\"' | cut -c10 | tr -d '\\n'; echo;"
                           "  done; done")
                         ->output,
                     "135\n135\n135\n135\n135\n135\n");
}

START_TEST(a_type_path_is_found_in_any_file_below_the_folder) {
    shell("mkdir -p $T/mobs/deep $T/other");
    write_scratch("mobs/top.bt.json", CALL("a/b"));
    write_scratch("other/x.bt.json", SUBTREE("a/b"));
    EXPECT_RUN("bosk check $T/mobs/top.bt.json", 1, "no file was found with the dm_type");
    EXPECT_RUN("bosk check $T/mobs/top.bt.json --root $T", 1, "other/x.bt.json:1:1: error: ");
    EXPECT_RUN("bosk check $T/mobs/top.bt.json --root $T --define A=b --define 'RATE=1 SECONDS'", 0,
               ": ok");
    write_scratch("mobs/deep/broken.bt.json", "{");
    EXPECT_RUN("bosk check $T/mobs/top.bt.json", 1, "broken.bt.json: line 1");
    write_scratch("mobs/deep/y.bt.json", SUBTREE("a/b"));
    EXPECT_RUN("bosk check $T/mobs/top.bt.json --root $T", 1, "both ");
    EXPECT_RUN("bosk check $T/mobs/top.bt.json --define RATE", 2, "NAME=VALUE");
}

START_TEST(an_include_stays_inside_the_root) {
    shell("mkdir $T/ai");
    write_scratch("part.xml", XML("<A/>"));
    write_scratch("ai/top.xml",
                  "<root main_tree_to_execute='M'><include path='../part.xml'/></root>");
    EXPECT_RUN("bosk check $T/ai/top.xml", 1, "is outside the root folder");
    EXPECT_RUN("bosk convert $T/ai/top.xml --root $T", 0, "\"type\": \"A\"");
}

START_TEST(convert_says_what_it_leaves_out_and_refuses_a_broken_main_tree) {
    write_scratch("p.json", "{\"trees\":[{\"id\":\"a\",\"root\":\"r\",\"nodes\":{\"r\":{\"name\":"
                            "\"A\"}}},{\"id\":\"b\"}]}");
    EXPECT_RUN("bosk convert $T/p.json | grep -c 'type'", 0, "the tree \"b\" is left out: ");
    EXPECT_RUN("bosk convert $T/p.json --tree b", 1, "no node is connected to its root");
    write_scratch("t.xml", XML("<Script code='1 +'/>"));
    EXPECT_RUN("bosk convert $T/t.xml", 1, "t.xml:1:46: error: ");
}

static void export_host_types(void) {
    static const bosk_param_def params[] = {
        {"speed", .type = BOSK_NUMBER, .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE},
        {"gait", "", "walk|run", BOSK_CHOICE},
        {"goal", .type = BOSK_VECTOR},
        {"out", .type = BOSK_KEY}};
    static char text[1 << 12];
    uint32_t length;
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_register(forest, &(bosk_type_def){"Go", .params = params, .param_count = 4,
                                           .on_step = bosk_give_up});
    bosk_register_action(forest, "Rest", bosk_give_up);
    bosk_register_source(forest, "foes", bosk_give_up);
    ck_assert_int_eq(bosk_export_types(forest, BOSK_EXPORT_TYPES, text, sizeof text, &length),
                     BOSK_OK);
    write_scratch("types.json", text);
    bosk_forest_destroy(forest);
}

START_TEST(with_the_hosts_types_an_unknown_type_or_parameter_is_an_error) {
    const char *const cases[][2] = {{XML("<Goo/>"), "unknown type \"Goo\"; did you mean \"Go\"?"},
                                    {XML("<Go speed='1' gate='run'/>"), "no parameter \"gate\""},
                                    {XML("<Go/>"), "\"speed\" is missing"},
                                    {XML("<Go speed='-1'/>"), "of 0 or more"},
                                    {XML("<Go speed='1' gait='fly'/>"), "one of walk|run"}};
    export_host_types();
    for (size_t i = 0; i < 5; i++) {
        write_scratch("t.xml", cases[i][0]);
        EXPECT_RUN("bosk check $T/t.xml", 0, "Stand-ins");
        EXPECT_RUN("bosk check $T/t.xml --types $T/types.json", 1, cases[i][1]);
    }
    write_scratch("t.xml", XML("<Go speed='1' goal='1;2;3' policy='failure'/>"));
    EXPECT_RUN("bosk run $T/t.xml --types $T/types.json", 0, "Go step: failure");
    EXPECT_RUN("bosk check $T/t.xml --types $T/t.xml", 1, "line 1");
    EXPECT_RUN("bosk check $T/t.xml --types samples/hello.json", 1, "not a file of types");
}

START_TEST(nodes_prints_palettes) {
    export_host_types();
    EXPECT_RUN("bosk nodes --palette groot2 --types $T/types.json", 0, "<Action ID=\"Go\">");
    EXPECT_RUN("bosk nodes --palette behavior3", 0, "\"cooldown\"");
    EXPECT_RUN("bosk nodes --palette vim", 2, "groot2 or behavior3");
}

REPEATED_SUITE(cli_import, 1, open_scratch, close_scratch,
               the_samples_do_the_same_before_and_after_converting,
               a_type_path_is_found_in_any_file_below_the_folder, an_include_stays_inside_the_root,
               convert_says_what_it_leaves_out_and_refuses_a_broken_main_tree,
               with_the_hosts_types_an_unknown_type_or_parameter_is_an_error, nodes_prints_palettes)
