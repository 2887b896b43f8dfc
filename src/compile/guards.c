/* Works out who is told when a key changes or a signal arrives. */
#include "base/duration.h"
#include "blueprint/machine.h"
#include "compile/gates.h"

/* Attaches one node to the slots that it should hear of. */
struct survey {
    struct compiler *compiler;
    const struct node *watcher;
    const struct guard *guard; /* The guard that the watcher is, or NULL. */
    bool drifts;               /* Something that the watcher reads can change unannounced. */
    bool sees_expiry;          /* The watcher asks for a signal that expires. */
    bool failed;
};

static void watch_slot(struct survey *survey, struct slot *slot) {
    uint32_t node = survey->watcher->index;
    survey->drifts |= slot->property != NULL;
    if (slot->watchers && slot->watchers->node == node)
        return;
    struct watcher *watcher = bosk_arena_take(&survey->compiler->blueprint->arena, sizeof *watcher);
    survey->failed |= !watcher;
    if (!watcher)
        return;
    *watcher = (struct watcher){slot->watchers, node, survey->guard};
    slot->watchers = watcher;
}

static void watch_expression(struct survey *survey, const struct bosk_expression *expression) {
    survey->drifts |= expression->drifts;
    for (uint32_t i = 0; i < expression->count; i++) {
        const struct instruction *at = &expression->code[i];
        if (at->opcode == CODE_LOAD || at->opcode == CODE_SIGNALLED)
            watch_slot(survey, at->slot);
        survey->sees_expiry |= at->opcode == CODE_SIGNALLED && at->slot->lifetime;
    }
}

/* Watches a node's watched parameters, or all that it reads. Returns whether it has watched ones.
 */
static bool watch_params(struct survey *survey, const struct node *node, bool all) {
    const bosk_type_def *def = &node->type->def;
    bool any = false;
    for (uint32_t i = 0; i < def->param_count; i++) {
        const bosk_value *constant = &node->constants[i];
        uint32_t flags = def->params[i].flags;
        if (!(flags & BOSK_WATCHED) && (!all || flags & BOSK_OUTPUT))
            continue;
        any |= flags & BOSK_WATCHED && node->facts->written[i].type != BOSK_NULL;
        if (constant->type == BOSK_EXPRESSION)
            watch_expression(survey, constant->expression);
        else if (constant->type == BOSK_KEY || constant->type == BOSK_SIGNAL)
            watch_slot(survey, bosk_map_find(&survey->compiler->blueprint->keys, constant->key));
    }
    for (const struct binding *binding = node->bindings; binding; binding = binding->next)
        if (!binding->slot && (all || def->params[binding->param].flags & BOSK_WATCHED))
            watch_expression(survey, binding->expression);
    return any;
}

/* Attaches a guard to what its test reads, and says how often it is polled. */
static void watch_test(struct survey *survey, struct guard *guard) {
    const struct node *guard_node = guard->node;
    const bosk_value *params = guard_node->constants;
    const bool is_guard = !is_transition(guard_node);
    survey->guard = guard;
    bool is_told = false;
    if (!is_guard || !params[GUARD_ONLY_POLL].boolean) {
        is_told |= watch_params(survey, guard_node, false);
        is_told |= watch_params(survey, guard->test, true);
    }
    const bosk_value *poll = &params[is_guard ? GUARD_POLL : TRANSITION_POLL];
    if (poll->type != BOSK_NULL)
        guard->interval = bosk_duration(poll->number);
    else
        guard->interval = is_told && !survey->drifts ? BOSK_NEVER : 0;
    guard->sees_expiry = survey->sees_expiry;
    if (guard->sees_expiry) /* It needs the time of a next poll, though never for an interval. */
        guard->interval = earlier(guard->interval, LONGEST_TIME);
    guard->is_compared = guard->interval == 0 && guard->test->type->traits.tests_expression &&
                         guard->test->constants->expression->comparisons;
    if (guard->interval == BOSK_NEVER && !guard->retriggers &&
        (!is_guard || params[GUARD_SIGNAL].type == BOSK_NULL))
        guard->pure_test = pure_test_of(guard->test);
}

static void describe_guard(struct survey *survey, const struct gate_role *roles, struct node *node,
                           struct guard *guard) {
    *guard = (struct guard){.node = node,
                            .test = node->children[0],
                            .body = node->children[node->child_count - 1],
                            .reach = node,
                            .aborts = aborts_of(node),
                            .interval = BOSK_NEVER};
    node->guard = guard;
    bosk_join_gate(roles, guard);
    const bool reaches_out = guard->reach != node;
    guard->watch_first = reaches_out ? guard->reach->index : guard->body->index;
    guard->watch_end = reaches_out || guard->aborts & ABORTS_SELF ? guard->reach->end : 0;
    if (guard->is_cooldown) {
        guard->interval = reaches_out ? 0 : BOSK_NEVER;
    } else {
        guard->inverted = node->constants[GUARD_INVERT].boolean;
        guard->retriggers = node->constants[GUARD_RETRIGGER].boolean;
        guard->restarts = node->constants[GUARD_RESTART].boolean;
        editable(survey->compiler, guard->test)->guard = guard;
        if (guard->aborts || reaches_out)
            watch_test(survey, guard);
    }
    survey->compiler->blueprint->polls |= guard->interval != BOSK_NEVER;
}

/* A transition's guard keeps watch wherever its machine rests, and is no gate. */
static void describe_transition(struct survey *survey, struct node *node, struct guard *guard) {
    const struct node *machine = node->parent;
    *guard = (struct guard){.node = node,
                            .test = node->children[0],
                            .body = node->children[0],
                            .reach = machine,
                            .watch_first = machine->index,
                            .watch_end = machine->end,
                            .inverted = node->constants[TRANSITION_INVERT].boolean};
    node->guard = editable(survey->compiler, guard->test)->guard = guard;
    watch_test(survey, guard);
    survey->compiler->blueprint->polls |= guard->interval != BOSK_NEVER;
}

static bool keeps_verdict(const struct gate_role *roles, const struct node *node) {
    return aborts_of(node) || (is_transition(node) && node->child_count > 0) ||
           roles[node->index].needs_verdict;
}

static bool polls_instead(const struct node *node) {
    return node->type->traits.polls_instead && node->type->traits.polls_instead(node->constants);
}

bosk_status bosk_find_guards(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    struct node *nodes = blueprint->nodes;
    const struct gate_role *roles = bosk_find_gate_roles(compiler);
    if (!roles)
        return BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        nodes[i].first_guard = blueprint->guard_count;
        blueprint->guard_count += keeps_verdict(roles, &nodes[i]);
    }
    blueprint->guards =
        bosk_arena_take(&blueprint->arena, blueprint->guard_count * sizeof(struct guard));
    if (!blueprint->guards)
        return BOSK_OUT_OF_MEMORY;
    for (struct node *node = nodes; node < nodes + blueprint->node_count; node++) {
        node->end_guard = node->end < blueprint->node_count ? nodes[node->end].first_guard
                                                            : blueprint->guard_count;
        /* A transition's signal wakes its machine. */
        const bool is_for_machine = is_transition(node) && node->child_count == 0;
        struct survey survey = {compiler, is_for_machine ? node->parent : node};
        if (is_transition(node) && !is_for_machine)
            describe_transition(&survey, node, &blueprint->guards[node->first_guard]);
        else if (keeps_verdict(roles, node))
            describe_guard(&survey, roles, node, &blueprint->guards[node->first_guard]);
        else if (node->type->plain.flow == FLOW_HOOKS && node->parent && !polls_instead(node))
            watch_params(&survey, node, false);
        if (survey.failed)
            return BOSK_OUT_OF_MEMORY;
    }
    return BOSK_OK;
}
