/* Signals. They travel through the command queue, and then wait in each listening tree's mailbox.
 */
#include "base/values.h"
#include "runtime/crew.h"

bool bosk_add_letter(struct environment *environment, struct mailbox *mailbox, bosk_key signal,
                     const bosk_value *value) {
    uint32_t count = mailbox->letters.count;
    if (!RESERVE(environment, mailbox->letters, count + 1))
        return false;
    if (count == mailbox->made)
        mailbox->letters.items[mailbox->made++] = (struct letter){0};
    struct letter *letter = &mailbox->letters.items[count];
    letter->signal = signal;
    letter->arrivals = 1;
    if (!bosk_fill_cell(environment, &letter->cell, value))
        return false;
    mailbox->letters.count++;
    return true;
}

/* The letter becomes the first spare one, so its value is good until the next is posted. */
static const struct letter *take(struct mailbox *mailbox, uint32_t position) {
    struct letter *letters = mailbox->letters.items;
    const struct letter taken = letters[position];
    uint32_t count = --mailbox->letters.count;
    memmove(&letters[position], &letters[position + 1], (count - position) * sizeof *letters);
    letters[count] = taken;
    return &letters[count];
}

void bosk_mailbox_free(struct environment *environment, struct mailbox *mailbox) {
    for (uint32_t i = 0; i < mailbox->made; i++)
        bosk_free_cell(environment, &mailbox->letters.items[i].cell);
    bosk_release(environment, mailbox->letters.items);
}

static uint32_t find_in(const struct mailbox *mailbox, bosk_key signal) {
    for (uint32_t i = 0; i < mailbox->letters.count; i++)
        if (mailbox->letters.items[i].signal == signal)
            return i;
    return BOSK_NONE;
}

static uint32_t find_letter(const struct tree *tree, bosk_key signal) {
    return tree->extras ? find_in(&tree->extras->signals, signal) : BOSK_NONE;
}

uint64_t bosk_latest_signal(const bosk_context *context, bosk_key signal, bosk_value *value) {
    const struct tree *tree = runner_of(context)->tree;
    const struct mailbox *latest = tree && tree->extras ? &tree->extras->latest : NULL;
    uint32_t position = latest ? find_in(latest, in_scope(signal, SCOPE_SIGNAL)) : BOSK_NONE;
    *value = position == BOSK_NONE ? bosk_null() : latest->letters.items[position].cell.value;
    return position == BOSK_NONE ? 0 : latest->letters.items[position].arrivals;
}

bool bosk_has_signal(const struct tree *tree, bosk_key signal) {
    return find_letter(tree, signal) != BOSK_NONE;
}

uint32_t bosk_take_signal(bosk_context *context, bosk_key signal, bosk_value *value) {
    struct tree *tree = runner_of(context)->tree;
    signal = in_scope(signal, SCOPE_SIGNAL);
    uint32_t position = tree ? find_letter(tree, signal) : BOSK_NONE;
    *value =
        position == BOSK_NONE ? bosk_null() : take(&tree->extras->signals, position)->cell.value;
    /* A guard that asks whether it is signalled may now have another answer. */
    const struct slot *slot =
        position == BOSK_NONE ? NULL : bosk_map_find(&tree->blueprint->keys, signal);
    if (slot && slot->is_tested)
        bosk_stir(context->forest, tree, slot);
    return position != BOSK_NONE;
}

static bool is_awaited(const struct tree *tree, const struct slot *slot) {
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next)
        if (is_at_rest(tree, node_at(tree, watcher->node)))
            return true;
    return false;
}

static bool latch(struct environment *environment, struct mailbox *latest, bosk_key signal,
                  const bosk_value *value) {
    uint32_t position = find_in(latest, signal);
    if (position == BOSK_NONE)
        return bosk_add_letter(environment, latest, signal, value);
    latest->letters.items[position].arrivals++;
    return bosk_fill_cell(environment, &latest->letters.items[position].cell, value);
}

static void report_loss(bosk_forest *forest, struct tree *tree, bosk_key signal,
                        const char *cause) {
    bosk_report_fault_in(forest, tree, root_of(tree), "the signal %s was dropped: %s",
                         QUOTE(bosk_spell_key(&forest->key_names, signal)), cause);
}

static void receive(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                    const bosk_value *value) {
    struct environment *environment = &forest->environment;
    if (UNLIKELY(is_traced(tree)))
        bosk_trace_signal(forest, tree, slot, value);
    bool latches = slot->is_latched && is_awaited(tree, slot);
    struct extras *extras = slot->is_queued || latches ? bosk_need_extras(forest, tree) : NULL;
    if (extras && slot->is_queued && extras->signals.letters.count == BOSK_MAX_SIGNALS)
        report_loss(forest, tree, take(&extras->signals, 0)->signal,
                    "it was the oldest of 64 that nothing has taken");
    if ((slot->is_queued &&
         !(extras && bosk_add_letter(environment, &extras->signals, slot->key, value))) ||
        (latches && !(extras && latch(environment, &extras->latest, slot->key, value))))
        report_loss(forest, tree, slot->key, "out of memory");
    /* Each arrival is news to a guard, even if an earlier one is still waiting. */
    for (const struct watcher *watcher = slot->watchers; watcher && slot->is_tested;
         watcher = watcher->next)
        if (node_at(tree, watcher->node)->observer)
            bosk_shut(tree, node_at(tree, watcher->node)->observer);
    bosk_stir(forest, tree, slot);
}

static void hear_broadcast(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                           const void *value) {
    if (tree->state == BOSK_PLAYING || tree->state == BOSK_PAUSED)
        receive(forest, tree, slot, value);
}

void bosk_deliver_signal(bosk_forest *forest, const struct command *command) {
    const struct letter letter = forest->queue.mail.letters.items[command->argument];
    struct tree *tree = tree_with(&forest->roster, command->tree);
    const struct slot *slot = tree ? bosk_map_find(&tree->blueprint->keys, letter.signal) : NULL;
    if (slot && tree->state != BOSK_FINISHED)
        receive(forest, tree, slot, &letter.cell.value);
    else if (!tree)
        bosk_broadcast(forest, command->tree, letter.signal, hear_broadcast, &letter.cell.value);
}

bosk_status bosk_signal(bosk_forest *forest, bosk_board to, bosk_key signal,
                        const bosk_value *value) {
    struct environment *environment = &forest->environment;
    const bosk_value none = bosk_null();
    value = value ? value : &none;
    catch_up(forest);
    to = to == BOSK_ALL_TREES ? BOSK_FOREST_BOARD : to;
    if (to != BOSK_FOREST_BOARD && !tree_with(&home_of(forest)->roster, to) &&
        !board_with(forest, to))
        return bosk_refuse_board(forest, to);
    const char *problem =
        is_key(&forest->key_names, signal) ? bosk_value_problem(value) : "its name is not a key";
    if (problem)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "the signal cannot be sent: %s", problem);
    if (is_view(forest))
        return bosk_put_off(forest, bosk_signal_errand(to, signal, value));
    bosk_status status = bosk_make_room_for_command(forest);
    if (status != BOSK_OK)
        return status;
    struct mailbox *mail = &forest->queue.mail;
    if (!bosk_add_letter(environment, mail, in_scope(signal, SCOPE_SIGNAL), value))
        return BOSK_OUT_OF_MEMORY;
    return bosk_enqueue(forest, to, ORDER_SIGNAL, mail->letters.count - 1);
}
