/* Sets up workers, shares a slice's trees out among them, and gathers what they leave. */
#include "workers/workers.h"

#include "catalog/catalog.h"
#include "log/log.h"
#include "schedule/wake.h"

enum {
    /* Each worker gets at least this many chunks, so that a few costly trees are still spread
     * evenly. */
    CHUNKS_PER_WORKER = 8
};

void bosk_free_workers(bosk_forest *forest) {
    struct workers *workers = forest->workers;
    if (!workers)
        return;
    bosk_stop_pool(workers);
    for (uint32_t i = 0; i < workers->def.count; i++) {
        bosk_free_executor(&workers->each[i].handle);
        bosk_deferred_free(&workers->each[i].assignment.calls);
    }
    bosk_lock_free(&workers->lock);
    bosk_release(&forest->environment, workers->chunks.items);
    bosk_release(&forest->environment, workers);
    forest->workers = NULL;
}

static void init_worker(bosk_forest *forest, struct worker *worker, uint32_t number) {
    static const struct tree_table no_trees;
    bosk_forest *handle = &worker->handle;
    handle->environment.allocator = forest->environment.allocator;
    handle->environment.registry = forest->environment.registry;
    handle->environment.is_worker = true;
    handle->home = forest;
    handle->busy = true;
    handle->def = forest->def;
    handle->clock = forest->clock;
    handle->trees = forest->trees;
    handle->reachable_trees = &no_trees;
    handle->catalog = forest->catalog;
    handle->key_names = forest->key_names;
    handle->blackboards = forest->blackboards;
    handle->assignment = &worker->assignment;
    worker->assignment.calls.values.environment = &handle->environment;
    worker->number = number;
    bosk_init_executor(handle, &worker->pull, forest->workers->def.pulled);
}

bosk_status bosk_set_workers(bosk_forest *forest, const bosk_workers_def *def) {
    struct environment *environment = &forest->environment;
    const uint32_t count = def ? def->count : 0;
    if (forest->busy)
        return bosk_fail(environment, BOSK_BUSY,
                         "workers cannot be set inside a hook, or while requests are pending");
    if (count > BOSK_MAX_WORKERS)
        return bosk_fail(environment, BOSK_OVER_LIMIT, "a forest has at most %d workers, not %u",
                         BOSK_MAX_WORKERS, count);
    struct workers *workers =
        count ? bosk_allocate(environment, sizeof *workers + count * sizeof(struct worker)) : NULL;
    if (count && !workers)
        return BOSK_OUT_OF_MEMORY;
    bosk_free_workers(forest);
    if (!workers)
        return BOSK_OK;
    forest->workers = workers;
    workers->def = *def;
    bosk_lock_init(&workers->lock);
    for (uint32_t i = 0; i < count; i++)
        init_worker(forest, &workers->each[i], i);
    bosk_start_pool(workers);
    return BOSK_OK;
}

bosk_forest *bosk_worker_view(bosk_forest *forest, uint32_t worker) {
    return forest->workers && worker < forest->workers->def.count
               ? &forest->workers->each[worker].handle
               : NULL;
}

static uint64_t *due_word(const struct tree_table *table, uint32_t word) {
    return &page_of(table, word * 64)->due[word % PAGE_WORDS];
}

/* Returns the first word from this one on that has a due tree, or `cursor_end`. */
static uint32_t next_word(const struct tree_table *table, uint32_t word) {
    while (word < table->cursor_end &&
           !(table->pages.items[word / PAGE_WORDS].any_due && *due_word(table, word)))
        word++;
    return word;
}

static bool make_chunks(bosk_forest *forest, struct workers *workers) {
    const struct tree_table *table = forest->trees;
    uint32_t trees = 0;
    uint32_t words = 0;
    for (uint32_t word = next_word(table, table->cursor); word < table->cursor_end;
         word = next_word(table, word + 1), words++)
        trees += count_bits(*due_word(table, word));
    const uint32_t size = trees / (CHUNKS_PER_WORKER * workers->def.count) + 1;
    if (!RESERVE(&forest->environment, workers->chunks,
                 words + CHUNKS_PER_WORKER * workers->def.count))
        return false;
    for (uint32_t word = next_word(table, table->cursor); word < table->cursor_end;
         word = next_word(table, word + 1)) {
        for (uint64_t due = *due_word(table, word), rest; due; due = rest) {
            rest = size < 64 ? due : 0;
            for (uint32_t i = 0; i < size && rest; i++)
                rest &= rest - 1;
            workers->chunks.items[workers->chunks.count++] =
                (struct work_chunk){.trees = due ^ rest, .word = word};
        }
    }
    return true;
}

bool bosk_share_turns(bosk_forest *forest) {
    struct workers *workers = forest->workers;
    bool has_room = make_chunks(forest, workers);
    /* The tracer needs no lock if one worker does it all, and the result is the same. */
    uint32_t count = forest->listener ? 1 : workers->def.count;
    if (count > workers->chunks.count)
        count = workers->chunks.count;
    for (uint32_t i = 0; i < count && has_room; i++) {
        struct executor *executor = &workers->each[i].handle.executor;
        workers->each[i].handle.environment.constants = forest->environment.constants;
        has_room = RESERVE(&forest->environment, executor->notices, forest->catalog->most_notices);
    }
    forest->executor.tree = NULL;
    workers->active = has_room ? count : 0;
    if (!has_room)
        bosk_add_message(forest, &(bosk_message){"out of memory: workers sat a frame out", 0,
                                                 BOSK_NONE, .is_fault = 1});
    if (workers->active == 0)
        return true;
    if (workers->def.pulled)
        return false;
    if (workers->active == 1)
        bosk_run_worker(forest, 0);
    else if (workers->def.run)
        workers->def.run(workers->def.user, forest, workers->active);
    else
        bosk_run_pool(forest);
    return true;
}

void bosk_make_deferred_calls(bosk_forest *forest, const struct deferred_calls *calls,
                              uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const struct deferred_call *deferred = &calls->list.items[i];
        bosk_status status = deferred->run(forest, deferred);
        if (status >= BOSK_OK || status == BOSK_STALE)
            continue;
        struct text text = {0};
        bosk_append(&text, "a call from another thread failed: %s", bosk_last_error(forest));
        bosk_add_message(forest, &(bosk_message){text.bytes, 0, BOSK_NONE, .is_fault = 1});
    }
}

void bosk_gather_turns(bosk_forest *forest) {

    struct workers *workers = forest->workers;
    const struct work_chunk *const end =
        workers->claimed ? workers->chunks.items + workers->claimed : workers->chunks.items;
    for (const struct work_chunk *chunk = workers->chunks.items; chunk != end; chunk++) {
        *due_word(forest->trees, chunk->word) &= ~chunk->trees;
        for (uint64_t moved = chunk->moved; moved; moved &= moved - 1)
            bosk_schedule(forest, live_tree(forest->trees, chunk->word * 64 + lowest_bit(moved)));
    }
    for (const struct work_chunk *chunk = workers->chunks.items; chunk != end; chunk++)
        if (chunk->first_call < chunk->end_call)
            bosk_make_deferred_calls(forest, &workers->each[chunk->worker].assignment.calls,
                                     chunk->first_call, chunk->end_call);
    for (struct worker *worker = workers->each; worker < workers->each + workers->active;
         worker++) {
        bosk_clear_deferred(&worker->assignment.calls);
        forest->log->dropped += worker->assignment.dropped_messages;
        forest->batch.has_messages |= forest->log->dropped > 0;
        worker->assignment.dropped_messages = 0;
    }
    workers->chunks.count = workers->claimed = workers->active = 0;
}
