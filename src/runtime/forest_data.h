/* Everything that a forest holds. The library has no other mutable state. */
#ifndef BOSK_FOREST_DATA_H
#define BOSK_FOREST_DATA_H

#include "bosk/pull.h"
#include "runtime/log.h"
#include "runtime/roster.h"
#include "runtime/runner.h"

/* A blueprint, and the memory of its trees. */
struct nursery {
    struct blueprint *blueprint; /* NULL while this entry is free. */
    struct arena blocks;
    void *free_block; /* Blocks of destroyed trees, each holding a pointer to the next. */
    uint32_t tree_count;
    uint32_t generation;
    uint32_t next_free;
};

struct command {
    bosk_tree tree;  /* Or BOSK_ALL_TREES. */
    uint32_t order;  /* ORDER_... */
    uint32_t spares; /* The index of a tree that it does not apply to, or BOSK_NONE. */
};

struct command_queue {
    ARRAY(struct command) commands;
    uint32_t done;
    uint32_t sweep;  /* The next index that a command for all trees goes to. */
    uint32_t sequel; /* The order that follows the notices being given, or BOSK_NONE. */
    bool working;    /* Commands are being done, so no tree is in its turn. */
};

enum {
    BATCH_CAPACITY = 256
};

struct pull {
    bosk_batch batch; /* Its count is 0 unless the host is serving it. */
    uint32_t settled; /* The request that the runner has caught up with. */
    uint32_t reach;   /* How many requests the next batch is worth. */
    bosk_request requests[BATCH_CAPACITY];
};

struct bosk_forest {
    struct environment environment;
    struct runner runner;
    struct roster roster;
    struct command_queue queue;
    bosk_time now;
    double delta;
    uint64_t frame;
    uint64_t seeds; /* The source of trees' seeds. */
    bool busy;      /* A call is in progress, or pending: the host is inside a hook. */
    bool in_frame;  /* That call is an update. */
    bool closing;   /* The forest is freed when that call ends. */
    bosk_forest_def def;
    struct registry registry;
    ARRAY(struct nursery) nurseries;
    uint32_t free_nursery; /* Or BOSK_NONE. */
    struct log log;
    struct pull pull;
};

_Static_assert(offsetof(struct bosk_forest, environment) == 0, "environment_of() relies on this");

static inline bosk_forest *forest_of(const struct runner *runner) {
    return runner->context.forest;
}

static inline bosk_time clock_of(const bosk_forest *forest, const struct tree *tree) {
    return tree->state == BOSK_PAUSED ? tree->clock : forest->now - tree->clock;
}

static inline bool has_commands(const bosk_forest *forest) {
    return forest->queue.commands.count > 0;
}

/* forest.c */

/* Does all that is queued or due, unless a pulled hook comes up first. */
bosk_status bosk_work(bosk_forest *forest);

/* nursery.c */

/* Takes a blueprint over and gives it a handle. If that fails, it frees the blueprint. */
bosk_status bosk_adopt(bosk_forest *forest, struct blueprint *blueprint, bosk_blueprint *handle);
/* NULL, with the error recorded, for a stale handle. */
struct nursery *bosk_find_nursery(bosk_forest *forest, bosk_blueprint handle);
/* A zeroed tree that is on the roster, with only its blueprint and index set. */
bosk_status bosk_make_tree(bosk_forest *forest, struct nursery *nursery, struct tree **made);
void bosk_free_tree(bosk_forest *forest, struct tree *tree);
struct extras *bosk_need_extras(bosk_forest *forest, struct tree *tree);
void bosk_free_nurseries(bosk_forest *forest);

/* tree.c */

/* NULL, with the error recorded, for a stale handle. */
struct tree *bosk_find_tree(bosk_forest *forest, bosk_tree handle);
const char *bosk_tree_name(const struct tree *tree);
/* Wakes a playing tree or sets its alarm, as its trunk asks. */
void bosk_schedule(bosk_forest *forest, struct tree *tree);
/* Gives the node's branch a turn in the tree's next frame. */
void bosk_wake_node(bosk_forest *forest, struct tree *tree, const struct node *node);

/* commands.c */

bool bosk_do_commands(bosk_forest *forest);

/* pull.c */

/* Offers the host the call that the runner stopped at, and the turns that follow. */
void bosk_fill_batch(bosk_forest *forest);
void bosk_settle_batch(bosk_forest *forest);

/* A pull host runs ahead of the runner. Whatever reads or changes trees calls this first. */
static inline void catch_up(bosk_forest *forest) {
    if (UNLIKELY(forest->pull.batch.count > 0))
        bosk_settle_batch(forest);
}

#endif
