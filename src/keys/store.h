/* Where keys keep their values: cells, and stores of cells for keys that have no fixed place. */
#ifndef BOSK_STORE_H
#define BOSK_STORE_H

#include "base/map.h"

struct cell {
    /* Its string or list is in `storage`; or, for a default, in the blueprint. */
    bosk_value value;
    /* Kept whatever the cell holds next, so that steady play allocates nothing. */
    struct storage *storage;
    uint32_t writes; /* It wraps around. */
};

/* Copies a sound value in. It may be part of what the cell holds now. */
bool bosk_fill_cell(struct environment *environment, struct cell *cell, const bosk_value *value);
/* Makes sure that filling the cell with this value will need no memory. */
bool bosk_reserve_cell(struct environment *environment, struct cell *cell, const bosk_value *value);
/* Whether its string or list is in its storage, and not borrowed. */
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
    struct entry *next;         /* In the order they were made. */
    struct entry *next_changed; /* In the forest's list of shared keys that have changed. */
    uint64_t board;             /* The handle of its store, if that is shared. */
    uint8_t type;               /* What it was declared with, or BOSK_NULL. */
    bool is_listed;             /* If not, it is blank, and only waits in the map to be needed. */
    bool changed;
    bool was_set;
    bool watched; /* On the forest's board: some blueprint watches it. */
};

struct store {
    struct map by_key;
    struct entry *first, *last;
};

/* The key's entry, made if it has none. NULL without memory. */
struct entry *bosk_need_entry(struct environment *environment, struct store *store, bosk_key key);
/* Makes sure that needing that entry, and filling it with this value, will need no memory. */
struct entry *bosk_reserve_entry(struct environment *environment, struct store *store, bosk_key key,
                                 const bosk_value *value);
/* Takes every key away, but keeps its memory. */
void bosk_store_empty(struct store *store);
void bosk_store_free(struct environment *environment, struct store *store);

#endif
