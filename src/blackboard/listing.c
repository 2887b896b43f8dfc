/* The calls for named and typed keys, and for listing and clearing a board. They are built on
 * bosk_get() and bosk_set(). */
#include "base/values.h"
#include "blackboard/boards.h"
#include "blackboard/watchers.h"
#include "schedule/lookup.h"
#include "tree/extras.h"

static bosk_status check_board(bosk_forest *forest, bosk_board board) {
    bool live = board == BOSK_FOREST_BOARD || tree_in(forest, board) || board_with(forest, board);
    return live ? BOSK_OK : bosk_refuse_board(forest, board);
}

bosk_status bosk_get_named(bosk_forest *forest, bosk_board board, const char *name,
                           bosk_value *value) {
    bosk_key key = bosk_find_key(forest->key_names, name);
    *value = bosk_null();
    return key ? bosk_get(forest, board, key, value) : check_board(forest, board);
}

bosk_status bosk_set_named(bosk_forest *forest, bosk_board board, const char *name,
                           const bosk_value *value) {
    bosk_key key = bosk_key_named(forest, name);
    if (!key)
        return is_worker(forest)                ? BOSK_BUSY
               : name && bosk_is_key_name(name) ? BOSK_OUT_OF_MEMORY
                                                : BOSK_BAD_ARGUMENT;
    return bosk_set(forest, board, key, value);
}

static NOINLINE bosk_status convert_or_refuse(bosk_forest *forest, bosk_key key,
                                              bosk_value_type type, bosk_value *value) {
    const bosk_value held = *value;
    bool numeric = (held.type == BOSK_INTEGER && type == BOSK_NUMBER) ||
                   (held.type == BOSK_NUMBER && type == BOSK_INTEGER);
    if (numeric && bosk_convert(value, type))
        return BOSK_OK;
    *value = bosk_null();
    const char *name = bosk_key_name(forest, key);
    if (held.type == BOSK_NULL)
        return bosk_fail(&forest->environment, BOSK_NOT_SET, "key %s is not set", QUOTE(name));
    return bosk_fail(&forest->environment, BOSK_WRONG_TYPE, "key %s holds %s, not %s", QUOTE(name),
                     bosk_describe(&held).bytes, bosk_a_value_type(type));
}

bosk_status bosk_get_as(bosk_forest *forest, bosk_board board, bosk_key key, bosk_value_type type,
                        bosk_value *value) {
    bosk_status status = bosk_get(forest, board, key, value);
    return status != BOSK_OK || value->type == type ? status
                                                    : convert_or_refuse(forest, key, type, value);
}

uint32_t bosk_has(bosk_forest *forest, bosk_board board, bosk_key key) {
    bosk_value value;
    bosk_get(forest, board, key, &value);
    return value.type != BOSK_NULL;
}

bosk_status bosk_remove(bosk_forest *forest, bosk_board board, bosk_key key) {
    const bosk_value none = bosk_null();
    return bosk_set(forest, board, key, &none);
}

/* A visitor gets each key that is set, both as it is held and as the host lists it. `known_as` is 0
 * for a key that is not listed. */
typedef void visitor(void *user, bosk_key key, bosk_key known_as);

static bosk_status visit_keys(bosk_forest *forest, bosk_board board, visitor *visit, void *user) {
    const struct tree *tree = tree_in(forest, board);
    const struct board *shared = board_with(forest, board);
    const struct entry *entry = board == BOSK_FOREST_BOARD ? forest->blackboards->store.first
                                : shared                   ? shared->store.first
                                : tree && tree->extras     ? tree->extras->keys.first
                                                           : NULL;
    for (const struct slot *slot = tree ? tree->blueprint->slots : NULL; slot; slot = slot->next)
        if (has_own_cell(slot) && !shared_entry(tree, slot) &&
            own_cell(tree, slot)->value.type != BOSK_NULL)
            visit(user, slot->key, slot->known_as);
    for (const struct entry *next; entry; entry = next) {
        next = entry->next; /* The visitor may remove the key. */
        uint32_t scope = scope_of(entry->key);
        /* An attached board hides the board keys that a tree kept for itself before. */
        if (entry->cell.value.type == BOSK_NULL || (tree && scope == SCOPE_BOARD && board_of(tree)))
            continue;
        visit(user, entry->key,
              scope <= SCOPE_TREE    ? in_scope(entry->key, SCOPE_NEAREST)
              : scope == SCOPE_BOARD ? entry->key
                                     : 0);
    }
    return check_board(forest, board);
}

struct clearing {
    bosk_forest *forest;
    bosk_board board;
};

static void remove_key(void *user, bosk_key key, bosk_key known_as) {
    const struct clearing *clearing = user;
    (void)known_as;
    bosk_remove(clearing->forest, clearing->board, key);
}

/* An attached board hides the board keys that a tree kept for itself, and those stay hidden. */
static void renew_keys(bosk_forest *forest, struct tree *tree) {
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next) {
        if (!has_own_cell(slot) || shared_entry(tree, slot))
            continue;
        struct cell *cell = own_cell(tree, slot);
        const bool changes = !bosk_identical(&cell->value, &slot->first_value);
        renew_cell(cell, slot->first_value);
        if (changes)
            bosk_mark_dirty(forest, tree, slot);
    }
    if (!tree->extras)
        return;
    struct store *loose = &tree->extras->keys;
    for (struct entry *entry = loose->first, *next; entry; entry = next) {
        next = entry->next;
        if (scope_of(entry->key) != SCOPE_BOARD || !board_of(tree))
            renew_cell(&entry->cell, bosk_null());
        bosk_unlist_if_unused(loose, entry);
    }
    if (!forest->is_frozen)
        bosk_trim_store(&forest->environment, loose);
}

bosk_status bosk_clear(bosk_forest *forest, bosk_board board) {
    catch_up(forest);
    struct tree *tree = tree_in(forest, board);
    if (tree) {
        renew_keys(forest, tree);
        return BOSK_OK;
    }
    return visit_keys(forest, board, remove_key, &(struct clearing){forest, board});
}

struct listing {
    bosk_key *keys;
    uint32_t capacity, count;
};

static void list_key(void *user, bosk_key key, bosk_key known_as) {
    struct listing *listing = user;
    (void)key;
    if (known_as && listing->count < listing->capacity)
        listing->keys[listing->count] = known_as;
    listing->count += known_as != 0;
}

bosk_status bosk_list_keys(bosk_forest *forest, bosk_board board, bosk_key *keys, uint32_t capacity,
                           uint32_t *count) {
    struct listing listing = {keys, capacity, 0};
    bosk_status status = visit_keys(forest, board, list_key, &listing);
    *count = listing.count;
    return status;
}
