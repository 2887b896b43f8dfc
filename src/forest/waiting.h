/* Overrides that wait for the branches that they displace to close. */
#ifndef BOSK_FOREST_WAITING_H
#define BOSK_FOREST_WAITING_H

#include "executor/handle.h"

/* Gives the variant that a tree of this blueprint is to run once its overrides wait no longer. */
bosk_status bosk_awaited_variant(bosk_forest *forest, const struct blueprint *from,
                                 bosk_blueprint *handle);
/* Begins to move the executor's tree to a variant, or with 0 to the one that it awaits. If a
 * displaced branch must close first, the tree only notes that variant. Returns whether there is a
 * move to commit. */
bool bosk_begin_override(bosk_forest *forest, bosk_blueprint variant);
/* Queues another try of a tree's waiting overrides. */
bosk_status bosk_retry_overrides(bosk_forest *forest, bosk_tree tree);

#endif
