/* Truth, equality and order of values. */
#include "base/values.h"

#include <math.h>

uint32_t bosk_is_true(const bosk_value *value) {
    switch (value->type) {
    case BOSK_NULL:
        return 0;
    case BOSK_NUMBER:
        return value->number < 0 || value->number > 0;
    case BOSK_STRING:
    case BOSK_LIST:
        return value->length > 0;
    case BOSK_VECTOR:
        return 1;
    default:
        return value->integer != 0;
    }
}

typedef uint32_t sameness(const bosk_value *left, const bosk_value *right);

static bool same_items(const bosk_value *left, const bosk_value *right, sameness *same) {
    for (uint32_t i = 0; left->length == right->length && i < left->length; i++)
        if (!same(&left->items[i], &right->items[i]))
            return false;
    return left->length == right->length;
}

static uint32_t identical(const bosk_value *left, const bosk_value *right) {
    if (left->type != right->type)
        return false;
    switch (left->type) {
    case BOSK_NULL:
        return true;
    case BOSK_STRING:
        return bosk_compare(left, right) == IS_SAME;
    case BOSK_VECTOR:
        return left->vector[0] == right->vector[0] && left->vector[1] == right->vector[1] &&
               left->vector[2] == right->vector[2];
    case BOSK_LIST:
        return same_items(left, right, identical);
    default:
        return left->integer == right->integer;
    }
}

bool bosk_identical(const bosk_value *left, const bosk_value *right) {
    return identical(left, right);
}

/* Gives the value as an integer or a number, and returns whether it can stand for one. */
static bool as_numeric(const bosk_value *value, bosk_value *numeric) {
    *numeric = *value;
    if (value->type == BOSK_STRING && !bosk_convert(numeric, BOSK_INTEGER) &&
        !bosk_convert(numeric, BOSK_BOOLEAN))
        bosk_convert(numeric, BOSK_NUMBER);
    if (numeric->type == BOSK_BOOLEAN)
        numeric->type = BOSK_INTEGER;
    return numeric->type == BOSK_INTEGER || numeric->type == BOSK_NUMBER;
}

static enum ordering compare_within(const bosk_value *left, const bosk_value *right,
                                    double tolerance) {
    if (left->type == BOSK_STRING && right->type == BOSK_STRING) {
        uint32_t shared = left->length < right->length ? left->length : right->length;
        int difference = shared ? memcmp(left->string, right->string, shared) : 0;
        return difference ? order_of(difference, 0) : order_of(left->length, right->length);
    }
    bosk_value first;
    bosk_value second;
    if (!as_numeric(left, &first) || !as_numeric(right, &second))
        return IS_UNORDERED;
    if (first.type == BOSK_INTEGER && second.type == BOSK_INTEGER)
        return order_of(first.integer > second.integer, first.integer < second.integer);
    double x = as_double(&first);
    double y = as_double(&second);
    return fabs(x - y) <= tolerance ? IS_SAME : order_of(x, y);
}

enum ordering bosk_compare(const bosk_value *left, const bosk_value *right) {
    return compare_within(left, right, 0);
}

uint32_t bosk_equal(const bosk_value *left, const bosk_value *right) {
    if (left->type == BOSK_LIST && right->type == BOSK_LIST)
        return same_items(left, right, bosk_equal);
    /* A file writes a vector as a list, and a handle as an integer. */
    bosk_value like = left->type == BOSK_VECTOR || left->type == BOSK_HANDLE ? *right : *left;
    const bosk_value *model = left->type == BOSK_VECTOR || left->type == BOSK_HANDLE ? left : right;
    if (model->type == BOSK_VECTOR || model->type == BOSK_HANDLE)
        return like.type != BOSK_STRING && bosk_convert(&like, model->type) &&
               identical(&like, model);
    /* The tolerance is a float's precision, so that 0.1 + 0.2 is 0.3, and a game's 0.1f is the
     * file's 0.1. */
    return identical(left, right) || compare_within(left, right, 0x1p-23) == IS_SAME;
}
