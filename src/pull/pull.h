/* Hands hooks to a pull host, and takes its answers. */
#ifndef BOSK_PULL_PULL_H
#define BOSK_PULL_PULL_H

#include "base/portable.h"
#include "bosk/pull.h"

enum {
    BATCH_CAPACITY = 256
};

struct pull {
    uint32_t settled; /* The index of the request that the executor has caught up with. */
    uint32_t reach;   /* How many requests the next batch is worth. */
    bosk_request requests[BATCH_CAPACITY];
};

/* Offers the host the call that the executor stopped at, and the turns that follow. */
void bosk_fill_batch(bosk_forest *forest);
/* Takes the answers that the host has given. The batch is then empty. */
void bosk_take_batch(bosk_forest *forest);

/* Readies the executor and the batch of a handle whose environment is set. */
void bosk_init_executor(bosk_forest *forest, struct pull *pull, bool can_pull);
/* Frees what the executor holds, and all that the handle's environment owns. */
void bosk_free_executor(bosk_forest *forest);

#endif
