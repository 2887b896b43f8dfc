/* Composites that keep their place from one run to the next. */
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

/* A round robin's run state. Its lasting state is the child whose turn it is. */
struct round {
    uint32_t tried;
    bool any_failed;
};

static void describe_round(bosk_state *state) {
    struct round *round = state->data;
    bosk_field(state, BOSK_FIELD_32, &round->tried);
    bosk_field(state, BOSK_FIELD_BOOL, &round->any_failed);
}

static bosk_answer round_execute(bosk_context *context) {
    const uint32_t *next_child = bosk_lasting_state(context);
    return BOSK_RUN_CHILD(*next_child);
}

static bosk_answer round_report(bosk_context *context) {
    const bosk_call *call = context->call;
    struct round *round = bosk_run_state(context);
    uint32_t *next_child = bosk_lasting_state(context);
    *next_child = (call->child + 1) % call->child_count;
    if (call->result != BOSK_FAILURE && call->result != BOSK_SKIPPED)
        return call->result;
    round->any_failed |= call->result == BOSK_FAILURE;
    if (++round->tried < call->child_count)
        return BOSK_RUN_CHILD(*next_child);
    return round->any_failed ? BOSK_FAILURE : BOSK_SKIPPED;
}

const bosk_type_def bosk_memory_types[] = {
    {"memory_sequence",
     "A sequence that, after a failure or an interrupt, starts its next run at the same child.",
     PARAMS(MEMORY_PARAMS), TRACKS_PROGRESS, .lasting_state_size = sizeof(uint32_t),
     .describe_lasting = describe_next_child, .on_execute = memory_execute,
     .on_report = memory_report, .on_notify = memory_notify},
    {"round_robin",
     "A selector that starts each run after the last child that gave a result, and goes round once "
     "at most. A child that was interrupted keeps its turn.",
     .kind = BOSK_COMPOSITE, BOSK_EDITABLE, .run_state_size = sizeof(struct round),
     .lasting_state_size = sizeof(uint32_t), .describe_run = describe_round,
     .describe_lasting = describe_next_child, .on_execute = round_execute,
     .on_report = round_report},
    {0},
};
