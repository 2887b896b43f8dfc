/* The built-in nodes. Everything in this folder is written against the public headers alone. */
#ifndef BOSK_BUILT_IN_H
#define BOSK_BUILT_IN_H

#include "bosk/bosk.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define PARAMS(array) .params = (array), .param_count = sizeof(array) / sizeof((array)[0])

/* Each file's types. A list ends with a type that has no name. */
extern const bosk_type_def bosk_branching_types[];
extern const bosk_type_def bosk_gate_types[];
extern const bosk_type_def bosk_key_types[];
extern const bosk_type_def bosk_loop_types[];
extern const bosk_type_def bosk_lottery_types[];
extern const bosk_type_def bosk_parallel_types[];
extern const bosk_type_def bosk_reactive_types[];
extern const bosk_type_def bosk_signal_types[];
extern const bosk_type_def bosk_target_types[];
extern const bosk_type_def bosk_timed_types[];

bosk_status bosk_register_built_in(bosk_forest *forest);

/* Stands for "no result yet" where a helper might have reached one. */
#define UNDECIDED BOSK_REPEAT

/* For a check: whether a parameter is given at all, if only as a key or an expression. */
static inline bool is_given(const bosk_value *param) {
    return param->type != BOSK_NULL;
}

/* Whether on_notify hears of an interrupt that ends the run. */
static inline bool ends_run(const bosk_context *context) {
    return context->call->notification == BOSK_NOTIFY_INTERRUPT &&
           context->call->reason != BOSK_REASON_PAUSE;
}

/* For an instant action: done, unless its work gave error. */
static inline bosk_answer done_unless_error(bosk_answer answer) {
    return answer == BOSK_ERROR ? BOSK_ERROR : BOSK_DONE;
}

#endif
