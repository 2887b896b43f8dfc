/* A node's state as a list of plain numbers, by way of its type's describer. */
#ifndef BOSK_FIELDS_H
#define BOSK_FIELDS_H

#include "runtime/match.h"
#include "runtime/tree_data.h"

struct field {
    uint64_t bits; /* A float's are those of the same double. */
    uint8_t type;  /* BOSK_FIELD_..., plus OF_CHILD for each item of an array. */
};

enum {
    OF_CHILD = 0x10
};

typedef ARRAY(struct field) field_list;

enum state_kind {
    RUN_STATE,
    LASTING_STATE
};

static inline uint32_t size_of_state(const struct node *node, enum state_kind kind) {
    return kind == RUN_STATE ? node->run_state_size : node->type->def.lasting_state_size;
}

static inline uint32_t offset_of_state(const struct node *node, enum state_kind kind) {
    return kind == RUN_STATE ? node->run_state : node->lasting_state;
}

static inline bosk_describer *describer_of(const struct node *node, enum state_kind kind) {
    return kind == RUN_STATE ? node->type->def.describe_run : node->type->def.describe_lasting;
}

static inline bool is_described(const struct node *node, enum state_kind kind) {
    return size_of_state(node, kind) > 0 && describer_of(node, kind);
}

/* Whether a node has state of this kind that only its own hooks understand. */
static inline bool is_opaque(const struct node *node, enum state_kind kind) {
    return size_of_state(node, kind) > 0 && !describer_of(node, kind);
}

/* Lists a node's fields, in place of what the list held. */
bosk_status bosk_get_fields(struct environment *environment, const struct tree *tree,
                            const struct node *node, enum state_kind kind, field_list *fields);

/* Gives a node the fields of the old one that it stands for. */
bosk_status bosk_set_fields(const struct matching *matching, uint32_t old, struct tree *tree,
                            const struct node *node, enum state_kind kind,
                            const field_list *fields);

#endif
