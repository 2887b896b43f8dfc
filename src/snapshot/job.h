/* A save, a restore or a rollback in progress. It is a command, so its hooks can be pulled. */
#ifndef BOSK_JOB_H
#define BOSK_JOB_H

#include "snapshot/decode.h"

struct bosk_checkpoint {
    struct owned_object owned;
    bosk_forest *forest;
    struct image image; /* The image is empty unless `is_captured`. */
};

struct job;

/* A task plans the hooks of one tree. */
typedef void tree_task(struct job *job, struct tree *tree);

struct job {
    struct owned_object owned;
    bosk_forest *forest;
    bosk_tree subject;   /* The tree that is saved or restored, or BOSK_ALL_TREES. */
    uint32_t stage;      /* How many times the job has gone through its trees. */
    uint32_t next_index; /* The index of the next tree to go to in this stage. */
    /* The checkpoint that is saved or rolled back to, or NULL for a snapshot. */
    bosk_checkpoint *checkpoint;
    struct records *records; /* The records that hooks are giving or taking, or NULL. */

    struct writer saved;      /* The last snapshot. It is empty if the save failed. */
    struct records given;     /* What on_save has given for a snapshot. */
    struct numbering handles; /* The handles that the snapshot mentions. */
    struct tree *saving_tree; /* The tree whose on_save hooks are being called, or NULL. */
    /* The faults that were reported for `saving_tree` before, set aside while it saves. */
    uint8_t *reported;

    struct decoder decoder;
    /* The block that a single restored tree is to live in, until it is installed. */
    struct tree *new_block;
    /* For each index, whether the tree is the same before and after a rollback. */
    ARRAY(bool) survivors;
    bool has_constructed; /* Some on_construct was called, so the image must be installed again. */
    uint32_t next_record; /* The first record that on_load has not reached. */
    struct reader taking; /* What is left of the record that on_load is reading. */
};

/* save.c */

/* Returns the forest's job, made if need be; or NULL, with the cause in `*status`. */
struct job *bosk_begin_job(bosk_forest *forest, const char *attempt, bosk_status *status);
/* Calls `job_step` until it returns true, and gives the notices that it plans in between. */
bosk_status bosk_run_job(struct job *job, bosk_tree subject, bool (*job_step)(bosk_forest *forest));
/* Runs a task for each of the job's trees that has one of these hooks. Returns false when a task
 * has planned notices, and carries on from there when it is called again. */
bool bosk_for_each_tree(struct job *job, uint32_t hooks, tree_task *task);

#endif
