/* The functions and operators of expressions. */
#ifndef BOSK_FUNCTIONS_H
#define BOSK_FUNCTIONS_H

#include "expr/expression.h"

#include <math.h>

struct operands {
    struct evaluation *evaluation;
    /* The operands. The result replaces the first, and has room even if there are none. */
    bosk_value *values;
    uint32_t count;
};

struct function {
    const char *name;
    uint8_t least, most; /* The bounds on the number of arguments. */
    bool drifts;
    bool needs_candidate; /* The function has a value only in a child of `find_best`. */
    /* Returns false if it has no result for these operands, and may say why in the evaluation. */
    bool (*apply)(struct operands *operands);
};

#define NO_CANDIDATE "there is a candidate only in \"filter_by\" and \"score_by\""

/* Both lists end with an entry that has no name. */
extern const struct function bosk_functions[];
extern const struct function bosk_operators[];

/* Returns whether a value is an integer or a boolean, which counts as 0 or 1. */
static inline bool is_whole(const bosk_value *value) {
    return value->type == BOSK_INTEGER || value->type == BOSK_BOOLEAN;
}

static inline bool is_numeric(const bosk_value *value) {
    return is_whole(value) || value->type == BOSK_NUMBER;
}

static inline double vector_distance(const bosk_value *from, const bosk_value *to) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double difference = (double)to->vector[axis] - from->vector[axis];
        sum += difference * difference;
    }
    return sqrt(sum);
}

/* Writes a boolean in place, as give_integer() does an integer. Building a value and then copying
 * it whole would stall the processor. */
static inline void put_boolean(bosk_value *value, bool truth) {
    value->type = BOSK_BOOLEAN;
    value->length = 0;
    value->boolean = truth;
}

static inline bool give_integer(struct operands *operands, int64_t integer) {
    operands->values->type = BOSK_INTEGER;
    operands->values->length = 0;
    operands->values->integer = integer;
    return true;
}

static inline bool give(struct operands *operands, bosk_value result) {
    operands->values[0] = result;
    return true;
}

/* Returns whether an expression is parse() of one key, to this type. */
bool bosk_only_parses_key(const struct bosk_expression *expression, bosk_value_type wanted);

/* Spells a value as text. Returns false, with the problem, if the text would be cut short. */
bool bosk_spell_whole(struct operands *operands, const bosk_value *value, struct text *text);

/* Gives a number as the result. Returns false for NaN, which no operation may give. */
bool bosk_give_number(struct operands *operands, double number);
bool bosk_give_vector(struct operands *operands, const double axes[3]);

#endif
