/* The cooldown that /tg/station puts between the steps of a leaf. */
#include "nodes/built_in.h"

enum {
    SECONDS
};

static const bosk_param_def THROTTLE_PARAMS[] = {
    [SECONDS] = {"seconds", "How long its child rests after each step.", .type = BOSK_NUMBER,
                 .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE},
};

struct throttle {
    bosk_time ready; /* When the child may have its next step, by the tree's clock. */
    bool has_failed; /* The child's last step gave failure. */
    bool steps;      /* The child was awake when it was last run. */
};

static void describe_throttle(bosk_state *state) {
    struct throttle *throttle = state->data;
    bosk_field(state, BOSK_FIELD_COUNT, &throttle->ready);
    bosk_field(state, BOSK_FIELD_BOOL, &throttle->has_failed);
    bosk_field(state, BOSK_FIELD_BOOL, &throttle->steps);
}

static bosk_answer throttle_visit(bosk_context *context) {
    struct throttle *throttle = bosk_lasting_state(context);
    if (bosk_now(context) < throttle->ready)
        return throttle->has_failed ? BOSK_FAILURE : bosk_sleep_until(context, throttle->ready);
    throttle->steps = !bosk_child_is_live(context, 0) || bosk_next_awake_child(context, 0) == 0;
    return BOSK_RUN_CHILD(0);
}

static bosk_answer throttle_after_step(bosk_context *context) {
    const bosk_call *call = context->call;
    struct throttle *throttle = bosk_lasting_state(context);
    bool has_ended = call->hook == BOSK_ON_REPORT;
    if (call->child != BOSK_NONE && throttle->steps) {
        throttle->ready = bosk_now(context) + bosk_duration(context->params[SECONDS].number);
        throttle->has_failed = has_ended && call->result == BOSK_FAILURE;
    }
    return has_ended ? call->result : BOSK_SLEEP;
}

const bosk_type_def bosk_throttle_types[] = {
    {"throttle",
     "Makes its child rest after every step, even from one run to the next. Meanwhile it fails if "
     "that step failed, and otherwise waits.",
     PARAMS(THROTTLE_PARAMS), BOSK_DECORATOR, .lasting_state_size = sizeof(struct throttle),
     .describe_lasting = describe_throttle, .on_execute = throttle_visit,
     .on_report = throttle_after_step, .on_visit = throttle_visit,
     .on_suspend = throttle_after_step},
    {0},
};
