/* Whole files, up to BOSK_MAX_FILE_SIZE. */
#ifndef BOSK_FILE_H
#define BOSK_FILE_H

#include "base/memory.h"

typedef ARRAY(char) file_contents;

/* Reads a whole file. The caller releases contents->items, even after an error. */
bosk_status bosk_read_file(struct environment *environment, const char *path,
                           file_contents *contents);

bosk_status bosk_refuse_large_file(struct environment *environment, const char *path);

/* The rest is in folder.c. */

/* Returns the path of a file or a folder with its links followed, for free(); or NULL if there is
 * none. */
char *bosk_real_path(const char *path);

enum path_kind {
    PATH_IS_ABSENT,
    PATH_IS_FILE,
    PATH_IS_FOLDER,
    PATH_IS_SPECIAL /* Such as a pipe or a device. */
};

enum path_kind bosk_path_kind(const char *path);

struct text bosk_path_in(const char *folder, const char *name);

/* Visits the files in and below a folder, but not those in hidden folders. Links are not followed,
 * so the walk stays inside. Returns false without memory. */
bool bosk_walk_folder(const char *folder, void (*visit)(void *user, const char *path), void *user);

static inline bool ends_with(const char *path, const char *ending) {
    return strlen(path) > strlen(ending) &&
           strcmp(path + strlen(path) - strlen(ending), ending) == 0;
}

#endif
