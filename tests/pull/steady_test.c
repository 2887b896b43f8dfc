/* A pull host takes steady turns, and reads keys, without crossing. */
#include "base/portable.h"
#include "support/pull_host.h"
#include "support/steady_game.h"
#include "support/world.h"

static const char *const STEADY_TREES[] = {
    "parallel(A B)",
    "timeout{seconds:1000}(A)",
    "reactive_selector(X reactive_sequence(Y A))",
    "guard{abort:'self'}(Y A)",
    "{keys:{n:{default:1}}} reactive_sequence(condition{if:'n < 5'} Y A)",
    "parallel(reactive_selector(X timeout{seconds:1000}(A)) quorum(B wait{seconds:1000}))",
};

START_TEST(a_steady_crowd_crosses_once_for_each_batch) {
    open_world(true);
    script("A", "r");
    script("B", "r");
    script("X", "f");
    script("Y", "s");
    OK(try_load(STEADY_TREES[_i]));
    for (int i = 0; i < 512; i++)
        spawn();
    for (int i = 0; i < 3; i++)
        frames(1);
    world.crossings = 0;
    ASSERT_CONTAINS(frames(1), "A:r");
    ck_assert_int_le(world.crossings, 3);
    close_world();
}

START_TEST(a_host_that_follows_only_plain_flow_plays_the_same_game) {
    for (uint64_t seed = (uint64_t)_i * 5 + 1; seed <= (uint64_t)_i * 5 + 5; seed++) {
        const struct steady_digests direct = play_steady_game(seed, STEADY_DIRECT, NULL);
        follows_links = false;
        const struct steady_digests pulled = play_steady_game(seed, STEADY_PULLED, NULL);
        follows_links = true;
        ck_assert_msg(direct.events == pulled.events && direct.states == pulled.states,
                      "seed %d differs", (int)seed);
    }
}

REPEATED_SUITE(pull_steady, COUNT_OF(STEADY_TREES), NULL, NULL,
               a_steady_crowd_crosses_once_for_each_batch,
               a_host_that_follows_only_plain_flow_plays_the_same_game)
