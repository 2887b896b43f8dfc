/* Makes the steps. A node is linked once it is known where its results lead, so siblings are linked
 * right to left, and plain flow leaves nothing behind but those links. */
#include "blueprint/flow.h"
#include "compile/compiler.h"

struct linker {
    const struct compiler *compiler;
    bool quiet_passes;    /* The root need not hear when a pass ends, */
    bool quiet_executing; /* nor when a node answers executing. */
    bool failed;          /* Memory ran out, and `spare` stands in for the missing steps. */
    struct step spare;
};

/* What a parent does in place of a hook that it lacks. */

static bosk_answer run_the_child(bosk_context *context) {
    (void)context;
    return BOSK_SUCCESS;
}

static bosk_answer pass_the_result_on(bosk_context *context) {
    return context->call->result;
}

static bosk_answer visit_the_live_child(bosk_context *context) {
    return BOSK_RUN_CHILD(bosk_next_live_child(context, 0));
}

static bosk_answer sleep_with_the_children(bosk_context *context) {
    (void)context;
    return BOSK_SLEEP;
}

static bosk_deciding_hook *const DEFAULT_HOOKS[BOSK_ON_SUSPEND + 1] = {
    [BOSK_ON_EXECUTE] = run_the_child,
    [BOSK_ON_REPORT] = pass_the_result_on,
    [BOSK_ON_VISIT] = visit_the_live_child,
    [BOSK_ON_SUSPEND] = sleep_with_the_children,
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

/* A composite has too many steps to give each a copy of its parameters. */
static bool can_follow(const struct node *node) {
    return !node->bindings && node->type->def.kind != BOSK_COMPOSITE;
}

static struct step *add_step(struct linker *linker, const struct node *node, uint8_t operation) {
    /* The first hook step that a node gets is its `resume`, which no other leads to. */
    bool is_led_to = operation == OP_HOOK && node->resume && can_follow(node);
    size_t params_size = is_led_to ? node->type->def.param_count * sizeof(bosk_value) : 0;
    struct step *step =
        bosk_arena_take(&linker->compiler->blueprint->arena, sizeof *step + params_size);
    if (step) {
        memcpy(params_behind(step), node->params, params_size);
    } else {
        linker->failed = true;
        step = &linker->spare;
    }
    step->sibling = node->facts->steps;
    editable(linker->compiler, node)->facts->steps = step;
    step->node = node;
    step->operation = operation;
    step->branch = node->branch;
    step->inside = node->index;
    step->call.params = node->params;
    step->call.node = node->index;
    step->call.type = node->type->index;
    step->call.child = BOSK_NONE;
    step->call.origin = BOSK_NONE;
    step->call.child_count = node->child_count;
    return step;
}

/* Lets an answer take a shortcut to `target`, where there is one. */
static void lead(const struct linker *linker, struct step *step, bosk_answer answer,
                 const struct step *target) {
    bool pulled = !step->function;

    if (target->operation == OP_END_PASS && linker->quiet_passes)
        step->call.ends_turn[answer] = QUIET_FAILURE + target->call.result;
    else if (target->operation == OP_HOOK && can_follow(target->node) &&
             pulled == !target->function)
        step->call.follow[answer] = &target->call;
}

static struct step *add_hook(struct linker *linker, const struct node *node, uint8_t hook) {
    const struct node_type *type = node->type;
    struct step *step = add_step(linker, node, OP_HOOK);
    step->call.hook = hook;
    step->allowed = allowed_answers(node);
    step->next = node->resume ? node->resume : step;
    step->function =
        has_hook(type, hook) ? bosk_deciding_hook_of(&type->def, hook) : DEFAULT_HOOKS[hook];
    step->shortcut = node->bindings ? NULL : step->function;
    return step;
}

/* Fills in the shortcuts of a hook whose node has no branches to look after. */
static void add_shortcuts(const struct linker *linker, const struct node *node, struct step *step) {
    if (supervises(node->type) || node->guard)
        return;
    bosk_kind kind = node->type->def.kind;
    bool opens_decorator = kind == BOSK_DECORATOR && step->call.hook == BOSK_ON_EXECUTE;
    if (!opens_decorator) {
        lead(linker, step, BOSK_FAILURE, node->after[BOSK_FAILURE]);
        lead(linker, step, BOSK_SUCCESS, node->after[BOSK_SUCCESS]);
    } else if (step->call.starting) { /* Entering the child again must clear its skip marks. */
        lead(linker, step, BOSK_FAILURE, node->refuse);
        lead(linker, step, BOSK_SUCCESS, node->children[0]->entry);
    }
    if (kind == BOSK_ACTION && !node->bindings)
        lead(linker, step, BOSK_DONE, node->after[policy_in(node, node->params)]);
    if (node->fork)
        return;
    step->call.ends_turn[BOSK_REPEAT] = QUIET_SUSPEND;
    if (linker->quiet_executing && (kind != BOSK_DECORATOR || opens_decorator))
        step->call.ends_turn[BOSK_EXECUTING] = QUIET_SUSPEND;
}

static const struct step *add_preparation(struct linker *linker, const struct node *node,
                                          const struct step *next) {
    struct step *prepare = add_step(linker, node, OP_PREPARE);
    prepare->inside = node->parent->index;
    prepare->next = next;
    return prepare;
}

static const struct step *add_start(struct linker *linker, const struct node *node, uint8_t hook) {
    struct step *start = add_hook(linker, node, hook);
    start->call.starting = 1;
    start->inside = node->parent->index;
    add_shortcuts(linker, node, start);
    return node->run_state_size > 0 || displaces(node) ? add_preparation(linker, node, start)
                                                       : start;
}

static bool hears(const struct node_type *type, bosk_answer result) {
    bool all = type->def.kind == BOSK_COMPOSITE || type->def.flags & BOSK_REPORTS_ALL;
    return has_hook(type, BOSK_ON_REPORT) && (result <= BOSK_SUCCESS || all);
}

/* Where a child's result, or with NULL a decorator's own failure, leads. */
static const struct step *add_report(struct linker *linker, const struct node *node,
                                     const struct node *child, bosk_answer result) {
    bool heard = hears(node->type, result);
    bool closes_branch = child && supervises(node->type);
    if (!heard && !closes_branch)
        return result <= BOSK_SUCCESS ? node->after[result] : NULL;
    struct step *step = add_hook(linker, node, BOSK_ON_REPORT);
    step->call.child = child ? child->position : BOSK_NONE;
    step->call.result = (uint8_t)result;
    if (!heard)
        step->function = pass_the_result_on;
    if (closes_branch) {
        step->operation = OP_COLLECT;
        step->branch = child->branch;
        step->shortcut = NULL;
    }
    add_shortcuts(linker, node, step);
    return step;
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
            child->suspended = suspended;
        }
        link_node(linker, child);
    }
}

/* A decorator that could not tell whether its run has started needs no step to start it. */
static bool starts_unseen(const struct node *node) {
    const struct node_type *type = node->type;
    return type->def.kind == BOSK_DECORATOR && node->run_state_size == 0 && !supervises(type) &&
           !has_hook(type, BOSK_ON_EXECUTE) && !has_hook(type, BOSK_ON_NOTIFY) &&
           !has_hook(type, BOSK_ON_RESUME);
}

static void link_hooks(struct linker *linker, struct node *node) {
    bosk_kind kind = node->type->def.kind;
    uint8_t hook = kind == BOSK_ACTION      ? BOSK_ON_STEP
                   : kind == BOSK_CONDITION ? BOSK_ON_TEST
                                            : BOSK_ON_EXECUTE;
    struct step *resume = add_hook(linker, node, hook);
    node->resume = resume;
    add_shortcuts(linker, node, resume);
    if (supervises(node->type))
        node->visit = add_hook(linker, node, BOSK_ON_VISIT);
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
    node->entry = node->bindings ? add_preparation(linker, node, first) : first;
}

static void add_retest(struct linker *linker, struct guard *guard) {
    struct step *retest = add_hook(linker, guard->test, BOSK_ON_TEST);
    retest->operation = OP_RETEST;
    retest->call.starting = 1;
    guard->retest = retest;
}

static void link_node(struct linker *linker, struct node *node) {
    if (node->type->plain.flow == FLOW_HOOKS)
        link_hooks(linker, node);
    else
        link_plain(linker, node);
    if (node->guard && node->guard->node == node)
        add_retest(linker, node->guard);
}

bosk_status bosk_link(struct compiler *compiler) {
    const struct node *root = compiler->blueprint->nodes;
    bool opens_executions = has_hook(root->type, BOSK_ON_EXECUTE);
    struct linker linker = {
        .compiler = compiler,
        .quiet_passes = !opens_executions && !has_hook(root->type, BOSK_ON_REPORT),
        .quiet_executing = !opens_executions && !has_hook(root->type, BOSK_ON_NOTIFY),
    };
    struct node *top = editable(compiler, root->children[0]);
    for (size_t r = 0; r < COUNT_OF(RESULTS); r++) {
        struct step *end = add_step(&linker, root, OP_END_PASS);
        end->call.result = (uint8_t)RESULTS[r];
        top->after[RESULTS[r]] = end;
    }
    link_node(&linker, top);
    compiler->blueprint->entry = top->entry;
    return linker.failed ? BOSK_OUT_OF_MEMORY : BOSK_OK;
}
