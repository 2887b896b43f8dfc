/* The functions that expressions can call by name. */
#include "expr/functions.h"

#include "base/number.h"
#include "base/parse.h"
#include "base/values.h"
#include "bosk/targeting.h"
#include "expr/curve.h"

#include <math.h>

static bool all_numeric(const struct operands *operands) {
    for (uint32_t i = 0; i < operands->count; i++)
        if (!is_numeric(&operands->values[i]))
            return false;
    return true;
}

static bool distance(struct operands *operands) {
    const bosk_value *values = operands->values;
    if (all_numeric(operands))
        return bosk_give_number(operands, fabs(as_double(&values[0]) - as_double(&values[1])));
    bosk_value ends[2] = {values[0], values[1]};
    return bosk_convert(&ends[0], BOSK_VECTOR) && bosk_convert(&ends[1], BOSK_VECTOR) &&
           bosk_give_number(operands, vector_distance(&ends[0], &ends[1]));
}

static bool length(struct operands *operands) {
    const bosk_value *value = operands->values;
    const bosk_value origin = bosk_vector(0, 0, 0);
    if (value->type == BOSK_VECTOR)
        return bosk_give_number(operands, vector_distance(&origin, value));
    if (value->type == BOSK_STRING)
        return give_integer(operands, (int64_t)bosk_count_characters(value->string, value->length));
    return value->type == BOSK_LIST && give_integer(operands, value->length);
}

static bool pick(struct operands *operands, enum ordering better) {
    const bosk_value *best = operands->values;
    for (uint32_t i = 1; i < operands->count; i++)
        if (bosk_compare(&operands->values[i], best) == better)
            best = &operands->values[i];
    return all_numeric(operands) && give(operands, *best);
}

static bool least(struct operands *operands) {
    return pick(operands, IS_LESS);
}

static bool most(struct operands *operands) {
    return pick(operands, IS_GREATER);
}

static bool clamp(struct operands *operands) {
    const bosk_value *values = operands->values;
    if (!all_numeric(operands))
        return false;
    if (bosk_compare(&values[1], &values[2]) == IS_GREATER) {
        bosk_append(&operands->evaluation->problem, "clamp's low end is above its high end");
        return false;
    }
    if (bosk_compare(&values[0], &values[1]) == IS_LESS)
        return give(operands, values[1]);
    return give(operands, values[bosk_compare(&values[0], &values[2]) == IS_GREATER ? 2 : 0]);
}

static bool absolute(struct operands *operands) {
    const bosk_value *value = operands->values;
    if (is_whole(value) && value->integer != INT64_MIN)
        return give_integer(operands, value->integer < 0 ? -value->integer : value->integer);
    return is_numeric(value) && bosk_give_number(operands, fabs(as_double(value)));
}

static bool round_down(struct operands *operands) {
    if (operands->values->type != BOSK_NUMBER)
        return all_numeric(operands);
    double whole = floor(operands->values->number);
    return is_exact_integer(whole) ? give_integer(operands, (int64_t)whole)
                                   : bosk_give_number(operands, whole);
}

static bool square_root(struct operands *operands) {
    return all_numeric(operands) && bosk_give_number(operands, sqrt(as_double(operands->values)));
}

static bool make_vector(struct operands *operands) {
    const bosk_value *values = operands->values;
    if (!all_numeric(operands))
        return false;
    const double axes[3] = {as_double(&values[0]), as_double(&values[1]), as_double(&values[2])};
    return bosk_give_vector(operands, axes);
}

static bool draw(struct operands *operands) {
    if (!all_numeric(operands))
        return false;
    double low = operands->count == 2 ? as_double(&operands->values[0]) : 0;
    double high = operands->count > 0 ? as_double(&operands->values[operands->count - 1]) : 1;
    double fraction = next_fraction(operands->evaluation->random);
    return bosk_give_number(operands, low + (high - low) * fraction);
}

static bool tree_time(struct operands *operands) {
    return bosk_give_number(operands, (double)operands->evaluation->now / (double)BOSK_SECOND);
}

static bool spell(struct operands *operands) {
    if (operands->values->type == BOSK_STRING)
        return true;
    struct text text = {0};
    if (!bosk_spell_whole(operands, operands->values, &text))
        return false;
    const char *copy = bosk_arena_bytes(&operands->evaluation->scratch, text.bytes, text.length);
    if (!copy)
        bosk_append(&operands->evaluation->problem, "out of memory");
    return copy && give(operands, bosk_string_of(copy, text.length));
}

static bool make_numeric(bosk_value *value) {
    return is_numeric(value) || bosk_convert(value, BOSK_INTEGER) ||
           bosk_convert(value, BOSK_NUMBER);
}

static bool fall_back(struct operands *operands) {
    return operands->count == 2 && give(operands, operands->values[1]);
}

static bool read_number(struct operands *operands) {
    return make_numeric(operands->values) || fall_back(operands);
}

static bool read_integer(struct operands *operands) {
    bosk_value value = operands->values[0];
    if (!make_numeric(&value))
        return fall_back(operands);
    if (is_whole(&value))
        return give_integer(operands, value.integer);
    value.number = trunc(value.number);
    return bosk_convert(&value, BOSK_INTEGER) ? give(operands, value) : fall_back(operands);
}

static bool read_truth(struct operands *operands) {
    bosk_value *value = operands->values;
    if (value->type == BOSK_STRING && !bosk_convert(value, BOSK_BOOLEAN))
        make_numeric(value);
    return give(operands, bosk_boolean(bosk_is_true(value) != 0));
}

static bool parse(struct operands *operands) {
    struct evaluation *evaluation = operands->evaluation;
    bosk_value *values = operands->values;
    struct parsed_type type;
    if (!bosk_name_parsed_type(&values[1], &type)) {
        bosk_append(&evaluation->problem, "%s names no type", bosk_describe(&values[1]).bytes);
        return false;
    }
    const bosk_status status = bosk_parse_value(&evaluation->scratch, values, type);
    if (status == BOSK_WRONG_TYPE && operands->count == 3)
        return give(operands, values[2]);
    if (status == BOSK_WRONG_TYPE)
        bosk_append(&evaluation->problem, "%s cannot be read as the type '%.*s'",
                    bosk_describe(values).bytes, (int)values[1].length, values[1].string);
    else if (status != BOSK_OK)
        bosk_append(&evaluation->problem, "out of memory");
    return status == BOSK_OK;
}

bool bosk_only_parses_key(const struct bosk_expression *expression, bosk_value_type wanted) {
    const struct instruction *code = expression->code;
    struct parsed_type type;
    return expression->count == 3 && code[0].opcode == CODE_LOAD &&
           code[1].opcode == CODE_CONSTANT && code[2].opcode == CODE_CALL &&
           code[2].function->apply == parse && bosk_name_parsed_type(code[1].constant, &type) &&
           type.type == wanted && type.item == BOSK_NULL;
}

static bool are_same(struct operands *operands) {
    const bosk_value *values = operands->values;
    const bool are_alike = (values[0].type == BOSK_STRING) == (values[1].type == BOSK_STRING);
    return give(operands, bosk_boolean(are_alike && bosk_equal(&values[0], &values[1])));
}

static bool count_items(struct operands *operands) {
    const bosk_value *value = operands->values;
    return give_integer(operands, value->type == BOSK_LIST ? value->length : 0);
}

static bool holds(struct operands *operands) {
    const bosk_value *list = operands->values;
    bool found = false;
    for (uint32_t i = 0; list->type == BOSK_LIST && i < list->length && !found; i++)
        found = bosk_equal(&list->items[i], &operands->values[1]);
    return list->type == BOSK_LIST && give(operands, bosk_boolean(found));
}

static bool follow_curve(struct operands *operands) {
    struct curve curve;
    if (!is_numeric(operands->values))
        return false;
    const char *problem = bosk_read_curve(&operands->values[1], &curve);
    if (problem)
        bosk_append(&operands->evaluation->problem, "%s", problem);
    return !problem && bosk_give_number(operands, curve_at(&curve, as_double(operands->values)));
}

static bool has_candidate(struct evaluation *evaluation) {
    if (!evaluation->candidate)
        bosk_append(&evaluation->problem, NO_CANDIDATE);
    return evaluation->candidate != NULL;
}

static bool candidate(struct operands *operands) {
    struct evaluation *evaluation = operands->evaluation;
    return has_candidate(evaluation) && give(operands, evaluation->candidate->value);
}

static bool candidate_distance(struct operands *operands) {
    struct evaluation *evaluation = operands->evaluation;
    return has_candidate(evaluation) && bosk_give_number(operands, evaluation->candidate->distance);
}

const struct function bosk_functions[] = {
    {"abs", 1, 1, .apply = absolute},
    {"candidate", 0, 0, .drifts = true, .needs_candidate = true, .apply = candidate},
    {"candidate_distance", 0, 0, .drifts = true, .needs_candidate = true,
     .apply = candidate_distance},
    {"clamp", 3, 3, .apply = clamp},
    {"contains", 2, 2, .apply = holds},
    {"count", 1, 1, .apply = count_items},
    {"curve", 2, 2, .apply = follow_curve},
    {"distance", 2, 2, .apply = distance},
    {"floor", 1, 1, .apply = round_down},
    {"integer", 1, 2, .apply = read_integer},
    {"length", 1, 1, .apply = length},
    {"max", 2, BOSK_MAX_NESTING, .apply = most},
    {"min", 2, BOSK_MAX_NESTING, .apply = least},
    {"number", 1, 2, .apply = read_number},
    {"parse", 2, 3, .apply = parse},
    {"random", 0, 2, .drifts = true, .apply = draw},
    {"same", 2, 2, .apply = are_same},
    {"sqrt", 1, 1, .apply = square_root},
    {"text", 1, 1, .apply = spell},
    {"time", 0, 0, .drifts = true, .apply = tree_time},
    {"truth", 1, 1, .apply = read_truth},
    {"vector", 3, 3, .apply = make_vector},
    {0},
};
