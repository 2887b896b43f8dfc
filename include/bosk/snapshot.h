/* Saving and restoring trees, rolling a forest back, and hashing its state. See docs/snapshots.md.
 *
 * All of these are for between frames. Inside a hook they return BOSK_BUSY. Those that call hooks
 * can return BOSK_PENDING, as a command can. One that fails leaves the forest as it was. */
#ifndef BOSK_SNAPSHOT_H
#define BOSK_SNAPSHOT_H

#include "bosk/blackboard.h"

/** The version of the format that is written. Earlier ones can be opened too. */
#define BOSK_SNAPSHOT_VERSION 1

/** Saves one tree; or with BOSK_ALL_TREES the forest, with its clock and its boards. */
BOSK_API bosk_status bosk_save(bosk_forest *forest, bosk_tree tree);

/** The bytes of the last save, lent until the next one; or NULL if it failed. */
BOSK_API const void *bosk_saved_bytes(const bosk_forest *forest, uint32_t *size);

/* To restore: open a snapshot, change what is marked as the host's, and call bosk_restore(). */

typedef struct bosk_saved_tree {
    const char *name;
    void *user;      /**< The host's: the user pointer that it is to have. NULL at first. */
    bosk_tree saved; /**< The handle that it had. In a restored forest it has the same. */
    /** The one that it has once bosk_restore() has returned, or called a hook. For one tree it is
     * the host's: a live tree to replace, or 0, as at first, for a new one. */
    bosk_tree tree;
    bosk_board board; /**< The one that it was attached to, or 0. For one tree it is the host's. */
    uint32_t blueprint; /**< An index in `blueprints`. */
} bosk_saved_tree;

typedef struct bosk_saved_blueprint {
    const char *name;
    /** The host's: what to run in its place. At first, the forest's blueprint of that name. Of
     * several, it is one that has not been edited; failing that, 0. */
    bosk_blueprint blueprint;
} bosk_saved_blueprint;

/** Each handle but 0 that is in a key, a signal or a node's state. */
typedef struct bosk_saved_handle {
    uint64_t saved;
    uint64_t restored; /**< The host's. The same, at first. */
} bosk_saved_handle;

typedef struct bosk_snapshot {
    bosk_saved_tree *trees; /**< In order of index. */
    bosk_saved_blueprint *blueprints;
    bosk_saved_handle *handles;
    uint32_t tree_count, blueprint_count, handle_count;
    uint32_t is_forest; /**< 1 for a forest, 0 for one tree. */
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

/** Makes an empty one. The forest frees it if the host does not. */
BOSK_API bosk_status bosk_checkpoint_create(bosk_forest *forest, bosk_checkpoint **checkpoint);
BOSK_API bosk_status bosk_checkpoint_destroy(bosk_checkpoint *checkpoint);

/** Copies the forest over what the checkpoint held. If that fails, the checkpoint is empty. */
BOSK_API bosk_status bosk_checkpoint_save(bosk_checkpoint *checkpoint);

/** Puts the forest back, user pointers too. Trees that were spawned since are destroyed, and those
 * that were destroyed are constructed again. Returns BOSK_STALE if a blueprint that its trees ran
 * has been reloaded or destroyed since. */
BOSK_API bosk_status bosk_roll_back(bosk_checkpoint *checkpoint);

/** Hashes what bosk_save() would save, but for what on_save would add: it calls no hook. */
BOSK_API bosk_status bosk_hash(bosk_forest *forest, bosk_tree tree, uint64_t *hash);

/* For on_save. If one of these fails, or the hook calls bosk_fault(), the save fails. */

BOSK_API bosk_status bosk_save_value(bosk_context *context, const bosk_value *value);
BOSK_API bosk_status bosk_save_bytes(bosk_context *context, const void *bytes, uint32_t size);

/* For on_load. These take what on_save gave, in the same order, and lend it until the hook returns.
 * They return BOSK_NOT_SET if nothing is left, and BOSK_WRONG_TYPE if the other kind is next. */

BOSK_API bosk_status bosk_load_value(bosk_context *context, bosk_value *value);
BOSK_API bosk_status bosk_load_bytes(bosk_context *context, const void **bytes, uint32_t *size);

/** For the on_load of a leaf whose run cannot be carried on. If it is suspended, it starts again in
 * its tree's next turn, and hears of no interrupt. */
BOSK_API bosk_status bosk_start_again(bosk_context *context);

#endif
