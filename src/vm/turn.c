/* The general machinery of a turn, which can take any step. It follows links wherever it can. */
#include "vm/turn.h"

#include "executor/events.h"
#include "schedule/clock.h"
#include "vm/bindings.h"
#include "vm/closing.h"
#include "vm/guards.h"
#include "vm/links.h"
#include "vm/notices.h"
#include "vm/step_functions.h"
#include "vm/suspend.h"

/* Interrupts the child of a reactive node in which a step was about to start an action, because the
 * other children take time to close. Its cooldowns do not start, as their branch has not begun. */
static NOINLINE const struct step *withdraw(struct executor *executor, const struct step *step,
                                            const struct node *child) {
    struct tree *tree = executor->tree;
    for (const struct node *node = step->node->parent; node != child->parent; node = node->parent) {
        if (!node->type->traits.is_cooldown)
            continue;
        *(struct cooldown_run *)state_at(tree, node->run_state) = (struct cooldown_run){0};
        *(bosk_time *)state_at(tree, node->lasting_state) = 0;
    }
    bosk_park(tree, step);
    bosk_abort_child(executor, child);
    return bosk_await_children(executor, child->parent, false);
}

/* Interrupts the branches that a step's node displaces, and returns the next step. */
static const struct step *displace(struct executor *executor, const struct step *step) {
    struct tree *tree = executor->tree;
    const struct node *waiting = NULL;
    for (const struct node *child = step->node->contender; child;
         child = child->parent->contender) {
        const struct node *parent = child->parent;
        const struct branch *above = branch_at(tree, parent->branch);
        if (!(branch_at(tree, child->branch)->flags & BRANCH_CONTENDS) || is_closing(tree, parent))
            continue;
        for (uint32_t i = 0; above->live_children > 1 && i < parent->child_count; i++)
            if (i != child->position && !bosk_abort_child(executor, parent->children[i]))
                waiting = child;
    }
    return waiting ? withdraw(executor, step, waiting) : step->prepared;
}

static const struct step *enter_subtree(struct executor *executor, const struct step *step) {
    bool has_keys = bosk_pass_keys(executor, step->node);
    if (is_tracing_turn(executor))
        listener_of(executor)->subtree(executor, step->node, has_keys);
    return has_keys ? step->prepared : bosk_route(executor->tree, step->node, BOSK_ERROR);
}

static const struct step *prepare(struct executor *executor, const struct step *step) {
    const struct node *node = step->node;
    if (node->type->plain.flow == FLOW_SUBTREE)
        return enter_subtree(executor, step);
    memset(state_at(executor->tree, node->run_state), 0, node->run_state_size);
    return displaces(node) ? displace(executor, step) : step->prepared;
}

static void collect(struct tree *tree, const struct step *step) {
    *branch_at(tree, step->branch) = (struct branch){0};
    branch_at(tree, step->node->branch)->live_children--;
}

/* Takes the host's answer for a node that holds a ticket. Returns BOSK_REPEAT if the hook is to
 * give one. */
static bosk_answer take_completion(struct executor *executor, struct branch *branch) {
    bosk_answer answer = is_completed(branch) ? branch->completion - 1U : BOSK_REPEAT;
    executor->must_ask_again = branch->completion == COMPLETION_ASK_AGAIN;
    branch->completion = 0;
    executor->pending |= PENDING_HOOK;
    return answer;
}

static ALWAYS_INLINE bool call_hook(struct executor *executor, const struct step *step,
                                    bool binds) {
    struct branch *branch = branch_at(executor->tree, step->branch);
    bosk_answer answer = BOSK_REPEAT;
    if (UNLIKELY(branch->ticket) && step->operation < OP_RETEST)
        answer = take_completion(executor, branch);
    if (!binds)
        set_current_call(executor, &step->call);
    else if (bosk_bind(executor, step))
        set_bound_call(executor, step);
    else
        answer = BOSK_ERROR;
    if (answer == BOSK_REPEAT) {
        if (!step->function)
            return false;
        answer = step->function(&executor->context);
    }
    executor->step = bosk_take_answer(executor, step, answer);
    return true;
}

static NOINLINE bool call_with_care(struct executor *executor, const struct step *step) {
    if (step->flags & STEP_CAN_CLOSE && is_closing(executor->tree, step->node) &&
        bosk_take_closing_step(executor, step))
        return true;
    return call_hook(executor, step, step->flags & STEP_BINDS);
}

static ALWAYS_INLINE bool call_step(struct executor *executor, const struct step *step) {
    return step->flags & (STEP_BINDS | STEP_CAN_CLOSE) ? call_with_care(executor, step)
                                                       : call_hook(executor, step, false);
}

bool bosk_call_step(struct executor *executor, const struct step *step) {
    return call_step(executor, step);
}

static const struct step *end_pass(struct executor *executor, bosk_answer result) {
    struct tree *tree = executor->tree;
    if (has_hook(root_of(tree)->type, BOSK_ON_REPORT))
        bosk_add_notice(executor, root_of(tree),
                        (struct notice){.hook = BOSK_ON_REPORT, .result = (uint8_t)result});
    count_pass(tree, result);
    bosk_close_pass(executor);
    return NULL;
}

/* Takes the executor's step by itself, and sets the next one. Returns false at a pulled hook. */
static inline bool take_step(struct executor *executor, const struct step *step) {
    if (LIKELY(step->operation == OP_HOOK))
        return call_step(executor, step);
    switch (step->operation) {
    case OP_PREPARE:
        executor->step = prepare(executor, step);
        return true;
    case OP_END_PASS:
        executor->step = end_pass(executor, step->call.result);
        return true;
    case OP_FORGET:
        bosk_forget(executor->tree, step->node, false);
        executor->step = step->prepared;
        return true;
    case OP_COLLECT:
        collect(executor->tree, step);
        break;
    default:
        break;
    }
    return call_step(executor, step);
}

/* Follows links from the executor's step, and sets the next one. Returns false if links cannot take
 * the step. */
static inline bool take_links(struct executor *executor, const struct step *step) {
    const uint32_t limit = limit_at(executor, step);
    if (step->flags & STEP_IS_PASSED) {
        const struct link link = link_into(step);
        if (link.to->position >= limit)
            return false;
        executor->runs_left -= link.runs;
        step = link.to;
        if (step->c_rank >= limit) {
            catch_branches_up(executor, step);
            return true;
        }
    } else if ((step->c_rank >= limit && step->c_rank >= RANK_DISPLACES) ||
               branch_at(executor->tree, step->branch)->ticket) {
        return false;
    }
    const bosk_answer answer = follow_plain_flow(executor, &step);
    executor->step = follow_links(executor, step, answer, limit);
    return true;
}

/* Does what must come before the next step. Returns false at a pulled hook. */
static NOINLINE bool do_pending(struct executor *executor) {
    struct tree *tree = executor->tree;
    /* A sleeping tree is at rest already, and so is a branch that has just suspended. */
    if (!(executor->pending & PENDING_SLEEP) && executor->step->call.hook != BOSK_ON_SUSPEND)
        bosk_park(tree, executor->step);
    if (executor->pending & PENDING_HALT) {
        tree->alerts |= executor->pending & PENDING_RETESTS ? ALERT_RETEST : 0;
        executor->step = NULL;
        return true;
    }
    if (executor->pending & PENDING_RETESTS)
        return bosk_retest_next(executor);
    clear_pending(executor, PENDING_SLEEP);
    if (tree->trunk.wake > clock_of(forest_of(executor), tree))
        executor->step = bosk_leave_branch(executor, root_of(tree));
    return true;
}

static inline bool is_held_up(const struct executor *executor) {
    return executor->pending & (PENDING_HALT | PENDING_SLEEP | PENDING_RETESTS);
}

/* Returns whether something must come before the next step. The tracer sees the step first, and
 * halts the turn at a breakpoint. */
static bool has_pending(struct executor *executor) {
    if (executor->follow_up.asker)
        return false;
    if (is_tracing_turn(executor) && !is_held_up(executor))
        listener_of(executor)->step(executor);
    return is_held_up(executor);
}

bool bosk_finish_turn(struct executor *executor) {
    for (;;) {
        if (UNLIKELY(executor->pending)) {
            if (has_notices(executor) && !bosk_give_notices(executor))
                return false;
            if (executor->step && has_pending(executor)) {
                if (!do_pending(executor))
                    return false;
                continue;
            }
        }
        const struct step *step = executor->step;
        if (!step)
            break;
        const bool has_links = step->shortcut || step->flags & STEP_IS_PASSED;
        if (!(has_links && !executor->pending && take_links(executor, step)) &&
            !take_step(executor, step))
            return false;
    }
    if (is_tracing_turn(executor))
        listener_of(executor)->end_turn(executor);
    clear_pending(executor, PENDING_HOOK | PENDING_SLEEP | PENDING_RETESTS | PENDING_CLOSING);
    executor->has_dirtied_guard = false;
    executor->limit = BOSK_NO_LIMIT;
    return true;
}

void bosk_begin_turn(struct executor *executor, struct tree *tree) {
    set_current_tree(executor, tree);
    enter_general_turn(executor, 0);
    executor->step = tree->trunk.position;
    if (tree->trunk.wake > clock_of(forest_of(executor), tree))
        executor->pending |= PENDING_SLEEP;
    if (!tree->alerts)
        return;
    bool carries_on = UNLIKELY(is_traced(tree)) && listener_of(executor)->begin_turn(executor);
    if (tree->alerts & ALERT_EXECUTION)
        bosk_add_notice(executor, root_of(tree), (struct notice){.hook = BOSK_ON_EXECUTE});
    tree->alerts &=
        ALERT_RETEST | ALERT_POLL | ALERT_TRACED | (tree->trunk.ticket ? ALERT_TICKET : 0);
    if (tree->alerts & ALERT_POLL && !carries_on)
        bosk_poll_guards(executor);
    if (tree->alerts & ALERT_RETEST)
        request_retests(executor);
}
