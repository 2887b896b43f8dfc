/* Refuses what a handle may not do just now. */
#include "executor/handle.h"

bool bosk_is_frozen(bosk_forest *forest, const char *deed) {
    if (forest->is_frozen)
        bosk_fail(&forest->environment, BOSK_BUSY,
                  "a hook cannot %s while trees are being saved or restored", deed);
    return forest->is_frozen || bosk_refuse_on_worker(&forest->environment, deed);
}
