/* Turns a deciding hook's answer into the next step. */
#include "vm/answers.h"

#include "blueprint/flow.h"
#include "executor/events.h"
#include "log/log.h"
#include "schedule/clock.h"
#include "schedule/wake.h"
#include "vm/closing.h"
#include "vm/guards.h"
#include "vm/notices.h"
#include "vm/suspend.h"

enum {
    MOST_YIELDS = 16, /* After more yields in one turn, the whole tree waits for the next frame. */
    CHILD_MASK = BOSK_RUN_CHILD(0) - 1
};

/* Climbs with a result until it reaches a step. Only error and skipped ever need to climb. */
const struct step *bosk_route(struct tree *tree, const struct node *node, bosk_answer result) {
    struct flow_point point = {node, result};
    while (!step_at(point)) {
        const bool is_skipped =
            point.result == BOSK_SKIPPED && follows_only_skips(tree, point.node);
        point = bosk_flow_out_of(point.node, point.result, is_skipped);
        if (is_skipped && point.result == ENTERING)
            mark(tree, point.node->index);
    }
    return step_at(point);
}

static const struct step *finish(struct executor *executor, const struct step *step,
                                 bosk_answer result) {
    const struct node *node = step->node;
    if (UNLIKELY(node->has_slow_end || executor->pending & PENDING_UNBOUND))
        return bosk_finish_run(executor, step, result);
    const struct branch *branch = branch_at(executor->tree, node->branch);
    for (uint32_t i = 0; branch->live_children > 0; i++)
        bosk_abort_child(executor, node->children[i]);
    return bosk_route(executor->tree, node, result);
}

static inline const struct step *enter_child(struct executor *executor, const struct node *parent,
                                             uint32_t position, bool contends) {
    struct tree *tree = executor->tree;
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
        bool sleeps = branch->wake > 0 && branch->wake > clock_of(forest_of(executor), tree);
        return sleeps ? child->suspended : branch->position;
    }
    above->live_children++;
    if (tree->flags & (TREE_MARKED | TREE_HAS_VERDICTS))
        bosk_forget(tree, child, false);
    return branch->position = child->entry;
}

static NOINLINE const struct step *yield(struct executor *executor, const struct node *looping,
                                         const struct step *next) {
    struct tree *tree = executor->tree;
    REPORT_FAULT(executor, root_of(tree),
                 "node %u %s reached the step limit in one frame; such a loop yields, and "
                 "carries on in the next",
                 looping->index, QUOTE(name_of(looping)));
    /* This many runs let the other branches have their turn. */
    executor->runs_left = 2 * (int64_t)tree->blueprint->node_count;
    bool yields_too_often = ++executor->yields > MOST_YIELDS;
    if (next->call.hook == BOSK_ON_SUSPEND)
        return yields_too_often ? NULL : next;
    bosk_park(tree, next);
    const struct node *node = next->node;
    if (next->operation == OP_COLLECT)
        node = node->children[next->call.child];
    return yields_too_often ? NULL : bosk_leave_branch(executor, node);
}

/* Bounds a turn by counting the moves that can go back, since plain flow only goes forward. */
const struct step *bosk_count_run(struct executor *executor, const struct node *node,
                                  const struct step *next) {
    return LIKELY(--executor->runs_left >= 0) ? next : yield(executor, node, next);
}

static NOINLINE const struct step *run_child(struct executor *executor, const struct node *node,
                                             bosk_answer answer) {
    return bosk_count_run(
        executor, node,
        enter_child(executor, node, answer & CHILD_MASK, answer >= BOSK_TRY_CHILD(0)));
}

bosk_answer bosk_give_up(bosk_context *context) {
    if (!is_traversing(executor_of(context)) || context->call->child_count > 0)
        return bosk_fault(context, "only a leaf's own deciding hook can give up");
    if (context->call->hook == BOSK_ON_ABORT)
        return bosk_fault(context, "on_abort cannot give up");
    executor_of(context)->pending |= PENDING_HOOK;
    return ANSWER_GIVE_UP;
}

static bool is_in_clean_up(const struct node *node) {
    for (const struct node *fork = node->fork; fork; fork = fork->parent->fork)
        if (fork->position == 1 && fork->parent->type->traits.cleans_up)
            return true;
    return false;
}

static NOINLINE const struct step *give_up(struct executor *executor, const struct node *leaf) {
    if (is_tracing_turn(executor))
        listener_of(executor)->give_up(executor, leaf);
    executor->step = leaf->entry; /* The leaf's run is over, so it hears of no interrupt. */
    bosk_add_exit(executor, leaf, BOSK_FAILURE);
    if (is_in_clean_up(leaf)) { /* No abort cuts a clean-up short, so it goes on from a failure. */
        struct branch *branch = branch_at(executor->tree, leaf->branch);
        *branch = (struct branch){.flags = branch->flags};
        executor->step = leaf->after[BOSK_FAILURE];
        if (is_tracing_turn(executor))
            listener_of(executor)->flow(executor, leaf, BOSK_FAILURE);
    }
    bosk_park(executor->tree, executor->step);
    return bosk_restart(executor, true);
}

static inline bool is_allowed(const struct step *step, bosk_answer answer) {
    if (answer < BOSK_ANSWER_COUNT)
        return step->allowed >> answer & 1;
    return answer - BOSK_RUN_CHILD(0) < step->call.child_count ||
           (answer - BOSK_TRY_CHILD(0) < step->call.child_count &&
            step->allowed & ALLOWS_TRY_CHILD);
}

static NOINLINE bosk_answer reject(struct executor *executor, const struct step *step,
                                   bosk_answer answer) {
    const struct node *node = step->node;
    const char *hook = bosk_hook_name(step->call.hook);
    uint32_t child = answer & CHILD_MASK;
    if (answer < BOSK_ANSWER_COUNT)
        REPORT_FAULT(executor, node, "%s may not answer %s", hook, bosk_answer_name(answer));
    else if (answer > INT32_MAX)
        REPORT_FAULT(executor, node, "%s gave %d, which is not an answer; is it a bosk_status?",
                     hook, (int32_t)answer);
    else if (answer != BOSK_RUN_CHILD(child) && answer != BOSK_TRY_CHILD(child))
        REPORT_FAULT(executor, node, "%s gave %u, which is not an answer", hook, answer);
    else if (child >= node->child_count)
        REPORT_FAULT(executor, node, "%s asked for child %u, but the node has %u", hook, child,
                     node->child_count);
    else
        REPORT_FAULT(executor, node, "%s may try a child only if its type is reactive", hook);
    return BOSK_ERROR;
}

/* Returns whether all the children that a hook has asked to interrupt have closed. */
static bool abort_marked_children(struct executor *executor, const struct node *node) {
    bool have_closed = true;
    clear_pending(executor, PENDING_ABORTS);
    for (uint32_t i = 0; i < node->child_count; i++)
        if (branch_at(executor->tree, node->children[i]->branch)->flags & BRANCH_TO_ABORT)
            have_closed &= bosk_abort_child(executor, node->children[i]);
    return have_closed;
}

static NOINLINE const struct step *act_on(struct executor *executor, const struct step *step,
                                          bosk_answer answer) {
    const struct node *node = step->node;
    if (suspends(step, answer))
        return bosk_suspend(executor, node, answer);

    struct branch *branch = branch_at(executor->tree, node->branch);
    branch->ticket = 0;
    branch->completion = 0;
    if (node->guard)
        bosk_note_verdict(executor, step, answer);
    if (answer >= BOSK_RUN_CHILD(0))
        return run_child(executor, node, answer);
    if (answer == BOSK_EXECUTING)
        return bosk_count_run(executor, node, node->resume);
    if (opens_decorator(step) && answer <= BOSK_SUCCESS)
        return answer == BOSK_SUCCESS ? enter_child(executor, node, 0, false) : node->refuse;
    return finish(executor, step,
                  answer == BOSK_DONE ? policy_in(node, executor->context.params) : answer);
}

static bool ends_run(const struct step *step, bosk_answer answer) {
    return answer <= BOSK_SKIPPED && !(opens_decorator(step) && answer <= BOSK_SUCCESS);
}

/* Acts on a node's own answer, after the interrupts that its hook has asked for. */
static const struct step *act_with_care(struct executor *executor, const struct step *step,
                                        bosk_answer answer) {
    struct tree *tree = executor->tree;
    const struct node *node = step->node;
    if (executor->pending & PENDING_ABORTS && !abort_marked_children(executor, node) &&
        !ends_run(step, answer))
        return bosk_await_children(executor, node, suspends(step, answer));
    if (answer == ANSWER_CLOSE_CHILD) {
        struct branch *branch = branch_at(tree, node->branch);
        branch->ticket = 0;
        branch->completion = 0;
        return bosk_count_run(executor, node, next_call_of(tree, node));
    }
    const bool was_closing = is_closing(tree, node);
    const struct step *next = act_on(executor, step, answer);
    if (was_closing && node->child_count == 0 && suspends(step, answer))
        bosk_rest_closing_action(executor, node);
    /* The tracer hears of a delayed end when the branch has closed. */
    if (is_tracing_turn(executor) &&
        !(ends_run(step, answer) && (was_closing || is_closing(tree, node))))
        listener_of(executor)->answer(executor, step, answer);
    return next;
}

/* Takes an answer that needs more than the common path: one that is not allowed, comes from a
 * retest or a follow-up, or has work pending. */
static NOINLINE const struct step *take_with_care(struct executor *executor,
                                                  const struct step *step, bosk_answer answer) {
    if (is_tracing_turn(executor) && executor->pending & PENDING_UNBOUND)
        listener_of(executor)->no_call(executor);
    if (is_tracing_turn(executor))
        listener_of(executor)->call(executor, step, answer);
    struct follow_up *follow_up = &executor->follow_up;
    if (follow_up->asker) {
        const struct step *further = follow_up->advance(executor, step, &answer);
        executor->context.call = NULL;
        if (further)
            return further;
        step = follow_up->asker;
        follow_up->asker = NULL;
    }
    bool gives_up = answer == ANSWER_GIVE_UP && step->operation <= OP_PREPARE &&
                    step->call.child_count == 0 && step->call.hook != BOSK_ON_ABORT;
    if (!gives_up && !is_allowed(step, answer) &&
        !(answer == ANSWER_CLOSE_CHILD && step->node->visit))
        answer = reject(executor, step, answer);
    const struct step *next = gives_up ? give_up(executor, step->node)
                              : step->operation == OP_RETEST
                                  ? bosk_take_retest(executor, step->node->guard, answer)
                                  : act_with_care(executor, step, answer);
    executor->wake = BOSK_NEVER;
    clear_pending(executor, PENDING_HOOK | PENDING_UNBOUND);
    reuse_scratch(executor);
    return next;
}

const struct step *bosk_take_answer(struct executor *executor, const struct step *step,
                                    bosk_answer answer) {
    executor->context.call = NULL;
    if (UNLIKELY(executor->pending || step->operation >= OP_RETEST))
        return take_with_care(executor, step, answer);
    /* The commonest answers come first. With no call for attention, there is no ticket to drop. */
    const struct node *node = step->node;
    if (answer <= BOSK_SUCCESS && node->ends_by_link)
        return node->after[answer];
    if (answer == BOSK_REPEAT || answer == BOSK_SLEEP)
        return bosk_suspend(executor, node, answer);
    if (UNLIKELY(!is_allowed(step, answer)))
        return take_with_care(executor, step, answer);
    return answer >= BOSK_RUN_CHILD(0) ? run_child(executor, node, answer)
                                       : act_on(executor, step, answer);
}

void bosk_close_pass(struct executor *executor) {
    struct tree *tree = executor->tree;
    bosk_rewind(tree);
    if (tree->passes >= tree->loops && tree->loops != BOSK_FOREVER) {
        tree->state = BOSK_FINISHED;
        bosk_schedule(forest_of(executor), tree);
    }
}
