/* Lists a project's files, and finds among them the trees that one file calls and lacks. */
#include "cli/tool.h"
#include "cli/view/replacement.h"
#include "formats/file.h"
#include "formats/importer.h"

#include <stdlib.h>

/* A file that has a tree of some name. */
struct definition {
    const char *tree, *path;
    uint32_t next; /* The position of another file's tree of that name, or BOSK_NONE. */
};

struct project {
    bosk_forest *forest; /* The project reads its files in a forest of its own. */
    struct arena arena;
    const struct options *options;
    ARRAY(char *) files;
    ARRAY(const char *) folders;
    const char *asker; /* The file whose subtrees are being looked for. */

    /* The index is made when it is first needed. */
    bool is_indexed;
    const char *root_to_list; /* The root folder, which may be large, is listed only then. */
    ARRAY(struct definition) definitions;
    struct names by_tree;                    /* Maps a tree's name to its first definition. */
    struct names called_trees, called_files; /* What files use that they do not hold. */
};

#define APPEND(project, array, item) \
    (need(RESERVE((project)->arena.environment, (array), (array).count + 1) ? (project) : NULL), \
     (array).items[(array).count++] = (item))

static char *keep(struct project *project, const char *text) {
    return need(bosk_arena_bytes(&project->arena, text, strlen(text)));
}

static void put_name(struct project *project, struct names *names, const char *name,
                     uint32_t index) {
    need(bosk_names_put(project->arena.environment, names, keep(project, name), index) ? names
                                                                                       : NULL);
}

static const char *tidy(struct project *project, const char *including, const char *path) {
    struct text joined = {0};
    bosk_join_path(including, path, &joined);
    return keep(project, joined.bytes);
}

/* Listing */

static bool holds(const file_contents *contents, const char *text) {
    const char *end = contents->items + contents->count;
    for (const char *at = contents->items; at < end; at++)
        if (*at == *text && starts_with(at, end, text))
            return true;
    return false;
}

/* A folder has scenarios and other tools' settings too. A broken file counts if it looks like a
 * tree, or if it is in UTF-16 and so cannot be looked into, so that its error is seen. */
static bool is_tree_file(struct project *project, const char *path) {
    struct environment *environment = project->arena.environment;
    const bool is_xml = ends_with(path, ".xml");
    file_contents contents = {0};
    cJSON *json = NULL;
    bool is_tree = false;
    if ((is_xml || ends_with(path, ".json") || ends_with(path, ".b3")) &&
        bosk_read_file(environment, path, &contents) == BOSK_OK) {
        if (contents.count > 0 && memchr(contents.items, '\0', contents.count))
            is_tree = true;
        else if (is_xml)
            is_tree = holds(&contents, "<BehaviorTree") || holds(&contents, "main_tree_to_execute");
        else if (bosk_json_parse(environment, contents.items, contents.count, path, &json) ==
                 BOSK_OK)
            is_tree = json_member(json, "bosk") || cJSON_IsObject(json_member(json, "trees")) ||
                      json_member(json, "dm_type") || ends_with(path, ".bt.json") ||
                      (!bosk_is_tgstation(json) && bosk_is_behavior3(json));
        else
            is_tree = holds(&contents, "bosk") || holds(&contents, "\"trees\"") ||
                      holds(&contents, "\"nodes\"") || ends_with(path, ".bt.json");
    }
    cJSON_Delete(json);
    bosk_release(environment, contents.items);
    return is_tree;
}

static void add_if_tree(void *user, const char *path) {
    struct project *project = user;
    if (is_tree_file(project, path))
        APPEND(project, project->files, keep(project, path));
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_path(struct project *project, const char *path) {
    const uint32_t start = project->files.count;
    if (bosk_path_kind(path) != PATH_IS_FOLDER) {
        APPEND(project, project->files, keep(project, path));
        return;
    }
    APPEND(project, project->folders, path);
    need(bosk_walk_folder(path, add_if_tree, project) ? project : NULL);
    if (project->files.count > start)
        qsort((void *)&project->files.items[start], project->files.count - start, sizeof(char *),
              compare_paths);
}

/* Indexing */

static void define(struct project *project, const char *name, const char *path) {
    const uint32_t first = bosk_names_find(&project->by_tree, name);
    put_name(project, &project->by_tree, name, project->definitions.count);
    APPEND(project, project->definitions, ((struct definition){keep(project, name), path, first}));
}

static void index_node(struct project *project, const char *path, const bosk_draft *draft,
                       const struct draft_node *node) {
    const char *file = string_param(node->params, "file");
    const char *tree = string_param(node->params, "tree");
    if (!node->parent && node->location.file && strcmp(node->location.file, path) == 0)
        define(project, node->labels[BOSK_LABEL_NAME], path);
    if (strcmp(node->labels[BOSK_LABEL_TYPE], "subtree") != 0 || node->is_disabled)
        return;
    if (file)
        put_name(project, &project->called_files, tidy(project, path, file), 0);
    else if (tree && bosk_draft_root_named(draft, tree) == BOSK_NONE)
        put_name(project, &project->called_trees, tree, 0);
}

/* Looks where a file's subtrees and includes may be: in the root folder and the project's. */
static bosk_status resolve_in_folders(const struct project *project, const char *asker,
                                      const bosk_wanted *wanted, bosk_draft *draft) {
    struct text own = {0};
    bosk_append(&own, "%.*s", (int)folder_length(asker), asker);
    const char *root = project->options->root ? project->options->root
                       : own.length > 0       ? own.bytes
                                              : ".";
    bosk_status status = bosk_resolve_in_folder((void *)root, wanted, draft);
    for (uint32_t i = 0; i < project->folders.count && status != BOSK_OK && !draft->was_read &&
                         draft->status == BOSK_OK;
         i++) {
        const bosk_status other =
            bosk_resolve_in_folder((void *)project->folders.items[i], wanted, draft);
        status = other == BOSK_MISSING ? status : other;
    }
    return status;
}

struct search {
    const struct project *project;
    const char *asker;
};

static bosk_status resolve_while_indexing(void *user, const bosk_wanted *wanted,
                                          bosk_draft *draft) {
    const struct search *search = user;
    return resolve_in_folders(search->project, search->asker, wanted, draft);
}

static void index_files(struct project *project) {
    struct names seen = {0};
    if (project->root_to_list && !project->is_indexed)
        add_path(project, project->root_to_list);
    for (uint32_t i = 0; i < project->files.count && !project->is_indexed; i++) {
        const char *path = project->files.items[i];
        const char *tidied = tidy(project, NULL, path);
        if (bosk_names_find(&seen, tidied) != BOSK_NONE || bosk_path_kind(path) != PATH_IS_FILE)
            continue;
        put_name(project, &seen, tidied, 0);
        bosk_draft *draft = need(bosk_draft_create(project->forest));
        bosk_set_resolver(project->forest, resolve_while_indexing, &(struct search){project, path});
        bosk_draft_read_file(draft, path);
        for (bosk_draft_node node = 1; node <= draft->nodes.count; node++)
            index_node(project, path, draft, draft_node(draft, node));
        for (uint32_t file = 1; file < draft->files.count; file++)
            put_name(project, &project->called_files, tidy(project, NULL, draft->files.items[file]),
                     0);
        bosk_draft_destroy(draft);
    }
    bosk_names_free(project->arena.environment, &seen);
    project->is_indexed = true;
}

static size_t shared_folders(const char *path, const char *other) {
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == other[i]; i++)
        shared += path[i] == '/' || path[i] == '\\';
    return 2 * shared + (folder_length(path) == folder_length(other) &&
                         strncmp(path, other, folder_length(path)) == 0);
}

/* Of several files that have the tree, the one nearest to `near` is meant. */
static bosk_status find_definition(struct project *project, struct environment *environment,
                                   const char *name, const char *near, const char **found) {
    const char *rival = *found = NULL;
    index_files(project);
    for (uint32_t i = bosk_names_find(&project->by_tree, name); i != BOSK_NONE;
         i = project->definitions.items[i].next) {
        const char *path = project->definitions.items[i].path;
        if (*found && shared_folders(path, near) < shared_folders(*found, near))
            continue;
        rival =
            *found && shared_folders(path, near) == shared_folders(*found, near) ? *found : NULL;
        *found = path;
    }
    if (rival)
        return bosk_fail(environment, BOSK_BAD_FILE, "both %s and %s have a tree called %s",
                         QUOTE(*found), QUOTE(rival), QUOTE(name));
    return *found ? BOSK_OK : BOSK_MISSING;
}

/* Resolving */

static bosk_status resolve(void *user, const bosk_wanted *wanted, bosk_draft *draft) {
    struct project *project = user;
    bosk_status status = resolve_in_folders(project, project->asker, wanted, draft);
    if (status != BOSK_MISSING || wanted->is_file)
        return status;
    const char *path;
    status =
        find_definition(project, draft->arena.environment, wanted->name, project->asker, &path);
    return status == BOSK_OK ? bosk_draft_read_file(draft, path) : status;
}

void resolve_in_project(bosk_forest *forest, const struct options *options, const char *path) {
    options->project->asker = keep(options->project, path);
    bosk_set_resolver(forest, resolve, options->project);
}

static bool is_file_called(struct project *project, const char *path) {
    return bosk_names_find(&project->called_files, tidy(project, NULL, path)) != BOSK_NONE;
}

void mark_called_trees(struct project *project, const char *path, bosk_draft *draft) {
    if (project->options->file_count < 2)
        return;
    index_files(project);
    const bool is_called = is_file_called(project, path);
    for (bosk_draft_node i = 1; i <= draft->nodes.count; i++) {
        struct draft_node *node = draft_node(draft, i);
        if (!node->parent && !node->is_called)
            node->is_called =
                is_called ||
                bosk_names_find(&project->called_trees, node->labels[BOSK_LABEL_NAME]) != BOSK_NONE;
    }
}

bool is_in_project(const struct project *project, const char *path) {
    for (uint32_t i = 0; i < project->files.count; i++)
        if (is_same_file(path, project->files.items[i]))
            return true;
    return false;
}

/* Opening */

/* A folder's main file has the tree that is asked for, or else is the only one with trees that no
 * other file uses. */
static bosk_status find_main_file(struct project *project, const char *folder, const char **found) {
    struct environment *environment = project->arena.environment;
    const char *tree = project->options->tree;
    bosk_status status = tree ? find_definition(project, environment, tree, "", found) : BOSK_OK;
    if (tree)
        return status == BOSK_MISSING
                   ? bosk_fail(environment, status, "%s: no file has a tree called %s", folder,
                               QUOTE(tree))
                   : status;
    index_files(project);
    const struct definition *all = project->definitions.items;
    for (uint32_t i = 0; i < project->definitions.count; i++)
        if (bosk_names_find(&project->called_trees, all[i].tree) != BOSK_NONE)
            put_name(project, &project->called_files, tidy(project, NULL, all[i].path), 0);
    *found = NULL;
    for (uint32_t i = 0; i < project->definitions.count; i++) {
        if (all[i].path == *found || is_file_called(project, all[i].path))
            continue;
        if (*found)
            return bosk_fail(environment, BOSK_BAD_FILE,
                             "%s: both %s and %s could be the main file; give it first, or --tree",
                             folder, QUOTE(*found), QUOTE(all[i].path));
        *found = all[i].path;
    }
    return *found ? BOSK_OK
                  : bosk_fail(environment, BOSK_BAD_FILE,
                              "%s: no file stands out as the main one; give it first", folder);
}

static bosk_status require_path(struct environment *environment, const char *path) {
    return bosk_path_kind(path) == PATH_IS_ABSENT
               ? bosk_fail(environment, BOSK_UNREADABLE, "%s: there is no such file or folder",
                           path)
               : BOSK_OK;
}

static bosk_status list_files(struct project *project, struct options *options, bool has_trees,
                              bool wants_one) {
    struct environment *environment = project->arena.environment;
    for (int i = 0; i < options->file_count && has_trees; i++) {
        const uint32_t before = project->files.count;
        if (i > 0 && wants_one && require_path(environment, options->files[i]) != BOSK_OK)
            return BOSK_UNREADABLE;
        add_path(project, options->files[i]);
        if (project->files.count == before)
            return bosk_fail(environment, BOSK_UNREADABLE, "%s: the folder has no tree files",
                             options->files[i]);
    }
    options->file_count = has_trees ? (int)project->files.count : options->file_count;
    if (options->root && bosk_path_kind(options->root) == PATH_IS_FOLDER)
        project->root_to_list = options->root;
    for (int i = 0; i < options->other_count; i++) {
        if (require_path(environment, options->others[i]) != BOSK_OK)
            return BOSK_UNREADABLE;
        add_path(project, options->others[i]);
    }
    return BOSK_OK;
}

bool open_project(struct options *options, bool has_trees, bool wants_one) {
    struct project *project = options->project = need(calloc(1, sizeof *project));
    project->forest = need(bosk_forest_create(NULL));
    project->arena.environment = environment_of(project->forest);
    project->options = options;
    const char *first = options->files[0];
    bosk_status status = list_files(project, options, has_trees, wants_one);
    if (status == BOSK_OK && wants_one && bosk_path_kind(first) == PATH_IS_FOLDER)
        status = find_main_file(project, first, &first);
    if (status != BOSK_OK) {
        complain(bosk_last_error(project->forest));
    } else if (wants_one) {
        options->files[0] = (char *)first;
        options->file_count = 1;
    } else if (has_trees) {
        /* The project's own list may yet grow, and so move. */
        const size_t size = project->files.count * sizeof(char *);
        options->files = memcpy(need(bosk_arena_take(&project->arena, size)),
                                (void *)project->files.items, size);
    }
    return status == BOSK_OK;
}

void close_project(struct project *project) {
    struct environment *environment = project->arena.environment;
    bosk_release(environment, (void *)project->files.items);
    bosk_release(environment, (void *)project->folders.items);
    bosk_release(environment, project->definitions.items);
    bosk_names_free(environment, &project->by_tree);
    bosk_names_free(environment, &project->called_trees);
    bosk_names_free(environment, &project->called_files);
    bosk_arena_free(&project->arena);
    bosk_forest_destroy(project->forest);
    free(project);
}
