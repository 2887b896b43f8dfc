/* Puts an image in place of a forest's state, or of one tree's, with the hooks around that. */
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "executor/events.h"
#include "forest/commands.h"
#include "forest/inbox.h"
#include "schedule/lookup.h"
#include "schedule/wake.h"
#include "snapshot/format.h"
#include "snapshot/job.h"
#include "vm/notices.h"
#include "vm/suspend.h"

enum {
    ENDING_OLD_TREES,
    CONSTRUCTING,
    LOADING
};

static struct image *image_of(struct job *job) {
    return job->checkpoint ? &job->checkpoint->image : &job->decoder.image;
}

static bool survives(const struct job *job, const struct tree *tree) {
    return tree->index < job->survivors.count && job->survivors.items[tree->index];
}

static bool has_on_load(const struct node *node, const void *user) {
    (void)user;
    return has_hook(node->type, BOSK_ON_LOAD);
}

static void end_old_tree(struct job *job, struct tree *tree) {
    struct executor *executor = &job->forest->executor;
    if (survives(job, tree)) {
        bosk_interrupt_runs(executor, BOSK_REASON_ROLLBACK, has_on_load, NULL);
    } else if (tree != job->new_block) {
        bosk_interrupt_tree(executor, BOSK_REASON_DESTROY);
        bosk_add_notice_for_all(executor, BOSK_ON_DESTRUCT);
    }
}

static void construct(struct job *job, struct tree *tree) {
    const struct blueprint *blueprint = tree->blueprint;
    if (survives(job, tree))
        return;
    memset(state_at(tree, blueprint->cells_end), 0, blueprint->opaque_end - blueprint->cells_end);
    bosk_add_notice_for_all(&job->forest->executor, BOSK_ON_CONSTRUCT);
    job->has_constructed |= has_notices(&job->forest->executor);
}

static void plan_on_load(struct job *job, struct tree *tree) {
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++) {
        const struct node *node = node_at(tree, i);
        if (is_opaque(node, RUN_STATE) && is_open(tree, node))
            memset(state_at(tree, node->run_state), 0, node->run_state_size);
    }
    bosk_add_notice_for_all(&job->forest->executor, BOSK_ON_LOAD);
}

/* The tracer must not follow trees while they are neither what they were nor what they will be. */
static void stop_tracing(struct job *job) {
    uint32_t index = 0;
    for (struct tree *tree; (tree = next_of(job->forest, job->subject, &index));)
        tree->alerts &= (uint8_t)~ALERT_TRACED;
}

static void install_tree(struct job *job) {
    bosk_forest *forest = job->forest;
    struct decoder *decoder = &job->decoder;
    struct tree *old = tree_with(forest->trees, job->subject);
    struct tree *tree = job->new_block ? job->new_block : old;
    struct extras *extras = decoder->image.extras.items->live;
    bosk_join_board(forest, old, 0);
    bosk_unsubscribe(forest, old);
    if (old->extras && old->extras != extras)
        bosk_free_extras(&forest->environment, old->extras);
    if (old != tree)
        bosk_return_block(forest, old);
    job->new_block = NULL;
    bosk_release(&forest->environment, extras->reported);
    extras->reported = NULL;

    bosk_copy_blocks(decoder->copy->blueprint, (char *)tree, (char *)decoder->copy, 1, COPYING);
    bosk_install_extras(&forest->environment, decoder->image.extras.items, tree);
    set_block(forest->trees, tree);
    bosk_subscribe(forest, tree);
    bosk_withdraw(forest->trees, tree->index, false);
    bosk_table_sleep(forest->trees, tree->index, BOSK_NEVER);
    bosk_apply_schedule(decoder, forest->trees, tree->index);
    bosk_join_board(forest, tree, decoder->board);
    /* Shared keys were not saved with it, and may have changed. */
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next)
        if (slot->forest_entry)
            bosk_mark_dirty(forest, tree, slot);
}

static void install(struct job *job) {
    if (job->subject != BOSK_ALL_TREES) {
        install_tree(job);
        return;
    }
    bosk_install_image(job->forest, image_of(job));
    if (image_of(job)->was_traced)
        stop_tracing(job);
}

/* Works out what a snapshot leaves out, because it follows from the rest or from an edit. */
static void complete_trees(struct job *job) {
    bosk_forest *forest = job->forest;
    const struct decoder *decoder = &job->decoder;
    const struct contents *contents = &decoder->contents;
    for (uint32_t i = 0; i < contents->shown.tree_count; i++) {
        struct tree *tree = tree_with(forest->trees, contents->shown.trees[i].tree);
        const struct move_plan *move = &contents->layouts[contents->headings[i].layout].move;
        if (move->matching.is_edit)
            bosk_recheck_after_move(forest, move, tree);
        else if (!is_awake(forest->trees, tree->index))
            bosk_schedule(forest, tree);
    }
    for (uint32_t i = 0; i < decoder->abandoned_runs.count; i++)
        decoder->abandoned_runs.items[i].type->def.abandon(forest,
                                                           decoder->abandoned_runs.items[i].state);
}

static void finish_install(struct job *job) {
    bosk_forest *forest = job->forest;
    /* The commands and posts so far were for a forest that is gone. */
    if (job->subject == BOSK_ALL_TREES && !forest->closing) {
        forest->queue->commands.count = forest->queue->done + 1;
        bosk_drop_posts(forest->inbox);
    }
    bosk_clean_up_install(forest, image_of(job));
    complete_trees(job);
    announce(forest, TREE_RESTORED, tree_with(forest->trees, job->subject));
    job->records = &image_of(job)->records;
    job->next_record = 0;
}

static bool advance_restore(bosk_forest *forest) {
    const uint32_t life = 1 << BOSK_ON_CONSTRUCT | 1 << BOSK_ON_LOAD;
    struct job *job = forest->job;
    if (job->stage == ENDING_OLD_TREES) {
        if (!bosk_for_each_tree(job, 1 << BOSK_ON_NOTIFY | 1 << BOSK_ON_DESTRUCT, end_old_tree))
            return false;
        install(job);
        announce(forest, TREE_REPLACED, tree_with(forest->trees, job->subject));
    }
    if (job->stage == CONSTRUCTING) {
        if (!bosk_for_each_tree(job, life, construct))
            return false;
        /* All that on_construct has set up is already in the image, as it was later. */
        if (job->has_constructed)
            install(job);
        finish_install(job);
    }
    if (!bosk_for_each_tree(job, 1 << BOSK_ON_LOAD, plan_on_load))
        return false;
    bosk_decoder_free(&job->decoder);
    job->records = NULL;
    job->checkpoint = NULL;
    forest->is_frozen = false;
    return true;
}

static bosk_status start(struct job *job, bosk_tree subject) {
    job->subject = subject;
    job->has_constructed = false;
    if (job->forest->listener)
        stop_tracing(job);
    return bosk_run_job(job, subject, advance_restore);
}

/* Gets the memory for one tree, and last of all an index if it has none. */
static bosk_status prepare_tree(struct job *job, bosk_tree handle) {
    bosk_forest *forest = job->forest;
    struct environment *environment = &forest->environment;
    struct decoder *decoder = &job->decoder;
    const struct blueprint *blueprint = decoder->copy->blueprint;
    const struct tree *old = tree_with(forest->trees, handle);
    const uint32_t page = (uint32_t)handle / PAGE_TREES;
    struct board *board = board_with(forest, decoder->board);
    if (decoder->board && !board)
        return bosk_fail(environment, BOSK_STALE,
                         "the tree is to be attached to %#llx, which is no live board of this "
                         "forest; choose another, or none",
                         (unsigned long long)decoder->board);
    job->new_block = bosk_take_block(forest, pool_of(forest, blueprint));
    if (!job->new_block || !bosk_prepare_extras(environment, decoder->image.extras.items, old) ||
        !bosk_copy_blocks(blueprint, (char *)job->new_block, (char *)decoder->copy, 1, RESERVING) ||
        (board && !RESERVE(environment, board->trees, board->trees.count + 1)) ||
        !bosk_need_page(environment, forest->trees, page) ||
        (needs_pacing(&decoder->pacing) && !bosk_need_pacing(environment, forest->trees, page)))
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = bosk_reserve_links(forest, blueprint, board);
    if (status != BOSK_OK || old)
        return status;
    status = bosk_table_add(environment, forest->trees, job->new_block);
    if (status == BOSK_OK)
        bosk_subscribe(forest, job->new_block);
    return status;
}

static bosk_tree next_handle(const struct tree_table *table) {
    if (table->tree_count == table->index_count)
        return UINT64_C(1) << 32 | table->index_count;
    return (uint64_t)(generation_of(table, table->first_free) + 1) << 32 | table->first_free;
}

bosk_status bosk_restore(bosk_snapshot *snapshot) {
    const struct opened *opened = (struct opened *)snapshot;
    bosk_forest *forest = opened->forest;
    bosk_status status;
    struct job *job = bosk_begin_job(forest, "restored", &status);
    if (!job)
        return status;
    bosk_tree subject = snapshot->is_forest ? BOSK_ALL_TREES : snapshot->trees->tree;
    if (!snapshot->is_forest && subject && !bosk_find_tree(forest, subject))
        return BOSK_STALE;
    subject = subject ? subject : next_handle(forest->trees);
    status = bosk_decode(&job->decoder, opened, subject);
    if (status == BOSK_OK && !snapshot->is_forest)
        status = prepare_tree(job, subject);
    else if (status == BOSK_OK && !bosk_prepare_install(forest, &job->decoder.image))
        status = BOSK_OUT_OF_MEMORY;
    if (status != BOSK_OK) {
        if (job->new_block)
            bosk_return_block(forest, job->new_block);
        job->new_block = NULL;
        bosk_clean_up_install(forest, &job->decoder.image);
        bosk_decoder_free(&job->decoder);
        return status;
    }
    for (uint32_t i = 0; i < snapshot->tree_count; i++)
        snapshot->trees[i].tree = job->decoder.contents.shown.trees[i].tree;
    job->survivors.count = 0;
    return start(job, subject);
}

static bosk_status check_checkpoint(bosk_forest *forest, const struct image *image) {
    if (!image->is_captured)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "the checkpoint is empty");
    for (uint32_t i = 0; i < image->pools.count; i++) {
        const struct saved_pool *saved_pool = &image->pools.items[i];
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        if (saved_pool->tree_count > 0 &&
            (!blueprint || blueprint->handle != saved_pool->blueprint || blueprint->replaced_in))
            return bosk_fail(
                &forest->environment, BOSK_STALE,
                "a blueprint of the checkpoint's trees has been reloaded or destroyed");
    }
    return BOSK_OK;
}

static bool find_survivors(struct job *job, const struct image *image) {
    const uint32_t told = 1 << BOSK_ON_NOTIFY | 1 << BOSK_ON_DESTRUCT;
    bool matters = image->users.count > 0 || bosk_hooks_in_use(job->forest) & told;
    const uint32_t count = matters ? job->forest->trees->index_count : 0;
    if (!RESERVE(&job->forest->environment, job->survivors, count))
        return false;
    job->survivors.count = count;
    for (uint32_t index = 0; index < count; index++)
        job->survivors.items[index] = bosk_is_in_both(job->forest, image, index);
    return true;
}

bosk_status bosk_roll_back(bosk_checkpoint *checkpoint) {
    bosk_forest *forest = checkpoint->forest;
    bosk_status status;
    struct job *job = bosk_begin_job(forest, "rolled back", &status);
    if (job)
        status = check_checkpoint(forest, &checkpoint->image);
    if (!job || status != BOSK_OK)
        return status;
    if (!find_survivors(job, &checkpoint->image) ||
        !bosk_prepare_install(forest, &checkpoint->image)) {
        bosk_clean_up_install(forest, &checkpoint->image);
        return BOSK_OUT_OF_MEMORY;
    }
    job->checkpoint = checkpoint;
    return start(job, BOSK_ALL_TREES);
}

/* For on_load */

static bosk_status check_loading(const bosk_context *context) {
    if (context->call && context->call->hook == BOSK_ON_LOAD)
        return BOSK_OK;
    return bosk_fail(&context->forest->environment, BOSK_BAD_ARGUMENT, "this is only for on_load");
}

/* Tells whether a record comes before the called node's, is it, or comes after. */
static int compare_to_called(const struct record *record, const struct executor *executor) {
    const uint64_t own = (uint64_t)record->tree << 32 | record->node;
    const uint64_t called = (uint64_t)executor->tree->index << 32 | executor->context.call->node;
    return (own > called) - (own < called);
}

/* Readies job->taking for the called node's next item, which must be of this kind. */
static bosk_status find_item(bosk_context *context, uint8_t kind) {
    if (check_loading(context) != BOSK_OK)
        return BOSK_BAD_ARGUMENT;
    struct executor *executor = executor_of(context);
    struct job *job = context->forest->job;
    const struct records *records = job->records;
    const struct record *all = records->list.items;
    for (; job->next_record < records->list.count &&
           compare_to_called(&all[job->next_record], executor) <= 0;
         job->next_record++) {
        const uint8_t *start = records->writer.bytes.items;
        start = start ? start + all[job->next_record].start : NULL;
        job->taking =
            (struct reader){start, start, start ? start + all[job->next_record].size : NULL,
                            &executor->evaluation.scratch, &job->decoder.handles};
    }
    struct environment *environment = &context->forest->environment;
    if (job->next_record == 0 || compare_to_called(&all[job->next_record - 1], executor) != 0 ||
        job->taking.at == job->taking.end)
        return bosk_fail(environment, BOSK_NOT_SET, "nothing more was saved for this node");
    if (*job->taking.at != kind)
        return bosk_fail(environment, BOSK_WRONG_TYPE, "what was saved next is not %s",
                         kind == ITEM_VALUE ? "a value" : "bytes");
    job->taking.at++;
    return BOSK_OK;
}

bosk_status bosk_load_value(bosk_context *context, bosk_value *value) {
    bosk_status status = find_item(context, ITEM_VALUE);
    *value = status == BOSK_OK ? bosk_get_value(&context->forest->job->taking) : bosk_null();
    return status == BOSK_OK ? context->forest->job->taking.status : status;
}

bosk_status bosk_load_bytes(bosk_context *context, const void **bytes, uint32_t *size) {
    bosk_status status = find_item(context, ITEM_BYTES);
    *size = 0;
    *bytes = status == BOSK_OK ? bosk_get_sized(&context->forest->job->taking, size) : NULL;
    return status == BOSK_OK ? context->forest->job->taking.status : status;
}

bosk_status bosk_start_again(bosk_context *context) {
    if (check_loading(context) != BOSK_OK)
        return BOSK_BAD_ARGUMENT;
    struct executor *executor = executor_of(context);
    const struct node *node = called_node(executor);
    if (node->child_count > 0)
        return bosk_fail(&context->forest->environment, BOSK_BAD_ARGUMENT,
                         "node %s is no leaf, so it cannot start again", QUOTE(name_of(node)));
    if (!is_at_rest(executor->tree, node))
        return BOSK_OK;
    struct branch *branch = branch_at(executor->tree, node->branch);
    *branch = (struct branch){node->entry, .flags = branch->flags};
    bosk_wake_node(context->forest, executor->tree, node);
    if (is_traced(executor->tree))
        announce(context->forest, TREE_RESTORED, executor->tree);
    return BOSK_OK;
}
