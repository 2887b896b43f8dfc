/* Working with other tools' files, which the functions of load.h read as they do Bosk's own. See
 * docs/importing.md. A build without the parsers has none of these functions. */
#ifndef BOSK_IMPORT_H
#define BOSK_IMPORT_H

#include "bosk/draft.h"

/** Gives a name a value in the files that are read from now on: a #define of /tg/station, or a
 * scripting enum of BehaviorTree.CPP. It is a boolean, an integer, a number or a string. */
BOSK_API bosk_status bosk_define(bosk_forest *forest, const char *name, const bosk_value *value);

/** Says what was left out of a draft's files, such as a node that is connected to nothing, and
 * where. Remarks count from 0 and are lent for the draft's life. Returns NULL past the last. */
BOSK_API const char *bosk_draft_remark(const bosk_draft *draft, uint32_t index);

/* bosk_draft_write() and bosk_export_types() write text with a NUL after it. `*length` gets its
 * length. If that is not less than `capacity` nothing is written, and the call is to be
 * repeated. */

/** Writes the tree of this name, or with NULL every tree, as one Bosk file that also holds their
 * subtrees. Like bosk_compile(), it may return BOSK_MISSING. With NULL, a broken tree that the main
 * one does not use is left out, with a remark. */
BOSK_API bosk_status bosk_draft_write(bosk_draft *draft, const char *name, char *buffer,
                                      uint32_t capacity, uint32_t *length);

enum {
    BOSK_EXPORT_TYPES,    /**< The host's own types as JSON, for `bosk check --types`. */
    BOSK_EXPORT_GROOT,    /**< A palette for Groot2: XML with a TreeNodesModel. */
    BOSK_EXPORT_BEHAVIOR3 /**< A palette for the Behavior3 editor: a JSON list of nodes. */
};

/** Describes the registered types in a BOSK_EXPORT_ form. A palette leaves out the names that its
 * editor forbids, and the forest's log gets a message for each. */
BOSK_API bosk_status bosk_export_types(bosk_forest *forest, uint32_t form, char *buffer,
                                       uint32_t capacity, uint32_t *length);

#endif
