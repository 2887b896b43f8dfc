/* An image is a second copy of a forest's state, in the forest's own structs. A checkpoint is one,
 * and a snapshot is decoded into one, so both are restored by the same code.
 *
 *   image.c     copies a forest to an image and back; with copy.c
 *   save.c      calls on_save, and then makes a checkpoint or a snapshot
 *   restore.c   restores an image, with the hooks around that; with partial.c and resume.c
 *   encode.c    writes snapshots; hash.c hashes the same state
 *   open.c      checks a snapshot, and reads what the host must see of it
 *   decode.c    reads the rest into an image; with decode_tree.c, land.c, rebuild.c and
 *               version_1.c
 *
 * Whatever changes the forest comes in two halves: one that gets memory and shows nothing, and one
 * that cannot fail. */
#ifndef BOSK_IMAGE_H
#define BOSK_IMAGE_H

#include "blackboard/boards.h"
#include "schedule/table.h"
#include "snapshot/wire.h"
#include "tree/extras.h"

/* The trees of one blueprint. */
struct saved_pool {
    bosk_blueprint blueprint; /* The handle of the pool's blueprint, or 0 if the pool is unused. */
    struct blocks blocks;     /* Each block lies where its original does, chunk for chunk. */
    subscriber_list subscribers;
    uint32_t tree_count;
    /* The offsets of a block's cells. They are kept because the blocks may be freed after the
     * blueprint. */
    ARRAY(uint32_t) cells;
    uint32_t tree_size;
};

/* An image's copy of one tree's extras. */
struct kept_extras {
    uint32_t tree; /* The index of the tree. */
    struct extras extras;
    struct extras *live; /* During a restore, the live extras that this copy goes to. */
    bool is_new;         /* `live` was allocated for this restore, and no tree has it yet. */
    char *name;          /* During a restore, a copy of the tree's name if that must change. */
};

/* What one node's on_save gave. */
struct record {
    uint32_t tree, node;  /* The indices of the tree and of the node. */
    uint32_t start, size; /* Where the record's bytes lie in the writer of `struct records`. */
};

/* All that on_save gave, in order of tree and node. */
struct records {
    ARRAY(struct record) list;
    struct writer writer;
};

struct image {
    bosk_time now;
    double delta;
    uint64_t frame, seeds;
    /* How many blueprints the forest had ever had when the image was captured. */
    uint64_t additions;
    bool is_captured;        /* The image was copied from the forest, and not decoded. */
    bool was_traced;         /* A trace was on, so the blocks may have ALERT_TRACED set. */
    struct tree_table table; /* The table's entries point to where the trees live in the forest. */
    struct store store;
    struct boards boards;
    uint32_t free_board;
    ARRAY(struct saved_pool) pools; /* Each saved pool has the index of its pool in the catalog. */
    ARRAY(struct kept_extras) extras;
    uint32_t extras_made; /* Extras past the count and up to this are spare. */
    /* The user pointers by tree index, kept if any tree has on_construct, on_destruct or
     * on_load. */
    ARRAY(void *) users;
    struct records records;
};

/* Returns the first tree from `*index` on that is the subject, or with BOSK_ALL_TREES any; or NULL.
 * Moves the index past it. */
static inline struct tree *next_of(const bosk_forest *forest, bosk_tree subject, uint32_t *index) {
    if (subject != BOSK_ALL_TREES)
        return (*index)++ == 0 ? tree_with(forest->trees, subject) : NULL;
    struct tree *tree = NULL;
    while (!tree && *index < forest->trees->index_count)
        tree = tree_at(forest->trees, (*index)++);
    return tree;
}

/* Returns BOSK_BUSY, with the error recorded, inside a hook. */
bosk_status bosk_check_between_frames(bosk_forest *forest, const char *attempt);

/* image.c */

/* Returns the hooks of all blueprints that have trees. */
uint32_t bosk_hooks_in_use(const bosk_forest *forest);
bool bosk_capture(struct image *image, bosk_forest *forest);
/* Counts a captured image in or out among those that keep its blueprints from being freed. */
void bosk_count_image(bosk_forest *forest, const struct image *image, bool is_kept);
/* Gets the memory for bosk_install_image(). Whether or not that follows, bosk_clean_up_install()
 * must. */
bool bosk_prepare_install(bosk_forest *forest, struct image *image);
/* Makes the forest what the image is, but for the lasting state that no type describes. */
void bosk_install_image(bosk_forest *forest, struct image *image);
/* Frees whatever bosk_prepare_install() got that no install has used. */
void bosk_clean_up_install(bosk_forest *forest, struct image *image);
void bosk_image_free(struct environment *environment, struct image *image);

void bosk_records_free(struct environment *environment, struct records *records);
/* Returns whether the forest's tree at an index is the very one that a checkpoint has there. */
bool bosk_is_in_both(const bosk_forest *forest, const struct image *image, uint32_t index);
/* Returns whether that is so at every index, as it is in most rollbacks. */
bool bosk_has_same_trees(const bosk_forest *forest, const struct image *image);
/* Gets the memory for bosk_install_extras(). `present` is the tree that is replaced, or NULL. */
bool bosk_prepare_extras(struct environment *environment, struct kept_extras *kept,
                         const struct tree *present);
void bosk_install_extras(struct environment *environment, struct kept_extras *kept,
                         struct tree *tree);

/* Returns the image's pool for a blueprint, or NULL without memory. */
struct saved_pool *bosk_need_saved_pool(struct environment *environment, struct image *image,
                                        const struct blueprint *blueprint);
/* Adds empty extras for a tree, or gives NULL. */
struct extras *bosk_keep_extras(struct environment *environment, struct image *image,
                                uint32_t tree);

/* Each function of copy.c returns false without memory, which cannot happen once it is reserved. */

enum copying {
    RESERVING, /* The call only gets the memory that copying will need. */
    COPYING
};

bool bosk_copy_store(struct environment *environment, struct store *to, const struct store *from,
                     enum copying how);
bool bosk_copy_subscribers(struct environment *environment, subscriber_list *to,
                           const subscriber_list *from, enum copying how);
bool bosk_copy_boards(struct environment *environment, struct boards *to, const struct boards *from,
                      enum copying how);
bool bosk_copy_tree_table(struct environment *environment, struct tree_table *to,
                          const struct tree_table *from, enum copying how);
/* Copies all of a tree's extras but the name and the faults that have been reported. */
bool bosk_copy_extras(struct environment *environment, struct extras *to, const struct extras *from,
                      enum copying how);
/* Copies blocks that lie in a row, but for their opaque state. Their extras and board links must be
 * set again. */
bool bosk_copy_blocks(const struct blueprint *blueprint, char *to, const char *from, uint32_t count,
                      enum copying how);

#endif
