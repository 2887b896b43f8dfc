/* The loop that does a forest's work. */
#ifndef BOSK_FOREST_WORK_H
#define BOSK_FOREST_WORK_H

#include "bosk/hooks.h"

/* Does all that is queued or due, unless a pulled hook comes up first. */
bosk_status bosk_work(bosk_forest *forest);
/* Calls one of the forest's own hooks, unless it is NULL. */
void bosk_call_forest_hook(bosk_forest *forest, bosk_hook *function, uint8_t hook);

#endif
