/* Fetches the files of declarations that a file uses, and then gives each declaration of an enum's
 * type its members. */
#include "formats/importer.h"
#include "formats/native/reader.h"
#include "keys/enums.h"

enum {
    MOST_USED_FILES = 64
};

struct native_file {
    struct document document;
    struct declaration_table *table;
    bosk_draft_node first_node, end_node; /* The range of the draft's nodes that the file made. */
    const char *path;                     /* The file's name as "uses" would give it. */
    bool is_on_disk;
};

/* The files that one file can see, itself first. */
struct gathering {
    bosk_draft *draft;
    const struct native_file *files[MOST_USED_FILES + 1];
    uint32_t count;
};

static bosk_status translate(struct document *document, bosk_draft *draft);

static bosk_status refuse_use(const struct gathering *gathering, const struct native_file *user,
                              const struct used_file *use, bosk_status status, const char *cause) {
    struct worded_finding worded;
    bosk_word_finding(&worded, (struct site){gathering->draft, 0, use->spot, user->table->file},
                      BOSK_SEVERITY_ERROR, "uses: ");
    return bosk_fail(gathering->draft->arena.environment, status, "%s%s", worded.message.bytes,
                     cause);
}

static bosk_status follow(struct gathering *gathering, const struct native_file *user,
                          const struct used_file *use) {
    for (uint32_t i = 0; i < gathering->count; i++)
        if (strcmp(gathering->files[i]->path, use->path) == 0)
            return BOSK_OK;
    if (gathering->count > MOST_USED_FILES)
        return refuse_use(gathering, user, use, BOSK_OVER_LIMIT, "there are more than 64 files");
    bosk_draft *fetched = NULL;
    bosk_status status = bosk_draft_fetch(gathering->draft,
                                          &(bosk_wanted){use->path, 1, user->is_on_disk}, &fetched);
    if (status != BOSK_OK || !fetched)
        return refuse_use(gathering, user, use, status,
                          gathering->draft->arena.environment->error.bytes);
    struct native_file *used = (struct native_file *)fetched->documents;
    if (!used || used->document.translate != translate)
        return refuse_use(gathering, user, use, BOSK_BAD_FILE,
                          "only a file with \"bosk\": 2 has declarations to share");
    used->path = bosk_arena_string(&fetched->arena, use->path);
    gathering->files[gathering->count++] = used;
    return used->path ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

static NOINLINE void refuse_enum(bosk_draft *draft, struct site site,
                                 const struct declaration_table *file,
                                 const struct declaration *declaration) {
    struct suggestion suggestion = {.wanted = declaration->enum_name};
    bosk_consider_words(&suggestion, bosk_key_type_words);
    for (uint32_t i = 0; i < file->visible.count; i++)
        if (file->visible.items[i]->by_name[DECLARES_ENUM].count <= MOST_FINDINGS)
            bosk_consider_all(&suggestion, &file->visible.items[i]->by_name[DECLARES_ENUM]);
    bosk_draft_flaw(draft, site, "%s %s: there is no type or enum %s%s",
                    bosk_declared_kind_name(declaration->kind), QUOTE(declaration->name),
                    QUOTE(declaration->enum_name),
                    suggestion.phrase[0] ? suggestion.phrase
                                         : "; the types are any, boolean, integer, number, string, "
                                           "vector, handle and list");
}

/* `site` says whose declaration it is, and `file` is the table that has the enums in view. */
static void fill_in(bosk_draft *draft, struct site site, const struct declaration_table *file,
                    struct declaration *declaration) {
    struct text problem;
    problem.length = 0;
    site.spot = declaration->type_spot;
    if (declaration->enum_name) {
        const struct declaration *named =
            bosk_find_shared_declaration(file, DECLARES_ENUM, declaration->enum_name, &problem);
        if (!named)
            refuse_enum(draft, site, file, declaration);
        declaration->choices = named ? named->choices : NULL;
        declaration->type = named ? BOSK_STRING : BOSK_NULL;
    }
    /* The compiler checks the defaults of a tree's own keys, but of shared ones only those in use.
     */
    bosk_value first = declaration->default_value;
    if (problem.length == 0 && !site.node &&
        !bosk_fit_declared(declaration->type, declaration->choices, &first, &problem)) {
        site.spot = declaration->default_spot;
        declaration->default_value = bosk_null();
    }
    if (problem.length > 0)
        bosk_draft_flaw(draft, site, "%s %s: %s", bosk_declared_kind_name(declaration->kind),
                        QUOTE(declaration->name), problem.bytes);
}

static void fill_in_table(bosk_draft *draft, bosk_draft_node root, struct declaration_table *table,
                          const struct declaration_table *file) {
    if (!table || table->has_enums_filled_in)
        return;
    table->has_enums_filled_in = true;
    for (struct declaration *each = table->first; each && draft->status == BOSK_OK;
         each = each->next)
        fill_in(draft, (struct site){draft, root, .file = table->file}, file, each);
}

static bosk_status translate(struct document *document, bosk_draft *draft) {
    const struct native_file *file = (const struct native_file *)document;
    struct gathering gathering = {draft, {file}, 1};
    for (uint32_t i = 0; i < gathering.count; i++) {
        for (const struct used_file *use = gathering.files[i]->table->uses; use; use = use->next) {
            bosk_status status = follow(&gathering, gathering.files[i], use);
            if (status != BOSK_OK)
                return status;
        }
    }
    struct declaration_table *table = file->table;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    if (!RESERVE(draft->arena.environment, table->visible, gathering.count))
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < gathering.count; i++)
        if (gathering.files[i]->table->first)
            table->visible.items[table->visible.count++] = gathering.files[i]->table;
    for (uint32_t i = 0; i < table->visible.count; i++)
        fill_in_table(draft, 0, table->visible.items[i], table);
    for (bosk_draft_node node = file->first_node; node < file->end_node; node++)
        fill_in_table(draft, node, draft_node(draft, node)->declared, table);
    return BOSK_OK;
}

/* Returns a path as the resolver is asked for it, or NULL. */
static const char *keep_path(struct reader *reader, const char *including, const cJSON *json) {
    struct text path = {0};
    if (!bosk_join_path(including, json ? json->valuestring : reader->file, &path) && json) {
        bosk_refuse_json(reader, json_spot(json), "uses: the path is too long");
        return NULL;
    }
    const char *kept = bosk_arena_string(&reader->draft->arena, path.bytes);
    if (!kept)
        bosk_draft_spoil(reader->draft, BOSK_OUT_OF_MEMORY);
    return kept;
}

void bosk_read_uses(struct reader *reader, const cJSON *json, bosk_draft_node first_node) {
    bosk_draft *draft = reader->draft;
    struct used_file **link = &reader->shared->uses;
    json = bosk_expect_member(reader, json, cJSON_Array);
    for (const cJSON *item = json ? json->child : NULL; item && can_go_on(reader);
         item = item->next) {
        const bool is_path = cJSON_IsString(item) && *item->valuestring;
        const char *path = is_path ? keep_path(reader, reader->file, item) : NULL;
        if (!is_path)
            bosk_refuse_json(reader, json_spot(item), "\"uses\" lists the paths of files");
        *link = path ? bosk_arena_take(&draft->arena, sizeof **link) : NULL;
        if (*link) {
            **link = (struct used_file){NULL, path, json_spot(item)};
            link = &(*link)->next;
        } else if (path) {
            bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
        }
    }
    struct native_file *file = bosk_arena_take(&draft->arena, sizeof *file);
    if (!file) {
        bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
        return;
    }
    *file = (struct native_file){
        {.translate = translate},      reader->shared,   first_node, draft->nodes.count + 1,
        keep_path(reader, NULL, NULL), draft->is_on_disk};
    bosk_add_document(draft, &file->document);
}
