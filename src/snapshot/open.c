/* Checks a snapshot, and reads as much of it as the host must see before it is restored. */
#include "base/values.h"
#include "catalog/catalog.h"
#include "snapshot/decode.h"
#include "snapshot/format.h"

static bosk_status check_envelope(struct environment *environment, const uint8_t *bytes,
                                  uint32_t size) {
    if (!bytes || size == 0 || memcmp(bytes, MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
        return bosk_fail(environment, BOSK_BAD_SNAPSHOT,
                         "this is not a Bosk snapshot: it does not start with \"" MAGIC "\"");
    if (size < HEADER_SIZE + CHECKSUM_SIZE)
        return bosk_fail(environment, BOSK_BAD_SNAPSHOT,
                         "the snapshot is cut short: it has only %u bytes", size);
    const uint32_t version = (uint32_t)little_endian(bytes + MAGIC_SIZE, 4);
    const uint32_t whole = (uint32_t)little_endian(bytes + MAGIC_SIZE + 4, 4);
    if (version == 0 || version > BOSK_SNAPSHOT_VERSION)
        return bosk_fail(environment, BOSK_BAD_SNAPSHOT,
                         "the snapshot is of version %u, but this release reads only up to %d",
                         version, BOSK_SNAPSHOT_VERSION);
    if (size > BOSK_MAX_SNAPSHOT_SIZE)
        return bosk_fail(environment, BOSK_OVER_LIMIT, "a snapshot may have at most %d MiB",
                         BOSK_MAX_SNAPSHOT_SIZE >> 20);
    if (size != whole)
        return bosk_fail(environment, BOSK_BAD_SNAPSHOT,
                         "the snapshot %s: it has %u bytes, but was saved with %u",
                         size < whole ? "is cut short" : "has something after it", size, whole);
    size -= CHECKSUM_SIZE;
    if (checksum_of(bytes, size) != little_endian(bytes + size, CHECKSUM_SIZE))
        return bosk_fail(environment, BOSK_BAD_SNAPSHOT,
                         "the snapshot is damaged: its checksum is wrong");
    return BOSK_OK;
}

/* Reads a count, and gives room for that many. The count is 0 after any failure. */
static void *get_array(struct reader *reader, uint32_t *count, size_t size, const char *what) {
    *count = bosk_get_count(reader, what);
    void *items = bosk_get_room(reader, *count, size);
    *count = items ? *count : 0;
    return items;
}

static void read_digest(struct reader *reader, uint32_t version, struct digest *digest) {
    *digest = (struct digest){"", "", "", "", .words = UNKNOWN_WORDS};
    digest->kind = bosk_get_fixed(reader, 8);
    digest->params = bosk_get_fixed(reader, 8);
    digest->child_count = get_32(reader, BOSK_MAX_CHILDREN, "a count of children");
    const uint32_t bits = get_32(reader, DIGEST_IS_BUILT_IN | DIGEST_IS_SUBTREE, "a node");
    digest->is_subtree = bits & DIGEST_IS_SUBTREE;
    if (version == 1)
        return;
    digest->is_built_in = bits & DIGEST_IS_BUILT_IN;
    digest->type = bosk_get_text(reader);
    digest->id = bosk_get_text(reader);
    digest->name = bosk_get_text(reader);
    digest->callee = bosk_get_text(reader);
    digest->words = get_64(reader);
    digest->watched = get_64(reader);
}

static void read_names_in_use(struct reader *reader, struct layout *layout) {
    struct summary *summary = &layout->summary;
    summary->names =
        get_array(reader, &summary->name_count, sizeof *summary->names, "a count of keys");
    layout->spellings =
        (const char **)bosk_get_room(reader, summary->name_count, sizeof(const char *));
    for (uint32_t i = 0; i < summary->name_count && is_ok(reader); i++) {
        layout->spellings[i] = bosk_get_text(reader);
        const uint32_t scope = get_32(reader, UINT32_MAX, "a key's scope");
        summary->names[i] =
            (struct name_in_use){in_scope(0, scope), get_32(reader, UINT32_MAX, "a key's scope")};
        bosk_expect(reader, bosk_is_bare_key_name(layout->spellings[i]), "a key's name");
    }
}

static void read_layout(struct reader *reader, uint32_t version, struct layout *layout) {
    layout->base = get_32(reader, UINT32_MAX, "a blueprint");
    layout->overrides =
        get_array(reader, &layout->override_count, sizeof *layout->overrides, "an override");
    for (uint32_t i = 0; i < layout->override_count; i++) {
        struct saved_override *override = &layout->overrides[i];
        override->slot = bosk_get_text(reader);
        override->replacement = get_32(reader, UINT32_MAX, "an override");
        bosk_expect(reader, i == 0 || strcmp(override[-1].slot, override->slot) < 0, "a slot");
    }
    layout->move.old_loops = get_32(reader, UINT32_MAX, "a play mode");
    struct summary *summary = &layout->summary;
    summary->node_count = get_32(reader, BOSK_MAX_NODES, "a count of nodes");
    /* A node takes at least its two hashes. */
    bosk_expect(reader, summary->node_count <= (size_t)(reader->end - reader->at) / 16,
                "a count of nodes");
    summary->digests = bosk_get_room(reader, summary->node_count, sizeof *summary->digests);
    for (uint32_t i = 0; i < summary->node_count && is_ok(reader); i++)
        read_digest(reader, version, &summary->digests[i]);
    bosk_expect(reader,
                is_ok(reader) && bosk_complete_digests(summary->digests, summary->node_count),
                "a tree's structure");
    if (version == 1)
        return;
    read_names_in_use(reader, layout);
    layout->outline = bosk_get_sized(reader, &layout->outline_size);
}

static void read_blueprints(struct reader *reader, struct contents *contents) {
    bosk_snapshot *shown = &contents->shown;
    contents->layouts =
        get_array(reader, &contents->layout_count, sizeof *contents->layouts, "a count of layouts");
    for (uint32_t i = 0; i < contents->layout_count && is_ok(reader); i++)
        read_layout(reader, contents->version, &contents->layouts[i]);
    shown->blueprints = get_array(reader, &shown->blueprint_count, sizeof *shown->blueprints,
                                  "a count of blueprints");
    contents->fingerprints = bosk_get_room(reader, shown->blueprint_count, sizeof(uint64_t));
    for (uint32_t i = 0; i < shown->blueprint_count && is_ok(reader); i++) {
        shown->blueprints[i].name = bosk_get_text(reader);
        contents->fingerprints[i] = bosk_get_fixed(reader, 8);
    }
    for (uint32_t i = 0; i < contents->layout_count && is_ok(reader); i++) {
        const struct layout *layout = &contents->layouts[i];
        bosk_expect(reader, layout->base < shown->blueprint_count, "a blueprint");
        for (uint32_t j = 0; j < layout->override_count; j++)
            bosk_expect(reader, layout->overrides[j].replacement < shown->blueprint_count,
                        "an override");
    }
}

static void read_headings(struct reader *reader, struct contents *contents) {
    bosk_snapshot *shown = &contents->shown;
    shown->trees = get_array(reader, &shown->tree_count, sizeof *shown->trees, "a count of trees");
    contents->headings = bosk_get_room(reader, shown->tree_count, sizeof *contents->headings);
    bosk_expect(reader, shown->is_forest || shown->tree_count == 1, "a count of trees");
    for (uint32_t i = 0; i < shown->tree_count && is_ok(reader); i++) {
        bosk_saved_tree *tree = &shown->trees[i];
        struct heading *heading = &contents->headings[i];
        const uint32_t index = get_32(reader, BOSK_MAX_TREES - 1, "a tree's handle");
        const uint32_t generation = get_32(reader, UINT32_MAX, "a tree's handle");
        bosk_expect(reader, generation % 2 == 1 && (i == 0 || index > (uint32_t)tree[-1].saved),
                    "a tree's handle");
        tree->saved = (uint64_t)generation << 32 | index;
        heading->layout = get_index(reader, contents->layout_count, "a tree's layout");
        tree->board = get_64(reader);
        heading->has_name = get_32(reader, 1, "a tree's name");
        if (!is_ok(reader))
            return;
        tree->blueprint = contents->layouts[heading->layout].base;
        tree->name =
            heading->has_name ? bosk_get_text(reader) : shown->blueprints[tree->blueprint].name;
    }
}

void bosk_read_contents(struct reader *reader, const struct opened *opened, struct arena *arena,
                        struct contents *contents) {
    *reader = (struct reader){opened->bytes, opened->bytes + HEADER_SIZE,
                              opened->bytes + opened->size - CHECKSUM_SIZE, arena};
    bosk_snapshot *shown = &contents->shown;
    contents->version = (uint32_t)little_endian(opened->bytes + MAGIC_SIZE, 4);
    shown->is_forest = get_32(reader, 1, "its kind");
    contents->names = (const char **)get_array(reader, &contents->name_count, sizeof(const char *),
                                               "a count of keys");
    for (uint32_t i = 0; i < contents->name_count && is_ok(reader); i++) {
        contents->names[i] = bosk_get_text(reader);
        bosk_expect(reader, bosk_is_bare_key_name(contents->names[i]), "a key's name");
    }
    shown->handles =
        get_array(reader, &shown->handle_count, sizeof *shown->handles, "a count of handles");
    for (uint32_t i = 0; i < shown->handle_count && is_ok(reader); i++) {
        shown->handles[i].saved = shown->handles[i].restored = get_64(reader);
        bosk_expect(reader, shown->handles[i].saved != 0, "a handle");
    }
    read_blueprints(reader, contents);
    read_headings(reader, contents);
    if (contents->version > 1)
        shown->host_bytes = bosk_get_sized(reader, &shown->host_size);
}

/* The forest's blueprints that have the name of a saved one. */
struct namesakes {
    uint32_t count;
    bosk_blueprint last;
};

static struct namesakes *namesakes_of(const struct map *known, const struct blueprint *blueprint) {
    if (!is_current(blueprint) || is_variant(blueprint))
        return NULL;
    return bosk_map_find(known, bosk_mix_string(0, blueprint->nodes->facts->name) | 1);
}

/* Maps each saved name to its namesakes. Where there are several, it also maps each name and
 * fingerprint to the first blueprint that has them. */
static bool list_namesakes(struct opened *opened, struct map *known) {
    bosk_forest *forest = opened->forest;
    const bosk_snapshot *shown = &opened->contents.shown;
    const struct tree_pool *pools = forest->catalog->pools.items;
    struct namesakes *all = bosk_arena_take(&opened->arena, shown->blueprint_count * sizeof *all);
    bool has_memory = all;
    for (uint32_t i = 0; i < shown->blueprint_count && has_memory; i++)
        has_memory = bosk_map_put(&forest->environment, known,
                                  bosk_mix_string(0, shown->blueprints[i].name) | 1, &all[i]);
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        struct namesakes *namesakes = namesakes_of(known, pools[i].blueprint);
        if (namesakes)
            *namesakes = (struct namesakes){namesakes->count + 1, pools[i].blueprint->first_handle};
    }
    for (uint32_t i = forest->catalog->pools.count; i-- > 0 && has_memory;) {
        struct blueprint *blueprint = pools[i].blueprint;
        const struct namesakes *namesakes = namesakes_of(known, blueprint);
        if (!namesakes || namesakes->count == 1)
            continue;
        if (!bosk_need_summary(forest, blueprint))
            return false;
        uint64_t fingerprint = blueprint->summary->fingerprint;
        has_memory =
            (opened->contents.version > 1 ||
             bosk_version_1_fingerprint(forest, blueprint, &fingerprint)) &&
            bosk_map_put(&forest->environment, known,
                         bosk_mix_string(fingerprint, blueprint->nodes->facts->name) << 1 | 2,
                         blueprint);
    }
    return has_memory;
}

/* Chooses for each saved blueprint the forest's only one of that name, or of several the first that
 * is unedited. */
static bool guess_blueprints(struct opened *opened) {
    const struct contents *contents = &opened->contents;
    struct map known = {0};
    const bool has_memory = list_namesakes(opened, &known);
    for (uint32_t i = 0; i < contents->shown.blueprint_count && has_memory; i++) {
        bosk_saved_blueprint *saved = &contents->shown.blueprints[i];
        const struct namesakes *namesakes =
            bosk_map_find(&known, bosk_mix_string(0, saved->name) | 1);
        const struct blueprint *unedited =
            bosk_map_find(&known, bosk_mix_string(contents->fingerprints[i], saved->name) << 1 | 2);
        saved->blueprint = namesakes->count == 1 ? namesakes->last
                           : unedited            ? unedited->first_handle
                                                 : 0;
    }
    bosk_map_free(&opened->forest->environment, &known);
    return has_memory;
}

static void close_opened(struct owned_object *owned) {
    bosk_snapshot_close((bosk_snapshot *)(void *)((char *)owned - offsetof(struct opened, owned)));
}

bosk_status bosk_snapshot_open(bosk_forest *forest, const void *bytes, uint32_t size,
                               bosk_snapshot **snapshot) {
    struct environment *environment = &forest->environment;
    *snapshot = NULL;
    if (bosk_refuse_on_worker(environment, "open a snapshot"))
        return BOSK_BUSY;
    bosk_status status = check_envelope(environment, bytes, size);
    if (status != BOSK_OK)
        return status;
    struct opened *opened = bosk_allocate(environment, sizeof *opened + size);
    if (!opened)
        return BOSK_OUT_OF_MEMORY;
    *opened = (struct opened){.owned.destroy = close_opened,
                              .forest = forest,
                              .arena.environment = environment,
                              .bytes = memcpy(opened + 1, bytes, size),
                              .size = size};
    bosk_own(environment, &opened->owned);
    struct reader reader;
    bosk_snapshot *shown = &opened->contents.shown;
    bosk_read_contents(&reader, opened, &opened->arena, &opened->contents);
    if (is_ok(&reader))
        has_memory(&reader, guess_blueprints(opened));
    if (is_ok(&reader))
        *snapshot = shown;
    else
        bosk_snapshot_close(shown);
    return reader.status;
}

void bosk_snapshot_close(bosk_snapshot *snapshot) {
    struct opened *opened = (struct opened *)snapshot;
    if (!opened)
        return;
    bosk_disown(&opened->owned);
    bosk_map_free(&opened->forest->environment, &opened->replacements);
    bosk_arena_free(&opened->arena);
    bosk_release(&opened->forest->environment, opened);
}

bosk_status bosk_replace_saved_key(bosk_snapshot *snapshot, bosk_board owner, const char *name,
                                   const bosk_value *value) {
    struct opened *opened = (struct opened *)snapshot;
    struct environment *environment = &opened->forest->environment;
    struct suggestion suggestion = {.wanted = name ? name + bosk_prefix_length(name) : ""};
    uint32_t i = 0;
    while (i < opened->contents.name_count &&
           strcmp(opened->contents.names[i], suggestion.wanted) != 0)
        i++;
    if (i == opened->contents.name_count) {
        while (i-- > 0)
            bosk_consider_name(&suggestion, opened->contents.names[i]);
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "the snapshot has no key %s%s",
                         QUOTE(suggestion.wanted), suggestion.phrase);
    }
    const char *problem = value ? bosk_value_problem(value) : NULL;
    if (problem)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "the value for key %s: %s",
                         QUOTE(suggestion.wanted), problem);
    struct key_state *kept = bosk_arena_take(&opened->arena, sizeof *kept);
    if (kept && value)
        *kept = (struct key_state){.writes = 1, .value = *value};
    const uint64_t key = replacement_key(owner, bosk_mix_string(0, suggestion.wanted));
    return kept && bosk_keep_value(&opened->arena, &kept->value) &&
                   bosk_map_put(environment, &opened->replacements, key, kept)
               ? BOSK_OK
               : BOSK_OUT_OF_MEMORY;
}
