/* Runs expressions for a tree: those of tests, and those that parameters are bound to. */
#ifndef BOSK_VM_BINDINGS_H
#define BOSK_VM_BINDINGS_H

#include "executor/executor.h"
#include "expr/quick.h"

void bosk_prepare_evaluation(struct executor *executor);

/* Works out the bound parameters of a step into the executor's own buffer. If it cannot, it reports
 * a fault, sets PENDING_UNBOUND and returns false. A notice gets defaults instead. */
bool bosk_bind(struct executor *executor, const struct step *step);
/* Passes a subtree its keys. Returns false after reporting a fault. */
bool bosk_pass_keys(struct executor *executor, const struct node *node);

/* Works out a step's bound parameters ahead of a tree's turn, with no effect on the tree. Returns
 * false if that cannot be done. */
bool bosk_bind_ahead(struct executor *executor, struct tree *tree, const struct step *step,
                     bosk_value *params);
/* Gives the truth of a pure expression by the stack machine, or error without reporting a fault. */
bosk_answer bosk_run_pure_test(struct executor *executor, struct tree *tree,
                               const struct bosk_expression *expression);

static inline bosk_answer test_purely(struct executor *executor, struct tree *tree,
                                      const struct bosk_expression *expression) {
    return LIKELY(expression->terms) ? test_quickly(expression, tree)
                                     : bosk_run_pure_test(executor, tree, expression);
}

#endif
