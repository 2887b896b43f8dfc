/* Hands hooks to a pull host, and takes its answers.
 *
 * The first request of a batch is where the runner has stopped. The others are only a look ahead at
 * the trees that are due next: nothing has happened to them, so dropping them costs nothing. */
#include "runtime/forest_data.h"

bosk_batch *bosk_get_batch(bosk_forest *forest) {
    return &forest->pull.batch;
}

/* Whether the tree's turn opens with a pulled hook and nothing before it. */
static bool opens_with_request(const struct tree *tree) {
    const struct step *step = tree->trunk.position;
    return !tree->alerts && step->operation == OP_HOOK && !step->function && !step->node->bindings;
}

void bosk_fill_batch(bosk_forest *forest) {
    struct pull *pull = &forest->pull;
    const struct runner *runner = &forest->runner;
    const struct roster *roster = &forest->roster;
    const struct tree *tree = runner->tree;
    const bosk_call *call = runner->context.call;
    uint32_t reach = is_traversing(runner) && !runner->attention ? pull->reach : 1;
    uint32_t count = 0;
    for (;;) {
        pull->requests[count++] = (bosk_request){call, tree->user, handle_of(roster, tree), 0};
        tree = count < reach ? bosk_roster_next_due(roster, tree->index + 1) : NULL;
        if (!tree || !opens_with_request(tree))
            break;
        call = &tree->trunk.position->call;
    }
    pull->settled = 0;
    pull->batch.count = count;
    pull->batch.current = 0;
}

void bosk_settle_batch(bosk_forest *forest) {
    struct pull *pull = &forest->pull;
    struct runner *runner = &forest->runner;
    uint32_t current = pull->batch.current < pull->batch.count ? pull->batch.current : 0;
    while (pull->settled < current) {
        const bosk_request *request = &pull->requests[pull->settled];
        /* A host that went on against the rules gets those later requests again. */
        if (runner->attention || request->answer >= BOSK_ANSWER_COUNT ||
            !request->call->ends_turn[request->answer])
            break;
        bosk_end_quietly(runner, step_of(request->call), request->answer);
        struct tree *next = tree_at(&forest->roster, (uint32_t)request[1].tree);
        clear_due(&forest->roster, next->index);
        bosk_begin_turn(runner, next);
        pull->settled++;
    }
    aim(runner, pull->requests[pull->settled].call);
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
    if (pull->batch.count == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "no request is pending");
    bosk_settle_batch(forest);
    adjust_reach(pull);
    pull->batch.count = 0;
    if (is_deciding(runner)) {
        const bosk_request *request = &pull->requests[pull->settled];
        runner->step = bosk_take_answer(runner, step_of(request->call), request->answer);
    }
    return bosk_work(forest);
}
