/* Works out the parameters that come from keys and expressions. */
#ifndef BOSK_VM_BINDINGS_H
#define BOSK_VM_BINDINGS_H

#include "executor/executor.h"

void bosk_prepare_evaluation(struct executor *executor);
/* Works out a node's bindings for a call of its hook, or with NULL for a subtree's entry. Returns
 * false after reporting a fault. */
bool bosk_bind(struct executor *executor, const struct node *node, const bosk_call *call);

#endif
