/* Lets shared keys follow the types and defaults that the forest's blueprints declare now. */
#include "state/shared_keys.h"

#include "base/values.h"
#include "blackboard/boards.h"
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "keys/enums.h"
#include "log/log.h"

struct declaration {
    const struct slot *slot;
    struct declaration *next;
};

bosk_status bosk_fit_to_slot(bosk_forest *forest, const struct slot *slot, bosk_value *value) {
    if (!suits_enum(slot->choices, value))
        return bosk_refuse_non_member(&forest->environment, slot->name, slot->choices, value);
    if (!slot->type || value->type == BOSK_NULL || bosk_convert(value, slot->type))
        return BOSK_OK;
    return bosk_fail(&forest->environment, BOSK_WRONG_TYPE, "key %s holds %s, but is to be %s",
                     QUOTE(slot->name), bosk_describe(value).bytes, bosk_a_value_type(slot->type));
}

static bool declare(struct declarations *declarations, const struct slot *slot) {
    struct declaration *first = bosk_map_find(&declarations->by_key, slot->key);
    struct declaration *last = NULL;
    for (struct declaration *known = first; known; last = known, known = known->next)
        if (known->slot->type == slot->type &&
            bosk_identical(&known->slot->first_value, &slot->first_value))
            return true;
    struct declaration *added = bosk_arena_take(&declarations->arena, sizeof *added);
    if (!added)
        return false;
    added->slot = slot;
    if (last)
        last->next = added;
    return last ||
           bosk_map_put(declarations->arena.environment, &declarations->by_key, slot->key, added);
}

bool bosk_list_declarations(bosk_forest *forest, const struct blueprint *except,
                            struct declarations *declarations) {
    bosk_free_declarations(declarations);
    declarations->arena.environment = &forest->environment;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        if (!is_current(blueprint) || (except && bosk_borrows_from(blueprint, except)))
            continue;
        for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
            if (is_shared(slot) && !declare(declarations, slot))
                return false;
    }
    return true;
}

void bosk_free_declarations(struct declarations *declarations) {
    if (!declarations->arena.environment)
        return;
    bosk_map_free(declarations->arena.environment, &declarations->by_key);
    bosk_arena_free(&declarations->arena);
    *declarations = (struct declarations){0};
}

static const struct declaration *declarations_of(const struct declarations *declarations,
                                                 const struct entry *entry) {
    return bosk_map_find(&declarations->by_key, as_trees_know_it(entry));
}

const struct slot *bosk_typed_slot(const struct declarations *declarations,
                                   const struct entry *entry) {
    const struct slot *typed = NULL;
    for (const struct declaration *each = declarations_of(declarations, entry); each;
         each = each->next)
        if (each->slot->type && (!typed || each->slot->type == entry->type))
            typed = each->slot;
    return typed;
}

const bosk_value *bosk_new_default(const struct declarations *declarations,
                                   const struct entry *entry) {
    const bosk_value *first = NULL;
    if (entry->cell.writes > 0 || !entry->cell.value.type)
        return NULL;
    for (const struct declaration *each = declarations_of(declarations, entry); each;
         each = each->next) {
        if (bosk_identical(&each->slot->first_value, &entry->cell.value))
            return NULL;
        first = first && first->type ? first : &each->slot->first_value;
    }
    return first;
}

static bool release_key(bosk_forest *forest, const struct store *store, const struct slot *slot,
                        struct released_keys *released) {
    struct entry *entry = bosk_map_find(&store->by_key, in_scope(slot->key, SCOPE_NEAREST));
    if (!entry || !entry->is_listed)
        return true;
    if (!RESERVE(&forest->environment, released->list, released->list.count + 1))
        return false;
    released->list.items[released->list.count++] = (struct released_key){entry, entry->type};
    const struct slot *typed = bosk_typed_slot(&released->declarations, entry);
    entry->type = typed && typed->type == entry->type ? entry->type : BOSK_NULL;
    return true;
}

bool bosk_release_keys(bosk_forest *forest, const struct blueprint *old,
                       struct released_keys *released) {
    const struct boards *boards = &forest->blackboards->boards;
    bool has_memory = bosk_list_declarations(forest, old, &released->declarations);
    for (const struct slot *slot = old->slots; slot && has_memory; slot = slot->next) {
        if (scope_of(slot->key) == SCOPE_FOREST)
            has_memory = release_key(forest, &forest->blackboards->store, slot, released);
        for (uint32_t i = 0; scope_of(slot->key) == SCOPE_BOARD && i < boards->count && has_memory;
             i++)
            has_memory = release_key(forest, &boards->items[i].store, slot, released);
    }
    return has_memory;
}

bool bosk_reserve_new_defaults(bosk_forest *forest, struct released_keys *released) {
    if (!bosk_list_declarations(forest, NULL, &released->declarations))
        return false;
    for (uint32_t i = 0; i < released->list.count; i++) {
        struct entry *entry = released->list.items[i].entry;
        const bosk_value *value = bosk_new_default(&released->declarations, entry);
        if (value && !bosk_reserve_cell(&forest->environment, &entry->cell, value))
            return false;
    }
    return true;
}

static void follow_declarations(bosk_forest *forest, const struct declarations *declarations,
                                struct entry *entry) {
    const struct slot *typed = bosk_typed_slot(declarations, entry);
    const bosk_value *value = bosk_new_default(declarations, entry);
    entry->type = typed && typed->type == entry->type ? entry->type : BOSK_NULL;
    if (!value || (entry->type && value->type && value->type != entry->type))
        return;
    bosk_fill_cell(&forest->environment, &entry->cell, value);
    entry->was_set = value->type != BOSK_NULL;
    bosk_note_shared_change(forest, entry);
}

void bosk_settle_keys(bosk_forest *forest, struct released_keys *released, bool commits) {
    for (uint32_t i = 0; i < released->list.count; i++) {
        struct entry *entry = released->list.items[i].entry;
        entry->type = released->list.items[i].type;
        if (commits)
            follow_declarations(forest, &released->declarations, entry);
    }
    bosk_release(&forest->environment, released->list.items);
    bosk_free_declarations(&released->declarations);
}

struct entry *bosk_need_newly_shared(struct environment *environment, struct store *newly_shared,
                                     bosk_board board, bosk_key key) {
    struct entry *entry =
        bosk_need_entry(environment, newly_shared, in_scope(key, (uint32_t)board));
    if (entry)
        entry->board = board;
    return entry;
}

void bosk_write_newly_shared(bosk_forest *forest, struct store *newly_shared, struct tree *tree) {
    for (const struct entry *entry = newly_shared->first; entry; entry = entry->next)
        if (entry->cell.writes &&
            bosk_set(forest, entry->board, in_scope(entry->key, SCOPE_NEAREST),
                     &entry->cell.value) != BOSK_OK)
            bosk_report_fault_in(forest, tree, root_of(tree),
                                 "a value did not reach the key's new scope: %s",
                                 bosk_last_error(forest));
    bosk_store_free(&forest->environment, newly_shared);
}
