/* Takes a pull host's answers. The host runs ahead, so the turns that it has finished are only
 * recorded here, when it next calls the forest. */
#include "executor/deferred.h"
#include "pull/pull.h"
#include "schedule/clock.h"
#include "schedule/table.h"
#include "schedule/wake.h"
#include "vm/links.h"
#include "vm/steady.h"
#include "vm/turn.h"

static inline bool is_polling(const bosk_request *request) {
    return request->call == &bosk_property_poll.call;
}

/* Returns whether the host has stopped at the polls that open a tree's turn. The general machinery
 * then takes all of that turn. */
static inline bool has_stopped_at_polls(const bosk_batch *batch, const struct tree *tree) {
    const bosk_request *request = &batch->requests[batch->current];
    return batch->current < batch->count && is_polling(request) &&
           request->block == (const uint8_t *)tree;
}

/* Does for a tree what the start of its turn would have done. */
static inline void begin_turn(struct executor *executor, struct tree *tree) {
    bosk_forest *forest = forest_of(executor);
    if (is_worker(forest))
        forest->assignment->left &= ~bit_of(tree->index);
    else
        clear_due(forest->trees, tree->index);
    executor->tree = tree;
    if (LIKELY(!(tree->alerts & (ALERT_RETEST | ALERT_POLL))) ||
        has_stopped_at_polls(&forest->batch, tree))
        return;
    executor->retested_guards = 0;
    if (tree->alerts & ALERT_RETEST)
        confirm_verdicts(executor, tree);
    if (tree->alerts & ALERT_POLL)
        note_polls(tree, clock_of(forest, tree));
}

/* Ends a turn in which every span was completed. */
static inline void end_steady_turn(struct executor *executor, struct tree *tree) {
    if (UNLIKELY(tree->trunk.wake > 0))
        bosk_schedule(forest_of(executor), tree);
}

static bool is_steady_end(const bosk_request *request) {
    const bosk_span *span = request->span;
    return completes_span(span, step_of(request->call), request->answer) && !span[1].first &&
           span[1].limit;
}

static bool is_linked_end(const bosk_request *request) {
    return request->span->limit == BOSK_NO_LIMIT &&
           bosk_links_of(request->call)->ends >> request->answer & 1;
}

static bool is_general(const struct pull *pull, const bosk_request *request) {
    return request == pull->requests && pull->is_general;
}

/* Puts the executor where the links of a request's present span began. */
static void enter_request(struct executor *executor, const bosk_request *request) {
    if (is_general(forest_of(executor)->pull, request))
        return;
    if (request->span->first)
        enter_span(executor, request->span);
    else
        executor->step = executor->step_after_retest = NULL;
}

/* Passes a request's answer to the general machinery. */
static void take_answer(struct executor *executor, const bosk_request *request) {
    const struct step *step = step_of(request->call);
    if (!is_general(forest_of(executor)->pull, request)) {
        bosk_leave_span(executor, request->span, step, request->answer, request->runs);
    } else if (step->operation > OP_PREPARE || supervises(step->node->type)) {
        executor->step = bosk_take_answer(executor, step, request->answer);
    } else {
        executor->runs_left -= request->runs;
        executor->step = leave_links(executor, step, request->answer, request->span->limit);
    }
}

/* Ends the turn of a request that has begun, if its answer leads to no other hook. */
static inline bool end_turn(struct executor *executor, const bosk_request *request) {
    struct tree *tree = executor->tree;
    if (request->answer >= BOSK_ANSWER_COUNT)
        return false;
    const uint8_t how = request->call->ends_turn[request->answer];
    if (LIKELY(request->span == &bosk_open_span && how)) {
        end_quietly(executor, tree, step_of(request->call), how);
    } else if (LIKELY(is_steady_end(request))) {
        end_steady_turn(executor, tree);
    } else if (how || is_linked_end(request)) {
        enter_request(executor, request);
        set_current_call(executor, request->call);
        take_answer(executor, request);
        bosk_finish_turn(executor);
    } else {
        return false;
    }
    return true;
}

static inline void take_silent_turns(struct executor *executor, struct pull *pull,
                                     uint32_t before) {
    while (UNLIKELY(pull->silent_settled < pull->silent_count) &&
           pull->silent[pull->silent_settled]->index < before) {
        struct tree *tree = pull->silent[pull->silent_settled++];
        begin_turn(executor, tree);
        end_steady_turn(executor, tree);
    }
}

/* Ends the plain turns that come next, where nothing else is to be done for them or for the trees
 * after them. Returns the request whose turn has then begun. */
static inline const bosk_request *settle_plain_turns(struct executor *executor,
                                                     const bosk_request *request,
                                                     const bosk_request *current) {
    const struct tree_table *table = forest_of(executor)->trees;
    struct tree *tree = executor->tree;
    while (request < current && request->span == &bosk_open_span &&
           request[1].span == &bosk_open_span && request->answer < BOSK_ANSWER_COUNT &&
           request->call->ends_turn[request->answer] == QUIET_SUSPEND) {
        end_quietly(executor, tree, step_of(request->call), QUIET_SUSPEND);
        tree = (struct tree *)(void *)(++request)->block;
        clear_due(table, (uint32_t)request->tree);
    }
    executor->tree = tree;
    return request;
}

void bosk_settle_batch(struct executor *executor) {
    bosk_forest *forest = forest_of(executor);
    struct pull *pull = forest->pull;
    const bosk_request *request = &pull->requests[pull->settled];
    if (!pull->has_begun)
        begin_turn(executor, executor->tree);
    pull->has_begun = true;
    /* A host that went on against the rules gets those later requests again. */
    if (!executor->pending && forest->batch.current < forest->batch.count) {
        const bosk_request *current = &pull->requests[forest->batch.current];
        executor->catch_up = NULL;
        const bool is_simple = pull->silent_count == 0 && !is_worker(forest);
        for (;;) {
            if (is_simple)
                request = settle_plain_turns(executor, request, current);
            if (request >= current || !end_turn(executor, request))
                break;
            take_silent_turns(executor, pull, (uint32_t)(++request)->tree);
            begin_turn(executor, (struct tree *)(void *)request->block);
        }
        executor->catch_up = bosk_settle_batch;
        pull->settled = (uint32_t)(request - pull->requests);
        enter_request(executor, request);
    }
    if (is_polling(request)) /* The turn has not begun as a steady one, so the host must stop. */
        executor->pending |= PENDING_HOOK;
    executor->context.user = request->user;
    set_current_call(executor, request->call);
}

bosk_context *bosk_request_context(bosk_forest *forest) {
    catch_up(forest);
    return forest->batch.count > 0 ? &forest->executor.context : NULL;
}

/* Looks about twice as far as the host has lately got, so that few requests are made in vain. */
static void adjust_reach(bosk_forest *forest) {
    struct pull *pull = forest->pull;
    const uint32_t twice = 2 * (pull->settled + pull->silent_settled + 1);
    if (pull->settled + 1 < forest->batch.count)
        pull->reach = (pull->reach + twice) / 2;
    else if (twice > pull->reach)
        pull->reach = twice;
    if (pull->reach > BATCH_CAPACITY)
        pull->reach = BATCH_CAPACITY;
}

void bosk_take_batch(bosk_forest *forest) {
    struct executor *executor = &forest->executor;
    bosk_settle_batch(executor);
    adjust_reach(forest);
    forest->batch.count = 0;
    executor->catch_up = NULL;
    executor->has_read_ahead = false;
    if (!is_deciding(executor))
        return;
    const bosk_request *request = &forest->pull->requests[forest->pull->settled];
    if (is_polling(request)) {
        clear_pending(executor, PENDING_HOOK);
        executor->step_after_retest = NULL;
        bosk_begin_turn(executor, executor->tree);
    } else if (!executor->pending && end_turn(executor, request)) {
        executor->step = executor->step_after_retest = NULL;
    } else {
        take_answer(executor, request);
    }
    executor->context.call = NULL;
    if (!executor->follow_up.asker)
        reuse_scratch(executor);
}
