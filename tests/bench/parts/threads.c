/* A crowd with no workers, one and two. The three take turns, in short bursts of frames. */
#include "game.h"

#include <stdio.h>

enum {
    MOST_WORKERS = 2,
    BURSTS = 41
};

static bool compare(struct job job) {
    struct crowd crowds[MOST_WORKERS + 1];
    double times[MOST_WORKERS + 1][BURSTS];
    double gains[BURSTS];
    for (uint32_t count = 0; count <= MOST_WORKERS; count++) {
        crowds[count] = gather_crowd(job);
        bosk_forest *forest = crowds[count].forest;
        require(forest, bosk_set_workers(forest, &(bosk_workers_def){.count = count}));
    }
    for (int burst = 0; burst < BURSTS; burst++) {
        for (uint32_t count = 0; count <= MOST_WORKERS; count++) {
            bosk_forest *forest = crowds[count].forest;
            double start = seconds_now();
            for (uint32_t frame = 0; frame < job.frames; frame++)
                require(forest, bosk_update(forest, 1.0 / FRAMES_PER_SECOND));
            times[count][burst] = (seconds_now() - start) * 1e9 / job.agents / job.frames;
        }
        gains[burst] = times[1][burst] / times[2][burst];
    }
    const uint32_t checksum = dismiss_crowd(crowds[0]);
    bool sound = true;
    for (uint32_t count = 1; count <= MOST_WORKERS; count++)
        sound &= dismiss_crowd(crowds[count]) == checksum;
    printf("%-8s %9u %9.2f %9.2f %9.2f %12.2f%s\n", WORKLOADS[job.workload], job.agents,
           median(times[0], BURSTS), median(times[1], BURSTS), median(times[2], BURSTS),
           median(gains, BURSTS), sound ? "" : "  WRONG");
    return sound;
}

bool bench_threads(void) {
    static const struct job jobs[] = {{DECIDE, 100000, 5}, {ACT, 100000, 20},
                                      {IDLE, 100000, 50},  {DECIDE, 10000, 40},
                                      {DECIDE, 1000, 200}, {DECIDE, 100, 1000}};
    printf("\nNanoseconds an agent a frame, by the number of workers.\n\n");
    printf("workload    agents      none       one       two  one over two\n");
    bool sound = true;
    for (size_t i = 0; i < sizeof jobs / sizeof jobs[0]; i++)
        sound &= compare(jobs[i]);
    return sound;
}
