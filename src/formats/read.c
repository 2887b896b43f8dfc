/* Tells a document's format from its content, and reads it into a draft. */
#include "bosk/load.h"

#include "bosk/blueprint.h"
#include "formats/file.h"
#include "formats/importer.h"
#include "formats/native/native.h"
#include "formats/xml.h"

static bosk_status read_json(bosk_draft *draft, const char *text, uint32_t length) {
    cJSON *document;
    bosk_status status =
        bosk_json_parse(draft->arena.environment, text, length, draft->file, &document);
    if (status != BOSK_OK)
        return status;
    bool is_native = json_member(document, "bosk") != NULL;
    if (!is_native && !bosk_json_keep_last_members(draft->arena.environment, document)) {
        cJSON_Delete(document);
        return BOSK_OUT_OF_MEMORY;
    }
    if (!is_native && bosk_is_tgstation(document))
        return bosk_read_tgstation(draft, document);
    if (!is_native && bosk_is_behavior3(document))
        bosk_read_behavior3(draft, document);
    else
        bosk_read_native(draft, document, draft->file);
    cJSON_Delete(document);
    return BOSK_OK;
}

/* Text may come before the elements of an XML file, but a comment before JSON may hold a "<" too.
 */
static bool is_xml(const char *text, size_t length) {
    if (!bosk_is_xml(text, length))
        return false;
    const char *end = text + length;
    const char *first = text;
    while ((unsigned char)*first <= ' ' || (unsigned char)*first >= 0x80)
        first++;
    for (const char *at = first; (at = memchr(at, '<', (size_t)(end - at))); at++)
        if (at == first || starts_with(at, end, "<root"))
            return true;
    return false;
}

bosk_status bosk_draft_read(bosk_draft *draft, const char *text, uint32_t length,
                            const char *file) {
    if (bosk_draft_status(draft) != BOSK_OK)
        return bosk_draft_status(draft);
    if (file || !draft->file) /* A subtree's draft already knows its name. */
        draft->file = bosk_arena_string(&draft->arena, file);
    draft->was_read = true;
    if (!draft->file || !bosk_draft_add_file(draft, draft->file))
        return bosk_draft_spoil(draft, BOSK_OUT_OF_MEMORY);
    bosk_status status = is_xml(text, length) ? bosk_read_btcpp(draft, text, length)
                                              : read_json(draft, text, length);
    /* What is still missing is for the compiler to ask for. A fetched file may be only a part of
     * the one that named it, so that decides what becomes of it. */
    bosk_draft_spoil(draft, status);
    if (!draft->owner)
        bosk_draft_complete(draft);
    return bosk_draft_status(draft);
}

/* Lets the draft find its subtrees in and below the file's folder. */
static bosk_status settle_in_folder(bosk_draft *draft, const char *path) {
    size_t length = folder_length(path);
    draft->is_on_disk = true;
    draft->resolver = bosk_resolve_in_folder;
    draft->folder = length > 0 ? bosk_arena_bytes(&draft->arena, path, length) : ".";
    return draft->folder ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}

bosk_status bosk_draft_read_file(bosk_draft *draft, const char *path) {
    if (bosk_draft_status(draft) != BOSK_OK)
        return bosk_draft_status(draft);
    file_contents contents;
    bosk_status status = bosk_read_file(draft->arena.environment, path, &contents);
    if (status != BOSK_OK && status != BOSK_OUT_OF_MEMORY) /* The finding names the file. */
        draft->file = bosk_arena_string(&draft->arena, path);
    if (status == BOSK_OK)
        status = settle_in_folder(draft, path);
    if (bosk_draft_spoil(draft, status) == BOSK_OK)
        bosk_draft_read(draft, contents.items, contents.count, path);
    bosk_release(draft->arena.environment, contents.items);
    return bosk_draft_status(draft);
}
