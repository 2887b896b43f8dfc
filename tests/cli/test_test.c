/* `bosk test`, and the samples and examples of tracing and testing. */
#include "support/notation.h"
#include "support/shell.h"
#include "support/suite.h"
#include "support/trace_reader.h"

#include <stdio.h>
#include <stdlib.h>

static void write_tree(const char *notation) {
    char *text = expand_notation(notation);
    write_scratch("tree.json", text);
    free(text);
}

static void write_test(const char *name, const char *members) {
    char notation[1024];
    snprintf(notation, sizeof notation, "{file:'tree.json', %s}", members);
    char *text = expand_json(notation);
    write_scratch(name, text);
    free(text);
}

#define TREE \
    "{keys:{hp:{default:9}, at:{default:[1, 'a']}}} selector(guard{if:'hp < 5', " \
    "abort:'lower'}(Flee) " \
    "sequence(See Gate(Chase) wait_signal{signal:'bell'}))"
#define SCRIPT "frames:4, leaves:{Chase:['running']}, events:[{frame:3, set:{hp:2}}], "
#define TEST "bosk test $T/a.json"

START_TEST(a_scenario_passes_if_all_that_it_expects_holds) {
    write_tree(TREE);
    write_test("a.json",
               SCRIPT "expect:[{frame:3, calls:['Flee'], interrupted:['Chase'], running:[], "
                      "result:'success', state:'playing', keys:{hp:2.0, at:[1, 'a']}}, "
                      "{frame:1, until:2, running:['Chase'], result:'running'}, "
                      "{frame:1, calls:['See', 'Chase']}]");
    EXPECT_RUN(TEST, 0, "a.json: passed, 4 frames\n1 passed, 0 failed, 0 could not be run.\n");
    EXPECT_RUN("cd $T && bosk test a.json --json", 0,
               "{\"file\":\"a.json\",\"verdict\":\"passed\"}");
    EXPECT_RUN("bosk run $T/tree.json --scenario $T/a.json", 0, "After 4 frames");
}

START_TEST(a_failure_shows_the_first_frame_that_differs) {
    const char *const cases[][2] = {
        {SCRIPT "expect:[{frame:4, result:'error'}, {frame:1, until:4, running:['Chase']}]",
         "frame 3, on running\n  expected: [\"Chase\"]\n  actual:   []\n"},
        {SCRIPT "expect:[{frame:1, calls:['Chase', 'See']}]", "actual:   [\"See\",\"Chase\"]"},
        {SCRIPT "expect:[{frame:1, calls:['See']}]", "on calls"},
        {SCRIPT "expect:[{frame:3, interrupted:[]}]", "actual:   [\"Chase\"]"},
        {SCRIPT "expect:[{frame:3, result:'failure'}]", "actual:   \"success\""},
        {SCRIPT "expect:[{frame:1, state:'paused'}]", "actual:   \"playing\""},
        {SCRIPT "expect:[{frame:1, keys:{hp:'9'}}]",
         "on key \"hp\"\n  expected: \"9\"\n  actual:   9"},
        {SCRIPT "expect:[{frame:1, keys:{hp:null}}]", "expected: null"},
        {SCRIPT "expect:[{frame:1, keys:{at:[true, 'a']}}]", "actual:   [1,\"a\"]"},
        {SCRIPT "expect:[{frame:1, fault:'hp'}]", "on fault\n  expected: \"hp\"\n  actual:   null"},
    };
    write_tree(TREE);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        write_test("a.json", cases[i][0]);
        EXPECT_RUN(TEST, 1, cases[i][1]);
    }
    write_test("a.json", "expect:[{frame:2, keys:{hp:1}}]");
    EXPECT_RUN(
        TEST " --json", 1,
        "\"failed\",\"frame\":2,\"on\":\"keys\",\"key\":\"hp\",\"expected\":1,\"actual\":9}");
}

START_TEST(a_leaf_goes_by_its_type_or_its_name) {
    write_scratch("tree.json",
                  "{\"bosk\":1,\"trees\":{\"t\":{\"root\":{\"type\":\"Go\",\"name\":\"home\"}}}}");
    write_test(
        "a.json",
        "expect:[{frame:1, calls:['Go']}, {frame:2, calls:['home']}, {frame:3, calls:['away']}]");
    EXPECT_RUN(TEST, 1, "frame 3, on calls\n  expected: [\"away\"]\n  actual:   [\"home\"]");
}

START_TEST(a_fault_fails_a_test_unless_it_is_expected) {
    write_tree("script{code:'x += 1'}");
    write_test("a.json", "expect:[{frame:2, result:'error'}]");
    EXPECT_RUN(TEST, 1, "frame 1, on fault\n  expected: null\n  actual:   \"tree 0");
    write_test("a.json", "expect:[{frame:1, fault:'script', result:'error'}]");
    EXPECT_RUN(TEST, 0, "passed");
}

#define EXPECTS ", expect:[{frame:2, state:'playing'}]"

START_TEST(a_slip_is_an_error_and_never_a_pass) {
    const char *const cases[][2] = {
        {"frames:3", "it expects nothing"},
        {"expect:[]", "it expects nothing"},
        {"expect:[{frame:1, note:'x'}]", "expect[0]: it expects nothing"},
        {"expect:[{frame:1, state:'playing', calls:null}]", "\"calls\" is null"},
        {"expect:[{frame:1, keys:{}}]", "\"keys\" is empty"},
        {"expects:[]", "did you mean \"expect\"?"},
        {"expect:[{frame:1, cals:[]}]", "did you mean \"calls\"?"},
        {"expect:[{calls:[]}]", "\"frame\" must be"},
        {"expect:[3]", "expect[0]"},
        {"expect:[{frame:2, until:1, calls:[]}]", "\"until\" must be"},
        {"expect:[{frame:1, calls:'See'}]", "\"calls\" must be"},
        {"expect:[{frame:1, calls:['']}]", "not an empty string"},
        {"expect:[{frame:1, result:'sucess'}]",
         "must be success, failure, error, skipped or running"},
        {"expect:[{frame:1, keys:{hp:{a:1}}}]", "key \"hp\": an object"},
        {"expect:[{frame:1, keys:{Hp:null}}]", "a key \"Hp\"; did you mean \"hp\"?"},
        {"expect:[{frame:1, keys:{'forest.hp':null}}]", "a key \"forest.hp\""},
        {"frames:1" EXPECTS, "expect[0]: frame 2 comes after the last"},
        {"blackboard:{health:1}" EXPECTS, "blackboard: the tree neither uses nor declares a key"},
        {"events:[{frame:1, set:{health:1}}]" EXPECTS, "events[0]: the tree neither"},
        {"events:[{frame:1, signal:{bel:1}}]" EXPECTS, "did you mean \"bell\"?"},
        {"events:[{frame:3, do:'stop'}]" EXPECTS, "events[0]: frame 3 comes after the last"},
        {"leaves:{Chace:['failure']}" EXPECTS, "did you mean \"Chase\"?"},
        {"leaves:{Gate:['failure']}" EXPECTS, "\"Gate\" is listed in \"leaves\""},
        {"decorators:{See:{report:['failure']}}" EXPECTS, "is listed in \"decorators\""},
        {"tree:'mian'" EXPECTS, "did you mean \"main\"?"},
    };
    write_tree(TREE);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        write_test("a.json", cases[i][0]);
        EXPECT_RUN(TEST, 1, cases[i][1]);
    }
    write_scratch("a.json", "{\"expect\": [{\"frame\": 1, \"calls\": []}]}");
    EXPECT_RUN(TEST, 1, "a test needs \"file\"");
}

START_TEST(the_recipe_of_the_well_passes) {
    EXPECT_RUN("bosk test samples/recipes/well.test.json", 0, "1 passed");
}

START_TEST(every_file_is_run_whatever_became_of_the_others) {
    write_tree(TREE);
    write_test("a.json", "expect:[{frame:1, calls:[]}]");
    EXPECT_RUN("bosk test missing.json $T/a.json samples/sentry.test.json", 1,
               "sentry.test.json: passed, 6 frames\n1 passed, 1 failed, 1 could not be run.");
    EXPECT_RUN("bosk test", 2, "bosk test SCENARIO...");
}

START_TEST(the_manuals_examples_are_true) {
    EXPECT_RUN("sed -n '/^```json/,/^```/p' docs/testing.md | grep -v '```' | "
               "diff - samples/sentry.test.json && echo same",
               0, "same");
    EXPECT_RUN(
        "cp samples/sentry.json $T && sed 's/\"health\": 5/\"health\": 50/' "
        "samples/sentry.test.json > $T/sentry.test.json && (cd $T; bosk test sentry.test.json) > "
        "$T/out; sed -n '/^sentry.test.json: F/,/^0 passed/p' docs/testing.md | diff - $T/out && "
        "echo same",
        0, "same");
    write_scratch("tree.json", "{\"bosk\":1,\"trees\":{\"guard\":{\"root\":{\"type\":\"sequence\","
                               "\"children\":[{\"type\":\"Chase\"}]}}}}");
    write_test("a.json", "frames:1, blackboard:{hp:10}, leaves:{Chase:['executing']}");
    EXPECT_RUN("bosk run $T/tree.json --scenario $T/a.json --json > $T/out; "
               "grep '^{' docs/tracing.md | diff - $T/out && echo same",
               0, "same");
}

START_TEST(the_tracing_sample_prints_a_ring_that_stands_alone) {
    EXPECT_RUN("sample-tracing > $T/out", 0, "Paused at node 4, after 99 calls of Patrol.");
    const char *text = shell("cat $T/out")->output;
    struct trace_reader *reader = open_reader();
    read_trace(reader, text, (uint32_t)strlen(text));
    ck_assert(reader->has_ended && reader->first_frame == 99);
    ASSERT_CONTAINS(text, "\"cause\":\"guard\",\"by\":2,\"by_type\":\"guard\",\"key\":\"hurt\"");
    close_reader(reader);
}

START_TEST(a_scenario_gives_scorers_their_inputs) {
    EXPECT_RUN("bosk test samples/recipes/cover.test.json", 0, "1 passed");
    EXPECT_RUN("bosk convert samples/recipes/cover.json > $T/cover.json &&"
               "cp samples/recipes/cover.test.json $T && bosk test $T/cover.test.json",
               0, "1 passed");
    EXPECT_RUN("sed -i 's/\"exposure\": 0.6/\"exposed\": 0.6/' $T/cover.test.json;"
               "bosk test $T/cover.test.json",
               1, "there is no scorer \"exposed\"");
}

REPEATED_SUITE(cli_test, 1, open_scratch, close_scratch, a_scenario_gives_scorers_their_inputs,
               a_scenario_passes_if_all_that_it_expects_holds,
               a_failure_shows_the_first_frame_that_differs, a_leaf_goes_by_its_type_or_its_name,
               a_fault_fails_a_test_unless_it_is_expected, a_slip_is_an_error_and_never_a_pass,
               the_recipe_of_the_well_passes, every_file_is_run_whatever_became_of_the_others,
               the_manuals_examples_are_true, the_tracing_sample_prints_a_ring_that_stands_alone)
