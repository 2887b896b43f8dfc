/* The functions and operators of expressions. */
#ifndef BOSK_FUNCTIONS_H
#define BOSK_FUNCTIONS_H

#include "expr/expression.h"

struct operands {
    struct evaluation *evaluation;
    bosk_value
        *values; /* The result replaces the first. There is room for it even if there is none. */
    uint32_t count;
};

struct function {
    const char *name;
    uint8_t least, most; /* Arguments. */
    bool drifts;
    /* Returns false if it has no result for these operands, and may say why in the evaluation. */
    bool (*apply)(struct operands *operands);
};

/* Both lists end with one that has no name. */
extern const struct function bosk_functions[];
extern const struct function bosk_operators[];

/* Booleans count as 0 and 1. */
static inline bool is_whole(const bosk_value *value) {
    return value->type == BOSK_INTEGER || value->type == BOSK_BOOLEAN;
}

static inline bool is_numeric(const bosk_value *value) {
    return is_whole(value) || value->type == BOSK_NUMBER;
}

/* These write in place. Building a value and then copying it whole would stall the processor. */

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

/* Returns false, with the problem, if the text would be cut short. */
bool bosk_spell_whole(struct operands *operands, const bosk_value *value, struct text *text);

/* No expression ever gives NaN. */
bool bosk_give_number(struct operands *operands, double number);
bool bosk_give_vector(struct operands *operands, const double axes[3]);

#endif
