/* The rules of plain flow. The linker compiles them into links, and the tracer follows them to
 * tell which nodes a link enters and leaves. */
#ifndef BOSK_BLUEPRINT_FLOW_H
#define BOSK_BLUEPRINT_FLOW_H

#include "blueprint/node.h"

/* This stands in place of a result when a node is being entered. */
#define ENTERING BOSK_NONE

/* A point between two steps: a node that is being entered, or that has given a result. */
struct flow_point {
    const struct node *node;
    bosk_answer result; /* The node's result, or ENTERING. */
};

/* Returns where a node that needs no hook to start leads, once it is entered. */
struct flow_point bosk_flow_into(const struct node *node);

/* Returns where a node's result leads if its parent has no step for it. `follows_only_skips` says
 * that all the node's earlier siblings were skipped. */
struct flow_point bosk_flow_out_of(const struct node *node, bosk_answer result,
                                   bool follows_only_skips);

/* Returns where the result of a chain's child leads, whether the chain is plain or reactive. */
struct flow_point bosk_flow_along_chain(const struct node *child, bosk_answer result,
                                        bool follows_only_skips);

/* Returns the step that follows a point, or NULL where error or skipped must climb further. */
static inline const struct step *step_at(struct flow_point point) {
    return point.result == ENTERING ? point.node->entry : point.node->after[point.result];
}

#endif
