/* The built-in nodes. Everything in this folder is written against the public headers, and what
 * types/ declares for built-in types. */
#ifndef BOSK_BUILT_IN_H
#define BOSK_BUILT_IN_H

#include "bosk/bosk.h"
#include "types/traits.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define PARAMS(array) .params = (array), .param_count = sizeof(array) / sizeof((array)[0])

/* Each file's types. A list ends with a type that has no name. */
extern const bosk_type_def bosk_best_types[];
extern const bosk_type_def bosk_branching_types[];
extern const bosk_type_def bosk_claim_types[];
extern const bosk_type_def bosk_finally_types[];
extern const bosk_type_def bosk_gate_types[];
extern const bosk_type_def bosk_key_types[];
extern const bosk_type_def bosk_loop_types[];
extern const bosk_type_def bosk_memory_types[];
extern const bosk_type_def bosk_parallel_types[];
extern const bosk_type_def bosk_ranked_types[];
extern const bosk_type_def bosk_signal_types[];
extern const bosk_type_def bosk_target_types[];
extern const bosk_type_def bosk_timed_types[];
extern const bosk_type_def bosk_utility_types[];

/* The types that exist for importers. Each mirrors a quirk of another tool. */
extern const bosk_type_def bosk_quorum_types[];
extern const bosk_type_def bosk_reactive_branching_types[];
extern const bosk_type_def bosk_reactive_loop_types[];
extern const bosk_type_def bosk_restarting_parallel_types[];
extern const bosk_type_def bosk_scripted_types[];
extern const bosk_type_def bosk_subplan_types[];
extern const bosk_type_def bosk_throttle_types[];
extern const bosk_type_def bosk_was_written_types[];
extern const bosk_type_def bosk_yielding_types[];

bosk_status bosk_register_built_in(bosk_forest *forest);

/* What supervisors promise about steady turns: see types/traits.h. */
struct steadiness bosk_finally_steadiness(bosk_context *context);
struct steadiness bosk_parallel_steadiness(bosk_context *context);
struct steadiness bosk_quorum_steadiness(bosk_context *context);
struct steadiness bosk_reactive_loop_steadiness(bosk_context *context);
struct steadiness bosk_restarting_parallel_steadiness(bosk_context *context);
struct steadiness bosk_service_steadiness(bosk_context *context);
struct steadiness bosk_timeout_steadiness(bosk_context *context);
struct steadiness bosk_utility_steadiness(bosk_context *context);

/* What other types tell the runtime: see types/traits.h. */
uint32_t bosk_rank_of_child(const void *run_state, uint32_t child);
void bosk_yielding_goes_back(void *run_state, uint32_t child, uint64_t frame);
bosk_time bosk_time_since_service(const void *lasting_state);
bool bosk_utility_polls(const bosk_value *params);

/* Returns what is wrong with a list of weights or scores, or NULL. */
const char *bosk_problem_with_numbers(const bosk_value *list, uint32_t child_count, bool by_score);
/* Returns the index of the source, strategy or scorer that a parameter names. If there is none it
 * writes why, and returns BOSK_NONE. */
uint32_t bosk_find_part(const bosk_forest *forest, const bosk_value *name, bosk_kind kind,
                        char *problem, size_t size);
/* Checks such a parameter, and gives the node the part's limits on threads. */
void bosk_check_part(bosk_check *check, uint32_t param, bosk_kind kind);

/* UNDECIDED stands for "no result yet" where a helper might have reached one. */
#define UNDECIDED BOSK_REPEAT

/* Returns whether a parameter is given at all, if only as a key or an expression. */
static inline bool is_given(const bosk_value *param) {
    return param->type != BOSK_NULL;
}

/* Returns whether on_notify hears of an interrupt that ends the run. */
static inline bool ends_run(const bosk_context *context) {
    return context->call->notification == BOSK_NOTIFY_INTERRUPT &&
           context->call->reason != BOSK_REASON_PAUSE;
}

/* This is the on_suspend of a parent that must be visited in every frame, even if its children
 * sleep. */
static inline bosk_answer visit_next_frame(bosk_context *context) {
    (void)context;
    return BOSK_REPEAT;
}

/* The describer of a state that is one time, or one count. */
static inline void describe_count(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_COUNT, state->data);
}

static inline void describe_bool(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_BOOL, state->data);
}

static inline void describe_32(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_32, state->data);
}

/* The choices of a parameter that is itself an answer. */
#define OUTCOMES "failure|success|skipped|repeat"

enum {
    OUTCOME_SKIPPED = BOSK_SUCCESS + 1
};

static inline bosk_answer outcome_of(const bosk_value *choice) {
    static const bosk_answer answers[] = {BOSK_FAILURE, BOSK_SUCCESS, BOSK_SKIPPED, BOSK_REPEAT};
    return answers[choice->integer];
}

/* Returns the answer by which a decorator's on_execute gives an outcome. Success would run the
 * child, so it and failure go by way of on_report, which must then give outcome_of(). */
static inline bosk_answer refuse_with(const bosk_value *choice) {
    return choice->integer == BOSK_SUCCESS ? BOSK_FAILURE : outcome_of(choice);
}

/* Returns an instant action's answer, which is done, unless its work gave error. */
static inline bosk_answer done_unless_error(bosk_answer answer) {
    return answer == BOSK_ERROR ? BOSK_ERROR : BOSK_DONE;
}

bool bosk_rejoin_claim(bosk_forest *forest, bosk_tree self, void *run_state,
                       const bosk_value *params);

#endif
