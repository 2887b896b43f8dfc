/* Reading text as a value, as the ports of BehaviorTree.CPP are read. An importer does this to a
 * literal at load, and parse() in an expression does it to what a key holds. */
#ifndef BOSK_PARSE_H
#define BOSK_PARSE_H

#include "base/names.h"

/* The names that the host has given values with bosk_define(). */
struct constants {
    struct owned_object owned;
    struct arena arena;
    struct names by_name;
    ARRAY(bosk_value) values;
};

/* Returns what bosk_define() was given for a name, or NULL. */
const bosk_value *bosk_constant_named(const struct environment *environment, const char *name,
                                      size_t length);

/* What a value is to be read as. With BOSK_NULL for a type, only decimal numerals change. */
struct parsed_type {
    bosk_value_type type;
    bosk_value_type item; /* The type of a list's items. */
};

/* Reads a type's name, such as "vector", "any" or "integer list". */
bool bosk_name_parsed_type(const bosk_value *name, struct parsed_type *type);

/* Gives a value a type, with its strings and lists in the arena. Null stays null, and empty text
 * becomes null unless text will do. With BOSK_WRONG_TYPE the value is left as it was. */
bosk_status bosk_parse_value(struct arena *arena, bosk_value *value, struct parsed_type type);

/* Returns a number if all the text is a decimal numeral, or else the text. */
bosk_value bosk_number_or_text(bosk_value text);

#endif
