/* A slot is a key, or a signal, that a blueprint names. Its cell is found without a search. */
#ifndef BOSK_SLOT_H
#define BOSK_SLOT_H

#include "keys/names.h"
#include "keys/properties.h"

/* A node that is told when a slot's key changes or its signal arrives. */
struct watcher {
    const struct watcher *next;
    uint32_t node;
    const struct guard *guard; /* The guard that the node is, or NULL if the node only sleeps. */
};

struct slot {
    const struct watcher *watchers;
    uint32_t offset; /* Where the key's cell, or its board_link, lies in a tree's block. */
    uint8_t type;    /* The type that it was declared with, or BOSK_NULL. */
    bool is_read;    /* Some expression reads the key. */
    bool is_own;     /* The key has a cell in the tree's block, and is on no shared board. */
    bool is_passed;  /* The key's first value is what a subtree node passes. */

    bool is_queued;    /* The slot is a signal that is kept until some node takes it. */
    bool is_tested;    /* The slot is a signal that some expression asks about. */
    bool is_latched;   /* The slot is a signal that some node waits for without taking it. */
    bool keeps_latest; /* The slot is a signal that replaces any of its name that waits. */
    uint32_t index;    /* The slot's position among those of its blueprint. */
    bosk_key key;      /* The key has the scope that holds it, never SCOPE_NEAREST. */
    bosk_key known_as; /* The key as the host lists it, or 0 if it is private. */
    struct entry *forest_entry; /* The key's entry if it is on the forest's board, or else NULL. */
    bosk_value first_value;     /* The value that a new tree's key starts with, or null. */
    const char *choices;        /* The members of the enum that it was declared as, or NULL. */
    bosk_time lifetime;         /* For how long the signal waits to be taken, or 0 for no limit. */
    const char *name;
    const struct property *property; /* The property that the slot stands for, or NULL. */
    /* The next slot of the same blueprint. Those of properties have a list of their own. */
    struct slot *next;
};

/* What a tree has for each key in SCOPE_BOARD. */
struct board_link {
    struct cell own;     /* This cell holds the key while no board is attached. */
    struct entry *entry; /* The key's entry on the attached board, or NULL without a board. */
};

static inline bool is_shared(const struct slot *slot) {
    return scope_of(slot->key) == SCOPE_FOREST || scope_of(slot->key) == SCOPE_BOARD;
}

static inline const char *kind_of_slot(const struct slot *slot) {
    return slot->property ? "property" : "key";
}

/* The message for a write to a property, as a format that takes its name. */
#define PROPERTY_IS_READ_ONLY "%s is a property of the agent, which only the game can change"

static inline bool has_own_cell(const struct slot *slot) {
    return slot->is_own || scope_of(slot->key) == SCOPE_BOARD;
}

static inline struct cell *own_cell(const void *block, const struct slot *slot) {
    return (struct cell *)(void *)((char *)block + slot->offset);
}

static inline struct board_link *link_of(const void *block, const struct slot *slot) {
    return (struct board_link *)own_cell(block, slot);
}

/* Returns whether the slot has a cell that is to be carried to another block. A key that was
 * removed stays so there, but one that never had a value may get a default. */
static inline bool holds_something(const void *block, const struct slot *slot) {
    return has_own_cell(slot) && (own_cell(block, slot)->value.type || slot->first_value.type ||
                                  own_cell(block, slot)->writes);
}

/* Returns the shared entry that a key's slot stands for in this tree, or NULL. */
static inline struct entry *shared_entry(const void *block, const struct slot *slot) {
    if (slot->is_own)
        return NULL;
    return slot->forest_entry ? slot->forest_entry : link_of(block, slot)->entry;
}

static inline struct cell *cell_of(const void *block, const struct slot *slot) {
    struct entry *entry = shared_entry(block, slot);
    return entry ? &entry->cell : own_cell(block, slot);
}

/* Checks that a slot can stand for a key of a shared store, and gets the memory for that. */
bosk_status bosk_reserve_slot(struct environment *environment, struct store *store,
                              const struct slot *slot, struct entry **entry);
/* Gives a reserved key the slot's type and default. Returns whether that changed its value. */
bool bosk_declare_slot(struct environment *environment, struct store *store,
                       const struct slot *slot, struct entry **declared);

#endif
