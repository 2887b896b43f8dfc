/* Tells guards and sleeping nodes when what they watch changes. */
#ifndef BOSK_BLACKBOARD_WATCHERS_H
#define BOSK_BLACKBOARD_WATCHERS_H

#include "bosk/blackboard.h"
#include "executor/handle.h"

/* Returns whether any blueprint watches a key of a shared board. */
static inline bool is_watched(const bosk_forest *forest, const struct entry *entry) {
    return LIKELY(entry->board == BOSK_FOREST_BOARD)
               ? entry->watched
               : name_of_key(forest->key_names, entry->key)->watched_on_boards;
}

/* Tells a tree's watchers of a slot that the slot has changed. */
void bosk_mark_dirty(bosk_forest *forest, struct tree *tree, const struct slot *slot);
/* Has a gate tested again because its own state has changed. */
void bosk_mark_gate_dirty(bosk_forest *forest, struct tree *tree, const struct guard *gate);
/* Notes that a shared key has changed. The running tree hears at once, and other trees when the
 * next frame begins. */
void bosk_note_shared_change(bosk_forest *forest, struct entry *entry);
/* Tells all trees of the shared keys that have changed. */
void bosk_tell_watchers(bosk_forest *forest);

typedef void hearing(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                     const void *news);
/* Calls `hear` for each tree of a board, or of the forest, that has a slot for the key. */
void bosk_broadcast(bosk_forest *forest, bosk_board board, bosk_key key, hearing *hear,
                    const void *news);

/* Returns the key of a shared entry, with the scope that trees know it by. */
static inline bosk_key as_trees_know_it(const struct entry *entry) {
    return in_scope(entry->key, entry->board == BOSK_FOREST_BOARD ? SCOPE_FOREST : SCOPE_BOARD);
}

#endif
