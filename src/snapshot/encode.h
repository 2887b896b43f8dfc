/* Writes snapshots. */
#ifndef BOSK_ENCODE_H
#define BOSK_ENCODE_H

#include "snapshot/image.h"

/* Returns BOSK_UNSAVABLE, with the cause, if a node of the tree, or of any, has state that it can
 * neither describe nor load. */
bosk_status bosk_check_savable(bosk_forest *forest, bosk_tree subject);

/* Writes a whole snapshot of a tree or of all, with the records and the handles that on_save gave.
 * Without records it writes only what is to be hashed. */
void bosk_encode(bosk_forest *forest, bosk_tree subject, const struct records *records,
                 struct writer *out);

#endif
