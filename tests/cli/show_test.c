/* `bosk show`, which prints a tree as text or as a diagram. */
#include "support/notation.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdlib.h>

static void write_tree(const char *notation) {
    char *text = expand_notation(notation);
    write_scratch("tree.json", text);
    free(text);
}

#define SHOW "bosk show $T/tree.json"

START_TEST(text_has_a_line_for_each_node_with_the_parameters_that_the_file_gives) {
    write_tree("selector(Gate#door(Walk{to:{key:'post'}, pace:{expr:'1 + 1'}, via:[1, 'a']}) "
               "subtree{tree:'rest'}{bed:''}); rest = {keys:{bed:{}}} wait{seconds:0.5}");
    ck_assert_str_eq(shell(SHOW)->output, "root \"main\"\n"
                                          "└─ selector\n"
                                          "   ├─ Gate \"door\"\n"
                                          "   │  └─ Walk  to: {post}, pace: {1 + 1}, via: [1, a]\n"
                                          "   └─ subtree  tree: rest, bed: \"\"\n"
                                          "      └─ wait  seconds: 0.5\n");
    ck_assert_str_eq(shell(SHOW " --tree rest")->output, "root \"rest\"\n└─ wait  seconds: 0.5\n");
}

START_TEST(a_transition_shows_the_states_that_it_joins) {
    write_tree("state_machine(Walk#a Run#b transition{from:'a', to:'b', after:2} "
               "transition{except:'b', to:'a', signal:'s'})");
    EXPECT_RUN(SHOW, 0,
               "   ├─ Run \"b\"\n"
               "   ├─ transition a → b  after: 2\n"
               "   └─ transition any but b → a  signal: s\n");
}

START_TEST(diagrams_give_each_kind_a_shape) {
    write_tree("sequence(inverter(fail) Walk{pace:2})");
    ck_assert_str_eq(shell(SHOW " --format mermaid")->output, "flowchart TD\n"
                                                              "  n0[[\"root #34;main#34;\"]]\n"
                                                              "  n0 --> n1[\"sequence\"]\n"
                                                              "  n1 --> n2{{\"inverter\"}}\n"
                                                              "  n2 --> n3([\"fail\"])\n"
                                                              "  n1 --> n4(\"Walk<br>pace: 2\")\n");
    EXPECT_RUN(SHOW " --format graphviz", 0,
               "  n3 [shape=ellipse, label=\"fail\"]\n  n2 -> n3\n"
               "  n4 [shape=box, style=rounded, label=\"Walk\\npace: 2\"]\n  n1 -> n4\n}\n");
}

START_TEST(names_stay_text_in_every_notation) {
    write_scratch("tree.json", "{\"bosk\":1, \"trees\":{\"t\":{\"root\":"
                               "{\"type\":\"\\u001b[2J\\u009b\\n\\\\N\\\"]<b>&lt;_é_ `$$`%%\"}}}}");
    EXPECT_RUN(SHOW, 0, "└─ \\x1b[2J\\x9b\\x0a\\N\"]<b>&lt;_é_ `$$`%%\n");
    EXPECT_RUN(SHOW " --format graphviz", 0,
               "\"\\\\x1b[2J\\\\x9b\\\\x0a\\\\N\\\"]<b>&amp;lt;_é_ `$$`%%\"]\n");
    EXPECT_RUN(SHOW " --format mermaid", 0,
               "(\"#92;x1b#91;2J#92;x9b#92;x0a#92;N#34;#93;#60;b#62;#38;lt#59;#95;é#95; "
               "#96;#36;#8288;#36;#96;#37;#37;\")\n");
}

START_TEST(long_names_and_many_parameters_are_cut_short) {
    EXPECT_RUN("printf '{\"bosk\":1, \"trees\":{\"t\":{\"root\":{\"type\":\"A\", \"name\":\"x%s\", "
               "\"params\":{%s\"z\":0}}}}}' \"$(printf 'é%.0s' $(seq 2000))\" "
               "\"$(printf '\"p%s\":0,' $(seq 20))\" > $T/tree.json && " SHOW,
               0, "éé...\"  p1: 0, ");
    EXPECT_RUN(SHOW, 0, "p12: 0, ...\n");
}

START_TEST(every_format_of_file_is_shown) {
    EXPECT_RUN("bosk show samples/sentry.json", 0, "├─ guard \"badly hurt\"  if: health < 20");
    EXPECT_RUN("bosk show samples/imported/door.xml", 0, "subtree  times: 2, tree: Knock");
    EXPECT_RUN("bosk show samples/imported/door.b3.json", 0, "repeat \"Knock 2 times\"");
    EXPECT_RUN("bosk show samples/imported/visitor.bt.json", 0, "/walk_through  speed: 1.5\n");
}

START_TEST(faults_are_told_and_nothing_is_drawn) {
    write_tree("wait{secs:1}");
    EXPECT_RUN(SHOW " --format graphviz", 1, "has no parameter \"secs\"");
    ck_assert_str_eq(shell(SHOW " --format graphviz 2>/dev/null")->output, "");
    EXPECT_RUN(SHOW " --format png", 2, "--format takes text, graphviz or mermaid");
}

REPEATED_SUITE(cli_show, 1, open_scratch, close_scratch,
               text_has_a_line_for_each_node_with_the_parameters_that_the_file_gives,
               a_transition_shows_the_states_that_it_joins, diagrams_give_each_kind_a_shape,
               names_stay_text_in_every_notation, long_names_and_many_parameters_are_cut_short,
               every_format_of_file_is_shown, faults_are_told_and_nothing_is_drawn)
