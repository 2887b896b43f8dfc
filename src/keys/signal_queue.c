/* A queue of signals that keeps its memory, so that steady play allocates nothing. */
#include "keys/signal_queue.h"

#include "base/duration.h"

bool bosk_queue_signal(struct environment *environment, struct signal_queue *signals,
                       bosk_key signal, const bosk_value *value) {
    uint32_t count = signals->list.count;
    if (!RESERVE(environment, signals->list, count + 1))
        return false;
    if (count == signals->made)
        signals->list.items[signals->made++] = (struct queued_signal){0};
    struct queued_signal *queued = &signals->list.items[count];
    queued->signal = signal;
    queued->stamp = 1;
    if (!bosk_fill_cell(environment, &queued->cell, value))
        return false;
    signals->list.count++;
    return true;
}

/* The signal becomes the first spare one, so its value is good until the next is queued. */
const struct queued_signal *bosk_dequeue_signal(struct signal_queue *signals, uint32_t position) {
    struct queued_signal *list = signals->list.items;
    const struct queued_signal taken = list[position];
    uint32_t count = --signals->list.count;
    memmove(&list[position], &list[position + 1], (count - position) * sizeof *list);
    list[count] = taken;
    return &list[count];
}

void bosk_signal_queue_free(struct environment *environment, struct signal_queue *signals) {
    for (uint32_t i = 0; i < signals->made; i++)
        bosk_free_cell(environment, &signals->list.items[i].cell);
    bosk_release(environment, signals->list.items);
}

uint32_t bosk_find_waiting_signal(const struct signal_queue *signals, bosk_key signal,
                                  bosk_time now) {
    for (uint32_t i = 0; i < signals->list.count; i++)
        if (signals->list.items[i].signal == signal && expiry_of(&signals->list.items[i]) > now)
            return i;
    return BOSK_NONE;
}

bosk_time bosk_next_expiry(const struct signal_queue *signals, bosk_time now) {
    bosk_time next = BOSK_NEVER;
    for (uint32_t i = 0; i < signals->list.count; i++)
        if (expiry_of(&signals->list.items[i]) > now)
            next = earlier(next, expiry_of(&signals->list.items[i]));
    return next;
}
