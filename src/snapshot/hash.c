/* Hashes the state of a forest or of one tree. Netcode does this in every frame, so the hash takes
 * the description of each tree in whole words, and writes no bytes. It leaves out what differs
 * between peers that have rolled back differently, which is only the numbers of tickets. */
#include "base/hash.h"
#include "base/values.h"
#include "schedule/clock.h"
#include "snapshot/encode.h"

/* Each step is one to one in both the hash and the word, so a change in one word always shows. */
static inline uint64_t take(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static inline uint64_t take_halves(uint64_t hash, uint32_t low, uint32_t high) {
    return take(hash, (uint64_t)high << 32 | low);
}

static uint64_t take_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    hash = take(hash, size);
    for (; size >= 8; at += 8, size -= 8)
        hash = take(hash, little_endian(at, 8));
    return take(hash, little_endian(at, size));
}

static inline uint64_t take_value(uint64_t hash, uint32_t writes, const bosk_value *value) {
    hash = take_halves(hash, value->type, writes);
    switch (value->type) {
    case BOSK_BOOLEAN:
    case BOSK_INTEGER:
    case BOSK_HANDLE:
        return take(hash, value->handle);
    case BOSK_NUMBER:
        return take(hash, bits_of(value->number));
    case BOSK_STRING:
        return take_bytes(hash, value->string, value->length);
    case BOSK_NULL:
        return hash;
    default:
        return bosk_mix_value(hash, value);
    }
}

static uint64_t take_store(uint64_t hash, const struct key_names *names,
                           const struct store *store) {
    for (const struct entry *entry = store->first; entry; entry = entry->next)
        hash = take_value(take(hash, hash_of_key(names, entry->key) + entry->was_set),
                          entry->cell.writes, &entry->cell.value);
    return take(hash, store->count);
}

static uint64_t hash_forest(const bosk_forest *forest) {
    const struct tree_table *table = forest->trees;
    const struct blackboards *blackboards = forest->blackboards;
    uint64_t hash = take(take(1, (uint64_t)forest->clock->now), bits_of(forest->clock->delta));
    hash = take(take(hash, forest->clock->frame), forest->clock->seeds);
    /* Workers change the order in which trees take their turns, but their number does not. */
    hash = take_halves(hash, table->resume, forest->workers != NULL);
    for (uint32_t left = table->index_count - table->tree_count, index = table->first_free;
         left > 0; left--, index = page_of(table, index)->entries[index % PAGE_TREES].next_free)
        hash = take_halves(hash, index, generation_of(table, index));
    hash = take_store(hash, forest->key_names, &blackboards->store);
    for (uint32_t i = 0; i < blackboards->boards.count; i++)
        hash = take_store(take(hash, blackboards->boards.items[i].generation), forest->key_names,
                          &blackboards->boards.items[i].store);
    for (uint32_t i = blackboards->free_board; i != BOSK_NONE;
         i = blackboards->boards.items[i].next_free)
        hash = take(hash, i);
    return hash;
}

static NOINLINE uint64_t take_schedule(uint64_t hash, const struct tree_state *state) {
    if (state->bits & STATE_SCALED)
        hash = take(take(hash, bits_of(state->scale.factor)), (uint64_t)state->scale.from);
    if (state->bits & (STATE_PACED | STATE_OWED))
        hash = take(take(take(hash, (uint64_t)state->period), (uint64_t)state->owed_since),
                    (uint64_t)state->next_beat);
    return hash;
}

static uint64_t hash_nodes(const struct tree_state *state) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < state->nodes.count; i++) {
        const struct node_state *node = &state->nodes.items[i];
        hash = take_halves(hash, node->node, node->bits);
        hash = node->bits & NODE_POLLS ? take(hash, (uint64_t)node->next_poll) : hash;
    }
    return hash;
}

static uint64_t hash_fields(const struct key_names *names, const struct tree_state *state) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < state->fields.count; i++) {
        const struct field *field = &state->fields.items[i];
        const bool is_name = (field->type & ~OF_CHILD) == BOSK_FIELD_KEY;
        hash = take(hash, !is_name                     ? field->bits
                          : is_key(names, field->bits) ? hash_of_key(names, field->bits)
                                                       : 0);
    }
    return hash;
}

static uint64_t hash_keys(const struct key_names *names, const struct tree_state *state) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < state->keys.count; i++) {
        const struct key_state *key = &state->keys.items[i];
        hash = take_value(hash + hash_of_key(names, key->key), key->writes, &key->value);
    }
    return hash;
}

static uint64_t take_signals(uint64_t hash, const struct key_names *names,
                             const struct signal_queue *signals) {
    for (uint32_t i = 0; i < signals->list.count; i++) {
        const struct queued_signal *queued = &signals->list.items[i];
        hash = take(take(hash, hash_of_key(names, queued->signal)), queued->stamp);
        hash = take_value(hash, 0, &queued->cell.value);
    }
    return hash;
}

/* Extras that hold nothing hash as none do. */
static NOINLINE uint64_t take_extras(uint64_t hash, const struct key_names *names,
                                     const struct extras *extras) {
    if (extras->name)
        hash = take_bytes(hash, extras->name, strlen(extras->name));
    if (extras->board)
        hash = take(hash, extras->board);
    hash = take_signals(hash + extras->signals.list.count, names, &extras->signals);
    return take_signals(hash, names, &extras->latest);
}

static inline uint64_t hash_tree(const bosk_forest *forest, const struct tree_state *state) {
    const struct tree *tree = state->live;
    const uint32_t flags =
        (state->bits & ~(uint32_t)STATE_MOVED) << 16 | (uint32_t)state->state << 8 | state->result;
    uint64_t hash = take(tree->blueprint->summary->fingerprint, handle_of(forest->trees, tree));
    hash = take_halves(take(hash, flags), state->passes, state->loops);
    hash = take(take(hash, state->random), (uint64_t)state->clock);
    for (uint32_t i = 0; i < state->places.count; i++) {
        const struct branch_place *place = &state->places.items[i];
        const uint32_t details = (uint32_t)place->part << 16 | (uint32_t)place->completion << 8 |
                                 (place->flags & BRANCH_CONTENDS) | (place->ticket != 0);
        hash = take(hash, take((uint64_t)details << 32 | place->node, 0) + (uint64_t)place->wake);
        const struct closing *closing = &place->closing;
        if (UNLIKELY(closing->then))
            hash = take_halves(take(hash, (uint64_t)closing->deadline), closing->node,
                               (uint32_t)closing->then << 24 | (uint32_t)closing->result << 16 |
                                   (uint32_t)closing->own_result << 8 |
                                   (uint32_t)closing->has_closed << 1 | closing->has_begun);
    }
    if (UNLIKELY(state->bits & (STATE_SCALED | STATE_PACED | STATE_OWED)))
        hash = take_schedule(hash, state);
    /* The parts are hashed apart, so that the processor can work on them side by side. */
    if (state->nodes.count > 0)
        hash = take(take(hash, hash_nodes(state)), hash_fields(forest->key_names, state));
    if (state->keys.count > 0)
        hash = take(hash, hash_keys(forest->key_names, state));
    return tree->extras ? take_extras(hash, forest->key_names, tree->extras) : hash;
}

bosk_status bosk_hash_state(bosk_forest *forest, bosk_tree subject, const struct records *records,
                            struct tree_state *state, uint64_t *result) {
    uint64_t hash = subject == BOSK_ALL_TREES ? hash_forest(forest) : 0;
    uint32_t index = 0;
    for (const struct tree *tree; (tree = next_of(forest, subject, &index));) {
        if (!tree->blueprint->summary && !bosk_need_summary(forest, tree->blueprint))
            return BOSK_OUT_OF_MEMORY;
        bosk_status status = bosk_capture_tree(forest, tree, state);
        if (status != BOSK_OK)
            return status;
        hash = take(hash, hash_tree(forest, state));
    }
    for (uint32_t i = 0; i < records->list.count; i++) {
        const struct record *record = &records->list.items[i];
        hash = take_bytes(take_halves(hash, record->tree, record->node),
                          records->writer.bytes.items + record->start, record->size);
    }
    *result = mix(hash, 0);
    return BOSK_OK;
}
