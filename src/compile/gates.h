/* How guards and cooldowns act together. */
#ifndef BOSK_COMPILE_GATES_H
#define BOSK_COMPILE_GATES_H

#include "compile/compiler.h"

/* What one node has to do with the gates above and below it. */
struct gate_role {
    const struct node *headed; /* The gate whose child can start with this node, or NULL. */
    bool can_be_tested_ahead;  /* No subtree between the two is passed keys on entry. */
    bool is_in_row;            /* No selector is between them either. */
    bool starts_with_gates;    /* The node does nothing before some gate has let it. */
    bool starts_with_armed;    /* The node does nothing before some armed gate has let it. */
    bool holds_armed;          /* The node is an armed gate, or has one below it. */

    bool is_gate;
    bool is_armed;        /* The gate, or an earlier one of its row, aborts lower branches. */
    bool heads_armed_row; /* A later gate of its row is armed. */
    bool is_watched;      /* The gate's verdict bears on some abort of a lower branch. */
    bool starts_cooldown; /* A cooldown above starts only if this gate or one beside it opens. */
    bool needs_verdict;   /* The gate needs a `struct guard`, even if it aborts nothing itself. */
};

static inline uint8_t aborts_of(const struct node *node) {
    return node->type->plain.flow == FLOW_GUARD ? (uint8_t)node->constants[GUARD_ABORT].integer : 0;
}

/* Returns a role for each node, in the compiler's scratch memory, or NULL without memory. */
struct gate_role *bosk_find_gate_roles(struct compiler *compiler);
/* Gives a guard its reach, and its ties to the gates above it, which must have their guards. */
void bosk_join_gate(const struct gate_role *roles, struct guard *guard);
/* Returns the outermost selector that could go back to a gate's branch, or else the gate. */
const struct node *bosk_reach_of(const struct node *gate);

#endif
