/* Checks the parameters that a type declares, and fits values to them. */
#include "types/parameter.h"

#include "base/values.h"
#include "keys/enums.h"

#include <math.h>

const char *bosk_param_type_name(bosk_value_type type) {
    static const char *const names[] = {"choice", "key", "signal", "expression"};
    if (type >= BOSK_CHOICE && type <= BOSK_EXPRESSION)
        return names[type - BOSK_CHOICE];
    return type == BOSK_ANY ? "any" : bosk_value_type_name(type);
}

/* Fills in what the host may leave out of a default. */
static void complete_default(bosk_param_def *param) {
    bosk_value *value = &param->default_value;
    bool names_nothing = is_text_param(param) && !value->string;
    if (names_nothing && !(param->flags & BOSK_REQUIRED))
        param->flags |= BOSK_OPTIONAL;
    if (value->type == BOSK_NULL && !(param->flags & BOSK_OPTIONAL))
        value->type = is_text_param(param)         ? BOSK_STRING
                      : param->type == BOSK_CHOICE ? BOSK_INTEGER
                                                   : param->type;
    if (value->type == BOSK_STRING && value->string && value->length == 0)
        value->length = (uint32_t)strlen(value->string);
}

bool bosk_keep_param(struct arena *arena, bosk_param_def *param, struct text *problem) {
    if (!param->name || !*param->name) {
        bosk_append(problem, "a parameter has no name");
        return true;
    }
    complete_default(param);
    bosk_value *value = &param->default_value;
    const char *cause = NULL;
    if (param->type > BOSK_EXPRESSION)
        cause = "its type is unknown";
    else if (param->type == BOSK_CHOICE && (!param->choices || !*param->choices))
        cause = "it has no choices";
    else if (param->flags & BOSK_OUTPUT && param->type != BOSK_KEY &&
             param->type != BOSK_EXPRESSION)
        cause = "an output names a key, so its type is BOSK_KEY";
    else if (param->holds > BOSK_LIST ||
             (param->holds && param->type != BOSK_KEY && param->type != BOSK_SIGNAL))
        cause = "`holds` is the type of the value in a key or a signal";
    else if (value->type == BOSK_NUMBER && fpclassify(value->number) == FP_SUBNORMAL)
        cause = "its default was given as .integer, but must be .number";
    else if (bosk_value_problem(value))
        cause = "its default is not a valid value";
    else if (param->type != BOSK_CHOICE || value->type != BOSK_INTEGER)
        cause = bosk_fit_param(param, value) ? NULL : "its default does not fit it";
    if (cause) {
        bosk_append(problem, "parameter %s: %s", QUOTE(param->name), cause);
        return true;
    }
    param->name = bosk_arena_string(arena, param->name);
    param->description = bosk_arena_string(arena, param->description);
    param->choices = bosk_arena_string(arena, param->choices);
    return param->name && param->description && param->choices && bosk_keep_value(arena, value);
}

uint32_t bosk_find_param(const bosk_param_def *params, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(params[i].name, name) == 0)
            return i;
    return BOSK_NONE;
}

static bool fit_choice(const char *choices, bosk_value *value) {
    bosk_value word;
    for (int64_t position = 0; next_member(&choices, &word); position++) {
        if (word.length > 0 && bosk_identical(&word, value)) {
            *value = bosk_integer(position);
            return true;
        }
    }
    return false;
}

bool bosk_fit_param(const bosk_param_def *param, bosk_value *value) {
    if (param->type == BOSK_ANY || (value->type == BOSK_NULL && param->flags & BOSK_OPTIONAL))
        return true;
    if (param->type == BOSK_CHOICE)
        return fit_choice(param->choices, value);
    if (is_text_param(param)) /* A constant is an expression too. */
        return value->type == BOSK_STRING || param->type == BOSK_EXPRESSION;
    bosk_value fitted = *value;
    if (fitted.type != param->type && !bosk_convert(&fitted, param->type))
        return false;
    if (!fits_as_it_is(param, &fitted))
        return false;
    *value = fitted;
    return true;
}

void bosk_explain_misfit(const bosk_param_def *param, const bosk_value *value,
                         struct text *problem) {
    bosk_append(problem, "it must be ");
    if (param->type == BOSK_CHOICE)
        bosk_append(problem, "one of %s", param->choices);
    else if (is_text_param(param))
        bosk_append(problem, "the name of a %s", bosk_param_type_name(param->type));
    else
        bosk_append(problem, "%s%s", bosk_a_value_type(param->type),
                    param->flags & BOSK_NOT_NEGATIVE ? " of 0 or more" : "");
    bosk_append(problem, ", not %s", bosk_describe(value).bytes);
    if (param->type == BOSK_INTEGER && value->type == BOSK_NUMBER && fabs(value->number) >= 0x1p53)
        bosk_append(problem, "; write an integer this large in quotes, so that it is not rounded");
}
