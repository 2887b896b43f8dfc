/* Quick forms of the commonest expressions, which read keys in place and need no stack. Where one
 * meets a fault it only gives up, and the stack machine then finds the cause. */
#ifndef BOSK_EXPR_QUICK_H
#define BOSK_EXPR_QUICK_H

#include "expr/scalars.h"

/* A key or a constant. */
struct operand {
    const struct slot *slot; /* It is NULL for a constant. */
    const bosk_value *constant;
};

/* One comparison, or the truth of one key, in a test that is made of those with && || and !. */
struct term {
    const struct slot *left;
    struct operand right;
    double number;      /* The right operand, if `has_number`. */
    bool has_number;    /* The term orders its left key against a numeric constant. */
    uint8_t comparison; /* It is 0 for the truth of the left key. */
    /* The index of the term that false and true lead to. The count of terms stands for false as the
     * test's result, and one more for true. */
    uint8_t next[2];
};

enum form {
    FORM_GENERAL,
    FORM_OPERAND = 1 << 0,    /* The code starts with a key or a constant. */
    FORM_ARITHMETIC = 1 << 1, /* The code starts with + - * or / of two operands. */
    FORM_STORED = 1 << 2      /* One more instruction stores that value in a key. */
};

/* Finds the quick forms of an expression that has its code. Returns false without memory. */
bool bosk_find_quick_forms(struct arena *arena, struct bosk_expression *expression);

static inline const bosk_value *value_of(const void *block, struct operand operand) {
    return operand.slot ? &cell_of(block, operand.slot)->value : operand.constant;
}

/* Gives success or failure for an expression that has terms, or error if it gives up. */
static inline bosk_answer test_quickly(const struct bosk_expression *expression,
                                       const void *block) {
    uint32_t index = 0;
    do {
        const struct term *term = &expression->terms[index];
        const bosk_value *left = &cell_of(block, term->left)->value;
        bool holds;
        if (left->type == BOSK_NUMBER && term->has_number && !isnan(left->number))
            holds = term->comparison >>
                        ((left->number >= term->number) + (left->number > term->number)) &
                    1;
        else if (!term->comparison)
            holds = is_true(left);
        else if (!compare(left, value_of(block, term->right), term->comparison, &holds))
            return BOSK_ERROR;
        index = term->next[holds];
    } while (index < expression->term_count);
    return index - expression->term_count;
}

static inline const bosk_value *operand_at(const void *block, const struct instruction *at) {
    return at->opcode == CODE_LOAD ? &cell_of(block, at->slot)->value : at->constant;
}

/* Works out the value that an expression's form starts with, which may be put in `room`. Returns
 * NULL if it gives up. */
static inline const bosk_value *calculate_quickly(const struct bosk_expression *expression,
                                                  const void *block, bosk_value *room) {
    const bosk_value *left = operand_at(block, &expression->code[0]);
    if (expression->form & FORM_OPERAND)
        return left;
    const bosk_value *right = operand_at(block, &expression->code[1]);
    const char sign = *expression->code[2].function->name;
    return is_numeric(left) && is_numeric(right) && calculate_numbers(sign, left, right, room)
               ? room
               : NULL;
}

#endif
