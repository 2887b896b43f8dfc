/* A state machine is a supervisor with one live child. A transition that watches a test has a
 * guard, which keeps a verdict only while the transition leads from the present state. So a steady
 * turn passes the machine by, and tests or polls those guards as it does any others.
 *
 * The machine first chooses a transition, and then takes it: it interrupts the state, runs the
 * transition's node, which runs the script, and enters the target. */
#include "bosk/blackboard.h"
#include "schedule/wake.h"
#include "vm/machine/view.h"

static void describe_run(bosk_state *state) {
    struct machine_run *run = state->data;
    bosk_field(state, BOSK_FIELD_64, &run->name);
    bosk_field(state, BOSK_FIELD_64, &run->frame);
    bosk_field(state, BOSK_FIELD_BOOL, &run->has_error);
    bosk_field(state, BOSK_FIELD_BOOL, &run->is_edited);
    bosk_child_fields(state, BOSK_FIELD_COUNT, run->marks, NULL);
    bosk_child_fields(state, BOSK_FIELD_8, flags_in(run, state->child_count), NULL);
    if (state->is_loading)
        run->state = run->chosen = 0;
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

/* Hooks */

static uint64_t *history_of(const struct view *view) {
    return state_at(view->executor->tree, view->node->lasting_state);
}

static bosk_answer finish(const struct view *view, bosk_answer result) {
    *history_of(view) = 0;
    bosk_disarm_transitions(view);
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
    bosk_arm_transitions(view);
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

static bool must_leave(const struct view *view) {
    return view->chosen || view->run->has_error;
}

static bosk_answer leave(const struct view *view) {
    return view->run->has_error ? finish(view, BOSK_ERROR) : take_chosen(view);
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
        bosk_arm_transitions(view);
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
    bosk_look_for_transition(&view, NO_RESULT_YET, true);
    return must_leave(&view) ? leave(&view) : run_only(context, view.state);
}

static bosk_answer hear_result(bosk_context *context) {
    struct view view = called_view(context);
    const bosk_call *call = context->call;
    if (call->result == BOSK_ERROR)
        return finish(&view, BOSK_ERROR);
    if (view.chosen && call->child == view.chosen->position) {
        bosk_pass_arrival(&view, view.chosen);
        return enter(&view, view.chosen->to);
    }
    if (call->child != view.state)
        return visit(context);
    bosk_look_for_transition(&view, call->result, false);
    return must_leave(&view) ? leave(&view) : finish(&view, call->result);
}

static bosk_answer hear_suspension(bosk_context *context) {
    struct view view = called_view(context);
    if (context->call->child != view.state)
        return BOSK_REPEAT;
    bosk_look_for_transition(&view, NO_RESULT_YET, false);
    return must_leave(&view) ? leave(&view) : bosk_sleep_until(context, bosk_first_deadline(&view));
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
    struct executor *executor = executor_of(context);
    const struct view view = view_of(executor, called_node(executor)->parent);
    if (view.chosen && !bosk_store_signal(&view, view.chosen))
        return BOSK_ERROR;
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
    [TRANSITION_INTO] = {"into",
                         "A key that gets the signal's value, before `if` or else the script.",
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
    machine->traits.steadiness = bosk_machine_steadiness;
    machine->traits.first_unheard = bosk_first_unheard;
    transition->machine_part = A_TRANSITION;
    transition->def.min_children = 0;
    return BOSK_OK;
}
