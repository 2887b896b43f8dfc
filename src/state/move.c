/* Moves a live tree to another blueprint, for an override or a reload. The runs that cannot go on
 * there are interrupted and the nodes that it lacks destructed. Then the tree gets a new block. */
#include "state/move.h"

#include "blackboard/boards.h"
#include "catalog/catalog.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "schedule/wake.h"
#include "state/shared_keys.h"
#include "vm/closing.h"
#include "vm/notices.h"
#include "vm/suspend.h"

static bool gets_another_tree(const struct matching *matching, const struct node *node) {
    return node->type->plain.flow == FLOW_SUBTREE && counterpart(matching, node->index) &&
           !counterpart(matching, node->index + 1);
}

static bool restarts_tree(const struct matching *matching, const struct node *node) {
    return gets_another_tree(matching, node) && node->constants[SUBTREE_RESTART].boolean;
}

static bool match(bosk_forest *forest, const struct blueprint *from, const struct blueprint *to) {
    struct mover *mover = forest->mover;
    struct move_plan *move = &mover->move;
    if (mover->matched[0] == from->handle && mover->matched[1] == to->handle)
        return true;
    mover->matched[0] = 0;
    if (!bosk_match_versions(forest, &move->matching, from, to))
        return false;
    mover->matched[0] = from->handle;
    mover->matched[1] = to->handle;
    move->old_loops = from->loops;
    move->restarts = false;
    for (uint32_t i = 0; i < from->node_count && !move->matching.is_edit; i++)
        move->restarts |= restarts_tree(&move->matching, &from->nodes[i]);
    return true;
}

static bosk_status plan(bosk_forest *forest, const struct tree *tree, const struct blueprint *to) {
    struct mover *mover = forest->mover;
    if (!match(forest, tree->blueprint, to) || !bosk_begin_plan(&forest->environment, &mover->move))
        return BOSK_OUT_OF_MEMORY;
    bosk_status status = bosk_capture_tree(forest, tree, &mover->state);
    if (status == BOSK_OK)
        bosk_follow_places(&mover->move, &mover->state.places);
    return status;
}

void bosk_free_staged(bosk_forest *forest, struct staged_tree *staged) {
    if (staged->block)
        bosk_return_block(forest, staged->block);
    bosk_store_free(&forest->environment, &staged->keys);
    staged->block = NULL;
}

bool bosk_renew_staged(bosk_forest *forest, struct staged_tree *staged,
                       const struct blueprint *blueprint) {
    if (staged->block && staged->block->blueprint != blueprint)
        bosk_free_staged(forest, staged);
    if (staged->block)
        bosk_renew_block(staged->block, blueprint);
    else
        staged->block = bosk_take_block(forest, pool_of(forest, blueprint));
    bosk_store_empty(&staged->keys);
    return staged->block;
}

bosk_status bosk_prepare_move(bosk_forest *forest, struct tree *tree, const struct blueprint *to,
                              struct staged_tree *staged, struct account *account) {
    struct mover *mover = forest->mover;
    struct board *board = board_with(forest, board_of(tree));
    bosk_status status = plan(forest, tree, to);
    if (status != BOSK_OK)
        return status;
    if (!bosk_renew_staged(forest, staged, to))
        return BOSK_OUT_OF_MEMORY;
    const struct destination destination = {.forest = forest,
                                            .move = &mover->move,
                                            .block = staged->block,
                                            .loose = &staged->keys,
                                            .now = forest->clock->now,
                                            .owner = handle_of(forest->trees, tree),
                                            .board = board_of(tree),
                                            .forest_keys = &forest->blackboards->store,
                                            .board_keys = board ? &board->store : NULL,
                                            .newly_shared = &mover->newly_shared,
                                            .account = account};
    status = bosk_install_tree(&destination, &mover->state);
    if (status != BOSK_OK)
        return status;
    if (staged->keys.first && !bosk_need_extras(&forest->environment, tree))
        return BOSK_OUT_OF_MEMORY;
    return bosk_reserve_links(forest, to, board);
}

static void refuse(bosk_forest *forest, struct tree *tree, bool is_reload) {
    bosk_report_fault_in(forest, tree, root_of(tree), "%s: %s",
                         is_reload ? "it was not reloaded" : "its override was dropped",
                         bosk_last_error(forest));
}

static bool carries_on(const struct node *node, const void *move) {
    return goes_on(move, node->index);
}

static bool is_cut(const struct node *node, const void *move) {
    return !goes_on(move, node->index);
}

/* Returns whether an override ends all that runs below a node, and must wait for some of it. */
static bool must_close(const struct move_plan *move, const struct tree *tree,
                       const struct node *node) {
    const bool is_displaced = move->restarts
                                  ? !node->parent
                                  : is_open(tree, node) && gets_another_tree(&move->matching, node);
    return is_displaced && bosk_delays_abort(tree, node);
}

bool bosk_must_close_for(bosk_forest *forest, const struct blueprint *to) {
    const struct tree *tree = forest->executor.tree;
    const struct move_plan *move = &forest->mover->move;
    if (!root_of(tree)->can_delay || !match(forest, tree->blueprint, to) || move->matching.is_edit)
        return false;
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++)
        if (must_close(move, tree, node_at(tree, i)))
            return true;
    return false;
}

void bosk_close_displaced(bosk_forest *forest) {
    const struct tree *tree = forest->executor.tree;
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++)
        if (must_close(&forest->mover->move, tree, node_at(tree, i)))
            bosk_close_for_override(&forest->executor, node_at(tree, i));
}

bool bosk_begin_move(bosk_forest *forest, bosk_blueprint destination) {
    struct executor *executor = &forest->executor;
    struct tree *tree = executor->tree;
    const struct move_plan *move = &forest->mover->move;
    const struct tree_pool *pool = destination ? bosk_find_version(forest, destination) : NULL;
    const struct blueprint *to = pool ? pool->blueprint : latest_version(tree->blueprint);
    if (!destination && to == tree->blueprint)
        return false;
    if ((destination && !pool) || plan(forest, tree, to) != BOSK_OK) {
        refuse(forest, tree, !destination);
        return false;
    }
    forest->mover->destination = to->handle;
    /* Counting the tree now keeps hooks from destroying the blueprint. */
    pool_of(forest, to)->tree_count++;
    bosk_interrupt_runs(executor, BOSK_REASON_ABORT, is_cut, move);
    for (uint32_t i = tree->blueprint->node_count; i-- > 0;)
        if (!counterpart(&move->matching, i))
            bosk_add_notice(executor, node_at(tree, i), (struct notice){.hook = BOSK_ON_DESTRUCT});
    return true;
}

static void move_in(bosk_forest *forest, struct tree *from, struct staged_tree *staged) {
    struct tree *to = staged->block;
    struct extras *extras = to->extras = from->extras;
    to->user = from->user;
    to->index = from->index;
    to->alerts |= from->alerts & ALERT_TRACED;
    to->flags |= from->flags & TREE_UNCONSTRUCTED;
    if (extras) {
        const struct store old = extras->keys;
        extras->keys = staged->keys;
        staged->keys = old;
        bosk_release(&forest->environment, extras->reported);
        extras->reported = NULL;
    }
    bosk_unsubscribe(forest, from);
    set_block(forest->trees, to);
    staged->block = from;
    bosk_subscribe(forest, to);
    bosk_link_board(forest, to, board_of(to));
    set_current_tree(&forest->executor, to);
    bosk_recheck_after_move(forest, &forest->mover->move, to);
    bosk_write_newly_shared(forest, &forest->mover->newly_shared, to);
}

/* A tree that cannot move after all starts its pass again, with the nodes that were destructed
 * constructed again. */
static void stay(bosk_forest *forest, struct tree *tree) {
    const struct move_plan *move = &forest->mover->move;
    refuse(forest, tree, move->matching.is_edit);
    bosk_store_free(&forest->environment, &forest->mover->newly_shared);
    bosk_interrupt_runs(&forest->executor, BOSK_REASON_ABORT, carries_on, move);
    memset(tree->skip_marks, 0, tree->blueprint->cells_start - offsetof(struct tree, skip_marks));
    bosk_rewind(tree);
    bosk_schedule(forest, tree);
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++) {
        const struct node *node = node_at(tree, i);
        if (counterpart(&move->matching, i))
            continue;
        memset(state_at(tree, node->lasting_state), 0, node->type->def.lasting_state_size);
        bosk_add_notice(&forest->executor, node, (struct notice){.hook = BOSK_ON_CONSTRUCT});
    }
}

void bosk_commit_move(bosk_forest *forest) {
    struct mover *mover = forest->mover;
    struct tree *from = forest->executor.tree;
    struct tree_pool *pool = bosk_find_version(forest, forest->mover->destination);
    pool->tree_count--;
    struct staged_tree spare = {0};
    struct staged_tree *staged =
        from->blueprint->successor && from->index < mover->staged_trees.count
            ? &mover->staged_trees.items[from->index]
            : &spare;
    /* The hooks that were called since the move was planned may have changed the tree's keys and
     * tickets. */
    if (bosk_prepare_move(forest, from, pool->blueprint, staged, NULL) == BOSK_OK) {
        move_in(forest, from, staged);
        for (uint32_t i = 0; i < pool->blueprint->node_count; i++)
            if (mover->move.matching.old_indices.items[i] == BOSK_NONE)
                bosk_add_notice(&forest->executor, &pool->blueprint->nodes[i],
                                (struct notice){.hook = BOSK_ON_CONSTRUCT});
    } else {
        stay(forest, from);
    }
    bosk_free_staged(forest, staged);
}

void bosk_free_staged_trees(bosk_forest *forest) {
    struct mover *mover = forest->mover;
    for (uint32_t i = 0; i < mover->staged_trees.count; i++)
        bosk_free_staged(forest, &mover->staged_trees.items[i]);
    bosk_release(&forest->environment, mover->staged_trees.items);
    memset(&mover->staged_trees, 0, sizeof mover->staged_trees);
}

void bosk_free_mover(bosk_forest *forest) {
    bosk_free_staged_trees(forest);
    bosk_free_move(&forest->environment, &forest->mover->move);
    bosk_free_tree_state(&forest->environment, &forest->mover->state);
    bosk_free_account(&forest->mover->account);
}
