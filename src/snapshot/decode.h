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
    uint32_t replacement; /* An index among the snapshot's blueprints. */
};

/* A blueprint with its overrides, as some saved trees ran it. */
struct layout {
    uint32_t base;
    uint32_t override_count;
    struct saved_override *overrides;
    uint32_t loops;
    struct move_plan move; /* To what they will run. Its matching starts with only the old half. */
};

struct heading {
    uint32_t layout;
    bool has_name;
};

/* The tables in front of a snapshot's body. */
struct contents {
    bosk_snapshot shown;
    const char **names;
    struct layout *layouts;
    uint64_t *fingerprints;   /* One for each blueprint, */
    struct heading *headings; /* and for each tree. */
    uint32_t name_count, layout_count;
};

struct opened {
    struct contents contents; /* First, so that what the host is shown leads back here. */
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
    bosk_key *keys; /* For each of the names. */
    struct map handles;
    field_list fields;
    ARRAY(struct abandoned_run) abandoned_runs;
    struct image image;

    bosk_board board; /* The one that a single tree is to be attached to. */

    /* Of the tree that was read last: */
    struct tree *copy;
    struct tree_pacing pacing;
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

/* Makes the decoder's image what the snapshot says, by the host's choices in it. One tree is to
 * have this handle. It changes nothing in the forest that shows. */
bosk_status bosk_decode(struct decoder *decoder, const struct opened *opened, bosk_tree handle);
void bosk_decoder_free(struct decoder *decoder);
/* Gives a index the pacing of the tree that was read last, and wakes it if that was awake. */
void bosk_apply_schedule(const struct decoder *decoder, struct tree_table *table, uint32_t index);
bosk_key bosk_get_name(struct decoder *decoder);
/* Its value is lent until the next is read. */
struct cell bosk_get_cell(struct decoder *decoder);

/* decode_tree.c */

/* Reads one of the saved trees into a new block of the image, and its extras. */
void bosk_decode_tree(struct decoder *decoder, uint32_t number, struct extras *extras);

#endif
