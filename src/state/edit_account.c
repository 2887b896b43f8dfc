/* Makes the account of an edit without any live tree, by supposing each leaf to be running in turn
 * and each key to have been written. */
#include "base/values.h"
#include "catalog/catalog.h"
#include "state/account.h"

struct comparison {
    bosk_forest *forest;
    const bosk_forest *old_forest;
    const struct blueprint *old;
    struct account *account;
    struct move_plan move;
    place_list places;
};

/* Lists the places of a tree in which only this node and its ancestors are running. */
static void rest_at(const struct node *node, bool is_leaf, place_list *places) {
    if (!node->parent)
        return;
    rest_at(node->parent, false, places);
    if (is_leaf || supervises(node->type))
        places->items[places->count++] =
            (struct branch_place){node->index, is_leaf ? PART_RESUME : PART_VISIT};
}

/* The built-in actions that are instant never suspend. The host's own may. */
static bool can_be_running(const bosk_forest *forest, const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    return node->resume && def->kind == BOSK_ACTION &&
           (!(def->flags & BOSK_INSTANT) || bosk_is_host_type(forest, node->type->index));
}

static bool account_for_nodes(struct comparison *comparison) {
    struct environment *environment = &comparison->forest->environment;
    const struct blueprint *old = comparison->old;
    struct move_plan *move = &comparison->move;
    if (!RESERVE(environment, comparison->places, BOSK_MAX_DEPTH + 1U) ||
        !bosk_begin_plan(environment, move))
        return false;
    for (uint32_t i = 0; i < old->node_count; i++) {
        const struct node *node = &old->nodes[i];
        if (remembers(node))
            move->fates.items[i] |= FATE_REMEMBERS;
        if (!can_be_running(comparison->old_forest, node))
            continue;
        comparison->places.count = 0;
        rest_at(node, true, &comparison->places);
        bosk_follow_places(move, &comparison->places);
        move->fates.items[i] |= FATE_WAS_OPEN;
    }
    /* The ancestors of a running leaf would only repeat what its own line says. */
    for (uint32_t i = 0; i < old->node_count; i++)
        if (old->nodes[i].child_count > 0)
            move->fates.items[i] &= FATE_REMEMBERS;
    return bosk_account_for_nodes(comparison->account, move, 0);
}

/* Returns whether every value of one declared type, where null means any, suits another. */
static bool always_fits(bosk_value_type from, bosk_value_type to) {
    return !to || from == to || (from == BOSK_INTEGER && to == BOSK_NUMBER);
}

static uint32_t width_of(uint32_t scope) {
    return scope >= SCOPE_PRIVATE ? 0 : scope;
}

/* Accounts for one way in which the old blueprint names a slot. */
static bosk_status account_for_key(const struct comparison *comparison, bosk_key old_key,
                                   const struct slot *old) {
    bosk_forest *forest = comparison->forest;
    const struct matching *matching = &comparison->move.matching;
    const bosk_key name =
        bosk_intern_key(forest->key_names, bosk_spell_key(comparison->old_forest->key_names,
                                                          in_scope(old_key, SCOPE_NEAREST)));
    if (!name)
        return BOSK_OUT_OF_MEMORY;
    const char *spelling = bosk_spell_key(forest->key_names, name);
    const bosk_key key = bosk_match_key(matching, in_scope(name, scope_of(old_key)));
    const struct slot *slot = bosk_map_find(&matching->to->keys, key);
    const bool is_held_here = old_key == old->key;
    bosk_loss loss = {.kind = BOSK_KEY_REFUSED};
    if (is_held_here && (!key || (slot && !is_same_name(slot->key, key)))) {
        loss.kind = BOSK_KEY_DROPPED;
        bosk_fail(&forest->environment, BOSK_OK, "key %s is dropped, because %s", QUOTE(spelling),
                  key ? "its name now stands for another key"
                      : "the subtree or node that held it is gone");
    } else if (slot && !always_fits(old->type, slot->type) &&
               (is_held_here || scope_of(slot->key) != scope_of(old->key))) {
        bosk_fail(&forest->environment, BOSK_OK,
                  "key %s is to be %s, so a save in which it holds anything else is refused",
                  QUOTE(spelling), bosk_a_value_type(slot->type));
    } else if (slot && width_of(scope_of(slot->key)) > width_of(scope_of(old->key))) {
        bosk_fail(&forest->environment, BOSK_OK,
                  "key %s is to have a wider scope, so a save in which it has several values is "
                  "refused",
                  QUOTE(spelling));
    } else {
        return BOSK_OK;
    }
    return bosk_account_for_key(forest, comparison->account, matching->to->nodes->facts->name, loss,
                                name);
}

static bosk_status account_for_keys(const struct comparison *comparison) {
    const struct blueprint *old = comparison->old;
    bosk_status status = BOSK_OK;
    for (const struct slot *slot = old->slots; slot && status == BOSK_OK; slot = slot->next)
        if (scope_of(slot->key) != SCOPE_SIGNAL)
            status = account_for_key(comparison, slot->key, slot);
    for (uint32_t i = 0; i < old->summary->alias_count && status == BOSK_OK; i++) {
        const bosk_key key = old->summary->aliases[i].key;
        status = account_for_key(comparison, key, bosk_map_find(&old->keys, key));
    }
    return status;
}

bosk_status bosk_account_for_edit(bosk_forest *old_forest, bosk_blueprint old, bosk_forest *forest,
                                  bosk_blueprint edited) {
    struct environment *environment = &forest->environment;
    if (bosk_is_frozen(forest, "make an account") || bosk_is_frozen(old_forest, "make an account"))
        return BOSK_BUSY;
    struct comparison comparison = {forest, old_forest, .account = bosk_open_account(forest, true)};
    const struct tree_pool *from = bosk_find_in_use(old_forest, old);
    if (!from)
        return bosk_fail(environment, BOSK_STALE, "%s", bosk_last_error(old_forest));
    const struct tree_pool *to = bosk_find_in_use(forest, edited);
    if (!to)
        return BOSK_STALE;
    comparison.old = from->blueprint;
    struct matching *matching = &comparison.move.matching;
    bosk_status status = BOSK_OUT_OF_MEMORY;
    if (bosk_need_summary(old_forest, comparison.old) &&
        bosk_match_summary(forest, matching, comparison.old->summary, to->blueprint, NULL) &&
        (!matching->is_edit || account_for_nodes(&comparison)))
        status = matching->is_edit ? account_for_keys(&comparison) : BOSK_OK;
    bosk_free_move(environment, &comparison.move);
    bosk_release(environment, comparison.places.items);
    return status;
}
