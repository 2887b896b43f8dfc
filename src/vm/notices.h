/* Notices are the calls of hooks that give no answer. */
#ifndef BOSK_VM_NOTICES_H
#define BOSK_VM_NOTICES_H

#include "executor/executor.h"

static inline struct notice interrupt_notice(uint8_t reason, uint32_t origin) {
    return (struct notice){.hook = BOSK_ON_NOTIFY,
                           .notification = BOSK_NOTIFY_INTERRUPT,
                           .reason = reason,
                           .origin = origin};
}

static inline bool ends_runs(struct notice notice) {
    return notice.hook == BOSK_ON_NOTIFY && notice.reason != BOSK_REASON_PAUSE;
}

static inline bool has_notices(const struct executor *executor) {
    return executor->pending & PENDING_NOTICES;
}

/* Plans a call of the node's hook, if it has that hook. */
void bosk_add_notice(struct executor *executor, const struct node *node, struct notice notice);
/* Plans on_exit for a node that has given a result. */
void bosk_add_exit(struct executor *executor, const struct node *node, bosk_answer result);
/* Plans a notice for an open node, and then on_exit if the notice is of an interrupt that ends the
 * run. */
void bosk_add_interrupt(struct executor *executor, const struct node *node, struct notice notice);
/* Plans a call of a hook for each node of the executor's tree that has it. */
void bosk_add_notice_for_all(struct executor *executor, uint8_t hook);
/* Makes the planned calls. Returns false at a pulled hook. */
bool bosk_give_notices(struct executor *executor);

#endif
