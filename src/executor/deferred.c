/* Keeps the calls that other threads leave for the forest's own thread. */
#include "executor/deferred.h"

#include "base/values.h"
#include "executor/handle.h"

bosk_status bosk_add_deferred(struct deferred_calls *calls, struct deferred_call deferred) {
    struct environment *environment = calls->values.environment;
    if (calls->list.count >= BOSK_MAX_COMMANDS)
        return bosk_fail(environment, BOSK_OVER_LIMIT, "more than %d calls are waiting to be made",
                         BOSK_MAX_COMMANDS);
    if (!RESERVE(environment, calls->list, calls->list.count + 1) ||
        !bosk_keep_value(&calls->values, &deferred.value))
        return BOSK_OUT_OF_MEMORY;
    calls->list.items[calls->list.count++] = deferred;
    return BOSK_OK;
}

void bosk_clear_deferred(struct deferred_calls *calls) {
    calls->list.count = 0;
    bosk_arena_reuse(&calls->values);
}

void bosk_deferred_free(struct deferred_calls *calls) {
    bosk_release(calls->values.environment, calls->list.items);
    bosk_arena_free(&calls->values);
}

bosk_status bosk_defer(bosk_forest *worker, struct deferred_call deferred) {
    if (!worker->assignment->is_active)
        return bosk_fail(&worker->environment, BOSK_BUSY,
                         "this is a worker's view of the forest, which is only for its hooks");
    return bosk_add_deferred(&worker->assignment->calls, deferred);
}
