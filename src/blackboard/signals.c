/* Delivers signals. Each waits in the queue of every tree that listens for it. */
#include "blackboard/signals.h"

#include "base/duration.h"
#include "base/values.h"
#include "blackboard/watchers.h"
#include "executor/events.h"
#include "keys/enums.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "schedule/table.h"
#include "schedule/wake.h"
#include "tree/extras.h"

static const char NOTHING_TOOK_IT[] = "it was the oldest of 64 that nothing has taken";

static uint32_t find_queued(const struct tree *tree, bosk_key signal, bosk_time now) {
    return tree->extras ? bosk_find_waiting_signal(&tree->extras->signals, signal, now) : BOSK_NONE;
}

static uint32_t find_last(const struct signal_queue *latest, bosk_key signal) {
    uint32_t position = latest->list.count;
    while (position > 0 && latest->list.items[position - 1].signal != signal)
        position--;
    return position > 0 ? position - 1 : BOSK_NONE;
}

uint64_t bosk_latest_signal(const bosk_context *context, bosk_key signal, bosk_value *value) {
    const struct tree *tree = executor_of(context)->tree;
    const struct signal_queue *latest = tree && tree->extras ? &tree->extras->latest : NULL;
    uint32_t position = latest ? find_last(latest, in_scope(signal, SCOPE_SIGNAL)) : BOSK_NONE;
    *value = position == BOSK_NONE ? bosk_null() : latest->list.items[position].cell.value;
    return position == BOSK_NONE ? 0 : latest->list.items[position].stamp;
}

const struct queued_signal *bosk_arrival_from(const struct tree *tree, bosk_key signal,
                                              bosk_time first) {
    for (uint32_t i = 0; tree->extras && i < tree->extras->latest.list.count; i++) {
        const struct queued_signal *arrival = &tree->extras->latest.list.items[i];
        if (arrival->signal == signal && number_of_arrival(arrival->stamp) >= first)
            return arrival;
    }
    return NULL;
}

bool bosk_has_signal(const struct tree *tree, bosk_key signal, bosk_time now) {
    return find_queued(tree, signal, now) != BOSK_NONE;
}

uint32_t bosk_take_signal(bosk_context *context, bosk_key signal, bosk_value *value) {
    struct tree *tree = executor_of(context)->tree;
    signal = in_scope(signal, SCOPE_SIGNAL);
    uint32_t position =
        tree ? find_queued(tree, signal, clock_of(context->forest, tree)) : BOSK_NONE;
    *value = position == BOSK_NONE
                 ? bosk_null()
                 : bosk_dequeue_signal(&tree->extras->signals, position)->cell.value;
    /* A guard that asks whether it is signalled may now have another answer. */
    const struct slot *slot =
        position == BOSK_NONE ? NULL : bosk_map_find(&tree->blueprint->keys, signal);
    if (slot && slot->is_tested)
        bosk_mark_dirty(context->forest, tree, slot);
    return position != BOSK_NONE;
}

static bool is_awaited(const struct tree *tree, const struct slot *slot) {
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next)
        if (is_at_rest(tree, node_at(tree, watcher->node)))
            return true;
    return false;
}

static void report_loss(bosk_forest *forest, struct tree *tree, bosk_key signal,
                        const char *cause) {
    bosk_report_each_fault_in(forest, tree, root_of(tree), "the signal %s was dropped: %s",
                              QUOTE(bosk_spell_key(forest->key_names, signal)), cause);
}

/* Returns the number of the first arrival of a signal that some node has yet to look at. */
static bosk_time first_unheard(const struct tree *tree, const struct slot *slot) {
    bosk_time first = BOSK_NEVER;
    for (const struct watcher *watcher = slot->watchers; watcher && !slot->keeps_latest;
         watcher = watcher->next) {
        const struct node *node = node_at(tree, watcher->node);
        if (node->type->traits.first_unheard && is_at_rest(tree, node))
            first = earlier(first, node->type->traits.first_unheard(
                                       node, state_at(tree, node->run_state), slot->key));
    }
    return first;
}

/* Makes a value the latest of its signal. Earlier ones stay only while they are unheard. */
static bool latch(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                  const bosk_value *value) {
    struct signal_queue *latest = &tree->extras->latest;
    const bosk_time first = first_unheard(tree, slot);
    uint32_t last = find_last(latest, slot->key);
    const uint64_t count = last == BOSK_NONE ? 0 : latest->list.items[last].stamp;
    for (uint32_t i = count ? last : 0, kept = 2; i-- > 0;) {
        if (latest->list.items[i].signal != slot->key)
            continue;
        const bool is_unheard = number_of_arrival(latest->list.items[i].stamp) >= first;
        if (is_unheard && kept++ < BOSK_MAX_SIGNALS)
            continue;
        bosk_dequeue_signal(latest, i);
        last--;
        if (is_unheard)
            report_loss(forest, tree, slot->key, NOTHING_TOOK_IT);
    }
    if (last != BOSK_NONE && number_of_arrival(count) < first) {
        latest->list.items[last].stamp++;
        return bosk_fill_cell(&forest->environment, &latest->list.items[last].cell, value);
    }
    if (!bosk_queue_signal(&forest->environment, latest, slot->key, value))
        return false;
    latest->list.items[latest->list.count - 1].stamp = count + 1;
    return true;
}

/* Marks an open guard as shut, so that it aborts again if its next test passes. */
static void shut(struct tree *tree, const struct guard *guard) {
    if (*verdict_in(tree, guard) & VERDICT_OPEN)
        *verdict_in(tree, guard) ^= VERDICT_OPEN | VERDICT_SHUT;
}

/* Drops the signals of one name that have expired or are replaced, and past the limit the oldest.
 * Those of other names are never touched. */
static void make_room(bosk_forest *forest, struct tree *tree, const struct slot *slot) {
    struct signal_queue *queue = &tree->extras->signals;
    const bosk_time now = clock_of(forest, tree);
    uint32_t waiting = 0;
    for (uint32_t i = queue->list.count; i-- > 0;) {
        const struct queued_signal *queued = &queue->list.items[i];
        if (queued->signal != slot->key)
            continue;
        const bool is_spent = slot->keeps_latest || expiry_of(queued) <= now;
        if (!is_spent && ++waiting < BOSK_MAX_SIGNALS)
            continue;
        bosk_dequeue_signal(queue, i);
        if (!is_spent)
            report_loss(forest, tree, slot->key, NOTHING_TOOK_IT);
    }
}

/* Has the guards that ask for a signal test again when it expires. */
static void watch_expiry(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                         bosk_time expiry) {
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next) {
        const struct guard *guard = watcher->guard;
        if (!guard || !guard->sees_expiry || *verdict_in(tree, guard) == VERDICT_NONE)
            continue;
        *next_poll_in(tree, guard) = earlier(*next_poll_in(tree, guard), expiry);
        drop_plan(tree);
        bosk_schedule(forest, tree);
    }
}

/* Returns false without memory. */
static bool enqueue(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                    const bosk_value *value) {
    struct signal_queue *queue = &tree->extras->signals;
    if (slot->keeps_latest || slot->lifetime || queue->list.count >= BOSK_MAX_SIGNALS)
        make_room(forest, tree, slot);
    if (!bosk_queue_signal(&forest->environment, queue, slot->key, value))
        return false;
    if (slot->lifetime) {
        const bosk_time expiry = clock_of(forest, tree) + slot->lifetime;
        queue->list.items[queue->list.count - 1].stamp = NEVER_EXPIRES + (uint64_t)expiry;
        watch_expiry(forest, tree, slot, expiry);
    }
    return true;
}

static NOINLINE bool fit(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                         bosk_value *value) {
    struct text problem;
    problem.length = 0;
    if (value->type == BOSK_NULL)
        bosk_append(&problem, "it must be %s, but has no value", bosk_a_value_type(slot->type));
    else if (bosk_fit_declared(slot->type, slot->choices, value, &problem))
        return true;
    report_loss(forest, tree, slot->key, problem.bytes);
    return false;
}

static void receive(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                    const bosk_value *sent) {
    struct environment *environment = &forest->environment;
    bosk_value value = *sent;
    if (UNLIKELY(is_traced(tree)))
        forest->home->listener->signal(forest->home, tree, slot, sent);
    if (slot->type && !fit(forest, tree, slot, &value))
        return;
    bool latches = slot->is_latched && is_awaited(tree, slot);
    struct extras *extras = slot->is_queued || latches ? bosk_need_extras(environment, tree) : NULL;
    if ((slot->is_queued && !(extras && enqueue(forest, tree, slot, &value))) ||
        (latches && !(extras && latch(forest, tree, slot, &value))))
        report_loss(forest, tree, slot->key, "out of memory");
    /* Each arrival is news to a guard, even if an earlier one is still waiting. */
    for (const struct watcher *watcher = slot->watchers; watcher && slot->is_tested;
         watcher = watcher->next)
        if (node_at(tree, watcher->node)->guard)
            shut(tree, node_at(tree, watcher->node)->guard);
    bosk_mark_dirty(forest, tree, slot);
}

static void hear_broadcast(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                           const void *value) {
    if (tree->state == BOSK_PLAYING || tree->state == BOSK_PAUSED)
        receive(forest, tree, slot, value);
}

void bosk_deliver_signal(bosk_forest *forest, bosk_board to, const struct queued_signal *queued) {
    struct tree *tree = tree_with(forest->trees, to);
    const struct slot *slot = tree ? bosk_map_find(&tree->blueprint->keys, queued->signal) : NULL;
    if (slot && tree->state != BOSK_FINISHED)
        receive(forest, tree, slot, &queued->cell.value);
    else if (!tree)
        bosk_broadcast(forest, to, queued->signal, hear_broadcast, &queued->cell.value);
}
