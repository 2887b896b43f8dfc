/* An allocator that counts, and fails on demand. */
#ifndef HEAP_H
#define HEAP_H

#include "bosk/bosk.h"

struct heap {
    long live_blocks;
    long allocations;
    long fails_at;  /* The allocation with this number, from 1, fails. */
    uint64_t bytes; /* The sum of all sizes that were asked for. */
};

bosk_allocator allocator_of(struct heap *heap);

/* From now on each take from one of the forest's arenas is an allocation of its own. */
void split_arenas(bosk_forest *forest);

#endif
