/* Describes the registered types to editors, and to the tool. */
#include "formats/palettes.h"

#include "base/number.h"
#include "base/values.h"
#include "bosk/import.h"
#include "formats/btcpp/btcpp.h"
#include "formats/type_json.h"
#include "types/registry.h"

#include <math.h>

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
    separator = "\n], \"properties\": [\n  ";
    for (uint32_t i = 0; bosk_get_property(forest, i); i++) {
        bosk_put(out, separator);
        bosk_put_json(out, bosk_property_to_json(bosk_get_property(forest, i)), false);
        separator = ",\n  ";
    }
    bosk_put(out, "\n] }\n");
}

PRINTF(2, 3) static void note(struct buffer *notes, const char *format, ...) {
    struct text text = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&text, format, values);
    va_end(values);
    bosk_put_bytes(notes, text.bytes, text.length + 1);
}

/* Groot2 */

/* Returns why Groot2 and BehaviorTree.CPP refuse a name for a type or a port, or NULL. */
static const char *forbidden_character(const char *name) {
    for (; *name; name++)
        if ((unsigned char)*name <= ' ' || strchr("<>&\"'/\\:*?|.\x7F", *name))
            return "Groot2 allows no space in a name, and none of < > & \" ' / \\ : * ? | .";
    return NULL;
}

static bool suits_groot(const bosk_type_def *def, struct buffer *notes) {
    const char *cause =
        bosk_is_btcpp_type(def->name) || is_among(def->name, WORDS("Root", "root", "SubTree"))
            ? "BehaviorTree.CPP has its own node of that name"
            : forbidden_character(def->name);
    if (cause)
        note(notes, "the palette leaves out type %s: %s", QUOTE(def->name), cause);
    return !cause;
}

static bool suits_port(const bosk_type_def *def, const char *name, struct buffer *notes) {
    const char *cause = !bosk_is_port(name) || (*name >= '0' && *name <= '9')
                            ? "a port cannot be called name or ID, or start with _ or a digit"
                            : forbidden_character(name);
    if (cause)
        note(notes, "the palette leaves out parameter %s of type %s: %s", QUOTE(name),
             QUOTE(def->name), cause);
    return !cause;
}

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

static void put_models(const bosk_forest *forest, struct buffer *out, struct buffer *notes,
                       bool for_importers) {
    static const char *const tags[] = {[BOSK_ACTION] = "Action",
                                       [BOSK_CONDITION] = "Condition",
                                       [BOSK_DECORATOR] = "Decorator",
                                       [BOSK_COMPOSITE] = "Control"};
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++) {
        if (!is_placeable(forest, i) || is_for_importers(def) != for_importers ||
            !suits_groot(def, notes))
            continue;
        bosk_put(out, "    <");
        bosk_put(out, tags[def->kind]);
        put_attribute(out, "ID", def->name);
        bosk_put(out, ">\n");
        for (uint32_t param = 0; param < def->param_count; param++)
            if (suits_port(def, def->params[param].name, notes))
                put_port(out, &def->params[param]);
        bosk_put(out, "    </");
        bosk_put(out, tags[def->kind]);
        bosk_put(out, ">\n");
    }
}

static void put_groot(const bosk_forest *forest, struct buffer *out, struct buffer *notes) {
    bosk_put(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\">\n  "
                  "<TreeNodesModel>\n");
    put_models(forest, out, notes, false);
    bosk_put(out, "    <!-- " FOR_IMPORTERS_NOTE " -->\n");
    put_models(forest, out, notes, true);
    bosk_put(out, "  </TreeNodesModel>\n</root>\n");
}

/* The Behavior3 editor */

static bool suits_behavior3(const bosk_type_def *def, struct buffer *notes) {
    const bool is_taken = is_among(
        def->name, WORDS("Root", "Sequence", "Priority", "MemSequence", "MemPriority", "Repeater",
                         "RepeatUntilFailure", "RepeatUntilSuccess", "MaxTime", "Inverter",
                         "Limiter", "Failer", "Succeeder", "Runner", "Error", "Wait"));
    if (is_taken)
        note(notes, "the palette leaves out type %s: the editor has its own node of that name",
             QUOTE(def->name));
    return !is_taken;
}

/* The editor holds only numbers and text, and the importer takes empty text for no value. */
static cJSON *property_to_json(const bosk_type_def *def, const bosk_param_def *param,
                               struct buffer *notes) {
    const bosk_value fallback = bosk_default_of(param);
    if (fallback.type == BOSK_INTEGER || fallback.type == BOSK_NUMBER)
        return isfinite(as_double(&fallback)) ? cJSON_CreateRaw(bosk_describe(&fallback).bytes)
                                              : cJSON_CreateNull();
    struct text text = {0};
    if (fallback.type == BOSK_BOOLEAN || fallback.type == BOSK_STRING)
        bosk_spell(&text, &fallback);
    bosk_value number;
    if (bosk_parse_number(text.bytes, text.length, &number) &&
        strcmp(bosk_describe(&number).bytes, text.bytes) != 0)
        note(notes, "type %s, parameter %s: once it is edited, the editor turns %s into %s",
             QUOTE(def->name), QUOTE(param->name), QUOTE(text.bytes), bosk_describe(&number).bytes);
    return cJSON_CreateString(text.bytes);
}

static cJSON *node_to_json(const bosk_type_def *def, struct buffer *notes) {
    cJSON *json = cJSON_CreateObject();
    cJSON *properties = cJSON_CreateObject();
    bosk_json_add(&json, "version", cJSON_CreateString("0.3.0"));
    bosk_json_add(&json, "scope", cJSON_CreateString("node"));
    bosk_json_add(&json, "name", cJSON_CreateString(def->name));
    bosk_json_add(&json, "category", cJSON_CreateString(bosk_kind_name(def->kind)));
    bosk_json_add(&json, "title", cJSON_CreateString(def->name));
    bosk_json_add(&json, "description", bosk_description_to_json(def));
    for (uint32_t i = 0; i < def->param_count; i++)
        bosk_json_add(&properties, def->params[i].name,
                      property_to_json(def, &def->params[i], notes));
    bosk_json_add(&json, "properties", properties);
    return json;
}

static void add_nodes(const bosk_forest *forest, cJSON **list, struct buffer *notes,
                      bool for_importers) {
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++)
        if (is_placeable(forest, i) && is_for_importers(def) == for_importers &&
            suits_behavior3(def, notes))
            bosk_json_add(list, NULL, node_to_json(def, notes));
}

static void put_behavior3(const bosk_forest *forest, struct buffer *out, struct buffer *notes) {
    cJSON *list = cJSON_CreateArray();
    add_nodes(forest, &list, notes, false);
    add_nodes(forest, &list, notes, true);
    bosk_put_json(out, list, true);
    bosk_put(out, "\n");
}

void bosk_write_types(const bosk_forest *forest, uint32_t form, struct buffer *out,
                      struct buffer *notes) {
    if (form == BOSK_EXPORT_GROOT)
        put_groot(forest, out, notes);
    else if (form == BOSK_EXPORT_BEHAVIOR3)
        put_behavior3(forest, out, notes);
    else
        put_types(forest, out);
}
