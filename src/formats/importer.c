/* Adds, converts and remarks on nodes for all the importers. */
#include "formats/importer.h"

#include "base/values.h"
#include "bosk/import.h"
#include "expr/spelling.h"
#include "keys/names.h"
#include "types/parameter.h"
#include "types/registry.h"

#include <stdio.h>

void bosk_add_document(bosk_draft *draft, struct document *document) {
    struct document **link = &draft->documents;
    while (*link)
        link = &(*link)->next;
    *link = document;
}

bosk_draft_node bosk_begin_tree(struct importer *importer, const char *name,
                                struct location location) {
    importer->root = bosk_draft_add_tree(importer->draft, name);
    if (importer->root)
        draft_node(importer->draft, importer->root)->location = location;
    return importer->root;
}

/* A node that is linked twice, or a file that is called with many bindings, is written out each
 * time. */
static void check_size(struct importer *importer, bosk_draft_node node) {
    const bosk_draft *draft = importer->draft;
    if (draft->arena.total > BOSK_MAX_BLUEPRINT_SIZE || draft->reread > BOSK_MAX_BLUEPRINT_SIZE)
        bosk_break_tree(importer, node, BOSK_OVER_LIMIT,
                        "written out, the file's nodes take more than %d MiB",
                        BOSK_MAX_BLUEPRINT_SIZE >> 20);
}

static uint64_t size_of_json(const cJSON *json) {
    uint64_t size = 64 + (json->string ? strlen(json->string) : 0) +
                    (json->valuestring ? strlen(json->valuestring) : 0);
    for (const cJSON *child = json->child; child; child = child->next)
        size += size_of_json(child);
    return size;
}

void bosk_read_again(struct importer *importer, bosk_draft_node node, const cJSON *json) {
    if (importer->draft->reread <= BOSK_MAX_BLUEPRINT_SIZE)
        importer->draft->reread += size_of_json(json);
    check_size(importer, node);
}

bosk_draft_node bosk_import(struct importer *importer, bosk_draft_node parent, const char *type,
                            struct location location) {
    if (is_going_well(importer) && draft_node(importer->draft, parent)->depth == BOSK_MAX_DEPTH)
        bosk_break_tree(importer, parent, BOSK_OVER_LIMIT, "the tree is more than %d deep",
                        BOSK_MAX_DEPTH);
    check_size(importer, parent);
    bosk_draft_node node =
        is_going_well(importer) ? bosk_draft_add(importer->draft, parent, type) : 0;
    if (node) {
        draft_node(importer->draft, node)->location = location;
        draft_node(importer->draft, node)->is_imported = true;
    }
    return node;
}

bosk_draft_node bosk_become(struct importer *importer, bosk_draft_node node, const char *type) {
    if (!is_going_well(importer))
        return 0;
    struct draft_node *drafted = draft_node(importer->draft, node);
    if (!drafted->known_as)
        drafted->known_as = drafted->labels[BOSK_LABEL_TYPE];
    drafted->labels[BOSK_LABEL_TYPE] = type;
    drafted->is_built_in = true;
    return node;
}

static bosk_draft_node add_at_same_location(struct importer *importer, bosk_draft_node parent,
                                            const char *type) {
    if (!is_going_well(importer))
        return 0;
    struct location location = draft_node(importer->draft, parent)->location;
    location.field = "";
    bosk_draft_node node = bosk_import(importer, parent, type, location);
    if (node)
        draft_node(importer->draft, node)->known_as = draft_node(importer->draft, parent)->known_as;
    return node;
}

bosk_draft_node bosk_imply(struct importer *importer, bosk_draft_node parent, const char *type) {
    return bosk_become(importer, add_at_same_location(importer, parent, ""), type);
}

bosk_draft_node bosk_wrap(struct importer *importer, bosk_draft_node node, const char *type) {
    if (!is_going_well(importer))
        return 0;
    bosk_draft_node inner = add_at_same_location(
        importer, node, draft_node(importer->draft, node)->labels[BOSK_LABEL_TYPE]);
    bosk_become(importer, node, type);
    return inner;
}

void bosk_label(struct importer *importer, bosk_draft_node node, uint32_t label, const char *text) {
    if (text && *text && is_going_well(importer))
        bosk_draft_set_label(importer->draft, node, label, text);
}

void bosk_give(struct importer *importer, bosk_draft_node node, const char *param,
               bosk_value value) {
    if (value.type != BOSK_NULL && is_going_well(importer))
        bosk_draft_set(importer->draft, node, param, &value);
}

void bosk_know_param_as(struct importer *importer, bosk_draft_node node, const char *name) {
    struct draft_param *param =
        is_going_well(importer) ? draft_node(importer->draft, node)->params : NULL;
    while (param && param->next)
        param = param->next;
    if (param)
        param->known_as = name;
}

const char *bosk_unscoped_key(struct importer *importer, bosk_draft_node node, const char *name) {
    if (*name != '@' && strchr(name, '.') && !bosk_is_bare_key_name(name))
        REFUSE_TREE(importer, node,
                    "the key %s needs another name, because in Bosk \"node.\", \"board.\" and "
                    "\"forest.\" choose a blackboard",
                    QUOTE(name));
    return name;
}

void bosk_remark_on_namesake(struct importer *importer, bosk_draft_node node, const char *type) {
    const bosk_forest *forest = importer->draft->forest;
    uint32_t index = bosk_find_type(forest, type);
    if (index != BOSK_NONE && !bosk_is_host_type(forest, index) && is_going_well(importer))
        bosk_remark(importer->draft, node, "the host has no type %s, so it runs as Bosk's own",
                    QUOTE(type));
}

const bosk_type_def *bosk_host_type(const struct importer *importer, const char *name) {
    const bosk_forest *forest = importer->draft->forest;
    uint32_t index = bosk_find_type(forest, name);
    return bosk_is_host_type(forest, index) ? bosk_get_type(forest, index) : NULL;
}

const bosk_param_def *bosk_declared_param(const bosk_type_def *def, const char *name) {
    uint32_t index = def ? bosk_find_param(def->params, def->param_count, name) : BOSK_NONE;
    return index == BOSK_NONE ? NULL : &def->params[index];
}

void bosk_give_loosely(struct importer *importer, bosk_draft_node node, const bosk_type_def *def,
                       const char *param, bosk_value value) {
    const bosk_param_def *declared = bosk_declared_param(def, param);
    bosk_value_type type = declared ? declared->type : BOSK_ANY;
    bool wants_text =
        type == BOSK_STRING || type == BOSK_CHOICE || type == BOSK_KEY || type == BOSK_SIGNAL;
    if (wants_text && value.type >= BOSK_BOOLEAN && value.type <= BOSK_NUMBER)
        value = bosk_string(bosk_compose(importer, "%s", bosk_describe(&value).bytes));
    if (value.type != BOSK_STRING || value.length > 0 || type == BOSK_STRING || type == BOSK_ANY)
        bosk_give(importer, node, param, value);
}

const char *bosk_compose(struct importer *importer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = bosk_arena_take(&importer->draft->arena, size);
    if (!had_memory(importer, text != NULL))
        return "";
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

const char *bosk_key_in_script(struct importer *importer, const char *name) {
    const bosk_value key = bosk_from_key(name);
    return bosk_value_in_script(importer, 0, &key);
}

const char *bosk_value_in_script(struct importer *importer, bosk_draft_node node,
                                 const bosk_value *value) {
    if (value->type == BOSK_LIST && value->length >= BOSK_MAX_NESTING) {
        REFUSE_TREE(importer, node, "a list in an expression has fewer than %d items",
                    BOSK_MAX_NESTING);
        return "[]";
    }
    const char *text = bosk_spell_as_expression(&importer->draft->arena, value);
    return had_memory(importer, text != NULL) ? text : "";
}

PRINTF(4, 0)
static void word(struct worded_finding *worded, struct site site, uint32_t severity,
                 const char *format, va_list values) {
    bosk_word_finding(worded, site, severity, "");
    worded->finding.cause = worded->message.bytes + worded->message.length;
    bosk_append_values(&worded->message, format, values);
}

void bosk_break_tree(struct importer *importer, bosk_draft_node node, bosk_status status,
                     const char *format, ...) {
    if (!is_going_well(importer))
        return;
    struct draft_node *root = draft_node(importer->draft, importer->root);
    struct worded_finding worded;
    va_list values;
    va_start(values, format);
    word(&worded, (struct site){importer->draft, node}, BOSK_SEVERITY_ERROR, format, values);
    va_end(values);
    root->tree_error = bosk_copy_finding(&importer->draft->arena, &worded.finding);
    root->tree_status = status;
    had_memory(importer, root->tree_error != NULL);
}

void bosk_remark(bosk_draft *draft, bosk_draft_node node, const char *format, ...) {
    bosk_draft *top = top_draft(draft);
    struct findings *findings = &top->read_findings;
    const uint32_t position = findings->list.count;
    if (is_full_of(findings, BOSK_SEVERITY_NOTE))
        return;
    struct worded_finding worded;
    va_list values;
    va_start(values, format);
    word(&worded, (struct site){draft, node}, BOSK_SEVERITY_NOTE, format, values);
    va_end(values);
    if (!RESERVE(top->arena.environment, top->remarks, top->remarks.count + 1) ||
        !bosk_list_finding(findings, &worded.finding))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    else if (findings->list.count > position)
        top->remarks.items[top->remarks.count++] = findings->list.items[position].finding->message;
}

const char *bosk_draft_remark(const bosk_draft *draft, uint32_t index) {
    return draft && index < draft->remarks.count ? draft->remarks.items[index] : NULL;
}
