/* Gives each due tree its turn. Most turns never leave the loops in this file: a plain tree follows
 * links until a hook suspends or the pass ends, and a tree with supervisors follows its plan. */
#include "vm/fast_path.h"

#include "expr/comparisons.h"
#include "schedule/clock.h"
#include "schedule/wake.h"
#include "vm/links.h"
#include "vm/steady.h"
#include "vm/turn.h"

/* How far the fast path has taken a turn. */
enum outcome {
    TURN_IS_OVER,
    TURN_GOES_ON,   /* The general machinery is to carry on at the executor's step. */
    TURN_IS_OFFERED /* A pull host is to take the turn. */
};

/* Takes the turn of a tree that rests in its trunk, at a step with a shortcut. */
static ALWAYS_INLINE enum outcome take_plain_turn(struct executor *executor, struct tree *tree,
                                                  const struct step *step) {
    const bosk_answer answer = follow_plain_flow(executor, &step);
    if (LIKELY((answer | executor->pending) < BOSK_ANSWER_COUNT && step->call.ends_turn[answer])) {
        end_quietly(executor, tree, step, step->call.ends_turn[answer]);
        return TURN_IS_OVER;
    }
    enter_general_turn(executor, 0);
    executor->step = follow_links(executor, step, answer, limit_at(executor, step));
    return TURN_GOES_ON;
}

static NOINLINE enum outcome hand_over(struct executor *executor, const struct step *step,
                                       int64_t runs) {
    enter_general_turn(executor, runs);
    catch_branches_up(executor, step);
    return TURN_GOES_ON;
}

static ALWAYS_INLINE bosk_answer call_shortcut(struct executor *executor, const struct step *step) {
    set_current_call(executor, &step->call);
    return step->shortcut(&executor->context);
}

/* Ends a turn after its last span, or hands it over if the plan goes no further. */
static ALWAYS_INLINE enum outcome end_spans(struct executor *executor, const bosk_span *end,
                                            uint32_t runs) {
    executor->step = NULL;
    if (LIKELY(end->limit))
        return TURN_IS_OVER;
    enter_general_turn(executor, (int64_t)end->runs + runs);
    executor->step = step_of(end->until);
    return TURN_GOES_ON;
}

/* Takes the rest of a plan by links alone, from an answer in one of its spans. `runs` is what the
 * turn's links have counted. */
static enum outcome follow_spans(struct executor *executor, const bosk_span *span,
                                 const struct step *step, bosk_answer answer, uint32_t runs) {
    for (;; answer = call_shortcut(executor, step)) {
        const bosk_answer heeded = answer | executor->pending;
        if (heeded <= BOSK_DONE && link_from(step, answer).to->c_rank < span->limit) {
            runs += step->links.runs[answer];
            step = link_from(step, answer).to;
            continue;
        }
        if (!completes_span(span, step, heeded)) {
            bosk_leave_span(executor, span, step, answer, runs);
            return TURN_GOES_ON;
        }
        runs += answer <= BOSK_DONE ? step->links.runs[answer] : 0;
        if (!(++span)->first)
            return end_spans(executor, span, runs);
        step = executor->step = step_of(span->first);
        if (!step->shortcut)
            return hand_over(executor, step, (int64_t)span->runs + runs);
    }
}

/* Returns the runs that a plan's links count if its routes are taken as far as `reached`, in the
 * span `last`. */
static uint32_t count_runs(const struct plan *plan, const bosk_span *last,
                           const struct step *reached) {
    uint32_t runs = 0;
    for (const bosk_span *span = plan->spans + plan->poll_count; span <= last && span->first;
         span++) {
        const struct step *step = step_of(span->first);
        for (uint32_t route = span->route; route > ROUTE_END && step != reached; route /= 2) {
            runs += step->links.runs[route % 2];
            step = link_from(step, route % 2).to;
        }
    }
    return runs;
}

static NOINLINE enum outcome leave_route(struct executor *executor, const bosk_span *span,
                                         const struct step *step, bosk_answer answer) {
    return follow_spans(executor, span, step, answer,
                        count_runs(plan_of(executor->tree), span, step));
}

/* Takes the spans of a plan from this one on. Only a blueprint that pulls can lack a shortcut. */
static ALWAYS_INLINE enum outcome take_spans(struct executor *executor, const bosk_span *span,
                                             bool pulls) {
    for (; span->first; span++) {
        const struct step *step = executor->step = step_of(span->first);
        if (pulls && !step->shortcut)
            return hand_over(executor, step,
                             (int64_t)span->runs + count_runs(plan_of(executor->tree), span, step));
        bosk_answer answer = call_shortcut(executor, step);
        uint32_t route = span->route;
        if (route == ROUTE_REPEATS) {
            if (UNLIKELY((answer | executor->pending) != BOSK_REPEAT))
                return leave_route(executor, span, step, answer);
            continue;
        }
        if (UNLIKELY(route == ROUTE_END))
            return leave_route(executor, span, step, answer);
        for (;; answer = call_shortcut(executor, step)) {
            if (UNLIKELY((answer | executor->pending) != route % 2))
                return leave_route(executor, span, step, answer);
            if (route < 4)
                break;
            LOAD_NOW(route); /* The next step must not wait for the answer. */
            step = link_from(step, route % 2).to;
            route /= 2;
        }
    }
    return end_spans(executor, span,
                     LIKELY(span->limit) ? 0 : count_runs(plan_of(executor->tree), span, NULL));
}

/* Takes the polls of a plan that only compares properties. Returns false, and leaves them to be
 * taken again, if a guard's verdict may have changed or a property is no plain field. */
static NOINLINE bool compare_properties(const struct plan *plan, void *agent) {
    if (UNLIKELY(!agent))
        return false;
    const bosk_span *const end = plan->spans + plan->compared_count;
    for (const bosk_span *span = plan->spans; span < end; span++)
        if (UNLIKELY(run_comparisons(bosk_links_of(span->first)->comparisons, NULL, NULL, agent) !=
                     span->route))
            return false;
    return true;
}

/* Takes the polls of a plan. Returns false if one of them has handed the turn over. */
static ALWAYS_INLINE bool take_polls(struct executor *executor, struct tree *tree, bosk_time now) {
    const struct plan *plan = plan_of(tree);
    if (plan->compared_count == plan->poll_count && LIKELY(compare_properties(plan, tree->user)))
        return true;
    note_polls(tree, now);
    executor->step = executor->step_after_retest = tree->trunk.position;
    for (const bosk_span *span = plan->spans; span < plan->spans + plan->poll_count; span++) {
        const struct step *step = step_of(span->first);
        const bosk_answer answer = call_shortcut(executor, step);
        if (UNLIKELY(!completes_span(span, step, answer | executor->pending))) {
            bosk_leave_span(executor, span, step, answer, 0);
            return false;
        }
    }
    executor->step = executor->step_after_retest = NULL;
    return true;
}

static bool has_only_c_polls(const struct plan *plan) {
    for (uint32_t i = 0; i < plan->poll_count; i++)
        if (!step_of(plan->spans[i].first)->shortcut)
            return false;
    return true;
}

/* Takes the turn of a tree that has guards to look at, no plan yet, or pulled hooks. */
static NOINLINE enum outcome take_other_turn(struct executor *executor, struct tree *tree) {
    bosk_forest *forest = forest_of(executor);
    const bool pulls = tree->blueprint->pulls;
    if (pulls && executor->offer_turns(executor, tree))
        return TURN_IS_OFFERED;
    set_current_tree(executor, tree);
    const bosk_time now = clock_of(forest, tree);
    const bool is_planned = needs_plan(tree);
    executor->retested_guards = 0;
    if (tree->alerts & ~STEADY_ALERTS ||
        (tree->alerts & ALERT_RETEST && !keeps_verdicts(executor, tree)) ||
        (is_planned &&
         !(has_plan(executor, tree, now) && (!pulls || has_only_c_polls(plan_of(tree)))))) {
        bosk_begin_turn(executor, tree);
        return TURN_GOES_ON;
    }
    if (tree->alerts & ALERT_RETEST)
        confirm_verdicts(executor, tree);
    if (tree->alerts & ALERT_POLL && !take_polls(executor, tree, now))
        return TURN_GOES_ON;
    if (tree->trunk.wake > now) {
        bosk_schedule(forest, tree);
        return TURN_IS_OVER;
    }
    if (is_planned)
        return take_spans(executor, plan_of(tree)->spans + plan_of(tree)->poll_count, true);
    if (tree->trunk.position->shortcut)
        return take_plain_turn(executor, tree, tree->trunk.position);
    enter_general_turn(executor, 0);
    executor->step = tree->trunk.position;
    return TURN_GOES_ON;
}

/* Takes a turn that is not plain. The commonest ones follow a plan, perhaps after some guards. */
static ALWAYS_INLINE enum outcome take_alerted_turn(struct executor *executor, struct tree *tree,
                                                    uint64_t *due, uint64_t left) {
    const bosk_time now = forest_of(executor)->clock->now;
    struct plan *plan = plan_of(tree);
    if (LIKELY(tree->alerts == ALERT_PLANNED && now < plan->ready_until))
        return take_spans(executor, plan->spans, false);
    if (tree->alerts == (ALERT_PLANNED | ALERT_RETEST) && now < plan->ready_until &&
        stays_in_ranges(tree)) {
        clear_dirty_verdicts(tree);
        return take_spans(executor, plan->spans, false);
    }
    if (tree->alerts == (ALERT_PLANNED | ALERT_POLL) && now < plan->ready_until) {
        executor->retested_guards = 0;
        return take_polls(executor, tree, now - tree->clock)
                   ? take_spans(executor, plan->spans + plan->poll_count, false)
                   : TURN_GOES_ON;
    }
    if (!tree->alerts && !tree->blueprint->pulls && !tree->trunk.wake &&
        (!needs_plan(tree) || goes_without_plan(plan))) {
        enter_general_turn(executor, 0);
        executor->step = tree->trunk.position;
        return TURN_GOES_ON;
    }
    *due = left;
    return take_other_turn(executor, tree);
}

static ALWAYS_INLINE bool take_turns_of(struct executor *executor, const union table_entry *entries,
                                        uint64_t *due) {
    for (uint64_t left = *due; left;) {
        struct tree *tree = entries[lowest_bit(left)].tree;
        const struct step *step = tree->trunk.position;
        left &= left - 1;
        set_current_tree(executor, tree);
        const enum outcome outcome = LIKELY(!tree->alerts && step->shortcut)
                                         ? take_plain_turn(executor, tree, step)
                                         : take_alerted_turn(executor, tree, due, left);
        if (LIKELY(outcome == TURN_IS_OVER))
            continue;
        *due = left;
        if (outcome == TURN_IS_OFFERED || !bosk_finish_turn(executor))
            return false;
        if (executor->pending & (PENDING_COMMANDS | PENDING_HALT))
            return true;
        left = *due;
    }
    *due = 0;
    return true;
}

bool bosk_take_turns_of(struct executor *executor, const union table_entry *entries,
                        uint64_t *due) {
    return take_turns_of(executor, entries, due);
}

bool bosk_take_turns(struct executor *executor) {
    struct tree_table *table = forest_of(executor)->trees;
    while (table->cursor < table->cursor_end) {
        const struct page_summary *summary = &table->pages.items[table->cursor / PAGE_WORDS];
        struct page *page = summary->page;
        const size_t word = table->cursor % PAGE_WORDS;
        if (!summary->any_due) {
            table->cursor += PAGE_WORDS - (uint32_t)word;
            continue;
        }
        if (page->due[word] &&
            !take_turns_of(executor, &page->entries[word * 64], &page->due[word]))
            return false;
        if (executor->pending & PENDING_COMMANDS)
            return true;
        if (UNLIKELY(++table->cursor % PAGE_WORDS == 0 && table->pages.count > CACHED_PAGES))
            bosk_prefetch_due(table);
    }
    return true;
}
