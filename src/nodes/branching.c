/* Composites that run one child at a time, and choose it by a test or a value. */
#include "nodes/switch.h"

enum {
    IF
};

static const bosk_param_def IF_ELSE_PARAMS[] = {
    [IF] = {"if", "The test. Without it, the first child is the test.", .type = BOSK_EXPRESSION},
};

static void check_if_else(bosk_check *check) {
    uint32_t branches = check->child_count - !is_given(&check->params[IF]);
    if (branches < 1 || branches > 2)
        snprintf(
            check->problem, sizeof check->problem,
            "after its test, which is \"if\" or else its first child, it takes 1 or 2 children");
}

static bosk_answer choose_branch(const bosk_context *context, bosk_answer truth) {
    uint32_t child = (is_given(&context->params[IF]) ? 0U : 1U) + (truth == BOSK_FAILURE);
    if (truth > BOSK_SUCCESS)
        return truth;
    return child < context->call->child_count ? BOSK_RUN_CHILD(child) : BOSK_FAILURE;
}

static bosk_answer if_else_execute(bosk_context *context) {
    if (!is_given(&context->params[IF]))
        return BOSK_RUN_CHILD(0);
    return choose_branch(context, bosk_evaluate(context, IF, NULL));
}

static bosk_answer if_else_report(bosk_context *context) {
    const bosk_call *call = context->call;
    bool is_test = call->child == 0 && !is_given(&context->params[IF]);
    return is_test ? choose_branch(context, call->result) : call->result;
}

static const bosk_param_def PLAIN_SWITCH_PARAMS[] = {SWITCH_PARAMS(BOSK_AT_START)};

static bosk_answer switch_execute(bosk_context *context) {
    uint32_t child = find_case(context, false);
    return child < context->call->child_count ? BOSK_RUN_CHILD(child) : BOSK_FAILURE;
}

const bosk_type_def bosk_branching_types[] = {
    {"if_else",
     "Runs one child if a test passes, and the next if it does not. Without that child it fails.",
     PARAMS(IF_ELSE_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .max_children = 3,
     .check = check_if_else, .on_execute = if_else_execute, .on_report = if_else_report},
    {"switch", "Runs the child of the first case that equals a value. With none to run, it fails.",
     PARAMS(PLAIN_SWITCH_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .check = check_switch,
     .on_execute = switch_execute, .on_report = pass_on},
    {0},
};
