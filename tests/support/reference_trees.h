/* Seeded random trees for the reference interpreter, and the same trees for the runtime. */
#ifndef REFERENCE_TREES_H
#define REFERENCE_TREES_H

#include "support/dice.h"
#include "support/reference.h"

/* The names are indexed by enum type. A parallel that is heard is called "Heard". */
extern const char *const TYPE_NAMES[];

/* Gives an empty tree its nodes and its play mode. */
void grow_tree(struct tree *tree, uint64_t random);

/* Returns a tree in the notation of notation.h, with each node's index as its name. The caller
 * frees it. */
char *notation_of(const struct tree *tree);

#endif
