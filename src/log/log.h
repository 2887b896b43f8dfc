/* Messages for the host, above all about faults at run time. */
#ifndef BOSK_LOG_H
#define BOSK_LOG_H

#include "tree/tree.h"

struct log_entry {
    /* The message lacks its text, because the buffer that holds that may move. */
    bosk_message message;
    uint32_t text_at; /* Where the message's text starts in the log's `text`. */
};

struct log {
    ARRAY(struct log_entry) entries;
    ARRAY(char) text;
    uint32_t taken;                /* How many entries the host has taken. */
    uint32_t fault_count;          /* How many of the other entries are faults. */
    uint64_t last_frame_with_room; /* The last frame in which a fault found the log not full. */
    uint64_t dropped; /* How many messages were lost since the host was last told of that. */
    struct text dropped_text; /* The text of the message that tells of dropped messages. */
    /* The first fault of the host's call in progress. It is empty if there was none. */
    struct text first_fault;
};

/* Returns an error if the message was dropped, which the log itself tells the host of too. */
bosk_status bosk_add_message(bosk_forest *forest, const bosk_message *message);

/* Tells the host of a fault in a tree's node, unless it has been told before. */
PRINTF(4, 5)
void bosk_report_fault_in(bosk_forest *forest, struct tree *tree, const struct node *node,
                          const char *format, ...);

/* Tells the host of a fault every time, as each loses something. */
PRINTF(4, 5)
void bosk_report_each_fault_in(bosk_forest *forest, struct tree *tree, const struct node *node,
                               const char *format, ...);

/* Tells the host of a fault in a node of the executor's tree, unless it has been told before. */
#define REPORT_FAULT(executor, node, ...) \
    bosk_report_fault_in((executor)->context.forest, (executor)->tree, (node), __VA_ARGS__)

void bosk_log_free(struct environment *environment, struct log *log);

#endif
