/* Tells which of a machine's transitions have fired, and chooses one of them. */
#include "base/duration.h"
#include "blackboard/signals.h"
#include "schedule/wake.h"
#include "tree/closing.h"
#include "tree/guards.h"
#include "vm/machine/view.h"

/* Triggers */

static bosk_key signal_of(const struct transition *transition) {
    return in_scope(transition->node->constants[TRANSITION_SIGNAL].key, SCOPE_SIGNAL);
}

static bosk_time mark_for_signal(const struct view *view, const struct transition *transition) {
    bosk_value value;
    const uint64_t arrivals =
        bosk_latest_signal(&view->executor->context, signal_of(transition), &value);
    return number_of_arrival(arrivals) + 1;
}

/* Returns the first arrival of a transition's signal that it has yet to look at, or NULL. */
static const struct queued_signal *next_arrival(const struct view *view,
                                                const struct transition *transition) {
    const bosk_time mark = *mark_of(view, transition);
    return transition->trigger == TRIGGER_SIGNAL && mark
               ? bosk_arrival_from(view->executor->tree, signal_of(transition), mark)
               : NULL;
}

void bosk_pass_arrival(const struct view *view, const struct transition *transition) {
    const struct queued_signal *arrival = next_arrival(view, transition);
    if (arrival)
        *mark_of(view, transition) = number_of_arrival(arrival->stamp) + 1;
}

bosk_time bosk_first_unheard(const struct node *node, const void *run_state, bosk_key signal) {
    const struct machine_run *run = run_state;
    const struct view view = {.machine = node->facts->machine};
    bosk_time first = BOSK_NEVER;
    EACH_TRANSITION(&view, each)
    if (each->trigger == TRIGGER_SIGNAL && signal_of(each) == signal && run->marks[each->position])
        first = earlier(first, run->marks[each->position]);
    return first;
}

static void drop_signals(const struct view *view) {
    EACH_TRANSITION(view, each)
    if (each->trigger == TRIGGER_SIGNAL)
        *mark_of(view, each) = mark_for_signal(view, each);
}

static bosk_time deadline_of(const struct view *view, const struct transition *transition) {
    return (*flags_of(view, transition) & (HAS_DEADLINE | IS_SPENT)) == HAS_DEADLINE
               ? *mark_of(view, transition)
               : BOSK_NEVER;
}

bosk_time bosk_first_deadline(const struct view *view) {
    bosk_time first = BOSK_NEVER;
    if (!view->machine->has_delays)
        return first;
    EACH_TRANSITION(view, each)
    first = each->trigger == TRIGGER_DELAY ? earlier(first, deadline_of(view, each)) : first;
    return first;
}

static inline bool has_fired(const struct view *view, const struct transition *transition,
                             bosk_answer result) {
    switch (transition->trigger) {
    case TRIGGER_TEST:
        if (*verdict_in(view->executor->tree, transition->node->guard) != VERDICT_OPEN ||
            *flags_of(view, transition) & IS_SPENT)
            return false;
        break;
    case TRIGGER_DELAY:
        if (bosk_now(&view->executor->context) < deadline_of(view, transition))
            return false;
        break;
    default:
        if (transition->trigger == TRIGGER_RESULT ? !takes_result(transition, result)
                                                  : !next_arrival(view, transition))
            return false;
    }
    return leads_from(transition, view->state);
}

/* Returns whether a machine has more to do than to run its state. */
static bool is_busy(const struct view *view) {
    EACH_TRANSITION(view, each)
    if (has_fired(view, each, NO_RESULT_YET))
        return true;
    return view->chosen || view->run->has_error;
}

/* A machine that waits for a clean-up chooses nothing, as it has chosen already or is ending. */
static bool can_choose(const struct tree *tree, const struct node *machine) {
    return is_open(tree, machine) && !is_closing(tree, machine);
}

static bool has_busy_inner_machine(const struct view *view) {
    const struct node *state = view->node->children[view->state];
    for (const struct node *node = state; node < state + (state->end - state->index); node++) {
        if (!is_machine(node) || !can_choose(view->executor->tree, node))
            continue;
        const struct view inner = view_of(view->executor, node);
        if (is_busy(&inner))
            return true;
    }
    return false;
}

/* Returns whether an inner machine is in the clean-up of a transition, which would be lost if this
 * one left its state. Once an inner machine has entered a state in this frame, it has had its go.
 */
static bool waits_for_inner_transition(const struct view *view) {
    const struct tree *tree = view->executor->tree;
    const struct node *state = view->node->children[view->state];
    bool waits = false;
    for (const struct node *node = state; node < state + (state->end - state->index); node++) {
        if (!is_machine(node) || !is_open(tree, node))
            continue;
        const struct view inner = view_of(view->executor, node);
        if (inner.run->frame == bosk_frame(&view->executor->context))
            return false;
        waits |=
            inner.chosen && is_closing(tree, node) && closing_of(tree, node)->then == THEN_CHOOSE;
    }
    return waits;
}

bool bosk_store_signal(const struct view *view, const struct transition *transition) {
    const struct queued_signal *arrival = next_arrival(view, transition);
    return !arrival || transition->node->constants[TRANSITION_INTO].type == BOSK_NULL ||
           bosk_output(&view->executor->context, TRANSITION_INTO, &arrival->cell.value) !=
               BOSK_ERROR;
}

/* Works out an expression as the transition's own hook would, so that a fault names that node. With
 * `seconds` the value must be a duration. */
static bosk_answer evaluate(const struct view *view, const struct transition *transition,
                            uint32_t param, double *seconds) {
    bosk_context *context = &view->executor->context;
    const bosk_context saved = *context;
    bosk_value value;
    set_current_call(view->executor, &transition->node->resume->call);
    bosk_answer answer = param != TRANSITION_IF || bosk_store_signal(view, transition)
                             ? bosk_evaluate(context, param, seconds ? &value : NULL)
                             : BOSK_ERROR;
    if (seconds && answer != BOSK_ERROR) {
        if (bosk_convert(&value, BOSK_NUMBER) && value.number >= 0)
            *seconds = value.number;
        else
            answer = bosk_fault(context, "parameter \"after\": it must be a number, 0 or more");
    }
    *context = saved;
    view->run->has_error |= answer == BOSK_ERROR;
    return answer;
}

/* Has a transition's test made before the next step. */
static void arm_guard(struct executor *executor, const struct guard *guard) {
    struct tree *tree = executor->tree;
    *verdict_in(tree, guard) = VERDICT_SHUT | VERDICT_DIRTY;
    tree->flags |= TREE_HAS_VERDICTS;
    tree->alerts |= ALERT_RETEST;
    if (guard->interval != BOSK_NEVER) {
        *next_poll_in(tree, guard) = 0;
        tree->alerts |= ALERT_POLL;
    }
    request_retests(executor);
}

void bosk_disarm_transitions(const struct view *view) {
    if (view->machine->transition_count == 0)
        return;
    const uint32_t first = view->machine->transitions->node->first_guard;
    memset(verdicts_of(view->executor->tree) + first, VERDICT_NONE, view->node->end_guard - first);
}

void bosk_arm_transitions(const struct view *view) {
    bosk_disarm_transitions(view);
    EACH_TRANSITION(view, each) {
        uint8_t *flags = flags_of(view, each);
        double seconds = 0;
        if (each->trigger == TRIGGER_SIGNAL && !*mark_of(view, each))
            *mark_of(view, each) = mark_for_signal(view, each);
        if (each->trigger < TRIGGER_DELAY || !leads_from(each, view->state)) {
            *flags &= IS_CHOSEN;
        } else if (each->trigger == TRIGGER_TEST) {
            arm_guard(view->executor, each->node->guard);
        } else if (!(*flags & HAS_DEADLINE)) {
            evaluate(view, each, TRANSITION_AFTER, &seconds);
            *mark_of(view, each) = bosk_now(&view->executor->context) + bosk_duration(seconds);
            *flags = (*flags & IS_CHOSEN) | HAS_DEADLINE;
        }
    }
}

/* Choosing */

/* An arrival that a machine takes is gone for its other transitions, and for the machines around
 * it. The one that takes it holds on to it until its script has run. */
static void take_arrival(const struct view *view, const struct queued_signal *arrival) {
    const bosk_time next = number_of_arrival(arrival->stamp) + 1;
    for (const struct node *node = view->node; node; node = node->parent) {
        if (!is_machine(node))
            continue;
        const struct view outer = view_of(view->executor, node);
        EACH_TRANSITION(&outer, each)
        if (each != outer.chosen && next_arrival(&outer, each) &&
            signal_of(each) == arrival->signal && *mark_of(&outer, each) < next)
            *mark_of(&outer, each) = next;
    }
}

/* Tests a transition that has fired. One on a signal is tested for each arrival until it passes. */
static bool passes_test(const struct view *view, const struct transition *transition) {
    while (transition->node->constants[TRANSITION_IF].type != BOSK_NULL &&
           evaluate(view, transition, TRANSITION_IF, NULL) != BOSK_SUCCESS) {
        bosk_pass_arrival(view, transition);
        if (view->run->has_error || !next_arrival(view, transition))
            return false;
    }
    return true;
}

/* Chooses the first transition before `end` that has fired and passes its test. If `lets_inner_go`
 * it chooses none while an inner machine is busy. Returns false if it has let that go first. */
static bool choose(struct view *view, const struct transition *end, bosk_answer result,
                   bool lets_inner_go) {
    for (const struct transition *each = view->machine->transitions;
         each < end && !view->run->has_error; each++) {
        if (!has_fired(view, each, result))
            continue;
        if ((lets_inner_go && has_busy_inner_machine(view)) || waits_for_inner_transition(view))
            return false;
        lets_inner_go = false;
        *flags_of(view, each) |= IS_SPENT;
        if (!passes_test(view, each))
            continue;
        *flags_of(view, each) |= IS_CHOSEN;
        view->run->chosen = each->position + 1;
        view->chosen = each;
        if (each->trigger == TRIGGER_SIGNAL)
            take_arrival(view, next_arrival(view, each));
        bosk_disarm_transitions(view);
        break;
    }
    return true;
}

void bosk_look_for_transition(struct view *view, bosk_answer result, bool lets_inner_go) {
    const struct machine *machine = view->machine;
    if (!view->chosen &&
        choose(view, machine->transitions + machine->transition_count, result, lets_inner_go) &&
        !view->chosen && machine->hears_signals)
        drop_signals(view);
}

const struct step *bosk_take_transitions_test(struct executor *executor, const struct guard *guard,
                                              bosk_answer answer) {
    const struct node *node = guard->node->parent;
    const struct step *step = executor->step;
    if (!can_choose(executor->tree, node))
        return step;
    struct view view = view_of(executor, node);
    const struct transition *transition =
        &view.machine->transitions[guard->node->position - view.machine->state_count];
    if (view.chosen || view.state == BOSK_NONE)
        return step;
    if (*verdict_in(executor->tree, guard) & VERDICT_SHUT) {
        *flags_of(&view, transition) &= (uint8_t)~IS_SPENT;
        if (answer != BOSK_ERROR)
            return step;
    }
    view.run->has_error |= answer == BOSK_ERROR;
    /* If the machine's own hook comes next, that chooses, as it may have a result to weigh. */
    if (step->node == node && step->call.hook == BOSK_ON_REPORT)
        return step;
    if (!view.run->has_error && !has_fired(&view, transition, NO_RESULT_YET))
        return step;
    choose(&view, transition + 1, NO_RESULT_YET, true);
    bosk_wake_node(forest_of(executor), executor->tree, node);
    const bool is_in_state = step->node != node && contains(node, step->call.node);
    return is_in_state && (view.chosen || view.run->has_error) ? node->visit : step;
}

struct steadiness bosk_machine_steadiness(bosk_context *context) {
    const struct view view = called_view(context);
    if (view.run->is_edited || !bosk_child_is_live(context, view.state) ||
        bosk_live_child_count(context) > 1 || is_busy(&view))
        return (struct steadiness){0};
    if (view.machine->hears_signals) {
        EACH_TRANSITION(&view, each)
        if (next_arrival(&view, each))
            return (struct steadiness){0};
    }
    return (struct steadiness){bosk_first_deadline(&view)};
}
