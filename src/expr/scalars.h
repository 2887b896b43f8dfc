/* Truth, comparison and arithmetic, which the stack machine and the quick forms share. */
#ifndef BOSK_EXPR_SCALARS_H
#define BOSK_EXPR_SCALARS_H

#include "base/values.h"
#include "expr/functions.h"

#include <math.h>

static inline bool is_true(const bosk_value *value) {
    return LIKELY(value->type == BOSK_BOOLEAN) ? value->boolean != 0 : bosk_is_true(value);
}

/* Sets `*holds` to the truth of a comparison. Returns false if the values have no order, unless one
 * is null: then the comparison just does not hold. */
static inline bool compare(const bosk_value *left, const bosk_value *right, uint32_t comparison,
                           bool *holds) {
    enum ordering ordering;
    if (left->type == BOSK_INTEGER && right->type == BOSK_INTEGER)
        ordering = left->integer < right->integer   ? IS_LESS
                   : left->integer > right->integer ? IS_GREATER
                                                    : IS_SAME;
    else if (comparison < COMPARE_EQUAL && is_numeric(left) && is_numeric(right))
        ordering = order_of(as_double(left), as_double(right));
    else if (comparison >= COMPARE_EQUAL)
        ordering = bosk_equal(left, right) ? IS_SAME : IS_UNORDERED;
    else
        ordering = bosk_compare(left, right);
    if (comparison >= COMPARE_EQUAL) {
        *holds = (ordering == IS_SAME) == (comparison == COMPARE_EQUAL);
        return true;
    }
    *holds = comparison >> ordering & 1;
    return ordering != IS_UNORDERED || left->type == BOSK_NULL || right->type == BOSK_NULL;
}

static inline double calculate(char sign, double left, double right) {
    switch (sign) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        return left / right;
    }
}

/* Works out + - * or / of two numeric values. Returns false if the result is not a number. */
static inline bool calculate_numbers(char sign, const bosk_value *left, const bosk_value *right,
                                     bosk_value *result) {
    const double number = calculate(sign, as_double(left), as_double(right));
    /* The double tells whether the exact result is clear of overflow. */
    if (sign == '/' || !is_whole(left) || !is_whole(right) || fabs(number) > 9.2e18) {
        result->type = BOSK_NUMBER;
        result->number = number;
    } else {
        result->type = BOSK_INTEGER;
        result->integer = sign == '+'   ? left->integer + right->integer
                          : sign == '-' ? left->integer - right->integer
                                        : left->integer * right->integer;
    }
    result->length = 0;
    return !isnan(number);
}

#endif
