/* Saving and restoring trees, rolling a forest back, and hashing its state. See docs/snapshots.md.
 *
 * These functions are for between frames. Inside a hook they return BOSK_BUSY. Those that call
 * hooks can return BOSK_PENDING, as a command can. One that fails leaves the forest as it was. */
#ifndef BOSK_SNAPSHOT_H
#define BOSK_SNAPSHOT_H

#include "bosk/blackboard.h"

/** The version of the format that is written. Earlier ones can be opened too. */
#define BOSK_SNAPSHOT_VERSION 2

/** Saves one tree; or with BOSK_ALL_TREES the forest, with its clock and its boards. */
BOSK_API bosk_status bosk_save(bosk_forest *forest, bosk_tree tree);

/** What a host saves for itself, beside what belongs to a node. */
typedef struct bosk_host_record {
    const void *bytes;
    const uint64_t *handles; /**< These join the snapshot's `handles`, unless they are 0. */
    uint32_t size, handle_count;
} bosk_host_record;

/** Saves as bosk_save() does, with a copy of a record of the host's own, which may be NULL. */
BOSK_API bosk_status bosk_save_with(bosk_forest *forest, bosk_tree tree,
                                    const bosk_host_record *record);

/** Returns the bytes of the last save, lent until the next one; or NULL if it failed. */
BOSK_API const void *bosk_saved_bytes(const bosk_forest *forest, uint32_t *size);

/* To restore, open a snapshot, set the fields that the host may set, and call bosk_restore(). */

typedef struct bosk_saved_tree {
    const char *name;
    /** The host may set the user pointer that the tree is to have. It starts as NULL. */
    void *user;
    /** The handle that the tree had when saved. A restored forest keeps that handle. */
    bosk_tree saved;
    /** The tree's handle once bosk_restore() has returned or called a hook. In a snapshot of one
     * tree, the host may set this to a live tree to replace, or leave it 0 for a new tree. */
    bosk_tree tree;
    /** The board that the tree was attached to, or 0. In a snapshot of one tree, the host may
     * change it. */
    bosk_board board;
    uint32_t blueprint; /**< The tree's blueprint, as an index in the snapshot's `blueprints`. */
} bosk_saved_tree;

typedef struct bosk_saved_blueprint {
    const char *name;
    /** The host may set the blueprint to run in place of the saved one. It starts as the forest's
     * blueprint of that name. If there are several, it is one that has not been edited, or else
     * 0. */
    bosk_blueprint blueprint;
} bosk_saved_blueprint;

/** A nonzero handle that was saved in a key, a signal or a node's state. */
typedef struct bosk_saved_handle {
    uint64_t saved;
    uint64_t restored; /**< The host may set the handle to restore. It starts equal to `saved`. */
} bosk_saved_handle;

typedef struct bosk_snapshot {
    bosk_saved_tree *trees; /**< The trees are in order of index. */
    bosk_saved_blueprint *blueprints;
    bosk_saved_handle *handles;
    uint32_t tree_count, blueprint_count, handle_count;
    uint32_t is_forest;     /**< It is 1 for a forest, and 0 for one tree. */
    const void *host_bytes; /**< The bytes that were given to bosk_save_with(). */
    uint32_t host_size;
} bosk_snapshot;

/** Copies the bytes, and refuses with BOSK_BAD_SNAPSHOT any that are cut short, damaged or not a
 * snapshot. The forest frees the snapshot if the host does not. */
BOSK_API bosk_status bosk_snapshot_open(bosk_forest *forest, const void *bytes, uint32_t size,
                                        bosk_snapshot **snapshot);
BOSK_API void bosk_snapshot_close(bosk_snapshot *snapshot);

/** Restores a tree; or a forest, in place of all its trees and boards. Trees that go are
 * interrupted and destructed. Those that come are constructed, which undoes nothing that was saved,
 * and then get on_load. The snapshot can be closed as soon as this returns, or used again. */
BOSK_API bosk_status bosk_restore(bosk_snapshot *snapshot);

/* Rollback */

/** A copy of a forest's state in memory, which only that forest can go back to. */
typedef struct bosk_checkpoint bosk_checkpoint;

/** Makes an empty checkpoint. The forest frees it if the host does not. */
BOSK_API bosk_status bosk_checkpoint_create(bosk_forest *forest, bosk_checkpoint **checkpoint);
BOSK_API bosk_status bosk_checkpoint_destroy(bosk_checkpoint *checkpoint);

/** Copies the forest over what the checkpoint held. If that fails, the checkpoint is empty. */
BOSK_API bosk_status bosk_checkpoint_save(bosk_checkpoint *checkpoint);

/** Puts the forest back, user pointers too. Trees that were spawned since are destroyed, and those
 * that were destroyed are constructed again. Returns BOSK_STALE if a blueprint that its trees ran
 * has been reloaded or destroyed since. */
BOSK_API bosk_status bosk_roll_back(bosk_checkpoint *checkpoint);

/** Hashes what bosk_save() would save, with what on_save gives, and for a forest whether it uses
 * workers. After BOSK_PENDING the hash is stored when the last request has been served. */
BOSK_API bosk_status bosk_hash(bosk_forest *forest, bosk_tree tree, uint64_t *hash);

/* bosk_save_value() and bosk_save_bytes() are for on_save. If one fails, or the hook calls
 * bosk_fault(), the save fails. */

BOSK_API bosk_status bosk_save_value(bosk_context *context, const bosk_value *value);
BOSK_API bosk_status bosk_save_bytes(bosk_context *context, const void *bytes, uint32_t size);

/** Lets on_save say, before it gives anything, that on_load will give the node's run up. The
 * account of a restore then lists the run, with this cause. The kind is BOSK_RUN_RESTARTS or
 * BOSK_RUN_ENDS. */
BOSK_API bosk_status bosk_save_loss(bosk_context *context, uint32_t kind, const char *cause);

/* The functions for on_load take what on_save gave, in the same order, and lend it until the hook
 * returns. They return BOSK_NOT_SET if nothing is left, and BOSK_WRONG_TYPE if the other kind is
 * next. */

BOSK_API bosk_status bosk_load_value(bosk_context *context, bosk_value *value);
BOSK_API bosk_status bosk_load_bytes(bosk_context *context, const void **bytes, uint32_t *size);

/* The next two functions let a leaf's on_load give up a run that cannot be carried on. They do
 * nothing unless the leaf is suspended. */

/** The leaf starts again in its tree's next turn, and hears of no interrupt. */
BOSK_API bosk_status bosk_start_again(bosk_context *context);
/** The leaf hears of an interrupt with the reason abort, and fails in its tree's next turn. */
BOSK_API bosk_status bosk_end_run(bosk_context *context);

#endif
