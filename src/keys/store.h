/* Where keys keep their values: cells, and stores of cells for keys that have no slot. */
#ifndef BOSK_STORE_H
#define BOSK_STORE_H

#include "base/map.h"

struct cell {
    /* The value's string or list is in `storage`, or for a default in the blueprint. */
    bosk_value value;
    /* The storage is kept whatever the cell holds next, so that steady play allocates nothing. */
    struct storage *storage;
    uint32_t writes; /* This counts the writes to the cell, and wraps around. */
};

/* Copies a valid value into a cell. The value may be part of what the cell holds now. */
bool bosk_fill_cell(struct environment *environment, struct cell *cell, const bosk_value *value);
/* Makes sure that filling the cell with this value will need no memory. */
bool bosk_reserve_cell(struct environment *environment, struct cell *cell, const bosk_value *value);
/* Returns whether the cell's string or list is in its storage, and not borrowed. */
bool bosk_owns_value(const struct cell *cell);
void bosk_free_cell(struct environment *environment, struct cell *cell);

/* Makes a cell as good as new, with a value that it only borrows. It keeps its storage. */
static inline void renew_cell(struct cell *cell, bosk_value value) {
    *cell = (struct cell){.value = value, .storage = cell->storage};
}

/* A key of a store. It never moves, and removing the key only makes it null. */
struct entry {
    struct cell cell;
    bosk_key key;
    struct entry *next; /* The store's next entry, in the order they were made. */
    /* The next entry in the forest's list of shared keys that have changed. */
    struct entry *next_changed;
    uint64_t board; /* The handle of the entry's board, if that is a shared one. */
    uint8_t type;   /* The type that the key was declared with, or BOSK_NULL. */
    /* The entry is in the store's list. An unlisted one is blank, and waits in the map to be
     * needed. */
    bool is_listed;
    bool changed; /* The key has changed, and its watchers have yet to be told. */
    bool was_set; /* The key has had a value at some time, so it takes no default. */
    bool watched; /* The key is on the forest's board, and some blueprint watches it. */
};

struct store {
    struct map by_key;
    struct entry *first, *last;
};

/* Returns the key's entry, made if it has none, or NULL without memory. */
struct entry *bosk_need_entry(struct environment *environment, struct store *store, bosk_key key);
/* Makes sure that needing a key's entry, and filling it with this value, will need no memory. */
struct entry *bosk_reserve_entry(struct environment *environment, struct store *store, bosk_key key,
                                 const bosk_value *value);
/* Takes every key away, but keeps its memory. */
void bosk_store_empty(struct store *store);
void bosk_store_free(struct environment *environment, struct store *store);

#endif
