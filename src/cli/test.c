/* bosk test: runs scenarios, and holds each frame against what they expect of it. */
#include "base/values.h"
#include "cli/run.h"
#include "trace/tracer.h"

enum outcome {
    PASSED,
    FAILED,
    REFUSED,
    OUTCOME_COUNT
};

struct test {
    struct run run;
    /* What the frame being played has shown. A leaf is an object with its type and any name. */
    cJSON *seen[FACT_COUNT];

    const char *fact; /* The fact in which the first difference was found. */
    const char *key;  /* The key that differs, or NULL if the fact is not about keys. */
    cJSON *expected, *actual;
};

/* What a frame shows */

static void add_leaf(cJSON *list, const char *type, const char *name) {
    cJSON *leaf = need(cJSON_CreateObject());
    need(cJSON_AddStringToObject(leaf, "type", type));
    need(cJSON_AddStringToObject(leaf, "name", name));
    cJSON_AddItemToArray(list, leaf);
}

static void note_word(struct test *test, enum fact fact, const char *word) {
    cJSON_Delete(test->seen[fact]);
    test->seen[fact] = need(cJSON_CreateString(word));
}

/* The children of `find_best` never run, so it does its own work as a leaf does. */
static bool works_as_leaf(const bosk_node_info *node) {
    return node->child_count == 0 || strcmp(node->type->name, "find_best") == 0;
}

static void watch(void *user, const char *text, uint32_t length) {
    struct test *test = user;
    cJSON *line = need(cJSON_ParseWithLength(text, length));
    bosk_node_info node;
    bool is_leaf = find_traced_node(&test->run, line, "node", &node) && works_as_leaf(&node);
    if (is_leaf && is_event(line, "call") && is_about_stand_in(&test->run, line))
        add_leaf(test->seen[FACT_CALLS], json_text(line, "type"), node.name);
    else if (is_leaf && is_event(line, "interrupt"))
        add_leaf(test->seen[FACT_INTERRUPTED], json_text(line, "type"), node.name);
    else if (is_event(line, "report"))
        note_word(test, FACT_RESULT, json_text(line, "result"));
    else if (is_event(line, "fault"))
        cJSON_AddItemToArray(test->seen[FACT_FAULT],
                             need(cJSON_CreateString(json_text(line, "text"))));
    cJSON_Delete(line);
}

static void forget_frame(struct test *test) {
    for (size_t i = 0; i < FACT_COUNT; i++) {
        cJSON_Delete(test->seen[i]);
        test->seen[i] =
            need(i == FACT_RESULT ? cJSON_CreateString("running") : cJSON_CreateArray());
    }
}

static void look_at_tree(struct test *test) {
    const struct run *run = &test->run;
    bosk_tree_info info;
    bosk_node_info node;
    bosk_node_state state;
    bosk_inspect_tree(run->forest, run->tree, &info);
    note_word(test, FACT_STATE, bosk_spell_state(info.state));
    for (uint32_t i = 0; bosk_get_node(run->forest, run->blueprint, i, &node) == BOSK_OK; i++)
        if (works_as_leaf(&node) &&
            bosk_inspect_node(run->forest, run->tree, i, &state) == BOSK_OK &&
            state.activity >= BOSK_SUSPENDED)
            add_leaf(test->seen[FACT_RUNNING], spell_as_in_file(node.type), node.name);
}

/* Each function that compares returns false after noting the difference. */

static cJSON *copy_of(const cJSON *json) {
    return json ? cJSON_Duplicate(json, true) : cJSON_CreateNull();
}

static bool differ(struct test *test, enum fact fact, cJSON *expected, cJSON *actual) {
    test->fact = EXPECTATION_KEYS[fact];
    test->expected = need(expected);
    test->actual = need(actual);
    return false;
}

/* A leaf goes by its name, unless it has none or its type is what was expected there. */
static bool has_leaves(struct test *test, enum fact fact, const cJSON *expected) {
    cJSON *actual = need(cJSON_CreateArray());
    const cJSON *word = expected->child;
    for (const cJSON *leaf = test->seen[fact]->child; leaf; leaf = leaf->next) {
        const char *type = json_text(leaf, "type");
        const char *name = json_text(leaf, "name");
        const char *own = !*name || (word && strcmp(type, word->valuestring) == 0) ? type : name;
        cJSON_AddItemToArray(actual, need(cJSON_CreateString(own)));
        word = word ? word->next : NULL;
    }
    if (!cJSON_Compare(expected, actual, true))
        return differ(test, fact, copy_of(expected), actual);
    cJSON_Delete(actual);
    return true;
}

/* Compares as `==` does, but text is not a number, and neither is a boolean. */
static bool is_as_expected(const bosk_value *actual, bosk_value expected) {
    if (actual->type == BOSK_LIST && expected.type == BOSK_LIST) {
        bool same = actual->length == expected.length;
        for (uint32_t i = 0; same && i < actual->length; i++)
            same = is_as_expected(&actual->items[i], expected.items[i]);
        return same;
    }
    if (actual->type == BOSK_STRING || expected.type == BOSK_STRING ||
        actual->type == BOSK_BOOLEAN || expected.type == BOSK_BOOLEAN)
        return bosk_identical(actual, &expected);
    bosk_convert(&expected, actual->type);
    return bosk_equal(actual, &expected);
}

static bool has_keys(struct test *test, const cJSON *keys) {
    struct run *run = &test->run;
    struct arena arena = {.environment = environment_of(run->forest)};
    bool same = true;
    for (const cJSON *key = keys->child; key && same; key = key->next) {
        struct text problem = {0};
        bosk_value expected, actual;
        if (!bosk_json_value(&arena, key, false, &expected, &problem))
            need(NULL);
        bosk_get_named(run->forest, run->tree, key->string, &actual);
        if (is_as_expected(&actual, expected))
            continue;
        same = differ(test, FACT_KEYS, bosk_value_to_json(&expected), bosk_value_to_json(&actual));
        test->key = key->string;
    }
    bosk_arena_free(&arena);
    return same;
}

static bool mentions(const cJSON *fault, const cJSON *part) {
    return part && strstr(fault->valuestring, part->valuestring);
}

static bool has_fault(struct test *test, const cJSON *expected) {
    const cJSON *first = test->seen[FACT_FAULT]->child;
    for (const cJSON *fault = first; fault; fault = fault->next)
        if (mentions(fault, expected))
            return true;
    return differ(test, FACT_FAULT, copy_of(expected), copy_of(first));
}

static bool holds(struct test *test, enum fact fact, const cJSON *expected) {
    if (fact == FACT_FAULT)
        return has_fault(test, expected);
    if (fact == FACT_KEYS)
        return has_keys(test, expected);
    if (cJSON_IsArray(expected))
        return has_leaves(test, fact, expected);
    return cJSON_Compare(expected, test->seen[fact], true) ||
           differ(test, fact, copy_of(expected), copy_of(test->seen[fact]));
}

static bool frame_holds(struct test *test, const struct expectation *first,
                        const struct expectation *end) {
    for (const cJSON *fault = test->seen[FACT_FAULT]->child; fault; fault = fault->next) {
        const struct expectation *each = first;
        while (each < end && !mentions(fault, each->facts[FACT_FAULT]))
            each++;
        if (each == end)
            return differ(test, FACT_FAULT, copy_of(NULL), copy_of(fault));
    }
    if (first < end)
        look_at_tree(test);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        for (const struct expectation *each = first; each < end; each++)
            if (each->facts[fact] && !holds(test, fact, each->facts[fact]))
                return false;
    return true;
}

/* Moves the expectations that still apply to the end of the range, and returns the first of
 * them. */
static struct expectation *drop_past(const struct expectation *first, struct expectation *end,
                                     int64_t frame) {
    struct expectation *kept = end;
    while (end > first)
        if ((--end)->until >= frame)
            *--kept = *end;
    return kept;
}

static enum outcome play(struct test *test) {
    struct run *run = &test->run;
    struct expectation *first = run->scenario.expectations;
    const struct expectation *last = first + run->scenario.expectation_count;
    struct expectation *end = first;
    forget_frame(test);
    if (start_run(run, watch, test) != BOSK_OK)
        return REFUSED;
    while (run->frame < run->scenario.frames) {
        if (play_frame(run) != BOSK_OK)
            return REFUSED;
        while (end < last && end->frame <= run->frame)
            end++;
        first = drop_past(first, end, run->frame);
        if (!frame_holds(test, first, end))
            return FAILED;
        forget_frame(test);
    }
    return PASSED;
}

/* The tree's file is named from the scenario's folder. */
static const char *find_tree_file(struct scenario *scenario) {
    const char *name = scenario->tree_file;
    size_t folder = strlen(scenario->file);
    while (folder > 0 && !strchr("/\\", scenario->file[folder - 1]))
        folder--;
    if (*name == '/' || (*name && name[1] == ':'))
        folder = 0;
    char *path = need(bosk_arena_take(&scenario->arena, folder + strlen(name) + 1));
    memcpy(path, scenario->file, folder);
    memcpy(path + folder, name, strlen(name) + 1);
    return path;
}

static bosk_status load_test(struct run *run) {
    struct scenario *scenario = &run->scenario;
    if (scenario->expectation_count == 0)
        return REFUSE(scenario, "it expects nothing; a test needs a list %s", "\"expect\"");
    if (!scenario->tree_file)
        return REFUSE(scenario, "a test needs %s, which names the tree's file", "\"file\"");
    if (load_run(run, find_tree_file(scenario)) != BOSK_OK)
        return REFUSE(scenario, "%s", bosk_last_error(run->forest));
    return vet_scenario(run);
}

static enum outcome run_test(struct test *test, const struct options *options, const char *path) {
    bool is_sound =
        open_run(&test->run, options, path) == BOSK_OK && load_test(&test->run) == BOSK_OK;
    return is_sound ? play(test) : REFUSED;
}

/* Reporting */

static void print_side(const char *title, const cJSON *json) {
    char *text = need(cJSON_PrintUnformatted(json));
    printf("  %-9s ", title);
    print_safely(stdout, text);
    putchar('\n');
    cJSON_free(text);
}

static void print_plainly(const struct test *test, const char *path, enum outcome outcome) {
    const int64_t frame = test->run.frame;
    if (outcome == REFUSED) {
        complain(bosk_last_error(test->run.forest));
        return;
    }
    print_safely(stdout, path);
    if (outcome == PASSED) {
        printf(": passed, %lld %s\n", (long long)frame, plural((size_t)frame, "frame", "frames"));
        return;
    }
    printf(": FAILED in frame %lld, on %s%s\n", (long long)frame, test->key ? "key " : test->fact,
           test->key ? QUOTE(test->key) : "");
    print_side("expected:", test->expected);
    print_side("actual:", test->actual);
}

static void print_as_json(const struct test *test, const char *path, enum outcome outcome) {
    static const char *const outcomes[] = {"passed", "failed", "refused"};
    cJSON *object = need(cJSON_CreateObject());
    cJSON_AddStringToObject(object, "file", path);
    cJSON_AddStringToObject(object, "verdict", outcomes[outcome]);
    if (outcome == REFUSED)
        cJSON_AddStringToObject(object, "error", bosk_last_error(test->run.forest));
    if (outcome == FAILED) {
        cJSON_AddNumberToObject(object, "frame", (double)test->run.frame);
        cJSON_AddStringToObject(object, "on", test->fact);
        if (test->key)
            cJSON_AddStringToObject(object, "key", test->key);
        cJSON_AddItemReferenceToObject(object, "expected", test->expected);
        cJSON_AddItemReferenceToObject(object, "actual", test->actual);
    }
    print_json_line(object);
}

enum exit_code test_command(const struct options *options) {
    int counts[OUTCOME_COUNT] = {0};
    for (int i = 0; i < options->file_count; i++) {
        struct test test = {0};
        enum outcome outcome = run_test(&test, options, options->files[i]);
        counts[outcome]++;
        (options->json ? print_as_json : print_plainly)(&test, options->files[i], outcome);
        for (size_t fact = 0; fact < FACT_COUNT; fact++)
            cJSON_Delete(test.seen[fact]);
        cJSON_Delete(test.expected);
        cJSON_Delete(test.actual);
        close_run(&test.run);
    }
    if (!options->json)
        printf("%d passed, %d failed, %d could not be run.\n", counts[PASSED], counts[FAILED],
               counts[REFUSED]);
    return counts[PASSED] == options->file_count ? EXIT_FINE : EXIT_BAD_INPUT;
}
