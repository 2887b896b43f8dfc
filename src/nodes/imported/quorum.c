/* BehaviorTree.CPP's Parallel and ParallelAll, which count results again in every frame. */
#include "nodes/built_in.h"

enum {
    SUCCESS,
    FAILURE,
    DECIDE
};

enum {
    AT_ONCE,
    IN_ORDER,
    AT_END
};

static const bosk_param_def QUORUM_PARAMS[] = {
    [SUCCESS] = {"success",
                 "Succeeds at this many successes, and fails once that is out of reach. -1 is all, "
                 "-2 all but one, and so on; then skipped children count too.",
                 .type = BOSK_INTEGER, .flags = BOSK_WATCHED, .default_value = {.integer = -1}},
    [FAILURE] = {"failure", "Fails at this many failures. It can be negative too.",
                 .type = BOSK_INTEGER, .flags = BOSK_WATCHED, .default_value = {.integer = 1}},
    [DECIDE] = {"decide",
                "After each child, from all results so far; or from those of the children up to "
                "that one; or only when no child is running, and then by `failure` alone.",
                "at_once|in_order|at_end", BOSK_CHOICE, BOSK_FIXED},
};

struct vote {
    /* The two thresholds, as they were when this sweep over the children began. */
    int64_t given[2];
    uint32_t counts[BOSK_SUCCESS + 1];
    uint32_t skips;    /* How many children were skipped in this sweep. */
    uint8_t results[]; /* Each child's failure or success, plus 1; or 0. */
};

/* Every turn begins a sweep, so only the results need be kept from one to the next. */
static void describe_vote(bosk_state *state) {
    struct vote *vote = state->data;
    bosk_child_fields(state, BOSK_FIELD_8, vote->results, NULL);
    if (!state->is_loading)
        return;
    vote->counts[BOSK_FAILURE] = vote->counts[BOSK_SUCCESS] = 0;
    for (uint32_t child = 0; child < state->child_count; child++) {
        vote->results[child] %= BOSK_SUCCESS + 2;
        if (vote->results[child])
            vote->counts[vote->results[child] - 1]++;
    }
}

static int64_t threshold(int64_t given, uint32_t child_count) {
    return given >= 0 ? given : given < -(int64_t)child_count ? 0 : child_count + given + 1;
}

static const char TOO_FEW[] = "it has fewer children than a threshold asks for";

static void check_quorum(bosk_check *check) {
    for (int which = SUCCESS; which <= FAILURE; which++)
        if (check->params[which].type == BOSK_INTEGER &&
            check->params[which].integer > check->child_count)
            snprintf(check->problem, sizeof check->problem, "%s", TOO_FEW);
    check->run_state_size += (check->child_count + 7) / 8 * 8;
}

static bosk_answer early_decision(const bosk_context *context, const struct vote *vote) {
    uint32_t count = context->call->child_count;
    int64_t needed = threshold(vote->given[SUCCESS], count);
    uint32_t failures = vote->counts[BOSK_FAILURE];
    if (context->params[DECIDE].integer == AT_END)
        return UNDECIDED;
    if (vote->counts[BOSK_SUCCESS] + (vote->given[SUCCESS] < 0 ? vote->skips : 0) >= needed)
        return BOSK_SUCCESS;
    bool fails = count - failures < needed || failures == threshold(vote->given[FAILURE], count);
    return fails ? BOSK_FAILURE : UNDECIDED;
}

static bosk_answer end_sweep(const bosk_context *context, const struct vote *vote) {
    uint32_t count = context->call->child_count;
    if (vote->skips == count)
        return BOSK_SKIPPED;
    if (context->params[DECIDE].integer == AT_END && bosk_live_child_count(context) == 0)
        return vote->counts[BOSK_FAILURE] < threshold(vote->given[FAILURE], count);
    bool has_changed = vote->given[SUCCESS] != context->params[SUCCESS].integer ||
                       vote->given[FAILURE] != context->params[FAILURE].integer;
    return vote->skips > 0 || has_changed ? BOSK_REPEAT : BOSK_SLEEP;
}

/* Passes a child that has just had its step, or finished earlier, and then any others that did. */
static bosk_answer pass_by(const bosk_context *context, struct vote *vote, uint32_t child) {
    do {
        if (vote->results[child] && context->params[DECIDE].integer == IN_ORDER)
            vote->counts[vote->results[child] - 1]++;
        bosk_answer decision = early_decision(context, vote);
        if (decision != UNDECIDED)
            return decision;
        if (++child == context->call->child_count)
            return end_sweep(context, vote);
    } while (vote->results[child]);
    return BOSK_RUN_CHILD(child);
}

static bosk_answer begin_sweep(bosk_context *context) {
    struct vote *vote = bosk_run_state(context);
    for (int which = SUCCESS; which <= FAILURE; which++) {
        vote->given[which] = context->params[which].integer;
        if (vote->given[which] > context->call->child_count)
            return bosk_fault(context, TOO_FEW);
    }
    vote->skips = 0;
    if (context->params[DECIDE].integer == IN_ORDER)
        vote->counts[BOSK_FAILURE] = vote->counts[BOSK_SUCCESS] = 0;
    return vote->results[0] ? pass_by(context, vote, 0) : BOSK_RUN_CHILD(0);
}

static bosk_answer count_result(bosk_context *context) {
    const bosk_call *call = context->call;
    struct vote *vote = bosk_run_state(context);
    if (call->result == BOSK_ERROR)
        return BOSK_ERROR;
    if (call->result == BOSK_SKIPPED) {
        vote->skips++;
    } else {
        vote->results[call->child] = call->result + 1;
        vote->counts[call->result] += context->params[DECIDE].integer != IN_ORDER;
    }
    return pass_by(context, vote, call->child);
}

static bosk_answer pass_suspended(bosk_context *context) {
    return pass_by(context, bosk_run_state(context), context->call->child);
}

struct steadiness bosk_quorum_steadiness(bosk_context *context) {
    const struct vote *vote = bosk_run_state(context);
    const bosk_value *params = context->params;
    const uint32_t finished = vote->counts[BOSK_FAILURE] + vote->counts[BOSK_SUCCESS];
    const bool is_steady =
        vote->given[SUCCESS] == params[SUCCESS].integer &&
        vote->given[FAILURE] == params[FAILURE].integer && vote->skips == 0 &&
        finished + bosk_live_child_count(context) == context->call->child_count &&
        (finished == 0 || params[DECIDE].integer != IN_ORDER) &&
        early_decision(context, vote) == UNDECIDED;
    return (struct steadiness){is_steady ? BOSK_NEVER : 0};
}

const bosk_type_def bosk_quorum_types[] = {
    {"quorum",
     "A parallel that does not count a skipped child as finished, but tries it again in every "
     "frame.",
     PARAMS(QUORUM_PARAMS), BOSK_COMPOSITE, BOSK_PARALLEL | BOSK_EDITABLE,
     .run_state_size = sizeof(struct vote), .describe_run = describe_vote, .check = check_quorum,
     .on_execute = begin_sweep, .on_report = count_result, .on_visit = begin_sweep,
     .on_suspend = pass_suspended},
    {0},
};
