/* The builder: makes, edits, inspects and frees drafts. */
#include "draft/draft_data.h"

#include "base/values.h"
#include "bosk/tree.h"
#include "draft/child_values.h"

static void destroy_owned(struct owned_object *owned) {
    bosk_draft_destroy((bosk_draft *)owned);
}

bosk_draft *bosk_draft_create(bosk_forest *forest) {
    struct environment *environment = environment_of(forest);
    bosk_draft *draft = bosk_refuse_on_worker(environment, "make a draft")
                            ? NULL
                            : bosk_allocate(environment, sizeof *draft);
    if (!draft)
        return NULL;
    draft->owned.destroy = destroy_owned;
    draft->forest = forest;
    draft->arena.environment = environment;
    draft->read_findings.arena = draft->findings.arena = draft->arena;
    bosk_own(environment, &draft->owned);
    return draft;
}

void bosk_draft_destroy(bosk_draft *draft) {
    if (!draft)
        return;
    struct environment *environment = draft->arena.environment;
    bosk_disown(&draft->owned);
    for (uint32_t i = 0; i < draft->imports.count; i++)
        bosk_draft_destroy(draft->imports.items[i].draft);
    bosk_release(environment, draft->imports.items);
    bosk_names_free(environment, &draft->imports_by_name[0]);
    bosk_names_free(environment, &draft->imports_by_name[1]);
    for (struct document *document = draft->documents; document; document = document->next)
        if (document->release)
            document->release(document);
    bosk_release(environment, (void *)draft->remarks.items);
    bosk_release(environment, (void *)draft->files.items);
    bosk_clear_findings(&draft->read_findings);
    bosk_clear_findings(&draft->findings);
    for (struct declaration_table *table = draft->tables; table; table = table->next)
        bosk_free_declaration_table(environment, table);
    bosk_names_free(environment, &draft->aliases);
    bosk_names_free(environment, &draft->trees);
    bosk_release(environment, draft->nodes.items);
    bosk_arena_free(&draft->arena);
    bosk_release(environment, draft);
}

static NOINLINE bool list_last_error(bosk_draft *draft) {
    struct worded_finding worded;
    bosk_word_last_error(&worded, (struct site){draft});
    return bosk_list_finding(&top_draft(draft)->read_findings, &worded.finding);
}

bosk_status bosk_draft_spoil(bosk_draft *draft, bosk_status status) {
    if (draft->status == BOSK_OK && status != BOSK_OK) {
        const bool has_memory = status != BOSK_OUT_OF_MEMORY && list_last_error(draft);
        draft->status = has_memory ? status : BOSK_OUT_OF_MEMORY;
        draft->error = draft->arena.environment->error;
    }
    return bosk_draft_status(draft);
}

bosk_status bosk_draft_status(bosk_draft *draft) {
    if (!draft)
        return BOSK_OUT_OF_MEMORY;
    if (draft->status == BOSK_OK && !draft->is_flawed)
        return BOSK_OK;
    draft->arena.environment->error = draft->error;
    return draft->status == BOSK_OK ? BOSK_BAD_FILE : draft->status;
}

bool bosk_draft_add_file(bosk_draft *draft, const char *file) {
    if (!file || !*file)
        return true;
    if (!RESERVE(draft->arena.environment, draft->files, draft->files.count + 1))
        return false;
    draft->files.items[draft->files.count++] = file;
    return true;
}

static bool is_sound(const bosk_draft *draft) {
    return draft && draft->status == BOSK_OK;
}

/* Spoils the draft because of how the builder was called. */
static void misuse(bosk_draft *draft, const char *cause) {
    bosk_draft_spoil(draft, bosk_fail(draft->arena.environment, BOSK_BAD_ARGUMENT, "%s", cause));
}

static struct draft_node *node_to_edit(bosk_draft *draft, bosk_draft_node node) {
    if (is_sound(draft) && (node == 0 || node > draft->nodes.count))
        misuse(draft, "the builder was given a node that is not in this draft");
    return is_sound(draft) ? draft_node(draft, node) : NULL;
}

/* Returns a copy of the text, or "" with the draft spoiled. */
static const char *keep_text(bosk_draft *draft, const char *text) {
    if (text && !*text)
        return "";
    size_t length = text ? strlen(text) : 0;
    if (!text || bosk_valid_utf8(text, length) != length) {
        misuse(draft, "the builder was given text that is NULL or not UTF-8");
        return "";
    }
    const char *copy = bosk_arena_bytes(&draft->arena, text, length);
    if (!copy)
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    return copy ? copy : "";
}

static bosk_draft_node append_node(bosk_draft *draft, const char *type, const char *name) {
    struct environment *environment = draft->arena.environment;
    if (draft->nodes.count == BOSK_MAX_NODES)
        bosk_draft_spoil(draft, bosk_draft_blame(draft, 0, BOSK_OVER_LIMIT,
                                                 "there are more than %d nodes", BOSK_MAX_NODES));
    else if (!RESERVE(environment, draft->nodes, draft->nodes.count + 1))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    struct draft_node node = {.labels = {keep_text(draft, type), keep_text(draft, name), "", ""},
                              .loops = BOSK_FOREVER};
    if (!is_sound(draft) || !draft->nodes.items)
        return 0;
    draft->nodes.items[draft->nodes.count] = node;
    return ++draft->nodes.count;
}

bosk_draft_node bosk_draft_add_tree(bosk_draft *draft, const char *name) {
    bosk_draft_node root = is_sound(draft) ? append_node(draft, "root", name) : 0;
    if (!root)
        return 0;
    name = draft_node(draft, root)->labels[BOSK_LABEL_NAME];
    if (bosk_names_find(&draft->trees, name) != BOSK_NONE)
        bosk_draft_spoil(draft, bosk_draft_blame(draft, 0, BOSK_BAD_FILE, "two trees are called %s",
                                                 QUOTE(name)));
    else if (!bosk_names_put(draft->arena.environment, &draft->trees, name, root))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    return is_sound(draft) ? root : 0;
}

bosk_draft_node bosk_draft_add(bosk_draft *draft, bosk_draft_node parent, const char *type) {
    const struct draft_node *checked = node_to_edit(draft, parent);
    if (checked && checked->depth == BOSK_MAX_DEPTH)
        bosk_draft_spoil(draft, bosk_draft_blame(draft, parent, BOSK_OVER_LIMIT,
                                                 "the tree is more than %d deep", BOSK_MAX_DEPTH));
    bosk_draft_node child = is_sound(draft) ? append_node(draft, type, "") : 0;
    if (!child)
        return 0;
    struct draft_node *above = draft_node(draft, parent);
    draft_node(draft, child)->parent = parent;
    draft_node(draft, child)->depth = above->depth + 1;
    if (above->last_child)
        draft_node(draft, above->last_child)->next_sibling = child;
    else
        above->first_child = child;
    above->last_child = child;
    above->child_count++;
    return child;
}

void bosk_draft_set_main(bosk_draft *draft, const char *name) {
    if (draft)
        draft->main_location = NULL;
    if (is_sound(draft))
        draft->main = keep_text(draft, name);
}

void bosk_draft_set_loops(bosk_draft *draft, bosk_draft_node root, uint32_t loops) {
    struct draft_node *node = node_to_edit(draft, root);
    if (node && (node->parent || loops == 0))
        misuse(draft, "loops belongs on a root, and is at least 1");
    else if (node)
        node->loops = loops;
}

void bosk_draft_set_label(bosk_draft *draft, bosk_draft_node node, uint32_t label,
                          const char *text) {
    struct draft_node *edited = node_to_edit(draft, node);
    if (edited && (label >= BOSK_LABEL_COUNT || (label == BOSK_LABEL_NAME && !edited->parent)))
        misuse(draft, "the builder was given an unknown label, or a new name for a root");
    else if (edited)
        edited->labels[label] = keep_text(draft, text);
}

/* Returns the node's parameter of this name, added if it has none. NULL if that spoiled the
 * draft. */
static struct draft_param *param_to_edit(bosk_draft *draft, bosk_draft_node node, const char *name,
                                         bool is_key) {
    struct draft_node *edited = node_to_edit(draft, node);
    if (!edited)
        return NULL;
    name = keep_text(draft, name);
    struct draft_param **link = &edited->params;
    uint32_t count = 0;
    for (; *link && ((*link)->is_key != is_key || strcmp((*link)->name, name) != 0); count++)
        link = &(*link)->next;
    if (count == BOSK_MAX_PARAMS)
        bosk_draft_spoil(draft, bosk_draft_blame(draft, node, BOSK_OVER_LIMIT,
                                                 "it has more than %u parameters", count));
    else if (!*link)
        *link = bosk_arena_take(&draft->arena, sizeof **link);
    if (!*link) {
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
        return NULL;
    }
    (*link)->name = name;
    (*link)->is_key = is_key;
    return *link;
}

static void keep_value(bosk_draft *draft, bosk_draft_node node, const char *name,
                       const bosk_value *value, bosk_value *kept) {
    bosk_value checked = value ? *value : bosk_null();
    if (checked.type == BOSK_FROM_KEY || checked.type == BOSK_FROM_EXPRESSION)
        checked.type = BOSK_STRING;
    const char *problem = bosk_value_problem(value ? &checked : NULL);
    if (problem || !value) {
        bosk_draft_spoil(draft, bosk_draft_blame(draft, node, BOSK_BAD_ARGUMENT,
                                                 "the value of %s: %s", QUOTE(name), problem));
        return;
    }
    *kept = *value;
    if (!bosk_keep_value(&draft->arena, kept))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
}

struct draft_param *bosk_draft_give(bosk_draft *draft, bosk_draft_node node, const char *name,
                                    const bosk_value *value, bool is_key) {
    struct draft_param *edited = param_to_edit(draft, node, name, is_key);
    if (!edited)
        return NULL;
    keep_value(draft, node, edited->name, value, &edited->value);
    edited->spot = (struct spot){0};
    return edited;
}

void bosk_draft_set(bosk_draft *draft, bosk_draft_node node, const char *param,
                    const bosk_value *value) {
    bosk_draft_give(draft, node, param, value, false);
}

void bosk_draft_pass(bosk_draft *draft, bosk_draft_node subtree, const char *key,
                     const bosk_value *value) {
    bosk_draft_give(draft, subtree, key, value, true);
}

void bosk_draft_set_child_value(bosk_draft *draft, bosk_draft_node child, const char *name,
                                const bosk_value *value) {
    struct draft_node *node = node_to_edit(draft, child);
    const struct child_value_kind *kind = name ? bosk_child_value_kind(name) : NULL;
    if (!node)
        return;
    if (!node->parent || !kind) {
        misuse(draft, "a \"weight\", a \"score\" or a \"case\" belongs on a node below a root");
        return;
    }
    node->child_value = bosk_arena_take(&draft->arena, sizeof *node->child_value);
    if (!node->child_value) {
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
        return;
    }
    node->child_value->name = kind->name;
    keep_value(draft, child, name, value, &node->child_value->value);
}

void bosk_draft_set_disabled(bosk_draft *draft, bosk_draft_node node, uint32_t disabled) {
    struct draft_node *edited = node_to_edit(draft, node);
    if (edited && !edited->parent)
        misuse(draft, "a root cannot be disabled");
    else if (edited)
        edited->is_disabled = disabled != 0;
}

struct declaration *bosk_draft_add_declaration(bosk_draft *draft, bosk_draft_node root,
                                               struct declaration_table **table,
                                               const struct declaration *declaration) {
    struct declaration *kept = bosk_arena_take(&draft->arena, sizeof *kept);
    if (kept && !*table)
        *table = bosk_make_declaration_table(draft);
    if (!kept || !*table) {
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
        return NULL;
    }
    *kept = *declaration;
    kept->name = keep_text(draft, kept->name);
    kept->note = keep_text(draft, kept->note ? kept->note : "");
    kept->choices = kept->choices && *kept->choices ? keep_text(draft, kept->choices) : NULL;
    kept->enum_name = kept->enum_name ? keep_text(draft, kept->enum_name) : NULL;
    kept->type = kept->choices ? BOSK_STRING : kept->type;
    keep_value(draft, root, kept->name, &declaration->default_value, &kept->default_value);
    if (is_sound(draft) && !bosk_add_declaration(draft->arena.environment, *table, kept))
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    return is_sound(draft) ? kept : NULL;
}

void bosk_draft_declare(bosk_draft *draft, bosk_draft_node root, const bosk_key_def *def) {
    struct draft_node *node = node_to_edit(draft, root);
    if (node && (node->parent || def->type > BOSK_LIST || def->scope > BOSK_SCOPE_AGENT ||
                 is_bound(&def->default_value)))
        misuse(draft,
               "a key is declared on a root, with a known type and scope and a plain default");
    else if (node)
        bosk_draft_add_declaration(
            draft, root, &node->declared,
            &(struct declaration){DECLARES_KEY, def->name, def->note, def->choices,
                                  .type = (uint8_t)def->type, .default_value = def->default_value,
                                  .scope = (uint8_t)def->scope, .is_required = def->required != 0,
                                  .is_output = def->output != 0});
}

void bosk_draft_declare_signal(bosk_draft *draft, bosk_draft_node root,
                               const bosk_signal_def *def) {
    struct draft_node *node = node_to_edit(draft, root);
    if (node && (node->parent || def->type > BOSK_LIST || !(def->expires >= 0)))
        misuse(draft, "a signal is declared on a root, with a known type and no negative time");
    else if (node)
        bosk_draft_add_declaration(draft, root, &node->declared,
                                   &(struct declaration){DECLARES_SIGNAL, def->name, def->note,
                                                         def->choices, .type = (uint8_t)def->type,
                                                         .expires = def->expires,
                                                         .keeps_latest = def->keeps_latest != 0});
}

void bosk_draft_require_declarations(bosk_draft *draft, bosk_draft_node root) {
    struct draft_node *node = node_to_edit(draft, root);
    if (node && node->parent)
        misuse(draft, "declarations are required of a whole tree, by its root");
    else if (node)
        node->is_strict = true;
}

uint32_t bosk_draft_inspect(const bosk_draft *draft, bosk_draft_node node,
                            bosk_draft_node_info *info) {
    if (!draft || node == 0 || node > draft->nodes.count)
        return 0;
    const struct draft_node *found = draft_node(draft, node);
    memcpy((void *)info->labels, (const void *)found->labels, sizeof info->labels);
    info->parent = found->parent;
    info->first_child = found->first_child;
    info->next_sibling = found->next_sibling;
    info->child_count = found->child_count;
    info->disabled = found->is_disabled;
    return 1;
}

static bosk_status ask_for_main(const bosk_draft *draft) {
    if (draft->trees.count == 0)
        return bosk_draft_blame(draft, 0, BOSK_BAD_FILE, "there is no tree");
    return bosk_draft_blame(draft, 0, BOSK_BAD_FILE,
                            "there are %u trees and none is the main one; ask for one by name, "
                            "such as %s",
                            draft->trees.count,
                            QUOTE(draft_node(draft, 1)->labels[BOSK_LABEL_NAME]));
}

uint32_t bosk_draft_root_named(const bosk_draft *draft, const char *name) {
    uint32_t root = bosk_names_find(&draft->aliases, name);
    return root != BOSK_NONE ? root : bosk_names_find(&draft->trees, name);
}

bosk_status bosk_draft_find_tree(const bosk_draft *draft, const char *name, bosk_draft_node *root) {
    struct suggestion suggestion = {.wanted = name ? name : draft->main};
    if (!suggestion.wanted) {
        *root = 1;
        return draft->trees.count == 1 ? BOSK_OK : ask_for_main(draft);
    }
    *root = bosk_draft_root_named(draft, suggestion.wanted);
    if (*root != BOSK_NONE)
        return BOSK_OK;
    bosk_consider_all(&suggestion, &draft->trees);
    const char *location = draft->main_location ? draft->main_location : "main: ";
    return bosk_draft_blame(draft, 0, BOSK_BAD_FILE, "%sthere is no tree called %s%s",
                            name ? "" : location, QUOTE(suggestion.wanted), suggestion.phrase);
}
