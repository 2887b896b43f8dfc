/* Turns a deciding hook's answer into the next step. */
#ifndef BOSK_VM_ANSWERS_H
#define BOSK_VM_ANSWERS_H

#include "executor/executor.h"

/* Acts on a deciding hook's answer. Returns the next step, or NULL if the turn is over. */
const struct step *bosk_take_answer(struct executor *executor, const struct step *step,
                                    bosk_answer answer);

/* Returns the step that a node's result leads to. */
const struct step *bosk_route(struct tree *tree, const struct node *node, bosk_answer result);
/* Counts a move that can go back, and returns `next` unless the branch must yield there. */
const struct step *bosk_count_run(struct executor *executor, const struct node *node,
                                  const struct step *next);
/* Does the rest of a pass's end, for trees that need more than their count of passes raised. */
void bosk_close_pass(struct executor *executor);

#endif
