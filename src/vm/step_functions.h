/* The functions that steps call besides their types' hooks. */
#ifndef BOSK_VM_STEP_FUNCTIONS_H
#define BOSK_VM_STEP_FUNCTIONS_H

#include "compile/compile.h"
#include "executor/handle.h"

extern const struct step_functions bosk_step_functions;

/* Makes the executor's context that of a step whose parameters have just been bound. A worker has a
 * buffer of its own for them, so it needs a copy of the step that leads there. */
static inline void set_bound_call(struct executor *executor, const struct step *step) {
    if (is_worker(forest_of(executor))) {
        executor->bound_step = *step;
        executor->bound_step.call.params = executor->bound_params;
        step = &executor->bound_step;
    }
    set_current_call(executor, &step->call);
}

#endif
