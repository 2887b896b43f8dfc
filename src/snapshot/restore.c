/* Puts an image in place of a forest's state, or of one tree's, with the hooks around that. */
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "executor/events.h"
#include "forest/commands.h"
#include "forest/inbox.h"
#include "forest/waiting.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "schedule/wake.h"
#include "snapshot/job.h"
#include "vm/notices.h"
#include "vm/suspend.h"

enum {
    ENDING_OLD_TREES,
    CONSTRUCTING,
    LOADING,
    REJOINING
};

static struct image *image_of(struct job *job) {
    return job->checkpoint ? &job->checkpoint->image : &job->decoder.image;
}

static bool is_loaded_in_rollback(const struct node *node, const void *user) {
    (void)user;
    return has_hook(node->type, BOSK_ON_LOAD) && has_hook(node->type, HOOKS_COPY);
}

static void end_old_tree(struct job *job, struct tree *tree) {
    struct executor *executor = &job->forest->executor;
    if (survives(job, tree)) {
        if (tree->blueprint->hooks >> HOOKS_COPY & 1)
            bosk_interrupt_runs(executor, BOSK_REASON_ROLLBACK, is_loaded_in_rollback, NULL);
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
    bosk_plan_record_hooks(job, BOSK_ON_LOAD);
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

/* `again` is set when the trees have been constructed since the first install. */
static void install(struct job *job, bool again) {
    bosk_set_partial_state_aside(job, again);
    if (job->subject == BOSK_ALL_TREES)
        bosk_install_image(job->forest, image_of(job));
    else
        install_tree(job);
    bosk_put_partial_state_back(job, again);
    if (image_of(job)->was_traced)
        stop_tracing(job);
}

/* Works out what a snapshot leaves out, because it follows from the rest or from an edit. */
static void complete_trees(struct job *job) {
    bosk_forest *forest = job->forest;
    struct decoder *decoder = &job->decoder;
    const struct contents *contents = &decoder->contents;
    struct tree *tree = NULL;
    for (uint32_t i = 0; i < contents->layout_count; i++)
        if (contents->layouts[i].rebuilt)
            bosk_share_forest_keys(forest, contents->layouts[i].rebuilt);
    for (uint32_t i = 0; i < contents->shown.tree_count; i++) {
        const struct heading *heading = &contents->headings[i];
        const struct move_plan *move = &contents->layouts[heading->layout].move;
        tree = tree_with(forest->trees, contents->shown.trees[i].tree);
        if (move->matching.is_edit && !heading->is_on_rebuilt)
            bosk_recheck_after_move(forest, move, tree);
        else if (!is_awake(forest->trees, tree->index))
            bosk_schedule(forest, tree);
        /* An edit may have ended the closing that an override was waiting for. */
        if (move->matching.is_edit && has_waiting_overrides(tree->blueprint))
            bosk_retry_overrides(forest, contents->shown.trees[i].tree);
    }
    if (tree)
        bosk_write_newly_shared(forest, &decoder->newly_shared, tree);
    for (uint32_t i = 0; i < decoder->abandoned_runs.count; i++) {
        const struct abandoned_run *run = &decoder->abandoned_runs.items[i];
        if (!contents->shown.is_forest && run->type->traits.rejoin)
            run->type->traits.rejoin(forest, job->subject, run->state, NULL);
        run->type->def.abandon(forest, run->state);
    }
}

static void finish_install(struct job *job) {
    bosk_forest *forest = job->forest;
    struct command_queue *queue = forest->queue;
    /* The commands and posts so far were for a forest that is gone. */
    if (job->subject == BOSK_ALL_TREES && !forest->closing) {
        queue->commands.count = queue->done + 1;
        bosk_drop_posts(forest->inbox);
    }
    if (job->decoder.has_rebuilt && bosk_make_room_for_command(forest) == BOSK_OK)
        bosk_enqueue(forest, job->subject, COMMAND_RELOAD, 0);
    forest->clock->timeline++;
    bosk_clean_up_install(forest, image_of(job));
    complete_trees(job);
    bosk_ask_again(job);
    announce(forest, TREE_RESTORED, tree_with(forest->trees, job->subject));
    job->records = &image_of(job)->records;
    job->next_record = 0;
}

static bool advance_restore(bosk_forest *forest) {
    const uint32_t life = 1 << BOSK_ON_CONSTRUCT | 1 << BOSK_ON_LOAD;
    struct job *job = forest->job;
    if (job->stage == ENDING_OLD_TREES) {
        const uint32_t ending = ENDING_HOOKS | 1 << BOSK_ON_DESTRUCT;
        if (!bosk_for_each_tree(job, job->all_survive ? 1 << HOOKS_COPY : ending, end_old_tree))
            return false;
        install(job, false);
        announce(forest, TREE_REPLACED, tree_with(forest->trees, job->subject));
    }
    if (job->stage == CONSTRUCTING) {
        if (!bosk_for_each_tree(job, job->all_survive ? 0 : life, construct))
            return false;
        /* All that on_construct has set up is already in the image, as it was later. */
        if (job->has_constructed)
            install(job, true);
        finish_install(job);
    }
    if (job->stage == LOADING && !bosk_for_each_tree(job, bit_for(job, BOSK_ON_LOAD), plan_on_load))
        return false;
    if (job->subject != BOSK_ALL_TREES &&
        !bosk_for_each_tree(job, 1 << BOSK_ON_NOTIFY, bosk_rejoin))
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
    job->new_block = bosk_take_block(forest, pool_of(forest, blueprint));
    if (!job->new_block || !bosk_prepare_extras(environment, decoder->image.extras.items, old) ||
        !bosk_copy_blocks(blueprint, (char *)job->new_block, (char *)decoder->copy, 1, RESERVING) ||
        (board && !RESERVE(environment, board->trees, board->trees.count + 1)) ||
        !bosk_need_page(environment, forest->trees, page) ||
        (needs_pacing(&decoder->state) && !bosk_need_pacing(environment, forest->trees, page)))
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

/* Decodes a snapshot, which makes its account. `*subject` gets the tree that is to be restored. */
static bosk_status decode(struct job *job, const bosk_snapshot *snapshot, bool is_preview,
                          bosk_tree *subject) {
    bosk_forest *forest = job->forest;
    struct account *account = bosk_open_account(forest, is_preview);
    const bosk_board board = snapshot->is_forest ? 0 : snapshot->trees->board;
    *subject = snapshot->is_forest ? BOSK_ALL_TREES : snapshot->trees->tree;
    if (!snapshot->is_forest && *subject && !bosk_find_tree(forest, *subject))
        return BOSK_STALE;
    if (board && !board_with(forest, board))
        return bosk_fail(&forest->environment, BOSK_STALE,
                         "the tree is to be attached to %#llx, which is no live board of this "
                         "forest; choose another, or none",
                         (unsigned long long)board);
    *subject = *subject ? *subject : next_handle(forest->trees);
    bosk_free_rebuilt(forest);
    trim_variants(forest);
    return bosk_decode(&job->decoder, (const struct opened *)snapshot, *subject, account);
}

bosk_status bosk_account_for_restore(bosk_snapshot *snapshot) {
    bosk_status status;
    bosk_tree subject;
    struct job *job = bosk_begin_job(((struct opened *)snapshot)->forest, "restored", &status);
    if (!job)
        return status;
    status = decode(job, snapshot, true, &subject);
    bosk_decoder_free(&job->decoder);
    return status;
}

bosk_status bosk_restore(bosk_snapshot *snapshot) {
    bosk_forest *forest = ((struct opened *)snapshot)->forest;
    bosk_status status;
    bosk_tree subject;
    struct job *job = bosk_begin_job(forest, "restored", &status);
    if (!job)
        return status;
    status = decode(job, snapshot, false, &subject);
    if (status == BOSK_OK && !bosk_prepare_partial_state(job, &job->decoder.image))
        status = BOSK_OUT_OF_MEMORY;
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
    job->all_survive = false;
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
    const uint32_t told = ENDING_HOOKS | 1 << BOSK_ON_DESTRUCT;
    bool matters =
        job->has_partial_state || image->users.count > 0 || bosk_hooks_in_use(job->forest) & told;
    job->all_survive = matters && bosk_has_same_trees(job->forest, image);
    const uint32_t count = matters && !job->all_survive ? job->forest->trees->index_count : 0;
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
    if (!bosk_prepare_partial_state(job, &checkpoint->image) ||
        !find_survivors(job, &checkpoint->image) ||
        !bosk_prepare_install(forest, &checkpoint->image)) {
        bosk_clean_up_install(forest, &checkpoint->image);
        return BOSK_OUT_OF_MEMORY;
    }
    job->checkpoint = checkpoint;
    return start(job, BOSK_ALL_TREES);
}
