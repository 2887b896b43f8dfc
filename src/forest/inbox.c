/* Takes signals and completions from any thread, and holds them until the next update. */
#include "forest/inbox.h"

#include "base/values.h"
#include "forest/commands.h"
#include "workers/workers.h"

static bosk_status send_signal(bosk_forest *forest, const struct deferred_call *deferred) {
    return bosk_signal(forest, deferred->subject, deferred->argument, &deferred->value);
}

struct deferred_call bosk_deferred_signal(uint64_t to, bosk_key signal, const bosk_value *value) {
    return (struct deferred_call){send_signal, to, signal, .value = value ? *value : bosk_null()};
}

static bosk_ticket ticket_in(const struct deferred_call *deferred) {
    return (bosk_ticket){deferred->subject, (uint32_t)(deferred->argument >> 32),
                         (uint32_t)deferred->argument};
}

static bosk_status complete(bosk_forest *forest, const struct deferred_call *deferred) {
    const bosk_ticket ticket = ticket_in(deferred);
    return bosk_complete(forest, &ticket, deferred->detail);
}

static bosk_status complete_with_value(bosk_forest *forest, const struct deferred_call *deferred) {
    const bosk_ticket ticket = ticket_in(deferred);
    return bosk_complete_with(forest, &ticket, deferred->detail, &deferred->value);
}

struct deferred_call bosk_deferred_completion(const bosk_ticket *ticket, bosk_answer answer,
                                              const bosk_value *value) {
    return (struct deferred_call){value ? complete_with_value : complete, ticket->tree,
                                  (uint64_t)ticket->node << 32 | ticket->serial, answer,
                                  value ? *value : bosk_null()};
}

void bosk_inbox_init(struct inbox *inbox, bosk_allocator allocator) {
    bosk_lock_init(&inbox->lock);
    inbox->environment.allocator = allocator;
    inbox->lists[0].values.environment = inbox->lists[1].values.environment = &inbox->environment;
}

void bosk_inbox_free(struct inbox *inbox) {
    bosk_deferred_free(&inbox->lists[0]);
    bosk_deferred_free(&inbox->lists[1]);
    bosk_lock_free(&inbox->lock);
}

void bosk_drop_posts(struct inbox *inbox) {
    bosk_lock(&inbox->lock);
    bosk_clear_deferred(&inbox->lists[inbox->filling]);
    bosk_unlock(&inbox->lock);
}

void bosk_open_inbox(bosk_forest *forest) {
    struct inbox *inbox = forest->inbox;
    bosk_lock(&inbox->lock);
    const struct deferred_calls *posted = &inbox->lists[inbox->filling];
    inbox->filling ^= 1;
    bosk_clear_deferred(&inbox->lists[inbox->filling]);
    POKE(inbox->has_any, false);
    bosk_unlock(&inbox->lock);
    forest->busy = true;
    bosk_make_deferred_calls(forest, posted, 0, posted->list.count);
    bosk_do_commands(forest); /* The commands are all signals, and so call no hook. */
}

static bosk_status post(bosk_forest *forest, struct deferred_call deferred) {
    struct inbox *inbox = forest->home->inbox;
    bosk_lock(&inbox->lock);
    bosk_status status = bosk_add_deferred(&inbox->lists[inbox->filling], deferred);
    POKE(inbox->has_any, true);
    bosk_unlock(&inbox->lock);
    return status;
}

bosk_status bosk_post_signal(bosk_forest *forest, bosk_board to, bosk_key signal,
                             const bosk_value *value) {
    if (!signal || (value && bosk_value_problem(value)))
        return BOSK_BAD_ARGUMENT;
    return post(forest, bosk_deferred_signal(to, signal, value));
}

bosk_status bosk_post_completion(bosk_forest *forest, const bosk_ticket *ticket,
                                 bosk_answer answer) {
    return bosk_post_completion_with(forest, ticket, answer, NULL);
}

bosk_status bosk_post_completion_with(bosk_forest *forest, const bosk_ticket *ticket,
                                      bosk_answer answer, const bosk_value *value) {
    if (answer > BOSK_REPEAT || (value && bosk_value_problem(value)))
        return BOSK_BAD_ARGUMENT;
    return post(forest, bosk_deferred_completion(ticket, answer, value));
}
