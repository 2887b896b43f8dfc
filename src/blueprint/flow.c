/* The rules of plain flow. */
#include "blueprint/flow.h"

struct flow_point bosk_flow_into(const struct node *node) {
    if (node->child_count > 0)
        return (struct flow_point){node->children[0], ENTERING};
    return (struct flow_point){node, node->type->plain.gives[0]};
}

struct flow_point bosk_flow_along_chain(const struct node *child, bosk_answer result,
                                        bool follows_only_skips) {
    const struct node *chain = child->parent;
    const bosk_answer carries_on = chain->type->plain.carries_on;
    const bool is_last = child->end == chain->end;
    if (result == BOSK_SKIPPED && !(is_last && follows_only_skips))
        result = carries_on;
    if (result == carries_on && !is_last)
        return (struct flow_point){chain->children[child->position + 1], ENTERING};
    return (struct flow_point){chain, result};
}

struct flow_point bosk_flow_out_of(const struct node *node, bosk_answer result,
                                   bool follows_only_skips) {
    const struct node *parent = node->parent;
    const struct plain_flow *plain = &parent->type->plain;
    if (plain->flow == FLOW_CHAIN)
        return bosk_flow_along_chain(node, result, follows_only_skips);
    if (result > BOSK_SUCCESS || plain->flow == FLOW_HOOKS)
        return (struct flow_point){parent, result};
    if (plain->flow != FLOW_GUARD)
        return (struct flow_point){parent, plain->gives[result]};
    if (node->position > 0)
        return (struct flow_point){parent, result};
    const bool opens = (result == BOSK_SUCCESS) != parent->constants[GUARD_INVERT].boolean;
    return opens ? (struct flow_point){parent->children[1], ENTERING}
                 : (struct flow_point){parent, BOSK_FAILURE};
}
