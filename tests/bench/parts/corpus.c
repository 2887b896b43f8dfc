/* Real games' trees, from ../shared/corpus, with stand-ins for their own types. */
#include "bench.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define CORPUS "../shared/corpus/"

enum {
    TURNS = 100000,
    MOST_FILES = 768
};

static bosk_answer step_at_random(bosk_context *context) {
    static const bosk_answer answers[] = {BOSK_SUCCESS, BOSK_SUCCESS, BOSK_FAILURE, BOSK_REPEAT};
    return answers[(int)(bosk_random(context) * 4)];
}

static bosk_answer run_in_order(bosk_context *context) {
    const bosk_call *call = context->call;
    if (call->hook == BOSK_ON_EXECUTE)
        return BOSK_RUN_CHILD(0);
    bool goes_on = call->result == BOSK_SUCCESS && call->child + 1 < call->child_count;
    return goes_on ? BOSK_RUN_CHILD(call->child + 1) : call->result;
}

static bosk_answer test_at_random(bosk_context *context) {
    return bosk_random(context) < 0.75;
}

static bosk_answer offer_one(bosk_context *context) {
    const bosk_value candidate = bosk_handle(1);
    return bosk_offer(context, &candidate, 1) == BOSK_OK ? BOSK_DONE : BOSK_ERROR;
}

/* By how many children the node has; and last, for a guard's test. */
static const bosk_type_def STAND_INS[] = {
    {"Leaf", .kind = BOSK_ACTION, .flags = BOSK_ANY_PARAMS, .on_step = step_at_random},
    {"Wrapper", .kind = BOSK_DECORATOR, .flags = BOSK_ANY_PARAMS},
    {"Steps", .kind = BOSK_COMPOSITE, .flags = BOSK_ANY_PARAMS, .on_execute = run_in_order,
     .on_report = run_in_order},
    {"Test", .kind = BOSK_CONDITION, .flags = BOSK_ANY_PARAMS, .on_test = test_at_random},
};

struct casting {
    bosk_forest *forest;
    char folder[64];
};

static void cast_stand_ins(const bosk_forest *forest, bosk_draft *draft) {
    bosk_draft_node_info node;
    bosk_draft_node_info parent;
    for (bosk_draft_node i = 1; bosk_draft_inspect(draft, i, &node); i++) {
        if (!bosk_draft_inspect(draft, node.parent, &parent) ||
            bosk_find_type(forest, node.labels[BOSK_LABEL_TYPE]) != BOSK_NONE)
            continue;
        bool is_test = strcmp(parent.labels[BOSK_LABEL_TYPE], "guard") == 0 && node.next_sibling;
        uint32_t which = is_test ? 3 : node.child_count < 2 ? node.child_count : 2;
        bosk_draft_set_label(draft, i, BOSK_LABEL_TYPE, STAND_INS[which].name);
    }
}

static bosk_status resolve(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    struct casting *casting = user;
    bosk_status status = bosk_resolve_in_folder(casting->folder, wanted, draft);
    cast_stand_ins(casting->forest, draft);
    return status;
}

/* Gives the forest the source, strategy or constant that its last error asks for, if any. */
static bool supply_what_is_missing(bosk_forest *forest) {
    char name[256];
    const char *asks = strstr(bosk_last_error(forest), "there is no s");
    if (asks && sscanf(asks, "there is no source \"%255[^\"]", name) == 1)
        return bosk_register_source(forest, name, offer_one) == BOSK_OK;
    if (asks && sscanf(asks, "there is no strategy \"%255[^\"]", name) == 1)
        return bosk_register_strategy(forest, name, test_at_random) == BOSK_OK;
    const bosk_value one = bosk_integer(1);
    asks = strstr(bosk_last_error(forest), "not the string");
    return asks && sscanf(asks, "not the string \"%255[A-Z_]", name) == 1 &&
           bosk_define(forest, name, &one) == BOSK_OK;
}

/* The file's main tree, or else its first; or 0. */
static bosk_blueprint compile_file(bosk_forest *forest, const char *path) {
    bosk_blueprint blueprint = 0;
    for (int attempt = 0; attempt < 20; attempt++) {
        bosk_draft *draft = bosk_draft_create(forest);
        bosk_draft_node_info first;
        bosk_draft_read_file(draft, path);
        cast_stand_ins(forest, draft);
        if (bosk_compile(draft, NULL, &blueprint) != BOSK_OK &&
            strstr(bosk_last_error(forest), "none is the main one") &&
            bosk_draft_inspect(draft, 1, &first))
            bosk_compile(draft, first.labels[BOSK_LABEL_NAME], &blueprint);
        if (blueprint || !supply_what_is_missing(forest))
            break;
    }
    return blueprint;
}

/* The nanoseconds for one agent's frame, or WRONG if the file does not compile. */
static double time_file(const char *path, uint32_t agents) {
    struct casting casting = {bosk_forest_create(NULL)};
    bosk_forest *forest = casting.forest;
    snprintf(casting.folder, sizeof casting.folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    bosk_set_resolver(forest, resolve, &casting);
    for (size_t i = 0; i < sizeof STAND_INS / sizeof STAND_INS[0]; i++)
        require(forest, bosk_register(forest, &STAND_INS[i]));
    const bosk_blueprint blueprint = compile_file(forest, path);
    for (uint32_t i = 0; i < agents && blueprint; i++)
        require(forest,
                bosk_spawn(forest, blueprint, &(bosk_tree_def){.loops = BOSK_FOREVER}, NULL));
    const uint32_t frames = TURNS / agents;
    double start = seconds_now();
    for (uint32_t frame = 0; frame < frames; frame++)
        bosk_update(forest, 1.0 / 16); /* The lack of a key that the game would set is a fault. */
    double time = nanoseconds_since(start) / TURNS;
    bosk_forest_destroy(forest);
    return blueprint ? time : WRONG;
}

/* The times of the files that compiled, for one agent alone and for each agent of a crowd. */
struct times {
    double alone[MOST_FILES], in_crowd[MOST_FILES];
    size_t count;
    size_t tried; /* The files that did not compile count here too. */
};

/* Prints the files from `first` on, of which `tried` were tried. That sorts their times. */
static void print_summary(const char *name, struct times *times, size_t first, size_t tried) {
    const size_t count = times->count - first;
    if (count == 0)
        return;
    const double alone = median(times->alone + first, count);
    const double in_crowd = median(times->in_crowd + first, count);
    printf("%-10s %3zu of %-3zu %9.1f %9.1f %9.1f %9.1f\n", name, count, tried, alone,
           times->alone[times->count - 1], in_crowd, times->in_crowd[times->count - 1]);
}

static void add_file(struct times *times, const char *path) {
    const double alone = time_file(path, 1);
    const double in_crowd = time_file(path, 1000);
    times->tried++;
    if (alone <= 0)
        return;
    times->alone[times->count] = alone;
    times->in_crowd[times->count++] = in_crowd;
    if (*wanted_rows)
        printf("%31.1f %19.1f  %s\n", alone, in_crowd, path + strlen(CORPUS));
}

static bool time_folder(const char *format, struct times *times) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, CORPUS "%s/*.[jxb][sm3]*", format);
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0) {
        printf("%-10s not timed: there is nothing in " CORPUS "%s\n", format, format);
        return true;
    }
    const size_t first = times->count;
    const size_t tried_before = times->tried;
    for (size_t i = 0; i < files.gl_pathc && times->count < MOST_FILES; i++)
        if (strstr(files.gl_pathv[i] + strlen(CORPUS), wanted_rows))
            add_file(times, files.gl_pathv[i]);
    print_summary(format, times, first, times->tried - tried_before);
    globfree(&files);
    return times->count > first || times->tried == tried_before;
}

/* With a row, only the files that have it in their path are timed, and each gets a line. Every path
 * has a "/". */
bool bench_corpus(void) {
    printf("\nNanoseconds an agent a frame for the main trees of real files: the median file, and "
           "the slowest.\n\n"
           "corpus     files        1 agent   slowest     1,000   slowest\n");
    struct times times = {0};
    bool sound = time_folder("behavior3", &times);
    sound &= time_folder("btcpp", &times);
    sound &= time_folder("tgstation", &times);
    print_summary("all", &times, 0, times.tried);
    return sound;
}
