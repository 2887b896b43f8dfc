/* Writes and reads the numbers, text and values that snapshots are made of. */
#include "snapshot/wire.h"

#include "base/hash.h"
#include "base/values.h"

#include <math.h>

enum {
    LONGEST_NUMBER = 10
};

uint32_t bosk_number_in(struct writer *writer, struct numbering *numbering, uint64_t item) {
    uintptr_t known = (uintptr_t)bosk_map_find(&numbering->numbers, item);
    if (known)
        return (uint32_t)known - 1;
    known = numbering->items.count + 1;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed. */
    void *number = (void *)known;
    if (!RESERVE(writer->environment, numbering->items, known) ||
        !bosk_map_put(writer->environment, &numbering->numbers, item, number)) {
        fail_to_write(writer, BOSK_OUT_OF_MEMORY);
        return 0;
    }
    numbering->items.items[numbering->items.count] = item;
    return numbering->items.count++;
}

void bosk_numbering_free(struct environment *environment, struct numbering *numbering) {
    bosk_release(environment, numbering->items.items);
    bosk_map_free(environment, &numbering->numbers);
    *numbering = (struct numbering){0};
}

static bool make_room(struct writer *writer, size_t size) {
    if (writer->status == BOSK_OK && size > BOSK_MAX_SNAPSHOT_SIZE - writer->bytes.count)
        writer->status =
            bosk_fail(writer->environment, BOSK_OVER_LIMIT, "a snapshot may have at most %d MiB",
                      BOSK_MAX_SNAPSHOT_SIZE >> 20);
    if (writer->status == BOSK_OK &&
        !RESERVE(writer->environment, writer->bytes, writer->bytes.count + size))
        writer->status = BOSK_OUT_OF_MEMORY;
    return writer->status == BOSK_OK;
}

void bosk_put_raw(struct writer *writer, const void *bytes, size_t size) {
    if (size == 0 || !make_room(writer, size))
        return;
    memcpy(writer->bytes.items + writer->bytes.count, bytes, size);
    writer->bytes.count += (uint32_t)size;
}

void bosk_put_fixed(struct writer *writer, uint64_t word, size_t size) {
    uint8_t bytes[sizeof word];
    for (size_t i = 0; i < sizeof word; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
    bosk_put_raw(writer, bytes, size);
}

void bosk_put_number(struct writer *writer, uint64_t number) {
    if (!make_room(writer, LONGEST_NUMBER))
        return;
    uint8_t *at = writer->bytes.items + writer->bytes.count;
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    writer->bytes.count = (uint32_t)(at - writer->bytes.items);
}

void bosk_put_signed(struct writer *writer, int64_t number) {
    bosk_put_number(writer, number < 0 ? ~(uint64_t)number << 1 | 1 : (uint64_t)number << 1);
}

void bosk_put_sized(struct writer *writer, const void *bytes, size_t size) {
    bosk_put_number(writer, size);
    bosk_put_raw(writer, bytes, size);
}

void bosk_put_handle(struct writer *writer, uint64_t handle) {
    if (handle && writer->handles)
        bosk_number_in(writer, writer->handles, handle);
    bosk_put_number(writer, handle);
}

static void put_float(struct writer *writer, float number) {
    uint32_t bits = 0x7FC00000;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    bosk_put_fixed(writer, bits, sizeof bits);
}

void bosk_put_value(struct writer *writer, const bosk_value *value) {
    bosk_put_number(writer, value->type);
    if (value->type == BOSK_BOOLEAN || value->type == BOSK_INTEGER)
        bosk_put_signed(writer, value->integer);
    else if (value->type == BOSK_NUMBER)
        bosk_put_fixed(writer, bits_of(value->number), sizeof(double));
    else if (value->type == BOSK_STRING)
        bosk_put_sized(writer, value->string, value->length);
    else if (value->type == BOSK_HANDLE)
        bosk_put_handle(writer, value->handle);
    else if (value->type == BOSK_LIST)
        bosk_put_number(writer, value->length);
    for (uint32_t axis = 0; value->type == BOSK_VECTOR && axis < 3; axis++)
        put_float(writer, value->vector[axis]);
    for (uint32_t i = 0; value->type == BOSK_LIST && i < value->length; i++)
        bosk_put_value(writer, &value->items[i]);
}

bool bosk_check_status(struct reader *reader, bosk_status status) {
    if (is_ok(reader) && status != BOSK_OK) {
        reader->status = status;
        reader->end = reader->at;
    }
    return is_ok(reader);
}

bool bosk_expect(struct reader *reader, bool is_sound, const char *what) {
    if (is_sound || !is_ok(reader))
        return is_ok(reader);
    return bosk_check_status(reader,
                             bosk_fail(reader->arena->environment, BOSK_BAD_SNAPSHOT,
                                       "the snapshot is damaged: near byte %u, %s is not valid",
                                       (uint32_t)(reader->at - reader->start), what));
}

static size_t bytes_left(const struct reader *reader) {
    return (size_t)(reader->end - reader->at);
}

uint64_t bosk_get_fixed(struct reader *reader, size_t size) {
    if (!bosk_expect(reader, size <= bytes_left(reader), "a number"))
        return 0;
    reader->at += size;
    return little_endian(reader->at - size, size);
}

uint64_t bosk_get_number_to(struct reader *reader, uint64_t most, const char *what) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        const uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80 && number <= most)
            return number;
        if (byte < 0x80)
            break;
    }
    bosk_expect(reader, false, what);
    return 0;
}

int64_t bosk_get_signed(struct reader *reader) {
    const uint64_t number = get_64(reader);
    return number & 1 ? -(int64_t)(number >> 1) - 1 : (int64_t)(number >> 1);
}

uint32_t bosk_get_count(struct reader *reader, const char *what) {
    const uint32_t count = get_32(reader, UINT32_MAX, what);
    return bosk_expect(reader, count <= bytes_left(reader), what) ? count : 0;
}

const uint8_t *bosk_get_sized(struct reader *reader, uint32_t *size) {
    *size = bosk_get_count(reader, "a size");
    reader->at += *size;
    return reader->at - *size;
}

void *bosk_get_room(struct reader *reader, size_t count, size_t size) {
    if (!bosk_expect(reader, count <= SIZE_MAX / 2 / size, "a count"))
        return NULL;
    void *room = bosk_arena_take(reader->arena, count * size);
    return has_memory(reader, room != NULL) ? room : NULL;
}

static bosk_value get_string(struct reader *reader) {
    uint32_t size;
    const char *bytes = (const char *)bosk_get_sized(reader, &size);
    const char *copy = is_ok(reader) ? bosk_arena_bytes(reader->arena, bytes, size) : NULL;
    return has_memory(reader, copy != NULL) ? bosk_string_of(copy, size) : bosk_string("");
}

/* A tree's name is whatever the host gave, so this asks only that it has no NUL in it. */
const char *bosk_get_text(struct reader *reader) {
    const bosk_value text = get_string(reader);
    return bosk_expect(reader, strlen(text.string) == text.length, "a name") ? text.string : "";
}

uint64_t bosk_remap(const struct reader *reader, uint64_t handle) {
    const uint64_t *restored = reader->handles ? bosk_map_find(reader->handles, handle) : NULL;
    return restored ? *restored : handle;
}

/* `*room` counts items down, so that lists in lists cannot each claim all that is left. */
static bosk_value get_value(struct reader *reader, uint32_t depth, uint32_t *room) {
    bosk_value value = bosk_null();
    value.type = get_32(reader, depth < BOSK_MAX_VALUE_DEPTH ? BOSK_LIST : BOSK_HANDLE, "a value");
    if (value.type == BOSK_BOOLEAN || value.type == BOSK_INTEGER)
        value.integer = bosk_get_signed(reader);
    else if (value.type == BOSK_NUMBER)
        value.number = double_from(bosk_get_fixed(reader, sizeof(double)));
    else if (value.type == BOSK_STRING)
        value = get_string(reader);
    else if (value.type == BOSK_HANDLE)
        value.handle = bosk_remap(reader, get_64(reader));
    for (uint32_t axis = 0; value.type == BOSK_VECTOR && axis < 3; axis++) {
        const uint32_t bits = (uint32_t)bosk_get_fixed(reader, sizeof bits);
        memcpy(&value.vector[axis], &bits, sizeof bits);
    }
    if (value.type != BOSK_LIST)
        return value;
    const uint32_t count = get_32(reader, *room, "a list");
    *room -= count;
    bosk_value *items = bosk_get_room(reader, count, sizeof *items);
    for (uint32_t i = 0; items && i < count; i++)
        items[i] = get_value(reader, depth + 1, room);
    return bosk_list(items, count);
}

bosk_value bosk_get_value(struct reader *reader) {
    const size_t most = BOSK_MAX_VALUE_SIZE / sizeof(bosk_value);
    uint32_t room = (uint32_t)(bytes_left(reader) < most ? bytes_left(reader) : most);
    const bosk_value value = get_value(reader, 0, &room);
    bool is_sound = is_ok(reader) && !bosk_value_problem(&value);
    return bosk_expect(reader, is_sound, "a value") ? value : bosk_null();
}
