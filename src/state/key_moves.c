/* Finds the keys that an edit has given another scope, whether by a declaration, by a prefix, or by
 * moving the nodes that name them into or out of a subtree. */
#include "blackboard/access.h"
#include "executor/handle.h"
#include "state/match.h"

const struct slot *bosk_slot_seen_as(const bosk_forest *forest, const struct blueprint *blueprint,
                                     bosk_key key) {
    if (is_key_of_use(key) && blueprint->nodes[owner_of_key(key)].shares)
        key = bosk_nearest_key(forest, blueprint, &blueprint->nodes[owner_of_key(key) + 1], key);
    const struct slot *slot = bosk_map_find(&blueprint->keys, key);
    return slot && !slot->property ? slot : NULL;
}

static const struct slot *new_slot_for(const bosk_forest *forest, const struct matching *matching,
                                       bosk_key old) {
    const bosk_key key = bosk_match_key(matching, old);
    return key ? bosk_slot_seen_as(forest, matching->to, key) : NULL;
}

static struct unmatched *need_unmatched(struct environment *environment, struct key_search *search,
                                        bosk_key key) {
    struct unmatched *found = bosk_map_find(&search->by_name, in_scope(key, SCOPE_NEAREST));
    if (found)
        return found;
    found = &search->unmatched.items[search->unmatched.count++];
    *found = (struct unmatched){0};
    return bosk_map_put(environment, &search->by_name, in_scope(key, SCOPE_NEAREST), found) ? found
                                                                                            : NULL;
}

static bool count_unmatched(bosk_forest *forest, const struct matching *matching,
                            struct key_search *search) {
    struct environment *environment = &forest->environment;
    bosk_map_empty(&search->by_name);
    bosk_map_empty(&search->known);
    search->unmatched.count = 0;
    if (!RESERVE(environment, search->unmatched, matching->from->name_count))
        return false;
    for (uint32_t i = 0; i < matching->from->name_count; i++) {
        const struct name_in_use *name = &matching->from->names[i];
        const struct slot *slot = new_slot_for(forest, matching, name->key);
        if (slot && !bosk_map_put(environment, &search->known, slot->key, (void *)slot))
            return false;
        if (slot || is_alias(name))
            continue;
        struct unmatched *unmatched = need_unmatched(environment, search, name->key);
        if (!unmatched)
            return false;
        unmatched->old_count++;
    }
    for (const struct slot *slot = matching->to->slots; slot; slot = slot->next) {
        struct unmatched *unmatched =
            bosk_map_find(&search->by_name, in_scope(slot->key, SCOPE_NEAREST));
        if (!unmatched || scope_of(slot->key) == SCOPE_SIGNAL ||
            bosk_map_find(&search->known, slot->key))
            continue;
        unmatched->new_count++;
        unmatched->slot = slot;
    }
    return true;
}

/* A private key is the same as a wider one only if the nodes of its subtree are. */
static bool can_be_same_key(const struct matching *matching, bosk_key old, bosk_key fresh) {
    if (scope_of(old) < SCOPE_PRIVATE && scope_of(fresh) < SCOPE_PRIVATE)
        return true;
    if (scope_of(old) < SCOPE_PRIVATE)
        return is_key_of_use(fresh) &&
               matching->old_indices.items[owner_of_key(fresh) + 1] != BOSK_NONE;
    return scope_of(fresh) < SCOPE_PRIVATE && is_key_of_use(old) &&
           owner_of_key(old) + 1 < matching->from->node_count &&
           counterpart(matching, owner_of_key(old) + 1);
}

/* Returns the move of what one name stood for. Its key is 0 if that has not moved. */
static struct key_move move_of(const bosk_forest *forest, const struct matching *matching,
                               const struct map *by_name, const struct name_in_use *name) {
    const bosk_key held = in_scope(name->key, name->held_scope);
    const struct slot *slot = new_slot_for(forest, matching, name->key);
    if (is_alias(name)) {
        const bool has_moved = slot && slot->key != held && is_same_name(slot->key, held);
        return (struct key_move){has_moved ? held : 0, slot};
    }
    if (slot)
        return (struct key_move){0};
    const struct unmatched *unmatched = bosk_map_find(by_name, in_scope(held, SCOPE_NEAREST));
    if (unmatched->old_count == 1 && unmatched->new_count == 1 &&
        can_be_same_key(matching, held, unmatched->slot->key))
        return (struct key_move){held, unmatched->slot};
    /* A wider key that nothing names is still there for the host. */
    return (struct key_move){scope_of(held) >= SCOPE_PRIVATE ? held : 0};
}

bool bosk_find_key_moves(bosk_forest *forest, struct matching *matching) {
    struct environment *environment = &forest->environment;
    const uint32_t count = matching->from->name_count;
    bool has_memory = count_unmatched(forest, matching, &matching->key_search) &&
                      RESERVE(environment, matching->key_moves, count);
    for (uint32_t i = 0; i < count && has_memory; i++) {
        const struct key_move move =
            move_of(forest, matching, &matching->key_search.by_name, &matching->from->names[i]);
        if (!move.key)
            continue;
        struct key_move *kept = &matching->key_moves.items[matching->key_moves.count++];
        *kept = move;
        has_memory = bosk_map_put(environment, &matching->moves_by_key, move.key, kept);
    }
    return has_memory;
}

const struct key_move *bosk_move_of_key(const struct matching *matching, bosk_key key) {
    return bosk_map_find(&matching->moves_by_key, key);
}
