/* Reads whole files, up to the size limit. */
#include "formats/file.h"

#include "base/platform.h"

#include <errno.h>
#include <stdio.h>

bosk_status bosk_refuse_large_file(struct environment *environment, const char *path) {
    return bosk_fail(environment, BOSK_OVER_LIMIT, "%s%sthe file is larger than %d MiB", path,
                     *path ? ": " : "", BOSK_MAX_FILE_SIZE >> 20);
}

static bosk_status unreadable(struct environment *environment, const char *path) {
    return bosk_fail(environment, BOSK_UNREADABLE, "%s: cannot be read: %s", path, strerror(errno));
}

/* Reads to the end rather than asking for the size, which a pipe does not have. */
static bosk_status read_stream(struct environment *environment, FILE *stream, const char *path,
                               file_contents *contents) {
    while (!feof(stream)) {
        if (!RESERVE(environment, *contents, contents->count + 4096))
            return BOSK_OUT_OF_MEMORY;
        contents->count += (uint32_t)fread(contents->items + contents->count, 1,
                                           contents->capacity - contents->count, stream);
        if (ferror(stream))
            return unreadable(environment, path);
        if (contents->count > BOSK_MAX_FILE_SIZE)
            return bosk_refuse_large_file(environment, path);
    }
    return BOSK_OK;
}

bosk_status bosk_read_file(struct environment *environment, const char *path,
                           file_contents *contents) {
    *contents = (file_contents){0};
    FILE *stream = bosk_open_file(path, "rb");
    if (!stream)
        return unreadable(environment, path);
    bosk_status status = read_stream(environment, stream, path, contents);
    fclose(stream);
    return status;
}
