/* Makes and frees the parts of a forest. */
#ifndef BOSK_FOREST_PARTS_H
#define BOSK_FOREST_PARTS_H

#include "bosk/forest.h"

/* Returns the home handle of a forest that knows only the core's own types, or NULL without memory.
 */
bosk_forest *bosk_make_forest(const bosk_forest_def *def);
/* Frees a forest and all that is in it. It calls no hook. */
void bosk_free_forest(bosk_forest *forest);

#endif
