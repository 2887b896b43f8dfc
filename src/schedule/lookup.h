/* Finds trees by the handles that the host gives. */
#ifndef BOSK_SCHEDULE_LOOKUP_H
#define BOSK_SCHEDULE_LOOKUP_H

#include "executor/handle.h"
#include "schedule/table.h"

/* Returns the tree with this handle, or NULL. A worker can reach only the tree whose turn it is. */
static inline struct tree *tree_in(const bosk_forest *forest, bosk_tree handle) {
    struct tree *tree = tree_with(forest->trees, handle);
    return is_worker(forest) && tree != forest->executor.tree ? NULL : tree;
}

/* Catches up with a pull host and finds a tree. Gives NULL, with an error, if it cannot. */
struct tree *bosk_find_tree(bosk_forest *forest, bosk_tree handle);
/* Records why a tree cannot be found. Returns BOSK_STALE, or BOSK_BUSY if the tree is only out of a
 * worker's reach. */
bosk_status bosk_refuse_tree(bosk_forest *forest, bosk_tree handle);

#endif
