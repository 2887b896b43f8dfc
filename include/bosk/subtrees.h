/* Where subtrees come from, and swapping them in a live tree. See docs/subtrees.md. */
#ifndef BOSK_SUBTREES_H
#define BOSK_SUBTREES_H

#include "bosk/draft.h"
#include "bosk/hooks.h"

/** What a subtree node refers to that its own draft lacks. */
typedef struct bosk_wanted {
    /** The node's `file`, joined to the folder of the file that the node is in, with '/' between
     * its parts. If the node names no file, the name of the tree. */
    const char *name;
    uint32_t is_file;
    uint32_t is_on_disk; /**< It is 1 if the file that the node is in was read from a path. */
} bosk_wanted;

/** A resolver fills an empty draft, with the builder or by reading a document, and returns BOSK_OK;
 * or returns BOSK_MISSING. It is asked once for each name in each draft that is compiled. */
typedef bosk_status bosk_resolver(void *user, const bosk_wanted *wanted, bosk_draft *draft);

/** Replaces the default resolver, which finds files in and below the folder of the file that was
 * loaded. */
BOSK_API void bosk_set_resolver(bosk_forest *forest, bosk_resolver *resolver, void *user);

/** Takes the place of a resolver, for hosts that C must not call. If the last compile or check
 * lacked a file or a tree, it gives an empty draft to fill before trying again, and says what is
 * wanted in it. Otherwise it gives NULL. Both belong to `draft`. One that is left empty is not
 * asked for again. */
BOSK_API bosk_draft *bosk_draft_supply(bosk_draft *draft, bosk_wanted *wanted);

/** Makes every subtree node of this tree whose `override` is `slot` run a blueprint in place of its
 * own tree; with 0, its own again. If the slot is running it is interrupted, and the new subtree
 * starts there once any clean-ups in it have ended. This is a command. The tree's blueprint handle
 * and node indices change with it. */
BOSK_API bosk_status bosk_override(bosk_forest *forest, bosk_tree tree, const char *slot,
                                   bosk_blueprint blueprint);

/** Returns 1 if the host has put a blueprint in this slot of the hook's tree. */
BOSK_API uint32_t bosk_is_overridden(const bosk_context *context, const char *slot);

#endif
