/* Steady games must go as they did in release 0.1.0. To find what has changed, build
 * determinism/steady_games.c against both libraries, and compare their logs of a seed that differs.
 * A change to the game itself needs new digests, which must come from the release's library. */
#include "base/hash.h"
#include "support/steady_game.h"
#include "support/suite.h"

#include <inttypes.h>

/* Each combines the digests of a run of consecutive seeds. */
struct combined_digests {
    uint64_t events, states, trace;
    uint64_t with_workers; /* Of both the events and the states. */
};

static const struct combined_digests RELEASED[] = {
    {0xfca0c4ba26e58c7e, 0xc3ed39d6d451dbfe, 0xd46d8f21ad766cc1, 0x8ef16b11fa5a239b},
    {0xee88845084ffa3d6, 0x885593fdcdbcb004, 0xce751eb19824856f, 0xc5d2a496c7cd3a30},
    {0x936e8432093968c4, 0xb081305d0f1c21a4, 0x9a6456a441e3977c, 0x89228b34b81ff512},
    {0x7ff8599a37c79d00, 0x385ce88a8671d6a3, 0x0f577e428b2a269f, 0x7006f4569a8bd401},
    {0x276901283e12b6d4, 0x58f601ed5b995dc2, 0xb5074d41436ed935, 0xa6ef2ff67db5241d},
    {0x0cc9dfd1c9e55bb7, 0x2bcd9e51b6e49d13, 0x46c5951c83cf91af, 0xd44a81c72f9b4e7a},
    {0xbd9b1e10be2248e7, 0xcf2d2dcdd599bf0c, 0x3008917123166f6a, 0xb73fd584b82930b8},
    {0x17bfc61a9ea3cd5a, 0x5129baec70f1dff2, 0xd5f73a3079ac40c0, 0x0de6910373534700},
    {0x78d595189071620a, 0xdaea56db8b5d11a4, 0xf08454d13a5e1587, 0x0d410c230bc05b73},
    {0x550460832fdfad5b, 0xd31f889b5816404f, 0xb56ba07b5bc50676, 0x4a2099dc10f51439},
};

enum {
    SEEDS_IN_A_ROW = 25
};

/* All the rows would take a sanitizer too long. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ROWS 2
#endif
#endif
#ifndef ROWS
#define ROWS COUNT_OF(RELEASED)
#endif

static void add_seed(struct combined_digests *combined, uint64_t seed) {
    const struct steady_digests direct = play_steady_game(seed, STEADY_DIRECT, NULL);
    combined->events = mix(combined->events, direct.events);
    combined->states = mix(combined->states, direct.states);
    for (enum steady_mode mode = STEADY_PULLED; mode < STEADY_WORKERS; mode++) {
        const struct steady_digests other = play_steady_game(seed, mode, NULL);
        ck_assert_msg(other.events == direct.events && other.states == direct.states,
                      "seed %" PRIu64 ": the %s game differs from the direct one", seed,
                      STEADY_MODE_NAMES[mode]);
        if (mode == STEADY_TRACED)
            combined->trace = mix(combined->trace, other.trace);
    }
    const struct steady_digests threaded = play_steady_game(seed, STEADY_WORKERS, NULL);
    combined->with_workers = mix(mix(combined->with_workers, threaded.events), threaded.states);
}

START_TEST(every_mode_plays_the_games_that_the_release_did) {
    const uint64_t first = (uint64_t)_i * SEEDS_IN_A_ROW + 1;
    struct combined_digests got = {0};
    for (uint64_t seed = first; seed < first + SEEDS_IN_A_ROW; seed++)
        add_seed(&got, seed);
    ck_assert_msg(memcmp(&got, &RELEASED[_i], sizeof got) == 0,
                  "seeds %" PRIu64 " to %" PRIu64 " give {0x%016" PRIx64 ", 0x%016" PRIx64
                  ", 0x%016" PRIx64 ", 0x%016" PRIx64 "}",
                  first, first + SEEDS_IN_A_ROW - 1, got.events, got.states, got.trace,
                  got.with_workers);
}
END_TEST

REPEATED_SUITE(vm_released, ROWS, NULL, NULL, every_mode_plays_the_games_that_the_release_did)
