/* Carries a tree's branches to another blueprint. A run goes on if its node has a counterpart, and
 * all that lies above that either goes on too or needs no hook to start it. Otherwise the branch
 * starts again at the deepest node that it can. */
#include "state/place.h"

#include "blackboard/watchers.h"
#include "schedule/wake.h"
#include "vm/machine/machine.h"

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

static void set_going_on(struct move_plan *move, uint32_t old, bool is_going_on) {
    uint8_t *fate = &move->fates.items[old];
    *fate = (uint8_t)(is_going_on ? *fate | FATE_GOES_ON : *fate & ~FATE_GOES_ON);
}

/* Returns the counterpart of an old node, if the branch can be there without another hook being
 * called. If only new nodes around it stand in the way, the branch is to start again at those. */
static const struct node *reach(struct descent *descent, uint32_t old) {
    const struct matching *matching = &descent->move->matching;
    const struct node *node = counterpart(matching, old);
    const struct node *obstacle = NULL;
    if (!node || !contains(descent->handed, node->index))
        return NULL;
    for (const struct node *above = node; above != descent->handed;) {
        above = above->parent;
        obstacle = starts_silently(above) ? obstacle : above;
    }
    if (obstacle && old_index_of(matching, obstacle) == BOSK_NONE &&
        contains(descent->fresh, obstacle->index)) {
        const struct node *outermost = obstacle;
        while (outermost != descent->fresh &&
               old_index_of(matching, outermost->parent) == BOSK_NONE)
            outermost = outermost->parent;
        descent->fresh = outermost;
    }
    return obstacle ? NULL : node;
}

static bool can_go_on(const struct matching *matching, uint32_t old, const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    /* The type's check may have sized the node's state by its parameters. */
    if (node->run_state_size != def->run_state_size && !def->describe_run &&
        matching->old[old].params != matching->to->summary->digests[node->index].params)
        return false;
    /* What a node holds under one key it must give back, and take again under another. */
    if (node->type->traits.rejoin &&
        matching->old[old].watched != matching->to->summary->digests[node->index].watched)
        return false;
    return def->flags & BOSK_EDITABLE || bosk_has_same_children(matching, old);
}

/* Returns the new node with an old one's kind and labels that stands in its place in a chain, or
 * NULL. */
static const struct node *replacement_in(const struct matching *matching, const struct node *chain,
                                         uint32_t old) {
    const struct digest *digests = matching->old;
    uint32_t position = 0;
    if (digests[old].position > 0) {
        uint32_t before = old - 1;
        while (digests[before].parent != digests[old].parent)
            before = digests[before].parent;
        const struct node *neighbour = new_child_for(matching, before);
        position = neighbour ? neighbour->position + 1 : BOSK_NONE;
    }
    const struct node *node = position < chain->child_count ? chain->children[position] : NULL;
    if (!node || counterpart(matching, old) || old_index_of(matching, node) != BOSK_NONE)
        return NULL;
    const struct digest *digest = &matching->to->summary->digests[node->index];
    return digest->kind == digests[old].kind && strcmp(digest->id, digests[old].id) == 0 &&
                   strcmp(digest->name, digests[old].name) == 0
               ? node
               : NULL;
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
    /* A step that was only reworded is no cause to do the steps before it again. */
    if (flow == FLOW_CHAIN && replacement_in(matching, node, old))
        descent->fresh = replacement_in(matching, node, old);
    const struct node *new_child = new_child_for(matching, old);
    bool hands_over = (flow == FLOW_HOOKS || flow == FLOW_SUBTREE) && new_child &&
                      !supervises(node->type) && can_go_on(matching, above, node);
    set_going_on(descent->move, above, hands_over || flow != FLOW_HOOKS);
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
        if (step && step->node == child->parent && child == new_child_for(matching, place->node))
            descent->step = step;
        return;
    }
    const struct node *node = reach(descent, place->node);
    if (!node)
        return;
    descent->fresh = node;
    const bool can_close = node->can_delay && (node->visit || node->child_count == 0);
    if (place->closing.then != NOT_CLOSING && !can_close)
        return;
    if (place->part <= PART_START || can_go_on(matching, place->node, node))
        descent->step = own_step(node, place->part);
    set_going_on(descent->move, place->node, descent->step && place->part > PART_START);
}

/* One pass over the places of a tree. Without a tree it only finds the runs that go on. */
struct carriage {
    struct move_plan *move;
    const struct branch_place *next, *end;
    struct tree *tree;
};

static bool is_next_below(const struct carriage *carriage, uint32_t old) {
    return carriage->next < carriage->end && carriage->next->node > old &&
           carriage->next->node < carriage->move->matching.old[old].end;
}

static uint32_t child_towards(const struct digest *digests, uint32_t parent, uint32_t node) {
    while (digests[node].parent != parent)
        node = digests[node].parent;
    return node;
}

/* Returns a place's closing in the terms of the new blueprint. The root stands for a lost node. */
static struct closing new_closing(const struct matching *matching,
                                  const struct branch_place *place) {
    struct closing closing = place->closing;
    const struct node *node = counterpart(matching, closing.node);
    closing.node = node ? node->index : 0;
    return closing;
}

/* Lets a closing go on at a node, and returns the step at which its branch rests. */
static const struct step *carry_closing(struct tree *tree, const struct step *step,
                                        struct closing closing) {
    const struct node *node = step->node;
    if (!bosk_fits_closing(tree, node, &closing))
        closing.then = THEN_ENTER;
    *closing_of(tree, node) = closing;
    return node->child_count == 0 ? node->facts->aborting[closing.has_begun] : step;
}

/* Carries the next branch and those below it to the branch that `top` heads. Returns whether the
 * branch must be woken. */
static bool carry_branch(struct carriage *carriage, uint32_t head, const struct node *top) {
    struct move_plan *move = carriage->move;
    const struct matching *matching = &move->matching;
    const struct branch_place *place = carriage->next++;
    struct descent descent = {move, place, top, top};
    if (!move->restarts && place->part == PART_PASS)
        descent.step = top->entry;
    else if (!move->restarts)
        find_step(&descent, head);
    if (!descent.step && old_index_of(matching, descent.fresh) != BOSK_NONE)
        set_going_on(move, old_index_of(matching, descent.fresh), false);
    struct branch branch = {descent.step,      place->wake, place->ticket, 0,
                            place->completion, place->flags};
    const bool carries_on = descent.step && goes_on(move, place->node);
    const bool was_closing = carriage->tree && place->closing.then != NOT_CLOSING;
    if (was_closing && carries_on)
        branch.position = carry_closing(carriage->tree, descent.step, new_closing(matching, place));
    bool wakes = !descent.step || (carries_on && !bosk_has_same_children(matching, place->node));
    for (uint32_t last = 0; is_next_below(carriage, place->node);) {
        uint32_t child = child_towards(matching->old, place->node, carriage->next->node);
        const struct node *new_child = new_child_for(matching, child);
        if (carries_on && place->part == PART_VISIT && new_child && child > last) {
            wakes |= carry_branch(carriage, child, new_child);
            branch.live_children++;
            last = child;
        } else {
            carriage->next++;
        }
    }
    if (carries_on && place->part == PART_VISIT && branch.live_children == 0)
        branch.position = descent.step->node->resume;
    if (!carries_on)
        branch = (struct branch){descent.step ? descent.step : descent.fresh->entry,
                                 .flags = branch.flags};
    branch.wake = wakes ? 0 : branch.wake;
    if (carriage->tree)
        *branch_at(carriage->tree, top->branch) = branch;
    if (carriage->tree && !descent.step)
        bosk_forget(carriage->tree, descent.fresh, false);
    if (was_closing && !carries_on) {
        const struct closing lost = new_closing(matching, place);
        bosk_repeat_abort(carriage->tree, &lost);
    }
    return wakes;
}

static void carry_trunk(struct move_plan *move, const place_list *places, struct tree *tree) {
    struct carriage carriage = {move, places->items, places->items + places->count, tree};
    carry_branch(&carriage, 1, move->matching.to->nodes + 1);
}

bool bosk_begin_plan(struct environment *environment, struct move_plan *move) {
    const uint32_t count = move->matching.from->node_count;
    if (!RESERVE(environment, move->fates, count))
        return false;
    memset(move->fates.items, 0, count);
    return true;
}

void bosk_follow_places(struct move_plan *move, const place_list *places) {
    const struct digest *digests = move->matching.old;
    for (uint32_t i = 0; i < places->count; i++) {
        const struct branch_place *place = &places->items[i];
        const bool has_started = place->part > PART_START && place->part < PART_ENDED;
        for (uint32_t old = has_started ? place->node : digests[place->node].parent;
             old > 0 && !(move->fates.items[old] & FATE_WAS_OPEN); old = digests[old].parent)
            move->fates.items[old] |= FATE_WAS_OPEN;
    }
    carry_trunk(move, places, NULL);
}

void bosk_set_places(struct move_plan *move, const place_list *places, struct tree *tree) {
    carry_trunk(move, places, tree);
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
    const uint32_t old = old_index_of(&move->matching, node);
    const struct digest *digest = &move->matching.to->summary->digests[node->index];
    return old == BOSK_NONE || move->matching.old[old].params != digest->params ||
           move->matching.old[old].watched != digest->watched;
}

static bool has_changed_below(const struct move_plan *move, const struct node *node) {
    return is_changed(move, node) ||
           move->matching.old[old_index_of(&move->matching, node)].whole !=
               move->matching.to->summary->digests[node->index].whole;
}

void bosk_recheck_after_move(bosk_forest *forest, const struct move_plan *move, struct tree *tree) {
    const struct blueprint *blueprint = tree->blueprint;
    for (uint32_t i = 0; move->matching.is_edit && i < blueprint->node_count; i++) {
        const struct node *node = node_at(tree, i);
        const struct guard *guard = node->guard;
        if (is_machine(node) ? has_changed_below(move, node)
                             : is_transition(node) && (is_changed(move, node) ||
                                                       (guard && is_changed(move, guard->test))))
            bosk_note_machine_edit(forest, tree, node);
        if (guard && guard->node == node && !is_transition(node) &&
            (has_changed_below(move, node) || is_changed(move, guard->test)))
            infer_verdict(tree, guard, is_changed(move, node) || is_changed(move, guard->test));
        /* A supervisor can be visited at any time, but other hooks may take a call for their alarm.
         */
        bool is_visited = node->visit && branch_at(tree, node->branch)->position == node->visit;
        if (is_changed(move, node) && (is_visited || (is_at_rest(tree, node) && watches(node))))
            bosk_wake_node(forest, tree, node);
    }
    if (!counterpart(&move->matching, 0))
        bosk_end_execution(tree);
    /* A default that came with the new nodes may be news to the old ones. */
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        if (slot->first_value.type != BOSK_NULL && is_changed(move, root_of(tree)))
            bosk_mark_dirty(forest, tree, slot);
    bosk_schedule(forest, tree);
}

void bosk_free_move(struct environment *environment, struct move_plan *move) {
    bosk_free_matching(environment, &move->matching);
    bosk_release(environment, move->fates.items);
}
