/* Writes keys for expressions. */
#ifndef BOSK_BLACKBOARD_ACCESS_H
#define BOSK_BLACKBOARD_ACCESS_H

#include "tree/tree.h"

/* Writes a value that is known to be sound to one of a tree's slots. */
bosk_status bosk_write_slot(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                            const bosk_value *value);

/* Returns a bare name in the scope that holds it, as a node sees it. */
bosk_key bosk_nearest_key(const bosk_forest *forest, const struct blueprint *blueprint,
                          const struct node *node, bosk_key key);

#endif
