/* Describes the registered types to editors, and to the tool. */
#include "base/number.h"
#include "base/values.h"
#include "bosk/import.h"
#include "formats/type_json.h"
#include "formats/xml.h"
#include "types/registry.h"

/* Returns whether no later type has taken this type's name. */
static bool is_current(const bosk_forest *forest, uint32_t index) {
    return bosk_find_type(forest, bosk_get_type(forest, index)->name) == index;
}

/* Editors have their own way to call a subtree. */
static bool is_placeable(const bosk_forest *forest, uint32_t index) {
    const bosk_type_def *def = bosk_get_type(forest, index);
    bool is_subtree = def->kind == BOSK_DECORATOR && def->max_children == 0;
    return def->kind < BOSK_ROOT && !is_subtree && is_current(forest, index);
}

static void put_types(const bosk_forest *forest, struct buffer *out) {
    const char *separator = "\n  ";
    bosk_put(out, "{ \"bosk_types\": 1, \"types\": [");
    for (uint32_t i = 0; bosk_get_type(forest, i); i++) {
        if (!bosk_is_host_type(forest, i))
            continue;
        bosk_put(out, separator);
        bosk_put_json(out, bosk_type_to_json(bosk_get_type(forest, i)), false);
        separator = ",\n  ";
    }
    bosk_put(out, "\n] }\n");
}

/* Groot2 */

static void put_attribute(struct buffer *out, const char *name, const char *value) {
    bosk_put(out, " ");
    bosk_put(out, name);
    bosk_put(out, "=\"");
    bosk_put_xml_text(out, value);
    bosk_put(out, "\"");
}

/* Spells a value as a port's literal, in which the items of a list are parted by semicolons. */
static void spell_literal(struct text *text, const bosk_value *value) {
    uint32_t count = value->type == BOSK_VECTOR ? 3 : value->type == BOSK_LIST ? value->length : 0;
    for (uint32_t i = 0; i < count; i++) {
        bosk_append(text, "%s", i > 0 ? ";" : "");
        if (value->type == BOSK_VECTOR)
            bosk_append(text, "%s", bosk_print_float(value->vector[i]).bytes);
        else
            bosk_spell(text, &value->items[i]);
    }
    if (value->type == BOSK_HANDLE)
        bosk_append(text, "%llu", (unsigned long long)value->handle);
    else if (value->type != BOSK_NULL && value->type <= BOSK_STRING)
        bosk_spell(text, value);
}

static void put_port(struct buffer *out, const bosk_param_def *param) {
    static const char *const types[BOSK_EXPRESSION + 1] = {
        [BOSK_BOOLEAN] = "bool",          [BOSK_INTEGER] = "int",
        [BOSK_NUMBER] = "double",         [BOSK_STRING] = "std::string",
        [BOSK_CHOICE] = "std::string",    [BOSK_SIGNAL] = "std::string",
        [BOSK_EXPRESSION] = "std::string"};
    const char *tag =
        param->type == BOSK_KEY && param->flags & BOSK_OUTPUT ? "output_port" : "input_port";
    const bosk_value fallback = bosk_default_of(param);
    struct text literal = {0};
    spell_literal(&literal, &fallback);
    bosk_put(out, "      <");
    bosk_put(out, tag);
    put_attribute(out, "name", param->name);
    if (types[param->type])
        put_attribute(out, "type", types[param->type]);
    if (literal.length > 0)
        put_attribute(out, "default", literal.bytes);
    bosk_put(out, ">");
    bosk_put_xml_text(out, param->description);
    if (param->type == BOSK_CHOICE) {
        bosk_put(out, *param->description ? " One of " : "One of ");
        bosk_put_xml_text(out, param->choices);
    }
    bosk_put(out, "</");
    bosk_put(out, tag);
    bosk_put(out, ">\n");
}

static void put_models(const bosk_forest *forest, struct buffer *out, bool for_importers) {
    static const char *const tags[] = {[BOSK_ACTION] = "Action",
                                       [BOSK_CONDITION] = "Condition",
                                       [BOSK_DECORATOR] = "Decorator",
                                       [BOSK_COMPOSITE] = "Control"};
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++) {
        if (!is_placeable(forest, i) || is_for_importers(def) != for_importers)
            continue;
        bosk_put(out, "    <");
        bosk_put(out, tags[def->kind]);
        put_attribute(out, "ID", def->name);
        bosk_put(out, ">\n");
        for (uint32_t param = 0; param < def->param_count; param++)
            put_port(out, &def->params[param]);
        bosk_put(out, "    </");
        bosk_put(out, tags[def->kind]);
        bosk_put(out, ">\n");
    }
}

static void put_groot(const bosk_forest *forest, struct buffer *out) {
    bosk_put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\">\n  "
                  "<TreeNodesModel>\n");
    put_models(forest, out, false);
    bosk_put(out, "    <!-- " FOR_IMPORTERS_NOTE " -->\n");
    put_models(forest, out, true);
    bosk_put(out, "  </TreeNodesModel>\n</root>\n");
}

/* The Behavior3 editor */

/* The editor holds only numbers and text, and the importer takes empty text for no value. */
static cJSON *property_to_json(const bosk_param_def *param) {
    const bosk_value fallback = bosk_default_of(param);
    if (fallback.type == BOSK_INTEGER || fallback.type == BOSK_NUMBER)
        return cJSON_CreateNumber(as_double(&fallback));
    struct text text = {0};
    if (fallback.type == BOSK_BOOLEAN || fallback.type == BOSK_STRING)
        bosk_spell(&text, &fallback);
    return cJSON_CreateString(text.bytes);
}

static cJSON *node_to_json(const bosk_type_def *def) {
    cJSON *json = cJSON_CreateObject();
    cJSON *properties = cJSON_CreateObject();
    bosk_json_add(&json, "version", cJSON_CreateString("0.3.0"));
    bosk_json_add(&json, "scope", cJSON_CreateString("node"));
    bosk_json_add(&json, "name", cJSON_CreateString(def->name));
    bosk_json_add(&json, "category", cJSON_CreateString(bosk_kind_name(def->kind)));
    bosk_json_add(&json, "title", cJSON_CreateString(def->name));
    bosk_json_add(&json, "description", bosk_description_to_json(def));
    for (uint32_t i = 0; i < def->param_count; i++)
        bosk_json_add(&properties, def->params[i].name, property_to_json(&def->params[i]));
    bosk_json_add(&json, "properties", properties);
    return json;
}

static void add_nodes(const bosk_forest *forest, cJSON **list, bool for_importers) {
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++)
        if (is_placeable(forest, i) && is_for_importers(def) == for_importers)
            bosk_json_add(list, NULL, node_to_json(def));
}

static void put_behavior3(const bosk_forest *forest, struct buffer *out) {
    cJSON *list = cJSON_CreateArray();
    add_nodes(forest, &list, false);
    add_nodes(forest, &list, true);
    bosk_put_json(out, list, true);
    bosk_put(out, "\n");
}

bosk_status bosk_export_types(bosk_forest *forest, uint32_t form, char *buffer, uint32_t capacity,
                              uint32_t *length) {
    static void (*const writers[])(const bosk_forest *,
                                   struct buffer *) = {[BOSK_EXPORT_TYPES] = put_types,
                                                       [BOSK_EXPORT_GROOT] = put_groot,
                                                       [BOSK_EXPORT_BEHAVIOR3] = put_behavior3};
    struct buffer out = {environment_of(forest)};
    *length = 0;
    if (form >= COUNT_OF(writers))
        return bosk_fail(out.environment, BOSK_BAD_ARGUMENT, "%u is not a form to export types in",
                         form);
    writers[form](forest, &out);
    return bosk_hand_over(&out, buffer, capacity, length);
}
