/* The sample game, and the short programs in samples/features/. */
#include "support/shell.h"
#include "support/suite.h"

START_TEST(a_paced_walker_keeps_up) {
    EXPECT_RUN("sample-pacing", 0, "far: 2.0 m in 6 turns\nnear: 2.0 m in 60 turns\nslowed: 1.0 m");
}

START_TEST(a_budget_is_shared_out) {
    EXPECT_RUN("sample-budget", 0, "boss had 10 turns, the first minion 3 and the last 3. 700 are");
}

START_TEST(scouts_report_in_order) {
    EXPECT_RUN("sample-threads", 0, "found by 5681\nfound by 6698\nfound by 7066\nfound by 8594\n");
}

START_TEST(the_game_plays_a_round_without_a_terminal) {
    static const char *const news[] = {
        "raises the alarm", "creaks open", "run after the thief", "is caught", "is stopped",
        "is reset",         "Rewound",     "A thousand guards",   "Loaded"};
    const struct outcome *round = shell("bosk-demo");
    ck_assert_int_eq(round->code, 0);
    for (size_t i = 0; i < sizeof news / sizeof news[0]; i++)
        ASSERT_CONTAINS(round->output, news[i]);
    EXPECT_RUN("bosk-demo nowhere", 1, "nowhere/thief.json");
}

START_TEST(guards_see_less_at_night) {
    EXPECT_RUN("play() { bosk-demo samples/game $1--------------------# | tail -n 19; };"
               "play nn > $T/day; play n | cmp -s - $T/day || echo differs",
               0, "differs");
}

START_TEST(loading_and_rewinding_replay_the_game_exactly) {
    EXPECT_RUN("play() { bosk-demo samples/game $1 | tail -n 19; };"
               "play ----------------# > $T/a; play ---s-+---xl-------------# | cmp - $T/a &&"
               "play ---+-bb-------------# | cmp - $T/a && cat $T/a",
               0, "16.0 s");
}

START_TEST(the_game_reloads_a_file_that_is_edited) {
    EXPECT_RUN(
        "cp samples/game/*.json $T; : > $T/screen;"
        "after() { timeout 60 sh -c \"until grep -q '$1' $T/screen; do sleep 0.05; done\"; };"
        "{ after gold; sed -i 's/\"CanSee\"/\"CanSea \"/' $T/guard.json;"
        "  after 'did you mean'; sed 's/stand and look/have a nap/' samples/game/guard.json > "
        "$T/new; mv $T/new $T/guard.json;"
        "  after 'have a nap'; printf q;"
        "} | script -qefc \"bosk-demo $T\" $T/screen > /dev/null &&"
        "grep -c 'Reloaded guard.json' $T/screen > /dev/null && grep -o 'have a nap' $T/screen",
        0, "have a nap");
}

REPEATED_SUITE(cli_samples, 1, open_scratch, close_scratch, a_paced_walker_keeps_up,
               a_budget_is_shared_out, scouts_report_in_order,
               the_game_plays_a_round_without_a_terminal, guards_see_less_at_night,
               loading_and_rewinding_replay_the_game_exactly,
               the_game_reloads_a_file_that_is_edited)
