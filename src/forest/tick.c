/* One turn of one tree, outside any frame, for tools and tests. */
#include "forest/tick.h"

#include "base/values.h"
#include "blackboard/boards.h"
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "executor/events.h"
#include "forest/commands.h"
#include "forest/frame.h"
#include "log/log.h"
#include "pull/pull.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "schedule/pacing.h"
#include "schedule/wake.h"
#include "tree/extras.h"
#include "vm/turn.h"

/* Gives each key that is set on a board an entry in tick->before, which starts as null. */
static bosk_status note_keys(bosk_forest *forest, bosk_board board) {
    uint32_t count;
    bosk_status status = bosk_list_keys(forest, board, NULL, 0, &count);
    bosk_key *keys =
        status == BOSK_OK ? bosk_allocate(&forest->environment, count * sizeof *keys) : NULL;
    if (!keys)
        return status == BOSK_OK ? BOSK_OUT_OF_MEMORY : status;
    bosk_list_keys(forest, board, keys, count, &count);
    for (uint32_t i = 0; i < count && status == BOSK_OK; i++)
        if (scope_of(keys[i]) == SCOPE_NEAREST &&
            !bosk_need_entry(&forest->environment, &forest->tick->before, keys[i]))
            status = BOSK_OUT_OF_MEMORY;
    bosk_release(&forest->environment, keys);
    return status;
}

/* Makes the tree's keys the board's, or if any is refused changes none. */
static bosk_status lend_keys(bosk_forest *forest, struct tree *tree) {
    struct tick *tick = forest->tick;
    bosk_status status = note_keys(forest, tick->board);
    if (status == BOSK_OK)
        status = note_keys(forest, tick->tree);
    for (struct entry *entry = tick->before.first; entry && status == BOSK_OK;
         entry = entry->next) {
        bosk_value value;
        bosk_get(forest, tick->board, entry->key, &value);
        status = bosk_fill_cell(&forest->environment, &entry->cell, &value)
                     ? bosk_can_set(forest, tick->tree, entry->key, &value)
                     : BOSK_OUT_OF_MEMORY;
    }
    tick->attaches = status == BOSK_OK && !board_of(tree) && board_with(forest, tick->board);
    if (tick->attaches)
        status = bosk_join_board(forest, tree, tick->board);
    for (struct entry *entry = tick->before.first; entry && status == BOSK_OK;
         entry = entry->next) {
        const struct slot *slot =
            bosk_map_find(&tree->blueprint->keys, outside_subtrees(entry->key));
        bool takes_default = slot && entry->cell.value.type == BOSK_NULL;
        if (!slot || !shared_entry(tree, slot) || !takes_default)
            status = bosk_set(forest, tick->tree, entry->key,
                              takes_default ? &slot->first_value : &entry->cell.value);
    }
    return status;
}

/* Only keys that differ are given back, so that a write which went straight to the board is not
 * undone. */
static bosk_status return_keys(bosk_forest *forest) {
    struct tick *tick = forest->tick;
    bosk_status status = note_keys(forest, tick->tree);
    for (struct entry *entry = tick->before.first; entry && status == BOSK_OK;
         entry = entry->next) {
        bosk_value value;
        bosk_get(forest, tick->tree, entry->key, &value);
        if (!bosk_identical(&value, &entry->cell.value))
            status = bosk_set(forest, tick->board, entry->key, &value);
    }
    return status;
}

static void end_tick(bosk_forest *forest) {
    bosk_store_free(&forest->environment, &forest->tick->before);
    *forest->tick = (struct tick){0};
}

bool bosk_advance_tick(bosk_forest *forest) {
    struct tick *tick = forest->tick;
    struct tree *tree = tree_with(forest->trees, tick->tree);
    if (!tick->has_begun && tree && tree->state == BOSK_PLAYING) {
        tick->has_begun = true;
        tick->passes = tree->passes;
        if (tree->blueprint->pulled_property_count > 0)
            bosk_ask_for_properties(forest, tree);
        else
            bosk_begin_turn(&forest->executor, tree);
        return true;
    }
    bool has_ended =
        tree && tick->has_begun && tree->passes != tick->passes && tree->result != NO_RESULT;
    *tick->result = has_ended ? tree->result : BOSK_RUNNING;
    forest->executor.tree = NULL;
    if (tree && tick->board && return_keys(forest) != BOSK_OK)
        bosk_report_fault_in(forest, tree, root_of(tree), "its keys could not be given back: %s",
                             bosk_last_error(forest));
    if (tree && tick->attaches && board_of(tree) == tick->board)
        bosk_join_board(forest, tree, 0);
    end_tick(forest);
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
    if (status != BOSK_OK)
        return status;
    trim_variants(forest);
    *forest->tick = (struct tick){result, tree, board};
    status = board ? lend_keys(forest, ticked) : BOSK_OK;
    if (status != BOSK_OK) {
        end_tick(forest);
        return status;
    }
    if (forest->listener)
        forest->listener->begin_frame(forest);
    bosk_tell_watchers(forest);
    bosk_withdraw(forest->trees, ticked->index, false);
    ticked->clock += ticked->state == BOSK_PAUSED ? bosk_duration(delta) : -bosk_duration(delta);
    drop_plan(ticked);
    bosk_schedule(forest, ticked);
    forest->clock->delta = delta;
    forest->clock->frame++;
    return bosk_enqueue(forest, tree, COMMAND_PLAY, 0);
}
