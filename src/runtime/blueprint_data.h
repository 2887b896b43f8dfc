/* A blueprint as the runtime reads it: nodes that describe the tree, and steps that run it.
 *
 * Every source node is kept, depth first, so a subtree is a range of indices. Only hooks become
 * steps. Sequences, selectors and inverters survive as the links between them. */
#ifndef BOSK_BLUEPRINT_DATA_H
#define BOSK_BLUEPRINT_DATA_H

#include "types/registry.h"

enum operation {
    OP_HOOK,    /* Call a deciding hook. */
    OP_COLLECT, /* Close the branch of a supervisor's child that has finished, then call on_report.
                 */
    OP_PREPARE, /* Before a run starts: zero its state, and interrupt any branch that it displaces.
                 */
    OP_END_PASS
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
    bosk_call call;          /* What the hook sees, and where its commonest answers lead. */
    const struct step *next; /* OP_PREPARE: the step it prepares. Hooks: the node's `resume`. */
    bosk_deciding_hook *function; /* NULL if the hook is pulled. */
    uint32_t branch;              /* The offset of the branch that would rest here. */
    uint32_t inside;              /* The deepest node whose run is open while it does. */
    uint16_t allowed;             /* A bit for each answer that the hook may give. */
    uint8_t operation;
};

/* Bits of `allowed` for the answers that carry a child's number. */
enum {
    ALLOWS_RUN_CHILD = 1 << BOSK_ANSWER_COUNT,
    ALLOWS_TRY_CHILD = 2 << BOSK_ANSWER_COUNT
};

static inline const struct step *step_of(const bosk_call *call) {
    return (const struct step *)(const void *)((const char *)call - offsetof(struct step, call));
}

struct node {
    const struct node_type *type;
    const bosk_value *params;
    const struct node *const *children;
    const struct node *parent; /* NULL for the root. */
    const struct node *fork; /* The supervisor's child that heads its branch; NULL in the trunk. */
    const struct node *parallel;  /* The nearest ancestor that hears of executing, or NULL. */
    const struct node *contender; /* The nearest of it and its ancestors with a reactive parent. */

    const struct step *entry;  /* Starts its run. */
    const struct step *resume; /* Carries on after it has suspended. */
    const struct step *visit;  /* Supervisors: carries on while children are live. */
    const struct step *refuse; /* Decorators: follows a failure from on_execute. */
    /* Where each result leads. Error and skipped have no link where the parent takes no notice. */
    const struct step *after[BOSK_SKIPPED + 1];
    const struct step *suspended; /* Forks: tells the supervisor that the branch has suspended. */

    uint32_t index;
    uint32_t end;      /* The index after its last descendant. */
    uint32_t position; /* Among its parent's children. */
    uint32_t child_count;
    uint32_t depth;
    uint32_t branch, run_state, lasting_state; /* Offsets in a tree's block. */
    uint32_t run_state_size;
    const char *name, *id, *note;
};

struct blueprint {
    const struct step *entry; /* Starts a pass. */
    struct node *nodes;
    uint32_t node_count;
    uint32_t tree_size;
    uint32_t loops;
    uint32_t hooks; /* A bit for each hook that any of its nodes has. */
    bosk_blueprint handle;
    struct arena arena; /* Holds all of it but `nodes`. */
};

static inline const char *name_of(const struct node *node) {
    return *node->name ? node->name : node->type->def.name;
}

static inline bosk_answer policy_of(const struct node *action) {
    return (bosk_answer)action->params[action->type->def.param_count - 1].integer;
}

static inline bool contains(const struct node *node, uint32_t index) {
    return index >= node->index && index < node->end;
}

void bosk_blueprint_free(struct blueprint *blueprint);

#endif
