/* Links, plans and the general machinery must play the same game, whichever hooks are pulled. To
 * find what differs, build determinism/steady_games.c and compare the logs of two modes. */
#include "support/steady_game.h"
#include "support/suite.h"

#include <inttypes.h>

enum {
    SEEDS_IN_A_ROW = 25
};

/* Ten rows would take a sanitizer too long. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ROWS 2
#endif
#endif
#ifndef ROWS
#define ROWS 10
#endif

static void expect_same(uint64_t seed, enum steady_mode mode, struct steady_digests wanted) {
    const struct steady_digests got = play_steady_game(seed, mode, NULL);
    ck_assert_msg(got.events == wanted.events && got.states == wanted.states,
                  "seed %" PRIu64 ": the %s game differs", seed, STEADY_MODE_NAMES[mode]);
}

START_TEST(every_mode_plays_the_same_games) {
    const uint64_t first = (uint64_t)_i * SEEDS_IN_A_ROW + 1;
    for (uint64_t seed = first; seed < first + SEEDS_IN_A_ROW; seed++) {
        const struct steady_digests direct = play_steady_game(seed, STEADY_DIRECT, NULL);
        for (enum steady_mode mode = STEADY_PULLED; mode < STEADY_WORKERS; mode++)
            expect_same(seed, mode, direct);
        expect_same(seed, STEADY_WORKERS, play_steady_game(seed, STEADY_WORKERS, NULL));
    }
}
END_TEST

REPEATED_SUITE(vm_modes, ROWS, NULL, NULL, every_mode_plays_the_same_games)
