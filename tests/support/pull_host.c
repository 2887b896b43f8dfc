#include "support/pull_host.h"

#include <stdbool.h>

/* Returns whether the host may go on to the next request. */
static bool take_turn(bosk_forest *forest, const bosk_batch *batch, bosk_request *request,
                      pulled_hook *hook) {
    for (;;) {
        bosk_answer answer = request->answer = hook(forest, request);
        if (*batch->attention || answer >= BOSK_ANSWER_COUNT)
            return false;
        if (answer > BOSK_DONE || !request->call->follow[answer])
            return request->call->ends_turn[answer];
        request->call = request->call->follow[answer];
    }
}

bosk_status serve(bosk_forest *forest, bosk_status status, pulled_hook *hook, long *crossings) {
    for (; status == BOSK_PENDING; ++*crossings) {
        bosk_batch *batch = bosk_get_batch(forest);
        while (take_turn(forest, batch, &batch->requests[batch->current], hook) &&
               batch->current + 1 < batch->count)
            batch->current++;
        status = bosk_continue(forest);
    }
    return status;
}

void set_hooks(bosk_type_def *def, uint32_t hooks, uint32_t pulled, bosk_deciding_hook *deciding,
               bosk_hook *hearing) {
    bosk_deciding_hook **answering[] = {&def->on_step,   &def->on_test,  &def->on_execute,
                                        &def->on_report, &def->on_visit, &def->on_suspend};
    bosk_hook **silent[] = {&def->on_notify,   &def->on_resume, &def->on_construct,
                            &def->on_destruct, &def->on_reset,  &def->on_pause,
                            &def->on_stop,     &def->on_save,   &def->on_load};
    def->pulled = hooks & pulled;
    for (uint32_t hook = 0; hook < BOSK_HOOK_COUNT; hook++) {
        if (!((hooks & ~pulled) >> hook & 1))
            continue;
        if (hook <= BOSK_ON_SUSPEND)
            *answering[hook] = deciding;
        else
            *silent[hook - BOSK_ON_NOTIFY] = hearing;
    }
}
