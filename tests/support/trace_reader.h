/* Reads a trace as docs/tracing.md describes it, and fails the test at a line that makes no sense.
 */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include "bosk/bosk.h"

#include <cJSON.h>
#include <stdbool.h>

enum {
    MOST_NUMBERS = 1024
};

struct read_blueprint {
    int *parents;
    int *runs;
    int node_count;
};

struct read_tree {
    struct read_blueprint *blueprint; /* The blueprint is NULL unless the tree is being traced. */
    bool *open;
    cJSON *keys;
    int index, board;
};

struct trace_reader {
    struct read_blueprint blueprints[MOST_NUMBERS];
    struct read_tree trees[MOST_NUMBERS];
    cJSON *boards[MOST_NUMBERS];
    long lines, gaps, frame, first_frame, frames;
    bool is_whole; /* No line has been lost, and no ring has turned. */
    bool has_ended;
};

struct trace_reader *open_reader(void);
void close_reader(struct trace_reader *reader);

/* Takes any number of whole lines. It suits bosk_trace_def.write. */
void read_trace(void *reader, const char *text, uint32_t length);

/* Fails unless the open nodes and the keys that the trace has told of are the forest's own. Returns
 * how many trees are being traced. */
int compare_with_forest(const struct trace_reader *reader, bosk_forest *forest);

#endif
