/* A seeded forest of random trees whose hooks answer at random and give random commands.
 * It fails the test if a run does not end exactly once, or if anything leaks. */
#ifndef CHAOS_H
#define CHAOS_H

#include "support/heap.h"

struct chaos_def {
    uint64_t seed;
    uint32_t pulled;         /* A bit for each hook that is pulled. */
    long allocation_to_fail; /* The allocation that fails, counted from 1; or 0 for none. */
    /* This is called before each frame, counted from 0. It may be NULL. */
    void (*before_frame)(void *user, bosk_forest *forest, int frame);
    void *user;
};

struct chaos_outcome {
    /* A hash of every hook call, in order, and of all that hooks and the host saw. */
    uint64_t digest;
    long calls;
    long crossings;
    long allocations;
};

struct chaos_outcome run_chaos(struct chaos_def def);

#endif
