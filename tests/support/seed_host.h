/* The game that the files in tests/fuzz/seeds are written for. */
#ifndef SEED_HOST_H
#define SEED_HOST_H

#include "bosk/bosk.h"

#include <stdbool.h>

/* Registers its types and defines its constants. Returns false if memory ran out. */
bool host_seeds(bosk_forest *forest);

/* Runs two trees on one board for a few frames, with signals and commands in between, and destroys
 * them. Returns a hash of the host's calls and of the results. The types answer at random, but the
 * same for the same tree. */
uint64_t play_briefly(bosk_forest *forest, bosk_blueprint blueprint);

#endif
