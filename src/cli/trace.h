/* What `bosk run` prints: lines for people, or one JSON object for each event. */
#ifndef BOSK_TRACE_H
#define BOSK_TRACE_H

#include "cli/tool.h"

struct trace {
    bool json;
    int64_t frame;
    int64_t frame_shown; /* People see a frame's number on its first line only. */
};

/* Fields that are NULL or 0 are left out. */
struct trace_event {
    const char *event;
    const char *status;
    const char *type;
    const char *name;
    const char *hook;
    const char *result;
    const char *reason;
    const char *text;
    uint32_t node;
    uint32_t loop;
};

void print_event(struct trace *trace, const struct trace_event *event);

/* Prints the last line, and frees the keys of the tree and of the forest. */
void print_end(const struct trace *trace, const char *state, cJSON *blackboard, cJSON *forest);

#endif
