/* Gives trees their turns. */
#ifndef BOSK_VM_TURN_H
#define BOSK_VM_TURN_H

#include "executor/executor.h"
#include "schedule/table.h"

/* Takes turns until none is due or commands are waiting. Returns false at a pulled hook. */
bool bosk_take_turns(struct executor *executor);
/* Takes the turns of the trees in `*due` until one of them needs bosk_finish_turn(). */
void bosk_take_quick_turns(struct executor *executor, const union table_entry *entries,
                           uint64_t *due);
void bosk_begin_turn(struct executor *executor, struct tree *tree);
/* Carries on with the turn in progress, at the executor's step. Returns false at a pulled hook. */
bool bosk_finish_turn(struct executor *executor);
/* Calls a step's hook and sets the executor's step by its answer. Returns false if it is pulled. */
bool bosk_call_step(struct executor *executor, const struct step *step);
/* Ends the turn with an answer for which the step's `ends_turn` is set. */
void bosk_end_quietly(struct executor *executor, const struct step *step, bosk_answer answer);

#endif
