/* One turn of one tree, outside any frame. */
#ifndef BOSK_FOREST_TICK_H
#define BOSK_FOREST_TICK_H

#include "bosk/blackboard.h"
#include "keys/store.h"

/* A call of bosk_tick(), which is in progress unless `result` is NULL. */
struct tick {
    bosk_answer *result;
    bosk_tree tree;
    bosk_board board;
    struct store before; /* The board's keys as the tree was given them. */
    bool attaches;       /* The tree had no board, and has the tick's for the turn. */
    bool has_begun;
    uint32_t passes; /* How many passes the tree had ended before the turn. */
};

/* Begins the tick's turn and returns true; or if the tree has had its turn, ends the tick. */
bool bosk_advance_tick(bosk_forest *forest);

#endif
