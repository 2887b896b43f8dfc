/* An enum's value is a string, and its members are words that '|' separates. */
#ifndef BOSK_ENUMS_H
#define BOSK_ENUMS_H

#include "base/names.h"

/* Gives the member at `*rest` and moves past it, or returns false after the last. `*rest` starts as
 * all the members. */
static inline bool next_member(const char **rest, bosk_value *member) {
    if (!*rest)
        return false;
    *member = bosk_string_of(*rest, (uint32_t)strcspn(*rest, "|"));
    *rest = (*rest)[member->length] ? *rest + member->length + 1 : NULL;
    return true;
}

bool bosk_is_member(const char *choices, const bosk_value *value);

/* Appends "must be one of a, b, not ...", with any near member. */
void bosk_explain_non_member(const char *choices, const bosk_value *value, struct text *problem);

/* Converts a value to a declared type and returns true, or returns false with the problem. Null
 * fits any type. */
bool bosk_fit_declared(uint8_t type, const char *choices, bosk_value *value, struct text *problem);

#endif
