/* An executor does one thread's share of a forest's work: turns, commands, and the notices that
 * both give rise to. The forest has one, and so has each of its workers.
 *
 * Any hook may be pulled, so nothing that is in progress lives on the C stack. Whatever calls hooks
 * returns false when it meets a pulled one, and picks up from the executor when it is called again.
 */
#ifndef BOSK_EXECUTOR_EXECUTOR_H
#define BOSK_EXECUTOR_EXECUTOR_H

#include "tree/tree.h"

/* A planned call of a hook that gives no answer. The tree's state has already moved on. */
struct notice {
    uint32_t node;
    uint32_t origin;
    uint32_t loop_count;
    uint8_t hook, result, notification, reason;
};

/* What bosk_search() returns: the calls that follow up on the hook are to give its answer. */
#define ANSWER_FOLLOW_UP 0x3000000U

/* What bosk_give_up() returns. */
#define ANSWER_GIVE_UP 0x3000001U

/* What bosk_close_child() returns. */
#define ANSWER_CLOSE_CHILD 0x3000002U

/* The work that an executor has pending. No shortcut is taken while there is any. Each bit is
 * larger than any plain answer, so that one comparison tests an answer and the mask together. */
enum {
    PENDING_HOOK = 1 << 8,      /* The running hook did something that a shortcut would overlook. */
    PENDING_ABORTS = 1 << 9,    /* The running hook has asked to interrupt some of its children. */
    PENDING_NOTICES = 1 << 10,  /* Notices are planned, and are given before the next step. */
    PENDING_COMMANDS = 1 << 11, /* Commands are queued, and are done when the turn is over. */
    PENDING_HALT = 1 << 12,     /* A command for the present tree ends its turn early. */
    PENDING_RETESTS = 1 << 13,  /* Guards are to be tested again before the next step. */
    PENDING_SLEEP = 1 << 14,    /* The tree is asleep, and its turn began only for its guards. */
    PENDING_UNBOUND =
        1 << 15,              /* A parameter could not be worked out, so its hook was not called. */
    PENDING_TRACE = 1 << 16,  /* The tree is traced, so the listener hears of every step. */
    PENDING_CLOSING = 1 << 17 /* The turn has met a closing branch, which no link may pass. */
};

struct executor;

/* Calls that a hook leaves its answer to. They all run before anything else happens to the tree. */
struct follow_up {
    const struct step *asker; /* The step that gets the answer. It is NULL if there is none. */
    /* Takes the answer to a step, which is the asker or one that this has returned. Returns the
     * next step to call, or NULL with the asker's own answer. */
    const struct step *(*advance)(struct executor *executor, const struct step *step,
                                  bosk_answer *answer);
    struct search *search; /* The memory for searches is made by the first one, and then kept. */
};

struct executor {
    bosk_context context; /* The context comes first, so that a hook's context leads back here. */
    struct tree *tree;    /* The tree whose turn, command or notices are in progress, or NULL. */
    uint32_t pending;     /* A set of PENDING_ bits. */

    /* Where the turn carries on, or NULL between turns. While links are followed it stays at the
     * step where they began, which is where the tree's branches still show the turn to be. */
    const struct step *step;
    /* Links end at this position. It is that of the live child of a reactive chain whose earlier
     * children are being run, or else BOSK_NO_LIMIT; or 0 if no chain can be passed in this turn.
     */
    uint32_t limit;
    uint64_t
        retested_guards; /* A bit for each dirty guard that was settled before a plan's polls. */
    bosk_time wake;      /* The earliest moment that the running hook asked to sleep until. */
    int64_t runs_left;   /* How many more children can be run before the branch must yield. */
    uint32_t yields;     /* How often a branch has had to yield in this turn. */
    uint32_t next_guard; /* With PENDING_RETESTS, the index of the next guard to look at. */
    /* During a retest, the step at which the turn will carry on. Otherwise NULL. */
    const struct step *step_after_retest;
    bool has_dirtied_guard; /* The turn itself has changed something that a guard watches. */
    bool must_ask_again;    /* The last node to be called with a ticket may have lost its reply. */
    bool is_in_command;     /* Commands are being done, so no tree is in its turn. */
    bool can_pull;          /* The host is able to serve pulled hooks on this thread. */

    /* Brings the executor up to date with a pull host that has run ahead. It is NULL unless the
     * host may be ahead. */
    void (*catch_up)(struct executor *executor);
    /* Offers a pull host the turn that is next, and those after it. Returns false if it cannot. */
    bool (*offer_turns)(struct executor *executor, struct tree *tree);
    /* Queues another try of a tree's waiting overrides. Only the forest's own executor has it. */
    bosk_status (*retry_overrides)(bosk_forest *forest, bosk_tree tree);
    bool has_read_ahead; /* The pull host's requests depend on the present values of keys. */

    /* The planned notices. There is always room for the most that a tree can plan. */
    ARRAY(struct notice) notices;
    uint32_t notices_given;
    struct step notice_step; /* The notice that is being given, as its hook sees it. */

    struct follow_up follow_up;
    /* The evaluator's state. Its scratch memory lasts until the running hook returns. */
    struct evaluation evaluation;
    bosk_value bound_params[BOSK_MAX_PARAMS];
    /* On a worker, a copy of the called step that leads to `bound_params`. */
    struct step bound_step;
};

static inline struct executor *executor_of(const bosk_context *context) {
    return (struct executor *)context;
}

static inline void set_current_tree(struct executor *executor, struct tree *tree) {
    executor->tree = tree;
    executor->context.user = tree->user;
}

/* Readies the executor to read a tree's properties. */
static inline const struct agent_view *view_agent_of(struct executor *executor,
                                                     const struct tree *tree) {
    executor->evaluation.view.tree = tree;
    executor->evaluation.view.agent = tree->user;
    return &executor->evaluation.view;
}

static inline void set_current_call(struct executor *executor, const bosk_call *call) {
    executor->context.call = call;
    executor->context.params = call->params;
}

/* Returns whether the hook being called is a deciding one. */
static inline bool is_deciding(const struct executor *executor) {
    return executor->context.call && executor->context.call != &executor->notice_step.call;
}

/* Returns whether the running hook is a deciding one that the traversal has reached, and that may
 * therefore suspend. */
static inline bool is_traversing(const struct executor *executor) {
    return is_deciding(executor) && step_of(executor->context.call)->operation < OP_FORGET;
}

static inline void reuse_scratch(struct executor *executor) {
    if (UNLIKELY(executor->evaluation.scratch.used > 0))
        bosk_arena_reuse(&executor->evaluation.scratch);
}

static inline const struct node *called_node(const struct executor *executor) {
    return step_of(executor->context.call)->node;
}

static inline bool is_tracing_turn(const struct executor *executor) {
    return UNLIKELY(executor->pending & PENDING_TRACE);
}

static inline void clear_pending(struct executor *executor, uint32_t bits) {
    executor->pending &= ~bits;
}

/* Asks for the tree's dirty guards to be retested, from the first, before the turn's next step. */
static inline void request_retests(struct executor *executor) {
    executor->pending |= PENDING_RETESTS;
    executor->next_guard = 0;
}

#endif
