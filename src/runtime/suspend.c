/* Suspend and notify: how a branch comes to rest, and who hears of that or of its interruption. */
#include "runtime/forest_data.h"

void bosk_end_execution(struct tree *tree) {
    if (has_hook(root_of(tree)->type, BOSK_ON_EXECUTE))
        tree->alerts |= ALERT_EXECUTION;
}

/* Each enclosing parallel hears, nearest first, and then the root. */
static void notify_executing(struct runner *runner, const struct node *origin) {
    const struct notice notice = {
        .hook = BOSK_ON_NOTIFY, .notification = BOSK_NOTIFY_EXECUTING, .origin = origin->index};
    for (const struct node *parallel = origin->parallel; parallel; parallel = parallel->parallel)
        bosk_plan(runner, parallel, notice);
    bosk_plan(runner, root_of(runner->tree), notice);
    bosk_end_execution(runner->tree);
}

/* A sleeping supervisor wakes with the first of its children. */
static bosk_time first_wake(const struct tree *tree, const struct node *node, bosk_time wake) {
    uint32_t left = branch_at(tree, node->branch)->live_children;
    for (uint32_t i = 0; left > 0 && wake > 0; i++) {
        const struct branch *child = branch_at(tree, node->children[i]->branch);
        if (!child->position)
            continue;
        left--;
        if (child->wake < wake)
            wake = child->wake;
    }
    return wake;
}

const struct step *bosk_suspend(struct runner *runner, const struct node *node,
                                bosk_answer answer) {
    struct tree *tree = runner->tree;
    struct branch *branch = branch_at(tree, node->branch);
    bool sleeps = answer == BOSK_SLEEP && !branch->completion;
    branch->position = branch->live_children > 0 ? node->visit : node->resume;
    branch->wake = sleeps ? first_wake(tree, node, runner->wake) : 0;
    if (answer == BOSK_EXECUTING)
        notify_executing(runner, node);
    return bosk_leave_branch(runner, node);
}

void bosk_park(struct tree *tree, const struct step *step) {
    struct branch *branch = branch_at(tree, step->branch);
    branch->position = step;
    branch->wake = 0;
}

const struct step *bosk_leave_branch(struct runner *runner, const struct node *node) {
    if (node->fork)
        return node->fork->suspended;
    struct tree *tree = runner->tree;
    if (tree->trunk.wake > 0)
        bosk_schedule(forest_of(runner), tree);
    return NULL;
}

/* One walk over all that is open in a branch, left to right and deepest first. */
struct sweep {
    struct runner *runner;
    struct notice notice; /* Its origin is the last suspended node that the walk has met. */
    bool tells_root;      /* Once for each suspended node, in place of telling the open nodes. */
    bool closes;          /* The runs end. */
};

/* `top` is the node that the branch hangs from, which does not hear. */
static void sweep_branch(struct sweep *sweep, struct branch *branch, const struct node *top) {
    struct tree *tree = sweep->runner->tree;
    const struct node *deepest = node_at(tree, branch->position->inside);
    sweep->notice.origin = BOSK_NONE;
    for (uint32_t i = 0, left = branch->live_children; left > 0; i++) {
        struct branch *child = branch_at(tree, deepest->children[i]->branch);
        if (child->position) {
            left--;
            sweep_branch(sweep, child, deepest);
        }
    }
    if (branch->position == deepest->resume) {
        sweep->notice.origin = deepest->index;
        if (sweep->tells_root)
            bosk_plan(sweep->runner, root_of(tree), sweep->notice);
        if (sweep->tells_root && is_traced(tree))
            bosk_trace_notify(sweep->runner, &sweep->notice);
    }
    if (!sweep->tells_root && tree->blueprint->hooks >> sweep->notice.hook & 1)
        for (const struct node *node = deepest; node != top; node = node->parent)
            bosk_plan(sweep->runner, node, sweep->notice);
    if (UNLIKELY(is_traced(tree)) && sweep->notice.hook == BOSK_ON_NOTIFY && !sweep->tells_root)
        bosk_trace_interrupt(sweep->runner, deepest, top, &sweep->notice);
    if (sweep->closes)
        *branch = (struct branch){0};
}

void bosk_abort_child(struct runner *runner, const struct node *child) {
    struct branch *branch = branch_at(runner->tree, child->branch);
    if (!branch->position)
        return;
    struct sweep sweep = {runner, interrupt_notice(BOSK_REASON_ABORT, BOSK_NONE), .closes = true};
    sweep_branch(&sweep, branch, child->parent);
    branch_at(runner->tree, child->parent->branch)->live_children--;
}

void bosk_abort_below(struct runner *runner, const struct node *top, const struct step *next) {
    struct branch *branch = branch_at(runner->tree, top->branch);
    uint8_t flags = branch->flags;
    struct sweep sweep = {runner, interrupt_notice(BOSK_REASON_ABORT, BOSK_NONE), .closes = true};
    sweep_branch(&sweep, branch, top);
    *branch = (struct branch){.position = next, .flags = flags};
    bosk_wake_node(forest_of(runner), runner->tree, top);
}

void bosk_interrupt_tree(struct runner *runner, uint8_t reason) {
    struct tree *tree = runner->tree;
    struct sweep sweep = {.runner = runner, .notice = interrupt_notice(reason, BOSK_NONE)};
    sweep_branch(&sweep, &tree->trunk, root_of(tree));
    sweep.tells_root = true;
    sweep.closes = reason != BOSK_REASON_PAUSE;
    sweep_branch(&sweep, &tree->trunk, root_of(tree));
    if (is_traced(tree))
        bosk_trace_halt(runner, reason);
    if (sweep.closes)
        bosk_rewind(tree);
    bosk_end_execution(tree);
}

void bosk_announce_resume(struct runner *runner) {
    struct sweep sweep = {.runner = runner, .notice = {.hook = BOSK_ON_RESUME}};
    sweep_branch(&sweep, &runner->tree->trunk, root_of(runner->tree));
    bosk_plan(runner, root_of(runner->tree), sweep.notice);
}
