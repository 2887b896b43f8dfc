/* Gathers a BehaviorTree.CPP file with its includes, tells its version, and makes its trees. */
#include "formats/btcpp/btcpp.h"
#include "keys/names.h"

enum {
    MOST_INCLUDE_DEPTH = 64
};

struct xml_file {
    struct document document;
    struct arena arena; /* The arena holds the elements. */
    const struct element *root;
    const char *path;
    bool is_on_disk;
};

static bosk_status translate(struct document *document, bosk_draft *draft);

PRINTF(5, 6)
static NOINLINE bosk_status refuse(const bosk_draft *draft, const char *path,
                                   const struct element *element, bosk_status status,
                                   const char *format, ...) {
    struct text cause = {0};
    va_list values;
    va_start(values, format);
    bosk_append_values(&cause, format, values);
    va_end(values);
    return bosk_fail(draft->arena.environment, status, "%s%sline %u: %s", path, *path ? ": " : "",
                     element->line, cause.bytes);
}

static void release(struct document *document) {
    bosk_arena_free(&((struct xml_file *)document)->arena);
}

/* The library passes over what it does not know. That loses a tree whose tag is misspelt. */
static bosk_status check_root(bosk_draft *draft, const struct element *root) {
    const char *const *tags = WORDS("BehaviorTree", "TreeNodesModel", "include");
    const char *const *attributes = WORDS("main_tree_to_execute", "BTCPP_format");
    bool has_use = false;
    for (const struct element *element = root->first_child; element; element = element->next)
        has_use |= has_tag(element, "BehaviorTree") || has_tag(element, "include");
    for (const struct element *element = root->first_child; element; element = element->next) {
        if (is_among(element->tag, tags))
            continue;
        struct suggestion suggestion = {.wanted = element->tag};
        bosk_consider_words(&suggestion, tags);
        if (!has_use && !draft->owner)
            return refuse(draft, draft->file, element, BOSK_BAD_FILE,
                          "the file has no <BehaviorTree>, and the tag %s means nothing here%s",
                          QUOTE(element->tag), suggestion.phrase);
        bosk_remark(draft, 0, "line %u: the tag %s has no effect%s", element->line,
                    QUOTE(element->tag), suggestion.phrase);
    }
    for (const char **pair = root->attributes; *pair; pair += 2) {
        if (is_among(pair[0], attributes))
            continue;
        struct suggestion suggestion = {.wanted = pair[0]};
        bosk_consider_words(&suggestion, attributes);
        if (*suggestion.phrase)
            bosk_remark(draft, 0, "line %u: attribute %s has no effect%s", root->line,
                        QUOTE(pair[0]), suggestion.phrase);
    }
    return BOSK_OK;
}

bosk_status bosk_read_btcpp(bosk_draft *draft, const char *text, uint32_t length) {
    struct xml_file *file = bosk_arena_take(&draft->arena, sizeof *file);
    if (!file)
        return BOSK_OUT_OF_MEMORY;
    *file = (struct xml_file){{.translate = translate, .release = release},
                              {draft->arena.environment},
                              NULL,
                              draft->file,
                              draft->is_on_disk};
    bosk_add_document(draft, &file->document);
    const struct element *document;
    bosk_status status = bosk_xml_parse(&file->arena, text, length, draft->file, &document);
    if (status != BOSK_OK)
        return status;
    const struct element *root = document->first_child;
    if (!root || !has_tag(root, "root"))
        return refuse(draft, draft->file, root ? root : document, BOSK_BAD_FILE,
                      "this is not a BehaviorTree.CPP file, whose outermost element is <root>");
    if (root->next)
        bosk_remark(draft, 0, "line %u: what follows </root> has no effect", root->next->line);
    file->root = root;
    return check_root(draft, root);
}

/* Gathering */

static bosk_status gather(struct project *project, const struct xml_file *file, const char *name,
                          uint32_t depth);

/* Returns the name that the resolver is asked for, or "". */
static NOINLINE const char *included_name(struct project *project, const char *including,
                                          const char *path, const char *package) {
    struct text joined = {0};
    if (package && !is_absolute(path))
        return bosk_compose(&project->importer, "package://%s/%s", package, path);
    return bosk_join_path(including, path, &joined)
               ? bosk_compose(&project->importer, "%s", joined.bytes)
               : "";
}

static bosk_status include(struct project *project, const struct xml_file *file,
                           const struct element *element, uint32_t depth) {
    bosk_draft *draft = project->importer.draft;
    const char *path = bosk_attribute(element, "path");
    const char *package = bosk_attribute(element, "ros_pkg");
    const bosk_wanted wanted = {path && *path ? included_name(project, file->path, path, package)
                                              : "",
                                1, file->is_on_disk};
    if (!*wanted.name)
        return refuse(draft, file->path, element, BOSK_BAD_FILE,
                      "an include needs a \"path\", of 1,000 bytes at most");
    uint32_t is_open = bosk_names_find(&project->files, wanted.name);
    if (is_open == 1)
        return refuse(draft, file->path, element, BOSK_BAD_FILE,
                      "the includes form a cycle: %s leads back to this file", QUOTE(wanted.name));
    if (is_open == 0)
        return BOSK_OK;
    if (depth == MOST_INCLUDE_DEPTH)
        return refuse(draft, file->path, element, BOSK_OVER_LIMIT,
                      "includes are nested more than %u deep", depth);
    bosk_draft *fetched = NULL;
    bosk_status status = bosk_draft_fetch(draft, &wanted, &fetched);
    if (status != BOSK_OK || !fetched)
        return refuse(draft, file->path, element, status, "include: %s%s",
                      draft->arena.environment->error.bytes,
                      package && status == BOSK_MISSING
                          ? "; only the host's resolver can find a ROS package"
                          : "");
    if (!fetched->documents || fetched->documents->translate != translate)
        return refuse(draft, file->path, element, BOSK_BAD_FILE,
                      "%s is not a BehaviorTree.CPP file", QUOTE(wanted.name));
    return gather(project, (const struct xml_file *)fetched->documents, wanted.name, depth + 1);
}

static bool add_models(struct project *project, const struct element *palette) {
    struct environment *environment = project->importer.draft->arena.environment;
    for (const struct element *model = palette->first_child; model; model = model->next) {
        const char *id = bosk_attribute(model, "ID");
        if (!id || (!has_tag(model, "SubTree") && bosk_is_modelled(project, id)))
            continue;
        if (!RESERVE(environment, project->models, project->models.count + 1) ||
            !bosk_names_put(environment, &project->models_by_id, id, project->models.count))
            return false;
        project->models.items[project->models.count++] = *model;
    }
    return true;
}

static const char *id_of_tree(const struct element *element) {
    const char *id = bosk_attribute(element, "ID");
    return id ? id : "main";
}

static bool add_tree(struct project *project, const struct xml_file *file,
                     const struct element *element) {
    struct environment *environment = project->importer.draft->arena.environment;
    const char *id = id_of_tree(element);
    if (!RESERVE(environment, project->trees, project->trees.count + 1) ||
        !bosk_names_put(environment, &project->trees_by_id, id, project->trees.count))
        return false;
    project->trees.items[project->trees.count++] = (struct xml_tree){element, id, file->path};
    return true;
}

static bosk_status gather(struct project *project, const struct xml_file *file, const char *name,
                          uint32_t depth) {
    struct environment *environment = project->importer.draft->arena.environment;
    bool has_memory = bosk_names_put(environment, &project->files, name, 1);
    for (const struct element *element = file->root->first_child; element && has_memory;
         element = element->next) {
        bosk_status status =
            has_tag(element, "include") ? include(project, file, element, depth) : BOSK_OK;
        if (status != BOSK_OK)
            return status;
    }
    for (const struct element *element = file->root->first_child; element && has_memory;
         element = element->next) {
        if (has_tag(element, "BehaviorTree"))
            has_memory = add_tree(project, file, element);
        else if (has_tag(element, "TreeNodesModel"))
            has_memory = add_models(project, element);
    }
    return has_memory && bosk_names_put(environment, &project->files, name, 0) ? BOSK_OK
                                                                               : BOSK_OUT_OF_MEMORY;
}

/* The version */

bool bosk_is_modelled(const struct project *project, const char *type) {
    return bosk_names_find(&project->models_by_id, type) != BOSK_NONE;
}

/* Games of version 3 often have a Sleep of their own. */
static bool is_type_of_version_4(const struct project *project, const struct element *element) {
    const char *type = bosk_type_of_element(element);
    bool is_new = (bosk_is_node_of_version_4(element) && !bosk_is_modelled(project, type)) ||
                  (is_name(type, "Parallel") && (bosk_attribute(element, "success_count") ||
                                                 bosk_attribute(element, "failure_count")));
    return is_new && !bosk_host_type(&project->importer, type);
}

static bool needs_version_4(const struct project *project, const struct element *element) {
    static const char *const attributes[] = {"_skipIf",    "_failureIf", "_successIf", "_while",
                                             "_onSuccess", "_onFailure", "_onHalted",  "_post",
                                             "_autoremap", NULL};
    if (is_type_of_version_4(project, element))
        return true;
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (is_among(pair[0], attributes) || is_name(pair[1], "{=}") ||
            strncmp(pair[1], "{@", 2) == 0 || (is_name(pair[0], "output_key") && *pair[1] == '@'))
            return true;
    for (const struct element *child = element->first_child; child; child = child->next)
        if (needs_version_4(project, child))
            return true;
    return false;
}

/* Version 4 only warns of a missing BTCPP_format, so a file without one may be of either. */
static bool is_version_3(const struct project *project, const char *format) {
    if (format)
        return strcmp(format, "3") == 0;
    for (uint32_t i = 0; i < project->trees.count; i++) {
        const struct element *tree = project->trees.items[i].element;
        const char *own = bosk_attribute(tree->parent, "BTCPP_format");
        if (own ? strcmp(own, "3") != 0 : needs_version_4(project, tree))
            return false;
    }
    return true;
}

/* Making the trees */

void bosk_need_declaration(struct project *project, const char *tree, const char *key,
                           bosk_value_type type) {
    struct environment *environment = project->importer.draft->arena.environment;
    if (bosk_is_bare_key_name(key) &&
        had_memory(&project->importer,
                   RESERVE(environment, project->needed_keys, project->needed_keys.count + 1)))
        project->needed_keys.items[project->needed_keys.count++] =
            (struct needed_key){tree, key, type};
}

static const char *key_in_tree(struct project *project, const char *tree, const char *key) {
    return bosk_compose(&project->importer, "%u %s", bosk_names_find(&project->trees_by_id, tree),
                        key);
}

void bosk_note_setting(struct project *project, struct setting setting) {
    struct importer *importer = &project->importer;
    if (is_going_well(importer) &&
        had_memory(importer, RESERVE(importer->draft->arena.environment, project->settings,
                                     project->settings.count + 1)))
        project->settings.items[project->settings.count++] = setting;
}

static void read_settings(struct project *project, const struct names *integers) {
    bosk_draft *draft = project->importer.draft;
    for (uint32_t i = 0; i < project->settings.count && integers->count > 0; i++) {
        const struct setting *setting = &project->settings.items[i];
        bosk_value value = bosk_string(setting->text);
        if (bosk_names_find(integers, key_in_tree(project, setting->tree, setting->key)) ==
                BOSK_NONE ||
            bosk_parse_value(&draft->arena, &value, (struct parsed_type){BOSK_INTEGER}) !=
                BOSK_OK ||
            value.type == BOSK_NULL)
            continue;
        if (setting->is_passed)
            bosk_draft_pass(draft, setting->node, setting->key, &value);
        else
            bosk_draft_set(draft, setting->node, "value", &value);
    }
}

/* Keys with a type go first, because a key is declared only once. */
static void declare_needed_keys(struct project *project) {
    struct importer *importer = &project->importer;
    struct environment *environment = importer->draft->arena.environment;
    struct names kept = {0};
    for (int typed = 1; typed >= 0; typed--) {
        for (uint32_t i = 0; i < project->needed_keys.count; i++) {
            const struct needed_key *needed = &project->needed_keys.items[i];
            uint32_t tree = bosk_names_find(&project->trees_by_id, needed->tree);
            if (tree == BOSK_NONE || (needed->type != BOSK_ANY) != typed)
                continue;
            const char *both = key_in_tree(project, needed->tree, needed->key);
            if (bosk_names_find(&kept, both) == BOSK_NONE &&
                had_memory(importer, bosk_names_put(environment, &kept, both, 0)))
                bosk_draft_declare(importer->draft, project->trees.items[tree].root,
                                   &(bosk_key_def){needed->key, .type = needed->type});
        }
        if (typed)
            read_settings(project, &kept);
    }
    bosk_names_free(environment, &kept);
}

static void make_tree(struct project *project, struct xml_tree *tree, bool is_v3_by_default) {
    struct importer *importer = &project->importer;
    const struct element *element = tree->element;
    const char *format = bosk_attribute(element->parent, "BTCPP_format");
    project->tree = tree;
    project->is_v3 = format ? strcmp(format, "3") == 0 : is_v3_by_default;
    tree->root = bosk_begin_tree(
        importer, tree->id,
        (struct location){tree->file, .line = element->line, .spot = element->spot});
    const char *description = bosk_attribute(element, "_description");
    bosk_label(importer, tree->root, BOSK_LABEL_NOTE, description ? description : element->comment);
    if (element->child_count != 1)
        REFUSE_TREE(importer, tree->root, "a BehaviorTree holds exactly 1 node, but this has %u",
                    element->child_count);
    else
        bosk_read_element(project, tree->root, element->first_child);
}

static bosk_status choose_main(struct project *project, const struct xml_file *file) {
    bosk_draft *draft = project->importer.draft;
    const char *named = bosk_attribute(file->root, "main_tree_to_execute");
    const struct element *only = NULL;
    uint32_t count = 0;
    for (const struct element *element = file->root->first_child; element;
         element = element->next) {
        if (!has_tag(element, "BehaviorTree"))
            continue;
        if (count++ > 0 && !(bosk_attribute(element, "ID") && bosk_attribute(only, "ID")))
            return refuse(draft, file->path, bosk_attribute(element, "ID") ? only : element,
                          BOSK_BAD_FILE, "a BehaviorTree needs an ID, unless it is the only one");
        only = element;
    }
    if (!draft->main && ((named && *named) || count == 1)) {
        bosk_draft_set_main(draft, named && *named ? named : id_of_tree(only));
        draft->main_location =
            bosk_compose(&project->importer, "line %u: main_tree_to_execute: ", file->root->line);
    }
    if (!draft->note && file->root->comment)
        draft->note = bosk_compose(&project->importer, "%s", file->root->comment);
    return BOSK_OK;
}

static void make_trees(struct project *project, bool is_v3_by_default) {
    bosk_draft *draft = project->importer.draft;
    for (uint32_t i = 0; i < project->trees.count && draft->status == BOSK_OK; i++) {
        struct xml_tree *tree = &project->trees.items[i];
        if (bosk_names_find(&project->trees_by_id, tree->id) == i)
            make_tree(project, tree, is_v3_by_default);
    }
    for (uint32_t i = 0; i < project->trees.count && draft->status == BOSK_OK; i++) {
        const struct xml_tree *tree = &project->trees.items[i];
        const struct xml_tree *last =
            &project->trees.items[bosk_names_find(&project->trees_by_id, tree->id)];
        if (last != tree)
            bosk_remark(draft, last->root, "it replaces the tree with the same ID on line %u%s%s",
                        tree->element->line, *tree->file ? " of " : "", tree->file);
    }
    declare_needed_keys(project);
}

static bosk_status translate(struct document *document, bosk_draft *draft) {
    const struct xml_file *file = (const struct xml_file *)document;
    struct environment *environment = draft->arena.environment;
    struct project project = {{draft}};
    bosk_status status = gather(&project, file, included_name(&project, NULL, file->path, NULL), 0);
    if (status == BOSK_OK)
        status = choose_main(&project, file);
    if (status == BOSK_OK)
        make_trees(&project, is_version_3(&project, bosk_attribute(file->root, "BTCPP_format")));
    bosk_release(environment, project.trees.items);
    bosk_release(environment, project.models.items);
    bosk_release(environment, project.needed_keys.items);
    bosk_release(environment, project.settings.items);
    bosk_names_free(environment, &project.trees_by_id);
    bosk_names_free(environment, &project.models_by_id);
    bosk_names_free(environment, &project.files);
    /* The compiler can use the memory. A fetched file may yet be included by another. */
    if (status == BOSK_OK && !draft->owner)
        release(document);
    return status;
}
