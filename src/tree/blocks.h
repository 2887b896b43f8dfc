/* Memory for the trees of one blueprint: blocks of one size, in chunks that never move. Two pools
 * of one block size have chunks of the same lengths, so one can be copied over the other. */
#ifndef BOSK_BLOCKS_H
#define BOSK_BLOCKS_H

#include "tree/tree.h"

struct chunk {
    char *bytes;
    uint32_t count;
};

struct blocks {
    ARRAY(struct chunk) chunks;
    uint32_t full, used; /* The count of full chunks, and of the blocks used in the next chunk. */
    struct tree *first_free; /* The blocks that were given back, chained through `user`. */
};

static inline struct tree *block_in(const struct chunk *chunk, uint32_t index, uint32_t size) {
    return (struct tree *)(void *)(chunk->bytes + (size_t)index * size);
}

/* Allocates zeroed chunks up to and including this one. Returns false without memory. */
bool bosk_need_chunk(struct environment *environment, struct blocks *blocks, uint32_t chunk,
                     uint32_t size);
/* Returns a free block as it was last left, or NULL without memory. */
struct tree *bosk_next_block(struct environment *environment, struct blocks *blocks, uint32_t size);
/* Frees the storage of the cell at this offset in every block. */
void bosk_free_cells(struct environment *environment, struct blocks *blocks, uint32_t size,
                     uint32_t offset);
void bosk_blocks_free(struct environment *environment, struct blocks *blocks);

/* Trees that are told of something, by index. Each knows its position, so it can leave at once. */
typedef ARRAY(uint32_t) subscriber_list;

#endif
