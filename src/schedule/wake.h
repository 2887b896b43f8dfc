/* Decides when a tree next gets a turn. */
#ifndef BOSK_SCHEDULE_WAKE_H
#define BOSK_SCHEDULE_WAKE_H

#include "tree/tree.h"

/* Wakes a playing tree or sets its alarm, as its trunk asks. Any other tree gets no more turns. */
void bosk_schedule(bosk_forest *forest, struct tree *tree);
/* Gives the node's branch a turn in the tree's next frame. */
void bosk_wake_node(bosk_forest *forest, struct tree *tree, const struct node *node);

#endif
