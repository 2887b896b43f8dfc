/* Works out what a written tree must declare beyond its own declarations, so that its file is of
 * version 2 and needs no other. */
#ifndef BOSK_NATIVE_NEEDS_H
#define BOSK_NATIVE_NEEDS_H

#include "base/map.h"
#include "draft/draft_data.h"

struct needs {
    struct arena arena;
    /* The keys and the signals that any of the file's trees is sure to name. Text that only may be
     * a name is declared if it is among these. */
    struct names known[DECLARES_SIGNAL + 1];
    /* Maps the address of a root to the keys that trees which are not strict pass to it. */
    struct map passed;
};

/* Each function returns false without memory. All trees are surveyed before any needs are found. */

bool bosk_survey_names(struct needs *needs, bosk_draft *top, struct draft_tree tree);

/* Fills an empty table with the shared declarations that a tree relies on, and unless the tree is
 * strict, with a bare one for each other name in it. */
bool bosk_find_needs(struct needs *needs, struct draft_tree tree, struct declaration_table *needed);

void bosk_free_needs(struct needs *needs);

#endif
