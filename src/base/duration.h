/* Time in whole units, and its limit. */
#ifndef BOSK_BASE_DURATION_H
#define BOSK_BASE_DURATION_H

#include "bosk/base.h"

/* Clocks and durations both stay below this limit, so their sums cannot overflow. */
#define LONGEST_TIME (INT64_C(1) << 61)

static inline bosk_time earlier(bosk_time left, bosk_time right) {
    return left < right ? left : right;
}

#endif
