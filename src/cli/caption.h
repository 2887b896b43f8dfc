/* What a picture of a tree says about each node, whatever it is drawn with. */
#ifndef BOSK_CAPTION_H
#define BOSK_CAPTION_H

#include "cli/run.h"
#include "draft/draft_data.h"

struct caption {
    bosk_node_info node;
    const char *type; /* The type's name as the file spells it. */
    /* A kind's name, or "leaf" for a stand-in that could be an action or a condition. */
    const char *kind;
    /* The parameters that the file gives, even those that a stand-in ignores. */
    const char *disabled_type; /* The type in the file of a node that is disabled, or NULL. */
    const struct draft_param *params;
    /* For a transition, the states that it leads from and to. Otherwise it is empty. */
    struct text route;
    const void *origin; /* All the uses of one node of a subtree have the same origin. */
};

/* Reads the caption of a node of the tree that a run has loaded. Returns false past the last. */
bool read_caption(const struct run *run, uint32_t node, struct caption *caption);

/* Returns whether a parameter is told by the caption's route, and so need not be listed. */
bool is_in_route(const struct caption *caption, const struct draft_param *param);

/* Appends a parameter's value, with a key or an expression in braces. */
void spell_param(struct text *text, const struct draft_param *param);

#endif
