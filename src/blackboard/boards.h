/* The boards that trees share: the forest's own, and those that the host creates. */
#ifndef BOSK_BLACKBOARD_BOARDS_H
#define BOSK_BLACKBOARD_BOARDS_H

#include "bosk/blackboard.h"
#include "executor/handle.h"
#include "tree/blocks.h"

struct board {
    struct store store;
    subscriber_list trees; /* The trees that are attached to the board. */
    uint32_t generation;   /* The generation is odd while the board is live. */
    uint32_t next_free; /* While the board is free, the index of the next free one, or BOSK_NONE. */
};

/* Boards past the count and up to `made` are empty, and keep their memory. */
struct boards {
    struct board *items;
    uint32_t count, capacity, made;
};

struct blackboards {
    struct store store; /* The forest's own board. */
    struct boards boards;
    uint32_t free_board;   /* The index of the first free board, or BOSK_NONE. */
    struct entry *changed; /* A list of the shared keys whose watchers have yet to be told. */
};

/* This bit is set in every board's handle, so that none can be taken for a tree's or a blueprint's.
 */
#define BOARD_TAG 0x40000000U

/* Gives NULL if the handle is not that of a live board from bosk_board_create(). */
static inline struct board *board_in(const struct boards *boards, bosk_board handle) {
    uint32_t index = (uint32_t)handle ^ BOARD_TAG;
    struct board *board = index < boards->count ? &boards->items[index] : NULL;
    return board && board->generation == handle >> 32 && board->generation % 2 == 1 ? board : NULL;
}

static inline struct board *board_with(const bosk_forest *forest, bosk_board handle) {
    return board_in(&forest->blackboards->boards, handle);
}

/* Records that a handle is no board's, and returns the status for that. */
bosk_status bosk_refuse_board(bosk_forest *forest, bosk_board handle);
/* Declares the keys that a blueprint has reserved on the forest's board. */
void bosk_share_forest_keys(bosk_forest *forest, const struct blueprint *blueprint);
/* Reserves a blueprint's board keys on a board, which may be NULL. */
bosk_status bosk_reserve_links(bosk_forest *forest, const struct blueprint *blueprint,
                               struct board *board);
/* Points a tree's board keys at a board, or with 0 at their own cells. */
bosk_status bosk_link_board(bosk_forest *forest, struct tree *tree, bosk_board board);
/* Takes a tree off its present board and attaches it to another, or with 0 to none. */
bosk_status bosk_join_board(bosk_forest *forest, struct tree *tree, bosk_board board);
/* Points a tree's board keys at a board that has them all already, or at NULL. */
void bosk_point_links(struct tree *tree, const struct board *board);
/* Makes sure that there are this many boards to be used. */
bool bosk_make_boards(struct environment *environment, struct boards *boards, uint32_t count);
void bosk_boards_free(struct environment *environment, struct boards *boards);
void bosk_free_blackboards(bosk_forest *forest);

#endif
