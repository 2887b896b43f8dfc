/* Any bytes with a correct checksum are either refused, with the forest as it was, or give a forest
 * that runs and can be saved again. An input is a list of changes to a real snapshot. */
#include "fuzz/harness.h"
#include "snapshot/format.h"
#include "support/village.h"

#include <stdlib.h>

enum {
    CHANGE_SIZE = 4, /* Where, in two bytes; how; and a byte. */
    ROOM = 1 << 16
};

enum how {
    REPLACE,
    ADD_TO,
    INSERT,
    DELETE,
    MAKE_HUGE,
    HOW_COUNT
};

static uint8_t bytes[ROOM];

/* Returns the new size. */
static uint32_t change(uint32_t size, const uint8_t *order) {
    const uint32_t at = HEADER_SIZE + (uint32_t)little_endian(order, 2) % (size - HEADER_SIZE);
    const enum how how = order[2] % HOW_COUNT;
    const uint32_t added = how == INSERT ? 1 : how == MAKE_HUGE ? order[3] % 10 : 0;
    if (how == REPLACE || how == ADD_TO)
        bytes[at] = (uint8_t)(order[3] + (how == ADD_TO ? bytes[at] : 0));
    if (how == DELETE && at + 1 < size) {
        memmove(bytes + at, bytes + at + 1, size - at - 1);
        return size - 1;
    }
    if (size + added + CHECKSUM_SIZE > ROOM)
        return size;
    memmove(bytes + at + added, bytes + at, size - at);
    memset(bytes + at, how == INSERT ? order[3] : 0xFF, added);
    return size + added;
}

static void put(uint8_t *at, uint64_t word, size_t size) {
    for (size_t i = 0; i < size; i++)
        at[i] = (uint8_t)(word >> 8 * i);
}

/* Returns the size, without the checksum. */
static uint32_t save_village(struct village_def def, bool is_whole) {
    struct village *village = open_village(def);
    for (int frame = 0; frame < 4; frame++)
        play_village(village);
    const bosk_tree first = bosk_next_tree(village->forest, 0);
    const bosk_tree subject = is_whole || !first ? BOSK_ALL_TREES : first;
    REQUIRE(village->forest, bosk_save(village->forest, subject) == BOSK_OK);
    uint32_t size;
    const void *saved = bosk_saved_bytes(village->forest, &size);
    REQUIRE(village->forest, size <= ROOM);
    memcpy(bytes, saved, size);
    if (!close_village(village))
        abort();
    return size - CHECKSUM_SIZE;
}

static void restore_and_run(struct village *village, uint32_t size) {
    bosk_forest *forest = village->forest;
    uint64_t hashes[2];
    REQUIRE(forest, bosk_hash(forest, BOSK_ALL_TREES, &hashes[0]) == BOSK_OK);
    const bosk_status status = restore_village(village, bytes, size);
    const bool is_restored = status == BOSK_FAULT || worked(forest, status);
    REQUIRE(forest, bosk_hash(forest, BOSK_ALL_TREES, &hashes[1]) == BOSK_OK);
    REQUIRE(forest, is_restored || hashes[0] == hashes[1]);
    for (int frame = 0; frame < 4 && is_restored; frame++)
        play_village(village);
    REQUIRE(forest, bosk_save(forest, BOSK_ALL_TREES) == BOSK_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    struct village_def def = {data[0], .villagers = 7};
    uint32_t length = save_village(def, data[1] % 4 > 0);
    for (size_t at = 2; at + CHANGE_SIZE <= size && at < 16 * CHANGE_SIZE; at += CHANGE_SIZE)
        length = change(length, data + at);
    put(bytes + MAGIC_SIZE + 4, length + CHECKSUM_SIZE, 4);
    put(bytes + length, checksum_of(bytes, length), CHECKSUM_SIZE);

    def.edit = data[1] / 4 % 4;
    def.is_damaged = true;
    struct village *village = open_village(def);
    restore_and_run(village, length + CHECKSUM_SIZE);
    if (!close_village(village))
        abort();
    return 0;
}
