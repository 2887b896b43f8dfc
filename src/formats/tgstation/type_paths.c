/* Searches a folder for the /tg/station file that has a type path. */
#include "formats/tgstation/type_paths.h"

#include "formats/file.h"
#include "formats/tgstation/tgstation.h"

#define EXTENSION ".bt.json"

struct found {
    const char *file;
    const char *rival; /* Another file with the same dm_type, or NULL. */
};

struct type_paths {
    struct document document; /* The index poses as a document, so that the draft frees it. */
    bosk_draft *top;
    const char *folder;
    ARRAY(struct found) found;
    struct names by_type;
    const char *unreadable; /* The error of a file that might have been the one, or NULL. */
    bool failed;
};

/* Gets the file's dm_type, in the arena. */
static bosk_status read_type(struct arena *arena, const char *path, const char **type) {
    file_contents contents;
    cJSON *json = NULL;
    bosk_status status = bosk_read_file(arena->environment, path, &contents);
    if (status == BOSK_OK)
        status = bosk_json_parse(arena->environment, contents.items, contents.count, path, &json);
    *type = bosk_arena_string(arena, json_text(json, "dm_type"));
    cJSON_Delete(json);
    bosk_release(arena->environment, contents.items);
    return *type ? status : BOSK_OUT_OF_MEMORY;
}

static void note_file(struct type_paths *index, const char *path) {
    struct arena *arena = &index->top->arena;
    const char *type;
    bosk_status status = read_type(arena, path, &type);
    if (status != BOSK_OK) {
        index->unreadable = bosk_arena_string(arena, arena->environment->error.bytes);
        index->failed |= status == BOSK_OUT_OF_MEMORY || !index->unreadable;
        return;
    }
    const char *file = bosk_arena_string(arena, path);
    uint32_t known = bosk_names_find(&index->by_type, type);
    if (file && known != BOSK_NONE)
        index->found.items[known].rival = file;
    else if (file && RESERVE(arena->environment, index->found, index->found.count + 1) &&
             bosk_names_put(arena->environment, &index->by_type, type, index->found.count))
        index->found.items[index->found.count++] = (struct found){file};
    else
        index->failed = true;
}

static void visit(void *index, const char *path) {
    if (ends_with(path, EXTENSION))
        note_file(index, path);
}

static void release(struct document *document) {
    struct type_paths *index = (struct type_paths *)document;
    bosk_release(index->top->arena.environment, index->found.items);
    bosk_names_free(index->top->arena.environment, &index->by_type);
}

static const struct type_paths *need_index(bosk_draft *top, const char *folder) {
    for (const struct document *document = top->documents; document; document = document->next)
        if (document->release == release &&
            strcmp(((const struct type_paths *)document)->folder, folder) == 0)
            return (const struct type_paths *)document;
    struct type_paths *index = bosk_arena_take(&top->arena, sizeof *index);
    const char *kept = bosk_arena_string(&top->arena, folder);
    if (!index || !kept)
        return NULL;
    *index = (struct type_paths){{.release = release, .is_translated = true}, top, kept};
    bosk_add_document(top, &index->document);
    index->failed |= !bosk_walk_folder(folder, visit, index);
    return index;
}

/* pet_command/stay is usually in pet_command_stay.bt.json, which saves walking the folder. */
static bosk_status try_usual_file(bosk_draft *top, const char *folder, const char *type_path,
                                  struct text *file) {
    struct text name = {0};
    bosk_append(&name, "%s" EXTENSION, type_path + strlen(SUBTREE_PATH "/"));
    for (char *slash = name.bytes; (slash = strpbrk(slash, "/\\"));)
        *slash = '_';
    *file = bosk_path_in(folder, name.bytes);
    const char *type;
    bosk_status status = read_type(&top->arena, file->bytes, &type);
    if (status == BOSK_OUT_OF_MEMORY)
        return status;
    return strcmp(type, type_path) == 0 ? BOSK_OK : BOSK_MISSING;
}

bosk_status bosk_find_type_path(bosk_draft *top, const char *folder, const char *type_path,
                                struct text *file) {
    struct environment *environment = top->arena.environment;
    if (strncmp(type_path, SUBTREE_PATH "/", strlen(SUBTREE_PATH "/")) != 0)
        return BOSK_MISSING;
    bosk_status status = try_usual_file(top, folder, type_path, file);
    if (status != BOSK_MISSING)
        return status;
    const struct type_paths *index = need_index(top, folder);
    if (!index || index->failed)
        return bosk_run_out_of_memory(environment);
    uint32_t position = bosk_names_find(&index->by_type, type_path);
    if (position == BOSK_NONE && index->unreadable)
        return bosk_fail(environment, BOSK_BAD_FILE,
                         "no file that can be read has the dm_type %s; %s", QUOTE(type_path),
                         index->unreadable);
    if (position == BOSK_NONE)
        return BOSK_MISSING;
    const struct found *found = &index->found.items[position];
    if (found->rival)
        return bosk_fail(environment, BOSK_BAD_FILE, "both %s and %s have the dm_type %s",
                         QUOTE(found->file), QUOTE(found->rival), QUOTE(type_path));
    *file = (struct text){0};
    bosk_append(file, "%s", found->file);
    return BOSK_OK;
}
