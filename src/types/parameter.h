/* Declared parameters, and the values that fit them. */
#ifndef BOSK_PARAMETER_H
#define BOSK_PARAMETER_H

#include <math.h>

#include "base/memory.h"
#include "bosk/types.h"

/* Makes a declaration whole and points it to copies in the arena. Returns false without memory.
 * What is wrong with the declaration goes to `problem`. */
bool bosk_keep_param(struct arena *arena, bosk_param_def *param, struct text *problem);

/* Returns the position of a name among declarations, or BOSK_NONE. */
uint32_t bosk_find_param(const bosk_param_def *params, uint32_t count, const char *name);

/* Returns whether a parameter is written as a name or an expression, which the compiler has to
 * resolve. */
static inline bool is_text_param(const bosk_param_def *param) {
    return param->type > BOSK_CHOICE;
}

/* Returns the type of value that a file gives a parameter which is no name or expression. */
static inline bosk_value_type written_type_of(const bosk_param_def *param) {
    return param->type == BOSK_CHOICE ? BOSK_STRING : param->type;
}

/* Returns whether a parameter, which may be NULL, is required and is not met by empty text. */
static inline bool needs_more_than_empty_text(const bosk_param_def *param) {
    return param && param->flags & BOSK_REQUIRED && param->type != BOSK_STRING &&
           param->type != BOSK_ANY;
}

/* Whether a value is just what the parameter's hooks expect. */
static inline bool fits_as_it_is(const bosk_param_def *param, const bosk_value *value) {
    const bool may_be_negative = !(param->flags & BOSK_NOT_NEGATIVE);
    if (param->type != value->type)
        return param->type == BOSK_ANY;
    if (value->type == BOSK_NUMBER) /* NaN never fits. */
        return may_be_negative ? !isnan(value->number) : value->number >= 0;
    return value->type != BOSK_INTEGER || value->integer >= 0 || may_be_negative;
}

/* Converts a value to what the parameter's hooks expect, or returns false. */
bool bosk_fit_param(const bosk_param_def *param, bosk_value *value);

/* Says why a value did not fit. */
void bosk_explain_misfit(const bosk_param_def *param, const bosk_value *value,
                         struct text *problem);

#endif
