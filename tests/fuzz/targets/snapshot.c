/* Any bytes with a correct checksum are either refused, with the forest as it was, or give a forest
 * that runs and can be saved again. An input is a list of changes to a real snapshot. */
#include "fuzz/harness.h"
#include "snapshot/format.h"
#include "support/village.h"

enum {
    CHANGE_SIZE = 4, /* A change is two bytes of position, one of kind and one of data. */
    MOST_CHANGES = 6,
    SEEDS = 32,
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

/* Applies one change to the snapshot, and returns its new size. */
static uint32_t change(uint32_t size, const uint8_t *order) {
    /* Most of the first half is hashes, so half of the changes keep to the last quarter. */
    const uint32_t span = (size - HEADER_SIZE) / (order[2] < 128 ? 4 : 1);
    const uint32_t at = size - 1 - (uint32_t)little_endian(order, 2) % span;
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

/* Opening a village takes far longer than a restore, so each is kept, and rolled back after use. */
struct host {
    struct village *village;
    bosk_checkpoint *checkpoint;
    uint64_t hash;
};

static const struct host *need_host(uint64_t seed, bool is_edited) {
    static struct host hosts[SEEDS][2];
    struct host *host = &hosts[seed][is_edited];
    if (host->village)
        return host;
    host->village = open_village((struct village_def){seed, is_edited, .villagers = 9});
    bosk_forest *forest = host->village->forest;
    for (int frame = 0; frame < 4; frame++)
        play_village(host->village);
    REQUIRE(forest, bosk_checkpoint_create(forest, &host->checkpoint) == BOSK_OK &&
                        bosk_checkpoint_save(host->checkpoint) == BOSK_OK &&
                        bosk_hash(forest, BOSK_ALL_TREES, &host->hash) == BOSK_OK);
    return host;
}

/* Returns the size, without the checksum. */
static uint32_t save_village(bosk_forest *forest, bool is_whole) {
    const bosk_tree first = bosk_next_tree(forest, 0);
    uint32_t size;
    REQUIRE(forest, bosk_save(forest, is_whole || !first ? BOSK_ALL_TREES : first) == BOSK_OK);
    const void *saved = bosk_saved_bytes(forest, &size);
    REQUIRE(forest, size <= ROOM);
    memcpy(bytes, saved, size);
    return size - CHECKSUM_SIZE;
}

static void restore_and_run(const struct host *host, uint32_t size) {
    bosk_forest *forest = host->village->forest;
    const bosk_status status = restore_village(host->village, bytes, size);
    if (status == BOSK_FAULT || worked(forest, status)) {
        for (int frame = 0; frame < 3; frame++)
            play_village(host->village);
        REQUIRE(forest, bosk_save(forest, BOSK_ALL_TREES) == BOSK_OK);
        REQUIRE(forest, bosk_roll_back(host->checkpoint) == BOSK_OK);
    }
    uint64_t hash;
    REQUIRE(forest, bosk_hash(forest, BOSK_ALL_TREES, &hash) == BOSK_OK && hash == host->hash);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint64_t seed = size > 0 ? data[0] % SEEDS : 0;
    const uint8_t kind = size > 1 ? data[1] : 1;
    uint32_t length = save_village(need_host(seed, false)->village->forest, kind % 4 > 0);
    for (size_t at = 2; at + CHANGE_SIZE <= size && at / CHANGE_SIZE < MOST_CHANGES;
         at += CHANGE_SIZE)
        length = change(length, data + at);
    put(bytes + MAGIC_SIZE + 4, length + CHECKSUM_SIZE, 4);
    put(bytes + length, checksum_of(bytes, length), CHECKSUM_SIZE);
    restore_and_run(need_host(seed, kind / 4 % 2), length + CHECKSUM_SIZE);
    return 0;
}
