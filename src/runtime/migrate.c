/* Moves a live tree to another blueprint. Nodes that have a counterpart there keep their state and
 * their place. The others are interrupted and destructed, and their parent is entered afresh. */
#include "base/values.h"
#include "bosk/blueprint.h"
#include "runtime/forest_data.h"

struct migration {
    bosk_forest *forest;
    struct tree *from, *to;
    struct store keys; /* What will be the tree's keys that have no slot. */
};

static void match(uint32_t *counterparts, const struct node *old, const struct node *fresh) {
    if (old->origin != fresh->origin)
        return;
    counterparts[old->index] = fresh->index;
    for (uint32_t i = 0; i < old->child_count; i++)
        match(counterparts, old->children[i], fresh->children[i]);
}

static void match_all(uint32_t *counterparts, const struct blueprint *from,
                      const struct blueprint *to) {
    memset(counterparts, 0xFF, from->node_count * sizeof *counterparts);
    match(counterparts, from->nodes, to->nodes);
}

bosk_status bosk_match_nodes(bosk_forest *forest, bosk_blueprint from, bosk_blueprint to,
                             uint32_t *indices) {
    const struct nursery *old = bosk_find_nursery(forest, from);
    const struct nursery *fresh = old ? bosk_find_nursery(forest, to) : NULL;
    if (!fresh)
        return BOSK_STALE;
    match_all(indices, old->blueprint, fresh->blueprint);
    return BOSK_OK;
}

static bool refuse(bosk_forest *forest, struct tree *tree) {
    bosk_report_fault_in(forest, tree, root_of(tree), "its override was dropped: %s",
                         bosk_last_error(forest));
    return false;
}

bool bosk_depart(bosk_forest *forest, bosk_blueprint destination) {
    struct runner *runner = &forest->runner;
    struct command_queue *queue = &forest->queue;
    struct tree *tree = runner->tree;
    const uint32_t count = tree->blueprint->node_count;
    if (tree->extras->next_blueprint == destination)
        tree->extras->next_blueprint = 0;
    const struct nursery *nursery = bosk_find_nursery(forest, destination);
    if (!nursery || !RESERVE(&forest->environment, queue->counterparts, count))
        return refuse(forest, tree);
    queue->destination = destination;
    uint32_t *counterparts = queue->counterparts.items;
    match_all(counterparts, tree->blueprint, nursery->blueprint);

    for (uint32_t i = 1; i < count; i++) {
        const struct node *node = node_at(tree, i);
        const struct step *position = branch_at(tree, node->branch)->position;
        if (counterparts[i] != BOSK_NONE || counterparts[node->parent->index] == BOSK_NONE)
            continue;
        if (node->parent->type->plain.flow == FLOW_SUBTREE &&
            node->parent->constants[SUBTREE_RESTART].boolean) {
            bosk_abort_below(runner, root_of(tree), tree->blueprint->entry);
            bosk_forget(tree, root_of(tree), false);
        } else if (position && contains(node, position->call.node)) {
            bosk_abort_below(runner, node->parent, node->entry);
        }
    }
    for (uint32_t i = count; i-- > 0;)
        if (counterparts[i] == BOSK_NONE)
            bosk_plan(runner, node_at(tree, i), (struct notice){.hook = BOSK_ON_DESTRUCT});
    return true;
}

/* NULL if the node has none. */
static const struct node *counterpart(const struct migration *migration, uint32_t index) {
    index = migration->forest->queue.counterparts.items[index];
    return index == BOSK_NONE ? NULL : node_at(migration->to, index);
}

bosk_status bosk_fit_to_slot(bosk_forest *forest, const struct slot *slot, bosk_value *value) {
    if (!slot->type || value->type == BOSK_NULL || bosk_convert(value, slot->type))
        return BOSK_OK;
    return bosk_fail(&forest->environment, BOSK_WRONG_TYPE, "key %s holds %s, but is to be %s",
                     QUOTE(slot->name), bosk_describe(value).bytes, bosk_a_value_type(slot->type));
}

static bool carry_key(struct migration *migration, bosk_key key, const struct cell *cell) {
    bosk_value value = cell->value;
    struct environment *environment = &migration->forest->environment;
    if (scope_of(key) >= SCOPE_PRIVATE) {
        uint32_t owner = (scope_of(key) - SCOPE_PRIVATE) / 2;
        bool is_use = scope_of(key) == scope_of_use(owner);
        /* A subtree's private keys belong to the tree in it, which is the next node. */
        uint32_t holder = owner + is_use;
        if (holder >= migration->from->blueprint->node_count || !counterpart(migration, holder))
            return true;
        owner = counterpart(migration, holder)->index - is_use;
        key = in_scope(key, is_use ? scope_of_use(owner) : scope_of_node(owner));
    }
    const struct slot *slot = bosk_map_find(&migration->to->blueprint->keys, key);
    if (slot && !has_own_cell(slot))
        return true;
    if (slot && bosk_fit_to_slot(migration->forest, slot, &value) != BOSK_OK)
        return false;
    if (slot) {
        struct cell *fresh = own_cell(migration->to, slot);
        fresh->writes = cell->writes;
        return bosk_identical(&value, &slot->first_value) ||
               bosk_fill_cell(environment, fresh, &value);
    }
    if (value.type == BOSK_NULL)
        return true;
    struct entry *entry = bosk_need_entry(environment, &migration->keys, key);
    return entry && bosk_fill_cell(environment, &entry->cell, &value);
}

static bool carry_keys(struct migration *migration) {
    const struct tree *from = migration->from;
    for (const struct slot *slot = from->blueprint->slots; slot; slot = slot->next) {
        if (!has_own_cell(slot))
            continue;
        /* A key that was removed stays so, but one that never had a value may get a default. */
        const struct cell *cell = own_cell(from, slot);
        if ((cell->value.type || slot->first_value.type) && !carry_key(migration, slot->key, cell))
            return false;
    }
    for (const struct entry *entry = from->extras->keys.first; entry; entry = entry->next)
        if (entry->cell.value.type && !carry_key(migration, entry->key, &entry->cell))
            return false;
    return true;
}

static bool plays_same_part(const struct step *left, const struct step *right) {
    return left->operation == right->operation && left->call.hook == right->call.hook &&
           left->call.starting == right->call.starting && left->call.child == right->call.child &&
           left->call.result == right->call.result;
}

static const struct step *carry_position(const struct migration *migration,
                                         const struct step *position) {
    if (position == migration->from->blueprint->entry)
        return migration->to->blueprint->entry;
    const struct node *old = position->node;
    const struct node *fresh = counterpart(migration, old->index);
    for (const struct step *step = fresh ? fresh->steps : NULL; step; step = step->sibling)
        if (plays_same_part(step, position))
            return step;
    while (!counterpart(migration, old->index))
        old = old->parent;
    return counterpart(migration, old->index)->entry;
}

static void carry_state(const struct migration *migration, uint32_t from, uint32_t to,
                        size_t size) {
    memcpy(state_at(migration->to, to), state_at(migration->from, from), size);
}

/* `head` is the root or a supervisor's child, and its branch is live. */
static void carry_branch(const struct migration *migration, const struct node *head) {
    const struct branch *old = branch_at(migration->from, head->branch);
    struct branch *fresh = branch_at(migration->to, counterpart(migration, head->index)->branch);
    *fresh = *old;
    fresh->position = carry_position(migration, old->position);
    const struct node *deepest = node_at(migration->from, old->position->inside);
    for (const struct node *node = deepest; node != head->parent; node = node->parent)
        if (counterpart(migration, node->index))
            carry_state(migration, node->run_state, counterpart(migration, node->index)->run_state,
                        node->run_state_size);
    for (uint32_t i = 0; old->live_children > 0 && i < deepest->child_count; i++)
        if (branch_at(migration->from, deepest->children[i]->branch)->position)
            carry_branch(migration, deepest->children[i]);
}

static void carry_node(const struct migration *migration, const struct node *old,
                       const struct node *fresh) {
    carry_state(migration, old->lasting_state, fresh->lasting_state,
                old->type->def.lasting_state_size);
    if (old->parent && is_marked(migration->from, old->index))
        mark(migration->to, fresh->index);
    if (!is_observed_test(old))
        return;
    carry_state(migration, old->observer->verdict, fresh->observer->verdict, 1);
    if (old->observer->interval != BOSK_NEVER)
        carry_state(migration, old->observer->next_poll, fresh->observer->next_poll,
                    sizeof(bosk_time));
}

static void move_in(struct migration *migration) {
    bosk_forest *forest = migration->forest;
    struct tree *from = migration->from;
    struct tree *to = migration->to;
    const struct blueprint *blueprint = to->blueprint;
    memcpy(to, from, offsetof(struct tree, skip_marks));
    to->blueprint = blueprint;
    to->flags |= TREE_MIGRATED;
    carry_branch(migration, root_of(from));
    for (uint32_t i = 0; i < from->blueprint->node_count; i++)
        if (counterpart(migration, i))
            carry_node(migration, node_at(from, i), counterpart(migration, i));

    bosk_store_free(&forest->environment, &to->extras->keys);
    to->extras->keys = migration->keys;
    bosk_release(&forest->environment, to->extras->reported);
    to->extras->reported = NULL;
    bosk_stop_listening(forest, from);
    page_of(&forest->roster, to->index)->seats[to->index % PAGE_SEATS].tree = to;
    bosk_start_listening(forest, to);
    attend_to(&forest->runner, to);
    /* A default that came with the new nodes may be news to the old ones. */
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        if (slot->first_value.type != BOSK_NULL)
            bosk_stir(forest, to, slot);
}

/* Without memory to move, a tree stays where it is and gets its departed nodes back, as new. */
static void construct_newcomers(const struct migration *migration, bool has_moved) {
    struct runner *runner = &migration->forest->runner;
    const uint32_t *counterparts = migration->forest->queue.counterparts.items;
    const uint32_t old_count = migration->from->blueprint->node_count;
    for (uint32_t i = 0, old = 0; i < runner->tree->blueprint->node_count; i++) {
        while (old < old_count && (counterparts[old] == BOSK_NONE || counterparts[old] < i))
            old++;
        if (has_moved ? old < old_count && counterparts[old] == i : counterparts[i] != BOSK_NONE)
            continue;
        const struct node *node = node_at(runner->tree, i);
        memset(state_at(runner->tree, node->lasting_state), 0, node->type->def.lasting_state_size);
        bosk_plan(runner, node, (struct notice){.hook = BOSK_ON_CONSTRUCT});
    }
}

void bosk_arrive(bosk_forest *forest) {
    struct migration migration = {forest, forest->runner.tree};
    struct nursery *nursery = bosk_find_nursery(forest, forest->queue.destination);
    migration.to = nursery ? bosk_take_block(forest, nursery) : NULL;
    bool moves = migration.to && carry_keys(&migration) &&
                 bosk_link_board(forest, migration.to, board_of(migration.from)) == BOSK_OK;
    if (moves) {
        move_in(&migration);
    } else {
        refuse(forest, migration.from);
        bosk_store_free(&forest->environment, &migration.keys);
    }
    construct_newcomers(&migration, moves);
    if (migration.to)
        bosk_return_block(forest, moves ? migration.from : migration.to);
}
