/* Checks each node's parameters, and then the tree as a whole. */
#include "compile/check/checker.h"

#include "expr/scanner.h"
#include "types/parameter.h"

static const struct draft_param *param_at(const struct checker *checker, struct occurrence at) {
    const struct draft_param *param = checker->compiler->lines.items[at.node].origin->params;
    while (param && (!at.param || param->is_key != at.is_key || strcmp(param->name, at.param) != 0))
        param = param->next;
    return param;
}

static struct site site_at(const struct checker *checker, struct occurrence at) {
    const struct site node = site_of_line(checker->compiler, at.node);
    const struct draft_param *param = param_at(checker, at);
    const bool is_in_text =
        param && at.position != BOSK_NONE &&
        (param->value.type == BOSK_STRING || param->value.type == BOSK_FROM_EXPRESSION) &&
        at.position < param->value.length;
    if (is_in_text)
        return bosk_site_in_param(node, param, at.position,
                                  bosk_scan(param->value.string, at.position).end - at.position);
    return at.item != BOSK_NONE ? bosk_site_of_item(node, param, at.item)
                                : bosk_site_in_param(node, param, BOSK_NONE, 0);
}

void bosk_report_at(struct checker *checker, struct occurrence at, enum verdict verdict,
                    const char *format, ...) {
    struct compiler *compiler = checker->compiler;
    struct line *line = &compiler->lines.items[at.node];
    /* Other tools' files pass most values as text, and mean them to be converted. */
    if (checker->status != BOSK_OK || (verdict == IS_DOUBTFUL && line->origin->is_imported))
        return;
    const struct draft_param *param = param_at(checker, at);
    struct text cause = {0};
    bosk_append(&cause, "%s %s: ", at.is_key ? "key" : "parameter",
                QUOTE(param && param->known_as ? param->known_as : at.param));
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    line->is_flawed = true;
    if (verdict == IS_WRONG && line->origin->is_strict)
        checker->status = bosk_go_on(compiler, bosk_blame_site(compiler, site_at(checker, at),
                                                               BOSK_BAD_FILE, "%s", cause.bytes));
    else
        bosk_warn_at(checker, at, "%s", cause.bytes);
}

void bosk_warn_at(struct checker *checker, struct occurrence at, const char *format, ...) {
    if (checker->status != BOSK_OK ||
        is_full_of(&checker->compiler->top->findings, BOSK_SEVERITY_WARNING))
        return;
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    if (!bosk_report_warning(checker->compiler, site_at(checker, at), cause.bytes))
        run_out_of_memory(checker);
}

const struct slot *bosk_slot_of_param(const struct checker *checker, const struct node *node,
                                      uint32_t param) {
    const bosk_value *constant = &node->constants[param];
    return constant->type == BOSK_KEY || constant->type == BOSK_SIGNAL
               ? bosk_map_find(&checker->compiler->blueprint->keys, constant->key)
               : NULL;
}

static void note_signal(struct checker *checker, const struct slot *slot, uint32_t flags) {
    checker->usages[slot->index].is_taken |= (flags & BOSK_QUEUED) != 0;
    if (flags & (BOSK_QUEUED | BOSK_WATCHED))
        note_read(checker, slot, BOSK_NONE);
    else
        note_write(checker, slot, BOSK_NONE);
}

static void note_key(struct checker *checker, const struct slot *slot,
                     const bosk_param_def *param) {
    if (param->flags & BOSK_OUTPUT)
        note_write(checker, slot, BOSK_NONE);
    if (!(param->flags & BOSK_OUTPUT) || param->flags & BOSK_WATCHED)
        note_read(checker, slot, BOSK_NONE);
}

static void check_held_type(struct checker *checker, const struct known *held,
                            const bosk_param_def *param) {
    const struct known written = bosk_of_type(param->holds);
    const bool is_written = param->type == BOSK_KEY
                                ? param->flags & BOSK_OUTPUT
                                : !(param->flags & (BOSK_QUEUED | BOSK_WATCHED));
    if (is_written)
        bosk_check_fit(checker, &written, demand_of(held->slot));
    else
        bosk_check_fit(checker, held, (struct demand){param->holds});
}

/* Returns what a parameter is, or for the name of a key or a signal, what that holds. */
static struct known check_constant(struct checker *checker, const struct node *node,
                                   uint32_t index) {
    const bosk_param_def *param = &node->type->def.params[index];
    const bosk_value *constant = &node->constants[index];
    const struct slot *slot = bosk_slot_of_param(checker, node, index);
    checker->at.param = param->name;
    if (constant->type == BOSK_EXPRESSION)
        return bosk_infer(checker, constant->expression);
    if (!slot)
        return constant_of(constant);
    if (constant->type == BOSK_SIGNAL)
        note_signal(checker, slot, param->flags);
    else
        note_key(checker, slot, param);
    const struct known held = bosk_held_by(slot);
    if (param->holds)
        check_held_type(checker, &held, param);
    return held;
}

static void check_passed_value(struct checker *checker, const struct node *node,
                               const struct binding *binding) {
    for (const struct draft_param *param = line_of(checker->compiler, node)->origin->params; param;
         param = param->next)
        if (param->is_key && param->value.string == binding->expression->text)
            checker->at.param = param->name;
    checker->at.is_key = true;
    checker->usages[binding->slot->index].is_given = true;
    const struct known known = bosk_infer(checker, binding->expression);
    bosk_check_fit(checker, &known, (struct demand){binding->slot->type, binding->slot->choices});
    checker->at.is_key = false;
}

static void check_binding(struct checker *checker, const struct node *node,
                          const struct binding *binding) {
    const bosk_param_def *param = &node->type->def.params[binding->param];
    checker->at.param = param->name;
    checker->hides_names |= is_text_param(param);
    struct known known = bosk_infer(checker, binding->expression);
    if (binding->parses) /* The key's value is read as the parameter's type. */
        known = bosk_of_type(written_type_of(param));
    const struct demand demand = {param->type > BOSK_LIST ? BOSK_STRING : param->type,
                                  param->type == BOSK_CHOICE ? param->choices : NULL};
    bosk_value value = known.value;
    if (!bosk_check_fit(checker, &known, demand) || is_text_param(param)) {
        known = bosk_of_type(BOSK_ANY);
    } else if (known.is_constant && value.type != BOSK_NULL && !bosk_fit_param(param, &value)) {
        struct text problem = {0};
        bosk_explain_misfit(param, &value, &problem);
        bosk_report_at(checker, checker->at, IS_WRONG, "%s", problem.bytes);
    }
    if (binding->param < MOST_KNOWN_PARAMS)
        checker->params[binding->param] = known;
}

static void check_node(struct checker *checker, const struct node *node) {
    const uint32_t count = node->type->def.param_count;
    const uint8_t flow = node->type->plain.flow;
    /* The test of a guard or a transition is checked in the condition that it implies. */
    const uint32_t first = implies_test(node->type);
    const bool is_built_in =
        node->type->index < checker->compiler->environment->registry->built_in_count;
    checker->at = at_node(node);
    checker->has_slots |= line_of(checker->compiler, node)->origin->slot != NULL;
    for (uint32_t i = first; i < count; i++) {
        if (node->constants[i].type > BOSK_CHOICE) {
            const struct known known = check_constant(checker, node, i);
            if (i < MOST_KNOWN_PARAMS)
                checker->params[i] = known;
        } else if (is_built_in && flow == FLOW_HOOKS && i < MOST_KNOWN_PARAMS) {
            checker->params[i] = constant_of(&node->constants[i]);
        }
    }
    for (const struct binding *binding = node->bindings; binding; binding = binding->next)
        (binding->slot ? check_passed_value : check_binding)(checker, node, binding);
    checker->abilities[node->index] =
        is_built_in && flow == FLOW_HOOKS ? bosk_check_built_in(checker, node) : CAN_RUN_FREELY;
    if (checker->evaluation.scratch.used > 0)
        bosk_arena_free(&checker->evaluation.scratch);
}

/* A host that is given a key by a parameter of unknown type may write it too. */
static void check_ignored(struct checker *checker, const struct ignored_param *ignored) {
    const struct bosk_expression *expression = ignored->expression;
    checker->at = (struct occurrence){ignored->param->name, ignored->node, BOSK_NONE, BOSK_NONE,
                                      ignored->param->is_key};
    bosk_infer(checker, expression);
    if (ignored->param->value.type == BOSK_FROM_KEY)
        checker->usages[expression->code->slot->index].is_vague |=
            checker->compiler->lines.items[ignored->node].origin->is_imported;
}

bosk_status bosk_check_tree(struct compiler *compiler) {
    const struct blueprint *blueprint = compiler->blueprint;
    uint64_t random = 0;
    struct checker checker; /* Most of it is room that needs no clearing. */
    checker.compiler = compiler;
    checker.status = BOSK_OK;
    checker.usages = bosk_arena_take(&compiler->scratch,
                                     compiler->slot_declarations.count * sizeof *checker.usages);
    checker.abilities = bosk_arena_take(&compiler->scratch, blueprint->node_count);
    checker.hides_names = checker.has_slots = false;
    checker.evaluation.scratch = (struct arena){compiler->environment};
    checker.evaluation.random = &random;
    checker.evaluation.now = 0;
    memset(checker.built_ins, 0, sizeof checker.built_ins);
    if (!checker.usages || !checker.abilities)
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < blueprint->node_count && checker.status == BOSK_OK; i++)
        check_node(&checker, &blueprint->nodes[i]);
    for (const struct ignored_param *ignored = compiler->ignored; ignored; ignored = ignored->next)
        if (ignored->expression)
            check_ignored(&checker, ignored);
    bosk_arena_free(&checker.evaluation.scratch);
    if (checker.status == BOSK_OK)
        bosk_check_branches(&checker);
    if (checker.status == BOSK_OK)
        bosk_check_usage(&checker);
    return checker.status;
}
