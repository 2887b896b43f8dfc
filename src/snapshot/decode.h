/* Reads snapshots. Any bytes at all are safe: only what a tree could really be is ever built. */
#ifndef BOSK_DECODE_H
#define BOSK_DECODE_H

#include "bosk/snapshot.h"
#include "schedule/pacing.h"
#include "snapshot/image.h"
#include "state/fields.h"
#include "state/place.h"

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
    uint32_t loops;
    /* The move to the blueprint that the trees will run. Its matching starts with only the old
     * half. */
    struct move_plan move;
};

/* What the tables in front of the body say of one tree, beyond what the host is shown. */
struct heading {
    uint32_t layout;
    bool has_name;
};

/* The tables in front of a snapshot's body. */
struct contents {
    bosk_snapshot shown; /* The part that the host sees, and makes its choices in. */
    const char **names;
    struct layout *layouts;
    /* A hash of each saved blueprint, which tells whether it has been edited. */
    uint64_t *fingerprints;
    struct heading *headings; /* There is a heading for each saved tree. */
    uint32_t name_count, layout_count;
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
};

/* The run state of a saved run that cannot go on. */
struct abandoned_run {
    const struct node_type *type;
    void *state;
};

/* A snapshot on its way into a forest. It borrows nothing from the one that was opened. */
struct decoder {
    bosk_forest *forest;
    struct reader reader;
    struct arena arena, scratch;
    struct contents contents;
    bosk_key *keys;     /* The forest's key for each of the snapshot's names. */
    struct map handles; /* Maps each saved handle that the host has changed to the new one. */
    field_list fields;
    ARRAY(struct abandoned_run) abandoned_runs;
    struct image image;

    bosk_board board; /* The board that a single tree is to be attached to. */

    struct tree *copy;         /* The image's block for the tree that was read last. */
    struct tree_pacing pacing; /* The pacing of the tree that was read last. */
    /* Whether the tree that was read last was awake, and ready for a turn. */
    bool is_awake, is_ready;
};

static inline bool needs_pacing(const struct tree_pacing *pacing) {
    return pacing->period || pacing->always || pacing->owed;
}

/* open.c */

/* Readies a reader for the bytes after the header, and reads the tables. */
void bosk_read_contents(struct reader *reader, const struct opened *opened, struct arena *arena,
                        struct contents *contents);

/* decode.c */

/* Makes the decoder's image what the snapshot says, by the host's choices in it. A single tree is
 * to have `handle`. This changes nothing in the forest that shows. */
bosk_status bosk_decode(struct decoder *decoder, const struct opened *opened, bosk_tree handle);
void bosk_decoder_free(struct decoder *decoder);
/* Gives an index the pacing of the tree that was read last, and wakes it if that was awake. */
void bosk_apply_schedule(const struct decoder *decoder, struct tree_table *table, uint32_t index);
bosk_key bosk_get_name(struct decoder *decoder);
/* Reads a cell, whose value is lent until the next is read. */
struct cell bosk_get_cell(struct decoder *decoder);

/* decode_tree.c */

/* Reads one of the saved trees into a new block of the image, and its extras. */
void bosk_decode_tree(struct decoder *decoder, uint32_t number, struct extras *extras);

#endif
