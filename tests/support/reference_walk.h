/* What the parts of the reference interpreter share. */
#ifndef REFERENCE_WALK_H
#define REFERENCE_WALK_H

#include "support/reference.h"

/* Besides the four results, a walk can come back with one of these. */
#define SUSPENDED ((bosk_answer)BOSK_ANSWER_COUNT)
/* A command or a guard cut the walk short. Each node keeps its place, so that the walk can be taken
 * up. */
#define CUT ((bosk_answer)(BOSK_ANSWER_COUNT + 1))

static inline bool is_result(bosk_answer answer) {
    return answer <= BOSK_SKIPPED;
}

/* Returns the child of a supervisor or of the root that heads a node's branch. */
static inline struct node *head_of(struct node *node) {
    while (node->parent->type != ROOT && node->parent->type < TIMEOUT)
        node = node->parent;
    return node;
}

static inline bool contains(const struct node *outer, const struct node *node) {
    while (node && node != outer)
        node = node->parent;
    return node;
}

/* reference.c has the walk. */
struct reply ask(struct tree *tree, const struct node *node, bosk_call call);
void tell_of_exit(struct tree *tree, const struct node *node, uint8_t reason, bosk_answer result);
void give_notices(struct tree *tree);
void notify(struct tree *tree, struct node *node, struct node *origin, uint8_t reason);
void abort_children(struct tree *tree, struct node *node);
bosk_answer advance_branch(struct tree *tree, struct node *top);
void forget_guards(struct node *node);
bosk_answer walk(struct tree *tree, struct node *node);
bosk_answer walk_branch(struct tree *tree, struct node *top);
bosk_answer rest(struct node *node, int until);
bosk_answer step_leaf(struct tree *tree, struct node *node, uint8_t hook, bool starting);
/* Interrupts a node at once, whatever is in it. */
void interrupt(struct tree *tree, struct node *node, uint8_t reason);

/* reference_guards.c has the guards. */

bool keeps_watch(const struct node *gate);
bool waits_for_gate(const struct node *gate);
void retest_guards(struct tree *tree);
/* Does a guard's abort, which has nothing to wait for. */
void finish_abort(struct tree *tree, struct closing plan);

/* reference_closing.c has the aborts that take time. */

/* Returns false, having done nothing, if an abort of the open node need not wait. */
bool begin_closing(struct tree *tree, struct node *node, struct closing plan);
/* Interrupts all of a supervisor's children but one. Returns false if some are still closing. */
bool close_children(struct tree *tree, struct node *node, const struct node *but);
/* Does a guard's abort of all below `top`, now or after the clean-ups. */
void abort_below(struct tree *tree, struct node *top, struct closing plan);
/* Gives up the child of a reactive node in which an action was about to start. */
void withdraw(struct tree *tree, struct node *action, struct node *child);
/* Steps the deepest node of a closing branch. A supervisor starts at this child. */
bosk_answer step_closing(struct tree *tree, struct node *node, uint32_t from);
bosk_answer step_finally(struct tree *tree, struct node *node);

/* reference_scores.c has the utility that scores again. */

bosk_answer step_reactive_utility(struct tree *tree, struct node *node);
/* Wakes those that score by a key which has changed. */
void wake_utilities(struct tree *tree, int key);

/* reference_machine.c has state machines. */

bosk_answer step_machine(struct tree *tree, struct node *node, bool starting);
/* Acts on a new answer of a transition's test. */
void hear_transitions_test(struct tree *tree, struct node *transition);

#endif
