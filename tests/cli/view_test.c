/* bosk view: the page's data, bad traces, and the output file. tests/page/run tests the page. */
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>

#define SENTRY "samples/sentry.json"
#define SCENARIO " --scenario samples/sentry.scenario.json"
#define VIEW "bosk view " SENTRY " --trace $T/trace -o $T/page"
/* Replays the trace of the sentry's scenario, after a filter. */
#define VIEW_AFTER(filter) "cat $T/whole | " filter " > $T/trace && " VIEW

static void set_up(void) {
    open_scratch();
    ck_assert_int_eq(shell("bosk run " SENTRY SCENARIO " --json > $T/whole")->code, 0);
}

START_TEST(a_page_is_one_file_that_names_no_other) {
    EXPECT_RUN("bosk view samples/imported/door.xml -o $T/page && cat $T/page", 0,
               "{\"type\":\"WalkThrough\",\"kind\":\"leaf\",\"name\":\"go in\","
               "\"params\":[[\"speed\",\"1.5\"]]}");
    EXPECT_RUN("grep -c \"default-src 'none'\" $T/page", 0, "1\n");
    EXPECT_RUN("grep -cE '^import |src=|href=|url\\(|\"trace\":|samples/' $T/page", 1, "0\n");
}

START_TEST(the_uses_of_a_subtree_share_their_captions) {
    EXPECT_RUN("bosk view samples/imported/visitor.bt.json -o $T/page && cat $T/page", 0,
               "\"nodes\":[0,1,2,3,4,5,6,3,4,5,7],\n\"parents\":[-1,0,1,2,3,3,1,6,7,7,1]");
}

START_TEST(a_scenario_gives_the_page_that_its_trace_does) {
    ck_assert_int_eq(shell(VIEW_AFTER("cat") " && bosk view " SENTRY SCENARIO " -o $T/other")->code,
                     0);
    ck_assert_str_eq(shell("diff $T/page $T/other | grep '^[<>]'")->output,
                     "< \"source\":\"trace\",\n> \"source\":\"sentry.scenario.json\",\n");
    EXPECT_RUN("cat $T/page", 0, "\"frames\":[1,2,3,4,5,6,7,8,9,10,11,12]");
}

START_TEST(a_trace_may_be_saved_in_any_usual_way) {
    static const char *const filters[] = {
        "sed 's/$/\\r/'", "tr '\\n' '\\r'", "sed '1s/^/\\xEF\\xBB\\xBF/'",
        "sed G",          "head -c -1",     "sed 's/\":/\": /g; s/$/ /'",
    };
    ck_assert_int_eq(shell(VIEW_AFTER("cat") " && mv $T/page $T/plain")->code, 0);
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        char command[400];
        snprintf(command, sizeof command, VIEW_AFTER("%s") " && cmp $T/page $T/plain && echo same",
                 filters[i]);
        ck_assert_str_eq(shell(command)->output, "same\n");
    }
}

START_TEST(a_line_that_comes_again_is_kept_once) {
    EXPECT_RUN("bosk view samples/alarm.json --scenario samples/alarm.scenario.json -o $T/page && "
               "grep -c '\"event\":\"call\".*\"Shout\"' $T/page",
               0, "1\n");
}

START_TEST(no_text_can_end_the_element_that_holds_the_data) {
    EXPECT_RUN(VIEW_AFTER("sed 's|\"health\"|\"</script><!--\"|'") " && cat $T/page", 0,
               "\"key\":\"\\u003c/script>\\u003c!--\"");
    EXPECT_RUN("grep -c '</script>' $T/page", 0, "2\n");
}

START_TEST(a_trace_that_was_cut_off_shows_as_far_as_it_goes) {
    EXPECT_RUN(VIEW_AFTER("sed '/\"frame\":4,/,$d'"), 0, "cut off in frame 3");
    EXPECT_RUN(VIEW_AFTER("sed '/\"frame\":4,/{s/....$//; q}'"), 0, "cut off in frame 3");
    EXPECT_RUN("cat $T/page", 0, "\"notice\":\"The trace was cut off in frame 3");
    EXPECT_RUN(VIEW_AFTER("head -c 200"), 0, "cut off before this tree ran");
    EXPECT_RUN("for size in $(seq 50 331 $(wc -c < $T/whole)); do " VIEW_AFTER(
                   "head -c $size") " 2>/dev/null || exit 1; done; echo shown",
               0, "shown");
}

START_TEST(a_trace_without_end_is_read_only_until_the_page_is_full) {
    write_scratch("endless", "head -4 $T/whole; frame=0; mebibyte=$(printf %1048576s)\n"
                             "while printf '{\"frame\":%d,\"event\":\"%d%s\"}\\n' $((frame += 1)) "
                             "$frame \"$mebibyte\"; do :; done");
    EXPECT_RUN("sh $T/endless | bosk view " SENTRY " --trace /dev/stdin -o $T/page", 0,
               "too long for one page, so it is shown up to frame 12");
}

START_TEST(a_trace_of_another_tree_is_refused_by_name) {
    EXPECT_RUN("bosk view samples/alarm.json --trace $T/whole -o $T/page", 1,
               "whole: this is a trace of \"sentry\", not of \"alarm\"\n");
    EXPECT_RUN(
        VIEW_AFTER("sed s/Flee/Hide/"), 1,
        "another version of \"sentry\": node 6 is \"Hide\" in the trace, but \"Flee\" in the");
    EXPECT_RUN(VIEW_AFTER("sed 's/\"wait\",\"parent\":18/\"wait\",\"parent\":3/'"), 1,
               "node 20, \"wait\", has another parent");
    EXPECT_RUN(VIEW_AFTER("sed 's/:18}]/:18},{\"type\":\"A\",\"parent\":3}]/'"), 1, "more nodes");
    EXPECT_RUN(VIEW_AFTER("sed 's/Flee/Hide/; s/\"nodes\"/\"overrides\":[],&/'") " && echo shown",
               0, "shown");
}

START_TEST(a_bad_line_is_refused_with_its_number) {
    static const char *const cases[][2] = {
        {"1d", "line 1: this is not a trace"},
        {"1s/:1/:2/", "line 1: the trace has version 2, and this tool reads version 1"},
        {"s/$/\\r/; 9s/,/;/", "line 9: column 11: malformed JSON"},
        {"9s/.*/[]/", "line 9: a line of a trace is an object"},
        {"9s/\"frame\":1/\"frame\":3/", "line 10: frame 1 comes after frame 3"},
        {"9s/\"frame\":1/\"frame\":0.5/", "line 9: \"frame\" must be a whole number"},
        {"9s/\"tree\":1/\"tree\":7/", "line 9: no earlier line gives tree 7"},
        {"/\"nodes\"/d", "no earlier line gives blueprint 1"},
        {"s/\"parent\":3/\"parent\":2/", "\"nodes\" must list a tree, depth first"},
        {"s/\"node\":6,/\"node\":21,/", "the tree has no node 21"},
        {"s/\"node\":6,/\"node\":\"6\",/", "\"node\" must be a node's index"},
        {"s/\"open\":\\[]/\"open\":[-1]/", "\"open\" must list nodes' indices"},
        {"1h; 9G", "line 10: another trace starts here"},
        {"$p", "more follows the end of the trace"},
        {"d", "trace: the file is empty"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char command[400];
        snprintf(command, sizeof command, VIEW_AFTER("sed '%s'"), cases[i][0]);
        EXPECT_RUN(command, 1, cases[i][1]);
    }
    EXPECT_RUN(VIEW_AFTER("iconv -t UTF-16"), 1, "save the file as UTF-8");
    EXPECT_RUN("head -c 40000000 /dev/zero > $T/trace; " VIEW, 1, "line 1 is longer than 32 MiB");
    EXPECT_RUN("rm $T/trace; " VIEW, 1, "trace: cannot be read");
}

START_TEST(a_failure_leaves_the_old_page_and_nothing_else) {
    write_scratch("page", "old");
    EXPECT_RUN(VIEW_AFTER("sed 9s/,/x/"), 1, "line 9");
    EXPECT_RUN("trap '' XFSZ; ulimit -f 20; bosk view " SENTRY " -o $T/page", 1,
               "page: cannot be written");
    ck_assert_str_eq(shell("cd $T; cat page; ls")->output, "oldpage\ntrace\nwhole\n");
    EXPECT_RUN("bosk view " SENTRY " -o $T", 1, "cannot be written");
    EXPECT_RUN("bosk view " SENTRY " -o $T/absent/page", 1, "cannot be written");
}

START_TEST(a_link_or_a_pipe_is_written_through) {
    write_scratch("page", "old");
    EXPECT_RUN("ln -s page $T/link; bosk view " SENTRY " -o $T/link && test -L $T/link && "
               "head -1 $T/page",
               0, "<!doctype html>");
    EXPECT_RUN("mkfifo $T/pipe; tail -1 $T/pipe & bosk view " SENTRY " -o $T/pipe; wait", 0,
               "</html>");
}

START_TEST(the_page_may_not_overwrite_what_it_is_made_from) {
    const char *refusal = "would overwrite a file that it is made from";
    EXPECT_RUN("cp samples/imported/*.bt.json $T; cd $T; "
               "bosk view visitor.bt.json -o ./visitor.bt.json",
               1, refusal);
    EXPECT_RUN("cd $T; bosk view visitor.bt.json -o knock.bt.json", 1, refusal);
    EXPECT_RUN("ln -s whole $T/link; bosk view " SENTRY " --trace $T/whole -o $T/link", 1, refusal);
    EXPECT_RUN("echo {} > $T/s; bosk view " SENTRY " --scenario $T/s -o $T/s", 1, refusal);
}

START_TEST(the_command_line_is_checked) {
    EXPECT_RUN("bosk view " SENTRY, 2, "view needs -o FILE");
    EXPECT_RUN(VIEW SCENARIO, 2, "--trace takes no --scenario");
}

REPEATED_SUITE(cli_view, 1, set_up, close_scratch, a_page_is_one_file_that_names_no_other,
               the_uses_of_a_subtree_share_their_captions,
               a_scenario_gives_the_page_that_its_trace_does, a_trace_may_be_saved_in_any_usual_way,
               a_line_that_comes_again_is_kept_once,
               no_text_can_end_the_element_that_holds_the_data,
               a_trace_that_was_cut_off_shows_as_far_as_it_goes,
               a_trace_without_end_is_read_only_until_the_page_is_full,
               a_trace_of_another_tree_is_refused_by_name, a_bad_line_is_refused_with_its_number,
               a_failure_leaves_the_old_page_and_nothing_else, a_link_or_a_pipe_is_written_through,
               the_page_may_not_overwrite_what_it_is_made_from, the_command_line_is_checked)
