/* Writes a new file beside an old one, and then moves it over that. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT: the name is POSIX's own, and asks for realpath(). */
#endif

#include "cli/view/replacement.h"

#include "base/platform.h"
#include "cli/tool.h"
#include "formats/file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <windows.h>

static bool move_over(const char *from, const char *to) {
    wchar_t *paths[] = {bosk_widen(from), bosk_widen(to)};
    const bool moved =
        paths[0] && paths[1] && MoveFileExW(paths[0], paths[1], MOVEFILE_REPLACE_EXISTING);
    free(paths[0]);
    free(paths[1]);
    errno = EACCES;
    return moved;
}

static void remove_file(const char *path) {
    wchar_t *wide = need(bosk_widen(path));
    _wremove(wide);
    free(wide);
}

bool is_same_file(const char *path, const char *other) {
    char *paths[] = {bosk_real_path(path), other ? bosk_real_path(other) : NULL};
    const bool is_same = paths[0] && paths[1] && strcmp(paths[0], paths[1]) == 0;
    free(paths[0]);
    free(paths[1]);
    return is_same;
}
#else
static bool move_over(const char *from, const char *to) {
    struct stat old;
    return (stat(to, &old) != 0 || chmod(from, old.st_mode) == 0) && rename(from, to) == 0;
}

static void remove_file(const char *path) {
    remove(path);
}

bool is_same_file(const char *path, const char *other) {
    struct stat files[2];
    return other && stat(path, &files[0]) == 0 && stat(other, &files[1]) == 0 &&
           files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino;
}
#endif

static bool fill(FILE *stream, void (*write)(FILE *, const void *), const void *user) {
    if (!stream)
        return false;
    write(stream, user);
    bool is_whole = !ferror(stream);
    return fclose(stream) == 0 && is_whole;
}

/* Replaces a file by way of a temporary one. Returns 0, or the error's number. */
static int write_beside(const char *path, void (*write)(FILE *, const void *), const void *user) {
    size_t size = strlen(path) + sizeof ".4294967295.part";
    char *part = need(malloc(size));
    FILE *stream;
    unsigned attempt = 0;
    do {
        snprintf(part, size, "%s.%u.part", path, attempt++);
        stream = bosk_open_file(part, "wbx");
    } while (!stream && errno == EEXIST);
    bool was_made = stream != NULL;
    int error = fill(stream, write, user) && move_over(part, path) ? 0 : errno;
    if (error && was_made)
        remove_file(part);
    free(part);
    return error;
}

bosk_status replace_file(struct environment *environment, const char *path,
                         void (*write)(FILE *stream, const void *user), const void *user) {
    int error;
    if (bosk_path_kind(path) >= PATH_IS_FOLDER) {
        /* A pipe or a device holds nothing to lose, and must stay what it is. */
        error = fill(bosk_open_file(path, "wb"), write, user) ? 0 : errno;
    } else {
        /* A link must stay a link, so its target is replaced. */
        char *target = bosk_real_path(path);
        error = write_beside(target ? target : path, write, user);
        free(target);
    }
    return error ? bosk_fail(environment, BOSK_UNREADABLE, "%s: cannot be written: %s", path,
                             strerror(error))
                 : BOSK_OK;
}
