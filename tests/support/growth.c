/* Writes and runs the workloads of growth.h. */
#include "support/growth.h"

#include <stdio.h>
#include <stdlib.h>

/* Here ' stands for ". */
#define TREES "{'bosk':1,'main':'t','trees':{"
#define ROOT TREES "'t':{'root':"
#define OPEN(type) "{'type':'" type "','children':["
#define NODE(type, params) "{'type':'" type "','params':{" params "}}"
#define OVER(type, params) "{'type':'" type "','params':{" params "},'child':"
#define WAIT NODE("wait", "'seconds':1,'spread':0.9")
#define WORK NODE("script", "'code':'n := 1'")
#define WATCH(key) OVER("guard", "'if':'" key "','abort':'both'") WAIT "}"
#define WIDE(type, child) \
    { ROOT OPEN(type), child ",", WAIT, "", "]}}}}" }
#define DEEP(open, close) \
    { ROOT, open, WAIT, close, "}}}" }
#define ALONE(node) \
    { ROOT node "}}}", "", "", "", "" }

const struct growth GROWTHS[] = {
    {"nodes", 500, WIDE("sequence", WORK)},
    {"nodes, reactive", 500, WIDE("reactive_sequence", NODE("condition", "'if':'!n'"))},
    {"nodes, shuffled", 500, WIDE("random_selector", NODE("fail", ""))},
    {"nodes, Behavior3",
     500,
     {"{'root':'r','nodes':{", "'#':{'name':'Succeeder','properties':{'x':1}},",
      "'e':{'name':'Runner'},'r':{'name':'Sequence','children':[", "'#',", "'e']}}}"}},
    {"nodes, BT.CPP",
     500,
     {"<root BTCPP_format='4'><BehaviorTree><Sequence>",
      "<SetBlackboard output_key='k#' value='1'/>", "", "<Sleep msec='{k#}' _skipIf='k#'/>",
      "</Sequence></BehaviorTree></root>"}},
    {"nodes, /tg/station",
     500,
     {OPEN("sequence"), "{'type':'leaf','behavior':'/datum/bt_node/ai_behavior/succeed','x':#},",
      OPEN("selector") "]}", "", "]}"}},
    {"depth", 39, DEEP(OPEN("sequence") WORK ",", "]}")},
    {"depth, reactive", 39, DEEP(OPEN("reactive_sequence") NODE("succeed", "") ",", "]}")},
    {"depth, parallel", 39, DEEP(OPEN("parallel") WAIT ",", "]}")},
    {"depth, timeouts", 39, DEEP(OVER("timeout", "'seconds':1"), "}")},
    {"depth, guards", 39, DEEP(OVER("guard", "'if':'forest.k','abort':'self'"), "}")},
    {"subtrees",
     500,
     {TREES, "'s#':{'root':" WORK "},", "'t':{'root':" OPEN("sequence"),
      NODE("subtree", "'tree':'s#'") ",", WAIT "]}}}}"}},
    {"keys",
     500,
     {TREES "'t':{'keys':{", "'k#':{'default':#},", "'z':{}},'root':" OPEN("sequence"),
      NODE("script", "'code':'k# += 1'") ",", WAIT "]}}}}"}},
    {"keys, declared for many trees",
     500,
     {"{'bosk':2,'keys':{", "'k#':{'type':'integer','default':#},",
      "'z':{}},'trees':{'t':{'root':" OPEN("weighted_selector"),
      "{'type':'script','weight':#,'params':{'code':'k# += 1'}},", WAIT "]}}}}"}},
    {"keys, never set", 500, WIDE("selector", NODE("condition", "'if':'name#_read > name#_reed'"))},
    {"keys, shared", 500, WIDE("sequence", NODE("set", "'key':'forest.k#','value':'text'"))},
    {"terms of a sum",
     800,
     {(ROOT "{'type':'script','params':{'code':'"), "1+", "1'}}}}}", "", ""}},
    {"timers in a tree", 500, WIDE("parallel", WAIT)},
    {"timers in a forest", 500, ALONE(WAIT), true},
    {"watchers in a parallel", 500, WIDE("parallel", NODE("wait_until", "'if':'forest.k == 7'"))},
    {"watchers in a selector", 500, WIDE("selector", WATCH("forest.k == 7 + #"))},
    {"watchers that abort", 500,
     WIDE("parallel", OVER("force_success", "") WATCH("forest.k % 9") "}")},
    {"watchers of a signal", 500, WIDE("parallel", NODE("wait_fresh_signal", "'signal':'s'"))},
    {"watchers in a forest", 500, ALONE(OPEN("selector") WATCH("forest.k % 2") "," WAIT "]}"),
     true},
    {"trees", 500, ALONE(WORK), true},
    {"trees that queue", 500, ALONE(OVER("claim", "'key':'forest.c','wait':true") WAIT "}"), true},
};

const uint32_t GROWTH_COUNT = sizeof GROWTHS / sizeof *GROWTHS;

char *write_growth(const struct growth *growth, uint32_t size) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        abort();
    for (int part = 0; part < 5; part++)
        for (uint32_t count = 0; count < (part % 2 ? size : 1); count++)
            for (const char *at = growth->parts[part]; *at; at++)
                (void)(*at == '#' ? fprintf(out, "%u", count)
                                  : fputc(*at == '\'' ? '"' : *at, out));
    fclose(out);
    return text;
}

bosk_status run_growth(bosk_forest *forest, bosk_blueprint blueprint, const struct growth *growth,
                       uint32_t size) {
    const bosk_key key = bosk_key_named(forest, "k");
    const bosk_key signal = bosk_key_named(forest, "s");
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < (growth->is_crowd ? size : 1) && status == BOSK_OK; i++)
        status = bosk_spawn(forest, blueprint, NULL, NULL);
    for (int frame = 1; frame <= 30 && status == BOSK_OK; frame++) {
        bosk_set_integer(forest, BOSK_FOREST_BOARD, key, frame);
        bosk_signal(forest, BOSK_FOREST_BOARD, signal, NULL);
        status = bosk_update(forest, 0.1);
    }
    return status == BOSK_OK ? bosk_destroy(forest, BOSK_ALL_TREES) : status;
}
