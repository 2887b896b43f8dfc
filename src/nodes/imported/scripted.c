/* BehaviorTree.CPP's pre- and post-conditions: scripts before, during and after a child's run. */
#include "nodes/built_in.h"

#define SCRIPT(name, description) \
    { name, description, .type = BOSK_EXPRESSION, .flags = BOSK_OUTPUT }

/* The tests are in the order of the outcomes that they give. */
enum {
    FAIL_IF,
    SUCCEED_IF,
    SKIP_IF,
    IF,
    ELSE
};

static const bosk_param_def PRECONDITION_PARAMS[] = {
    [FAIL_IF] = SCRIPT("fail_if", "If this is true, it fails."),
    [SUCCEED_IF] = SCRIPT("succeed_if", "Otherwise if this is true, it succeeds."),
    [SKIP_IF] = SCRIPT("skip_if", "Otherwise if this is true, it is skipped."),
    [IF] = SCRIPT("if", "Otherwise if this is false, it answers `else`."),
    [ELSE] = {"else", "With repeat, it tests again in the next frame.", OUTCOMES, BOSK_CHOICE},
};

static bosk_answer precondition_execute(bosk_context *context) {
    bosk_answer *answer = bosk_run_state(context);
    for (uint32_t test = FAIL_IF; test <= IF; test++) {
        if (!is_given(&context->params[test]))
            continue;
        bosk_answer truth = bosk_evaluate(context, test, NULL);
        if (truth == BOSK_ERROR)
            return BOSK_ERROR;
        const bosk_value outcome = test == IF ? context->params[ELSE] : bosk_integer(test);
        *answer = outcome_of(&outcome);
        if (truth == (test != IF))
            return refuse_with(&outcome);
    }
    return BOSK_SUCCESS;
}

static bosk_answer precondition_report(bosk_context *context) {
    const bosk_call *call = context->call;
    return call->child == BOSK_NONE ? *(bosk_answer *)bosk_run_state(context) : call->result;
}

enum {
    WHILE,
    OTHERWISE
};

static const bosk_param_def WHILE_PARAMS[] = {
    [WHILE] = {"if", "The test.", .type = BOSK_EXPRESSION, .flags = BOSK_REQUIRED | BOSK_OUTPUT},
    [OTHERWISE] = {"else", "Its answer when the test fails.", OUTCOMES, BOSK_CHOICE,
                   .default_value = {.integer = OUTCOME_SKIPPED}},
};

static bosk_answer while_visit(bosk_context *context) {
    bosk_answer truth = bosk_evaluate(context, WHILE, NULL);
    if (truth != BOSK_FAILURE)
        return truth == BOSK_SUCCESS ? BOSK_RUN_CHILD(0) : truth;
    bosk_interrupt_child(context, 0);
    const bosk_value *outcome = &context->params[OTHERWISE];
    return context->call->hook == BOSK_ON_EXECUTE ? refuse_with(outcome) : outcome_of(outcome);
}

static bosk_answer while_report(bosk_context *context) {
    const bosk_call *call = context->call;
    return call->child == BOSK_NONE ? outcome_of(&context->params[OTHERWISE]) : call->result;
}

/* ON_FAILURE and ON_SUCCESS are in the order of the results. */
enum {
    ON_FAILURE,
    ON_SUCCESS,
    ON_EITHER,
    ON_INTERRUPT
};

static const bosk_param_def AFTERWARDS_PARAMS[] = {
    [ON_FAILURE] = SCRIPT("on_failure", "Runs when the child fails."),
    [ON_SUCCESS] = SCRIPT("on_success", "Runs when the child succeeds."),
    [ON_EITHER] = SCRIPT("on_either", "Runs when it does either, after those two."),
    [ON_INTERRUPT] = SCRIPT("on_interrupt", "Runs when it is interrupted by anything but a pause."),
};

static bosk_answer afterwards_report(bosk_context *context) {
    bosk_answer result = context->call->result;
    bool is_faulty = bosk_evaluate(context, result, NULL) == BOSK_ERROR ||
                     bosk_evaluate(context, ON_EITHER, NULL) == BOSK_ERROR;
    return is_faulty ? BOSK_ERROR : result;
}

static void afterwards_notify(bosk_context *context) {
    if (ends_run(context))
        bosk_evaluate(context, ON_INTERRUPT, NULL);
}

const bosk_type_def bosk_scripted_types[] = {
    {"precondition", "Makes tests on entry, any of which can answer in place of its child.",
     PARAMS(PRECONDITION_PARAMS), BOSK_DECORATOR, .run_state_size = sizeof(bosk_answer),
     .describe_run = describe_32, .on_execute = precondition_execute,
     .on_report = precondition_report},
    {"run_while",
     "Makes a test in every frame before its child has its step, and interrupts the child if the "
     "test fails.",
     PARAMS(WHILE_PARAMS), BOSK_DECORATOR, .on_execute = while_visit, .on_report = while_report,
     .on_visit = while_visit, .on_suspend = visit_next_frame},
    {"afterwards", "Runs scripts when its child's run ends, and gives the child's result.",
     PARAMS(AFTERWARDS_PARAMS), BOSK_DECORATOR, .on_report = afterwards_report,
     .on_notify = afterwards_notify},
    {0},
};
