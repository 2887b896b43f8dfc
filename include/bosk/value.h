/* Values: what parameters, keys and signals hold. */
#ifndef BOSK_VALUE_H
#define BOSK_VALUE_H

#include "bosk/base.h"

#include <string.h>

typedef uint32_t bosk_value_type;
enum {
    BOSK_NULL,
    BOSK_BOOLEAN,
    BOSK_INTEGER,
    BOSK_NUMBER,
    BOSK_STRING,
    BOSK_VECTOR,
    BOSK_HANDLE,
    BOSK_LIST
};

/** A view of a value. It owns nothing: a string or a list belongs to whoever handed it over. */
typedef struct bosk_value {
    bosk_value_type type;
    uint32_t length; /**< Bytes of a string, or items of a list. */
    union {
        int64_t boolean; /**< A boolean is 0 or 1. */
        int64_t integer;
        double number;
        const char *string; /**< A string that Bosk hands out also ends in a NUL. */
        float vector[3];
        uint64_t handle; /**< A handle means whatever the host wants. */
        const struct bosk_value *items;
        bosk_key key; /**< A parameter of type BOSK_KEY or BOSK_SIGNAL holds a key. */
        /** A parameter of type BOSK_EXPRESSION holds its compiled form. */
        const struct bosk_expression *expression;
    };
} bosk_value;

/** Returns the word for a type in files and messages, such as "integer". */
BOSK_API const char *bosk_value_type_name(bosk_value_type type);

/** Returns 0 for null, false, zero, and an empty string or list. Returns 1 for all else, any vector
 * included. */
BOSK_API uint32_t bosk_is_true(const bosk_value *value);

/** Returns 1 if two values are equal as `==` in an expression has it. */
BOSK_API uint32_t bosk_equal(const bosk_value *left, const bosk_value *right);

/** Gives a value another type if that loses nothing, as with 2.0 or "2" as an integer and [1, 2, 3]
 * as a vector, and returns 1. Otherwise leaves it alone and returns 0. */
BOSK_API uint32_t bosk_convert(bosk_value *value, bosk_value_type type);

static inline bosk_value bosk_null(void) {
    bosk_value made;
    memset(&made, 0, sizeof made);
    return made;
}

static inline bosk_value bosk_boolean(int truth) {
    bosk_value made = bosk_null();
    made.type = BOSK_BOOLEAN;
    made.boolean = truth != 0;
    return made;
}

static inline bosk_value bosk_integer(int64_t integer) {
    bosk_value made = bosk_null();
    made.type = BOSK_INTEGER;
    made.integer = integer;
    return made;
}

static inline bosk_value bosk_number(double number) {
    bosk_value made = bosk_null();
    made.type = BOSK_NUMBER;
    made.number = number;
    return made;
}

static inline bosk_value bosk_string_of(const char *bytes, uint32_t length) {
    bosk_value made = bosk_null();
    made.type = BOSK_STRING;
    made.length = length;
    made.string = bytes;
    return made;
}

static inline bosk_value bosk_string(const char *text) {
    return bosk_string_of(text, (uint32_t)strlen(text));
}

static inline bosk_value bosk_vector(float x, float y, float z) {
    bosk_value made = bosk_null();
    made.type = BOSK_VECTOR;
    made.vector[0] = x;
    made.vector[1] = y;
    made.vector[2] = z;
    return made;
}

static inline bosk_value bosk_handle(uint64_t handle) {
    bosk_value made = bosk_null();
    made.type = BOSK_HANDLE;
    made.handle = handle;
    return made;
}

static inline bosk_value bosk_list(const bosk_value *items, uint32_t count) {
    bosk_value made = bosk_null();
    made.type = BOSK_LIST;
    made.length = count;
    made.items = items;
    return made;
}

#endif
