/* Sequences and selectors that keep their own place, so that they can rest between two children or
 * come back to one in a later run. */
#include "nodes/built_in.h"

struct progress {
    uint64_t frame; /* In which the present child started. */
    uint32_t skips;
    uint32_t place; /* The present child, for those that forget it when their run ends. */
};

static void describe_progress(bosk_state *state) {
    struct progress *progress = state->data;
    bosk_field(state, BOSK_FIELD_64, &progress->frame);
    bosk_field(state, BOSK_FIELD_32, &progress->skips);
    bosk_field(state, BOSK_FIELD_CHILD, &progress->place);
}

static void describe_place(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_CHILD, state->data);
}

static bosk_answer start_child(const bosk_context *context, uint32_t child) {
    struct progress *progress = bosk_run_state(context);
    progress->frame = bosk_frame(context);
    return BOSK_RUN_CHILD(child);
}

static bosk_answer move_on(bosk_context *context, uint32_t *place, bosk_answer carries_on,
                           bool yields) {
    const bosk_call *call = context->call;
    struct progress *progress = bosk_run_state(context);
    if (call->result != carries_on && call->result != BOSK_SKIPPED)
        return call->result;
    progress->skips += call->result == BOSK_SKIPPED;
    *place = (call->child + 1) % call->child_count;
    if (*place == 0)
        return progress->skips == call->child_count ? BOSK_SKIPPED : carries_on;
    bool was_instant = call->result == carries_on && progress->frame == bosk_frame(context);
    return yields && was_instant ? BOSK_REPEAT : start_child(context, *place);
}

static uint32_t *place_in_run(const bosk_context *context) {
    struct progress *progress = bosk_run_state(context);
    return &progress->place;
}

static bosk_answer yielding_execute(bosk_context *context) {
    return start_child(context, *place_in_run(context));
}

static bosk_answer sequence_report(bosk_context *context) {
    return move_on(context, place_in_run(context), BOSK_SUCCESS, true);
}

static bosk_answer selector_report(bosk_context *context) {
    return move_on(context, place_in_run(context), BOSK_FAILURE, true);
}

enum {
    REWIND,
    YIELD
};

static const bosk_param_def MEMORY_PARAMS[] = {
    [REWIND] = {"rewind_on_interrupt", "Forgets its place when it is interrupted.",
                .type = BOSK_BOOLEAN},
    [YIELD] = {"yield", "Rests between children as a yielding sequence does.",
               .type = BOSK_BOOLEAN},
};

static bosk_answer memory_execute(bosk_context *context) {
    const uint32_t *place = bosk_lasting_state(context);
    return start_child(context, *place);
}

static bosk_answer memory_report(bosk_context *context) {
    return move_on(context, bosk_lasting_state(context), BOSK_SUCCESS,
                   context->params[YIELD].boolean);
}

static void memory_notify(bosk_context *context) {
    uint32_t *place = bosk_lasting_state(context);
    if (ends_run(context) && context->params[REWIND].boolean)
        *place = 0;
}

#define KEEPS_PLACE \
    .kind = BOSK_COMPOSITE, .flags = BOSK_EDITABLE, .run_state_size = sizeof(struct progress), \
    .describe_run = describe_progress

const bosk_type_def bosk_yielding_types[] = {
    {"yielding_sequence",
     "A sequence that waits for the next frame after a child that succeeded in the frame it "
     "started.",
     KEEPS_PLACE, .on_execute = yielding_execute, .on_report = sequence_report},
    {"yielding_selector",
     "A selector that waits for the next frame after a child that failed in the frame it started.",
     KEEPS_PLACE, .on_execute = yielding_execute, .on_report = selector_report},
    {"memory_sequence",
     "A sequence that, after a failure or an interrupt, starts its next run at the same child.",
     PARAMS(MEMORY_PARAMS), KEEPS_PLACE, .lasting_state_size = sizeof(uint32_t),
     .describe_lasting = describe_place, .on_execute = memory_execute, .on_report = memory_report,
     .on_notify = memory_notify},
    {0},
};
