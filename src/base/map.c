/* Grows and fills the hash table from integers to pointers. */
#include "base/map.h"

void *bosk_map_find(const struct map *map, uint64_t key) {
    return map->entries ? entry_for(map, key)->value : NULL;
}

static bool enlarge(struct environment *environment, struct map *map) {
    struct map larger = {.count = map->count, .mask = map->entries ? map->mask * 2 + 1 : 3};
    larger.entries = bosk_allocate(environment, (larger.mask + (size_t)1) * sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (uint32_t i = 0; map->entries && i <= map->mask; i++)
        if (map->entries[i].key)
            *entry_for(&larger, map->entries[i].key) = map->entries[i];
    bosk_release(environment, map->entries);
    *map = larger;
    return true;
}

bool bosk_map_prepare(struct environment *environment, struct map *map) {
    return map->entries || enlarge(environment, map);
}

bool bosk_map_put(struct environment *environment, struct map *map, uint64_t key, void *value) {
    if ((!map->entries || map->count > map->mask / 2) && !enlarge(environment, map))
        return false;
    struct map_entry *entry = entry_for(map, key);
    map->count += entry->key == 0;
    *entry = (struct map_entry){key, value};
    return true;
}

void bosk_map_empty(struct map *map) {
    if (map->count > 0)
        memset(map->entries, 0, (map->mask + (size_t)1) * sizeof *map->entries);
    map->count = 0;
}

void bosk_map_free(struct environment *environment, struct map *map) {
    bosk_release(environment, map->entries);
    *map = (struct map){0};
}
