/* Sequences and selectors that start again from their first child in every frame. */
#include "nodes/built_in.h"

enum {
    INTERRUPT
};

enum {
    BEFORE_ACTION,
    AFTER_STEP
};

static const bosk_param_def REACTIVE_PARAMS[] = {
    [INTERRUPT] = {"interrupt",
                   "When the running child is interrupted: before an action starts in an earlier "
                   "child, or only after an earlier child has suspended or decided.",
                   "before|after", BOSK_CHOICE},
};

struct sweep {
    bool any_ran; /* In this frame, some child was not skipped. */
};

static bosk_answer run(const bosk_context *context, uint32_t child) {
    bool early = context->params[INTERRUPT].integer == BEFORE_ACTION;
    return early ? BOSK_TRY_CHILD(child) : BOSK_RUN_CHILD(child);
}

static bosk_answer begin_sweep(bosk_context *context) {
    struct sweep *sweep = bosk_run_state(context);
    sweep->any_ran = false;
    return run(context, 0);
}

static bosk_answer report(bosk_context *context, bosk_answer carries_on) {
    const bosk_call *call = context->call;
    if (call->result != carries_on && call->result != BOSK_SKIPPED)
        return call->result;
    struct sweep *sweep = bosk_run_state(context);
    sweep->any_ran |= call->result != BOSK_SKIPPED;
    if (call->child + 1 < call->child_count)
        return run(context, call->child + 1);
    return sweep->any_ran ? carries_on : BOSK_SKIPPED;
}

static bosk_answer sequence_report(bosk_context *context) {
    return report(context, BOSK_SUCCESS);
}

static bosk_answer selector_report(bosk_context *context) {
    return report(context, BOSK_FAILURE);
}

static bosk_answer keep_only_this_child(bosk_context *context) {
    uint32_t kept = context->call->child;
    if (bosk_live_child_count(context) > 1)
        for (uint32_t other = kept + 1; other < context->call->child_count; other++)
            bosk_interrupt_child(context, other);
    /* Before the first child there is nothing to look at again. */
    return kept == 0 ? BOSK_SLEEP : BOSK_REPEAT;
}

#define REACTIVE \
    .kind = BOSK_COMPOSITE, .flags = BOSK_REACTIVE | BOSK_EDITABLE, PARAMS(REACTIVE_PARAMS), \
    .run_state_size = sizeof(struct sweep), .describe_run = describe_bool, \
    .on_execute = begin_sweep, .on_visit = begin_sweep, .on_suspend = keep_only_this_child

const bosk_type_def bosk_reactive_types[] = {
    {
        .name = "reactive_sequence",
        .description = "A sequence that runs its earlier children again in every frame.",
        .on_report = sequence_report,
        REACTIVE,
    },
    {
        .name = "reactive_selector",
        .description = "A selector that tries its earlier children again in every frame.",
        .on_report = selector_report,
        REACTIVE,
    },
    {0},
};
