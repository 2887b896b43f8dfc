/* Imports Behavior3's trees and projects: see docs/behavior3.md. */
#include "base/parse.h"
#include "base/values.h"
#include "formats/buffer.h"
#include "formats/importer.h"
#include "types/parameter.h"

#include <math.h>

/* One node in a tree's table of nodes. */
struct entry {
    const cJSON *json;
    bool is_reached;
    bool is_open; /* The importer is inside the node, so a link to it is a cycle. */
};

struct reader {
    struct importer importer;
    struct names ids;    /* Maps each tree's id to its position in the file. */
    struct names titles; /* Maps each title to 1 if one tree has it, and to 2 if more do. */
    struct names keys;   /* Maps each key of the present tree's nodes to its entry. */
    ARRAY(struct entry) entries;
};

/* One of Behavior3's built-in nodes, while it is being converted. */
struct job {
    struct importer *importer;
    bosk_draft_node node;
    const struct built_in *type;
    bosk_value property;
};

struct built_in {
    const char *name;
    const char *becomes;
    bosk_kind kind;
    const char *property;
    void (*finish)(struct job *job);
    const char *if_empty; /* The type that a composite without children becomes. */
};

static double number_or(const struct job *job, double fallback) {
    bosk_value value = job->property;
    if (value.type == BOSK_NULL)
        return fallback;
    if (bosk_convert(&value, BOSK_NUMBER) && isfinite(value.number))
        return value.number;
    REFUSE_TREE(job->importer, job->node,
                "property %s must be a number, not %s; a host whose %s differs from the built-in "
                "one must register its own",
                QUOTE(job->type->property), bosk_describe(&job->property).bytes, job->type->name);
    return fallback;
}

static int64_t count_or(const struct job *job, double fallback) {
    return (int64_t)fmax(-1, fmin(number_or(job, fallback), 0x1p62));
}

static void finish_reactive(struct job *job) {
    give_text(job->importer, job->node, "interrupt", "after");
}

static void finish_loop(struct job *job) {
    int64_t times = count_or(job, -1);
    bool is_repeater = strcmp(job->type->name, "Repeater") == 0;
    if (times == 0 && !is_repeater) {
        bosk_imply(job->importer, bosk_become(job->importer, job->node, "sequence"), "error");
        return;
    }
    bosk_give(job->importer, job->node, "times", times < 0 ? bosk_null() : bosk_integer(times));
    give_text(job->importer, job->node, "pace", "same_frame");
    give_text(job->importer, job->node, "ignore", is_repeater ? "failure" : NULL);
}

static void finish_limiter(struct job *job) {
    int64_t times = count_or(job, 1);
    if (times < 1)
        REFUSE_TREE(job->importer, job->node, "property \"maxLoop\" must be 1 or more");
    bosk_give(job->importer, job->node, "times", bosk_integer(times));
}

static void finish_max_time(struct job *job) {
    double milliseconds = number_or(job, 0);
    if (milliseconds <= 0)
        REFUSE_TREE(job->importer, job->node, "property \"maxTime\" must be more than 0");
    bosk_give(job->importer, job->node, "seconds", bosk_number(milliseconds / 1000));
    give_flag(job->importer, job->node, "late", true);
}

static void finish_wait(struct job *job) {
    double milliseconds = number_or(job, 0);
    bosk_give(job->importer, job->node, "seconds", bosk_number(fmax(0, milliseconds) / 1000));
    give_flag(job->importer, job->node, "past", milliseconds >= 0);
}

static void finish_log(struct job *job) {
    bosk_give(job->importer, job->node, "message", job->property);
    if (job->property.type == BOSK_NULL && bosk_become(job->importer, job->node, "succeed"))
        bosk_remark(job->importer->draft, job->node, "it has no \"info\", so it only succeeds");
}

static const struct built_in BUILT_INS[] = {
    {"Sequence", "reactive_sequence", BOSK_COMPOSITE, NULL, finish_reactive, "succeed"},
    {"Priority", "reactive_selector", BOSK_COMPOSITE, NULL, finish_reactive, "fail"},
    {"MemSequence", "sequence", BOSK_COMPOSITE, .if_empty = "succeed"},
    {"MemPriority", "selector", BOSK_COMPOSITE, .if_empty = "fail"},
    {"Inverter", "inverter", BOSK_DECORATOR},
    {"Repeater", "repeat", BOSK_DECORATOR, "maxLoop", finish_loop},
    {"RepeatUntilSuccess", "retry", BOSK_DECORATOR, "maxLoop", finish_loop},
    {"RepeatUntilFailure", "repeat", BOSK_DECORATOR, "maxLoop", finish_loop},
    {"RepeaterUntilSuccess", "retry", BOSK_DECORATOR, "maxLoop", finish_loop},
    {"RepeaterUntilFailure", "repeat", BOSK_DECORATOR, "maxLoop", finish_loop},
    {"Limiter", "limit", BOSK_DECORATOR, "maxLoop", finish_limiter},
    {"MaxTime", "timeout", BOSK_DECORATOR, "maxTime", finish_max_time},
    {"Wait", "wait", BOSK_ACTION, "milliseconds", finish_wait},
    {"Succeeder", "succeed", BOSK_ACTION},
    {"Failer", "fail", BOSK_ACTION},
    {"Runner", "run_forever", BOSK_ACTION},
    {"Error", "error", BOSK_ACTION},
    {"Log", "log", BOSK_ACTION, "info", finish_log},
};

static const struct built_in *find_built_in(const char *name) {
    for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++)
        if (strcmp(BUILT_INS[i].name, name) == 0)
            return &BUILT_INS[i];
    return NULL;
}

static const cJSON *first_property(const cJSON *json) {
    const cJSON *properties = json_member(json, "properties");
    return properties && cJSON_IsObject(properties) ? properties->child : NULL;
}

/* Bosk has no value for an object, so one is handed on as its JSON text. */
static bosk_value property_value(struct importer *importer, const cJSON *json, uint32_t depth) {
    if (!cJSON_IsObject(json) && !cJSON_IsArray(json))
        return bosk_json_scalar(json);
    if (cJSON_IsObject(json) || depth == BOSK_MAX_VALUE_DEPTH) {
        struct buffer printed = {importer->draft->arena.environment};
        bosk_put_parsed_json(&printed, json);
        const char *text = had_memory(importer, !printed.failed)
                               ? bosk_compose(importer, "%s", printed.text.items)
                               : "";
        bosk_release(printed.environment, printed.text.items);
        return bosk_string(text);
    }
    bosk_value *items =
        bosk_arena_take(&importer->draft->arena, (size_t)cJSON_GetArraySize(json) * sizeof *items);
    uint32_t count = 0;
    had_memory(importer, items != NULL);
    for (const cJSON *item = json->child; item && items; item = item->next)
        items[count++] = property_value(importer, item, depth + 1);
    return bosk_list(items, count);
}

/* Remarks on the properties that have no effect. `type` is NULL for what has no use for any
 * property. */
static void pass_over_properties(struct importer *importer, bosk_draft_node node, const cJSON *json,
                                 const struct built_in *type) {
    const char *used = type ? type->property : NULL;
    /* A loop is whole without its property: it has no limit. */
    bool lacks_own =
        used && type->finish != finish_loop && !json_member(json_member(json, "properties"), used);
    for (const cJSON *property = first_property(json); property && is_going_well(importer);
         property = property->next) {
        if (used && strcmp(property->string, used) == 0)
            continue;
        if (lacks_own)
            REFUSE_TREE(importer, node,
                        "it has the property %s in place of %s; a host whose %s differs from the "
                        "built-in one must register its own",
                        QUOTE(property->string), QUOTE(used), json_text(json, "name"));
        else
            bosk_remark(importer->draft, node, "property %s has no effect",
                        QUOTE(property->string));
    }
}

static void make_built_in(struct importer *importer, bosk_draft_node node, const cJSON *json,
                          const struct built_in *type) {
    const cJSON *property =
        type->property ? json_member(json_member(json, "properties"), type->property) : NULL;
    struct job job = {importer, node, type, property_value(importer, property, 0)};
    pass_over_properties(importer, node, json, type);
    bosk_become(importer, node, type->becomes);
    if (type->finish)
        type->finish(&job);
}

/* Respells a list as people type it, such as "1, 2", "(1, 2)" or "[1, 2]", as an XML port has it.
 */
static bosk_value respell_list(struct importer *importer, const char *typed) {
    typed += strspn(typed, " ");
    if (*typed == '[')
        return bosk_string(bosk_compose(importer, "json:%s", typed));
    size_t length = strlen(typed);
    const bool is_enclosed = *typed == '(' && typed[length - 1] == ')';
    length -= is_enclosed ? 2 : 0;
    char *text = bosk_arena_bytes(&importer->draft->arena, typed + is_enclosed, length);
    if (!had_memory(importer, text != NULL) || !text)
        return bosk_null();
    uint32_t kept = 0;
    for (size_t i = 0; i <= length; i++) {
        const char letter = text[i];
        while (strchr(",;", letter) && kept > 0 && text[kept - 1] == ' ')
            kept--;
        if (letter != ' ' || (kept > 0 && text[kept - 1] != ';'))
            text[kept++] = (char)(letter == ',' ? ';' : letter);
    }
    return bosk_string(text);
}

/* The editor holds only numbers and text, and leaves a property empty that nobody has filled in. */
static bosk_value fit_property(struct importer *importer, const bosk_param_def *param,
                               bosk_value value) {
    if (value.type == BOSK_STRING && value.length == 0 && param->flags & BOSK_OPTIONAL)
        return bosk_null();
    if (param->type != BOSK_LIST && param->type != BOSK_VECTOR)
        return value;
    bosk_value list = value.type == BOSK_STRING ? respell_list(importer, value.string) : value;
    const bosk_status status =
        bosk_parse_value(&importer->draft->arena, &list, (struct parsed_type){param->type});
    had_memory(importer, status != BOSK_OUT_OF_MEMORY);
    return status == BOSK_OK ? list : value;
}

/* Gives its parameters to a node of the host's, or of one of Bosk's own types. */
static void give_properties(struct importer *importer, bosk_draft_node node, const cJSON *json) {
    const bosk_forest *forest = importer->draft->forest;
    const bosk_type_def *def =
        bosk_get_type(forest, bosk_find_type(forest, json_text(json, "name")));
    for (const cJSON *property = first_property(json); property; property = property->next) {
        const bosk_param_def *param = bosk_declared_param(def, property->string);
        const bosk_value value = property_value(importer, property, 0);
        if (value.type == BOSK_STRING && value.length == 0 && needs_more_than_empty_text(param))
            REFUSE_TREE(importer, node, "property %s is empty", QUOTE(property->string));
        bosk_give_loosely(importer, node, def, property->string,
                          param ? fit_property(importer, param, value) : value);
    }
}

/* The editor shows a property's value in place of its <name>. */
static void read_title(struct importer *importer, bosk_draft_node node, const cJSON *json) {
    const char *title = json_text(json, "title");
    if (strcmp(title, json_text(json, "name")) == 0)
        return;
    struct buffer shown = {importer->draft->arena.environment};
    for (const char *open; (open = strchr(title, '<')) && shown.text.count < BOSK_MAX_EXPRESSION;) {
        size_t length = strcspn(open + 1, "<>");
        struct text part = {0};
        bosk_append(&part, "%.*s", (int)length, open + 1);
        const cJSON *property = open[length + 1] == '>'
                                    ? json_member(json_member(json, "properties"), part.bytes)
                                    : NULL;
        const char *end = property ? open : open + 1;
        bosk_put_bytes(&shown, title, (size_t)(end - title));
        title = property ? open + length + 2 : end;
        if (!property)
            continue;
        const bosk_value value = property_value(importer, property, 0);
        part = (struct text){0};
        bosk_spell(&part, &value);
        bosk_put(&shown, part.bytes);
    }
    bosk_put(&shown, title);
    if (had_memory(importer, !shown.failed))
        bosk_label(importer, node, BOSK_LABEL_NAME, shown.text.items);
    bosk_release(shown.environment, shown.text.items);
}

static bool looks_like_id(const char *name) {
    return strlen(name) == 36 && strspn(name, "0123456789abcdefABCDEF-") == 36 && name[8] == '-';
}

static bool is_reference(const struct reader *reader, const cJSON *json) {
    const char *name = json_text(json, "name");
    return strcmp(json_text(json, "category"), "tree") == 0 ||
           bosk_names_find(&reader->ids, name) != BOSK_NONE ||
           (looks_like_id(name) && !bosk_host_type(&reader->importer, name));
}

static void read_node(struct reader *reader, bosk_draft_node parent, const cJSON *link);

static void read_links(struct reader *reader, bosk_draft_node node, const cJSON *json,
                       bosk_kind kind) {
    const cJSON *child = json_member(json, "child");
    const cJSON *children = json_member(json, "children");
    if (children && !cJSON_IsArray(children))
        REFUSE_TREE(&reader->importer, node, "\"children\" must be a list, not %s",
                    bosk_json_kind(children));
    if (!is_going_well(&reader->importer))
        return;
    const cJSON *first = children ? children->child : NULL;
    if ((first && kind != BOSK_COMPOSITE) || (child && kind != BOSK_DECORATOR))
        bosk_remark(reader->importer.draft, node,
                    "its type takes no %s, so that link has no effect",
                    child && kind != BOSK_DECORATOR ? "\"child\"" : "\"children\"");
    if (child && kind == BOSK_DECORATOR)
        read_node(reader, node, child);
    for (const cJSON *link = first; link && kind == BOSK_COMPOSITE; link = link->next)
        read_node(reader, node, link);
}

static bool has_children(const cJSON *json) {
    const cJSON *children = json_member(json, "children");
    return children && (children->child || !cJSON_IsArray(children));
}

/* Gives a node its type and parameters, and returns the kind that it has in Behavior3. */
static bosk_kind read_type(struct reader *reader, bosk_draft_node node, const cJSON *json) {
    struct importer *importer = &reader->importer;
    const char *name = json_text(json, "name");
    if (is_reference(reader, json)) {
        pass_over_properties(importer, node, json, NULL);
        give_text(importer, bosk_become(importer, node, "subtree"), "tree", name);
        give_flag(importer, node, "share", true);
        return BOSK_ACTION;
    }
    const bosk_type_def *def = bosk_host_type(importer, name);
    const struct built_in *type = def ? NULL : find_built_in(name);
    bosk_kind kind = def                          ? def->kind
                     : type                       ? type->kind
                     : has_children(json)         ? BOSK_COMPOSITE
                     : json_member(json, "child") ? BOSK_DECORATOR
                                                  : BOSK_ACTION;
    if (kind == BOSK_DECORATOR && !json_member(json, "child")) {
        bosk_remark(importer->draft, node, "the decorator has no child, so it gives error");
        bosk_become(importer, node, "error");
    } else if (type && type->if_empty && !has_children(json)) {
        bosk_become(importer, node, type->if_empty);
    } else if (type) {
        make_built_in(importer, node, json, type);
    } else {
        bosk_remark_on_namesake(importer, node, name);
        give_properties(importer, node, json);
    }
    return kind;
}

static struct entry *follow(struct reader *reader, bosk_draft_node parent, const cJSON *link) {
    struct importer *importer = &reader->importer;
    const bosk_value value = bosk_json_scalar(link);
    const char *key = cJSON_IsString(link)
                          ? link->valuestring
                          : bosk_compose(importer, "%s", bosk_describe(&value).bytes);
    uint32_t index = bosk_names_find(&reader->keys, key);
    if (index == BOSK_NONE)
        REFUSE_TREE(importer, parent, "it links to %s, which is not among the tree's \"nodes\"",
                    QUOTE(key));
    else if (reader->entries.items[index].is_open)
        REFUSE_TREE(importer, parent,
                    "it links to %s, which is above it, so the nodes form a cycle", QUOTE(key));
    return is_going_well(importer) ? &reader->entries.items[index] : NULL;
}

static void read_node(struct reader *reader, bosk_draft_node parent, const cJSON *link) {
    struct importer *importer = &reader->importer;
    struct entry *entry = is_going_well(importer) ? follow(reader, parent, link) : NULL;
    if (!entry)
        return;
    const cJSON *json = entry->json;
    const struct location location = {importer->draft->file,
                                      .key = bosk_compose(importer, "%s", json->string),
                                      .spot = json_name_spot(json)};
    bosk_draft_node node = bosk_import(importer, parent, json_text(json, "name"), location);
    if (!*json_text(json, "name"))
        REFUSE_TREE(importer, node, "the node has no \"name\", which is its type");
    if (entry->is_reached)
        bosk_read_again(importer, node, json);
    if (!is_going_well(importer))
        return;
    bosk_kind kind = read_type(reader, node, json);
    read_title(importer, node, json);
    bosk_label(importer, node, BOSK_LABEL_ID, entry->is_reached ? NULL : location.key);
    bosk_label(importer, node, BOSK_LABEL_NOTE, json_text(json, "description"));
    entry->is_reached = entry->is_open = true;
    read_links(reader, node, json, kind);
    entry->is_open = false;
}

static void list_entries(struct reader *reader, const cJSON *nodes) {
    struct importer *importer = &reader->importer;
    struct environment *environment = importer->draft->arena.environment;
    bosk_names_free(environment, &reader->keys);
    reader->entries.count = 0;
    if (nodes && !cJSON_IsObject(nodes))
        REFUSE_TREE(importer, importer->root, "\"nodes\" must be an object, not %s",
                    bosk_json_kind(nodes));
    for (const cJSON *json = nodes ? nodes->child : NULL; json && is_going_well(importer);
         json = json->next) {
        if (bosk_names_find(&reader->keys, json->string) != BOSK_NONE)
            REFUSE_TREE(importer, importer->root, "two nodes have the key %s", QUOTE(json->string));
        else if (had_memory(importer,
                            RESERVE(environment, reader->entries, reader->entries.count + 1) &&
                                bosk_names_put(environment, &reader->keys, json->string,
                                               reader->entries.count)))
            reader->entries.items[reader->entries.count++] = (struct entry){json};
    }
}

static void remark_on_unconnected(const struct reader *reader) {
    const struct entry *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = reader->entries.count; i-- > 0;) {
        if (!reader->entries.items[i].is_reached) {
            first = &reader->entries.items[i];
            count++;
        }
    }
    if (first && is_going_well(&reader->importer))
        bosk_remark(reader->importer.draft, reader->importer.root,
                    "%u %s not connected to the root, such as %s at nodes[%s]", count,
                    plural(count, "node is", "nodes are"), QUOTE(json_text(first->json, "name")),
                    QUOTE(first->json->string));
}

/* A tree is known by its title, with its id if another has that title too. */
static const char *name_of_tree(struct reader *reader, const cJSON *tree, uint32_t position) {
    const char *title = json_text(tree, "title");
    const char *id = json_text(tree, "id");
    if (*title && bosk_names_find(&reader->titles, title) == 1)
        return title;
    if (!*id || bosk_names_find(&reader->ids, id) != position)
        id = bosk_compose(&reader->importer, "tree %u", position + 1);
    return *title ? bosk_compose(&reader->importer, "%s (%s)", title, id) : id;
}

static void read_tree(struct reader *reader, const cJSON *tree, uint32_t position,
                      const char *field) {
    struct importer *importer = &reader->importer;
    bosk_draft *draft = importer->draft;
    const char *id = bosk_compose(importer, "%s", json_text(tree, "id"));
    bosk_draft_node root = bosk_begin_tree(
        importer, name_of_tree(reader, tree, position),
        (struct location){draft->file, field, BOSK_NONE, .spot = json_name_spot(tree)});
    if (!root)
        return;
    if (*id && bosk_names_find(&reader->ids, id) != position)
        REFUSE_TREE(importer, root, "an earlier tree has the id %s too", QUOTE(id));
    else if (*id)
        had_memory(importer, bosk_names_put(draft->arena.environment, &draft->aliases, id, root));
    bosk_label(importer, root, BOSK_LABEL_NOTE, json_text(tree, "description"));
    pass_over_properties(importer, root, tree, NULL);
    list_entries(reader, json_member(tree, "nodes"));
    const cJSON *link = json_member(tree, "root");
    if (!link)
        REFUSE_TREE(importer, root, "no node is connected to its root");
    else if (!draft->main)
        draft->main = draft_node(draft, root)->labels[BOSK_LABEL_NAME];
    read_node(reader, root, link);
    remark_on_unconnected(reader);
}

static void note_names(struct reader *reader, const cJSON *tree, uint32_t position) {
    struct environment *environment = reader->importer.draft->arena.environment;
    const char *id = json_text(tree, "id");
    const char *title = json_text(tree, "title");
    bool is_first = bosk_names_find(&reader->titles, title) == BOSK_NONE;
    had_memory(&reader->importer,
               bosk_names_put(environment, &reader->titles, title, is_first ? 1 : 2));
    if (*id && bosk_names_find(&reader->ids, id) == BOSK_NONE)
        had_memory(&reader->importer, bosk_names_put(environment, &reader->ids, id, position));
}

static const cJSON *project_in(const cJSON *document) {
    const cJSON *data = json_member(document, "data");
    return data && !json_member(document, "nodes") ? data : document;
}

bool bosk_is_behavior3(const cJSON *document) {
    const cJSON *project = project_in(document);
    return json_member(project, "nodes") || cJSON_IsArray(json_member(project, "trees"));
}

void bosk_read_behavior3(bosk_draft *draft, const cJSON *document) {
    struct reader reader = {{draft}};
    const cJSON *project = project_in(document);
    const cJSON *trees = json_member(project, "nodes") ? NULL : json_member(project, "trees");
    const cJSON *first = trees ? trees->child : project;
    if (trees && *json_text(document, "description"))
        draft->note = bosk_compose(&reader.importer, "%s", json_text(document, "description"));
    uint32_t position = 0;
    for (const cJSON *tree = first; tree; tree = trees ? tree->next : NULL)
        note_names(&reader, tree, position++);
    position = 0;
    for (const cJSON *tree = first; tree && draft->status == BOSK_OK;
         tree = trees ? tree->next : NULL, position++)
        read_tree(&reader, tree, position,
                  trees ? bosk_compose(&reader.importer, "%strees[%u]",
                                       project == document ? "" : "data.", position)
                        : "root");
    bosk_names_free(draft->arena.environment, &reader.ids);
    bosk_names_free(draft->arena.environment, &reader.titles);
    bosk_names_free(draft->arena.environment, &reader.keys);
    bosk_release(draft->arena.environment, reader.entries.items);
}
