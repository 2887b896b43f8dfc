/* Describes node types and their parameters as JSON. */
#include "formats/type_json.h"

#include "keys/enums.h"

const char *const bosk_param_flag_words[] = {"required", "optional", "not_negative",
                                             "output",   "watched",  "queued",
                                             "fixed",    "at_start", NULL};

void bosk_json_add(cJSON **parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObjectCS(*parent, key, item) : cJSON_AddItemToArray(*parent, item))
        return;
    cJSON_Delete(item);
    cJSON_Delete(*parent);
    *parent = NULL;
}

static bosk_value choice_at(const char *choices, int64_t position) {
    for (bosk_value word; next_member(&choices, &word); position--)
        if (position <= 0)
            return word;
    return bosk_null();
}

static cJSON *word_to_json(bosk_value word) {
    struct text text = {0};
    bosk_append(&text, "%.*s", (int)word.length, word.string);
    return cJSON_CreateString(text.bytes);
}

bosk_value bosk_default_of(const bosk_param_def *param) {
    const bosk_value *value = &param->default_value;
    if (param->flags & BOSK_REQUIRED || value->type == BOSK_NULL)
        return bosk_null();
    return param->type == BOSK_CHOICE ? choice_at(param->choices, value->integer) : *value;
}

cJSON *bosk_default_to_json(const bosk_param_def *param) {
    const bosk_value value = bosk_default_of(param);
    return param->type == BOSK_CHOICE && value.type == BOSK_STRING ? word_to_json(value)
                                                                   : bosk_value_to_json(&value);
}

cJSON *bosk_choices_to_json(const bosk_param_def *param) {
    cJSON *list = cJSON_CreateArray();
    const char *rest = param->choices;
    for (bosk_value word; next_member(&rest, &word);)
        bosk_json_add(&list, NULL, word_to_json(word));
    return list;
}

static cJSON *param_to_json(const bosk_param_def *param) {
    cJSON *json = cJSON_CreateObject();
    bosk_json_add(&json, "name", cJSON_CreateString(param->name));
    bosk_json_add(&json, "type", cJSON_CreateString(bosk_param_type_name(param->type)));
    bosk_json_add(&json, "description", cJSON_CreateString(param->description));
    for (uint32_t bit = 0; bosk_param_flag_words[bit]; bit++)
        if (param->flags >> bit & 1 || 1U << bit == BOSK_REQUIRED)
            bosk_json_add(&json, bosk_param_flag_words[bit],
                          cJSON_CreateBool((param->flags >> bit & 1) != 0));
    if (bosk_default_of(param).type != BOSK_NULL)
        bosk_json_add(&json, "default", bosk_default_to_json(param));
    if (param->holds)
        bosk_json_add(&json, "holds", cJSON_CreateString(bosk_value_type_name(param->holds)));
    if (param->type == BOSK_CHOICE)
        bosk_json_add(&json, "choices", bosk_choices_to_json(param));
    return json;
}

cJSON *bosk_description_to_json(const bosk_type_def *def) {
    if (!is_for_importers(def))
        return cJSON_CreateString(def->description);
    struct text text = {0};
    bosk_append(&text, FOR_IMPORTERS_NOTE " %s", def->description);
    return cJSON_CreateString(text.bytes);
}

cJSON *bosk_type_to_json(const bosk_type_def *def) {
    cJSON *json = cJSON_CreateObject();
    cJSON *params = cJSON_CreateArray();
    bosk_json_add(&json, "name", cJSON_CreateString(def->name));
    bosk_json_add(&json, "kind", cJSON_CreateString(bosk_kind_name(def->kind)));
    bosk_json_add(&json, "description", cJSON_CreateString(def->description));
    bosk_json_add(&json, "min_children",
                  bosk_value_to_json((const bosk_value[]){bosk_integer(def->min_children)}));
    bosk_json_add(&json, "max_children",
                  bosk_value_to_json((const bosk_value[]){bosk_integer(def->max_children)}));
    if (def->flags & BOSK_ANY_PARAMS)
        bosk_json_add(&json, "any_params", cJSON_CreateTrue());
    if (is_for_importers(def))
        bosk_json_add(&json, "for_importers", cJSON_CreateTrue());
    for (uint32_t i = 0; i < def->param_count; i++)
        bosk_json_add(&params, NULL, param_to_json(&def->params[i]));
    bosk_json_add(&json, "params", params);
    return json;
}

cJSON *bosk_property_to_json(const bosk_property_def *def) {
    cJSON *json = cJSON_CreateObject();
    bosk_json_add(&json, "name", cJSON_CreateString(def->name));
    bosk_json_add(&json, "type", cJSON_CreateString(bosk_param_type_name(def->type)));
    bosk_json_add(&json, "description", cJSON_CreateString(def->description));
    if (def->choices)
        bosk_json_add(&json, "choices",
                      bosk_choices_to_json(&(bosk_param_def){.choices = def->choices}));
    return json;
}
