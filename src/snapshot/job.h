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
    uint64_t *hash;          /* Where the hash is to go, if that is what the job makes; or NULL. */
    struct tree_state state; /* The description of the tree that is being saved or hashed. */
    struct records *records; /* The records that hooks are giving or taking, or NULL. */

    struct writer saved;      /* The last snapshot. It is empty if the save failed. */
    struct records given;     /* What on_save has given for a snapshot. */
    struct writer host;       /* The bytes of the host's own record. */
    struct numbering handles; /* The handles that the snapshot mentions. */
    struct tree *saving_tree; /* The tree whose on_save hooks are being called, or NULL. */
    /* The faults that were reported for `saving_tree` before, set aside while it saves. */
    uint8_t *reported;

    struct decoder decoder;
    /* The block that a single restored tree is to live in, until it is installed. */
    struct tree *new_block;
    /* For each index, whether the tree is the same before and after a rollback. */
    ARRAY(bool) survivors;
    bool all_survive;     /* Every tree is the same, so `survivors` is empty. */
    bool has_constructed; /* Some on_construct was called, so the image must be installed again. */
    uint32_t next_record; /* The first record that on_load has not reached. */
    struct reader taking; /* What is left of the record that on_load is reading. */
    bool has_foretold_loss; /* That record began with what bosk_save_loss() gave. */
    bool has_partial_state; /* Some type of the image's trees describes only a part of its state. */
    ARRAY(uint8_t) set_aside; /* The lasting state of such types, while an image is installed. */
};

static inline bool survives(const struct job *job, const struct tree *tree) {
    return job->all_survive ||
           (tree->index < job->survivors.count && job->survivors.items[tree->index]);
}

/* save.c */

/* Returns the forest's job, made if need be; or NULL, with the cause in `*status`. */
struct job *bosk_begin_job(bosk_forest *forest, const char *attempt, bosk_status *status);
/* Calls `job_step` until it returns true, and gives the notices that it plans in between. */
bosk_status bosk_run_job(struct job *job, bosk_tree subject, bool (*job_step)(bosk_forest *forest));
/* Runs a task for each of the job's trees that has one of these hooks. Returns false when a task
 * has planned notices, and carries on from there when it is called again. */
bool bosk_for_each_tree(struct job *job, uint32_t hooks, tree_task *task);
/* Returns the bit of a type's `hooks` that says whether the job calls its on_save or on_load. */
static inline uint32_t bit_for(const struct job *job, uint32_t hook) {
    return job->checkpoint || job->hash ? 1 << HOOKS_COPY : 1U << hook;
}
/* Plans on_save or on_load for each node of the current tree that the job calls. */
void bosk_plan_record_hooks(struct job *job, uint8_t hook);

/* partial.c */

/* Gets the memory for the next two functions. Returns false without memory. */
bool bosk_prepare_partial_state(struct job *job, const struct image *image);
/* These go before and after an install. The lasting state that no type describes then stays as it
 * was in the trees that survive, or with `of_all` in all. Any other undescribed state is zeroed. */
void bosk_set_partial_state_aside(struct job *job, bool of_all);
void bosk_put_partial_state_back(struct job *job, bool of_all);

/* resume.c */

/* Wakes the job's nodes that wait on a ticket, since their replies may be gone. */
void bosk_ask_again(struct job *job);
/* Has the runs of a tree that was restored alone take again what they held on shared boards. Those
 * that cannot are interrupted, and start again. */
void bosk_rejoin(struct job *job, struct tree *tree);

#endif
