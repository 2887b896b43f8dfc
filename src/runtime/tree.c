/* What the host can do to one tree at once, without a command. */
#include "runtime/forest_data.h"

struct tree *bosk_find_tree(bosk_forest *forest, bosk_tree handle) {
    catch_up(forest);
    struct tree *tree = tree_with(&forest->roster, handle);
    if (handle == BOSK_ALL_TREES)
        bosk_fail(&forest->environment, BOSK_STALE, "this call takes one tree, not BOSK_ALL_TREES");
    else if (!tree)
        bosk_fail(&forest->environment, BOSK_STALE,
                  "handle %#llx is not a live tree of this forest; was it destroyed?",
                  (unsigned long long)handle);
    return tree;
}

const char *bosk_tree_name(const struct tree *tree) {
    return tree->extras && tree->extras->name ? tree->extras->name : root_of(tree)->name;
}

void bosk_schedule(bosk_forest *forest, struct tree *tree) {
    bosk_time wake = tree->trunk.wake;
    if (tree->state != BOSK_PLAYING || tree->flags & TREE_UNBORN)
        return;
    if (tree->alerts & ALERT_REVIEW)
        wake = 0;
    else if (tree->alerts & ALERT_POLL && bosk_next_poll(tree) < wake)
        wake = bosk_next_poll(tree);
    if (wake <= clock_of(forest, tree))
        bosk_roster_wake(&forest->roster, tree->index);
    else if (wake >= 2 * LONGEST_TIME)
        bosk_roster_rest(&forest->roster, tree->index, BOSK_NEVER);
    else
        bosk_roster_rest(&forest->roster, tree->index, wake + tree->clock);
}

void bosk_wake_node(bosk_forest *forest, struct tree *tree, const struct node *node) {
    for (; node->fork; node = node->fork->parent)
        branch_at(tree, node->branch)->wake = 0;
    tree->trunk.wake = 0;
    bosk_schedule(forest, tree);
}

bosk_status bosk_set_loops(bosk_forest *forest, bosk_tree tree, uint32_t loops) {
    struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return BOSK_STALE;
    if (loops == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "loops must be at least 1, or BOSK_FOREVER");
    found->loops = loops;
    return BOSK_OK;
}

/* The node that holds a ticket, or the root if none does. */
static const struct node *holder_of(const bosk_forest *forest, const struct tree *tree,
                                    const bosk_ticket *ticket) {
    const struct runner *runner = &forest->runner;
    if (!(tree->flags & TREE_MIGRATED))
        return node_at(tree, ticket->node < tree->blueprint->node_count ? ticket->node : 0);
    if (runner->tree == tree && is_traversing(runner) &&
        branch_at(tree, called_node(runner)->branch)->ticket == ticket->serial)
        return called_node(runner);
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++) {
        const struct branch *branch = branch_at(tree, node_at(tree, i)->branch);
        if (branch->position && branch->ticket == ticket->serial)
            return branch->position->node;
    }
    return root_of(tree);
}

bosk_status bosk_complete(bosk_forest *forest, const bosk_ticket *ticket, bosk_answer answer) {
    struct tree *tree = bosk_find_tree(forest, ticket->tree);
    if (!tree)
        return BOSK_STALE;
    const struct node *node = holder_of(forest, tree, ticket);
    bool known = ticket->serial != 0 && node->parent;
    struct branch *branch = branch_at(tree, node->branch);
    bool completed = branch->completion && branch->completion != BOSK_REPEAT + 1;
    if (!known || branch->ticket != ticket->serial || completed)
        return bosk_fail(&forest->environment, BOSK_STALE,
                         "tree %u %s: the ticket's node has finished, was interrupted or is "
                         "already completed",
                         tree->index, QUOTE(bosk_tree_name(tree)));
    if (answer > BOSK_REPEAT || (answer == BOSK_DONE && node->type->def.kind != BOSK_ACTION))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "node %s cannot be completed with %s; it takes a result, or repeat",
                         QUOTE(name_of(node)),
                         answer < BOSK_ANSWER_COUNT ? bosk_answer_name(answer) : "that number");
    branch->completion = (uint8_t)(answer + 1);
    bosk_wake_node(forest, tree, node);
    return BOSK_OK;
}
