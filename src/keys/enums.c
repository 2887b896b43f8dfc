/* Tells whether a value fits a declared type or enum, and if not, what it might have meant. */
#include "keys/enums.h"

#include "base/values.h"

enum {
    LONGEST_LISTING = 200 /* Bytes of members in a message. */
};

bool bosk_is_member(const char *choices, const bosk_value *value) {
    for (bosk_value member; value->type == BOSK_STRING && next_member(&choices, &member);)
        if (member.length == value->length && bosk_identical(&member, value))
            return true;
    return false;
}

void bosk_explain_non_member(const char *choices, const bosk_value *value, struct text *problem) {
    struct text wanted = {0};
    if (value->type == BOSK_STRING)
        bosk_spell(&wanted, value);
    struct suggestion suggestion = {.wanted = wanted.bytes};
    const char *start = choices;
    bosk_append(problem, "must be one of ");
    for (bosk_value member; next_member(&choices, &member);) {
        bosk_consider(&suggestion, member.string, member.length);
        const char *comma = member.string == start ? "" : ", ";
        if (member.string + member.length - start <= LONGEST_LISTING)
            bosk_append(problem, "%s%.*s", comma, (int)member.length, member.string);
        else if (member.string - start <= LONGEST_LISTING + 1)
            bosk_append(problem, "%s...", comma);
    }
    bosk_append(problem, ", not %s%s", bosk_describe(value).bytes, suggestion.phrase);
}

bosk_status bosk_refuse_non_member(struct environment *environment, const char *key,
                                   const char *choices, const bosk_value *value) {
    struct text problem = {0};
    bosk_explain_non_member(choices, value, &problem);
    return bosk_fail(environment, BOSK_WRONG_TYPE, "key %s %s", QUOTE(key), problem.bytes);
}

bool bosk_fit_declared(uint8_t type, const char *choices, bosk_value *value, struct text *problem) {
    if (!type || value->type == BOSK_NULL)
        return true;
    if (!suits_enum(choices, value)) {
        bosk_append(problem, "it ");
        bosk_explain_non_member(choices, value, problem);
        return false;
    }
    if (bosk_convert(value, type))
        return true;
    bosk_append(problem, "it must be %s, not %s", bosk_a_value_type(type),
                bosk_describe(value).bytes);
    return false;
}
