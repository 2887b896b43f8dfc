/* Implements the allocator that counts, and fails on demand. */
#include "support/heap.h"

#include "base/environment.h"

#include <stdlib.h>

static void *reallocate(void *user, void *block, uint64_t size) {
    struct heap *heap = user;
    if (size == 0) {
        heap->live_blocks--;
        free(block);
        return NULL;
    }
    if (++heap->allocations == heap->fails_at)
        return NULL;
    heap->live_blocks += !block;
    heap->bytes += size;
    return realloc(block, size);
}

bosk_allocator allocator_of(struct heap *heap) {
    return (bosk_allocator){reallocate, heap};
}

void split_arenas(bosk_forest *forest) {
    environment_of(forest)->splits_arenas = true;
}
