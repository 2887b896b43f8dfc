/* Tree files: see docs/files.md. A build without the parsers has none of these functions. */
#ifndef BOSK_LOAD_H
#define BOSK_LOAD_H

#include "bosk/draft.h"

/** Reads a document and compiles the tree of this name, or with NULL the main one. */
BOSK_API bosk_status bosk_load(bosk_forest *forest, const char *text, uint32_t length,
                               const char *name, bosk_blueprint *blueprint);

/** The same, from the file at `path`. */
BOSK_API bosk_status bosk_load_file(bosk_forest *forest, const char *path, const char *name,
                                    bosk_blueprint *blueprint);

/** Adds a document's trees to a draft. Errors call it `file`, which may be NULL. */
BOSK_API bosk_status bosk_draft_read(bosk_draft *draft, const char *text, uint32_t length,
                                     const char *file);

/** The same, from the file at `path`. */
BOSK_API bosk_status bosk_draft_read_file(bosk_draft *draft, const char *path);

#endif
