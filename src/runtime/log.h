/* Messages for the host, above all about faults at run time. */
#ifndef BOSK_LOG_H
#define BOSK_LOG_H

#include "runtime/runner.h"

struct log_entry {
    bosk_message message; /* Without its text, which may move. */
    uint32_t text_at;
};

struct log {
    ARRAY(struct log_entry) entries;
    ARRAY(char) text;
    uint32_t taken;
    uint32_t dropped;
    struct text dropped_text;
    struct text first_fault; /* Of the call in progress. Empty if there was none. */
};

/* Tells the host of a fault in a node of the runner's tree, unless it has been told before. */
PRINTF(3, 4)
void bosk_report_fault(struct runner *runner, const struct node *node, const char *format, ...);

void bosk_log_free(struct environment *environment, struct log *log);

#endif
