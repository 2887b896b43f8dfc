/* A state machine is a supervisor with one live child. A transition that watches a test has a
 * guard, which keeps a verdict only while the transition leads from the present state. So a steady
 * turn passes the machine by, and tests or polls those guards as it does any others.
 *
 * The machine first chooses a transition, and then takes it: it interrupts the state, runs the
 * transition's node, which runs the script, and enters the target. */
#include "vm/machine.h"

#include "base/duration.h"
#include "bosk/blackboard.h"
#include "executor/handle.h"
#include "schedule/wake.h"
#include "tree/closing.h"
#include "tree/guards.h"

struct machine_run {
    /* The hash of the present state's name, by which that state is found again after an edit. */
    uint64_t name;
    uint64_t frame; /* The frame that the states' WAS_ENTERED flags are about. */
    bool has_error; /* A test gave error, which the machine is yet to give. */
    bool is_edited; /* The transitions must be armed again. */
    /* These two follow from the rest: where the present state was last found, and the position of
     * the chosen transition plus 1, or 0. */
    uint32_t state, chosen;
    /* For each child that is a transition, its deadline, or its signal's count of arrivals plus 1;
     * or 0 if it is not armed. A byte of flags for each child follows. */
    bosk_time marks[];
};

enum {
    WAS_ENTERED = 1 << 0,
    IS_CHOSEN = 1 << 1,
    /* The transition's delay has run out, or its test has stayed true, since it last fired. */
    IS_SPENT = 1 << 2,
    HAS_DEADLINE = 1 << 3
};

#define NO_RESULT_YET BOSK_REPEAT

/* One running machine, with its parts at hand. */
struct view {
    struct executor *executor;
    const struct node *node;
    const struct machine *machine;
    struct machine_run *run;
    uint8_t *flags;
    uint32_t state;                  /* The present state, or BOSK_NONE. */
    const struct transition *chosen; /* The transition that is being taken, or NULL. */
};

#define EACH_TRANSITION(view, each) \
    for (const struct transition *each = (view)->machine->transitions, \
                                 *last = (each) + (view)->machine->transition_count; \
         (each) < last; (each)++)

static uint8_t *flags_in(struct machine_run *run, uint32_t child_count) {
    return (uint8_t *)&run->marks[child_count];
}

static void describe_run(bosk_state *state) {
    struct machine_run *run = state->data;
    bosk_field(state, BOSK_FIELD_64, &run->name);
    bosk_field(state, BOSK_FIELD_64, &run->frame);
    bosk_field(state, BOSK_FIELD_BOOL, &run->has_error);
    bosk_field(state, BOSK_FIELD_BOOL, &run->is_edited);
    bosk_child_fields(state, BOSK_FIELD_COUNT, run->marks, NULL);
    bosk_child_fields(state, BOSK_FIELD_8, flags_in(run, state->child_count), NULL);
    for (uint32_t i = 0; state->is_loading && i < state->child_count; i++)
        if (flags_in(run, state->child_count)[i] & IS_CHOSEN)
            run->chosen = i + 1;
}

/* The lasting state is the hash of the name of the state to come back to, or 0. */
static void describe_history(bosk_state *state) {
    bosk_field(state, BOSK_FIELD_64, state->data);
}

static void check_machine(bosk_check *check) {
    const uint32_t count = check->child_count;
    check->run_state_size += count * (uint32_t)sizeof(bosk_time) + (count + 7) / 8 * 8;
}

static uint32_t state_named(const struct machine *machine, uint64_t name) {
    for (uint32_t state = 0; name && state < machine->state_count; state++)
        if (machine->names[state] == name)
            return state;
    return BOSK_NONE;
}

static inline struct view view_of(struct executor *executor, const struct node *node) {
    struct machine_run *run = state_at(executor->tree, node->run_state);
    const struct machine *machine = node->facts->machine;
    struct view view = {executor, node, machine, run, flags_in(run, node->child_count)};
    const bool is_there =
        run->name && machine->state_count > 0 && machine->names[run->state] == run->name;
    view.state = is_there ? run->state : state_named(machine, run->name);
    if (run->chosen > machine->state_count) {
        view.chosen = &machine->transitions[run->chosen - 1 - machine->state_count];
        view.chosen = view.chosen->trigger == TRIGGER_NONE ? NULL : view.chosen;
    }
    return view;
}

static struct view called_view(const bosk_context *context) {
    return view_of(executor_of(context), called_node(executor_of(context)));
}

static uint8_t *flags_of(const struct view *view, const struct transition *transition) {
    return &view->flags[transition->position];
}

static bosk_time *mark_of(const struct view *view, const struct transition *transition) {
    return &view->run->marks[transition->position];
}

/* Triggers */

static bosk_key signal_of(const struct transition *transition) {
    return transition->node->constants[TRANSITION_SIGNAL].key;
}

static bosk_time mark_for_signal(const struct view *view, const struct transition *transition) {
    bosk_value value;
    const uint64_t arrivals =
        bosk_latest_signal(&view->executor->context, signal_of(transition), &value);
    return (bosk_time)(arrivals % LONGEST_TIME) + 1;
}

static bool has_heard(const struct view *view, const struct transition *transition) {
    const bosk_time mark = *mark_of(view, transition);
    return transition->trigger == TRIGGER_SIGNAL && mark &&
           mark != mark_for_signal(view, transition);
}

/* Forgets that a signal has come, or with 0 that any has. */
static void drop_signals(const struct view *view, bosk_key signal) {
    EACH_TRANSITION(view, each)
    if (each->trigger == TRIGGER_SIGNAL && (!signal || signal_of(each) == signal))
        *mark_of(view, each) = mark_for_signal(view, each);
}

static bosk_time deadline_of(const struct view *view, const struct transition *transition) {
    return (*flags_of(view, transition) & (HAS_DEADLINE | IS_SPENT)) == HAS_DEADLINE
               ? *mark_of(view, transition)
               : BOSK_NEVER;
}

static bosk_time first_deadline(const struct view *view) {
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
                                                  : !has_heard(view, transition))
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

/* Works out an expression as the transition's own hook would, so that a fault names that node. With
 * `seconds` the value must be a duration. */
static bosk_answer evaluate(const struct view *view, const struct transition *transition,
                            uint32_t param, double *seconds) {
    bosk_context *context = &view->executor->context;
    const bosk_context saved = *context;
    bosk_value value;
    set_current_call(view->executor, &transition->node->resume->call);
    bosk_answer answer = bosk_evaluate(context, param, seconds ? &value : NULL);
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

static void disarm_guards(const struct view *view) {
    if (view->machine->transition_count == 0)
        return;
    const uint32_t first = view->machine->transitions->node->first_guard;
    memset(verdicts_of(view->executor->tree) + first, VERDICT_NONE, view->node->end_guard - first);
}

/* Arms the transitions from the present state. Those on signals all listen in every state, so that
 * one which comes during a transition can still be taken from its target. */
static void arm(const struct view *view) {
    disarm_guards(view);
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

/* A signal that a machine has taken is gone for it, and for the machines around it. */
static void take_signal(const struct view *view, bosk_key signal) {
    for (const struct node *node = view->node; node; node = node->parent) {
        if (is_machine(node)) {
            const struct view outer = view_of(view->executor, node);
            drop_signals(&outer, signal);
        }
    }
}

/* Chooses the first transition before `end` that has fired and passes its test. If `lets_inner_go`
 * it chooses none while an inner machine is busy. Returns false if it has let that go first. */
static bool choose(struct view *view, const struct transition *end, bosk_answer result,
                   bool lets_inner_go) {
    for (const struct transition *each = view->machine->transitions;
         each < end && !view->run->has_error; each++) {
        if (!has_fired(view, each, result))
            continue;
        if (lets_inner_go && has_busy_inner_machine(view))
            return false;
        lets_inner_go = false;
        *flags_of(view, each) |= IS_SPENT;
        if (each->trigger == TRIGGER_SIGNAL)
            *mark_of(view, each) = mark_for_signal(view, each);
        if (each->node->constants[TRANSITION_IF].type != BOSK_NULL &&
            evaluate(view, each, TRANSITION_IF, NULL) != BOSK_SUCCESS)
            continue;
        if (each->trigger == TRIGGER_SIGNAL)
            take_signal(view, signal_of(each));
        *flags_of(view, each) |= IS_CHOSEN;
        view->run->chosen = each->position + 1;
        view->chosen = each;
        disarm_guards(view);
        break;
    }
    return true;
}

/* Chooses among all the transitions. Signals that none of them takes are dropped. */
static void look_for_transition(struct view *view, bosk_answer result, bool lets_inner_go) {
    const struct machine *machine = view->machine;
    if (!view->chosen &&
        choose(view, machine->transitions + machine->transition_count, result, lets_inner_go) &&
        !view->chosen && machine->hears_signals)
        drop_signals(view, 0);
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

/* Hooks */

static uint64_t *history_of(const struct view *view) {
    return state_at(view->executor->tree, view->node->lasting_state);
}

static bosk_answer finish(const struct view *view, bosk_answer result) {
    *history_of(view) = 0;
    disarm_guards(view);
    return result;
}

/* Interrupts the live children but this one, which may be BOSK_NONE. */
static void interrupt_others(bosk_context *context, uint32_t child) {
    if (bosk_live_child_count(context) == bosk_child_is_live(context, child))
        return;
    for (uint32_t live = 0; (live = bosk_next_live_child(context, live)) != BOSK_NONE; live++)
        if (live != child)
            bosk_interrupt_child(context, live);
}

static bosk_answer run_only(bosk_context *context, uint32_t child) {
    interrupt_others(context, child);
    return BOSK_RUN_CHILD(child);
}

static void name_state(struct view *view, uint32_t state) {
    view->state = view->run->state = state;
    view->run->name = view->machine->names[state];
    *history_of(view) = view->node->constants[MACHINE_HISTORY].boolean ? view->run->name : 0;
}

static bosk_answer enter(struct view *view, uint32_t state) {
    bosk_context *context = &view->executor->context;
    if (state == BOSK_NONE)
        return finish(view, BOSK_SKIPPED);
    if (view->run->frame != bosk_frame(context))
        memset(view->flags, 0, view->machine->state_count);
    view->run->frame = bosk_frame(context);
    view->run->chosen = 0;
    view->flags[state] = WAS_ENTERED;
    name_state(view, state);
    /* A test that leads back to its own state must turn true anew, or it would never let it run. */
    EACH_TRANSITION(view, each)
    *flags_of(view, each) = each->trigger == TRIGGER_TEST && each->to == state ? IS_SPENT : 0;
    arm(view);
    return view->run->has_error ? finish(view, BOSK_ERROR) : run_only(context, state);
}

/* Goes on with the chosen transition. One to a state that this turn has entered waits a frame. */
static bosk_answer take_chosen(const struct view *view) {
    bosk_context *context = &view->executor->context;
    if (view->run->frame != bosk_frame(context) || !(view->flags[view->chosen->to] & WAS_ENTERED))
        return run_only(context, view->chosen->position);
    interrupt_others(context, BOSK_NONE);
    return BOSK_REPEAT;
}

/* Returns the answer by which the machine leaves its state, or else `otherwise`. */
static bosk_answer leave_or(const struct view *view, bosk_answer otherwise) {
    return view->run->has_error ? finish(view, BOSK_ERROR)
           : view->chosen       ? take_chosen(view)
                                : otherwise;
}

/* A state whose name is gone is still the present one if it is live, as it has been renamed. */
static void adapt_to_edit(struct view *view) {
    const uint32_t live = bosk_next_live_child(&view->executor->context, 0);
    view->run->is_edited = false;
    if (view->state == BOSK_NONE && live < view->machine->state_count && view->machine->names[live])
        view->state = live;
    if (view->state == BOSK_NONE)
        return;
    name_state(view, view->state);
    if (!view->chosen)
        arm(view);
}

static bosk_answer visit(bosk_context *context) {
    struct view view = called_view(context);
    if (UNLIKELY(view.run->is_edited))
        adapt_to_edit(&view);
    if (view.state == BOSK_NONE && !view.chosen) {
        const uint32_t last = view.node->constants[MACHINE_HISTORY].boolean
                                  ? state_named(view.machine, *history_of(&view))
                                  : BOSK_NONE;
        return enter(&view, last != BOSK_NONE ? last : view.machine->first_state);
    }
    look_for_transition(&view, NO_RESULT_YET, true);
    return view.chosen || view.run->has_error ? leave_or(&view, BOSK_ERROR)
                                              : run_only(context, view.state);
}

static bosk_answer hear_result(bosk_context *context) {
    struct view view = called_view(context);
    const bosk_call *call = context->call;
    if (call->result == BOSK_ERROR)
        return finish(&view, BOSK_ERROR);
    if (view.chosen && call->child == view.chosen->position)
        return enter(&view, view.chosen->to);
    if (call->child != view.state)
        return visit(context);
    look_for_transition(&view, call->result, false);
    return view.chosen || view.run->has_error ? leave_or(&view, BOSK_ERROR)
                                              : finish(&view, call->result);
}

static bosk_answer hear_suspension(bosk_context *context) {
    struct view view = called_view(context);
    if (context->call->child != view.state)
        return BOSK_REPEAT;
    look_for_transition(&view, NO_RESULT_YET, false);
    return view.chosen || view.run->has_error ? leave_or(&view, BOSK_ERROR)
                                              : bosk_sleep_until(context, first_deadline(&view));
}

static struct steadiness steadiness(bosk_context *context) {
    const struct view view = called_view(context);
    if (view.run->is_edited || !bosk_child_is_live(context, view.state) ||
        bosk_live_child_count(context) > 1 || is_busy(&view))
        return (struct steadiness){0};
    if (view.machine->hears_signals) {
        EACH_TRANSITION(&view, each)
        if (has_heard(&view, each))
            return (struct steadiness){0};
    }
    return (struct steadiness){first_deadline(&view)};
}

void bosk_note_machine_edit(bosk_forest *forest, struct tree *tree, const struct node *node) {
    const struct node *machine = is_transition(node) ? node->parent : node;
    if (!is_open(tree, machine))
        return;
    struct machine_run *run = state_at(tree, machine->run_state);
    run->is_edited = true;
    /* A delay that has begun ends when it would have, but a count may be another signal's. */
    if (node != machine && node->constants[TRANSITION_AFTER].type == BOSK_NULL)
        run->marks[node->position] = 0;
    bosk_wake_node(forest, tree, machine);
}

static bosk_answer run_script(bosk_context *context) {
    const bosk_value *params = context->params;
    if (params[TRANSITION_INTO].type != BOSK_NULL) {
        bosk_value value;
        bosk_latest_signal(context, params[TRANSITION_SIGNAL].key, &value);
        if (bosk_output(context, TRANSITION_INTO, &value) == BOSK_ERROR)
            return BOSK_ERROR;
    }
    return params[TRANSITION_CODE].type != BOSK_NULL &&
                   bosk_evaluate(context, TRANSITION_CODE, NULL) == BOSK_ERROR
               ? BOSK_ERROR
               : BOSK_SUCCESS;
}

/* The types */

static const bosk_param_def MACHINE_PARAMS[] = {
    [MACHINE_HISTORY] = {"history",
                         "After an interrupt, it starts again in the state that it was in.",
                         .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
};

static const bosk_param_def TRANSITION_PARAMS[] = {
    [TRANSITION_WHEN] = {"when",
                         "Fires when this is true. A child that is a condition can stand for it.",
                         .type = BOSK_EXPRESSION},
    [TRANSITION_FROM] = {"from", "A state's name, or a list of them. By default, any state.",
                         .type = BOSK_ANY, .flags = BOSK_FIXED},
    [TRANSITION_EXCEPT] = {"except", "In place of `from`: any state but this one, or these.",
                           .type = BOSK_ANY, .flags = BOSK_FIXED},
    [TRANSITION_TO] = {"to", "The name of the state that it enters.", .type = BOSK_STRING,
                       .flags = BOSK_FIXED | BOSK_REQUIRED},
    [TRANSITION_ON] = {"on", "Fires when the state ends with this result.",
                       "failure|success|either", BOSK_CHOICE, BOSK_FIXED | BOSK_OPTIONAL},
    [TRANSITION_SIGNAL] = {"signal", "Fires when this signal arrives.", .type = BOSK_SIGNAL,
                           .flags = BOSK_FIXED | BOSK_WATCHED},
    [TRANSITION_AFTER] = {"after", "Fires this many seconds after the state was entered.",
                          .type = BOSK_EXPRESSION},
    [TRANSITION_IF] = {"if", "A test that is made when it fires. It is taken only if that passes.",
                       .type = BOSK_EXPRESSION},
    [TRANSITION_CODE] = {"code", "A script that runs between the old state and the new one.",
                         .type = BOSK_EXPRESSION, .flags = BOSK_OUTPUT},
    [TRANSITION_REENTER] = {"reenter", "Lets it lead from its own target, which starts again.",
                            .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
    [TRANSITION_INTO] = {"into", "A key that gets the signal's value, before the script runs.",
                         .type = BOSK_KEY, .flags = BOSK_FIXED | BOSK_OUTPUT},
    [TRANSITION_INVERT] = {"invert", "Fires when `when` or its child fails.", .type = BOSK_BOOLEAN,
                           .flags = BOSK_FIXED},
    [TRANSITION_POLL] = {"poll",
                         "Tests `when` or its child again at this interval, as a guard does.",
                         .type = BOSK_NUMBER,
                         .flags = BOSK_FIXED | BOSK_OPTIONAL | BOSK_NOT_NEGATIVE},
};

static const bosk_type_def MACHINE = {
    "state_machine",
    "Runs one of its named children, which are its states, and goes to another by its transitions. "
    "It starts in the first, and ends with a result that no transition takes.",
    MACHINE_PARAMS,
    COUNT_OF(MACHINE_PARAMS),
    BOSK_COMPOSITE,
    BOSK_EDITABLE | BOSK_THREAD_SAFE,
    .run_state_size = sizeof(struct machine_run),
    .lasting_state_size = sizeof(uint64_t),
    .check = check_machine,
    .describe_run = describe_run,
    .describe_lasting = describe_history,
    .on_execute = visit,
    .on_report = hear_result,
    .on_visit = visit,
    .on_suspend = hear_suspension,
};

/* A transition never runs its child, which only its guard tests, so it needs no on_report. */
static const bosk_type_def TRANSITION = {
    "transition",
    "Leads from one state of a `state_machine` to another. It has one trigger: `on`, `signal`, "
    "`after`, or `when`.",
    TRANSITION_PARAMS,
    COUNT_OF(TRANSITION_PARAMS),
    BOSK_COMPOSITE,
    BOSK_EDITABLE | BOSK_THREAD_SAFE,
    .max_children = 1,
    .on_execute = run_script,
};

bosk_status bosk_add_machine_types(struct registry *registry) {
    bosk_status status = bosk_add_type(registry, &MACHINE, NULL);
    if (status == BOSK_OK)
        status = bosk_add_type(registry, &TRANSITION, &(struct plain_flow){FLOW_HOOKS});
    if (status != BOSK_OK)
        return status;
    struct node_type *machine = registry->types.items[registry->types.count - 2];
    struct node_type *transition = registry->types.items[registry->types.count - 1];
    machine->machine_part = THE_MACHINE;
    machine->traits.steadiness = steadiness;
    transition->machine_part = A_TRANSITION;
    transition->def.min_children = 0;
    return BOSK_OK;
}
