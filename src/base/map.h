/* A hash table from nonzero 64-bit integers to pointers. */
#ifndef BOSK_MAP_H
#define BOSK_MAP_H

#include "base/memory.h"

struct map {
    struct map_entry {
        uint64_t key; /* The key is 0 in an empty entry, whose value is NULL. */
        void *value;
    } * entries;
    uint32_t count;
    uint32_t mask; /* The capacity less 1. */
};

/* Returns the entry that holds a key, or the empty one where it belongs. The map must have its
 * table. The first probe follows the key itself, so that keys made one after another never collide.
 * Later ones scatter, so that keys which do collide cannot form long runs. */
static inline struct map_entry *entry_for(const struct map *map, uint64_t key) {
    uint32_t index = (uint32_t)key + (uint32_t)(key >> 32) * 0x9E3779B1U;
    for (;; index += (uint32_t)(key * 0x9E3779B97F4A7C15U >> 32) | 1) {
        struct map_entry *entry = &map->entries[index & map->mask];
        if (LIKELY(entry->key == key) || entry->key == 0)
            return entry;
    }
}

/* Gives an empty map its table. */
bool bosk_map_prepare(struct environment *environment, struct map *map);

/* Returns a key's value, or NULL if the key is not there. */
void *bosk_map_find(const struct map *map, uint64_t key);
bool bosk_map_put(struct environment *environment, struct map *map, uint64_t key, void *value);
/* Takes every key away, but keeps the table. */
void bosk_map_empty(struct map *map);
void bosk_map_free(struct environment *environment, struct map *map);

#endif
