/* Allocates through the host's allocator, and implements growing arrays and arenas. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct arena_block {
    struct arena_block *older;
    _Alignas(MAX_ALIGNMENT) char bytes[];
};

/* Blocks double between these sizes: small arenas stay small, and large ones waste little. */
enum {
    FIRST_BLOCK = 512,
    LARGEST_BLOCK = 32 << 10
};

static void *reallocate_with_libc(void *user, void *block, uint64_t size) {
    (void)user;
    if (size > 0)
        return realloc(block, (size_t)size);
    free(block);
    return NULL;
}

bosk_allocator bosk_choose_allocator(bosk_allocator given) {
    return given.reallocate ? given : (bosk_allocator){.reallocate = reallocate_with_libc};
}

static void *reallocate(struct environment *environment, void *block, uint64_t size) {
    const bosk_allocator *allocator = &environment->allocator;
    void *moved = size <= SIZE_MAX / 2 ? allocator->reallocate(allocator->user, block, size) : NULL;
    if (!moved)
        bosk_run_out_of_memory(environment);
    return moved;
}

void *bosk_allocate(struct environment *environment, size_t size) {
    void *block = reallocate(environment, NULL, size ? size : 1);
    return block ? memset(block, 0, size) : NULL;
}

void bosk_release(struct environment *environment, void *block) {
    if (block)
        environment->allocator.reallocate(environment->allocator.user, block, 0);
}

bool bosk_grow(struct environment *environment, void *items, uint32_t *capacity, size_t needed,
               size_t item_size) {
    uint64_t wanted = (uint64_t)*capacity * 2 + 4;
    if (wanted < needed)
        wanted = needed;
    void *block;
    memcpy(&block, items, sizeof block);
    block = reallocate(environment, block, wanted <= UINT32_MAX ? wanted * item_size : UINT64_MAX);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)wanted;
    return true;
}

static bool add_block(struct arena *arena, size_t needed) {
    size_t size = arena->size ? arena->size * 2 : FIRST_BLOCK;
    if (size > LARGEST_BLOCK)
        size = LARGEST_BLOCK;
    if (size < needed || arena->environment->splits_arenas)
        size = needed;
    struct arena_block *block = reallocate(arena->environment, NULL, sizeof *block + size);
    if (!block)
        return false;
    block->older = arena->newest;
    arena->newest = block;
    arena->size = size;
    arena->total += size;
    return true;
}

bool bosk_arena_expect(struct arena *arena, size_t size) {
    if (size <= arena->size - arena->used || arena->environment->splits_arenas)
        return true;
    if (!add_block(arena, size))
        return false;
    arena->used = 0;
    return true;
}

void *bosk_arena_take(struct arena *arena, size_t size) {
    size_t start = align_up(arena->used, alignment_for(size));
    if (!arena->newest || start + size > arena->size) {
        if (!add_block(arena, size))
            return NULL;
        start = 0;
    }
    arena->used = start + size;
    return memset(arena->newest->bytes + start, 0, size);
}

char *bosk_arena_bytes(struct arena *arena, const char *bytes, size_t length) {
    char *copy = bosk_arena_take(arena, length + 1);
    if (copy && length > 0)
        memcpy(copy, bytes, length);
    return copy;
}

const char *bosk_arena_string(struct arena *arena, const char *string) {
    return string && *string ? bosk_arena_bytes(arena, string, strlen(string)) : "";
}

void bosk_arena_free(struct arena *arena) {
    while (arena->newest) {
        struct arena_block *block = arena->newest;
        arena->newest = block->older;
        bosk_release(arena->environment, block);
    }
    arena->used = arena->size = arena->total = 0;
}

void bosk_arena_reuse(struct arena *arena) {
    size_t total = arena->total;
    if (total > arena->size) {
        bosk_arena_free(arena);
        add_block(arena, total);
    }
    arena->used = 0;
}
