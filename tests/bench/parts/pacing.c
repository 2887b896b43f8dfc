/* How well a budget is kept, and what level of detail saves. */
#include "game.h"

#include <stdio.h>

enum {
    FRAMES = 2000
};

static bool keep_budget(struct job job) {
    static double times[FRAMES];
    const struct crowd crowd = gather_crowd(job);
    double turns = 0;
    int within = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        bosk_forest_info info;
        double start = seconds_now();
        require(crowd.forest, bosk_update_within(crowd.forest, 1.0 / FRAMES_PER_SECOND,
                                                 &(bosk_budget){.seconds = 0.001}));
        times[frame] = (seconds_now() - start) * 1e3;
        within += times[frame] <= 1.2;
        bosk_inspect_forest(crowd.forest, &info);
        turns += info.turn_count;
    }
    double middle = median(times, FRAMES); /* That sorts them. */
    printf("%-8s %9u %9.3f %9.3f %13.2f%% %9.0f\n", WORKLOADS[job.workload], job.agents, middle,
           times[FRAMES * 99 / 100], 100.0 * within / FRAMES, turns / FRAMES);
    return dismiss_crowd(crowd) != 0;
}

static double time_at_pace(struct job job, uint32_t every) {
    const struct crowd crowd = gather_crowd(job);
    for (bosk_tree tree = 0; (tree = bosk_next_tree(crowd.forest, tree));)
        require(crowd.forest, bosk_run_every(crowd.forest, tree, every));
    double start = seconds_now();
    for (uint32_t frame = 0; frame < job.frames; frame++)
        require(crowd.forest, bosk_update(crowd.forest, 1.0 / FRAMES_PER_SECOND));
    double time = seconds_now() - start;
    dismiss_crowd(crowd);
    return time;
}

bool bench_pacing(void) {
    bool sound = true;
    printf("\nMilliseconds that %d frames took under a budget of 1.\n\n", FRAMES);
    printf("workload    agents    median       99%%     within 1.2     turns\n");
    for (enum workload workload = DECIDE; workload <= IDLE; workload++)
        sound &= keep_budget((struct job){workload, 1000000});
    printf("\nHow many times as fast a frame of 10,000 agents is when each runs every Nth.\n\n");
    printf("workload       4th      16th\n");
    for (enum workload workload = DECIDE; workload <= ACT; workload++) {
        const struct job job = {workload, 10000, 256};
        double gains[2][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            double always = time_at_pace(job, 1);
            gains[0][round] = always / time_at_pace(job, 4);
            gains[1][round] = always / time_at_pace(job, 16);
        }
        printf("%-8s %9.2f %9.2f\n", WORKLOADS[workload], median(gains[0], ROUNDS),
               median(gains[1], ROUNDS));
    }
    return sound;
}
