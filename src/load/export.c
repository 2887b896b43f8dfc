/* Hands the host a description of its types, and logs what that has to leave out. */
#include "bosk/import.h"
#include "formats/palettes.h"
#include "log/log.h"

bosk_status bosk_export_types(bosk_forest *forest, uint32_t form, char *buffer, uint32_t capacity,
                              uint32_t *length) {
    struct buffer out = {environment_of(forest)};
    struct buffer notes = out;
    *length = 0;
    if (form > BOSK_EXPORT_BEHAVIOR3)
        return bosk_fail(out.environment, BOSK_BAD_ARGUMENT, "%u is not a form to export types in",
                         form);
    bosk_write_types(forest, form, &out, &notes);
    out.failed |= notes.failed;
    bosk_status status = bosk_hand_over(&out, buffer, capacity, length);
    /* A call that only asks for the length is followed by another, which then logs the notes. */
    for (size_t at = 0; status == BOSK_OK && *length < capacity && at < notes.text.count;
         at += strlen(notes.text.items + at) + 1)
        if (bosk_add_message(forest, &(bosk_message){notes.text.items + at, .node = BOSK_NONE}) ==
            BOSK_OUT_OF_MEMORY)
            status = BOSK_OUT_OF_MEMORY;
    bosk_release(notes.environment, notes.text.items);
    return status;
}
