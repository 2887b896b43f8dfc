/* Fills a tree's block from a description, which may be of a tree of another blueprint. */
#include "state/account.h"
#include "state/tree_state.h"

static void install_counters(const struct destination *to, const struct tree_state *state) {
    struct tree *tree = to->block;
    tree->state = state->state;
    tree->result = state->result;
    tree->loops = state->loops == to->move->old_loops ? tree->blueprint->loops : state->loops;
    tree->passes = state->passes;
    tree->serial = state->serial;
    tree->random = state->random;
    tree->clock = state->state == BOSK_PAUSED ? state->clock : to->now - state->clock;
    tree->alerts = (state->bits & STATE_OPENS_EXECUTION ? ALERT_EXECUTION : 0) |
                   (state->bits & STATE_RETESTS ? ALERT_RETEST : 0) |
                   (state->bits & STATE_POLLS ? ALERT_POLL : 0);
    const bool is_moved = state->live || to->move->matching.is_edit || state->bits & STATE_MOVED;
    tree->flags = (state->bits & STATE_SCALED ? TREE_SCALED : 0) | (is_moved ? TREE_MOVED : 0);
}

static void copy_state(const struct tree *from, const struct node *old, struct tree *to,
                       const struct node *fresh, enum state_kind kind) {
    const uint32_t sizes[] = {size_of_state(old, kind), size_of_state(fresh, kind)};
    memcpy(state_at(to, offset_of_state(fresh, kind)), state_at(from, offset_of_state(old, kind)),
           sizes[0] < sizes[1] ? sizes[0] : sizes[1]);
}

/* A node that moves in one forest keeps even the state that its type does not describe. */
static void copy_live_state(const struct destination *to, const struct tree *live) {
    for (uint32_t i = 0; i < live->blueprint->node_count; i++) {
        const struct node *fresh = counterpart(&to->move->matching, i);
        if (fresh)
            copy_state(live, node_at(live, i), to->block, fresh, LASTING_STATE);
        if (fresh && goes_on(to->move, i))
            copy_state(live, node_at(live, i), to->block, fresh, RUN_STATE);
    }
}

static bosk_status install_node(const struct destination *to, const struct tree_state *state,
                                const struct node_state *described) {
    const struct matching *matching = &to->move->matching;
    const struct node *node = counterpart(matching, described->node);
    struct tree *tree = to->block;
    if (!node)
        return BOSK_OK;
    if (described->bits & NODE_MARKED && node->parent)
        mark(tree, node->index);
    if (described->bits & NODE_VERDICT && node->guard && !is_guard_test(node)) {
        *verdict_in(tree, node->guard) = described->bits & NODE_VERDICT;
        tree->flags |= TREE_HAS_VERDICTS;
        if (node->guard->interval != BOSK_NEVER)
            *next_poll_in(tree, node->guard) = node->guard->is_compared ? 0 : described->next_poll;
    }
    bosk_status status = BOSK_OK;
    if (described->bits & NODE_LASTING)
        status = bosk_set_fields(matching, described->node, tree, node, LASTING_STATE,
                                 &state->fields, described->fields[LASTING_STATE]);
    if (status == BOSK_OK && described->bits & NODE_RUN && goes_on(to->move, described->node))
        status = bosk_set_fields(matching, described->node, tree, node, RUN_STATE, &state->fields,
                                 described->fields[RUN_STATE]);
    return status;
}

/* Notes which of the old nodes have lasting state that a new node would lack. */
static void mark_memories(struct move_plan *move, const struct tree_state *state) {
    for (uint32_t i = 0; i < state->nodes.count; i++) {
        const struct node_state *described = &state->nodes.items[i];
        const struct field_range range = described->fields[LASTING_STATE];
        for (uint32_t field = range.first; field < range.first + range.count; field++)
            if (state->fields.items[field].bits != 0)
                move->fates.items[described->node] |= FATE_REMEMBERS;
    }
    for (uint32_t i = 0; state->live && i < state->live->blueprint->node_count; i++) {
        const struct node *node = node_at(state->live, i);
        if (is_opaque(node, LASTING_STATE) || has_hook(node->type, BOSK_ON_SAVE))
            move->fates.items[i] |= FATE_REMEMBERS;
    }
}

bosk_status bosk_install_tree(const struct destination *to, const struct tree_state *state) {
    install_counters(to, state);
    if (state->live)
        copy_live_state(to, state->live);
    bosk_status status = bosk_install_keys(to, state);
    for (uint32_t i = 0; i < state->nodes.count && status == BOSK_OK; i++)
        status = install_node(to, state, &state->nodes.items[i]);
    if (status != BOSK_OK)
        return status;
    if (to->account && to->move->matching.is_edit) {
        mark_memories(to->move, state);
        if (!bosk_account_for_nodes(to->account, to->move, to->owner))
            return BOSK_OUT_OF_MEMORY;
    }
    bosk_set_places(to->move, &state->places, to->block);
    return BOSK_OK;
}
