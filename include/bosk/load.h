/* Tree files (docs/files.md) and blackboards as JSON. A build without the parsers has none of these
 * functions. */
#ifndef BOSK_LOAD_H
#define BOSK_LOAD_H

#include "bosk/blackboard.h"
#include "bosk/subtrees.h"

/** Reads a document and compiles the tree of this name, or with NULL the main one. */
BOSK_API bosk_status bosk_load(bosk_forest *forest, const char *text, uint32_t length,
                               const char *name, bosk_blueprint *blueprint);

/** Reads the file at `path` and compiles the tree of this name, or with NULL the main one. */
BOSK_API bosk_status bosk_load_file(bosk_forest *forest, const char *path, const char *name,
                                    bosk_blueprint *blueprint);

/** Reads a document and compiles a tree in place of a blueprint that trees may be running: see
 * bosk_reload(). */
BOSK_API bosk_status bosk_reload_text(bosk_forest *forest, const char *text, uint32_t length,
                                      const char *name, bosk_blueprint blueprint);
/** Reloads a blueprint as bosk_reload_text() does, from the file at `path`. */
BOSK_API bosk_status bosk_reload_file(bosk_forest *forest, const char *path, const char *name,
                                      bosk_blueprint blueprint);

/** Adds a document's trees to a draft. Errors call the document `file`, which may be NULL. */
BOSK_API bosk_status bosk_draft_read(bosk_draft *draft, const char *text, uint32_t length,
                                     const char *file);

/** Adds the trees of the file at `path` to a draft. */
BOSK_API bosk_status bosk_draft_read_file(bosk_draft *draft, const char *path);

/** This resolver reads files, but none outside the folder whose path is `folder`. */
BOSK_API bosk_status bosk_resolve_in_folder(void *folder, const bosk_wanted *wanted,
                                            bosk_draft *draft);

/** Sets a key for each member of a JSON object, and leaves other keys alone. If any member is
 * refused, no key changes. */
BOSK_API bosk_status bosk_board_from_json(bosk_forest *forest, bosk_board board, const char *text,
                                          uint32_t length);

/** Writes the keys of bosk_list_keys() as a JSON object, with a NUL after it. `*length` gets its
 * length. If that is not less than `capacity` nothing is written, and the call is to be repeated.
 */
BOSK_API bosk_status bosk_board_to_json(bosk_forest *forest, bosk_board board, char *buffer,
                                        uint32_t capacity, uint32_t *length);

#endif
