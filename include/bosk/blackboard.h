/* Blackboards and signals. See docs/blackboards.md. */
#ifndef BOSK_BLACKBOARD_H
#define BOSK_BLACKBOARD_H

#include "bosk/hooks.h"

/** Any blackboard: BOSK_FOREST_BOARD, one from bosk_board_create(), or a tree's handle. */
typedef uint64_t bosk_board;
#define BOSK_FOREST_BOARD (UINT64_MAX - 1)

/** Returns the handle for a name, good on every blackboard for the forest's life; or 0, with an
 * error. Seen from a tree, "forest.alarm" is on the forest's board and "board.alarm" on the
 * attached one. Seen from a node, "@alarm" is the tree's even inside a subtree, and "node.alarm" is
 * its own. */
BOSK_API bosk_key bosk_key_named(bosk_forest *forest, const char *name);

/** Spells a key as bosk_key_named() reads it. The text is lent for the forest's life, and is "" for
 * no key. */
BOSK_API const char *bosk_key_name(const bosk_forest *forest, bosk_key key);

/* Shared boards */

BOSK_API bosk_status bosk_board_create(bosk_forest *forest, bosk_board *board);

/** Detaches the board's trees and frees it. */
BOSK_API bosk_status bosk_board_destroy(bosk_forest *forest, bosk_board board);

/** Attaches a tree to a board, which then holds the tree's board keys. With 0 the tree keeps those
 * keys itself, starting from their defaults. */
BOSK_API bosk_status bosk_attach(bosk_forest *forest, bosk_tree tree, bosk_board board);

/* Keys. An unset key is null, and setting a key to null removes it. A string or list that is got
 * is lent until its key next changes. */

BOSK_API bosk_status bosk_get(bosk_forest *forest, bosk_board board, bosk_key key,
                              bosk_value *value);

/** A key that was declared with a type refuses any value that cannot be converted to it. */
BOSK_API bosk_status bosk_set(bosk_forest *forest, bosk_board board, bosk_key key,
                              const bosk_value *value);

BOSK_API bosk_status bosk_get_named(bosk_forest *forest, bosk_board board, const char *name,
                                    bosk_value *value);
BOSK_API bosk_status bosk_set_named(bosk_forest *forest, bosk_board board, const char *name,
                                    const bosk_value *value);

/** Gets a value of this type, or returns BOSK_NOT_SET or BOSK_WRONG_TYPE and a zero value.
 * Integers and whole numbers stand in for each other. */
BOSK_API bosk_status bosk_get_as(bosk_forest *forest, bosk_board board, bosk_key key,
                                 bosk_value_type type, bosk_value *value);

/** Returns the status that bosk_set() would, without setting the key. */
BOSK_API bosk_status bosk_can_set(bosk_forest *forest, bosk_board board, bosk_key key,
                                  const bosk_value *value);

/** Returns 1 if the key is set, and 0 if it is not or a handle is stale. */
BOSK_API uint32_t bosk_has(bosk_forest *forest, bosk_board board, bosk_key key);

BOSK_API bosk_status bosk_remove(bosk_forest *forest, bosk_board board, bosk_key key);

/** Removes every key of a shared board. A tree's keys become as they were at its spawn: they have
 * the defaults and constants of its file, and count as never written. Its shared boards stay as
 * they are. */
BOSK_API bosk_status bosk_clear(bosk_forest *forest, bosk_board board);

/** Counts the keys that are set, and stores the first `capacity`. For a tree these are the keys
 * that it holds itself, less the private ones of subtrees and nodes. */
BOSK_API bosk_status bosk_list_keys(bosk_forest *forest, bosk_board board, bosk_key *keys,
                                    uint32_t capacity, uint32_t *count);

/* The functions for hooks see keys as the node does, through the mappings of any subtree that it is
 * in. */

/** Returns a key's value, which is lent until the key next changes. */
BOSK_API const bosk_value *bosk_read(const bosk_context *context, bosk_key key);

/** Writes a key and returns success. If the key refuses the value it reports a fault, and returns
 * error. */
BOSK_API bosk_answer bosk_write(bosk_context *context, bosk_key key, const bosk_value *value);

/** Returns a number that changes with every write to the key, even of the value that it already
 * has. */
BOSK_API uint32_t bosk_write_count(const bosk_context *context, bosk_key key);

/** Writes to the key that a BOSK_KEY parameter names, if it names one. */
static inline bosk_answer bosk_output(bosk_context *context, uint32_t param,
                                      const bosk_value *value) {
    bosk_key key = context->params[param].key;
    return key ? bosk_write(context, key, value) : (bosk_answer)BOSK_SUCCESS;
}

/** Evaluates a BOSK_EXPRESSION parameter and returns its truth as success or failure, or reports a
 * fault and returns error. `value` may be NULL, and is lent until the hook returns. */
BOSK_API bosk_answer bosk_evaluate(bosk_context *context, uint32_t param, bosk_value *value);

/** Returns the board that holds a key now, for a node that must come back to the same one later.
 * Changes `*key` to how that board knows it. */
BOSK_API bosk_board bosk_locate(const bosk_context *context, bosk_key *key);

/* Typed calls */

/* A setter fills its value in parts, as copying one that has just been made stalls the processor.
 */
#define BOSK_ACCESSORS(name, c_type, value_type) \
    static inline bosk_status bosk_get_##name(bosk_forest *forest, bosk_board board, bosk_key key, \
                                              c_type(*result)) { \
        bosk_value value; \
        bosk_status status = bosk_get_as(forest, board, key, value_type, &value); \
        *result = (c_type)value.name; \
        return status; \
    } \
    static inline bosk_status bosk_set_##name(bosk_forest *forest, bosk_board board, bosk_key key, \
                                              c_type given) { \
        const bosk_value made = bosk_##name(given); \
        bosk_value value; \
        memset(&value, 0, sizeof value); \
        value.type = made.type; \
        value.length = made.length; \
        value.name = made.name; \
        return bosk_set(forest, board, key, &value); \
    } \
    static inline bosk_answer bosk_write_##name(bosk_context *context, bosk_key key, \
                                                c_type given) { \
        const bosk_value value = bosk_##name(given); \
        return bosk_write(context, key, &value); \
    }

/* bosk_get_number(forest, board, key, &number), bosk_set_number(forest, board, key, 1.5), and
 * for a hook to return, bosk_write_number(context, key, 1.5); and so on for each type. */
BOSK_ACCESSORS(boolean, int, BOSK_BOOLEAN)
BOSK_ACCESSORS(integer, int64_t, BOSK_INTEGER)
BOSK_ACCESSORS(number, double, BOSK_NUMBER)
BOSK_ACCESSORS(string, const char *, BOSK_STRING)
BOSK_ACCESSORS(handle, uint64_t, BOSK_HANDLE)

/* Signals */

/** Sends a signal, named by a key, to one tree, a board's trees or with BOSK_FOREST_BOARD all
 * trees. `value` may be NULL. From inside a hook it is queued in order with commands. */
BOSK_API bosk_status bosk_signal(bosk_forest *forest, bosk_board to, bosk_key signal,
                                 const bosk_value *value);

/** Takes the oldest signal of this name from the tree's queue and returns 1, or returns 0. Its
 * value is lent until the hook returns. */
BOSK_API uint32_t bosk_take_signal(bosk_context *context, bosk_key signal, bosk_value *value);

/** Reads a signal that the node watches but does not queue, and takes nothing from other nodes.
 * Returns a count that rises when the signal comes while the node is suspended. `value` gets the
 * latest value, which is lent until the hook returns. */
BOSK_API uint64_t bosk_latest_signal(const bosk_context *context, bosk_key signal,
                                     bosk_value *value);

#endif
