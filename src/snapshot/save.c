/* Makes a snapshot, a checkpoint or a hash: first the calls of on_save, and then all the rest at
 * once. */
#include "base/values.h"
#include "forest/commands.h"
#include "forest/inbox.h"
#include "log/log.h"
#include "snapshot/encode.h"
#include "snapshot/format.h"
#include "snapshot/job.h"
#include "vm/notices.h"

bosk_status bosk_check_between_frames(bosk_forest *forest, const char *attempt) {
    if (!forest->busy)
        return BOSK_OK;
    return bosk_fail(&forest->environment, BOSK_BUSY,
                     "trees cannot be %s inside a hook, or while requests are pending", attempt);
}

static void free_job(struct owned_object *owned) {
    struct job *job = (struct job *)owned;
    struct environment *environment = &job->forest->environment;
    bosk_disown(owned);
    bosk_clean_up_install(job->forest, &job->decoder.image);
    bosk_decoder_free(&job->decoder);
    bosk_records_free(environment, &job->given);
    bosk_numbering_free(environment, &job->handles);
    bosk_release(environment, job->saved.bytes.items);
    bosk_release(environment, job->host.bytes.items);
    bosk_free_tree_state(environment, &job->state);
    bosk_release(environment, job->set_aside.items);
    bosk_release(environment, job->reported);
    bosk_release(environment, job->survivors.items);
    bosk_release(environment, job);
}

struct job *bosk_begin_job(bosk_forest *forest, const char *attempt, bosk_status *status) {
    struct environment *environment = &forest->environment;
    *status = bosk_check_between_frames(forest, attempt);
    if (*status == BOSK_OK)
        *status = bosk_make_room_for_command(forest);
    if (*status != BOSK_OK || forest->job)
        return *status == BOSK_OK ? forest->job : NULL;
    struct job *job = forest->job = bosk_allocate(environment, sizeof *job);
    if (!job) {
        *status = BOSK_OUT_OF_MEMORY;
        return NULL;
    }
    job->owned.destroy = free_job;
    job->forest = forest;
    job->saved = (struct writer){environment, .handles = &job->handles};
    job->host = job->given.writer = job->saved;
    bosk_own(environment, &job->owned);
    return job;
}

bosk_status bosk_run_job(struct job *job, bosk_tree subject,
                         bool (*job_step)(bosk_forest *forest)) {
    job->subject = subject;
    job->stage = job->next_index = 0;
    job->forest->is_frozen = true;
    job->forest->queue->job_step = job_step;
    return bosk_enqueue(job->forest, 0, COMMAND_JOB, 0);
}

bool bosk_for_each_tree(struct job *job, uint32_t hooks, tree_task *task) {
    struct executor *executor = &job->forest->executor;
    bool is_needed = job->next_index > 0 || bosk_hooks_in_use(job->forest) & hooks;
    for (struct tree *tree;
         is_needed && (tree = next_of(job->forest, job->subject, &job->next_index));) {
        if (!(tree->blueprint->hooks & hooks))
            continue;
        set_current_tree(executor, tree);
        task(job, tree);
        if (has_notices(executor))
            return false;
    }
    executor->tree = NULL;
    job->next_index = 0;
    job->stage++;
    return true;
}

void bosk_plan_record_hooks(struct job *job, uint8_t hook) {
    struct executor *executor = &job->forest->executor;
    const struct blueprint *blueprint = executor->tree->blueprint;
    for (uint32_t i = 0; i < blueprint->node_count; i++)
        if (blueprint->nodes[i].type->hooks & bit_for(job, hook))
            bosk_add_notice(executor, &blueprint->nodes[i], (struct notice){.hook = hook});
}

/* A fault in on_save must fail the save, even if the host has been told of that node before. */
static void ask_to_save(struct job *job, struct tree *tree) {
    job->saving_tree = tree;
    if (tree->extras) {
        job->reported = tree->extras->reported;
        tree->extras->reported = NULL;
    }
    bosk_plan_record_hooks(job, BOSK_ON_SAVE);
}

static void put_back_reported(struct job *job) {
    struct extras *extras = job->saving_tree ? job->saving_tree->extras : NULL;
    if (extras) {
        bosk_release(&job->forest->environment, extras->reported);
        extras->reported = job->reported;
    }
    job->saving_tree = NULL;
    job->reported = NULL;
}

static bool advance_save(bosk_forest *forest) {
    struct job *job = forest->job;
    put_back_reported(job);
    if (!bosk_for_each_tree(job, bit_for(job, BOSK_ON_SAVE), ask_to_save))
        return false;
    bosk_status status = job->records->writer.status;
    if (status == BOSK_OK && forest->log->first_fault.length > 0)
        status = BOSK_UNSAVABLE;
    if (status == BOSK_OK && job->checkpoint) {
        struct image *image = &job->checkpoint->image;
        image->is_captured = bosk_capture(image, forest) && bosk_prepare_partial_state(job, image);
        bosk_count_image(forest, image, true);
        status = image->is_captured ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    } else if (status == BOSK_OK && job->hash) {
        status = bosk_hash_state(forest, job->subject, job->records, &job->state, job->hash);
    } else if (status == BOSK_OK) {
        bosk_encode(forest, job->subject, job->records, &job->host, &job->state, &job->saved);
        status = job->saved.status;
        job->saved.bytes.count = status == BOSK_OK ? job->saved.bytes.count : 0;
    }
    if (status != BOSK_OK && forest->log->first_fault.length == 0)
        forest->log->first_fault = forest->environment.error;
    forest->queue->failure = status;
    job->records = NULL;
    job->checkpoint = NULL;
    job->hash = NULL;
    forest->is_frozen = false;
    return true;
}

static bosk_status keep_host_record(struct job *job, const bosk_host_record *record) {
    job->host.bytes.count = 0;
    job->host.status = BOSK_OK;
    if (!record)
        return BOSK_OK;
    if ((!record->bytes && record->size > 0) || (!record->handles && record->handle_count > 0))
        return bosk_fail(&job->forest->environment, BOSK_BAD_ARGUMENT,
                         "the host's record has NULL for its bytes or its handles");
    bosk_put_raw(&job->host, record->bytes, record->size);
    for (uint32_t i = 0; i < record->handle_count; i++)
        if (record->handles[i])
            bosk_number_in(&job->host, &job->handles, record->handles[i]);
    return job->host.status;
}

/* Saves to a checkpoint, or to a hash, or with neither to a snapshot. */
static bosk_status save(bosk_forest *forest, bosk_tree subject, bosk_checkpoint *checkpoint,
                        uint64_t *hash, const bosk_host_record *record) {
    bosk_status status;
    struct job *job = bosk_begin_job(forest, hash ? "hashed" : "saved", &status);
    if (status == BOSK_BUSY)
        return status;
    if (checkpoint) {
        bosk_count_image(forest, &checkpoint->image, false);
        checkpoint->image.is_captured = false;
    } else if (forest->job && !hash) {
        forest->job->saved.bytes.count = 0;
    }
    if (job)
        status = bosk_check_savable(forest, subject);
    if (!job || status != BOSK_OK)
        return status;
    bosk_numbering_free(&forest->environment, &job->handles);
    status = keep_host_record(job, record);
    if (status != BOSK_OK)
        return status;
    /* What other threads have posted is part of a save. Its faults are only for the log. */
    if (!hash && PEEK(forest->inbox->has_any))
        bosk_open_inbox(forest);
    forest->busy = false;
    forest->log->first_fault.length = 0;
    job->given.writer.handles = hash ? NULL : &job->handles;
    job->checkpoint = checkpoint;
    job->hash = hash;
    job->records = checkpoint ? &checkpoint->image.records : &job->given;
    job->records->list.count = job->records->writer.bytes.count = 0;
    job->records->writer.status = BOSK_OK;
    return bosk_run_job(job, subject, advance_save);
}

bosk_status bosk_save(bosk_forest *forest, bosk_tree tree) {
    return bosk_save_with(forest, tree, NULL);
}

bosk_status bosk_save_with(bosk_forest *forest, bosk_tree tree, const bosk_host_record *record) {
    return save(forest, tree, NULL, NULL, record);
}

bosk_status bosk_hash(bosk_forest *forest, bosk_tree tree, uint64_t *hash) {
    *hash = 0;
    return save(forest, tree, NULL, hash, NULL);
}

const void *bosk_saved_bytes(const bosk_forest *forest, uint32_t *size) {
    *size = forest->job ? forest->job->saved.bytes.count : 0;
    return *size > 0 ? forest->job->saved.bytes.items : NULL;
}

static void free_checkpoint(struct owned_object *owned) {
    bosk_checkpoint *checkpoint = (bosk_checkpoint *)owned;
    bosk_disown(owned);
    bosk_count_image(checkpoint->forest, &checkpoint->image, false);
    bosk_clean_up_install(checkpoint->forest, &checkpoint->image);
    bosk_image_free(&checkpoint->forest->environment, &checkpoint->image);
    bosk_release(&checkpoint->forest->environment, checkpoint);
}

bosk_status bosk_checkpoint_create(bosk_forest *forest, bosk_checkpoint **checkpoint) {
    struct environment *environment = &forest->environment;
    *checkpoint = NULL;
    if (bosk_refuse_on_worker(environment, "create a checkpoint"))
        return BOSK_BUSY;
    bosk_checkpoint *made = *checkpoint = bosk_allocate(environment, sizeof *made);
    if (!made)
        return BOSK_OUT_OF_MEMORY;
    made->owned.destroy = free_checkpoint;
    made->forest = forest;
    made->image.records.writer.environment = environment;
    bosk_own(environment, &made->owned);
    return BOSK_OK;
}

bosk_status bosk_checkpoint_destroy(bosk_checkpoint *checkpoint) {
    if (!checkpoint)
        return BOSK_OK;
    const struct job *job = checkpoint->forest->job;
    if (job && job->checkpoint == checkpoint)
        return bosk_fail(&checkpoint->forest->environment, BOSK_BUSY, "the checkpoint is in use");
    free_checkpoint(&checkpoint->owned);
    return BOSK_OK;
}

bosk_status bosk_checkpoint_save(bosk_checkpoint *checkpoint) {
    return save(checkpoint->forest, BOSK_ALL_TREES, checkpoint, NULL, NULL);
}

/* Starts an item in the called node's record. Returns the records, or NULL with the cause in
 * `*status`. */
static struct records *begin_item(bosk_context *context, uint8_t kind, bosk_status *status) {
    bosk_forest *forest = context->forest;
    if (!context->call || context->call->hook != BOSK_ON_SAVE) {
        *status = bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "only on_save can save state");
        return NULL;
    }
    struct records *records = forest->job->records;
    struct writer *writer = &records->writer;
    const struct record own = {forest->executor.tree->index, context->call->node,
                               writer->bytes.count};
    const uint32_t last = records->list.count - 1;
    if (records->list.count == 0 || records->list.items[last].tree != own.tree ||
        records->list.items[last].node != own.node) {
        if (!RESERVE(writer->environment, records->list, records->list.count + 1)) {
            *status = writer->status = BOSK_OUT_OF_MEMORY;
            return NULL;
        }
        records->list.items[records->list.count++] = own;
    } else if (kind == ITEM_LOSS) {
        *status = bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                            "bosk_save_loss() must come before all else that a node saves");
        return NULL;
    }
    bosk_put_number(writer, kind);
    return records;
}

static bosk_status end_item(struct records *records) {
    struct record *record = &records->list.items[records->list.count - 1];
    record->size = records->writer.bytes.count - record->start;
    return records->writer.status;
}

static bosk_status refuse(bosk_context *context, const char *problem) {
    bosk_status status = bosk_fail(&context->forest->environment, BOSK_BAD_ARGUMENT,
                                   "what it gave to be saved cannot be: %s", problem);
    bosk_fault(context, bosk_last_error(context->forest));
    return status;
}

bosk_status bosk_save_value(bosk_context *context, const bosk_value *value) {
    const char *problem = bosk_value_problem(value);
    if (problem)
        return refuse(context, problem);
    bosk_status status;
    struct records *records = begin_item(context, ITEM_VALUE, &status);
    if (records)
        bosk_put_value(&records->writer, value);
    return records ? end_item(records) : status;
}

bosk_status bosk_save_bytes(bosk_context *context, const void *bytes, uint32_t size) {
    if (!bytes && size > 0)
        return refuse(context, "it is NULL");
    bosk_status status;
    struct records *records = begin_item(context, ITEM_BYTES, &status);
    if (records)
        bosk_put_sized(&records->writer, bytes, size);
    return records ? end_item(records) : status;
}

bosk_status bosk_save_loss(bosk_context *context, uint32_t kind, const char *cause) {
    if (kind > BOSK_RUN_ENDS || !cause)
        return refuse(context, "a loss needs a cause, and must be that a run restarts or ends");
    bosk_status status;
    struct records *records = begin_item(context, ITEM_LOSS, &status);
    if (!records)
        return status;
    bosk_put_number(&records->writer, kind);
    put_text(&records->writer, cause);
    return end_item(records);
}
