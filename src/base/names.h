/* Finding things by name, and guessing what a wrong name meant. */
#ifndef BOSK_NAMES_H
#define BOSK_NAMES_H

#include "base/memory.h"

/* A hash table from names to indices. The names are borrowed. */
struct names {
    struct name_entry *entries;
    uint32_t count, capacity;
};

/* Returns the index stored for a name, or BOSK_NONE. */
uint32_t bosk_names_find(const struct names *names, const char *name);
bool bosk_names_put(struct environment *environment, struct names *names, const char *name,
                    uint32_t index);
void bosk_names_free(struct environment *environment, struct names *names);

/* The nearest to `wanted` of the names considered so far, if any is near enough. */
struct suggestion {
    const char *wanted;
    uint32_t distance;
    char phrase[160]; /* The phrase ends a message with `; did you mean "name"?`, or is empty. */
};

void bosk_consider(struct suggestion *suggestion, const char *name, size_t length);
void bosk_consider_name(struct suggestion *suggestion, const char *name);
void bosk_consider_words(struct suggestion *suggestion, const char *const *words);
void bosk_consider_all(struct suggestion *suggestion, const struct names *names);

#endif
