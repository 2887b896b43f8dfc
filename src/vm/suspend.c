/* Suspend and notify: how a branch comes to rest, and who hears of that or of its interruption. */
#include "vm/suspend.h"

#include "executor/events.h"
#include "schedule/wake.h"
#include "vm/closing.h"
#include "vm/notices.h"
#include "vm/reactive.h"

/* Plans a notice of executing for each enclosing parallel, nearest first, and then for the root. */
static void notify_executing(struct executor *executor, const struct node *origin) {
    const struct notice notice = {
        .hook = BOSK_ON_NOTIFY, .notification = BOSK_NOTIFY_EXECUTING, .origin = origin->index};
    for (const struct node *parallel = origin->parallel; parallel; parallel = parallel->parallel)
        if (!has_given_result(executor->tree, parallel))
            bosk_add_notice(executor, parallel, notice);
    bosk_add_notice(executor, root_of(executor->tree), notice);
    bosk_end_execution(executor->tree);
}

/* Returns the earliest of `wake` and the wakes of the node's live children, since a sleeping
 * supervisor wakes with the first of them. */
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

const struct step *bosk_suspend(struct executor *executor, const struct node *node,
                                bosk_answer answer) {
    struct tree *tree = executor->tree;
    struct branch *branch = branch_at(tree, node->branch);
    bool sleeps = answer == BOSK_SLEEP && !branch->completion;
    branch->position = branch->live_children > 0 ? node->visit : node->resume;
    branch->wake = sleeps ? first_wake(tree, node, executor->wake) : 0;
    if (answer == BOSK_EXECUTING)
        notify_executing(executor, node);
    return bosk_leave_branch(executor, node);
}

void bosk_park(struct tree *tree, const struct step *step) {
    struct branch *branch = branch_at(tree, step->branch);
    branch->position = step;
    branch->wake = 0;
}

const struct step *bosk_leave_branch(struct executor *executor, const struct node *node) {
    const uint32_t comes_first =
        PENDING_NOTICES | PENDING_HALT | PENDING_RETESTS | PENDING_TRACE | PENDING_CLOSING;
    struct tree *tree = executor->tree;
    const struct node *fork =
        executor->pending & comes_first ? node->fork : bosk_suspend_chains(tree, node->fork);
    if (fork)
        return fork->suspended;
    if (tree->trunk.wake > 0)
        bosk_schedule(forest_of(executor), tree);
    return NULL;
}

/* One walk over all that is open in a branch, left to right and deepest first. */
struct walk {
    struct executor *executor;
    /* The notice's origin is the last suspended node that the walk has met. */
    struct notice notice;
    bool tells_root;  /* The root hears once for each suspended node, and the open nodes do not. */
    bool closes;      /* The walk ends the runs and closes their branches. */
    node_test *hears; /* The test that chooses which nodes hear, or NULL for all. */
    const void *user;
};

static bool is_told(const struct walk *walk, const struct node *node) {
    return !walk->hears || walk->hears(node, walk->user);
}

/* Does a walk's part at the deepest node of a closing branch, and returns the first node that is to
 * get the walk's notice. One that has given its result already gets only on_exit. */
static NOINLINE const struct node *walk_closing(struct walk *walk, const struct node *deepest) {
    const struct tree *tree = walk->executor->tree;
    struct closing *closing = closing_of(tree, deepest);
    const uint8_t own_result = closing->own_result;
    if (walk->closes) {
        bosk_prompt_overrides(walk->executor, closing->then != THEN_DROP);
        *closing = (struct closing){0};
    }
    if (own_result && !walk->tells_root && ends_runs(walk->notice) && is_told(walk, deepest))
        bosk_add_exit(walk->executor, deepest, own_result - 1U);
    if (own_result && is_traced(tree) && ends_runs(walk->notice) && !walk->hears)
        listener_of(walk->executor)->exit(walk->executor, deepest, own_result - 1U);
    return own_result ? deepest->parent : deepest;
}

/* Plans the notices for a branch and those below it. `top` is the node that the branch hangs from,
 * which does not hear. */
static void walk_branch(struct walk *walk, struct branch *branch, const struct node *top) {
    struct tree *tree = walk->executor->tree;
    const struct node *deepest = node_at(tree, branch->position->inside);
    walk->notice.origin = BOSK_NONE;
    for (uint32_t i = 0, left = branch->live_children; left > 0; i++) {
        struct branch *child = branch_at(tree, deepest->children[i]->branch);
        if (child->position) {
            left--;
            walk_branch(walk, child, deepest);
        }
    }
    const bool was_closing = is_closing(tree, deepest) && deepest != top;
    const struct node *first = was_closing ? walk_closing(walk, deepest) : deepest;
    if (was_closing ? deepest->child_count == 0 : branch->position == deepest->resume) {
        walk->notice.origin = deepest->index;
        if (walk->tells_root)
            bosk_add_notice(walk->executor, root_of(tree), walk->notice);
        if (walk->tells_root && is_traced(tree))
            listener_of(walk->executor)->notify(walk->executor, &walk->notice);
    }
    if (!walk->tells_root &&
        tree->blueprint->hooks & (1U << walk->notice.hook | 1U << BOSK_ON_EXIT))
        for (const struct node *node = first; node != top; node = node->parent)
            if (is_told(walk, node))
                bosk_add_interrupt(walk->executor, node, walk->notice);
    if (UNLIKELY(is_traced(tree)) && walk->notice.hook == BOSK_ON_NOTIFY && !walk->tells_root &&
        !walk->hears)
        listener_of(walk->executor)->interrupt(walk->executor, first, top, &walk->notice);
    if (walk->closes)
        *branch = (struct branch){0};
}

void bosk_drop_child(struct executor *executor, const struct node *child) {
    struct branch *branch = branch_at(executor->tree, child->branch);
    struct walk walk = {executor, interrupt_notice(BOSK_REASON_ABORT, BOSK_NONE), .closes = true};
    walk_branch(&walk, branch, child->parent);
    branch_at(executor->tree, child->parent->branch)->live_children--;
}

void bosk_abort_below(struct executor *executor, const struct node *top, const struct step *next) {
    struct branch *branch = branch_at(executor->tree, top->branch);
    uint8_t flags = branch->flags;
    struct walk walk = {executor, interrupt_notice(BOSK_REASON_ABORT, BOSK_NONE), .closes = true};
    walk_branch(&walk, branch, top);
    *branch = (struct branch){.position = next, .flags = flags};
    bosk_wake_node(forest_of(executor), executor->tree, top);
}

void bosk_restart_node(struct executor *executor, const struct node *node) {
    struct branch *branch = branch_at(executor->tree, node->branch);
    uint8_t flags = branch->flags;
    struct walk walk = {executor, interrupt_notice(BOSK_REASON_ABORT, BOSK_NONE), .closes = true};
    const struct closing closing =
        is_closing(executor->tree, node) ? *closing_of(executor->tree, node) : (struct closing){0};
    walk_branch(&walk, branch, node->parent);
    *branch = (struct branch){.position = node->entry, .flags = flags};
    bosk_forget(executor->tree, node, false);
    bosk_repeat_abort(executor->tree, &closing);
    bosk_wake_node(forest_of(executor), executor->tree, node);
}

void bosk_interrupt_tree(struct executor *executor, uint8_t reason) {
    struct tree *tree = executor->tree;
    struct walk walk = {.executor = executor, .notice = interrupt_notice(reason, BOSK_NONE)};
    walk_branch(&walk, &tree->trunk, root_of(tree));
    walk.tells_root = true;
    walk.closes = reason != BOSK_REASON_PAUSE;
    walk_branch(&walk, &tree->trunk, root_of(tree));
    if (is_traced(tree))
        listener_of(executor)->halt(executor, reason);
    if (walk.closes)
        bosk_rewind(tree);
    bosk_end_execution(tree);
}

void bosk_announce_resume(struct executor *executor) {
    struct walk walk = {.executor = executor, .notice = {.hook = BOSK_ON_RESUME}};
    walk_branch(&walk, &executor->tree->trunk, root_of(executor->tree));
    bosk_add_notice(executor, root_of(executor->tree), walk.notice);
}

void bosk_interrupt_runs(struct executor *executor, uint8_t reason, node_test *hears,
                         const void *user) {
    struct walk walk = {executor, interrupt_notice(reason, BOSK_NONE), .hears = hears,
                        .user = user};
    walk_branch(&walk, &executor->tree->trunk, root_of(executor->tree));
}
