/* Makes a tree's plan: see tree/plan.h. */
#ifndef BOSK_VM_PLANNER_H
#define BOSK_VM_PLANNER_H

#include "executor/executor.h"

/* Plans the turn of a tree that is at rest, whose clock reads `now`. Returns false if even the
 * turn's first step needs the general machinery. It changes the executor's tree and call. */
bool bosk_make_plan(struct executor *executor, struct tree *tree, bosk_time now);

#endif
