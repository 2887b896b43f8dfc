/* A node's state as a list of plain numbers, by way of its type's describer. */
#ifndef BOSK_FIELDS_H
#define BOSK_FIELDS_H

#include "state/match.h"
#include "tree/tree.h"

struct field {
    uint64_t bits; /* The field's bits. A float has those of the same double. */
    uint8_t type;  /* BOSK_FIELD_..., plus OF_CHILD for each item of an array. */
};

enum {
    OF_CHILD = 0x10
};

typedef ARRAY(struct field) field_list;

/* The fields of one node's run state or lasting state, within a list. */
struct field_range {
    uint32_t first, count;
};

/* Adds a node's fields to the end of a list. */
bosk_status bosk_get_fields(struct environment *environment, const struct tree *tree,
                            const struct node *node, enum state_kind kind, field_list *fields);

/* Gives a node the fields of the old one that it stands for. With no matching they are the node's
 * own, which cannot fail. */
bosk_status bosk_set_fields(const struct matching *matching, uint32_t old, struct tree *tree,
                            const struct node *node, enum state_kind kind, const field_list *fields,
                            struct field_range range);

#endif
