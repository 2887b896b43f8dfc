/* A hash table from nonzero 64-bit integers to pointers. */
#ifndef BOSK_MAP_H
#define BOSK_MAP_H

#include "base/memory.h"

struct map {
    struct map_entry {
        uint64_t key; /* 0 in an empty entry, whose value is NULL. */
        void *value;
    } * entries;
    uint32_t count;
    uint32_t mask; /* The capacity less 1. */
};

/* Where the search for a key begins. The table must not be empty. */
static inline struct map_entry *first_entry(const struct map *map, uint64_t key) {
    return &map->entries[((uint32_t)key + (uint32_t)(key >> 32) * 0x9E3779B1U) & map->mask];
}

/* Gives an empty map its table, for first_entry(). */
bool bosk_map_prepare(struct environment *environment, struct map *map);

/* NULL if the key is not there. */
void *bosk_map_find(const struct map *map, uint64_t key);
bool bosk_map_put(struct environment *environment, struct map *map, uint64_t key, void *value);
void bosk_map_free(struct environment *environment, struct map *map);

#endif
