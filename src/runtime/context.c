/* What a hook can ask of its context. A forest's own hooks have no tree, and get empty answers. */
#include "base/number.h"
#include "runtime/forest_data.h"

void bosk_identify(const bosk_context *context, bosk_identity *identity) {
    const struct runner *runner = runner_of(context);
    const struct tree *tree = runner->tree;
    *identity = (bosk_identity){
        .forest_name = context->forest->def.name,
        .tree_name = tree ? bosk_tree_name(tree) : "",
        .node_name = tree ? name_of(called_node(runner)) : "",
        .type_name = tree ? called_node(runner)->type->def.name : "",
        .blueprint = tree ? tree->blueprint->handle : 0,
        .board = tree ? board_of(tree) : 0,
        .forest_index = context->forest->def.index,
        .tree_index = tree ? tree->index : BOSK_NONE,
        .node_index = context->call->node,
    };
}

bosk_tree bosk_self(const bosk_context *context) {
    const struct tree *tree = runner_of(context)->tree;
    return tree ? handle_of(&context->forest->roster, tree) : 0;
}

uint32_t bosk_loop_count(const bosk_context *context) {
    const struct runner *runner = runner_of(context);
    if (is_deciding(runner))
        return runner->tree->passes + 1;
    return runner->tree ? runner->notices.items[runner->notices_given - 1].loop_count : 0;
}

void *bosk_type_data(const bosk_context *context) {
    const struct runner *runner = runner_of(context);
    return runner->tree ? bosk_get_type(context->forest, context->call->type)->data : NULL;
}

void *bosk_run_state(const bosk_context *context) {
    const struct runner *runner = runner_of(context);
    /* Outside a run, the memory belongs to other nodes. */
    if (UNLIKELY(context->call->hook >= BOSK_ON_CONSTRUCT) &&
        (context->call->hook < BOSK_ON_SAVE || !bosk_is_open(runner->tree, called_node(runner))))
        return NULL;
    const struct node *node = called_node(runner);
    return node->run_state_size > 0 ? state_at(runner->tree, node->run_state) : NULL;
}

void *bosk_lasting_state(const bosk_context *context) {
    const struct runner *runner = runner_of(context);
    if (!runner->tree || called_node(runner)->type->def.lasting_state_size == 0)
        return NULL;
    return state_at(runner->tree, called_node(runner)->lasting_state);
}

uint64_t bosk_frame(const bosk_context *context) {
    return context->forest->frame;
}

double bosk_random(bosk_context *context) {
    struct tree *tree = runner_of(context)->tree;
    return next_fraction(tree ? &tree->random : &context->forest->seeds);
}

bosk_answer bosk_sleep_until(bosk_context *context, bosk_time moment) {
    struct runner *runner = runner_of(context);
    if (is_traversing(runner) && moment < runner->wake) {
        runner->wake = moment;
        runner->attention = ATTENTION;
    }
    return BOSK_SLEEP;
}

bosk_answer bosk_sleep_for(bosk_context *context, double seconds) {
    return bosk_sleep_until(context, bosk_now(context) + bosk_duration(seconds));
}

bosk_answer bosk_await(bosk_context *context, bosk_ticket *ticket) {
    struct runner *runner = runner_of(context);
    *ticket = (bosk_ticket){.tree = bosk_self(context), .node = context->call->node};
    if (!is_traversing(runner))
        return BOSK_SLEEP;
    struct tree *tree = runner->tree;
    struct branch *branch = branch_at(tree, called_node(runner)->branch);
    while (branch->ticket == 0) /* Twice when the serial wraps. */
        branch->ticket = ++tree->serial;
    ticket->serial = branch->ticket;
    tree->alerts |= branch == &tree->trunk ? ALERT_TICKET : 0;
    runner->attention = ATTENTION;
    return BOSK_SLEEP;
}

/* The branch of the called node's child, if it has one. */
static inline struct branch *child_branch(const struct runner *runner, uint32_t child) {
    if (!is_deciding(runner) || child >= runner->context.call->child_count)
        return NULL;
    const struct node *node = step_of(runner->context.call)->node->children[child];
    return node->fork == node ? branch_at(runner->tree, node->branch) : NULL;
}

uint32_t bosk_live_child_count(const bosk_context *context) {
    const struct runner *runner = runner_of(context);
    if (!is_deciding(runner) || context->call->child_count == 0)
        return 0;
    return branch_at(runner->tree, called_node(runner)->branch)->live_children;
}

static NOINLINE uint32_t next_child(const bosk_context *context, uint32_t from, bool even_asleep) {
    const struct runner *runner = runner_of(context);
    if (!is_deciding(runner))
        return BOSK_NONE;
    const struct node *node = step_of(context->call)->node;
    for (uint32_t child = from; node->visit && child < node->child_count; child++) {
        const struct branch *branch = branch_at(runner->tree, node->children[child]->branch);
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
    /* Mostly it is the first one, and saying so need not wait for any load. */
    const struct branch *first = child_branch(runner_of(context), from);
    return LIKELY(first && first->position && first->wake == 0) ? from
                                                                : next_child(context, from, false);
}

uint32_t bosk_child_is_live(const bosk_context *context, uint32_t child) {
    const struct branch *branch = child_branch(runner_of(context), child);
    return branch && branch->position;
}

void bosk_interrupt_child(bosk_context *context, uint32_t child) {
    struct runner *runner = runner_of(context);
    struct branch *branch = child_branch(runner, child);
    if (branch && branch->position) {
        branch->flags |= BRANCH_DOOMED;
        runner->dooming = true;
        runner->attention = ATTENTION;
    }
}

bosk_answer bosk_fault(bosk_context *context, const char *cause) {
    struct runner *runner = runner_of(context);
    if (runner->tree)
        REPORT_FAULT(runner, called_node(runner), "%s", cause ? cause : "it failed");
    return BOSK_ERROR;
}
