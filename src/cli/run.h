/* One tree, run frame by frame under a scenario. `bosk run`, `test` and `view` all do that. */
#ifndef BOSK_RUN_H
#define BOSK_RUN_H

#include "cli/stand_in.h"

struct run {
    bosk_forest *forest;
    bosk_draft *draft;
    bosk_blueprint blueprint;
    bosk_tree tree;
    struct scenario scenario;
    struct stand_ins stand_ins;
    int64_t frame; /* The frame being played, or else the last. */
    uint32_t events_done;
    bool is_halted;
};

/* A line reader gets each line of a trace, as bosk_trace_def.write does. */
typedef void line_reader(void *user, const char *line, uint32_t length);

/* The steps of a run, in order. Errors are the forest's. A run needs closing even after one. */

/* Reads the scenario, which may be NULL. */
bosk_status open_run(struct run *run, const struct options *options, const char *scenario);
bosk_status load_run(struct run *run, const char *tree_file);
/* vet.c: refuses a scenario with a part that could have no effect on this tree. */
bosk_status vet_scenario(struct run *run);
/* Spawns the tree, gives it the scenario's keys, and traces it. */
bosk_status start_run(struct run *run, line_reader *read, void *user);
bosk_status play_frame(struct run *run);
/* Starts the run and plays its frames to the end, or until a reader sets `is_halted`, and hands
 * over the whole trace with its profile. Warns of unused answers on the error stream. */
bosk_status trace_run(struct run *run, line_reader *read, void *user);
void close_run(struct run *run);

/* Finds the node whose index is this member of a line of the run's trace. Returns false if there is
 * none. */
bool find_traced_node(const struct run *run, const cJSON *line, const char *member,
                      bosk_node_info *node);

/* Returns whether a `call` or `interrupt` line is about a stand-in, and so about the game's
 * code. */
bool is_about_stand_in(const struct run *run, const cJSON *line);

static inline bool is_event(const cJSON *line, const char *event) {
    return strcmp(json_text(line, "event"), event) == 0;
}

#endif
