/* Hands hooks to a pull host, and takes its answers.
 *
 * The first request of a batch is where the executor has stopped. The others are only a look ahead
 * at the trees that are due next: nothing has happened to them, so dropping them costs nothing. */
#include "pull/pull.h"

#include "executor/deferred.h"
#include "schedule/clock.h"
#include "schedule/pacing.h"
#include "vm/answers.h"
#include "vm/turn.h"

bosk_batch *bosk_get_batch(bosk_forest *forest) {
    return &forest->batch;
}

/* Whether the tree's turn opens with a pulled hook and nothing before it. */
static bool opens_with_request(const struct tree *tree) {
    const struct step *step = tree->trunk.position;
    return !tree->alerts && step->operation == OP_HOOK && !step->function && !step->node->bindings;
}

/* Adds a request for each of these trees of one word. Returns false at one that has other work to
 * do first, or when the batch has reached its end. */
static inline bool add_requests(const bosk_forest *forest, uint32_t word, uint64_t trees,
                                bosk_request **next, const bosk_request *end) {
    const struct page *page = page_of(forest->trees, word * 64);
    const bool is_paced = pacing_at(forest->trees, word * 64);
    const float usual_delta = (float)forest->clock->delta;
    for (; trees; trees &= trees - 1) {
        const uint32_t entry = word % PAGE_WORDS * 64 + lowest_bit(trees);
        const struct tree *tree = page->entries[entry].tree;
        if (*next == end || !opens_with_request(tree))
            return false;
        const bool has_own_delta = is_paced || tree->flags & TREE_SCALED;
        *(*next)++ =
            (bosk_request){&tree->trunk.position->call, tree->user,
                           (uint64_t)page->generations[entry] << 32 | tree->index, 0,
                           has_own_delta ? (float)bosk_delta_of(forest, tree) : usual_delta};
    }
    return true;
}

/* Adds requests for the trees that are due after `index`; on a worker, for the rest of its chunk.
 */
static bosk_request *look_ahead(const bosk_forest *forest, uint32_t index, bosk_request *next,
                                const bosk_request *end) {
    const struct tree_table *table = forest->trees;
    if (is_worker(forest)) {
        add_requests(forest, index / 64, forest->assignment->left, &next, end);
        return next;
    }
    for (const struct tree *first; (first = bosk_next_due(table, index + 1)); index |= 63) {
        index = first->index;
        const uint64_t due = page_of(table, index)->due[word_of(index)] & ~(bit_of(index) - 1);
        if (!add_requests(forest, index / 64, due, &next, end))
            break;
    }
    return next;
}

static void settle(struct executor *executor) {
    bosk_forest *forest = forest_of(executor);
    struct pull *pull = forest->pull;
    const bosk_request *first = &pull->requests[pull->settled];
    const bosk_request *request = first;
    /* A host that went on against the rules gets those later requests again. */
    const bool is_lawful = forest->batch.current < forest->batch.count && !executor->pending;
    const bosk_request *current = &pull->requests[is_lawful ? forest->batch.current : 0];
    while (request < current && request->answer < BOSK_ANSWER_COUNT &&
           request->call->ends_turn[request->answer]) {
        bosk_end_quietly(executor, step_of(request->call), request->answer);
        const uint32_t index = (uint32_t)(++request)->tree;
        if (is_worker(forest))
            forest->assignment->left &= ~bit_of(index);
        else
            clear_due(forest->trees, index);
        executor->tree = live_tree(forest->trees, index);
    }
    /* The turns in between began and ended with nothing for the executor to do. */
    if (request != first)
        bosk_begin_turn(executor, executor->tree);
    pull->settled = (uint32_t)(request - pull->requests);
    set_current_call(executor, request->call);
}

void bosk_fill_batch(bosk_forest *forest) {
    struct pull *pull = forest->pull;
    const struct executor *executor = &forest->executor;
    const struct tree *tree = executor->tree;
    bosk_request *next = pull->requests;
    *next++ = (bosk_request){executor->context.call, tree->user, handle_of(forest->trees, tree), 0,
                             (float)bosk_delta_of(forest, tree)};
    if (is_traversing(executor) && !executor->pending && pull->reach > 1)
        next = look_ahead(forest, tree->index, next, pull->requests + pull->reach);
    pull->settled = 0;
    forest->executor.catch_up = settle;
    forest->batch.count = (uint32_t)(next - pull->requests);
    forest->batch.current = 0;
}

bosk_context *bosk_request_context(bosk_forest *forest) {
    catch_up(forest);
    return forest->batch.count > 0 ? &forest->executor.context : NULL;
}

/* Looks twice as far as the host got, so that few requests are made in vain. */
static void adjust_reach(bosk_forest *forest) {
    struct pull *pull = forest->pull;
    uint32_t served = pull->settled + 1;
    if (served < forest->batch.count || 2 * served > pull->reach)
        pull->reach = 2 * served < BATCH_CAPACITY ? 2 * served : BATCH_CAPACITY;
}

void bosk_take_batch(bosk_forest *forest) {
    struct pull *pull = forest->pull;
    struct executor *executor = &forest->executor;
    settle(executor);
    adjust_reach(forest);
    forest->batch.count = 0;
    executor->catch_up = NULL;
    if (is_deciding(executor)) {
        const bosk_request *request = &pull->requests[pull->settled];
        executor->step = bosk_take_answer(executor, step_of(request->call), request->answer);
    }
}
