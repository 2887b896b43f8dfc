/* Makes the account of an edit without any live tree, by supposing each leaf to be running in turn
 * and each key to have been written. */
#include "base/values.h"
#include "catalog/catalog.h"
#include "compile/outline.h"
#include "keys/enums.h"
#include "state/account.h"

struct comparison {
    bosk_forest *forest;
    const bosk_forest *old_forest;
    const struct blueprint *old;
    struct account *account;
    struct summary
        summary; /* The old blueprint's summary, with the keys of the new one's forest. */
    struct arena scratch;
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
        /* Plain flow that is gone leaves nothing to clean up, and nothing to do again. */
        for (; node->parent; node = node->parent)
            if (!goes_on(move, node->index) &&
                (node->type->plain.flow == FLOW_HOOKS || counterpart(&move->matching, node->index)))
                move->fates.items[node->index] |= FATE_MAY_BE_CUT;
    }
    for (uint32_t i = 0; i < old->node_count; i++)
        move->fates.items[i] |= FATE_GOES_ON;
    return bosk_account_for_nodes(comparison->account, move, 0);
}

/* An override is lost with the slot that it was in. */
static bool account_for_slots(const struct comparison *comparison) {
    const struct blueprint *to = comparison->move.matching.to;
    struct names slots = {0};
    bool has_memory = true;
    for (uint32_t i = 0; i < to->node_count && has_memory; i++)
        has_memory =
            !to->outline[i].origin->slot || bosk_names_put(&comparison->forest->environment, &slots,
                                                           to->outline[i].origin->slot, i);
    for (uint32_t i = 0; i < comparison->old->node_count && has_memory; i++) {
        const char *slot = comparison->old->outline[i].origin->slot;
        if (slot && bosk_names_find(&slots, slot) == BOSK_NONE)
            has_memory = bosk_account_for_node(comparison->account, to->nodes->facts->name,
                                               comparison->summary.digests,
                                               (bosk_loss){.node = i, BOSK_STATE_DROPPED},
                                               "no slot is left for an override that it holds");
    }
    bosk_names_free(&comparison->forest->environment, &slots);
    return has_memory;
}

/* Returns whether every value of one declared type, where null means any, suits another. */
static bool always_fits(bosk_value_type from, bosk_value_type to) {
    return !to || from == to || (from == BOSK_INTEGER && to == BOSK_NUMBER);
}

/* Returns whether a key can have held something that its new enum lacks. */
static bool can_lack_member(const struct slot *old, const struct slot *slot) {
    const char *rest = slot->choices ? old->choices : NULL;
    for (bosk_value member; next_member(&rest, &member);)
        if (!bosk_is_member(slot->choices, &member))
            return true;
    return slot->choices && !old->choices;
}

static uint32_t width_of(uint32_t scope) {
    return scope >= SCOPE_PRIVATE ? 0 : scope;
}

/* Accounts for one of the old blueprint's names. `old` is the slot that it stood for. */
static bosk_status account_for_key(const struct comparison *comparison,
                                   const struct name_in_use *name, const struct slot *old) {
    bosk_forest *forest = comparison->forest;
    const struct matching *matching = &comparison->move.matching;
    const char *spelling = bosk_spell_key(forest->key_names, in_scope(name->key, SCOPE_NEAREST));
    const bosk_key key = bosk_match_key(matching, name->key);
    const struct key_move *move = is_alias(name) ? NULL : bosk_move_of_key(matching, name->key);
    const struct slot *slot = move  ? move->slot
                              : key ? bosk_slot_seen_as(forest, matching->to, key)
                                    : NULL;
    const bool is_mapped = slot && !is_same_name(slot->key, name->key);
    /* An alias that leads where it did is accounted for under the key's own name. */
    const bool is_own_name = slot && (!is_alias(name) || scope_of(slot->key) != name->held_scope);
    bosk_loss loss = {.kind = BOSK_KEY_REFUSED};
    if (!is_alias(name) && ((move && !slot) || is_mapped)) {
        loss.kind = BOSK_KEY_DROPPED;
        bosk_fail(&forest->environment, BOSK_OK, "key %s is dropped, because %s", QUOTE(spelling),
                  is_mapped ? NOW_MAPPED
                  : key     ? NO_LONGER_NAMED
                            : HOLDER_IS_GONE);
    } else if (is_own_name && can_lack_member(old, slot)) {
        bosk_fail(&forest->environment, BOSK_OK,
                  "key %s is to be one of %s, so a save in which it holds anything else is refused",
                  QUOTE(spelling), QUOTE(slot->choices));
    } else if (is_own_name && !always_fits(old->type, slot->type)) {
        bosk_fail(&forest->environment, BOSK_OK,
                  "key %s is to be %s, so a save in which it holds anything else is refused",
                  QUOTE(spelling), bosk_a_value_type(slot->type));
    } else if (slot && width_of(scope_of(slot->key)) > width_of(name->held_scope)) {
        bosk_fail(&forest->environment, BOSK_OK,
                  "key %s is to have a wider scope, so a save in which it has several values is "
                  "refused",
                  QUOTE(spelling));
    } else {
        return BOSK_OK;
    }
    return bosk_account_for_key(forest, comparison->account, matching, loss, name->key);
}

static bosk_status account_for_keys(const struct comparison *comparison) {
    const struct blueprint *old = comparison->old;
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < comparison->summary.name_count && status == BOSK_OK; i++)
        status = account_for_key(comparison, &comparison->summary.names[i],
                                 bosk_map_find(&old->keys, old->summary->names[i].key));
    return status;
}

static bool translate_summary(struct comparison *comparison) {
    const struct summary *old = comparison->old->summary;
    struct name_in_use *names =
        bosk_arena_take(&comparison->scratch, old->name_count * sizeof *names);
    for (uint32_t i = 0; names && i < old->name_count; i++) {
        const bosk_key key = old->names[i].key;
        const bosk_key name = bosk_intern_key(
            comparison->forest->key_names,
            bosk_spell_key(comparison->old_forest->key_names, in_scope(key, SCOPE_NEAREST)));
        if (!name)
            return false;
        names[i] = (struct name_in_use){in_scope(name, scope_of(key)), old->names[i].held_scope};
    }
    comparison->summary = *old;
    comparison->summary.names = names;
    return names;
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
    comparison.scratch.environment = environment;
    if (bosk_need_summary(old_forest, comparison.old) && translate_summary(&comparison) &&
        bosk_match_summary(forest, matching, &comparison.summary, to->blueprint, NULL) &&
        (!matching->is_edit || (account_for_nodes(&comparison) && account_for_slots(&comparison))))
        status = matching->is_edit ? account_for_keys(&comparison) : BOSK_OK;
    bosk_arena_free(&comparison.scratch);
    bosk_free_move(environment, &comparison.move);
    bosk_release(environment, comparison.places.items);
    return status;
}
