/* Readies and frees one thread's executor, with the batch through which it reaches a pull host. */
#include "executor/handle.h"
#include "pull/pull.h"
#include "vm/bindings.h"

void bosk_init_executor(bosk_forest *forest, struct pull *pull, bool can_pull) {
    struct executor *executor = &forest->executor;
    executor->context.forest = forest;
    executor->wake = BOSK_NEVER;
    executor->limit = BOSK_NO_LIMIT;
    executor->notice_step.operation = OP_NOTICE;
    executor->can_pull = can_pull;
    executor->offer_turns = bosk_offer_turns;
    bosk_prepare_evaluation(executor);
    forest->pull = pull;
    forest->batch.requests = pull->requests;
    forest->batch.attention = &executor->pending;
}

struct lookahead *bosk_need_lookahead(bosk_forest *forest) {
    if (!forest->pull->lookahead)
        forest->pull->lookahead = bosk_allocate(&forest->environment, sizeof(struct lookahead));
    return forest->pull->lookahead;
}

void bosk_free_executor(bosk_forest *forest) {
    struct environment *environment = &forest->environment;
    while (environment->owned_objects)
        environment->owned_objects->destroy(environment->owned_objects);
    forest->executor.tree = NULL;
    bosk_arena_free(&forest->executor.evaluation.scratch);
    struct agent_view *view = &forest->executor.evaluation.view;
    for (uint32_t i = 0; i < view->given.count; i++)
        bosk_free_cell(environment, &view->given.items[i].cell);
    bosk_release(environment, view->given.items);
    bosk_release(environment, forest->executor.notices.items);
    bosk_release(environment, forest->pull->lookahead);
}
