/* Finds the trees that subtree nodes refer to, in their own draft or through the resolver. */
#include "draft/draft_data.h"

void bosk_set_resolver(bosk_forest *forest, bosk_resolver *resolver, void *user) {
    environment_of(forest)->resolver = resolver;
    environment_of(forest)->resolver_user = user;
}

/* Drops "." and resolves ".." in place, so that one file has one name. */
static void tidy_path(char *path) {
    char *floor = path + (*path == '/'); /* No ".." can remove what lies before this. */
    char *end = floor;
    for (const char *part = floor; *part;) {
        size_t length = strcspn(part, "/");
        bool goes_up = length == 2 && part[0] == '.' && part[1] == '.';
        size_t step = length + (part[length] == '/');
        if (goes_up && end > floor) {
            for (end--; end > floor && end[-1] != '/';)
                end--;
        } else if (length > 1 || (length == 1 && *part != '.')) {
            memmove(end, part, step);
            end += step;
            floor = goes_up ? end : floor;
        }
        part += step;
    }
    *end = '\0';
}

bool bosk_join_path(const char *including, const char *file, struct text *path) {
    int folder = is_absolute(file) || !including ? 0 : (int)folder_length(including);
    bosk_append(path, "%.*s%s", folder, folder ? including : "", file);
    for (char *slash = path->bytes; (slash = strchr(slash, '\\'));)
        *slash = '/';
    tidy_path(path->bytes);
    return path->length == (size_t)folder + strlen(file);
}

/* Returns an empty draft that belongs to `top`, or NULL. */
static bosk_draft *make_import(bosk_draft *top, const bosk_wanted *wanted) {
    bosk_draft *draft = bosk_draft_create(top->forest);
    if (!draft)
        return NULL;
    bosk_disown(&draft->owned);
    draft->owner = top;
    draft->file = bosk_arena_string(&draft->arena, wanted->is_file ? wanted->name : "");
    if (!draft->file)
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    return draft;
}

static bool keep_import(bosk_draft *top, const bosk_wanted *wanted, bosk_draft *draft) {
    struct environment *environment = top->arena.environment;
    const char *name = bosk_arena_string(&top->arena, wanted->name);
    if (!name || !RESERVE(environment, top->imports, top->imports.count + 1) ||
        !bosk_names_put(environment, &top->imports_by_name[wanted->is_file], name,
                        top->imports.count)) {
        bosk_draft_destroy(draft);
        return false;
    }
    top->imports.items[top->imports.count++].draft = draft;
    return true;
}

bosk_draft *bosk_draft_supply(bosk_draft *draft, bosk_wanted *wanted) {
    if (!draft || !draft->missing.name)
        return NULL;
    *wanted = draft->missing;
    draft->missing.name = NULL;
    bosk_draft *supplied = make_import(draft, wanted);
    return supplied && keep_import(draft, wanted, supplied) ? supplied : NULL;
}

/* A draft stays blank if the host was asked to supply it, and had nothing. */
static bool is_blank(const bosk_draft *draft) {
    return draft->status == BOSK_OK && !draft->is_flawed && !draft->was_read &&
           draft->nodes.count == 0;
}

static bosk_status resolve(bosk_draft *top, const bosk_wanted *wanted, bosk_draft **found) {
    struct environment *environment = top->arena.environment;
    uint32_t known = bosk_names_find(&top->imports_by_name[wanted->is_file], wanted->name);
    if (known != BOSK_NONE) {
        *found = top->imports.items[known].draft;
        return is_blank(*found) ? BOSK_MISSING : bosk_draft_status(*found);
    }
    if (!environment->resolver && !top->resolver)
        return BOSK_MISSING;
    bosk_draft *draft = make_import(top, wanted);
    if (!draft)
        return BOSK_OUT_OF_MEMORY;
    bosk_fail(environment, BOSK_UNREADABLE, "the resolver failed for %s", QUOTE(wanted->name));
    bosk_status status = environment->resolver
                             ? environment->resolver(environment->resolver_user, wanted, draft)
                             : top->resolver((void *)top->folder, wanted, draft);
    if (status == BOSK_OK)
        status = bosk_draft_status(draft);
    if (status == BOSK_MISSING || status == BOSK_OUT_OF_MEMORY) {
        bosk_draft_destroy(draft);
        return status;
    }
    /* A broken file is kept too, or it would be read again for each tree that uses it. */
    if (!draft->is_flawed)
        bosk_draft_spoil(draft, status);
    *found = draft;
    return keep_import(top, wanted, draft) ? bosk_draft_status(draft) : BOSK_OUT_OF_MEMORY;
}

static bosk_status note_missing(bosk_draft *top, bosk_wanted wanted) {
    struct environment *environment = top->arena.environment;
    if (!top->missing.name &&
        bosk_names_find(&top->imports_by_name[wanted.is_file], wanted.name) == BOSK_NONE) {
        top->missing = wanted;
        top->missing.name = bosk_arena_string(&top->arena, wanted.name);
        if (!top->missing.name)
            return BOSK_OUT_OF_MEMORY;
    }
    if (wanted.is_file)
        return bosk_fail(environment, BOSK_MISSING, "the file %s was not found%s",
                         QUOTE(wanted.name),
                         environment->resolver || top->resolver
                             ? ""
                             : "; a tree that is not loaded from a path needs a resolver");
    return bosk_fail(environment, BOSK_MISSING, "there is no tree called %s", QUOTE(wanted.name));
}

static bosk_status fetch(bosk_draft *top, const bosk_wanted *wanted, bosk_draft **found) {
    bosk_status status = resolve(top, wanted, found);
    return status == BOSK_MISSING ? note_missing(top, *wanted) : status;
}

bosk_status bosk_draft_fetch(bosk_draft *draft, const bosk_wanted *wanted, bosk_draft **found) {
    bosk_status status = fetch(top_draft(draft), wanted, found);
    return status != BOSK_OK || bosk_draft_add_file(draft, (*found)->file) ? status
                                                                           : BOSK_OUT_OF_MEMORY;
}

bosk_status bosk_draft_complete(bosk_draft *draft) {
    if (!draft || draft->status != BOSK_OK)
        return bosk_draft_status(draft);
    if (!draft->owner)
        draft->missing.name = NULL;
    for (struct document *document = draft->documents; document; document = document->next) {
        const uint32_t file_count = draft->files.count;
        bosk_status status =
            document->is_translated ? BOSK_OK : document->translate(document, draft);
        if (status == BOSK_MISSING) {
            draft->files.count = file_count; /* The next attempt fetches them all again. */
            return status;
        }
        bosk_draft_spoil(draft, status);
        if (draft->status != BOSK_OK)
            break;
        document->is_translated = true;
    }
    return bosk_draft_status(draft);
}

static bosk_status make_ready(bosk_draft *top, bosk_draft *draft) {
    bosk_status status = bosk_draft_complete(draft);
    if (status != BOSK_OK || !top->on_import || draft->has_called_on_import)
        return status;
    draft->has_called_on_import = true;
    return top->on_import(top->on_import_user, draft);
}

static bosk_status suggest_tree(const bosk_draft *from, const char *name) {
    struct suggestion suggestion = {.wanted = name};
    /* Without a limit, checking many broken trees would take quadratic time. */
    if (from->trees.count <= 500)
        bosk_consider_all(&suggestion, &from->trees);
    bosk_append(&from->arena.environment->error, "%s", suggestion.phrase);
    return BOSK_MISSING;
}

static bosk_status find_subtree(bosk_draft *top, const bosk_draft *from, const char *file,
                                const char *name, struct draft_tree *found) {
    *found = (struct draft_tree){from, file ? BOSK_NONE : bosk_draft_root_named(from, name)};
    if (found->root != BOSK_NONE)
        return BOSK_OK;
    struct text path = {0};
    if (file && !bosk_join_path(from->file, file, &path))
        return bosk_fail(top->arena.environment, BOSK_OVER_LIMIT, "the path %s is too long",
                         QUOTE(file));
    const bosk_wanted wanted = {file ? path.bytes : name, file != NULL, from->is_on_disk};
    bosk_draft *draft = NULL;
    bosk_status status = fetch(top, &wanted, &draft);
    if (status == BOSK_MISSING && !file)
        return suggest_tree(from, name);
    if (status != BOSK_OK || !draft)
        return status;
    status = make_ready(top, draft);
    if (status != BOSK_OK)
        return status;
    /* A resolver that was asked for a tree may call it what it likes, unless trees have ids. */
    bool as_main =
        !file && draft->aliases.count <= 1 && bosk_draft_root_named(draft, name) == BOSK_NONE;
    found->draft = draft;
    return bosk_draft_find_tree(draft, as_main ? NULL : name, &found->root);
}

bosk_status bosk_draft_find_callee(bosk_draft *top, const bosk_draft *from, bosk_draft_node node,
                                   struct draft_tree *found) {
    const char *file = string_param(draft_node(from, node)->params, "file");
    const char *name = string_param(draft_node(from, node)->params, "tree");
    found->draft = NULL;
    if ((!file && !name) || strcmp(draft_node(from, node)->labels[BOSK_LABEL_TYPE], "subtree") != 0)
        return BOSK_OK;
    bosk_status status = find_subtree(top, from, file, name, found);
    if (status != BOSK_OK)
        return bosk_draft_blame(from, node, status, "%s", top->arena.environment->error.bytes);
    if (found->draft && !draft_node(from, node)->is_disabled)
        draft_node(found->draft, found->root)->is_called = true;
    return BOSK_OK;
}
