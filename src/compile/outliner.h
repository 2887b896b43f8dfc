/* What the files that make an outline share. */
#ifndef BOSK_OUTLINER_H
#define BOSK_OUTLINER_H

#include "compile/compiler.h"

struct outliner {
    struct compiler *compiler;
    struct map origins; /* Maps the address of each drafted node to its copy. */
};

/* One use of a tree, inside those that lead to it. Only a tree's first use makes origins, and so
 * fills in what follows `outer`. */
struct use {
    struct draft_tree tree;
    const struct use *outer;
    struct names ids;                          /* The ids met so far. */
    struct names adopted[DECLARES_SIGNAL + 1]; /* The names that have got a shared declaration. */
    struct declaration **next_declaration;     /* The end of the list of the root's origin. */
};

/* origins.c: copies and checks a node the first time it is met. A node that is too wrong to have
 * its own type gets a placeholder. */
bosk_status bosk_find_origin(struct outliner *outliner, struct use *use, bosk_draft_node node,
                             const struct node_origin **found);

/* Adds a copy of a declaration, under this name, to those of the use's root. Returns the copy, or
 * NULL without memory. */
struct declaration *bosk_keep_declaration(struct compiler *compiler, struct use *use,
                                          const struct declaration *declaration, const char *name);

/* child_values.c: gives a node's origin the list of its children's weights, scores or cases. */
bosk_status bosk_gather_child_values(struct compiler *compiler, struct site site,
                                     struct node_origin *origin);

/* check/names.c: refuses the names in a strict tree's node that nothing declares, and gives the
 * tree the shared declarations of the others. */
bosk_status bosk_check_names(struct compiler *compiler, struct use *use, struct site site,
                             const struct node_origin *origin);

#endif
