/* Quick forms of the commonest expressions, which read keys in place and need no stack. Where one
 * meets a fault it only gives up, and the stack machine then finds the cause. */
#ifndef BOSK_EXPR_QUICK_H
#define BOSK_EXPR_QUICK_H

#include "expr/scalars.h"

enum {
    MOST_TERMS = 16
};

/* A key or a constant. */
struct operand {
    const struct slot *slot; /* The key's slot, or NULL for a constant. */
    const bosk_value *constant;
};

/* One comparison, or the truth of one key, in a test that is made of those with && || and !. */
struct term {
    const struct slot *left;
    struct operand right;
    /* If the left key has one of these types, the term fails in one range and holds in the other.
     */
    struct range ranges[2];
    uint8_t range_types;
    uint8_t comparison; /* The comparison bits, or 0 for the truth of the left key. */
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

/* Returns the key if an expression is exactly key * scale + shift, whenever that key holds a
 * number. Otherwise it returns NULL. */
const struct slot *bosk_find_formula(const struct bosk_expression *expression, double *scale,
                                     double *shift);

/* Does what test_term() does, for values of any types. */
bosk_answer bosk_test_any_term(const struct term *term, const void *block);

/* Returns the value of a boolean, an integer or a number. For any other type the result means
 * nothing. */
static inline double number_in(const bosk_value *value) {
    return value->type == BOSK_NUMBER ? value->number : (double)value->integer;
}

/* Gives success or failure for one term, or error if it gives up. */
static inline bosk_answer test_term(const struct term *term, const void *block) {
    const bosk_value *left = &cell_of(block, term->left)->value;
    if (LIKELY(term->range_types >> left->type & 1)) {
        const double number = number_in(left);
        if (lies_in(number, &term->ranges[true]))
            return BOSK_SUCCESS;
        if (LIKELY(!isnan(number)))
            return BOSK_FAILURE;
    }
    return bosk_test_any_term(term, block);
}

/* Gives success or failure for an expression that has terms, or error if it gives up. */
static inline bosk_answer test_quickly(const struct bosk_expression *expression,
                                       const void *block) {
    const struct term *term = expression->terms;
    for (;;) {
        const bosk_answer answer = test_term(term, block);
        if (UNLIKELY(answer == BOSK_ERROR))
            return BOSK_ERROR;
        const uint32_t next = term->next[answer];
        if (next >= expression->term_count)
            return next - expression->term_count;
        term = &expression->terms[next];
    }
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
