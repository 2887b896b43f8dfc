/* Delivers signals to the trees that listen for them. */
#ifndef BOSK_BLACKBOARD_SIGNALS_H
#define BOSK_BLACKBOARD_SIGNALS_H

#include "base/duration.h"
#include "bosk/blackboard.h"
#include "keys/signal_queue.h"
#include "tree/tree.h"

/* Delivers a signal to a tree, to a board's trees, or with BOSK_FOREST_BOARD to all trees. */
void bosk_deliver_signal(bosk_forest *forest, bosk_board to, const struct queued_signal *queued);
/* Returns whether such a signal waits when the tree's clock reads `now`. */
bool bosk_has_signal(const struct tree *tree, bosk_key signal, bosk_time now);

/* Returns a count of a signal's arrivals as a number that run state can hold as a time. */
static inline bosk_time number_of_arrival(uint64_t count) {
    return (bosk_time)(count % LONGEST_TIME);
}

/* Returns the oldest of a signal's arrivals whose number is `first` or more, or NULL. */
const struct queued_signal *bosk_arrival_from(const struct tree *tree, bosk_key signal,
                                              bosk_time first);

#endif
