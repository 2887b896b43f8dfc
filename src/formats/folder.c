/* Paths and folders, and the default resolver, which reads subtree files but stays inside one
 * folder. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's own, and asks for realpath(). */
#endif

#include "base/platform.h"
#include "bosk/load.h"
#include "formats/file.h"
#include "formats/tgstation/type_paths.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    MOST_FOLDER_DEPTH = 24
};

struct walk {
    void (*visit)(void *user, const char *path);
    void *user;
    bool failed;
};

struct text bosk_path_in(const char *folder, const char *name) {
    struct text path = {0};
    bosk_append(&path, "%s%s%s", folder, folder_length(folder) == strlen(folder) ? "" : "/", name);
    return path;
}

static void walk_in(struct walk *walk, const char *folder, uint32_t depth);

static void walk_to(struct walk *walk, const char *path, const char *name, bool is_folder,
                    uint32_t depth) {
    if (!is_folder)
        walk->visit(walk->user, path);
    else if (*name != '.' && depth < MOST_FOLDER_DEPTH)
        walk_in(walk, path, depth + 1);
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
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

enum path_kind bosk_path_kind(const char *path) {
    struct _stat facts;
    wchar_t *wide = bosk_widen(path);
    const DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    const bool exists = wide && _wstat(wide, &facts) == 0;
    free(wide);
    /* _wstat() does not find a folder whose path ends in a slash. */
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
        return PATH_IS_FOLDER;
    if (!exists)
        return PATH_IS_ABSENT;
    return (facts.st_mode & _S_IFMT) == _S_IFREG ? PATH_IS_FILE : PATH_IS_SPECIAL;
}

static void walk_in(struct walk *walk, const char *folder, uint32_t depth) {
    struct _wfinddata_t entry;
    wchar_t *pattern = bosk_widen(bosk_path_in(folder, "*").bytes);
    intptr_t search = pattern ? _wfindfirst(pattern, &entry) : -1;
    free(pattern);
    for (bool has_more = search != -1; has_more; has_more = _wfindnext(search, &entry) == 0) {
        char *name = bosk_narrow(entry.name);
        walk->failed |= !name;
        if (name && !(entry.attrib & FILE_ATTRIBUTE_REPARSE_POINT))
            walk_to(walk, bosk_path_in(folder, name).bytes, name, entry.attrib & _A_SUBDIR, depth);
        free(name);
    }
    if (search != -1)
        _findclose(search);
}
#else
#include <dirent.h>

char *bosk_real_path(const char *path) {
    return realpath(path, NULL);
}

enum path_kind bosk_path_kind(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return PATH_IS_ABSENT;
    if (S_ISDIR(facts.st_mode))
        return PATH_IS_FOLDER;
    return S_ISREG(facts.st_mode) ? PATH_IS_FILE : PATH_IS_SPECIAL;
}

static void walk_in(struct walk *walk, const char *folder, uint32_t depth) {
    DIR *stream = opendir(folder);
    for (const struct dirent *entry; stream && (entry = readdir(stream));) {
        const struct text path = bosk_path_in(folder, entry->d_name);
        struct stat facts;
        if (lstat(path.bytes, &facts) == 0 && (S_ISDIR(facts.st_mode) || S_ISREG(facts.st_mode)))
            walk_to(walk, path.bytes, entry->d_name, S_ISDIR(facts.st_mode), depth);
    }
    if (stream)
        closedir(stream);
}
#endif

bool bosk_walk_folder(const char *folder, void (*visit)(void *user, const char *path), void *user) {
    struct walk walk = {visit, user};
    walk_in(&walk, folder, 0);
    return !walk.failed;
}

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
        status = bosk_fail(
            draft->arena.environment, BOSK_UNREADABLE,
            "the file %s is outside the root folder %s, which the host or --root can widen",
            QUOTE(path.bytes), QUOTE(folder));
    free(real_folder);
    free(real_file);
    return status;
}
