/* The samples have no findings, every single slip in them is found, and the version 1 files that
 * were released with them still load and run. */
#include "support/checking.h"

#include "expr/scanner.h"
#include "formats/file.h"
#include "formats/json.h"

#include <stdio.h>

/* Each sample is the file to change, and the trees that use it if it has none. */
static const char *const SAMPLES[][3] = {
    {"samples/hello.json"},
    {"samples/alarm.json"},
    {"samples/sentry.json"},
    {"samples/soldier.json"},
    {"samples/game/guard.json"},
    {"samples/game/thief.json"},
    {"samples/game/world.json", "samples/game/guard.json", "samples/game/thief.json"},
    {"bindings/unity/Samples~/PooledEnemy/enemy.json"},
};

static bosk_answer work(bosk_context *context) {
    ++*(int *)context->user;
    return BOSK_SUCCESS;
}

/* The types of all the samples' games. */
static void register_types(void) {
    static const bosk_param_def params[] = {
        {"body", .type = BOSK_KEY, .flags = BOSK_OUTPUT, .default_value = {.string = "at"},
         .holds = BOSK_VECTOR},
        {"goal", .type = BOSK_VECTOR},
        {"speed", .type = BOSK_NUMBER},
        {"body", .type = BOSK_KEY, .default_value = {.string = "at"}, .holds = BOSK_VECTOR},
        {"what", .type = BOSK_VECTOR},
        {"range", .type = BOSK_NUMBER},
        {"at", .type = BOSK_HANDLE},
        {"clip", .type = BOSK_STRING},
        {"target", .type = BOSK_KEY, .default_value = {.string = "target"}, .holds = BOSK_HANDLE},
        {"reach", .type = BOSK_NUMBER}};
    static const bosk_type_def types[] = {
        {"MoveTo", "", params, 3, .on_step = work},
        {"CanSee", "", params + 3, 3, BOSK_CONDITION, .on_test = work},
        {"Strike", "", params + 6, 1, .on_step = work},
        {"Play", "", params + 7, 1, .on_step = work},
        {"Approach", "", params + 8, 2, .on_step = work}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        OK(bosk_register(world.forest, &types[i]));
    for (const char *const *name = WORDS("Walk", "Chase", "Shout", "Flee", "Shoot", "Vanish");
         *name; name++)
        OK(bosk_register_action(world.forest, *name, work));
    OK(bosk_register_condition(world.forest, "SeesThief", work));
    OK(bosk_register_source(world.forest, "enemies", work));
    OK(bosk_register_source(world.forest, "bushes", work));
    OK(bosk_register_source(world.forest, "chests", work));
    OK(bosk_register_property(world.forest, &(bosk_property_def){"is_night", BOSK_AS_BOOL}));
    OK(bosk_register_strategy(world.forest, "visible", work));
}

static struct {
    const char *const *files;
    cJSON *document;
    char *text; /* The document as it is now. */
    uint32_t slips;
} sample;

static bosk_status read_as_changed(bosk_draft *draft, const char *path) {
    return strcmp(path, sample.files[0]) == 0
               ? bosk_draft_read(draft, sample.text, (uint32_t)strlen(sample.text), path)
               : bosk_draft_read_file(draft, path);
}

static bosk_status resolve(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    (void)user;
    return bosk_path_kind(wanted->name) == PATH_IS_FILE ? read_as_changed(draft, wanted->name)
                                                        : BOSK_MISSING;
}

static uint32_t count_findings(void) {
    uint32_t count = 0;
    sample.text = cJSON_PrintUnformatted(sample.document);
    for (int i = 0; i < 3 && sample.files[i]; i++) {
        bosk_draft *draft = bosk_draft_create(world.forest);
        read_as_changed(draft, sample.files[i]);
        bosk_draft_check(draft);
        for (uint32_t j = 0; bosk_draft_finding(draft, j); j++)
            count++;
        bosk_draft_destroy(draft);
    }
    cJSON_free(sample.text);
    return count;
}

/* Expects a finding while one of the document's strings is another. */
static void try_text(char **text, const char *slip) {
    char *own = *text;
    *text = (char *)slip;
    const uint32_t count = count_findings();
    *text = own;
    sample.slips++;
    ck_assert_msg(count > 0, "%s: <%s> for <%s> is not found", sample.files[0], slip, own);
}

/* Drops, doubles and changes each letter of some bytes of a string in turn. */
static void try_misspellings(char **text, size_t start, size_t end) {
    char slip[300];
    for (size_t at = start; at < end; at++) {
        snprintf(slip, sizeof slip, "%.*s%s", (int)at, *text, *text + at + 1);
        try_text(text, slip);
        snprintf(slip, sizeof slip, "%.*s%s", (int)at + 1, *text, *text + at);
        if ((*text)[at] != '.' && (*text)[at] != '/')
            try_text(text, slip);
        snprintf(slip, sizeof slip, "%.*sq%s", (int)at, *text, *text + at + 1);
        if ((*text)[at] != 'q')
            try_text(text, slip);
    }
}

static bool is_named(const cJSON *json, const char *const *names) {
    return json->string && is_among(json->string, names);
}

static void slip_in_expression(char **text) {
    for (struct token token = bosk_scan(*text, 0); token.kind != TOKEN_END;
         token = bosk_scan(*text, token.end)) {
        const bool is_text = token.kind == TOKEN_VALUE && token.value.type == BOSK_STRING;
        if (token.kind == TOKEN_NAME || is_text)
            try_misspellings(text, token.start + is_text, token.end - is_text);
    }
}

/* Every string is a name or holds names, but for those that are for people or for the game. */
static void slip_in_names(cJSON *json, const cJSON *parent) {
    const bool is_tree = parent && is_named(parent, WORDS("trees"));
    /* A lone tree's name means nothing. Nothing but a default of the game's types names "at". */
    if (json->string && !(is_tree && !parent->child->next) && !is_named(json, WORDS("at")))
        try_misspellings(&json->string, 0, strlen(json->string));
    if (cJSON_IsTrue(json_member(json, "disabled")))
        return;
    if (cJSON_IsString(json) && is_named(json, WORDS("if", "code", "expr")))
        slip_in_expression(&json->valuestring);
    else if (cJSON_IsString(json) && !is_named(json, WORDS("name", "note", "message", "clip")))
        try_misspellings(&json->valuestring, 0, strlen(json->valuestring));
    for (cJSON *child = json->child; child; child = child->next)
        slip_in_names(child, json);
}

/* Expects a finding while a value is a piece of JSON. */
static void try_value(cJSON *json, const char *slip) {
    const cJSON own = *json;
    json->type = cJSON_Raw;
    json->child = NULL;
    json->valuestring = "";
    try_text(&json->valuestring, slip);
    *json = own;
}

static void slip_in_declaration(cJSON *declaration) {
    cJSON *type = cJSON_GetObjectItemCaseSensitive(declaration, "type");
    const bool is_number = is_among(type->valuestring, WORDS("integer", "number"));
    for (const char *const *other = WORDS("boolean", "number", "string", "vector", "handle");
         *other; other++) {
        const bool is_enum_as_text = *type->valuestring < 'a' && strcmp(*other, "string") == 0;
        if (strcmp(*other, type->valuestring) != 0 && !(is_number && **other == 'n') &&
            !is_enum_as_text)
            try_text(&type->valuestring, *other);
    }
}

/* Gives each declaration every type that is not akin to its own, and each parameter, default,
 * weight, score and case a value of another type. */
static void slip_in_types(cJSON *json, const cJSON *parent) {
    if (cJSON_IsTrue(json_member(json, "disabled")))
        return;
    if (parent && is_named(parent, WORDS("keys", "signals")) && json_member(json, "type"))
        slip_in_declaration(json);
    const bool is_value = is_named(json, WORDS("default", "weight", "score", "case")) ||
                          (parent && is_named(parent, WORDS("params")));
    if (is_value && !is_named(json, WORDS("message", "if", "code")))
        try_value(json, cJSON_IsString(json) || cJSON_IsBool(json) || cJSON_IsNumber(json)
                            ? "{\"vector\":[1,2,3]}"
                            : "\"text\"");
    for (cJSON *child = json->child; child && !is_value; child = child->next)
        slip_in_types(child, json);
}

START_TEST(a_sample_has_no_findings_but_every_slip_in_it_has) {
    file_contents contents;
    open_world(false);
    register_types();
    bosk_set_resolver(world.forest, resolve, NULL);
    sample.files = SAMPLES[_i];
    OK(bosk_read_file(environment_of(world.forest), sample.files[0], &contents));
    sample.document = cJSON_ParseWithLength(contents.items, contents.count);
    bosk_release(environment_of(world.forest), contents.items);
    ck_assert_int_eq(json_member(sample.document, "bosk")->valueint, 2);
    ck_assert_uint_eq(count_findings(), 0);
    slip_in_names(sample.document, NULL);
    slip_in_types(sample.document, NULL);
    ck_assert_uint_gt(sample.slips, 100);
    cJSON_Delete(sample.document);
    close_world();
}

/* Each released file, with the sample that is still the same tree, if one is. */
static const char *const RELEASED[][2] = {
    {"tests/formats/released/alarm.json", "samples/alarm.json"},
    {"tests/formats/released/sentry.json", "samples/sentry.json"},
    {"tests/formats/released/guard.json"},
    {"tests/formats/released/thief.json"},
};

/* Returns how often a hook was called in a few seconds. */
static int play(bosk_blueprint blueprint) {
    int calls = 0;
    bosk_tree tree;
    OK(bosk_spawn(world.forest, blueprint, &(bosk_tree_def){.user = &calls, .seed = 1}, &tree));
    set_keys_on(tree, "{at:[1, 1, 0], route:[[2, 2, 0]]}");
    set_keys_on(BOSK_FOREST_BOARD, "{thief:[1, 15, 0], spotted:null, caught:null}");
    for (int frame = 0; frame < 50; frame++)
        OK(bosk_update(world.forest, 0.1));
    OK(bosk_destroy(world.forest, tree));
    return calls;
}

START_TEST(a_released_file_runs_as_its_upgrade_and_its_sample_do) {
    static char text[1 << 14];
    uint32_t length;
    bosk_blueprint released;
    open_world(false);
    register_types();
    bosk_draft *draft = bosk_draft_create(world.forest);
    OK(bosk_draft_read_file(draft, RELEASED[_i % COUNT_OF(RELEASED)][0]));
    OK(bosk_compile(draft, NULL, &released));
    ck_assert_ptr_null(bosk_draft_finding(draft, 0));
    OK(bosk_draft_write(draft, NULL, text, sizeof text, &length));
    OK((size_t)_i < COUNT_OF(RELEASED) || !RELEASED[_i % COUNT_OF(RELEASED)][1]
           ? load_text(text)
           : bosk_load_file(world.forest, RELEASED[_i % COUNT_OF(RELEASED)][1], NULL,
                            &world.blueprint));
    expect_same_nodes(world.forest, released, world.blueprint);
    const int calls = play(released);
    ck_assert_int_gt(calls, 0);
    ck_assert_int_eq(play(world.blueprint), calls);
    close_world();
}

_Static_assert(COUNT_OF(SAMPLES) == 2 * COUNT_OF(RELEASED), "Each test runs for all its files.");

REPEATED_SUITE(check_samples, COUNT_OF(SAMPLES), NULL, NULL,
               a_sample_has_no_findings_but_every_slip_in_it_has,
               a_released_file_runs_as_its_upgrade_and_its_sample_do)
