/* Signals that wait, each with its value. */
#ifndef BOSK_KEYS_SIGNAL_QUEUE_H
#define BOSK_KEYS_SIGNAL_QUEUE_H

#include "keys/store.h"

struct queued_signal {
    bosk_key signal;
    struct cell cell;
    /* Among a tree's latest signals, this counts how many of this name there have been. In its
     * queue, it is NEVER_EXPIRES, or that plus the tree's time at which the signal is gone. */
    uint64_t stamp;
};

enum {
    NEVER_EXPIRES = 1
};

static inline bosk_time expiry_of(const struct queued_signal *queued) {
    return queued->stamp > NEVER_EXPIRES && queued->stamp <= BOSK_NEVER
               ? (bosk_time)(queued->stamp - NEVER_EXPIRES)
               : BOSK_NEVER;
}

/* Signals in the order they came. */
struct signal_queue {
    ARRAY(struct queued_signal) list;
    uint32_t made; /* Signals past the count and up to this are spare, and keep their storage. */
};

/* Adds a signal at the end. Returns false without memory. */
bool bosk_queue_signal(struct environment *environment, struct signal_queue *signals,
                       bosk_key signal, const bosk_value *value);
/* Returns the position of the oldest signal of this name that has not expired, or BOSK_NONE. */
uint32_t bosk_find_waiting_signal(const struct signal_queue *signals, bosk_key signal,
                                  bosk_time now);
/* Returns the first moment after `now` at which a signal expires, or BOSK_NEVER. */
bosk_time bosk_next_expiry(const struct signal_queue *signals, bosk_time now);
/* Takes a signal out. Its value is good until the next one is queued. */
const struct queued_signal *bosk_dequeue_signal(struct signal_queue *signals, uint32_t position);
void bosk_signal_queue_free(struct environment *environment, struct signal_queue *signals);

#endif
