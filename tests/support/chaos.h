/* A seeded forest of random trees whose hooks answer at random and give random commands.
 * It fails the test if a run does not end exactly once, or if anything leaks. */
#ifndef CHAOS_H
#define CHAOS_H

#include "support/heap.h"

struct chaos_def {
    uint64_t seed;
    uint32_t pulled;         /* A bit for each hook that is pulled. */
    long allocation_to_fail; /* From 1, or 0 for none. */
    void (*before_frame)(void *user, bosk_forest *forest, int frame); /* Or NULL. From frame 0. */
    void *user;
};

struct chaos_outcome {
    uint64_t digest; /* Of every hook call, in order, and of all that hooks and the host saw. */
    long calls;
    long crossings;
    long allocations;
};

struct chaos_outcome run_chaos(struct chaos_def def);

#endif
