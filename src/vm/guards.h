/* Retests guards, and aborts for them. */
#ifndef BOSK_VM_GUARDS_H
#define BOSK_VM_GUARDS_H

#include "executor/executor.h"
#include "tree/closing.h"

/* Notes what a guard's test, or a cooldown, answered when the traversal reached it. */
void bosk_note_verdict(struct executor *executor, const struct step *step, bosk_answer answer);
/* Gives a cooldown the verdict that its state implies. */
void bosk_note_cooldown(struct executor *executor, const struct guard *guard);
/* Marks as dirty the guards whose time for a poll has come. */
void bosk_poll_guards(struct executor *executor);
/* Retests the next dirty guard. Returns false at a pulled hook. */
bool bosk_retest_next(struct executor *executor);
/* Acts on the answer of a guard's retest, and returns where the turn carries on. */
const struct step *bosk_take_retest(struct executor *executor, const struct guard *guard,
                                    bosk_answer answer);
/* Interrupts the whole tree, whose running branch must be parked. The turn carries on from the
 * root, or else ends the pass with failure. */
const struct step *bosk_restart(struct executor *executor, bool fails);
/* Does the abort of a guard or a restart, once nothing is left to wait for. Returns the next step.
 */
const struct step *bosk_finish_abort(struct executor *executor, const struct closing *plan);

#endif
