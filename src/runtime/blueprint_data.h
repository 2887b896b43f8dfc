/* A blueprint as the runtime reads it: nodes that describe the tree, and steps that run it.
 *
 * Every source node is kept, depth first, so a subtree is a range of indices. Only hooks become
 * steps. Sequences, selectors and inverters survive as the links between them. */
#ifndef BOSK_BLUEPRINT_DATA_H
#define BOSK_BLUEPRINT_DATA_H

#include "expr/expression.h"
#include "types/registry.h"

struct node;

enum operation {
    OP_HOOK,    /* Call a deciding hook. */
    OP_COLLECT, /* Close the branch of a supervisor's child that has finished, then call on_report.
                 */
    OP_PREPARE, /* Before a run: zero its state, displace other branches, pass a subtree its keys.
                 */
    OP_END_PASS,
    OP_PROBE, /* Test a guard's condition again, from wherever the traversal is. */
    OP_SEARCH /* Call a source or a strategy for the node that is searching. */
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

/* A value that is worked out at run time: for a parameter, or for a key of a subtree. */
struct binding {
    const struct binding *next;
    const struct bosk_expression *expression;
    const struct slot *slot; /* NULL for a parameter. */
    uint32_t param;
};

/* A guard that can abort. It costs nothing until something that it watches changes. */
struct observer {
    const struct node *guard, *test, *body;
    const struct node *reach; /* It keeps watch while the traversal is past it and inside this. */
    const struct step *probe;
    bosk_time interval;          /* Between polls, or BOSK_NEVER. */
    uint32_t verdict, next_poll; /* Offsets in a tree's block. */
    uint8_t aborts;
    bool inverted;
};

struct node {
    const struct node_type *type;
    /* With bindings, the buffer of the forest's own runner, which is filled for each call. */
    const bosk_value *params;
    const struct binding *bindings;
    struct observer *observer; /* Of the guard that it is, or that it is the test of. */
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
    uint32_t first_observer, end_observer; /* The range of those in it. */

    const struct node *use; /* The nearest subtree node above it, or NULL. */
    bool shares;            /* Subtree nodes: keys that are not private are its parent's. */
    bool is_thread_safe;
    bool pulls;                  /* It consults a type that has pulled hooks. */
    const bosk_value *constants; /* Its parameters, with defaults where there are bindings. */
    const bosk_value *written;   /* The same, as the draft had them. */
    struct step *steps;          /* All of its own, through `sibling`. */
    const void *origin;          /* The same for its counterparts in variants of the blueprint. */
    const char *name, *id, *note;
};

struct override {
    const char *slot;
    const struct blueprint *replacement;
};

/* Leads from a name straight to a cell of the tree's own. */
struct quick_key {
    bosk_key name; /* Without a scope. In an unused entry, one that no key has. */
    uint32_t offset;
    bool is_watched;
};

/* What keeps a blueprint's trees from workers. */
enum {
    TIE_ALWAYS = 1 << 0,
    TIE_BOARD = 1 << 1, /* Only those that are attached to a board. */
    TIE_PULLED = 1 << 2 /* Only from workers that the host does not pull. */
};

struct blueprint {
    const struct step *entry; /* Starts a pass. */
    struct node *nodes;
    uint32_t node_count;
    uint32_t tree_size;
    uint32_t cells_start, cells_end; /* Offsets of the part of it that holds keys. */
    uint32_t opaque_end; /* The lasting state that no type describes follows, up to here. */
    uint32_t loops;
    uint32_t hooks; /* A bit for each hook that any of its nodes has. */
    bool has_lasting_state;
    uint8_t ties;
    bool has_node_state; /* Some node may have run state, lasting state or a verdict. */
    /* Indexed by the low bits of a name. One that finds its place taken is only in `keys`. */
    const struct quick_key *quick_keys;
    uint32_t quick_mask;
    struct map keys; /* The slot for each way in which a key can be named here. */
    struct slot *slots;
    struct observer *observers; /* In order of priority, which is the order of their guards. */
    uint32_t observer_count;
    /* If its trees listen to the whole forest, the offset of their position in that audience. */
    uint32_t audience_position;
    bosk_blueprint handle;

    /* A variant is another blueprint, its base, compiled again with overrides in its slots. */
    const struct line *outline;   /* What the compiler needs for that. */
    const struct blueprint *base; /* Itself, if it is no variant. */
    const struct override *overrides;
    uint32_t override_count;
    uint64_t signature;             /* A hash of its base and its overrides. */
    struct blueprint *next_variant; /* In the forest's bucket for that signature. */

    /* A reload makes a new version. Reloads are numbered from 1. */
    const struct sketch *sketches; /* One for each node, or NULL until they are needed. */
    struct blueprint *successor;   /* NULL, too, for a variant that no tree needed any more. */
    uint32_t *counterparts;        /* Each node's index there, or BOSK_NONE. */
    uint64_t made_in, replaced_in; /* The last reload when it was made; the one that replaced it. */
    bool is_preview; /* It is only to be looked at, and has no keys on the forest's board. */
    bosk_blueprint first_handle; /* The first version's, which the host goes on using. */
    struct arena arena;
};

static inline const struct blueprint *latest_version(const struct blueprint *blueprint) {
    while (blueprint->successor)
        blueprint = blueprint->successor;
    return blueprint;
}

/* Whether a reload lies between two blueprints. */
static inline bool has_reloaded(const struct blueprint *from, const struct blueprint *to) {
    return from->successor && from->replaced_in <= to->made_in;
}

/* Whether new trees can be made of it. */
static inline bool is_current(const struct blueprint *blueprint) {
    return blueprint && !blueprint->replaced_in && !blueprint->is_preview;
}

static inline const char *name_of(const struct node *node) {
    return *node->name ? node->name : node->type->def.name;
}

static inline bosk_answer policy_in(const struct node *action, const bosk_value *params) {
    return (bosk_answer)params[action->type->def.param_count - 1].integer;
}

static inline bool contains(const struct node *node, uint32_t index) {
    return index >= node->index && index < node->end;
}

static inline bool is_selector(const struct node *node) {
    return node->type->plain.flow == FLOW_CHAIN && node->type->plain.carries_on == BOSK_FAILURE;
}

static inline bool is_observed_test(const struct node *node) {
    return node->observer && node->observer->test == node;
}

/* Whether starting it interrupts the other branches of the reactive nodes above it. */
static inline bool displaces(const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    return node->contender && def->kind == BOSK_ACTION && !(def->flags & BOSK_INSTANT);
}

void bosk_blueprint_free(struct blueprint *blueprint);
uint8_t bosk_find_ties(const struct blueprint *blueprint);

#endif
