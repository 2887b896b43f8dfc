/* Decorators that run their child again. */
#include "nodes/built_in.h"

enum {
    TIMES,
    PACE,
    RESULT,
    IF
};

enum {
    UNLESS_INSTANT,
    SAME_FRAME,
    NEXT_FRAME
};

#define LOOP_PARAMS \
    [TIMES] = {"times", "The most laps. By default there is no limit.", .type = BOSK_INTEGER, \
               .flags = BOSK_OPTIONAL | BOSK_NOT_NEGATIVE}, \
    [PACE] = {"pace", \
              "When the next lap starts. By default that is at once, unless the last lap began " \
              "in this frame too.", \
              "unless_instant|same_frame|next_frame", BOSK_CHOICE}

static const bosk_param_def REPEAT_PARAMS[] = {LOOP_PARAMS};

static const bosk_param_def REPEAT_UNTIL_PARAMS[] = {
    LOOP_PARAMS,
    [RESULT] = {"result", "The child's result that it waits for.", "failure|success", BOSK_CHOICE,
                BOSK_OPTIONAL},
    [IF] = {"if", "A test, made after each lap, that it waits for.", .type = BOSK_EXPRESSION},
};

struct laps {
    int64_t done;
    uint64_t frame; /* In which the present one began. */
};

static bool has_laps_left(const bosk_context *context, const struct laps *laps) {
    return !is_given(&context->params[TIMES]) || laps->done < context->params[TIMES].integer;
}

static bosk_answer begin_lap(bosk_context *context) {
    struct laps *laps = bosk_run_state(context);
    laps->frame = bosk_frame(context);
    return has_laps_left(context, laps);
}

/* `if_spent` is the result once the laps have run out. */
static bosk_answer go_again(bosk_context *context, bosk_answer if_spent) {
    struct laps *laps = bosk_run_state(context);
    laps->done++;
    if (context->call->child == BOSK_NONE || !has_laps_left(context, laps))
        return if_spent;
    int64_t pace = context->params[PACE].integer;
    bool waits =
        pace == NEXT_FRAME || (pace == UNLESS_INSTANT && laps->frame == bosk_frame(context));
    return waits ? BOSK_REPEAT : BOSK_EXECUTING;
}

static bool child_gave(const bosk_context *context, bosk_answer result) {
    return context->call->child != BOSK_NONE && context->call->result == result;
}

static bosk_answer repeat_report(bosk_context *context) {
    return child_gave(context, BOSK_FAILURE) ? BOSK_FAILURE : go_again(context, BOSK_SUCCESS);
}

static bosk_answer retry_report(bosk_context *context) {
    return child_gave(context, BOSK_SUCCESS) ? BOSK_SUCCESS : go_again(context, BOSK_FAILURE);
}

static void check_repeat_until(bosk_check *check) {
    if (!is_given(&check->params[RESULT]) && !is_given(&check->params[IF]))
        snprintf(check->problem, sizeof check->problem,
                 "it needs a \"result\" or an \"if\" to wait for");
}

static bosk_answer repeat_until_report(bosk_context *context) {
    const bosk_value *result = &context->params[RESULT];
    if (is_given(result) && child_gave(context, (bosk_answer)result->integer))
        return BOSK_SUCCESS;
    bosk_answer verdict = bosk_evaluate(context, IF, NULL);
    return verdict == BOSK_FAILURE ? go_again(context, BOSK_FAILURE) : verdict;
}

enum {
    LOOP_ON,
    DELAY
};

enum {
    ON_BOTH = BOSK_SUCCESS + 1
};

static const bosk_param_def SUBPLAN_PARAMS[] = {
    [LOOP_ON] = {"loop_on", "The results that start another lap. Any other goes to the parent.",
                 "failure|success|both", BOSK_CHOICE, .default_value = {.integer = ON_BOTH}},
    [DELAY] = {"delay", "The seconds between laps.", .type = BOSK_NUMBER,
               .flags = BOSK_NOT_NEGATIVE},
};

static bosk_answer subplan_report(bosk_context *context) {
    int64_t loop_on = context->params[LOOP_ON].integer;
    bool loops = loop_on == ON_BOTH || loop_on == context->call->result;
    return loops ? bosk_sleep_for(context, context->params[DELAY].number) : context->call->result;
}

#define LOOP .kind = BOSK_DECORATOR, .run_state_size = sizeof(struct laps), .on_execute = begin_lap

const bosk_type_def bosk_loop_types[] = {
    {"repeat",
     "Runs its child again after each success. It fails if the child does, and succeeds after the "
     "last lap.",
     PARAMS(REPEAT_PARAMS), LOOP, .on_report = repeat_report},
    {"retry",
     "Runs its child again after each failure. It succeeds if the child does, and fails after the "
     "last lap.",
     PARAMS(REPEAT_PARAMS), LOOP, .on_report = retry_report},
    {"repeat_until",
     "Runs its child until a result comes or a test passes, and then succeeds. It fails after the "
     "last lap.",
     PARAMS(REPEAT_UNTIL_PARAMS), LOOP, .check = check_repeat_until,
     .on_report = repeat_until_report},
    {"subplan", "Runs its child again in a later frame, and sleeps in between.",
     PARAMS(SUBPLAN_PARAMS), BOSK_DECORATOR, .on_report = subplan_report},
    {0},
};
