/* The runner does a forest's work: turns, commands, and the notices that both give rise to.
 *
 * Any hook may be pulled, so nothing that is in progress lives on the C stack. Whatever calls hooks
 * returns false when it meets a pulled one, and picks up from the runner when called again.
 *
 *   turns.c      gives each due tree its turn, and calls its deciding hooks
 *   answers.c    turns an answer into the next step
 *   suspend.c    suspending, notifying and interrupting
 *   notices.c    calls the hooks that give no answer
 *   commands.c   spawn, play, pause, stop, reset and destroy
 *   pull.c       hands hooks to a pull host, and takes its answers
 */
#ifndef BOSK_RUNNER_H
#define BOSK_RUNNER_H

#include "runtime/tree_data.h"

/* A planned call of a hook that gives no answer. The tree's state has already moved on. */
struct notice {
    uint32_t node;
    uint32_t origin;
    uint32_t loop_count;
    uint8_t hook, result, notification, reason;
};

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

    ARRAY(struct notice) notices; /* Always has room for the most that any blueprint can plan. */
    uint32_t notices_given;
    bosk_call notice_call; /* The notice being given, as its hook sees it. */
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

/* Whether the hook being called is a deciding one. */
static inline bool is_deciding(const struct runner *runner) {
    return runner->context.call && runner->context.call != &runner->notice_call;
}

static inline const struct node *called_node(const struct runner *runner) {
    return node_at(runner->tree, runner->context.call->node);
}

/* turns.c */

/* Takes turns until the frame is over or commands are waiting. */
bool bosk_take_turns(struct runner *runner);
/* Carries on with the turn in progress, at runner->step. */
bool bosk_finish_turn(struct runner *runner);
void bosk_begin_turn(struct runner *runner, struct tree *tree);
/* Ends the turn with an answer for which the step's `ends_turn` is set. */
void bosk_end_quietly(struct runner *runner, const struct step *step, bosk_answer answer);

/* answers.c */

/* Acts on a deciding hook's answer. Returns the next step, or NULL if the turn is over. */
const struct step *bosk_take_answer(struct runner *runner, const struct step *step,
                                    bosk_answer answer);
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
void bosk_interrupt_tree(struct runner *runner, uint8_t reason);
void bosk_announce_resume(struct runner *runner);
/* Makes the root's on_execute open the tree's next turn. */
void bosk_end_execution(struct tree *tree);

/* notices.c */

/* Plans a call of the node's hook, if it has that hook. */
void bosk_plan(struct runner *runner, const struct node *node, struct notice notice);
bool bosk_give_notices(struct runner *runner);

static inline bool has_notices(const struct runner *runner) {
    return runner->notices.count > 0;
}

#endif
