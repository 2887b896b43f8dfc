/* Whole files, up to BOSK_MAX_FILE_SIZE. */
#ifndef BOSK_FILE_H
#define BOSK_FILE_H

#include "base/memory.h"

typedef ARRAY(char) file_contents;

/* Reads a whole file. The caller releases contents->items, even after an error. */
bosk_status bosk_read_file(struct environment *environment, const char *path,
                           file_contents *contents);

bosk_status bosk_refuse_large_file(struct environment *environment, const char *path);

/* Returns the path of a file or a folder with its links followed, for free(); or NULL if there is
 * none. It is in folder.c. */
char *bosk_real_path(const char *path);

#endif
