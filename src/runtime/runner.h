/* The runner does a forest's work: turns, commands, and the notices that both give rise to.
 *
 * Any hook may be pulled, so nothing that is in progress lives on the C stack. Whatever calls hooks
 * returns false when it meets a pulled one, and picks up from the runner when called again.
 *
 *   frame.c      the stages of an update; with pacing.h for budgets and crew.h for workers
 *   turns.c      gives each due tree its turn, and calls its deciding hooks
 *   answers.c    turns an answer into the next step
 *   suspend.c    suspending, notifying and interrupting
 *   guards.c     tests guards again, and aborts for them
 *   bindings.c   works out parameters that come from keys and expressions
 *   search.c     asks sources and strategies for a target
 *   notices.c    calls the hooks that give no answer
 *   commands.c   construct, play, pause, stop, reset and destroy
 *   pull.c       hands hooks to a pull host, and takes its answers
 */
#ifndef BOSK_RUNNER_H
#define BOSK_RUNNER_H

#include "bosk/targeting.h"
#include "runtime/roster.h"
#include "runtime/tracing.h"

/* A planned call of a hook that gives no answer. The tree's state has already moved on. */
struct notice {
    uint32_t node;
    uint32_t origin;
    uint32_t loop_count;
    uint8_t hook, result, notification, reason;
};

struct candidate {
    bosk_value value;
    double distance;
};

/* A search for a target. It runs to its end before anything else happens to the tree. */
struct search {
    bosk_search_def def;
    const struct step *asker; /* The step that gets the result. NULL if there is no search. */
    struct step step;         /* Calls the source, and then the strategy. */
    bosk_query query;
    ARRAY(struct candidate) candidates;
    uint32_t next;
    uint32_t kept;             /* The candidate that is the present target, or BOSK_NONE. */
    struct candidate fallback; /* The present target, if it is out of range. Else null. */
};

/* What bosk_search() returns. */
#define ANSWER_SEARCH 0x3000000U

/* What bosk_give_up() returns. */
#define ANSWER_GIVE_UP 0x3000001U

/* Larger than any plain answer, so that one comparison tests both. */
#define ATTENTION 0x80000000U

struct runner {
    bosk_context context; /* First, so that a hook's context leads back here. */
    struct tree *tree;    /* The one whose turn, command or notices are in progress. */
    /* ATTENTION if the running hook did something that its answer's shortcut would overlook. */
    uint32_t attention;

    const struct step *step; /* Where the turn carries on. NULL between turns. */
    bosk_time wake;          /* The earliest moment that the running hook asked to sleep until. */
    int64_t runs_left;       /* Until the running branch must yield. */
    uint32_t yields;         /* How often that has happened in this turn. */
    bool halted;             /* A command for this tree is queued: no more deciding hooks. */
    bool dooming;            /* The running hook has asked to interrupt a child. */
    bool dozing;             /* The tree is asleep, and this turn began only for its guards. */
    bool tracing;            /* The turn is a traced tree's. */
    bool stirred;            /* The turn itself has put a guard in doubt. */
    uint32_t reviewing; /* The next observer to look at before the turn goes on, or BOSK_NONE. */
    const struct step *put_off; /* While a guard is tested again: where the turn was. Else NULL. */

    ARRAY(struct notice) notices; /* Always has room for the most that any blueprint can plan. */
    uint32_t notices_given;
    bosk_call notice_call; /* The notice being given, as its hook sees it. */

    struct search search;
    struct evaluation evaluation; /* Its scratch memory lasts until the running hook returns. */
    bosk_value bound_params[BOSK_MAX_PARAMS];
    struct step bound_step; /* On a worker: the step being called, leading to those parameters. */
};

static inline struct runner *runner_of(const bosk_context *context) {
    return (struct runner *)context;
}

static inline void attend_to(struct runner *runner, struct tree *tree) {
    runner->tree = tree;
    runner->context.user = tree->user;
}

static inline void aim(struct runner *runner, const bosk_call *call) {
    runner->context.call = call;
    runner->context.params = call->params;
}

static inline const bosk_value *params_of(const struct runner *runner, const struct node *node) {
    return node->bindings ? runner->bound_params : node->params;
}

/* Whether the hook being called is a deciding one. */
static inline bool is_deciding(const struct runner *runner) {
    return runner->context.call && runner->context.call != &runner->notice_call;
}

/* Whether it is a deciding hook that the traversal has reached, and that may therefore suspend. */
static inline bool is_traversing(const struct runner *runner) {
    return is_deciding(runner) && step_of(runner->context.call)->operation < OP_PROBE;
}

static inline void reuse_scratch(struct runner *runner) {
    if (UNLIKELY(runner->evaluation.scratch.used > 0))
        bosk_arena_reuse(&runner->evaluation.scratch);
}

static inline const struct node *called_node(const struct runner *runner) {
    return node_at(runner->tree, runner->context.call->node);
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

/* For a child of a chain. */
static inline bool follows_only_skips(const struct tree *tree, const struct node *node) {
    return node->position == 0 || is_marked(tree, node->index);
}

/* Whether the host has given the answer for the node that holds the branch's ticket. */
static inline bool is_completed(const struct branch *branch) {
    return branch->completion && branch->completion != BOSK_REPEAT + 1;
}

static inline uint32_t loop_count_of(const struct tree *tree) {
    return tree->passes + (tree->state != BOSK_FINISHED);
}

/* turns.c */

/* Takes turns until none is due or commands are waiting. */
bool bosk_take_turns(struct runner *runner);
/* Takes the turns in `*due` until one needs bosk_finish_turn(). */
void bosk_sprint(struct runner *runner, const union occupant *seats, uint64_t *due);
/* Carries on with the turn in progress, at runner->step. */
bool bosk_finish_turn(struct runner *runner);
void bosk_begin_turn(struct runner *runner, struct tree *tree);
/* Calls a step's hook and sets runner->step by its answer. Returns false if the hook is pulled. */
bool bosk_call_step(struct runner *runner, const struct step *step);
/* Ends the turn with an answer for which the step's `ends_turn` is set. */
void bosk_end_quietly(struct runner *runner, const struct step *step, bosk_answer answer);

/* answers.c */

/* Acts on a deciding hook's answer. Returns the next step, or NULL if the turn is over. */
const struct step *bosk_take_answer(struct runner *runner, const struct step *step,
                                    bosk_answer answer);
/* Ends the node's run with error, because its parameters could not be worked out. */
const struct step *bosk_fail_to_bind(struct runner *runner, const struct step *step);
/* The step that a node's result leads to. */
const struct step *bosk_route(struct tree *tree, const struct node *node, bosk_answer result);
/* Counts a move that can go back, and returns `next` unless the branch must yield there. */
const struct step *bosk_count_run(struct runner *runner, const struct node *node,
                                  const struct step *next);
/* Forgets the skips and verdicts in a node that is to be entered afresh. */
void bosk_forget(struct tree *tree, const struct node *node, bool own_mark_too);
/* The rest of a pass's end, for trees that need more than their count raised. */
void bosk_close_pass(struct runner *runner);
/* Puts a tree at the start of a pass. Nothing in it may be open. */
void bosk_rewind(struct tree *tree);

/* suspend.c */

const struct step *bosk_suspend(struct runner *runner, const struct node *node, bosk_answer answer);
/* Rests a branch at a step that it has not taken yet, until the next frame. */
void bosk_park(struct tree *tree, const struct step *step);
/* Hands control to the supervisor of the node's branch, which is at rest, or ends the turn. */
const struct step *bosk_leave_branch(struct runner *runner, const struct node *node);
/* Interrupts a supervisor's child, if it is live. */
void bosk_abort_child(struct runner *runner, const struct node *child);
/* Interrupts all that is open below a node that is no supervisor, and rests its branch at `next`.
 */
void bosk_abort_below(struct runner *runner, const struct node *top, const struct step *next);
void bosk_interrupt_tree(struct runner *runner, uint8_t reason);
void bosk_announce_resume(struct runner *runner);
/* Makes the root's on_execute open the tree's next turn. */
void bosk_end_execution(struct tree *tree);

/* guards.c */

/* Notes what a guard's test answered when the traversal reached it. */
void bosk_note_verdict(struct runner *runner, const struct observer *observer, bosk_answer answer);
/* Has a guard tested again, if it is keeping watch, as soon as its tree can. */
void bosk_doubt(struct runner *runner, struct tree *tree, const struct observer *observer,
                const struct slot *slot);
/* Takes a guard that is open for shut, so that it aborts again if its next test passes. */
void bosk_shut(struct tree *tree, const struct observer *observer);
void bosk_poll_guards(struct runner *runner);
bosk_time bosk_next_poll(const struct tree *tree);
/* Tests the next guard that is in doubt. Returns false at a pulled hook. */
bool bosk_review(struct runner *runner);
/* Acts on that test's answer, and returns where the turn carries on. */
const struct step *bosk_take_probe(struct runner *runner, const struct observer *observer,
                                   bosk_answer answer);

/* Interrupts the whole tree, whose running branch must be parked. The turn carries on from the
 * root, or else ends the pass with failure. */
const struct step *bosk_restart(struct runner *runner, bool fails);

/* bindings.c */

void bosk_prepare_evaluation(struct runner *runner);
/* Works out a node's bindings for a call of this hook, or with NULL for a subtree's entry.
 * Returns false after reporting a fault. */
bool bosk_bind(struct runner *runner, const struct node *node, const bosk_call *call);

/* search.c */

/* Takes the answer that starts a search, or a source's or a strategy's. Returns ANSWER_SEARCH if
 * search.step is to be called next, or else the result of the search. */
bosk_answer bosk_advance_search(struct runner *runner, const struct step *step, bosk_answer answer);

/* notices.c */

/* Plans a call of the node's hook, if it has that hook. */
void bosk_plan(struct runner *runner, const struct node *node, struct notice notice);
bool bosk_give_notices(struct runner *runner);

static inline struct notice interrupt_notice(uint8_t reason, uint32_t origin) {
    return (struct notice){.hook = BOSK_ON_NOTIFY,
                           .notification = BOSK_NOTIFY_INTERRUPT,
                           .reason = reason,
                           .origin = origin};
}

static inline bool has_notices(const struct runner *runner) {
    return runner->notices.count > 0;
}

#endif
