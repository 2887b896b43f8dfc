/* Composites that try their children in an order of their own: by chance, by weight or by score. */
#include "nodes/built_in.h"
#include "types/scoring.h"

#include <math.h>

enum {
    NUMBERS
};

static const bosk_param_def WEIGHTED_PARAMS[] = {
    [NUMBERS] = {"weights",
                 "A number for each child, which a file gives as the child's `weight`. One with 0 "
                 "is never tried.",
                 .type = BOSK_LIST, .flags = BOSK_REQUIRED | BOSK_AT_START},
};

static const bosk_param_def UTILITY_PARAMS[] = {
    [NUMBERS] = {"scores",
                 "A number for each child, which a file gives as the child's `score`. One with "
                 "null is never tried.",
                 .type = BOSK_LIST, .flags = BOSK_REQUIRED | BOSK_AT_START},
};

/* The children that are left to try, as a tournament tree. The children are its last `size`
 * entries, and each earlier entry, from 1, combines the two at twice its index: their sum, or the
 * higher. So each pick takes logarithmic time. */
struct ranking {
    bool by_score;
    bool any_ran;
    uint32_t size;  /* The number of children, rounded up to a power of 2. */
    uint32_t tried; /* The highest rank so far. */
    /* The children's ranks follow the entries. A rank is a place in the order of trying, from 1. */
    double entries[];
};

static uint32_t *ranks_in(const struct ranking *ranking, uint32_t size) {
    return (uint32_t *)(void *)&ranking->entries[2 * (size_t)size];
}

uint32_t bosk_rank_of_child(const void *run_state, uint32_t child) {
    const struct ranking *ranking = run_state;
    return ranks_in(ranking, ranking->size)[child];
}

static uint32_t size_for(uint32_t child_count) {
    uint32_t size = 1;
    while (size < child_count)
        size *= 2;
    return size;
}

static double spent(const struct ranking *ranking) {
    return ranking->by_score ? -INFINITY : 0;
}

static void combine(struct ranking *ranking, size_t index) {
    double left = ranking->entries[2 * index];
    double right = ranking->entries[2 * index + 1];
    ranking->entries[index] = !ranking->by_score ? left + right : left >= right ? left : right;
}

static void combine_all(struct ranking *ranking) {
    for (size_t index = ranking->size - 1; index > 0; index--)
        combine(ranking, index);
}

/* A child that an edit adds is not tried before the next run. */
static void describe_ranking(bosk_state *state) {
    struct ranking *ranking = state->data;
    bosk_field(state, BOSK_FIELD_BOOL, &ranking->by_score);
    bosk_field(state, BOSK_FIELD_BOOL, &ranking->any_ran);
    const uint32_t size = size_for(state->child_count);
    const double none = spent(ranking);
    bosk_child_fields(state, BOSK_FIELD_DOUBLE, &ranking->entries[size], &none);
    uint32_t *ranks = ranks_in(ranking, size);
    bosk_child_fields(state, BOSK_FIELD_32, ranks, NULL);
    if (!state->is_loading)
        return;
    ranking->size = size;
    ranking->tried = 0;
    for (uint32_t i = 0; i < state->child_count; i++)
        ranking->tried = ranks[i] > ranking->tried ? ranks[i] : ranking->tried;
    for (uint32_t i = state->child_count; i < size; i++)
        ranking->entries[size + i] = none;
    combine_all(ranking);
}

const char *bosk_problem_with_numbers(const bosk_value *list, uint32_t child_count, bool by_score) {
    if (list->type != BOSK_LIST || list->length != child_count)
        return "its list must have one number for each child";
    for (uint32_t i = 0; i < child_count; i++) {
        const bosk_value *item = &list->items[i];
        double number = item->type == BOSK_NUMBER ? item->number : (double)item->integer;
        if (item->type > BOSK_NUMBER || isnan(number))
            return "its list may hold only numbers; to use keys, write it as {\"expr\": \"[a, "
                   "b]\"}";
        if (!by_score && (number < 0 || number > 1e300))
            return "a weight must be finite, and 0 or more";
    }
    return NULL;
}

static void check_random(bosk_check *check) {
    check->run_state_size += 2 * size_for(check->child_count) * (uint32_t)sizeof(double) +
                             (check->child_count + 1) / 2 * (uint32_t)sizeof(uint32_t[2]);
}

static void check_numbers(bosk_check *check, bool by_score) {
    const bosk_value *list = &check->params[NUMBERS];
    const char *problem = list->type == BOSK_LIST
                              ? bosk_problem_with_numbers(list, check->child_count, by_score)
                              : NULL;
    snprintf(check->problem, sizeof check->problem, "%s", problem ? problem : "");
    check_random(check);
}

static void check_weighted(bosk_check *check) {
    check_numbers(check, false);
}

static void check_utility(bosk_check *check) {
    check_numbers(check, true);
}

static bosk_answer pick(bosk_context *context, struct ranking *ranking, bosk_answer if_none) {
    double *entries = ranking->entries;
    if (entries[1] == spent(ranking))
        return if_none;
    double roll = ranking->by_score ? 0 : bosk_random(context) * entries[1];
    size_t index = 1;
    while (index < ranking->size) {
        double left = entries[2 * index];
        double right = entries[2 * index + 1];
        bool goes_right = ranking->by_score ? right > left : roll >= left && right > 0;
        roll -= goes_right && !ranking->by_score ? left : 0;
        index = 2 * index + goes_right;
    }
    entries[index] = spent(ranking);
    for (size_t above = index / 2; above > 0; above /= 2)
        combine(ranking, above);
    const uint32_t child = (uint32_t)index - ranking->size;
    ranks_in(ranking, ranking->size)[child] = ++ranking->tried;
    return BOSK_RUN_CHILD(child);
}

static NOINLINE void show_scores(bosk_context *context, const struct ranking *ranking) {
    const double *scores = &ranking->entries[ranking->size];
    uint32_t best = 0;
    while (scores[best] != ranking->entries[1])
        best++;
    bosk_show_scores(
        context,
        (struct score_table){.scores = scores,
                             .favoured = BOSK_NONE,
                             .chosen_child = scores[best] == spent(ranking) ? BOSK_NONE : best});
}

/* With no list, every child weighs the same. */
static bosk_answer begin(bosk_context *context, const bosk_value *list, bool by_score) {
    uint32_t count = context->call->child_count;
    const char *problem = list ? bosk_problem_with_numbers(list, count, by_score) : NULL;
    if (problem)
        return bosk_fault(context, problem);
    struct ranking *ranking = bosk_run_state(context);
    ranking->by_score = by_score;
    ranking->size = size_for(count);
    if (!context->call->starting) { /* An edit has taken the running child away. */
        ranking->tried = 0;
        memset(ranks_in(ranking, ranking->size), 0, count * sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < ranking->size; i++) {
        const bosk_value item = i >= count ? bosk_null() : list ? list->items[i] : bosk_integer(1);
        ranking->entries[ranking->size + i] = item.type == BOSK_NULL     ? spent(ranking)
                                              : item.type == BOSK_NUMBER ? item.number
                                                                         : (double)item.integer;
    }
    combine_all(ranking);
    if (by_score && bosk_wants_scores(context))
        show_scores(context, ranking);
    return pick(context, ranking, BOSK_FAILURE);
}

static bosk_answer random_execute(bosk_context *context) {
    return begin(context, NULL, false);
}

static bosk_answer weighted_execute(bosk_context *context) {
    return begin(context, &context->params[NUMBERS], false);
}

static bosk_answer utility_execute(bosk_context *context) {
    return begin(context, &context->params[NUMBERS], true);
}

/* Returns the child that was tried next after this one, or BOSK_NONE. There is one only after a
 * guard has gone back. */
static uint32_t tried_after(const struct ranking *ranking, const bosk_call *call) {
    const uint32_t *ranks = ranks_in(ranking, ranking->size);
    const uint32_t own = ranks[call->child];
    uint32_t next = BOSK_NONE;
    for (uint32_t i = 0; own < ranking->tried && i < call->child_count; i++)
        if (ranks[i] > own && (next == BOSK_NONE || ranks[i] < ranks[next]))
            next = i;
    return next;
}

static bosk_answer try_another(bosk_context *context, bosk_answer carries_on) {
    struct ranking *ranking = bosk_run_state(context);
    bosk_answer result = context->call->result;
    if (result != carries_on && result != BOSK_SKIPPED)
        return result;
    ranking->any_ran |= result == carries_on;
    const uint32_t again = tried_after(ranking, context->call);
    if (again != BOSK_NONE)
        return BOSK_RUN_CHILD(again);
    return pick(context, ranking, ranking->any_ran ? carries_on : BOSK_SKIPPED);
}

static bosk_answer selector_report(bosk_context *context) {
    return try_another(context, BOSK_FAILURE);
}

static bosk_answer sequence_report(bosk_context *context) {
    return try_another(context, BOSK_SUCCESS);
}

/* After an edit has taken the running child away, the children that have run do not run again. */
static bosk_answer shuffled_execute(bosk_context *context) {
    return context->call->starting ? begin(context, NULL, false)
                                   : pick(context, bosk_run_state(context), BOSK_SUCCESS);
}

#define RANKED_COMPOSITE \
    .kind = BOSK_COMPOSITE, .flags = BOSK_EDITABLE, .run_state_size = sizeof(struct ranking), \
    .describe_run = describe_ranking
#define RANKED_SELECTOR RANKED_COMPOSITE, .on_report = selector_report

const bosk_type_def bosk_ranked_types[] = {
    {"random_selector", "Tries its children in a random order until one succeeds.", RANKED_SELECTOR,
     .check = check_random, .on_execute = random_execute},
    {"weighted_selector", "Tries its children in a random order, by weight, until one succeeds.",
     PARAMS(WEIGHTED_PARAMS), RANKED_SELECTOR, .check = check_weighted,
     .on_execute = weighted_execute},
    {"utility_selector",
     "Scores its children on entry, and tries them from the highest until one succeeds. Ties go to "
     "the earlier.",
     PARAMS(UTILITY_PARAMS), RANKED_SELECTOR, .check = check_utility,
     .on_execute = utility_execute},
    {"shuffled_sequence", "Runs its children in a random order until one fails.", RANKED_COMPOSITE,
     .check = check_random, .on_execute = shuffled_execute, .on_report = sequence_report},
    {0},
};
