/* A node's state as a list of plain numbers, by way of its type's describer. */
#ifndef BOSK_FIELDS_H
#define BOSK_FIELDS_H

#include "runtime/match.h"

struct field {
    uint64_t bits; /* A float's are those of the same double. */
    uint8_t type;  /* BOSK_FIELD_..., plus OF_CHILD for each item of an array. */
};

enum {
    OF_CHILD = 0x10
};

typedef ARRAY(struct field) field_list;

/* Lists the fields in `data`, in place of what the list held. */
bosk_status bosk_get_fields(struct environment *environment, bosk_describer *describer,
                            const struct node *node, const void *data, field_list *fields);

/* Gives the counterpart of an old node that node's fields. Returns false if they are not of the
 * types that it has, or are out of their range. */
bool bosk_set_fields(const struct matching *matching, uint32_t old, bosk_describer *describer,
                     void *data, const field_list *fields);

#endif
