/* A tree's extras: the state that few trees need, kept outside the block so that the rest need not
 * pay for it. */
#ifndef BOSK_TREE_EXTRAS_H
#define BOSK_TREE_EXTRAS_H

#include "keys/signal_queue.h"
#include "tree/tree.h"

struct time_scale {
    double factor;
    /* What the tree's clock and its plain clock both read when the scale was set. */
    bosk_time from;
};

struct extras {
    char *name;
    uint8_t *reported; /* A bit for each node whose fault the host has been told of. */
    struct store keys; /* The keys that have no slot. */
    struct signal_queue signals;
    /* The latest signal of each name that came while a node was waiting for a fresh one. */
    struct signal_queue latest;
    uint64_t board;
    uint32_t board_position; /* The tree's position among its board's trees. */
    struct time_scale scale; /* The scale applies only with TREE_SCALED. */
    /* The blueprint that the tree will run once its queued overrides are done, or 0. */
    bosk_blueprint next_blueprint;
};

static inline uint64_t board_of(const struct tree *tree) {
    return tree->extras ? tree->extras->board : 0;
}

static inline bosk_time next_expiry(const struct tree *tree, bosk_time now) {
    return tree->extras ? bosk_next_expiry(&tree->extras->signals, now) : BOSK_NEVER;
}

static inline double time_scale_of(const struct tree *tree) {
    return tree->flags & TREE_SCALED ? tree->extras->scale.factor : 1;
}

static inline const char *name_of_tree(const struct tree *tree) {
    return tree->extras && tree->extras->name ? tree->extras->name : root_of(tree)->facts->name;
}

/* Returns the tree's extras, which are made if it has none, or NULL without memory. */
struct extras *bosk_need_extras(struct environment *environment, struct tree *tree);
/* Frees what the extras hold, but not the extras themselves. */
void bosk_empty_extras(struct environment *environment, struct extras *extras);
void bosk_free_extras(struct environment *environment, struct extras *extras);
/* Replaces `*to` with a copy of `name`, which may be NULL. Returns false without memory. */
bool bosk_name_tree(struct environment *environment, char **to, const char *name);

#endif
