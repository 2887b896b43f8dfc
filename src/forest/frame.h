/* The stages of an update. */
#ifndef BOSK_FOREST_FRAME_H
#define BOSK_FOREST_FRAME_H

#include "base/portable.h"
#include "bosk/pacing.h"

enum stage {
    STAGE_SHARE,  /* Workers take the turns that they can. */
    STAGE_GATHER, /* What the workers have left is applied to the forest. */
    STAGE_TURNS,  /* The forest's own executor takes the remaining turns. */
    STAGE_RELEASE /* The next slice is released, if the budget allows. */
};

/* How far the update in progress has got. All but the stage is only for an update with a budget. */
struct progress {
    bosk_budget budget;
    bosk_time start;     /* When the update began, by the budget's clock. */
    uint64_t spent;      /* The time from the start to the last slice. */
    uint64_t costliest;  /* The most time for each tree that a slice has taken lately. */
    uint32_t slice;      /* How many trees the last slice had, or 0 before the first. */
    uint32_t trees_left; /* How many more turns the budget allows. */
    enum stage stage;
};

/* Does the next stage of an update. Returns false if that is left to a pull host. */
bool bosk_advance_frame(bosk_forest *forest);
/* Checks that a turn can start now, with this much time added to a clock. */
bosk_status bosk_check_delta(bosk_forest *forest, bosk_time clock, double delta);

#endif
