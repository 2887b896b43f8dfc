/* What `bosk check` prints, and giving any command a project's files. */
#include "support/shell.h"
#include "support/suite.h"

#define XML(attributes, id, node) \
    "<root BTCPP_format='4'" attributes "><BehaviorTree ID='" id "'>" node "</BehaviorTree></" \
    "root>"

START_TEST(findings_read_as_a_compilers_do) {
    EXPECT_RUN(
        "bosk check tests/check/slips.json", 1,
        "tests/check/slips.json:6:66: error: tree \"t\", node \"größe\": parameter \"if\": "
        "unknown key \"thrist\"; did you mean \"thirst\"?\n"
        "    6 |       { \"type\": \"condition\", \"name\": \"größe\", \"params\": { \"if\": "
        "\"thrist > 0.9 || job == 'minng'\" } },\n"
        "      |                                                                  ^~~~~~\n");
    EXPECT_RUN("bosk check tests/check/slips.json", 1, "slips.json: 9 errors, 2 warnings\n");
    EXPECT_RUN("bosk run tests/check/slips.json", 1, "slips.json:8:25: error: ");
    EXPECT_RUN("cat tests/check/slips.json | bosk check /dev/stdin", 1, "/dev/stdin:6:66: error: ");
    write_scratch("t.json", "\xEF\xBB\xBF{\r\n\t\"守卫\x01\": oops}");
    EXPECT_RUN("bosk check $T/t.json", 1, "    2 |  \"守卫 \": oops}\n      |           ^\n");
}

START_TEST(warnings_fail_only_a_strict_check) {
    EXPECT_RUN("bosk check tests/check/slips_version_1.json", 0,
               "ok, 1 tree, 11 nodes, 6 warnings\n");
    EXPECT_RUN("bosk check --strict tests/check/slips_version_1.json", 1, "0 errors, 6 warnings\n");
    EXPECT_RUN("bosk check --strict samples 'bindings/unity/Samples~'", 0, "guard.json: ok");
    EXPECT_RUN("bosk convert tests/check/slips_version_1.json", 0,
               "the new file has errors in version 2");
}

START_TEST(json_has_each_finding_as_an_object) {
    EXPECT_RUN(
        "bosk check --json tests/check/slips_version_1.json | tr '\"' \"'\"", 0,
        "'findings':[{'severity':'warning','file':'tests/check/slips_version_1.json','line':4,"
        "'column':47,'length':6,'tree':'t','node':'condition','id':'',"
        "'path':'trees.t.root.children[0]','cause':'unknown key ");
    EXPECT_RUN("bosk check --json gone.json", 1, "\"file\":\"gone.json\",\"line\":0");
    EXPECT_RUN("bosk check --json samples/hello.json --types gone.json", 1,
               "\"cause\":\"gone.json: cannot");
}

static void write_project(void) {
    shell("mkdir -p $T/ai/parts");
    write_scratch("ai/main.xml",
                  XML(" main_tree_to_execute='Main'", "Main", "<SubTree ID='Sub' x='1'/>"));
    write_scratch("ai/parts/sub.xml", XML("", "Sub", "<Work/>"));
    write_scratch("ai/package.xml", "<package/>");
    write_scratch("ai/t.test.json",
                  "{\"file\":\"main.xml\",\"expect\":[{\"frame\":1,\"calls\":[\"Work\"]}]}");
}

START_TEST(every_command_takes_a_projects_files_or_its_folder) {
    write_project();
    EXPECT_RUN("bosk check $T/ai/main.xml", 1, "there is no tree called \"Sub\"");
    EXPECT_RUN("bosk check $T/ai/main.xml $T/ai/parts/sub.xml", 0, "main.xml: ok, 1 tree, 2 nodes");
    EXPECT_RUN("bosk check $T/ai | grep -c ': ok'", 0, "2\n");
    EXPECT_RUN("bosk check $T/ai/main.xml --with $T/ai | grep -c ': ok'", 0, "1\n");
    EXPECT_RUN("bosk run $T/ai/main.xml $T/ai/parts/sub.xml", 0, "Work step: success");
    EXPECT_RUN("bosk run $T/ai/main.xml --root $T/ai", 0, "Work step: success");
    EXPECT_RUN("bosk show $T/ai", 0, "root \"Main\"");
    EXPECT_RUN("bosk show $T/ai --tree Sub", 0, "root \"Sub\"");
    EXPECT_RUN("bosk test $T/ai/t.test.json --with $T/ai/parts", 0, "passed, 1 frame");
    EXPECT_RUN("bosk view $T/ai -o $T/page.html && grep -c '\"Work\"' $T/page.html", 0, "");
    EXPECT_RUN("bosk convert $T/ai/main.xml $T/ai > $T/one.json && bosk check --strict $T/one.json",
               0, "ok, 2 trees");
}

START_TEST(a_project_that_is_unclear_is_refused) {
    write_project();
    EXPECT_RUN("bosk run $T/ai/main.xml $T/gone", 1, "gone: there is no such file or folder");
    EXPECT_RUN("mkdir $T/empty; bosk check $T/empty", 1, "the folder has no tree files");
    EXPECT_RUN("bosk run $T/ai --tree Gone", 1, "no file has a tree called \"Gone\"");
    write_scratch("ai/parts/copy.xml", XML("", "Sub", "<Other/>"));
    EXPECT_RUN("bosk run $T/ai/main.xml $T/ai", 1, "have a tree called \"Sub\"");
    write_scratch("ai/near.xml", XML("", "Sub", "<Near/>"));
    EXPECT_RUN("bosk run $T/ai", 0, "Near step");
    write_scratch("ai/second.xml", XML("", "Second", "<A/>"));
    EXPECT_RUN("bosk run $T/ai", 1, "could be the main file");
}

START_TEST(no_broken_tree_in_a_folder_is_passed_over) {
    write_scratch("settings.json", "{\"tabs\": 4 /* Another tool's. */}");
    write_scratch("bare.json", "{\"trees\":{\"t\":{\"root\":{\"type\":\"A\"}}}}");
    write_scratch("unquoted.json", "{bosk:2}");
    EXPECT_RUN("printf '\\377\\376{\\0}\\0' > $T/wide.json; bosk check $T | grep -c ' error$'", 0,
               "3");
}

START_TEST(a_type_that_is_near_a_built_in_one_is_a_warning) {
    write_scratch("t.json", "{\"bosk\":2,\"trees\":{\"t\":{\"root\":{\"type\":\"invertr\","
                            "\"child\":{\"type\":\"A\"}}}}}");
    EXPECT_RUN("bosk check --strict --json $T/t.json", 1, "one of the game's; did you mean");
}

START_TEST(a_subtrees_file_is_judged_with_the_trees_that_use_it) {
    write_scratch("part.json",
                  "{\"bosk\":2,\"trees\":{\"p\":{\"keys\":{\"k\":{\"scope\":\"tree\"}},\"root\":"
                  "{\"type\":\"guard\",\"params\":{\"if\":\"k\",\"abort\":\"lower\"},\"child\":{"
                  "\"type\":\"A\"}}}}}");
    write_scratch("top.json",
                  "{\"bosk\":2,\"trees\":{\"t\":{\"root\":{\"type\":\"selector\",\"children\":["
                  "{\"type\":\"subtree\",\"params\":{\"file\":\"part.json\"}},"
                  "{\"type\":\"B\",\"disabled\":true}]}}}}");
    EXPECT_RUN("bosk check --strict $T/part.json", 1, "could abort nothing");
    EXPECT_RUN("bosk check --strict $T", 0, "part.json: ok");
    EXPECT_RUN("bosk show $T/top.json", 0, "B (disabled)");
}

START_TEST(view_overwrites_no_file_that_any_tree_uses) {
    write_scratch("part.json", "{\"bosk\":2,\"trees\":{\"p\":{\"root\":{\"type\":\"A\"}}}}");
    write_scratch("top.json",
                  "{\"bosk\":2,\"main\":\"a\",\"trees\":{\"a\":{\"root\":{\"type\":\"A\"}},"
                  "\"b\":{\"root\":{\"type\":\"subtree\",\"params\":{\"file\":\"part.json\"}}}}}");
    EXPECT_RUN("bosk view $T/top.json -o $T/part.json", 1, "would overwrite");
    EXPECT_RUN("bosk check $T/part.json", 0, "ok");
}

START_TEST(the_schema_completes_the_hosts_own_types) {
    write_scratch("types.json",
                  "{\"bosk_types\":1,\"types\":[{\"name\":\"Find\",\"kind\":\"action\",\"params\":["
                  "{\"name\":\"found\",\"type\":\"key\",\"output\":true,\"holds\":\"vector\"}]}]}");
    EXPECT_RUN(
        "bosk schema --types $T/types.json | tr -d ' \\t\\n' | grep -o 'Find\"}}}.\\{120\\}'", 0,
        "\"properties\":{\"found\"");
    EXPECT_RUN("bosk schema --types $T/types.json | grep -c 'A type that the host registers'", 1,
               "0");
    EXPECT_RUN("bosk schema --types $T/gone.json", 1, "cannot be read");
    write_scratch("t.json", "{\"bosk\":2,\"trees\":{\"t\":{\"keys\":{\"n\":{\"type\":\"number\"}},"
                            "\"root\":{\"type\":\"Find\",\"params\":{\"found\":\"n\"}}}}}");
    EXPECT_RUN("bosk check $T/t.json --types $T/types.json", 1, "must be a number, not a vector");
}

REPEATED_SUITE(cli_check, 1, open_scratch, close_scratch, findings_read_as_a_compilers_do,
               warnings_fail_only_a_strict_check, json_has_each_finding_as_an_object,
               every_command_takes_a_projects_files_or_its_folder,
               a_project_that_is_unclear_is_refused, no_broken_tree_in_a_folder_is_passed_over,
               a_type_that_is_near_a_built_in_one_is_a_warning,
               a_subtrees_file_is_judged_with_the_trees_that_use_it,
               view_overwrites_no_file_that_any_tree_uses, the_schema_completes_the_hosts_own_types)
