/* A trace, checked and packed for the page. Most lines of a trace differ from an earlier one only
 * in their frame, so each is parsed and kept just once. */
#ifndef BOSK_RECORDING_H
#define BOSK_RECORDING_H

#include "base/map.h"
#include "cli/run.h"

/* A page that held more would be too much for a browser. The rest of the trace is left out. */
enum {
    MOST_RECORDED_LINES = 40000000,
    /* This bounds the bytes of the distinct lines and of their order. */
    MOST_RECORDED_BYTES = 128 << 20
};

struct recorded_blueprint {
    uint32_t node_count;
    bool is_shown; /* The blueprint is the file's tree, with or without overrides. */
};

struct recorded_tree {
    uint32_t node_count; /* The number of nodes in the tree's present blueprint. */
    bool is_shown;       /* The tree has run a blueprint that is shown. */
};

struct recorded_line {
    const char *members;        /* The line as JSON, without the frame and the opening brace. */
    struct recorded_tree *tree; /* The tree that the line is about, or NULL. */
    uint32_t nodes_needed;      /* The highest node index in the line, plus 1. */
};

typedef ARRAY(int64_t) numbers;

struct recording {
    struct run *run;
    const char *file;
    struct arena arena;
    bosk_status status;
    uint64_t line_number;

    ARRAY(struct recorded_line) lines;
    struct names by_members; /* Finds the lines that need only be checked when they come again. */
    /* The whole trace, as indices of `lines`. An agent mostly does what it has done before, so -N
     * stands for the N indices that come after the one before. */
    numbers order;
    uint32_t length;        /* How many lines the whole trace has. */
    uint32_t last;          /* The index in `lines` of the trace's last line. */
    numbers frames, starts; /* Each frame's number, and how many lines come before it. */

    /* The two maps find blueprints and trees by their numbers in the trace. */
    struct map blueprints, trees;
    numbers agents;       /* The trees that are shown. */
    numbers alike;        /* The blueprints that are just as the file has it. */
    struct text mismatch; /* How the likeliest of the other blueprints differs. */
    bool has_namesake; /* The blueprint that `mismatch` is about has the name of the file's tree. */

    bool has_ended, is_full;
};

/* Each of the two recorders fills a zeroed recording, which needs freeing even after an error. */
bosk_status record_scenario(struct recording *recording, struct run *run);
bosk_status record_trace(struct recording *recording, struct run *run, const char *path);

/* Says how much of the trace is missing, or nothing if it is whole. */
void describe_loss(const struct recording *recording, struct text *notice);

void free_recording(struct recording *recording);

/* recorded_line.c: takes a line that ends in a NUL, and leaves any error in `status`. Returns false
 * if the line is not JSON, which the last of a trace that was cut off need not be. */
bool record_line(struct recording *recording, const char *line, size_t length);

#endif
