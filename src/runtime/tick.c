/* One turn of one tree, outside any frame, for tools and tests. */
#include "runtime/forest_data.h"

/* Makes one board's keys the same as another's. Those that are the same already stir no watcher. */
static bosk_status mirror(bosk_forest *forest, bosk_board from, bosk_board to) {
    const bosk_board listed[] = {from, to};
    ARRAY(bosk_key) keys = {0};
    bosk_status status = BOSK_OK;
    for (size_t side = 0; side < COUNT_OF(listed) && status == BOSK_OK; side++) {
        status = bosk_list_keys(forest, listed[side], NULL, 0, &keys.count);
        if (status == BOSK_OK)
            status =
                RESERVE(&forest->environment, keys, keys.count)
                    ? bosk_list_keys(forest, listed[side], keys.items, keys.capacity, &keys.count)
                    : BOSK_OUT_OF_MEMORY;
        for (uint32_t i = 0; status == BOSK_OK && keys.items && i < keys.count; i++) {
            bosk_value value;
            bosk_get(forest, from, keys.items[i], &value);
            /* Before the first turn a board lacks the tree's defaults, and must not erase them. */
            const struct tree *tree = tree_with(&forest->roster, to);
            const struct slot *slot =
                tree ? bosk_map_find(&tree->blueprint->keys, outside_subtrees(keys.items[i]))
                     : NULL;
            status = bosk_set(forest, to, keys.items[i],
                              slot && value.type == BOSK_NULL ? &slot->first_value : &value);
        }
    }
    bosk_release(&forest->environment, keys.items);
    return status;
}

bool bosk_advance_tick(bosk_forest *forest) {
    struct tick *tick = &forest->tick;
    struct tree *tree = tree_with(&forest->roster, tick->tree);
    if (!tick->has_begun && tree && tree->state == BOSK_PLAYING) {
        tick->has_begun = true;
        tick->passes = tree->passes;
        bosk_begin_turn(&forest->runner, tree);
        return true;
    }
    bool has_ended =
        tree && tick->has_begun && tree->passes != tick->passes && tree->result != NO_RESULT;
    *tick->result = has_ended ? tree->result : BOSK_RUNNING;
    tick->result = NULL;
    if (tree && tick->board && mirror(forest, tick->tree, tick->board) != BOSK_OK)
        bosk_report_fault_in(forest, tree, root_of(tree), "its keys could not be given back: %s",
                             bosk_last_error(forest));
    return false;
}

bosk_status bosk_tick(bosk_forest *forest, bosk_tree tree, uint64_t board, double delta,
                      bosk_answer *result) {
    *result = BOSK_ERROR;
    struct tree *ticked = bosk_find_tree(forest, tree);
    if (!ticked)
        return BOSK_STALE;
    bosk_status status = bosk_check_delta(forest, clock_of(forest, ticked), delta);
    if (status == BOSK_OK)
        status = bosk_make_room_for_command(forest);
    if (status == BOSK_OK && board)
        status = mirror(forest, board, tree);
    if (status != BOSK_OK)
        return status;
    bosk_tell_watchers(forest);
    ticked->clock += ticked->state == BOSK_PAUSED ? bosk_duration(delta) : -bosk_duration(delta);
    bosk_schedule(forest, ticked);
    forest->delta = delta;
    forest->frame++;
    forest->tick = (struct tick){result, tree, board};
    return bosk_enqueue(forest, tree, ORDER_PLAY, 0);
}
