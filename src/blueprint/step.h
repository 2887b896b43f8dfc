/* Steps are what a traversal runs. Only hooks become steps. Sequences, selectors and inverters
 * survive as the links between them. */
#ifndef BOSK_BLUEPRINT_STEP_H
#define BOSK_BLUEPRINT_STEP_H

#include "base/portable.h"
#include "bosk/hooks.h"

struct node;

enum operation {
    OP_HOOK,    /* Call a deciding hook. */
    OP_COLLECT, /* Close the branch of a supervisor's child that has finished, then call on_report.
                 */
    OP_PREPARE, /* Before a run: zero its state, displace other branches, pass a subtree its keys.
                 */
    OP_END_PASS,
    OP_RETEST,   /* Test a guard's condition again, from wherever the traversal is. */
    OP_FOLLOW_UP /* Call another type's hook on behalf of a node, as a search does. */
};

/* The values of bosk_call.ends_turn: how an answer ends a turn with nothing else to do. */
enum quiet_end {
    QUIET_NO,
    QUIET_SUSPEND,
    QUIET_FAILURE, /* The pass ends with this result. */
    QUIET_SUCCESS
};

/* A place where the traversal can be, and so where a branch can rest between frames. */
struct step {
    /* Set if calling it is all that the step does. The hook is C, and it needs no preparation. */
    bosk_deciding_hook *shortcut;
    bosk_call call; /* What the hook sees, and where its commonest answers lead. */
    const struct node *node;
    const struct step *next; /* OP_PREPARE: the step it prepares. Hooks: the node's `resume`. */
    bosk_deciding_hook *function; /* NULL if the hook is pulled. */
    struct step *sibling;         /* Another step of the same node, or NULL. */
    uint32_t branch;              /* The offset of the branch that would rest here. */
    uint32_t inside;              /* The deepest node whose run is open while it does. */
    uint16_t allowed;             /* A bit for each answer that the hook may give. */
    uint8_t operation;
};

/* The bit of `allowed` for BOSK_TRY_CHILD. Any node with children may run one. */
enum {
    ALLOWS_TRY_CHILD = 1 << BOSK_ANSWER_COUNT
};

/* A C hook that can follow another has a copy of its parameters just behind its step. Finding them
 * takes no load, which shortens the delay from one test to the next. */
static inline bosk_value *params_behind(const struct step *step) {
    return (bosk_value *)(void *)(step + 1);
}

static inline const struct step *step_of(const bosk_call *call) {
    return (const struct step *)(const void *)((const char *)call - offsetof(struct step, call));
}

#endif
