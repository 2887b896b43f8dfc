/* Works out what each node can do, from the leaves up, and so finds the branches that can never run
 * and the guards that could abort nothing. */
#include "compile/check/checker.h"

#include "blueprint/machine.h"
#include "compile/gates.h"

void bosk_warn_of_dead_branch(struct checker *checker, const struct node *child, const char *why) {
    const struct compiler *compiler = checker->compiler;
    if (!line_of(compiler, child)->origin->disabled_type &&
        !line_of(compiler, child->parent)->is_flawed)
        bosk_warn_at(checker, at_node(child), "this branch can never run, because %s", why);
}

static NOINLINE void warn_of_later_children(struct checker *checker, const struct node *blocker) {
    const struct node *chain = blocker->parent;
    const bool ends = checker->abilities[blocker->index] & (CAN_FAIL | CAN_SUCCEED);
    uint32_t position = blocker->position + 1;
    while (position + 1 < chain->child_count &&
           line_of(checker->compiler, chain->children[position])->origin->disabled_type)
        position++;
    const struct line *line = line_of(checker->compiler, blocker);
    const char *known_as = draft_node(line->draft, line->drafted)->known_as;
    struct text why = {0};
    bosk_append(&why, "%s before it never %s",
                QUOTE(known_as && !*blocker->facts->name ? known_as : name_of(blocker)),
                !ends                                           ? "ends"
                : chain->type->plain.carries_on == BOSK_SUCCESS ? "succeeds"
                                                                : "fails");
    bosk_warn_of_dead_branch(checker, chain->children[position], why.bytes);
}

static uint8_t abilities_of_chain(struct checker *checker, const struct node *chain) {
    const uint8_t carries_on = (uint8_t)(1 << chain->type->plain.carries_on);
    uint8_t all = 0;
    for (uint32_t i = 0; i < chain->child_count; i++) {
        const uint8_t child = checker->abilities[chain->children[i]->index];
        all |= child;
        if (child & (carries_on | CAN_SKIP))
            continue;
        if (i + 1 < chain->child_count)
            warn_of_later_children(checker, chain->children[i]);
        return all & (uint8_t) ~(carries_on | CAN_SKIP);
    }
    return all;
}

static uint8_t map_results(uint8_t abilities, const uint8_t gives[2]) {
    return (uint8_t)((abilities & (CAN_SKIP | CAN_SUSPEND)) |
                     (abilities & CAN_FAIL ? 1 << gives[BOSK_FAILURE] : 0) |
                     (abilities & CAN_SUCCEED ? 1 << gives[BOSK_SUCCESS] : 0));
}

/* Returns what a guard's test can do, with success for letting the child run. */
static uint8_t abilities_of_gate(const struct checker *checker, const struct node *guard) {
    const uint8_t inverts = guard->constants[GUARD_INVERT].boolean != 0;
    return map_results(checker->abilities[guard->children[0]->index],
                       (const uint8_t[]){inverts, !inverts});
}

static uint8_t abilities_of_guard(struct checker *checker, const struct node *guard) {
    const uint8_t gate = abilities_of_gate(checker, guard);
    if (gate == CAN_FAIL)
        bosk_warn_of_dead_branch(checker, guard->children[1], "its guard never opens");
    return (gate & (uint8_t)~CAN_SUCCEED) |
           (gate & CAN_SUCCEED ? checker->abilities[guard->children[1]->index] : 0);
}

static uint8_t abilities_of(struct checker *checker, const struct node *node) {
    const struct line *line = line_of(checker->compiler, node);
    const struct plain_flow *plain = &node->type->plain;
    if (line->is_flawed || line->origin->slot)
        return CAN_DO_ANYTHING;
    if (plain->flow == FLOW_CHAIN || node->type->is_reactive_chain)
        return abilities_of_chain(checker, node);
    if (plain->flow == FLOW_MAP || plain->flow == FLOW_SUBTREE)
        return map_results(checker->abilities[node->children[0]->index], plain->gives);
    if (plain->flow == FLOW_CONSTANT)
        return (uint8_t)(1 << plain->gives[0]);
    if (plain->flow == FLOW_GUARD)
        return abilities_of_guard(checker, node);
    if (node->type->traits.cleans_up && checker->abilities[node->children[1]->index] == CAN_SUSPEND)
        bosk_warn_at(checker, at_node(node->children[1]),
                     "this clean-up never ends, so it will always be cut off with a fault");
    if (is_machine(node))
        bosk_check_machine(checker, node);
    uint8_t abilities = checker->abilities[node->index];
    for (uint32_t i = 0; i < node->child_count; i++)
        abilities |= checker->abilities[node->children[i]->index] & CAN_SKIP;
    return abilities;
}

/* Returns why a guard with "abort" could abort nothing, or NULL if it could. */
static const char *why_idle(const struct checker *checker, const struct node *guard) {
    const uint8_t aborts = aborts_of(guard);
    const struct node *body = guard->children[1];
    const bool is_instant =
        body->child_count == 0 && !(checker->abilities[body->index] & CAN_SUSPEND);
    if ((aborts & ABORTS_SELF && !is_instant) ||
        (aborts & ABORTS_LOWER && (checker->compiler->is_part || bosk_reach_of(guard) != guard)))
        return NULL;
    if (aborts == ABORTS_LOWER)
        return "no selector above it has a later child";
    return aborts == ABORTS_SELF
               ? "its child ends at once"
               : "its child ends at once, and no selector above it has a later child";
}

static bool can_abort(const struct checker *checker, const struct node *node) {
    return aborts_of(node) && !line_of(checker->compiler, node)->is_flawed;
}

/* A guard in a subtree is worth having if it can abort in any use of that. */
static void check_guards(struct checker *checker) {
    const struct blueprint *blueprint = checker->compiler->blueprint;
    const struct node *end = blueprint->nodes + blueprint->node_count;
    struct map useful = {0};
    for (const struct node *node = blueprint->nodes; node < end; node++)
        if (can_abort(checker, node) && !why_idle(checker, node) &&
            !bosk_map_put(checker->compiler->environment, &useful, (uintptr_t)node->facts->origin,
                          checker))
            run_out_of_memory(checker);
    for (const struct node *node = blueprint->nodes; node < end; node++)
        if (can_abort(checker, node) && !bosk_map_find(&useful, (uintptr_t)node->facts->origin))
            bosk_warn_at(checker, (struct occurrence){"abort", node->index, BOSK_NONE, BOSK_NONE},
                         "this guard could abort nothing, because %s", why_idle(checker, node));
    bosk_map_free(checker->compiler->environment, &useful);
}

/* Warns of a guard that asks only for a signal, and whose branch begins by taking that. */
static void check_handler(struct checker *checker, const struct node *guard) {
    const struct node *test = guard->children[0];
    const struct node *first = guard->children[1];
    if (test->type->def.param_count == 0 || test->constants->type != BOSK_EXPRESSION ||
        guard->constants[GUARD_INVERT].boolean)
        return;
    const struct bosk_expression *asked = test->constants->expression;
    while (first->type->plain.flow == FLOW_CHAIN && first->child_count > 0)
        first = first->children[0];
    if (asked->count == 1 && asked->code->opcode == CODE_SIGNALLED && first->parent != guard &&
        first->type->def.param_count > 0 && first->type->def.params->flags & BOSK_QUEUED &&
        bosk_slot_of_param(checker, first, 0) == asked->code->slot)
        bosk_warn_at(checker, (struct occurrence){"abort", guard->index, BOSK_NONE, BOSK_NONE},
                     "this guard aborts its own branch as soon as that takes the signal %s; let it "
                     "abort only \"lower\"",
                     QUOTE(asked->code->slot->name));
}

void bosk_check_branches(struct checker *checker) {
    const struct blueprint *blueprint = checker->compiler->blueprint;
    bool has_idle_guard = false;
    for (uint32_t i = blueprint->node_count; i-- > 0;) {
        const struct node *node = &blueprint->nodes[i];
        checker->abilities[i] = abilities_of(checker, node);
        has_idle_guard |= can_abort(checker, node) && why_idle(checker, node);
        if (can_abort(checker, node) && aborts_of(node) & ABORTS_SELF)
            check_handler(checker, node);
    }
    if (has_idle_guard)
        check_guards(checker);
}
