/* The node types that a forest knows. */
#ifndef BOSK_REGISTRY_H
#define BOSK_REGISTRY_H

#include "base/names.h"
#include "bosk/types.h"
#include "keys/properties.h"
#include "types/traits.h"

/* Plain flow has no hooks and no state. The compiler turns it into jumps. */
enum flow {
    FLOW_HOOKS, /* The type has hooks, and is not plain. */
    /* A chain goes on to the next child after `carries_on`, and ends with any other result. */
    FLOW_CHAIN,
    FLOW_MAP,      /* A map turns its child's failure and success into `gives`. */
    FLOW_CONSTANT, /* A constant is a leaf that gives gives[0]. */
    FLOW_GUARD,    /* A guard runs its second child if its first, a condition, lets it. */
    FLOW_SUBTREE   /* A subtree is a map whose child comes from another tree. */
};

struct plain_flow {
    uint8_t flow;
    uint8_t carries_on;
    uint8_t gives[BOSK_SUCCESS + 1];
};

/* The parameters of the plain types that have any. */
enum {
    GUARD_IF,
    GUARD_INVERT,
    GUARD_ABORT,
    GUARD_SIGNAL,
    GUARD_POLL,
    GUARD_ONLY_POLL,
    GUARD_RETRIGGER,
    GUARD_RESTART
};

enum {
    SUBTREE_TREE,
    SUBTREE_FILE,
    SUBTREE_SHARE,
    SUBTREE_OVERRIDE,
    SUBTREE_RESTART
};

/* The parameter of a reactive chain, and its choices. */
enum {
    CHAIN_INTERRUPT
};

enum {
    INTERRUPT_BEFORE,
    INTERRUPT_AFTER
};

/* The bits of GUARD_ABORT. */
enum {
    ABORTS_SELF = 1,
    ABORTS_LOWER = 2
};

/* What a type is in a state machine: see blueprint/machine.h. */
enum machine_part {
    NO_MACHINE_PART,
    THE_MACHINE,
    A_TRANSITION
};

struct node_type {
    bosk_type_def def; /* A deep copy, with child counts and an action's `policy` filled in. */
    struct plain_flow plain;
    struct traits traits;
    bosk_predicate *predicate; /* The plain test that the type's deciding hook calls, or NULL. */
    /* The type is a chain with `plain.carries_on` that starts afresh each turn. */
    bool is_reactive_chain;
    uint8_t machine_part;
    uint32_t index;
    uint32_t hooks; /* A bit for each hook that the type has, direct or pulled. */
};

/* The hooks by which a node can hear that its run was cut short. */
enum {
    ENDING_HOOKS = 1 << BOSK_ON_NOTIFY | 1 << BOSK_ON_EXIT
};

/* Returns whether a type's first parameter is a test, which a blueprint has as a child. */
static inline bool implies_test(const struct node_type *type) {
    return type->plain.flow == FLOW_GUARD || type->machine_part == A_TRANSITION;
}

struct registry {
    struct arena arena;
    ARRAY(struct node_type *) types;
    struct names by_name; /* The latest type of each name. */
    uint32_t built_in_count;
    struct property_table properties;
};

/* Checks and copies a definition. `plain` is NULL for a type with hooks. */
bosk_status bosk_add_type(struct registry *registry, const bosk_type_def *def,
                          const struct plain_flow *plain);
bosk_status bosk_add_plain_types(struct registry *registry);
/* Returns the built-in type of this name, even if the host has replaced it; or NULL. */
const struct node_type *bosk_built_in_type(const struct registry *registry, const char *name);
/* Returns whether the host registered the type with this index. */
bool bosk_is_host_type(const bosk_forest *forest, uint32_t index);
void bosk_registry_free(struct registry *registry);

/* Returns a type's C function for a hook, or NULL if that hook is absent or pulled. */
bosk_deciding_hook *bosk_deciding_hook_of(const bosk_type_def *def, uint32_t hook);
bosk_hook *bosk_hook_of(const bosk_type_def *def, uint32_t hook);

/* Returns a hook's name, such as "on_step". */
const char *bosk_hook_name(uint32_t hook);

/* This bit of a type's `hooks` is no hook. It says that the type's on_save and on_load also serve
 * checkpoints and hashes. */
enum {
    HOOKS_COPY = BOSK_HOOK_COUNT
};

static inline bool has_hook(const struct node_type *type, uint32_t hook) {
    return type->hooks >> hook & 1;
}

/* Returns whether a type stays in charge while its children run, so that each of them has a branch
 * of its own. */
static inline bool supervises(const struct node_type *type) {
    return has_hook(type, BOSK_ON_VISIT) || has_hook(type, BOSK_ON_SUSPEND);
}

#endif
