/* Closes a branch over several frames. Every source of an abort comes this way. */
#ifndef BOSK_VM_CLOSING_H
#define BOSK_VM_CLOSING_H

#include "executor/executor.h"
#include "tree/closing.h"

/* Begins to abort the branch that `node` is open in, if something there must clean up first.
 * Returns false if nothing must, and has then done nothing. A branch that is closing already takes
 * `plan` only if that ends more of it. */
bool bosk_begin_closing(struct executor *executor, const struct node *node, struct closing plan);
/* Returns whether an abort of all below an open node would have to wait for a clean-up. */
bool bosk_delays_abort(const struct tree *tree, const struct node *node);
/* Begins to close all below a slot, or below the root, where bosk_delays_abort() holds. A branch
 * that is closing that far already is not woken. */
void bosk_close_for_override(struct executor *executor, const struct node *node);
/* Has the tree's waiting overrides, if it has any, tried again after the turn, because a closing
 * has ended. If that `halts` the turn, the tree cannot enter a displaced slot again first. */
void bosk_prompt_overrides(struct executor *executor, bool halts);
/* Interrupts a supervisor's child, if it is live. Returns false if the child is still closing. */
bool bosk_abort_child(struct executor *executor, const struct node *child);
/* Has a supervisor wait for the children that it has interrupted, and then choose again. If it
 * `has_suspended`, that is in a later frame. Returns the next step. */
const struct step *bosk_await_children(struct executor *executor, const struct node *node,
                                       bool has_suspended);
/* Ends the run of a node whose hook has given a result, or would have if its parameters could have
 * been worked out. Returns the next step. */
const struct step *bosk_finish_run(struct executor *executor, const struct step *step,
                                   bosk_answer result);
/* Takes a step of a closing node in place of its hook, and sets the executor's step. Returns false
 * if the hook is to be called after all. */
bool bosk_take_closing_step(struct executor *executor, const struct step *step);
/* Rests the branch of an action whose on_abort has just suspended. */
void bosk_rest_closing_action(struct executor *executor, const struct node *action);

/* Returns where a supervisor carries on. */
static inline const struct step *next_call_of(const struct tree *tree, const struct node *node) {
    return branch_at(tree, node->branch)->live_children > 0 ? node->visit : node->resume;
}

#endif
