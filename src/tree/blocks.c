/* Allocates the chunks that hold trees' blocks, and hands the blocks out. */
#include "tree/blocks.h"

/* Chunks double up to this many times, so that few trees take little, and many waste little. */
enum {
    FIRST_CHUNK = 512,
    DOUBLINGS = 6
};

bool bosk_need_chunk(struct environment *environment, struct blocks *blocks, uint32_t chunk,
                     uint32_t size) {
    for (uint32_t i = blocks->chunks.count; i <= chunk; i++) {
        const uint32_t fit = ((uint32_t)FIRST_CHUNK << (i < DOUBLINGS ? i : DOUBLINGS)) / size;
        struct chunk made = {.count = fit > 0 ? fit : 1};
        if (RESERVE(environment, blocks->chunks, i + 1))
            made.bytes = bosk_allocate(environment, (size_t)made.count * size);
        if (!made.bytes)
            return false;
        blocks->chunks.items[blocks->chunks.count++] = made;
    }
    return true;
}

struct tree *bosk_next_block(struct environment *environment, struct blocks *blocks,
                             uint32_t size) {
    struct tree *block = blocks->first_free;
    if (block) {
        blocks->first_free = block->user;
        return block;
    }
    if (!bosk_need_chunk(environment, blocks, blocks->full, size))
        return NULL;
    const struct chunk *chunk = &blocks->chunks.items[blocks->full];
    block = block_in(chunk, blocks->used++, size);
    if (blocks->used == chunk->count) {
        blocks->full++;
        blocks->used = 0;
    }
    return block;
}

void bosk_free_cells(struct environment *environment, struct blocks *blocks, uint32_t size,
                     uint32_t offset) {
    for (uint32_t i = 0; i < blocks->chunks.count; i++)
        for (uint32_t j = 0; j < blocks->chunks.items[i].count; j++)
            bosk_free_cell(environment,
                           state_at(block_in(&blocks->chunks.items[i], j, size), offset));
}

void bosk_blocks_free(struct environment *environment, struct blocks *blocks) {
    for (uint32_t i = 0; i < blocks->chunks.count; i++)
        bosk_release(environment, blocks->chunks.items[i].bytes);
    bosk_release(environment, blocks->chunks.items);
    *blocks = (struct blocks){0};
}
