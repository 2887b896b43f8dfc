/* The boards that the host creates, and the trees that are attached to them. */
#include "blackboard/boards.h"

#include "blackboard/watchers.h"
#include "schedule/lookup.h"
#include "tree/extras.h"

bosk_status bosk_refuse_board(bosk_forest *forest, bosk_board handle) {
    if (is_worker(forest) && tree_with(forest->trees, handle))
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
    uint32_t index = forest->blackboards->free_board;
    if (index == BOSK_NONE) {
        index = forest->blackboards->boards.count;
        if (!bosk_make_boards(&forest->environment, &forest->blackboards->boards, index + 1))
            return BOSK_OUT_OF_MEMORY;
        forest->blackboards->boards.items[forest->blackboards->boards.count++].next_free =
            BOSK_NONE;
    }
    struct board *made = &forest->blackboards->boards.items[index];
    forest->blackboards->free_board = made->next_free;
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
        bosk_join_board(forest, live_tree(forest->trees, found->trees.items[0]), 0);
    for (const struct entry *entry = found->store.first; entry; entry = entry->next)
        if (entry->changed) /* A freed entry may not stay on the list of changes. */
            bosk_tell_watchers(forest);
    empty_board(&forest->environment, found);
    *found = (struct board){.generation = found->generation + 1,
                            .next_free = forest->blackboards->free_board};
    forest->blackboards->free_board = (uint32_t)board ^ BOARD_TAG;
    return BOSK_OK;
}

void bosk_boards_free(struct environment *environment, struct boards *boards) {
    for (uint32_t i = 0; i < boards->made; i++)
        empty_board(environment, &boards->items[i]);
    bosk_release(environment, boards->items);
}

void bosk_free_blackboards(bosk_forest *forest) {
    bosk_boards_free(&forest->environment, &forest->blackboards->boards);
    bosk_store_free(&forest->environment, &forest->blackboards->store);
}

static void share_slot(bosk_forest *forest, bosk_board board, struct store *store,
                       const struct slot *slot) {
    struct entry *entry;
    bool changes = bosk_declare_slot(&forest->environment, store, slot, &entry);
    entry->board = board;
    if (changes)
        bosk_note_shared_change(forest, entry);
}

void bosk_share_forest_keys(bosk_forest *forest, const struct blueprint *blueprint) {
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (scope_of(slot->key) == SCOPE_BOARD && slot->watchers)
            name_of_key(forest->key_names, slot->key)->watched_on_boards = true;
        if (slot->choices && is_shared(slot))
            name_of_key(forest->key_names, slot->key)->is_shared_enum = true;
        if (scope_of(slot->key) != SCOPE_FOREST)
            continue;
        share_slot(forest, BOSK_FOREST_BOARD, &forest->blackboards->store, slot);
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
            status = bosk_reserve_slot(&forest->environment, &board->store, slot, &entry);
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
    live_tree(forest->trees, last)->extras->board_position = extras->board_position;
}

bosk_status bosk_join_board(bosk_forest *forest, struct tree *tree, bosk_board board) {
    if (board == board_of(tree))
        return BOSK_OK;
    struct board *joined = board_with(forest, board);
    if (board && !joined)
        return bosk_fail(&forest->environment, BOSK_STALE,
                         "handle %#llx is not a live board from bosk_board_create()",
                         (unsigned long long)board);
    struct extras *extras = bosk_need_extras(&forest->environment, tree);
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
        bosk_mark_dirty(forest, tree, slot);
    }
    return BOSK_OK;
}

bosk_status bosk_attach(bosk_forest *forest, bosk_tree tree, bosk_board board) {
    if (bosk_refuse_on_worker(&forest->environment, "attach a tree"))
        return BOSK_BUSY;
    struct tree *found = bosk_find_tree(forest, tree);
    return found ? bosk_join_board(forest, found, board) : BOSK_STALE;
}
