/* What one worker does, on whatever thread runs it. */
#include "tree/extras.h"
#include "vm/fast_path.h"
#include "vm/turn.h"
#include "workers/workers.h"

/* Claims a run of chunks. Runs shrink as the end nears, so that the workers finish together. */
static bool claim(struct workers *workers, struct worker *worker) {
    bosk_lock(&workers->lock);
    uint32_t left = workers->chunks.count - workers->claimed;
    uint32_t count = left > 0 ? left / (4 * workers->active) + 1 : 0;
    worker->chunk = workers->chunks.items + workers->claimed;
    worker->end = worker->chunk + count;
    workers->claimed += count;
    bosk_unlock(&workers->lock);
    return count > 0;
}

static void open_chunk(const struct workers *workers, struct worker *worker) {
    struct work_chunk *chunk = worker->chunk;
    const uint32_t first = chunk->word * 64;
    worker->entries = &page_of(worker->handle.trees, first)->entries[first % PAGE_TREES];
    const uint8_t in_force = limits_in_force(workers);
    for (uint64_t left = chunk->trees; left; left &= left - 1) {
        const struct tree *tree = worker->entries[lowest_bit(left)].tree;
        uint8_t thread_limits = tree->blueprint->thread_limits & in_force;
        if (UNLIKELY(thread_limits) && (thread_limits != LIMIT_WITH_BOARD || board_of(tree)))
            chunk->trees ^= bit_of(lowest_bit(left));
    }
    chunk->worker = worker->number;
    chunk->first_call = worker->assignment.calls.list.count;
    worker->assignment.left = chunk->trees;
    worker->assignment.moved = 0;
    worker->assignment.is_active = true;
}

/* Finishes the worker's chunk and opens its next. Returns false when no chunk is left. */
static bool next_chunk(struct workers *workers, struct worker *worker) {
    if (worker->chunk) {
        worker->chunk->moved = worker->assignment.moved;
        worker->chunk++->end_call = worker->assignment.calls.list.count;
    }
    if ((!worker->chunk || worker->chunk == worker->end) && !claim(workers, worker)) {
        worker->chunk = worker->end = NULL;
        worker->assignment.is_active = false;
        return false;
    }
    open_chunk(workers, worker);
    return true;
}

bosk_status bosk_work_as_worker(bosk_forest *handle) {
    struct worker *worker = (struct worker *)handle;
    struct executor *executor = &handle->executor;
    while (bosk_finish_turn(executor)) {
        executor->pending = 0;
        if (!worker->assignment.left && !next_chunk(handle->home->workers, worker)) {
            executor->tree = NULL;
            executor->context.call = NULL;
            return BOSK_OK;
        }
        if (!bosk_take_turns_of(executor, worker->entries, &worker->assignment.left))
            break;
    }
    bosk_fill_batch(handle);
    return BOSK_PENDING;
}

bosk_status bosk_run_worker(bosk_forest *forest, uint32_t worker) {
    bosk_forest *handle = bosk_worker_view(forest, worker);
    if (!handle)
        return BOSK_BAD_ARGUMENT;
    if (handle->assignment->is_active)
        return BOSK_BUSY;
    return worker < forest->workers->active ? bosk_work_as_worker(handle) : BOSK_OK;
}
