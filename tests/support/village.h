/* A seeded game on random trees of every type. All that its hooks and its host do follows from the
 * forest's state, so two forests in the same state go on alike. It needs no test library. */
#ifndef VILLAGE_H
#define VILLAGE_H

#include "support/heap.h"

#include <stdbool.h>

enum {
    VILLAGE_BLUEPRINTS = 4,
    MOST_VILLAGERS = 200
};

struct village_def {
    uint64_t seed;
    uint64_t edit;      /* The seed of an edit to the village's trees, or 0 for none. */
    uint32_t villagers; /* How many trees the village starts with. */
    uint32_t workers;
    bool pulled;
    bool counts_runs; /* The host completes no ticket with a result, so hooks see every run end. */
    bool hooks_edit;  /* Hooks now and then reload a blueprint, or override their own tree. */
};

/* What the hooks of the tree with one index have done. Workers share nothing else. */
struct ledger {
    uint64_t digest;
    long open_runs, faults;
};

struct village {
    struct village_def def;
    bosk_forest *forest;
    bosk_blueprint blueprints[VILLAGE_BLUEPRINTS];
    struct heap heap;
    struct ledger ledgers[MOST_VILLAGERS];
    long constructed; /* How many nodes were constructed, less those that were destructed. */
    long crossings;
};

/* Makes a village, and ends the program if it cannot. */
struct village *open_village(struct village_def def);
/* Returns whether nothing leaked, no hook was called out of turn, and if they were counted, every
 * run ended. */
bool close_village(struct village *village);

/* Serves what is pending after a call. */
bosk_status settle_village(struct village *village, bosk_status status);
/* Meddles with some trees and runs a frame. Returns a digest of all that hooks and the host saw. */
uint64_t play_village(struct village *village);
bosk_status edit_village(struct village *village, uint32_t blueprint, uint64_t edit);
/* Opens a snapshot and restores it. */
bosk_status restore_village(struct village *village, const void *bytes, uint32_t size);

#endif
