/* Time in whole units, and its limit. */
#ifndef BOSK_BASE_DURATION_H
#define BOSK_BASE_DURATION_H

#include "bosk/base.h"

/* The forest's clock and all durations stay below this limit, so their sums cannot overflow. */
#define LONGEST_TIME (INT64_C(1) << 61)
/* A tree's clock stays below this limit, since a time scale can put it ahead of the forest's. */
#define LATEST_TREE_TIME (2 * LONGEST_TIME)

static inline bosk_time earlier(bosk_time left, bosk_time right) {
    return left < right ? left : right;
}

#endif
