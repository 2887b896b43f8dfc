/* The built-in threads, for a host with no task system. The calling thread is worker 0. */
#include "runtime/crew.h"

static void serve(void *argument) {
    struct worker *worker = argument;
    struct crew *crew = worker->home->crew;
    struct pool *pool = &crew->pool;
    uint64_t round = 0;
    bosk_lock(&crew->lock);
    while (!pool->closing) {
        if (!pool->is_open || pool->round == round) {
            bosk_bell_wait(&pool->start, &crew->lock);
            continue;
        }
        round = pool->round;
        pool->working++;
        bosk_unlock(&crew->lock);
        bosk_run_worker(worker->home, worker->number);
        bosk_lock(&crew->lock);
        if (--pool->working == 0)
            bosk_bell_ring(&pool->finish);
    }
    bosk_unlock(&crew->lock);
}

void bosk_start_pool(struct crew *crew) {
    struct pool *pool = &crew->pool;
    bosk_bell_init(&pool->start);
    bosk_bell_init(&pool->finish);
    while (!crew->def.run && !crew->def.pulled && pool->started + 1 < crew->def.count) {
        struct worker *worker = &crew->workers[pool->started + 1];
        worker->thread = (struct thread){.work = serve, .argument = worker};
        if (!bosk_thread_start(&worker->thread))
            return;
        pool->started++;
    }
}

void bosk_run_pool(bosk_forest *forest) {
    struct crew *crew = forest->crew;
    struct pool *pool = &crew->pool;
    bosk_lock(&crew->lock);
    pool->round++;
    pool->is_open = true;
    bosk_unlock(&crew->lock);
    bosk_bell_ring(&pool->start);
    bosk_run_worker(forest, 0);
    bosk_lock(&crew->lock);
    pool->is_open = false;
    while (pool->working > 0)
        bosk_bell_wait(&pool->finish, &crew->lock);
    bosk_unlock(&crew->lock);
}

void bosk_stop_pool(struct crew *crew) {
    struct pool *pool = &crew->pool;
    bosk_lock(&crew->lock);
    pool->closing = true;
    bosk_unlock(&crew->lock);
    bosk_bell_ring(&pool->start);
    for (; pool->started > 0; pool->started--)
        bosk_thread_join(&crew->workers[pool->started].thread);
    bosk_bell_free(&pool->start);
    bosk_bell_free(&pool->finish);
}
