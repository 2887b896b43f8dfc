/* What the loops share with their reactive forms. */
#ifndef BOSK_NODES_LOOP_H
#define BOSK_NODES_LOOP_H

#include "nodes/built_in.h"

/* The first two parameters of every loop that counts laps. */
enum {
    TIMES,
    PACE
};

enum {
    UNLESS_INSTANT,
    SAME_FRAME,
    NEXT_FRAME
};

#define PACE_PARAM \
    { \
        "pace", \
            "When the next lap starts. By default that is at once, unless the last lap began " \
            "in this frame too.", \
            "unless_instant|same_frame|next_frame", BOSK_CHOICE \
    }

static inline bool rests_after_lap(const bosk_context *context, uint64_t began) {
    int64_t pace = context->params[PACE].integer;
    return pace == NEXT_FRAME || (pace == UNLESS_INSTANT && began == bosk_frame(context));
}

#endif
