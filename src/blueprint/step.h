/* Steps are what a traversal runs. Only hooks become steps. Sequences, selectors and inverters
 * survive as the links between them. */
#ifndef BOSK_BLUEPRINT_STEP_H
#define BOSK_BLUEPRINT_STEP_H

#include "base/portable.h"
#include "bosk/pull.h"

struct node;

enum operation {
    OP_HOOK,    /* Call a deciding hook. */
    OP_PREPARE, /* Before a run, zero its state and displace other branches, or pass a subtree keys.
                 */
    OP_COLLECT, /* Close the branch of a supervisor's child that has finished, and call on_report.
                 */
    OP_END_PASS,
    OP_FORGET, /* A link clears the verdicts in a reactive chain's child as it enters that child. */
    OP_RETEST, /* Test a guard's condition again, from wherever the traversal is. */
    OP_FOLLOW_UP, /* Call another type's hook on behalf of a node, as a search does. */
    OP_NOTICE     /* Call a hook that gives no answer. Only the executor makes such a step. */
};

/* The values of bosk_call.ends_turn: how an answer ends a turn with nothing else to do. */
enum quiet_end {
    QUIET_NO,
    QUIET_SUSPEND,
    QUIET_FAILURE, /* The pass ends with failure. */
    QUIET_SUCCESS
};

/* A step's rank is its position in the order of the tree, which links only ever go forward in. Two
 * higher bits put it out of a link's reach, so that one comparison with a limit decides. */
enum {
    RANK_DISPLACES = 1 << 29,    /* The step starts an action, which no limit but none allows. */
    RANK_BLOCKED = BOSK_NO_LIMIT /* No link is followed to the step. */
};

enum {
    STEP_BINDS = 1 << 0,        /* Some parameter must be worked out before the hook is called. */
    STEP_IS_PASSED = 1 << 1,    /* Links pass it, to where its own link for success leads. */
    STEP_HAS_OWN_HOOK = 1 << 2, /* Its function is its type's hook, and no default. */
    STEP_IS_PULLED = 1 << 3,
    STEP_CAN_BE_PLANNED =
        1 << 4, /* The step visits a supervisor that a plan may be able to pass. */
    /* The step is in the work of a service, which has its own delta. */
    STEP_IS_SERVICE_WORK = 1 << 5,
    STEP_CAN_CLOSE = 1 << 6 /* The branch may be closing at this step: see vm/closing.h. */
};

/* A place where the traversal can be, and so where a branch can rest between frames. */
struct step {
    /* Does all that the step needs and calls its C hook. It is NULL if no link can be followed to
     * the step in C. */
    bosk_deciding_hook *shortcut;
    bosk_call call; /* What the hook sees, and where plain flow leads from its commonest answers. */
    bosk_links links;  /* Where those answers lead if reactive chains are passed too. */
    uint32_t c_rank;   /* The rank by which C follows links. That in `links` is for pull hosts. */
    uint32_t position; /* The rank without its higher bits. */
    const struct node *node;
    const struct node *fork;      /* The node that heads the step's branch, or NULL in the trunk. */
    const struct step *resume;    /* Where the branch rests if the hook suspends. */
    const struct step *prepared;  /* After OP_PREPARE or OP_FORGET, the step that comes next. */
    bosk_deciding_hook *function; /* The hook alone. It is NULL if the hook is pulled. */
    struct step *sibling;         /* Another step of the same node, or NULL. */
    uint32_t branch;              /* The offset of the step's branch in a tree's block. */
    uint32_t inside;              /* The deepest node that is open while a branch rests here. */
    uint16_t allowed;             /* A bit for each answer that the hook may give. */
    uint8_t operation;
    uint8_t flags; /* A set of STEP_ bits. */
};

_Static_assert(offsetof(struct step, links) == offsetof(struct step, call) + sizeof(bosk_call),
               "bosk_links_of() relies on this");

/* The bit of `allowed` for BOSK_TRY_CHILD. Any node with children may run one. */
enum {
    ALLOWS_TRY_CHILD = 1 << BOSK_ANSWER_COUNT
};

/* Where an answer leads, and how many children of reactive chains are run on the way. */
struct link {
    const struct step *to;
    uint32_t runs;
};

/* The links for failure, success and done each lead to one of these where there is no way to
 * follow. */
extern const struct step bosk_dead_ends[BOSK_DONE + 1];

/* A C hook that can follow another has a copy of its parameters just behind its step. Finding them
 * takes no load, which shortens the delay from one test to the next. */
static inline bosk_value *params_behind(const struct step *step) {
    return (bosk_value *)(void *)(step + 1);
}

static inline const struct step *step_of(const bosk_call *call) {
    return (const struct step *)(const void *)((const char *)call - offsetof(struct step, call));
}

static inline struct link link_from(const struct step *step, bosk_answer answer) {
    return (struct link){step_of(step->links.next[answer]), step->links.runs[answer]};
}

/* The first step from this one on that links do not pass. */
static inline struct link link_into(const struct step *step) {
    return step->flags & STEP_IS_PASSED ? link_from(step, BOSK_SUCCESS) : (struct link){step};
}

#endif
