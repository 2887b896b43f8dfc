/* Signals that wait, each with its value. */
#ifndef BOSK_KEYS_SIGNAL_QUEUE_H
#define BOSK_KEYS_SIGNAL_QUEUE_H

#include "keys/store.h"

struct queued_signal {
    bosk_key signal;
    struct cell cell;
    /* Among a tree's latest signals, this counts how many of this name there have been. */
    uint64_t arrivals;
};

/* Signals in the order they came. */
struct signal_queue {
    ARRAY(struct queued_signal) list;
    uint32_t made; /* Signals past the count and up to this are spare, and keep their storage. */
};

/* Adds a signal at the end. Returns false without memory. */
bool bosk_queue_signal(struct environment *environment, struct signal_queue *signals,
                       bosk_key signal, const bosk_value *value);
/* Returns the position of the oldest signal of this name, or BOSK_NONE. */
uint32_t bosk_find_signal(const struct signal_queue *signals, bosk_key signal);
/* Takes a signal out. Its value is good until the next one is queued. */
const struct queued_signal *bosk_dequeue_signal(struct signal_queue *signals, uint32_t position);
void bosk_signal_queue_free(struct environment *environment, struct signal_queue *signals);

#endif
