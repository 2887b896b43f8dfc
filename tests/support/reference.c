/* The reference interpreter, which walks a tree of structs by recursion. */
#include "support/reference_walk.h"

#include <check.h>

/* Hooks */

struct reply ask(struct tree *tree, const struct node *node, bosk_call call) {
    call.node = node->index;
    return tree->forest->hook(tree->forest->host, tree->index, tree->passes + 1, &call);
}

static void tell(struct tree *tree, const struct node *node, bosk_call call) {
    call.node = node->index;
    bool has_every_hook = node->type == ROOT ? node->is_heard : node->type <= REPORTER;
    if (has_every_hook || (node->is_heard && call.hook == BOSK_ON_NOTIFY))
        tree->notices[tree->notice_count++] = (struct notice){call, tree->passes + 1};
}

void tell_of_exit(struct tree *tree, const struct node *node, uint8_t reason, bosk_answer result) {
    const bosk_call call = {
        .node = node->index, .hook = BOSK_ON_EXIT, .result = (uint8_t)result, .reason = reason};
    if (tree->forest->has_exits && (node->type <= REPORTER || node->is_heard))
        tree->notices[tree->notice_count++] = (struct notice){call, tree->passes + 1};
}

void give_notices(struct tree *tree) {
    for (uint32_t i = 0; i < tree->notice_count; i++)
        tree->forest->hook(tree->forest->host, tree->index, tree->notices[i].loop_count,
                           &tree->notices[i].call);
    tree->notice_count = 0;
}

/* With a reason it is an interrupt. Any notification that reaches the root ends the execution. */
void notify(struct tree *tree, struct node *node, struct node *origin, uint8_t reason) {
    tell(tree, node,
         (bosk_call){.hook = BOSK_ON_NOTIFY, .reason = reason, .origin = origin->index});
    if (node->type == ROOT)
        tree->is_in_execution = false;
}

/* Interrupts */

static void note_cooldown(const struct tree *tree, struct node *node) {
    node->was_reached = true;
    node->is_dirty = false;
    node->test_passed = tree->now >= node->ready_at;
}

/* Open nodes hear from left to right, each after its children. Only a pause ends no run. */
void interrupt(struct tree *tree, struct node *node, uint8_t reason) {
    for (uint32_t i = 0; i < node->child_count; i++)
        interrupt(tree, node->children[i], reason);
    if (node->run.is_open && !node->run.has_own_result)
        notify(tree, node, node, reason);
    if (reason == BOSK_REASON_PAUSE)
        return;
    if (node->run.has_own_result)
        tell_of_exit(tree, node, BOSK_REASON_FINISHED, node->run.verdict);
    else if (node->run.is_open)
        tell_of_exit(tree, node, reason, 0);
    if (node->type == COOLDOWN && node->run.has_let_in && !node->cools_from_start)
        node->ready_at = tree->now + node->seconds;
    if (node->type == COOLDOWN && node->run.is_open && node->was_reached)
        note_cooldown(tree, node);
    node->run = (struct run){0};
    node->is_diverted = false;
}

void abort_children(struct tree *tree, struct node *node) {
    for (uint32_t i = 0; i < node->child_count; i++)
        interrupt(tree, node->children[i], BOSK_REASON_ABORT);
}

/* After the nodes, the root hears once for each that was suspended. */
static void interrupt_tree(struct tree *tree, uint8_t reason) {
    bool was_suspended[MOST_NODES] = {0};
    for (uint32_t i = 0; i < tree->node_count; i++)
        was_suspended[i] = tree->nodes[i].run.is_suspended;
    interrupt(tree, tree->nodes->children[0], reason);
    for (uint32_t i = 0; i < tree->node_count; i++)
        if (was_suspended[i])
            notify(tree, tree->nodes, &tree->nodes[i], reason);
    tree->is_in_execution = false;
}

static void resume(struct tree *tree, const struct node *node) {
    for (uint32_t i = 0; i < node->child_count; i++)
        resume(tree, node->children[i]);
    if ((node->run.is_open && !node->run.has_own_result) || node->type == ROOT)
        tell(tree, node, (bosk_call){.hook = BOSK_ON_RESUME});
}

/* Steps */

/* This check comes before every deciding hook, be it the host's or a built-in one. */
static bool may_decide_after(struct tree *tree, const struct node *node, struct node *running) {
    tree->running = running;
    retest_guards(tree);
    for (const struct node *above = node; above; above = above->parent)
        if (above->is_diverted)
            return false;
    return tree->has_turn;
}

static bool may_decide(struct tree *tree, struct node *node) {
    return may_decide_after(tree, node, node);
}

static bosk_answer suspend(struct tree *tree, struct node *node, int seconds) {
    node->run.is_suspended = true;
    node->run.wakes_at = tree->now + seconds;
    return SUSPENDED;
}

/* Returns what an answer means when it is not one that is special to the hook. */
static bosk_answer obey(struct tree *tree, struct node *node, struct reply reply) {
    if (reply.answer == BOSK_DONE)
        return node->type == ACTION ? node->policy : BOSK_ERROR;
    if (is_result(reply.answer))
        return reply.answer;
    for (struct node *above = node->parent; above; above = above->parent)
        if (reply.answer == BOSK_EXECUTING && (above->type == PARALLEL || above->type == ROOT) &&
            !above->run.has_own_result)
            notify(tree, above, node, 0);
    node->run.has_ticket |= reply.takes_ticket;
    return suspend(tree, node, reply.answer == BOSK_SLEEP ? reply.seconds : 0);
}

bosk_answer step_leaf(struct tree *tree, struct node *node, uint8_t hook, bool starting) {
    if (node->type == KEY_TEST)
        return tree->keys[node->key];
    if (node->type == WAIT)
        return starting ? suspend(tree, node, node->seconds) : BOSK_SUCCESS;
    if (node->run.has_verdict)
        return obey(tree, node, (struct reply){node->run.verdict});
    return obey(tree, node, ask(tree, node, (bosk_call){.hook = hook, .starting = starting}));
}

/* A sequence goes on after success, and a selector after failure. */
static bosk_answer step_in_order(struct tree *tree, struct node *node, bosk_answer goes_on) {
    struct run *run = &node->run;
    for (; run->child < node->child_count; run->child++) {
        bosk_answer answer = walk(tree, node->children[run->child]);
        if (answer != goes_on && answer != BOSK_SKIPPED)
            return answer;
        run->skipped_to += answer == BOSK_SKIPPED && run->skipped_to == run->child;
    }
    return run->skipped_to == node->child_count ? BOSK_SKIPPED : goes_on;
}

static bosk_answer step_inverter(struct tree *tree, struct node *node) {
    bosk_answer answer = walk(tree, node->children[0]);
    return answer <= BOSK_SUCCESS ? !answer : answer;
}

/* A cooldown's branch has begun once the last of the gates at its head has opened. */
static void let_in(struct node *gate) {
    if (starts_with_gates(body_of(gate)))
        return;
    do {
        gate->run.has_let_in = true;
        gate = gate_headed_by(gate, false);
    } while (gate && starts_with_gates(body_of(gate)));
}

static bosk_answer step_guard(struct tree *tree, struct node *node) {
    if (node->run.has_verdict)
        return node->run.verdict;
    if (node->run.child == 0) {
        bosk_answer answer = walk(tree, node->children[0]);
        node->was_reached = is_result(answer);
        node->test_passed = answer == BOSK_SUCCESS;
        if (answer != BOSK_SUCCESS)
            return answer;
        node->run.child = 1;
        let_in(node);
    }
    return walk(tree, node->children[1]);
}

/* Decorators */

static bool passes_by(const struct node *node, bosk_answer result) {
    return result > BOSK_SUCCESS && (node->type == DECORATOR || node->type == COOLDOWN);
}

static struct node *present_child(const struct node *node) {
    if (node->type == ROUND_ROBIN)
        return node->children[node->next_child];
    uint32_t first = node->type == UTILITY ? node->first_tried : 0;
    return node->children[(first + node->run.child) % node->child_count];
}

/* The child's result waits with the decorator until that may decide. */
static bosk_answer await_child(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    run->is_in_child = true;
    if (!run->has_verdict) {
        bosk_answer answer = walk(tree, present_child(node));
        if (!is_result(answer))
            return answer;
        run->verdict = answer;
        run->has_verdict = true;
    }
    const bool has_exit = tree->forest->has_exits && node->type == DECORATOR;
    if ((has_exit || !passes_by(node, run->verdict)) && !may_decide(tree, node))
        return CUT;
    run->has_verdict = run->is_in_child = false;
    return run->verdict;
}

static bosk_answer step_decorator(struct tree *tree, struct node *node, bool starting) {
    if (!node->run.is_in_child) {
        struct reply entry =
            ask(tree, node, (bosk_call){.hook = BOSK_ON_EXECUTE, .starting = starting});
        if (entry.answer > BOSK_SUCCESS)
            return obey(tree, node, entry);
        node->run.has_verdict = entry.answer == BOSK_FAILURE;
        node->run.verdict = BOSK_FAILURE;
    }
    bosk_answer result = await_child(tree, node);
    if (!is_result(result) || passes_by(node, result))
        return result;
    struct reply report =
        ask(tree, node, (bosk_call){.hook = BOSK_ON_REPORT, .result = (uint8_t)result});
    if (report.answer != BOSK_EXECUTING)
        return obey(tree, node, report);
    suspend(tree, node, 0);
    return walk(tree, node);
}

/* The next lap starts at once, unless the last one began in this frame too. */
static bosk_answer step_repeat(struct tree *tree, struct node *node) {
    for (;;) {
        if (!node->run.is_in_child)
            node->run.lap_frame = tree->forest->frame;
        bosk_answer answer = await_child(tree, node);
        if (answer != BOSK_SUCCESS || ++node->run.laps == node->times)
            return answer;
        if (node->run.lap_frame == tree->forest->frame)
            return suspend(tree, node, 0);
    }
}

static bosk_answer step_cooldown(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    if (!run->is_in_child) {
        run->is_refused = run->has_verdict = tree->now < node->ready_at;
        run->verdict = BOSK_FAILURE;
        if (!run->is_refused && node->cools_from_start)
            node->ready_at = tree->now + node->seconds;
        if (!run->is_refused)
            let_in(node);
        note_cooldown(tree, node);
    }
    bosk_answer result = await_child(tree, node);
    if (result > BOSK_SUCCESS)
        return result;
    if (run->has_let_in && !node->cools_from_start)
        node->ready_at = tree->now + node->seconds;
    if (!run->has_let_in && !run->is_refused && node->cools_from_start)
        node->ready_at = 0;
    note_cooldown(tree, node);
    return result;
}

static bosk_answer step_reset(struct tree *tree, struct node *cooldown) {
    cooldown->ready_at = 0;
    if (cooldown->was_reached && !cooldown->test_passed && is_watched(cooldown)) {
        cooldown->is_dirty = true;
        tree->next_guard = 0;
    }
    return BOSK_SUCCESS;
}

static bosk_answer step_each_once(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    for (; run->child < node->child_count; run->child++) {
        bosk_answer answer = await_child(tree, node);
        if (node->type == ROUND_ROBIN && is_result(answer))
            node->next_child = (node->next_child + 1) % node->child_count;
        if (answer != BOSK_FAILURE && answer != BOSK_SKIPPED)
            return answer;
        run->any_failed |= answer == BOSK_FAILURE;
    }
    return run->any_failed ? BOSK_FAILURE : BOSK_SKIPPED;
}

/* Supervisors */

bosk_answer advance_branch(struct tree *tree, struct node *top) {
    bosk_answer answer = top->run.has_ended ? top->run.verdict : walk(tree, top);
    if (is_result(answer))
        top->run = (struct run){.has_ended = true, .verdict = answer};
    return answer;
}

/* Walks a child of a supervisor or of the root. A result waits until the parent may decide. */
bosk_answer walk_branch(struct tree *tree, struct node *top) {
    bosk_answer answer;
    do {
        top->is_diverted = false;
        answer = advance_branch(tree, top);
    } while (answer == CUT && top->is_diverted);
    if (top->is_dropped)
        answer = SUSPENDED;
    top->is_dropped = false;
    if (answer == CUT || (answer == SUSPENDED && top->parent->type == ROOT))
        return answer;
    struct node *parent = top->parent;
    if (!may_decide_after(tree, parent, is_result(answer) && parent->parent ? top : parent))
        return CUT;
    if (parent->run.closing.then && !(parent->type == FINALLY && top->place == 1)) {
        tree->sweeper = parent;
        tree->next_child = top->place + 1;
        return CUT;
    }
    if (is_result(answer))
        top->run.has_ended = false;
    return answer;
}

/* A supervisor sleeps with its children, but no longer than `until`. */
bosk_answer rest(struct node *node, int until) {
    node->run.is_resting = true;
    node->run.wakes_at = until;
    return SUSPENDED;
}

static bosk_answer step_timeout(struct tree *tree, struct node *node, bool starting) {
    if (starting)
        node->run.deadline = tree->now + node->seconds;
    if (tree->now >= node->run.deadline)
        return BOSK_FAILURE;
    bosk_answer answer = walk_branch(tree, node->children[0]);
    return answer == SUSPENDED ? rest(node, node->run.deadline) : answer;
}

/* Returns a parallel's result, or SUSPENDED while it cannot tell yet. */
static bosk_answer verdict_of(const struct node *node) {
    const struct run *run = &node->run;
    int counted = (int)node->child_count - run->skips;
    int needed = node->success ? node->success : counted;
    if (run->skips == run->started) /* It may yet be skipped as a whole. */
        return counted == 0 ? BOSK_SKIPPED : SUSPENDED;
    if (run->successes >= needed)
        return BOSK_SUCCESS;
    bool has_failed = node->failure && run->failures >= node->failure;
    return has_failed || counted - run->failures < needed ? BOSK_FAILURE : SUSPENDED;
}

static bosk_answer step_parallel(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    for (int i = 0; i < (int)node->child_count && verdict_of(node) == SUSPENDED; i++) {
        if (run->is_finished[i])
            continue;
        run->started += i == run->started;
        bosk_answer answer = walk_branch(tree, node->children[i]);
        if (answer == CUT || answer == BOSK_ERROR)
            return answer;
        run->is_finished[i] = is_result(answer);
        run->successes += answer == BOSK_SUCCESS;
        run->failures += answer == BOSK_FAILURE;
        run->skips += answer == BOSK_SKIPPED;
    }
    return verdict_of(node) == SUSPENDED ? rest(node, NEVER) : verdict_of(node);
}

/* A reactive node starts from its first child in every frame. The child that suspends displaces any
 * other. */
static bosk_answer step_reactive(struct tree *tree, struct node *node, bosk_answer goes_on) {
    bool any_counted = false;
    for (uint32_t i = 0; i < node->child_count; i++) {
        bosk_answer answer = walk_branch(tree, node->children[i]);
        if (answer == SUSPENDED && close_children(tree, node, node->children[i]))
            return rest(node, i == 0 ? NEVER : 0);
        if (answer == SUSPENDED) {
            node->run.closing = (struct closing){CHOOSE};
            node->run.frame = tree->forest->frame;
            return walk(tree, node);
        }
        if (answer != goes_on && answer != BOSK_SKIPPED)
            return answer;
        any_counted |= answer == goes_on;
    }
    return any_counted ? goes_on : BOSK_SKIPPED;
}

/* An action that is about to start displaces the other branches of each reactive node above it.
 * Returns false if they take time to close. */
static bool displace(struct tree *tree, struct node *action) {
    struct node *waiting = NULL;
    for (struct node *node = action; node->parent; node = node->parent)
        if (node->parent->type >= REACTIVE_SEQUENCE && !node->parent->interrupts_after &&
            !node->parent->run.closing.then && !close_children(tree, node->parent, node))
            waiting = node;
    if (waiting)
        withdraw(tree, action, waiting);
    return !waiting;
}

/* The walk */

static bosk_answer step(struct tree *tree, struct node *node, bool starting) {
    switch (node->type) {
    case SEQUENCE:
    case SELECTOR:
        return step_in_order(tree, node, node->type == SEQUENCE);
    case INVERTER:
        return step_inverter(tree, node);
    case GUARD:
        return step_guard(tree, node);
    case DECORATOR:
    case REPORTER:
        return step_decorator(tree, node, starting);
    case REPEAT:
        return step_repeat(tree, node);
    case COOLDOWN:
        return step_cooldown(tree, node);
    case UTILITY:
    case ROUND_ROBIN:
        return step_each_once(tree, node);
    case RESET_NODE:
        return step_reset(tree, node->cooldown);
    case REACTIVE_UTILITY:
        return step_reactive_utility(tree, node);
    case TIMEOUT:
        return step_timeout(tree, node, starting);
    case FINALLY:
        return step_finally(tree, node);
    case MACHINE:
        return step_machine(tree, node, starting);
    case TRANSITION:
        return BOSK_SUCCESS;
    case PARALLEL:
        return step_parallel(tree, node);
    case REACTIVE_SEQUENCE:
    case REACTIVE_SELECTOR:
        return step_reactive(tree, node, node->type == REACTIVE_SEQUENCE);
    default:
        return step_leaf(tree, node, node->type == ACTION ? BOSK_ON_STEP : BOSK_ON_TEST, starting);
    }
}

static bool is_awake(const struct tree *tree, const struct node *node) {
    const struct run *run = &node->run;
    if (run->is_suspended)
        return tree->now >= run->wakes_at || run->is_woken;
    if (node->type < TIMEOUT)
        return !run->is_open || node->child_count == 0 || is_awake(tree, present_child(node));
    bool any = !run->is_resting || tree->now >= run->wakes_at;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = node->children[i];
        any |= (child->run.is_open || child->run.has_ended || child->is_diverted) &&
               is_awake(tree, child);
    }
    return any;
}

void forget_guards(struct node *node) {
    node->was_reached = node->is_dirty = false;
    for (uint32_t i = 0; i < node->child_count; i++)
        forget_guards(node->children[i]);
}

/* Starts a node's run, or takes it up where it was left. */
bosk_answer walk(struct tree *tree, struct node *node) {
    struct run *run = &node->run;
    if (!is_awake(tree, node))
        return SUSPENDED;
    bool starting = !run->is_open;
    if (starting)
        forget_guards(node);
    bool is_plain = node->type >= SEQUENCE && node->type <= GUARD;
    if (!is_plain && !run->is_in_child) {
        const bool steers = node->type == ACTION || node->type == WAIT || node->type == FINALLY;
        if (starting && steers && (!may_decide(tree, node) || !displace(tree, node)))
            return CUT;
        if (!may_decide(tree, node))
            return CUT;
    }
    run->is_open = true;
    run->is_suspended = run->is_resting = run->is_woken = false;
    bosk_answer answer =
        run->closing.then ? step_closing(tree, node, 0) : step(tree, node, starting);
    while (tree->sweeper == node) {
        tree->sweeper = NULL;
        answer = step_closing(tree, node, tree->next_child);
    }
    if (!is_result(answer) || !run->is_open)
        return answer;
    if (node->type >= TIMEOUT && node->type != FINALLY &&
        begin_closing(tree, node, (struct closing){FINISH, .result = answer})) {
        run->has_own_result = true;
        run->verdict = answer;
        return walk(tree, node);
    }
    abort_children(tree, node);
    tell_of_exit(tree, node, BOSK_REASON_FINISHED, answer);
    *run = (struct run){0};
    return answer;
}

/* Turns */

static bool is_polled(const struct tree *tree, const struct node *node) {
    bool is_due = node->type == COOLDOWN
                      ? !node->test_passed && tree->now >= node->ready_at
                      : node->type == GUARD && node->children[0]->type == CONDITION;
    return is_due && keeps_watch(node) && !waits_for_gate(node);
}

static void begin_frame(struct tree *tree) {
    tree->has_turn = false;
    tree->now += tree->is_alive && tree->state != BOSK_PAUSED;
    if (!tree->is_alive || tree->state != BOSK_PLAYING)
        return;
    tree->has_turn = is_awake(tree, tree->nodes->children[0]);
    for (uint32_t i = 0; i < tree->node_count; i++)
        tree->has_turn |= tree->nodes[i].is_dirty || is_polled(tree, &tree->nodes[i]);
}

static void take_turn(struct tree *tree) {
    struct node *root = tree->nodes;
    if (!tree->is_in_execution)
        tell(tree, root, (bosk_call){.hook = BOSK_ON_EXECUTE});
    tree->is_in_execution = true;
    for (uint32_t i = 0; i < tree->node_count; i++)
        tree->nodes[i].is_dirty |= is_polled(tree, &tree->nodes[i]);
    tree->next_guard = 0;
    tree->running = root;
    retest_guards(tree);
    bosk_answer result = walk_branch(tree, root->children[0]);
    if (is_result(result)) {
        tell(tree, root, (bosk_call){.hook = BOSK_ON_REPORT, .result = (uint8_t)result});
        forget_guards(root);
        tree->is_in_execution = false;
        if (++tree->passes >= tree->loops)
            tree->state = BOSK_FINISHED;
    }
    give_notices(tree);
}

/* Commands */

static void tell_all(struct tree *tree, uint8_t hook) {
    for (uint32_t i = 0; i < tree->node_count; i++)
        tell(tree, &tree->nodes[hook == BOSK_ON_DESTRUCT ? tree->node_count - 1 - i : i],
             (bosk_call){.hook = hook});
}

static void drop_place(struct tree *tree, uint8_t reason) {
    interrupt_tree(tree, reason);
    forget_guards(tree->nodes);
    tree->passes = 0;
}

static void carry_out(struct tree *tree, enum command command) {
    const uint32_t was = tree->state;
    if (command == SPAWN) {
        tell_all(tree, BOSK_ON_CONSTRUCT);
    } else if (command == PLAY) {
        tree->state = BOSK_PLAYING;
        if (was == BOSK_PAUSED)
            resume(tree, tree->nodes);
        if (was == BOSK_FINISHED)
            tree->passes = 0;
    } else if (command == PAUSE && was == BOSK_PLAYING) {
        tree->state = BOSK_PAUSED;
        interrupt_tree(tree, BOSK_REASON_PAUSE);
        tell(tree, tree->nodes, (bosk_call){.hook = BOSK_ON_PAUSE});
    } else if (command == STOP && (was == BOSK_PLAYING || was == BOSK_PAUSED)) {
        tree->state = BOSK_STOPPED;
        drop_place(tree, BOSK_REASON_STOP);
        tell(tree, tree->nodes, (bosk_call){.hook = BOSK_ON_STOP});
    } else if (command == RESET) {
        tree->state = was == BOSK_FINISHED ? BOSK_STOPPED : was;
        drop_place(tree, BOSK_REASON_RESET);
        for (uint32_t i = 0; i < tree->node_count; i++) {
            tree->nodes[i].ready_at = 0;
            tree->nodes[i].next_child = 0;
            tree->nodes[i].last_state = 0;
        }
        tell_all(tree, BOSK_ON_RESET);
    } else if (command == DESTROY) {
        tree->is_alive = false;
        drop_place(tree, BOSK_REASON_DESTROY);
        tell_all(tree, BOSK_ON_DESTRUCT);
    }
    give_notices(tree);
}

/* Does the queued commands in order, with those that their own hooks add. */
static void do_commands(struct forest *forest) {
    forest->is_busy = true;
    for (uint32_t i = 0; i < forest->command_count; i++)
        if (forest->commands[i].tree->is_alive)
            carry_out(forest->commands[i].tree, forest->commands[i].command);
    forest->command_count = 0;
    forest->is_busy = false;
}

void reference_command(struct tree *tree, enum command command) {
    struct forest *forest = tree->forest;
    if (forest->command_count == MOST_COMMANDS)
        ck_abort_msg("too many commands in one chain");
    if (command == PLAY && tree == forest->in_turn && tree->has_turn && tree->state == BOSK_PLAYING)
        /* Play means nothing to a tree in its turn, even if it finishes before the turn is over. */
        return;
    if (command == SPAWN) {
        tree->is_alive = true;
        tree->state = BOSK_PLAYING;
    }
    tree->has_turn &= command == PLAY;
    forest->commands[forest->command_count++] = (struct queued_command){command, tree};
    if (!forest->is_busy)
        do_commands(forest);
}

void reference_update(struct forest *forest) {
    forest->frame++;
    for (uint32_t i = 0; i < MOST_TREES; i++)
        begin_frame(&forest->trees[i]);
    for (uint32_t i = 0; i < MOST_TREES; i++) {
        forest->is_busy = true;
        forest->in_turn = &forest->trees[i];
        if (forest->in_turn->has_turn)
            take_turn(forest->in_turn);
        forest->in_turn = NULL;
        do_commands(forest);
    }
}

bosk_status reference_complete(struct tree *tree, uint32_t node, bosk_answer answer) {
    struct run *run = &tree->nodes[node].run;
    if (!run->has_ticket || run->has_verdict)
        return BOSK_STALE;
    run->is_woken = true;
    run->has_verdict = answer != BOSK_REPEAT;
    run->verdict = answer;
    return BOSK_OK;
}
