/* Writes snapshots, and hashes the same state. */
#ifndef BOSK_ENCODE_H
#define BOSK_ENCODE_H

#include "snapshot/image.h"
#include "state/tree_state.h"

/* Returns BOSK_UNSAVABLE, with the cause, if a node of the tree, or of any, has state that it can
 * neither describe nor load. */
bosk_status bosk_check_savable(bosk_forest *forest, bosk_tree subject);

/* The next two functions take one tree or all, with the records that on_save gave. They describe
 * each tree in `state`. */

void bosk_encode(bosk_forest *forest, bosk_tree subject, const struct records *records,
                 const struct writer *host, struct tree_state *state, struct writer *out);
bosk_status bosk_hash_state(bosk_forest *forest, bosk_tree subject, const struct records *records,
                            struct tree_state *state, uint64_t *result);

/* Writes what bosk_rebuild_layout() needs of a blueprint. */
void bosk_put_outline(struct writer *out, const struct blueprint *blueprint);

#endif
