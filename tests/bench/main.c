#include "bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const WORKLOADS[WORKLOAD_COUNT] = {"decide", "act", "idle", "react"};

static const struct {
    const char *name;
    bool (*compare)(void);
} PARTS[] = {
#define PART(name) {#name, bench_##name},
#include "parts.inc"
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
    const char *only = argc > 1 ? argv[1] : NULL;
    wanted_rows = argc > 2 ? argv[2] : "";
    bool ran = false;
    bool sound = true;
    for (size_t i = 0; argc <= 3 && i < sizeof PARTS / sizeof PARTS[0]; i++) {
        if (only && strcmp(only, PARTS[i].name) != 0)
            continue;
        sound &= PARTS[i].compare();
        ran = true;
    }
    if (ran)
        return sound ? 0 : 1;
    fputs(
        "Usage: bosk-bench decide|act|idle|react AGENTS FRAMES   time one workload\n"
        "       bosk-bench [PART [ROW]]                          print the ratios of all, or of:\n",
        stderr);
    for (size_t i = 0; i < sizeof PARTS / sizeof PARTS[0]; i++)
        fprintf(stderr, "           %s\n", PARTS[i].name);
    return 2;
}
