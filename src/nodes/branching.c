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

#define SWITCH_PARAMS(flag) \
    [VALUE] = {"value", "What to look for, usually from a key.", .type = BOSK_ANY, \
               .flags = BOSK_REQUIRED | (flag)}, \
    [CASES] = {"cases", "A value for each child. One child more is the default.", \
               .type = BOSK_LIST, .flags = BOSK_REQUIRED | (flag)}

static const bosk_param_def PLAIN_SWITCH_PARAMS[] = {SWITCH_PARAMS(BOSK_AT_START)};

static void check_switch(bosk_check *check) {
    const bosk_value *cases = &check->params[CASES];
    if (cases->type == BOSK_LIST && check->child_count - cases->length > 1)
        snprintf(check->problem, sizeof check->problem,
                 "with %u cases it takes %u children, or one more as the default, but has %u",
                 cases->length, cases->length, check->child_count);
}

static uint32_t find_case(const bosk_context *context) {
    const bosk_value *cases = &context->params[CASES];
    uint32_t child = 0;
    while (child < cases->length && !bosk_equal(&cases->items[child], &context->params[VALUE]))
        child++;
    return child;
}

static bosk_answer switch_execute(bosk_context *context) {
    uint32_t child = find_case(context);
    return child < context->call->child_count ? BOSK_RUN_CHILD(child) : BOSK_FAILURE;
}

static bosk_answer pass_on(bosk_context *context) {
    return context->call->result;
}

/* The reactive kinds choose again in every frame. */

static bosk_answer change_to(bosk_context *context, uint32_t child) {
    uint32_t live = bosk_next_live_child(context, 0);
    if (live != BOSK_NONE && live != child)
        bosk_interrupt_child(context, live);
    return child < context->call->child_count ? BOSK_RUN_CHILD(child) : BOSK_FAILURE;
}

static bosk_answer run_test(bosk_context *context) {
    (void)context;
    return BOSK_RUN_CHILD(0);
}

static bosk_answer reactive_if_else_report(bosk_context *context) {
    const bosk_call *call = context->call;
    if (call->child > 0 || call->result > BOSK_SUCCESS)
        return call->result;
    return change_to(context, call->result == BOSK_SUCCESS ? 1 : 2);
}

static const bosk_param_def REACTIVE_SWITCH_PARAMS[] = {SWITCH_PARAMS(0)};

static bosk_answer reactive_switch_visit(bosk_context *context) {
    bool is_set = is_given(&context->params[VALUE]);
    return change_to(context, is_set ? find_case(context) : context->params[CASES].length);
}

const bosk_type_def bosk_branching_types[] = {
    {"if_else",
     "Runs one child if a test passes, and the next if it does not. Without that child it fails.",
     PARAMS(IF_ELSE_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .max_children = 3,
     .check = check_if_else, .on_execute = if_else_execute, .on_report = if_else_report},
    {"switch", "Runs the child of the first case that equals a value. With none to run, it fails.",
     PARAMS(PLAIN_SWITCH_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .check = check_switch,
     .on_execute = switch_execute, .on_report = pass_on},
    {"reactive_if_else",
     "Runs its first child as a test in every frame, and then its second or its third. A change of "
     "answer interrupts the other one first.",
     .kind = BOSK_COMPOSITE, BOSK_EDITABLE, .min_children = 2, .max_children = 3,
     .on_execute = run_test, .on_report = reactive_if_else_report, .on_visit = run_test,
     .on_suspend = visit_next_frame},
    {"reactive_switch",
     "A switch that chooses again in every frame, and interrupts the child that it leaves. An "
     "unset value goes to the default.",
     PARAMS(REACTIVE_SWITCH_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .check = check_switch,
     .on_execute = reactive_switch_visit, .on_report = pass_on, .on_visit = reactive_switch_visit,
     .on_suspend = visit_next_frame},
    {0},
};
