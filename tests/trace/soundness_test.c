/* Random forests, whose hooks answer and meddle at random, with and without the tracer. */
#include "base/number.h"
#include "support/chaos.h"
#include "support/suite.h"
#include "support/trace_reader.h"

struct watcher {
    bosk_trace_def def;
    struct trace_reader *reader;
    uint64_t random; /* If it is not 0, trees are traced and untraced at random. */
    long trees_compared;
    long gaps;
};

static void choose_at_random(struct watcher *watcher, bosk_forest *forest) {
    for (bosk_tree tree = 0; (tree = bosk_next_tree(forest, tree));)
        if (next_random(&watcher->random) % 8 == 0)
            (next_random(&watcher->random) % 2 ? bosk_trace : bosk_untrace)(forest, tree);
}

/* A ring is read afresh each time, and must stand alone. */
static void read_and_compare(struct watcher *watcher, bosk_forest *forest, int frame) {
    const char *text;
    uint32_t length;
    const uint32_t ring = watcher->def.ring_frames;
    if ((ring && frame % 7 != 6) || bosk_read_trace(forest, &text, &length) != BOSK_OK)
        return;
    struct trace_reader *reader = ring ? open_reader() : watcher->reader;
    read_trace(reader, text, length);
    if (watcher->def.most_bytes == 0 && reader->gaps == 0)
        watcher->trees_compared += compare_with_forest(reader, forest);
    watcher->gaps += reader->gaps;
    if (!ring)
        return;
    ck_assert(reader->has_ended);
    if (watcher->def.most_bytes == 0 && reader->gaps == 0)
        ck_assert(reader->frames >= ring && reader->frames < 2 * ring);
    close_reader(reader);
}

static void watch(void *user, bosk_forest *forest, int frame) {
    struct watcher *watcher = user;
    if (frame == 0) {
        ck_assert_int_eq(bosk_start_tracing(forest, &watcher->def), BOSK_OK);
        ck_assert_int_eq(bosk_trace(forest, BOSK_ALL_TREES), BOSK_OK);
    }
    if (watcher->random)
        choose_at_random(watcher, forest);
    if (watcher->def.buffered || watcher->def.ring_frames)
        read_and_compare(watcher, forest, frame);
}

static void run_both_ways(uint64_t seed, uint32_t pulled, struct watcher *watcher) {
    const struct chaos_outcome plain = run_chaos((struct chaos_def){seed, pulled});
    const struct chaos_outcome traced =
        run_chaos((struct chaos_def){seed, pulled, .before_frame = watch, .user = watcher});
    ck_assert_msg(traced.digest == plain.digest, "seed %d differs", (int)seed);
}

START_TEST(tracing_changes_nothing_that_hooks_or_the_host_can_see) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        run_both_ways(seed, 0, &(struct watcher){0});
        run_both_ways(seed, ~0U, &(struct watcher){.random = seed});
    }
}

START_TEST(every_run_ends_once_and_the_trace_keeps_up_with_the_forest) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        struct watcher watcher = {{.buffered = 1}, open_reader(), .random = seed % 4 / 2 * seed};
        run_both_ways(seed, seed > 4 ? ~0U : 0, &watcher);
        ck_assert_int_gt(watcher.trees_compared, 500);
        ck_assert_int_eq(watcher.gaps, 0);
        close_reader(watcher.reader);
    }
}

START_TEST(a_trace_ends_with_its_forest) {
    struct trace_reader *reader = open_reader();
    run_both_ways(9, 0, &(struct watcher){{read_trace, .user = reader}});
    ck_assert(reader->has_ended && reader->is_whole);
    ck_assert_int_eq(reader->frames, 40);
    for (int i = 0; i < MOST_NUMBERS; i++)
        ck_assert_ptr_null(reader->trees[i].open);
    close_reader(reader);
}

START_TEST(a_ring_stands_alone) {
    for (uint64_t seed = 11; seed <= 14; seed++) {
        struct watcher watcher = {{.ring_frames = 3}, .random = seed % 4 / 2 * seed};
        run_both_ways(seed, 0, &watcher);
        ck_assert_int_gt(watcher.trees_compared, 50);
    }
}

START_TEST(a_trace_that_runs_out_of_room_says_so_and_stays_sound) {
    struct watcher buffer = {{.buffered = 1, .most_bytes = 40000}, open_reader()};
    struct watcher ring = {{.ring_frames = 30, .most_bytes = 40000}};
    run_both_ways(2, 0, &buffer);
    run_both_ways(2, 0, &ring);
    ck_assert_int_gt(buffer.gaps, 0);
    ck_assert_int_gt(ring.gaps, 0);
    close_reader(buffer.reader);
}

SUITE(trace_soundness, tracing_changes_nothing_that_hooks_or_the_host_can_see,
      every_run_ends_once_and_the_trace_keeps_up_with_the_forest, a_trace_ends_with_its_forest,
      a_ring_stands_alone, a_trace_that_runs_out_of_room_says_so_and_stays_sound)
