/* Plays some villages, and prints what must be the same on every platform: a digest of all that
 * happened, of the state hash in every frame, and the bytes of the last snapshot. */
#include "base/hash.h"
#include "support/village.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    VILLAGES = 12,
    VILLAGERS = 150,
    FRAMES = 40
};

static void require(const struct village *village, bosk_status status) {
    if (status == BOSK_OK)
        return;
    fprintf(stderr, "%s\n", bosk_last_error(village->forest));
    exit(1);
}

static void play(struct village *village) {
    uint64_t events = 0;
    uint64_t hashes = 0;
    const uint8_t *bytes = NULL;
    uint32_t size = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        uint64_t hash;
        events = mix(events, play_village(village));
        require(village, bosk_hash(village->forest, BOSK_ALL_TREES, &hash));
        hashes = mix(hashes, hash);
        if (frame % 10 > 0)
            continue;
        require(village, bosk_save(village->forest, BOSK_ALL_TREES));
        bytes = bosk_saved_bytes(village->forest, &size);
        require(village, restore_village(village, bytes, size));
    }
    printf("events %016llx hashes %016llx snapshot", (unsigned long long)events,
           (unsigned long long)hashes);
    for (uint32_t i = 0; i < size; i++)
        printf("%s%02x", i % 48 ? "" : "\n", bytes[i]);
    printf("\n");
}

/* The argument is the number of workers. */
int main(int count, char **arguments) {
    const uint32_t workers = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 0;
    for (uint64_t seed = 1; seed <= VILLAGES; seed++) {
        struct village *village =
            open_village((struct village_def){seed, .villagers = VILLAGERS, .workers = workers});
        play(village);
        if (!close_village(village))
            return 1;
    }
    return 0;
}
