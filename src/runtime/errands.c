#include "base/values.h"
#include "runtime/crew.h"

bosk_status bosk_add_errand(struct errands *errands, struct errand errand) {
    struct environment *environment = errands->values.environment;
    if (errands->list.count >= BOSK_MAX_COMMANDS)
        return bosk_fail(environment, BOSK_OVER_LIMIT, "more than %d calls are waiting to be made",
                         BOSK_MAX_COMMANDS);
    if (!RESERVE(environment, errands->list, errands->list.count + 1) ||
        !bosk_keep_value(&errands->values, &errand.value))
        return BOSK_OUT_OF_MEMORY;
    errands->list.items[errands->list.count++] = errand;
    return BOSK_OK;
}

void bosk_run_errands(bosk_forest *forest, const struct errands *errands, uint32_t first,
                      uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const struct errand *errand = &errands->list.items[i];
        bosk_status status = errand->run(forest, errand);
        if (status >= BOSK_OK || status == BOSK_STALE)
            continue;
        struct text text = {0};
        bosk_append(&text, "a call from another thread failed: %s", bosk_last_error(forest));
        bosk_add_message(forest, &(bosk_message){text.bytes, 0, BOSK_NONE, .is_fault = 1});
    }
}

void bosk_clear_errands(struct errands *errands) {
    errands->list.count = 0;
    bosk_arena_reuse(&errands->values);
}

void bosk_errands_free(struct errands *errands) {
    bosk_release(errands->values.environment, errands->list.items);
    bosk_arena_free(&errands->values);
}

static bosk_status send_signal(bosk_forest *forest, const struct errand *errand) {
    return bosk_signal(forest, errand->subject, errand->argument, &errand->value);
}

struct errand bosk_signal_errand(uint64_t to, bosk_key signal, const bosk_value *value) {
    return (struct errand){send_signal, to, signal, .value = value ? *value : bosk_null()};
}

static bosk_status complete(bosk_forest *forest, const struct errand *errand) {
    const bosk_ticket ticket = {errand->subject, (uint32_t)(errand->argument >> 32),
                                (uint32_t)errand->argument};
    return bosk_complete(forest, &ticket, errand->detail);
}

struct errand bosk_completion_errand(const bosk_ticket *ticket, bosk_answer answer) {
    return (struct errand){complete, ticket->tree, (uint64_t)ticket->node << 32 | ticket->serial,
                           answer};
}

/* The inbox */

void bosk_inbox_init(struct inbox *inbox, bosk_allocator allocator) {
    bosk_lock_init(&inbox->lock);
    inbox->environment.allocator = allocator;
    inbox->lists[0].values.environment = inbox->lists[1].values.environment = &inbox->environment;
}

void bosk_inbox_free(struct inbox *inbox) {
    bosk_errands_free(&inbox->lists[0]);
    bosk_errands_free(&inbox->lists[1]);
    bosk_lock_free(&inbox->lock);
}

void bosk_drop_posts(struct inbox *inbox) {
    bosk_lock(&inbox->lock);
    bosk_clear_errands(&inbox->lists[inbox->filling]);
    bosk_unlock(&inbox->lock);
}

void bosk_open_inbox(bosk_forest *forest) {
    struct inbox *inbox = &forest->inbox;
    bosk_lock(&inbox->lock);
    const struct errands *posted = &inbox->lists[inbox->filling];
    inbox->filling ^= 1;
    bosk_clear_errands(&inbox->lists[inbox->filling]);
    POKE(inbox->has_any, false);
    bosk_unlock(&inbox->lock);
    forest->busy = true;
    bosk_run_errands(forest, posted, 0, posted->list.count);
    bosk_do_commands(forest); /* They are all signals, and so call no hook. */
}

static bosk_status post(bosk_forest *forest, struct errand errand) {
    struct inbox *inbox = &home_of(forest)->inbox;
    bosk_lock(&inbox->lock);
    bosk_status status = bosk_add_errand(&inbox->lists[inbox->filling], errand);
    POKE(inbox->has_any, true);
    bosk_unlock(&inbox->lock);
    return status;
}

bosk_status bosk_post_signal(bosk_forest *forest, bosk_board to, bosk_key signal,
                             const bosk_value *value) {
    if (!signal || (value && bosk_value_problem(value)))
        return BOSK_BAD_ARGUMENT;
    return post(forest, bosk_signal_errand(to, signal, value));
}

bosk_status bosk_post_completion(bosk_forest *forest, const bosk_ticket *ticket,
                                 bosk_answer answer) {
    return answer > BOSK_REPEAT ? BOSK_BAD_ARGUMENT
                                : post(forest, bosk_completion_errand(ticket, answer));
}
