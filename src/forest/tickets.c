/* Completes the runs of nodes that wait on a ticket. */
#include "base/values.h"
#include "bosk/blackboard.h"
#include "forest/inbox.h"
#include "schedule/lookup.h"
#include "schedule/wake.h"
#include "tree/extras.h"
#include "vm/reactive.h"

/* Returns the node that holds a ticket, or the root if none does. */
static const struct node *holder_of(const bosk_forest *forest, const struct tree *tree,
                                    const bosk_ticket *ticket) {
    const struct executor *executor = &forest->executor;
    const struct node *holder = NULL;
    if (executor->tree == tree && is_traversing(executor) &&
        branch_at(tree, called_node(executor)->branch)->ticket == ticket->serial)
        holder = called_node(executor);
    if (!(tree->flags & TREE_MOVED)) {
        const struct node *named =
            node_at(tree, ticket->node < tree->blueprint->node_count ? ticket->node : 0);
        return (holder ? holder == named : is_at_rest(tree, named)) ? named : root_of(tree);
    }
    if (holder)
        return holder;
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++) {
        const struct branch *branch = branch_at(tree, node_at(tree, i)->branch);
        if (branch->position && branch->ticket == ticket->serial)
            return branch->position->node;
    }
    return root_of(tree);
}

/* Writes a completion's value to the first key that a node writes. A node that was given no key for
 * that parameter does not want the value. */
static bosk_status deliver(bosk_forest *forest, bosk_tree tree, const struct node *node,
                           const bosk_value *value) {
    const bosk_type_def *def = &node->type->def;
    for (uint32_t i = 0; i < def->param_count; i++) {
        if (def->params[i].type != BOSK_KEY || !(def->params[i].flags & BOSK_OUTPUT))
            continue;
        const bosk_value *key = &node->constants[i];
        return key->type == BOSK_NULL ? BOSK_OK : bosk_set(forest, tree, key->key, value);
    }
    return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                     "node %s cannot be completed with a value; its type needs a key parameter "
                     "that is an output",
                     QUOTE(name_of(node)));
}

bosk_status bosk_complete(bosk_forest *forest, const bosk_ticket *ticket, bosk_answer answer) {
    return bosk_complete_with(forest, ticket, answer, NULL);
}

bosk_status bosk_complete_with(bosk_forest *forest, const bosk_ticket *ticket, bosk_answer answer,
                               const bosk_value *value) {
    const char *problem = value ? bosk_value_problem(value) : NULL;
    if (problem)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "the ticket cannot be completed: %s", problem);
    if (is_worker(forest) && !tree_in(forest, ticket->tree))
        return bosk_defer(forest, bosk_deferred_completion(ticket, answer, value));
    struct tree *tree = bosk_find_tree(forest, ticket->tree);
    if (!tree)
        return BOSK_STALE;
    if (tree == forest->executor.tree)
        bosk_show_branches(&forest->executor);
    const struct node *node = holder_of(forest, tree, ticket);
    bool known = ticket->serial != 0 && node->parent;
    struct branch *branch = branch_at(tree, node->branch);
    if (!known || branch->ticket != ticket->serial || is_completed(branch))
        return bosk_fail(&forest->environment, BOSK_STALE,
                         "tree %u %s: the ticket's node has finished, was interrupted or is "
                         "already completed",
                         tree->index, QUOTE(name_of_tree(tree)));
    if (answer > BOSK_REPEAT || (answer == BOSK_DONE && node->type->def.kind != BOSK_ACTION))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "node %s cannot be completed with %s; it takes a result, or repeat",
                         QUOTE(name_of(node)),
                         answer < BOSK_ANSWER_COUNT ? bosk_answer_name(answer) : "that number");
    const bosk_status status = value ? deliver(forest, ticket->tree, node, value) : BOSK_OK;
    if (status != BOSK_OK)
        return status;
    branch->completion = (uint8_t)(answer + 1);
    bosk_wake_node(forest, tree, node);
    return BOSK_OK;
}
