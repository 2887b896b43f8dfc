/* Gives each due tree its turn. Most turns never leave sprint(): hooks lead straight to other hooks
 * until one suspends or the pass ends. Anything else carries on in bosk_finish_turn(). */
#include "runtime/forest_data.h"

/* Calls the step's hook, and then each one that follows by plain flow alone. Returns the last
 * answer, with `*at` at the step that gave it. A pull host does the same with the same table. */
static inline bosk_answer call_hooks(struct runner *runner, const struct step **at,
                                     bosk_deciding_hook *hook) {
    const bosk_call *call = &(*at)->call;
    aim(runner, call);
    for (;;) {
        bosk_answer answer = hook(&runner->context);
        /* Tests cannot be predicted, so the delay from one answer to the next hook sets the pace.
         * Loading both ways ahead and then choosing is quicker than indexing by the answer. */
        const bosk_call *on_failure = call->follow[BOSK_FAILURE];
        const bosk_call *on_success = call->follow[BOSK_SUCCESS];
        LOAD_NOW(on_failure);
        LOAD_NOW(on_success);
        const bosk_call *next = answer ? on_success : on_failure;
        bosk_answer heeded = answer | runner->attention;
        if (heeded > BOSK_SUCCESS)
            next = heeded == BOSK_DONE ? call->follow[BOSK_DONE] : NULL;
        if (!next) {
            *at = step_of(call);
            return answer;
        }
        call = next;
        hook = step_of(call)->shortcut;
        runner->context.call = call;
        runner->context.params = params_behind(step_of(call));
    }
}

/* Counts a pass, and returns whether that was all there is to do. */
static inline bool count_pass(struct tree *tree, bosk_answer result) {
    tree->result = (uint8_t)result;
    tree->trunk.position = tree->blueprint->entry;
    return ++tree->passes < tree->loops && !(tree->flags & (TREE_MARKED | TREE_JUDGED));
}

static inline void end_quietly(struct runner *runner, struct tree *tree, const struct step *step,
                               uint32_t how) {
    if (how == QUIET_SUSPEND)
        tree->trunk.position = step->next;
    else if (UNLIKELY(!count_pass(tree, how - QUIET_FAILURE)))
        bosk_close_pass(runner);
}

void bosk_end_quietly(struct runner *runner, const struct step *step, bosk_answer answer) {
    end_quietly(runner, runner->tree, step, step->call.ends_turn[answer]);
}

static void displace(struct runner *runner, const struct node *node) {
    struct tree *tree = runner->tree;
    for (const struct node *child = node->contender; child; child = child->parent->contender) {
        const struct node *parent = child->parent;
        const struct branch *above = branch_at(tree, parent->branch);
        if (!(branch_at(tree, child->branch)->flags & BRANCH_CONTENDS))
            continue;
        for (uint32_t i = 0; above->live_children > 1; i++)
            if (i != child->position)
                bosk_abort_child(runner, parent->children[i]);
    }
}

static const struct step *enter_subtree(struct runner *runner, const struct step *step) {
    bool has_keys = bosk_bind(runner, step->node, NULL);
    if (UNLIKELY(runner->tracing))
        bosk_trace_subtree(runner, step->node, has_keys);
    return has_keys ? step->next : bosk_route(runner->tree, step->node, BOSK_ERROR);
}

static const struct step *prepare(struct runner *runner, const struct step *step) {
    const struct node *node = step->node;
    if (node->type->plain.flow == FLOW_SUBTREE)
        return enter_subtree(runner, step);
    memset(state_at(runner->tree, node->run_state), 0, node->run_state_size);
    if (displaces(node))
        displace(runner, node);
    return step->next;
}

static void collect(struct tree *tree, const struct step *step) {
    *branch_at(tree, step->branch) = (struct branch){0};
    branch_at(tree, step->node->branch)->live_children--;
}

/* The host's answer for a node that holds a ticket, or BOSK_REPEAT if the hook is to give one. */
static bosk_answer take_completion(struct runner *runner, struct branch *branch) {
    bosk_answer answer = branch->completion ? branch->completion - 1U : BOSK_REPEAT;
    branch->completion = 0;
    runner->attention = ATTENTION;
    return answer;
}

static inline bool call_step(struct runner *runner, const struct step *step) {
    const struct node *node = step->node;
    struct branch *branch = branch_at(runner->tree, step->branch);
    bosk_answer answer = BOSK_REPEAT;
    if (UNLIKELY(branch->ticket) && step->operation < OP_PROBE)
        answer = take_completion(runner, branch);
    if (UNLIKELY(node->bindings) && step->operation != OP_SEARCH) {
        if (!bosk_bind(runner, node, &step->call)) {
            runner->step = bosk_fail_to_bind(runner, step);
            return true;
        }
        if (is_view(forest_of(runner))) {
            runner->bound_step = *step;
            runner->bound_step.call.params = runner->bound_params;
            step = &runner->bound_step;
        }
    }
    if (answer == BOSK_REPEAT) {
        if (!step->function) {
            aim(runner, &step->call);
            return false;
        }
        answer = call_hooks(runner, &step, step->function);
    }
    runner->step = bosk_take_answer(runner, step, answer);
    return true;
}

bool bosk_call_step(struct runner *runner, const struct step *step) {
    return call_step(runner, step);
}

/* Whether a step is a call of a C hook, with no parameters to work out and no ticket to look at. */
static inline bool is_bare_call(const struct tree *tree, const struct step *step) {
    if (step->shortcut)
        return !branch_at(tree, step->branch)->ticket;
    return step->operation == OP_COLLECT && step->function && !step->node->bindings;
}

/* Takes such steps until something needs looking after. Most of a supervisor's turn is here. */
static void stride(struct runner *runner) {
    struct tree *tree = runner->tree;
    const struct step *step = runner->step;
    uint32_t attention;
    do {
        if (!step->shortcut)
            collect(tree, step);
        bosk_answer answer = call_hooks(runner, &step, step->function);
        attention = runner->attention;
        step = runner->step = bosk_take_answer(runner, step, answer);
    } while (step && !(attention | runner->notices.count) && is_bare_call(tree, step));
}

/* Takes runner->step and sets the next one. Returns false at a pulled hook. */
static bool take_step(struct runner *runner) {
    const struct step *step = runner->step;
    struct tree *tree = runner->tree;
    if (is_bare_call(tree, step)) {
        stride(runner);
        return true;
    }
    if (step->operation == OP_PREPARE) {
        runner->step = prepare(runner, step);
        return true;
    }
    if (step->operation == OP_END_PASS) {
        bosk_plan(runner, root_of(tree),
                  (struct notice){.hook = BOSK_ON_REPORT, .result = step->call.result});
        count_pass(tree, step->call.result);
        bosk_close_pass(runner);
        runner->step = NULL;
        return true;
    }
    if (step->operation == OP_COLLECT)
        collect(tree, step);
    return call_step(runner, step);
}

/* Does what must come before the next step. Returns false at a pulled hook. */
static NOINLINE bool take_detour(struct runner *runner) {
    struct tree *tree = runner->tree;
    /* A dozing tree is at rest already, and so is a branch that has just suspended. */
    if (!runner->dozing && runner->step->call.hook != BOSK_ON_SUSPEND)
        bosk_park(tree, runner->step);
    if (runner->halted) {
        tree->alerts |= runner->reviewing != BOSK_NONE ? ALERT_REVIEW : 0;
        runner->step = NULL;
        return true;
    }
    if (runner->reviewing != BOSK_NONE)
        return bosk_review(runner);
    runner->dozing = false;
    if (tree->trunk.wake > clock_of(forest_of(runner), tree))
        runner->step = bosk_leave_branch(runner, root_of(tree));
    return true;
}

static inline bool is_diverted(const struct runner *runner) {
    return runner->halted || runner->dozing || runner->reviewing != BOSK_NONE;
}

/* Lets the tracer see each step first. At a breakpoint it halts the turn. */
static bool needs_detour(struct runner *runner) {
    if (runner->search.asker)
        return false;
    if (!is_diverted(runner))
        bosk_trace_step(runner);
    return is_diverted(runner);
}

bool bosk_finish_turn(struct runner *runner) {
    for (;;) {
        if (has_notices(runner) && !bosk_give_notices(runner))
            return false;
        if (!runner->step)
            break;
        /* One branch for the three flags, so that the tracer's adds no instruction. */
        bool may_detour =
            (runner->halted | runner->dozing | runner->tracing) || runner->reviewing != BOSK_NONE;
        bool detours = UNLIKELY(may_detour) && needs_detour(runner);
        if (detours ? !take_detour(runner) : !take_step(runner))
            return false;
    }
    if (UNLIKELY(runner->tracing))
        bosk_trace_turn_end(runner);
    runner->dozing = false;
    runner->reviewing = BOSK_NONE;
    return true;
}

static void reset_allowance(struct runner *runner) {
    runner->runs_left =
        forest_of(runner)->def.step_limit + 2 * (int64_t)runner->tree->blueprint->node_count;
    runner->yields = 0;
}

void bosk_begin_turn(struct runner *runner, struct tree *tree) {
    attend_to(runner, tree);
    reset_allowance(runner);
    runner->step = tree->trunk.position;
    runner->dozing = tree->trunk.wake > clock_of(forest_of(runner), tree);
    runner->stirred = false;
    if (!tree->alerts)
        return;
    bool carries_on = UNLIKELY(is_traced(tree)) && bosk_trace_turn(runner);
    if (tree->alerts & ALERT_EXECUTION)
        bosk_plan(runner, root_of(tree), (struct notice){.hook = BOSK_ON_EXECUTE});
    tree->alerts &=
        ALERT_REVIEW | ALERT_POLL | ALERT_TRACED | (tree->trunk.ticket ? ALERT_TICKET : 0);
    if (tree->alerts & ALERT_POLL && !carries_on)
        bosk_poll_guards(runner);
    if (tree->alerts & ALERT_REVIEW)
        runner->reviewing = 0;
}

/* Takes the turns of up to 64 neighbours, until one needs more than shortcuts. Returns true if that
 * happened, with the rest of its turn left in the runner. */
static ALWAYS_INLINE bool sprint(struct runner *runner, const union occupant *seats,
                                 uint64_t *due) {
    for (uint64_t left = *due; left;) {
        struct tree *tree = seats[lowest_bit(left)].tree;
        left &= left - 1;
        const struct step *step = tree->trunk.position;
        if (UNLIKELY(tree->alerts || !step->shortcut)) {
            *due = left;
            bosk_begin_turn(runner, tree);
            return true;
        }
        attend_to(runner, tree);
        bosk_answer answer = call_hooks(runner, &step, step->shortcut);
        if (UNLIKELY((answer | runner->attention) >= BOSK_ANSWER_COUNT ||
                     !step->call.ends_turn[answer])) {
            *due = left;
            reset_allowance(runner);
            runner->step = bosk_take_answer(runner, step, answer);
            return true;
        }
        end_quietly(runner, tree, step, step->call.ends_turn[answer]);
    }
    *due = 0;
    return false;
}

void bosk_sprint(struct runner *runner, const union occupant *seats, uint64_t *due) {
    sprint(runner, seats, due);
}

bool bosk_take_turns(struct runner *runner) {
    bosk_forest *forest = forest_of(runner);
    struct roster *roster = &forest->roster;
    while (roster->cursor < roster->cursor_end) {
        const struct page_summary *summary = &roster->pages.items[roster->cursor / PAGE_WORDS];
        struct page *page = summary->page;
        size_t word = roster->cursor % PAGE_WORDS;
        if (!summary->any_due) {
            roster->cursor += PAGE_WORDS - (uint32_t)word;
        } else if (!page->due[word] || !sprint(runner, &page->seats[word * 64], &page->due[word])) {
            if (UNLIKELY(++roster->cursor % PAGE_WORDS == 0 && roster->pages.count > CACHED_PAGES))
                bosk_roster_look_ahead(roster);
        } else if (!bosk_finish_turn(runner)) {
            return false;
        } else if (has_commands(forest)) {
            return true;
        }
    }
    return true;
}
