/* The account: what a restore or a reload starts again, drops or refuses. See docs/patching.md. */
#ifndef BOSK_ACCOUNT_H
#define BOSK_ACCOUNT_H

#include "bosk/draft.h"
#include "bosk/snapshot.h"

typedef uint32_t bosk_loss_kind;
enum {
    BOSK_RUN_RESTARTS,  /**< A node's run cannot go on, and starts again. */
    BOSK_RUN_ENDS,      /**< A node's run cannot go on, and ends as interrupted. */
    BOSK_STATE_DROPPED, /**< A node's lasting state has no node to go to. */
    BOSK_KEY_DROPPED,   /**< A key's value has no key to go to. */
    /** A key's value does not suit the key's new type or scope, so the whole is refused. */
    BOSK_KEY_REFUSED
};

/** One line of an account. */
typedef struct bosk_loss {
    const char *name; /**< The key's name; or the node's id, or else its name or its type's. */
    const char
        *message;     /**< A sentence that names the blueprint, the node or key, and the cause. */
    bosk_value value; /**< For a key, the value that it holds. Otherwise null. */
    /** The tree or the board that bears the loss, by the handle that it had when it was saved. It
     * is 0 in the account of an edit. */
    bosk_board owner;
    uint32_t node; /**< The node's index in the old blueprint, or BOSK_NONE for a key. */
    bosk_loss_kind kind;
} bosk_loss;

/** Returns the account of the last restore or reload, or of the last call below. It is lent until
 * the next of those. */
BOSK_API const bosk_loss *bosk_get_account(const bosk_forest *forest, uint32_t *count);

/* The next two functions make the account of a call without making that call, and call no hook.
 * They fail as the call would, except that the keys of trees, and all the keys of a snapshot, are
 * only listed if they would be refused. */

BOSK_API bosk_status bosk_account_for_restore(bosk_snapshot *snapshot);
BOSK_API bosk_status bosk_account_for_reload(bosk_draft *draft, const char *name,
                                             bosk_blueprint blueprint);

/** What a restore would give to one node's on_load. */
typedef struct bosk_saved_node {
    const char *name;  /**< The node's name, as in a bosk_loss. */
    const void *bytes; /**< What on_save gave first, if that was bytes; or else NULL. */
    uint32_t size;
    uint32_t tree; /**< The node's tree, as an index in the snapshot's `trees`. */
    uint32_t node; /**< The node's index in the old blueprint. */
    uint32_t type; /**< The index of the type that the node is to have. */
    /** It is 1 if the node is suspended in a run that the account does not list as lost. */
    uint32_t is_suspended;
} bosk_saved_node;

/** After bosk_account_for_restore(), lists the nodes with on_load that have saved something or are
 * suspended, so that the host can tell what they would give up. After any other account the list
 * is empty. It is lent as the account is, while the snapshot is open. */
BOSK_API const bosk_saved_node *bosk_get_saved_nodes(const bosk_forest *forest, uint32_t *count);

/** Makes the account of all that any tree of one blueprint could lose on becoming a tree of
 * another. The blueprints may be of different forests. The account is that of `forest`. */
BOSK_API bosk_status bosk_account_for_edit(bosk_forest *old_forest, bosk_blueprint old,
                                           bosk_forest *forest, bosk_blueprint edited);

/** Replaces the value of a key in an open snapshot, or with NULL drops it, so that the key gets its
 * default. `owner` and `name` are as in a bosk_loss, and an owner of 0 means every owner. */
BOSK_API bosk_status bosk_replace_saved_key(bosk_snapshot *snapshot, bosk_board owner,
                                            const char *name, const bosk_value *value);

#endif
