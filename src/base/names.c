/* Implements the hash table of names, and suggests the name that a misspelt one meant. */
#include "base/names.h"

#include <stdio.h>
#include <string.h>

struct name_entry {
    const char *name; /* The name is NULL in an empty entry. */
    uint32_t hash;
    uint32_t index;
};

/* A search looks up its source and strategy in every step, so this takes a word at a time. */
static uint32_t hash_of(const char *name) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    size_t left = strlen(name);
    uint64_t hash = left;
    for (uint64_t word; left >= sizeof word; name += sizeof word, left -= sizeof word) {
        memcpy(&word, name, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32;
    }
    for (; left > 0; name++, left--)
        hash = (hash << 8 | hash >> 56) ^ (unsigned char)*name;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

/* Returns the entry that holds the name, or the empty one where it belongs. */
static struct name_entry *entry_for(const struct names *names, const char *name, uint32_t hash) {
    for (uint32_t probe = hash;; probe++) {
        struct name_entry *entry = &names->entries[probe & (names->capacity - 1)];
        if (!entry->name || (entry->hash == hash && strcmp(entry->name, name) == 0))
            return entry;
    }
}

uint32_t bosk_names_find(const struct names *names, const char *name) {
    if (names->count == 0)
        return BOSK_NONE;
    const struct name_entry *entry = entry_for(names, name, hash_of(name));
    return entry->name ? entry->index : BOSK_NONE;
}

static bool enlarge(struct environment *environment, struct names *names) {
    struct names larger = {.count = names->count};
    larger.capacity = names->capacity ? names->capacity * 2 : 16;
    larger.entries = bosk_allocate(environment, larger.capacity * sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (uint32_t i = 0; i < names->capacity; i++) {
        const struct name_entry *entry = &names->entries[i];
        if (entry->name)
            *entry_for(&larger, entry->name, entry->hash) = *entry;
    }
    bosk_release(environment, names->entries);
    *names = larger;
    return true;
}

bool bosk_names_put(struct environment *environment, struct names *names, const char *name,
                    uint32_t index) {
    if (names->count >= names->capacity / 2 && !enlarge(environment, names))
        return false;
    uint32_t hash = hash_of(name);
    struct name_entry *entry = entry_for(names, name, hash);
    names->count += !entry->name;
    *entry = (struct name_entry){name, hash, index};
    return true;
}

void bosk_names_free(struct environment *environment, struct names *names) {
    bosk_release(environment, names->entries);
    *names = (struct names){0};
}

enum {
    LONGEST_GUESS = 64
};

static bool same_letter(char left, char right) {
    int lower = left | 0x20;
    return left == right || (lower == (right | 0x20) && lower >= 'a' && lower <= 'z');
}

static uint32_t least(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

/* Counts insertions, deletions, changes and swaps of neighbours, whatever the case. */
static uint32_t edit_distance(const char *from, size_t from_length, const char *to,
                              size_t to_length) {
    uint32_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (uint32_t j = 0; j <= to_length; j++)
        rows[0][j] = j;
    for (uint32_t i = 1; i <= from_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= to_length; j++) {
            uint32_t changed = above[j - 1] + !same_letter(from[i - 1], to[j - 1]);
            row[j] = least(changed, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[from_length % 3][to_length];
}

void bosk_consider(struct suggestion *suggestion, const char *name, size_t length) {
    size_t wanted_length = strlen(suggestion->wanted);
    if (length > LONGEST_GUESS || wanted_length > LONGEST_GUESS)
        return;
    uint32_t distance = edit_distance(suggestion->wanted, wanted_length, name, length);
    bool near = distance <= (wanted_length + 1) / 3;
    if (!near || (suggestion->phrase[0] && distance >= suggestion->distance))
        return;
    suggestion->distance = distance;
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean %s?",
             bosk_quote_bytes(name, length).bytes);
}

void bosk_consider_name(struct suggestion *suggestion, const char *name) {
    bosk_consider(suggestion, name, strlen(name));
}

void bosk_consider_words(struct suggestion *suggestion, const char *const *words) {
    for (; *words; words++)
        bosk_consider_name(suggestion, *words);
}

void bosk_consider_all(struct suggestion *suggestion, const struct names *names) {
    for (uint32_t i = 0; i < names->capacity; i++)
        if (names->entries[i].name)
            bosk_consider_name(suggestion, names->entries[i].name);
}
