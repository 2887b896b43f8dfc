/* Findings: all that is wrong or doubtful in a draft, as data. See docs/checking.md.
 *
 *     bosk_draft_read_file(draft, "guard.json");
 *     bosk_draft_check(draft);
 *     for (uint32_t i = 0; bosk_draft_finding(draft, i); i++)
 *         puts(bosk_draft_finding(draft, i)->message);
 */
#ifndef BOSK_FINDINGS_H
#define BOSK_FINDINGS_H

#include "bosk/draft.h"

enum {
    BOSK_SEVERITY_ERROR,   /**< The tree does not load. */
    BOSK_SEVERITY_WARNING, /**< The tree loads, but probably does not do what was meant. */
    BOSK_SEVERITY_NOTE     /**< An importer left something out: see bosk_draft_remark(). */
};

/** Returns the word for a severity, such as "warning". */
BOSK_API const char *bosk_severity_name(uint32_t severity);

/** Text that is not known is "", and a number that is not known is 0. */
typedef struct bosk_finding {
    const char *message; /**< The place and the cause in one line, as an error has them. */
    const char *cause;
    const char *file;
    const char *tree;
    const char *node; /**< The node's name, or else its type as the file spells it. */
    const char *id;   /**< The node's id. */
    const char *path; /**< The way to the node in JSON, such as trees.guard.root.children[1]. */
    uint32_t severity;
    uint32_t line;   /**< Lines count from 1. */
    uint32_t column; /**< Columns count characters from 1. */
    uint32_t length; /**< How many characters from there the finding is about. */
} bosk_finding;

/** Checks every tree of a draft as bosk_compile() would, but makes no blueprint. Returns the status
 * of the first error, or BOSK_MISSING while there is something for bosk_draft_supply(). */
BOSK_API bosk_status bosk_draft_check(bosk_draft *draft);

/** Returns one of a draft's findings, or NULL past the last. Those of reading its files come first,
 * and then those of its last compile or check. It is lent until the next of these. */
BOSK_API const bosk_finding *bosk_draft_finding(const bosk_draft *draft, uint32_t index);

/** Returns one of the warnings that a blueprint was compiled with, or NULL past the last. It is
 * lent until the blueprint is reloaded or destroyed. */
BOSK_API const bosk_finding *bosk_blueprint_warning(bosk_forest *forest, bosk_blueprint blueprint,
                                                    uint32_t index);

/** Has the draft compiled without the checks of names and types, and without warnings. That saves a
 * little time on files that were checked when the game was built. */
BOSK_API void bosk_draft_skip_checks(bosk_draft *draft);

#endif
