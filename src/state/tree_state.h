/* The one description of a tree's state. It is told in nodes, fields and keys, and so does not
 * depend on how a blueprint lays out its block.
 *
 *     live tree --capture--> tree_state --install--> block of the same or another blueprint
 *                             |    ^  |
 *                        encode  decode  hash
 *
 * An override or a reload is a capture and an install. */
#ifndef BOSK_STATE_TREE_STATE_H
#define BOSK_STATE_TREE_STATE_H

#include "bosk/blackboard.h"
#include "schedule/pacing.h"
#include "state/fields.h"
#include "state/place.h"
#include "tree/extras.h"

/* The bits of a tree's state. Snapshots hold these numbers. */
enum {
    STATE_AWAKE = 1 << 0,
    STATE_OPENS_EXECUTION = 1 << 1,
    STATE_RETESTS = 1 << 2,
    STATE_POLLS = 1 << 3,
    STATE_SCALED = 1 << 4,
    STATE_PACED = 1 << 5,
    STATE_BY_FRAMES = 1 << 6,
    STATE_ALWAYS = 1 << 7,
    STATE_OWED = 1 << 8,
    STATE_READY = 1 << 9,
    STATE_MOVED =
        1 << 10, /* The tree's tickets may name nodes by the indices of another blueprint. */
    STATE_ALL = (1 << 11) - 1
};

/* The bits of a node's state. The lowest three are its guard's verdict. Snapshots hold these
 * numbers. */
enum {
    NODE_VERDICT = 7,
    NODE_MARKED = 1 << 3,
    NODE_POLLS = 1 << 4,
    NODE_LASTING = 1 << 5,
    NODE_RUN = 1 << 6,
    NODE_ALL = (1 << 7) - 1
};

struct node_state {
    uint32_t node, bits;
    bosk_time next_poll;          /* The time of the guard's next poll, with NODE_POLLS. */
    struct field_range fields[2]; /* The node's fields, by state_kind. */
};

struct key_state {
    bosk_key key;
    uint32_t writes;  /* The count of writes. A key that has had none follows its default. */
    bosk_value value; /* The value is borrowed from the tree or the snapshot. */
};

struct tree_state {
    uint32_t bits;
    uint8_t state, result;
    uint32_t loops, passes, serial;
    uint64_t random;
    bosk_time clock;         /* What the tree's plain clock reads. */
    struct time_scale scale; /* The scale applies only with STATE_SCALED. */
    bosk_time period;        /* The period applies only with STATE_PACED. */
    bosk_time owed_since;    /* With STATE_OWED, when the tree began to wait for a turn. */
    int64_t next_beat;       /* With both of those bits, how far off the next beat is. */
    place_list places;
    ARRAY(struct node_state) nodes; /* The nodes that have any state, by index. */
    field_list fields;
    ARRAY(struct key_state) keys; /* The keys that are on no shared board. */
    /* The tree that was captured, or NULL. Only that has the state that no type describes. */
    const struct tree *live;
};

/* Describes a tree whose blueprint has its summary, and reuses the description's memory. The
 * tree's name, board and signals lie in its extras, and need no describing. */
bosk_status bosk_capture_tree(bosk_forest *forest, const struct tree *tree,
                              struct tree_state *state);
void bosk_free_tree_state(struct environment *environment, struct tree_state *state);

/* Where a description is installed. */
struct destination {
    bosk_forest *forest;
    struct move_plan *move; /* The move, which must have been planned for the description. */
    struct tree *block;     /* A block of the new blueprint, as a new tree would have it. */
    struct store *loose;    /* This store takes the keys that have no slot in the block. */
    bosk_time now;          /* The forest's clock. */
    bosk_tree owner;        /* The tree's handle in the account. */
    bosk_board board;       /* The board that the tree is attached to, or 0. */
    const struct store *forest_keys, *board_keys; /* `board_keys` is NULL without a board. */
    /* This store takes the values that are to go to a shared board: see shared_keys.h. */
    struct store *newly_shared;
    /* The account takes what is lost. Without one the move has been accepted already, so values
     * that have come to clash since do not stop it. */
    struct account *account;
};

/* Fills a block from a description. That shows nothing, since no tree has the block yet. */
bosk_status bosk_install_tree(const struct destination *to, const struct tree_state *state);
/* Does the part of that which concerns keys. */
bosk_status bosk_install_keys(const struct destination *to, const struct tree_state *state);

#endif
