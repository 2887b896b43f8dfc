/* Finds trees by the handles that the host gives. */
#include "schedule/lookup.h"

bosk_status bosk_refuse_tree(bosk_forest *forest, bosk_tree handle) {
    struct environment *environment = &forest->environment;
    if (handle == BOSK_ALL_TREES)
        return bosk_fail(environment, BOSK_STALE, "this call takes one tree, not BOSK_ALL_TREES");
    if (is_worker(forest) && tree_with(forest->trees, handle))
        return bosk_fail(
            environment, BOSK_BUSY,
            "a hook on a worker cannot look into another tree, which may be running too");
    return bosk_fail(environment, BOSK_STALE,
                     "handle %#llx is not a live tree of this forest; was it destroyed?",
                     (unsigned long long)handle);
}

struct tree *bosk_find_tree(bosk_forest *forest, bosk_tree handle) {
    catch_up(forest);
    struct tree *tree = tree_in(forest, handle);
    if (!tree)
        bosk_refuse_tree(forest, handle);
    return tree;
}

bosk_tree bosk_self(const bosk_context *context) {
    const struct tree *tree = executor_of(context)->tree;
    return tree ? handle_of(context->forest->trees, tree) : 0;
}

uint8_t *bosk_tree_block(bosk_forest *forest, bosk_tree tree) {
    return (uint8_t *)bosk_find_tree(forest, tree);
}
