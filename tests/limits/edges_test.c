/* Each limit of docs/limits.md, at its edge and past it. Outside sanitizer builds, whose own needs
 * would swamp them, every test also has a cap on memory and on processor time. */
#include "support/shell.h"
#include "support/suite.h"

#include "bosk/bosk.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED
#endif
#endif

static bosk_forest *forest;
static bosk_blueprint blueprint;

/* The document being written. */
static FILE *out;
static char *text;
static size_t length;

static void lower_limit(int resource, rlim_t most) {
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(resource, &limit), 0);
    limit.rlim_cur = most < limit.rlim_max ? most : limit.rlim_max;
#ifndef IS_SANITIZED
    ck_assert_int_eq(setrlimit(resource, &limit), 0);
#endif
}

static void cap(rlim_t mebibytes, rlim_t seconds) {
    lower_limit(RLIMIT_AS, mebibytes << 20);
    lower_limit(RLIMIT_CPU, seconds);
}

static void set_up(void) {
    forest = bosk_forest_create(NULL);
    out = open_memstream(&text, &length);
    cap(64, 5);
}

static void tear_down(void) {
    bosk_forest_destroy(forest);
    fclose(out);
    free(text);
}

/* Adds to the document so many times. Here ' stands for ", and # for the count so far. */
static void put_many(long times, const char *part) {
    for (long count = 0; count < times; count++)
        for (const char *at = part; *at; at++)
            (void)(*at == '#' ? fprintf(out, "%ld", count) : fputc(*at == '\'' ? '"' : *at, out));
}

static void put(const char *part) {
    put_many(1, part);
}

/* Ends the document, which lasts until the next is begun. */
static uint32_t finish(void) {
    fflush(out);
    rewind(out);
    return (uint32_t)length;
}

static bosk_status load(void) {
    uint32_t size = finish();
    bosk_blueprint_destroy(forest, blueprint);
    return bosk_load(forest, text, size, NULL, &blueprint);
}

#define ACCEPTS(status) ck_assert_msg((status) == BOSK_OK, "%s", bosk_last_error(forest))
#define REFUSES(status, expected, part) \
    do { \
        ck_assert_int_eq((status), (expected)); \
        ASSERT_CONTAINS(bosk_last_error(forest), (part)); \
    } while (0)

/* Runs a tree of the blueprint, which must make a pass in two frames. */
static void run(void) {
    bosk_tree tree;
    bosk_tree_info info;
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    ACCEPTS(bosk_update(forest, 1));
    ACCEPTS(bosk_pause(forest, tree));
    ACCEPTS(bosk_play(forest, tree));
    ACCEPTS(bosk_update(forest, 1));
    ACCEPTS(bosk_inspect_tree(forest, tree, &info));
    ck_assert_uint_gt(info.passes, 0);
    ACCEPTS(bosk_destroy(forest, tree));
}

#define ROOT "{'bosk':1,'main':'t','trees':{'t':{'root':"
#define WAIT "{'type':'wait','params':{'seconds':1}}"
#define XML_ROOT "<root BTCPP_format='4'><BehaviorTree ID='t'>"
#define XML_END "</BehaviorTree></root>"

START_TEST(bytes_in_a_file) {
    static const char *const documents[] = {ROOT WAIT "}}}", XML_ROOT "<AlwaysSuccess/>" XML_END};
    cap(256, 5);
    open_scratch();
    for (int i = 0; i < 4; i++) {
        put(documents[i / 2]);
        fprintf(out, "%*s", BOSK_MAX_FILE_SIZE + i % 2 - (int)strlen(documents[i / 2]), "");
        bosk_status expected = i % 2 ? BOSK_OVER_LIMIT : BOSK_OK;
        REFUSES(load(), expected, i % 2 ? "larger than 32 MiB" : "");
        write_scratch("big", text);
        REFUSES(bosk_load_file(forest, scratch_path("big"), NULL, &blueprint), expected, "");
        text[BOSK_MAX_FILE_SIZE] = '\0';
    }
    close_scratch();
}

struct format {
    const char *start, *open, *leaf, *comma, *close, *end;
};

static const struct format NESTED_FORMATS[] = {
    {ROOT, "{'type':'parallel','children':[", WAIT, ",", "]}", "}}}"},
    {XML_ROOT, "<Parallel>", "<Sleep msec='1000'/>", "", "</Parallel>", XML_END},
    {"", "{'type':'parallel','children':[", "{'type':'sequence'}", ",", "]}", ""},
};

static void put_group(const struct format *format, long leaves) {
    put(format->open);
    for (long i = 0; i < leaves; i++) {
        put(i > 0 ? format->comma : "");
        put(format->leaf);
    }
    put(format->close);
}

START_TEST(children_of_a_node) {
    cap(192, 5);
    for (size_t i = 0; i < 6; i++) {
        const struct format *format = &NESTED_FORMATS[i / 2];
        put(format->start);
        put_group(format, BOSK_MAX_CHILDREN + (long)i % 2);
        put(format->end);
        if (i % 2)
            REFUSES(load(), BOSK_OVER_LIMIT, "at most 65535");
        else
            ACCEPTS(load());
    }
}

static bosk_status load_nested(const struct format *format, long depth) {
    put(format->start);
    put_many(depth - 1, format->open);
    put(format->leaf);
    put_many(depth - 1, format->close);
    put(format->end);
    return load();
}

static bosk_status load_behavior3_chain(long depth) {
    put("{'root':'0','nodes':{");
    for (long i = 0; i < depth - 1; i++)
        fprintf(out, "\"%ld\":{\"name\":\"Inverter\",\"child\":\"%ld\"},", i, i + 1);
    fprintf(out, "\"%ld\":{\"name\":\"Failer\"}}}", depth - 1);
    return load();
}

static bosk_status load_subtree_chain(long depth) {
    put("{'bosk':1,'main':'0','trees':{");
    for (long i = 0; i < depth - 1; i++)
        fprintf(out, "\"%ld\":{\"root\":{\"type\":\"subtree\",\"params\":{\"tree\":\"%ld\"}}},", i,
                i + 1);
    fprintf(out, "\"%ld\":{\"root\":{\"type\":\"fail\"}}}}", depth - 1);
    return load();
}

static void *try_depths(void *unused) {
    for (size_t i = 0; i < 3; i++) {
        ACCEPTS(load_nested(&NESTED_FORMATS[i], BOSK_MAX_DEPTH));
        run();
        REFUSES(load_nested(&NESTED_FORMATS[i], BOSK_MAX_DEPTH + 1), BOSK_OVER_LIMIT, "400 deep");
        REFUSES(load_nested(&NESTED_FORMATS[i], 100000), BOSK_OVER_LIMIT, "nested too deep");
    }
    bosk_status (*const chains[])(long) = {load_behavior3_chain, load_subtree_chain};
    for (size_t i = 0; i < 2; i++) {
        ACCEPTS(chains[i](BOSK_MAX_DEPTH));
        run();
        REFUSES(chains[i](BOSK_MAX_DEPTH + 1), BOSK_OVER_LIMIT, "400 deep");
        REFUSES(chains[i](20000), BOSK_OVER_LIMIT, "400 deep");
    }
    return unused;
}

START_TEST(depth_on_a_small_stack) {
    pthread_attr_t attributes;
    pthread_t thread;
    cap(256, 5);
    pthread_attr_init(&attributes);
#ifndef IS_SANITIZED
    pthread_attr_setstacksize(&attributes, 512 << 10); /* As threads have on macOS. */
#endif
    ck_assert_int_eq(pthread_create(&thread, &attributes, try_depths, NULL), 0);
    pthread_join(thread, NULL);
}

/* Each tree uses the next one twice, so the last is written out 2 to the `count` times. */
static bosk_status load_doubling(int count, const char *last_open, long padding, const char *end) {
    put("{'bosk':1,'main':'0','trees':{");
    for (int i = 0; i < count; i++)
        fprintf(out,
                "\"%d\":{\"root\":{\"type\":\"sequence\",\"children\":["
                "{\"type\":\"subtree\",\"params\":{\"tree\":\"%d\"}},"
                "{\"type\":\"subtree\",\"params\":{\"tree\":\"%d\"}}]}},",
                i, i + 1, i + 1);
    fprintf(out, "\"%d\":", count);
    put(last_open);
    put_many(padding, "1+");
    put(end);
    put("}}");
    return load();
}

START_TEST(nodes_written_out) {
    cap(192, 5);
    ACCEPTS(load_doubling(15, "{'root':" WAIT "}", 0, ""));
    REFUSES(load_doubling(16, "{'root':" WAIT "}", 0, ""), BOSK_OVER_LIMIT, "250000 nodes");
    REFUSES(load_doubling(99, "{'root':" WAIT "}", 0, ""), BOSK_OVER_LIMIT, "250000 nodes");

    put("{'root':'0','nodes':{");
    for (int i = 0; i < 99; i++)
        fprintf(out, "\"%d\":{\"name\":\"Sequence\",\"children\":[%d,%d]},", i, i + 1, i + 1);
    put("'99':{'name':'Failer'}}}");
    REFUSES(load(), BOSK_OVER_LIMIT, "250000 nodes");
}

START_TEST(parameters_of_a_node) {
    static const char *const documents[][3] = {
        {ROOT "{'type':'Any','params':{'p':1", ",'p#':1", "}}}}}"},
        {XML_ROOT "<Any p='1'", " p#='1'", "/>" XML_END},
        {"{'root':'0','nodes':{'0':{'name':'Any','properties':{'p':1", ",'p#':1", "}}}}"}};
    ACCEPTS(bosk_register(
        forest, &(bosk_type_def){"Any", .flags = BOSK_ANY_PARAMS, .pulled = 1 << BOSK_ON_STEP}));
    for (size_t i = 0; i < 9; i++) {
        put(documents[i / 3][0]);
        put_many(i % 3 == 2 ? 100000 : BOSK_MAX_PARAMS - 1 + (long)i % 3, documents[i / 3][1]);
        put(documents[i / 3][2]);
        ck_assert_int_eq(load(), i % 3 ? BOSK_OVER_LIMIT : BOSK_OK);
    }
}

static bosk_status set_nested_list(long depth) {
    put("{'k':");
    put_many(depth, "[");
    put_many(depth, "]");
    put("}");
    uint32_t size = finish();
    return bosk_board_from_json(forest, BOSK_FOREST_BOARD, text, size);
}

START_TEST(lists_within_lists) {
    ACCEPTS(set_nested_list(BOSK_MAX_VALUE_DEPTH));
    REFUSES(set_nested_list(BOSK_MAX_VALUE_DEPTH + 1), BOSK_BAD_FILE, "more than 16 deep");
    REFUSES(set_nested_list(1000000), BOSK_OVER_LIMIT, "nested too deep");
}

static bosk_status set(bosk_value value) {
    return bosk_set_named(forest, BOSK_FOREST_BOARD, "k", &value);
}

static bosk_status load_script(const char *before, long times, const char *part,
                               const char *after) {
    put(ROOT "{'type':'script','params':{'code':'");
    put(before);
    put_many(times, part);
    put(after);
    put("'}}}}}");
    return load();
}

static bosk_status tick(void) {
    bosk_tree tree;
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    bosk_status status = bosk_update(forest, 1);
    bosk_destroy(forest, tree);
    return status;
}

START_TEST(bytes_in_a_value) {
    const uint32_t most_items = BOSK_MAX_VALUE_SIZE / sizeof(bosk_value);
    cap(256, 5);
    void *bytes = calloc(BOSK_MAX_VALUE_SIZE + sizeof(bosk_value), 1);
    ACCEPTS(set(bosk_list(bytes, most_items)));
    REFUSES(set(bosk_list(bytes, most_items + 1)), BOSK_BAD_ARGUMENT, "larger than 16 MiB");
    memset(bytes, 'x', BOSK_MAX_VALUE_SIZE + 1);
    ACCEPTS(set(bosk_string_of(bytes, BOSK_MAX_VALUE_SIZE)));
    REFUSES(set(bosk_string_of(bytes, BOSK_MAX_VALUE_SIZE + 1)), BOSK_BAD_ARGUMENT, "16 MiB");
    free(bytes);

    ACCEPTS(load_script("s := text(1);", 24, "s += s;", "1"));
    ACCEPTS(tick());
    ACCEPTS(load_script("s := text(1);", 1000, "s += s;", "1"));
    ck_assert_int_eq(tick(), BOSK_FAULT);
}

START_TEST(a_list_as_text) {
    static const bosk_value nulls[200];
    for (int joins = 0; joins < 2; joins++) {
        ACCEPTS(load_script(joins ? "1 .. forest.k" : "text(forest.k)", 0, "", ""));
        ACCEPTS(set(bosk_list(nulls, 166)));
        ACCEPTS(tick());
        ACCEPTS(set(bosk_list(nulls, 167)));
        bosk_tree tree;
        ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
        REFUSES(bosk_update(forest, 1), BOSK_FAULT, "more than 1000 bytes");
        bosk_destroy(forest, tree);
    }
}

START_TEST(an_expression) {
    ACCEPTS(load_script("", BOSK_MAX_EXPRESSION / 2 - 1, "1+", "11"));
    ACCEPTS(tick());
    REFUSES(load_script("", BOSK_MAX_EXPRESSION / 2, "1+", "1"), BOSK_BAD_FILE, "16384 bytes");
    ACCEPTS(load_script("", BOSK_MAX_NESTING - 1, "-", "1"));
    ACCEPTS(tick());
    REFUSES(load_script("", BOSK_MAX_NESTING, "-", "1"), BOSK_BAD_FILE, "more than 64 deep");
    REFUSES(load_script("", BOSK_MAX_EXPRESSION, "(", ""), BOSK_BAD_FILE, "more than 64 deep");
    ACCEPTS(load_script("[", BOSK_MAX_NESTING - 1, "1,", "1]"));
    ACCEPTS(tick());
    REFUSES(load_script("[", BOSK_MAX_NESTING, "1,", "1]"), BOSK_BAD_FILE, "more than 64 values");
}

START_TEST(signals_in_a_queue) {
    bosk_tree tree;
    bosk_message message;
    put(ROOT "{'type':'wait_signal','params':{'signal':'s'}}}}}");
    ACCEPTS(load());
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    for (int i = 0; i < BOSK_MAX_SIGNALS; i++)
        ACCEPTS(bosk_signal(forest, tree, bosk_key_named(forest, "s"), NULL));
    ck_assert(!bosk_next_message(forest, &message));
    REFUSES(bosk_signal(forest, tree, bosk_key_named(forest, "s"), NULL), BOSK_FAULT,
            "oldest of 64");
    for (int i = 0; i < 1000000; i++)
        bosk_signal(forest, tree, bosk_key_named(forest, "s"), NULL);
}

START_TEST(messages_in_the_log) {
    bosk_message message;
    put(ROOT "{'type':'log','params':{'message':'hello'}}}}}");
    ACCEPTS(load());
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, NULL));
    for (int i = 0; i < 65536 + 3; i++)
        bosk_update(forest, 0);
    long kept = 0;
    while (bosk_next_message(forest, &message) && !message.is_fault)
        kept++;
    ck_assert_int_eq(kept, 65536);
    ASSERT_CONTAINS(message.text, "dropped 3 later messages");
}

static bosk_status load_hoard(const char *type, uint32_t size) {
    bosk_status status = bosk_register(
        forest, &(bosk_type_def){type, .kind = BOSK_DECORATOR, .lasting_state_size = size});
    put(ROOT "{'type':'");
    put(type);
    put("','child':" WAIT "}}}}");
    return status == BOSK_OK ? load() : status;
}

START_TEST(state_of_a_tree) {
    bosk_blueprint_info info;
    cap(128, 5);
    ACCEPTS(load_hoard("Small", 16));
    ACCEPTS(bosk_inspect_blueprint(forest, blueprint, &info));
    const uint32_t most = BOSK_MAX_TREE_SIZE - info.tree_size + 16;
    ACCEPTS(load_hoard("Large", most));
    run();
    REFUSES(load_hoard("Larger", most + 16), BOSK_OVER_LIMIT, "bytes of state");
}

START_TEST(the_clock) {
    const double year = 365.25 * 24 * 3600;
    put(ROOT WAIT "}}}");
    ACCEPTS(load());
    ACCEPTS(bosk_update(forest, 103 * year));
    run();
    REFUSES(bosk_update(forest, year), BOSK_BAD_ARGUMENT, "100 years");
    run();
}

START_TEST(workers_and_time_scales) {
    bosk_tree tree;
    cap(8192, 5); /* Each thread reserves addresses for its stack and its heap. */
    put(ROOT WAIT "}}}");
    ACCEPTS(load());
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    ACCEPTS(bosk_set_time_scale(forest, tree, BOSK_MAX_SCALE));
    REFUSES(bosk_set_time_scale(forest, tree, BOSK_MAX_SCALE + 1), BOSK_BAD_ARGUMENT, "1000000");
    ACCEPTS(bosk_set_workers(forest, &(bosk_workers_def){.count = BOSK_MAX_WORKERS}));
    run();
    REFUSES(bosk_set_workers(forest, &(bosk_workers_def){.count = BOSK_MAX_WORKERS + 1}),
            BOSK_OVER_LIMIT, "64");
}

/* The file N includes N - 1, and 0 holds the tree. */
static bosk_status resolve_include(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    char document[100] = XML_ROOT "<AlwaysSuccess/>" XML_END;
    long number = strtol(wanted->name, NULL, 10);
    if (number > 0)
        snprintf(document, sizeof document, "<root><include path='%ld'/></root>", number - 1);
    (void)user;
    return bosk_draft_read(draft, document, (uint32_t)strlen(document), NULL);
}

START_TEST(nested_includes) {
    bosk_set_resolver(forest, resolve_include, NULL);
    put("<root><include path='63'/></root>");
    ACCEPTS(load());
    put("<root><include path='64'/></root>");
    REFUSES(load(), BOSK_OVER_LIMIT, "more than 64 deep");
}

START_TEST(subtrees_that_call_themselves) {
    for (long depth = 8; depth <= 9; depth++) {
        put("{'dm_type':'/datum/bt_node/subtree/t','type':'sequence','bindings':{");
        put_many(depth, "'p#':{'default':'/datum/bt_node/subtree/t'},");
        put("'end':{'default':'/datum/bt_node/subtree'}},"
            "'children':[{'type':'subtree','subtype':'$p0','bindings':{");
        for (long i = 0; i < depth - 1; i++)
            fprintf(out, "\"p%ld\":\"$p%ld\",", i, i + 1);
        fprintf(out, "\"p%ld\":\"$end\"}}]}", depth - 1);
        REFUSES(load(), depth == 8 ? BOSK_OK : BOSK_BAD_FILE, depth == 8 ? "" : "uses itself");
    }
}

START_TEST(a_long_sum_is_read_once) {
    put("{'type':'leaf','behavior':'/datum/bt_node/ai_behavior/wait','duration':'");
    put_many(1000000, "0+");
    put("10'}");
    ACCEPTS(load());
    run();
}

START_TEST(remarks_of_a_draft) {
    put("{'type':'leaf',");
    put_many(200000, "'v#':1,");
    put("'behavior':'/datum/bt_node/ai_behavior/fail'}");
    uint32_t size = finish();
    bosk_draft *draft = bosk_draft_create(forest);
    ACCEPTS(bosk_draft_read(draft, text, size, NULL));
    ASSERT_CONTAINS(bosk_draft_remark(draft, 9999), "\"v9999\" has no effect");
    ASSERT_CONTAINS(bosk_draft_remark(draft, 10000), "the rest are left out");
    ck_assert_ptr_null(bosk_draft_remark(draft, 10001));
}

START_TEST(ports_of_a_model) {
    for (long count = BOSK_MAX_PARAMS; count <= BOSK_MAX_PARAMS + 1; count++) {
        put(XML_ROOT "<SubTree ID='s'/></BehaviorTree><BehaviorTree ID='s'><AlwaysSuccess/>"
                     "</BehaviorTree><TreeNodesModel><SubTree ID='s'>");
        put_many(count, "<stray/>");
        put("</SubTree></TreeNodesModel></root>");
        uint32_t size = finish();
        ck_assert_int_eq(bosk_load(forest, text, size, "t", &blueprint),
                         count > BOSK_MAX_PARAMS ? BOSK_OVER_LIMIT : BOSK_OK);
    }
}

/* These would take a sanitizer too long, or need the cap. */
#ifdef IS_SANITIZED
#define HEAVY_TESTS
#else

/* The root counts, and so do the 5 groups. */
static bosk_status load_nodes(const struct format *format, long count) {
    put(format->start);
    put(format->open);
    for (int i = 0; i < 4; i++) {
        put(i > 0 ? format->comma : "");
        put_group(format, i < 3 ? 62000 : count - 6 - 3L * 62000);
    }
    put(format->close);
    put(format->end);
    return load();
}

START_TEST(nodes_in_a_file) {
    cap(512, 15);
    for (size_t i = 0; i < 3; i++) {
        ACCEPTS(load_nodes(&NESTED_FORMATS[i], BOSK_MAX_NODES));
        run();
        REFUSES(load_nodes(&NESTED_FORMATS[i], BOSK_MAX_NODES + 1), BOSK_OVER_LIMIT,
                "more than 250000 nodes");
    }
}

START_TEST(bytes_in_a_blueprint) {
    static const char open[] = "{'root':{'type':'script','params':{'code':'";
    cap(384, 15);
    ACCEPTS(load_doubling(9, open, 8000, "1'}}}"));
    REFUSES(load_doubling(15, open, 8000, "1'}}}"), BOSK_OVER_LIMIT, "more than 256 MiB");
}

START_TEST(trees_in_a_forest) {
    bosk_forest_info info;
    bosk_tree tree = 0;
    cap(3072, 30);
    put(ROOT "{'type':'succeed'}}}}");
    ACCEPTS(load());
    bosk_status status;
    while ((status = bosk_spawn(forest, blueprint, NULL, NULL)) == BOSK_OK)
        continue;
    REFUSES(status, BOSK_OVER_LIMIT, "at most 16777216 trees");
    bosk_inspect_forest(forest, &info);
    ck_assert_uint_eq(info.tree_count, BOSK_MAX_TREES);
    ACCEPTS(bosk_update(forest, 1));
    ACCEPTS(bosk_destroy(forest, bosk_next_tree(forest, 0)));
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    bosk_forest_discard(forest);
    forest = bosk_forest_create(NULL);
}

static long resets_left;

static void reset_again(bosk_context *context) {
    resets_left -= resets_left > 0 && bosk_reset(context->forest, bosk_self(context)) == BOSK_OK;
}

START_TEST(commands_in_a_chain) {
    bosk_tree tree;
    cap(512, 10);
    ACCEPTS(bosk_register(
        forest, &(bosk_type_def){"Stubborn", .kind = BOSK_DECORATOR, .on_reset = reset_again}));
    put(ROOT "{'type':'Stubborn','child':" WAIT "}}}}");
    ACCEPTS(load());
    ACCEPTS(bosk_spawn(forest, blueprint, NULL, &tree));
    resets_left = BOSK_MAX_COMMANDS; /* The host's own is one more. */
    bosk_reset(forest, tree);
    ck_assert_int_eq(resets_left, 1);
    ASSERT_CONTAINS(bosk_last_error(forest), "commands in one chain");
}

/* The parsers take their memory from the C library. */
START_TEST(a_parser_that_runs_out_of_memory) {
    put("[");
    put_many(2000000, "1,");
    put("1]");
    REFUSES(load(), BOSK_OUT_OF_MEMORY, "out of memory");
    put("<root");
    put_many(1000000, " a#=''");
    put("/>");
    REFUSES(load(), BOSK_OUT_OF_MEMORY, "out of memory");
    put(ROOT WAIT "}}}");
    ACCEPTS(load());
}

static bosk_status load_linked(long links) {
    put("{'root':'r','nodes':{'r':{'name':'Sequence','children':[");
    put_many(links - 1, "'a',");
    put("'a']},'a':{");
    put_many(10000, "'x':1,");
    put("'name':'Failer'}}}");
    return load();
}

static bosk_status load_bound(long calls) {
    put("{'dm_type':'/datum/bt_node/subtree/t','type':'sequence','children':[");
    put_many(calls, "{'type':'subtree','subtype':'$x','bindings':{'x':'null','y':#}},");
    put("{'type':'sequence'}],'bindings':{'x':{'default':'/datum/bt_node/subtree/t'}}}");
    return load();
}

START_TEST(a_file_written_out) {
    ACCEPTS(load_linked(400));
    REFUSES(load_linked(60000), BOSK_OVER_LIMIT, "written out");
    ACCEPTS(load_bound(500));
    REFUSES(load_bound(20000), BOSK_OVER_LIMIT, "written out");
}

static bosk_status convert(void) {
    uint32_t size = finish();
    bosk_draft *draft = bosk_draft_create(forest);
    bosk_draft_read(draft, text, size, NULL);
    bosk_status status = bosk_draft_write(draft, NULL, NULL, 0, &size);
    bosk_draft_destroy(draft);
    return status;
}

START_TEST(a_converted_file) {
    cap(256, 15);
    for (long trees = 900; trees <= 9000; trees *= 10) {
        put(ROOT WAIT "},");
        put_many(trees, "'a#':{'root':{'type':'sequence','children':["
                        "{'type':'subtree','params':{'tree':'big'}},"
                        "{'type':'subtree','params':{'tree':'b#'}}]}},"
                        "'b#':{'root':{'type':'subtree','params':{'tree':'gone'}}},");
        put("'big':{'root':{'type':'sequence','children':[");
        put_many(50000, "{'type':'fail'},");
        put(WAIT "]}}}}");
        REFUSES(convert(), trees == 900 ? BOSK_OK : BOSK_OVER_LIMIT,
                trees == 900 ? "" : "too many of its trees are broken");
    }
    put("{'root':'r','nodes':{'r':{'name':'Sequence','children':[");
    put_many(40, "'a',");
    put("'a']},'a':{'name':'Failer','description':'");
    put_many(1 << 20, "x");
    put("'}}}");
    REFUSES(convert(), BOSK_OVER_LIMIT, "as a Bosk file it would be larger than 32 MiB");
}

#define HEAVY_TESTS \
    a_file_written_out, a_converted_file, nodes_in_a_file, bytes_in_a_blueprint, \
        trees_in_a_forest, commands_in_a_chain, a_parser_that_runs_out_of_memory
#endif

REPEATED_SUITE(limits_edges, 1, set_up, tear_down, bytes_in_a_file, children_of_a_node,
               depth_on_a_small_stack, nodes_written_out, parameters_of_a_node, lists_within_lists,
               bytes_in_a_value, a_list_as_text, an_expression, signals_in_a_queue,
               messages_in_the_log, state_of_a_tree, the_clock, workers_and_time_scales,
               nested_includes, subtrees_that_call_themselves, a_long_sum_is_read_once,
               remarks_of_a_draft, ports_of_a_model, HEAVY_TESTS)
