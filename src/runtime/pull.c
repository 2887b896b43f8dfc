/* Hands hooks to a pull host, and takes its answers.
 *
 * The first request of a batch is where the runner has stopped. The others are only a look ahead at
 * the trees that are due next: nothing has happened to them, so dropping them costs nothing. */
#include "runtime/crew.h"
#include "runtime/pacing.h"

bosk_batch *bosk_get_batch(bosk_forest *forest) {
    return &forest->pull.batch;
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
    const struct page *page = page_of(&forest->roster, word * 64);
    const bool is_paced = pacing_at(&forest->roster, word * 64);
    const float usual_delta = (float)forest->delta;
    for (; trees; trees &= trees - 1) {
        const uint32_t seat = word % PAGE_WORDS * 64 + lowest_bit(trees);
        const struct tree *tree = page->seats[seat].tree;
        if (*next == end || !opens_with_request(tree))
            return false;
        const bool has_own_delta = is_paced || tree->flags & TREE_SCALED;
        *(*next)++ =
            (bosk_request){&tree->trunk.position->call, tree->user,
                           (uint64_t)page->generations[seat] << 32 | tree->index, 0,
                           has_own_delta ? (float)bosk_delta_of(forest, tree) : usual_delta};
    }
    return true;
}

/* Adds requests for the trees that are due after `index`; on a worker, for the rest of its lot. */
static bosk_request *look_ahead(const bosk_forest *forest, uint32_t index, bosk_request *next,
                                const bosk_request *end) {
    const struct roster *roster = &forest->roster;
    if (is_view(forest)) {
        add_requests(forest, index / 64, forest->worker->left, &next, end);
        return next;
    }
    for (const struct tree *first; (first = bosk_roster_next_due(roster, index + 1)); index |= 63) {
        index = first->index;
        const uint64_t due = page_of(roster, index)->due[word_of(index)] & ~(bit_of(index) - 1);
        if (!add_requests(forest, index / 64, due, &next, end))
            break;
    }
    return next;
}

void bosk_fill_batch(bosk_forest *forest) {
    struct pull *pull = &forest->pull;
    const struct runner *runner = &forest->runner;
    const struct tree *tree = runner->tree;
    bosk_request *next = pull->requests;
    *next++ = (bosk_request){runner->context.call, tree->user, handle_of(&forest->roster, tree), 0,
                             (float)bosk_delta_of(forest, tree)};
    if (is_traversing(runner) && !runner->attention && pull->reach > 1)
        next = look_ahead(forest, tree->index, next, pull->requests + pull->reach);
    pull->settled = 0;
    pull->batch.count = (uint32_t)(next - pull->requests);
    pull->batch.current = 0;
}

void bosk_settle_batch(bosk_forest *forest) {
    struct pull *pull = &forest->pull;
    struct runner *runner = &forest->runner;
    const bosk_request *first = &pull->requests[pull->settled];
    const bosk_request *request = first;
    /* A host that went on against the rules gets those later requests again. */
    const bool is_lawful = pull->batch.current < pull->batch.count && !runner->attention;
    const bosk_request *current = &pull->requests[is_lawful ? pull->batch.current : 0];
    while (request < current && request->answer < BOSK_ANSWER_COUNT &&
           request->call->ends_turn[request->answer]) {
        bosk_end_quietly(runner, step_of(request->call), request->answer);
        const uint32_t index = (uint32_t)(++request)->tree;
        if (is_view(forest))
            forest->worker->left &= ~bit_of(index);
        else
            clear_due(&forest->roster, index);
        runner->tree = live_tree(&forest->roster, index);
    }
    /* The turns in between began and ended with nothing for the runner to do. */
    if (request != first)
        bosk_begin_turn(runner, runner->tree);
    pull->settled = (uint32_t)(request - pull->requests);
    aim(runner, request->call);
}

bosk_context *bosk_request_context(bosk_forest *forest) {
    catch_up(forest);
    return forest->pull.batch.count > 0 ? &forest->runner.context : NULL;
}

/* Looks twice as far as the host got, so that few requests are made in vain. */
static void adjust_reach(struct pull *pull) {
    uint32_t served = pull->settled + 1;
    if (served < pull->batch.count || 2 * served > pull->reach)
        pull->reach = 2 * served < BATCH_CAPACITY ? 2 * served : BATCH_CAPACITY;
}

bosk_status bosk_continue(bosk_forest *forest) {
    struct pull *pull = &forest->pull;
    struct runner *runner = &forest->runner;
    if (pull->batch.need) {
        pull->batch.need = 0;
        return bosk_work(forest);
    }
    if (pull->batch.count == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "no request is pending");
    bosk_settle_batch(forest);
    adjust_reach(pull);
    pull->batch.count = 0;
    if (is_deciding(runner)) {
        const bosk_request *request = &pull->requests[pull->settled];
        runner->step = bosk_take_answer(runner, step_of(request->call), request->answer);
    }
    return is_view(forest) ? bosk_work_in_view(forest) : bosk_work(forest);
}
