/* What the host can set for one tree at once, without a command. */
#include "base/number.h"
#include "blackboard/watchers.h"
#include "bosk/pacing.h"
#include "executor/deferred.h"
#include "schedule/clock.h"
#include "schedule/lookup.h"
#include "schedule/pacing.h"
#include "schedule/wake.h"
#include "tree/extras.h"

bosk_status bosk_set_loops(bosk_forest *forest, bosk_tree tree, uint32_t loops) {
    struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return bosk_refuse_tree(forest, tree);
    if (loops == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "loops must be at least 1, or BOSK_FOREVER");
    found->loops = loops;
    return BOSK_OK;
}

static bosk_status reset_node_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return bosk_reset_node(forest, deferred->subject, deferred->detail);
}

bosk_status bosk_reset_node(bosk_forest *forest, bosk_tree tree, uint32_t node) {
    if (is_worker(forest) && !tree_in(forest, tree))
        return bosk_defer(forest, (struct deferred_call){reset_node_later, tree, .detail = node});
    struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return BOSK_STALE;
    if (node >= found->blueprint->node_count)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT, "tree %u %s has no node %u",
                         found->index, QUOTE(name_of_tree(found)), node);
    const struct node *reset = node_at(found, node);
    if (!reset->type->traits.can_be_reset)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "node %u %s cannot be reset, as it is no cooldown, limit or once", node,
                         QUOTE(name_of(reset)));
    memset(state_at(found, reset->lasting_state), 0, size_of_state(reset, LASTING_STATE));
    const struct guard *gate = reset->guard;
    if (gate && gate->interval != BOSK_NEVER && *verdict_in(found, gate) & VERDICT_SHUT)
        bosk_mark_gate_dirty(forest, found, gate);
    return BOSK_OK;
}

static bosk_status set_time_scale_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return bosk_set_time_scale(forest, deferred->subject, deferred->value.number);
}

bosk_status bosk_set_time_scale(bosk_forest *forest, bosk_tree tree, double scale) {
    if (!(scale >= 0 && scale <= BOSK_MAX_SCALE))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "a time scale must be from 0 to %d, not %s", BOSK_MAX_SCALE,
                         bosk_print_number(scale).bytes);
    if (is_worker(forest))
        return bosk_defer(forest, (struct deferred_call){set_time_scale_later, tree,
                                                         .value = bosk_number(scale)});
    struct tree *found = bosk_find_tree(forest, tree);
    if (!found || scale == time_scale_of(found))
        return found ? BOSK_OK : BOSK_STALE;
    if (!bosk_need_extras(&forest->environment, found))
        return BOSK_OUT_OF_MEMORY;
    /* The two clocks start level, so that a scale of 1 can be dropped. */
    bosk_time now = clock_of(forest, found);
    found->clock = found->state == BOSK_PAUSED ? now : forest->clock->now - now;
    drop_plan(found);
    found->extras->scale = (struct time_scale){scale, now};
    found->flags = (uint8_t)(scale == 1 ? found->flags & ~TREE_SCALED : found->flags | TREE_SCALED);
    leave_shortcuts(forest); /* A pull host's requests may have the old delta. */
    bosk_schedule(forest, found);
    return BOSK_OK;
}

static bosk_status set_period(bosk_forest *forest, bosk_tree tree, int64_t period, bool by_frames) {
    struct tree_table *table = forest->trees;
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return BOSK_STALE;
    if (period > 0 && !bosk_need_pacing(&forest->environment, table, found->index / PAGE_TREES))
        return BOSK_OUT_OF_MEMORY;
    struct tree_pacing pacing = bosk_pacing_of(table, found->index);
    int64_t now = by_frames ? (int64_t)forest->clock->frame : forest->clock->now;
    int64_t beat = period > 0 ? bosk_next_beat(found->index, period, now) : 0;
    /* A turn that is owed never moves further off, or a pace that kept changing could starve it. */
    if (pacing.period == 0 || pacing.by_frames != by_frames)
        pacing.beat = 0;
    else if (beat < pacing.beat)
        pacing.beat = beat;
    pacing.period = period;
    pacing.by_frames = by_frames && period > 0;
    bosk_set_pacing(table, found->index, pacing);
    leave_shortcuts(forest); /* A pull host's requests may have the old delta. */
    return BOSK_OK;
}

static bosk_status run_every_later(bosk_forest *forest, const struct deferred_call *deferred) {
    return bosk_run_every(forest, deferred->subject, deferred->detail);
}

bosk_status bosk_run_every(bosk_forest *forest, bosk_tree tree, uint32_t frames) {
    if (frames == 0)
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "a tree can run every 1 or more frames, not every 0");
    if (is_worker(forest))
        return bosk_defer(forest, (struct deferred_call){run_every_later, tree, .detail = frames});
    return set_period(forest, tree, frames > 1 ? frames : 0, true);
}

static bosk_status run_at_interval_later(bosk_forest *forest,
                                         const struct deferred_call *deferred) {
    return bosk_run_at_interval(forest, deferred->subject, deferred->value.number);
}

bosk_status bosk_run_at_interval(bosk_forest *forest, bosk_tree tree, double seconds) {
    if (!(seconds >= 0))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "an interval must be 0 or more seconds, not %s",
                         bosk_print_number(seconds).bytes);
    if (is_worker(forest))
        return bosk_defer(forest, (struct deferred_call){run_at_interval_later, tree,
                                                         .value = bosk_number(seconds)});
    return set_period(forest, tree, bosk_duration(seconds), false);
}

static bosk_status set_always_running_later(bosk_forest *forest,
                                            const struct deferred_call *deferred) {
    return bosk_set_always_running(forest, deferred->subject, deferred->detail);
}

bosk_status bosk_set_always_running(bosk_forest *forest, bosk_tree tree, uint32_t always) {
    struct tree_table *table = forest->trees;
    if (is_worker(forest))
        return bosk_defer(forest,
                          (struct deferred_call){set_always_running_later, tree, .detail = always});
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return BOSK_STALE;
    if (always && !bosk_need_pacing(&forest->environment, table, found->index / PAGE_TREES))
        return BOSK_OUT_OF_MEMORY;
    struct tree_pacing pacing = bosk_pacing_of(table, found->index);
    pacing.always = always != 0;
    bosk_set_pacing(table, found->index, pacing);
    return BOSK_OK;
}

bosk_status bosk_get_pace(bosk_forest *forest, bosk_tree tree, bosk_pace *pace) {
    const struct tree *found = bosk_find_tree(forest, tree);
    if (!found)
        return bosk_refuse_tree(forest, tree);
    const struct tree_pacing pacing = bosk_pacing_of(forest->trees, found->index);
    *pace = (bosk_pace){
        .interval = pacing.by_frames ? 0 : (double)pacing.period / (double)BOSK_SECOND,
        .time_scale = time_scale_of(found),
        .every = pacing.by_frames ? (uint32_t)pacing.period : 1,
        .always_running = pacing.always,
    };
    return BOSK_OK;
}
