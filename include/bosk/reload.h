/* Replacing a blueprint under its live trees. See docs/reloading.md. */
#ifndef BOSK_RELOAD_H
#define BOSK_RELOAD_H

#include "bosk/draft.h"

/** Compiles a tree of the draft in place of a blueprint. With NULL that is the tree of the
 * blueprint's own name, or if there is none the main one. Every tree that runs the blueprint, even
 * as an override, then moves to the new one. That is a command.
 *
 * `blueprint` goes on working, and means the new one. Its nodes have other indices, so hooks and
 * bosk_inspect_tree() show it by another handle, which lasts until the next reload.
 *
 * If this fails, the forest is as it was. */
BOSK_API bosk_status bosk_reload(bosk_draft *draft, const char *name, bosk_blueprint blueprint);

/** Compiles the tree that such a reload would, and changes nothing, so that the host can vet its
 * nodes first. The preview can only be inspected and destroyed. */
BOSK_API bosk_status bosk_preview_reload(bosk_draft *draft, const char *name,
                                         bosk_blueprint blueprint, bosk_blueprint *preview);

/** Matches nodes across a reload, for a host that keeps something for each node of a tree. `from`
 * is the blueprint that the tree had before a reload, with its `count` nodes, and `to` is the one
 * that it has now. This stores each node's new index, or BOSK_NONE. `from` is remembered until a
 * later call reloads again. */
BOSK_API bosk_status bosk_match_reloaded(bosk_forest *forest, bosk_blueprint from,
                                         bosk_blueprint to, uint32_t *indices, uint32_t count);

#endif
