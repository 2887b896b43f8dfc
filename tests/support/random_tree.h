/* Seeded random trees, in the notation of notation.h. */
#ifndef RANDOM_TREE_H
#define RANDOM_TREE_H

#include <stdint.h>

/* The host's types in them are Act, Test, Gate (a decorator) and Boss (a reactive parallel).
 * `plain` keeps to sequences, selectors and the like. The caller frees the text. */
char *random_tree(uint64_t *random, const char *tree_keys, int plain);

#endif
