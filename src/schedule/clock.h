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
    /* The remaining fields never go back. */
    bool has_given_tickets; /* Some hook has called bosk_await(). Workers set this too. */
    uint32_t timeline;      /* How many restores and rollbacks there have been. */
};

bosk_time bosk_scale_clock(const struct tree *tree, bosk_time plain);
/* Returns what the plain clock reads when the scaled one gets to a moment that is to come, or
 * BOSK_NEVER. */
bosk_time bosk_unscale_clock(const struct tree *tree, bosk_time moment);
/* Returns the seconds, by the tree's clock, since the tree last ran. */
double bosk_delta_of(const bosk_forest *forest, const struct tree *tree);

/* Returns the serial of a tree's next ticket. It takes in the node, so that no replay gives it to
 * another, and unless the node's requests are replayed it takes in the timeline too. */
static inline uint32_t next_serial(const bosk_forest *forest, struct tree *tree,
                                   const struct node *node) {
    const bool is_replayed = node->type->def.flags & BOSK_REPLAYS_REQUESTS;
    const uint32_t timeline = is_replayed ? 0 : forest->clock->timeline;
    uint32_t serial = 0;
    while (serial == 0 || tree->serial == 0)
        serial = ++tree->serial + node->index * 0x9E3779B1U + timeline * 0x85EBCA6BU;
    return serial;
}

/* Returns the tree's clock when the forest's reads `now`. */
static inline bosk_time clock_at(const struct tree *tree, bosk_time now) {
    bosk_time plain = tree->state == BOSK_PAUSED ? tree->clock : now - tree->clock;
    return UNLIKELY(tree->flags & TREE_SCALED) ? bosk_scale_clock(tree, plain) : plain;
}

static inline bosk_time clock_of(const bosk_forest *forest, const struct tree *tree) {
    return clock_at(tree, forest->clock->now);
}

#endif
