/* A child's weight, score or case stands on the child. Its parent's hooks get them all as a list.
 */
#ifndef BOSK_CHILD_VALUES_H
#define BOSK_CHILD_VALUES_H

#include "base/memory.h"
#include "bosk/types.h"

/* What becomes of a child that has no value. */
enum lack {
    LACK_MEANS_ONE,
    LACK_IS_WRONG,
    LACK_MEANS_DEFAULT /* The child is the default, so it must be the last, and has no item. */
};

struct child_value_kind {
    const char *name; /* The child's member, such as "weight". */
    const char *list; /* The parent's parameter, such as "weights". */
    enum lack lack;
};

/* Returns the kind of this name, or NULL. */
const struct child_value_kind *bosk_child_value_kind(const char *name);
/* Returns the kind for which a type has a list among its parameters, or NULL. */
const struct child_value_kind *bosk_child_value_kind_of(const bosk_type_def *def);
bool bosk_takes_child_values(const bosk_type_def *def, const struct child_value_kind *kind);

/* Gives the parameter for these items: their list, or if any of them is a key or an expression,
 * the expression that makes the list. Returns false without memory. */
bool bosk_join_child_values(struct arena *arena, const bosk_value *items, uint32_t count,
                            bosk_value *joined);

/* Gives the list of items that joins to exactly this parameter, or null if there is none. Returns
 * false without memory. */
bool bosk_split_child_values(struct arena *arena, const bosk_value *joined, bosk_value *items);

#endif
