#include "bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const WORKLOADS[WORKLOAD_COUNT] = {"decide", "act", "idle", "react"};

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

static bool compare_all(void) {
    static const struct job sizes[] = {{.agents = 100, .frames = 20000},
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

static const struct {
    const char *name;
    bool (*compare)(void);
} PARTS[] = {
    {"crowds", compare_all},     {"react", compare_react},     {"keys", compare_keys},
    {"features", time_features}, {"formats", compare_formats},
};

static uint32_t read_count(const char *text) {
    char *end;
    long long count = strtoll(text, &end, 10);
    return !*end && count > 0 && count <= INT32_MAX ? (uint32_t)count : 0;
}

static bool run_one(const char *workload, uint32_t agents, uint32_t frames) {
    struct job job = {DECIDE, agents, frames};
    while (job.workload < WORKLOAD_COUNT && strcmp(workload, WORKLOADS[job.workload]) != 0)
        job.workload++;
    if (job.workload == WORKLOAD_COUNT || agents == 0 || frames == 0)
        return false;
    struct figures figures = job.workload == REACT ? run_react(job, false) : run_on_bosk(job);
    printf("ns_per_agent_frame=%.2f spawn_ns=%.0f bytes_per_agent=%.0f checksum=%08" PRIx32 "\n",
           figures.ns_per_agent_frame, figures.spawn_ns, figures.bytes_per_agent, figures.checksum);
    return true;
}

int main(int argc, char **argv) {
    if (argc == 4 && run_one(argv[1], read_count(argv[2]), read_count(argv[3])))
        return 0;
    const char *only = argc == 2 ? argv[1] : NULL;
    bool ran = false;
    bool sound = true;
    for (size_t i = 0; argc <= 2 && i < sizeof PARTS / sizeof PARTS[0]; i++) {
        if (only && strcmp(only, PARTS[i].name) != 0)
            continue;
        sound &= PARTS[i].compare();
        ran = true;
    }
    if (ran)
        return sound ? 0 : 1;
    fputs(
        "Usage: bosk-bench decide|act|idle|react AGENTS FRAMES   time one workload\n"
        "       bosk-bench [PART]                                print the ratios of all, or of:\n",
        stderr);
    for (size_t i = 0; i < sizeof PARTS / sizeof PARTS[0]; i++)
        fprintf(stderr, "           %s\n", PARTS[i].name);
    return 2;
}
