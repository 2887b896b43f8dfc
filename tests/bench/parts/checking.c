/* What the checker adds to the time of a load. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

static bosk_answer succeed(bosk_context *context) {
    (void)context;
    return BOSK_SUCCESS;
}

static bosk_forest *open_host(void) {
    static const bosk_param_def params[] = {{"goal", .type = BOSK_VECTOR},
                                            {"speed", .type = BOSK_NUMBER},
                                            {"what", .type = BOSK_VECTOR},
                                            {"range", .type = BOSK_NUMBER},
                                            {"at", .type = BOSK_HANDLE},
                                            {"clip", .type = BOSK_STRING},
                                            {"body", .type = BOSK_KEY, .flags = BOSK_OUTPUT}};
    static const char *const names[] = {"MoveTo", "CanSee", "Strike", "Flee", "Play", "Shoot"};
    bosk_forest *forest = bosk_forest_create(NULL);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        require(forest,
                bosk_register(forest, &(bosk_type_def){names[i], NULL, params, 7, BOSK_CONDITION,
                                                       .on_test = succeed}));
    require(forest, bosk_register_source(forest, "enemies", succeed));
    require(forest, bosk_register_source(forest, "bushes", succeed));
    require(forest, bosk_register_source(forest, "chests", succeed));
    require(forest, bosk_register_strategy(forest, "visible", succeed));
    return forest;
}

/* `trial->detail` is a file's path from the top of the repository, or else a pattern of nodes. */
static double time_loads(const struct trial *trial, uint32_t size, bool skips_checks) {
    const bool is_file = strstr(trial->detail, ".json");
    char path[1000];
    snprintf(path, sizeof path, TREE_FOLDER "/../../../%s", trial->detail);
    char *text = is_file ? NULL : expand_pattern(trial->detail, size);
    if (text && *trial->detail == '{') /* A pattern that declares its keys is of version 2. */
        *strchr(text, '1') = '2';
    bosk_forest *forest = open_host();
    const double start = seconds_now();
    for (uint32_t i = 0; i < (is_file ? size : 1); i++) {
        bosk_blueprint blueprint;
        bosk_draft *draft = bosk_draft_create(forest);
        if (text)
            bosk_draft_read(draft, text, (uint32_t)strlen(text), NULL);
        else
            bosk_draft_read_file(draft, path);
        if (skips_checks)
            bosk_draft_skip_checks(draft);
        require(forest, bosk_compile(draft, NULL, &blueprint));
        bosk_draft_destroy(draft);
        require(forest, bosk_blueprint_destroy(forest, blueprint));
    }
    const double time = nanoseconds_since(start) / size;
    bosk_forest_destroy(forest);
    free(text);
    return time;
}

#define SCRIPTS \
    "sequence(~script{code:'n := distance(v, v * 2) < k$ && k$ > 0 ? min(k$, n) + 1 : n'} ~)"

static const struct trial TRIALS[] = {
    {"sentry", "load", {10, 100}, time_loads, "samples/sentry.json", "unchecked"},
    {"soldier, with enums", "load", {10, 100}, time_loads, "samples/soldier.json", "unchecked"},
    {"thief, with a shared file",
     "load",
     {100, 1000},
     time_loads,
     "samples/game/thief.json",
     "unchecked"},
    {"guard, in version 1",
     "load",
     {100, 1000},
     time_loads,
     "tests/formats/released/guard.json",
     "unchecked"},
    {"only scripts, in version 2",
     "node",
     {100, 1000},
     time_loads,
     "{keys:{~k$:{type:'number'},~ n:{type:'number'}, v:{type:'vector'}}}" SCRIPTS,
     "unchecked"},
    {"only scripts, in version 1", "node", {100, 1000}, time_loads, SCRIPTS, "unchecked"},
};

bool bench_checking(void) {
    return PRINT_TRIALS("checking", TRIALS);
}
