/* Runs expressions for a tree: those that hooks ask for, and those that parameters are bound to. */
#include "vm/bindings.h"

#include "base/values.h"
#include "blackboard/access.h"
#include "blackboard/signals.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "types/parameter.h"

static bosk_forest *forest_behind(const struct evaluation *evaluation) {
    const char *executor = (const char *)evaluation - offsetof(struct executor, evaluation);
    return forest_of((const struct executor *)(const void *)executor);
}

static bool store(struct evaluation *evaluation, const struct slot *slot, const bosk_value *value) {
    bosk_forest *forest = forest_behind(evaluation);
    if (bosk_write_slot(forest, evaluation->block, slot, value) == BOSK_OK)
        return true;
    bosk_append(&evaluation->problem, "%s", bosk_last_error(forest));
    return false;
}

static bool is_signalled(const struct evaluation *evaluation, const struct slot *slot) {
    return bosk_has_signal(evaluation->block, slot->key);
}

void bosk_prepare_evaluation(struct executor *executor) {
    executor->evaluation.scratch.environment = &forest_of(executor)->environment;
    executor->evaluation.store = store;
    executor->evaluation.is_signalled = is_signalled;
}

/* NULL with the problem. `value` may be NULL. A string or list in it is in scratch memory, so that
 * a change to its key cannot pull it from under a hook. */
static const bosk_value *evaluate(struct executor *executor,
                                  const struct bosk_expression *expression, bosk_value *value) {
    struct evaluation *evaluation = &executor->evaluation;
    evaluation->block = executor->tree;
    evaluation->random = &executor->tree->random;
    evaluation->now = clock_of(forest_of(executor), executor->tree);
    const bosk_value *result = bosk_run_expression(evaluation, expression);
    if (result && value)
        *value = *result;
    if (result && value && has_payload(value) && !bosk_keep_value(&evaluation->scratch, value)) {
        bosk_append(&evaluation->problem, "out of memory");
        result = NULL;
    }
    /* Shortcuts do not free it. */
    if (evaluation->scratch.used > 0)
        executor->pending |= PENDING_HOOK;
    return result;
}

/* What drifts can change in any frame, so a node that watches it may not sleep through one. */
static void stay_awake_if_drifting(struct executor *executor, const bosk_param_def *param,
                                   const struct bosk_expression *expression) {
    if (expression->drifts && param->flags & BOSK_WATCHED) {
        executor->wake = 0;
        executor->pending |= PENDING_HOOK;
    }
}

bosk_answer bosk_evaluate(bosk_context *context, uint32_t param, bosk_value *value) {
    struct executor *executor = executor_of(context);
    if (value)
        *value = bosk_null();
    if (!executor->tree)
        return BOSK_ERROR;
    const struct node *node = called_node(executor);
    const bosk_type_def *def = &node->type->def;
    if (param >= def->param_count || def->params[param].type != BOSK_EXPRESSION)
        return bosk_fault(context, "bosk_evaluate() was given a parameter that is no expression");
    const struct bosk_expression *expression = node->constants[param].expression;
    if (!expression)
        return BOSK_FAILURE;
    if (is_traversing(executor))
        stay_awake_if_drifting(executor, &def->params[param], expression);
    const bosk_value *result = evaluate(executor, expression, value);
    if (result)
        return bosk_is_true(result);
    REPORT_FAULT(executor, node, "parameter %s: %s", QUOTE(def->params[param].name),
                 executor->evaluation.problem.bytes);
    return BOSK_ERROR;
}

/* These return false with the cause in the evaluation's problem. */

static bool name_key(struct executor *executor, const bosk_param_def *param, bosk_value *value) {
    bosk_forest *forest = forest_of(executor);
    bosk_key key = bosk_intern_key(forest->key_names, value->string);
    if (!key)
        bosk_append(&executor->evaluation.problem, "%s", bosk_last_error(forest));
    *value = (bosk_value){param->type, .key = key};
    return key != 0;
}

static bool bind_param(struct executor *executor, const bosk_param_def *param,
                       const struct bosk_expression *expression, bosk_value *bound) {
    struct text *problem = &executor->evaluation.problem;
    bosk_value value;
    if (!evaluate(executor, expression, &value))
        return false;
    if (value.type == BOSK_NULL && !(param->flags & BOSK_REQUIRED))
        return true;
    if (value.type == BOSK_NULL && param->type != BOSK_ANY) {
        bosk_append(problem, "%s is not set", QUOTE(expression->text));
        return false;
    }
    if (!bosk_fit_param(param, &value)) {
        bosk_explain_misfit(param, &value, problem);
        return false;
    }
    if (is_text_param(param) && !name_key(executor, param, &value))
        return false;
    *bound = value;
    return true;
}

static bool pass_keys(struct executor *executor, const struct node *node) {
    for (const struct binding *binding = node->bindings; binding; binding = binding->next) {
        bosk_value value;
        if (evaluate(executor, binding->expression, &value) &&
            store(&executor->evaluation, binding->slot,
                  value.type ? &value : &binding->slot->first_value))
            continue;
        REPORT_FAULT(executor, node, "key %s: %s", QUOTE(binding->slot->name),
                     executor->evaluation.problem.bytes);
        return false;
    }
    return true;
}

bool bosk_bind(struct executor *executor, const struct node *node, const bosk_call *call) {
    if (!call)
        return pass_keys(executor, node);
    const bosk_type_def *def = &node->type->def;
    bool decides = call != &executor->notice_call;
    memcpy(executor->bound_params, node->constants, def->param_count * sizeof(bosk_value));
    for (const struct binding *binding = node->bindings; binding; binding = binding->next) {
        const bosk_param_def *param = &def->params[binding->param];
        if (param->flags & BOSK_AT_START && !call->starting)
            continue;
        if (decides)
            stay_awake_if_drifting(executor, param, binding->expression);
        /* A hook that only hears is called regardless, with the default. */
        if (bind_param(executor, param, binding->expression,
                       &executor->bound_params[binding->param]) ||
            !decides)
            continue;
        REPORT_FAULT(executor, node, "parameter %s: %s", QUOTE(param->name),
                     executor->evaluation.problem.bytes);
        return false;
    }
    return true;
}
