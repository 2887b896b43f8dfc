/* An allocator that counts, and fails on demand. */
#ifndef HEAP_H
#define HEAP_H

#include "bosk/bosk.h"

struct heap {
    long live_blocks;
    long allocations;
    long fails_at; /* The allocation with this number, from 1, fails. */
};

bosk_allocator allocator_of(struct heap *heap);

#endif
