#include "support/heap.h"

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
    return realloc(block, size);
}

bosk_allocator allocator_of(struct heap *heap) {
    return (bosk_allocator){reallocate, heap};
}
