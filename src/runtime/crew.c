/* Hires workers, shares a slice's trees out among them, and gathers what they leave. */
#include "runtime/crew.h"

enum {
    LOTS_PER_WORKER = 8 /* At least, so that a few costly trees are still spread evenly. */
};

void bosk_dismiss_crew(bosk_forest *forest) {
    struct crew *crew = forest->crew;
    if (!crew)
        return;
    bosk_stop_pool(crew);
    for (uint32_t i = 0; i < crew->def.count; i++) {
        bosk_runner_free(&crew->workers[i].view.runner);
        bosk_errands_free(&crew->workers[i].errands);
    }
    bosk_lock_free(&crew->lock);
    bosk_release(&forest->environment, crew->lots.items);
    bosk_release(&forest->environment, crew);
    forest->crew = NULL;
}

static void hire(bosk_forest *forest, struct worker *worker, uint32_t number) {
    bosk_forest *view = &worker->view;
    worker->home = forest;
    worker->number = number;
    worker->errands.values.environment = &view->environment;
    view->environment.allocator = forest->environment.allocator;
    view->environment.is_view = true;
    view->worker = worker;
    view->def = forest->def;
    view->busy = view->in_frame = true;
    bosk_runner_init(view);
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
    struct crew *crew =
        count ? bosk_allocate(environment, sizeof *crew + count * sizeof(struct worker)) : NULL;
    if (count && !crew)
        return BOSK_OUT_OF_MEMORY;
    bosk_dismiss_crew(forest);
    if (!crew)
        return BOSK_OK;
    forest->crew = crew;
    crew->def = *def;
    bosk_lock_init(&crew->lock);
    for (uint32_t i = 0; i < count; i++)
        hire(forest, &crew->workers[i], i);
    bosk_start_pool(crew);
    return BOSK_OK;
}

bosk_forest *bosk_worker_view(bosk_forest *forest, uint32_t worker) {
    return forest->crew && worker < forest->crew->def.count ? &forest->crew->workers[worker].view
                                                            : NULL;
}

static void lend(const bosk_forest *forest, bosk_forest *view) {
    view->roster = forest->roster;
    view->roster.seat_count = view->roster.cursor_end = 0;
    view->now = forest->now;
    view->delta = forest->delta;
    view->frame = forest->frame;
    view->registry = forest->registry;
    view->nurseries.items = forest->nurseries.items;
    view->nurseries.count = forest->nurseries.count;
    view->key_names = forest->key_names;
    view->store = forest->store;
    view->tracer = forest->tracer;
    view->boards.items = forest->boards.items;
    view->boards.count = forest->boards.count;
}

static uint64_t *due_word(const struct roster *roster, uint32_t word) {
    return &page_of(roster, word * 64)->due[word % PAGE_WORDS];
}

/* The first word from this one on that has a due tree, or `cursor_end`. */
static uint32_t next_word(const struct roster *roster, uint32_t word) {
    while (word < roster->cursor_end &&
           !(roster->pages.items[word / PAGE_WORDS].any_due && *due_word(roster, word)))
        word++;
    return word;
}

static bool make_lots(bosk_forest *forest, struct crew *crew) {
    const struct roster *roster = &forest->roster;
    uint32_t trees = 0;
    uint32_t words = 0;
    for (uint32_t word = next_word(roster, roster->cursor); word < roster->cursor_end;
         word = next_word(roster, word + 1), words++)
        trees += count_bits(*due_word(roster, word));
    const uint32_t size = trees / (LOTS_PER_WORKER * crew->def.count) + 1;
    if (!RESERVE(&forest->environment, crew->lots, words + LOTS_PER_WORKER * crew->def.count))
        return false;
    for (uint32_t word = next_word(roster, roster->cursor); word < roster->cursor_end;
         word = next_word(roster, word + 1)) {
        for (uint64_t due = *due_word(roster, word), rest; due; due = rest) {
            rest = size < 64 ? due : 0;
            for (uint32_t i = 0; i < size && rest; i++)
                rest &= rest - 1;
            crew->lots.items[crew->lots.count++] = (struct lot){.trees = due ^ rest, .word = word};
        }
    }
    return true;
}

bool bosk_share_turns(bosk_forest *forest) {
    struct crew *crew = forest->crew;
    bool has_room = make_lots(forest, crew);
    /* The tracer needs no lock if one worker does it all, and the result is the same. */
    uint32_t count = forest->is_tracing ? 1 : crew->def.count;
    if (count > crew->lots.count)
        count = crew->lots.count;
    for (uint32_t i = 0; i < count && has_room; i++) {
        bosk_forest *view = &crew->workers[i].view;
        has_room = RESERVE(&forest->environment, view->runner.notices, forest->most_notices);
        lend(forest, view);
    }
    forest->runner.tree = NULL;
    crew->active = has_room ? count : 0;
    if (!has_room)
        bosk_add_message(forest, &(bosk_message){"out of memory: workers sat a frame out", 0,
                                                 BOSK_NONE, .is_fault = 1});
    if (crew->active == 0)
        return true;
    if (crew->def.pulled)
        return false;
    if (crew->active == 1)
        bosk_run_worker(forest, 0);
    else if (crew->def.run)
        crew->def.run(crew->def.user, forest, crew->active);
    else
        bosk_run_pool(forest);
    return true;
}

void bosk_gather_turns(bosk_forest *forest) {
    static const bosk_forest nothing;
    struct crew *crew = forest->crew;
    const struct lot *const end =
        crew->claimed ? crew->lots.items + crew->claimed : crew->lots.items;
    for (const struct lot *lot = crew->lots.items; lot != end; lot++) {
        *due_word(&forest->roster, lot->word) &= ~lot->trees;
        for (uint64_t moved = lot->moved; moved; moved &= moved - 1)
            bosk_schedule(forest, live_tree(&forest->roster, lot->word * 64 + lowest_bit(moved)));
    }
    for (const struct lot *lot = crew->lots.items; lot != end; lot++)
        if (lot->first_errand < lot->end_errand)
            bosk_run_errands(forest, &crew->workers[lot->worker].errands, lot->first_errand,
                             lot->end_errand);
    for (struct worker *worker = crew->workers; worker < crew->workers + crew->active; worker++) {
        bosk_clear_errands(&worker->errands);
        forest->log.dropped += worker->view.log.dropped;
        forest->pull.batch.has_messages |= forest->log.dropped > 0;
        worker->view.log.dropped = 0;
        lend(&nothing, &worker->view); /* A host may keep a view, to post to. */
    }
    crew->lots.count = crew->claimed = crew->active = 0;
}
