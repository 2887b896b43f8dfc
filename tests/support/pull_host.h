/* A pull host, written as docs/pull.md describes. */
#ifndef PULL_HOST_H
#define PULL_HOST_H

#include "bosk/bosk.h"

#include <stdbool.h>

/* If a test clears this, the host uses only `follow` and `ends_turn`. */
extern bool follows_links;

/* A test that registers pulled properties sets this. Its trees may read 16 of them. */
typedef bosk_reading property_reader(void *agent, uint32_t property);
extern property_reader *read_pulled_property;

typedef bosk_answer pulled_hook(bosk_forest *forest, const bosk_request *request);

/* Serves batches for as long as the status is BOSK_PENDING, and returns the status after that.
 * Adds the number of times that it called bosk_continue() to `crossings`. */
bosk_status serve(bosk_forest *forest, bosk_status status, pulled_hook *hook, long *crossings);

/* Gives a type these hooks, one bit each: those in `pulled` as pulled, the rest as functions. */
void set_hooks(bosk_type_def *def, uint32_t hooks, uint32_t pulled, bosk_deciding_hook *deciding,
               bosk_hook *hearing);

#define ON(hook) (1U << BOSK_ON_##hook)

#endif
