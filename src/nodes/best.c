/* The node that finds the best candidate, and the filters and scorers that are its children. */
#include "nodes/built_in.h"
#include "types/scoring.h"

#include <math.h>

enum {
    KEY,
    SOURCE,
    RANGE,
    LEAST,
    BONUS,
    NEAR_BEST,
    BUDGET,
    CLEAR,
    PENDING
};

static const bosk_param_def BEST_PARAMS[] = {
    [KEY] = {"key", "Gets the target.", .type = BOSK_KEY, .flags = BOSK_REQUIRED | BOSK_OUTPUT},
    [SOURCE] = {"source", "The source that lists candidates.", .type = BOSK_STRING,
                .flags = BOSK_REQUIRED},
    [RANGE] = {"range", "The greatest distance. By default there is no limit.", .type = BOSK_NUMBER,
               .flags = BOSK_OPTIONAL | BOSK_NOT_NEGATIVE},
    [LEAST] = {"least", "The lowest score that will do, from 0 to 1.", .type = BOSK_NUMBER,
               .flags = BOSK_NOT_NEGATIVE},
    [BONUS] = {"bonus", "What is added to the score of the key's present target.",
               .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE},
    [NEAR_BEST] = {"near",
                   "A candidate within this much of the best score may be chosen in its place, at "
                   "random.",
                   .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE},
    [BUDGET] = {"budget", "The most candidates to judge in one frame. 0 is no limit.",
                .type = BOSK_INTEGER, .flags = BOSK_NOT_NEGATIVE},
    [CLEAR] = {"clear", "Removes the key if there is no target.", .type = BOSK_BOOLEAN,
               .default_value = {.boolean = 1}},
    [PENDING] = {"pending", "Holds the candidates while a budget spreads them over frames.",
                 .type = BOSK_KEY, .flags = BOSK_OUTPUT | BOSK_FIXED,
                 .default_value = {.string = "node.candidates"}},
};

static void describe_best(bosk_state *state) {
    struct best_run *run = state->data;
    bosk_field(state, BOSK_FIELD_32, &run->judged);
    bosk_field(state, BOSK_FIELD_32, &run->best);
    bosk_field(state, BOSK_FIELD_DOUBLE, &run->rank);
}

static void refuse(bosk_check *check, const char *problem) {
    snprintf(check->problem, sizeof check->problem, "%s", problem);
}

static void check_best(bosk_check *check) {
    bosk_check_part(check, SOURCE, BOSK_SOURCE);
    if (check->params[LEAST].type == BOSK_NUMBER && check->params[LEAST].number > 1)
        refuse(check, "\"least\" is from 0 to 1, as scores are");
}

static bosk_answer best_execute(bosk_context *context) {
    const bosk_value *params = context->params;
    char problem[200];
    const bosk_search_def search = {
        .key = params[KEY].key,
        .range = is_given(&params[RANGE]) ? params[RANGE].number : INFINITY,
        .keep_range = -1,
        .source =
            bosk_find_part(context->forest, &params[SOURCE], BOSK_SOURCE, problem, sizeof problem),
        .fallback_range = -1,
        .flags = params[CLEAR].boolean ? 0U : BOSK_SEARCH_LEAVES_KEY,
    };
    const int64_t budget = params[BUDGET].integer;
    const struct best_def def = {
        params[LEAST].number, params[BONUS].number, params[NEAR_BEST].number,
        budget > 0 && budget < UINT32_MAX ? (uint32_t)budget : UINT32_MAX, params[PENDING].key};
    return search.source == BOSK_NONE ? bosk_fault(context, problem)
                                      : bosk_find_best(context, &search, &def);
}

static void best_notify(bosk_context *context) {
    const bosk_value none = bosk_null();
    const bosk_key pending = context->params[PENDING].key;
    if (ends_run(context) && is_given(bosk_read(context, pending)))
        bosk_write(context, pending, &none);
}

/* No criterion is ever run, unless a damaged snapshot says that it is running. */
static bosk_answer never_run(bosk_context *context) {
    return bosk_fault(context, "a child of \"find_best\" cannot run");
}

static const bosk_param_def FILTER_PARAMS[] = {
    [BY_EXPRESSION] = {"if", "The test, which can use `candidate()` and `candidate_distance()`.",
                       .type = BOSK_EXPRESSION},
    [BY_HOST] = {"strategy", "A strategy that makes the test instead.", .type = BOSK_STRING,
                 .flags = BOSK_OPTIONAL | BOSK_FIXED},
};

static const bosk_param_def SCORE_PARAMS[] = {
    [BY_EXPRESSION] = {"value",
                       "The input, which can use `candidate()` and `candidate_distance()`. Null "
                       "rules the candidate out.",
                       .type = BOSK_EXPRESSION},
    [BY_HOST] = {"scorer", "A scorer that gives the input instead.", .type = BOSK_STRING,
                 .flags = BOSK_OPTIONAL | BOSK_FIXED},
    [SCORE_FROM] = {"from", "The input that counts as 0.", .type = BOSK_NUMBER,
                    .flags = BOSK_FIXED},
    [SCORE_TO] = {"to", "The input that counts as 1. It may be the lower of the two.",
                  .type = BOSK_NUMBER, .flags = BOSK_FIXED, .default_value = {.number = 1}},
    [SCORE_CURVE] = {"curve",
                     "Points [x, y] from 0 to 1, which turn that fraction into the score. By "
                     "default it is the score.",
                     .type = BOSK_LIST, .flags = BOSK_OPTIONAL | BOSK_FIXED},
    [SCORE_WEIGHT] = {"weight", "Its share in the mean. With 0 it is not asked.",
                      .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE | BOSK_FIXED,
                      .default_value = {.number = 1}},
};

static void check_filter(bosk_check *check) {
    if (is_given(&check->params[BY_HOST]))
        bosk_check_part(check, BY_HOST, BOSK_STRATEGY);
    if (is_given(&check->params[BY_EXPRESSION]) == is_given(&check->params[BY_HOST]))
        refuse(check, "it takes either \"if\" or \"strategy\"");
}

static void check_score(bosk_check *check) {
    const bosk_value *params = check->params;
    const double span = params[SCORE_TO].number - params[SCORE_FROM].number;
    const char *problem =
        is_given(&params[SCORE_CURVE]) ? bosk_problem_with_curve(&params[SCORE_CURVE]) : NULL;
    if (is_given(&params[BY_HOST]))
        bosk_check_part(check, BY_HOST, BOSK_SCORER);
    if (is_given(&params[BY_EXPRESSION]) == is_given(&params[BY_HOST]))
        refuse(check, "it takes either \"value\" or \"scorer\"");
    else if (span == 0 || !isfinite(span))
        refuse(check, "\"from\" and \"to\" must be finite, and must differ");
    else if (!(params[SCORE_WEIGHT].number <= 1e300))
        refuse(check, "a weight must be finite, and 0 or more");
    else if (problem)
        refuse(check, problem);
}

const bosk_type_def bosk_best_types[] = {
    {"find_best",
     "Stores the candidate of a source that scores highest, or fails. Its children are `filter_by` "
     "and `score_by` nodes, which it applies in order. A score is the weighted mean of its "
     "scorers, and ties go to the earlier.",
     PARAMS(BEST_PARAMS), BOSK_COMPOSITE, .run_state_size = sizeof(struct best_run),
     .describe_run = describe_best, .check = check_best, .on_execute = best_execute,
     .on_report = never_run, .on_notify = best_notify},
    {"filter_by", "As a child of `find_best`, rules out the candidates that fail a test.",
     PARAMS(FILTER_PARAMS), BOSK_CONDITION, .check = check_filter, .on_test = never_run},
    {"score_by", "As a child of `find_best`, gives each candidate a score from 0 to 1.",
     PARAMS(SCORE_PARAMS), BOSK_CONDITION, .check = check_score, .on_test = never_run},
    {0},
};
