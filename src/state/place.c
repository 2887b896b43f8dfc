/* Carries a tree's branches to another blueprint. A run goes on if its node has a counterpart, and
 * all that lies above that either goes on too or needs no hook to start it. Otherwise the branch
 * starts again at the deepest node that it can. */
#include "state/place.h"

#include "blackboard/watchers.h"
#include "schedule/wake.h"

static struct branch_place place_of(const struct tree *tree, const struct branch *branch) {
    const struct step *step = branch->position;
    const struct node *node = step->node;
    struct branch_place place = {node->index, PART_START, *branch};
    if (step == tree->blueprint->entry && branch == &tree->trunk)
        return (struct branch_place){1, PART_PASS, *branch};
    if (step->operation == OP_END_PASS)
        return (struct branch_place){1, PART_ENDED + step->call.result, *branch};
    if (step->call.child != BOSK_NONE)
        return (struct branch_place){node->children[step->call.child]->index,
                                     PART_ENDED + step->call.result, *branch};
    if (!step->call.starting || step->operation == OP_PREPARE)
        place.part = step->operation == OP_PREPARE ? PART_PREPARE
                     : step == node->resume        ? PART_RESUME
                     : step == node->visit         ? PART_VISIT
                                                   : PART_REFUSE;
    return place;
}

static bool list_branch(struct environment *environment, const struct tree *tree,
                        const struct branch *branch, place_list *places) {
    if (!RESERVE(environment, *places, places->count + 1))
        return false;
    places->items[places->count++] = place_of(tree, branch);
    for (uint32_t i = 0, left = branch->live_children; left > 0; i++) {
        const struct branch *child = branch_at(tree, branch->position->node->children[i]->branch);
        if (child->position && !list_branch(environment, tree, child, places))
            return false;
        left -= child->position != NULL;
    }
    return true;
}

bool bosk_list_places(struct environment *environment, const struct tree *tree,
                      place_list *places) {
    places->count = 0;
    return list_branch(environment, tree, &tree->trunk, places);
}

/* The search down one old branch for its place in the new blueprint. */
struct descent {
    struct move_plan *move;
    const struct branch_place *place;
    const struct node *handed; /* The child that the deepest run that goes on has handed over to. */
    const struct node *fresh;  /* Where the branch starts again, if it must. */
    const struct step *step;   /* The step at which the branch carries on, or NULL. */
};

static bool starts_silently(const struct node *node) {
    return node->type->plain.flow == FLOW_HOOKS ? node->entry == node->children[0]->entry
                                                : !node->bindings;
}

/* Returns the counterpart of an old node, if the branch can be there without another hook being
 * called. */
static const struct node *reach(const struct descent *descent, uint32_t old) {
    const struct node *node = counterpart(&descent->move->matching, old);
    if (!node || !contains(descent->handed, node->index))
        return NULL;
    for (const struct node *above = node; above != descent->handed;) {
        above = above->parent;
        if (!starts_silently(above))
            return NULL;
    }
    return node;
}

static bool can_go_on(const struct matching *matching, uint32_t old, const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    /* The type's check may have sized the node's state by its parameters. */
    if (node->run_state_size != def->run_state_size && !def->describe_run &&
        matching->old[old].params != matching->to->digests[node->index].params)
        return false;
    return def->flags & BOSK_EDITABLE || bosk_has_same_children(matching, old);
}

/* Passes the open nodes from `head` down to the parent of `old`. */
static void descend(struct descent *descent, uint32_t head, uint32_t old) {
    const struct matching *matching = &descent->move->matching;
    if (old == head)
        return;
    uint32_t above = matching->old[old].parent;
    descend(descent, head, above);
    const struct node *node = reach(descent, above);
    if (!node)
        return;
    descent->fresh = node;
    uint8_t flow = node->type->plain.flow;
    const struct node *new_child = bosk_new_child_for(matching, old);
    bool hands_over = (flow == FLOW_HOOKS || flow == FLOW_SUBTREE) && new_child &&
                      !supervises(node->type) && can_go_on(matching, above, node);
    descent->move->goes_on.items[above] = hands_over || flow != FLOW_HOOKS;
    if (!hands_over)
        return;
    descent->handed = new_child;
    /* A subtree with another tree in it must be passed its keys again. */
    descent->fresh = flow == FLOW_HOOKS ? new_child : node;
}

/* Returns the step of a node that is about to start, or is suspended; or NULL. */
static const struct step *own_step(const struct node *node, uint8_t part) {
    if (part == PART_START && node->entry->operation == OP_PREPARE && node->entry->node == node)
        return node->entry->prepared;
    if (part <= PART_START)
        return node->entry;
    const struct step *step = part == PART_VISIT    ? node->visit
                              : part == PART_RESUME ? node->resume
                                                    : node->refuse;
    return step && step->node == node ? step : NULL;
}

static void find_step(struct descent *descent, uint32_t head) {
    const struct matching *matching = &descent->move->matching;
    const struct branch_place *place = descent->place;
    descend(descent, head, place->node);
    if (place->part >= PART_ENDED) {
        const struct node *child = descent->handed;
        const struct step *step = child->after[place->part - PART_ENDED];
        if (step && step->node == child->parent &&
            child == bosk_new_child_for(matching, place->node))
            descent->step = step;
        return;
    }
    const struct node *node = reach(descent, place->node);
    if (!node)
        return;
    descent->fresh = node;
    if (place->part <= PART_START || can_go_on(matching, place->node, node))
        descent->step = own_step(node, place->part);
    descent->move->goes_on.items[place->node] = descent->step && place->part > PART_START;
}

static bool is_below(const struct move_plan *move, uint32_t next, uint32_t old) {
    if (next == move->places.count)
        return false;
    uint32_t node = move->places.items[next].node;
    return node > old && node < move->matching.old[old].end;
}

static uint32_t child_towards(const struct digest *digests, uint32_t parent, uint32_t node) {
    while (digests[node].parent != parent)
        node = digests[node].parent;
    return node;
}

/* Carries the branch at `*next` and those below it to the branch that `top` heads. Without a tree
 * it only finds the runs that go on. Returns whether the branch must be woken. */
static bool carry_branch(struct move_plan *move, struct tree *tree, uint32_t *next, uint32_t head,
                         const struct node *top) {
    const struct matching *matching = &move->matching;
    const struct branch_place *place = &move->places.items[(*next)++];
    struct descent descent = {move, place, top, top};
    if (!move->restarts && place->part == PART_PASS)
        descent.step = top->entry;
    else if (!move->restarts)
        find_step(&descent, head);
    struct branch branch = place->branch;
    bool goes_on = descent.step && move->goes_on.items[place->node];
    bool wakes = !descent.step || (goes_on && !bosk_has_same_children(matching, place->node));
    branch.position = descent.step;
    branch.live_children = 0;
    for (uint32_t last = 0; is_below(move, *next, place->node);) {
        uint32_t child = child_towards(matching->old, place->node, move->places.items[*next].node);
        const struct node *new_child = bosk_new_child_for(matching, child);
        if (goes_on && place->part == PART_VISIT && new_child && child > last) {
            wakes |= carry_branch(move, tree, next, child, new_child);
            branch.live_children++;
            last = child;
        } else {
            ++*next;
        }
    }
    if (goes_on && place->part == PART_VISIT && branch.live_children == 0)
        branch.position = descent.step->node->resume;
    if (!goes_on)
        branch = (struct branch){descent.step ? descent.step : descent.fresh->entry,
                                 .flags = branch.flags};
    branch.wake = wakes ? 0 : branch.wake;
    if (tree)
        *branch_at(tree, top->branch) = branch;
    if (tree && !descent.step)
        bosk_forget(tree, descent.fresh, false);
    return wakes;
}

static void carry_trunk(struct move_plan *move, struct tree *tree) {
    const struct node *top = move->matching.to->nodes + 1;
    uint32_t next = 0;
    memset(move->goes_on.items, 0, move->matching.old_count * sizeof(bool));
    carry_branch(move, tree, &next, 1, top);
}

bool bosk_plan_move(struct environment *environment, struct move_plan *move) {
    if (!RESERVE(environment, move->goes_on, move->matching.old_count) ||
        !RESERVE(environment, move->old_indices, move->matching.to->node_count))
        return false;
    memset(move->old_indices.items, 0xFF, move->matching.to->node_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < move->matching.old_count; i++)
        if (counterpart(&move->matching, i))
            move->old_indices.items[move->matching.counterparts[i]] = i;
    carry_trunk(move, NULL);
    return true;
}

void bosk_set_places(struct move_plan *move, struct tree *tree) {
    carry_trunk(move, tree);
    tree->alerts |= tree->trunk.ticket ? ALERT_TICKET : 0;
}

static bool watches(const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    for (uint32_t i = 0; i < def->param_count; i++)
        if (def->params[i].flags & BOSK_WATCHED)
            return true;
    return false;
}

/* A guard that the traversal is past gets the verdict that this implies, and is tested again. */
static void infer_verdict(struct tree *tree, const struct guard *guard, bool is_new) {
    const struct step *position = branch_at(tree, guard->node->branch)->position;
    uint8_t *verdict = verdict_in(tree, guard);
    if (!position || position == tree->blueprint->entry || position->call.node < guard->body->index)
        return;
    bool is_inside = contains(guard->body, position->call.node);
    if (is_new || (is_inside && !(*verdict & VERDICT_OPEN))) {
        *verdict = (is_inside ? VERDICT_OPEN : VERDICT_SHUT) | VERDICT_DIRTY;
        tree->flags |= TREE_HAS_VERDICTS;
        tree->alerts |= ALERT_RETEST | (guard->interval != BOSK_NEVER ? ALERT_POLL : 0);
    }
}

static bool is_changed(const struct move_plan *move, const struct node *node) {
    uint32_t old = move->old_indices.items[node->index];
    return old == BOSK_NONE ||
           move->matching.old[old].params != move->matching.to->digests[node->index].params;
}

static bool has_changed_below(const struct move_plan *move, const struct node *node) {
    return is_changed(move, node) ||
           move->matching.old[move->old_indices.items[node->index]].whole !=
               move->matching.to->digests[node->index].whole;
}

void bosk_recheck_after_move(bosk_forest *forest, const struct move_plan *move, struct tree *tree) {
    const struct blueprint *blueprint = tree->blueprint;
    for (uint32_t i = 0; move->matching.is_edit && i < blueprint->node_count; i++) {
        const struct node *node = node_at(tree, i);
        const struct guard *guard = node->guard;
        if (guard && guard->node == node && has_changed_below(move, node))
            infer_verdict(tree, guard, is_changed(move, node) || is_changed(move, guard->test));
        /* A supervisor can be visited at any time, but other hooks may take a call for their alarm.
         */
        bool is_visited = node->visit && branch_at(tree, node->branch)->position == node->visit;
        if (is_changed(move, node) && (is_visited || (is_at_rest(tree, node) && watches(node))))
            bosk_wake_node(forest, tree, node);
    }
    if (move->old_indices.items[0] == BOSK_NONE)
        bosk_end_execution(tree);
    /* A default that came with the new nodes may be news to the old ones. */
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        if (slot->first_value.type != BOSK_NULL && is_changed(move, root_of(tree)))
            bosk_mark_dirty(forest, tree, slot);
    bosk_schedule(forest, tree);
}

void bosk_free_move(struct environment *environment, struct move_plan *move) {
    bosk_release(environment, move->places.items);
    bosk_release(environment, move->goes_on.items);
    bosk_release(environment, move->old_indices.items);
}
