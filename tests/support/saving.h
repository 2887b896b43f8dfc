/* Saving the world of world.h, and restoring it in the same forest or in a new one. */
#ifndef SAVING_H
#define SAVING_H

#include "support/world.h"

extern uint8_t saved[8192];
extern uint32_t saved_size;

/* Saves a tree, and returns the trace of the hooks that were called. */
const char *save(bosk_tree tree);
/* Takes a snapshot from hexadecimal text in place of a save. */
void take_saved(const char *hexadecimal);
bosk_snapshot *open_saved(void);
/* Makes the world a new one, as another process would have it, but keeps its ticket. */
void reopen_world(void);
/* Opens the snapshot in a new world, which has only a blueprint. */
bosk_snapshot *start_anew(const char *notation);
uint64_t hash_of(bosk_tree tree);

#define EXPECT_RESTORE(snapshot, expected) \
    do { \
        bosk_snapshot *restored = (snapshot); \
        ck_assert_str_eq(settle(bosk_restore(restored)), expected); \
        OK(world.status); \
        world.tree = restored->trees->tree; \
    } while (0)

/* Returns the forest's account, with a word for each kind: "restarts:A ends:B state:once key:hp
 * refused:hp". */
const char *account(void);

#endif
