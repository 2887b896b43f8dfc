/* Tells which nodes of an edited blueprint are which of the old one. */
#ifndef BOSK_STATE_PAIRING_H
#define BOSK_STATE_PAIRING_H

#include "state/summary.h"

/* Stores each old node's index in a blueprint that has its summary, or BOSK_NONE. Returns false
 * without memory. */
bool bosk_pair_nodes(const struct summary *old, const struct blueprint *to, uint32_t *counterparts);

#endif
