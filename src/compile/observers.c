/* Works out who is told when a key changes or a signal arrives. */
#include "compile/compiler.h"

/* Attaches one node to the slots that it should hear of. */
struct survey {
    struct compiler *compiler;
    const struct node *watcher;
    bool drifts; /* Something that it reads can change unannounced. */
    bool failed;
};

static void watch_slot(struct survey *survey, struct slot *slot) {
    uint32_t node = survey->watcher->index;
    if (slot->watchers && slot->watchers->node == node)
        return;
    struct watcher *watcher = bosk_arena_take(&survey->compiler->blueprint->arena, sizeof *watcher);
    survey->failed |= !watcher;
    if (!watcher)
        return;
    *watcher = (struct watcher){slot->watchers, node};
    slot->watchers = watcher;
}

static void watch_expression(struct survey *survey, const struct bosk_expression *expression) {
    survey->drifts |= expression->drifts;
    for (uint32_t i = 0; i < expression->count; i++)
        if (expression->code[i].opcode == CODE_LOAD || expression->code[i].opcode == CODE_SIGNALLED)
            watch_slot(survey, expression->code[i].slot);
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
        any |= flags & BOSK_WATCHED && node->written[i].type != BOSK_NULL;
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

static uint8_t aborts_of(const struct node *node) {
    return node->type->plain.flow == FLOW_GUARD ? (uint8_t)node->constants[GUARD_ABORT].integer : 0;
}

static bosk_status check_guard(struct compiler *compiler, const struct node *guard) {
    const struct node_type *test = guard->children[0]->type;
    if (test->def.kind != BOSK_CONDITION || test->plain.flow != FLOW_HOOKS)
        return REFUSE_NODE(
            compiler, guard,
            "a guard's first child must be a condition that tests something, and %s is not; use "
            "\"invert\" to turn a test round, and nest guards to join tests",
            QUOTE(test->def.name));
    const bosk_value *params = guard->constants;
    if (!aborts_of(guard) && (params[GUARD_SIGNAL].type || params[GUARD_POLL].type))
        return REFUSE_NODE(compiler, guard, "\"signal\" and \"poll\" do nothing without \"abort\"");
    if (!aborts_of(guard) && (params[GUARD_ONLY_POLL].boolean || params[GUARD_RETRIGGER].boolean ||
                              params[GUARD_RESTART].boolean))
        return REFUSE_NODE(
            compiler, guard,
            "\"only_poll\", \"retrigger\" and \"restart\" do nothing without \"abort\"");
    return BOSK_OK;
}

static void observe(struct survey *survey, struct node *guard, struct observer *observer) {
    *observer = (struct observer){guard,
                                  guard->children[0],
                                  guard->children[1],
                                  .reach = guard,
                                  .aborts = aborts_of(guard),
                                  .inverted = guard->constants[GUARD_INVERT].boolean};
    guard->observer = editable(survey->compiler, observer->test)->observer = observer;
    for (const struct node *node = guard; observer->aborts & ABORTS_LOWER && node->parent;
         node = node->parent)
        if (is_selector(node->parent) && node->end < node->parent->end)
            observer->reach = node->parent;

    bool is_told = false;
    if (!guard->constants[GUARD_ONLY_POLL].boolean) {
        is_told |= watch_params(survey, guard, false);
        is_told |= watch_params(survey, observer->test, true);
    }
    const bosk_value *poll = &guard->constants[GUARD_POLL];
    if (poll->type != BOSK_NULL)
        observer->interval = bosk_duration(poll->number);
    else
        observer->interval = is_told && !survey->drifts ? BOSK_NEVER : 0;
}

bosk_status bosk_find_observers(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    struct node *nodes = blueprint->nodes;
    for (uint32_t i = 0; i < blueprint->node_count; i++) {
        nodes[i].first_observer = blueprint->observer_count;
        blueprint->observer_count += aborts_of(&nodes[i]) != 0;
    }
    blueprint->observers =
        bosk_arena_take(&blueprint->arena, blueprint->observer_count * sizeof(struct observer));
    if (!blueprint->observers)
        return BOSK_OUT_OF_MEMORY;
    for (struct node *node = nodes; node < nodes + blueprint->node_count; node++) {
        node->end_observer = node->end < blueprint->node_count ? nodes[node->end].first_observer
                                                               : blueprint->observer_count;
        if (node->type->plain.flow == FLOW_GUARD && check_guard(compiler, node) != BOSK_OK)
            return BOSK_BAD_FILE;
        struct survey survey = {compiler, node};
        if (aborts_of(node))
            observe(&survey, node, &blueprint->observers[node->first_observer]);
        else if (node->type->plain.flow == FLOW_HOOKS && node->parent)
            watch_params(&survey, node, false);
        if (survey.failed)
            return BOSK_OUT_OF_MEMORY;
    }
    return BOSK_OK;
}
