/* Reactive chains: sequences and selectors that start again from their first child in every turn.
 *
 * Links pass their hooks without opening or closing the branches of their children. So while links
 * are followed, the tree's branches lag behind the turn. They catch up before anything looks. */
#ifndef BOSK_VM_REACTIVE_H
#define BOSK_VM_REACTIVE_H

#include "executor/executor.h"

/* A chain's run state. */
struct chain {
    bool any_ran; /* In this turn, some child was not skipped. */
};

bosk_status bosk_add_reactive_types(struct registry *registry);

/* Returns the first live child of a supervisor from this position on. There must be one. */
static inline const struct node *live_child_from(const struct tree *tree, const struct node *node,
                                                 uint32_t position) {
    while (!branch_at(tree, node->children[position]->branch)->position)
        position++;
    return node->children[position];
}

/* Closes the branches that links have left since the executor's step, and opens those that they
 * have entered on their way to another step. */
void bosk_move_branches(struct executor *executor, const struct step *to);

static inline void catch_branches_up(struct executor *executor, const struct step *to) {
    const struct node *from = executor->step ? executor->step->fork : NULL;
    if (from != to->fork || (from && !branch_at(executor->tree, to->branch)->position))
        bosk_move_branches(executor, to);
    executor->step = to;
}

/* Catches the branches up with the running hook, for a call that it makes to look at them. */
void bosk_show_branches(struct executor *executor);

/* Suspends the chains above a fork that has suspended, as far as they have no other live child.
 * Returns the fork whose supervisor must be told instead, or NULL if the trunk has come to rest. */
const struct node *bosk_suspend_chains(struct tree *tree, const struct node *fork);

#endif
