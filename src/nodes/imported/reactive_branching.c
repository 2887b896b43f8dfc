/* BehaviorTree.CPP's WhileDoElse and Switch, which choose their child again in every frame. */
#include "nodes/switch.h"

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

enum {
    STRICT_TEXT = CASES + 1
};

static const bosk_param_def REACTIVE_SWITCH_PARAMS[] = {
    SWITCH_PARAMS(0),
    [STRICT_TEXT] = {"strict", "Text equals only text, and no number or boolean.",
                     .type = BOSK_BOOLEAN},
};

static bosk_answer reactive_switch_visit(bosk_context *context) {
    const bosk_value *params = context->params;
    return change_to(context, is_given(&params[VALUE])
                                  ? find_case(context, params[STRICT_TEXT].boolean)
                                  : params[CASES].length);
}

const bosk_type_def bosk_reactive_branching_types[] = {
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
