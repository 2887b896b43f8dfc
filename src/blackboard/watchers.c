/* Tells watchers of changes. A shared key's watchers are told once a frame however often it was
 * written, so a crowd that both writes and watches one key costs no more than its size. */
#include "blackboard/watchers.h"

#include "blackboard/boards.h"
#include "catalog/catalog.h"
#include "executor/events.h"
#include "schedule/table.h"
#include "schedule/wake.h"
#include "tree/guards.h"

/* Marks a guard's verdict dirty if it keeps watch, so that its tree retests it as soon as it
 * can. */
static ALWAYS_INLINE void mark_guard_dirty(bosk_forest *forest, struct tree *tree,
                                           const struct guard *guard, const struct slot *slot) {
    struct executor *executor = &forest->executor;
    /* In the tree's own turn its position is not known until the running hook has answered. */
    const bool in_turn = executor->tree == tree && !executor->is_in_command;
    if (in_turn ? *verdict_in(tree, guard) == VERDICT_NONE : !keeps_watch(tree, guard))
        return;
    *verdict_in(tree, guard) |= VERDICT_DIRTY;
    if (UNLIKELY(is_traced(tree)))
        forest->home->listener->dirty(forest->home, tree, guard, slot);
    if (!(tree->alerts & ALERT_RETEST)) {
        tree->alerts |= ALERT_RETEST;
        /* A playing tree whose trunk waits for nothing is awake already. */
        if (tree->trunk.wake > 0)
            bosk_schedule(forest, tree);
    }
    leave_shortcuts(forest);
    /* What a test itself writes waits for the next frame, or retests might never end. */
    if (in_turn && !executor->step_after_retest) {
        request_retests(executor);
        executor->has_dirtied_guard = true;
    }
}

void bosk_mark_gate_dirty(bosk_forest *forest, struct tree *tree, const struct guard *gate) {
    mark_guard_dirty(forest, tree, gate, NULL);
}

void bosk_mark_dirty(bosk_forest *forest, struct tree *tree, const struct slot *slot) {
    catch_up(forest);
    if (UNLIKELY(forest->executor.has_read_ahead) && slot->is_read)
        leave_shortcuts(forest);
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next) {
        if (watcher->guard)
            mark_guard_dirty(forest, tree, watcher->guard, slot);
        else if (is_at_rest(tree, node_at(tree, watcher->node)))
            bosk_wake_node(forest, tree, node_at(tree, watcher->node));
    }
}

static void tell(bosk_forest *forest, const subscriber_list *trees, bosk_key key, hearing *hear,
                 const void *news) {
    const struct blueprint *blueprint = NULL;
    const struct slot *slot = NULL;
    for (uint32_t i = 0; i < trees->count; i++) {
        struct tree *tree = live_tree(forest->trees, trees->items[i]);
        if (tree->blueprint != blueprint) {
            blueprint = tree->blueprint;
            slot = bosk_map_find(&blueprint->keys, key);
        }
        if (slot)
            hear(forest, tree, slot, news);
    }
}

void bosk_broadcast(bosk_forest *forest, bosk_board board, bosk_key key, hearing *hear,
                    const void *news) {
    const struct board *found = board_with(forest, board);
    if (found)
        tell(forest, &found->trees, key, hear, news);
    for (uint32_t i = 0; board == BOSK_FOREST_BOARD && i < forest->catalog->pools.count; i++) {
        const struct tree_pool *pool = &forest->catalog->pools.items[i];
        if (pool->blueprint && bosk_map_find(&pool->blueprint->keys, key))
            tell(forest, &pool->subscribers, key, hear, news);
    }
}

void bosk_note_shared_change(bosk_forest *forest, struct entry *entry) {
    if (forest->executor.has_read_ahead)
        leave_shortcuts(forest);
    if (!is_watched(forest, entry))
        return;
    if (!entry->changed) {
        entry->changed = true;
        entry->next_changed = forest->blackboards->changed;
        forest->blackboards->changed = entry;
    }
    struct tree *tree = forest->executor.tree;
    const struct slot *slot =
        tree ? bosk_map_find(&tree->blueprint->keys, as_trees_know_it(entry)) : NULL;
    if (slot && shared_entry(tree, slot) == entry)
        bosk_mark_dirty(forest, tree, slot);
}

static void hear_change(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                        const void *news) {
    (void)news;
    bosk_mark_dirty(forest, tree, slot);
}

void bosk_tell_watchers(bosk_forest *forest) {
    while (forest->blackboards->changed) {
        struct entry *entry = forest->blackboards->changed;
        forest->blackboards->changed = entry->next_changed;
        entry->changed = false;
        bosk_broadcast(forest, entry->board, as_trees_know_it(entry), hear_change, NULL);
    }
}
