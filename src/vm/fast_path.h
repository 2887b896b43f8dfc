/* Gives the due trees their turns. */
#ifndef BOSK_VM_FAST_PATH_H
#define BOSK_VM_FAST_PATH_H

#include "executor/executor.h"
#include "schedule/table.h"

/* Takes turns until none is due or commands are waiting. Returns false at a pulled hook. */
bool bosk_take_turns(struct executor *executor);
/* Takes the turns of the trees in `*due`, until none is left or commands are waiting. Returns false
 * at a pulled hook. */
bool bosk_take_turns_of(struct executor *executor, const union table_entry *entries, uint64_t *due);

#endif
