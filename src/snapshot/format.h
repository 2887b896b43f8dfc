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
    DIGEST_HAS_ID = 1 << 0,
    DIGEST_IS_SUBTREE = 1 << 1
};

/* Bits of a tree. */
enum {
    SAVED_AWAKE = 1 << 0,
    SAVED_OPENS_EXECUTION = 1 << 1,
    SAVED_RETESTS = 1 << 2,
    SAVED_POLLS = 1 << 3,
    SAVED_SCALED = 1 << 4,
    SAVED_PACED = 1 << 5,
    SAVED_BY_FRAMES = 1 << 6,
    SAVED_ALWAYS = 1 << 7,
    SAVED_OWED = 1 << 8,
    SAVED_READY = 1 << 9,
    SAVED_ALL = (1 << 10) - 1
};

/* Bits of a node in a tree. The lowest three are its guard's verdict. */
enum {
    NODE_VERDICT = 7,
    NODE_MARKED = 1 << 3,
    NODE_POLLS = 1 << 4,
    NODE_LASTING = 1 << 5,
    NODE_RUN = 1 << 6,
    NODE_HOLDS = 1 << 7,
    NODE_ALL = (1 << 8) - 1
};

/* Bits of a shared key. */
enum {
    ENTRY_WAS_SET = 1 << 0,
    ENTRY_CHANGED = 1 << 1
};

/* What comes before each thing that on_save gives. */
enum {
    ITEM_VALUE,
    ITEM_BYTES
};

#endif
