/* The default resolver's search for /tg/station files. */
#ifndef BOSK_TYPE_PATHS_H
#define BOSK_TYPE_PATHS_H

#include "draft/draft_data.h"

/* Finds the .bt.json file in or below a folder that has this dm_type, or returns BOSK_MISSING. What
 * it learns of the folder is kept in `top`. */
bosk_status bosk_find_type_path(bosk_draft *top, const char *folder, const char *type_path,
                                struct text *file);

#endif
