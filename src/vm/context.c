/* What a hook can ask of its context. A forest's own hooks have no tree, and get empty answers. */
#include "base/number.h"
#include "base/platform.h"
#include "schedule/clock.h"
#include "tree/extras.h"
#include "vm/reactive.h"

void bosk_identify(const bosk_context *context, bosk_identity *identity) {
    const struct executor *executor = executor_of(context);
    const struct tree *tree = executor->tree;
    *identity = (bosk_identity){
        .forest_name = context->forest->def->name,
        .tree_name = tree ? name_of_tree(tree) : "",
        .node_name = tree ? name_of(called_node(executor)) : "",
        .type_name = tree ? called_node(executor)->type->def.name : "",
        .blueprint = tree ? tree->blueprint->handle : 0,
        .board = tree ? board_of(tree) : 0,
        .forest_index = context->forest->def->index,
        .tree_index = tree ? tree->index : BOSK_NONE,
        .node_index = context->call->node,
    };
}

uint32_t bosk_loop_count(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    if (is_deciding(executor))
        return executor->tree->passes + 1;
    return executor->tree ? executor->notices.items[executor->notices_given - 1].loop_count : 0;
}

void *bosk_type_data(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    return executor->tree ? bosk_get_type(context->forest, context->call->type)->data : NULL;
}

void *bosk_run_state(const bosk_context *context) {
    const uint32_t offset = bosk_links_of(context->call)->run_state;
    return LIKELY(offset) ? state_at(executor_of(context)->tree, offset) : NULL;
}

void *bosk_lasting_state(const bosk_context *context) {
    const uint32_t offset = bosk_links_of(context->call)->lasting_state;
    return LIKELY(offset) ? state_at(executor_of(context)->tree, offset) : NULL;
}

uint64_t bosk_frame(const bosk_context *context) {
    return context->forest->clock->frame;
}

double bosk_random(bosk_context *context) {
    struct tree *tree = executor_of(context)->tree;
    return next_fraction(tree ? &tree->random : &context->forest->clock->seeds);
}

bosk_answer bosk_sleep_until(bosk_context *context, bosk_time moment) {
    struct executor *executor = executor_of(context);
    if (is_traversing(executor) && moment < executor->wake) {
        executor->wake = moment;
        executor->pending |= PENDING_HOOK;
    }
    return BOSK_SLEEP;
}

bosk_answer bosk_sleep_for(bosk_context *context, double seconds) {
    return bosk_sleep_until(context, bosk_now(context) + bosk_duration(seconds));
}

bosk_answer bosk_await(bosk_context *context, bosk_ticket *ticket) {
    struct executor *executor = executor_of(context);
    *ticket = (bosk_ticket){.tree = bosk_self(context), .node = context->call->node};
    if (!is_traversing(executor))
        return BOSK_SLEEP;
    bosk_show_branches(executor);
    struct tree *tree = executor->tree;
    struct branch *branch = branch_at(tree, called_node(executor)->branch);
    if (branch->ticket == 0)
        branch->ticket = next_serial(context->forest, tree, called_node(executor));
    if (!PEEK(context->forest->clock->has_given_tickets))
        POKE(context->forest->clock->has_given_tickets, true);
    executor->must_ask_again = false;
    ticket->serial = branch->ticket;
    tree->alerts |= branch == &tree->trunk ? ALERT_TICKET : 0;
    executor->pending |= PENDING_HOOK;
    return BOSK_SLEEP;
}

uint32_t bosk_must_ask_again(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    if (!is_deciding(executor) || context->call->starting)
        return 0;
    const struct branch *branch = branch_at(executor->tree, called_node(executor)->branch);
    return branch->ticket && executor->must_ask_again;
}

/* Returns the branch of the called node's child, or NULL if that child heads none. */
static inline struct branch *child_branch(const struct executor *executor, uint32_t child) {
    if (!is_deciding(executor) || child >= executor->context.call->child_count)
        return NULL;
    const struct node *node = called_node(executor)->children[child];
    return node->fork == node ? branch_at(executor->tree, node->branch) : NULL;
}

uint32_t bosk_live_child_count(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    if (!is_deciding(executor) || context->call->child_count == 0)
        return 0;
    return branch_at(executor->tree, called_node(executor)->branch)->live_children;
}

static NOINLINE uint32_t next_child(const bosk_context *context, uint32_t from, bool even_asleep) {
    const struct executor *executor = executor_of(context);
    if (!is_deciding(executor))
        return BOSK_NONE;
    const struct node *node = called_node(executor_of(context));
    for (uint32_t child = from; node->visit && child < node->child_count; child++) {
        const struct branch *branch = branch_at(executor->tree, node->children[child]->branch);
        if (branch->position &&
            (even_asleep || branch->wake == 0 || branch->wake <= bosk_now(context)))
            return child;
    }
    return BOSK_NONE;
}

uint32_t bosk_next_live_child(const bosk_context *context, uint32_t from) {
    return next_child(context, from, true);
}

uint32_t bosk_next_awake_child(const bosk_context *context, uint32_t from) {
    /* The child at `from` is mostly awake, and returning `from` need not wait for any load. */
    const struct branch *first = child_branch(executor_of(context), from);
    return LIKELY(first && first->position && first->wake == 0) ? from
                                                                : next_child(context, from, false);
}

uint32_t bosk_child_is_live(const bosk_context *context, uint32_t child) {
    const struct branch *branch = child_branch(executor_of(context), child);
    return branch && branch->position;
}

void bosk_interrupt_child(bosk_context *context, uint32_t child) {
    struct executor *executor = executor_of(context);
    struct branch *branch = child_branch(executor, child);
    if (branch && branch->position) {
        branch->flags |= BRANCH_TO_ABORT;
        executor->pending |= PENDING_ABORTS;
    }
}

bosk_answer bosk_close_child(bosk_context *context, uint32_t child) {
    struct executor *executor = executor_of(context);
    if (!child_branch(executor, child))
        return bosk_fault(context,
                          "only a supervisor's deciding hook can close one of its children");
    bosk_interrupt_child(context, child);
    executor->pending |= PENDING_HOOK;
    return ANSWER_CLOSE_CHILD;
}

bosk_time bosk_now(const bosk_context *context) {
    const struct tree *tree = executor_of(context)->tree;
    return tree ? clock_of(context->forest, tree) : context->forest->clock->now;
}

/* Work that a service is not just starting, or starts for the first time, has the delta of what is
 * around the service. */
static NOINLINE double delta_of_work(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    const double delta = bosk_delta_of(context->forest, executor->tree);
    for (const struct node *node = called_node(executor); node; node = node->parent) {
        if (!is_service_work(node))
            continue;
        const struct node *service = node->parent;
        const bosk_time waited =
            service->type->traits.time_since_work(state_at(executor->tree, service->lasting_state));
        if (waited >= 0) /* The host's own number is better than a rounded one. */
            return waited == bosk_duration(delta) ? delta : (double)waited / (double)BOSK_SECOND;
    }
    return delta;
}

double bosk_delta(const bosk_context *context) {
    const struct tree *tree = executor_of(context)->tree;
    if (UNLIKELY(!tree))
        return context->forest->clock->delta;
    return UNLIKELY(step_of(context->call)->flags & STEP_IS_SERVICE_WORK)
               ? delta_of_work(context)
               : bosk_delta_of(context->forest, tree);
}
