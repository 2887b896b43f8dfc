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

/* Returns whether a key that is declared with these members, or with none, may hold the value. */
static inline bool suits_enum(const char *choices, const bosk_value *value) {
    return !choices || value->type == BOSK_NULL || bosk_is_member(choices, value);
}

/* Fails with BOSK_WRONG_TYPE, and says what the key may hold in place of the value. */
bosk_status bosk_refuse_non_member(struct environment *environment, const char *key,
                                   const char *choices, const bosk_value *value);

/* Appends "must be one of a, b, not ...", with any near member. */
void bosk_explain_non_member(const char *choices, const bosk_value *value, struct text *problem);

/* Converts a value to a declared type and returns true, or returns false with the problem. Null
 * fits any type. */
bool bosk_fit_declared(uint8_t type, const char *choices, bosk_value *value, struct text *problem);

#endif
