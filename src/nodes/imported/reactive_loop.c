/* BehaviorTree.CPP's Repeat and RetryUntilSuccessful, which read their limit in every frame. The
 * count of laps is lasting state, because a skipped lap ends the run but not the count. */
#include "nodes/loop.h"

static const bosk_param_def REACTIVE_PARAMS[] = {
    [TIMES] = {"times", "The most laps, usually from a key. -1 is no limit.", .type = BOSK_INTEGER,
               .flags = BOSK_REQUIRED},
    [PACE] = PACE_PARAM,
};

struct reactive_lap {
    int64_t limit;  /* The limit of laps, as it was read last. */
    uint64_t frame; /* The frame in which the lap began. */
};

static void describe_lap(bosk_state *state) {
    struct reactive_lap *lap = state->data;
    bosk_field(state, BOSK_FIELD_64, &lap->limit);
    bosk_field(state, BOSK_FIELD_64, &lap->frame);
}

static bosk_answer end_count(bosk_context *context, bosk_answer result) {
    *(int64_t *)bosk_lasting_state(context) = 0;
    return result;
}

static bool is_spent(const bosk_context *context, const struct reactive_lap *lap) {
    const int64_t *done = bosk_lasting_state(context);
    return lap->limit != -1 && *done >= lap->limit;
}

/* `goes_on` is the child's result that asks for another lap, and the node's once they run out. */
static bosk_answer visit_lap(bosk_context *context, bosk_answer goes_on) {
    struct reactive_lap *lap = bosk_run_state(context);
    lap->limit = context->params[TIMES].integer;
    if (is_spent(context, lap))
        return end_count(context, goes_on);
    if (!bosk_child_is_live(context, 0))
        lap->frame = bosk_frame(context);
    return BOSK_RUN_CHILD(0);
}

static bosk_answer report_lap(bosk_context *context, bosk_answer goes_on) {
    struct reactive_lap *lap = bosk_run_state(context);
    bosk_answer result = context->call->result;
    if (result != goes_on)
        return result == BOSK_SKIPPED ? result : end_count(context, result);
    ++*(int64_t *)bosk_lasting_state(context);
    if (is_spent(context, lap))
        return end_count(context, goes_on);
    if (rests_after_lap(context, lap->frame))
        return BOSK_REPEAT;
    lap->frame = bosk_frame(context);
    return BOSK_RUN_CHILD(0);
}

static bosk_answer reactive_repeat_visit(bosk_context *context) {
    return visit_lap(context, BOSK_SUCCESS);
}

static bosk_answer reactive_repeat_report(bosk_context *context) {
    return report_lap(context, BOSK_SUCCESS);
}

static bosk_answer reactive_retry_visit(bosk_context *context) {
    return visit_lap(context, BOSK_FAILURE);
}

static bosk_answer reactive_retry_report(bosk_context *context) {
    struct reactive_lap *lap = bosk_run_state(context);
    lap->limit = context->params[TIMES].integer;
    return report_lap(context, BOSK_FAILURE);
}

static void reactive_notify(bosk_context *context) {
    if (ends_run(context))
        end_count(context, BOSK_FAILURE);
}

struct steadiness bosk_reactive_loop_steadiness(bosk_context *context) {
    const struct reactive_lap *lap = bosk_run_state(context);
    const bool is_steady = lap->limit == context->params[TIMES].integer && !is_spent(context, lap);
    return (struct steadiness){is_steady ? BOSK_NEVER : 0, .stays_awake = true};
}

#define REACTIVE_LOOP(visit) \
    PARAMS(REACTIVE_PARAMS), BOSK_COMPOSITE, \
        .max_children = 1, .run_state_size = sizeof(struct reactive_lap), \
        .lasting_state_size = sizeof(int64_t), .describe_run = describe_lap, \
        .describe_lasting = describe_count, .on_execute = (visit), .on_visit = (visit), \
        .on_suspend = visit_next_frame, .on_notify = reactive_notify

const bosk_type_def bosk_reactive_loop_types[] = {
    {"reactive_repeat",
     "A repeat that reads its limit at the start of every frame, and ends a lap early if that has "
     "dropped. If its child is skipped so is it, but it keeps its count.",
     REACTIVE_LOOP(reactive_repeat_visit), .on_report = reactive_repeat_report},
    {"reactive_retry",
     "A retry that reads its limit in every frame and after each failure. If its child is skipped "
     "so is it, but it keeps its count.",
     REACTIVE_LOOP(reactive_retry_visit), .on_report = reactive_retry_report},
    {0},
};
