/* Checks a snapshot, and reads as much of it as the host must see before it is restored. */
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

static void read_layout(struct reader *reader, struct layout *layout) {
    layout->base = get_32(reader, UINT32_MAX, "a blueprint");
    layout->overrides =
        get_array(reader, &layout->override_count, sizeof *layout->overrides, "an override");
    for (uint32_t i = 0; i < layout->override_count; i++) {
        struct saved_override *override = &layout->overrides[i];
        override->slot = bosk_get_text(reader);
        override->replacement = get_32(reader, UINT32_MAX, "an override");
        bosk_expect(reader, i == 0 || strcmp(override[-1].slot, override->slot) < 0, "a slot");
    }
    layout->loops = get_32(reader, UINT32_MAX, "a play mode");
    uint32_t count;
    struct digest *digests = get_array(reader, &count, sizeof *digests, "a count of nodes");
    for (uint32_t i = 0; i < count; i++) {
        digests[i].label = bosk_get_fixed(reader, 8);
        digests[i].params = bosk_get_fixed(reader, 8);
        digests[i].child_count = get_32(reader, BOSK_MAX_CHILDREN, "a count of children");
        const uint32_t bits = get_32(reader, DIGEST_HAS_ID | DIGEST_IS_SUBTREE, "a node");
        digests[i].has_id = bits & DIGEST_HAS_ID;
        digests[i].is_subtree = bits & DIGEST_IS_SUBTREE;
    }
    bosk_expect(reader, count <= BOSK_MAX_NODES && bosk_complete_digests(digests, count),
                "a tree's structure");
    layout->move.matching = (struct matching){digests, count};
}

static void read_blueprints(struct reader *reader, struct contents *contents) {
    bosk_snapshot *shown = &contents->shown;
    contents->layouts =
        get_array(reader, &contents->layout_count, sizeof *contents->layouts, "a count of layouts");
    for (uint32_t i = 0; i < contents->layout_count && is_ok(reader); i++)
        read_layout(reader, &contents->layouts[i]);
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
}

/* Chooses the forest's only blueprint of the saved name, or of several the first that is
 * unedited. */
static bosk_status guess_blueprint(bosk_forest *forest, bosk_saved_blueprint *saved,
                                   uint64_t fingerprint) {
    uint32_t namesakes = 0;
    for (uint32_t i = 0; i < forest->catalog->pools.count; i++) {
        const struct blueprint *blueprint = forest->catalog->pools.items[i].blueprint;
        if (!is_current(blueprint) || blueprint->base != blueprint ||
            strcmp(blueprint->nodes->facts->name, saved->name) != 0)
            continue;
        if (!bosk_need_digests(forest, blueprint))
            return BOSK_OUT_OF_MEMORY;
        bool is_unedited = blueprint->digests->whole == fingerprint;
        saved->blueprint = is_unedited || namesakes++ == 0 ? blueprint->first_handle : 0;
        if (is_unedited)
            break;
    }
    return BOSK_OK;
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
    for (uint32_t i = 0; i < shown->blueprint_count && is_ok(&reader); i++)
        bosk_check_status(&reader, guess_blueprint(forest, &shown->blueprints[i],
                                                   opened->contents.fingerprints[i]));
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
    bosk_arena_free(&opened->arena);
    bosk_release(&opened->forest->environment, opened);
}
