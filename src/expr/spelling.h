/* Writes values in the syntax of expressions. */
#ifndef BOSK_SPELLING_H
#define BOSK_SPELLING_H

#include "base/memory.h"

/* Returns the expression that gives a value, which may be a draft's key or expression, or a list
 * with those among its items. Returns NULL without memory. */
const char *bosk_spell_as_expression(struct arena *arena, const bosk_value *value);

/* Returns the length that bosk_spell_as_expression() would give the value. */
size_t bosk_length_as_expression(const bosk_value *value);

#endif
