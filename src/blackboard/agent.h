/* Reads properties for the calls that take a key. */
#ifndef BOSK_BLACKBOARD_AGENT_H
#define BOSK_BLACKBOARD_AGENT_H

#include "executor/handle.h"

/* Reads a property for the host. */
bosk_status bosk_get_from_agent(bosk_forest *forest, const struct tree *tree,
                                const struct slot *slot, bosk_value *value);
/* Reads a property for the running hook, until which it is lent. It gives null after a fault. */
const bosk_value *bosk_read_from_agent(struct executor *executor, const struct slot *slot);

#endif
