/* Allocation. Whatever fails here has already recorded the error. */
#ifndef BOSK_MEMORY_H
#define BOSK_MEMORY_H

#include "base/environment.h"

/* Returns the host's allocator, or the C library's if it gave none. */
bosk_allocator bosk_choose_allocator(bosk_allocator given);

/* Returns zeroed memory, or NULL. */
void *bosk_allocate(struct environment *environment, size_t size);
void bosk_release(struct environment *environment, void *block);

#define ARRAY(type) \
    struct { \
        type *items; \
        uint32_t count, capacity; \
    }

/* Makes room in an ARRAY for `needed` items in all. */
#define RESERVE(environment, array, needed) \
    ((needed) <= (array).capacity || \
     bosk_grow((environment), (void *)&(array).items, &(array).capacity, (needed), \
               sizeof *(array).items))

bool bosk_grow(struct environment *environment, void *items, uint32_t *capacity, size_t needed,
               size_t item_size);

/* Memory that is freed all at once and never moves. */
struct arena {
    struct environment *environment;
    struct arena_block *newest;
    size_t used, size; /* The bytes that are taken from the newest block, and its size. */
    size_t total;      /* The bytes in all of the arena's blocks. */
};

/* Returns zeroed memory, aligned for any type of this size, or NULL. */
void *bosk_arena_take(struct arena *arena, size_t size);
/* Gets one block for this many bytes that are sure to be taken, in place of many small ones. */
bool bosk_arena_expect(struct arena *arena, size_t size);
/* Copies bytes into the arena with a NUL after them. Returns NULL without memory. */
char *bosk_arena_bytes(struct arena *arena, const char *bytes, size_t length);
/* Copies a string into the arena, and NULL as "". Returns NULL without memory. */
const char *bosk_arena_string(struct arena *arena, const char *string);
/* Frees what was taken, but keeps a block large enough to take as much again. */
void bosk_arena_reuse(struct arena *arena);
void bosk_arena_free(struct arena *arena);

enum {
    MAX_ALIGNMENT = 16
};

/* A type's size is a multiple of its alignment, so the size tells the most it can need. */
static inline size_t alignment_for(size_t size) {
    size_t bits = size | MAX_ALIGNMENT;
    return bits & (~bits + 1);
}

static inline size_t align_up(size_t offset, size_t alignment) {
    return (offset + alignment - 1) & ~(alignment - 1);
}

#endif
