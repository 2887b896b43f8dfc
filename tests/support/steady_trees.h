/* The steady game's random trees, in the notation of notation.h. */
#ifndef STEADY_TREES_H
#define STEADY_TREES_H

#include <stdbool.h>
#include <stdint.h>

struct steady_tree_def {
    uint64_t seed;
    uint64_t edit;        /* If it is not 0, it chooses a few parts of the tree to be different. */
    uint32_t depth;       /* How many times branches may nest. */
    uint32_t rare_weight; /* The weight of the rarer nodes, against 100 for the usual ones. */
    bool has_typed_keys;  /* Whether the keys are declared with types. */
    bool has_subtrees;
};

/* The host's types in the tree are those of steady_hooks.c. The caller frees the text. */
char *write_steady_tree(struct steady_tree_def def);

#endif
