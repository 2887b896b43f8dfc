/* Makes a node of each line of the outline. */
#include "compile/gates.h"

static bosk_status adopt_children(struct compiler *compiler, struct node *node) {
    struct blueprint *blueprint = compiler->blueprint;
    const struct node **children =
        bosk_arena_take(&blueprint->arena, node->child_count * sizeof(const struct node *));
    if (!children)
        return BOSK_OUT_OF_MEMORY;
    node->children = children;
    uint32_t index = node->index + 1;
    for (uint32_t position = 0; position < node->child_count; position++) {
        struct node *child = &blueprint->nodes[index];
        children[position] = child;
        child->parent = node;
        child->position = position;
        child->depth = node->depth + 1;
        child->use = node->type->plain.flow == FLOW_SUBTREE ? node : node->use;
        index = compiler->lines.items[index].end;
    }
    return BOSK_OK;
}

static size_t size_so_far(const struct compiler *compiler) {
    size_t entries = (size_t)compiler->mentions.mask + compiler->blueprint->keys.mask;
    return compiler->blueprint->arena.total + compiler->scratch.total +
           entries * sizeof(struct map_entry);
}

static bosk_status check_guard(struct compiler *compiler, const struct node *guard) {
    const struct node_origin *test = compiler->lines.items[guard->index + 1].origin;
    const bosk_value *params = guard->constants;
    if (!is_placeholder(test) &&
        (test->type->def.kind != BOSK_CONDITION || test->type->plain.flow != FLOW_HOOKS))
        return REFUSE_NODE(
            compiler, guard,
            "a guard's first child must be a condition that tests something, and %s is not; use "
            "\"invert\" to turn a test round, and nest guards to join tests",
            QUOTE(test->type->def.name));
    if (aborts_of(guard) || line_of(compiler, guard)->is_flawed)
        return BOSK_OK;
    if (params[GUARD_SIGNAL].type || params[GUARD_POLL].type)
        return REFUSE_NODE(compiler, guard, "\"signal\" and \"poll\" do nothing without \"abort\"");
    if (params[GUARD_ONLY_POLL].boolean || params[GUARD_RETRIGGER].boolean ||
        params[GUARD_RESTART].boolean)
        return REFUSE_NODE(
            compiler, guard,
            "\"only_poll\", \"retrigger\" and \"restart\" do nothing without \"abort\"");
    return BOSK_OK;
}

/* A disabled node has become a `skip`, which `find_best` passes over. */
static bosk_status check_criterion(struct compiler *compiler, const struct node *node) {
    const struct line *line = line_of(compiler, node);
    const bool is_criterion = node->type->traits.criterion != CRITERION_NONE;
    if (is_criterion == node->parent->type->traits.has_criteria || is_placeholder(line->origin) ||
        is_placeholder(line_of(compiler, node->parent)->origin) ||
        strcmp(node->type->def.name, "skip") == 0)
        return BOSK_OK;
    return is_criterion
               ? REFUSE_NODE(compiler, node, "it can only be a child of \"find_best\"")
               : REFUSE_NODE(compiler, node,
                             "a child of \"find_best\" must be \"filter_by\" or \"score_by\"");
}

static bosk_status resolve_node(struct compiler *compiler, uint32_t index) {
    struct blueprint *blueprint = compiler->blueprint;
    const struct line *line = &compiler->lines.items[index];
    struct node *node = &blueprint->nodes[index];
    compiler->line = index;
    node->facts = &compiler->facts[index];
    node->index = index;
    node->end = line->end;
    node->child_count = line->child_count;
    node->facts->origin = line->origin;
    node->type = line->origin->type;
    node->facts->name = line->origin->labels[BOSK_LABEL_NAME];
    node->facts->id = line->origin->labels[BOSK_LABEL_ID];
    node->facts->note = line->origin->labels[BOSK_LABEL_NOTE];
    blueprint->hooks |= node->type->hooks;
    blueprint->pulls |=
        index > 0 && node->type->def.pulled & (((1 << BOSK_ON_NOTIFY) - 1) | 1 << BOSK_ON_ABORT);
    blueprint->has_lasting_state |= node->type->def.lasting_state_size > 0;

    /* A root's parameters see the keys that it declares, but a subtree's do not see its tree's. */
    bosk_status status = adopt_children(compiler, node);
    if (status == BOSK_OK && index == 0)
        status = bosk_open_scope(compiler, node);
    if (status == BOSK_OK)
        status = bosk_resolve_params(compiler, node);
    if (status == BOSK_OK && node->type->plain.flow == FLOW_SUBTREE)
        status = bosk_open_scope(compiler, node);
    if (status == BOSK_OK && node->type->plain.flow == FLOW_GUARD)
        status = bosk_go_on(compiler, check_guard(compiler, node));
    if (status == BOSK_OK && index > 0)
        status = bosk_go_on(compiler, check_criterion(compiler, node));
    if (status == BOSK_OK && size_so_far(compiler) > BOSK_MAX_BLUEPRINT_SIZE + compiler->frame_size)
        return bosk_blame_line(compiler, 0, BOSK_OVER_LIMIT,
                               "with its subtrees, its parameters and keys take more than %d MiB",
                               BOSK_MAX_BLUEPRINT_SIZE >> 20);
    return status;
}

/* Returns the size of the nodes, with the steps and the parameters that they are sure to need. */
static size_t least_size(const struct compiler *compiler) {
    size_t steps = 0;
    size_t values = 0;
    for (uint32_t i = 0; i < compiler->lines.count; i++) {
        const struct line *line = &compiler->lines.items[i];
        const struct node_type *type = line->origin->type;
        values += type->def.param_count * (type->def.kind <= BOSK_CONDITION ? 2U : 1U);
        if (type->plain.flow == FLOW_HOOKS)
            steps += 2 + (supervises(type) ? 5 * (size_t)line->child_count : 0);
    }
    return compiler->lines.count * (sizeof(struct node) + sizeof(struct node_facts)) +
           steps * sizeof(struct step) +
           (values < BOSK_MAX_NODES ? values : BOSK_MAX_NODES) * sizeof(bosk_value);
}

bosk_status bosk_resolve(struct compiler *compiler) {
    struct blueprint *blueprint = compiler->blueprint;
    blueprint->node_count = compiler->lines.count;
    compiler->frame_size = least_size(compiler);
    if (bosk_arena_expect(&blueprint->arena, compiler->frame_size))
        blueprint->nodes =
            bosk_arena_take(&blueprint->arena, blueprint->node_count * sizeof(struct node));
    compiler->facts =
        bosk_arena_take(&blueprint->arena, blueprint->node_count * sizeof *compiler->facts);
    bool has_room = blueprint->nodes && compiler->facts &&
                    bosk_map_prepare(compiler->environment, &blueprint->keys);
    bosk_status status = has_room ? BOSK_OK : BOSK_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < blueprint->node_count && status == BOSK_OK; i++)
        status = resolve_node(compiler, i);
    if (status == BOSK_OK)
        status = bosk_find_named_nodes(compiler);
    /* What was right for a slot's own tree need not suit its overrides. */
    const bool checks_mappings = compiler->top && !compiler->top->skips_checks;
    for (uint32_t i = 0; i < blueprint->node_count && status == BOSK_OK && checks_mappings; i++)
        if (compiler->lines.items[i].callee && !compiler->lines.items[i].origin->slot)
            status = bosk_check_mappings(compiler, &blueprint->nodes[i]);
    return status;
}
