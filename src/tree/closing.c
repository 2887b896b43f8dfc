/* Keeps a closing true to its cause when a tree is edited or restored. */
#include "tree/closing.h"

static bool is_above_in_branch(const struct node *node, const struct node *deepest) {
    return node && node != deepest && contains(node, deepest->index) && node->fork == deepest->fork;
}

static bool is_guard(const struct node *node) {
    return node->type->plain.flow == FLOW_GUARD && node->guard;
}

bool bosk_fits_closing(const struct tree *tree, const struct node *deepest,
                       const struct closing *closing) {
    const struct node *node = node_at(tree, closing->node);
    switch (closing->then) {
    case THEN_CHOOSE:
    case THEN_FINISH:
        return deepest->visit && !deepest->type->traits.cleans_up;
    case THEN_FAIL_GUARD:
        return is_guard(node) && is_above_in_branch(node, deepest);
    case THEN_GO_BACK:
        return is_above_in_branch(node->parent, deepest) && can_go_back(node->parent);
    case THEN_RESTART:
        return !deepest->fork;
    case THEN_OVERRIDE:
        return node->parent
                   ? node->type->plain.flow == FLOW_SUBTREE && is_above_in_branch(node, deepest)
                   : !deepest->fork;
    case THEN_DROP:
        return deepest->fork && is_closing(tree, deepest->fork->parent);
    default:
        return true;
    }
}

void bosk_set_stale_verdict(struct tree *tree, const struct guard *guard, uint8_t verdict) {
    *verdict_in(tree, guard) = verdict | VERDICT_DIRTY;
    tree->alerts |= ALERT_RETEST;
}

void bosk_repeat_abort(struct tree *tree, const struct closing *closing) {
    const struct node *node = node_at(tree, closing->node);
    if (closing->then == THEN_FAIL_GUARD && is_guard(node) && *verdict_in(tree, node->guard))
        bosk_set_stale_verdict(tree, node->guard, VERDICT_OPEN);
    if (closing->then != THEN_GO_BACK || !node->parent)
        return;
    for (uint32_t i = node->first_guard; i < node->end_guard; i++)
        if (*verdict_in(tree, &tree->blueprint->guards[i]) & VERDICT_OPEN)
            bosk_set_stale_verdict(tree, &tree->blueprint->guards[i], VERDICT_SHUT);
}
