/* Reads snapshots. Any bytes at all are safe: only what a tree could really be is ever built. */
#ifndef BOSK_DECODE_H
#define BOSK_DECODE_H

#include "base/hash.h"
#include "bosk/snapshot.h"
#include "snapshot/image.h"
#include "state/move.h"
#include "state/shared_keys.h"

struct saved_override {
    const char *slot;
    /* The blueprint in the slot, as an index among the snapshot's blueprints. */
    uint32_t replacement;
};

/* A blueprint with its overrides, as some saved trees ran it. */
struct layout {
    /* The blueprint without its overrides, as an index among the snapshot's blueprints. */
    uint32_t base;
    uint32_t override_count;
    struct saved_override *overrides;
    /* Until the snapshot is decoded, the keys in the summary have only their scopes. */
    struct summary summary;
    const char **spellings; /* The text of each name in the summary. */
    const uint8_t
        *outline; /* What bosk_put_outline() wrote, if any of the nodes can be interrupted. */
    uint32_t outline_size;
    struct move_plan move; /* The move to the blueprint that the trees will run. */
    /* The blueprint that was rebuilt from the outline, or NULL; and the move to that. */
    const struct blueprint *rebuilt;
    struct move_plan rebuilding;
    const char *why_not_rebuilt; /* Why an attempt to rebuild the blueprint failed, or NULL. */
};

/* What the tables in front of the body say of one tree, beyond what the host is shown. */
struct heading {
    uint32_t layout;
    bool has_name;
    bool is_on_rebuilt; /* The tree comes back on its layout's rebuilt blueprint. */
};

/* The tables in front of a snapshot's body. */
struct contents {
    bosk_snapshot shown; /* The part that the host sees, and makes its choices in. */
    const char **names;
    struct layout *layouts;
    /* A hash of each saved blueprint, which tells whether it has been edited. */
    uint64_t *fingerprints;
    struct heading *headings; /* There is a heading for each saved tree. */
    uint32_t version, name_count, layout_count;
};

/* A snapshot that the host has opened, with a copy of its bytes. */
struct opened {
    /* The contents come first, so that the host's bosk_snapshot can be cast to this struct. */
    struct contents contents;
    struct owned_object owned;
    bosk_forest *forest;
    struct arena arena;
    const uint8_t *bytes;
    uint32_t size;
    struct map replacements; /* The host's values for saved keys, by replacement_key(). */
};

/* Returns the key in a map of replacements for one owner, and the hash of a key's bare name. */
static inline uint64_t replacement_key(bosk_board owner, uint64_t name_hash) {
    return mix(name_hash, owner) | 1;
}

/* The run state of a saved run that cannot go on. */
struct abandoned_run {
    const struct node_type *type;
    void *state;
};

/* One record as it lies in a snapshot. */
struct saved_record {
    uint32_t node, size;
    const uint8_t *bytes;
};

/* A snapshot on its way into a forest. Once it is decoded, it needs nothing of the one that was
 * opened. */
struct decoder {
    bosk_forest *forest;
    struct reader reader;
    struct arena arena, scratch;
    struct contents contents;
    bosk_key *keys;     /* The forest's key for each of the snapshot's names. */
    struct map handles; /* Maps each saved handle that the host has changed to the new one. */
    const struct map *replacements;
    struct account *account;
    struct declarations declarations;
    bool has_edit;    /* Some blueprint of the saved trees has been edited. */
    bool has_rebuilt; /* Some tree comes back on a rebuilt blueprint. */
    ARRAY(struct abandoned_run) abandoned_runs;
    struct store newly_shared; /* The values that the trees are to give to shared boards. */
    struct image image;

    bosk_board board; /* The board that a single tree is to be attached to. */

    /* The remaining fields are about the tree that was read last. */
    struct tree_state state;
    ARRAY(struct saved_record) records;
    struct tree *copy;        /* The image's block for the tree. */
    struct staged_tree trial; /* What the tree will be once it has left a rebuilt blueprint. */
};

static inline bool needs_pacing(const struct tree_state *state) {
    return state->bits & (STATE_PACED | STATE_ALWAYS | STATE_OWED);
}

/* open.c */

/* Readies a reader for the bytes after the header, and reads the tables. */
void bosk_read_contents(struct reader *reader, const struct opened *opened, struct arena *arena,
                        struct contents *contents);

/* decode.c */

/* Makes the decoder's image what the snapshot says, by the host's choices in it. A single tree is
 * to have `handle`. This changes nothing in the forest that shows. */
bosk_status bosk_decode(struct decoder *decoder, const struct opened *opened, bosk_tree handle,
                        struct account *account);
void bosk_decoder_free(struct decoder *decoder);
/* Gives an index the pacing of the tree that was read last, and wakes it if that was awake. */
void bosk_apply_schedule(const struct decoder *decoder, struct tree_table *table, uint32_t index);
bosk_key bosk_get_name(struct decoder *decoder);
/* Reads a key's count of writes and its value, or takes what the host has put in their place.
 * Returns false if the host has dropped the key. */
bool bosk_get_key_state(struct decoder *decoder, bosk_board owner, struct key_state *key);

/* decode_tree.c */

/* Reads a saved tree into the decoder's description and records, and its signals into `extras`. */
void bosk_decode_tree(struct decoder *decoder, uint32_t number, struct extras *extras);

/* land.c */

/* Plans the move of the tree that was read last, and accounts for it. Returns the move that the
 * tree is to make now, which may be only to a rebuilt blueprint. */
struct move_plan *bosk_plan_landing(struct decoder *decoder, uint32_t number);
/* Makes that move, to the decoder's `copy`. */
void bosk_land(struct decoder *decoder, uint32_t number, struct move_plan *move,
               struct extras *extras);

/* rebuild.c */

/* Returns the forest's type for a saved node, or NULL if it has none. */
const struct node_type *bosk_saved_type(const bosk_forest *forest, const struct digest *digest);
/* Compiles a layout's outline, and makes the result the layout's `rebuilt`. */
bosk_status bosk_rebuild_layout(struct decoder *decoder, struct layout *layout);
/* Frees the blueprints that earlier restores rebuilt. */
void bosk_free_rebuilt(bosk_forest *forest);

/* resume.c */

/* Reads what bosk_save_loss() gave, if a record starts with that, into a kind and a message. */
bool bosk_read_loss(struct reader *record, bosk_loss *loss);

/* version_1.c */

/* Both functions return false without memory. */

/* Gives the hash of a whole blueprint that a snapshot of version 1 has. */
bool bosk_version_1_fingerprint(bosk_forest *forest, const struct blueprint *blueprint,
                                uint64_t *fingerprint);
/* Fills in what the digests of version 1 lack, as far as the blueprint that they go to tells. */
bool bosk_upgrade_summary(bosk_forest *forest, struct summary *saved, const struct blueprint *to);

#endif
