/* The limits of values, expressions and live trees. */
#include "limits/capped.h"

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

/* The following tests would take a sanitizer too long, or need the cap. */
#ifdef IS_SANITIZED
#define HEAVY_TESTS
#else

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
    resets_left = BOSK_MAX_COMMANDS; /* The host's own reset is one more. */
    bosk_reset(forest, tree);
    ck_assert_int_eq(resets_left, 1);
    ASSERT_CONTAINS(bosk_last_error(forest), "commands in one chain");
}

START_TEST(bytes_in_a_snapshot) {
    bosk_snapshot *snapshot;
    uint32_t size;
    cap(1100, 5);
    ACCEPTS(bosk_save(forest, BOSK_ALL_TREES));
    const void *saved = bosk_saved_bytes(forest, &size);
    void *padded = memcpy(calloc(BOSK_MAX_SNAPSHOT_SIZE + 1, 1), saved, size);
    REFUSES(bosk_snapshot_open(forest, padded, BOSK_MAX_SNAPSHOT_SIZE, &snapshot),
            BOSK_BAD_SNAPSHOT, "has something after it");
    REFUSES(bosk_snapshot_open(forest, padded, BOSK_MAX_SNAPSHOT_SIZE + 1, &snapshot),
            BOSK_OVER_LIMIT, "at most 1024 MiB");
    free(padded);
}

#define HEAVY_TESTS bytes_in_a_snapshot, trees_in_a_forest, commands_in_a_chain
#endif

REPEATED_SUITE(limits_running, 1, set_up, tear_down, lists_within_lists, bytes_in_a_value,
               a_list_as_text, an_expression, signals_in_a_queue, messages_in_the_log,
               state_of_a_tree, the_clock, workers_and_time_scales, HEAVY_TESTS)
