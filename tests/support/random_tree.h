/* Seeded random trees, in the notation of notation.h. */
#ifndef RANDOM_TREE_H
#define RANDOM_TREE_H

#include <stdint.h>

/* Returns a random tree. The host's types in it are Act, Test, Gate (a decorator) and Boss (a
 * reactive parallel). `plain` keeps to sequences, selectors and the like. The caller frees the
 * text. */
char *random_tree(uint64_t *random, const char *tree_keys, int plain);

/* Returns a random tree that may have every built-in type, the source Near, Slow (an
 * action with on_abort) and Keeper (a decorator). With an `edit` other than 0, some nodes are
 * replaced, added, removed, reordered, wrapped or unwrapped. */
char *random_full_tree(uint64_t seed, const char *tree_keys, uint64_t edit);

#endif
