/* What tracing costs while it is on. */
#include "game.h"

#include <stdio.h>

static const struct {
    const char *name;
    bosk_trace_def def;
    bool traces_all;
} MODES[] = {
    {"one tree, to a ring", {.ring_frames = 8}, false},
    {"all, counted", {0}, true},
    {"all, timed", {.clock = bosk_system_clock}, true},
    {"all, to a ring", {.ring_frames = 8}, true},
};

/* Nanoseconds for each agent and frame. A negative mode is untraced. */
static double time_mode(struct job job, int mode, uint32_t *checksum) {
    const struct crowd crowd = gather_crowd(job);
    bosk_forest *forest = crowd.forest;
    if (mode >= 0) {
        require(forest, bosk_start_tracing(forest, &MODES[mode].def));
        require(forest, bosk_trace(forest, MODES[mode].traces_all ? BOSK_ALL_TREES
                                                                  : bosk_next_tree(forest, 0)));
    }
    double start = seconds_now();
    for (uint32_t frame = 0; frame < job.frames; frame++)
        require(forest, bosk_update(forest, 1.0 / FRAMES_PER_SECOND));
    double time = seconds_now() - start;
    *checksum = dismiss_crowd(crowd);
    return time * 1e9 / job.agents / job.frames;
}

bool bench_tracing(void) {
    bool sound = true;
    printf("\nNanoseconds for each of 1,000 agents in a frame, and as a multiple of untraced.\n\n");
    printf("%-22s%18s%18s%18s\n", "traced", WORKLOADS[DECIDE], WORKLOADS[ACT], WORKLOADS[IDLE]);
    for (int mode = 0; mode < (int)(sizeof MODES / sizeof MODES[0]); mode++) {
        printf("%-22s", MODES[mode].name);
        for (enum workload workload = DECIDE; workload <= IDLE; workload++) {
            const struct job job = {workload, 1000, 50};
            double times[ROUNDS];
            double ratios[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                uint32_t checksums[2];
                double untraced = time_mode(job, -1, &checksums[0]);
                times[round] = time_mode(job, mode, &checksums[1]);
                ratios[round] = times[round] / untraced;
                sound &= checksums[0] == checksums[1];
            }
            printf("%10.1f %6.1fx", median(times, ROUNDS), median(ratios, ROUNDS));
        }
        printf("%s\n", sound ? "" : "  WRONG");
    }
    return sound;
}
