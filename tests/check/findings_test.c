/* Findings as data, and the files that a blueprint is made from. */
#include "support/checking.h"
#include "support/seed_host.h"

#include <stdio.h>

WORLD_TEST(one_pass_gives_every_finding_with_its_place) {
    bosk_draft *draft = bosk_draft_create(world.forest);
    ck_assert_int_eq(bosk_draft_read_file(draft, "tests/check/slips.json"), BOSK_BAD_FILE);
    ck_assert_int_ne(bosk_draft_check(draft), BOSK_OK);
    char places[400] = "";
    const bosk_finding *finding;
    for (uint32_t i = 0; (finding = bosk_draft_finding(draft, i)); i++)
        snprintf(places + strlen(places), sizeof places - strlen(places), "%c%u:%u ",
                 *bosk_severity_name(finding->severity), finding->line, finding->column);
    ck_assert_str_eq(places,
                     "e8:25 e4:35 e6:66 e6:89 e7:17 e9:57 e9:67 e10:48 e11:51 e12:17 w14:17 ");

    finding = bosk_draft_finding(draft, 2);
    ck_assert_str_eq(finding->file, "tests/check/slips.json");
    ck_assert_str_eq(finding->tree, "t");
    ck_assert_str_eq(finding->node, "größe");
    ck_assert_str_eq(finding->path, "trees.t.root.children[0]");
    ck_assert_uint_eq(finding->length, 6);
    ck_assert_str_eq(finding->message,
                     "tests/check/slips.json: line 6, column 66: tree \"t\", node \"größe\": "
                     "parameter \"if\": unknown key \"thrist\"; did you mean \"thirst\"?");
    ck_assert_str_eq(bosk_draft_finding(draft, 4)->id, "w");
    ck_assert_int_eq(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_FILE);
}

WORLD_TEST(a_compile_replaces_the_findings_of_the_last) {
    const char *text = version_2("", "sequence(Later Sooner)");
    bosk_draft *draft = bosk_draft_create(world.forest);
    OK(bosk_draft_read(draft, text, (uint32_t)strlen(text), NULL));
    EXPECT_ERROR(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_FILE, "\"Later\"");
    ASSERT_CONTAINS(bosk_draft_finding(draft, 1)->cause, "\"Sooner\"");
    OK(bosk_register_action(world.forest, "Later", bosk_give_up));
    EXPECT_ERROR(bosk_compile(draft, NULL, &world.blueprint), BOSK_BAD_FILE, "\"Sooner\"");
    ck_assert_ptr_null(bosk_draft_finding(draft, 1));
}

WORLD_TEST(every_format_gives_lines_and_columns) {
    EXPECT_FINDINGS("{\n  \"bosk\" 2}",
                    "E <2> malformed JSON at '2}'; is a comma, colon, quote or bracket missing?\n");
    EXPECT_FINDING(
        "<root>\n<BehaviorTree ID='é'><Sequence><A/><Nope/></Sequence></BehaviorTree></root>",
        "E <Nope> unknown type");
    EXPECT_FINDING(json_of("{root:'a', nodes:{\na:{name:'A'},\n stray:{name:'B'}, b:{name:'B'}}}"),
                   "N <");
    EXPECT_FINDING(json_of("{root:'first', nodes:{\nfirst:{name:'Nope'}}}"),
                   "E <first> unknown type");
    EXPECT_FINDING(json_of("{type:'sequence', children:[\n{type:'leaf', behavior:'/x'}]}"),
                   "E <{>");
}

WORLD_TEST(a_finding_in_a_subtree_is_listed_once_with_its_own_file) {
    offer_json("part.json", "{bosk:2, trees:{part:{root:{type:'clear', params:{key:'gone'}}}}}");
    EXPECT_FINDING(version_2("", "sequence(subtree{file:'part.json'} subtree{file:'part.json'});"
                                 "other = subtree{file:'part.json'}"),
                   "E <gone> parameter 'key': unknown key 'gone'");
}

WORLD_TEST(a_file_of_nothing_but_slips_gives_a_bounded_list) {
    enum {
        COUNT = 20000
    };
    bosk_draft *draft = bosk_draft_create(world.forest);
    const bosk_draft_node root = bosk_draft_add_tree(draft, "t");
    const bosk_draft_node steps = bosk_draft_add(draft, root, "sequence");
    bosk_draft_require_declarations(draft, root);
    for (int i = 0; i < COUNT; i++) {
        char name[20];
        snprintf(name, sizeof name, "key%d", i);
        bosk_draft_declare(draft, root, &(bosk_key_def){name});
        name[0] = 'c';
        bosk_draft_set_string(draft, bosk_draft_add(draft, steps, "clear"), "key", name);
    }
    EXPECT_ERROR(bosk_draft_check(draft), BOSK_BAD_FILE, "\"cey0\"; did you mean \"key0\"?");
    ASSERT_CONTAINS(bosk_draft_finding(draft, 1000)->cause, "too many errors");
    ck_assert_ptr_null(bosk_draft_finding(draft, 1001));
}

static const char *files_of(const char *path) {
    static char files[1000];
    const char *file;
    OK(bosk_load_file(world.forest, path, NULL, &world.blueprint));
    files[0] = '\0';
    for (uint32_t i = 0; (file = bosk_blueprint_file(world.forest, world.blueprint, i)); i++)
        snprintf(files + strlen(files), sizeof files - strlen(files), "%s ",
                 strrchr(file, '/') + 1);
    return files;
}

WORLD_TEST(a_blueprint_lists_its_files) {
    ck_assert_str_eq(files_of("tests/fuzz/seeds/native/version2.json"),
                     "version2.json declarations.json ");
    ck_assert(host_seeds(world.forest));
    ck_assert_str_eq(files_of("tests/fuzz/seeds/native/top.json"), "top.json part.json ");
    ck_assert_str_eq(files_of("tests/fuzz/seeds/btcpp/top.xml"), "top.xml part.xml ");
    ck_assert_str_eq(files_of("tests/fuzz/seeds/tgstation/top.bt.json"),
                     "top.bt.json other_name.bt.json ");
    ck_assert_ptr_null(bosk_blueprint_file(world.forest, 0, 0));
}

static const char *findings_under(const char *parent, const char *children) {
    char notation[400];
    snprintf(notation, sizeof notation,
             "{bosk:2, keys:{job:{type:['idle']}}, trees:{t:{root:{%s, children:[%s]}}}}", parent,
             children);
    return findings_in(json_of(notation));
}

WORLD_TEST(a_slip_hides_no_other_and_brings_none_of_its_own) {
    const char *both = findings_under("type:'utility_selector'",
                                      "{type:'A', score:{key:'jb'}}, {type:'B', weight:1}");
    ASSERT_CONTAINS(both, "unknown key 'jb'");
    ASSERT_CONTAINS(both, "a child can only have a 'score'");
    ck_assert_str_eq(findings_under("type:'switch', params:{value:{key:'job'}}",
                                    "{type:'A', case:'gone', disabled:true}, {type:'B'}"),
                     "");
    EXPECT_FINDING(version_2("signals:{hit:{}}", "condition{if:'signalled(hit)'}"), "E <hit>");
    EXPECT_FINDING(version_2("", "condition{if:'Job.idle'}"), "E <");
}

WORLD_SUITE(check_findings, a_slip_hides_no_other_and_brings_none_of_its_own,
            one_pass_gives_every_finding_with_its_place,
            a_compile_replaces_the_findings_of_the_last, every_format_gives_lines_and_columns,
            a_finding_in_a_subtree_is_listed_once_with_its_own_file,
            a_file_of_nothing_but_slips_gives_a_bounded_list, a_blueprint_lists_its_files)
