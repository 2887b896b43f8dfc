/* Traces changes to keys. A write to a key tells nobody, or it would be slower for every tree. So
 * the tracer keeps a copy of each key that a traced tree can see, and looks for differences. */
#include "base/values.h"
#include "blackboard/boards.h"
#include "trace/tracer.h"
#include "tree/extras.h"

enum {
    /* A larger board is compared only between frames, or time would grow as nodes times keys. */
    MOST_KEYS_PER_HOOK = 256
};

/* One pass over the keys of a tree or of a shared board. */
struct comparison {
    struct tracer *tracer;
    key_copies *keys;
    const char *owner;     /* The kind of owner that the keys have: "tree" or "board". */
    uint32_t number;       /* The owner's number in the trace. */
    bool is_initial;       /* The lines give first values, and not changes. */
    const struct node *by; /* The node whose hook has just run, or NULL. */
    uint32_t position;     /* The position in `keys` of the next copy to look at. */
    uint32_t kept; /* How many of the copies before that are of keys that are still there. */
};

static void write_key(const struct comparison *comparison, bosk_key key, const bosk_value *value) {
    static const char *const prefixes[SCOPE_PRIVATE] = {
        "", "", [SCOPE_BOARD] = "board.", [SCOPE_FOREST] = "forest."};
    struct tracer *tracer = comparison->tracer;
    struct lines *lines = &tracer->lines;
    const uint32_t scope = scope_of(key);
    const uint32_t holder = (scope - SCOPE_PRIVATE) / 2;
    const char *prefix = scope < SCOPE_PRIVATE            ? prefixes[scope]
                         : scope == scope_of_node(holder) ? "node."
                                                          : "";
    bosk_line_begin(lines, tracer->frame, "key");
    bosk_line_count(lines, comparison->owner, comparison->number);
    bosk_line_joined(lines, "key", prefix,
                     bosk_spell_key(tracer->forest->key_names, in_scope(key, SCOPE_NEAREST)));
    if (scope >= SCOPE_PRIVATE)
        bosk_line_count(lines, "scope", holder);
    bosk_line_value(lines, "value", value);
    if (comparison->is_initial) {
        const bosk_value truth = bosk_boolean(true);
        bosk_line_value(lines, "initial", &truth);
    } else if (comparison->by) {
        bosk_line_count(lines, "by", comparison->by->index);
        bosk_line_count(lines, "by_tree", tracer->writer);
    }
    bosk_send_line(tracer);
}

/* Drops the copies up to a key's own. Keys keep their order, so the others have been removed. */
static void pass_removed_keys(struct comparison *comparison, bosk_key key) {
    static const bosk_value unset;
    key_copies *keys = comparison->keys;
    for (; comparison->position < keys->count && keys->items[comparison->position].key != key;
         comparison->position++) {
        struct key_copy *copy = &keys->items[comparison->position];
        if (copy->cell.value.type != BOSK_NULL)
            write_key(comparison, copy->key, &unset);
        bosk_free_cell(&comparison->tracer->environment, &copy->cell);
    }
}

static void compare(struct comparison *comparison, bosk_key key, const bosk_value *value) {
    struct tracer *tracer = comparison->tracer;
    key_copies *keys = comparison->keys;
    pass_removed_keys(comparison, key);
    if (!RESERVE(&tracer->environment, *keys, comparison->kept + 1)) {
        tracer->lines.lost = true;
        return;
    }
    struct key_copy *copy = &keys->items[comparison->kept++];
    *copy = comparison->position < keys->count ? keys->items[comparison->position++]
                                               : (struct key_copy){key};
    if (bosk_identical(&copy->cell.value, value))
        return;
    if (bosk_fill_cell(&tracer->environment, &copy->cell, value))
        write_key(comparison, key, value);
    else
        tracer->lines.lost = true;
}

static void end_comparison(struct comparison *comparison) {
    pass_removed_keys(comparison, 0);
    comparison->keys->count = comparison->kept;
}

/* An attached board hides the board keys that a tree has kept for itself. */
static void compare_own(struct comparison *comparison, const struct tree *tree, bosk_key key,
                        const struct cell *cell) {
    static const bosk_value unset;
    compare(comparison, key,
            scope_of(key) == SCOPE_BOARD && board_of(tree) ? &unset : &cell->value);
}

static void compare_tree(struct tracer *tracer, struct traced_tree *traced, bool is_initial,
                         const struct node *by) {
    const struct tree *tree = tree_of(tracer, traced);
    struct comparison comparison = {tracer, &traced->keys, "tree", traced->number, is_initial, by};
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next)
        if (has_own_cell(slot))
            compare_own(&comparison, tree,
                        slot->is_own && slot->known_as ? slot->known_as : slot->key,
                        own_cell(tree, slot));
    for (const struct entry *entry = tree->extras ? tree->extras->keys.first : NULL; entry;
         entry = entry->next)
        compare_own(&comparison, tree, entry->key, &entry->cell);
    end_comparison(&comparison);
}

static void compare_board(struct tracer *tracer, struct traced_board *board, bool is_initial,
                          const struct node *by) {
    const struct board *shared = board_with(tracer->forest, board->handle);
    struct comparison comparison = {tracer, &board->keys, "board", board->number, is_initial, by};
    for (const struct entry *entry =
             (shared ? &shared->store : &tracer->forest->blackboards->store)->first;
         entry; entry = entry->next)
        compare(&comparison, in_scope(entry->key, shared ? SCOPE_BOARD : SCOPE_FOREST),
                &entry->cell.value);
    end_comparison(&comparison);
}

static void forget_keys(key_copies *keys) {
    for (uint32_t i = 0; i < keys->count; i++)
        renew_cell(&keys->items[i].cell, bosk_null());
}

/* Returns a board's record, after writing its state if this section lacks it. Returns NULL if no
 * lines are being written. */
static struct traced_board *need_traced_board(struct tracer *tracer, bosk_board handle) {
    const uint32_t index = handle == BOSK_FOREST_BOARD ? 0 : ((uint32_t)handle ^ BOARD_TAG) + 1;
    if (is_writing(tracer) && !RESERVE(&tracer->environment, tracer->boards, index + 1))
        tracer->lines.lost = true;
    if (!is_writing(tracer))
        return NULL;
    while (tracer->boards.count <= index)
        tracer->boards.items[tracer->boards.count++] = (struct traced_board){0};
    struct traced_board *board = &tracer->boards.items[index];
    if (board->handle != handle)
        *board = (struct traced_board){handle, 0, index ? ++tracer->board_count : 0, board->keys};
    if (board->written_in == tracer->section)
        return board;
    board->written_in = tracer->section;
    bosk_line_begin(&tracer->lines, tracer->frame, "board");
    bosk_line_count(&tracer->lines, "board", board->number);
    bosk_send_line(tracer);
    forget_keys(&board->keys);
    compare_board(tracer, board, true, NULL);
    return board;
}

uint32_t bosk_write_board_state(struct tracer *tracer, bosk_board board) {
    const struct traced_board *traced_board = board ? need_traced_board(tracer, board) : NULL;
    return traced_board ? traced_board->number : 0;
}

void bosk_write_initial_keys(struct tracer *tracer, struct traced_tree *traced) {
    forget_keys(&traced->keys);
    compare_tree(tracer, traced, true, NULL);
}

static void trace_attachment(struct tracer *tracer, struct traced_tree *traced) {
    const struct tree *tree = tree_of(tracer, traced);
    if (traced->board == board_of(tree))
        return;
    traced->board = board_of(tree);
    const uint32_t number = bosk_write_board_state(tracer, traced->board);
    if (!bosk_begin_event(tracer, tree, "attach", NULL))
        return;
    if (traced->board)
        bosk_line_count(&tracer->lines, "board", number);
    bosk_send_line(tracer);
}

void bosk_trace_keys(struct tracer *tracer, const struct tree *tree, const struct node *by) {
    if (!is_writing(tracer))
        return;
    struct traced_tree *traced = traced_tree_of(tracer, tree);
    tracer->writer = traced->number;
    trace_attachment(tracer, traced);
    if (traced->keys.count <= MOST_KEYS_PER_HOOK)
        compare_tree(tracer, traced, false, by);
    const bosk_board shared[] = {traced->board, BOSK_FOREST_BOARD};
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        struct traced_board *board = shared[i] ? need_traced_board(tracer, shared[i]) : NULL;
        if (board && board->keys.count <= MOST_KEYS_PER_HOOK)
            compare_board(tracer, board, false, by);
    }
}

void bosk_trace_all_keys(struct tracer *tracer) {
    for (struct traced_tree *traced = tracer->first; traced && is_writing(tracer);
         traced = traced->next) {
        trace_attachment(tracer, traced);
        compare_tree(tracer, traced, false, NULL);
    }
    for (uint32_t i = 0; i < tracer->boards.count && is_writing(tracer); i++) {
        struct traced_board *board = &tracer->boards.items[i];
        if (board->written_in == tracer->section &&
            (i == 0 || board_with(tracer->forest, board->handle)))
            compare_board(tracer, board, false, NULL);
    }
}

void bosk_free_key_copies(struct tracer *tracer, key_copies *keys) {
    for (uint32_t i = 0; i < keys->count; i++)
        bosk_free_cell(&tracer->environment, &keys->items[i].cell);
    bosk_release(&tracer->environment, keys->items);
}
