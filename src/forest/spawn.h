/* The parts of a tree's life that commands finish. */
#ifndef BOSK_FOREST_SPAWN_H
#define BOSK_FOREST_SPAWN_H

#include "tree/tree.h"

/* A respawn undoes what the old life's interrupts write, but not what a hook has set since it asked
 * for the respawn. This copies those keys before the interrupts. */
void bosk_set_keys_aside(bosk_forest *forest, const struct tree *tree);
/* Gives a respawned tree its default keys, and then those that were set aside. */
void bosk_renew_keys(bosk_forest *forest, struct tree *tree);
/* Takes a tree off the table and its board, and frees all that it has. */
void bosk_free_tree(bosk_forest *forest, struct tree *tree);

#endif
