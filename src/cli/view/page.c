/* Writes the page's data, which page/data.js describes. */
#include "cli/view/page.h"

#include "cli/caption.h"

#include <stdlib.h>

/* Without a "<", nothing can end the element that holds the JSON. */
static void write_json_text(FILE *stream, const char *json) {
    for (; *json; json += *json == '<') {
        size_t plain = strcspn(json, "<");
        fwrite(json, 1, plain, stream);
        json += plain;
        if (*json)
            fputs("\\u003c", stream);
    }
}

/* Writes JSON, and frees it. */
static void write_json(FILE *stream, cJSON *json) {
    char *printed = need(cJSON_PrintUnformatted(json));
    write_json_text(stream, printed);
    cJSON_free(printed);
    cJSON_Delete(json);
}

static void write_text(FILE *stream, const char *member, const char *text) {
    fprintf(stream, "\"%s\":", member);
    write_json(stream, need(cJSON_CreateStringReference(text)));
    fputs(",\n", stream);
}

static void write_numbers(FILE *stream, const char *member, const int64_t *items, uint32_t count) {
    fprintf(stream, ",\n\"%s\":[", member);
    for (uint32_t i = 0; i < count; i++)
        fprintf(stream, i > 0 ? ",%lld" : "%lld", (long long)items[i]);
    fputc(']', stream);
}

static void add_text(cJSON *object, const char *member, const char *text) {
    if (*text)
        cJSON_AddItemToObjectCS(object, member, need(cJSON_CreateStringReference(text)));
}

static cJSON *caption_to_json(const struct caption *caption) {
    cJSON *object = need(cJSON_CreateObject());
    add_text(object, "type", caption->type);
    add_text(object, "kind", caption->kind);
    const bool is_named = *caption->node.name || caption->route.length == 0;
    add_text(object, "name", is_named ? caption->node.name : caption->route.bytes);
    add_text(object, "id", caption->node.id);
    add_text(object, "note", caption->node.note);
    cJSON *params = need(cJSON_AddArrayToObject(object, "params"));
    for (const struct draft_param *param = caption->params; param; param = param->next) {
        struct text value = {0};
        spell_param(&value, param);
        const char *pair[] = {param->name, value.bytes};
        cJSON_AddItemToArray(params, need(cJSON_CreateStringArray(pair, 2)));
    }
    return object;
}

static void write_types(FILE *stream, bosk_forest *forest) {
    cJSON *types = need(cJSON_CreateArray());
    const bosk_type_def *def;
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)); i++) {
        cJSON *type = need(cJSON_CreateObject());
        add_text(type, "type", spell_as_in_file(def));
        add_text(type, "about", def->description);
        if (!def->data)
            add_text(type, "builtIn", bosk_kind_name(def->kind));
        cJSON_AddItemToArray(types, type);
    }
    fputs("\"types\":", stream);
    write_json(stream, types);
    fputs(",\n", stream);
}

static void write_tree(FILE *stream, const struct run *run) {
    struct environment *environment = environment_of(run->forest);
    bosk_blueprint_info info;
    bosk_inspect_blueprint(run->forest, run->blueprint, &info);
    int64_t *captions = need(calloc(info.node_count, sizeof *captions));
    int64_t *parents = need(calloc(info.node_count, sizeof *parents));
    struct map written = {0}; /* Maps a node's origin to its first entry in `captions`. */
    struct caption caption;
    fputs("\"captions\":[", stream);
    for (uint32_t i = 0; read_caption(run, i, &caption); i++) {
        const int64_t *first = bosk_map_find(&written, (uintptr_t)caption.origin);
        parents[i] = i > 0 ? (int64_t)caption.node.parent : -1;
        captions[i] = first ? *first : written.count;
        if (first)
            continue;
        if (!bosk_map_put(environment, &written, (uintptr_t)caption.origin, &captions[i]))
            need(NULL);
        fputs(i > 0 ? ",\n" : "\n", stream);
        write_json(stream, caption_to_json(&caption));
    }
    fputc(']', stream);
    write_numbers(stream, "nodes", captions, info.node_count);
    write_numbers(stream, "parents", parents, info.node_count);
    bosk_map_free(environment, &written);
    free(captions);
    free(parents);
}

static void write_trace(FILE *stream, const struct recording *recording) {
    fputs(",\n\"trace\":{\"lines\":[", stream);
    for (uint32_t i = 0; i < recording->lines.count; i++) {
        fputs(i > 0 ? ",\n{" : "\n{", stream);
        write_json_text(stream, recording->lines.items[i].members);
    }
    fputc(']', stream);
    write_numbers(stream, "runs", recording->order.items, recording->order.count);
    write_numbers(stream, "frames", recording->frames.items, recording->frames.count);
    write_numbers(stream, "starts", recording->starts.items, recording->starts.count);
    write_numbers(stream, "agents", recording->agents.items, recording->agents.count);
    write_numbers(stream, "alike", recording->alike.items, recording->alike.count);
    fputc('}', stream);
}

/* A page gets passed round, and the folders are nobody else's business. */
static const char *file_name(const char *path) {
    return path ? path + folder_length(path) : "";
}

void write_page(FILE *stream, const void *user) {
    static const char marker[] = "\"DATA\"";
    const struct page *page = user;
    const struct options *options = page->run.stand_ins.options;
    const char *html = (const char *)PAGE_TEMPLATE;
    const char *location = need(strstr(html, marker));
    fwrite(html, 1, (size_t)(location - html), stream);
    fputs("{\n", stream);
    write_text(stream, "file", file_name(options->files[0]));
    write_text(stream, "source", file_name(options->trace ? options->trace : options->scenario));
    write_text(stream, "notice", page->notice.bytes);
    write_types(stream, page->run.forest);
    write_tree(stream, &page->run);
    if (page->recording.agents.count > 0)
        write_trace(stream, &page->recording);
    fputs("\n}", stream);
    fputs(location + strlen(marker), stream);
}
