/* Describes a live tree. A hash does this for every tree in every frame, so it must be quick. */
#include "state/tree_state.h"

#include "schedule/clock.h"

static NOINLINE void capture_pacing(const bosk_forest *forest, const struct tree *tree,
                                    struct tree_state *state) {
    const struct tree_pacing pacing = bosk_pacing_of(forest->trees, tree->index);
    const bool is_ready = pacing.owed && state->bits & STATE_AWAKE &&
                          has_bit(pacing_at(forest->trees, tree->index)->ready, tree->index);
    state->bits |= (pacing.period ? STATE_PACED : 0U) | (pacing.by_frames ? STATE_BY_FRAMES : 0U) |
                   (pacing.always ? STATE_ALWAYS : 0U) | (pacing.owed ? STATE_OWED : 0U) |
                   (is_ready ? STATE_READY : 0U);
    state->period = pacing.period;
    state->owed_since = pacing.owed ? pacing.since : 0;
    state->next_beat =
        pacing.owed && pacing.period
            ? pacing.beat - (pacing.by_frames ? (int64_t)forest->clock->frame : forest->clock->now)
            : 0;
}

static inline void capture_place(struct branch_place *place, const struct tree *tree,
                                 const struct branch *branch, bosk_time now) {
    const struct step *step = branch->position;
    const struct node *node = step->node;
    *place = (struct branch_place){node->index, PART_START, branch->flags};
    if (step == tree->blueprint->entry && branch == &tree->trunk) {
        place->node = 1;
        place->part = PART_PASS;
    } else if (step->operation == OP_END_PASS || step->call.child != BOSK_NONE) {
        place->node = step->operation == OP_END_PASS ? 1 : node->children[step->call.child]->index;
        place->part = (uint8_t)(PART_ENDED + step->call.result);
    } else if (step->operation == OP_PREPARE) {
        place->part = PART_PREPARE;
    } else if (UNLIKELY(step->call.hook == BOSK_ON_ABORT)) {
        place->part = PART_RESUME;
    } else if (!step->call.starting) {
        place->part = step == node->resume  ? PART_RESUME
                      : step == node->visit ? PART_VISIT
                                            : PART_REFUSE;
    }
    if (!is_suspended(place))
        return;
    /* A moment that has passed may or may not have been cleared. */
    place->wake = branch->wake > now ? branch->wake : 0;
    place->ticket = branch->ticket;
    place->completion = branch->completion;
    if (is_closing(tree, node)) {
        place->closing = *closing_of(tree, node);
        place->closing.frame = 0;
    }
}

static NOINLINE bool capture_children(struct environment *environment, const struct tree *tree,
                                      const struct branch *branch, bosk_time now,
                                      place_list *places) {
    for (uint32_t i = 0, left = branch->live_children; left > 0; i++) {
        const struct branch *child = branch_at(tree, branch->position->node->children[i]->branch);
        if (!child->position)
            continue;
        left--;
        if (!RESERVE(environment, *places, places->count + 1))
            return false;
        capture_place(&places->items[places->count++], tree, child, now);
        if (child->live_children > 0 && !capture_children(environment, tree, child, now, places))
            return false;
    }
    return true;
}

static uint32_t bits_of_node(const struct tree *tree, const struct node *node) {
    const struct guard *guard = is_guard_test(node) ? NULL : node->guard;
    uint32_t bits = guard ? *verdict_in(tree, guard) : 0;
    /* An open cooldown is not polled, so its time is only left over from some earlier run. */
    if (bits && guard->interval != BOSK_NEVER && !(guard->is_cooldown && bits & VERDICT_OPEN))
        bits |= NODE_POLLS;
    return bits | (is_described(node, RUN_STATE) && is_open(tree, node) ? NODE_RUN : 0U) |
           (is_described(node, LASTING_STATE) ? NODE_LASTING : 0U);
}

static NOINLINE bosk_status capture_nodes(struct environment *environment, const struct tree *tree,
                                          struct tree_state *state) {
    const struct summary *summary = tree->blueprint->summary;
    const bool has_marks = tree->flags & TREE_MARKED;
    const uint32_t count = has_marks ? summary->node_count : summary->stateful_count;
    if (!RESERVE(environment, state->nodes, count))
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const struct node *node = has_marks ? node_at(tree, i) : summary->stateful_nodes[i];
        const uint32_t bits = bits_of_node(tree, node) |
                              (has_marks && i > 0 && is_marked(tree, i) ? NODE_MARKED : 0U);
        if (!bits)
            continue;
        struct node_state *described = &state->nodes.items[state->nodes.count++];
        *described = (struct node_state){
            node->index, bits,
            bits & NODE_POLLS && !node->guard->is_compared ? *next_poll_in(tree, node->guard) : 0};
        for (enum state_kind kind = RUN_STATE; kind <= LASTING_STATE; kind++) {
            if (!(bits & (kind == RUN_STATE ? NODE_RUN : NODE_LASTING)))
                continue;
            const uint32_t first = state->fields.count;
            bosk_status status = bosk_get_fields(environment, tree, node, kind, &state->fields);
            if (status != BOSK_OK)
                return status;
            described->fields[kind] = (struct field_range){first, state->fields.count - first};
        }
    }
    return BOSK_OK;
}

static inline bool add_key(struct environment *environment, struct tree_state *state, bosk_key key,
                           const struct cell *cell) {
    if (!RESERVE(environment, state->keys, state->keys.count + 1))
        return false;
    state->keys.items[state->keys.count++] = (struct key_state){key, cell->writes, cell->value};
    return true;
}

static NOINLINE bool capture_keys(struct environment *environment, const struct tree *tree,
                                  struct tree_state *state) {
    for (const struct slot *slot = tree->blueprint->slots; slot; slot = slot->next)
        if (holds_something(tree, slot) &&
            !add_key(environment, state, slot->key, own_cell(tree, slot)))
            return false;
    for (const struct entry *entry = tree->extras ? tree->extras->keys.first : NULL; entry;
         entry = entry->next)
        if (entry->cell.value.type && !add_key(environment, state, entry->key, &entry->cell))
            return false;
    return true;
}

bosk_status bosk_capture_tree(bosk_forest *forest, const struct tree *tree,
                              struct tree_state *state) {
    struct environment *environment = &forest->environment;
    state->live = tree;
    state->bits = is_awake(forest->trees, tree->index) ? STATE_AWAKE : 0U;
    if (tree->alerts & (ALERT_EXECUTION | ALERT_RETEST | ALERT_POLL))
        state->bits |= (tree->alerts & ALERT_EXECUTION ? STATE_OPENS_EXECUTION : 0U) |
                       (tree->alerts & ALERT_RETEST ? STATE_RETESTS : 0U) |
                       (tree->alerts & ALERT_POLL ? STATE_POLLS : 0U);
    if (UNLIKELY(tree->flags & (TREE_SCALED | TREE_MOVED))) {
        state->bits |= (tree->flags & TREE_SCALED ? STATE_SCALED : 0U) |
                       (tree->flags & TREE_MOVED ? STATE_MOVED : 0U);
        state->scale = tree->flags & TREE_SCALED ? tree->extras->scale : (struct time_scale){0};
    }
    if (UNLIKELY(forest->trees->has_pacing))
        capture_pacing(forest, tree, state);
    state->state = tree->state;
    state->result = tree->result;
    state->loops = tree->loops;
    state->passes = tree->passes;
    state->serial = tree->serial;
    state->random = tree->random;
    state->clock = tree->state == BOSK_PAUSED ? tree->clock : forest->clock->now - tree->clock;
    state->nodes.count = state->fields.count = state->keys.count = 0;

    const bosk_time now = clock_of(forest, tree);
    if (!RESERVE(environment, state->places, 1U))
        return BOSK_OUT_OF_MEMORY;
    state->places.count = 1;
    capture_place(state->places.items, tree, &tree->trunk, now);
    if ((tree->trunk.live_children > 0 &&
         !capture_children(environment, tree, &tree->trunk, now, &state->places)) ||
        ((tree->blueprint->slots || tree->extras) && !capture_keys(environment, tree, state)))
        return BOSK_OUT_OF_MEMORY;
    const bool has_nodes =
        tree->blueprint->summary->stateful_count > 0 || tree->flags & TREE_MARKED;
    return has_nodes ? capture_nodes(environment, tree, state) : BOSK_OK;
}

void bosk_free_tree_state(struct environment *environment, struct tree_state *state) {
    bosk_release(environment, state->places.items);
    bosk_release(environment, state->nodes.items);
    bosk_release(environment, state->fields.items);
    bosk_release(environment, state->keys.items);
    *state = (struct tree_state){0};
}
