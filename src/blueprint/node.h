/* Every node of a tree is kept, depth first, so a subtree is a range of indices. */
#ifndef BOSK_BLUEPRINT_NODE_H
#define BOSK_BLUEPRINT_NODE_H

#include "blueprint/step.h"
#include "expr/expression.h"
#include "types/registry.h"

/* A value that is worked out at run time: for a parameter, or for a key of a subtree. */
struct binding {
    const struct binding *next;
    const struct bosk_expression *expression;
    const struct slot *slot; /* NULL for a parameter. */
    uint32_t param;
};

/* A guard that can abort. It costs nothing until something that it watches changes. */
struct guard {
    const struct node *node, *test, *body;
    const struct node *reach; /* It keeps watch while the traversal is past it and inside this. */
    const struct step *retest;
    bosk_time interval;          /* Between polls, or BOSK_NEVER. */
    uint32_t verdict, next_poll; /* Offsets in a tree's block. */
    uint8_t aborts;
    bool inverted;
};

/* What no turn needs to know of a node. It lies apart, so that turns touch less memory. */
struct node_facts {
    const char *name, *id, *note;
    const bosk_value *written; /* The node's parameters as the draft had them. */
    struct step *steps;        /* All the node's own steps, chained through `sibling`. */
    const void *origin;        /* The node shares this with its counterparts in variants. */
    bool is_thread_safe;
    bool pulls; /* The node consults a type that has pulled hooks. */
};

struct node {
    const struct node_type *type;
    /* With bindings, the buffer of the forest's own executor, which is filled for each call. */
    const bosk_value *params;
    const struct binding *bindings;
    struct guard *guard; /* Of the guard that it is, or that it is the test of. */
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
    uint32_t first_guard, end_guard; /* The range of those in it. */

    const struct node *use;      /* The nearest subtree node above it, or NULL. */
    bool shares;                 /* Subtree nodes: keys that are not private are its parent's. */
    const bosk_value *constants; /* Its parameters, with defaults where there are bindings. */
    struct node_facts *facts;
};

static inline const char *name_of(const struct node *node) {
    return *node->facts->name ? node->facts->name : node->type->def.name;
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

static inline bool is_guard_test(const struct node *node) {
    return node->guard && node->guard->test == node;
}

/* Whether starting it interrupts the other branches of the reactive nodes above it. */
static inline bool displaces(const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    return node->contender && def->kind == BOSK_ACTION && !(def->flags & BOSK_INSTANT);
}

enum state_kind {
    RUN_STATE,
    LASTING_STATE
};

static inline uint32_t size_of_state(const struct node *node, enum state_kind kind) {
    return kind == RUN_STATE ? node->run_state_size : node->type->def.lasting_state_size;
}

static inline uint32_t offset_of_state(const struct node *node, enum state_kind kind) {
    return kind == RUN_STATE ? node->run_state : node->lasting_state;
}

static inline bosk_describer *describer_of(const struct node *node, enum state_kind kind) {
    return kind == RUN_STATE ? node->type->def.describe_run : node->type->def.describe_lasting;
}

static inline bool is_described(const struct node *node, enum state_kind kind) {
    return size_of_state(node, kind) > 0 && describer_of(node, kind);
}

/* Whether a node has state of this kind that only its own hooks understand. */
static inline bool is_opaque(const struct node *node, enum state_kind kind) {
    return size_of_state(node, kind) > 0 && !describer_of(node, kind);
}

static inline bool opens_decorator(const struct step *step) {
    return step->call.hook == BOSK_ON_EXECUTE && step->node->type->def.kind == BOSK_DECORATOR;
}

/* A decorator's report of executing does not: it runs the decorator again at once. */
static inline bool suspends(const struct step *step, bosk_answer answer) {
    return answer >= BOSK_REPEAT && answer <= BOSK_SLEEP &&
           !(answer == BOSK_EXECUTING && step->call.hook == BOSK_ON_REPORT &&
             step->node->type->def.kind == BOSK_DECORATOR);
}

#endif
