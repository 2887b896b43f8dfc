/* The tool knows no game, so every type that is not built in gets a stand-in. */
#ifndef BOSK_STAND_IN_H
#define BOSK_STAND_IN_H

#include "cli/scenario.h"
#include "cli/trace.h"

struct stand_in {
    const char *type; /* As the file spells it. */
    bosk_kind kind;
    struct role *role; /* Or NULL. */
    struct trace *trace;
    struct stand_in *next;
};

struct cast {
    bosk_forest *forest;
    struct arena arena;
    const char *folder; /* Where subtree files may be. NULL for the first file's own. */
    const struct scenario *scenario; /* These two are NULL if nothing will be run. */
    struct trace *trace;
    struct stand_in *first, *last;
};

/* Reads a file into a draft. Registers a stand-in for each unknown type in it, and later in its
 * subtrees' files, and one that traces every root. */
bosk_status read_and_cast(struct cast *cast, const char *path, bosk_draft **draft);

/* Prints "Chase (leaf), Gate (decorator)", with any built-in name that one is close to. */
void print_stand_ins(FILE *stream, const struct cast *cast);
cJSON *list_stand_ins(const struct cast *cast);

#endif
