/* The sequence that comes back to the same child in its next run. */
#include "nodes/progress.h"

static void describe_next_child(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_CHILD, state->data);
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
    const uint32_t *next_child = bosk_lasting_state(context);
    return start_child(context, *next_child);
}

static bosk_answer memory_report(bosk_context *context) {
    return move_on(context, bosk_lasting_state(context), BOSK_SUCCESS,
                   context->params[YIELD].boolean);
}

static void memory_notify(bosk_context *context) {
    uint32_t *next_child = bosk_lasting_state(context);
    if (ends_run(context) && context->params[REWIND].boolean)
        *next_child = 0;
}

const bosk_type_def bosk_memory_types[] = {
    {"memory_sequence",
     "A sequence that, after a failure or an interrupt, starts its next run at the same child.",
     PARAMS(MEMORY_PARAMS), TRACKS_PROGRESS, .lasting_state_size = sizeof(uint32_t),
     .describe_lasting = describe_next_child, .on_execute = memory_execute,
     .on_report = memory_report, .on_notify = memory_notify},
    {0},
};
