/* The default resolver, which reads subtree files but stays inside one folder. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's own, and asks for realpath(). */
#endif

#include "base/platform.h"
#include "bosk/load.h"
#include "formats/file.h"
#include "formats/tgstation/type_paths.h"

#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

char *bosk_real_path(const char *path) {
    wchar_t *wide = bosk_widen(path);
    /* Without the last flag, a folder cannot be opened. */
    HANDLE file = wide
                      ? CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                    NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL)
                      : INVALID_HANDLE_VALUE;
    free(wide);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    const DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, FILE_NAME_NORMALIZED);
    wide = room > 0 ? calloc(room + 1, sizeof *wide) : NULL;
    char *real = wide && GetFinalPathNameByHandleW(file, wide, room + 1, FILE_NAME_NORMALIZED) > 0
                     ? bosk_narrow(wide)
                     : NULL;
    free(wide);
    CloseHandle(file);
    return real;
}
#else
char *bosk_real_path(const char *path) {
    return realpath(path, NULL);
}
#endif

static bool is_inside(const char *folder, const char *path) {
    size_t length = strlen(folder);
    bool ends_in_slash = folder_length(folder) == length;
    return strncmp(folder, path, length) == 0 &&
           (ends_in_slash || path[length] == '/' || path[length] == '\\');
}

bosk_status bosk_resolve_in_folder(void *folder, const bosk_wanted *wanted, bosk_draft *draft) {
    struct text path = {0};
    if (wanted->is_file && !wanted->is_on_disk && !is_absolute(wanted->name))
        bosk_append(&path, "%s/", (const char *)folder);
    if (wanted->is_file) {
        bosk_append(&path, "%s", wanted->name);
    } else {
        bosk_status found = bosk_find_type_path(top_draft(draft), folder, wanted->name, &path);
        if (found != BOSK_OK)
            return found;
    }
    char *real_folder = bosk_real_path(folder);
    char *real_file = bosk_real_path(path.bytes);
    bosk_status status = BOSK_MISSING;
    if (real_folder && real_file && is_inside(real_folder, real_file))
        status = bosk_draft_read_file(draft, path.bytes);
    else if (real_file)
        status = bosk_fail(draft->arena.environment, BOSK_UNREADABLE,
                           "the file %s is outside the root folder %s, which the host can widen",
                           QUOTE(path.bytes), QUOTE(folder));
    free(real_folder);
    free(real_file);
    return status;
}
