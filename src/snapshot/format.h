/* What the writer and the reader of snapshots agree on. docs/snapshots.md has the whole format. */
#ifndef BOSK_FORMAT_H
#define BOSK_FORMAT_H

#include "base/hash.h"

#define MAGIC "BOSKSNAP"

enum {
    MAGIC_SIZE = 8,
    HEADER_SIZE = MAGIC_SIZE + 4 + 4, /* The header is the magic, the version and the size. */
    CHECKSUM_SIZE = 8
};

static inline uint64_t checksum_of(const uint8_t *bytes, size_t size) {
    return bosk_mix_bytes(0, bytes, size);
}

/* Bits of a node in a layout. */
enum {
    DIGEST_IS_BUILT_IN = 1 << 0, /* In version 1 this bit says that the node has an id. */
    DIGEST_IS_SUBTREE = 1 << 1
};

/* In version 1 this bit of a node's state says that its type's name follows. */
enum {
    NODE_NAMES_TYPE = 1 << 7
};

/* Bits of a shared key. */
enum {
    ENTRY_WAS_SET = 1 << 0,
    ENTRY_CHANGED = 1 << 1
};

/* What comes before each thing that on_save gives. */
enum {
    ITEM_VALUE,
    ITEM_BYTES,
    ITEM_LOSS /* What bosk_save_loss() gave, which only the first item can be. */
};

/* The bits that say more of a branch's place. */
enum {
    PLACE_CONTENDS = 1 << 0,
    PLACE_CLOSES = 1 << 1
};

#endif
