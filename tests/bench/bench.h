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
double nanoseconds_since(double start);
double median(double *samples, size_t count);

/* Ends the program, with the forest's last error, unless the status is BOSK_OK. */
void require(const bosk_forest *forest, bosk_status status);

/* Zeroed memory, or the end of the program. */
void *zeroed(size_t count, size_t size);

/* One row of a table: what a unit of some work costs at a small and at a large size. */
struct trial {
    const char *name, *unit;
    uint32_t sizes[2];
    /* Does the work once, or the baseline's, and returns the nanoseconds that a unit took. */
    double (*time)(const struct trial *trial, uint32_t size, bool is_baseline);
    const char *detail;
    const char *baseline, *baseline_detail; /* NULL if there is none. */
};

/* Only trials with this in their name are run. */
extern const char *wanted_rows;

/* Returns false if some trial did no work, or gave WRONG. */
bool print_trials(const char *title, const struct trial *trials, size_t count);

#define PRINT_TRIALS(title, trials) \
    print_trials(title, trials, sizeof(trials) / sizeof((trials)[0]))
#define WRONG (-1.0)

/* stage.c */

/* A forest with these types, all of which count their calls in `stage_calls`: the actions Work,
 * which repeats, and Nap, which sleeps; and the conditions No, and Coin, which is random. */
bosk_forest *open_stage(struct meter *meter);
extern uint64_t stage_calls;

/* A tree file from the notation of support/notation.h, in which each ~part~ is written `times`
 * times, with its number in place of any $. The caller frees it. */
char *expand_pattern(const char *pattern, uint32_t times);
bosk_blueprint load_pattern(bosk_forest *forest, const char *pattern, uint32_t times);
void spawn_many(bosk_forest *forest, bosk_blueprint blueprint, uint32_t count);

/* The nanoseconds that each took. */
double time_frames(bosk_forest *forest, uint32_t frames);

#endif
