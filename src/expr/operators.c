/* The operators of expressions, apart from those that have an opcode of their own. */
#include "base/number.h"
#include "base/values.h"
#include "expr/scalars.h"

#include <float.h>
#include <math.h>

static bool refuse(struct operands *operands, const char *cause) {
    bosk_append(&operands->evaluation->problem, "%s", cause);
    return false;
}

bool bosk_give_number(struct operands *operands, double number) {
    operands->values->type = BOSK_NUMBER;
    operands->values->length = 0;
    operands->values->number = number;
    return !isnan(number) || refuse(operands, "the result is not a number");
}

bool bosk_give_vector(struct operands *operands, const double axes[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(axes[axis]) <= FLT_MAX))
            return refuse(operands, "the result is not a finite vector");
    return give(operands, bosk_vector((float)axes[0], (float)axes[1], (float)axes[2]));
}

static bool calculate_vectors(struct operands *operands, char sign) {
    const bosk_value *values = operands->values;
    bool left = values[0].type == BOSK_VECTOR;
    bool right = values[1].type == BOSK_VECTOR;
    bool adds = left && right && (sign == '+' || sign == '-');
    bool scales = (left && is_numeric(&values[1]) && (sign == '*' || sign == '/')) ||
                  (right && is_numeric(&values[0]) && sign == '*');
    if (!adds && !scales)
        return false;
    double axes[3];
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = calculate(sign, left ? values[0].vector[axis] : as_double(&values[0]),
                               right ? values[1].vector[axis] : as_double(&values[1]));
    return bosk_give_vector(operands, axes);
}

static inline bool arithmetic(struct operands *operands, char sign) {
    bosk_value *values = operands->values;
    if (!is_numeric(&values[0]) || !is_numeric(&values[1]))
        return calculate_vectors(operands, sign);
    return calculate_numbers(sign, &values[0], &values[1], values) ||
           bosk_give_number(operands, NAN);
}

bool bosk_spell_whole(struct operands *operands, const bosk_value *value, struct text *text) {
    bosk_spell(text, value);
    return text->length <= 1000 || refuse(operands, "as text the list has more than 1000 bytes");
}

static bool join(struct operands *operands) {
    const bosk_value *values = operands->values;
    struct text spelled[2];
    bosk_value parts[2];
    for (uint32_t i = 0; i < 2; i++) {
        if (values[i].type == BOSK_NULL)
            return false;
        parts[i] = values[i];
        if (values[i].type == BOSK_STRING)
            continue;
        spelled[i].length = 0;
        /* Numbers are spelled as in BehaviorTree.CPP. text() gives a shorter form. */
        if (values[i].type == BOSK_NUMBER)
            bosk_append(&spelled[i], "%s", bosk_print_fixed(values[i].number).bytes);
        else if (!bosk_spell_whole(operands, &values[i], &spelled[i]))
            return false;
        parts[i] = bosk_string_of(spelled[i].bytes, spelled[i].length);
    }
    uint32_t length = parts[0].length + parts[1].length;
    if (length > BOSK_MAX_VALUE_SIZE ||
        operands->evaluation->scratch.total > 4 * (size_t)BOSK_MAX_VALUE_SIZE)
        return refuse(operands, "the text would be larger than 16 MiB");
    char *joined = bosk_arena_take(&operands->evaluation->scratch, length + (size_t)1);
    if (!joined)
        return refuse(operands, "out of memory");
    memcpy(joined, parts[0].string, parts[0].length);
    memcpy(joined + parts[0].length, parts[1].string, parts[1].length);
    return give(operands, bosk_string_of(joined, length));
}

static bool add(struct operands *operands) {
    const bosk_value *values = operands->values;
    if (values[0].type == BOSK_STRING && values[1].type == BOSK_STRING)
        return join(operands);
    return arithmetic(operands, '+');
}

static bool subtract(struct operands *operands) {
    const bosk_value *values = operands->values;
    if (operands->count == 2)
        return arithmetic(operands, '-');
    bosk_value factors[2] = {values[0], bosk_integer(-1)};
    return arithmetic(&(struct operands){operands->evaluation, factors, 2}, '*') &&
           give(operands, factors[0]);
}

static bool multiply(struct operands *operands) {
    return arithmetic(operands, '*');
}

static bool divide(struct operands *operands) {
    return arithmetic(operands, '/');
}

/* Gives the remainder with the sign of the divisor, so that it wraps angles and indices. */
static bool modulo(struct operands *operands) {
    const bosk_value *values = operands->values;
    if (!is_numeric(&values[0]) || !is_numeric(&values[1]))
        return false;
    if (is_whole(&values[0]) && is_whole(&values[1]) && values[1].integer > 0) {
        int64_t rest = values[0].integer % values[1].integer;
        return give_integer(operands, rest < 0 ? rest + values[1].integer : rest);
    }
    double divisor = as_double(&values[1]);
    double rest = fmod(as_double(&values[0]), divisor);
    return bosk_give_number(operands,
                            rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest);
}

static bool bitwise(struct operands *operands, char sign) {
    int64_t bits[2] = {0, -1};
    for (uint32_t i = 0; i < operands->count && i < 2; i++) {
        bosk_value value = operands->values[i];
        if (sign == '~' && value.type == BOSK_NUMBER)
            value.number = trunc(value.number);
        if (!is_numeric(&value) || (!is_whole(&value) && !bosk_convert(&value, BOSK_INTEGER)))
            return false;
        bits[i] = value.integer;
    }
    return give_integer(operands, sign == '&'   ? bits[0] & bits[1]
                                  : sign == '|' ? bits[0] | bits[1]
                                                : bits[0] ^ bits[1]);
}

static bool and_bits(struct operands *operands) {
    return bitwise(operands, '&');
}

static bool or_bits(struct operands *operands) {
    return bitwise(operands, '|');
}

static bool differing_bits(struct operands *operands) {
    return bitwise(operands, operands->count == 1 ? '~' : '^');
}

static bool both(struct operands *operands) {
    return give(operands, bosk_boolean(bosk_is_true(&operands->values[0]) &&
                                       bosk_is_true(&operands->values[1])));
}

static bool either(struct operands *operands) {
    return give(operands, bosk_boolean(bosk_is_true(&operands->values[0]) ||
                                       bosk_is_true(&operands->values[1])));
}

static bool take_axis(struct operands *operands, int axis) {
    const bosk_value *vector = operands->values;
    return vector->type == BOSK_VECTOR && bosk_give_number(operands, vector->vector[axis]);
}

static bool take_x(struct operands *operands) {
    return take_axis(operands, 0);
}

static bool take_y(struct operands *operands) {
    return take_axis(operands, 1);
}

static bool take_z(struct operands *operands) {
    return take_axis(operands, 2);
}

static bool take_item(struct operands *operands) {
    const bosk_value *list = operands->values;
    bosk_value index = operands->values[1];
    if (list->type != BOSK_LIST || !is_numeric(&index) || !bosk_convert(&index, BOSK_INTEGER))
        return false;
    bool present = index.integer >= 0 && index.integer < list->length;
    return give(operands, present ? list->items[index.integer] : bosk_null());
}

static bool make_list(struct operands *operands) {
    bosk_value *items =
        bosk_arena_take(&operands->evaluation->scratch, operands->count * sizeof *items);
    if (!items)
        return refuse(operands, "out of memory");
    for (uint32_t i = 0; i < operands->count; i++)
        items[i] = operands->values[i].type == BOSK_NULL ? bosk_null() : operands->values[i];
    bosk_value list = bosk_list(items, operands->count);
    const char *problem = bosk_value_problem(&list);
    return problem ? refuse(operands, problem) : give(operands, list);
}

const struct function bosk_operators[] = {
    {"+", 2, 2, .apply = add},
    {"-", 1, 2, .apply = subtract},
    {"*", 2, 2, .apply = multiply},
    {"/", 2, 2, .apply = divide},
    {"%", 2, 2, .apply = modulo},
    {"..", 2, 2, .apply = join},
    {"&", 2, 2, .apply = and_bits},
    {"|", 2, 2, .apply = or_bits},
    {"^", 2, 2, .apply = differing_bits},
    {"~", 1, 1, .apply = differing_bits},

    {"&&", 2, 2, .apply = both},
    {"||", 2, 2, .apply = either},
    {".x", 1, 1, .apply = take_x},
    {".y", 1, 1, .apply = take_y},
    {".z", 1, 1, .apply = take_z},
    {"[index]", 2, 2, .apply = take_item},
    {"[list]", 0, BOSK_MAX_NESTING, .apply = make_list},
    {0},
};
