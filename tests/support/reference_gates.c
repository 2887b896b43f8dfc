/* The reference interpreter's answers to which gates act together. They follow from the shape of
 * the tree alone, and are worked out afresh each time. */
#include "support/reference.h"

static bool tries_each_child(const struct node *node) {
    return is_any_selector(node) || node->type == REACTIVE_SELECTOR;
}

static bool is_any_sequence(const struct node *node) {
    return node->type == SEQUENCE || node->type == REACTIVE_SEQUENCE;
}

struct node *gate_headed_by(const struct node *node, bool in_row) {
    struct node *parent = node->parent;
    if (is_gate(parent))
        return parent;
    bool comes_first =
        (is_any_sequence(parent) && node->place == 0) || (tries_each_child(parent) && !in_row);
    return comes_first ? gate_headed_by(parent, in_row) : NULL;
}

static bool always_starts_with(const struct node *node, bool (*suits)(const struct node *gate)) {
    if (is_gate(node))
        return suits(node);
    if (is_any_sequence(node))
        return always_starts_with(node->children[0], suits);
    bool all = tries_each_child(node);
    for (uint32_t i = 0; i < node->child_count; i++)
        all = all && always_starts_with(node->children[i], suits);
    return all;
}

bool starts_with_gates(const struct node *node) {
    return always_starts_with(node, is_gate);
}

static bool is_armed(const struct node *gate) {
    return gate &&
           ((gate->type == GUARD && gate->aborts_lower) || is_armed(gate_headed_by(gate, true)));
}

static bool is_in_armed_row(const struct node *gate) {
    const struct node *next = body_of(gate);
    while (is_any_sequence(next))
        next = next->children[0];
    return is_armed(gate) || (is_gate(next) && is_in_armed_row(next));
}

static bool holds_armed(const struct node *node) {
    bool any = is_gate(node) && is_armed(node);
    for (uint32_t i = 0; i < node->child_count; i++)
        any = any || holds_armed(node->children[i]);
    return any;
}

bool has_rival(const struct node *child) {
    const struct node *parent = child->parent;
    return parent->type == UTILITY
               ? parent->child_count > 1
               : parent->type == SELECTOR && child->place + 1 < parent->child_count;
}

bool is_watched(const struct node *gate) {
    if (!is_gate(gate))
        return false;
    bool is_under_selector = false;
    for (const struct node *node = gate; node->parent; node = node->parent)
        is_under_selector |= has_rival(node);
    bool is_free =
        gate->type == COOLDOWN || gate->aborts_self || gate->children[0]->type == KEY_TEST;
    return is_under_selector && (is_in_armed_row(gate) || (is_free && holds_armed(gate)));
}

struct node *outer_gate(const struct node *gate) {
    struct node *outer = is_watched(gate) ? gate->parent : NULL;
    while (outer && !is_watched(outer))
        outer = outer->parent;
    return outer;
}

static bool has_a_say(const struct node *gate) {
    return is_armed(gate) || (is_watched(gate) && always_starts_with(body_of(gate), has_a_say));
}

bool aborts_on_opening(const struct node *gate) {
    return is_armed(gate) && !always_starts_with(body_of(gate), has_a_say);
}
