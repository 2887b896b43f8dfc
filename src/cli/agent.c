/* The tool has no agent, so each property gets a stand-in whose value a scenario sets. */
#include "base/values.h"
#include "cli/stand_in.h"
#include "executor/handle.h"
#include "keys/enums.h"
#include "schedule/table.h"

static bosk_value get_stand_in(void *agent, void *data) {
    (void)agent;
    return *(const bosk_value *)data;
}

static void keep(struct arena *arena, bosk_value *value) {
    if (!bosk_keep_value(arena, value))
        need(NULL);
}

/* A stand-in starts as a zeroed field would, so an enum starts as its first member. */
static bosk_value zero_of(const bosk_property_def *def) {
    if (def->choices && *def->choices)
        return bosk_integer(0);
    return def->type == BOSK_STRING ? bosk_string("") : (bosk_value){def->type};
}

bosk_status add_property(void *stand_ins, bosk_property_def declared,
                         const bosk_value *first_value) {
    struct stand_ins *owner = stand_ins;
    bosk_value *value = need(bosk_arena_take(&owner->arena, sizeof *value));
    *value = first_value && first_value->type ? *first_value : zero_of(&declared);
    keep(&owner->arena, value);
    declared.get = get_stand_in;
    declared.data = value;
    declared.thread_safe = true;
    return bosk_register_property(owner->forest, &declared);
}

/* Returns the property that a name means in a scenario, or NULL if it means a key. */
static const struct property *property_for(bosk_forest *forest, bosk_tree tree, const char *name) {
    const struct tree *found = tree_with(forest->trees, tree);
    const bosk_key key = bosk_find_key(forest->key_names, name);
    if (!found || !key || scope_of(key) > SCOPE_TREE)
        return NULL;
    const struct slot *slot = bosk_map_find(&found->blueprint->keys, in_scope(key, SCOPE_TREE));
    if (!slot)
        slot = bosk_map_find(&found->blueprint->keys, in_scope(key, SCOPE_AGENT));
    return slot ? slot->property : NULL;
}

bosk_status set_keys_and_properties(bosk_forest *forest, struct arena *arena, bosk_tree tree,
                                    const cJSON *object) {
    cJSON *keys = need(cJSON_Duplicate(object, true));
    struct text problem = {0};
    bosk_status status = BOSK_OK;
    for (cJSON *member = keys->child, *next; member && status == BOSK_OK; member = next) {
        next = member->next;
        const struct property *property = property_for(forest, tree, member->string);
        if (!property)
            continue;
        bosk_value *value = property->def.data;
        if (!bosk_json_value(arena, member, false, value, &problem) ||
            !bosk_fit_declared((uint8_t)property->def.type, property->def.choices, value, &problem))
            status = bosk_fail(&forest->environment, BOSK_BAD_FILE, "property %s: %s",
                               QUOTE(member->string), problem.bytes);
        else
            keep(arena, value);
        cJSON_Delete(cJSON_DetachItemViaPointer(keys, member));
    }
    if (status == BOSK_OK)
        status = bosk_keys_from_json(forest, tree, keys);
    cJSON_Delete(keys);
    return status;
}
