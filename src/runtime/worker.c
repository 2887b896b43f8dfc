/* What one worker does, on whatever thread runs it. */
#include "runtime/crew.h"

/* Claims a run of lots. Runs shrink as the end nears, so that the workers finish together. */
static bool claim(struct crew *crew, struct worker *worker) {
    bosk_lock(&crew->lock);
    uint32_t left = crew->lots.count - crew->claimed;
    uint32_t count = left > 0 ? left / (4 * crew->active) + 1 : 0;
    worker->lot = crew->lots.items + crew->claimed;
    worker->end = worker->lot + count;
    crew->claimed += count;
    bosk_unlock(&crew->lock);
    return count > 0;
}

static void open_lot(const struct crew *crew, struct worker *worker) {
    struct lot *lot = worker->lot;
    const uint32_t first = lot->word * 64;
    worker->seats = &page_of(&worker->view.roster, first)->seats[first % PAGE_SEATS];
    const uint8_t binding = binding_ties(crew);
    for (uint64_t left = lot->trees; left; left &= left - 1) {
        const struct tree *tree = worker->seats[lowest_bit(left)].tree;
        uint8_t ties = tree->blueprint->ties & binding;
        if (UNLIKELY(ties) && (ties != TIE_BOARD || board_of(tree)))
            lot->trees ^= bit_of(lowest_bit(left));
    }
    lot->worker = worker->number;
    lot->first_errand = worker->errands.list.count;
    worker->left = lot->trees;
}

/* Returns false when there is none. */
static bool next_lot(struct crew *crew, struct worker *worker) {
    if (worker->lot)
        worker->lot++->end_errand = worker->errands.list.count;
    if ((!worker->lot || worker->lot == worker->end) && !claim(crew, worker)) {
        worker->lot = worker->end = NULL;
        return false;
    }
    open_lot(crew, worker);
    return true;
}

bosk_status bosk_work_in_view(bosk_forest *view) {
    struct worker *worker = view->worker;
    struct runner *runner = &view->runner;
    while (bosk_finish_turn(runner)) {
        runner->halted = false;
        runner->attention = 0;
        if (!worker->left && !next_lot(worker->home->crew, worker)) {
            runner->tree = NULL;
            runner->context.call = NULL;
            return BOSK_OK;
        }
        bosk_sprint(runner, worker->seats, &worker->left);
    }
    bosk_fill_batch(view);
    return BOSK_PENDING;
}

bosk_status bosk_run_worker(bosk_forest *forest, uint32_t worker) {
    bosk_forest *view = bosk_worker_view(forest, worker);
    if (!view)
        return BOSK_BAD_ARGUMENT;
    if (view->worker->lot)
        return BOSK_BUSY;
    return worker < forest->crew->active ? bosk_work_in_view(view) : BOSK_OK;
}

void bosk_note_moved(bosk_forest *view, const struct tree *tree) {
    view->worker->lot->moved |= bit_of(tree->index);
}

bosk_status bosk_put_off(bosk_forest *view, struct errand errand) {
    if (!view->worker->lot)
        return bosk_fail(&view->environment, BOSK_BUSY,
                         "this is a worker's view of the forest, which is only for its hooks");
    return bosk_add_errand(&view->worker->errands, errand);
}

bosk_status bosk_put_off_command(bosk_forest *view, struct errand errand, bool halts) {
    bosk_forest *home = home_of(view);
    bool for_all = errand.subject == BOSK_ALL_TREES;
    if (!for_all && !tree_with(&home->roster, errand.subject))
        return bosk_refuse_tree(view, errand.subject);
    bool own = tree_in(view, errand.subject);
    /* Play means nothing to a tree in its turn, even if it finishes before errands are run. */
    if (own && !halts && !view->runner.halted)
        return BOSK_OK;
    bosk_status status = bosk_put_off(view, errand);
    if (status == BOSK_OK && halts && (own || for_all)) {
        view->runner.halted = true;
        view->runner.attention = ATTENTION;
    }
    return status;
}
