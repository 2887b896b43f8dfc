/* How a branch comes to rest, and who hears of that or of its interruption. */
#ifndef BOSK_VM_SUSPEND_H
#define BOSK_VM_SUSPEND_H

#include "executor/executor.h"

/* Rests the node's branch at the node. Returns the next step, or NULL if the turn is over. */
const struct step *bosk_suspend(struct executor *executor, const struct node *node,
                                bosk_answer answer);
/* Rests a branch at a step that it has not taken yet, until the next frame. */
void bosk_park(struct tree *tree, const struct step *step);
/* Hands control to the supervisor of the node's branch, which is at rest, or ends the turn. */
const struct step *bosk_leave_branch(struct executor *executor, const struct node *node);
/* Interrupts a supervisor's live child, and waits for no clean-up. */
void bosk_drop_child(struct executor *executor, const struct node *child);
/* Interrupts all that is open below a node that is no supervisor, and rests its branch at `next`.
 */
void bosk_abort_below(struct executor *executor, const struct node *top, const struct step *next);
void bosk_interrupt_tree(struct executor *executor, uint8_t reason);
void bosk_announce_resume(struct executor *executor);

typedef bool node_test(const struct node *node, const void *user);
/* Plans an interrupt for the open nodes that pass a test. It closes no branch. */
void bosk_interrupt_runs(struct executor *executor, uint8_t reason, node_test *hears,
                         const void *user);

/* Interrupts an open node and all in it, and leaves its branch about to start it again. */
void bosk_restart_node(struct executor *executor, const struct node *node);

#endif
