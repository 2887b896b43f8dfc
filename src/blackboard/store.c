#include "blackboard/store.h"

#include "base/values.h"

struct storage {
    uint64_t capacity;
    char bytes[];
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

bool bosk_fill_cell(struct environment *environment, struct cell *cell, const bosk_value *value) {
    size_t size = bosk_payload_size(value);
    if (size == 0) {
        cell->value = value->type == BOSK_NULL ? bosk_null() : *value;
        return true;
    }
    struct storage *old = cell->storage;
    if (old && size <= old->capacity && !lies_in(old, value)) {
        cell->value = bosk_copy_value(value, old->bytes);
        return true;
    }
    size_t capacity = size + size / 2;
    struct storage *storage = bosk_allocate(environment, sizeof *storage + capacity);
    if (!storage)
        return false;
    storage->capacity = capacity;
    cell->value = bosk_copy_value(value, storage->bytes);
    cell->storage = storage;
    bosk_release(environment, old);
    return true;
}

void bosk_free_cell(struct environment *environment, struct cell *cell) {
    bosk_release(environment, cell->storage);
    *cell = (struct cell){0};
}

struct entry *bosk_need_entry(struct environment *environment, struct store *store, bosk_key key) {
    struct entry *entry = bosk_map_find(&store->by_key, key);
    if (entry)
        return entry;
    entry = bosk_allocate(environment, sizeof *entry);
    if (!entry || !bosk_map_put(environment, &store->by_key, key, entry)) {
        bosk_release(environment, entry);
        return NULL;
    }
    entry->key = key;
    *(store->last ? &store->last->next : &store->first) = entry;
    store->last = entry;
    return entry;
}

void bosk_store_free(struct environment *environment, struct store *store) {
    while (store->first) {
        struct entry *entry = store->first;
        store->first = entry->next;
        bosk_free_cell(environment, &entry->cell);
        bosk_release(environment, entry);
    }
    store->last = NULL;
    bosk_map_free(environment, &store->by_key);
}
