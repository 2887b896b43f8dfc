/* Works out the ways past the general machinery: which steps can be reached by links, where their
 * answers lead, and which answers end a turn. */
#ifndef BOSK_COMPILE_SHORTCUTS_H
#define BOSK_COMPILE_SHORTCUTS_H

#include "compile/compiler.h"

/* What the root need not hear of. */
struct silence {
    bool passes;    /* The end of a pass. */
    bool executing; /* An answer of executing. */
};

/* Whether `follow` can lead to a node's hooks. A composite has too many steps to give each a copy
 * of its parameters, and a supervisor's answers always need the general machinery. */
static inline bool can_be_followed(const struct node *node) {
    return node->type->def.kind != BOSK_COMPOSITE && !supervises(node->type);
}

/* Fills in a step's shortcut, ranks and links. The steps that it leads to must have theirs. */
void bosk_add_links(const struct compiler *compiler, struct silence silence, struct step *step);
/* Makes links pass a step of a reactive chain, and go on by another link. */
void bosk_pass_step(struct step *step, struct link onward);

/* Finds how a steady turn gets to a child of a linked chain, once all the children are linked. */
void bosk_add_route(struct node *child);

#endif
