/* What an edit does to the keys of the forest's board and of the host's boards. */
#ifndef BOSK_STATE_SHARED_KEYS_H
#define BOSK_STATE_SHARED_KEYS_H

#include "bosk/blackboard.h"
#include "executor/handle.h"

/* Converts a value to the type of the slot that it is to move to. */
bosk_status bosk_fit_to_slot(bosk_forest *forest, const struct slot *slot, bosk_value *value);

/* The slots that a forest's current blueprints have for shared keys. */
struct declarations {
    struct arena arena;
    struct map by_key; /* Maps a key, with its scope, to a list of its slots that differ. */
};

/* Lists the declarations of all blueprints but those made from `except`, which may be NULL. Returns
 * false without memory. */
bool bosk_list_declarations(bosk_forest *forest, const struct blueprint *except,
                            struct declarations *declarations);
void bosk_free_declarations(struct declarations *declarations);
/* Returns a slot that declares an entry's key with a type, or NULL. Of several it prefers one with
 * the entry's own type. */
const struct slot *bosk_typed_slot(const struct declarations *declarations,
                                   const struct entry *entry);
/* Returns the default that an entry is to take, if nothing has written it and no blueprint has its
 * value for a default any more. Otherwise returns NULL. The default may be null. */
const bosk_value *bosk_new_default(const struct declarations *declarations,
                                   const struct entry *entry);

/* A reload sets the shared keys of the old version free of its types, and then has them follow the
 * new one. */
struct released_keys {
    ARRAY(struct released_key {
        struct entry *entry;
        uint8_t type; /* The type that the entry had. */
    })
    list;
    struct declarations declarations;
};

/* These two return false without memory. */
bool bosk_release_keys(bosk_forest *forest, const struct blueprint *old,
                       struct released_keys *released);
bool bosk_reserve_new_defaults(bosk_forest *forest, struct released_keys *released);
/* Gives the keys their new defaults, or without `commits` their old types, and frees the list. */
void bosk_settle_keys(bosk_forest *forest, struct released_keys *released, bool commits);

/* Returns the entry of a store that collects a value for a shared board, or NULL without memory. */
struct entry *bosk_need_newly_shared(struct environment *environment, struct store *newly_shared,
                                     bosk_board board, bosk_key key);
/* Writes the collected values to their boards, and frees the store. A failure is a fault of the
 * tree. */
void bosk_write_newly_shared(bosk_forest *forest, struct store *newly_shared, struct tree *tree);

#endif
