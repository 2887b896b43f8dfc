/* What a frame of each feature costs, for one tree alone and in a crowd. */
#include "bench.h"

#include <stdio.h>

static const char *const FEATURES[][2] = {
    {"plain leaf", "Work"},
    {"parallel of 4", "parallel(Work Work Work Work)"},
    {"timeout", "timeout{seconds:1e6}(Work)"},
    {"reactive, 4 tests", "reactive_selector(No No No No Work)"},
    {"guard, watching", "guard{if:'!alarm', abort:'self'}(Work)"},
    {"guard, polling", "guard{abort:'self', invert:true}(No Work)"},
    {"condition", "{keys:{hp:{default:9}}} condition{if:'hp > 3 && hp < 20'}"},
    {"script", "{keys:{n:{default:0}}} script{code:'n += 1'}"},
    {"script with text", "{keys:{n:{default:0}}} script{code:'n += 1; s := `guard ` .. n'}"},
    {"bound parameter", "{keys:{n:{default:1}}} set{key:'m', value:{key:'n'}}"},
    {"utility of 4",
     "{keys:{n:{default:1}}} utility_selector{scores:{expr:'[n, 2, n * 3, 0]'}}(No No succeed No)"},
    {"cooldown", "cooldown{seconds:0}(No)"},
    {"signal to self",
     "sequence(send_signal{signal:'s', value:1} wait_signal{signal:'s', into:'v'})"},
    {"shared key, watched", "{keys:{n:{scope:'forest', default:0}}} guard{if:'n >= 0', "
                            "abort:'self'}(subplan(script{code:'n += 1'}))"},
    {"target among 8", "find_target{key:'foe', source:'eight', range:4}"},
};

static bosk_answer list_eight(bosk_context *context) {
    for (uint64_t i = 8; i > 0; i--) {
        bosk_value candidate = bosk_handle(i);
        bosk_offer(context, &candidate, (double)i);
    }
    return BOSK_DONE;
}

/* Returns a negative time if a steady frame allocates. */
static double time_feature(const char *notation, uint32_t agents, uint32_t frames) {
    struct meter meter = {0};
    bosk_forest *forest = open_stage(&meter);
    require(forest, bosk_register_source(forest, "eight", list_eight));
    spawn_many(forest, load_pattern(forest, notation, 0), agents);
    double times[ROUNDS];
    size_t allocations = 0;
    for (int round = 0; round < ROUNDS; round++) {
        allocations = meter.allocations;
        times[round] = time_frames(forest, frames) / agents;
    }
    bool is_steady = meter.allocations == allocations;
    bosk_forest_destroy(forest);
    return is_steady ? median(times, ROUNDS) : -1;
}

bool bench_features(void) {
    bool sound = true;
    printf("\nfeature                 1 agent    10,000\n");
    for (size_t i = 0; i < sizeof FEATURES / sizeof FEATURES[0]; i++) {
        double alone = time_feature(FEATURES[i][1], 1, 50000);
        double in_crowd = time_feature(FEATURES[i][1], 10000, 10);
        sound &= alone >= 0 && in_crowd >= 0;
        printf("%-22s %8.1f %9.1f\n", FEATURES[i][0], alone, in_crowd);
    }
    return sound;
}
