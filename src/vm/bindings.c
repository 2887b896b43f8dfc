/* Runs expressions for a tree: those that hooks ask for, and those that parameters are bound to. */
#include "vm/bindings.h"

#include "base/parse.h"
#include "blackboard/access.h"
#include "blackboard/signals.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "tree/extras.h"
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
    return bosk_has_signal(evaluation->block, slot->key, evaluation->now);
}

void bosk_prepare_evaluation(struct executor *executor) {
    executor->evaluation.scratch.environment = &forest_of(executor)->environment;
    executor->evaluation.store = store;
    executor->evaluation.is_signalled = is_signalled;
}

/* Runs an expression for a tree, and returns its result, or NULL with the cause in the evaluation's
 * problem. `value`, unless NULL, gets a copy whose string or list is in scratch memory, so that a
 * change to its key cannot pull it from under a hook. */
static const bosk_value *evaluate(struct executor *executor, struct tree *tree,
                                  const struct bosk_expression *expression, bosk_value *value) {
    struct evaluation *evaluation = &executor->evaluation;
    evaluation->block = tree;
    view_agent_of(executor, tree);
    evaluation->random = &tree->random;
    evaluation->now = clock_of(forest_of(executor), tree);
    const bosk_value *result = bosk_run_expression(evaluation, expression);
    if (result && value)
        *value = *result;
    if (result && value && has_payload(value) && !bosk_keep_value(&evaluation->scratch, value)) {
        bosk_append(&evaluation->problem, "out of memory");
        result = NULL;
    }
    return result;
}

const bosk_value *bosk_run_for_tree(struct executor *executor,
                                    const struct bosk_expression *expression) {
    return evaluate(executor, executor->tree, expression, NULL);
}

bosk_answer bosk_run_pure_test(struct executor *executor, struct tree *tree,
                               const struct bosk_expression *expression) {
    const bosk_value *result = evaluate(executor, tree, expression, NULL);
    const bosk_answer answer = result ? is_true(result) : BOSK_ERROR;
    if (!executor->has_read_ahead)
        reuse_scratch(executor);
    return answer;
}

/* Keeps a node awake if it watches an expression that drifts, which can change in any frame.
 * One that may ask for a signal wakes when a signal expires. */
static void stay_awake_if_drifting(struct executor *executor, const bosk_param_def *param,
                                   const struct bosk_expression *expression) {
    if (expression->is_pure || !(param->flags & BOSK_WATCHED))
        return;
    const struct tree *tree = executor->tree;
    bosk_sleep_until(&executor->context,
                     expression->drifts ? 0
                                        : next_expiry(tree, clock_of(forest_of(executor), tree)));
}

static NOINLINE bosk_answer evaluate_param(bosk_context *context, uint32_t param,
                                           bosk_value *value) {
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
    const bosk_value *result = evaluate(executor, executor->tree, expression, value);
    if (executor->evaluation.scratch.used > 0) /* Shortcuts do not free scratch memory. */
        executor->pending |= PENDING_HOOK;
    if (result)
        return bosk_is_true(result);
    REPORT_FAULT(executor, node, "parameter %s: %s", QUOTE(def->params[param].name),
                 executor->evaluation.problem.bytes);
    return BOSK_ERROR;
}

bosk_answer bosk_evaluate(bosk_context *context, uint32_t param, bosk_value *value) {
    struct executor *executor = executor_of(context);
    const struct node *node = called_node(executor);
    if (LIKELY(!value && node && param < node->type->def.param_count &&
               node->constants[param].type == BOSK_EXPRESSION)) {
        const struct bosk_expression *expression = node->constants[param].expression;
        const bosk_answer answer = expression->terms ? test_quickly(expression, executor->tree)
                                   : expression->form & FORM_STORED
                                       ? assign_quickly(executor, expression)
                                       : BOSK_ERROR;
        if (LIKELY(answer != BOSK_ERROR))
            return answer;
    }
    return evaluate_param(context, param, value);
}

/* Turns a bound name into a key. Returns false with the cause in the evaluation's problem. */
static bool name_key(struct executor *executor, const bosk_param_def *param, bosk_value *value) {
    bosk_forest *forest = forest_of(executor);
    bosk_key key = bosk_intern_key(forest->key_names, value->string);
    if (!key)
        bosk_append(&executor->evaluation.problem, "%s", bosk_last_error(forest));
    *value = (bosk_value){param->type, .key = key};
    return key != 0;
}

/* Evaluates one parameter and fits the value to it. Returns false with the cause in the
 * evaluation's problem. */
static NOINLINE bool bind_param(struct executor *executor, struct tree *tree,
                                const bosk_param_def *param, const struct binding *binding,
                                bosk_value *bound) {
    const struct bosk_expression *expression = binding->expression;
    struct text *problem = &executor->evaluation.problem;
    bosk_value value;
    if (!evaluate(executor, tree, expression, &value))
        return false;
    if (binding->parses &&
        bosk_parse_value(&executor->evaluation.scratch, &value,
                         (struct parsed_type){written_type_of(param)}) == BOSK_OUT_OF_MEMORY) {
        bosk_append(problem, "out of memory");
        return false;
    }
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

bool bosk_pass_keys(struct executor *executor, const struct node *node) {
    reuse_scratch(executor);
    for (const struct binding *binding = node->bindings; binding; binding = binding->next) {
        bosk_value value;
        if (evaluate(executor, executor->tree, binding->expression, &value) &&
            store(&executor->evaluation, binding->slot,
                  value.type ? &value : &binding->slot->first_value))
            continue;
        REPORT_FAULT(executor, node, "key %s: %s", QUOTE(binding->slot->name),
                     executor->evaluation.problem.bytes);
        return false;
    }
    return true;
}

/* Binds a parameter without the stack machine, or returns false. */
static inline bool bind_quickly(const struct tree *tree, const bosk_param_def *param,
                                const struct binding *binding, bosk_value *bound) {
    const struct bosk_expression *expression = binding->expression;
    if (binding->source && bind_formula(tree, binding, bound))
        return true;
    if (expression->form != FORM_OPERAND && expression->form != FORM_ARITHMETIC)
        return false;
    bosk_value room;
    const bosk_value *value = calculate_quickly(expression, tree, &room);
    return value && bind_value(param, value, bound);
}

static inline bool is_for_call(const bosk_param_def *param, const bosk_call *call) {
    return !(param->flags & BOSK_AT_START) || call->starting;
}

/* Binds one parameter by the stack machine. Returns false after reporting a fault. */
static NOINLINE bool bind_slowly(struct executor *executor, const struct step *step,
                                 const struct binding *binding) {
    const bosk_param_def *param = &step->node->type->def.params[binding->param];
    const bool decides = step != &executor->notice_step;
    if (decides)
        stay_awake_if_drifting(executor, param, binding->expression);
    /* A hook that only hears is called regardless, with the default. */
    if (bind_param(executor, executor->tree, param, binding,
                   &executor->bound_params[binding->param]) ||
        !decides)
        return true;
    REPORT_FAULT(executor, step->node, "parameter %s: %s", QUOTE(param->name),
                 executor->evaluation.problem.bytes);
    executor->pending |= PENDING_UNBOUND;
    return false;
}

bool bosk_bind(struct executor *executor, const struct step *step) {
    const struct node *node = step->node;
    reuse_scratch(executor);
    copy_constants(node, executor->bound_params);
    for (const struct binding *binding = node->bindings; binding; binding = binding->next) {
        const bosk_param_def *param = &node->type->def.params[binding->param];
        bosk_value *bound = &executor->bound_params[binding->param];
        if (is_for_call(param, &step->call) &&
            UNLIKELY(!bind_quickly(executor->tree, param, binding, bound)) &&
            !bind_slowly(executor, step, binding))
            return false;
    }
    return true;
}

bool bosk_bind_ahead(struct executor *executor, struct tree *tree, const struct step *step,
                     bosk_value *params) {
    const struct node *node = step->node;
    copy_constants(node, params);
    for (const struct binding *binding = node->bindings; binding; binding = binding->next) {
        const bosk_param_def *param = &node->type->def.params[binding->param];
        const struct bosk_expression *expression = binding->expression;
        bosk_value *bound = &params[binding->param];
        if (is_for_call(param, &step->call) && !bind_quickly(tree, param, binding, bound) &&
            !(expression->is_pure && !is_text_param(param) &&
              bind_param(executor, tree, param, binding, bound)))
            return false;
    }
    return true;
}
