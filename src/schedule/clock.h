/* The forest's clock, and each tree's own. */
#ifndef BOSK_SCHEDULE_CLOCK_H
#define BOSK_SCHEDULE_CLOCK_H

#include "executor/handle.h"

struct forest_clock {
    bosk_time now;  /* The sum of all deltas. */
    double delta;   /* The seconds that the latest update or tick was given. */
    uint64_t frame; /* How many updates and ticks have begun. */
    uint64_t seeds; /* The random generator that gives trees their seeds. */
    bool in_frame;  /* An update is in progress. */
};

bosk_time bosk_scale_clock(const struct tree *tree, bosk_time plain);
/* Returns what the plain clock reads when the scaled one gets to a moment that is to come, or
 * BOSK_NEVER. */
bosk_time bosk_unscale_clock(const struct tree *tree, bosk_time moment);
/* Returns the seconds, by the tree's clock, since the tree last ran. */
double bosk_delta_of(const bosk_forest *forest, const struct tree *tree);

/* Returns the tree's clock when the forest's reads `now`. */
static inline bosk_time clock_at(const struct tree *tree, bosk_time now) {
    bosk_time plain = tree->state == BOSK_PAUSED ? tree->clock : now - tree->clock;
    return UNLIKELY(tree->flags & TREE_SCALED) ? bosk_scale_clock(tree, plain) : plain;
}

static inline bosk_time clock_of(const bosk_forest *forest, const struct tree *tree) {
    return clock_at(tree, forest->clock->now);
}

#endif
