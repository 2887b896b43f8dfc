/* The benchmark: see docs/speed.md for the workloads and the method. */
#ifndef BENCH_H
#define BENCH_H

#include "support/meter.h"

#include <stdbool.h>
#include <stddef.h>

enum workload {
    DECIDE,
    ACT,
    IDLE,
    REACT,
    WORKLOAD_COUNT
};

enum {
    ROUNDS = 7
};

struct job {
    enum workload workload;
    uint32_t agents, frames;
};

struct figures {
    double ns_per_agent_frame;
    double spawn_ns;
    double bytes_per_agent;
    size_t allocations; /* While the frames ran. */
    uint32_t checksum;
};

struct figures run_on_bosk(struct job job);
struct figures run_by_hand(struct job job);
struct figures run_react(struct job job, bool polled);

/* A job's trees, ready to run, for parts that drive the frames themselves. */
struct crowd {
    bosk_forest *forest;
    struct agent *agents;
    uint32_t count;
};

struct crowd gather_crowd(struct job job);
/* Frees it, and returns its checksum. */
uint32_t dismiss_crowd(struct crowd crowd);

extern const char *const WORKLOADS[WORKLOAD_COUNT];

/* Each file parts/NAME.c defines bench_NAME(), which prints its figures. It returns false if two
 * sides did not do the same work. */
#define PART(name) bool bench_##name(void);
#include "parts.inc"
#undef PART

/* measure.c */

double seconds_now(void);
double median(double *samples, size_t count);

/* Ends the program, with the forest's last error, unless the status is BOSK_OK. */
void require(const bosk_forest *forest, bosk_status status);

/* Zeroed memory, or the end of the program. */
void *zeroed(size_t count, size_t size);

#endif
