/* Tells watchers of changes. A shared key's are told once a frame however often it was written, so
 * a crowd that both writes and watches one key costs no more than its size. */
#include "runtime/forest_data.h"

void bosk_stir(bosk_forest *forest, struct tree *tree, const struct slot *slot) {
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next) {
        const struct node *node = node_at(tree, watcher->node);
        if (node->observer && node->observer->guard == node)
            bosk_doubt(&forest->runner, tree, node->observer, slot);
        else if (is_at_rest(tree, node))
            bosk_wake_node(forest, tree, node);
    }
}

static void tell(bosk_forest *forest, const audience *trees, bosk_key key, hearing *hear,
                 const void *news) {
    const struct blueprint *blueprint = NULL;
    const struct slot *slot = NULL;
    for (uint32_t i = 0; i < trees->count; i++) {
        struct tree *tree = live_tree(&forest->roster, trees->items[i]);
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
    for (uint32_t i = 0; board == BOSK_FOREST_BOARD && i < forest->nurseries.count; i++) {
        const struct nursery *nursery = &forest->nurseries.items[i];
        if (nursery->blueprint && bosk_map_find(&nursery->blueprint->keys, key))
            tell(forest, &nursery->listeners, key, hear, news);
    }
}

static bosk_key as_trees_know_it(const struct entry *entry) {
    return in_scope(entry->key, entry->board == BOSK_FOREST_BOARD ? SCOPE_FOREST : SCOPE_BOARD);
}

void bosk_note_shared_change(bosk_forest *forest, struct entry *entry) {
    if (!is_watched(forest, entry))
        return;
    if (!entry->changed) {
        entry->changed = true;
        entry->next_changed = forest->changed;
        forest->changed = entry;
    }
    struct tree *tree = forest->runner.tree;
    const struct slot *slot =
        tree ? bosk_map_find(&tree->blueprint->keys, as_trees_know_it(entry)) : NULL;
    if (slot && shared_entry(tree, slot) == entry)
        bosk_stir(forest, tree, slot);
}

static void hear_change(bosk_forest *forest, struct tree *tree, const struct slot *slot,
                        const void *news) {
    (void)news;
    bosk_stir(forest, tree, slot);
}

void bosk_tell_watchers(bosk_forest *forest) {
    while (forest->changed) {
        struct entry *entry = forest->changed;
        forest->changed = entry->next_changed;
        entry->changed = false;
        bosk_broadcast(forest, entry->board, as_trees_know_it(entry), hear_change, NULL);
    }
}
