/* Turns a deciding hook's answer into the next step. */
#include "runtime/forest_data.h"

enum {
    MOST_YIELDS = 16, /* In one turn. Then the whole tree waits for the next frame. */
    CHILD_MASK = BOSK_RUN_CHILD(0) - 1
};

void bosk_forget(struct tree *tree, const struct node *node, bool own_mark_too) {
    for (uint32_t bit = node->index - own_mark_too;
         tree->flags & TREE_MARKED && bit < node->end - 1; bit++) {
        bool whole_byte = bit % 8 == 0 && bit + 8 < node->end;
        tree->skip_marks[bit / 8] &= (uint8_t)(whole_byte ? 0 : ~(1 << bit % 8));
        bit += whole_byte ? 7 : 0;
    }
    if (tree->flags & TREE_JUDGED && node->first_observer < node->end_observer)
        memset(state_at(tree, tree->blueprint->observers[node->first_observer].verdict),
               VERDICT_NONE, node->end_observer - node->first_observer);
}

/* Climbs with a result until it reaches a step. Only error and skipped ever need to. */
const struct step *bosk_route(struct tree *tree, const struct node *node, bosk_answer result) {
    for (; !node->after[result]; node = node->parent) {
        const struct plain_flow *parent = &node->parent->type->plain;
        if (result != BOSK_SKIPPED || parent->flow != FLOW_CHAIN)
            continue;
        bool all_skipped = follows_only_skips(tree, node);
        bool last = node->end == node->parent->end;
        if (all_skipped && !last)
            mark(tree, node->end);
        if (!all_skipped || !last)
            return node->after[parent->carries_on];
    }
    return node->after[result];
}

static const struct step *finish(struct runner *runner, const struct node *node,
                                 bosk_answer result) {
    const struct branch *branch = branch_at(runner->tree, node->branch);
    for (uint32_t i = 0; branch->live_children > 0; i++)
        bosk_abort_child(runner, node->children[i]);
    return bosk_route(runner->tree, node, result);
}

static inline const struct step *enter_child(struct runner *runner, const struct node *parent,
                                             uint32_t position, bool contends) {
    struct tree *tree = runner->tree;
    const struct node *child = parent->children[position];
    if (child->fork != child) {
        bosk_forget(tree, child, false);
        return child->entry;
    }
    /* The supervisor is left at rest, so the turn can be cut short anywhere below it. */
    struct branch *above = branch_at(tree, parent->branch);
    struct branch *branch = branch_at(tree, child->branch);
    above->position = parent->visit;
    above->wake = 0;
    branch->flags = contends ? BRANCH_CONTENDS : 0;
    if (branch->position) {
        bool sleeps = branch->wake > 0 && branch->wake > clock_of(forest_of(runner), tree);
        return sleeps ? child->suspended : branch->position;
    }
    above->live_children++;
    if (tree->flags & (TREE_MARKED | TREE_JUDGED))
        bosk_forget(tree, child, false);
    return branch->position = child->entry;
}

static NOINLINE const struct step *yield(struct runner *runner, const struct node *looping,
                                         const struct step *next) {
    struct tree *tree = runner->tree;
    REPORT_FAULT(runner, root_of(tree),
                 "node %u %s reached the step limit in one frame; such a loop yields, and "
                 "carries on in the next",
                 looping->index, QUOTE(name_of(looping)));
    /* Enough for the other branches to have their turn. */
    runner->runs_left = 2 * (int64_t)tree->blueprint->node_count;
    bool out_of_patience = ++runner->yields > MOST_YIELDS;
    if (next->call.hook == BOSK_ON_SUSPEND)
        return out_of_patience ? NULL : next;
    bosk_park(tree, next);
    const struct node *node = next->node;
    if (next->operation == OP_COLLECT)
        node = node->children[next->call.child];
    return out_of_patience ? NULL : bosk_leave_branch(runner, node);
}

/* Plain flow only goes forward, so counting the moves that can go back bounds a turn. */
const struct step *bosk_count_run(struct runner *runner, const struct node *node,
                                  const struct step *next) {
    return LIKELY(--runner->runs_left >= 0) ? next : yield(runner, node, next);
}

static NOINLINE const struct step *run_child(struct runner *runner, const struct node *node,
                                             bosk_answer answer) {
    return bosk_count_run(
        runner, node, enter_child(runner, node, answer & CHILD_MASK, answer >= BOSK_TRY_CHILD(0)));
}

bosk_answer bosk_give_up(bosk_context *context) {
    if (!is_traversing(runner_of(context)) || context->call->child_count > 0)
        return bosk_fault(context, "only a leaf's own deciding hook can give up");
    runner_of(context)->attention = ATTENTION;
    return ANSWER_GIVE_UP;
}

static NOINLINE const struct step *give_up(struct runner *runner, const struct node *leaf) {
    if (runner->tracing)
        bosk_trace_give_up(runner, leaf);
    runner->step = leaf->entry; /* Its run is over, so it hears of no interrupt. */
    bosk_park(runner->tree, runner->step);
    return bosk_restart(runner, true);
}

static inline bool is_allowed(const struct step *step, bosk_answer answer) {
    if (answer < BOSK_ANSWER_COUNT)
        return step->allowed >> answer & 1;
    return answer - BOSK_RUN_CHILD(0) < step->call.child_count ||
           (answer - BOSK_TRY_CHILD(0) < step->call.child_count &&
            step->allowed & ALLOWS_TRY_CHILD);
}

static NOINLINE bosk_answer reject(struct runner *runner, const struct step *step,
                                   bosk_answer answer) {
    const struct node *node = step->node;
    const char *hook = bosk_hook_name(step->call.hook);
    uint32_t child = answer & CHILD_MASK;
    if (answer < BOSK_ANSWER_COUNT)
        REPORT_FAULT(runner, node, "%s may not answer %s", hook, bosk_answer_name(answer));
    else if (answer != BOSK_RUN_CHILD(child) && answer != BOSK_TRY_CHILD(child))
        REPORT_FAULT(runner, node, "%s gave %u, which is not an answer", hook, answer);
    else if (child >= node->child_count)
        REPORT_FAULT(runner, node, "%s asked for child %u, but the node has %u", hook, child,
                     node->child_count);
    else
        REPORT_FAULT(runner, node, "%s may try a child only if its type is reactive", hook);
    return BOSK_ERROR;
}

static void abort_doomed_children(struct runner *runner, const struct node *node) {
    runner->dooming = false;
    for (uint32_t i = 0; i < node->child_count; i++)
        if (branch_at(runner->tree, node->children[i]->branch)->flags & BRANCH_DOOMED)
            bosk_abort_child(runner, node->children[i]);
}

static NOINLINE const struct step *act_on(struct runner *runner, const struct step *step,
                                          bosk_answer answer) {
    const struct node *node = step->node;
    if (suspends(step, answer))
        return bosk_suspend(runner, node, answer);

    struct branch *branch = branch_at(runner->tree, node->branch);
    branch->ticket = 0;
    branch->completion = 0;
    if (node->observer)
        bosk_note_verdict(runner, node->observer, answer);
    if (answer >= BOSK_RUN_CHILD(0))
        return run_child(runner, node, answer);
    if (answer == BOSK_EXECUTING)
        return bosk_count_run(runner, node, node->resume);
    if (opens_decorator(step) && answer <= BOSK_SUCCESS)
        return answer == BOSK_SUCCESS ? enter_child(runner, node, 0, false) : node->refuse;
    return finish(runner, node,
                  answer == BOSK_DONE ? policy_in(node, params_of(runner, node)) : answer);
}

/* For an answer that is not allowed, or whose hook asked for attention. */
static NOINLINE const struct step *take_with_care(struct runner *runner, const struct step *step,
                                                  bosk_answer answer) {
    if (UNLIKELY(runner->tracing))
        bosk_trace_call(runner, step, answer);
    if (runner->search.asker) {
        const struct step *asker = runner->search.asker;
        answer = bosk_advance_search(runner, step, answer);
        if (runner->search.asker)
            return &runner->search.step;
        step = asker;
    }
    bool gives_up =
        answer == ANSWER_GIVE_UP && step->operation == OP_HOOK && step->call.child_count == 0;
    if (!gives_up && !is_allowed(step, answer))
        answer = reject(runner, step, answer);
    if (runner->dooming)
        abort_doomed_children(runner, step->node);
    const struct step *next = gives_up ? give_up(runner, step->node)
                              : step->operation == OP_PROBE
                                  ? bosk_take_probe(runner, step->node->observer, answer)
                                  : act_on(runner, step, answer);
    if (UNLIKELY(runner->tracing) && !gives_up && step->operation != OP_PROBE)
        bosk_trace_answer(runner, step, answer);
    runner->wake = BOSK_NEVER;
    runner->attention = has_commands(forest_of(runner)) ? ATTENTION : 0;
    reuse_scratch(runner);
    return next;
}

const struct step *bosk_take_answer(struct runner *runner, const struct step *step,
                                    bosk_answer answer) {
    runner->context.call = NULL;
    if (UNLIKELY(runner->attention || step->operation >= OP_PROBE))
        return take_with_care(runner, step, answer);
    /* The commonest answers come first. With no call for attention, there is no ticket to drop. */
    const struct node *node = step->node;
    if (answer <= BOSK_SUCCESS && node->child_count == 0 && !node->observer)
        return node->after[answer];
    if (answer == BOSK_REPEAT || answer == BOSK_SLEEP)
        return bosk_suspend(runner, node, answer);
    if (UNLIKELY(!is_allowed(step, answer)))
        return take_with_care(runner, step, answer);
    return answer >= BOSK_RUN_CHILD(0) ? run_child(runner, node, answer)
                                       : act_on(runner, step, answer);
}

const struct step *bosk_fail_to_bind(struct runner *runner, const struct step *step) {
    const struct node *node = step->node;
    if (runner->tracing)
        bosk_trace_no_call(runner);
    const struct step *next = bosk_take_answer(runner, step, BOSK_ERROR);
    /* Its own hook did not give that result, so it hears of the end as an abort. */
    if (!step->call.starting)
        bosk_plan(runner, node, interrupt_notice(BOSK_REASON_ABORT, node->index));
    return next;
}

void bosk_rewind(struct tree *tree) {
    tree->trunk = (struct branch){.position = tree->blueprint->entry};
    bosk_forget(tree, root_of(tree), false);
    tree->flags &= (uint8_t) ~(TREE_MARKED | TREE_JUDGED);
    bosk_end_execution(tree);
}

void bosk_close_pass(struct runner *runner) {
    struct tree *tree = runner->tree;
    bosk_rewind(tree);
    if (tree->passes >= tree->loops && tree->loops != BOSK_FOREVER) {
        tree->state = BOSK_FINISHED;
        bosk_schedule(forest_of(runner), tree);
    }
}
