/* Registers the properties that a host offers. */
#include "base/values.h"
#include "keys/enums.h"
#include "keys/names.h"
#include "types/registry.h"

static bosk_value_type type_of_field(uint32_t field) {
    static const uint8_t types[BOSK_AS_HANDLE + 1] = {
        [BOSK_AS_BOOL] = BOSK_BOOLEAN,  [BOSK_AS_FLOAT] = BOSK_NUMBER,
        [BOSK_AS_DOUBLE] = BOSK_NUMBER, [BOSK_AS_STRING] = BOSK_STRING,
        [BOSK_AS_VECTOR] = BOSK_VECTOR, [BOSK_AS_HANDLE] = BOSK_HANDLE};
    return types[field] ? types[field] : BOSK_INTEGER;
}

static bool is_enum(const bosk_property_def *def) {
    return def->choices && *def->choices;
}

static bosk_value_type type_of(const bosk_property_def *def) {
    return is_enum(def) ? BOSK_STRING : def->field ? type_of_field(def->field) : def->type;
}

/* Returns what is wrong with a definition, or NULL. */
static const char *problem_with(const struct property_table *table, const bosk_property_def *def) {
    if (!def->name || !bosk_is_bare_key_name(def->name))
        return "its name must be that of a key, without a prefix";
    if (property_named(table, def->name))
        return "it is registered already";
    if ((def->field != BOSK_NO_FIELD) + (def->get != NULL) + (def->pulled != 0) != 1)
        return "it must have exactly one of `field`, `get` and `pulled`";
    if (def->field > BOSK_AS_HANDLE || def->type > BOSK_LIST)
        return "its `field` or its `type` is not one that Bosk has";
    if (def->type && def->type != type_of(def))
        return "its `type` is not the one that its `field` or its `choices` imply";
    if (is_enum(def) && def->field && def->field != BOSK_AS_STRING &&
        type_of_field(def->field) != BOSK_INTEGER)
        return "only a field that is an integer or a string can have `choices`";
    return NULL;
}

static bool list_members(struct arena *arena, struct property *property) {
    bosk_value member;
    for (const char *rest = property->def.choices; next_member(&rest, &member);)
        property->member_count++;
    bosk_value *members = bosk_arena_take(arena, property->member_count * sizeof *members);
    property->members = members;
    for (const char *rest = property->def.choices; members && next_member(&rest, &member);
         *members++ = member)
        if (!bosk_keep_value(arena, &member))
            return false;
    return members != NULL;
}

static bool copy_def(struct arena *arena, const bosk_property_def *def, struct property *property) {
    bosk_property_def *copy = &property->def;
    *copy = *def;
    copy->type = type_of(def);
    copy->thread_safe = def->thread_safe || def->field;
    copy->name = bosk_arena_string(arena, def->name);
    copy->description = bosk_arena_string(arena, def->description ? def->description : "");
    copy->choices = is_enum(def) ? bosk_arena_string(arena, def->choices) : NULL;
    return copy->name && copy->description &&
           (!is_enum(def) || (copy->choices && list_members(arena, property)));
}

bosk_status bosk_register_property(bosk_forest *forest, const bosk_property_def *def) {
    struct environment *environment = environment_of(forest);
    struct registry *registry = environment->registry;
    struct property_table *table = &registry->properties;
    if (bosk_refuse_on_worker(environment, "register a property"))
        return BOSK_BUSY;
    const char *problem = def ? problem_with(table, def) : "it has no definition";
    if (problem)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "property %s: %s",
                         QUOTE(def && def->name ? def->name : ""), problem);
    const uint32_t index = table->list.count;
    struct property *property = bosk_arena_take(&registry->arena, sizeof *property);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!RESERVE(environment, table->list, index + 1) || !property ||
        !copy_def(&registry->arena, def, property) ||
        !bosk_names_put(environment, &table->by_name, property->def.name, index))
        return BOSK_OUT_OF_MEMORY;
    property->index = index;
    table->list.items[table->list.count++] = property;
    return BOSK_OK;
}

const bosk_property_def *bosk_get_property(const bosk_forest *forest, uint32_t index) {
    const struct property_table *table = &environment_of(forest)->registry->properties;
    return index < table->list.count ? &table->list.items[index]->def : NULL;
}
