/* Parallels: in each frame they sweep their children left to right, and count the results. */
#include "nodes/built_in.h"

enum {
    SUCCESS,
    FAILURE,
    PRIMARY,
    REPEAT_SECONDARIES,
    DELAY,
    ONLY_ON
};

static const bosk_param_def PARALLEL_PARAMS[] = {
    [SUCCESS] = {"success",
                 "Succeeds at this many successes. By default, all that are not skipped.",
                 .type = BOSK_INTEGER, .flags = BOSK_OPTIONAL},
    [FAILURE] = {"failure", "Fails at this many failures, even if success is still within reach.",
                 .type = BOSK_INTEGER, .flags = BOSK_OPTIONAL},
    [PRIMARY] = {"primary",
                 "Finishes with its first child's result. The others then count only towards a "
                 "threshold that is given.",
                 .type = BOSK_BOOLEAN},
    [REPEAT_SECONDARIES] = {"repeat_secondaries",
                            "Starts every child but the first again when it finishes, in a later "
                            "frame. Their results do not count.",
                            .type = BOSK_BOOLEAN, .flags = BOSK_FIXED},
    [DELAY] = {"delay", "The seconds that a repeated child rests between its runs.",
               .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE},
    [ONLY_ON] = {"primary_result",
                 "In place of `primary`: only this result of the first child ends it, and "
                 "`failure` comes first.",
                 "failure|success", BOSK_CHOICE, BOSK_OPTIONAL},
};

struct tally {
    uint32_t successes, failures, skips;
    bool restarts;
    bool has_started_all;
    /* Each child's result plus 1, or 0. If secondaries repeat, the moment at which each child may
     * start again follows. */
    _Alignas(bosk_time) uint8_t results[];
};

static bool repeats(const bosk_value *params) {
    return params[REPEAT_SECONDARIES].boolean;
}

static uint32_t size_of_results(uint32_t child_count) {
    return (child_count + 7) / 8 * 8;
}

static bosk_time *ready_times(const struct tally *tally, uint32_t child_count) {
    return (bosk_time *)(void *)&tally->results[size_of_results(child_count)];
}

static void add_result(struct tally *tally, uint32_t child, bosk_answer result) {
    tally->results[child] = (uint8_t)(result + 1);
    tally->successes += result == BOSK_SUCCESS;
    tally->failures += result == BOSK_FAILURE;
    tally->skips += result == BOSK_SKIPPED;
}

static void describe_tally(bosk_state *state) {
    struct tally *tally = state->data;
    bosk_field(state, BOSK_FIELD_BOOL, &tally->restarts);
    bosk_child_fields(state, BOSK_FIELD_8, tally->results, NULL);
    if (repeats(state->params))
        bosk_child_fields(state, BOSK_FIELD_COUNT, ready_times(tally, state->child_count), NULL);
    if (!state->is_loading)
        return;
    tally->successes = tally->failures = tally->skips = 0;
    tally->has_started_all = false;
    for (uint32_t child = 0; child < (repeats(state->params) ? 1 : state->child_count); child++)
        add_result(tally, child, tally->results[child] - 1U);
}

static void check_parallel(bosk_check *check) {
    const bosk_value *params = check->params;
    uint32_t voters = repeats(params) ? 1 : check->child_count;
    for (int which = SUCCESS; which <= FAILURE; which++) {
        int64_t threshold = params[which].integer;
        if (params[which].type == BOSK_INTEGER && (threshold < 1 || threshold > voters))
            snprintf(check->problem, sizeof check->problem,
                     "parameter \"%s\" is %lld, but must be from 1 to %u, the number of children "
                     "whose results count",
                     PARALLEL_PARAMS[which].name, (long long)threshold, voters);
    }
    if ((params[DELAY].type != BOSK_NUMBER || params[DELAY].number > 0) && !repeats(params))
        snprintf(check->problem, sizeof check->problem, "\"delay\" needs \"repeat_secondaries\"");
    check->run_state_size += size_of_results(check->child_count);
    if (repeats(params))
        check->run_state_size += check->child_count * (uint32_t)sizeof(bosk_time);
}

static bosk_answer verdict(const bosk_context *context, const struct tally *tally) {
    const bosk_value *params = context->params;
    const bosk_answer primary = tally->results[0] ? tally->results[0] - 1U : UNDECIDED;
    if (params[PRIMARY].boolean && primary != UNDECIDED)
        return primary;
    int64_t counted = (repeats(params) ? 1 : context->call->child_count) - tally->skips;
    if (counted == 0)
        return BOSK_SKIPPED;
    bool has_failure = params[FAILURE].type == BOSK_INTEGER;
    bool has_success = params[SUCCESS].type == BOSK_INTEGER;
    if (has_failure && tally->failures >= params[FAILURE].integer)
        return BOSK_FAILURE;
    if (is_given(&params[ONLY_ON]) && primary == params[ONLY_ON].integer)
        return primary;
    if (params[PRIMARY].boolean && !has_success)
        return UNDECIDED;
    int64_t needed = has_success ? params[SUCCESS].integer : counted;
    if (tally->successes >= needed)
        return BOSK_SUCCESS;
    if (is_given(&params[ONLY_ON]) && tally->restarts)
        return UNDECIDED;
    /* It may yet be skipped as a whole, or do better when its children restart. */
    if (counted - tally->failures >= needed || (tally->restarts && has_failure))
        return UNDECIDED;
    bool any_ran = tally->successes + tally->failures + bosk_live_child_count(context) > 0;
    return any_ran ? BOSK_FAILURE : UNDECIDED;
}

static bool is_resting(const bosk_context *context, const struct tally *tally, uint32_t child) {
    return child > 0 && repeats(context->params) &&
           ready_times(tally, context->call->child_count)[child] > bosk_now(context);
}

static uint32_t next_child(const bosk_context *context, struct tally *tally, uint32_t from) {
    uint32_t count = context->call->child_count;
    if (tally->restarts || repeats(context->params)) {
        while (from < count && is_resting(context, tally, from))
            from++;
        return from;
    }
    uint32_t finished = tally->successes + tally->failures + tally->skips;
    if (!tally->has_started_all)
        tally->has_started_all = finished + bosk_live_child_count(context) == count;
    if (tally->has_started_all) {
        uint32_t awake = bosk_next_awake_child(context, from);
        return awake < count ? awake : count;
    }
    while (from < count && tally->results[from])
        from++;
    return from;
}

static bosk_answer end_sweep(bosk_context *context, const struct tally *tally) {
    bosk_answer answer = tally->restarts ? verdict(context, tally) : UNDECIDED;
    if (answer != UNDECIDED)
        return answer;
    if (tally->restarts && tally->successes + tally->failures + tally->skips > 0)
        return BOSK_REPEAT;
    for (uint32_t child = 1; repeats(context->params) && child < context->call->child_count;
         child++)
        if (!bosk_child_is_live(context, child))
            bosk_sleep_until(context, ready_times(tally, context->call->child_count)[child]);
    return BOSK_SLEEP;
}

static inline bosk_answer go_on_from(bosk_context *context, struct tally *tally, uint32_t from) {
    uint32_t child = next_child(context, tally, from);
    if (child == context->call->child_count)
        return end_sweep(context, tally);
    return BOSK_RUN_CHILD(child);
}

static bosk_answer sweep_from(bosk_context *context, struct tally *tally, uint32_t from) {
    bosk_answer answer = tally->restarts ? UNDECIDED : verdict(context, tally);
    return answer != UNDECIDED ? answer : go_on_from(context, tally, from);
}

static bosk_answer begin_sweep(bosk_context *context) {
    return sweep_from(context, bosk_run_state(context), 0);
}

static bosk_answer begin_fresh_sweep(bosk_context *context) {
    struct tally *tally = bosk_run_state(context);
    tally->successes = tally->failures = tally->skips = 0;
    memset(tally->results, 0, context->call->child_count);
    tally->restarts = true;
    return sweep_from(context, tally, 0);
}

static bosk_answer count_result(bosk_context *context) {
    struct tally *tally = bosk_run_state(context);
    uint32_t child = context->call->child;
    bosk_answer result = context->call->result;
    if (result == BOSK_ERROR)
        return BOSK_ERROR;
    if (child > 0 && repeats(context->params))
        ready_times(tally, context->call->child_count)[child] =
            bosk_now(context) + bosk_duration(context->params[DELAY].number);
    else
        add_result(tally, child, result);
    return sweep_from(context, tally, child + 1);
}

/* A child that suspends changes no count. It only shows that not all of them are skipped. */
static bosk_answer pass_by(bosk_context *context) {
    struct tally *tally = bosk_run_state(context);
    uint32_t next = context->call->child + 1;
    return tally->skips > 0 ? sweep_from(context, tally, next) : go_on_from(context, tally, next);
}

struct steadiness bosk_parallel_steadiness(bosk_context *context) {
    const struct tally *tally = bosk_run_state(context);
    const uint32_t count = context->call->child_count;
    struct steadiness steady = {BOSK_NEVER, .passes_sleepers = !repeats(context->params)};
    uint32_t started = bosk_live_child_count(context);
    if (!repeats(context->params))
        started += tally->successes + tally->failures + tally->skips;
    for (uint32_t child = 1; repeats(context->params) && child < count; child++) {
        const bosk_time ready = ready_times(tally, count)[child];
        if (!is_resting(context, tally, child))
            continue;
        started++;
        steady.until = ready < steady.until ? ready : steady.until;
    }
    if (started != count || tally->restarts || verdict(context, tally) != UNDECIDED)
        steady.until = 0;
    return steady;
}

struct steadiness bosk_restarting_parallel_steadiness(bosk_context *context) {
    const struct tally *tally = bosk_run_state(context);
    const bool all_run = bosk_live_child_count(context) == context->call->child_count &&
                         tally->restarts && tally->successes + tally->failures + tally->skips == 0;
    return (struct steadiness){all_run && verdict(context, tally) == UNDECIDED ? BOSK_NEVER : 0};
}

#define PARALLEL \
    .kind = BOSK_COMPOSITE, .flags = BOSK_PARALLEL | BOSK_EDITABLE, PARAMS(PARALLEL_PARAMS), \
    .run_state_size = sizeof(struct tally), .describe_run = describe_tally, \
    .check = check_parallel, .on_report = count_result, .on_suspend = pass_by

const bosk_type_def bosk_parallel_types[] = {
    {
        .name = "parallel",
        .description = "Steps its unfinished children in every frame and keeps their results. It "
                       "decides as soon as it can, and interrupts what is left.",
        .on_execute = begin_sweep,
        .on_visit = begin_sweep,
        PARALLEL,
    },
    {0},
};

/* The parallel of /tg/station exists for its importer, but shares most of its hooks with
 * `parallel`. */
const bosk_type_def bosk_restarting_parallel_types[] = {
    {
        .name = "restarting_parallel",
        .description = "Steps all its children in every frame, starting again those that have "
                       "finished, and then decides from that frame's results alone.",
        .on_execute = begin_fresh_sweep,
        .on_visit = begin_fresh_sweep,
        PARALLEL,
    },
    {0},
};
