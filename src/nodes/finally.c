/* The composite that runs a clean-up after its body. The runtime keeps it open through an abort,
 * and calls on_execute again once the body has closed. */
#include "nodes/built_in.h"

enum {
    BODY,
    CLEAN_UP
};

static const bosk_param_def FINALLY_PARAMS[] = {
    {"timeout", "The seconds that the clean-up may take before it is cut off with a fault.",
     .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE | BOSK_FIXED,
     .default_value = {.number = BOSK_CLEAN_UP_SECONDS}},
};

struct finally {
    bosk_time deadline;
    /* The frame in which the clean-up last suspended. An abort later in that turn visits the node
     * again, and must not step the clean-up twice. It means nothing afterwards. */
    uint64_t frame;
    uint8_t result; /* The body's result plus 1, or 0 if the body was interrupted. */
};

static void describe_finally(bosk_state *state) {
    struct finally *run = state->data;
    bosk_field(state, BOSK_FIELD_COUNT, &run->deadline);
    bosk_field(state, BOSK_FIELD_8, &run->result);
}

static bosk_answer start_clean_up(const bosk_context *context) {
    struct finally *run = bosk_run_state(context);
    run->deadline = bosk_now(context) + bosk_duration(context->params[0].number);
    return BOSK_RUN_CHILD(CLEAN_UP);
}

static bosk_answer finally_execute(bosk_context *context) {
    return context->call->starting ? BOSK_RUN_CHILD(BODY) : start_clean_up(context);
}

static bosk_answer finally_report(bosk_context *context) {
    struct finally *run = bosk_run_state(context);
    if (context->call->child == BODY) {
        run->result = (uint8_t)(context->call->result + 1);
        return start_clean_up(context);
    }
    if (context->call->result == BOSK_ERROR)
        return BOSK_ERROR;
    /* A body that an edit has replaced has given no result, so the new one runs. */
    return run->result ? run->result - 1U : BOSK_RUN_CHILD(BODY);
}

static bosk_answer finally_visit(bosk_context *context) {
    const struct finally *run = bosk_run_state(context);
    if (!bosk_child_is_live(context, CLEAN_UP))
        return BOSK_RUN_CHILD(BODY);
    if (run->frame == bosk_frame(context))
        return bosk_sleep_until(context, run->deadline);
    if (bosk_now(context) < run->deadline)
        return BOSK_RUN_CHILD(CLEAN_UP);
    bosk_fault(context, "its clean-up did not end in time, and was cut off");
    return run->result ? run->result - 1U : BOSK_FAILURE;
}

static bosk_answer finally_suspend(bosk_context *context) {
    struct finally *run = bosk_run_state(context);
    if (context->call->child == BODY)
        return BOSK_SLEEP;
    run->frame = bosk_frame(context);
    return bosk_sleep_until(context, run->deadline);
}

struct steadiness bosk_finally_steadiness(bosk_context *context) {
    return (struct steadiness){bosk_child_is_live(context, CLEAN_UP) ? 0 : BOSK_NEVER};
}

const bosk_type_def bosk_finally_types[] = {
    {"finally",
     "Runs its first child and then its second, the clean-up, however the first ends. An abort "
     "waits for the clean-up. It gives the first child's result, unless the clean-up gives error.",
     PARAMS(FINALLY_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .min_children = 2, .max_children = 2,
     .run_state_size = sizeof(struct finally), .describe_run = describe_finally,
     .on_execute = finally_execute, .on_report = finally_report, .on_visit = finally_visit,
     .on_suspend = finally_suspend},
    {0},
};
