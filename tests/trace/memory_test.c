/* Each allocation of a traced run fails in turn. */
#include "support/trace_reader.h"
#include "support/world.h"

static void read_into(struct trace_reader *reader) {
    const char *text;
    uint32_t length;
    if (bosk_read_trace(world.forest, &text, &length) == BOSK_OUT_OF_MEMORY)
        OK(bosk_read_trace(world.forest, &text, &length));
    read_trace(reader, text, length);
}

/* A call that says it ran out of memory works the next time. */
#define RETRY(call) ck_assert((call) == BOSK_OK || (call) == BOSK_OK)

/* Returns false if there was no allocation with that number. */
static bool run_failing(long allocation, bosk_trace_def def) {
    struct trace_reader *reader = def.user = open_reader();
    bosk_board board;
    open_world(false);
    script("A", "rs");
    OK(try_load("C"));
    const bosk_blueprint other = world.blueprint;
    grow("sequence(script{code:'board.b := `x` .. random(9); n := 1'} A subtree{override:'slot'})");
    OK(bosk_board_create(world.forest, &board));
    OK(bosk_attach(world.forest, world.tree, board));
    bosk_checkpoint *checkpoint;
    OK(bosk_checkpoint_create(world.forest, &checkpoint));
    OK(bosk_checkpoint_save(checkpoint));
    world.heap.fails_at = world.heap.allocations + allocation;

    RETRY(bosk_start_tracing(world.forest, &def));
    RETRY(bosk_set_breakpoint(world.forest, world.blueprint, 3, BOSK_BREAK_END));
    RETRY(bosk_trace(world.forest, BOSK_ALL_TREES));
    bosk_spawn(world.forest, other, NULL, NULL);
    for (int frame = 0; frame < 6; frame++) {
        frames(1);
        bosk_play(world.forest, world.tree);
        if (frame == 2)
            bosk_override(world.forest, world.tree, "slot", other);
        if (frame == 4)
            bosk_roll_back(checkpoint);
        if (def.buffered)
            read_into(reader);
    }
    const bool is_complete = bosk_stop_tracing(world.forest) == BOSK_OK;
    if (!def.write)
        read_into(reader);
    ck_assert_int_eq(reader->has_ended, is_complete);
    ck_assert(reader->frames >= (def.ring_frames ? 2 : 6) || reader->gaps > 0);
    const bool has_failed = world.heap.allocations >= world.heap.fails_at;
    close_reader(reader);
    close_world();
    return has_failed;
}

START_TEST(a_trace_stays_sound_and_says_what_it_lost) {
    const bosk_trace_def defs[] = {{read_trace}, {.buffered = 1}, {.ring_frames = 2}};
    for (size_t i = 0; i < sizeof defs / sizeof defs[0]; i++) {
        long allocation = 1;
        while (run_failing(allocation, defs[i]))
            allocation++;
        ck_assert_int_gt(allocation, 20);
    }
}

SUITE(trace_memory, a_trace_stays_sound_and_says_what_it_lost)
