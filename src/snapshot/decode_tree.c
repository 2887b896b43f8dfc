/* Reads the description of one saved tree. */
#include "base/duration.h"
#include "snapshot/decode.h"
#include "snapshot/format.h"

struct tree_reader {
    struct decoder *decoder;
    struct reader *reader;
    struct environment *environment;
    const bosk_saved_tree *saved;
    struct summary *summary; /* The nodes of the blueprint that the tree was saved with. */
    struct tree_state *state;
};

static bosk_time get_time(struct reader *reader, bosk_time latest) {
    return (bosk_time)bosk_get_number_to(reader, (uint64_t)latest, "a time");
}

static void read_schedule(struct reader *reader, struct tree_state *state) {
    const uint32_t bits = state->bits = get_32(reader, STATE_ALL, "a tree's schedule");
    state->clock = get_time(reader, LATEST_TREE_TIME - 1);
    if (bits & STATE_SCALED) {
        struct time_scale *scale = &state->scale;
        scale->factor = double_from(bosk_get_fixed(reader, 8));
        bosk_expect(reader, scale->factor >= 0 && scale->factor <= BOSK_MAX_SCALE, "a time scale");
        scale->from = get_time(reader, state->clock);
    }
    const bosk_time longest_period = bits & STATE_BY_FRAMES ? UINT32_MAX : LONGEST_TIME;
    state->period = bits & STATE_PACED ? get_time(reader, longest_period) : 0;
    state->owed_since = bits & STATE_OWED ? get_time(reader, LATEST_TREE_TIME) : 0;
    state->next_beat = bits & STATE_OWED && state->period ? bosk_get_signed(reader) : 0;
    bosk_expect(reader, state->next_beat <= state->period, "a beat");
    bosk_expect(reader, state->period > 0 || !(bits & STATE_PACED), "a period");
}

static void read_closing(struct reader *reader, uint32_t node_count, struct closing *closing) {
    closing->then = (uint8_t)get_index(reader, AFTER_CLOSING_COUNT, "what follows a closing");
    closing->node = get_index(reader, node_count, "a closing's node");
    closing->result = (uint8_t)get_32(reader, BOSK_SKIPPED, "a closing's result");
    closing->own_result = (uint8_t)get_32(reader, BOSK_SKIPPED + 1, "a closing's result");
    closing->has_begun = get_32(reader, 1, "a closing");
    closing->has_closed = get_32(reader, 1, "a closing");
    closing->deadline = get_time(reader, BOSK_NEVER);
    bosk_expect(reader,
                closing->then != NOT_CLOSING && closing->result != BOSK_DONE &&
                    closing->own_result != BOSK_DONE + 1,
                "a closing");
}

static void read_places(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    place_list *places = &from->state->places;
    const uint32_t node_count = from->summary->node_count;
    const uint32_t count = get_32(reader, node_count, "a count of branches");
    if (!bosk_expect(reader, count > 0, "a count of branches") ||
        !has_memory(reader, RESERVE(from->environment, *places, count)))
        return;
    places->count = count;
    for (uint32_t i = 0; i < count; i++) {
        struct branch_place *place = &places->items[i];
        *place = (struct branch_place){get_index(reader, node_count, "a branch's node")};
        bosk_expect(reader, place->node > 0, "a branch's node");
        place->part = (uint8_t)get_index(reader, PART_COUNT, "a branch's next step");
        const uint32_t bits =
            get_32(reader, PLACE_CONTENDS | (is_suspended(place) ? PLACE_CLOSES : 0U), "a branch");
        place->flags = bits & PLACE_CONTENDS ? BRANCH_CONTENDS : 0;
        if (!is_suspended(place))
            continue;
        place->wake = get_time(reader, BOSK_NEVER);
        place->ticket = get_32(reader, UINT32_MAX, "a ticket");
        place->completion =
            (uint8_t)get_32(reader, place->ticket ? COMPLETION_ASK_AGAIN : 0, "a completion");
        if (bits & PLACE_CLOSES)
            read_closing(reader, node_count, &place->closing);
    }
}

static bosk_key get_key(const struct tree_reader *from) {
    const uint32_t scope = get_32(from->reader, UINT32_MAX, "a key's scope");
    const bosk_key name = scope ? bosk_get_name(from->decoder) : 0;
    return name ? in_scope(name, scope - 1) : 0;
}

/* One tree may come back with another handle, and on another board. */
static bosk_board get_board(const struct tree_reader *from) {
    const bosk_board board = get_64(from->reader);
    if (from->decoder->contents.shown.is_forest || board == 0)
        return board;
    return board == from->saved->saved   ? from->saved->tree
           : board == from->saved->board ? from->decoder->board
                                         : board;
}

static struct field_range read_fields(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    field_list *fields = &from->state->fields;
    const struct field_range range = {fields->count, bosk_get_count(reader, "a count of fields")};
    if (!has_memory(reader, RESERVE(from->environment, *fields, range.first + range.count)))
        return (struct field_range){0};
    for (uint32_t i = 0; i < range.count; i++) {
        struct field *field = &fields->items[fields->count++];
        field->type = (uint8_t)get_32(reader, OF_CHILD | BOSK_FIELD_CHILD, "a field");
        const int type = field->type & ~OF_CHILD;
        field->bits = type == BOSK_FIELD_KEY      ? get_key(from)
                      : type == BOSK_FIELD_BOARD  ? get_board(from)
                      : type == BOSK_FIELD_HANDLE ? bosk_remap(reader, get_64(reader))
                                                  : get_64(reader);
    }
    return range;
}

/* Version 1 names a node's type only beside a run that may have to be abandoned. */
static void read_type_name(const struct tree_reader *from, struct digest *digest) {
    const char *name = bosk_get_text(from->reader);
    if (*digest->type)
        return;
    name = bosk_arena_string(&from->decoder->arena, name);
    has_memory(from->reader, name != NULL);
    digest->type = name ? name : "";
}

static void read_nodes(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    struct tree_state *state = from->state;
    const uint32_t allowed =
        NODE_ALL | (from->decoder->contents.version == 1 ? NODE_NAMES_TYPE : 0U);
    for (uint32_t bits, least = 0; (bits = get_32(reader, allowed, "a node's state"));) {
        struct node_state node = {get_index(reader, from->summary->node_count, "a node"),
                                  bits & NODE_ALL};
        if (!bosk_expect(reader, node.node >= least, "a node") ||
            !has_memory(reader, RESERVE(from->environment, state->nodes, state->nodes.count + 1)))
            return;
        least = node.node + 1;
        if (bits & NODE_POLLS)
            node.next_poll = get_time(reader, LATEST_TREE_TIME + LONGEST_TIME);
        if (bits & NODE_LASTING)
            node.fields[LASTING_STATE] = read_fields(from);
        if (bits & NODE_RUN)
            node.fields[RUN_STATE] = read_fields(from);
        if (bits & NODE_RUN && bits & NODE_NAMES_TYPE)
            read_type_name(from, &from->summary->digests[node.node]);
        state->nodes.items[state->nodes.count++] = node;
    }
}

static void read_keys(const struct tree_reader *from) {
    struct tree_state *state = from->state;
    for (struct key_state key; (key.key = get_key(from));) {
        const uint32_t scope = scope_of(key.key);
        if (bosk_get_key_state(from->decoder, from->saved->saved, &key) &&
            bosk_expect(from->reader,
                        scope == SCOPE_TREE || scope == SCOPE_BOARD || scope >= SCOPE_PRIVATE,
                        "a key's scope") &&
            has_memory(from->reader,
                       RESERVE(from->environment, state->keys, state->keys.count + 1)))
            state->keys.items[state->keys.count++] = key;
    }
}

static void read_signals(const struct tree_reader *from, struct signal_queue *signals,
                         uint32_t most) {
    struct reader *reader = from->reader;
    for (uint32_t left = get_32(reader, most, "a count of signals"); left > 0; left--) {
        const bosk_key signal = in_scope(bosk_get_name(from->decoder), SCOPE_SIGNAL);
        const uint64_t stamp = get_64(reader);
        const bosk_value value = bosk_get_value(reader);
        if (!is_ok(reader) ||
            !has_memory(reader, bosk_queue_signal(from->environment, signals, signal, &value)))
            return;
        signals->list.items[signals->list.count - 1].stamp = stamp;
    }
}

static void read_records(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    struct decoder *decoder = from->decoder;
    decoder->records.count = 0;
    for (uint32_t number; (number = get_32(reader, from->summary->node_count, "a node"));) {
        struct saved_record record = {number - 1};
        record.bytes = bosk_get_sized(reader, &record.size);
        if (has_memory(reader,
                       RESERVE(from->environment, decoder->records, decoder->records.count + 1)))
            decoder->records.items[decoder->records.count++] = record;
    }
}

void bosk_decode_tree(struct decoder *decoder, uint32_t number, struct extras *extras) {
    struct reader *reader = &decoder->reader;
    struct layout *layout = &decoder->contents.layouts[decoder->contents.headings[number].layout];
    struct tree_state *state = &decoder->state;
    const struct tree_reader from = {decoder,
                                     reader,
                                     &decoder->forest->environment,
                                     &decoder->contents.shown.trees[number],
                                     &layout->summary,
                                     state};
    bosk_arena_reuse(&decoder->scratch);
    state->nodes.count = state->fields.count = state->keys.count = 0;
    state->state = (uint8_t)get_32(reader, BOSK_FINISHED, "a tree's state");
    state->result = (uint8_t)(get_32(reader, BOSK_SKIPPED + 1, "a tree's result") - 1);
    bosk_expect(reader, state->result != BOSK_DONE, "a tree's result");
    const uint32_t loops = get_32(reader, UINT32_MAX, "a play mode");
    state->loops = loops ? loops : BOSK_FOREVER;
    state->passes = get_32(reader, UINT32_MAX, "a count of passes");
    state->serial = get_32(reader, UINT32_MAX, "a ticket");
    state->random = bosk_get_fixed(reader, 8);
    read_schedule(reader, state);
    /* Version 1 does not say whether a tree had moved. */
    state->bits |= decoder->contents.version == 1 ? STATE_MOVED : 0U;
    read_places(&from);
    read_nodes(&from);
    read_keys(&from);
    const uint32_t most_names = decoder->contents.name_count;
    const uint32_t most_signals =
        most_names < UINT32_MAX / BOSK_MAX_SIGNALS ? most_names * BOSK_MAX_SIGNALS : UINT32_MAX;
    read_signals(&from, &extras->signals, most_signals);
    read_signals(&from, &extras->latest, most_signals);
    read_records(&from);
}
