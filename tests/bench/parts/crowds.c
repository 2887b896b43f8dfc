/* Crowds on Bosk, against the same tree written by hand. */
#include "bench.h"

#include <inttypes.h>
#include <stdio.h>

/* The two sides take turns, so that a slow spell of the machine falls on both. */
static bool compare(struct job job) {
    double ratios[ROUNDS];
    double bosk_times[ROUNDS];
    double hand_times[ROUNDS];
    double spawn_times[ROUNDS];
    struct figures bosk;
    bool sound = true;
    for (int round = 0; round < ROUNDS; round++) {
        struct figures hand = run_by_hand(job);
        bosk = run_on_bosk(job);
        sound &= bosk.checksum == hand.checksum && bosk.allocations == 0;
        ratios[round] = bosk.ns_per_agent_frame / hand.ns_per_agent_frame;
        bosk_times[round] = bosk.ns_per_agent_frame;
        hand_times[round] = hand.ns_per_agent_frame;
        spawn_times[round] = bosk.spawn_ns;
    }
    printf("%-8s %9" PRIu32 " %9.2f %9.2f %7.2f %9.0f %7.0f %7zu  %08" PRIx32 "%s\n",
           WORKLOADS[job.workload], job.agents, median(bosk_times, ROUNDS),
           median(hand_times, ROUNDS), median(ratios, ROUNDS), median(spawn_times, ROUNDS),
           bosk.bytes_per_agent, bosk.allocations, bosk.checksum, sound ? "" : "  WRONG");
    fflush(stdout);
    return sound;
}

bool bench_crowds(void) {
    static const struct job sizes[] = {{.agents = 1, .frames = 1000000},
                                       {.agents = 100, .frames = 20000},
                                       {.agents = 10000, .frames = 400},
                                       {.agents = 1000000, .frames = 20}};
    printf("Nanoseconds an agent a frame, the median of %d rounds.\n\n", ROUNDS);
    printf("workload    agents      Bosk   by hand   ratio  spawn ns   bytes  allocs  checksum\n");
    bool sound = true;
    for (size_t size = 0; size < sizeof sizes / sizeof sizes[0]; size++) {
        for (enum workload workload = DECIDE; workload <= IDLE; workload++) {
            struct job job = sizes[size];
            job.workload = workload;
            /* An action or a wait must have the time to end, as it has in the smaller runs. */
            if (workload != DECIDE && job.frames < 400)
                job.frames = workload == ACT ? 100 : 400;
            sound &= compare(job);
        }
    }
    return sound;
}
