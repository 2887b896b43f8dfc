/* The general machinery of a turn. */
#ifndef BOSK_VM_TURN_H
#define BOSK_VM_TURN_H

#include "executor/handle.h"
#include "vm/answers.h"

void bosk_begin_turn(struct executor *executor, struct tree *tree);
/* Carries on with the turn in progress, at the executor's step. Returns false at a pulled hook. */
bool bosk_finish_turn(struct executor *executor);
/* Calls a step's hook and sets the executor's step by its answer. Returns false if it is pulled. */
bool bosk_call_step(struct executor *executor, const struct step *step);

/* Readies the general machinery for a turn that has already counted so many runs of children. */
static inline void enter_general_turn(struct executor *executor, int64_t runs) {
    const uint32_t node_count = executor->tree->blueprint->node_count;
    executor->runs_left = forest_of(executor)->def->step_limit + 2 * (int64_t)node_count - runs;
    executor->yields = 0;
    drop_plan(executor->tree);
}

/* Counts a pass, and returns whether that was all there is to do. */
static inline bool count_pass(struct tree *tree, bosk_answer result) {
    tree->result = (uint8_t)result;
    tree->trunk.position = tree->blueprint->entry;
    return ++tree->passes < tree->loops && !(tree->flags & (TREE_MARKED | TREE_HAS_VERDICTS));
}

/* Ends the turn of the executor's tree in the way that a step's `ends_turn` gives. */
static inline void end_quietly(struct executor *executor, struct tree *tree,
                               const struct step *step, uint32_t how) {
    if (how == QUIET_SUSPEND)
        tree->trunk.position = step->resume;
    else if (UNLIKELY(!count_pass(tree, how - QUIET_FAILURE)))
        bosk_close_pass(executor);
}

#endif
