/* What `memory_sequence` shares with the yielding composites: each notes which child is next. */
#ifndef BOSK_NODES_PROGRESS_H
#define BOSK_NODES_PROGRESS_H

#include "nodes/built_in.h"

struct progress {
    uint64_t frame; /* The frame in which the present child started. */
    uint32_t skips;
    /* The child to run next, for the types that forget it when their run ends. */
    uint32_t next_child;
};

static inline void describe_progress(bosk_state *state) {
    struct progress *progress = state->data;
    bosk_field(state, BOSK_FIELD_64, &progress->frame);
    bosk_field(state, BOSK_FIELD_32, &progress->skips);
    bosk_field(state, BOSK_FIELD_CHILD, &progress->next_child);
}

static inline bosk_answer start_child(const bosk_context *context, uint32_t child) {
    struct progress *progress = bosk_run_state(context);
    progress->frame = bosk_frame(context);
    return BOSK_RUN_CHILD(child);
}

static inline bosk_answer move_on(bosk_context *context, uint32_t *next_child,
                                  bosk_answer carries_on, bool yields) {
    const bosk_call *call = context->call;
    struct progress *progress = bosk_run_state(context);
    if (call->result != carries_on && call->result != BOSK_SKIPPED)
        return call->result;
    progress->skips += call->result == BOSK_SKIPPED;
    *next_child = (call->child + 1) % call->child_count;
    if (*next_child == 0)
        return progress->skips == call->child_count ? BOSK_SKIPPED : carries_on;
    bool was_instant = call->result == carries_on && progress->frame == bosk_frame(context);
    return yields && was_instant ? BOSK_REPEAT : start_child(context, *next_child);
}

#define TRACKS_PROGRESS \
    .kind = BOSK_COMPOSITE, .flags = BOSK_EDITABLE, .run_state_size = sizeof(struct progress), \
    .describe_run = describe_progress

#endif
