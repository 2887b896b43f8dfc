/* Everything that a forest holds. The library has no other mutable state. */
#ifndef BOSK_FOREST_DATA_H
#define BOSK_FOREST_DATA_H

#include "bosk/blackboard.h"
#include "bosk/pacing.h"
#include "bosk/pull.h"
#include "runtime/blocks.h"
#include "runtime/errands.h"
#include "runtime/fields.h"
#include "runtime/log.h"
#include "runtime/place.h"
#include "runtime/roster.h"
#include "runtime/runner.h"

/* Trees that are told of something, by index. Each knows its position, so it can leave at once. */
typedef ARRAY(uint32_t) audience;

struct board {
    struct store store;
    audience trees;
    uint32_t generation; /* Odd while it is live. */
    uint32_t next_free;
};

/* Those past the count and up to `made` are empty, and keep their memory. */
struct boards {
    struct board *items;
    uint32_t count, capacity, made;
};

/* A blueprint, and the memory of its trees. */
struct nursery {
    struct blueprint *blueprint; /* NULL while this entry is free. */
    struct blocks blocks;
    audience listeners; /* Its trees, if they watch forest keys or hear signals. */
    /* What the handle that this entry was last given means since a reload, or NULL. */
    struct blueprint *heir;
    uint32_t tree_count; /* With those that are on their way here. */
    uint32_t generation;
    uint32_t next_free;
    bool is_doomed;
};

enum order {
    ORDER_CONSTRUCT,
    ORDER_PLAY,
    ORDER_PAUSE,
    ORDER_STOP,
    ORDER_RESET,
    ORDER_DESTROY,
    ORDER_MIGRATE,
    ORDER_RELOAD,
    ORDER_SIGNAL,
    ORDER_CHORE,
    ORDER_RETIRE, /* A respawn is these two, with a migration between if it has overrides. */
    ORDER_RENEW,
    /* These are sequels, which follow once the notices of another order have been given. */
    ORDER_FORGET,
    ORDER_FREE,
    ORDER_RESTORE,
    ORDER_ARRIVE
};

struct command {
    bosk_tree tree;    /* Or BOSK_ALL_TREES; or, for a signal, any board. */
    uint64_t argument; /* A blueprint to migrate to, a signal's position in `mail`, or a seed. */
    uint32_t order;
    uint32_t spares; /* The index of a tree that it does not apply to, or BOSK_NONE. */
};

struct command_queue {
    ARRAY(struct command) commands;
    uint32_t done;
    uint32_t sweep;  /* The next index that a command for all trees goes to. */
    uint32_t sequel; /* The order that follows the notices being given, or BOSK_NONE. */
    /* The work of ORDER_CHORE. Until it returns true it is called again, once its notices are
     * given. */
    bool (*chore)(bosk_forest *forest);
    bosk_status failure; /* What a chore has failed with, for the call to return; or BOSK_OK. */
    bool working;        /* Commands are being done, so no tree is in its turn. */
    struct mailbox mail;
    struct mailbox keys_aside;
    bosk_blueprint destination;   /* Of the migration in progress, */
    ARRAY(uint32_t) counterparts; /* and each node's index there, or BOSK_NONE. */
};

/* What a tree will have in another blueprint. */
struct berth {
    struct tree *block;
    struct store keys; /* Those that have no slot. */
};

struct migration {
    struct move_plan move;
    field_list fields;
    ARRAY(struct berth) berths; /* By tree index, while a reload is queued. */
};

enum {
    BATCH_CAPACITY = 256,
    VARIANT_BUCKETS = 512
};

struct pull {
    bosk_batch batch; /* Its count is 0 unless the host is serving it. */
    uint32_t settled; /* The request that the runner has caught up with. */
    uint32_t reach;   /* How many requests the next batch is worth. */
    bosk_request requests[BATCH_CAPACITY];
};

/* A call of bosk_tick() that is in progress, unless `result` is NULL. */
struct tick {
    bosk_answer *result;
    bosk_tree tree;
    bosk_board board;
    struct store before; /* The board's keys as the tree was given them. */
    bool attaches;       /* The tree had no board, and has this one for the turn. */
    bool has_begun;
    uint32_t passes;
};

enum stage {
    STAGE_SHARE,
    STAGE_GATHER,
    STAGE_TURNS,
    STAGE_RELEASE
};

/* How far the update in progress has got. All but the stage is only for one with a budget. */
struct progress {
    bosk_budget budget;
    bosk_time start;  /* By the budget's clock, */
    uint64_t spent;   /* and the time from then to the last slice. */
    uint64_t dearest; /* The most time for a tree that a slice has taken lately. */
    uint32_t slice;   /* How many trees that had, or 0 before the first. */
    uint32_t trees_left;
    enum stage stage;
};

struct bosk_forest {
    struct environment environment;
    struct runner runner;
    struct roster roster;
    struct command_queue queue;
    bosk_time now;
    double delta;
    uint64_t frame;
    uint64_t seeds;  /* The source of trees' seeds. */
    bool busy;       /* A call is in progress, or pending: the host is inside a hook. */
    bool in_frame;   /* That call is an update. */
    bool closing;    /* The forest is freed when that call ends. */
    bool is_frozen;  /* It is a save or a restore: no tree, board or blueprint may come or go. */
    struct job *job; /* What snapshots need, or NULL before the first. */
    struct progress progress;
    struct crew *crew;     /* Or NULL. */
    struct worker *worker; /* In a view, whose it is: see crew.h. */
    uint32_t most_notices; /* That one tree can have planned. */
    bosk_forest_def def;
    struct registry registry;
    ARRAY(struct nursery) nurseries;
    uint32_t free_nursery; /* Or BOSK_NONE. */
    struct blueprint *variants[VARIANT_BUCKETS];
    uint64_t adoptions;   /* How many blueprints it has ever had. */
    uint64_t reloads;     /* How many there have been, */
    uint64_t reloaded_at; /* and the frame of the last. */
    struct migration migration;
    struct key_names key_names;
    struct store store; /* The forest's own board. */
    struct boards boards;
    uint32_t free_board;   /* Or BOSK_NONE. */
    struct entry *changed; /* Shared keys whose watchers have yet to be told. */
    struct tick tick;
    struct log log;
    struct tracer *tracer; /* Of the latest trace, which may have been stopped; or NULL. */
    bool is_tracing;
    struct pull pull;
    struct inbox inbox;
};

_Static_assert(offsetof(struct bosk_forest, environment) == 0, "environment_of() relies on this");

static inline bosk_forest *forest_of(const struct runner *runner) {
    return runner->context.forest;
}

static inline bool is_view(const bosk_forest *forest) {
    return UNLIKELY(forest->environment.is_view);
}

/* The tree with this handle, or NULL. A view has only the one whose turn it is. */
static inline struct tree *tree_in(const bosk_forest *forest, bosk_tree handle) {
    struct tree *own = forest->runner.tree;
    if (!is_view(forest))
        return tree_with(&forest->roster, handle);
    return own && handle_of(&forest->roster, own) == handle ? own : NULL;
}

/* clock.c */

bosk_time bosk_scale_clock(const struct tree *tree, bosk_time plain);
/* What the plain clock reads when the scaled one gets to a moment that is to come, or BOSK_NEVER.
 */
bosk_time bosk_unscale_clock(const struct tree *tree, bosk_time moment);
double bosk_delta_of(const bosk_forest *forest, const struct tree *tree);

/* The tree's clock when the forest's reads `now`. */
static inline bosk_time clock_at(const struct tree *tree, bosk_time now) {
    bosk_time plain = tree->state == BOSK_PAUSED ? tree->clock : now - tree->clock;
    return UNLIKELY(tree->flags & TREE_SCALED) ? bosk_scale_clock(tree, plain) : plain;
}

static inline bosk_time clock_of(const bosk_forest *forest, const struct tree *tree) {
    return clock_at(tree, forest->now);
}

static inline struct blueprint **variant_bucket(bosk_forest *forest, uint64_t signature) {
    return &forest->variants[signature % VARIANT_BUCKETS];
}

static inline bool has_commands(const bosk_forest *forest) {
    return forest->queue.commands.count > 0;
}

/* Set in every blueprint's handle, so that none can be taken for a tree's. */
#define BLUEPRINT_TAG 0x80000000U

static inline uint32_t nursery_index(bosk_blueprint handle) {
    return (uint32_t)handle ^ BLUEPRINT_TAG;
}

static inline struct nursery *nursery_of(const bosk_forest *forest,
                                         const struct blueprint *blueprint) {
    return &forest->nurseries.items[nursery_index(blueprint->handle)];
}

/* Set in every board's handle, so that none can be taken for a tree's or a blueprint's. */
#define BOARD_TAG 0x40000000U

/* NULL if the handle is not that of a live board from bosk_board_create(). */
static inline struct board *board_in(const struct boards *boards, bosk_board handle) {
    uint32_t index = (uint32_t)handle ^ BOARD_TAG;
    struct board *board = index < boards->count ? &boards->items[index] : NULL;
    return board && board->generation == handle >> 32 && board->generation % 2 == 1 ? board : NULL;
}

static inline struct board *board_with(const bosk_forest *forest, bosk_board handle) {
    return board_in(&forest->boards, handle);
}

/* Whether any blueprint watches a key of a shared board. */
static inline bool is_watched(const bosk_forest *forest, const struct entry *entry) {
    return LIKELY(entry->board == BOSK_FOREST_BOARD)
               ? entry->watched
               : name_of_key(&forest->key_names, entry->key)->watched_on_boards;
}

/* Clocks and durations both stay below this, so their sums cannot overflow. */
#define LONGEST_TIME (INT64_C(1) << 61)

/* forest.c */

/* Does all that is queued or due, unless a pulled hook comes up first. */
bosk_status bosk_work(bosk_forest *forest);
/* Readies the runner and the batch of a forest or a view. */
void bosk_runner_init(bosk_forest *forest);
void bosk_runner_free(struct runner *runner);

/* frame.c */

/* Does the next stage of an update. Returns false if it is left to a pull host. */
bool bosk_advance_frame(bosk_forest *forest);
/* Whether a turn can start now, with this much time added to a clock. */
bosk_status bosk_check_delta(bosk_forest *forest, bosk_time clock, double delta);

/* worker.c */

/* Leaves an errand for after the turns of all workers. */
bosk_status bosk_put_off(bosk_forest *view, struct errand errand);
/* The same for a command. If it `halts`, its tree runs no further deciding hook. */
bosk_status bosk_put_off_command(bosk_forest *view, struct errand errand, bool halts);
/* Has the tree scheduled then. */
void bosk_note_moved(bosk_forest *view, const struct tree *tree);

/* nursery.c */

/* Takes a blueprint over and gives it a handle. If that fails, it frees the blueprint. */
bosk_status bosk_adopt(bosk_forest *forest, struct blueprint *blueprint, bosk_blueprint *handle);
/* These give NULL, with the error recorded, for a stale handle. If the blueprint has been reloaded,
 * the first finds the latest version, the second the very one, and the third that while trees still
 * run it and then the latest. */
struct nursery *bosk_find_nursery(bosk_forest *forest, bosk_blueprint handle);
struct nursery *bosk_find_version(bosk_forest *forest, bosk_blueprint handle);
struct nursery *bosk_find_in_use(bosk_forest *forest, bosk_blueprint handle);
/* Whether a blueprint is another, or a variant that is made from it. */
bool bosk_borrows_from(const struct blueprint *blueprint, const struct blueprint *other);
/* Hands the host's handle for a blueprint on to its successor. */
void bosk_bequeath(bosk_forest *forest, const struct blueprint *blueprint);
/* Frees the blueprints whose nurseries are doomed. */
void bosk_free_doomed(bosk_forest *forest);
/* A block with its blueprint and the first values of its keys, and otherwise zeroed; or NULL. */
struct tree *bosk_take_block(bosk_forest *forest, struct nursery *nursery);
/* Makes a block that has been taken as it was then. */
void bosk_renew_block(struct tree *tree, const struct blueprint *blueprint);
/* Makes a tree that is on the roster a listener, if its blueprint has them. This cannot fail. */
void bosk_start_listening(bosk_forest *forest, struct tree *tree);
void bosk_stop_listening(bosk_forest *forest, struct tree *tree);
void bosk_return_block(bosk_forest *forest, struct tree *tree);
/* Takes a tree off the roster and its board, and frees all that it has. */
void bosk_free_tree(bosk_forest *forest, struct tree *tree);
struct extras *bosk_need_extras(bosk_forest *forest, struct tree *tree);
/* Frees what extras hold; and the second, them too. */
void bosk_empty_extras(struct environment *environment, struct extras *extras);
void bosk_free_extras(struct environment *environment, struct extras *extras);
/* Replaces a name with a copy of another, which may be NULL. */
bool bosk_name_tree(struct environment *environment, char **to, const char *name);
void bosk_free_nurseries(bosk_forest *forest);

/* tree.c */

/* NULL, with the error recorded, for a stale handle. */
struct tree *bosk_find_tree(bosk_forest *forest, bosk_tree handle);
/* Records that error. Returns BOSK_STALE, or BOSK_BUSY if it is only out of a view's reach. */
bosk_status bosk_refuse_tree(bosk_forest *forest, bosk_tree handle);
const char *bosk_tree_name(const struct tree *tree);
/* Wakes a playing tree or sets its alarm, as its trunk asks. Any other gets no more turns. */
void bosk_schedule(bosk_forest *forest, struct tree *tree);
/* Gives the node's branch a turn in the tree's next frame. */
void bosk_wake_node(bosk_forest *forest, struct tree *tree, const struct node *node);

/* commands.c */

bool bosk_do_commands(bosk_forest *forest);
/* Plans a hook for each node of the runner's tree that has it. */
void bosk_plan_for_all(struct runner *runner, uint8_t hook);
/* As bosk_is_barred(), but also true while the forest is being saved or restored. */
bool bosk_is_frozen(bosk_forest *forest, const char *deed);
/* Makes room for as many commands as any one call gives. */
bosk_status bosk_make_room_for_command(bosk_forest *forest);
/* Queues a command for which there is room. Outside a hook, it is then done. */
bosk_status bosk_enqueue(bosk_forest *forest, bosk_tree subject, enum order order,
                         uint64_t argument);

/* spawn.c */

/* A respawn undoes what the old life's interrupts write, but not what a hook has set since it asked
 * for the respawn. The first of these keeps that, and the second puts it back over the defaults. */
void bosk_set_keys_aside(bosk_forest *forest, const struct tree *tree);
void bosk_renew_keys(bosk_forest *forest, struct tree *tree);

/* migrate.c */

/* Interrupts and destructs the nodes of the runner's tree that cannot go on in a blueprint; with 0,
 * in the latest version of its own. Returns false if the tree stays as it is. */
bool bosk_depart(bosk_forest *forest, bosk_blueprint destination);
/* Moves the runner's tree to its new block, and constructs the new nodes. */
void bosk_arrive(bosk_forest *forest);
/* Does all of a move that can fail, and nothing that shows. The berth keeps the memory. */
bosk_status bosk_rehearse_move(bosk_forest *forest, struct tree *tree, const struct blueprint *to,
                               struct berth *berth);
void bosk_vacate_berths(bosk_forest *forest);
/* Gives a new block, or else `loose`, what a key held in the old blueprint. */
bosk_status bosk_carry_key(bosk_forest *forest, const struct matching *matching, struct tree *tree,
                           struct store *loose, bosk_key key, const struct cell *cell);
/* Converts a value to the type of the slot that it is to move to. */
bosk_status bosk_fit_to_slot(bosk_forest *forest, const struct slot *slot, bosk_value *value);

/* boards.c */

/* Returns BOSK_STALE, with the error recorded. */
bosk_status bosk_refuse_board(bosk_forest *forest, bosk_board handle);
/* Checks that a slot can stand for a key of a shared store, and gets the memory for that. */
bosk_status bosk_reserve_slot(bosk_forest *forest, struct store *store, const struct slot *slot,
                              struct entry **entry);
/* Then gives the key the slot's type and default. Returns whether that changed its value. */
bool bosk_declare_slot(bosk_forest *forest, struct store *store, const struct slot *slot,
                       struct entry **declared);
/* Declares the keys that a blueprint has reserved on the forest's board. */
void bosk_share_forest_keys(bosk_forest *forest, const struct blueprint *blueprint);
/* Reserves a blueprint's board keys on a board, which may be NULL. */
bosk_status bosk_reserve_links(bosk_forest *forest, const struct blueprint *blueprint,
                               struct board *board);
/* Points a tree's board keys at a board, or with 0 at their own cells. */
bosk_status bosk_link_board(bosk_forest *forest, struct tree *tree, bosk_board board);
bosk_status bosk_join_board(bosk_forest *forest, struct tree *tree, bosk_board board);
/* Points a tree's board keys at a board that has them all already, or at NULL. */
void bosk_point_links(struct tree *tree, const struct board *board);
/* Makes sure that there are this many to be used. */
bool bosk_make_boards(struct environment *environment, struct boards *boards, uint32_t count);
void bosk_boards_free(struct environment *environment, struct boards *boards);
void bosk_free_boards(bosk_forest *forest);

/* access.c */

/* Writes a value that is known to be sound to one of a tree's slots. */
bosk_status bosk_write_slot(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                            const bosk_value *value);

/* watch.c */

/* Tells a tree's watchers of a slot that it has changed. */
void bosk_stir(bosk_forest *forest, struct tree *tree, const struct slot *slot);
/* The tree that is running hears at once, and others when the next frame begins. */
void bosk_note_shared_change(bosk_forest *forest, struct entry *entry);
void bosk_tell_watchers(bosk_forest *forest);
typedef void hearing(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                     const void *news);
/* Calls `hear` for each tree of a board, or of the forest, that has a slot for the key. */
void bosk_broadcast(bosk_forest *forest, bosk_board board, bosk_key key, hearing *hear,
                    const void *news);

/* signals.c */

void bosk_deliver_signal(bosk_forest *forest, const struct command *command);
bool bosk_has_signal(const struct tree *tree, bosk_key signal);
bool bosk_add_letter(struct environment *environment, struct mailbox *mailbox, bosk_key signal,
                     const bosk_value *value);
void bosk_mailbox_free(struct environment *environment, struct mailbox *mailbox);

/* tick.c */

/* Begins the tick's turn and returns true, or if it has had its turn, ends the tick. */
bool bosk_advance_tick(bosk_forest *forest);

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
