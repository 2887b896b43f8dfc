/* Moves a live tree to another blueprint, for an override or a reload. The runs that cannot go on
 * there are interrupted and the nodes that it lacks destructed. Then the tree gets a new block. */
#include "state/move.h"

#include "base/values.h"
#include "blackboard/boards.h"
#include "catalog/catalog.h"
#include "log/log.h"
#include "schedule/table.h"
#include "schedule/wake.h"
#include "tree/extras.h"
#include "vm/notices.h"
#include "vm/suspend.h"

bosk_status bosk_fit_to_slot(bosk_forest *forest, const struct slot *slot, bosk_value *value) {
    if (!slot->type || value->type == BOSK_NULL || bosk_convert(value, slot->type))
        return BOSK_OK;
    return bosk_fail(&forest->environment, BOSK_WRONG_TYPE, "key %s holds %s, but is to be %s",
                     QUOTE(slot->name), bosk_describe(value).bytes, bosk_a_value_type(slot->type));
}

bosk_status bosk_carry_key(bosk_forest *forest, const struct matching *matching, struct tree *tree,
                           struct store *loose, bosk_key key, const struct cell *cell) {
    bosk_value value = cell->value;
    key = bosk_match_key(matching, key);
    const struct slot *slot = bosk_map_find(&matching->to->keys, key);
    /* What a subtree is passed is part of the blueprint, until something writes over it. */
    if (!key || (slot && (!has_own_cell(slot) || (slot->is_passed && cell->writes == 0))))
        return BOSK_OK;
    if (slot && bosk_fit_to_slot(forest, slot, &value) != BOSK_OK)
        return BOSK_WRONG_TYPE;
    struct entry *entry = slot ? NULL : bosk_need_entry(&forest->environment, loose, key);
    if (!slot && !entry)
        return BOSK_OUT_OF_MEMORY;
    struct cell *fresh = slot ? own_cell(tree, slot) : &entry->cell;
    fresh->writes = cell->writes;
    return bosk_identical(&value, &fresh->value) ||
                   bosk_fill_cell(&forest->environment, fresh, &value)
               ? BOSK_OK
               : BOSK_OUT_OF_MEMORY;
}

static bosk_status carry_keys(bosk_forest *forest, const struct tree *from,
                              struct staged_tree *staged) {
    const struct matching *matching = &forest->mover->move.matching;
    bosk_status status = BOSK_OK;
    for (const struct slot *slot = from->blueprint->slots; slot && status == BOSK_OK;
         slot = slot->next)
        if (holds_something(from, slot))
            status = bosk_carry_key(forest, matching, staged->block, &staged->keys, slot->key,
                                    own_cell(from, slot));
    for (const struct entry *entry = from->extras ? from->extras->keys.first : NULL;
         entry && status == BOSK_OK; entry = entry->next)
        if (entry->cell.value.type || matching->is_edit)
            status = bosk_carry_key(forest, matching, staged->block, &staged->keys, entry->key,
                                    &entry->cell);
    return status;
}

static bosk_status carry_state(bosk_forest *forest, const struct tree *from, struct tree *to,
                               const struct node *old, enum state_kind kind) {
    struct mover *mover = forest->mover;
    const struct matching *matching = &mover->move.matching;
    const struct node *fresh = counterpart(matching, old->index);
    const uint32_t sizes[] = {size_of_state(old, kind), size_of_state(fresh, kind)};
    memcpy(state_at(to, offset_of_state(fresh, kind)), state_at(from, offset_of_state(old, kind)),
           sizes[0] < sizes[1] ? sizes[0] : sizes[1]);
    if (!is_described(old, kind))
        return BOSK_OK;
    bosk_status status = bosk_get_fields(&forest->environment, from, old, kind, &mover->fields);
    return status == BOSK_OK
               ? bosk_set_fields(matching, old->index, to, fresh, kind, &mover->fields)
               : status;
}

static bosk_status carry_node(bosk_forest *forest, const struct tree *from, struct tree *to,
                              const struct node *old, const struct node *fresh) {
    if (old->parent && is_marked(from, old->index))
        mark(to, fresh->index);
    if (old->guard && fresh->guard && !is_guard_test(old)) {
        *verdict_in(to, fresh->guard) = *verdict_in(from, old->guard);
        if (old->guard->interval != BOSK_NEVER && fresh->guard->interval != BOSK_NEVER)
            *next_poll_in(to, fresh->guard) = *next_poll_in(from, old->guard);
    }
    bosk_status status = carry_state(forest, from, to, old, LASTING_STATE);
    if (status != BOSK_OK || !forest->mover->move.goes_on.items[old->index])
        return status;
    return carry_state(forest, from, to, old, RUN_STATE);
}

static bool restarts_tree(const struct matching *matching, const struct node *node) {
    return node->type->plain.flow == FLOW_SUBTREE && node->constants[SUBTREE_RESTART].boolean &&
           counterpart(matching, node->index) && !counterpart(matching, node->index + 1);
}

static bool plan(bosk_forest *forest, const struct tree *tree, const struct blueprint *to) {
    const struct blueprint *from = tree->blueprint;
    struct move_plan *move = &forest->mover->move;
    if (!RESERVE(&forest->environment, forest->mover->counterparts, from->node_count) ||
        !bosk_match_blueprints(forest, from, to, forest->mover->counterparts.items))
        return false;
    move->matching = (struct matching){from->digests, from->node_count, to,
                                       forest->mover->counterparts.items, has_reloaded(from, to)};
    move->restarts = false;
    for (uint32_t i = 0; i < from->node_count && !move->matching.is_edit; i++)
        move->restarts |= restarts_tree(&move->matching, &from->nodes[i]);
    return bosk_list_places(&forest->environment, tree, &move->places) &&
           bosk_plan_move(&forest->environment, move);
}

static void free_staged(bosk_forest *forest, struct staged_tree *staged) {
    if (staged->block)
        bosk_return_block(forest, staged->block);
    bosk_store_free(&forest->environment, &staged->keys);
    staged->block = NULL;
}

/* Does all of a planned move that can fail, and nothing that shows. */
static bosk_status fill_staged(bosk_forest *forest, struct tree *from, struct staged_tree *staged) {
    struct move_plan *move = &forest->mover->move;
    const struct blueprint *blueprint = move->matching.to;
    if (staged->block && staged->block->blueprint != blueprint)
        free_staged(forest, staged);
    if (staged->block)
        bosk_renew_block(staged->block, blueprint);
    else
        staged->block = bosk_take_block(forest, pool_of(forest, blueprint));
    struct tree *to = staged->block;
    if (!to)
        return BOSK_OUT_OF_MEMORY;
    bosk_store_empty(&staged->keys);
    memcpy(to, from, offsetof(struct tree, skip_marks));
    to->blueprint = blueprint;
    to->flags |= TREE_MOVED;
    drop_plan(to);
    if (to->loops == from->blueprint->loops)
        to->loops = blueprint->loops;
    bosk_status status = carry_keys(forest, from, staged);
    if (status == BOSK_OK && staged->keys.first && !bosk_need_extras(&forest->environment, from))
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < from->blueprint->node_count && status == BOSK_OK; i++)
        if (counterpart(&move->matching, i))
            status =
                carry_node(forest, from, to, node_at(from, i), counterpart(&move->matching, i));
    if (status != BOSK_OK)
        return status;
    bosk_set_places(move, to);
    return bosk_reserve_links(forest, blueprint, board_with(forest, board_of(from)));
}

bosk_status bosk_prepare_move(bosk_forest *forest, struct tree *tree, const struct blueprint *to,
                              struct staged_tree *staged) {
    return plan(forest, tree, to) ? fill_staged(forest, tree, staged) : BOSK_OUT_OF_MEMORY;
}

static void refuse(bosk_forest *forest, struct tree *tree, bool is_reload) {
    bosk_report_fault_in(forest, tree, root_of(tree), "%s: %s",
                         is_reload ? "it was not reloaded" : "its override was dropped",
                         bosk_last_error(forest));
}

static bool goes_on(const struct node *node, const void *move) {
    return ((const struct move_plan *)move)->goes_on.items[node->index];
}

static bool is_cut(const struct node *node, const void *move) {
    return !goes_on(node, move);
}

bool bosk_begin_move(bosk_forest *forest, bosk_blueprint destination) {
    struct executor *executor = &forest->executor;
    struct tree *tree = executor->tree;
    const struct move_plan *move = &forest->mover->move;
    if (tree->extras && tree->extras->next_blueprint == destination)
        tree->extras->next_blueprint = 0;
    const struct tree_pool *pool = destination ? bosk_find_version(forest, destination) : NULL;
    const struct blueprint *to = pool ? pool->blueprint : latest_version(tree->blueprint);
    if (!destination && to == tree->blueprint)
        return false;
    if ((destination && !pool) || !plan(forest, tree, to)) {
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
}

/* A tree that cannot move after all starts its pass again, with the nodes that were destructed
 * constructed again. */
static void stay(bosk_forest *forest, struct tree *tree) {
    const struct move_plan *move = &forest->mover->move;
    refuse(forest, tree, move->matching.is_edit);
    bosk_interrupt_runs(&forest->executor, BOSK_REASON_ABORT, goes_on, move);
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
    if (bosk_prepare_move(forest, from, pool->blueprint, staged) == BOSK_OK) {
        move_in(forest, from, staged);
        for (uint32_t i = 0; i < pool->blueprint->node_count; i++)
            if (mover->move.old_indices.items[i] == BOSK_NONE)
                bosk_add_notice(&forest->executor, &pool->blueprint->nodes[i],
                                (struct notice){.hook = BOSK_ON_CONSTRUCT});
    } else {
        stay(forest, from);
    }
    free_staged(forest, staged);
}

void bosk_free_staged_trees(bosk_forest *forest) {
    struct mover *mover = forest->mover;
    for (uint32_t i = 0; i < mover->staged_trees.count; i++)
        free_staged(forest, &mover->staged_trees.items[i]);
    bosk_release(&forest->environment, mover->staged_trees.items);
    memset(&mover->staged_trees, 0, sizeof mover->staged_trees);
}

void bosk_free_mover(bosk_forest *forest) {
    bosk_free_staged_trees(forest);
    bosk_free_move(&forest->environment, &forest->mover->move);
    bosk_release(&forest->environment, forest->mover->fields.items);
    bosk_release(&forest->environment, forest->mover->counterparts.items);
}
