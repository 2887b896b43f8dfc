/* Guards that abort. A guard is plain flow, so a tree resumes below it without a visit. When
 * something that it watches changes, its verdict is in doubt, and the tree reviews it before taking
 * another step. Guards are reviewed in the order of the tree, which is their priority. */
#include "runtime/forest_data.h"

/* Whether the branch that runs a node is at rest between index `first` and the node's end. */
static bool rests_in(const struct tree *tree, const struct node *node, uint32_t first) {
    const struct step *position = branch_at(tree, node->branch)->position;
    return position && position->call.node >= first && position->call.node < node->end;
}

/* The selector above a guard that is running one of its later children, or NULL. `*child` gets the
 * earlier one, which the guard is in. */
static const struct node *outranked_selector(const struct tree *tree,
                                             const struct observer *observer,
                                             const struct node **child) {
    for (*child = observer->guard; *child != observer->reach; *child = (*child)->parent) {
        const struct node *parent = (*child)->parent;
        if (is_selector(parent) && rests_in(tree, parent, (*child)->end))
            return parent;
    }
    return NULL;
}

/* One that can abort lower priorities stays up to date for as long as that could yet matter. */
static bool keeps_watch(const struct tree *tree, const struct observer *observer) {
    return *verdict_in(tree, observer) != VERDICT_NONE &&
           (observer->reach == observer->guard
                ? observer->aborts & ABORTS_SELF &&
                      rests_in(tree, observer->guard, observer->body->index)
                : rests_in(tree, observer->reach, observer->reach->index));
}

void bosk_note_verdict(struct runner *runner, const struct observer *observer, bosk_answer answer) {
    struct tree *tree = runner->tree;
    bool opens = answer <= BOSK_SUCCESS && (answer == BOSK_SUCCESS) != observer->inverted;
    *verdict_in(tree, observer) = opens ? VERDICT_OPEN : VERDICT_SHUT;
    tree->flags |= TREE_JUDGED;
    if (observer->interval == BOSK_NEVER)
        return;
    *next_poll_in(tree, observer) = clock_of(forest_of(runner), tree) + observer->interval;
    tree->alerts |= ALERT_POLL;
}

void bosk_doubt(struct runner *runner, struct tree *tree, const struct observer *observer,
                const struct slot *slot) {
    bosk_forest *forest = forest_of(runner);
    /* In the tree's own turn its position is not known until the running hook has answered. */
    bool in_turn = runner->tree == tree && !forest->queue.working;
    if (in_turn ? *verdict_in(tree, observer) == VERDICT_NONE : !keeps_watch(tree, observer))
        return;
    *verdict_in(tree, observer) |= VERDICT_IN_DOUBT;
    if (UNLIKELY(is_traced(tree)))
        bosk_trace_doubt(forest, tree, observer, slot);
    if (!(tree->alerts & ALERT_REVIEW)) { /* Otherwise it is awake, if it is playing. */
        tree->alerts |= ALERT_REVIEW;
        bosk_schedule(forest, tree);
    }
    if (forest->busy)
        runner->attention = ATTENTION;
    /* What a test itself writes waits for the next frame, or reviews might never end. */
    if (in_turn && !runner->put_off) {
        runner->reviewing = 0;
        runner->stirred = true;
    }
}

void bosk_shut(struct tree *tree, const struct observer *observer) {
    if (*verdict_in(tree, observer) & VERDICT_OPEN)
        *verdict_in(tree, observer) ^= VERDICT_OPEN | VERDICT_SHUT;
}

static bool polls(const struct tree *tree, const struct observer *observer) {
    return observer->interval != BOSK_NEVER && keeps_watch(tree, observer);
}

void bosk_poll_guards(struct runner *runner) {
    struct tree *tree = runner->tree;
    bosk_time now = clock_of(forest_of(runner), tree);
    tree->alerts &= (uint8_t)~ALERT_POLL;
    for (uint32_t i = 0; i < tree->blueprint->observer_count; i++) {
        const struct observer *observer = &tree->blueprint->observers[i];
        if (!polls(tree, observer))
            continue;
        tree->alerts |= ALERT_POLL;
        if (*next_poll_in(tree, observer) > now)
            continue;
        *next_poll_in(tree, observer) = now + observer->interval;
        *verdict_in(tree, observer) |= VERDICT_IN_DOUBT;
        tree->alerts |= ALERT_REVIEW;
    }
}

bosk_time bosk_next_poll(const struct tree *tree) {
    bosk_time next = BOSK_NEVER;
    for (uint32_t i = 0; i < tree->blueprint->observer_count; i++) {
        const struct observer *observer = &tree->blueprint->observers[i];
        if (polls(tree, observer) && *next_poll_in(tree, observer) < next)
            next = *next_poll_in(tree, observer);
    }
    return next;
}

bool bosk_review(struct runner *runner) {
    struct tree *tree = runner->tree;
    if (runner->reviewing == 0)
        tree->alerts &= (uint8_t)~ALERT_REVIEW;
    while (runner->reviewing < tree->blueprint->observer_count) {
        const struct observer *observer = &tree->blueprint->observers[runner->reviewing++];
        uint8_t *verdict = verdict_in(tree, observer);
        if (!(*verdict & VERDICT_IN_DOUBT))
            continue;
        *verdict &= (uint8_t)~VERDICT_IN_DOUBT;
        if (!keeps_watch(tree, observer))
            continue;
        memset(state_at(tree, observer->test->run_state), 0, observer->test->run_state_size);
        runner->put_off = runner->step;
        if (UNLIKELY(runner->tracing))
            bosk_trace_retest(runner, observer);
        return bosk_call_step(runner, observer->probe);
    }
    runner->reviewing = BOSK_NONE;
    return true;
}

/* Cuts short all that runs below `top`, whose branch carries on with a node's result, or by
 * ENTERING it. */
static const struct step *jump(struct runner *runner, const struct node *top,
                               const struct node *node, bosk_answer result) {
    const struct step *next =
        result == ENTERING ? node->entry : bosk_route(runner->tree, node, result);
    bool is_running = contains(top, runner->step->call.node);
    bosk_abort_below(runner, top, next);
    if (UNLIKELY(runner->tracing))
        bosk_trace_flow(runner, node, result);
    if (!is_running)
        return runner->step;
    runner->dozing = false;
    return bosk_count_run(runner, top, next);
}

const struct step *bosk_restart(struct runner *runner, bool fails) {
    const struct node *root = root_of(runner->tree);
    bosk_forget(runner->tree, root, false);
    return jump(runner, root, root->children[0], fails ? BOSK_FAILURE : ENTERING);
}

const struct step *bosk_take_probe(struct runner *runner, const struct observer *observer,
                                   bosk_answer answer) {
    struct tree *tree = runner->tree;
    const struct node *guard = observer->guard;
    runner->step = runner->put_off;
    runner->put_off = NULL;
    if (answer >= BOSK_REPEAT) /* It cannot be waited for, and its run must end somehow. */
        bosk_plan(runner, observer->test,
                  interrupt_notice(BOSK_REASON_ABORT, observer->test->index));
    if (answer > BOSK_ERROR)
        return runner->step;
    uint8_t was = *verdict_in(tree, observer);
    bosk_note_verdict(runner, observer, answer);
    bool opens = *verdict_in(tree, observer) == VERDICT_OPEN;
    *verdict_in(tree, observer) |= was & VERDICT_IN_DOUBT;

    bool was_open = was & VERDICT_OPEN;
    bool blinked = guard->constants[GUARD_RETRIGGER].boolean && was_open != observer->inverted;
    bool has_shut = !opens || (blinked && was_open);
    bool has_opened = was_open ? blinked && opens : blinked || opens;
    bool restarts = guard->constants[GUARD_RESTART].boolean && answer != BOSK_ERROR;

    if (has_shut && observer->aborts & ABORTS_SELF && rests_in(tree, guard, observer->body->index))
        return restarts
                   ? bosk_restart(runner, runner->stirred)
                   : jump(runner, guard, guard, answer == BOSK_ERROR ? BOSK_ERROR : BOSK_FAILURE);
    const struct node *child;
    const struct node *selector = has_opened ? outranked_selector(tree, observer, &child) : NULL;
    if (!selector)
        return runner->step;
    if (restarts)
        return bosk_restart(runner, runner->stirred);
    for (uint32_t i = child->position; i < selector->child_count; i++)
        bosk_forget(tree, selector->children[i], i > child->position);
    return jump(runner, selector, child, ENTERING);
}
