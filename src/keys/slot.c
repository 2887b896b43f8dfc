/* Lets a slot stand for a key of a shared board. */
#include "keys/slot.h"

#include "base/values.h"
#include "keys/enums.h"

/* A default is for a key that has never had a value, not for one that was removed. It also replaces
 * the default of a version that gave the key another type, or other members. */
static bool takes_default(const struct entry *entry, const struct slot *slot) {
    const bool has_other_type = !entry->type && slot->type && entry->cell.value.type != slot->type;
    return !entry->was_set || (entry->cell.writes == 0 &&
                               (has_other_type || !suits_enum(slot->choices, &entry->cell.value)));
}

/* Works out what a shared entry is to hold, and as which type, once a slot stands for it. */
static bosk_status reconcile(struct environment *environment, const struct entry *entry,
                             const struct slot *slot, bosk_value *value, uint8_t *type) {
    *value = takes_default(entry, slot) ? slot->first_value : entry->cell.value;
    *type = slot->type ? slot->type : entry->type;
    if (!suits_enum(slot->choices, value))
        return bosk_refuse_non_member(environment, slot->name, slot->choices, value);
    if ((!entry->type || entry->type == *type) &&
        (!*type || !value->type || bosk_convert(value, *type)))
        return BOSK_OK;
    return bosk_fail(environment, BOSK_WRONG_TYPE,
                     "the shared key %s is declared as %s, but is already %s", QUOTE(slot->name),
                     bosk_a_value_type(*type),
                     bosk_a_value_type(entry->type ? entry->type : value->type));
}

bosk_status bosk_reserve_slot(struct environment *environment, struct store *store,
                              const struct slot *slot, struct entry **entry) {
    bosk_value value;
    uint8_t type;
    const bosk_key key = in_scope(slot->key, SCOPE_NEAREST);
    *entry = bosk_map_find(&store->by_key, key);
    /* A value that stays may have been lent, so it must not move. */
    if (!*entry || takes_default(*entry, slot))
        *entry = bosk_reserve_entry(environment, store, key, &slot->first_value);
    if (!*entry)
        return BOSK_OUT_OF_MEMORY;
    bosk_keep_entry(store, *entry);
    return reconcile(environment, *entry, slot, &value, &type);
}

bool bosk_declare_slot(struct environment *environment, struct store *store,
                       const struct slot *slot, struct entry **declared) {
    struct entry *entry = *declared =
        bosk_need_entry(environment, store, in_scope(slot->key, SCOPE_NEAREST));
    bosk_value value;
    const bool is_default = takes_default(entry, slot);
    if (reconcile(environment, entry, slot, &value, &entry->type) != BOSK_OK ||
        bosk_identical(&value, &entry->cell.value))
        return false;
    bosk_fill_cell(environment, &entry->cell, &value);
    entry->cell.writes = is_default ? 0 : entry->cell.writes;
    entry->was_set = true;
    return true;
}
