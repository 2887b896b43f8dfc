/* Keeps values in cells that reuse their memory, and cells in stores. */
#include "keys/store.h"

#include "base/values.h"

enum {
    SPARE_ENTRIES = 64 /* So many unlisted entries are always kept. */
};

static bool lies_in(const struct storage *storage, const bosk_value *value) {
    if (has_payload(value) &&
        (uintptr_t)value->string - (uintptr_t)storage->bytes < storage->capacity)
        return true;
    for (uint32_t i = 0; value->type == BOSK_LIST && i < value->length; i++)
        if (lies_in(storage, &value->items[i]))
            return true;
    return false;
}

/* Moves a value to new storage for `size` bytes. Storage never shrinks. */
static bool move_to_new_storage(struct environment *environment, struct cell *cell,
                                const bosk_value *value, size_t size) {
    struct storage *old = cell->storage;
    size_t capacity =
        old && size <= old->capacity ? (size_t)old->capacity : align_up(size + size / 2, 8);
    struct storage *storage = bosk_allocate(environment, sizeof *storage + capacity);
    if (!storage)
        return false;
    storage->capacity = capacity;
    cell->value = bosk_copy_value(value, storage->bytes);
    cell->storage = storage;
    bosk_release(environment, old);
    return true;
}

bool bosk_fill_cell(struct environment *environment, struct cell *cell, const bosk_value *value) {
    size_t size = bosk_payload_size(value);
    if (size == 0) {
        cell->value = value->type == BOSK_NULL ? bosk_null() : *value;
        return true;
    }
    if (!cell->storage || size > cell->storage->capacity || lies_in(cell->storage, value))
        return move_to_new_storage(environment, cell, value, size);
    cell->value = bosk_copy_value(value, cell->storage->bytes);
    return true;
}

bool bosk_reserve_cell(struct environment *environment, struct cell *cell,
                       const bosk_value *value) {
    size_t size = bosk_payload_size(value);
    if (size <= (cell->storage ? cell->storage->capacity : 0))
        return true;
    size_t held = bosk_payload_size(&cell->value);
    return move_to_new_storage(environment, cell, &cell->value, size > held ? size : held);
}

void bosk_free_cell(struct environment *environment, struct cell *cell) {
    bosk_release(environment, cell->storage);
    *cell = (struct cell){0};
}

static struct entry *find_or_make(struct environment *environment, struct store *store,
                                  bosk_key key) {
    struct entry *entry = bosk_map_find(&store->by_key, key);
    if (entry)
        return entry;
    entry = bosk_allocate(environment, sizeof *entry);
    if (!entry || !bosk_map_put(environment, &store->by_key, key, entry)) {
        bosk_release(environment, entry);
        return NULL;
    }
    entry->key = key;
    return entry;
}

struct entry *bosk_need_entry(struct environment *environment, struct store *store, bosk_key key) {
    struct entry *entry = find_or_make(environment, store, key);
    if (!entry || entry->is_listed)
        return entry;
    entry->is_listed = true;
    entry->cell.writes = 0;
    entry->next = NULL;
    entry->previous = store->last;
    *(store->last ? &store->last->next : &store->first) = entry;
    store->last = entry;
    store->count++;
    return entry;
}

struct entry *bosk_reserve_entry(struct environment *environment, struct store *store, bosk_key key,
                                 const bosk_value *value) {
    struct entry *entry = find_or_make(environment, store, key);
    return entry && bosk_reserve_cell(environment, &entry->cell, value) ? entry : NULL;
}

void bosk_keep_entry(struct store *store, struct entry *entry) {
    store->slot_count += !entry->has_slot;
    entry->has_slot = true;
}

static void blank(struct entry *entry) {
    *entry = (struct entry){{.storage = entry->cell.storage},
                            entry->key,
                            .watched = entry->watched,
                            .has_slot = entry->has_slot};
}

void bosk_unlist_if_unused(struct store *store, struct entry *entry) {
    if (!entry->is_listed || entry->cell.value.type != BOSK_NULL || entry->has_slot ||
        entry->changed)
        return;
    *(entry->previous ? &entry->previous->next : &store->first) = entry->next;
    *(entry->next ? &entry->next->previous : &store->last) = entry->previous;
    store->count--;
    blank(entry);
}

static bool is_needed(const struct entry *entry) {
    return entry->is_listed || entry->has_slot;
}

void bosk_trim_store(struct environment *environment, struct store *store) {
    const struct map old = store->by_key;
    struct map kept = {0};
    if (old.count <= 2 * (store->count + store->slot_count) + SPARE_ENTRIES)
        return;
    /* Trimming may be left undone, so a lack of memory here is nobody's error. */
    struct environment quiet = {.allocator = environment->allocator};
    bool has_memory = true;
    for (uint32_t i = 0; i <= old.mask && has_memory; i++)
        if (old.entries[i].value && is_needed(old.entries[i].value))
            has_memory = bosk_map_put(&quiet, &kept, old.entries[i].key, old.entries[i].value);
    for (uint32_t i = 0; i <= old.mask && has_memory; i++) {
        struct entry *entry = old.entries[i].value;
        if (!entry || is_needed(entry))
            continue;
        bosk_free_cell(environment, &entry->cell);
        bosk_release(environment, entry);
    }
    bosk_map_free(environment, has_memory ? &store->by_key : &kept);
    store->by_key = has_memory ? kept : old;
}

void bosk_store_empty(struct store *store) {
    while (store->first) {
        struct entry *entry = store->first;
        store->first = entry->next;
        blank(entry);
    }
    store->last = NULL;
    store->count = 0;
}

void bosk_store_free(struct environment *environment, struct store *store) {
    for (uint32_t i = 0; store->by_key.entries && i <= store->by_key.mask; i++) {
        struct entry *entry = store->by_key.entries[i].value;
        if (entry)
            bosk_free_cell(environment, &entry->cell);
        bosk_release(environment, entry);
    }
    bosk_map_free(environment, &store->by_key);
    *store = (struct store){0};
}
