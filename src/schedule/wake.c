/* Decides when a tree next gets a turn. */
#include "schedule/wake.h"

#include "base/duration.h"
#include "executor/deferred.h"
#include "schedule/clock.h"
#include "schedule/table.h"
#include "tree/guards.h"

static bosk_time next_poll(const struct tree *tree) {
    bosk_time next = BOSK_NEVER;
    for (uint32_t i = 0; i < tree->blueprint->guard_count; i++) {
        const struct guard *guard = &tree->blueprint->guards[i];
        if (polls(tree, guard))
            next = earlier(next, *next_poll_in(tree, guard));
    }
    return next;
}

/* Returns when a tree next needs a turn, by its own clock. */
static bosk_time next_wake(const struct tree *tree) {
    if (tree->state != BOSK_PLAYING || tree->flags & TREE_UNCONSTRUCTED)
        return BOSK_NEVER;
    if (tree->alerts & ALERT_RETEST)
        return 0;
    bosk_time poll = tree->alerts & ALERT_POLL ? next_poll(tree) : BOSK_NEVER;
    return earlier(poll, tree->trunk.wake);
}

void bosk_schedule(bosk_forest *forest, struct tree *tree) {
    if (is_worker(forest)) {
        forest->assignment->moved |= bit_of(tree->index);
        return;
    }
    bosk_time wake = next_wake(tree);
    if (wake <= clock_of(forest, tree)) {
        bosk_table_wake(forest->trees, tree->index);
        return;
    }
    if (UNLIKELY(tree->flags & TREE_SCALED))
        wake = bosk_unscale_clock(tree, wake);
    bosk_table_sleep(forest->trees, tree->index,
                     wake < 2 * LONGEST_TIME ? wake + tree->clock : BOSK_NEVER);
}

void bosk_wake_node(bosk_forest *forest, struct tree *tree, const struct node *node) {
    for (; node->fork; node = node->fork->parent)
        branch_at(tree, node->branch)->wake = 0;
    tree->trunk.wake = 0;
    drop_plan(tree);
    leave_shortcuts(forest);
    bosk_schedule(forest, tree);
}
