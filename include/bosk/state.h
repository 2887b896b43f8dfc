/* How a type tells what is in its nodes' state, so that the state can be saved, hashed, and kept
 * through a reload. See docs/snapshots.md. */
#ifndef BOSK_STATE_H
#define BOSK_STATE_H

#include "bosk/value.h"

/** One node's run state or lasting state. */
typedef struct bosk_state {
    void *data;
    /** The node's parameters, with defaults for those that come from keys or expressions. */
    const bosk_value *params;
    uint32_t size;
    uint32_t child_count;
    /** It is 1 if the fields are being written. The describer may then work out what follows from
     * them, and should bring into range any that a damaged snapshot could make unsafe. */
    uint32_t is_loading;
} bosk_state;

/** A describer calls the functions below for each field, always in the same order. It is no hook,
 * and may not call the forest. Fields that are added at the end are zero when an older snapshot is
 * loaded. */
typedef void bosk_describer(bosk_state *state);

enum {
    BOSK_FIELD_BOOL,
    BOSK_FIELD_8,     /**< An integer of 8 bits, signed or not. */
    BOSK_FIELD_32,    /**< An integer of 32 bits, signed or not. */
    BOSK_FIELD_64,    /**< An integer of 64 bits, signed or not. */
    BOSK_FIELD_COUNT, /**< A bosk_time or other int64_t that is 0 or more, and far from overflow. */
    BOSK_FIELD_FLOAT,
    BOSK_FIELD_DOUBLE,
    BOSK_FIELD_HANDLE, /**< A uint64_t that the host can remap, as it can a handle in a key. */
    BOSK_FIELD_KEY,    /**< A bosk_key, or 0. */
    BOSK_FIELD_BOARD,  /**< A bosk_board, which may be a tree; or 0. */
    /** A uint32_t: the child that is to run next. It follows that child through an edit, or moves
     * on if the child is removed. 0 stays 0. */
    BOSK_FIELD_CHILD
};

BOSK_API void bosk_field(bosk_state *state, uint32_t type, void *field);

/** Describes an array with a field for each child, which follows its child through an edit. A new
 * child gets `*fresh`, or with NULL zero. */
BOSK_API void bosk_child_fields(bosk_state *state, uint32_t type, void *array, const void *fresh);

/** A describer for state that holds no pointer, key or handle. It takes the bytes as they lie, so
 * snapshots are the same only between platforms that lay them out alike. */
BOSK_API void bosk_describe_bytes(bosk_state *state);

#endif
