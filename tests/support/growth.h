/* Workloads that grow in one way each, to show that ten times the size costs about ten times as
 * much. The benchmark times them, and a test counts their work. */
#ifndef GROWTH_H
#define GROWTH_H

#include "bosk/bosk.h"

#include <stdbool.h>

struct growth { /* NOLINT(*Padding): the fields are in the order that reads best. */
    const char *name;
    uint32_t size; /* The smaller of the two sizes that are compared. */
    /* The file is these parts in turn, with the second and the fourth `size` times. In those, # is
     * the count so far. */
    const char *parts[5];
    bool is_crowd; /* The size is the number of trees. */
};

extern const struct growth GROWTHS[];
extern const uint32_t GROWTH_COUNT;

/* Returns a workload's file at this size, for the caller to free. */
char *write_growth(const struct growth *growth, uint32_t size);

/* Spawns, runs 30 frames in each of which the key forest.k changes and the signal s is sent, and
 * destroys. */
bosk_status run_growth(bosk_forest *forest, bosk_blueprint blueprint, const struct growth *growth,
                       uint32_t size);

#endif
