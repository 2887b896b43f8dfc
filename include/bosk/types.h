/* Node types: a name, parameters and a table of hooks. Built-in nodes use this same table. */
#ifndef BOSK_TYPES_H
#define BOSK_TYPES_H

#include "bosk/hooks.h"
#include "bosk/state.h"

typedef uint32_t bosk_kind;
enum {
    BOSK_ACTION,
    BOSK_CONDITION,
    BOSK_DECORATOR,
    BOSK_COMPOSITE,
    BOSK_ROOT,
    BOSK_SOURCE,   /**< A source is not a node: see targeting.h. */
    BOSK_STRATEGY, /**< A strategy is not a node: see targeting.h. */
    BOSK_SCORER    /**< A scorer is not a node: see targeting.h. */
};

/** Returns the word for a kind, such as "decorator". */
BOSK_API const char *bosk_kind_name(bosk_kind kind);

/** A parameter has one of the value types, or one of these. */
enum {
    BOSK_ANY = BOSK_NULL,        /**< Any value, as it was given. */
    BOSK_CHOICE = BOSK_LIST + 1, /**< One of `choices`. Hooks get its position, as an integer. */
    BOSK_KEY,       /**< The name of a key. Hooks get `.key`, for bosk_read() and bosk_write(). */
    BOSK_SIGNAL,    /**< The name of a signal. Hooks get `.key`. */
    BOSK_EXPRESSION /**< The text of an expression, which hooks run with bosk_evaluate(). */
};

/** Returns the word for a parameter's type, such as "choice". */
BOSK_API const char *bosk_param_type_name(bosk_value_type type);

enum {
    BOSK_REQUIRED = 1 << 0,     /**< There is no default: every node must give it. */
    BOSK_OPTIONAL = 1 << 1,     /**< There is no default: hooks get null if it is left out. */
    BOSK_NOT_NEGATIVE = 1 << 2, /**< An integer or a number must be 0 or more. */
    BOSK_OUTPUT = 1 << 3, /**< A key that the node writes; or an expression that may assign. */
    /** The node wakes when a key that this names or reads changes, or this signal arrives. */
    BOSK_WATCHED = 1 << 4,
    BOSK_QUEUED = 1 << 5, /**< The tree keeps this signal until bosk_take_signal(). */
    /** The parameter shapes the tree, so it cannot come from a key or an expression. */
    BOSK_FIXED = 1 << 6,
    /** If the parameter comes from a key or an expression, only the call that starts a run gets
     * that value. */
    BOSK_AT_START = 1 << 7
};

typedef struct bosk_param_def {
    const char *name;
    const char *description;
    const char *choices;  /**< A BOSK_CHOICE has its words here, separated by '|'. */
    bosk_value_type type; /**< Hooks always get a value of this type. */
    uint32_t flags;       /**< Any of the parameter flags, such as BOSK_REQUIRED. */
    /** The default's `type` may be left out, as in {.number = 2}, and so may the length of a
     * string. For a key, a signal or an expression it is a string. */
    bosk_value default_value;
    /** For a key or a signal, the type of the value that the node writes or expects there, which
     * the checker holds against its declaration. BOSK_ANY leaves that open. */
    bosk_value_type holds;
} bosk_param_def;

/** One node's parameters, for its type to check at load. */
typedef struct bosk_check {
    const bosk_forest *forest;
    /** A key, signal or expression is still its text. A parameter that is to come from a key or an
     * expression has the type BOSK_FROM_KEY or BOSK_FROM_EXPRESSION. */
    const bosk_value *params;
    uint32_t child_count;
    /** The size starts as the type's. Change it if this node needs more or less. */
    uint32_t run_state_size;
    /** It starts as the type's flag. Clear it if this node is not thread-safe. */
    uint32_t thread_safe;
    uint32_t pulls;    /**< Set it if this node consults a type that has pulled hooks. */
    char problem[200]; /**< Write the cause here to refuse the node. */
} bosk_check;

enum {
    BOSK_PARALLEL = 1 << 0,    /**< on_notify hears when a descendant answers executing. */
    BOSK_REACTIVE = 1 << 1,    /**< The type's hooks may answer BOSK_TRY_CHILD. */
    BOSK_REPORTS_ALL = 1 << 2, /**< A decorator whose on_report also gets error and skipped. */
    BOSK_ANY_PARAMS = 1 << 3,  /**< Parameters that the type does not declare are ignored. */
    BOSK_INSTANT =
        1 << 4, /**< An action that steers nothing, so starting it displaces no branch. */
    /** The type's hooks can run for different trees at once: see threads.h. */
    BOSK_THREAD_SAFE = 1 << 5,
    /** A composite whose run can go on when a reload adds, removes or reorders its children. If
     * none that was live is left, on_execute is called next, with `starting` 0. */
    BOSK_EDITABLE = 1 << 6,
    /** The type's state is described by bosk_describe_bytes(), which a pull host cannot name. */
    BOSK_PLAIN_STATE = 1 << 7,
    /** The type mirrors a quirk of another tool, for the sake of imported trees. Any file may use
     * it, but lists and palettes set it apart. */
    BOSK_FOR_IMPORTERS = 1 << 8,
    /** The host saves or replays the requests that this type's nodes wait on. Their tickets are the
     * same in every replay, and a restore or a rollback does not call their hooks again. */
    BOSK_REPLAYS_REQUESTS = 1 << 9,
    /** The host itself copies and hashes what this type's nodes save. A checkpoint, a rollback and
     * a hash then call no hook of a tree that stays, and on_save and on_load serve snapshots only.
     */
    BOSK_HOST_COPIES = 1 << 10
};

/** Every hook is optional, but an action needs on_step, a condition on_test, and a composite
 * on_execute and on_report. docs/hooks.md says when each is called and what it may answer. */
typedef struct bosk_type_def {
    const char *name;
    const char *description;
    const bosk_param_def *params;
    uint32_t param_count;
    bosk_kind kind;
    uint32_t flags;        /**< Any of the type flags, such as BOSK_PARALLEL. */
    uint32_t pulled;       /**< 1 << BOSK_ON_... for each hook that the host serves by pulling. */
    uint32_t min_children; /**< The fewest children of a composite. 0 means 1. */
    uint32_t max_children; /**< The most children of a composite. 0 means no limit. */

    /** Bytes that each node has in each tree, zeroed whenever its run starts. */
    uint32_t run_state_size;
    /** Bytes that outlive runs, zeroed at spawn. A reset zeroes them too, before on_reset, unless
     * the type has on_construct or on_destruct and so may keep resources there. */
    uint32_t lasting_state_size;

    void *data; /**< Hooks get this pointer from bosk_type_data(). */
    void (*check)(bosk_check *check);
    bosk_describer *describe_run;     /**< This describer tells what is in the run state. */
    bosk_describer *describe_lasting; /**< This describer tells what is in the lasting state. */
    /** This function gives back what a saved run held, if a snapshot is restored after an edit that
     * ends that run. No node hears of that. Its state is described as if for no parameters and no
     * children. */
    void (*abandon)(bosk_forest *forest, void *run_state);

    bosk_deciding_hook *on_step;    /**< Action: does one step of its work. */
    bosk_deciding_hook *on_test;    /**< Condition: makes its test. */
    bosk_deciding_hook *on_execute; /**< Parent: on entry. Root: an execution begins. */
    bosk_deciding_hook *on_report;  /**< Parent: a child's result. Root: a pass ends. */
    bosk_deciding_hook *on_visit;   /**< Parent: before going down to its live children. */
    bosk_deciding_hook *on_suspend; /**< Parent: a child has suspended. */
    bosk_hook *on_notify;           /**< Any: executing or interrupt. */
    bosk_hook *on_resume;           /**< Any: the pause that interrupted it is over. */
    bosk_hook *on_construct;        /**< Any: at spawn, parents first. */
    bosk_hook *on_destruct;         /**< Any: at destroy, in the reverse order. */
    bosk_hook *on_reset;            /**< Any: at reset, parents first. */
    bosk_hook *on_pause;            /**< Root: the tree has been paused. */
    bosk_hook *on_stop;             /**< Root: the tree has been stopped. */
    bosk_hook *on_save;             /**< Any: for state that is not described. See snapshot.h. */
    bosk_hook *on_load;             /**< Any: after a restore or a rollback, parents first. */
    /** Any but a root: once at the end of each run, with `call->reason`, after all below it. */
    bosk_hook *on_exit;
    /** Action: in place of on_step after an abort, which waits until this gives a result. */
    bosk_deciding_hook *on_abort;
    /** The seconds after which on_abort is cut off. 0 means BOSK_CLEAN_UP_SECONDS. */
    double abort_timeout;
} bosk_type_def;

/** Adds a type for blueprints compiled from now on. It may replace a built-in type, but not one of
 * the host's own. Trees that name no root type get the one called "root". */
BOSK_API bosk_status bosk_register(bosk_forest *forest, const bosk_type_def *def);

/** Registers a plain test as a condition without parameters. */
BOSK_API bosk_status bosk_register_predicate(bosk_forest *forest, const char *name,
                                             bosk_predicate *predicate);

/** Registers a condition, a strategy or an action whose on_test or on_step is a plain test. `def`
 * gives all else, such as its parameters. */
BOSK_API bosk_status bosk_register_with_predicate(bosk_forest *forest, const bosk_type_def *def,
                                                  bosk_predicate *predicate);

/** Registers a hook as an action or a condition without parameters. */
BOSK_API bosk_status bosk_register_action(bosk_forest *forest, const char *name,
                                          bosk_deciding_hook *on_step);
BOSK_API bosk_status bosk_register_condition(bosk_forest *forest, const char *name,
                                             bosk_deciding_hook *on_test);

#ifdef __cplusplus
/* These overloads take a function or a lambda that returns bool. */
extern "C++" inline bosk_status bosk_register_action(bosk_forest *forest, const char *name,
                                                     bosk_predicate *step) {
    bosk_type_def def = bosk_type_def();
    def.name = name;
    return bosk_register_with_predicate(forest, &def, step);
}

extern "C++" inline bosk_status bosk_register_condition(bosk_forest *forest, const char *name,
                                                        bosk_predicate *test) {
    return bosk_register_predicate(forest, name, test);
}
#endif

/** Returns the index of the type with this name, or BOSK_NONE. */
BOSK_API uint32_t bosk_find_type(const bosk_forest *forest, const char *name);

/** Returns the type with this index, lent for the forest's life, or NULL past the last. Indices
 * count from 0 in order of registration. An action's parameters end with `policy`. */
BOSK_API const bosk_type_def *bosk_get_type(const bosk_forest *forest, uint32_t index);

#endif
