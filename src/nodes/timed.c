/* Nodes that wait for a time, or give a branch only so long. */
#include "nodes/built_in.h"

enum {
    SECONDS
};

static const bosk_param_def DURATION_PARAMS[] = {
    [SECONDS] = {"seconds", "How long, by the tree's clock.", .type = BOSK_NUMBER,
                 .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE},
};

/* Nothing but its own alarm wakes it, so it needs no state. */
static bosk_answer wait_step(bosk_context *context) {
    double seconds = context->params[SECONDS].number;
    return context->call->starting && seconds > 0 ? bosk_sleep_for(context, seconds) : BOSK_DONE;
}

static bosk_answer timeout_execute(bosk_context *context) {
    bosk_time *deadline = bosk_run_state(context);
    *deadline = bosk_now(context) + bosk_duration(context->params[SECONDS].number);
    return BOSK_RUN_CHILD(0);
}

static bosk_answer timeout_visit(bosk_context *context) {
    const bosk_time *deadline = bosk_run_state(context);
    return bosk_now(context) < *deadline ? BOSK_RUN_CHILD(0) : BOSK_FAILURE;
}

static bosk_answer timeout_suspend(bosk_context *context) {
    const bosk_time *deadline = bosk_run_state(context);
    return bosk_sleep_until(context, *deadline);
}

const bosk_type_def bosk_timed_types[] = {
    {
        .name = "wait",
        .description = "Sleeps for a time, and is then done.",
        .kind = BOSK_ACTION,
        PARAMS(DURATION_PARAMS),
        .on_step = wait_step,
    },
    {
        .name = "timeout",
        .description = "Interrupts its child and fails if the child has not finished in time.",
        .kind = BOSK_DECORATOR,
        PARAMS(DURATION_PARAMS),
        .run_state_size = sizeof(bosk_time),
        .on_execute = timeout_execute,
        .on_visit = timeout_visit,
        .on_suspend = timeout_suspend,
    },
    {0},
};
