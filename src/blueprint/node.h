/* A blueprint's nodes, with their bindings and guards. Every node is kept, depth first, so a
 * subtree is a range of indices. */
#ifndef BOSK_BLUEPRINT_NODE_H
#define BOSK_BLUEPRINT_NODE_H

#include "blueprint/step.h"
#include "expr/expression.h"
#include "types/registry.h"

/* A value that is worked out at run time: for a parameter, or for a key of a subtree. */
struct binding {
    const struct binding *next;
    const struct bosk_expression *expression;
    const struct slot *slot; /* The subtree's key, or NULL if the value is for a parameter. */
    uint32_t param;
    /* The expression is the key out of parse(key, type), so a value that fits needs no call. */
    bool parses;
    /* If `source` is not NULL and holds a number, the value is that number * scale + shift. */
    const struct slot *source;
    double scale, shift;
    double lowest; /* The least number that the parameter takes. */
};

/* A guard that can abort, or a guard or a cooldown that other gates depend on. It costs nothing
 * until something that it watches changes. */
struct guard {
    uint32_t verdict; /* The offset of the guard's verdict in a tree's block. */
    /* The guard keeps watch while the branch at this offset rests between these node indices. */
    uint32_t branch, watch_first, watch_end;
    /* The guard's test, if testing it again has no effect but for its answer. Otherwise NULL. */
    const struct bosk_expression *pure_test;
    /* If that test only puts one of the tree's own keys in a range: the offset of its value, the
     * types that the ranges hold for, and the range in which the guard is shut and is open. */
    uint32_t tested_value;
    uint32_t range_types;
    struct range ranges[2];
    bool inverted, retriggers, restarts;
    /* The guard only compares properties, in every turn. So the time of its next poll is no part of
     * its state, and a steady turn need not set it. */
    bool is_compared;
    uint8_t aborts;     /* A set of ABORTS_ bits. */
    uint32_t next_poll; /* The offset in a tree's block of the time of the guard's next poll. */
    bosk_time interval; /* The time between polls, or BOSK_NEVER. */
    const struct node *node, *test, *body; /* A cooldown has no test, so it has its body twice. */
    /* The outermost selector whose later children the guard can abort, or else the guard's node. */
    const struct node *reach;
    const struct step *retest; /* The step that tests the guard again. */

    /* The nearest gate above that is watched too, or NULL. While it is shut, this one waits. */
    const struct guard *outer;
    /* The gate that this one heads, if a cooldown there or above starts only once its branch has
     * got past its gates. Otherwise NULL. */
    const struct guard *held_back;
    bool sees_expiry; /* The test asks for a signal that expires, and is polled when one does. */
    bool is_cooldown;
    bool bears_on_cooldown; /* The gate is a cooldown, or has `held_back`. */
    bool is_at_head;        /* The body of `outer` can start with this gate. */
    bool is_in_row;         /* The body of `outer` always starts with this gate. */
    bool has_gated_body;    /* The body does nothing before a further gate has let it. */
    bool aborts_on_opening; /* No further gate has a say in whether lower branches are aborted. */
};

/* What no turn needs to know of a node. It lies apart, so that turns touch less memory. */
struct node_facts {
    const char *name, *id, *note;
    const bosk_value *written;     /* The node's parameters as the draft had them. */
    struct step *steps;            /* All the node's own steps, chained through `sibling`. */
    const void *origin;            /* The node shares this with its counterparts in variants. */
    const struct machine *machine; /* A state machine's states and transitions, or NULL. */
    /* The steps of an action's first on_abort, and of its later ones. */
    const struct step *aborting[2];
    bool is_thread_safe;
    bool pulls; /* The node consults a type that has pulled hooks. */
};

struct node {
    const struct node_type *type;
    const struct node *parent; /* The root's parent is NULL. */
    const struct node *const *children;
    /* The supervisor's child that heads the node's branch. It is NULL in the trunk. */
    const struct node *fork;
    uint32_t index;
    uint32_t end;      /* The index after the node's last descendant. */
    uint32_t position; /* The node's place among its parent's children. */
    uint32_t child_count;
    /* The offsets of the node's branch and states in a tree's block. */
    uint32_t branch, run_state, lasting_state;
    uint32_t run_state_size;
    bool is_linked_chain; /* The node is a reactive chain whose hooks links can pass. */
    uint8_t branch_flags; /* For a child of a linked chain, the flags that its branch gets. */
    /* All the supervisors above the node are linked chains, so nothing follows it in a turn. */
    bool is_last_in_turn;
    bool has_unlinked_test; /* A pull host cannot follow links to some condition in the node. */
    bool shares;            /* A subtree node lets its tree see the keys that are not private. */
    bool can_delay;    /* An abort of the node may have to wait for a clean-up that is in it. */
    bool has_slow_end; /* The node has on_exit, or can delay. */
    bool ends_by_link; /* The node is a leaf whose result needs nothing but its link. */

    const struct step *entry;  /* The step that starts the node's run. */
    const struct step *resume; /* The step that carries on after the node has suspended. */
    const struct step *visit;  /* A supervisor carries on here while it has live children. */
    const struct step *refuse; /* A decorator carries on here after failure from on_execute. */
    /* Where each result leads. Error and skipped have no link where the parent takes no notice. */
    const struct step *after[BOSK_SKIPPED + 1];
    /* For a fork, the step that tells its supervisor that the branch has suspended. */
    const struct step *suspended;
    struct link arrival; /* For a child of a linked chain, where a link that enters it leads. */

    /* For a child of a linked chain, whether links can run the earlier children, and by what
     * route. */
    bool can_be_passed_to;
    uint32_t route;

    const bosk_value *constants; /* The node's parameters, with defaults for the bound ones. */
    const struct binding *bindings;
    struct guard *guard; /* The guard that this node is or tests for, if that keeps a verdict. */
    uint32_t first_guard, end_guard; /* The range of the guards that are in the node. */
    const struct node *parallel;     /* The nearest ancestor that hears of executing, or NULL. */
    /* The nearest of the node and its ancestors that has a reactive parent, or NULL. */
    const struct node *contender;
    /* The offset in a tree's block of its branch's closing, if the node can delay. */
    uint32_t closing;
    const struct node *use; /* The nearest subtree node above the node, or NULL. */
    uint32_t depth;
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

/* Returns whether a guard can make a node go back to a child that has failed. */
static inline bool can_go_back(const struct node *node) {
    return is_selector(node) || node->type->traits.can_go_back;
}

/* Returns whether a node is the work of a service. */
static inline bool is_service_work(const struct node *node) {
    return node->position == 0 && node->parent && node->parent->type->traits.time_since_work &&
           node->parent->child_count == 2;
}

static inline bool is_guard_test(const struct node *node) {
    return node->guard && node->guard->test == node;
}

/* Returns whether starting a node interrupts the other branches of the reactive nodes above it. */
static inline bool displaces(const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    return node->contender && ((def->kind == BOSK_ACTION && !(def->flags & BOSK_INSTANT)) ||
                               node->type->traits.cleans_up);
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

/* Returns whether a node has state of this kind that only its own hooks understand. */
static inline bool is_opaque(const struct node *node, enum state_kind kind) {
    return size_of_state(node, kind) > 0 && !describer_of(node, kind);
}

/* Returns whether a node may have lasting state that a game would miss. A service's is only the
 * time at which its work last ran. */
static inline bool remembers(const struct node *node) {
    return (size_of_state(node, LASTING_STATE) > 0 && !node->type->traits.time_since_work) ||
           has_hook(node->type, BOSK_ON_SAVE);
}

static inline bool opens_decorator(const struct step *step) {
    return step->call.hook == BOSK_ON_EXECUTE && step->node->type->def.kind == BOSK_DECORATOR;
}

/* Returns whether an answer suspends a step's node. Executing from a decorator's on_report does
 * not: it runs the decorator again at once. */
static inline bool suspends(const struct step *step, bosk_answer answer) {
    return answer >= BOSK_REPEAT && answer <= BOSK_SLEEP &&
           !(answer == BOSK_EXECUTING && step->call.hook == BOSK_ON_REPORT &&
             step->node->type->def.kind == BOSK_DECORATOR);
}

/* Returns the position of the steps that start or resume a node. What follows its end comes just
 * before the position of the next node. */
static inline uint32_t position_of(const struct node *node) {
    return 2 * node->index + 1;
}

/* Returns the expression of a condition that does nothing but read keys, or NULL. */
static inline const struct bosk_expression *pure_test_of(const struct node *node) {
    const bool tests = node->type->traits.tests_expression;
    return tests && node->constants->expression->is_pure ? node->constants->expression : NULL;
}

#endif
