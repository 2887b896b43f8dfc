/* What a parent does in place of a hook that it lacks, and the shortcuts that let a link reach a
 * step which needs more than a call of its hook. */
#include "vm/step_functions.h"

#include "expr/comparisons.h"
#include "vm/bindings.h"
#include "vm/guards.h"

/* This retests a cooldown, which has no on_test. */
static bosk_answer has_cooled_down(bosk_context *context) {
    const bosk_time *ready = bosk_lasting_state(context);
    return bosk_now(context) >= *ready;
}

static bosk_answer run_the_child(bosk_context *context) {
    (void)context;
    return BOSK_SUCCESS;
}

static bosk_answer pass_the_result_on(bosk_context *context) {
    return context->call->result;
}

static bosk_answer visit_the_live_child(bosk_context *context) {
    return BOSK_RUN_CHILD(bosk_next_live_child(context, 0));
}

static bosk_answer sleep_with_the_children(bosk_context *context) {
    (void)context;
    return BOSK_SLEEP;
}

static bosk_answer clear_and_call(bosk_context *context) {
    const struct step *step = step_of(context->call);
    clear_run_state(executor_of(context)->tree, &step->links);
    return step->function(context);
}

static NOINLINE bosk_answer bind_and_call(bosk_context *context) {
    struct executor *executor = executor_of(context);
    const struct step *step = step_of(context->call);
    if (step->links.clears)
        clear_run_state(executor->tree, &step->links);
    if (UNLIKELY(!bosk_bind(executor, step)))
        return BOSK_ERROR;
    set_bound_call(executor, step);
    return step->function(context);
}

/* Binds and calls a step that has one binding and no state to clear. */
static ALWAYS_INLINE bosk_answer bind_one_and_call(bosk_context *context, bool has_formula) {
    struct executor *executor = executor_of(context);
    const struct step *step = step_of(context->call);
    const struct node *node = step->node;
    const struct binding *binding = node->bindings;
    bosk_value *bound = &executor->bound_params[binding->param];
    copy_constants(node, executor->bound_params);
    const bool is_bound =
        has_formula
            ? bind_formula(executor->tree, binding, bound)
            : bind_value(&node->type->def.params[binding->param],
                         &cell_of(executor->tree, binding->expression->code->slot)->value, bound);
    if (UNLIKELY(!is_bound || is_worker(context->forest)))
        return bind_and_call(context);
    context->params = executor->bound_params;
    return step->function(context);
}

static bosk_answer bind_formula_and_call(bosk_context *context) {
    return bind_one_and_call(context, true);
}

static bosk_answer bind_key_and_call(bosk_context *context) {
    return bind_one_and_call(context, false);
}

static bosk_deciding_hook *binder_for(const struct step *step) {
    const struct binding *binding = step->node->bindings;
    if (binding->next || step->links.clears)
        return bind_and_call;
    if (binding->source)
        return bind_formula_and_call;
    const struct bosk_expression *expression = binding->expression;
    return expression->form == FORM_OPERAND && expression->code->opcode == CODE_LOAD
               ? bind_key_and_call
               : bind_and_call;
}

static bosk_answer assign_key(bosk_context *context) {
    const bosk_answer answer = assign_quickly(executor_of(context), context->params->expression);
    return LIKELY(answer != BOSK_ERROR) ? BOSK_DONE : step_of(context->call)->function(context);
}

static bosk_answer test_terms(bosk_context *context) {
    const bosk_answer answer =
        test_quickly(context->params->expression, executor_of(context)->tree);
    return LIKELY(answer != BOSK_ERROR) ? answer : step_of(context->call)->function(context);
}

static bosk_answer test_comparisons(bosk_context *context) {
    struct executor *executor = executor_of(context);
    const bosk_answer answer =
        context->user ? run_comparisons(context->params->expression->comparisons,
                                        &executor->evaluation.view, executor->tree, context->user)
                      : BOSK_ERROR;
    return LIKELY(answer != BOSK_ERROR) ? answer : step_of(context->call)->function(context);
}

/* Returns a step's shortcut, without the part that notes a guard's verdict. */
static inline bosk_deciding_hook *caller_for(const struct step *step) {
    const struct node *node = step->node;
    if (step->flags & STEP_BINDS)
        return binder_for(step);
    if (node->type->traits.runs_expression && step->call.params->expression->form & FORM_STORED &&
        !step->call.params[1].boolean)
        return assign_key;
    if (node->type->traits.tests_expression && step->call.params->expression->terms)
        return test_terms;
    if (node->type->traits.tests_expression && step->call.params->expression->comparisons)
        return test_comparisons;
    return step->links.clears ? clear_and_call : step->function;
}

static bosk_answer test_and_note(bosk_context *context) {
    struct executor *executor = executor_of(context);
    const struct step *step = step_of(context->call);
    const bosk_answer answer = caller_for(step)(context);
    if (LIKELY((answer | executor->pending) <= BOSK_SUCCESS))
        bosk_note_verdict(executor, step, answer);
    return answer;
}

static bosk_answer forget_verdicts(bosk_context *context) {
    struct executor *executor = executor_of(context);
    bosk_forget(executor->tree, called_node(executor), false);
    if (executor->tree->blueprint->polls) /* The plan may poll a guard that now keeps no watch. */
        drop_plan(executor->tree);
    return BOSK_SUCCESS;
}

static bosk_deciding_hook *shortcut_for(const struct step *step) {
    if (step->operation == OP_FORGET)
        return forget_verdicts;
    return step->node->guard && step->operation != OP_RETEST ? test_and_note : caller_for(step);
}

const struct step_functions bosk_step_functions = {
    .defaults = {[BOSK_ON_TEST] = has_cooled_down,
                 [BOSK_ON_EXECUTE] = run_the_child,
                 [BOSK_ON_REPORT] = pass_the_result_on,
                 [BOSK_ON_VISIT] = visit_the_live_child,
                 [BOSK_ON_SUSPEND] = sleep_with_the_children},
    .shortcut_for = shortcut_for,
};
