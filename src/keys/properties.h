/* A property is read like a key, but its value is in the agent, and nothing is told of a change. */
#ifndef BOSK_KEYS_PROPERTIES_H
#define BOSK_KEYS_PROPERTIES_H

#include "base/names.h"
#include "bosk/properties.h"
#include "keys/store.h"

struct property {
    bosk_property_def def; /* A deep copy, with the type filled in. */
    uint32_t index;
    uint32_t member_count;
    const bosk_value *members; /* The strings of an enum, or NULL. */
    /* The property's slots lead to this entry, so whatever looks for a cell finds an unset one. */
    struct entry blank;
};

struct property_table {
    ARRAY(struct property *) list;
    struct names by_name;
    /* A tool sets this, to register a property that a tree declares and nobody has offered. */
    bosk_status (*stand_in)(void *user, bosk_property_def declared, const bosk_value *first_value);
    void *stand_in_user;
};

/* What a pull host has given for one property. */
struct given_value {
    struct cell cell;
    bool is_problem; /* The cell holds the reason why there is no value. */
};

/* Where one thread finds the values of properties. */
struct agent_view {
    void *agent;
    const void *tree;     /* The tree whose agent that is. */
    const void *given_to; /* The tree that the pull host has given values for, or NULL. */
    ARRAY(struct given_value) given; /* The values are in the order of the property table. */
};

static inline struct property *property_named(const struct property_table *table,
                                              const char *name) {
    const uint32_t index = bosk_names_find(&table->by_name, name);
    return index == BOSK_NONE ? NULL : table->list.items[index];
}

/* Reads a property as the host keeps it, so an enum may be an integer. Returns false with the cause
 * in `problem`, which may be NULL. */
bool bosk_read_raw_property(const struct agent_view *view, const struct property *property,
                            bosk_value *value, struct text *problem);
/* Reads a property as a tree sees it. A string or a list is only lent. */
bool bosk_read_property(const struct agent_view *view, const struct property *property,
                        bosk_value *value, struct text *problem);

/* Returns the position of a string among an enum's members, or BOSK_NONE. */
uint32_t bosk_position_of_member(const struct property *property, const bosk_value *value);

#endif
