/* Walks down a tree's live branches as a turn would, and notes what that turn would call. */
#include "vm/steady.h"

#include "base/duration.h"
#include "executor/handle.h"
#include "schedule/clock.h"
#include "tree/closing.h"
#include "tree/guards.h"
#include "tree/plan.h"
#include "vm/reactive.h"

enum {
    LONGEST_STREAK = 3,
    TURNS_WITHOUT_PLAN = 16
};

struct planner {
    struct executor *executor;
    struct tree *tree;
    struct plan *plan;
    bosk_span *next; /* Where the next span goes. */
    bosk_time now;
    int32_t runs; /* What the turn has counted towards the step limit so far, besides its links. */
};

static void add_span(struct planner *planner, const struct step *first, const struct step *until,
                     uint32_t limit) {
    *planner->next++ = (bosk_span){&first->call, &until->call, limit, planner->runs};
    planner->plan->is_for_pull_host &= first->links.rank < RANK_BLOCKED && !first->links.clears;
}

/* Ends the plan at a step that the general machinery must take. Returns false, for the caller to
 * pass on. */
static bool hand_over(struct planner *planner, const struct step *step) {
    *planner->next = (bosk_span){NULL, &step->call, 0, planner->runs};
    return false;
}

/* Returns whether a live branch is asleep. If so, the plan lasts no longer than that sleep. */
static bool note_sleep(struct planner *planner, const struct branch *branch) {
    if (branch->wake <= planner->now)
        return false;
    planner->plan->until = earlier(planner->plan->until, branch->wake);
    return true;
}

static bool plan_branch(struct planner *planner, const struct branch *branch);

/* Returns the route that takes one route and then another. */
static uint32_t join_routes(uint32_t first, uint32_t second) {
    uint64_t end = ROUTE_END;
    while (2 * end <= first)
        end *= 2;
    const uint64_t joined = first - end + second * end;
    return first == ROUTE_END || second == ROUTE_END || joined > UINT32_MAX ? ROUTE_END
                                                                            : (uint32_t)joined;
}

/* Adds the span that runs a chain's children before its live one. */
static void plan_earlier_children(struct planner *planner, const struct node *live) {
    const struct link first = live->parent->children[0]->arrival;
    bosk_span *last = planner->next - (planner->next > planner->plan->spans);
    planner->runs += (int32_t)first.runs;
    /* The span of an outer chain may lead to just where this one starts. */
    if (last != planner->next && last->until == &first.to->call && last->runs == planner->runs) {
        last->until = &live->arrival.to->call;
        last->limit = position_of(live);
        last->route = join_routes(last->route, live->route);
    } else {
        add_span(planner, first.to, live->arrival.to, position_of(live));
        planner->next[-1].route = live->route;
    }

    planner->plan->is_for_pull_host &= !live->parent->has_unlinked_test;
    planner->runs -= (int32_t)live->arrival.runs; /* The span's last link counts these. */
}

/* Returns whether links can run a chain's children up to its live one, and leave the chain as it
 * is. */
static bool can_pass_to(const struct tree *tree, const struct node *live) {
    const struct chain *chain = state_at(tree, live->parent->run_state);
    return live->can_be_passed_to && chain->any_ran == (live->position > 0) &&
           branch_at(tree, live->branch)->flags == live->branch_flags;
}

static bool plan_chain(struct planner *planner, const struct branch *branch) {
    const struct node *live = live_child_from(planner->tree, branch->position->node, 0);
    const struct branch *below = branch_at(planner->tree, live->branch);
    if (branch->live_children > 1 || !can_pass_to(planner->tree, live))
        return hand_over(planner, branch->position);
    const bool sleeps = note_sleep(planner, below);
    if (sleeps && live->position == 0)
        return hand_over(planner, branch->position);
    if (live->position > 0)
        plan_earlier_children(planner, live);
    planner->runs++;
    return sleeps || plan_branch(planner, below);
}

static bool has_awake_child(const struct planner *planner, const struct node *node) {
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct branch *child = branch_at(planner->tree, node->children[i]->branch);
        if (child->position && child->wake <= planner->now)
            return true;
    }
    return false;
}

static bool plan_supervisor(struct planner *planner, const struct branch *branch) {
    const struct step *visit = branch->position;
    const struct node *node = visit->node;

    set_current_call(planner->executor, &visit->call);
    const struct steadiness steady = node->type->traits.steadiness(&planner->executor->context);
    if (steady.until <= planner->now || !(steady.stays_awake || has_awake_child(planner, node)))
        return hand_over(planner, visit);
    planner->plan->until = earlier(planner->plan->until, steady.until);
    for (uint32_t i = 0, left = branch->live_children; left > 0; i++) {
        const struct branch *child = branch_at(planner->tree, node->children[i]->branch);
        if (!child->position)
            continue;
        left--;
        const bool sleeps = note_sleep(planner, child);
        planner->runs += !sleeps || !steady.passes_sleepers;
        if (!sleeps && !plan_branch(planner, child))
            return false;
    }
    return true;
}

/* Plans the turn of a branch that is awake. Returns false if the plan has been handed over. */
static bool plan_branch(struct planner *planner, const struct branch *branch) {
    const struct step *step = branch->position;
    const struct node *node = step->node;
    if (UNLIKELY(branch->ticket))
        return hand_over(planner, step);
    if (step->flags & STEP_CAN_BE_PLANNED && branch->live_children > 0 &&
        !is_closing(planner->tree, node))
        return node->is_linked_chain ? plan_chain(planner, branch)
                                     : plan_supervisor(planner, branch);
    if (step != node->resume || node->visit)
        return hand_over(planner, step);
    add_span(planner, step, step, BOSK_NO_LIMIT);
    return true;
}

/* Adds a span for each guard whose poll is due. Returns false if the polls are not steady. */
static bool plan_polls(struct planner *planner) {
    const struct tree *tree = planner->tree;
    struct plan *plan = planner->plan;
    bool any_polls = false;
    for (uint32_t i = 0; i < tree->blueprint->guard_count; i++) {
        const struct guard *guard = &tree->blueprint->guards[i];
        if (!polls(tree, guard))
            continue;
        any_polls = true;
        const bosk_time due = *next_poll_in(tree, guard);
        if (guard->interval > 0 || due > planner->now)
            plan->until = earlier(plan->until, due);
        if (due > planner->now)
            continue;
        const bool is_open = *verdict_in(tree, guard) & VERDICT_OPEN;
        if (guard->is_cooldown || guard->retriggers || guard->test->has_slow_end ||
            (!is_open && guard->aborts && rests_in_body(tree, guard)))
            return false;
        add_span(planner, guard->retest, &bosk_dead_ends[is_open != guard->inverted], 0);
        if (plan->poll_count++ == plan->compared_count && guard->retest->links.comparisons &&
            plan->compared_count < UINT16_MAX) {
            plan->spans[plan->compared_count++].route = is_open != guard->inverted;
            plan->is_for_pull_host = true;
        }
    }
    return any_polls;
}

bool bosk_make_plan(struct executor *executor, struct tree *tree, bosk_time now) {
    struct plan *plan = plan_of(tree);
    struct planner planner = {executor, tree, plan, plan->spans, now};
    drop_plan(tree);
    set_current_tree(executor, tree);
    const uint16_t frame = (uint16_t)forest_of(executor)->clock->frame;
    const uint8_t streak = (uint16_t)(frame - plan->frame) == 1 ? plan->streak + 1 : 0;
    *plan = (struct plan){BOSK_NEVER, .frame = frame, .streak = streak, .is_for_pull_host = true};
    if (streak == LONGEST_STREAK && !tree->blueprint->pulls)
        plan->turns_without = TURNS_WITHOUT_PLAN;
    if (tree->flags & TREE_MARKED || (tree->alerts & ALERT_POLL && !plan_polls(&planner)))
        return false;
    if (note_sleep(&planner, &tree->trunk) || plan_branch(&planner, &tree->trunk))
        *planner.next = (bosk_span){.limit = BOSK_NO_LIMIT};
    else if (planner.next == plan->spans)
        return false;
    for (uint32_t i = 0; i < tree->blueprint->guard_count && i < 8; i++)
        if (rests_in_reach(tree, &tree->blueprint->guards[i]))
            plan->guards_in_reach |= set_of_guard(i);
    if (!tree->blueprint->pulls && !(tree->flags & TREE_SCALED) && tree->trunk.wake <= now)
        plan->ready_until = tree->clock + earlier(plan->until, LONGEST_TIME);
    tree->alerts |= ALERT_PLANNED;
    return true;
}
