/* Messages for the host, above all about faults at run time. */
#ifndef BOSK_LOG_H
#define BOSK_LOG_H

#include "tree/tree.h"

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

void bosk_add_message(bosk_forest *forest, const bosk_message *message);

/* Tells the host of a fault in a tree's node, unless it has been told before. */
PRINTF(4, 5)
void bosk_report_fault_in(bosk_forest *forest, struct tree *tree, const struct node *node,
                          const char *format, ...);

/* The same, for the executor's tree. */
#define REPORT_FAULT(executor, node, ...) \
    bosk_report_fault_in((executor)->context.forest, (executor)->tree, (node), __VA_ARGS__)

void bosk_log_free(struct environment *environment, struct log *log);

#endif
