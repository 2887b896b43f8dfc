/* The selector that scores its children again while one runs. */
#include "nodes/built_in.h"
#include "types/scoring.h"

enum {
    SCORES,
    INTERVAL,
    BONUS,
    DWELL
};

static const bosk_param_def UTILITY_PARAMS[] = {
    [SCORES] = {"scores", "A number for each child. One with null, 0 or less may not run.",
                .type = BOSK_LIST, .flags = BOSK_REQUIRED | BOSK_AT_START | BOSK_WATCHED},
    [INTERVAL] = {"interval",
                  "The seconds from one scoring to the next. Without it, the children are scored "
                  "whenever a key that their scores read changes.",
                  .type = BOSK_NUMBER, .flags = BOSK_OPTIONAL | BOSK_NOT_NEGATIVE | BOSK_FIXED},
    [BONUS] = {"bonus", "What another child must beat the running one's score by.",
               .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE | BOSK_FIXED},
    [DWELL] = {"dwell", "For how many seconds a child that has started cannot be outscored.",
               .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE | BOSK_FIXED},
};

struct utility {
    bosk_time started; /* When the running child started. */
    bosk_time scored;  /* With an interval, when the children were last scored. */
    bool any_failed;
    /* After the scores comes a flag for each child, which is set if the child has failed or been
     * skipped since it was last vetoed. */
    double scores[];
};

static bool *spent_in(struct utility *utility, uint32_t child_count) {
    return (bool *)&utility->scores[child_count];
}

static void describe_utility(bosk_state *state) {
    struct utility *utility = state->data;
    bosk_field(state, BOSK_FIELD_COUNT, &utility->started);
    bosk_field(state, BOSK_FIELD_COUNT, &utility->scored);
    bosk_field(state, BOSK_FIELD_BOOL, &utility->any_failed);
    bosk_child_fields(state, BOSK_FIELD_DOUBLE, utility->scores, NULL);
    bosk_child_fields(state, BOSK_FIELD_BOOL, spent_in(utility, state->child_count), NULL);
}

static void check_utility(bosk_check *check) {
    const bosk_value *list = &check->params[SCORES];
    const char *problem =
        list->type == BOSK_LIST ? bosk_problem_with_numbers(list, check->child_count, true) : NULL;
    snprintf(check->problem, sizeof check->problem, "%s", problem ? problem : "");
    check->run_state_size += (check->child_count + (check->child_count + 7) / 8) * 8;
}

bool bosk_utility_polls(const bosk_value *params) {
    return is_given(&params[INTERVAL]);
}

static double score_in(const bosk_value *list, uint32_t child) {
    const bosk_value *item = &list->items[child];
    return item->type == BOSK_NULL     ? 0
           : item->type == BOSK_NUMBER ? item->number
                                       : (double)item->integer;
}

static bosk_time after(bosk_time moment, const bosk_value *seconds) {
    const bosk_time duration = bosk_duration(seconds->number);
    return duration < BOSK_NEVER - moment ? moment + duration : BOSK_NEVER;
}

/* Returns the child that should run, or BOSK_NONE. Ties go to the running one, then the earlier. */
static uint32_t best_child(const bosk_context *context, uint32_t running) {
    struct utility *utility = bosk_run_state(context);
    const uint32_t count = context->call->child_count;
    const bool *spent = spent_in(utility, count);
    uint32_t best = running != BOSK_NONE && utility->scores[running] > 0 ? running : BOSK_NONE;
    double to_beat = best == BOSK_NONE ? 0 : utility->scores[best] + context->params[BONUS].number;
    for (uint32_t i = 0; i < count; i++) {
        if (!spent[i] && utility->scores[i] > to_beat) {
            best = i;
            to_beat = utility->scores[i];
        }
    }
    return best;
}

/* Returns from when the present scores would have the running child give way, or BOSK_NEVER. */
static bosk_time gives_way_at(const bosk_context *context, uint32_t running) {
    const struct utility *utility = bosk_run_state(context);
    if (running == BOSK_NONE || !(utility->scores[running] > 0))
        return 0;
    return best_child(context, running) == running
               ? BOSK_NEVER
               : after(utility->started, &context->params[DWELL]);
}

/* Scores the children. Returns success if that is news, failure if it is not, or error. */
static bosk_answer score(bosk_context *context) {
    struct utility *utility = bosk_run_state(context);
    const uint32_t count = context->call->child_count;
    const bosk_value *list =
        context->call->starting ? &context->params[SCORES] : bosk_score_again(context, true);
    if (!list)
        return BOSK_ERROR;
    const char *problem = bosk_problem_with_numbers(list, count, true);
    if (problem)
        return bosk_fault(context, problem);
    bool is_news = false;
    for (uint32_t i = 0; i < count; i++) {
        is_news |= utility->scores[i] != score_in(list, i);
        utility->scores[i] = score_in(list, i);
        spent_in(utility, count)[i] &= utility->scores[i] > 0;
    }
    bosk_forget_scores(context);
    if (bosk_utility_polls(context->params))
        utility->scored = bosk_now(context);
    return is_news;
}

/* Runs the child that should run now, and interrupts any other. */
static bosk_answer choose(bosk_context *context) {
    struct utility *utility = bosk_run_state(context);
    const uint8_t hook = context->call->hook;
    const bosk_time now = bosk_now(context);
    const bool is_due = hook == BOSK_ON_EXECUTE || !bosk_utility_polls(context->params) ||
                        now >= after(utility->scored, &context->params[INTERVAL]);
    const bosk_answer is_news = is_due ? score(context) : BOSK_FAILURE;
    if (is_news == BOSK_ERROR)
        return BOSK_ERROR;
    const uint32_t running = bosk_next_live_child(context, 0);
    const uint32_t best =
        now >= gives_way_at(context, running) ? best_child(context, running) : running;
    if (bosk_wants_scores(context) && (is_news || best != running || hook == BOSK_ON_EXECUTE))
        bosk_show_scores(context, (struct score_table){.scores = utility->scores,
                                                       .favoured = running,
                                                       .bonus = context->params[BONUS].number,
                                                       .chosen_child = best});
    if (best == BOSK_NONE)
        return hook == BOSK_ON_REPORT && !utility->any_failed ? BOSK_SKIPPED : BOSK_FAILURE;
    if (best != running) {
        bosk_interrupt_child(context, running);
        utility->started = now;
    }
    return BOSK_RUN_CHILD(best);
}

static bosk_answer utility_report(bosk_context *context) {
    const bosk_call *call = context->call;
    struct utility *utility = bosk_run_state(context);
    if (call->result != BOSK_FAILURE && call->result != BOSK_SKIPPED)
        return call->result;
    utility->any_failed |= call->result == BOSK_FAILURE;
    spent_in(utility, call->child_count)[call->child] = true;
    return choose(context);
}

static bool has_latest_scores(bosk_context *context) {
    const struct utility *utility = bosk_run_state(context);
    const uint32_t count = context->call->child_count;
    const bosk_value *list = bosk_score_again(context, false);
    bool are_same = list && !bosk_problem_with_numbers(list, count, true);
    for (uint32_t i = 0; are_same && i < count; i++)
        are_same = utility->scores[i] == score_in(list, i);
    bosk_forget_scores(context);
    return are_same;
}

/* Returns when the node must next choose, unless a key wakes it before. A key may have changed
 * since it last chose, as when its own child wrote one. */
static bosk_time next_choice(bosk_context *context) {
    const struct utility *utility = bosk_run_state(context);
    const bosk_time change = gives_way_at(context, bosk_next_live_child(context, 0));
    if (!bosk_utility_polls(context->params))
        return bosk_news_of_scores(context) != NEWS_NEVER && has_latest_scores(context) ? change
                                                                                        : 0;
    const bosk_time due = after(utility->scored, &context->params[INTERVAL]);
    return due < change ? due : change;
}

static bosk_answer utility_suspend(bosk_context *context) {
    const bosk_time moment = next_choice(context);
    return moment <= bosk_now(context) ? BOSK_REPEAT : bosk_sleep_until(context, moment);
}

struct steadiness bosk_utility_steadiness(bosk_context *context) {
    const bool is_told =
        bosk_utility_polls(context->params) || bosk_news_of_scores(context) == NEWS_AT_ONCE;
    return (struct steadiness){is_told ? next_choice(context) : 0};
}

const bosk_type_def bosk_utility_types[] = {
    {"reactive_utility",
     "Runs the child with the highest score, and changes to another when the scores do. If a child "
     "fails, it tries the next highest. A score of 0 vetoes a child, even one that is running.",
     PARAMS(UTILITY_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE,
     .run_state_size = sizeof(struct utility), .describe_run = describe_utility,
     .check = check_utility, .on_execute = choose, .on_report = utility_report, .on_visit = choose,
     .on_suspend = utility_suspend},
    {0},
};
