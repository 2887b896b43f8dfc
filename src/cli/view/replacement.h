/* Writing a file so that a failure leaves what was there before. */
#ifndef BOSK_REPLACEMENT_H
#define BOSK_REPLACEMENT_H

#include "base/memory.h"

#include <stdio.h>

/* Returns whether two paths, of which the second may be NULL, lead to one file. */
bool is_same_file(const char *path, const char *other);

/* Has `write` fill a new file, which then takes the place of any at `path`. */
bosk_status replace_file(struct environment *environment, const char *path,
                         void (*write)(FILE *stream, const void *user), const void *user);

#endif
