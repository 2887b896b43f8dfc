/* Writes what happens to a traced tree: its turns and calls, and what interrupts it. */
#include "blueprint/flow.h"
#include "blueprint/machine.h"
#include "trace/tracer.h"
#include "tree/closing.h"

static const char *const REASONS[] = {
    [BOSK_REASON_ABORT] = "abort", [BOSK_REASON_PAUSE] = "pause",     [BOSK_REASON_STOP] = "stop",
    [BOSK_REASON_RESET] = "reset", [BOSK_REASON_DESTROY] = "destroy",
};

static const char *const HOOKS[] = {
    [BOSK_ON_STEP] = "step",     [BOSK_ON_TEST] = "step",   [BOSK_ON_EXECUTE] = "execute",
    [BOSK_ON_REPORT] = "report", [BOSK_ON_VISIT] = "visit", [BOSK_ON_SUSPEND] = "suspend",
    [BOSK_ON_ABORT] = "abort",
};

static void add_node(struct tracer *tracer, const struct node *node, const bosk_type_def *type) {
    bosk_line_count(&tracer->lines, "node", node->index);
    bosk_line_text(&tracer->lines, "type", spell_type(tracer, type));
    bosk_line_text(&tracer->lines, "name", node->facts->name);
}

struct lines *bosk_begin_event(struct tracer *tracer, const struct tree *tree, const char *event,
                               const struct node *node) {
    if (!is_writing(tracer))
        return NULL;
    bosk_line_begin(&tracer->lines, tracer->frame, event);
    bosk_line_count(&tracer->lines, "tree", traced_tree_of(tracer, tree)->number);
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

/* Ends a line that stands for one of the root's hooks, which also gives the pass's number. */
static void send_with_loop(struct tracer *tracer, const struct tree *tree) {
    bosk_line_count(&tracer->lines, "loop", loop_count_of(tree));
    bosk_send_line(tracer);
}

static void add_slot(struct lines *lines, const struct slot *slot) {
    if (slot)
        bosk_line_text(lines, scope_of(slot->key) == SCOPE_SIGNAL ? "signal" : "key", slot->name);
}

static struct traced_node *traced_node(const struct executor *executor, const struct node *node) {
    return &traced_tree_of(tracer_of(executor), executor->tree)->nodes[node->index];
}

/* Turns */

bool bosk_trace_turn(struct executor *executor) {
    struct tracer *tracer = tracer_of(executor);
    const struct tree *tree = executor->tree;
    struct traced_tree *traced = traced_tree_of(tracer, tree);
    executor->pending |= PENDING_TRACE;
    bosk_trace_keys(tracer, tree, NULL);
    if ((traced->opens_execution || tree->alerts & ALERT_EXECUTION) &&
        bosk_begin_event(tracer, tree, "execute", NULL))
        send_with_loop(tracer, tree);
    traced->opens_execution = false;
    return bosk_release_turn(executor);
}

static void end_pass(struct executor *executor, bosk_answer result) {
    struct tracer *tracer = tracer_of(executor);
    traced_tree_of(tracer, executor->tree)->opens_execution = true;
    bosk_exit_node(executor, root_of(executor->tree), result);
    if (!bosk_begin_event(tracer, executor->tree, "report", NULL))
        return;
    bosk_line_text(&tracer->lines, "result", spell_answer(result));
    send_with_loop(tracer, executor->tree);
}

static void await_answer(struct tracer *tracer, enum answerer answerer) {
    tracer->answerer = (uint8_t)answerer;
    tracer->call_began = read_clock(tracer);
}

static enum answerer answerer_of(const struct tree *tree, const struct step *step) {
    const struct branch *branch = branch_at(tree, step->branch);
    if (step->operation == OP_HOOK && branch->ticket && is_completed(branch))
        return BY_TICKET;
    return step->flags & STEP_HAS_OWN_HOOK ? BY_HOOK : BY_NOBODY;
}

void bosk_trace_step(struct executor *executor) {
    struct tracer *tracer = tracer_of(executor);
    struct traced_tree *traced = traced_tree_of(tracer, executor->tree);
    const struct step *step = executor->step;
    const struct node *node = step->node;
    const struct node *root = root_of(executor->tree);
    bosk_trace_keys(tracer, executor->tree, NULL);
    if (traced->nodes[0].activity == BOSK_IDLE) {
        bosk_enter_node(executor, root);
        bosk_check_breakpoint(executor, root, BOSK_BREAK_START);
        bosk_trace_flow(executor, root->children[0], ENTERING);
    }
    if (starts_run(step) && step->call.hook != BOSK_ON_ABORT && step != tracer->released)
        bosk_check_breakpoint(executor, node, BOSK_BREAK_START);
    tracer->released = NULL;
    if (bosk_hold_turn(executor))
        return;

    bool prepares = step->operation == OP_PREPARE;
    if (prepares ? node->type->plain.flow == FLOW_SUBTREE : step->call.starting)
        bosk_enter_node(executor, node);
    tracer->cause = (struct cause){prepares ? "displaced" : "parent", node};
    if (step->operation == OP_END_PASS) {
        end_pass(executor, step->call.result);
    } else if (!prepares) {

        await_answer(tracer, answerer_of(executor->tree, step));
    }
}

void bosk_trace_retest(struct executor *executor, const struct guard *guard) {
    struct tracer *tracer = tracer_of(executor);
    struct traced_node *traced_guard = traced_node(executor, guard->node);
    bosk_trace_keys(tracer, executor->tree, NULL);
    tracer->cause = (struct cause){"guard", guard->node, traced_guard->changed_slot};
    traced_guard->changed_slot = NULL;
    if (bosk_begin_event(tracer, executor->tree, "retest", guard->node)) {
        add_slot(&tracer->lines, tracer->cause.slot);
        bosk_send_line(tracer);
    }
    await_answer(tracer, BY_HOOK);
}

void bosk_trace_dirty(bosk_forest *forest, const struct tree *tree, const struct guard *guard,
                      const struct slot *slot) {
    struct traced_tree *traced = traced_tree_of(forest->tracer, tree);
    if (traced->blueprint == tree->blueprint)
        traced->nodes[guard->node->index].changed_slot = slot;
}

void bosk_trace_turn_end(struct executor *executor) {
    struct tracer *tracer = tracer_of(executor);
    clear_pending(executor, PENDING_TRACE);
    bosk_trace_keys(tracer, executor->tree, NULL);
    if (executor->tree->state == BOSK_FINISHED)
        bosk_write_event(tracer, executor->tree, "finish", NULL, NULL, NULL);
    if (!traced_tree_of(tracer, executor->tree)->held.step)
        bosk_hold_turn(executor);
}

/* Calls */

void bosk_trace_no_call(struct executor *executor) {
    tracer_of(executor)->answerer = BY_NOBODY;
}

/* Returns the child that an answer runs, or NULL. */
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
                   answer < BOSK_ANSWER_COUNT     ? spell_answer(answer)
                   : child                        ? "child"
                   : answer == ANSWER_FOLLOW_UP   ? "search"
                   : answer == ANSWER_CLOSE_CHILD ? "close"
                   : answer == ANSWER_GIVE_UP     ? "give_up"
                                                  : "invalid");
    if (child)
        bosk_line_count(lines, "child", child->index);
    bosk_send_line(tracer);
}

void bosk_trace_call(struct executor *executor, const struct step *step, bosk_answer answer) {
    struct tracer *tracer = tracer_of(executor);
    const struct tree *tree = executor->tree;
    if (tracer->answerer == BY_HOOK) {
        bosk_node_profile *profile =
            &traced_tree_of(tracer, tree)->traced_blueprint->nodes[step->node->index].profile;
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
    if (child && is_transition(child))
        tracer->cause = (struct cause){"transition", child};
    tracer->resumes_child = branch && branch->position && !(branch->flags & BRANCH_TO_ABORT);
    if (executor->follow_up.asker)
        await_answer(tracer, BY_HOOK);
}

static void write_notify(struct executor *executor, const struct node *origin, uint8_t reason) {
    struct tracer *tracer = tracer_of(executor);
    traced_tree_of(tracer, executor->tree)->opens_execution = true;
    struct lines *lines = bosk_begin_event(tracer, executor->tree, "notify", origin);
    if (!lines)
        return;
    bosk_line_text(lines, "status", reason ? "interrupt" : "executing");
    bosk_line_text(lines, "reason", REASONS[reason]);
    bosk_line_open(lines, "to", '[');
    for (const struct node *node = origin->parent; node; node = node->parent)
        if (!node->parent || (!reason && node->type->def.flags & BOSK_PARALLEL &&
                              !has_given_result(executor->tree, node)))
            bosk_line_count(lines, NULL, node->index);
    bosk_line_close(lines, ']');
    send_with_loop(tracer, executor->tree);
}

void bosk_trace_answer(struct executor *executor, const struct step *step, bosk_answer answer) {
    struct tracer *tracer = tracer_of(executor);
    const struct node *node = step->node;
    const struct node *child = child_run_by(step, answer);
    bosk_trace_keys(tracer, executor->tree, node); /* A search writes its key last. */
    traced_node(executor, node)->activity = BOSK_OPEN;
    if (is_guard_test(node))
        traced_node(executor, node->parent)->changed_slot = NULL;
    if (suspends(step, answer)) {
        traced_node(executor, node)->activity = answer == BOSK_SLEEP ? BOSK_ASLEEP : BOSK_SUSPENDED;
        bosk_write_event(tracer, executor->tree, "suspend", node, "result", spell_answer(answer));
        if (answer == BOSK_EXECUTING)
            write_notify(executor, node, 0);
    } else if (child) {
        if (!tracer->resumes_child)
            bosk_trace_flow(executor, child, ENTERING);
    } else if (answer != BOSK_EXECUTING) {
        bool reports_first =
            opens_decorator(step) && answer == BOSK_FAILURE && node->refuse->node == node;
        if (!reports_first)
            bosk_trace_flow(executor, node,
                            answer == BOSK_DONE ? policy_in(node, executor->context.params)
                                                : answer);
    }
}

void bosk_trace_give_up(struct executor *executor, const struct node *leaf) {
    tracer_of(executor)->cause = (struct cause){"give_up", leaf};
    bosk_exit_node(executor, leaf, BOSK_FAILURE);
}

/* Interrupts and commands */

static void send_with_cause(struct tracer *tracer) {
    const struct cause *cause = &tracer->cause;
    struct lines *lines = &tracer->lines;
    bosk_line_text(lines, "cause", cause->word);
    if (cause->by) {
        bosk_line_count(lines, "by", cause->by->index);
        bosk_line_text(lines, "by_type", spell_type(tracer, &cause->by->type->def));
    }
    add_slot(lines, cause->slot);
    bosk_send_line(tracer);
}

void bosk_write_interrupt(struct tracer *tracer, const struct tree *tree, const struct node *node,
                          uint8_t reason, uint32_t origin) {
    struct lines *lines = bosk_begin_event(tracer, tree, "interrupt", node);
    if (!lines)
        return;
    bosk_line_text(lines, "reason", REASONS[reason]);
    if (origin != BOSK_NONE)
        bosk_line_count(lines, "origin", origin);
    send_with_cause(tracer);
}

void bosk_trace_closing(struct executor *executor, const struct node *node) {
    if (bosk_begin_event(tracer_of(executor), executor->tree, "closing", node))
        send_with_cause(tracer_of(executor));
}

void bosk_trace_closed(struct executor *executor, const struct node *node) {
    tracer_of(executor)->cause = (struct cause){"closed", node};
    bosk_write_event(tracer_of(executor), executor->tree, "closed", node, NULL, NULL);
}

static void interrupt(struct executor *executor, const struct node *node, uint8_t reason,
                      uint32_t origin) {
    if (traced_node(executor, node)->activity == BOSK_IDLE)
        return;
    bosk_write_interrupt(tracer_of(executor), executor->tree, node, reason, origin);
    if (reason != BOSK_REASON_PAUSE)
        traced_node(executor, node)->activity = BOSK_IDLE;
    if (is_tracing_turn(executor))
        bosk_check_breakpoint(executor, node, BOSK_BREAK_END);
}

void bosk_trace_interrupt(struct executor *executor, const struct node *deepest,
                          const struct node *top, const struct notice *notice) {
    for (const struct node *node = deepest; node != top; node = node->parent)
        interrupt(executor, node, notice->reason, notice->origin);
}

void bosk_trace_notify(struct executor *executor, const struct notice *notice) {
    write_notify(executor, node_at(executor->tree, notice->origin), notice->reason);
}

void bosk_trace_halt(struct executor *executor, uint8_t reason) {
    struct tracer *tracer = tracer_of(executor);
    struct traced_tree *traced = traced_tree_of(tracer, executor->tree);
    interrupt(executor, root_of(executor->tree), reason, BOSK_NONE);
    if (reason !=
        /* The line for a destroy is the tree's last, and so waits for its hooks. */
        BOSK_REASON_DESTROY)
        bosk_write_event(tracer, executor->tree, REASONS[reason], NULL, NULL, NULL);
    traced->opens_execution = true;
    if (reason != BOSK_REASON_PAUSE)
        traced->held.step = NULL;
}

static void trace_command(struct tracer *tracer, enum tree_event event, struct tree *tree) {
    struct traced_tree *traced = traced_tree_of(tracer, tree);
    bosk_trace_keys(tracer, tree, NULL);
    tracer->cause = (struct cause){"command"};
    if (event == TREE_PAUSED && traced->is_breaking) {
        tracer->cause.word = "breakpoint";
        traced->is_breaking = false;
    } else if (event == TREE_PLAYED && tree->state != BOSK_PLAYING) {
        bosk_write_event(tracer, tree, "play", NULL, NULL, NULL);
    } else if (event == TREE_RESPAWNED) {
        bosk_write_event(tracer, tree, "respawn", NULL, NULL, NULL);
    } else if (event == TREE_DESTROYED) {
        bosk_write_event(tracer, tree, "destroy", NULL, NULL, NULL);
        bosk_free_traced_tree(tracer, traced);
    }
}

void bosk_trace_tree_event(bosk_forest *forest, enum tree_event event, struct tree *tree) {
    if (event == TREE_CREATED)
        bosk_trace_if_chosen(forest->tracer, tree);
    if (event == TREE_RESTORED)
        bosk_trace_restore(forest, tree ? handle_of(forest->trees, tree) : BOSK_ALL_TREES);
    else if (event == TREE_HAS_MOVED && is_traced(tree))
        bosk_trace_move(forest);
    else if (event < TREE_HAS_MOVED && is_traced(tree))
        trace_command(forest->tracer, event, tree);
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
