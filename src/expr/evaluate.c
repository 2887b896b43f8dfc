/* Runs an expression's code on a small stack. */
#include "base/number.h"
#include "base/values.h"
#include "expr/scalars.h"

void bosk_locate_problem(struct text *problem, const char *text, size_t position,
                         const char *cause) {
    bosk_append(problem, "column %zu of %s: %s", 1 + bosk_count_characters(text, position),
                QUOTE(text), cause);
}

/* Says what was wrong with the operands, unless the operation has said so itself. */
static NOINLINE bosk_value *fault(struct evaluation *evaluation,
                                  const struct bosk_expression *expression,
                                  const struct instruction *at, const bosk_value *values,
                                  uint32_t count) {
    struct text cause = evaluation->problem;
    /* A null that was loaded from a key remembers, in its length, which instruction did that. */
    for (uint32_t i = 0; i < count && cause.length == 0; i++)
        if (values[i].type == BOSK_NULL && values[i].length > 0)
            bosk_append(&cause, "%s %s is not set",
                        kind_of_slot(expression->code[values[i].length - 1].slot),
                        QUOTE(expression->code[values[i].length - 1].slot->name));
    if (cause.length == 0) {
        bosk_append(&cause, "%s cannot take",
                    at->opcode == CODE_CALL ? QUOTE(at->function->name) : "a comparison");
        for (uint32_t i = 0; i < count; i++)
            bosk_append(&cause, "%s %s", i ? " and" : "", bosk_describe(&values[i]).bytes);
    }
    evaluation->problem.length = 0;
    bosk_locate_problem(&evaluation->problem, expression->text, at->position, cause.bytes);
    return NULL;
}

/* Converts a value that is about to be stored. As in BehaviorTree.CPP, a key that holds a number
 * reads text as one, and keeps its kind of number where that loses nothing. */
static inline void keep_type(bosk_value *value, bosk_value_type held) {
    if (LIKELY(value->type == held) || held < BOSK_BOOLEAN || held > BOSK_NUMBER)
        return;
    bool is_text = value->type == BOSK_STRING;
    bool may_round = value->type == BOSK_INTEGER && !is_exact_integer((double)value->integer);
    if ((is_text || (held != BOSK_BOOLEAN && !may_round)) && !bosk_convert(value, held) && is_text)
        bosk_convert(value, BOSK_NUMBER);
}

static inline bool load(struct evaluation *evaluation, const struct bosk_expression *expression,
                        const struct instruction *at, bosk_value *value) {
    if (LIKELY(at->slot->is_own || !at->slot->property))
        *value = cell_of(evaluation->block, at->slot)->value;
    else if (!bosk_read_property(&evaluation->view, at->slot->property, value,
                                 &evaluation->problem))
        return false;
    if (value->type == BOSK_NULL)
        value->length = (uint32_t)(at - expression->code) + 1;
    /* A later assignment could overwrite the text that the value points to. */
    if (!expression->assigns || !has_payload(value))
        return true;
    if (evaluation->scratch.total < 4 * (size_t)BOSK_MAX_VALUE_SIZE &&
        bosk_keep_value(&evaluation->scratch, value))
        return true;
    bosk_append(&evaluation->problem, "there is no memory for so much text");
    return false;
}

bosk_value *bosk_run_expression(struct evaluation *evaluation,
                                const struct bosk_expression *expression) {
    bosk_value *top = evaluation->stack; /* Values start at the second place. */
    evaluation->problem.length = 0;
    const struct instruction *end = expression->code + expression->count;
    for (const struct instruction *next = expression->code; next < end;) {
        const struct instruction *at = next++;
        bool holds = false;
        switch ((enum opcode)at->opcode) {
        case CODE_CONSTANT:
            *++top = *at->constant;
            break;
        case CODE_LOAD:
            if (!load(evaluation, expression, at, ++top))
                return fault(evaluation, expression, at, top, 0);
            break;
        case CODE_SIGNALLED:
            put_boolean(++top, evaluation->is_signalled(evaluation, at->slot));
            break;
        case CODE_STORE:
            keep_type(top, cell_of(evaluation->block, at->slot)->value.type);
            if (!evaluation->store(evaluation, at->slot, top))
                return fault(evaluation, expression, at, top, 0);
            break;
        case CODE_DROP:
            top--;
            break;
        case CODE_JUMP:
            next = expression->code + at->target;
            break;
        case CODE_JUMP_UNLESS:
            if (!is_true(top--))
                next = expression->code + at->target;
            break;
        case CODE_AND:
        case CODE_OR:
            put_boolean(top, is_true(top));
            if (top->boolean == (at->opcode == CODE_OR))
                next = expression->code + at->target;
            else
                top--;
            break;
        case CODE_TRUTH:
            put_boolean(top, is_true(top) != at->operand);
            break;
        case CODE_COMPARE:
        case CODE_CHAIN:
            top--;
            if (!compare(top, top + 1, at->operand, &holds))
                return fault(evaluation, expression, at, top, 2);
            if (holds && at->opcode == CODE_CHAIN)
                top[0] = top[1];
            else
                put_boolean(top, holds);
            if (!holds && at->opcode == CODE_CHAIN)
                next = expression->code + at->target;
            break;
        case CODE_CALL:
            top += 1 - at->operand;
            if (!at->function->apply(&(struct operands){evaluation, top, at->operand}))
                return fault(evaluation, expression, at, top, at->operand);
            break;
        }
    }
    if (top->type == BOSK_NULL)
        *top = bosk_null();
    return top;
}
