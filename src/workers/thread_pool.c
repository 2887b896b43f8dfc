/* The built-in threads, for a host with no task system. The calling thread is worker 0. */
#include "workers/workers.h"

static void serve(void *argument) {
    struct worker *worker = argument;
    struct workers *workers = worker->handle.home->workers;
    struct thread_pool *threads = &workers->threads;
    uint64_t round = 0;
    bosk_lock(&workers->lock);
    while (!threads->closing) {
        if (!threads->is_open || threads->round == round) {
            bosk_condvar_wait(&threads->start, &workers->lock);
            continue;
        }
        round = threads->round;
        threads->working++;
        bosk_unlock(&workers->lock);
        bosk_run_worker(worker->handle.home, worker->number);
        bosk_lock(&workers->lock);
        if (--threads->working == 0)
            bosk_condvar_broadcast(&threads->finish);
    }
    bosk_unlock(&workers->lock);
}

void bosk_start_pool(struct workers *workers) {
    struct thread_pool *threads = &workers->threads;
    bosk_condvar_init(&threads->start);
    bosk_condvar_init(&threads->finish);
    while (!workers->def.run && !workers->def.pulled && threads->started + 1 < workers->def.count) {
        struct worker *worker = &workers->each[threads->started + 1];
        worker->thread = (struct thread){.work = serve, .argument = worker};
        if (!bosk_thread_start(&worker->thread))
            return;
        threads->started++;
    }
}

void bosk_run_pool(bosk_forest *forest) {
    struct workers *workers = forest->workers;
    struct thread_pool *threads = &workers->threads;
    bosk_lock(&workers->lock);
    threads->round++;
    threads->is_open = true;
    bosk_unlock(&workers->lock);
    bosk_condvar_broadcast(&threads->start);
    bosk_run_worker(forest, 0);
    bosk_lock(&workers->lock);
    threads->is_open = false;
    while (threads->working > 0)
        bosk_condvar_wait(&threads->finish, &workers->lock);
    bosk_unlock(&workers->lock);
}

void bosk_stop_pool(struct workers *workers) {
    struct thread_pool *threads = &workers->threads;
    bosk_lock(&workers->lock);
    threads->closing = true;
    bosk_unlock(&workers->lock);
    bosk_condvar_broadcast(&threads->start);
    for (; threads->started > 0; threads->started--)
        bosk_thread_join(&workers->each[threads->started].thread);
    bosk_condvar_free(&threads->start);
    bosk_condvar_free(&threads->finish);
}
