/* Lays out a tree's block. Nodes that cannot be open at the same time share their branches and
 * their run state, so a tree's size follows its widest moment rather than its node count. */
#include "compile/compiler.h"
#include "expr/quick.h"
#include "tree/closing.h"
#include "tree/guards.h"
#include "tree/plan.h"

struct layout {
    const struct compiler *compiler;
    size_t alignment; /* The largest alignment that anything placed so far needs. */
};

/* Places `size` bytes at or after `*end`, and moves that past them. */
static uint32_t place(struct layout *layout, uint64_t *end, uint32_t size) {
    if (size == 0)
        return 0;
    size_t alignment = alignment_for(size);
    if (alignment > layout->alignment)
        layout->alignment = alignment;
    uint64_t start = (*end + alignment - 1) / alignment * alignment;
    *end = start + size;
    return (uint32_t)start;
}

/* Finds the nodes whose runs cannot just end. Children follow their parents, so it goes backwards.
 */
static void find_slow_ends(const struct compiler *compiler) {
    for (uint32_t i = compiler->blueprint->node_count; i-- > 1;) {
        struct node *node = &compiler->blueprint->nodes[i];
        node->can_delay |= node->type->traits.cleans_up || has_hook(node->type, BOSK_ON_ABORT);
        node->has_slow_end = node->can_delay || has_hook(node->type, BOSK_ON_EXIT);
        node->ends_by_link =
            node->child_count == 0 && !node->guard && !has_hook(node->type, BOSK_ON_EXIT);
        editable(compiler, node->parent)->can_delay |= node->can_delay;
    }
}

static void place_branch(struct layout *layout, struct node *node, uint64_t *end) {
    const struct node *parent = node->parent;
    node->is_last_in_turn = !parent;
    if (!parent)
        return;
    const struct node_type *above = parent->type;
    bool hears = above->def.flags & BOSK_PARALLEL && has_hook(above, BOSK_ON_NOTIFY);
    node->parallel = hears ? parent : parent->parallel;
    node->contender = above->def.flags & BOSK_REACTIVE ? node : parent->contender;
    node->fork = supervises(above) ? node : parent->fork;
    node->is_linked_chain = node->type->is_reactive_chain && !node->bindings;
    node->is_last_in_turn =
        parent->is_last_in_turn && (parent->is_linked_chain || !supervises(above));
    if (parent->is_linked_chain && parent->constants[CHAIN_INTERRUPT].integer == INTERRUPT_BEFORE)
        node->branch_flags = BRANCH_CONTENDS;
    node->branch = supervises(above) ? place(layout, end, sizeof(struct branch)) : parent->branch;
}

/* Closings lie apart from branches, as the branch of a node that is not open may still be read. */
static void place_closing(struct layout *layout, struct node *node, uint64_t *end) {
    const bool heads_branch = !node->parent || node->fork == node;
    if (node->can_delay)
        node->closing =
            heads_branch ? place(layout, end, sizeof(struct closing)) : node->parent->closing;
}

static void place_run_state(struct layout *layout, struct node *node, uint64_t *end) {
    if (!is_guard_test(node))
        node->run_state = place(layout, end, node->run_state_size);
}

typedef void placer(struct layout *layout, struct node *node, uint64_t *end);

/* Places something of a node and of its descendants, and returns where that ends. */
static uint64_t overlay(struct layout *layout, struct node *node, uint64_t start,
                        placer *place_own) {
    place_own(layout, node, &start);
    uint64_t end = start;
    for (uint32_t i = 0; i < node->child_count; i++) {
        struct node *child = editable(layout->compiler, node->children[i]);
        uint64_t child_end =
            overlay(layout, child, supervises(node->type) ? end : start, place_own);
        if (child_end > end)
            end = child_end;
    }
    return end;
}

static void place_lasting_state(struct layout *layout, uint64_t *end, bool opaque) {
    const struct blueprint *blueprint = layout->compiler->blueprint;
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        struct node *node = &blueprint->nodes[i];
        if (is_opaque(node, LASTING_STATE) == opaque)
            node->lasting_state = place(layout, end, node->type->def.lasting_state_size);
    }
}

static void place_keys(struct layout *layout, uint64_t *end) {
    struct blueprint *blueprint = layout->compiler->blueprint;
    bool listens = false;
    blueprint->cells_start = (uint32_t)*end;
    for (struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        uint32_t size = slot->is_own ? sizeof(struct cell) : sizeof(struct board_link);
        if (has_own_cell(slot))
            *end = align_up((size_t)*end, _Alignof(struct cell));
        slot->offset = (uint32_t)*end;
        *end += has_own_cell(slot) ? size : 0;
        listens |= !has_own_cell(slot) && (slot->watchers || slot->is_queued);
    }
    blueprint->cells_end = (uint32_t)*end;
    place_lasting_state(layout, end, true);
    blueprint->opaque_end = (uint32_t)*end;
    blueprint->subscriber_position = place(layout, end, listens ? sizeof(uint32_t) : 0);
}

static uint64_t watching_guards(const struct blueprint *blueprint, const struct slot *slot) {
    uint64_t guards = 0;
    for (const struct watcher *watcher = slot->watchers; watcher; watcher = watcher->next) {
        if (blueprint->nodes[watcher->node].type->traits.tests_expression)
            continue; /* Such a test never sleeps, so there is nothing to wake. */
        if (!watcher->guard || watcher->guard - blueprint->guards >= 8)
            return 0;
        guards |= set_of_guard((uint32_t)(watcher->guard - blueprint->guards));
    }
    return guards;
}

/* Fills a table of quick keys, and returns whether every name found its place free. */
static bool fill_quick_keys(const struct blueprint *blueprint, struct quick_key *table,
                            uint32_t mask) {

    bool all = true;
    for (uint32_t i = 0; i <= mask; i++)
        table[i] = (struct quick_key){.name = UINT64_MAX};
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next) {
        if (scope_of(slot->key) != SCOPE_TREE)
            continue;
        struct quick_key *entry = &table[slot->key & mask];
        all &= entry->offset == 0;
        if (entry->offset == 0)
            *entry = (struct quick_key){
                in_scope(slot->key, SCOPE_NEAREST), slot->offset,
                slot->watchers || (slot->is_read && blueprint->pulls) ? slot : NULL,
                watching_guards(blueprint, slot)};
    }
    return all;
}

static bool index_keys(struct blueprint *blueprint) {
    uint32_t count = 0;
    for (const struct slot *slot = blueprint->slots; slot; slot = slot->next)
        count += scope_of(slot->key) == SCOPE_TREE;
    for (uint32_t size = 1;; size *= 2) {
        struct quick_key *table =
            bosk_arena_take(&blueprint->arena, size < count ? 0 : size * sizeof *table);
        if (!table)
            return false;
        blueprint->quick_keys = table;
        blueprint->quick_mask = size - 1;
        if (size >= count && (fill_quick_keys(blueprint, table, size - 1) || size > 8 * count))
            return true;
    }
}

static void find_ranges(struct guard *guard) {
    const struct term *term = guard->pure_test ? guard->pure_test->terms : NULL;
    if (!term || guard->pure_test->term_count > 1 || !term->left->is_own)
        return;
    const bool opens_if_true = guard->inverted == (term->next[true] < term->next[false]);
    guard->tested_value = term->left->offset;
    guard->range_types = term->range_types;
    guard->ranges[false] = term->ranges[!opens_if_true];
    guard->ranges[true] = term->ranges[opens_if_true];
}

static void place_guards(struct layout *layout, uint64_t *end) {
    struct blueprint *blueprint = layout->compiler->blueprint;
    struct guard *const guards = blueprint->guards;
    blueprint->verdicts = (uint32_t)*end;
    *end += align_up(blueprint->guard_count, 8);
    for (uint32_t i = 0; i < blueprint->guard_count; i++) {
        guards[i].verdict = blueprint->verdicts + i;
        find_ranges(&guards[i]);
        guards[i].branch = guards[i].reach->branch;
        if (guards[i].interval != BOSK_NEVER)
            guards[i].next_poll = place(layout, end, sizeof(bosk_time));
        if (guards[i].is_cooldown)
            continue;
        /* A guard is retested while other nodes are open, so its test shares no run state. */
        struct node *test = editable(layout->compiler, guards[i].test);
        test->run_state = place(layout, end, test->run_state_size);
    }
}

/* Returns the most spans that a plan can need for what is open in a node. */
static uint32_t count_spans(const struct node *node) {
    const bool runs_several = supervises(node->type) && !node->type->is_reactive_chain;
    if (runs_several && !node->type->traits.steadiness)
        return 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const uint32_t below = count_spans(node->children[i]);
        count = runs_several ? count + below : below > count ? below : count;
    }
    return count + (count == 0 || node->type->is_reactive_chain);
}

/* Places the plan, if the trees need one. It comes first, as a steady turn reads little else. */
static void place_plan(struct layout *layout, uint64_t *end) {
    struct blueprint *blueprint = layout->compiler->blueprint;
    if (!blueprint->polls && !(blueprint->hooks & (1 << BOSK_ON_VISIT | 1 << BOSK_ON_SUSPEND)))
        return;
    uint32_t spans = count_spans(blueprint->nodes) + 1;
    for (uint32_t i = 0; i < blueprint->guard_count; i++)
        spans += blueprint->guards[i].interval != BOSK_NEVER;
    *end = align_up((size_t)*end, _Alignof(struct plan));
    blueprint->plan = (uint32_t)*end;
    *end += sizeof(struct plan) + spans * sizeof(bosk_span);
}

bosk_status bosk_lay_out(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    struct layout layout = {compiler, .alignment = _Alignof(struct tree)};
    uint64_t end = offsetof(struct tree, skip_marks) + (blueprint->node_count + 6) / 8;
    find_slow_ends(compiler);
    place_plan(&layout, &end);
    end = overlay(&layout, blueprint->nodes, end, place_branch);
    end = overlay(&layout, blueprint->nodes, end, place_closing);
    place_keys(&layout, &end);
    place_guards(&layout, &end);
    place_lasting_state(&layout, &end, false);
    end = overlay(&layout, blueprint->nodes, end, place_run_state);
    blueprint->has_node_state = end > blueprint->cells_end;
    if (end > BOSK_MAX_TREE_SIZE)
        return bosk_blame_line(compiler, 0, BOSK_OVER_LIMIT,
                               "each tree would need more than %d bytes of state",
                               BOSK_MAX_TREE_SIZE);
    blueprint->tree_size = (uint32_t)align_up((size_t)end, layout.alignment);
    return index_keys(blueprint) ? BOSK_OK : BOSK_OUT_OF_MEMORY;
}
