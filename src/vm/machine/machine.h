/* The types `state_machine` and `transition`: see docs/state-machines.md. */
#ifndef BOSK_VM_MACHINE_H
#define BOSK_VM_MACHINE_H

#include "blueprint/machine.h"
#include "executor/executor.h"

bosk_status bosk_add_machine_types(struct registry *registry);

/* Acts on the new verdict of a transition's guard. Returns the step that the turn goes on with. */
const struct step *bosk_take_transitions_test(struct executor *executor, const struct guard *guard,
                                              bosk_answer answer);

/* Tells a running machine that an edit has changed this node, which is the machine or one of its
 * transitions. */
void bosk_note_machine_edit(bosk_forest *forest, struct tree *tree, const struct node *node);

#endif
