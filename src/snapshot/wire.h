/* The encoding of snapshots: numbers, text and values. docs/snapshots.md has the whole format. */
#ifndef BOSK_WIRE_H
#define BOSK_WIRE_H

#include "base/map.h"

/* Things that are numbered from 0 in the order they are first met. */
struct numbering {
    ARRAY(uint64_t) items;
    struct map numbers; /* Each item's number plus 1, in place of a pointer. */
};

/* After a failure a writer adds nothing, so only its last status needs checking. */
struct writer {
    struct environment *environment;
    ARRAY(uint8_t) bytes;
    struct numbering *handles; /* This numbers each handle that is written. It may be NULL. */
    bosk_status status;
};

/* Returns an item's number, and gives it the next if it is new. The item may not be 0. */
uint32_t bosk_number_in(struct writer *writer, struct numbering *numbering, uint64_t item);
void bosk_numbering_free(struct environment *environment, struct numbering *numbering);

void bosk_put_raw(struct writer *writer, const void *bytes, size_t size);
/* Writes the low `size` bytes, lowest first. */
void bosk_put_fixed(struct writer *writer, uint64_t word, size_t size);
/* Writes a number with seven bits to a byte, lowest first. */
void bosk_put_number(struct writer *writer, uint64_t number);
void bosk_put_signed(struct writer *writer, int64_t number);
/* Writes bytes with their size in front. */
void bosk_put_sized(struct writer *writer, const void *bytes, size_t size);
void bosk_put_handle(struct writer *writer, uint64_t handle);
void bosk_put_value(struct writer *writer, const bosk_value *value);

static inline void put_text(struct writer *writer, const char *text) {
    bosk_put_sized(writer, text, strlen(text));
}

static inline void fail_to_write(struct writer *writer, bosk_status status) {
    writer->status = writer->status == BOSK_OK ? status : writer->status;
}

/* After a failure a reader gives only zeroes, so nothing that it gives is ever out of range. */
struct reader {
    const uint8_t *start, *at, *end;
    struct arena *arena; /* The arena holds the text and lists that are read. */
    /* Maps a saved handle to a pointer to its replacement. It may be NULL. */
    const struct map *handles;
    bosk_status status;
};

/* Fails with BOSK_BAD_SNAPSHOT unless what was read is sound. Returns whether the reader is still
 * OK. */
bool bosk_expect(struct reader *reader, bool is_sound, const char *what);
/* Makes the reader fail if other work has, which has recorded its error. Returns whether the reader
 * is still OK. */
bool bosk_check_status(struct reader *reader, bosk_status status);

uint64_t bosk_get_fixed(struct reader *reader, size_t size);
uint64_t bosk_get_number_to(struct reader *reader, uint64_t most, const char *what);
int64_t bosk_get_signed(struct reader *reader);
/* Reads a count of things that each take at least a byte. */
uint32_t bosk_get_count(struct reader *reader, const char *what);
const uint8_t *bosk_get_sized(struct reader *reader, uint32_t *size);
const char *bosk_get_text(struct reader *reader);
uint64_t bosk_remap(const struct reader *reader, uint64_t handle);
bosk_value bosk_get_value(struct reader *reader);
/* Returns zeroed memory from the reader's arena, or NULL. */
void *bosk_get_room(struct reader *reader, size_t count, size_t size);

static inline uint32_t get_32(struct reader *reader, uint32_t most, const char *what) {
    return (uint32_t)bosk_get_number_to(reader, most, what);
}

static inline uint64_t get_64(struct reader *reader) {
    return bosk_get_number_to(reader, UINT64_MAX, "a number");
}

/* Reads an index that must be below `count`. */
static inline uint32_t get_index(struct reader *reader, uint32_t count, const char *what) {
    return bosk_expect(reader, count > 0, what) ? get_32(reader, count - 1, what) : 0;
}

static inline bool is_ok(const struct reader *reader) {
    return reader->status == BOSK_OK;
}

static inline bool has_memory(struct reader *reader, bool has_it) {
    return bosk_check_status(reader, has_it ? BOSK_OK : BOSK_OUT_OF_MEMORY);
}

#endif
