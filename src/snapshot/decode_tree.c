/* Reads one tree into a block of the blueprint that it is to run, which may have been edited. */
#include "base/duration.h"
#include "snapshot/decode.h"
#include "snapshot/format.h"
#include "state/move.h"

#include <stdlib.h>

struct tree_reader {
    struct decoder *decoder;
    struct reader *reader;
    struct environment *environment;
    const bosk_saved_tree *saved;
    struct move_plan *move;
    struct tree *tree;
    struct extras *extras;
};

static bosk_time get_time(struct reader *reader, bosk_time latest) {
    return (bosk_time)bosk_get_number_to(reader, (uint64_t)latest, "a time");
}

static void read_pacing(const struct tree_reader *from, uint32_t bits) {
    struct reader *reader = from->reader;
    const struct image *image = &from->decoder->image;
    struct tree_pacing *pacing = &from->decoder->pacing;
    *pacing = (struct tree_pacing){.by_frames = bits & SAVED_BY_FRAMES && bits & SAVED_PACED,
                                   .always = bits & SAVED_ALWAYS,
                                   .owed = bits & SAVED_OWED};
    if (bits & SAVED_PACED)
        pacing->period = get_time(reader, pacing->by_frames ? UINT32_MAX : LONGEST_TIME);
    if (pacing->owed)
        pacing->since = get_time(reader, 2 * LONGEST_TIME);
    const int64_t ahead = pacing->owed && pacing->period ? bosk_get_signed(reader) : 0;
    if (bosk_expect(reader, ahead <= pacing->period, "a beat") && pacing->owed && pacing->period)
        pacing->beat = ahead + (pacing->by_frames ? (int64_t)image->frame : image->now);
    bosk_expect(reader, pacing->period > 0 || !(bits & SAVED_PACED), "a period");
}

static void read_schedule(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    struct tree *tree = from->tree;
    const uint32_t bits = get_32(reader, SAVED_ALL, "a tree's schedule");
    from->decoder->is_awake = bits & SAVED_AWAKE && tree->state == BOSK_PLAYING;
    from->decoder->is_ready = bits & SAVED_READY;
    tree->alerts = (bits & SAVED_OPENS_EXECUTION ? ALERT_EXECUTION : 0) |
                   (bits & SAVED_RETESTS ? ALERT_RETEST : 0) |
                   (bits & SAVED_POLLS ? ALERT_POLL : 0);
    const bosk_time plain = get_time(reader, LONGEST_TIME - 1);
    tree->clock = tree->state == BOSK_PAUSED ? plain : from->decoder->image.now - plain;
    if (bits & SAVED_SCALED) {
        struct time_scale *scale = &from->extras->scale;
        tree->flags |= TREE_SCALED;
        scale->factor = double_from(bosk_get_fixed(reader, 8));
        bosk_expect(reader, scale->factor >= 0 && scale->factor <= BOSK_MAX_SCALE, "a time scale");
        scale->from = get_time(reader, plain);
    }
    read_pacing(from, bits);
}

static void read_places(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    place_list *places = &from->move->places;
    const uint32_t node_count = from->move->matching.old_count;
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
        place->branch.flags = get_32(reader, 1, "a branch") ? BRANCH_CONTENDS : 0;
        if (place->part != PART_RESUME && place->part != PART_VISIT)
            continue;
        place->branch.wake = get_time(reader, BOSK_NEVER);
        place->branch.ticket = get_32(reader, UINT32_MAX, "a ticket");
        place->branch.completion =
            (uint8_t)get_32(reader, place->branch.ticket ? BOSK_REPEAT + 1 : 0, "a completion");
    }
    if (is_ok(reader))
        has_memory(reader, bosk_plan_move(from->environment, from->move));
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

static void read_fields(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    field_list *fields = &from->decoder->fields;
    const uint32_t count = bosk_get_count(reader, "a count of fields");
    fields->count = has_memory(reader, RESERVE(from->environment, *fields, count)) ? count : 0;
    for (uint32_t i = 0; i < fields->count; i++) {
        struct field *field = &fields->items[i];
        field->type = (uint8_t)get_32(reader, OF_CHILD | BOSK_FIELD_CHILD, "a field");
        const int type = field->type & ~OF_CHILD;
        field->bits = type == BOSK_FIELD_KEY      ? get_key(from)
                      : type == BOSK_FIELD_BOARD  ? get_board(from)
                      : type == BOSK_FIELD_HANDLE ? bosk_remap(reader, get_64(reader))
                                                  : get_64(reader);
    }
}

static void give_fields(const struct tree_reader *from, uint32_t old, const struct node *node,
                        void *block, enum state_kind kind) {
    if (is_ok(from->reader))
        bosk_check_status(from->reader, bosk_set_fields(&from->move->matching, old, block, node,
                                                        kind, &from->decoder->fields));
}

/* Keeps the state of a run that cannot go on, so that its type's `abandon` can give back what it
 * held. */
static void keep_abandoned_run(const struct tree_reader *from, uint32_t old,
                               const char *type_name) {
    static const bosk_value no_params[BOSK_MAX_PARAMS];
    struct decoder *decoder = from->decoder;
    const struct registry *registry = decoder->forest->environment.registry;
    const uint32_t index = bosk_names_find(&registry->by_name, type_name);
    const struct node_type *type = index == BOSK_NONE ? NULL : registry->types.items[index];
    if (!type || !type->def.abandon)
        return;
    const struct node node = {type, .index = old, .run_state_size = type->def.run_state_size,
                              .constants = no_params, .facts = &(struct node_facts){.name = ""}};
    void *state = bosk_arena_take(&decoder->arena, node.run_state_size);
    if (!has_memory(from->reader, state && RESERVE(from->environment, decoder->abandoned_runs,
                                                   decoder->abandoned_runs.count + 1)))
        return;
    give_fields(from, old, &node, state, RUN_STATE);
    decoder->abandoned_runs.items[decoder->abandoned_runs.count++] =
        (struct abandoned_run){type, state};
}

static void read_guard(const struct tree_reader *from, const struct node *node, uint32_t bits) {
    const bosk_time next_poll = bits & NODE_POLLS ? get_time(from->reader, 3 * LONGEST_TIME) : 0;
    if (!node || !node->guard || is_guard_test(node) || !(bits & NODE_VERDICT))
        return;
    *verdict_in(from->tree, node->guard) = bits & NODE_VERDICT;
    from->tree->flags |= TREE_HAS_VERDICTS;
    if (node->guard->interval != BOSK_NEVER)
        *next_poll_in(from->tree, node->guard) = next_poll;
}

static void read_nodes(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    const struct matching *matching = &from->move->matching;
    for (uint32_t bits, least = 0; (bits = get_32(reader, NODE_ALL, "a node's state"));) {
        const uint32_t old = get_index(reader, matching->old_count, "a node");
        if (!bosk_expect(reader, old >= least, "a node"))
            return;
        least = old + 1;
        const struct node *node = counterpart(matching, old);
        const bool goes_on = from->move->goes_on.items[old];
        if (node && node->parent && bits & NODE_MARKED)
            mark(from->tree, node->index);
        read_guard(from, node, bits);
        if (bits & NODE_LASTING)
            read_fields(from);
        if (bits & NODE_LASTING && node)
            give_fields(from, old, node, from->tree, LASTING_STATE);
        if (!(bits & NODE_RUN))
            continue;
        read_fields(from);
        const char *type_name = bits & NODE_HOLDS ? bosk_get_text(reader) : "";
        if (goes_on)
            give_fields(from, old, node, from->tree, RUN_STATE);
        else
            keep_abandoned_run(from, old, type_name);
    }
}

/* Interns a board key's prefixed name, so that the host sees a key with no slot as it gave it. */
static bool spell_on_board(struct decoder *decoder, bosk_key key) {
    static const char prefix[] = "board.";
    struct key_names *names = decoder->forest->key_names;
    const char *bare = bosk_spell_key(names, in_scope(key, SCOPE_NEAREST));
    char *spelling = bosk_arena_take(&decoder->scratch, sizeof prefix + strlen(bare));
    if (!spelling)
        return false;
    memcpy(spelling, prefix, sizeof prefix);
    memcpy(spelling + strlen(prefix), bare, strlen(bare) + 1);
    return bosk_intern_key(names, spelling) != 0;
}

static void read_keys(const struct tree_reader *from) {
    struct decoder *decoder = from->decoder;
    const struct matching *matching = &from->move->matching;
    for (bosk_key key; (key = get_key(from));) {
        const uint32_t scope = scope_of(key);
        const struct cell cell = bosk_get_cell(decoder);
        if (!bosk_expect(from->reader,
                         scope == SCOPE_TREE || scope == SCOPE_BOARD || scope >= SCOPE_PRIVATE,
                         "a key's scope"))
            return;
        bosk_check_status(from->reader, bosk_carry_key(decoder->forest, matching, from->tree,
                                                       &from->extras->keys, key, &cell));
        if (scope == SCOPE_BOARD && !bosk_map_find(&matching->to->keys, key))
            has_memory(from->reader, spell_on_board(decoder, key));
    }
}

static void read_signals(const struct tree_reader *from, struct signal_queue *signals,
                         uint32_t most) {
    struct reader *reader = from->reader;
    for (uint32_t left = get_32(reader, most, "a count of signals"); left > 0; left--) {
        const bosk_key signal = in_scope(bosk_get_name(from->decoder), SCOPE_SIGNAL);
        const uint64_t arrivals = get_64(reader);
        bosk_arena_reuse(reader->arena);
        const bosk_value value = bosk_get_value(reader);
        if (!is_ok(reader) ||
            !has_memory(reader, bosk_queue_signal(from->environment, signals, signal, &value)))
            return;
        signals->list.items[signals->list.count - 1].arrivals = arrivals;
    }
}

static int compare_records(const void *left, const void *right) {
    const uint32_t nodes[] = {((const struct record *)left)->node,
                              ((const struct record *)right)->node};
    return (nodes[0] > nodes[1]) - (nodes[0] < nodes[1]);
}

static void read_records(const struct tree_reader *from) {
    struct reader *reader = from->reader;
    struct records *records = &from->decoder->image.records;
    const struct matching *matching = &from->move->matching;
    const uint32_t first = records->list.count;
    for (uint32_t number; (number = get_32(reader, matching->old_count, "a node"));) {
        uint32_t size;
        const uint8_t *bytes = bosk_get_sized(reader, &size);
        const struct node *node = counterpart(matching, number - 1);
        if (!node ||
            !has_memory(reader, RESERVE(from->environment, records->list, records->list.count + 1)))
            continue;
        records->list.items[records->list.count++] =
            (struct record){from->tree->index, node->index, records->writer.bytes.count, size};
        bosk_put_raw(&records->writer, bytes, size);
        bosk_check_status(reader, records->writer.status);
    }
    if (records->list.count > first + 1)
        qsort(records->list.items + first, records->list.count - first, sizeof(struct record),
              compare_records);
}

void bosk_decode_tree(struct decoder *decoder, uint32_t number, struct extras *extras) {
    struct reader *reader = &decoder->reader;
    struct layout *layout = &decoder->contents.layouts[decoder->contents.headings[number].layout];
    const bosk_saved_tree *saved = &decoder->contents.shown.trees[number];
    struct tree *tree = decoder->copy;
    const struct tree_reader from = {
        decoder, reader, &decoder->forest->environment, saved, &layout->move, tree, extras};
    tree->user = saved->user;
    tree->index = (uint32_t)saved->tree;
    tree->flags = TREE_MOVED;
    tree->state = (uint8_t)get_32(reader, BOSK_FINISHED, "a tree's state");
    tree->result = (uint8_t)(get_32(reader, BOSK_SKIPPED + 1, "a tree's result") - 1);
    bosk_expect(reader, tree->result != BOSK_DONE, "a tree's result");
    const uint32_t loops = get_32(reader, UINT32_MAX, "a play mode");
    tree->loops = loops ? loops : BOSK_FOREVER;
    if (tree->loops == layout->loops)
        tree->loops = tree->blueprint->loops;
    tree->passes = get_32(reader, UINT32_MAX, "a count of passes");
    tree->serial = get_32(reader, UINT32_MAX, "a ticket");
    tree->random = bosk_get_fixed(reader, 8);
    read_schedule(&from);
    read_places(&from);
    read_nodes(&from);
    read_keys(&from);
    read_signals(&from, &extras->signals, BOSK_MAX_SIGNALS);
    read_signals(&from, &extras->latest, decoder->contents.name_count);
    read_records(&from);
    if (is_ok(reader))
        bosk_set_places(&layout->move, tree);
}
