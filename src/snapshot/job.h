/* A save, a restore or a rollback in progress. It is a command, so its hooks can be pulled. */
#ifndef BOSK_JOB_H
#define BOSK_JOB_H

#include "snapshot/decode.h"

struct bosk_checkpoint {
    struct owned_object owned;
    bosk_forest *forest;
    struct image image; /* It is empty unless `is_captured`. */
};

struct job;

/* Plans the hooks of one tree. */
typedef void tree_task(struct job *job, struct tree *tree);

struct job {
    struct owned_object owned;
    bosk_forest *forest;
    bosk_tree subject; /* Or BOSK_ALL_TREES. */
    uint32_t stage;
    uint32_t next_index;
    bosk_checkpoint *checkpoint; /* Or NULL, for a snapshot. */
    struct records *records;     /* Those that hooks are giving or taking, or NULL. */

    struct writer saved; /* The last snapshot. It is empty if that failed. */
    struct records given;
    struct numbering handles;
    struct tree *saving_tree; /* The tree whose on_save is being called, */
    uint8_t *reported;        /* and the faults that it had been told of before. */

    struct decoder decoder;
    struct tree *new_block; /* Where one tree is to live, until it does. */
    ARRAY(bool) survivors;  /* By index: the trees that a rollback neither takes nor brings. */
    bool has_constructed;
    uint32_t next_record;
    struct reader taking; /* What is left of the record before that. */
};

/* save.c */

/* The forest's job, made if need be; or NULL, with `*status`. */
struct job *bosk_begin_job(bosk_forest *forest, const char *attempt, bosk_status *status);
/* Calls `job` until it returns true, and gives the notices that it plans in between. */
bosk_status bosk_run_job(struct job *job, bosk_tree subject, bool (*job_step)(bosk_forest *forest));
/* Goes through the job's trees if any has one of these hooks. Returns false if one has notices. */
bool bosk_for_each_tree(struct job *job, uint32_t hooks, tree_task *task);

#endif
