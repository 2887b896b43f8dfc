/* Writes keys for expressions. */
#ifndef BOSK_BLACKBOARD_ACCESS_H
#define BOSK_BLACKBOARD_ACCESS_H

#include "tree/tree.h"

/* Writes a value that is known to be sound to one of a tree's slots. */
bosk_status bosk_write_slot(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                            const bosk_value *value);

#endif
