/* What the host can do to one tree at once, without a command. */
#include "runtime/crew.h"

bosk_status bosk_refuse_tree(bosk_forest *forest, bosk_tree handle) {
    struct environment *environment = &forest->environment;
    if (handle == BOSK_ALL_TREES)
        return bosk_fail(environment, BOSK_STALE, "this call takes one tree, not BOSK_ALL_TREES");
    if (is_view(forest) && tree_with(&home_of(forest)->roster, handle))
        return bosk_fail(
            environment, BOSK_BUSY,
            "a hook on a worker cannot look into another tree, which may be running too");
    return bosk_fail(environment, BOSK_STALE,
                     "handle %#llx is not a live tree of this forest; was it destroyed?",
                     (unsigned long long)handle);
}

struct tree *bosk_find_tree(bosk_forest *forest, bosk_tree handle) {
    catch_up(forest);
    struct tree *tree = tree_in(forest, handle);
    if (!tree)
        bosk_refuse_tree(forest, handle);
    return tree;
}

const char *bosk_tree_name(const struct tree *tree) {
    return tree->extras && tree->extras->name ? tree->extras->name : root_of(tree)->name;
}

/* When a tree next needs a turn, by its own clock. */
static bosk_time next_wake(const struct tree *tree) {
    if (tree->state != BOSK_PLAYING || tree->flags & TREE_UNBORN)
        return BOSK_NEVER;
    if (tree->alerts & ALERT_REVIEW)
        return 0;
    bosk_time poll = tree->alerts & ALERT_POLL ? bosk_next_poll(tree) : BOSK_NEVER;
    return poll < tree->trunk.wake ? poll : tree->trunk.wake;
}

void bosk_schedule(bosk_forest *forest, struct tree *tree) {
    if (is_view(forest)) {
        bosk_note_moved(forest, tree);
        return;
    }
    bosk_time wake = next_wake(tree);
    if (wake <= clock_of(forest, tree)) {
        bosk_roster_wake(&forest->roster, tree->index);
        return;
    }
    if (UNLIKELY(tree->flags & TREE_SCALED))
        wake = bosk_unscale_clock(tree, wake);
    bosk_roster_rest(&forest->roster, tree->index,
                     wake < 2 * LONGEST_TIME ? wake + tree->clock : BOSK_NEVER);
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
        return bosk_refuse_tree(forest, tree);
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
    if (is_view(forest) && !tree_in(forest, ticket->tree))
        return bosk_put_off(forest, bosk_completion_errand(ticket, answer));
    struct tree *tree = bosk_find_tree(forest, ticket->tree);
    if (!tree)
        return BOSK_STALE;
    const struct node *node = holder_of(forest, tree, ticket);
    bool known = ticket->serial != 0 && node->parent;
    struct branch *branch = branch_at(tree, node->branch);
    if (!known || branch->ticket != ticket->serial || is_completed(branch))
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
