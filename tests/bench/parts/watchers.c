/* One shared key, or one signal, that a whole crowd waits on. */
#include "bench.h"

enum {
    WAKINGS = 400000
};

/* The key changes in every frame, and every tree calls one leaf for that. */
static double time_changes(const struct trial *trial, uint32_t size, bool is_baseline) {
    bosk_forest *forest = open_stage(NULL);
    const bosk_blueprint blueprint =
        load_pattern(forest, is_baseline ? trial->baseline_detail : trial->detail, 0);
    bosk_board board = BOSK_FOREST_BOARD;
    bosk_tree_def def = {0};
    if (strstr(trial->detail, "board.")) {
        require(forest, bosk_board_create(forest, &def.board));
        board = def.board;
    }
    for (uint32_t i = 0; i < size; i++)
        require(forest, bosk_spawn(forest, blueprint, &def, NULL));
    const bosk_key alarm = bosk_key_named(forest, "alarm");
    const bool is_signal = strstr(trial->detail, "signal");
    double start = 0;
    for (uint32_t frame = 0; frame * size < WAKINGS + 2 * size; frame++) {
        if (frame == 2) {
            stage_calls = 0;
            start = seconds_now();
        }
        require(forest, is_signal ? bosk_signal(forest, board, alarm, NULL)
                                  : bosk_set_boolean(forest, board, alarm, frame % 2));
        time_frames(forest, 1);
    }
    double time = nanoseconds_since(start) / WAKINGS;
    bosk_forest_destroy(forest);
    return stage_calls == WAKINGS ? time : WRONG;
}

#define GUARDED(key) "selector(guard{if:'" key "', abort:'both'}(Nap) Nap)"
#define POLLED(key) "reactive_selector(reactive_sequence(condition{if:'" key "'} Nap) Nap)"

bool bench_watchers(void) {
    static const struct trial trials[] = {
        {"guards on a forest key",
         "watcher",
         {100, 100000},
         time_changes,
         GUARDED("forest.alarm"),
         "polling",
         POLLED("forest.alarm")},
        {"guards on a board key",
         "watcher",
         {100, 100000},
         time_changes,
         GUARDED("board.alarm"),
         "polling",
         POLLED("board.alarm")},
        {"a signal to all",
         "watcher",
         {100, 100000},
         time_changes,
         "sequence(wait_signal{signal:'alarm'} No)"},
    };
    return PRINT_TRIALS("watchers", trials);
}
