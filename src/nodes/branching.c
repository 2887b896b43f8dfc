/* Composites that run one child at a time, and choose it by a test, a value or their memory. */
#include "nodes/built_in.h"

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

static bosk_answer choose_branch(const bosk_context *context, bosk_answer verdict) {
    uint32_t child = (is_given(&context->params[IF]) ? 0U : 1U) + (verdict == BOSK_FAILURE);
    if (verdict > BOSK_SUCCESS)
        return verdict;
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

enum {
    VALUE,
    CASES
};

static const bosk_param_def SWITCH_PARAMS[] = {
    [VALUE] = {"value", "What to look for, usually from a key.", .type = BOSK_ANY,
               .flags = BOSK_REQUIRED | BOSK_AT_START},
    [CASES] = {"cases", "A value for each child. One child more is the default.", .type = BOSK_LIST,
               .flags = BOSK_REQUIRED | BOSK_AT_START},
};

static void check_switch(bosk_check *check) {
    const bosk_value *cases = &check->params[CASES];
    if (cases->type == BOSK_LIST && check->child_count - cases->length > 1)
        snprintf(check->problem, sizeof check->problem,
                 "with %u cases it takes %u children, or one more as the default, but has %u",
                 cases->length, cases->length, check->child_count);
}

static bosk_answer switch_execute(bosk_context *context) {
    const bosk_value *cases = &context->params[CASES];
    uint32_t child = 0;
    while (child < cases->length && !bosk_equal(&cases->items[child], &context->params[VALUE]))
        child++;
    return child < context->call->child_count ? BOSK_RUN_CHILD(child) : BOSK_FAILURE;
}

static bosk_answer pass_on(bosk_context *context) {
    return context->call->result;
}

enum {
    REWIND
};

static const bosk_param_def MEMORY_PARAMS[] = {
    [REWIND] = {"rewind_on_interrupt", "Forgets its place when it is interrupted.",
                .type = BOSK_BOOLEAN},
};

static bosk_answer memory_execute(bosk_context *context) {
    const uint32_t *place = bosk_lasting_state(context);
    return BOSK_RUN_CHILD(*place);
}

static bosk_answer memory_report(bosk_context *context) {
    const bosk_call *call = context->call;
    uint32_t *place = bosk_lasting_state(context);
    bool *any_ran = bosk_run_state(context);
    if (call->result != BOSK_SUCCESS && call->result != BOSK_SKIPPED)
        return call->result;
    *any_ran |= call->result == BOSK_SUCCESS;
    *place = (call->child + 1) % call->child_count;
    if (*place > 0)
        return BOSK_RUN_CHILD(*place);
    return *any_ran ? BOSK_SUCCESS : BOSK_SKIPPED;
}

static void memory_notify(bosk_context *context) {
    uint32_t *place = bosk_lasting_state(context);
    if (ends_run(context) && context->params[REWIND].boolean)
        *place = 0;
}

const bosk_type_def bosk_branching_types[] = {
    {"memory_sequence",
     "A sequence that, after a failure or an interrupt, starts its next run at the same child.",
     PARAMS(MEMORY_PARAMS), BOSK_COMPOSITE, .run_state_size = sizeof(bool),
     .lasting_state_size = sizeof(uint32_t), .on_execute = memory_execute,
     .on_report = memory_report, .on_notify = memory_notify},
    {"if_else",
     "Runs one child if a test passes, and the next if it does not. Without that child it fails.",
     PARAMS(IF_ELSE_PARAMS), BOSK_COMPOSITE, .max_children = 3, .check = check_if_else,
     .on_execute = if_else_execute, .on_report = if_else_report},
    {"switch", "Runs the child of the first case that equals a value. With none to run, it fails.",
     PARAMS(SWITCH_PARAMS), BOSK_COMPOSITE, .check = check_switch, .on_execute = switch_execute,
     .on_report = pass_on},
    {0},
};
