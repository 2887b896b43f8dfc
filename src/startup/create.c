/* Creates a forest that knows the built-in nodes. */
#include "executor/handle.h"
#include "forest/parts.h"
#include "forest/work.h"
#include "nodes/built_in.h"

bosk_forest *bosk_forest_create(const bosk_forest_def *def) {
    static const bosk_forest_def defaults;
    def = def ? def : &defaults;
    bosk_forest *forest = bosk_make_forest(def);
    if (!forest)
        return NULL;
    if (bosk_register_built_in(forest) != BOSK_OK) {
        bosk_free_forest(forest);
        return NULL;
    }
    struct registry *registry = forest->environment.registry;
    registry->built_in_count = registry->types.count;
    forest->busy = true;
    bosk_call_forest_hook(forest, def->on_construct, BOSK_ON_CONSTRUCT);
    return bosk_work(forest) == BOSK_FOREST_GONE ? NULL : forest;
}

bosk_status bosk_forest_discard(bosk_forest *forest) {
    if (forest && forest->busy &&
        (is_worker(forest) || (forest->batch.count == 0 && !forest->batch.need)))
        return bosk_fail(&forest->environment, BOSK_BUSY,
                         "a forest cannot be discarded while a C hook runs; destroy it instead");
    if (forest)
        bosk_free_forest(forest);
    return BOSK_FOREST_GONE;
}
