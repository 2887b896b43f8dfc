/* Memory for the trees of one blueprint: blocks of one size, in chunks that never move. Two of
 * these for one size have chunks of the same lengths, so one can be copied over the other. */
#ifndef BOSK_BLOCKS_H
#define BOSK_BLOCKS_H

#include "tree/tree.h"

struct chunk {
    char *bytes;
    uint32_t count;
};

struct blocks {
    ARRAY(struct chunk) chunks;
    uint32_t full, used;     /* How many chunks have been handed out, and blocks of the next. */
    struct tree *first_free; /* Those that were given back, chained through `user`. */
};

static inline struct tree *block_in(const struct chunk *chunk, uint32_t index, uint32_t size) {
    return (struct tree *)(void *)(chunk->bytes + (size_t)index * size);
}

/* Gives it this chunk and those before it, zeroed. */
bool bosk_need_chunk(struct environment *environment, struct blocks *blocks, uint32_t chunk,
                     uint32_t size);
/* A block as it was last left, or NULL. */
struct tree *bosk_next_block(struct environment *environment, struct blocks *blocks, uint32_t size);
/* Frees the storage of the cell at this offset in every block. */
void bosk_free_cells(struct environment *environment, struct blocks *blocks, uint32_t size,
                     uint32_t offset);
void bosk_blocks_free(struct environment *environment, struct blocks *blocks);

/* Trees that are told of something, by index. Each knows its position, so it can leave at once. */
typedef ARRAY(uint32_t) subscriber_list;

#endif
