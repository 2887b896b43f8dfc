/* Implements the forest that counts the bytes it holds. */
#include "support/meter.h"

#include <stdlib.h>

/* Each block remembers its size just in front of itself. */
union header {
    size_t size;
    max_align_t alignment;
};

static void *reallocate(void *user, void *block, uint64_t size) {
    struct meter *meter = user;
    union header *header = block ? (union header *)block - 1 : NULL;
    meter->bytes -= header ? header->size : 0;
    if (size == 0) {
        free(header);
        return NULL;
    }
    header = realloc(header, sizeof *header + size);
    if (!header)
        abort();
    header->size = size;
    meter->bytes += size;
    meter->allocations++;
    return header + 1;
}

bosk_forest *metered_forest(struct meter *meter) {
    return bosk_forest_create(&(bosk_forest_def){.allocator = {reallocate, meter}});
}
