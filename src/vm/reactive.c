/* The reactive sequence and selector, with the upkeep of their branches when links pass them. */
#include "vm/reactive.h"

static const bosk_param_def CHAIN_PARAMS[] = {
    [CHAIN_INTERRUPT] = {"interrupt",
                         "When the running child is interrupted: before an action starts in an "
                         "earlier child, or only after an earlier child has suspended or decided.",
                         "before|after", BOSK_CHOICE},
};

static void describe_chain(bosk_state *state) {
    struct chain *chain = state->data;
    bosk_field(state, BOSK_FIELD_BOOL, &chain->any_ran);
}

static bosk_answer run(const bosk_context *context, uint32_t child) {
    const bool is_early = context->params[CHAIN_INTERRUPT].integer == INTERRUPT_BEFORE;
    return is_early ? BOSK_TRY_CHILD(child) : BOSK_RUN_CHILD(child);
}

static bosk_answer begin(bosk_context *context) {
    struct chain *chain = bosk_run_state(context);
    chain->any_ran = false;
    return run(context, 0);
}

/* Starts a chain again, and sets the limit of links to its live child. Links can stop at only one
 * live child, which is all that a chain has unless its last turn was cut short. */
static bosk_answer visit(bosk_context *context) {
    struct executor *executor = executor_of(context);
    const struct node *node = called_node(executor);
    const bool has_limit = executor->limit > position_of(node) && executor->limit != BOSK_NO_LIMIT;
    if (has_limit || bosk_live_child_count(context) != 1)
        executor->limit = 0;
    else if (executor->limit != 0)
        executor->limit = position_of(live_child_from(executor->tree, node, 0));
    return begin(context);
}

static bosk_answer report(bosk_context *context, bosk_answer carries_on) {
    const bosk_call *call = context->call;
    if (call->result != carries_on && call->result != BOSK_SKIPPED)
        return call->result;
    struct chain *chain = bosk_run_state(context);
    chain->any_ran |= call->result != BOSK_SKIPPED;
    if (call->child + 1 < call->child_count)
        return run(context, call->child + 1);
    return chain->any_ran ? carries_on : BOSK_SKIPPED;
}

static bosk_answer report_in_sequence(bosk_context *context) {
    return report(context, BOSK_SUCCESS);
}

static bosk_answer report_in_selector(bosk_context *context) {
    return report(context, BOSK_FAILURE);
}

/* Returns whether a chain can sleep with this child. Only the first has nothing before it to run
 * again. */
static bool sleeps_with(uint32_t child) {
    return child == 0;
}

static bosk_answer keep_only_this_child(bosk_context *context) {
    const uint32_t kept = context->call->child;
    if (bosk_live_child_count(context) > 1)
        for (uint32_t other = kept + 1; other < context->call->child_count; other++)
            bosk_interrupt_child(context, other);
    return sleeps_with(kept) ? BOSK_SLEEP : BOSK_REPEAT;
}

static bosk_status add_chain(struct registry *registry, const char *name, const char *description,
                             uint8_t carries_on) {
    const bosk_type_def def = {
        name,
        description,
        CHAIN_PARAMS,
        COUNT_OF(CHAIN_PARAMS),
        BOSK_COMPOSITE,
        BOSK_REACTIVE | BOSK_EDITABLE | BOSK_THREAD_SAFE,
        .run_state_size = sizeof(struct chain),
        .describe_run = describe_chain,
        .on_execute = begin,
        .on_report = carries_on == BOSK_SUCCESS ? report_in_sequence : report_in_selector,
        .on_visit = visit,
        .on_suspend = keep_only_this_child,
    };
    const bosk_status status =
        bosk_add_type(registry, &def, &(struct plain_flow){FLOW_HOOKS, carries_on});
    if (status == BOSK_OK)
        registry->types.items[registry->types.count - 1]->is_reactive_chain = true;
    return status;
}

bosk_status bosk_add_reactive_types(struct registry *registry) {
    const bosk_status status =
        add_chain(registry, "reactive_sequence",
                  "A sequence that runs its earlier children again in every frame.", BOSK_SUCCESS);
    if (status != BOSK_OK)
        return status;
    return add_chain(registry, "reactive_selector",
                     "A selector that tries its earlier children again in every frame.",
                     BOSK_FAILURE);
}

static struct chain *chain_above(const struct tree *tree, const struct node *child) {
    return state_at(tree, child->parent->run_state);
}

static void close_branches(struct tree *tree, const struct node *fork, uint32_t target) {
    for (; fork && !contains(fork, target); fork = fork->parent->fork) {
        struct branch *branch = branch_at(tree, fork->branch);
        if (!branch->position)
            continue;
        *branch = (struct branch){0};
        branch_at(tree, fork->parent->branch)->live_children--;
        /* The state of a chain that has been left may already be another node's. */
        if (contains(fork->parent, target))
            chain_above(tree, fork)->any_ran = true;
    }
}

void bosk_move_branches(struct executor *executor, const struct step *to) {
    struct tree *tree = executor->tree;
    if (executor->step)
        close_branches(tree, executor->step->fork, to->fork ? to->fork->index : 0);
    const struct step *position = to->fork ? to->fork->entry : NULL;
    const struct node *fork = to->fork;
    if (!fork || branch_at(tree, fork->branch)->position)
        return;
    for (;; fork = fork->parent->fork) {
        const struct node *chain = fork->parent;
        struct branch *branch = branch_at(tree, fork->branch);
        struct branch *above = branch_at(tree, chain->branch);
        branch->position = position;
        branch->flags = fork->branch_flags;
        chain_above(tree, fork)->any_ran = fork->position > 0;
        above->live_children++;
        position = chain->visit;
        if (!above->position)
            continue;
        above->position = position;
        above->wake = 0;
        /* A plan was running the chain's earlier children. */
        if (above->live_children > 1 && executor->limit == BOSK_NO_LIMIT)
            executor->limit = position_of(live_child_from(tree, chain, fork->position + 1));
        return;
    }
}

void bosk_show_branches(struct executor *executor) {
    if (!is_traversing(executor))
        return;
    const struct step *step = step_of(executor->context.call);
    if (!supervises(step->node->type) && executor->tree->blueprint->plan) {
        catch_branches_up(executor, step);
        executor->pending |= PENDING_HOOK;
    }
}

const struct node *bosk_suspend_chains(struct tree *tree, const struct node *fork) {
    for (; fork && fork->parent->is_linked_chain; fork = fork->parent->fork) {
        struct branch *above = branch_at(tree, fork->parent->branch);
        if (above->live_children > 1)
            break;
        above->wake = sleeps_with(fork->position) ? branch_at(tree, fork->branch)->wake : 0;
    }
    return fork;
}
