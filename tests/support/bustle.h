/* A seeded game that keeps doing all that takes memory: trees, boards and blueprints come and go,
 * with names, strings, lists, signals, searches, overrides, ticks and faults. */
#ifndef BUSTLE_H
#define BUSTLE_H

#include "bosk/bosk.h"

#include <stdbool.h>

enum {
    BUSTLE_TREES = 8,
    BUSTLE_BOARDS = 2,
    BUSTLE_BLUEPRINTS = 4
};

struct bustle {
    bosk_forest *forest;
    uint64_t random;
    bosk_blueprint blueprints[BUSTLE_BLUEPRINTS];
    bosk_tree trees[BUSTLE_TREES];
    bosk_board boards[BUSTLE_BOARDS];
    long spawns, overrides, signals, faults;
    long shortages; /* How often the host was told of something that a lack of memory can cause. */
};

/* Starting and playing both fail the test if a call has an error that the game did not invite. */
void start_bustle(struct bustle *game, bosk_forest *forest, uint64_t seed);
void bustle_for_a_frame(struct bustle *game);

/* Destroys the blueprint that overrides use, and loads it again. */
void replace_errand(struct bustle *game);

#endif
