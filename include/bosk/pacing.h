/* How often trees run, how fast their clocks go, and what a frame may cost. See docs/pacing.md. */
#ifndef BOSK_PACING_H
#define BOSK_PACING_H

#include "bosk/base.h"

/* Level of detail. A change counts from the next frame, and setting what is set changes nothing. */

/** Gives a tree a turn only in every Nth frame; with 1, in every frame again. */
BOSK_API bosk_status bosk_run_every(bosk_forest *forest, bosk_tree tree, uint32_t frames);

/** Gives a tree a turn every so many seconds of the forest's clock, in place of any count of
 * frames. With 0 it has one in every frame. */
BOSK_API bosk_status bosk_run_at_interval(bosk_forest *forest, bosk_tree tree, double seconds);

/** Makes a tree's clock go this many times as fast as the forest's, from 0 to BOSK_MAX_SCALE. */
BOSK_API bosk_status bosk_set_time_scale(bosk_forest *forest, bosk_tree tree, double scale);

/** With `always` 1, no budget makes this tree wait. */
BOSK_API bosk_status bosk_set_always_running(bosk_forest *forest, bosk_tree tree, uint32_t always);

typedef struct bosk_pace {
    double interval; /**< The seconds between turns, or 0 if there is no interval. */
    double time_scale;
    uint32_t every; /**< The frames from one turn to the next. It is 1 if there is an interval. */
    uint32_t always_running;
} bosk_pace;

BOSK_API bosk_status bosk_get_pace(bosk_forest *forest, bosk_tree tree, bosk_pace *pace);

/* Budgets */

/** Returns the system's monotonic clock, as a bosk_clock. It ignores `user`. */
BOSK_API bosk_time bosk_system_clock(void *user);

/** An update stops at the first limit that it reaches. 0 is no limit. */
typedef struct bosk_budget {
    double seconds;
    bosk_clock *clock; /**< The clock measures `seconds`. It is bosk_system_clock() by default. */
    void *user;        /**< The clock is given this pointer. */
    uint32_t trees;    /**< The most turns, besides those of trees that are always running. */
    uint32_t pulled;   /**< It is 1 if the host tells the time when it is asked to: see pull.h. */
} bosk_budget;

/** Runs a frame as bosk_update() does, but trees that the budget has no room for wait, and go first
 * in the next frame. bosk_inspect_forest() counts them. At least one of them runs in each frame. */
BOSK_API bosk_status bosk_update_within(bosk_forest *forest, double delta,
                                        const bosk_budget *budget);

#endif
