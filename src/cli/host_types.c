/* Reads what bosk_export_types() wrote of a host's types, so that files can be checked against
 * them. */
#include "cli/stand_in.h"
#include "formats/file.h"

/* Returns the number that `spell` gives this word for, up to `last`; or BOSK_NONE. */
static uint32_t find_word(const char *word, const char *(*spell)(uint32_t), uint32_t last) {
    for (uint32_t i = 0; i <= last; i++)
        if (strcmp(word, spell(i)) == 0)
            return i;
    return BOSK_NONE;
}

static const char *read_choices(struct arena *arena, const cJSON *list) {
    size_t size = 1;
    for (const cJSON *word = list ? list->child : NULL; word && cJSON_IsString(word);
         word = word->next)
        size += strlen(word->valuestring) + 1;
    char *choices = need(bosk_arena_take(arena, size));
    size_t length = 0;
    for (const cJSON *word = list ? list->child : NULL; word && cJSON_IsString(word);
         word = word->next)
        length += (size_t)snprintf(choices + length, size - length, "%s%s", length ? "|" : "",
                                   word->valuestring);
    return choices;
}

static bool read_param(struct arena *arena, const cJSON *json, bosk_param_def *param,
                       struct text *problem) {
    const cJSON *fallback = json_member(json, "default");
    param->name = json_text(json, "name");
    param->description = json_text(json, "description");
    param->choices = read_choices(arena, json_member(json, "choices"));
    param->type = find_word(json_text(json, "type"), bosk_param_type_name, BOSK_EXPRESSION);
    if (json_member(json, "holds"))
        param->holds = find_word(json_text(json, "holds"), bosk_param_type_name, BOSK_LIST);
    for (uint32_t bit = 0; bosk_param_flag_words[bit]; bit++)
        param->flags |= (uint32_t)cJSON_IsTrue(json_member(json, bosk_param_flag_words[bit]))
                        << bit;
    return !fallback || bosk_json_value(arena, fallback, false, &param->default_value, problem);
}

static bosk_status read_type(struct stand_ins *stand_ins, const cJSON *json) {
    struct environment *environment = environment_of(stand_ins->forest);
    const cJSON *list = json_member(json, "params");
    bosk_param_def *params =
        need(bosk_arena_take(&stand_ins->arena, (size_t)cJSON_GetArraySize(list) * sizeof *params));
    bosk_type_def def = {json_text(json, "name"), json_text(json, "description")};
    def.kind = find_word(json_text(json, "kind"), bosk_kind_name, BOSK_SCORER);
    def.flags = cJSON_IsTrue(json_member(json, "any_params")) ? BOSK_ANY_PARAMS : 0;
    if (cJSON_IsTrue(json_member(json, "for_importers")))
        def.flags |= BOSK_FOR_IMPORTERS;
    if (def.kind == BOSK_NONE)
        return bosk_fail(environment, BOSK_BAD_FILE, "type %s: %s is not a kind", QUOTE(def.name),
                         QUOTE(json_text(json, "kind")));
    int64_t counts[2] = {0, 0};
    bosk_json_integer(json_member(json, "min_children"), 0, BOSK_MAX_CHILDREN, &counts[0]);
    bosk_json_integer(json_member(json, "max_children"), 0, BOSK_MAX_CHILDREN, &counts[1]);
    def.min_children = (uint32_t)counts[0];
    def.max_children = (uint32_t)counts[1];
    for (const cJSON *param = list ? list->child : NULL; param; param = param->next) {
        struct text problem = {0};
        if (def.kind == BOSK_ACTION && strcmp(json_text(param, "name"), "policy") == 0)
            continue; /* Registering adds `policy` again. */
        if (!read_param(&stand_ins->arena, param, &params[def.param_count++], &problem))
            return bosk_fail(environment, BOSK_BAD_FILE, "type %s: parameter %s: %s",
                             QUOTE(def.name), QUOTE(json_text(param, "name")), problem.bytes);
    }
    def.params = def.param_count > 0 ? params : NULL;
    return add_host_type(stand_ins, &def);
}

static bosk_status read_property(struct stand_ins *stand_ins, const cJSON *json) {
    const bosk_property_def def = {
        json_text(json, "name"), .description = json_text(json, "description"),
        .choices = read_choices(&stand_ins->arena, json_member(json, "choices")),
        .type = find_word(json_text(json, "type"), bosk_param_type_name, BOSK_LIST)};
    return add_property(stand_ins, def, NULL);
}

static bosk_status read_each(struct stand_ins *stand_ins, const char *path, const cJSON *list,
                             bosk_status (*read)(struct stand_ins *, const cJSON *)) {
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (read(stand_ins, item) != BOSK_OK)
            return bosk_fail(environment_of(stand_ins->forest), BOSK_BAD_FILE, "%s: %s", path,
                             bosk_last_error(stand_ins->forest));
    return BOSK_OK;
}

bosk_status read_host_types(struct stand_ins *stand_ins, const char *path) {
    struct environment *environment = environment_of(stand_ins->forest);
    file_contents contents;
    cJSON *document = NULL;
    bosk_status status = bosk_read_file(environment, path, &contents);
    if (status == BOSK_OK)
        status = bosk_json_parse(environment, contents.items, contents.count, path, &document);
    const cJSON *types = json_member(document, "types");
    if (status == BOSK_OK && (!json_member(document, "bosk_types") || !cJSON_IsArray(types)))
        status = bosk_fail(
            environment, BOSK_BAD_FILE,
            "%s: this is not a file of types, as bosk_export_types() writes with BOSK_EXPORT_TYPES",
            path);
    if (status == BOSK_OK)
        status = read_each(stand_ins, path, types, read_type);
    if (status == BOSK_OK)
        status = read_each(stand_ins, path, json_member(document, "properties"), read_property);
    cJSON_Delete(document);
    bosk_release(environment, contents.items);
    return status;
}
