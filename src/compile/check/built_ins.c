/* What the checker knows of built-in types beyond their declared parameters: which parameter's
 * value goes into which key, and which results a node can give. */
#include "compile/check/checker.h"

#include "expr/functions.h"
#include "types/parameter.h"

/* The functions here name parameters as files do, so they do not depend on their order. */

static uint32_t index_of(const struct node *node, const char *name) {
    return bosk_find_param(node->type->def.params, node->type->def.param_count, name);
}

static const struct known *param(struct checker *checker, const struct node *node,
                                 const char *name) {
    return &checker->params[index_of(node, name)];
}

static bool is_left_out(const struct known *known) {
    return known->is_constant && known->value.type == BOSK_NULL;
}

static bool is_off(const struct known *flag) {
    return flag->is_constant && !flag->value.boolean;
}

/* Checks a value against the key or signal that the parameter `to` names, and reports at `blamed`.
 */
static bool check_flow(struct checker *checker, const struct node *node, const struct known *value,
                       const char *to, const char *blamed) {
    const struct slot *slot = param(checker, node, to)->slot;
    checker->at.param = blamed;
    return !slot || bosk_check_fit(checker, value, demand_of(slot));
}

static void check_holds(struct checker *checker, const struct node *node, const char *name,
                        bosk_value_type type) {
    checker->at.param = name;
    bosk_check_fit(checker, param(checker, node, name), (struct demand){type});
}

/* Returns the results of an action that ends only by being done. */
static uint8_t when_done(struct checker *checker, const struct node *node) {
    const struct known *policy = &checker->params[node->type->def.param_count - 1];
    return policy->value.type == BOSK_INTEGER ? abilities_of_test(policy) : CAN_FAIL | CAN_SUCCEED;
}

static uint8_t check_wait(struct checker *checker, const struct node *node) {
    return when_done(checker, node) | CAN_SUSPEND;
}

static uint8_t check_run_forever(struct checker *checker, const struct node *node) {
    (void)checker, (void)node;
    return CAN_SUSPEND;
}

static uint8_t check_skipper(struct checker *checker, const struct node *node) {
    (void)checker, (void)node;
    return CAN_DO_ANYTHING;
}

static uint8_t check_condition(struct checker *checker, const struct node *node) {
    (void)node;
    return abilities_of_test(checker->params);
}

static void check_effect(struct checker *checker, const struct node *node) {
    const bosk_value *code = &node->constants[index_of(node, "code")];
    checker->at.param = "code";
    if (code->type == BOSK_EXPRESSION && !code->expression->assigns &&
        !line_of(checker->compiler, node)->is_flawed)
        bosk_report_at(checker, checker->at, IS_DOUBTFUL, "it does nothing; to assign, write :=");
}

static uint8_t check_script(struct checker *checker, const struct node *node) {
    if (!is_off(param(checker, node, "test")))
        return CAN_FAIL | CAN_SUCCEED;
    check_effect(checker, node);
    return when_done(checker, node);
}

static uint8_t check_set(struct checker *checker, const struct node *node) {
    const struct known *value = param(checker, node, "value");
    if (value->is_constant || is_off(param(checker, node, "parse")))
        check_flow(checker, node, value, "key", "value");
    return when_done(checker, node);
}

static uint8_t check_clear(struct checker *checker, const struct node *node) {
    const struct slot *slot = param(checker, node, "key")->slot;
    if (slot) /* Removing a key gives it nothing that could go unread. */
        checker->usages[slot->index].writes--;
    return when_done(checker, node);
}

static uint8_t check_copy(struct checker *checker, const struct node *node) {
    check_flow(checker, node, param(checker, node, "from"), "to", "from");
    return when_done(checker, node);
}

static uint8_t check_wait_signal(struct checker *checker, const struct node *node) {
    check_flow(checker, node, param(checker, node, "signal"), "into", "into");
    return check_wait(checker, node);
}

static uint8_t check_send_signal(struct checker *checker, const struct node *node) {
    const struct slot *signal = param(checker, node, "signal")->slot;
    const struct known *value = param(checker, node, "value");
    check_holds(checker, node, "tree", BOSK_HANDLE);
    checker->at.param = "signal";
    if (signal && signal->type && is_left_out(value) &&
        !line_of(checker->compiler, node)->is_flawed)
        bosk_report_at(checker, checker->at, IS_WRONG, "%s carries %s, but there is no \"value\"",
                       QUOTE(signal->name), bosk_a_value_type(signal->type));
    check_flow(checker, node, value, "signal", "value");
    return CAN_FAIL | CAN_SUCCEED;
}

static uint8_t check_for_each(struct checker *checker, const struct node *node) {
    const struct known *queue = param(checker, node, "queue");
    struct known item;
    for (uint32_t i = 0; bosk_known_item(param(checker, node, "items"), i, &item); i++)
        if (!check_flow(checker, node, &item, "into", "items"))
            break;
    if (is_off(param(checker, node, "split")))
        check_holds(checker, node, "queue", BOSK_LIST);
    checker->at.param = "queue";
    if (queue->slot)
        note_read(checker, queue->slot, BOSK_NONE);
    return CAN_DO_ANYTHING;
}

static uint8_t check_claim(struct checker *checker, const struct node *node) {
    check_holds(checker, node, "key", BOSK_INTEGER);
    return CAN_RUN_FREELY;
}

static uint8_t check_find_target(struct checker *checker, const struct node *node) {
    check_holds(checker, node, "ignore", BOSK_LIST);
    return CAN_RUN_FREELY;
}

static uint8_t check_find_best(struct checker *checker, const struct node *node) {
    const struct slot *pending = param(checker, node, "pending")->slot;
    checker->at.param = "pending";
    if (pending)
        note_read(checker, pending, BOSK_NONE);
    return CAN_DO_ANYTHING;
}

static uint8_t check_score_by(struct checker *checker, const struct node *node) {
    const struct known *value = param(checker, node, "value");
    checker->at.param = "value";
    if (value->value.type > BOSK_NUMBER)
        bosk_report_at(checker, checker->at, IS_WRONG, "it must be a number, not %s",
                       bosk_describe_known(value).bytes);
    const struct draft_param *given = line_of(checker->compiler, node)->origin->params;
    const bosk_value *input = &node->constants[index_of(node, "value")];
    if (input->type == BOSK_EXPRESSION && !param_named(given, "from") &&
        !param_named(given, "to")) {
        const struct instruction *last = &input->expression->code[input->expression->count - 1];
        if (last->opcode == CODE_CALL && strstr(last->function->name, "distance"))
            bosk_report_at(
                checker, checker->at, IS_DOUBTFUL,
                "every distance above 1 scores alike; give the range in \"from\" and \"to\"");
    }
    return CAN_RUN_FREELY;
}

static uint8_t check_key_action(struct checker *checker, const struct node *node) {
    const bosk_value_type type = checker->params->value.type;
    if (type != BOSK_STRING && type != BOSK_BOOLEAN)
        check_holds(checker, node, "key", BOSK_BOOLEAN);
    return CAN_RUN_FREELY;
}

static uint8_t check_if_else(struct checker *checker, const struct node *node) {
    const struct known *test = param(checker, node, "if");
    const uint32_t dead = bosk_is_true(&test->value);
    if (test->is_constant && !is_left_out(test) && dead < node->child_count)
        bosk_warn_of_dead_branch(checker, node->children[dead],
                                 dead ? "the test is always true" : "the test is always false");
    return CAN_RUN_FREELY;
}

/* Reports a list that an expression makes with the wrong number of items. The type's own check has
 * seen any other list. `spare` is how many children may be left without an item. */
static bool check_length(struct checker *checker, const struct node *node, const struct known *list,
                         uint32_t spare) {
    if (!list->parts || list->is_either || node->child_count - list->part_count <= spare)
        return true;
    bosk_report_at(checker, checker->at, IS_WRONG, "the list has %u %s, but the node has %u %s",
                   list->part_count, plural(list->part_count, "item", "items"), node->child_count,
                   plural(node->child_count, "child", "children"));
    return false;
}

static uint8_t check_ranked(struct checker *checker, const struct node *node) {
    const struct known *list = checker->params;
    struct known item;
    checker->at.param = node->type->def.params->name;
    if (list->is_constant || !check_length(checker, node, list, 0))
        return CAN_RUN_FREELY;
    for (checker->at.item = 0; bosk_known_item(list, checker->at.item, &item); checker->at.item++)
        if (item.value.type > BOSK_NUMBER)
            bosk_report_at(checker, at_position(checker, item.position), IS_WRONG,
                           "it must be a number, not %s", bosk_describe_known(&item).bytes);
    return CAN_RUN_FREELY;
}

static bool repeats_a_case(const struct known *cases, uint32_t index, const struct known *item) {
    enum {
        MOST_COMPARED = 64 /* Looking back no further keeps the time linear. */
    };
    struct known earlier;
    for (uint32_t i = index > MOST_COMPARED ? index - MOST_COMPARED : 0; i < index; i++)
        if (item->is_constant && bosk_known_item(cases, i, &earlier) && earlier.is_constant &&
            bosk_identical(&earlier.value, &item->value))
            return true;
    return false;
}

static uint8_t check_switch(struct checker *checker, const struct node *node) {
    const struct known *cases = param(checker, node, "cases");
    const struct known *value = param(checker, node, "value");
    struct known item;
    checker->at.param = "cases";
    if (!check_length(checker, node, cases, 1))
        return CAN_RUN_FREELY;
    if (value->is_constant && cases->is_constant && !line_of(checker->compiler, node)->is_flawed) {
        checker->at.param = "value";
        bosk_report_at(checker, checker->at, IS_DOUBTFUL,
                       "it never changes, so only one branch can ever run; a key is written as "
                       "{\"key\": ...}");
        return CAN_RUN_FREELY;
    }
    for (uint32_t i = 0; i < node->child_count && bosk_known_item(cases, i, &item); i++) {
        if (line_of(checker->compiler, node->children[i])->origin->disabled_type)
            continue;
        checker->at.item = i;
        bosk_check_comparison(checker, value, &item, COMPARE_EQUAL, item.position);
        if (repeats_a_case(cases, i, &item))
            bosk_warn_of_dead_branch(checker, node->children[i], "an earlier child has its case");
    }
    return CAN_RUN_FREELY;
}

static uint8_t check_repeat(struct checker *checker, const struct node *node) {
    return CAN_RUN_FREELY & ~(is_left_out(param(checker, node, "times")) ? CAN_SUCCEED : 0);
}

static uint8_t check_retry(struct checker *checker, const struct node *node) {
    return CAN_RUN_FREELY & ~(is_left_out(param(checker, node, "times")) ? CAN_FAIL : 0);
}

static uint8_t check_transition(struct checker *checker, const struct node *node) {
    check_effect(checker, node);
    const struct known *after = param(checker, node, "after");
    bosk_value seconds = after->value;
    check_flow(checker, node, param(checker, node, "signal"), "into", "into");
    checker->at.param = "after";
    if (!is_left_out(after) && bosk_check_fit(checker, after, (struct demand){BOSK_NUMBER}) &&
        after->is_constant && bosk_convert(&seconds, BOSK_NUMBER) && seconds.number < 0)
        bosk_report_at(checker, checker->at, IS_WRONG, "it must be 0 or more");
    return CAN_SUCCEED;
}

static uint8_t check_is_overridden(struct checker *checker, const struct node *node) {
    struct compiler *compiler = checker->compiler;
    const struct known *slot = param(checker, node, "slot");
    if (!slot->is_constant || slot->value.type != BOSK_STRING || compiler->is_part ||
        !bosk_may_guess(compiler, compiler->lines.count))
        return CAN_FAIL | CAN_SUCCEED;
    struct suggestion suggestion = {.wanted = slot->value.string};
    for (uint32_t i = 0; i < compiler->lines.count; i++) {
        const char *id = compiler->lines.items[i].origin->slot;
        if (id && strcmp(id, suggestion.wanted) == 0)
            return CAN_FAIL | CAN_SUCCEED;
        if (id)
            bosk_consider_name(&suggestion, id);
    }
    checker->at.param = "slot";
    if (suggestion.phrase[0]) /* Any other name may be that of a slot inside an override. */
        bosk_report_at(checker, checker->at, IS_DOUBTFUL, "no subtree has the override %s%s",
                       QUOTE(suggestion.wanted), suggestion.phrase);
    return CAN_FAIL | CAN_SUCCEED;
}

static const struct built_in {
    const char *name;
    uint8_t (*check)(struct checker *checker, const struct node *node);
} BUILT_INS[] = {
    {"claim", check_claim},
    {"clear", check_clear},
    {"condition", check_condition},
    {"copy", check_copy},
    {"find_best", check_find_best},
    {"find_target", check_find_target},
    {"for_each", check_for_each},
    {"if_else", check_if_else},
    {"is_overridden", check_is_overridden},
    {"key_action", check_key_action},
    {"log", when_done},
    {"once", check_skipper},
    {"precondition", check_skipper},
    {"reactive_switch", check_switch},
    {"reactive_utility", check_ranked},
    {"repeat", check_repeat},
    {"reset_node", when_done},
    {"retry", check_retry},
    {"run_forever", check_run_forever},
    {"run_while", check_skipper},
    {"score_by", check_score_by},
    {"script", check_script},
    {"send_signal", check_send_signal},
    {"set", check_set},
    {"skip", check_skipper},
    {"switch", check_switch},
    {"transition", check_transition},
    {"utility_selector", check_ranked},
    {"wait", check_wait},
    {"wait_fresh_signal", check_wait_signal},
    {"wait_signal", check_wait_signal},
    {"wait_until", check_wait},
    {"weighted_selector", check_ranked},
    {NULL},
};

uint8_t bosk_check_built_in(struct checker *checker, const struct node *node) {
    if (node->type->index >= MOST_BUILT_IN_TYPES || node->type->def.param_count > MOST_KNOWN_PARAMS)
        return CAN_RUN_FREELY;
    uint8_t *known = &checker->built_ins[node->type->index];
    const char *name = node->type->def.name;
    if (*known == 0) {
        const struct built_in *found = BUILT_INS;
        while (found->name && (*found->name != *name || strcmp(found->name, name) != 0))
            found++;
        *known = (uint8_t)(found - BUILT_INS + 1);
    }
    const struct built_in *built_in = &BUILT_INS[*known - 1];
    return built_in->check ? built_in->check(checker, node) : CAN_RUN_FREELY;
}
