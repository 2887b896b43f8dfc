/* Finds the keys and signals that a node's parameters name, without compiling them. */
#ifndef BOSK_NAMING_H
#define BOSK_NAMING_H

#include "bosk/types.h"
#include "draft/draft_data.h"

enum certainty {
    NAME_IS_GIVEN,
    NAME_IS_DEFAULT, /* The name is in the default of a parameter that the node leaves out. */
    NAME_IS_POSSIBLE /* The text is for a parameter of unknown type, so it may be no name at all. */
};

struct naming {
    const char *name; /* The name is lent until the visitor returns. */
    enum declared_kind kind;
    enum certainty certainty;
    const struct draft_param *param;
    size_t start, length; /* Where the name is in the parameter's text. */
};

/* A visitor returns false to end the visit. */
typedef bool name_visitor(void *user, const struct naming *naming);

/* Visits the names in a list of parameters. `def` is the node's type, or NULL if that is not known.
 * Returns false if the visitor did. */
bool bosk_visit_names(const struct draft_param *params, const bosk_type_def *def,
                      name_visitor *visit, void *user);

#endif
