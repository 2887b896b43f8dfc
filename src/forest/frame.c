/* Runs an update. Its trees are released in one slice, or under a budget in several. Workers, if
 * there are any, take the turns that they can from each slice, and the forest's own executor the
 * rest. */
#include "forest/frame.h"

#include "base/duration.h"
#include "base/number.h"
#include "blackboard/boards.h"
#include "blackboard/watchers.h"
#include "catalog/catalog.h"
#include "executor/events.h"
#include "forest/commands.h"
#include "forest/inbox.h"
#include "forest/work.h"
#include "schedule/clock.h"
#include "schedule/pacing.h"
#include "vm/fast_path.h"
#include "workers/workers.h"

enum {
    /* This limit on a slice bounds how far a run of costly trees can overshoot, and spreads the
     * cost of the clock. */
    MOST_TREES_UNTIMED = 16,
    FRAMES_REMEMBERED = 256 /* The cost of the dearest trees counts for about this many frames. */
};

bosk_status bosk_check_delta(bosk_forest *forest, bosk_time clock, double delta) {
    struct environment *environment = &forest->environment;
    if (forest->busy)
        return bosk_fail(environment, BOSK_BUSY,
                         "an update cannot start inside a hook, or while requests are pending");
    if (!(delta >= 0))
        return bosk_fail(environment, BOSK_BAD_ARGUMENT, "delta must be 0 or more seconds, not %s",
                         bosk_print_number(delta).bytes);
    if (clock + bosk_duration(delta) >= LONGEST_TIME)
        return bosk_fail(environment, BOSK_BAD_ARGUMENT,
                         "a delta of %s seconds would take the clock past 100 years",
                         bosk_print_number(delta).bytes);
    return BOSK_OK;
}

static bosk_status run_frame(bosk_forest *forest, double delta, bool budgeted) {
    const bosk_time before = forest->clock->now;
    trim_variants(forest);
    if (UNLIKELY(PEEK(forest->inbox->has_any)))
        bosk_open_inbox(forest);
    if (forest->listener)
        forest->listener->begin_frame(forest);
    if (forest->blackboards->changed)
        bosk_tell_watchers(forest);
    forest->clock->now += bosk_duration(delta);
    forest->clock->delta = delta;
    forest->clock->frame++;
    forest->clock->in_frame = true;
    forest->progress->stage = forest->workers ? STAGE_SHARE : STAGE_TURNS;
    bosk_table_begin_frame(forest->trees, forest->clock->now);
    if (forest->trees->has_pacing)
        bosk_pace_frame(forest, before, budgeted);
    return bosk_work(forest);
}

bosk_status bosk_update(bosk_forest *forest, double delta) {
    bosk_status status = bosk_check_delta(forest, forest->clock->now, delta);
    return status == BOSK_OK ? run_frame(forest, delta, false) : status;
}

bosk_status bosk_update_within(bosk_forest *forest, double delta, const bosk_budget *budget) {
    if (!budget || (budget->trees == 0 && budget->seconds == 0))
        return bosk_update(forest, delta);
    bosk_status status = bosk_check_delta(forest, forest->clock->now, delta);
    if (status != BOSK_OK)
        return status;
    if (!(budget->seconds >= 0))
        return bosk_fail(&forest->environment, BOSK_BAD_ARGUMENT,
                         "a budget must be 0 or more seconds, not %s",
                         bosk_print_number(budget->seconds).bytes);
    struct progress *progress = forest->progress;
    *progress = (struct progress){
        *budget, .costliest = progress->costliest - progress->costliest / FRAMES_REMEMBERED,
        .trees_left = budget->trees ? budget->trees : UINT32_MAX};
    progress->budget.clock = budget->clock ? budget->clock : bosk_system_clock;
    if (budget->seconds > 0)
        progress->start = budget->pulled ? forest->batch.now : progress->budget.clock(budget->user);
    for (uint32_t page = 0; page < forest->trees->pages.count; page++)
        if (!pacing_at(forest->trees, page * PAGE_TREES) &&
            !bosk_need_pacing(&forest->environment, forest->trees, page))
            return BOSK_OUT_OF_MEMORY;
    return run_frame(forest, delta, true);
}

/* Returns how many trees can be released before the clock is read again. Slices start with one
 * tree, at most double, and at the last one's rate take at most half of the time that is left. */
static uint32_t trees_in_time(const bosk_forest *forest, struct progress *progress) {
    const bosk_budget *budget = &progress->budget;
    const bosk_time now = budget->pulled ? forest->batch.now : budget->clock(budget->user);
    const uint64_t spent = (uint64_t)now - (uint64_t)progress->start;
    const uint64_t allowed = (uint64_t)bosk_duration(budget->seconds);
    const uint64_t last_took = spent - progress->spent;
    progress->spent = spent;
    if (progress->slice == 0)
        return 1;
    if (spent >= allowed)
        return 0;
    const uint64_t rate = last_took / progress->slice + 1;
    if (rate > progress->costliest &&
        last_took > allowed / 16) /* A shorter slice is mostly overhead. */
        progress->costliest = rate;
    uint64_t most = MOST_TREES_UNTIMED;
    /* Workers need more to be worth waking: as many as would fit if all were of the dearest kind.
     */
    if (forest->workers && forest->workers->def.count > 1)
        most += (allowed - spent) / (progress->costliest + 1);
    if (most > 2 * (uint64_t)progress->slice)
        most = 2 * (uint64_t)progress->slice;
    uint64_t trees = (allowed - spent) / 2 / rate + 1;
    return (uint32_t)(trees < most ? trees : most);
}

/* Releases the next slice of trees. Returns false if the budget is spent. */
static bool release_slice(bosk_forest *forest) {
    struct progress *progress = forest->progress;
    uint32_t trees = progress->budget.seconds > 0 ? trees_in_time(forest, progress) : UINT32_MAX;
    if (trees > progress->trees_left)
        trees = progress->trees_left;
    if (trees == 0)
        return false;
    progress->slice = bosk_release_slice(forest->trees, trees);
    progress->trees_left -= progress->slice;
    return true;
}

static bool ask_host(bosk_forest *forest, uint32_t need) {
    forest->batch.need = need;
    return false;
}

bool bosk_advance_frame(bosk_forest *forest) {
    struct progress *progress = forest->progress;
    struct tree_table *table = forest->trees;
    switch (progress->stage) {
    case STAGE_SHARE:
        progress->stage = STAGE_GATHER;
        return bosk_share_turns(forest) || ask_host(forest, BOSK_NEEDS_WORKERS);
    case STAGE_GATHER:
        bosk_gather_turns(forest);
        progress->stage = STAGE_TURNS;
        return true;
    case STAGE_TURNS:
        if (!bosk_take_turns(&forest->executor))
            return false;
        if (has_commands(forest))
            return true;
        if (LIKELY(table->backlog == 0)) {
            table->resume = 0;
            forest->clock->in_frame = false;
            return true;
        }
        progress->stage = STAGE_RELEASE;
        return !(progress->budget.pulled && progress->budget.seconds > 0) ||
               ask_host(forest, BOSK_NEEDS_TIME);
    case STAGE_RELEASE:
        /* A command from the host's clock may have emptied the backlog. */
        forest->clock->in_frame = table->backlog > 0 && release_slice(forest);
        progress->stage = forest->workers ? STAGE_SHARE : STAGE_TURNS;
        break;
    }
    return true;
}
