/* Moves a live tree to another blueprint, for an override or a reload. The runs that cannot go on
 * there are interrupted and the nodes that it lacks destructed. Then the tree gets a new block. */
#include "base/values.h"
#include "runtime/forest_data.h"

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

static bosk_status carry_keys(bosk_forest *forest, const struct tree *from, struct berth *berth) {
    const struct matching *matching = &forest->migration.move.matching;
    bosk_status status = BOSK_OK;
    for (const struct slot *slot = from->blueprint->slots; slot && status == BOSK_OK;
         slot = slot->next)
        if (holds_something(from, slot))
            status = bosk_carry_key(forest, matching, berth->block, &berth->keys, slot->key,
                                    own_cell(from, slot));
    for (const struct entry *entry = from->extras ? from->extras->keys.first : NULL;
         entry && status == BOSK_OK; entry = entry->next)
        if (entry->cell.value.type || matching->is_edit)
            status = bosk_carry_key(forest, matching, berth->block, &berth->keys, entry->key,
                                    &entry->cell);
    return status;
}

static bosk_status carry_state(bosk_forest *forest, const struct tree *from, struct tree *to,
                               const struct node *old, enum state_kind kind) {
    struct migration *migration = &forest->migration;
    const struct matching *matching = &migration->move.matching;
    const struct node *fresh = counterpart(matching, old->index);
    const uint32_t sizes[] = {size_of_state(old, kind), size_of_state(fresh, kind)};
    memcpy(state_at(to, offset_of_state(fresh, kind)), state_at(from, offset_of_state(old, kind)),
           sizes[0] < sizes[1] ? sizes[0] : sizes[1]);
    if (!is_described(old, kind))
        return BOSK_OK;
    bosk_status status = bosk_get_fields(&forest->environment, from, old, kind, &migration->fields);
    return status == BOSK_OK
               ? bosk_set_fields(matching, old->index, to, fresh, kind, &migration->fields)
               : status;
}

static bosk_status carry_node(bosk_forest *forest, const struct tree *from, struct tree *to,
                              const struct node *old, const struct node *fresh) {
    if (old->parent && is_marked(from, old->index))
        mark(to, fresh->index);
    if (old->observer && fresh->observer && !is_observed_test(old)) {
        *verdict_in(to, fresh->observer) = *verdict_in(from, old->observer);
        if (old->observer->interval != BOSK_NEVER && fresh->observer->interval != BOSK_NEVER)
            *next_poll_in(to, fresh->observer) = *next_poll_in(from, old->observer);
    }
    bosk_status status = carry_state(forest, from, to, old, LASTING_STATE);
    if (status != BOSK_OK || !forest->migration.move.goes_on.items[old->index])
        return status;
    return carry_state(forest, from, to, old, RUN_STATE);
}

static bool restarts_tree(const struct matching *matching, const struct node *node) {
    return node->type->plain.flow == FLOW_SUBTREE && node->constants[SUBTREE_RESTART].boolean &&
           counterpart(matching, node->index) && !counterpart(matching, node->index + 1);
}

static bool plan(bosk_forest *forest, const struct tree *tree, const struct blueprint *to) {
    const struct blueprint *from = tree->blueprint;
    struct move_plan *move = &forest->migration.move;
    if (!RESERVE(&forest->environment, forest->queue.counterparts, from->node_count) ||
        !bosk_match_blueprints(forest, from, to, forest->queue.counterparts.items))
        return false;
    move->matching = (struct matching){from->sketches, from->node_count, to,
                                       forest->queue.counterparts.items, has_reloaded(from, to)};
    move->restarts = false;
    for (uint32_t i = 0; i < from->node_count && !move->matching.is_edit; i++)
        move->restarts |= restarts_tree(&move->matching, &from->nodes[i]);
    return bosk_list_rests(&forest->environment, tree, &move->rests) &&
           bosk_plan_move(&forest->environment, move);
}

static void vacate(bosk_forest *forest, struct berth *berth) {
    if (berth->block)
        bosk_return_block(forest, berth->block);
    bosk_store_free(&forest->environment, &berth->keys);
    berth->block = NULL;
}

/* Does all of a planned move that can fail, and nothing that shows. */
static bosk_status furnish(bosk_forest *forest, struct tree *from, struct berth *berth) {
    struct move_plan *move = &forest->migration.move;
    const struct blueprint *blueprint = move->matching.to;
    if (berth->block && berth->block->blueprint != blueprint)
        vacate(forest, berth);
    if (berth->block)
        bosk_renew_block(berth->block, blueprint);
    else
        berth->block = bosk_take_block(forest, nursery_of(forest, blueprint));
    struct tree *to = berth->block;
    if (!to)
        return BOSK_OUT_OF_MEMORY;
    bosk_store_empty(&berth->keys);
    memcpy(to, from, offsetof(struct tree, skip_marks));
    to->blueprint = blueprint;
    to->flags |= TREE_MIGRATED;
    if (to->loops == from->blueprint->loops)
        to->loops = blueprint->loops;
    bosk_status status = carry_keys(forest, from, berth);
    if (status == BOSK_OK && berth->keys.first && !bosk_need_extras(forest, from))
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < from->blueprint->node_count && status == BOSK_OK; i++)
        if (counterpart(&move->matching, i))
            status =
                carry_node(forest, from, to, node_at(from, i), counterpart(&move->matching, i));
    if (status != BOSK_OK)
        return status;
    bosk_take_place(move, to);
    return bosk_reserve_links(forest, blueprint, board_with(forest, board_of(from)));
}

bosk_status bosk_rehearse_move(bosk_forest *forest, struct tree *tree, const struct blueprint *to,
                               struct berth *berth) {
    return plan(forest, tree, to) ? furnish(forest, tree, berth) : BOSK_OUT_OF_MEMORY;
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

bool bosk_depart(bosk_forest *forest, bosk_blueprint destination) {
    struct runner *runner = &forest->runner;
    struct tree *tree = runner->tree;
    const struct move_plan *move = &forest->migration.move;
    if (tree->extras && tree->extras->next_blueprint == destination)
        tree->extras->next_blueprint = 0;
    const struct nursery *nursery = destination ? bosk_find_version(forest, destination) : NULL;
    const struct blueprint *to = nursery ? nursery->blueprint : latest_version(tree->blueprint);
    if (!destination && to == tree->blueprint)
        return false;
    if ((destination && !nursery) || !plan(forest, tree, to)) {
        refuse(forest, tree, !destination);
        return false;
    }
    forest->queue.destination = to->handle;
    nursery_of(forest, to)->tree_count++; /* So that no hook can destroy it meanwhile. */
    bosk_interrupt_runs(runner, BOSK_REASON_ABORT, is_cut, move);
    for (uint32_t i = tree->blueprint->node_count; i-- > 0;)
        if (!counterpart(&move->matching, i))
            bosk_plan(runner, node_at(tree, i), (struct notice){.hook = BOSK_ON_DESTRUCT});
    return true;
}

static void move_in(bosk_forest *forest, struct tree *from, struct berth *berth) {
    struct tree *to = berth->block;
    struct extras *extras = to->extras = from->extras;
    if (extras) {
        const struct store old = extras->keys;
        extras->keys = berth->keys;
        berth->keys = old;
        bosk_release(&forest->environment, extras->reported);
        extras->reported = NULL;
    }
    bosk_stop_listening(forest, from);
    reseat(&forest->roster, to);
    berth->block = from;
    bosk_start_listening(forest, to);
    bosk_link_board(forest, to, board_of(to));
    attend_to(&forest->runner, to);
    bosk_heed_move(forest, &forest->migration.move, to);
}

/* A tree that cannot move after all starts its pass again, with its departed nodes back as new. */
static void stay(bosk_forest *forest, struct tree *tree) {
    const struct move_plan *move = &forest->migration.move;
    refuse(forest, tree, move->matching.is_edit);
    bosk_interrupt_runs(&forest->runner, BOSK_REASON_ABORT, goes_on, move);
    memset(tree->skip_marks, 0, tree->blueprint->cells_start - offsetof(struct tree, skip_marks));
    bosk_rewind(tree);
    bosk_schedule(forest, tree);
    for (uint32_t i = 0; i < tree->blueprint->node_count; i++) {
        const struct node *node = node_at(tree, i);
        if (counterpart(&move->matching, i))
            continue;
        memset(state_at(tree, node->lasting_state), 0, node->type->def.lasting_state_size);
        bosk_plan(&forest->runner, node, (struct notice){.hook = BOSK_ON_CONSTRUCT});
    }
}

void bosk_arrive(bosk_forest *forest) {
    struct migration *migration = &forest->migration;
    struct tree *from = forest->runner.tree;
    struct nursery *nursery = bosk_find_version(forest, forest->queue.destination);
    nursery->tree_count--;
    struct berth spare = {0};
    struct berth *berth = from->blueprint->successor && from->index < migration->berths.count
                              ? &migration->berths.items[from->index]
                              : &spare;
    /* The hooks that it has called since it was planned may have changed its keys and tickets. */
    if (bosk_rehearse_move(forest, from, nursery->blueprint, berth) == BOSK_OK) {
        move_in(forest, from, berth);
        for (uint32_t i = 0; i < nursery->blueprint->node_count; i++)
            if (migration->move.formers.items[i] == BOSK_NONE)
                bosk_plan(&forest->runner, &nursery->blueprint->nodes[i],
                          (struct notice){.hook = BOSK_ON_CONSTRUCT});
    } else {
        stay(forest, from);
    }
    vacate(forest, berth);
}

void bosk_vacate_berths(bosk_forest *forest) {
    struct migration *migration = &forest->migration;
    for (uint32_t i = 0; i < migration->berths.count; i++)
        vacate(forest, &migration->berths.items[i]);
    bosk_release(&forest->environment, migration->berths.items);
    memset(&migration->berths, 0, sizeof migration->berths);
}
