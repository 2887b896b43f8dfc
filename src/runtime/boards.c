/* The boards that the host creates, and the trees that are attached to them. */
#include "base/values.h"
#include "runtime/crew.h"

bosk_status bosk_refuse_board(bosk_forest *forest, bosk_board handle) {
    if (is_view(forest) && tree_with(&home_of(forest)->roster, handle))
        return bosk_refuse_tree(forest, handle);
    return bosk_fail(&forest->environment, BOSK_STALE,
                     "handle %#llx is not a live board or tree of this forest",
                     (unsigned long long)handle);
}

bool bosk_make_boards(struct environment *environment, struct boards *boards, uint32_t count) {
    if (!RESERVE(environment, *boards, count))
        return false;
    while (boards->made < count)
        boards->items[boards->made++] = (struct board){0};
    return true;
}

bosk_status bosk_board_create(bosk_forest *forest, bosk_board *board) {
    *board = 0;
    if (bosk_is_frozen(forest, "create a board"))
        return BOSK_BUSY;
    uint32_t index = forest->free_board;
    if (index == BOSK_NONE) {
        index = forest->boards.count;
        if (!bosk_make_boards(&forest->environment, &forest->boards, index + 1))
            return BOSK_OUT_OF_MEMORY;
        forest->boards.items[forest->boards.count++].next_free = BOSK_NONE;
    }
    struct board *made = &forest->boards.items[index];
    forest->free_board = made->next_free;
    *board = (uint64_t)++made->generation << 32 | BOARD_TAG | index;
    return BOSK_OK;
}

static void empty_board(struct environment *environment, struct board *board) {
    bosk_store_free(environment, &board->store);
    bosk_release(environment, board->trees.items);
}

bosk_status bosk_board_destroy(bosk_forest *forest, bosk_board board) {
    if (bosk_is_frozen(forest, "destroy a board"))
        return BOSK_BUSY;
    catch_up(forest);
    struct board *found = board_with(forest, board);
    if (!found)
        return bosk_refuse_board(forest, board);
    while (found->trees.count > 0)
        bosk_join_board(forest, live_tree(&forest->roster, found->trees.items[0]), 0);
    for (const struct entry *entry = found->store.first; entry; entry = entry->next)
        if (entry->changed) /* It may not stay on the list of changes. */
            bosk_tell_watchers(forest);
    empty_board(&forest->environment, found);
    *found = (struct board){.generation = found->generation + 1, .next_free = forest->free_board};
    forest->free_board = (uint32_t)board ^ BOARD_TAG;
    return BOSK_OK;
}

void bosk_boards_free(struct environment *environment, struct boards *boards) {
    for (uint32_t i = 0; i < boards->made; i++)
        empty_board(environment, &boards->items[i]);
    bosk_release(environment, boards->items);
}

void bosk_free_boards(bosk_forest *forest) {
    bosk_boards_free(&forest->environment, &forest->boards);
    bosk_store_free(&forest->environment, &forest->store);
}

/* What a shared entry is to hold, and as which type, once a slot stands for it. */
static bosk_status reconcile(bosk_forest *forest, const struct entry *entry,
                             const struct slot *slot, bosk_value *value, uint8_t *type) {
    /* A default is for a key that has never had a value, not for one that was removed. */
    *value = entry->was_set ? entry->cell.value : slot->first_value;
    *type = slot->type ? slot->type : entry->type;
    if ((!entry->type || entry->type == *type) &&
        (!*type || !value->type || bosk_convert(value, *type)))
        return BOSK_OK;
    return bosk_fail(&forest->environment, BOSK_WRONG_TYPE,
                     "the shared key %s is declared as %s, but is already %s", QUOTE(slot->name),
                     bosk_a_value_type(*type),
                     bosk_a_value_type(entry->type ? entry->type : value->type));
}

bosk_status bosk_reserve_slot(bosk_forest *forest, struct store *store, const struct slot *slot,
                              struct entry **entry) {
    bosk_value value;
    uint8_t type;
    const bosk_key key = in_scope(slot->key, SCOPE_NEAREST);
    *entry = bosk_map_find(&store->by_key, key);
    /* A value that stays may have been lent, so it must not move. */
    if (!*entry || !(*entry)->was_set)
        *entry = bosk_reserve_entry(&forest->environment, store, key, &slot->first_value);
    return *entry ? reconcile(forest, *entry, slot, &value, &type) : BOSK_OUT_OF_MEMORY;
}

bool bosk_declare_slot(bosk_forest *forest, struct store *store, const struct slot *slot,
                       struct entry **declared) {
    struct entry *entry = *declared =
        bosk_need_entry(&forest->environment, store, in_scope(slot->key, SCOPE_NEAREST));
    bosk_value value;
    if (reconcile(forest, entry, slot, &value, &entry->type) != BOSK_OK ||
        bosk_identical(&value, &entry->cell.value))
        return false;
    bosk_fill_cell(&forest->environment, &entry->cell, &value);
    entry->cell.writes++;
    entry->was_set = true;
    return true;
}

static void share_slot(bosk_forest *forest, bosk_board board, struct store *store,
                       const struct slot *slot) {
    struct entry *entry;
    bool changes = bosk_declare_slot(forest, store, slot, &entry);
    entry->board = board;
    if (changes)
        bosk_note_shared_change(forest, entry);
}

void bosk_share_forest_keys(bosk_forest *forest, const struct blueprint *blueprint) {
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (scope_of(slot->key) == SCOPE_BOARD && slot->watchers)
            name_of_key(&forest->key_names, slot->key)->watched_on_boards = true;
        if (scope_of(slot->key) != SCOPE_FOREST)
            continue;
        share_slot(forest, BOSK_FOREST_BOARD, &forest->store, slot);
        slot->forest_entry->watched |= slot->watchers != NULL;
    }
}

bosk_status bosk_reserve_links(bosk_forest *forest, const struct blueprint *blueprint,
                               struct board *board) {
    bosk_status status = BOSK_OK;
    struct entry *entry;
    for (const struct slot *slot = blueprint->slots; slot && board && status == BOSK_OK;
         slot = slot->next)
        if (scope_of(slot->key) == SCOPE_BOARD)
            status = bosk_reserve_slot(forest, &board->store, slot, &entry);
    return status;
}

void bosk_point_links(struct tree *tree, const struct board *board) {
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next)
        if (scope_of(slot->key) == SCOPE_BOARD)
            link_of(tree, slot)->entry =
                board ? bosk_map_find(&board->store.by_key, in_scope(slot->key, SCOPE_NEAREST))
                      : NULL;
}

bosk_status bosk_link_board(bosk_forest *forest, struct tree *tree, bosk_board board) {
    struct board *found = board_with(forest, board);
    bosk_status status = bosk_reserve_links(forest, tree->blueprint, found);
    if (status != BOSK_OK)
        return status;
    for (const struct slot *slot = tree->blueprint->slots; slot && found; slot = slot->next)
        if (scope_of(slot->key) == SCOPE_BOARD)
            share_slot(forest, board, &found->store, slot);
    bosk_point_links(tree, found);
    return BOSK_OK;
}

static void leave_board(bosk_forest *forest, struct extras *extras) {
    struct board *board = board_with(forest, extras->board);
    if (!board)
        return;
    uint32_t last = board->trees.items[--board->trees.count];
    board->trees.items[extras->board_position] = last;
    live_tree(&forest->roster, last)->extras->board_position = extras->board_position;
}

bosk_status bosk_join_board(bosk_forest *forest, struct tree *tree, bosk_board board) {
    if (board == board_of(tree))
        return BOSK_OK;
    struct board *joined = board_with(forest, board);
    if (board && !joined)
        return bosk_fail(&forest->environment, BOSK_STALE,
                         "handle %#llx is not a live board from bosk_board_create()",
                         (unsigned long long)board);
    struct extras *extras = bosk_need_extras(forest, tree);
    if (!extras ||
        (joined && !RESERVE(&forest->environment, joined->trees, joined->trees.count + 1)))
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = bosk_link_board(forest, tree, board);
    if (status != BOSK_OK)
        return status;
    leave_board(forest, extras);
    extras->board = board;
    if (joined) {
        extras->board_position = joined->trees.count;
        joined->trees.items[joined->trees.count++] = tree->index;
    }
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next) {
        if (scope_of(slot->key) != SCOPE_BOARD)
            continue;
        own_cell(tree, slot)->value = slot->first_value;
        bosk_stir(forest, tree, slot);
    }
    return BOSK_OK;
}

bosk_status bosk_attach(bosk_forest *forest, bosk_tree tree, bosk_board board) {
    if (bosk_is_barred(&forest->environment, "attach a tree"))
        return BOSK_BUSY;
    struct tree *found = bosk_find_tree(forest, tree);
    return found ? bosk_join_board(forest, found, board) : BOSK_STALE;
}
