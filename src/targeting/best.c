/* Finds the candidate with the highest score. Each criterion is applied to all of a frame's
 * candidates before the next, so a host's scorer is called once for them all. */
#include "base/number.h"
#include "base/values.h"
#include "bosk/blackboard.h"
#include "executor/events.h"
#include "expr/columns.h"
#include "expr/curve.h"
#include "log/log.h"
#include "targeting/search.h"
#include "vm/bindings.h"

#include <math.h>

static struct best_run *run_of(const struct executor *executor) {
    return state_at(executor->tree, executor->follow_up.asker->node->run_state);
}

static const struct node *present_criterion(const struct executor *executor) {
    return executor->follow_up.asker->node->children[executor->follow_up.search->judging.criterion];
}

static bosk_answer lack_memory(struct executor *executor) {
    return bosk_fault(as_asker(executor), "out of memory");
}

/* Returns a candidate's place among this frame's, before any were ruled out. */
static uint32_t place_of(const struct judging *judging, uint32_t candidate) {
    return candidate + judging->dropped[candidate];
}

const bosk_candidates *bosk_get_candidates(const bosk_context *context) {
    const struct executor *executor = executor_of(context);
    const struct search *search = executor->follow_up.search;
    return is_searching(executor) && search->consulted == BOSK_SCORER ? &search->judging.lent
                                                                      : NULL;
}

const char *bosk_problem_with_curve(const bosk_value *points) {
    struct curve curve;
    const char *problem = bosk_read_curve(points, &curve);
    for (uint32_t i = 0; !problem && i < curve.count; i++) {
        const struct curve_point *point = &curve.points[i];
        if (point->x < 0 || point->x > 1 || point->y < 0 || point->y > 1)
            problem = "the points of its curve must be from 0 to 1; the range of the input goes "
                      "in \"from\" and \"to\"";
    }
    return problem;
}

/* The trace's table */

/* Without memory there is no table, and the search goes on. */
static NOINLINE void begin_table(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    struct judging *judging = &search->judging;
    struct arena *scratch = &executor->evaluation.scratch;
    const size_t count = judging->taken;
    const size_t cells = count * (1 + executor->follow_up.asker->node->child_count);
    bosk_value *values = bosk_arena_take(scratch, count * sizeof *values);
    double *numbers = values ? bosk_arena_take(scratch, cells * sizeof *numbers) : NULL;
    if (!numbers)
        return;
    for (size_t i = 0; i < count; i++)
        values[i] = search->candidates.items[i].value;
    for (size_t i = 0; i < cells; i++)
        numbers[i] = NAN;
    judging->traced_values = values;
    judging->traced_scores = numbers;
    judging->traced_parts = numbers + count;
}

static void note_part(const struct executor *executor, uint32_t candidate, double part) {
    const struct judging *judging = &executor->follow_up.search->judging;
    const size_t columns = executor->follow_up.asker->node->child_count;
    judging->traced_parts[place_of(judging, candidate) * columns + judging->criterion] = part;
}

static NOINLINE void end_table(struct executor *executor, const bosk_value *choice) {
    const struct judging *judging = &executor->follow_up.search->judging;
    struct score_table table = {judging->taken,
                                judging->traced_scores,
                                judging->traced_values,
                                judging->traced_parts,
                                .favoured = BOSK_NONE,
                                .bonus = judging->def.bonus,
                                .chosen_child = BOSK_NONE,
                                .choice = choice->type != BOSK_NULL ? choice : NULL};
    for (uint32_t i = judging->taken; i-- > 0;)
        if (bosk_identical(&table.candidates[i], &judging->present))
            table.favoured = i;
    as_asker(executor);
    listener_of(executor)->scores(executor, &table);
}

/* Criteria. Each gives every candidate an input, where NaN rules the candidate out. */

static void drop_ruled_out(struct search *search) {
    bosk_candidate *candidates = search->candidates.items;
    const struct judging *judging = &search->judging;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < search->candidates.count; i++) {
        if (isnan(judging->inputs[i]))
            continue;
        candidates[kept] = candidates[i];
        judging->inputs[kept] = judging->inputs[i];
        judging->sums[kept] = judging->sums[i];
        judging->dropped[kept] = place_of(judging, i) - kept;
        kept++;
    }
    search->candidates.count = kept;
}

static void filter(struct executor *executor, uint32_t candidate, bool passes) {
    struct search *search = executor->follow_up.search;
    search->judging.inputs[candidate] = passes ? 0 : NAN;
    if (search->judging.traced_parts)
        note_part(executor, candidate, passes);
}

static NOINLINE bool refuse_value(struct executor *executor, const bosk_value *value) {
    const struct node *criterion = present_criterion(executor);
    struct text *problem = &executor->evaluation.problem;
    if (value)
        bosk_append(problem, "it must be a number, not %s", bosk_describe(value).bytes);
    REPORT_FAULT(executor, criterion, "parameter %s: %s",
                 QUOTE(criterion->type->def.params[BY_EXPRESSION].name), problem->bytes);
    return false;
}

/* Returns false after reporting a fault. */
static bool run_expression(struct executor *executor, const struct node *criterion) {
    struct search *search = executor->follow_up.search;
    const struct bosk_expression *expression = criterion->constants[BY_EXPRESSION].expression;
    const bool filters = criterion->type->traits.criterion == CRITERION_FILTER;
    double *inputs = search->judging.inputs;
    const bosk_candidates all = {search->candidates.items, inputs, search->candidates.count};
    executor->evaluation.block = executor->tree;
    if (bosk_run_on_columns(&executor->evaluation, expression, &all)) {
        for (uint32_t i = 0; filters && i < all.count; i++)
            filter(executor, i, inputs[i] != 0);
        return true;
    }
    for (uint32_t i = 0; i < search->candidates.count; i++) {
        executor->evaluation.candidate = &search->candidates.items[i];
        const bosk_value *value = bosk_run_for_tree(executor, expression);
        executor->evaluation.candidate = NULL;
        if (!value || (!filters && value->type > BOSK_NUMBER))
            return refuse_value(executor, value);
        if (filters)
            filter(executor, i, is_true(value));
        else
            inputs[i] = value->type == BOSK_NULL ? NAN : as_double(value);
    }
    return true;
}

/* Turns each input into a fraction of the scorer's range, but leaves NaN as it is. Returns whether
 * there is any. The loop has no branch, so that compilers can do several at once. */
static bool find_fractions(double *inputs, size_t count, double from, double span) {
    /* GCC uses the instructions for a minimum and a maximum only if the bounds are not constants.
     */
    const double zero = fabs(span * 0);
    const double one = zero + 1;
    uint64_t any_bits = 0;
    for (size_t i = 0; i < count; i++) {
        double fraction = (inputs[i] - from) / span;
        fraction = zero > fraction ? zero : fraction;
        fraction = one < fraction ? one : fraction;
        inputs[i] = fraction;
        uint64_t bits;
        memcpy(&bits, &fraction, sizeof bits);
        any_bits |= bits;
    }
    return any_bits >> 62 & 1; /* NaN has the top bit of the exponent, and no fraction has. */
}

static void add_scores(struct executor *executor, const bosk_value *params) {
    struct search *search = executor->follow_up.search;
    struct judging *judging = &search->judging;
    double *scores = judging->inputs;
    double *sums = judging->sums;
    const double from = params[SCORE_FROM].number;
    const double weight = params[SCORE_WEIGHT].number;
    if (find_fractions(scores, search->candidates.count, from, params[SCORE_TO].number - from))
        drop_ruled_out(search);
    const size_t count = search->candidates.count;
    if (params[SCORE_CURVE].type == BOSK_LIST)
        bosk_follow_curve(&params[SCORE_CURVE], scores, count);
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * scores[i];
    judging->weight += weight;
    for (uint32_t i = 0; judging->traced_parts && i < count; i++)
        note_part(executor, i, scores[i]);
}

static void end_criterion(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    const struct node *criterion = present_criterion(executor);
    if (criterion->type->traits.criterion == CRITERION_FILTER)
        drop_ruled_out(search);
    else
        add_scores(executor, criterion->constants);
    search->judging.criterion++;
}

/* Calls the host's scorer, or its strategy for the next candidate. */
static bosk_answer ask_host(struct executor *executor, const struct node *criterion) {
    struct search *search = executor->follow_up.search;
    const bosk_forest *forest = forest_of(executor);
    const char *name = criterion->constants[BY_HOST].string;
    const uint32_t type = bosk_find_type(forest, name);
    const bool filters = criterion->type->traits.criterion == CRITERION_FILTER;
    if (!bosk_can_consult(forest, type, filters ? BOSK_STRATEGY : BOSK_SCORER)) {
        REPORT_FAULT(executor, criterion, "%s has been replaced by a type that cannot serve here",
                     QUOTE(name));
        return BOSK_ERROR;
    }
    search->query.candidate = filters ? search->candidates.items[search->next].value : bosk_null();
    search->query.distance = filters ? search->candidates.items[search->next].distance : 0;
    if (filters)
        return bosk_consult(executor, type, BOSK_ON_TEST);
    struct judging *judging = &search->judging;
    judging->lent =
        (bosk_candidates){search->candidates.items, judging->inputs, search->candidates.count};
    memset(judging->inputs, 0, judging->lent.count * sizeof *judging->inputs);
    return bosk_consult(executor, type, BOSK_ON_STEP);
}

/* Choosing */

/* Returns the best of this frame's candidates if it beats those of earlier frames, or NULL. */
static const bosk_value *rank_candidates(struct executor *executor) {
    const struct search *search = executor->follow_up.search;
    const struct judging *judging = &search->judging;
    const struct best_def def = judging->def;
    struct best_run *run = run_of(executor);
    const bosk_value *best = NULL;
    double to_beat = run->best ? run->rank : -INFINITY;
    /* Most candidates can be passed over by their sum alone. The margin is far above rounding. */
    const bool ranks_all = judging->traced_scores || def.near > 0 || !(judging->weight > 1e-100);
    double hopeless = -INFINITY;
    for (uint32_t i = 0, count = search->candidates.count; i < count; i++) {
        if (LIKELY(judging->sums[i] < hopeless))
            continue;
        double rank = judging->weight > 0 ? judging->sums[i] / judging->weight : 1;
        if (judging->traced_scores)
            judging->traced_scores[place_of(judging, i)] = rank;
        if (rank < def.least)
            continue;
        if (def.near > 0)
            rank += def.near * next_fraction(&executor->tree->random);
        const bosk_value *value = &search->candidates.items[i].value;
        rank += def.bonus > 0 && bosk_identical(value, &judging->present) ? def.bonus : 0;
        if (rank <= to_beat)
            continue;
        best = value;
        run->best = run->judged + place_of(judging, i) + 1;
        run->rank = to_beat = rank;
        hopeless = ranks_all ? hopeless : (rank - def.bonus - 1e-9 * (1 + rank)) * judging->weight;
    }
    return best;
}

/* Gives the candidate at a place of the pending list. Returns false if there is none, which only a
 * write by another node or a damaged snapshot can cause. */
static bool read_pending(const bosk_value *list, uint32_t place, bosk_candidate *candidate) {
    if (list->type != BOSK_LIST || place >= list->length / 2)
        return false;
    const bosk_value *pair = &list->items[2 * (size_t)place];
    *candidate = (bosk_candidate){pair[0], pair[1].number};
    return pair[0].type != BOSK_NULL && pair[1].type == BOSK_NUMBER && !isnan(pair[1].number);
}

static bosk_answer choose(struct executor *executor) {
    const struct judging *judging = &executor->follow_up.search->judging;
    struct best_run *run = run_of(executor);
    const bosk_value *best = rank_candidates(executor);
    const bool has_pending = judging->taken < judging->total;
    run->judged += judging->taken;
    const bool is_over = run->judged == judging->total;
    bosk_value choice = best && is_over ? *best : bosk_null();
    bosk_candidate earlier;
    if (is_over && !best && run->best &&
        read_pending(bosk_read(as_asker(executor), judging->def.pending), run->best - 1,
                     &earlier)) {
        choice = earlier.value;
        if (!bosk_keep_value(&executor->evaluation.scratch, &choice))
            return lack_memory(executor);
    }
    if (judging->traced_scores)
        end_table(executor, &choice);
    if (!is_over)
        return BOSK_REPEAT;
    const bosk_value none = bosk_null();
    if (has_pending && bosk_write(as_asker(executor), judging->def.pending, &none) == BOSK_ERROR)
        return BOSK_ERROR;
    return bosk_end_search(executor, &choice);
}

static bool has_say(const struct node *child) {
    const uint8_t criterion = child->type->traits.criterion;
    return criterion == CRITERION_FILTER ||
           (criterion == CRITERION_SCORE && child->constants[SCORE_WEIGHT].number > 0);
}

/* Applies the criteria that are left, until one needs the host. */
static bosk_answer apply_criteria(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    const struct node *node = executor->follow_up.asker->node;
    search->next = 0;
    while (search->judging.criterion < node->child_count && search->candidates.count > 0) {
        const struct node *criterion = present_criterion(executor);
        if (!has_say(criterion))
            search->judging.criterion++;
        else if (criterion->constants[BY_HOST].type == BOSK_STRING)
            return ask_host(executor, criterion);
        else if (run_expression(executor, criterion))
            end_criterion(executor);
        else
            return BOSK_ERROR;
    }
    return choose(executor);
}

/* Starts on the candidates of this frame. */
static bosk_answer judge(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    struct judging *judging = &search->judging;
    judging->taken = search->candidates.count;
    struct arena *scratch = &executor->evaluation.scratch;
    judging->inputs = bosk_arena_take(scratch, 2 * sizeof(double) * judging->taken);
    judging->dropped = bosk_arena_take(scratch, sizeof(uint32_t) * judging->taken);
    if (!judging->inputs || !judging->dropped)
        return lack_memory(executor);
    judging->sums = judging->inputs + judging->taken;
    if (is_tracing_turn(executor))
        begin_table(executor);
    return apply_criteria(executor);
}

/* Takes what the source has listed. If that is over the budget, the list goes into a key, so that
 * snapshots, the hash and reloads need to know nothing of it. */
static bosk_answer take_listed(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    struct judging *judging = &search->judging;
    const size_t count = judging->total = search->candidates.count;
    judging->present = search->query.candidate;
    if (count <= judging->def.budget)
        return judge(executor);
    bosk_value *items = bosk_arena_take(&executor->evaluation.scratch, 2 * count * sizeof *items);
    if (!items)
        return lack_memory(executor);
    for (size_t i = 0; i < count; i++) {
        items[2 * i] = search->candidates.items[i].value;
        items[2 * i + 1] = bosk_number(search->candidates.items[i].distance);
    }
    const bosk_value list = bosk_list(items, (uint32_t)(2 * count));
    search->candidates.count = judging->def.budget;
    return bosk_write(as_asker(executor), judging->def.pending, &list) == BOSK_ERROR
               ? BOSK_ERROR
               : judge(executor);
}

static bosk_answer list_afresh(struct executor *executor) {
    *run_of(executor) = (struct best_run){0};
    return bosk_ask_source(executor);
}

static bosk_answer take_pending(struct executor *executor) {
    struct search *search = executor->follow_up.search;
    struct judging *judging = &search->judging;
    struct arena *scratch = &executor->evaluation.scratch;
    const bosk_value *list = bosk_read(as_asker(executor), judging->def.pending);
    const uint32_t judged = run_of(executor)->judged;
    judging->total = list->type == BOSK_LIST ? list->length / 2 : 0;
    if (judged >= judging->total)
        return list_afresh(executor);
    const uint32_t left = judging->total - judged;
    const uint32_t count = left < judging->def.budget ? left : judging->def.budget;
    judging->present = *bosk_read(as_asker(executor), search->def.key);
    if (!RESERVE(search->environment, search->candidates, count) ||
        !bosk_keep_value(scratch, &judging->present))
        return lack_memory(executor);
    for (uint32_t i = 0; i < count; i++) {
        if (!read_pending(list, judged + i, &search->candidates.items[i]))
            return list_afresh(executor);
        if (!bosk_keep_value(scratch, &search->candidates.items[i].value))
            return lack_memory(executor);
    }
    search->candidates.count = count;
    search->query.range = search->def.range;
    return judge(executor);
}

static bosk_answer find_best(struct executor *executor, bool has_answer, bosk_answer answer) {
    struct search *search = executor->follow_up.search;
    if (!has_answer)
        return run_of(executor)->judged > 0 ? take_pending(executor) : list_afresh(executor);
    if (search->consulted == BOSK_SOURCE)
        return take_listed(executor);
    if (search->consulted == BOSK_STRATEGY) {
        filter(executor, search->next++, answer == BOSK_SUCCESS);
        if (search->next < search->candidates.count)
            return ask_host(executor, present_criterion(executor));
    }
    end_criterion(executor);
    return apply_criteria(executor);
}

bosk_answer bosk_find_best(bosk_context *context, const bosk_search_def *search,
                           const struct best_def *def) {
    if (!bosk_can_consult(context->forest, search->source, BOSK_SOURCE))
        return bosk_fault(context, "on a worker, a source must be thread-safe");
    const bosk_answer answer = bosk_begin_search(context, search, find_best);
    if (answer == ANSWER_FOLLOW_UP)
        executor_of(context)->follow_up.search->judging = (struct judging){*def};
    return answer;
}
