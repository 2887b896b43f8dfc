/* The loop that does a forest's work: the turn in progress, then commands, then the frame. */
#include "forest/work.h"

#include "executor/events.h"
#include "forest/commands.h"
#include "forest/frame.h"
#include "forest/parts.h"
#include "forest/tick.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "vm/turn.h"
#include "workers/workers.h"

void bosk_call_forest_hook(bosk_forest *forest, bosk_hook *function, uint8_t hook) {
    struct executor *executor = &forest->executor;
    if (!function)
        return;
    executor->tree = NULL;
    executor->context.user = forest->def->user;
    executor->notice_step = (struct step){.operation = OP_NOTICE};
    executor->notice_step.call = (bosk_call){.node = BOSK_NONE,
                                             .type = BOSK_NONE,
                                             .child = BOSK_NONE,
                                             .origin = BOSK_NONE,
                                             .hook = hook};
    set_current_call(executor, &executor->notice_step.call);
    function(&executor->context);
}

static bool work_until_pulled(bosk_forest *forest) {
    struct executor *executor = &forest->executor;
    do {
        if (!bosk_finish_turn(executor))
            return false;
        if (has_commands(forest) && !bosk_do_commands(forest))
            return false;
        if (forest->clock->in_frame && !bosk_advance_frame(forest))
            return false;
    } while (forest->clock->in_frame ||
             (forest->tick->result && bosk_advance_tick(forest) && forest->batch.count == 0));
    return forest->batch.count == 0; /* A tick may have asked the host for properties. */
}

bosk_status bosk_work(bosk_forest *forest) {
    forest->busy = true;
    if (!work_until_pulled(forest)) {
        if (!forest->batch.need)
            bosk_fill_batch(forest);
        return BOSK_PENDING;
    }
    if (UNLIKELY(forest->listener))
        forest->listener->end_call(forest);
    if (forest->closing) {
        bosk_call_forest_hook(forest, forest->def->on_destruct, BOSK_ON_DESTRUCT);
        forest->busy = false;
        if (forest->listener)
            forest->listener->close(forest);
        bosk_free_forest(forest);
        return BOSK_FOREST_GONE;
    }
    forest->busy = false;
    forest->executor.tree = NULL;
    forest->executor.context.call = NULL;
    struct text *fault = &forest->log->first_fault;
    if (LIKELY(fault->length == 0))
        return BOSK_OK;
    const bosk_status status = forest->queue->failure ? forest->queue->failure : BOSK_FAULT;
    fault->length = 0;
    forest->queue->failure = BOSK_OK;
    return bosk_fail(&forest->environment, status, "%s", fault->bytes);
}

bosk_status bosk_continue(bosk_forest *forest) {
    if (forest->batch.need) {
        forest->batch.need = 0;
        return bosk_work(forest);
    }
    if (forest->batch.count == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "no request is pending");
    bosk_take_batch(forest);
    return is_worker(forest) ? bosk_work_as_worker(forest) : bosk_work(forest);
}
