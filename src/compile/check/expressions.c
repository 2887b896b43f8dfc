/* Runs an expression's code on what is known of its values, in place of the values. A function's
 * type is learnt by calling it on examples, so a new function needs nothing here. */
#include "compile/check/checker.h"

#include "expr/curve.h"
#include "expr/scalars.h"

enum {
    /* At each level of nesting a choice, an ||, an && and a run of comparisons can be open. */
    MOST_OPEN_JUMPS = 4 * (BOSK_MAX_NESTING + 1)
};

/* A jump that has yet to land, with the value that it carries there. */
struct open_jump {
    uint32_t target;
    struct known value;
};

struct inference {
    struct checker *checker;
    struct known *top;
    struct open_jump *next_jump;
    struct known stack[BOSK_MAX_NESTING + 2]; /* Values start at the second place. */
    struct open_jump jumps[MOST_OPEN_JUMPS];
};

static bool keep_parts(struct checker *checker, struct known *whole, const struct known *parts,
                       uint32_t count) {
    struct known *kept = bosk_arena_take(&checker->evaluation.scratch, count * sizeof *kept);
    if (!kept)
        run_out_of_memory(checker);
    whole->parts = kept ? memcpy(kept, parts, count * sizeof *kept) : NULL;
    whole->part_count = kept ? count : 0;
    return kept != NULL;
}

/* Returns a type that covers both, which may be BOSK_ANY. */
static bosk_value_type common_type(const bosk_value *left, const bosk_value *right) {
    if (left->type == right->type)
        return left->type;
    return is_numeric(left) && is_numeric(right) ? BOSK_NUMBER : BOSK_ANY;
}

static void land(struct inference *inference, const struct known *carried) {
    struct known *top = inference->top;
    const struct known parts[] = {*carried, *top};
    if (top->is_constant && carried->is_constant && bosk_identical(&top->value, &carried->value))
        return;
    *top = bosk_of_type(common_type(&top->value, &carried->value));
    if (top->value.type != BOSK_BOOLEAN)
        top->is_either = keep_parts(inference->checker, top, parts, COUNT_OF(parts));
}

static void open_jump(struct inference *inference, uint32_t target, const struct known *value) {
    struct open_jump *next = inference->next_jump;
    if (next < inference->jumps + MOST_OPEN_JUMPS)
        *inference->next_jump++ = (struct open_jump){target, *value};
}

enum trial {
    GIVES_RESULT,
    REFUSES_TYPES,
    REFUSES_VALUES /* The function said why, which it does only when the types would have done. */
};

/* Calls a function, with `example` for any operand of unknown type. `*result` may be an operand. */
static enum trial try_call(struct checker *checker, const struct instruction *call,
                           const struct known *operands, bosk_value_type example,
                           bosk_value *result) {
    struct evaluation *evaluation = &checker->evaluation;
    struct environment *environment = checker->compiler->environment;
    for (uint32_t i = 0; i < call->operand; i++)
        evaluation->stack[i] =
            is_unknown(&operands[i]) ? bosk_of_type(example).value : operands[i].value;
    evaluation->problem.length = 0;
    environment->error_status = BOSK_OK;
    const bool works =
        call->function->apply(&(struct operands){evaluation, evaluation->stack, call->operand});
    if (environment->error_status == BOSK_OUT_OF_MEMORY)
        run_out_of_memory(checker);
    *result = evaluation->stack[0];
    return works ? GIVES_RESULT : evaluation->problem.length > 0 ? REFUSES_VALUES : REFUSES_TYPES;
}

static NOINLINE void report_call(struct checker *checker, const struct instruction *call,
                                 const struct known *operands, enum trial trial) {
    const char *name = call->function->name;
    struct text problem = checker->evaluation.problem;
    if (trial == REFUSES_TYPES)
        bosk_append(&problem, "%s cannot take", strcmp(name, "[index]") ? QUOTE(name) : "\"[]\"");
    for (uint32_t i = 0; i < call->operand && trial == REFUSES_TYPES; i++)
        bosk_append(&problem, "%s %s", i ? " and" : "", bosk_describe_known(&operands[i]).bytes);
    bosk_report_at(checker, at_position(checker, call->position), IS_WRONG, "%s", problem.bytes);
}

/* An optional last argument may be what a function gives when it can do nothing else. */
static bool fell_back(const struct instruction *call, const struct known *operands,
                      const bosk_value *result) {
    return call->operand > call->function->least && call->operand > 1 && !call->function->drifts &&
           *call->function->name >= 'a' &&
           bosk_identical(result, &operands[call->operand - 1].value);
}

/* One operand may be unknown, and is then tried as each type that functions tell apart. */
static struct known infer_by_trial(struct checker *checker, const struct instruction *call,
                                   const struct known *operands, bool has_unknown) {
    static const uint8_t types[] = {BOSK_INTEGER, BOSK_VECTOR, BOSK_STRING, BOSK_LIST};
    struct known known = bosk_of_type(BOSK_ANY);
    bool is_possible = false;
    bool has_result = false;
    for (size_t i = 0; i < (has_unknown ? COUNT_OF(types) : 1); i++) {
        bosk_value result;
        const enum trial trial = try_call(checker, call, operands, types[i], &result);
        is_possible |= trial != REFUSES_TYPES;
        if (trial != GIVES_RESULT)
            continue;
        known = bosk_of_type(has_result ? common_type(&known.value, &result) : result.type);
        has_result = true;
        if (is_unknown(&known) || fell_back(call, operands, &result))
            return bosk_of_type(BOSK_ANY);
    }
    if (!is_possible)
        report_call(checker, call, operands, REFUSES_TYPES);
    return known;
}

/* Checks the items of a list in which an enum's value is looked for. */
static void check_members(struct checker *checker, const struct known *list,
                          const struct known *sought) {
    struct known item;
    for (uint32_t i = 0; sought->slot && sought->slot->choices && bosk_known_item(list, i, &item);
         i++)
        if (!bosk_check_comparison(checker, sought, &item, COMPARE_EQUAL, item.position))
            return;
}

/* Gives a value that is known in full, even if it is a list that an expression makes. */
static bool spell_out(struct checker *checker, const struct known *known, bosk_value *value) {
    *value = known->value;
    if (known->is_constant || !known->parts || known->is_either)
        return known->is_constant;
    bosk_value *items =
        bosk_arena_take(&checker->evaluation.scratch, known->part_count * sizeof *items);
    if (!items)
        run_out_of_memory(checker);
    bool is_known = items != NULL;
    for (uint32_t i = 0; is_known && i < known->part_count; i++)
        is_known = spell_out(checker, &known->parts[i], &items[i]);
    *value = bosk_list(items, known->part_count);
    return is_known;
}

static NOINLINE struct known infer_curve(struct checker *checker, const struct instruction *call,
                                         const struct known *operands) {
    bosk_value points;
    struct curve curve;
    const char *problem =
        spell_out(checker, &operands[1], &points) ? bosk_read_curve(&points, &curve) : NULL;
    if (problem)
        bosk_report_at(checker, at_position(checker, call->position), IS_WRONG, "%s", problem);
    else if ((!is_unknown(operands) && !is_numeric(&operands->value)) ||
             (!is_unknown(&operands[1]) && operands[1].value.type != BOSK_LIST)) {
        checker->evaluation.problem.length = 0;
        report_call(checker, call, operands, REFUSES_TYPES);
    }
    return bosk_of_type(BOSK_NUMBER);
}

static struct known infer_candidate(struct checker *checker, const struct instruction *call) {
    if (!checker->compiler->blueprint->nodes[checker->at.node].type->traits.criterion)
        bosk_report_at(checker, at_position(checker, call->position), IS_WRONG, NO_CANDIDATE);
    return bosk_of_type(strcmp(call->function->name, "candidate") == 0 ? BOSK_ANY : BOSK_NUMBER);
}

static struct known infer_call(struct checker *checker, const struct instruction *call,
                               const struct known *operands) {
    const char *name = call->function->name;
    struct known known = bosk_of_type(BOSK_ANY);
    if (*name == '[' && strcmp(name, "[list]") == 0) {
        known = bosk_of_type(BOSK_LIST);
        keep_parts(checker, &known, operands, call->operand);
        return known;
    }
    if (call->function->needs_candidate)
        return infer_candidate(checker, call);
    if (*name == 'c' && strcmp(name, "curve") == 0)
        return infer_curve(checker, call, operands);
    /* This function takes anything, so that an unset list counts as empty. */
    if (*name == 'c' && strcmp(name, "count") == 0 && operands->value.type != BOSK_NULL &&
        operands->value.type != BOSK_LIST)
        bosk_report_at(checker, at_position(checker, call->position), IS_DOUBTFUL,
                       "\"count\" gives 0 for %s, which is no list",
                       bosk_describe_known(operands).bytes);
    if (*name == 'c' && strcmp(name, "contains") == 0)
        check_members(checker, &operands[0], &operands[1]);
    uint32_t unknowns = 0;
    bool is_constant = !call->function->drifts;
    for (uint32_t i = 0; i < call->operand; i++) {
        unknowns += is_unknown(&operands[i]);
        is_constant &= operands[i].is_constant;
    }
    if (unknowns > 1)
        return known;
    if (!is_constant) {
        const struct known tried = infer_by_trial(checker, call, operands, unknowns > 0);
        return *name == '[' ? known : tried; /* The example's items tell nothing of a list's. */
    }
    bosk_value result;
    const enum trial trial = try_call(checker, call, operands, BOSK_ANY, &result);
    if (trial == GIVES_RESULT)
        return constant_of(&result);
    report_call(checker, call, operands, trial);
    return known;
}

static void infer_comparison(struct inference *inference, const struct instruction *at) {
    struct known *left = --inference->top;
    const struct known *right = left + 1;
    bool holds = false;
    const bool is_constant =
        bosk_check_comparison(inference->checker, left, right, at->operand, at->position) &&
        left->is_constant && right->is_constant &&
        compare(&left->value, &right->value, at->operand, &holds);
    const bosk_value truth = bosk_boolean(holds);
    if (at->opcode == CODE_COMPARE) {
        *left = is_constant ? constant_of(&truth) : bosk_of_type(BOSK_BOOLEAN);
        return;
    }
    *left = *right;
    const struct known any_truth = bosk_of_type(BOSK_BOOLEAN);
    if (inference->next_jump == inference->jumps || inference->next_jump[-1].target != at->target)
        open_jump(inference, at->target, &any_truth);
}

static void infer_truth(struct checker *checker, struct known *known, bool is_inverted) {
    if (known->is_constant && known->value.type == BOSK_STRING)
        bosk_report_at(checker, at_position(checker, known->position), IS_DOUBTFUL,
                       "%s is a test by itself here; compare it with something",
                       bosk_describe_known(known).bytes);
    const bosk_value truth = bosk_boolean(is_true(&known->value) != is_inverted);
    *known = known->is_constant ? constant_of(&truth) : bosk_of_type(BOSK_BOOLEAN);
}

static void infer_step(struct inference *inference, const struct instruction *at, uint32_t index) {
    struct checker *checker = inference->checker;
    switch ((enum opcode)at->opcode) {
    case CODE_CONSTANT:
        *++inference->top = (struct known){*at->constant, true, .position = at->position};
        break;
    case CODE_LOAD:
    case CODE_SIGNALLED:
        note_read(checker, at->slot, at->position);
        *++inference->top =
            at->opcode == CODE_LOAD ? bosk_held_by(at->slot) : bosk_of_type(BOSK_BOOLEAN);
        inference->top->position = at->position;
        break;
    case CODE_STORE:
        note_write(checker, at->slot, at->position);
        bosk_check_fit(checker, inference->top, demand_of(at->slot));
        break;
    case CODE_DROP:
    case CODE_JUMP_UNLESS:
        inference->top--;
        break;
    case CODE_JUMP: /* A jump to the next instruction only stands where an && or an || was. */
        if (at->target > index + 1)
            open_jump(inference, at->target, inference->top--);
        break;
    case CODE_AND:
    case CODE_OR:
        *inference->top = constant_of((const bosk_value[]){bosk_boolean(at->opcode == CODE_OR)});
        open_jump(inference, at->target, inference->top--);
        break;
    case CODE_TRUTH:
        infer_truth(checker, inference->top, at->operand);
        break;
    case CODE_COMPARE:
    case CODE_CHAIN:
        infer_comparison(inference, at);
        break;
    case CODE_CALL:
        inference->top += 1 - at->operand;
        *inference->top = infer_call(checker, at, inference->top);
        break;
    }
}

struct known bosk_infer(struct checker *checker, const struct bosk_expression *expression) {
    struct inference inference; /* Its stacks need no clearing. */
    inference.checker = checker;
    inference.top = inference.stack;
    inference.next_jump = inference.jumps;
    inference.stack[0] = bosk_of_type(BOSK_ANY);
    for (uint32_t i = 0; i < expression->count; i++) {
        infer_step(&inference, &expression->code[i], i);
        while (inference.next_jump > inference.jumps && inference.next_jump[-1].target == i + 1)
            land(&inference, &(--inference.next_jump)->value);
    }
    return *inference.top;
}
