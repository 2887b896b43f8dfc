/* The `bosk` command and the other programs, run as a user would. */
#include "support/notation.h"
#include "support/shell.h"
#include "support/suite.h"

#include <cJSON.h>
#include <stdlib.h>

static void write_files(const char *tree, const char *scenario) {
    char *texts[] = {expand_notation(tree), expand_json(scenario)};
    write_scratch("tree.json", texts[0]);
    write_scratch("scenario.json", texts[1]);
    free(texts[0]);
    free(texts[1]);
}

#define RUN "bosk run $T/tree.json --scenario $T/scenario.json"

START_TEST(run_prints_one_json_object_for_each_event) {
    write_files("Gate(Chase)", "{frames:2, blackboard:{hp:10}, leaves:{Chase:['executing']}, "
                               "events:[{frame:2, do:'pause'}, {frame:1, set:{hp:2}}]}");
    ck_assert_str_eq(
        shell(RUN " --json 2>/dev/null | grep -E 'hook|pause' | tr '\"' \"'\"")->output,
        "{'frame':1,'event':'call','tree':1,'node':1,'type':'Gate','hook':'execute','result':'"
        "success'}\n"
        "{'frame':1,'event':'call','tree':1,'node':2,'type':'Chase','hook':'step','result':'"
        "executing'}\n"
        "{'frame':2,'event':'interrupt','tree':1,'node':2,'type':'Chase','reason':'pause','origin':"
        "2,'cause':'command'}\n"
        "{'frame':2,'event':'interrupt','tree':1,'node':1,'type':'Gate','reason':'pause','origin':"
        "2,'cause':'command'}\n"
        "{'frame':2,'event':'notify','tree':1,'node':2,'type':'Chase','status':'interrupt','reason'"
        ":'pause','to':[0],'loop':1}\n"
        "{'frame':2,'event':'interrupt','tree':1,'node':0,'type':'root','name':'main','reason':'"
        "pause','cause':'command'}\n"
        "{'frame':2,'event':'pause','tree':1}\n"
        "{'event':'end','blackboard':{'hp':2},'forest':{},'state':'paused'}\n");
}

START_TEST(one_name_can_stand_in_for_every_kind_of_node) {
    write_files("{type:'Brain'} Do{any:1}(Do(Do) Do)", "{frames:1, leaves:{Typo:['success']}}");
    EXPECT_RUN(RUN, 0, "Stand-ins: Brain (root), Do (composite), Do (decorator), Do (leaf)\n");
    EXPECT_RUN(RUN, 0, "no stand-in has the type \"Typo\"");
    EXPECT_RUN(RUN " | grep -c 'Do step: success'", 0, "2\n");
    EXPECT_RUN(RUN " --json | grep -c 'Do ('", 1, "\n0\n");
}

START_TEST(only_stand_ins_that_act_displace_a_branch) {
    write_files("reactive_selector(Sees Walk)", "{leaves:{Sees:['failure'], Walk:['running']}}");
    EXPECT_RUN(RUN " | grep -c interrupt", 1, "0\n");
    write_files("reactive_selector(Sees Walk)",
                "{leaves:{Sees:['failure'], Walk:['running']}, actions:['Sees']}");
    EXPECT_RUN(RUN " --frames=3 | grep -c interrupt", 0, "2\n");
}

START_TEST(names_from_files_stay_text) {
    write_scratch("tree.json", "{\"bosk\":1,\"trees\":{\"t\":{\"root\":"
                               "{\"type\":\"%s\\u001b[2J\\\"\",\"name\":\"a\\nb\"}}}}");
    EXPECT_RUN("bosk run $T/tree.json", 0, "%s\\x1b[2J\" \"a\\x0ab\" step");
    EXPECT_RUN("bosk run $T/tree.json --json", 0, "\"type\":\"%s\\u001b[2J\\\"\"");
}

START_TEST(bad_scenarios_are_refused_with_the_cause) {
    const char *const cases[][2] = {
        {"{leafs:{}}", "did you mean \"leaves\"?"},
        {"{leaves:{A:['sucess']}}", "is not an answer; did you mean \"success\"?"},
        {"{leaves:{A:[]}}", "a list of one or more"},
        {"{decorators:{G:{run:[]}}}", "decorator \"G\": unknown key \"run\""},
        {"{events:[{do:'play'}]}", "events[0]: \"frame\" must be"},
        {"{events:[{frame:1, do:'jump'}]}", "must be play, pause, stop or reset"},
        {"{dt:-1}", "\"dt\" must be"},
        {"{tree:'mian'}", "did you mean \"main\"?"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        write_files("G(A)", cases[i][0]);
        EXPECT_RUN(RUN, 1, cases[i][1]);
    }
}

START_TEST(check_reports_every_broken_tree_of_every_file) {
    write_files("A; one = inverter; two = wait", "{}");
    EXPECT_RUN("bosk check $T/tree.json", 1, "tree \"one\"");
    EXPECT_RUN("bosk check $T/tree.json", 1, "tree \"two\"");
    EXPECT_RUN("bosk check missing.json samples/hello.json", 1, "samples/hello.json: ok, 1 tree");
    write_files("sequnce(A B)", "{}");
    EXPECT_RUN("bosk check $T/tree.json", 0, "sequnce (composite; did you mean \"sequence\"?)");
    EXPECT_RUN("bosk check --json $T/tree.json", 0, "\"ok\":true,\"trees\":1,\"nodes\":3");
    write_files("SEQUENCE(GUARD B)", "{}");
    EXPECT_RUN(
        "bosk check $T/tree.json", 0,
        "SEQUENCE (composite; did you mean \"sequence\"?), GUARD (leaf; did you mean \"guard\"?)");
    write_scratch("tree.json", "{\"bosk\":1,\"trees\":{\"m\":{\"root\":{\"type\":\" fail \"}}}}");
    EXPECT_RUN("bosk check $T/tree.json", 0, "did you mean \"fail\"?");
}

START_TEST(a_scenario_drives_keys_signals_and_targeting) {
    const char *run = "bosk run samples/sentry.json --scenario samples/sentry.scenario.json";
    EXPECT_RUN(
        run, 0,
        "frame 2    interrupt MoveTo (abort) by guard \"heard something\", on the signal noise");
    EXPECT_RUN(run, 0,
               "visible step: success\n           interrupt MoveTo (abort) by guard \"sees a "
               "foe\", as foe changed\n           call      Strike");
    EXPECT_RUN(run, 0, "Flee step: running");
    EXPECT_RUN(run, 0, "\"foe\":{\"handle\":\"0x7\"}");
    write_files("{keys:{hp:{type:'number'}}} sequence(log{message:'hi'} script{code:'forest.n := "
                "1; x += 1'})",
                "{frames:2, events:[{frame:3, set:{hp:'full'}}]}");
    EXPECT_RUN(RUN, 0, "log       hi\n           fault     tree 0");
    EXPECT_RUN(RUN, 0, "The forest's board: {\"n\":1}");
    EXPECT_RUN(RUN " --frames 3", 1, "scenario.json: events[0]: key \"hp\" holds a number");
}

START_TEST(subtree_files_get_stand_ins_and_stay_inside_the_root) {
    write_files("Walk{to:{key:'goal'}}", "{}");
    shell("mkdir $T/ai");
    char *json = expand_notation("subtree{file:'../tree.json'}{goal:3}");
    write_scratch("ai/main.json", json);
    free(json);
    EXPECT_RUN("bosk check $T/ai/main.json", 1, "outside the root folder");
    EXPECT_RUN("bosk check $T/ai/main.json --root $T", 0, "Stand-ins: Walk (leaf)");
}

START_TEST(the_reference_page_is_what_the_tool_writes) {
    EXPECT_RUN("bosk nodes --markdown | diff - docs/nodes.md && echo same", 0, "same");
    EXPECT_RUN("bosk nodes", 0, "  wait ");
    EXPECT_RUN("bosk nodes wait", 0, "seconds: number; default: required");
    EXPECT_RUN("bosk nodes --json guard", 0, "\"choices\":[\"none\",\"self\",\"lower\",\"both\"]");
    EXPECT_RUN("bosk nodes wiat", 2, "did you mean \"wait\"?");
}

START_TEST(types_for_importers_stand_apart) {
    EXPECT_RUN("bosk nodes | sed '/^For imported trees/,$d' | grep -c quorum", 1, "0");
    EXPECT_RUN("bosk nodes | sed '1,/^For imported trees/d'", 0, "  quorum ");
    EXPECT_RUN("bosk nodes quorum", 0, "For imported trees. A parallel");
    EXPECT_RUN("bosk nodes --json quorum", 0, "\"for_importers\":true");
    EXPECT_RUN("bosk nodes --json parallel | grep -c for_importers", 1, "0");
    EXPECT_RUN("bosk schema", 0, "For imported trees. A parallel");
}

START_TEST(the_schema_describes_each_type) {
    const struct outcome *outcome = shell("bosk schema | tr -d ' \\t\\n'");
    cJSON *schema = cJSON_Parse(outcome->output);
    ck_assert_ptr_nonnull(schema);
    cJSON_Delete(schema);
    ASSERT_CONTAINS(outcome->output,
                    "{\"const\":\"cooldown\"}}},\"then\":{\"properties\":{\"params\":{"
                    "\"additionalProperties\":false,\"required\":[\"seconds\"]");
}

START_TEST(the_command_line_explains_itself) {
    EXPECT_RUN("bosk --help", 0, "bosk check FILE...");
    EXPECT_RUN("bosk run --help", 0, "--scenario FILE");
    EXPECT_RUN("bosk --version", 0, "bosk 0.");
    EXPECT_RUN("bosk", 2, "Usage");
    EXPECT_RUN("bosk chek", 2, "did you mean \"check\"?");
    EXPECT_RUN("bosk run", 2, "bosk run FILE");
    EXPECT_RUN("bosk run a --frame 3", 2, "did you mean \"--frames\"?");
    EXPECT_RUN("bosk run a --frames x", 2, "whole number");
    EXPECT_RUN("bosk run a --tree", 2, "--tree takes NAME");
    EXPECT_RUN("bosk run samples/hello.json >/dev/full", 1, "could not be written");
}

START_TEST(the_readmes_host_prints_what_the_readme_says) {
    EXPECT_RUN("readme-host > $T/out && sed -n '/^It prints/,/^## /s/^    //p' README.md | "
               "diff - $T/out && wc -l < $T/out",
               0, "5\n");
}

START_TEST(the_worked_trace_is_what_the_tool_prints) {
    EXPECT_RUN("bosk run samples/alarm.json --scenario samples/alarm.scenario.json > $T/out && "
               "sed -n '/^Stand-ins/,/^After/p' docs/concepts.md | diff - $T/out && echo same",
               0, "same");
}

START_TEST(the_benchmark_gives_the_known_checksums) {
    EXPECT_RUN("bosk-bench decide 10000 400", 0, "checksum=d9c9e37d");
    EXPECT_RUN("bosk-bench act 10000 400", 0, "checksum=441ade5c");
    EXPECT_RUN("bosk-bench idle 10000 400", 0, "checksum=282ed748");
    EXPECT_RUN("bosk-bench decide 100 20000", 0, "checksum=c8d094e2");
    EXPECT_RUN("bosk-bench act 100 20000", 0, "checksum=ec11c3b1");
    EXPECT_RUN("bosk-bench idle 100 20000", 0, "checksum=23e084cb");
    const char *line = shell("bosk-bench idle 10000 1")->output;
    ck_assert_int_le(strtol(strstr(line, "bytes_per_agent=") + 16, NULL, 10), 128);
}

START_TEST(decorators_follow_their_script_and_events_their_order) {
    write_files(
        "A; other = Gate(B)",
        "{frames:2, decorators:{Gate:{execute:['running', 'failure'], report:['success']}}, "
        "events:[{frame:2, set:{n:1}}, {frame:2, set:{n:2}}]}");
    EXPECT_RUN(RUN " --tree other", 0,
               "Gate execute: failure\n           call      Gate report: success");
    EXPECT_RUN(RUN " --tree other", 0, "{\"n\":2}");
}

REPEATED_SUITE(cli_tool, 1, open_scratch, close_scratch, run_prints_one_json_object_for_each_event,
               one_name_can_stand_in_for_every_kind_of_node,
               only_stand_ins_that_act_displace_a_branch, names_from_files_stay_text,
               bad_scenarios_are_refused_with_the_cause,
               check_reports_every_broken_tree_of_every_file,
               a_scenario_drives_keys_signals_and_targeting,
               subtree_files_get_stand_ins_and_stay_inside_the_root,
               the_reference_page_is_what_the_tool_writes, types_for_importers_stand_apart,
               the_schema_describes_each_type, the_command_line_explains_itself,
               the_readmes_host_prints_what_the_readme_says,
               the_worked_trace_is_what_the_tool_prints, the_benchmark_gives_the_known_checksums,
               decorators_follow_their_script_and_events_their_order)
