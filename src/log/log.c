/* Keeps or hands over the forest's messages, and reports each node's fault once. */
#include "log/log.h"

#include "base/values.h"
#include "executor/deferred.h"
#include "executor/events.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "tree/extras.h"

enum {
    MOST_LINES = 65536, /* Of the messages that are not faults. */
    MOST_OLD_FAULTS = 65536
};

static uint8_t *reported_byte(const struct tree *tree, uint32_t node) {
    return tree->extras && tree->extras->reported && node < tree->blueprint->node_count
               ? &tree->extras->reported[node / 8]
               : NULL;
}

/* A fault that the host has not been told of is reported again when it next happens. */
static void forget_fault(bosk_forest *forest, const bosk_message *message) {
    const struct tree *tree = message->is_fault ? tree_in(forest, message->tree) : NULL;
    uint8_t *reported = tree ? reported_byte(tree, message->node) : NULL;
    if (reported)
        *reported &= (uint8_t) ~(1 << message->node % 8);
}

static bosk_status add_message_later(bosk_forest *forest, const struct deferred_call *deferred) {
    bosk_add_message(forest, &(bosk_message){deferred->value.string, deferred->subject,
                                             deferred->detail, (uint32_t)deferred->argument});
    return BOSK_OK;
}

/* Frees the room of the messages that the host has taken, once they are half of the log. */
static void close_gap(struct log *log) {
    if (log->taken == 0 || 2 * log->taken < log->entries.count)
        return;
    struct log_entry *entries = log->entries.items;
    const uint32_t gap =
        log->taken < log->entries.count ? entries[log->taken].text_at : log->text.count;
    log->entries.count -= log->taken;
    log->text.count -= gap;
    memmove(log->text.items, log->text.items + gap, log->text.count);
    for (uint32_t i = 0; i < log->entries.count; i++) {
        entries[i] = entries[log->taken + i];
        entries[i].text_at -= gap;
    }
    log->taken = 0;
}

/* Lines take no room from faults. All the faults of one frame are kept, however many, so only a
 * host that leaves them untaken can lose one. */
static bool has_room(struct log *log, const bosk_message *message, uint64_t frame) {
    if (!message->is_fault)
        return log->entries.count - log->taken - log->fault_count < MOST_LINES;
    if (log->fault_count < MOST_OLD_FAULTS)
        log->last_frame_with_room = frame;
    return frame == log->last_frame_with_room;
}

bosk_status bosk_add_message(bosk_forest *forest, const bosk_message *message) {
    struct log *log = forest->log;
    if (is_worker(forest)) {
        const struct deferred_call deferred = {add_message_later, message->tree, message->is_fault,
                                               message->node, bosk_string(message->text)};
        if (bosk_defer(forest, deferred) == BOSK_OK)
            return BOSK_OK;
        forest->assignment->dropped_messages++;
        forget_fault(forest, message);
        return BOSK_OUT_OF_MEMORY;
    }
    if (message->is_fault && log->first_fault.length == 0)
        bosk_append(&log->first_fault, "%s", message->text);
    if (forest->def->log) {
        forest->def->log(forest->def->user, message);
        return BOSK_OK;
    }
    forest->batch.has_messages = 1;
    close_gap(log);
    const size_t size = strlen(message->text) + 1;
    const bool fits = has_room(log, message, forest->clock->frame);
    if (!fits || !RESERVE(&forest->environment, log->entries, log->entries.count + 1) ||
        !RESERVE(&forest->environment, log->text, log->text.count + size)) {
        log->dropped++;
        forget_fault(forest, message);
        return fits ? BOSK_OUT_OF_MEMORY : BOSK_OVER_LIMIT;
    }
    log->entries.items[log->entries.count++] = (struct log_entry){*message, log->text.count};
    log->fault_count += message->is_fault;
    memcpy(log->text.items + log->text.count, message->text, size);
    log->text.count += (uint32_t)size;
    return BOSK_OK;
}

uint32_t bosk_next_message(bosk_forest *forest, bosk_message *message) {
    struct log *log = forest->log;
    if (is_worker(forest))
        return 0;
    if (log->taken < log->entries.count) {
        const struct log_entry *entry = &log->entries.items[log->taken++];
        *message = entry->message;
        message->text = log->text.items + entry->text_at;
        log->fault_count -= message->is_fault;
        return 1;
    }
    forest->batch.has_messages = 0;
    if (log->dropped == 0)
        return 0;
    log->dropped_text.length = 0;
    bosk_append(&log->dropped_text, "the log was full, and dropped %llu later %s",
                (unsigned long long)log->dropped,
                plural(log->dropped > 1 ? 2 : 1, "message", "messages"));
    *message = (bosk_message){.text = log->dropped_text.bytes, .node = BOSK_NONE, .is_fault = 1};
    log->dropped = 0;
    return 1;
}

static bool is_reported(const struct tree *tree, uint32_t node) {
    const uint8_t *reported = reported_byte(tree, node);
    return reported && *reported >> node % 8 & 1;
}

/* Without memory to remember a fault in, it is reported again. */
static void remember_fault(bosk_forest *forest, struct tree *tree, uint32_t node) {
    struct extras *extras = bosk_need_extras(&forest->environment, tree);
    if (extras && !extras->reported)
        extras->reported = bosk_allocate(&forest->environment, tree->blueprint->node_count / 8 + 1);
    if (extras && extras->reported)
        extras->reported[node / 8] |= (uint8_t)(1 << node % 8);
}

static void tell_of(bosk_forest *forest, const struct tree *tree, const bosk_message *message) {
    if (tree && is_traced(tree))
        forest->home->listener->message(forest->home, tree, message);
    bosk_add_message(forest, message);
}

void bosk_log(bosk_context *context, const bosk_value *message) {
    struct text text = {0};
    const char *problem = bosk_value_problem(message);
    if (problem) {
        bosk_fault(context, problem);
        return;
    }
    bosk_spell(&text, message);
    tell_of(context->forest, executor_of(context)->tree,
            &(bosk_message){text.bytes, bosk_self(context), context->call->node, 0});
}

PRINTF(5, 0)
static void report(bosk_forest *forest, struct tree *tree, const struct node *node, bool is_once,
                   const char *format, va_list values) {
    struct text text = {0};
    bosk_append(&text, "tree %u %s, ", tree->index, QUOTE(name_of_tree(tree)));
    bosk_append(&text, "node %u %s: ", node->index, QUOTE(name_of(node)));
    bosk_append_values(&text, format, values);
    if (is_once)
        remember_fault(forest, tree, node->index);
    tell_of(forest, tree,
            &(bosk_message){text.bytes, handle_of(forest->trees, tree), node->index, 1});
}

void bosk_report_fault_in(bosk_forest *forest, struct tree *tree, const struct node *node,
                          const char *format, ...) {
    if (is_reported(tree, node->index))
        return;
    va_list values;
    va_start(values, format);
    report(forest, tree, node, true, format, values);
    va_end(values);
}

void bosk_report_each_fault_in(bosk_forest *forest, struct tree *tree, const struct node *node,
                               const char *format, ...) {
    va_list values;
    va_start(values, format);
    report(forest, tree, node, false, format, values);
    va_end(values);
}

void bosk_log_free(struct environment *environment, struct log *log) {
    bosk_release(environment, log->entries.items);
    bosk_release(environment, log->text.items);
}

bosk_answer bosk_fault(bosk_context *context, const char *cause) {
    struct executor *executor = executor_of(context);
    if (executor->tree)
        REPORT_FAULT(executor, called_node(executor), "%s", cause ? cause : "it failed");
    return BOSK_ERROR;
}
