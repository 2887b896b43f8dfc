/* The limits of files, drafts and blueprints. */
#include "limits/capped.h"
#include "support/shell.h"

#include <pthread.h>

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
    pthread_attr_setstacksize(&attributes, 512 << 10); /* A thread on macOS has this much. */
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

/* The following tests would take a sanitizer too long, or need the cap. */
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
    cap(672, 15);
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

    cap(768, 15);
    put(ROOT "{'type':'sequence','children':[");
    put_many(16000, "{'type':'subtree','params':{'tree':'s','share':true}},");
    put(WAIT "]}},'s':{'root':" WAIT ",'keys':{");
    put_many(16000, "'k#':{},");
    put("'z':{}}}}}");
    REFUSES(load(), BOSK_OVER_LIMIT, "more than 256 MiB");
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
    put_many(10000, "'x#':1,");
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
    ACCEPTS(load_linked(300));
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
    nodes_in_a_file, bytes_in_a_blueprint, a_parser_that_runs_out_of_memory, a_file_written_out, \
        a_converted_file
#endif

REPEATED_SUITE(limits_files, 1, set_up, tear_down, bytes_in_a_file, children_of_a_node,
               depth_on_a_small_stack, nodes_written_out, parameters_of_a_node, nested_includes,
               subtrees_that_call_themselves, a_long_sum_is_read_once, remarks_of_a_draft,
               ports_of_a_model, HEAVY_TESTS)
