/* Memory in a long game, and when there is none to be had. */
#include "base/portable.h"
#include "support/bustle.h"
#include "support/heap.h"
#include "support/meter.h"
#include "support/suite.h"

START_TEST(memory_levels_off_over_a_million_frames) {
    enum {
        STRETCHES = 10,
        FRAMES = 100000
    };
    struct meter meter = {0};
    struct bustle game;
    size_t peaks[STRETCHES] = {0};
    start_bustle(&game, metered_forest(&meter), 1);
    for (long frame = 0; frame < STRETCHES * FRAMES; frame++) {
        bustle_for_a_frame(&game);
        if (frame % 1000 == 0)
            replace_errand(&game);
        size_t *peak = &peaks[frame / FRAMES];
        *peak = meter.bytes > *peak ? meter.bytes : *peak;
    }
    ck_assert(game.spawns > FRAMES && game.signals > FRAMES && game.overrides > FRAMES / 2 &&
              game.faults > FRAMES / 10);
    /* Pools creep up to their largest need. A leak of 16 bytes in the rarest event is more. */
    ck_assert_uint_lt(peaks[STRETCHES - 1], peaks[0] + 12000);
    ck_assert_int_eq(bosk_forest_destroy(game.forest), BOSK_FOREST_GONE);
    ck_assert_uint_eq(meter.bytes, 0);
}

/* Returns whether every key on a board of one game has the same value on a board of another. */
static bool has_keys_of(const struct bustle *game, bosk_board board, const struct bustle *twin,
                        bosk_board twins_board) {
    bosk_key keys[16];
    uint32_t count = 0;
    bosk_list_keys(twin->forest, twins_board, keys, COUNT_OF(keys), &count);
    bool is_same = count <= COUNT_OF(keys);
    for (uint32_t i = 0; is_same && i < count; i++) {
        bosk_value values[2];
        bosk_get(twin->forest, twins_board, keys[i], &values[0]);
        bosk_get_named(game->forest, board, bosk_key_name(twin->forest, keys[i]), &values[1]);
        is_same = bosk_equal(&values[0], &values[1]);
    }
    return is_same;
}

static bool are_alike(const struct bustle *game, const struct bustle *twin) {
    bool is_same = game->random == twin->random && game->faults == twin->faults;
    for (int i = 0; i < BUSTLE_TREES; i++)
        is_same &= has_keys_of(game, game->trees[i], twin, twin->trees[i]);
    for (int i = 0; i < BUSTLE_BOARDS; i++)
        is_same &= has_keys_of(game, game->boards[i], twin, twin->boards[i]);
    return is_same;
}

static bool matches_a_game_with_memory(const struct bustle *game, uint64_t seed, int frames) {
    struct bustle twin;
    start_bustle(&twin, bosk_forest_create(NULL), seed);
    for (int frame = 0; frame < frames; frame++)
        bustle_for_a_frame(&twin);
    bool is_same = are_alike(game, &twin);
    bosk_forest_destroy(twin.forest);
    return is_same;
}

/* Fails the allocation with this number, counted from the first frame. Returns false if the game
 * ends before it. */
static bool survive_failure(uint64_t seed, long allocation) {
    struct heap heap = {0};
    struct bustle game;
    start_bustle(&game, bosk_forest_create(&(bosk_forest_def){.allocator = allocator_of(&heap)}),
                 seed);
    split_arenas(game.forest);
    heap.fails_at = heap.allocations + allocation;
    int frames = 0;
    for (; frames < 150 && heap.allocations < heap.fails_at; frames++)
        bustle_for_a_frame(&game);
    const bool has_failed = heap.allocations >= heap.fails_at;
    if (game.shortages == 0 && !matches_a_game_with_memory(&game, seed, frames))
        ck_abort_msg("seed %d: allocation %ld failed in silence", (int)seed, allocation);

    heap.fails_at = 0;
    const long goal = game.spawns + 3;
    for (int frame = 0; frame < 1000 && game.spawns < goal; frame++)
        bustle_for_a_frame(&game);
    if (game.spawns < goal || bosk_forest_destroy(game.forest) != BOSK_FOREST_GONE ||
        heap.live_blocks != 0)
        ck_abort_msg("seed %d: allocation %ld left a leak or a broken forest", (int)seed,
                     allocation);
    return has_failed;
}

START_TEST(each_allocation_in_spawning_and_updating_can_fail_and_is_told_or_changes_nothing) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        long allocation = 1;
        while (survive_failure(seed, allocation))
            allocation++;
        ck_assert_int_gt(allocation, 200);
    }
}

SUITE(forest_memory, memory_levels_off_over_a_million_frames,
      each_allocation_in_spawning_and_updating_can_fail_and_is_told_or_changes_nothing)
