/* Properties: names that a tree reads like keys, but whose values come straight from its agent,
 * which is the tree's user pointer. See docs/properties.md. */
#ifndef BOSK_PROPERTIES_H
#define BOSK_PROPERTIES_H

#include "bosk/hooks.h"

#include <stddef.h>

/** The C type of an agent's field. */
enum {
    BOSK_NO_FIELD,
    BOSK_AS_BOOL, /**< One byte, which is true unless it is 0. */
    BOSK_AS_INT8,
    BOSK_AS_UINT8,
    BOSK_AS_INT16,
    BOSK_AS_UINT16,
    BOSK_AS_INT32,
    BOSK_AS_UINT32,
    BOSK_AS_INT64,
    BOSK_AS_FLOAT,
    BOSK_AS_DOUBLE,
    BOSK_AS_STRING, /**< A pointer to UTF-8 text that ends in a NUL. NULL reads as null. */
    BOSK_AS_VECTOR, /**< Three floats. */
    BOSK_AS_HANDLE  /**< A uint64_t. */
};

/** Returns a property's value, which may be null. A getter can be called at any point in its tree's
 * turn, so it must change nothing and must not call the forest. A string or a list must last until
 * the next hook is called. */
typedef bosk_value bosk_getter(void *agent, void *data);

/** A property has exactly one of `field`, `get` and `pulled`. */
typedef struct bosk_property_def {
    const char *name;
    uint32_t field;  /**< A BOSK_AS_ constant. */
    uint32_t offset; /**< Where the field is in the agent, as offsetof() gives it. */
    const char *description;
    /** The members of an enum, separated by '|'. An integer then reads as the member at that
     * position, from 0, or as null if there is none. */
    const char *choices;
    bosk_getter *get;
    void *data; /**< The getter is given this pointer. */
    /** The type of the values, where BOSK_NULL allows any. A field or `choices` implies it. */
    bosk_value_type type;
    /** The property can be read for different trees at once. A field always can. */
    uint32_t thread_safe;
    uint32_t pulled; /**< A pull host gives the values: see bosk_give_properties(). */
} bosk_property_def;

/** Offers a property to the trees that are loaded from now on. The definition is copied. A name can
 * be registered only once. */
BOSK_API bosk_status bosk_register_property(bosk_forest *forest, const bosk_property_def *def);

/** Returns a property's definition, or NULL past the last. Indices count from 0 in the order of
 * registration. */
BOSK_API const bosk_property_def *bosk_get_property(const bosk_forest *forest, uint32_t index);

#endif
