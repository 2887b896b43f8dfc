/* Tells people what the lines of a run's trace say about the game's own nodes and the root. */
#ifndef BOSK_NARRATE_H
#define BOSK_NARRATE_H

#include "cli/run.h"

struct narrator {
    const struct run *run;
    int64_t frame_shown; /* A frame's number is on its first line only. */
};

/* A line_reader whose user is a narrator. */
void narrate(void *narrator, const char *line, uint32_t length);

/* Prints the tree's state and keys. */
void narrate_end(const struct run *run);

#endif
