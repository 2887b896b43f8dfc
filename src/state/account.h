/* Keeps the account of what a restore or a reload starts again, drops or refuses. */
#ifndef BOSK_STATE_ACCOUNT_H
#define BOSK_STATE_ACCOUNT_H

#include "bosk/account.h"
#include "state/place.h"

struct account {
    ARRAY(bosk_loss) losses;
    ARRAY(bosk_saved_node) saved_nodes; /* Only the preview of a restore lists any. */
    struct arena arena;                 /* The arena holds the texts and values of the losses. */
    struct map texts; /* Each text is kept once, by its hash, as a crowd mostly loses alike. */
    /* Nothing will be committed, so a key that is refused does not stop the listing. */
    bool is_preview;
};

/* Why a key is dropped. */
#define HOLDER_IS_GONE "the subtree or node that held it is gone"
#define NO_LONGER_NAMED "nothing names it any more"
#define NOW_MAPPED "its name now stands for another key"

/* Empties the forest's account, and returns it. */
struct account *bosk_open_account(bosk_forest *forest, bool is_preview);
void bosk_free_account(struct account *account);

/* The functions that add to an account return false, or BOSK_OUT_OF_MEMORY, without memory. */

/* Adds a loss of one of the nodes in `digests`, which are those of the named tree. */
bool bosk_account_for_node(struct account *account, const char *tree, const struct digest *digests,
                           bosk_loss loss, const char *cause);
/* Adds a node to `saved_nodes`, under the name that its digest gives it. */
bool bosk_show_saved_node(struct account *account, const struct digest *digest,
                          bosk_saved_node node);
/* Adds the runs that a planned move cuts short, and the lasting state that it drops. */
bool bosk_account_for_nodes(struct account *account, const struct move_plan *move, bosk_tree owner);
/* Adds a loss of a key, whose cause is the forest's last error. The matching is NULL for a shared
 * key, and the account may be NULL. Returns BOSK_WRONG_TYPE if the loss is a refusal that must stop
 * the caller. */
bosk_status bosk_account_for_key(bosk_forest *forest, struct account *account,
                                 const struct matching *matching, bosk_loss loss, bosk_key key);

#endif
