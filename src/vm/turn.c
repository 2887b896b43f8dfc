/* Gives each due tree its turn. Most turns never leave sprint(): hooks lead straight to other hooks
 * until one suspends or the pass ends. Anything else carries on in bosk_finish_turn(). */
#include "vm/turn.h"

#include "executor/events.h"
#include "schedule/clock.h"
#include "vm/answers.h"
#include "vm/bindings.h"
#include "vm/guards.h"
#include "vm/notices.h"
#include "vm/suspend.h"

/* Calls the step's hook, and then each one that follows by plain flow alone. Returns the last
 * answer, with `*at` at the step that gave it. A pull host does the same with the same table. */
static inline bosk_answer call_hooks(struct executor *executor, const struct step **at,
                                     bosk_deciding_hook *hook) {
    const bosk_call *call = &(*at)->call;
    set_current_call(executor, call);
    for (;;) {
        bosk_answer answer = hook(&executor->context);
        /* Tests cannot be predicted, so the delay from one answer to the next hook sets the pace.
         * Loading both ways ahead and then choosing is quicker than indexing by the answer. */
        const bosk_call *on_failure = call->follow[BOSK_FAILURE];
        const bosk_call *on_success = call->follow[BOSK_SUCCESS];
        LOAD_NOW(on_failure);
        LOAD_NOW(on_success);
        const bosk_call *next = answer ? on_success : on_failure;
        bosk_answer heeded = answer | executor->pending;
        if (heeded > BOSK_SUCCESS)
            next = heeded == BOSK_DONE ? call->follow[BOSK_DONE] : NULL;
        if (!next) {
            *at = step_of(call);
            return answer;
        }
        call = next;
        hook = step_of(call)->shortcut;
        executor->context.call = call;
        executor->context.params = params_behind(step_of(call));
    }
}

/* Counts a pass, and returns whether that was all there is to do. */
static inline bool count_pass(struct tree *tree, bosk_answer result) {
    tree->result = (uint8_t)result;
    tree->trunk.position = tree->blueprint->entry;
    return ++tree->passes < tree->loops && !(tree->flags & (TREE_MARKED | TREE_HAS_VERDICTS));
}

static inline void end_quietly(struct executor *executor, struct tree *tree,
                               const struct step *step, uint32_t how) {
    if (how == QUIET_SUSPEND)
        tree->trunk.position = step->next;
    else if (UNLIKELY(!count_pass(tree, how - QUIET_FAILURE)))
        bosk_close_pass(executor);
}

void bosk_end_quietly(struct executor *executor, const struct step *step, bosk_answer answer) {
    end_quietly(executor, executor->tree, step, step->call.ends_turn[answer]);
}

static void displace(struct executor *executor, const struct node *node) {
    struct tree *tree = executor->tree;
    for (const struct node *child = node->contender; child; child = child->parent->contender) {
        const struct node *parent = child->parent;
        const struct branch *above = branch_at(tree, parent->branch);
        if (!(branch_at(tree, child->branch)->flags & BRANCH_CONTENDS))
            continue;
        for (uint32_t i = 0; above->live_children > 1; i++)
            if (i != child->position)
                bosk_abort_child(executor, parent->children[i]);
    }
}

static const struct step *enter_subtree(struct executor *executor, const struct step *step) {
    bool has_keys = bosk_bind(executor, step->node, NULL);
    if (is_tracing_turn(executor))
        listener_of(executor)->subtree(executor, step->node, has_keys);
    return has_keys ? step->next : bosk_route(executor->tree, step->node, BOSK_ERROR);
}

static const struct step *prepare(struct executor *executor, const struct step *step) {
    const struct node *node = step->node;
    if (node->type->plain.flow == FLOW_SUBTREE)
        return enter_subtree(executor, step);
    memset(state_at(executor->tree, node->run_state), 0, node->run_state_size);
    if (displaces(node))
        displace(executor, node);
    return step->next;
}

static void collect(struct tree *tree, const struct step *step) {
    *branch_at(tree, step->branch) = (struct branch){0};
    branch_at(tree, step->node->branch)->live_children--;
}

/* The host's answer for a node that holds a ticket, or BOSK_REPEAT if the hook is to give one. */
static bosk_answer take_completion(struct executor *executor, struct branch *branch) {
    bosk_answer answer = branch->completion ? branch->completion - 1U : BOSK_REPEAT;
    branch->completion = 0;
    executor->pending |= PENDING_HOOK;
    return answer;
}

static inline bool call_step(struct executor *executor, const struct step *step) {
    const struct node *node = step->node;
    struct branch *branch = branch_at(executor->tree, step->branch);
    bosk_answer answer = BOSK_REPEAT;
    if (UNLIKELY(branch->ticket) && step->operation < OP_RETEST)
        answer = take_completion(executor, branch);
    if (UNLIKELY(node->bindings) && step->operation != OP_FOLLOW_UP) {
        if (!bosk_bind(executor, node, &step->call)) {
            executor->step = bosk_fail_to_bind(executor, step);
            return true;
        }
        if (is_worker(forest_of(executor))) {
            executor->bound_step = *step;
            executor->bound_step.call.params = executor->bound_params;
            step = &executor->bound_step;
        }
    }
    if (answer == BOSK_REPEAT) {
        if (!step->function) {
            set_current_call(executor, &step->call);
            return false;
        }
        answer = call_hooks(executor, &step, step->function);
    }
    executor->step = bosk_take_answer(executor, step, answer);
    return true;
}

bool bosk_call_step(struct executor *executor, const struct step *step) {
    return call_step(executor, step);
}

/* Whether a step is a call of a C hook, with no parameters to work out and no ticket to look at. */
static inline bool is_bare_call(const struct tree *tree, const struct step *step) {
    if (step->shortcut)
        return !branch_at(tree, step->branch)->ticket;
    return step->operation == OP_COLLECT && step->function && !step->node->bindings;
}

/* Takes such steps until something needs looking after. Most of a supervisor's turn is here. */
static void take_bare_calls(struct executor *executor) {
    struct tree *tree = executor->tree;
    const struct step *step = executor->step;
    uint32_t pending;
    do {
        if (!step->shortcut)
            collect(tree, step);
        bosk_answer answer = call_hooks(executor, &step, step->function);
        pending = executor->pending;
        step = executor->step = bosk_take_answer(executor, step, answer);
    } while (step && !(pending | executor->pending) && is_bare_call(tree, step));
}

/* Takes executor->step and sets the next one. Returns false at a pulled hook. */
static bool take_step(struct executor *executor) {
    const struct step *step = executor->step;
    struct tree *tree = executor->tree;
    if (is_bare_call(tree, step)) {
        take_bare_calls(executor);
        return true;
    }
    if (step->operation == OP_PREPARE) {
        executor->step = prepare(executor, step);
        return true;
    }
    if (step->operation == OP_END_PASS) {
        bosk_add_notice(executor, root_of(tree),
                        (struct notice){.hook = BOSK_ON_REPORT, .result = step->call.result});
        count_pass(tree, step->call.result);
        bosk_close_pass(executor);
        executor->step = NULL;
        return true;
    }
    if (step->operation == OP_COLLECT)
        collect(tree, step);
    return call_step(executor, step);
}

/* Does what must come before the next step. Returns false at a pulled hook. */
static NOINLINE bool do_pending(struct executor *executor) {
    struct tree *tree = executor->tree;
    /* A dozing tree is at rest already, and so is a branch that has just suspended. */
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

/* Lets the tracer see each step first. At a breakpoint it halts the turn. */
static bool has_pending(struct executor *executor) {
    if (executor->follow_up.asker)
        return false;
    if (is_tracing_turn(executor) && !is_held_up(executor))
        listener_of(executor)->step(executor);
    return is_held_up(executor);
}

bool bosk_finish_turn(struct executor *executor) {
    for (;;) {
        if (has_notices(executor) && !bosk_give_notices(executor))
            return false;
        if (!executor->step)
            break;
        const bool waits = UNLIKELY(executor->pending) && has_pending(executor);
        if (waits ? !do_pending(executor) : !take_step(executor))
            return false;
    }
    if (is_tracing_turn(executor))
        listener_of(executor)->end_turn(executor);
    clear_pending(executor, PENDING_SLEEP | PENDING_RETESTS);
    return true;
}

static void reset_allowance(struct executor *executor) {
    executor->runs_left =
        forest_of(executor)->def->step_limit + 2 * (int64_t)executor->tree->blueprint->node_count;
    executor->yields = 0;
}

void bosk_begin_turn(struct executor *executor, struct tree *tree) {
    set_current_tree(executor, tree);
    reset_allowance(executor);
    executor->step = tree->trunk.position;
    if (tree->trunk.wake > clock_of(forest_of(executor), tree))
        executor->pending |= PENDING_SLEEP;
    executor->has_dirtied_guard = false;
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

/* Takes the turns of up to 64 neighbours, until one needs more than shortcuts. Returns true if that
 * happened, with the rest of its turn left in the executor. */
static ALWAYS_INLINE bool take_quick_turns(struct executor *executor,
                                           const union table_entry *entries, uint64_t *due) {
    for (uint64_t left = *due; left;) {
        struct tree *tree = entries[lowest_bit(left)].tree;
        left &= left - 1;
        const struct step *step = tree->trunk.position;
        if (UNLIKELY(tree->alerts || !step->shortcut)) {
            *due = left;
            bosk_begin_turn(executor, tree);
            return true;
        }
        set_current_tree(executor, tree);
        bosk_answer answer = call_hooks(executor, &step, step->shortcut);
        if (UNLIKELY((answer | executor->pending) >= BOSK_ANSWER_COUNT ||
                     !step->call.ends_turn[answer])) {
            *due = left;
            reset_allowance(executor);
            executor->step = bosk_take_answer(executor, step, answer);
            return true;
        }
        end_quietly(executor, tree, step, step->call.ends_turn[answer]);
    }
    *due = 0;
    return false;
}

void bosk_take_quick_turns(struct executor *executor, const union table_entry *entries,
                           uint64_t *due) {
    take_quick_turns(executor, entries, due);
}

bool bosk_take_turns(struct executor *executor) {
    bosk_forest *forest = forest_of(executor);
    struct tree_table *table = forest->trees;
    while (table->cursor < table->cursor_end) {
        const struct page_summary *summary = &table->pages.items[table->cursor / PAGE_WORDS];
        struct page *page = summary->page;
        size_t word = table->cursor % PAGE_WORDS;
        if (!summary->any_due) {
            table->cursor += PAGE_WORDS - (uint32_t)word;
        } else if (!page->due[word] ||
                   !take_quick_turns(executor, &page->entries[word * 64], &page->due[word])) {
            if (UNLIKELY(++table->cursor % PAGE_WORDS == 0 && table->pages.count > CACHED_PAGES))
                bosk_prefetch_due(table);
        } else if (!bosk_finish_turn(executor)) {
            return false;
        } else if (executor->pending & PENDING_COMMANDS) {
            return true;
        }
    }
    return true;
}
