/* BehaviorTree.CPP's AsyncSequence and AsyncFallback, which wait a frame between two children. */
#include "nodes/progress.h"

static uint32_t *next_child_in_run(const bosk_context *context) {
    struct progress *progress = bosk_run_state(context);
    return &progress->next_child;
}

static bosk_answer yielding_execute(bosk_context *context) {
    return start_child(context, *next_child_in_run(context));
}

static bosk_answer sequence_report(bosk_context *context) {
    return move_on(context, next_child_in_run(context), BOSK_SUCCESS, true);
}

static bosk_answer selector_report(bosk_context *context) {
    return move_on(context, next_child_in_run(context), BOSK_FAILURE, true);
}

/* The child that is entered again had not been skipped, so neither will the selector be. */
void bosk_yielding_goes_back(void *run_state, uint32_t child, uint64_t frame) {
    *(struct progress *)run_state = (struct progress){frame, .next_child = child};
}

const bosk_type_def bosk_yielding_types[] = {
    {"yielding_sequence",
     "A sequence that waits for the next frame after a child that succeeded in the frame it "
     "started.",
     TRACKS_PROGRESS, .on_execute = yielding_execute, .on_report = sequence_report},
    {"yielding_selector",
     "A selector that waits for the next frame after a child that failed in the frame it started.",
     TRACKS_PROGRESS, .on_execute = yielding_execute, .on_report = selector_report},
    {0},
};
