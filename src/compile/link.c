/* Makes the steps. A node is linked once it is known where its results lead, so siblings are linked
 * right to left, and plain flow leaves nothing behind but those links. */
#include "blueprint/flow.h"
#include "compile/shortcuts.h"

struct linker {
    const struct compiler *compiler;
    struct silence silence;
    uint32_t service_depth; /* How many services the node that is being linked is the work of. */
    bool failed;            /* Memory ran out, and `spare` stands in for the missing steps. */
    struct step spare;
};

static uint16_t allowed_answers(const struct node *node) {
    const bosk_type_def *def = &node->type->def;
    uint16_t allowed = (1 << BOSK_ANSWER_COUNT) - 1;
    if (def->kind != BOSK_ACTION)
        allowed &= (uint16_t) ~(1 << BOSK_DONE);
    if (def->flags & BOSK_REACTIVE)
        allowed |= ALLOWS_TRY_CHILD;
    return allowed;
}

/* `param_count` says how many parameters are to be copied behind the step. */
static struct step *add_step(struct linker *linker, const struct node *node, uint8_t operation,
                             uint32_t param_count) {
    const size_t params_size = param_count * sizeof(bosk_value);
    struct step *step =
        bosk_arena_take(&linker->compiler->blueprint->arena, sizeof *step + params_size);
    if (step) {
        memcpy(params_behind(step), node->constants, params_size);
    } else {
        linker->failed = true;
        step = &linker->spare;
    }
    step->sibling = node->facts->steps;
    node->facts->steps = step;
    step->node = node;
    step->fork = node->fork;
    step->operation = operation;
    step->branch = node->branch;
    step->inside = node->index;
    step->call.params = node->constants;
    step->call.node = node->index;
    step->call.type = node->type->index;
    step->call.child = BOSK_NONE;
    step->call.origin = BOSK_NONE;
    step->call.child_count = node->child_count;
    for (bosk_answer answer = BOSK_FAILURE; answer <= BOSK_DONE; answer++)
        step->links.next[answer] = &bosk_dead_ends[answer].call;
    step->links.run_state = node->run_state;
    step->links.lasting_state = node->lasting_state;
    step->links.rank = step->c_rank = RANK_BLOCKED;
    step->position = position_of(node);
    return step;
}

/* Whether a call has to work out any parameter. Some are only for the call that starts a run. */
static bool binds(const struct node *node, bool is_starting) {
    for (const struct binding *binding = node->bindings; binding; binding = binding->next)
        if (is_starting || !(node->type->def.params[binding->param].flags & BOSK_AT_START))
            return true;
    return false;
}

static struct step *add_call(struct linker *linker, const struct node *node, uint8_t operation,
                             uint8_t hook, bool is_starting) {
    const struct compile_target *target = &linker->compiler->target;
    const struct node_type *type = node->type;
    /* The first step that a node gets is its `resume`, which no other follows on to. */
    const bool is_led_to = node->resume && operation != OP_RETEST && can_be_followed(node);
    struct step *step = add_step(linker, node, operation, is_led_to ? type->def.param_count : 0);
    step->call.hook = hook;
    step->call.starting = is_starting;
    step->allowed = allowed_answers(node);
    step->resume = node->resume ? node->resume : step;
    step->function = has_hook(type, hook) ? bosk_deciding_hook_of(&type->def, hook)
                                          : target->functions->defaults[hook];
    step->flags =
        (has_hook(type, hook) ? STEP_HAS_OWN_HOOK : 0) | (step->function ? 0 : STEP_IS_PULLED) |
        (binds(node, is_starting) ? STEP_BINDS : 0) |
        (linker->service_depth > 0 ? STEP_IS_SERVICE_WORK : 0) |
        (node->can_delay && (supervises(type) || hook == BOSK_ON_ABORT) ? STEP_CAN_CLOSE : 0);
    if (step->flags & STEP_BINDS)
        step->call.params = target->bound_params;
    return step;
}

static struct step *add_hook(struct linker *linker, const struct node *node, uint8_t hook) {
    return add_call(linker, node, OP_HOOK, hook, false);
}

static const struct step *add_links(const struct linker *linker, struct step *step) {
    if (!linker->failed)
        bosk_add_links(linker->compiler, linker->silence, step);
    return step;
}

static const struct step *add_start(struct linker *linker, const struct node *node, uint8_t hook) {
    struct step *start = add_call(linker, node, OP_HOOK, hook, true);
    start->inside = node->parent->index;
    add_links(linker, start);
    if (node->run_state_size == 0 && !displaces(node))
        return start;
    /* A link prepares and calls in one go, so the preparation has the call too. */
    struct step *prepare = add_call(linker, node, OP_PREPARE, hook, true);
    prepare->inside = node->parent->index;
    prepare->prepared = start;
    if (node->is_linked_chain && !linker->failed)
        bosk_pass_step(prepare, node->children[0]->arrival);
    return add_links(linker, prepare);
}

/* Gives a child of a linked chain the link that enters it. */
static void add_arrival(struct linker *linker, struct node *child) {
    child->arrival = link_into(child->entry);
    if (child->first_guard < child->end_guard) {
        struct step *forget = add_step(linker, child, OP_FORGET, 0);
        forget->prepared = child->entry;
        child->arrival = (struct link){add_links(linker, forget)};
    }
    child->arrival.runs++;
}

/* Where a linked chain goes on after a child's failure or success. */
static struct link link_after(const struct node *child, bosk_answer result) {
    const struct flow_point next = bosk_flow_along_chain(child, result, false);
    return next.result == ENTERING ? next.node->arrival : link_into(step_at(next));
}

static bool hears(const struct node_type *type, bosk_answer result) {
    bool all = type->def.kind == BOSK_COMPOSITE || type->def.flags & BOSK_REPORTS_ALL;
    return has_hook(type, BOSK_ON_REPORT) && (result <= BOSK_SUCCESS || all);
}

/* Where a child's result, or with NULL a decorator's own failure, leads. */
static const struct step *add_report(struct linker *linker, const struct node *node,
                                     const struct node *child, bosk_answer result) {
    const bool heard = hears(node->type, result);
    const bool closes_branch = child && supervises(node->type);
    if (!heard && !closes_branch && !has_hook(node->type, BOSK_ON_EXIT))
        return result <= BOSK_SUCCESS ? node->after[result] : NULL;
    struct step *step = add_hook(linker, node, BOSK_ON_REPORT);
    step->call.child = child ? child->position : BOSK_NONE;
    step->call.result = (uint8_t)result;
    step->position = 2 * (child ? child : node)->end;
    if (!heard) {
        step->function = linker->compiler->target.functions->defaults[BOSK_ON_REPORT];
        step->flags &= STEP_BINDS | STEP_CAN_CLOSE;
    }
    if (closes_branch) {
        step->operation = OP_COLLECT;
        step->fork = child;
        step->branch = child->branch;
    }
    if (node->is_linked_chain && child && result <= BOSK_SUCCESS && !linker->failed)
        bosk_pass_step(step, link_after(child, result));
    return add_links(linker, step);
}

static void link_node(struct linker *linker, struct node *node);

static const bosk_answer RESULTS[] = {BOSK_FAILURE, BOSK_SUCCESS, BOSK_ERROR, BOSK_SKIPPED};

static void link_children(struct linker *linker, const struct node *node) {
    for (uint32_t i = node->child_count; i-- > 0;) {
        struct node *child = editable(linker->compiler, node->children[i]);
        for (size_t r = 0; r < COUNT_OF(RESULTS); r++)
            child->after[RESULTS[r]] = add_report(linker, node, child, RESULTS[r]);
        if (supervises(node->type)) {
            struct step *suspended = add_hook(linker, node, BOSK_ON_SUSPEND);
            suspended->call.child = i;
            suspended->position = 2 * child->end;
            child->suspended = suspended;
        }
        link_node(linker, child);
        if (node->is_linked_chain)
            add_arrival(linker, child);
    }
    for (uint32_t i = 0; node->is_linked_chain && !linker->failed && i < node->child_count; i++)
        bosk_add_route(editable(linker->compiler, node->children[i]));
}

/* A decorator that could not tell whether its run has started needs no step to start it. */
static bool starts_unseen(const struct node *node) {
    const struct node_type *type = node->type;
    return type->def.kind == BOSK_DECORATOR && node->run_state_size == 0 && !supervises(type) &&
           !has_hook(type, BOSK_ON_EXECUTE) && !(type->hooks & ENDING_HOOKS) &&
           !has_hook(type, BOSK_ON_RESUME);
}

static const struct step *add_visit(struct linker *linker, const struct node *node) {
    struct step *visit = add_hook(linker, node, BOSK_ON_VISIT);
    if (node->is_linked_chain || (node->type->traits.steadiness && !(visit->flags & STEP_BINDS)))
        visit->flags |= STEP_CAN_BE_PLANNED;
    return visit;
}

/* No link leads to or from on_abort. */
static void add_aborting(struct linker *linker, struct node *node) {
    struct step *first = add_hook(linker, node, BOSK_ON_ABORT);
    first->call.starting = true;
    node->facts->aborting[false] = first;
    node->facts->aborting[true] = add_hook(linker, node, BOSK_ON_ABORT);
}

static void link_hooks(struct linker *linker, struct node *node) {
    bosk_kind kind = node->type->def.kind;
    uint8_t hook = kind == BOSK_ACTION      ? BOSK_ON_STEP
                   : kind == BOSK_CONDITION ? BOSK_ON_TEST
                                            : BOSK_ON_EXECUTE;
    struct step *resume = add_hook(linker, node, hook);
    node->resume = resume;
    add_links(linker, resume);
    if (supervises(node->type))
        node->visit = add_visit(linker, node);
    if (has_hook(node->type, BOSK_ON_ABORT))
        add_aborting(linker, node);
    if (kind == BOSK_DECORATOR)
        node->refuse = add_report(linker, node, NULL, BOSK_FAILURE);
    link_children(linker, node);
    node->entry = starts_unseen(node) ? node->children[0]->entry : add_start(linker, node, hook);
}

static void link_plain(struct linker *linker, struct node *node) {
    for (uint32_t i = node->child_count; i-- > 0;) {
        struct node *child = editable(linker->compiler, node->children[i]);
        for (bosk_answer result = BOSK_FAILURE; result <= BOSK_SUCCESS; result++)
            child->after[result] = step_at(bosk_flow_out_of(child, result, false));
        link_node(linker, child);
    }
    const struct step *first = step_at(bosk_flow_into(node));
    node->entry = first;
    if (!node->bindings)
        return;
    struct step *pass_keys = add_step(linker, node, OP_PREPARE, 0);
    pass_keys->inside = node->parent->index;
    pass_keys->prepared = first;
    node->entry = pass_keys;
}

/* A cooldown's retest calls the default on_test, which needs no parameter and keeps the run. */
static const struct step *add_retest(struct linker *linker, const struct guard *guard) {
    if (!guard->is_cooldown)
        return add_links(linker, add_call(linker, guard->test, OP_RETEST, BOSK_ON_TEST, true));
    struct step *retest = add_call(linker, guard->node, OP_RETEST, BOSK_ON_TEST, true);
    retest->flags = 0;
    retest->call.params = guard->node->constants;
    return retest;
}

static void link_node(struct linker *linker, struct node *node) {
    linker->service_depth += is_service_work(node);
    if (node->type->plain.flow == FLOW_HOOKS)
        link_hooks(linker, node);
    else
        link_plain(linker, node);
    if (node->guard && node->guard->node == node)
        node->guard->retest = add_retest(linker, node->guard);
    linker->service_depth -= is_service_work(node);
    if (node->type->def.kind == BOSK_CONDITION && node->resume)
        node->has_unlinked_test = node->entry->links.rank >= RANK_BLOCKED || node->has_slow_end;
    editable(linker->compiler, node->parent)->has_unlinked_test |= node->has_unlinked_test;
}

bosk_status bosk_link(struct compiler *compiler) {
    const struct node *root = compiler->blueprint->nodes;
    bool opens_executions = has_hook(root->type, BOSK_ON_EXECUTE);
    struct linker linker = {
        .compiler = compiler,
        .silence.passes = !opens_executions && !has_hook(root->type, BOSK_ON_REPORT),
        .silence.executing = !opens_executions && !has_hook(root->type, BOSK_ON_NOTIFY),
    };
    struct node *top = editable(compiler, root->children[0]);
    for (size_t r = 0; r < COUNT_OF(RESULTS); r++) {
        struct step *end = add_step(&linker, root, OP_END_PASS, 0);
        end->position = 2 * root->end;
        end->call.result = (uint8_t)RESULTS[r];
        top->after[RESULTS[r]] = end;
    }
    link_node(&linker, top);
    compiler->blueprint->entry = top->entry;
    return linker.failed ? BOSK_OUT_OF_MEMORY : BOSK_OK;
}
