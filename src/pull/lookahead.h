/* Turns a plan into spans that hold only pulled hooks. */
#ifndef BOSK_PULL_LOOKAHEAD_H
#define BOSK_PULL_LOOKAHEAD_H

#include "tree/tree.h"

/* Works out the pure tests and bound parameters in a row of spans, ahead of the tree's turn and
 * with no effect on the tree. Returns spans that a host can take as they are. They end early where
 * C is needed, which may be at once. */
const bosk_span *bosk_look_ahead(bosk_forest *forest, struct tree *tree, const bosk_span *spans);

#endif
