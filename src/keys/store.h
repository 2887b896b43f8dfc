/* Where keys keep their values: cells, and stores of cells for keys that have no slot. */
#ifndef BOSK_STORE_H
#define BOSK_STORE_H

#include "base/map.h"

struct storage {
    /* The capacity is a multiple of 8, so that a string can be copied in words. */
    uint64_t capacity;
    char bytes[];
};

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
void bosk_free_cell(struct environment *environment, struct cell *cell);

/* Returns whether the cell's string or list is in its storage, and not borrowed. */
static inline bool owns_value(const struct cell *cell) {
    return cell->storage && cell->value.string == cell->storage->bytes;
}

/* Makes a cell as good as new, with a value that it only borrows. It keeps its storage. */
static inline void renew_cell(struct cell *cell, bosk_value value) {
    *cell = (struct cell){.value = value, .storage = cell->storage};
}

/* A key of a store. It never moves. Removing a key that a slot stands for only makes it null. */
struct entry {
    struct cell cell;
    bosk_key key;
    struct entry *next, *previous; /* The store's entries, in the order they were listed. */
    /* The next entry in the forest's list of shared keys that have changed. */
    struct entry *next_changed;
    uint64_t board; /* The handle of the entry's board, if that is a shared one. */
    uint8_t type;   /* The type that the key was declared with, or BOSK_NULL. */
    /* The entry is in the store's list. An unlisted one is blank, and waits in the map to be
     * needed. */
    bool is_listed;
    bool changed;  /* The key has changed, and its watchers have yet to be told. */
    bool was_set;  /* The key has had a value at some time, so it takes no default. */
    bool watched;  /* The key is on the forest's board, and some blueprint watches it. */
    bool has_slot; /* Some slot has stood for the key, and may still point to the entry. */
};

struct store {
    struct map by_key;
    struct entry *first, *last;
    uint32_t count;      /* How many entries are listed. */
    uint32_t slot_count; /* How many entries have `has_slot` set. */
};

/* Returns the key's entry, made if it has none, or NULL without memory. */
struct entry *bosk_need_entry(struct environment *environment, struct store *store, bosk_key key);
/* Makes sure that needing a key's entry, and filling it with this value, will need no memory. */
struct entry *bosk_reserve_entry(struct environment *environment, struct store *store, bosk_key key,
                                 const bosk_value *value);
/* Keeps an entry for as long as its store, since a slot is to stand for it. */
void bosk_keep_entry(struct store *store, struct entry *entry);
/* Takes an entry out of the list if it is null and nothing points to it. */
void bosk_unlist_if_unused(struct store *store, struct entry *entry);
/* Frees the unlisted entries if they have come to outnumber the others by far. That undoes any
 * bosk_reserve_entry(). A few stay, so that keys that come and go allocate nothing. */
void bosk_trim_store(struct environment *environment, struct store *store);
/* Takes every key away, but keeps its memory. */
void bosk_store_empty(struct store *store);
void bosk_store_free(struct environment *environment, struct store *store);

#endif
