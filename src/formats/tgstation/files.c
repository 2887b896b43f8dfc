/* Finds each /tg/station subtree's file, and makes a tree of it for each set of bindings. */
#include "formats/buffer.h"
#include "formats/tgstation/tgstation.h"

enum {
    MOST_SELF_CALLS = 8 /* Bindings can end a recursion, so a few are allowed. */
};

static bosk_status translate(struct document *document, bosk_draft *draft);

static struct environment *environment_for(const struct library *library) {
    return library->importer.draft->arena.environment;
}

static void release(struct document *document) {
    struct library *library = (struct library *)document;
    struct environment *environment = environment_for(library);
    for (uint32_t i = 0; i < library->files.count; i++)
        cJSON_Delete(library->files.items[i].json);
    bosk_release(environment, library->files.items);
    bosk_release(environment, library->instances.items);
    bosk_release(environment, library->bound.items);
    bosk_names_free(environment, &library->files_by_path);
    bosk_names_free(environment, &library->instances_by_signature);
    bosk_names_free(environment, &library->variants);
    bosk_names_free(environment, &library->bound_by_id);
}

static struct library *library_of(const bosk_draft *draft) {
    struct document *document = draft->documents;
    while (document && document->translate != translate)
        document = document->next;
    return (struct library *)document;
}

static struct library *need_library(bosk_draft *draft) {
    struct library *library = library_of(draft);
    if (!library && (library = bosk_arena_take(&draft->arena, sizeof *library))) {
        *library = (struct library){{.translate = translate, .release = release}, {draft}};
        bosk_add_document(draft, &library->document);
    }
    return library;
}

bool bosk_is_tgstation(const cJSON *document) {
    return json_member(document, "dm_type") || json_member(document, "type");
}

bosk_status bosk_read_tgstation(bosk_draft *draft, cJSON *document) {
    struct library *library = need_library(draft);
    if (!library || !RESERVE(environment_for(library), library->files, library->files.count + 1)) {
        cJSON_Delete(document);
        return BOSK_OUT_OF_MEMORY;
    }
    const char *path = *json_text(document, "dm_type") ? json_text(document, "dm_type") : "main";
    library->files.items[library->files.count++] = (struct parsed_file){document, draft->file};
    if (bosk_names_find(&library->files_by_path, path) != BOSK_NONE)
        return bosk_draft_blame(draft, 0, BOSK_BAD_FILE, "an earlier file has the dm_type %s too",
                                QUOTE(path));
    if (!bosk_names_put(environment_for(library), &library->files_by_path, path,
                        library->files.count - 1))
        return BOSK_OUT_OF_MEMORY;
    library->document.is_translated = false;
    draft->main = draft->main ? draft->main : path;
    bosk_request_instance(library, (struct instance){path});
    return BOSK_OK;
}

static const char *signature_of(struct library *library, const struct instance *instance) {
    struct buffer buffer = {environment_for(library)};
    bosk_put(&buffer, instance->path);
    for (uint32_t i = 0; i < instance->given_count; i++) {
        bosk_put_json(&buffer, cJSON_CreateString(instance->given[i].id), false);
        bosk_put_json(&buffer, bosk_value_to_json(&instance->given[i].value), false);
    }
    const char *signature = had_memory(&library->importer, !buffer.failed)
                                ? bosk_compose(&library->importer, "%s", buffer.text.items)
                                : "";
    bosk_release(buffer.environment, buffer.text.items);
    return signature;
}

static uint32_t count_self_calls(const struct library *library, const struct instance *instance) {
    const char *path = instance->path;
    uint32_t count = 0;
    for (uint32_t depth = 0; instance->caller && depth < BOSK_MAX_DEPTH; depth++) {
        instance = &library->instances.items[instance->calling];
        count += strcmp(instance->path, path) == 0;
    }
    return count;
}

const char *bosk_request_instance(struct library *library, struct instance instance) {
    struct environment *environment = environment_for(library);
    const char *signature = signature_of(library, &instance);
    uint32_t known = bosk_names_find(&library->instances_by_signature, signature);
    if (known != BOSK_NONE)
        return library->instances.items[known].name;
    if (count_self_calls(library, &instance) > MOST_SELF_CALLS) {
        REFUSE_TREE(&library->importer, instance.caller,
                    "the subtrees form a cycle: %s uses itself, with other bindings each time",
                    QUOTE(instance.path));
        return NULL;
    }
    uint32_t variants = bosk_names_find(&library->variants, instance.path);
    variants = (variants == BOSK_NONE ? 0 : variants) + (instance.given_count > 0);
    instance.name = instance.given_count > 0
                        ? bosk_compose(&library->importer, "%s (%u)", instance.path, variants)
                        : instance.path;
    if (had_memory(&library->importer,
                   RESERVE(environment, library->instances, library->instances.count + 1) &&
                       bosk_names_put(environment, &library->variants, instance.path, variants) &&
                       bosk_names_put(environment, &library->instances_by_signature, signature,
                                      library->instances.count)))
        library->instances.items[library->instances.count++] = instance;
    return instance.name;
}

static void bind(struct library *library, const char *id, bosk_value value) {
    struct environment *environment = environment_for(library);
    if (had_memory(
            &library->importer,
            RESERVE(environment, library->bound, library->bound.count + 1) &&
                bosk_names_put(environment, &library->bound_by_id, id, library->bound.count)))
        library->bound.items[library->bound.count++] = value;
}

static void bind_all(struct library *library, const struct instance *instance, const cJSON *json) {
    const struct job job = {library, &library->importer, json, "", library->importer.root};
    const cJSON *declared = json_member(json, "bindings");
    library->bound.count = 0;
    bosk_names_free(environment_for(library), &library->bound_by_id);
    for (const cJSON *each = cJSON_IsObject(declared) ? declared->child : NULL; each;
         each = each->next) {
        const cJSON *fallback =
            cJSON_IsObject(each) ? cJSON_GetObjectItemCaseSensitive(each, "default") : NULL;
        if (fallback)
            bind(library, each->string, bosk_read_tg_value(&job, fallback));
    }
    for (uint32_t i = 0; i < instance->given_count; i++) {
        const struct binding_value *given = &instance->given[i];
        if (!json_member(declared, given->id))
            bosk_remark(library->importer.draft, instance->caller, "%s declares no binding %s",
                        QUOTE(instance->path), QUOTE(given->id));
        bind(library, given->id, given->value);
    }
}

/* The values are written into the nodes, so only the tree's note can keep their labels. */
static void note_labels(struct library *library, const cJSON *json) {
    const cJSON *declared = json_member(json, "bindings");
    struct buffer note = {environment_for(library)};
    for (const cJSON *each = declared && cJSON_IsObject(declared) ? declared->child : NULL; each;
         each = each->next) {
        uint32_t index = bosk_names_find(&library->bound_by_id, each->string);
        if (index == BOSK_NONE || !*json_text(each, "label"))
            continue;
        bosk_put(&note, note.text.count > 0 ? "\n" : "");
        bosk_put(&note, json_text(each, "label"));
        bosk_put(&note, ": ");
        bosk_put_json(&note, bosk_value_to_json(&library->bound.items[index]), false);
    }
    if (had_memory(&library->importer, !note.failed))
        bosk_label(&library->importer, library->importer.root, BOSK_LABEL_NOTE, note.text.items);
    bosk_release(note.environment, note.text.items);
}

static void make_tree(struct library *library, const struct instance *instance,
                      const struct parsed_file *file) {
    struct importer *importer = &library->importer;
    library->file = file->name;
    bosk_draft_node root = bosk_begin_tree(
        importer, instance->name,
        (struct location){file->name, "root", BOSK_NONE, .spot = json_spot(file->json)});
    if (root) /* Such a tree is no controller's, so it is there to be a part of others. */
        draft_node(importer->draft, root)->is_called =
            strncmp(instance->name, SUBTREE_PATH, strlen(SUBTREE_PATH)) == 0;
    if (root && instance->given_count > 0)
        bosk_read_again(importer, root, file->json);
    if (!is_going_well(importer))
        return;
    bind_all(library, instance, file->json);
    note_labels(library, file->json);
    bosk_read_tg_node(library, root, file->json, (struct location){file->name, "", BOSK_NONE});
    if (draft_node(importer->draft, root)->child_count == 0)
        bosk_imply(importer, root, "fail");
}

/* `*file` stays NULL if the resolver gave a tree in another form, which needs no instance. */
static bosk_status find_file(struct library *library, const struct instance *instance,
                             const struct parsed_file **file) {
    bosk_draft *draft = library->importer.draft;
    const struct library *holder = library;
    if (bosk_names_find(&library->files_by_path, instance->path) == BOSK_NONE) {
        bosk_draft *fetched = NULL;
        bosk_status status =
            bosk_draft_fetch(draft, &(bosk_wanted){instance->path, 0, draft->is_on_disk}, &fetched);
        if (status == BOSK_MISSING)
            return bosk_draft_blame(draft, instance->caller, status,
                                    "no file was found with the dm_type %s", QUOTE(instance->path));
        if (status != BOSK_OK || !fetched)
            return bosk_draft_blame(draft, instance->caller, status, "%s",
                                    environment_for(library)->error.bytes);
        holder = library_of(fetched);
    }
    if (!holder && instance->given_count > 0)
        return bosk_draft_blame(draft, instance->caller, BOSK_BAD_FILE,
                                "it gives bindings, but %s is not a /tg/station file",
                                QUOTE(instance->path));
    if (!holder)
        return BOSK_OK;
    uint32_t index = bosk_names_find(&holder->files_by_path, instance->path);
    *file = &holder->files.items[index == BOSK_NONE ? 0 : index];
    return BOSK_OK;
}

static bosk_status translate(struct document *document, bosk_draft *draft) {
    struct library *library = (struct library *)document;
    for (; library->made < library->instances.count && draft->status == BOSK_OK; library->made++) {
        const struct instance instance = library->instances.items[library->made];
        const struct parsed_file *file = NULL;
        bosk_status status = find_file(library, &instance, &file);
        if (status != BOSK_OK)
            return status;
        if (file)
            make_tree(library, &instance, file);
    }
    return BOSK_OK;
}
