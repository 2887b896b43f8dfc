/* Trees that are wide or deep, and forests of many blueprints. */
#include "bench.h"

enum {
    NODES = 16384, /* In a crowd, whatever the size of its trees. */
    FRAMES = 8
};

/* For each call of a leaf. */
static double time_leaves(bosk_forest *forest, uint32_t frames) {
    time_frames(forest, 2);
    stage_calls = 0;
    double time = time_frames(forest, frames) * frames / (double)stage_calls;
    bosk_forest_destroy(forest);
    return time;
}

static bosk_forest *grow_crowd(const struct trial *trial, uint32_t size, bool is_baseline) {
    bosk_forest *forest = open_stage(NULL);
    const char *pattern = is_baseline ? trial->baseline_detail : trial->detail;
    spawn_many(forest, load_pattern(forest, pattern, size), NODES / size);
    return forest;
}

static double time_shape(const struct trial *trial, uint32_t size, bool is_baseline) {
    return time_leaves(grow_crowd(trial, size, is_baseline), FRAMES);
}

/* The last guard opens and shuts in turn, in every tree. */
static double time_guards(const struct trial *trial, uint32_t size, bool is_baseline) {
    bosk_forest *forest = grow_crowd(trial, size, is_baseline);
    const bosk_key alarm = bosk_key_named(forest, "alarm");
    time_frames(forest, 1);
    stage_calls = 0;
    double start = seconds_now();
    for (int frame = 1; frame <= FRAMES; frame++) {
        require(forest, bosk_set_boolean(forest, BOSK_FOREST_BOARD, alarm, frame % 2));
        time_frames(forest, 1);
    }
    double time = nanoseconds_since(start) / (double)stage_calls;
    bosk_forest_destroy(forest);
    return stage_calls * size == (uint64_t)NODES * FRAMES ? time : WRONG;
}

/* Neighbours have different blueprints, which is the worst order. */
static double time_blueprints(const struct trial *trial, uint32_t size, bool is_baseline) {
    bosk_forest *forest = open_stage(NULL);
    bosk_blueprint blueprints[500];
    for (uint32_t i = 0; i < size; i++)
        blueprints[i] = is_baseline && i ? blueprints[0] : load_pattern(forest, trial->detail, 20);
    for (uint32_t trees = 0; trees < 10000; trees += size)
        for (uint32_t i = 0; i < size; i++)
            spawn_many(forest, blueprints[i], 1);
    return time_leaves(forest, FRAMES);
}

#define CHAIN "selector(~No ~ No)"

bool bench_shapes(void) {
    static const struct trial trials[] = {
        {"wide parallel",
         "leaf",
         {4, 4096},
         time_shape,
         "parallel(~Work ~)",
         "a plain chain",
         CHAIN},
        {"wide parallel, one awake", "turn", {4, 4096}, time_shape, "parallel(~Nap ~ Work)"},
        {"wide parallel, restarting",
         "leaf",
         {4, 4096},
         time_shape,
         "parallel{success:1}(~Work ~ succeed)",
         "a plain chain",
         CHAIN},
        {"nested parallels",
         "leaf",
         {4, 256},
         time_shape,
         "~parallel(Work ~ Work~)~",
         "a plain chain",
         CHAIN},
        {"wide reactive selector",
         "leaf",
         {4, 4096},
         time_shape,
         "reactive_selector(~No ~ Work)",
         "a plain chain",
         CHAIN},
        {"deep reactive selectors",
         "leaf",
         {4, 256},
         time_shape,
         "~reactive_selector(No ~ Work~)~",
         "a plain chain",
         CHAIN},
        {"deep decorators",
         "turn",
         {4, 256},
         time_shape,
         "~repeat(~ Work~)~",
         "a lone leaf",
         "Work"},
        {"one guard of many changes",
         "turn",
         {4, 1024},
         time_guards,
         "selector(~guard{if:'k$', abort:'both'}(Nap) ~ guard{if:'forest.alarm', "
         "abort:'both'}(Nap) Nap)",
         "polling",
         "reactive_selector(~condition{if:'k$'} ~ reactive_sequence(condition{if:'forest.alarm'} "
         "Nap) Nap)"},
        {"blueprints, 10,000 trees",
         "leaf",
         {5, 500},
         time_blueprints,
         "selector(~sequence(Coin Coin Coin Coin) ~)",
         "one blueprint"},
    };
    return PRINT_TRIALS("shapes", trials);
}
