/* What happens to a traced tree: its turns and calls, and what interrupts it. */
#include "trace/tracer.h"

static const char *const REASONS[] = {
    [BOSK_REASON_ABORT] = "abort", [BOSK_REASON_PAUSE] = "pause",     [BOSK_REASON_STOP] = "stop",
    [BOSK_REASON_RESET] = "reset", [BOSK_REASON_DESTROY] = "destroy",
};

static const char *const HOOKS[] = {
    [BOSK_ON_STEP] = "step",     [BOSK_ON_TEST] = "step",   [BOSK_ON_EXECUTE] = "execute",
    [BOSK_ON_REPORT] = "report", [BOSK_ON_VISIT] = "visit", [BOSK_ON_SUSPEND] = "suspend",
};

static void add_node(struct tracer *tracer, const struct node *node, const bosk_type_def *type) {
    bosk_line_count(&tracer->lines, "node", node->index);
    bosk_line_text(&tracer->lines, "type", spell_type(tracer, type));
    bosk_line_text(&tracer->lines, "name", node->name);
}

struct lines *bosk_begin_event(struct tracer *tracer, const struct tree *tree, const char *event,
                               const struct node *node) {
    if (!is_writing(tracer))
        return NULL;
    bosk_line_begin(&tracer->lines, tracer->frame, event);
    bosk_line_count(&tracer->lines, "tree", subject_of(tracer, tree)->number);
    if (node)
        add_node(tracer, node, &node->type->def);
    return &tracer->lines;
}

void bosk_write_event(struct tracer *tracer, const struct tree *tree, const char *event,
                      const struct node *node, const char *name, const char *text) {
    if (!bosk_begin_event(tracer, tree, event, node))
        return;
    bosk_line_text(&tracer->lines, name, text);
    bosk_send_line(tracer);
}

/* For the lines that stand for the root's hooks. */
static void send_with_loop(struct tracer *tracer, const struct tree *tree) {
    bosk_line_count(&tracer->lines, "loop", loop_count_of(tree));
    bosk_send_line(tracer);
}

static void add_slot(struct lines *lines, const struct slot *slot) {
    if (slot)
        bosk_line_text(lines, scope_of(slot->key) == SCOPE_SIGNAL ? "signal" : "key", slot->name);
}

static struct traced_node *traced_node(const struct runner *runner, const struct node *node) {
    return &subject_of(tracer_of(runner), runner->tree)->nodes[node->index];
}

/* Turns */

bool bosk_trace_turn(struct runner *runner) {
    struct tracer *tracer = tracer_of(runner);
    const struct tree *tree = runner->tree;
    struct subject *subject = subject_of(tracer, tree);
    runner->tracing = true;
    bosk_trace_keys(tracer, tree, NULL);
    if ((subject->opens_execution || tree->alerts & ALERT_EXECUTION) &&
        bosk_begin_event(tracer, tree, "execute", NULL))
        send_with_loop(tracer, tree);
    subject->opens_execution = false;
    return bosk_release_turn(runner);
}

static void end_pass(struct runner *runner, bosk_answer result) {
    struct tracer *tracer = tracer_of(runner);
    subject_of(tracer, runner->tree)->opens_execution = true;
    bosk_exit_node(runner, root_of(runner->tree), result);
    if (!bosk_begin_event(tracer, runner->tree, "report", NULL))
        return;
    bosk_line_text(&tracer->lines, "result", spell_answer(result));
    send_with_loop(tracer, runner->tree);
}

static void await_answer(struct tracer *tracer, enum answerer answerer) {
    tracer->answerer = (uint8_t)answerer;
    tracer->call_began = read_clock(tracer);
}

/* Whether the step calls a hook of its node's type, rather than a default. */
static bool calls_own_hook(const struct step *step) {
    const struct node_type *type = step->node->type;
    return has_hook(type, step->call.hook) &&
           step->function == bosk_deciding_hook_of(&type->def, step->call.hook);
}

static enum answerer answerer_of(const struct tree *tree, const struct step *step) {
    const struct branch *branch = branch_at(tree, step->branch);
    if (step->operation == OP_HOOK && branch->ticket && is_completed(branch))
        return BY_TICKET;
    return calls_own_hook(step) ? BY_HOOK : BY_NOBODY;
}

void bosk_trace_step(struct runner *runner) {
    struct tracer *tracer = tracer_of(runner);
    struct subject *subject = subject_of(tracer, runner->tree);
    const struct step *step = runner->step;
    const struct node *node = step->node;
    const struct node *root = root_of(runner->tree);
    bosk_trace_keys(tracer, runner->tree, NULL);
    if (subject->nodes[0].activity == BOSK_IDLE) {
        bosk_enter_node(runner, root);
        bosk_pass_moment(runner, root, BOSK_BREAK_START);
        bosk_trace_flow(runner, root->children[0], ENTERING);
    }
    if (starts_run(step) && step != tracer->released)
        bosk_pass_moment(runner, node, BOSK_BREAK_START);
    tracer->released = NULL;
    if (bosk_hold_turn(runner))
        return;

    bool prepares = step->operation == OP_PREPARE;
    if (prepares ? node->type->plain.flow == FLOW_SUBTREE : step->call.starting)
        bosk_enter_node(runner, node);
    tracer->cause = (struct cause){prepares ? "displaced" : "parent", node};
    if (step->operation == OP_END_PASS) {
        end_pass(runner, step->call.result);
    } else if (!prepares) {
        runner->attention = ATTENTION;
        await_answer(tracer, answerer_of(runner->tree, step));
    }
}

void bosk_trace_retest(struct runner *runner, const struct observer *observer) {
    struct tracer *tracer = tracer_of(runner);
    struct traced_node *guard = traced_node(runner, observer->guard);
    bosk_trace_keys(tracer, runner->tree, NULL);
    tracer->cause = (struct cause){"guard", observer->guard, guard->doubt};
    guard->doubt = NULL;
    if (bosk_begin_event(tracer, runner->tree, "retest", observer->guard)) {
        add_slot(&tracer->lines, tracer->cause.slot);
        bosk_send_line(tracer);
    }
    await_answer(tracer, BY_HOOK);
}

void bosk_trace_doubt(bosk_forest *forest, const struct tree *tree, const struct observer *observer,
                      const struct slot *slot) {
    struct subject *subject = subject_of(forest->tracer, tree);
    if (subject->blueprint == tree->blueprint)
        subject->nodes[observer->guard->index].doubt = slot;
}

void bosk_trace_turn_end(struct runner *runner) {
    struct tracer *tracer = tracer_of(runner);
    runner->tracing = false;
    bosk_trace_keys(tracer, runner->tree, NULL);
    if (runner->tree->state == BOSK_FINISHED)
        bosk_write_event(tracer, runner->tree, "finish", NULL, NULL, NULL);
    if (!subject_of(tracer, runner->tree)->held.step)
        bosk_hold_turn(runner);
}

/* Calls */

void bosk_trace_no_call(struct runner *runner) {
    tracer_of(runner)->answerer = BY_NOBODY;
}

/* The child that an answer runs, or NULL. */
static const struct node *child_run_by(const struct step *step, bosk_answer answer) {
    const struct node *node = step->node;
    uint32_t position =
        answer - (answer >= BOSK_TRY_CHILD(0) ? BOSK_TRY_CHILD(0) : BOSK_RUN_CHILD(0));
    if (opens_decorator(step) && answer == BOSK_SUCCESS)
        position = 0;
    return position < node->child_count ? node->children[position] : NULL;
}

static void write_call(struct tracer *tracer, const struct tree *tree, const struct step *step,
                       bosk_answer answer) {
    struct lines *lines = bosk_begin_event(tracer, tree, "call", NULL);
    if (!lines)
        return;
    const struct node *child = answer < BOSK_ANSWER_COUNT ? NULL : child_run_by(step, answer);
    add_node(tracer, step->node, bosk_get_type(tracer->forest, step->call.type));
    bosk_line_text(lines, "hook", HOOKS[step->call.hook]);
    bosk_line_text(lines, "result",
                   answer < BOSK_ANSWER_COUNT ? spell_answer(answer)
                   : child                    ? "child"
                   : answer == ANSWER_SEARCH  ? "search"
                   : answer == ANSWER_GIVE_UP ? "give_up"
                                              : "invalid");
    if (child)
        bosk_line_count(lines, "child", child->index);
    bosk_send_line(tracer);
}

void bosk_trace_call(struct runner *runner, const struct step *step, bosk_answer answer) {
    struct tracer *tracer = tracer_of(runner);
    const struct tree *tree = runner->tree;
    if (tracer->answerer == BY_HOOK) {
        bosk_node_profile *profile =
            &subject_of(tracer, tree)->shape->nodes[step->node->index].profile;
        profile->calls++;
        profile->time += read_clock(tracer) - tracer->call_began;
    }
    bosk_trace_keys(tracer, tree, step->node);
    if (tracer->answerer == BY_HOOK)
        write_call(tracer, tree, step, answer);
    else if (tracer->answerer == BY_TICKET)
        bosk_write_event(tracer, tree, "complete", step->node, "result", spell_answer(answer));
    const struct node *child = child_run_by(step, answer);
    const struct branch *branch =
        child && child->fork == child ? branch_at(tree, child->branch) : NULL;
    tracer->resumes_child = branch && branch->position && !(branch->flags & BRANCH_DOOMED);
    if (runner->search.asker)
        await_answer(tracer, BY_HOOK);
}

static void write_notify(struct runner *runner, const struct node *origin, uint8_t reason) {
    struct tracer *tracer = tracer_of(runner);
    subject_of(tracer, runner->tree)->opens_execution = true;
    struct lines *lines = bosk_begin_event(tracer, runner->tree, "notify", origin);
    if (!lines)
        return;
    bosk_line_text(lines, "status", reason ? "interrupt" : "executing");
    bosk_line_text(lines, "reason", REASONS[reason]);
    bosk_line_open(lines, "to", '[');
    for (const struct node *node = origin->parent; node; node = node->parent)
        if (!node->parent || (!reason && node->type->def.flags & BOSK_PARALLEL))
            bosk_line_count(lines, NULL, node->index);
    bosk_line_close(lines, ']');
    send_with_loop(tracer, runner->tree);
}

void bosk_trace_answer(struct runner *runner, const struct step *step, bosk_answer answer) {
    struct tracer *tracer = tracer_of(runner);
    const struct node *node = step->node;
    const struct node *child = child_run_by(step, answer);
    bosk_trace_keys(tracer, runner->tree, node); /* A search writes its key last. */
    traced_node(runner, node)->activity = BOSK_OPEN;
    if (is_observed_test(node))
        traced_node(runner, node->parent)->doubt = NULL;
    if (suspends(step, answer)) {
        traced_node(runner, node)->activity = answer == BOSK_SLEEP ? BOSK_ASLEEP : BOSK_SUSPENDED;
        bosk_write_event(tracer, runner->tree, "suspend", node, "result", spell_answer(answer));
        if (answer == BOSK_EXECUTING)
            write_notify(runner, node, 0);
    } else if (child) {
        if (!tracer->resumes_child)
            bosk_trace_flow(runner, child, ENTERING);
    } else if (answer != BOSK_EXECUTING) {
        bool reports_first =
            opens_decorator(step) && answer == BOSK_FAILURE && node->refuse->node == node;
        if (!reports_first)
            bosk_trace_flow(runner, node,
                            answer == BOSK_DONE ? policy_in(node, params_of(runner, node))
                                                : answer);
    }
}

void bosk_trace_give_up(struct runner *runner, const struct node *leaf) {
    tracer_of(runner)->cause = (struct cause){"give_up", leaf};
    bosk_exit_node(runner, leaf, BOSK_FAILURE);
}

/* Interrupts and commands */

void bosk_write_interrupt(struct tracer *tracer, const struct tree *tree, const struct node *node,
                          uint8_t reason, uint32_t origin) {
    const struct cause *cause = &tracer->cause;
    struct lines *lines = bosk_begin_event(tracer, tree, "interrupt", node);
    if (!lines)
        return;
    bosk_line_text(lines, "reason", REASONS[reason]);
    if (origin != BOSK_NONE)
        bosk_line_count(lines, "origin", origin);
    bosk_line_text(lines, "cause", cause->word);
    if (cause->by) {
        bosk_line_count(lines, "by", cause->by->index);
        bosk_line_text(lines, "by_type", spell_type(tracer, &cause->by->type->def));
    }
    add_slot(lines, cause->slot);
    bosk_send_line(tracer);
}

static void interrupt(struct runner *runner, const struct node *node, uint8_t reason,
                      uint32_t origin) {
    if (traced_node(runner, node)->activity == BOSK_IDLE)
        return;
    bosk_write_interrupt(tracer_of(runner), runner->tree, node, reason, origin);
    if (reason != BOSK_REASON_PAUSE)
        traced_node(runner, node)->activity = BOSK_IDLE;
    if (runner->tracing)
        bosk_pass_moment(runner, node, BOSK_BREAK_END);
}

void bosk_trace_interrupt(struct runner *runner, const struct node *deepest, const struct node *top,
                          const struct notice *notice) {
    for (const struct node *node = deepest; node != top; node = node->parent)
        interrupt(runner, node, notice->reason, notice->origin);
}

void bosk_trace_notify(struct runner *runner, const struct notice *notice) {
    write_notify(runner, node_at(runner->tree, notice->origin), notice->reason);
}

void bosk_trace_halt(struct runner *runner, uint8_t reason) {
    struct tracer *tracer = tracer_of(runner);
    struct subject *subject = subject_of(tracer, runner->tree);
    interrupt(runner, root_of(runner->tree), reason, BOSK_NONE);
    if (reason !=
        BOSK_REASON_DESTROY) /* That line is the tree's last, and so waits for its hooks. */
        bosk_write_event(tracer, runner->tree, REASONS[reason], NULL, NULL, NULL);
    subject->opens_execution = true;
    if (reason != BOSK_REASON_PAUSE)
        subject->held.step = NULL;
}

void bosk_trace_order(bosk_forest *forest, struct tree *tree, uint32_t order) {
    struct tracer *tracer = forest->tracer;
    if (order == ORDER_CONSTRUCT)
        bosk_enrol(tracer, tree);
    if (!is_traced(tree))
        return;
    struct subject *subject = subject_of(tracer, tree);
    bosk_trace_keys(tracer, tree, NULL);
    tracer->cause = (struct cause){"command"};
    if (order == ORDER_PAUSE && subject->is_breaking) {
        tracer->cause.word = "breakpoint";
        subject->is_breaking = false;
    } else if (order == ORDER_PLAY && tree->state != BOSK_PLAYING) {
        bosk_write_event(tracer, tree, "play", NULL, NULL, NULL);
    } else if (order == ORDER_RENEW) {
        bosk_write_event(tracer, tree, "respawn", NULL, NULL, NULL);
    } else if (order == ORDER_FREE) {
        bosk_write_event(tracer, tree, "destroy", NULL, NULL, NULL);
        bosk_drop_subject(tracer, subject);
    }
}

void bosk_trace_signal(bosk_forest *forest, const struct tree *tree, const struct slot *slot,
                       const bosk_value *value) {
    struct lines *lines = bosk_begin_event(forest->tracer, tree, "signal", NULL);
    if (!lines)
        return;
    add_slot(lines, slot);
    bosk_line_value(lines, "value", value);
    bosk_send_line(forest->tracer);
}

void bosk_trace_message(bosk_forest *forest, const struct tree *tree, const bosk_message *message) {
    bosk_write_event(forest->tracer, tree, message->is_fault ? "fault" : "log",
                     node_at(tree, message->node), "text", message->text);
}
