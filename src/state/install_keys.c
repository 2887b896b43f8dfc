/* Gives a tree's keys their values in another blueprint. After an edit, a key that nothing has
 * written takes its new default, and a written one follows its name into another type or scope. */
#include "base/values.h"
#include "blackboard/boards.h"
#include "state/account.h"
#include "state/shared_keys.h"
#include "state/tree_state.h"

/* A value on its way to a key, with the tree or the board that it was saved in. */
struct carried {
    struct key_state key;
    bosk_board owner;
};

static bosk_status note(const struct destination *to, const struct carried *carried,
                        bosk_loss_kind kind) {
    const bosk_loss loss = {.value = carried->key.value, carried->owner, .kind = kind};
    return bosk_account_for_key(to->forest, to->account, &to->move->matching, loss,
                                carried->key.key);
}

static const char *name_of_carried(const struct destination *to, const struct carried *carried) {
    return bosk_spell_key(to->forest->key_names, in_scope(carried->key.key, SCOPE_NEAREST));
}

static bosk_status drop(const struct destination *to, const struct carried *carried,
                        const char *cause) {
    if (!to->account || !carried->key.writes || !carried->key.value.type)
        return BOSK_OK;
    const struct text error = to->forest->environment.error;
    bosk_fail(&to->forest->environment, BOSK_OK, "key %s is dropped, because %s",
              QUOTE(name_of_carried(to, carried)), cause);
    bosk_status status = note(to, carried, BOSK_KEY_DROPPED);
    if (status == BOSK_OK)
        to->forest->environment.error = error;
    return status;
}

static bool clashes(const struct destination *to, const struct cell *cell,
                    const bosk_value *value) {
    return to->account && cell && cell->writes && cell->value.type &&
           !bosk_identical(&cell->value, value);
}

static bosk_status refuse_clash(const struct destination *to, const struct carried *carried,
                                const struct cell *cell) {
    bosk_fail(&to->forest->environment, BOSK_WRONG_TYPE,
              "key %s holds %s, but is to share a scope with one that holds %s",
              QUOTE(name_of_carried(to, carried)), bosk_describe(&carried->key.value).bytes,
              bosk_describe(&cell->value).bytes);
    return note(to, carried, BOSK_KEY_REFUSED);
}

static bosk_status fill(const struct destination *to, struct cell *cell, const bosk_value *value,
                        uint32_t writes) {
    cell->writes = writes;
    return bosk_identical(value, &cell->value) ||
                   bosk_fill_cell(&to->forest->environment, cell, value)
               ? BOSK_OK
               : BOSK_OUT_OF_MEMORY;
}

static const struct cell *shared_cell(const struct store *store, bosk_key key) {
    const struct entry *entry = bosk_map_find(&store->by_key, in_scope(key, SCOPE_NEAREST));
    return entry && entry->is_listed ? &entry->cell : NULL;
}

static bosk_status share(const struct destination *to, const struct carried *carried,
                         const struct slot *slot, const bosk_value *value) {
    const bool is_forest = scope_of(slot->key) == SCOPE_FOREST;
    const struct cell *held = shared_cell(is_forest ? to->forest_keys : to->board_keys, slot->key);
    struct entry *entry =
        bosk_need_newly_shared(&to->forest->environment, to->newly_shared,
                               is_forest ? BOSK_FOREST_BOARD : to->board, slot->key);
    if (!entry)
        return BOSK_OUT_OF_MEMORY;
    if (clashes(to, held, value) || clashes(to, &entry->cell, value))
        return refuse_clash(to, carried, entry->cell.writes ? &entry->cell : held);
    return fill(to, &entry->cell, value, 1);
}

/* Returns whether a slot counts what running nodes hold. Those give it back where they took it, so
 * the count does not move to another scope. */
static bool counts_holders(const struct blueprint *blueprint, const struct slot *slot) {
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next) {
        const struct node *node = &blueprint->nodes[watcher->node];
        if (node->type->traits.rejoin && node->constants->key == slot->key)
            return true;
    }
    return false;
}

/* Gives a value to a slot. `is_same_key` is false if the value comes from another scope. */
static bosk_status give_to_slot(const struct destination *to, const struct carried *carried,
                                const struct slot *slot, bool is_same_key) {
    bosk_value value = carried->key.value;
    if (!is_same_key && (!value.type || counts_holders(to->move->matching.to, slot)))
        return BOSK_OK;
    if (bosk_fit_to_slot(to->forest, slot, &value) != BOSK_OK)
        return note(to, carried, BOSK_KEY_REFUSED);
    if (!is_same_key && (!has_own_cell(slot) || (!slot->is_own && to->board_keys)))
        return share(to, carried, slot, &value);
    if (!has_own_cell(slot))
        return BOSK_OK;
    struct cell *cell = own_cell(to->block, slot);
    if (!value.type && cell->writes)
        return BOSK_OK;
    if (clashes(to, cell, &value))
        return refuse_clash(to, carried, cell);
    /* A default that has outlived its override counts as written, or a reload would drop it. */
    const bool is_orphan = !carried->key.writes && !bosk_identical(&value, &slot->first_value);
    return fill(to, cell, &value, carried->key.writes + is_orphan);
}

static bosk_status carry_key(const struct destination *to, const struct key_state *old) {
    const struct matching *matching = &to->move->matching;
    const struct carried carried = {*old, to->owner};
    const bosk_key key = bosk_match_key(matching, old->key);
    const struct key_move *move =
        scope_of(old->key) >= SCOPE_PRIVATE ? bosk_move_of_key(matching, old->key) : NULL;
    if (move && move->slot)
        return BOSK_OK;
    if (!key || move)
        return drop(to, &carried, key ? NO_LONGER_NAMED : HOLDER_IS_GONE);
    const struct slot *slot = matching->is_edit ? bosk_slot_seen_as(to->forest, matching->to, key)
                                                : bosk_map_find(&matching->to->keys, key);
    if (!slot && !old->value.type)
        return BOSK_OK;
    if (!slot) {
        struct entry *entry = bosk_need_entry(&to->forest->environment, to->loose, key);
        return entry ? fill(to, &entry->cell, &old->value, old->writes) : BOSK_OUT_OF_MEMORY;
    }
    /* A default, and what a subtree is passed, belong to the blueprint until they are written over.
     * An override alone changes no value that the tree has had. */
    if (old->writes == 0 && (matching->is_edit || slot->is_passed))
        return BOSK_OK;
    if (matching->is_edit && !is_same_name(slot->key, key))
        return drop(to, &carried, NOW_MAPPED);
    return give_to_slot(to, &carried, slot, slot->key == key || !matching->is_edit);
}

/* Finds the value of a key of any scope. Returns false if that has never been written. */
static bool find_held(const struct destination *to, const struct tree_state *state, bosk_key key,
                      struct carried *carried) {
    const bool is_forest = scope_of(key) == SCOPE_FOREST;
    *carried = (struct carried){{key}, to->owner};
    if (is_forest || (scope_of(key) == SCOPE_BOARD && to->board_keys)) {
        const struct cell *cell = shared_cell(is_forest ? to->forest_keys : to->board_keys, key);
        if (cell)
            *carried = (struct carried){{key, cell->writes, cell->value},
                                        is_forest ? BOSK_FOREST_BOARD : to->board};
        return carried->key.writes > 0;
    }
    for (uint32_t i = 0; i < state->keys.count; i++)
        if (state->keys.items[i].key == key)
            carried->key = state->keys.items[i];
    return carried->key.writes > 0;
}

bosk_status bosk_install_keys(const struct destination *to, const struct tree_state *state) {
    const struct matching *matching = &to->move->matching;
    bosk_status status = BOSK_OK;
    for (uint32_t i = 0; i < state->keys.count && status == BOSK_OK; i++)
        status = carry_key(to, &state->keys.items[i]);
    for (uint32_t i = 0; i < matching->key_moves.count && status == BOSK_OK; i++) {
        const struct key_move *move = &matching->key_moves.items[i];
        struct carried carried;
        if (move->slot && !move->slot->is_passed && find_held(to, state, move->key, &carried))
            status = give_to_slot(to, &carried, move->slot, false);
    }
    return status;
}
