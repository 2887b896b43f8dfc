/* Checking, copying, converting, comparing and describing values. */
#ifndef BOSK_VALUES_H
#define BOSK_VALUES_H

#include "base/memory.h"

/* Returns what is wrong with a value from the host, or NULL. The other functions here take only
 * valid values. */
const char *bosk_value_problem(const bosk_value *value);

/* Returns the bytes needed for what a value points to. */
size_t bosk_payload_size(const bosk_value *value);

/* Returns a copy of a value that points into `payload`, which has bosk_payload_size() bytes. */
bosk_value bosk_copy_value(const bosk_value *value, void *payload);

/* Makes a value point to a copy in the arena. */
bool bosk_keep_value(struct arena *arena, bosk_value *value);

/* Converts a boolean, an integer or a number to a double. */
static inline double as_double(const bosk_value *value) {
    return value->type == BOSK_NUMBER ? value->number : (double)value->integer;
}

static inline bool has_payload(const bosk_value *value) {
    return value->type == BOSK_STRING || value->type == BOSK_LIST;
}

/* Returns whether a draft's value is the text of a key or an expression. */
static inline bool is_bound(const bosk_value *value) {
    return value->type >= BOSK_FROM_KEY;
}

/* Returns whether two values have the same type and contents. */
bool bosk_identical(const bosk_value *left, const bosk_value *right);

enum ordering {
    IS_LESS,
    IS_SAME,
    IS_GREATER,
    IS_UNORDERED
};

static inline enum ordering order_of(double left, double right) {
    return left < right    ? IS_LESS
           : left > right  ? IS_GREATER
           : left == right ? IS_SAME
                           : IS_UNORDERED;
}

/* Numbers, with booleans and numerals among them, have an order, and so have strings. */
enum ordering bosk_compare(const bosk_value *left, const bosk_value *right);

/* Spells a value for people: a string as it is, [1, 2] for a list. */
void bosk_spell(struct text *text, const bosk_value *value);

/* A value as a message names it: `the string "fast"`, `1.5`, `a list`. */
struct description {
    char bytes[160];
};

struct description bosk_describe(const bosk_value *value);

/* Returns a type's name with its article, such as "an integer". */
const char *bosk_a_value_type(bosk_value_type type);

#endif
