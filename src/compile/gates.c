/* Works out how gates, which are guards and cooldowns, act together: see docs/guards.md.
 *
 * A gate's *head* gates are those that its child can start with. One that is reached without a
 * selector in between is in the same *row*. A row that has a guard which aborts lower branches acts
 * as one such guard. */
#include "compile/gates.h"

#include "expr/functions.h"

static bool draws_chance(const struct bosk_expression *expression) {
    for (uint32_t i = 0; expression->drifts && i < expression->count; i++)
        if (expression->code[i].opcode == CODE_CALL &&
            strcmp(expression->code[i].function->name, "random") == 0)
            return true;
    return false;
}

/* A guard that restarts the tree acts alone, as /tg/station's observers do. So does one that only
 * rolls dice on entry, as testing it again would change its odds. */
static bool is_gate(const struct node *node) {
    if (node->type->plain.flow != FLOW_GUARD)
        return node->type->traits.is_cooldown;
    const struct node *test = node->children[0];
    return !node->constants[GUARD_RESTART].boolean &&
           (aborts_of(node) || !test->type->traits.tests_expression ||
            !draws_chance(test->constants->expression));
}

static const struct node *body_of(const struct node *gate) {
    return gate->children[gate->child_count - 1];
}

static bool is_sequence(const struct node *node) {
    const struct node_type *type = node->type;
    return (type->plain.flow == FLOW_CHAIN || type->is_reactive_chain) &&
           type->plain.carries_on == BOSK_SUCCESS;
}

static bool tries_each_child(const struct node *node) {
    return can_go_back(node) || (node->type->is_reactive_chain && !is_sequence(node));
}

/* Returns whether a node can be the first of its parent's children to do anything. */
static bool can_come_first(const struct node *node) {
    const struct node *parent = node->parent;
    return parent->type->plain.flow == FLOW_SUBTREE || tries_each_child(parent) ||
           (is_sequence(parent) && node->position == 0);
}

/* A subtree is given such keys only on entry, so its gates cannot be tested ahead of that. */
static bool is_passed_keys(const struct node *node) {
    return node->type->plain.flow == FLOW_SUBTREE && node->bindings;
}

const struct node *bosk_reach_of(const struct node *gate) {
    const struct node *reach = gate;
    for (const struct node *node = gate; node->parent; node = node->parent) {
        const struct node *parent = node->parent;
        const bool has_rival =
            parent->type->traits.rank_of ? parent->child_count > 1 : node->end < parent->end;
        if (can_go_back(parent) && has_rival)
            reach = parent;
    }
    return reach;
}

/* Passes down to a node what it heads. */
static void inherit(struct gate_role *roles, const struct node *node) {
    const struct node *parent = node->parent;
    const struct gate_role *above = &roles[parent->index];
    struct gate_role *role = &roles[node->index];
    role->is_gate = is_gate(node);
    if (above->is_gate && node == body_of(parent)) {
        role->headed = parent;
        role->can_be_tested_ahead = role->is_in_row = true;
    } else if (above->headed && can_come_first(node)) {
        role->headed = above->headed;
        role->can_be_tested_ahead = above->can_be_tested_ahead && !is_passed_keys(parent);
        role->is_in_row =
            above->is_in_row && role->can_be_tested_ahead && !tries_each_child(parent);
    }
    role->is_armed = role->is_gate && (aborts_of(node) & ABORTS_LOWER ||
                                       (role->is_in_row && roles[role->headed->index].is_armed));
}

/* A host's test that nobody asked to be watched would have to be polled, and may have effects. */
static bool is_free_to_watch(const struct node *gate) {
    const struct node *test = gate->children[0];
    return gate->type->traits.is_cooldown || aborts_of(gate) ||
           (test->type->traits.tests_expression && test->constants->expression->only_reads);
}

/* Sums up for a node what its children have found. */
static void gather(struct gate_role *roles, const struct node *node) {
    struct gate_role *role = &roles[node->index];
    bool is_gated = node->child_count > 0 && can_come_first(node->children[0]);
    bool waits = is_gated && !is_passed_keys(node);
    bool holds_armed = false;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct gate_role *child = &roles[node->children[i]->index];
        holds_armed |= child->holds_armed;
        if (!can_come_first(node->children[i]))
            continue;
        is_gated &= child->starts_with_gates;
        waits &= child->starts_with_armed;
    }
    role->holds_armed = holds_armed || role->is_armed;
    role->starts_with_gates = is_gated || role->is_gate;
    role->starts_with_armed = waits;
    if (!role->is_gate)
        return;
    const bool is_of_armed_row = role->is_armed || role->heads_armed_row;
    if (is_of_armed_row && role->is_in_row)
        roles[role->headed->index].heads_armed_row = true;
    role->is_watched =
        (is_of_armed_row || (holds_armed && is_free_to_watch(node))) && bosk_reach_of(node) != node;
    role->starts_with_armed =
        role->is_armed || (role->is_watched && roles[body_of(node)->index].starts_with_armed);
}

static bool has_gated_body(const struct gate_role *roles, const struct node *gate) {
    return roles[body_of(gate)->index].starts_with_gates;
}

static bool holds_cooldown_back(const struct gate_role *roles, const struct node *gate) {
    return (gate->type->traits.is_cooldown || roles[gate->index].starts_cooldown) &&
           has_gated_body(roles, gate);
}

struct gate_role *bosk_find_gate_roles(struct compiler *compiler) {
    const struct blueprint *blueprint = compiler->blueprint;
    const struct node *nodes = blueprint->nodes;
    struct gate_role *roles =
        bosk_arena_take(&compiler->scratch, blueprint->node_count * sizeof *roles);
    bool has_gates = false;
    for (uint32_t i = 1; roles && i < blueprint->node_count; i++) {
        inherit(roles, &nodes[i]);
        has_gates |= roles[i].is_gate;
    }
    for (uint32_t i = blueprint->node_count; has_gates && --i > 0;)
        gather(roles, &nodes[i]);
    for (uint32_t i = 1; has_gates && i < blueprint->node_count; i++) {
        struct gate_role *role = &roles[i];
        role->starts_cooldown =
            role->is_gate && role->headed && holds_cooldown_back(roles, role->headed);
        role->needs_verdict = role->is_watched || role->starts_cooldown ||
                              (role->is_gate && holds_cooldown_back(roles, &nodes[i]));
    }
    return roles;
}

void bosk_join_gate(const struct gate_role *roles, struct guard *guard) {
    const struct node *node = guard->node;
    const struct gate_role *role = &roles[node->index];
    guard->is_cooldown = node->type->traits.is_cooldown;
    guard->aborts_on_opening = role->is_gate
                                   ? role->is_armed && !roles[guard->body->index].starts_with_armed
                                   : (guard->aborts & ABORTS_LOWER) != 0;
    if (role->is_watched || guard->aborts & ABORTS_LOWER)
        guard->reach = bosk_reach_of(node);
    guard->has_gated_body = role->is_gate && has_gated_body(roles, node);
    guard->held_back = role->starts_cooldown ? role->headed->guard : NULL;
    guard->bears_on_cooldown = guard->is_cooldown || guard->held_back;
    const struct node *outer = role->is_watched ? node->parent : NULL;
    while (outer && !(roles[outer->index].is_watched && contains(body_of(outer), node->index)))
        outer = outer->parent;
    if (!outer)
        return;
    guard->outer = outer->guard;
    guard->is_at_head = role->headed == outer && role->can_be_tested_ahead;
    guard->is_in_row = role->headed == outer && role->is_in_row;
}
