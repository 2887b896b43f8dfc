/* What a hook is given, what it can answer, and what it can ask for. See docs/hooks.md. */
#ifndef BOSK_HOOKS_H
#define BOSK_HOOKS_H

#include "bosk/value.h"

/** What a deciding hook returns. Failure is 0 and success 1, so a comparison is a valid answer.
 * Any other integer, such as `flags & 4`, is some other answer: such a test is a bosk_predicate.
 * Failure, success, error and skipped are the four *results*, which end a node's run. */
enum bosk_answer_code {
    BOSK_FAILURE,
    BOSK_SUCCESS,
    BOSK_DONE,      /**< Actions only: the result is the node's `policy` parameter. */
    BOSK_ERROR,     /**< An error climbs to the root. bosk_fault() also tells the host why. */
    BOSK_SKIPPED,   /**< The parent steps over this node. */
    BOSK_REPEAT,    /**< Suspend silently until the next frame. */
    BOSK_EXECUTING, /**< Suspend until the next frame, and notify parallels and the root. */
    BOSK_SLEEP,     /**< Suspend silently until woken: see bosk_sleep_for() and bosk_await(). */
    BOSK_ANSWER_COUNT,
    BOSK_ANSWER_WIDTH = 0x7FFFFFFF /**< This is no answer. It makes the type 32 bits wide. */
};

/* C++ makes no enumeration of a comparison, and MSVC's enumerations are signed. */
#if defined(__GNUC__) && !defined(__cplusplus)
typedef enum bosk_answer_code bosk_answer;
#else
typedef uint32_t bosk_answer;
#endif

#ifdef __cplusplus
/* A lambda has the type of what it returns, so the answers must have the type that hooks do. */
#define BOSK_FAILURE bosk_answer(BOSK_FAILURE)
#define BOSK_SUCCESS bosk_answer(BOSK_SUCCESS)
#define BOSK_DONE bosk_answer(BOSK_DONE)
#define BOSK_ERROR bosk_answer(BOSK_ERROR)
#define BOSK_SKIPPED bosk_answer(BOSK_SKIPPED)
#define BOSK_REPEAT bosk_answer(BOSK_REPEAT)
#define BOSK_EXECUTING bosk_answer(BOSK_EXECUTING)
#define BOSK_SLEEP bosk_answer(BOSK_SLEEP)
#endif

/** What bosk_tick() gives for a pass that has not ended. */
#define BOSK_RUNNING BOSK_REPEAT

/** A parent's answer: start this child, or carry on with it if it is live. */
#define BOSK_RUN_CHILD(child) ((bosk_answer)(0x1000000u + (child)))

/** A parent's answer: run this child as BOSK_RUN_CHILD does, but interrupt the other live children
 * just before an action starts in it. Only a type flagged BOSK_REACTIVE may give this answer. */
#define BOSK_TRY_CHILD(child) ((bosk_answer)(0x2000000u + (child)))

/** Returns the word for an answer in files and traces, such as "executing". */
BOSK_API const char *bosk_answer_name(bosk_answer answer);

/** The hooks, in the order of bosk_type_def. Those up to BOSK_ON_SUSPEND give answers, and so does
 * BOSK_ON_ABORT. */
enum {
    BOSK_ON_STEP,
    BOSK_ON_TEST,
    BOSK_ON_EXECUTE,
    BOSK_ON_REPORT,
    BOSK_ON_VISIT,
    BOSK_ON_SUSPEND,
    BOSK_ON_NOTIFY,
    BOSK_ON_RESUME,
    BOSK_ON_CONSTRUCT,
    BOSK_ON_DESTRUCT,
    BOSK_ON_RESET,
    BOSK_ON_PAUSE,
    BOSK_ON_STOP,
    BOSK_ON_SAVE,
    BOSK_ON_LOAD,
    BOSK_ON_EXIT,
    BOSK_ON_ABORT,
    BOSK_HOOK_COUNT
};

/** What on_notify hears. */
enum {
    BOSK_NOTIFY_EXECUTING = 1,
    BOSK_NOTIFY_INTERRUPT
};

/** Why a node was interrupted, or its run has ended. Every reason but a pause ends the run. */
enum {
    BOSK_REASON_FINISHED, /**< Only on_exit hears this: the node has given a result. */
    BOSK_REASON_ABORT,    /**< An ancestor cut the branch short. */
    BOSK_REASON_PAUSE,
    BOSK_REASON_STOP,
    BOSK_REASON_RESET,
    BOSK_REASON_DESTROY,
    /** Only types with on_load hear of a rollback, just before that hook is called. */
    BOSK_REASON_ROLLBACK
};

enum {
    BOSK_CLEAN_UP_SECONDS = 10 /**< By default a clean-up is cut off after this long. */
};

/** Which hook of which node is being called, and with what. */
typedef struct bosk_call {
    const bosk_value *params; /**< The node's parameters, in the order its type declares them. */
    bosk_blueprint blueprint; /**< `node` is an index in this blueprint. */
    uint32_t node;            /**< The node's index: the root is 0, the rest follow depth first. */
    uint32_t type;            /**< The index of the node's type. */
    /** For on_report and on_suspend, this is the child's position, from 0. It is BOSK_NONE for a
     * decorator's own failure. */
    uint32_t child;
    uint32_t origin; /**< For on_notify, the suspended node that the call is about, or BOSK_NONE. */
    uint32_t child_count; /**< How many children the node has. */
    uint8_t hook;         /**< The hook that is called, such as BOSK_ON_STEP. */
    uint8_t starting; /**< It is 1 if this call starts the node's run, or is its first on_abort. */
    uint8_t result;   /**< For on_report, the child's result; for on_exit, the node's own. */
    uint8_t notification; /**< For on_notify, a BOSK_NOTIFY_ constant. */
    uint8_t reason;       /**< For on_exit or an interrupt, a BOSK_REASON_ constant. */

    /* The remaining fields are for pull hosts: see pull.h. */
    uint8_t ends_turn[BOSK_ANSWER_COUNT];
    const struct bosk_call *follow[BOSK_DONE + 1];
} bosk_call;

/** All that a hook is given. It and everything it leads to are lent until the hook returns. */
typedef struct bosk_context {
    void *user;               /**< The tree's user pointer; in a forest's hook, the forest's. */
    const bosk_value *params; /**< This is short for call->params. */
    bosk_forest *forest;
    /* `call` is not beside `params`, or compilers would join the two stores, slowly. */
    const bosk_call *call;
} bosk_context;

/* No exception and no longjmp() may leave a hook, or any other function that Bosk calls. */
typedef bosk_answer bosk_deciding_hook(bosk_context *context);
typedef void bosk_hook(bosk_context *context);

/** A plain test, which succeeds if it returns true and otherwise fails. */
typedef bool bosk_predicate(bosk_context *context);

/* Who and where */

/** The indices and names of a hook's forest, tree and node. In a forest's hook those of the tree
 * and node are BOSK_NONE and "". */
typedef struct bosk_identity {
    const char *forest_name;
    const char *tree_name;
    const char *node_name; /**< A node with no name of its own has its type's name here. */
    const char *type_name;
    bosk_blueprint blueprint;
    uint64_t board; /**< The board that the tree is attached to, or 0. */
    uint32_t forest_index;
    uint32_t tree_index;
    uint32_t node_index;
} bosk_identity;

BOSK_API void bosk_identify(const bosk_context *context, bosk_identity *identity);

/** Returns the handle of the tree whose hook this is. */
BOSK_API bosk_tree bosk_self(const bosk_context *context);

/** Returns the number of the current pass, from 1. */
BOSK_API uint32_t bosk_loop_count(const bosk_context *context);

/** Returns the `data` that the node's type was registered with. */
BOSK_API void *bosk_type_data(const bosk_context *context);

/* A node's state is aligned for any type of its declared size, up to 16 bytes. Keep no pointer to
 * it. */

/** This node's state in this tree for the current run, which starts with zeroes. */
BOSK_API void *bosk_run_state(const bosk_context *context);

/** This node's state in this tree that outlives its runs: see bosk_type_def. */
BOSK_API void *bosk_lasting_state(const bosk_context *context);

/* Time and chance */

/** Returns the tree's clock. It starts at 0 when the tree is spawned and stands still while
 * paused. */
BOSK_API bosk_time bosk_now(const bosk_context *context);

/** Returns the seconds, by the tree's clock, since it last ran. Time spent asleep or stopped does
 * not count, so without pacing or a budget this is what the host gave this frame's update. In the
 * frame in which a service starts its work, that work gets the time since it last ran. */
BOSK_API double bosk_delta(const bosk_context *context);

/** Returns a number that rises with each update and each tick. */
BOSK_API uint64_t bosk_frame(const bosk_context *context);

/** Returns the next number from the tree's seeded generator, from 0 up to but not including 1. */
BOSK_API double bosk_random(bosk_context *context);

/* The functions for sleeping return BOSK_SLEEP, for a deciding hook to return in turn. A hook may
 * ask for several things to wake it, and the first one does. Its BOSK_WATCHED parameters always
 * do. */

BOSK_API bosk_answer bosk_sleep_for(bosk_context *context, double seconds);
BOSK_API bosk_answer bosk_sleep_until(bosk_context *context, bosk_time moment);

/** The right to complete one run of one node. Copy it freely. */
typedef struct bosk_ticket {
    bosk_tree tree;
    uint32_t node;
    uint32_t serial;
} bosk_ticket;

/** Sleeps until the host passes the ticket to bosk_complete(). The ticket holds until the node
 * finishes, runs a child, or is interrupted by anything but a pause. */
BOSK_API bosk_answer bosk_await(bosk_context *context, bosk_ticket *ticket);

/** Returns 1 if the hook is called because a restore or a rollback found its node waiting on a
 * ticket. The reply may be gone, so the node should send its request again. Ask before calling
 * bosk_await(). */
BOSK_API uint32_t bosk_must_ask_again(const bosk_context *context);

/* Only a supervisor, a parent with on_visit or on_suspend, has live children while its own hooks
 * run. */

/** A child is live if its run has started and not ended. */
BOSK_API uint32_t bosk_child_is_live(const bosk_context *context, uint32_t child);
BOSK_API uint32_t bosk_live_child_count(const bosk_context *context);

/** Returns the first live child from `from` on, or BOSK_NONE. */
BOSK_API uint32_t bosk_next_live_child(const bosk_context *context, uint32_t from);

/** Returns the first live child from `from` on that is awake, or BOSK_NONE. Running a child that is
 * asleep only suspends it again. */
BOSK_API uint32_t bosk_next_awake_child(const bosk_context *context, uint32_t from);

/** Interrupts a child, if it is live, once this hook has returned and before its answer takes
 * effect. A parent that finishes need not ask: its live children are always interrupted. If the
 * child has a clean-up, the parent waits for that. A result then stands, but any other answer is
 * dropped, and the parent is called again as if it had suspended. */
BOSK_API void bosk_interrupt_child(bosk_context *context, uint32_t child);

/** Returns an answer for a supervisor's hook to return in turn. The child is then interrupted, if
 * it is live. As soon as it has closed, which may be in this turn, the supervisor is called again
 * as if it had suspended. */
BOSK_API bosk_answer bosk_close_child(bosk_context *context, uint32_t child);

/** Returns an answer for a leaf's hook to return in turn. All else that is running in the tree is
 * then interrupted, and the pass ends with failure. */
BOSK_API bosk_answer bosk_give_up(bosk_context *context);

/* Messages */

/** Writes a value, as text, to the forest's log. */
BOSK_API void bosk_log(bosk_context *context, const bosk_value *message);

/** Tells the host what went wrong, once for each tree and node, and returns BOSK_ERROR. */
BOSK_API bosk_answer bosk_fault(bosk_context *context, const char *cause);

#endif
