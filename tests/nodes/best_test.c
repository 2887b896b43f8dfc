/* Finding the best candidate, held against a plain loop. */
#include "support/checking.h"
#include "support/dice.h"
#include "support/pull_host.h"
#include "support/saving.h"

#include <math.h>
#include <stdio.h>

enum {
    MOST_SPOTS = 12
};

/* Candidate n, from 1, is the integer n. */
static struct {
    double distance, height;
    bool is_hidden;
} spots[MOST_SPOTS + 1];
static int64_t spot_count;
static int listings, measurings, measured;

static bosk_answer serve_part(bosk_context *context) {
    const bosk_kind kind = bosk_get_type(context->forest, context->call->type)->kind;
    const bosk_candidates *candidates = bosk_get_candidates(context);
    const uint32_t count = candidates ? candidates->count : 0;
    ck_assert((count > 0) == (kind == BOSK_SCORER));
    if (kind == BOSK_STRATEGY)
        return !spots[bosk_get_query(context)->candidate.integer].is_hidden;
    listings += kind == BOSK_SOURCE;
    measurings += kind == BOSK_SCORER;
    measured += (int)count;
    for (uint32_t i = 0; i < count; i++)
        candidates->inputs[i] += spots[candidates->items[i].value.integer].height;
    for (int64_t i = 1; i <= spot_count; i++) {
        const bosk_value candidate = bosk_integer(i);
        if ((bosk_offer(context, &candidate, spots[i].distance) == BOSK_OK) !=
            (kind == BOSK_SOURCE))
            ck_abort_msg("only a source may offer");
    }
    return BOSK_DONE;
}

static bosk_answer serve_pulled(bosk_forest *forest, const bosk_request *request) {
    (void)request;
    return serve_part(bosk_request_context(forest));
}

/* Spot n is n away, and as high as 10 - n. */
static void lay_out(int64_t count) {
    const bosk_type_def pulled[] = {{"spots", .kind = BOSK_SOURCE, .pulled = ON(STEP)},
                                    {"visible", .kind = BOSK_STRATEGY, .pulled = ON(TEST)},
                                    {"height", .kind = BOSK_SCORER, .pulled = ON(STEP)}};
    for (size_t i = 0; world.pulled && i < COUNT_OF(pulled); i++)
        OK(bosk_register(world.forest, &pulled[i]));
    if (!world.pulled) {
        OK(bosk_register_source(world.forest, "spots", serve_part));
        OK(bosk_register_strategy(world.forest, "visible", serve_part));
        OK(bosk_register_scorer(world.forest, "height", serve_part));
    }
    spot_count = count;
    listings = measurings = measured = 0;
    for (int i = 1; i <= count; i++) {
        spots[i].distance = i;
        spots[i].height = 10 - i;
        spots[i].is_hidden = false;
    }
}

/* Runs a frame, and returns the target, or 0. */
static int64_t search(void) {
    int64_t target;
    serve(world.forest, bosk_update(world.forest, 1), serve_pulled, &world.crossings);
    bosk_get_integer(world.forest, world.tree, key("spot"), &target);
    return target;
}

/* Runs frames of which only the last may find a target. */
static int64_t search_for(int frame_count) {
    for (int frame = 1; frame < frame_count; frame++)
        ck_assert_int_eq(search(), 0);
    return search();
}

#define BEST(params, criteria) "find_best{key:'spot', source:'spots'" params "}(" criteria ")"
#define HIGH "score_by{scorer:'height', to:10}"

struct terms {
    double range, least, bonus, weights[2];
    int64_t present, budget;
};

static double fraction(double input, double from, double to) {
    return fmin(fmax((input - from) / (to - from), 0), 1);
}

static int64_t best_by_hand(const struct terms *terms) {
    int64_t best = 0;
    double highest = -1;
    for (int64_t i = 1; i <= spot_count; i++) {
        if (spots[i].distance > terms->range || spots[i].is_hidden || i == 3 ||
            (isnan(spots[i].height) && terms->weights[1] > 0))
            continue;
        const double near = fraction(spots[i].distance, 8, 0);
        const double high = 1 - fabs(2 * fraction(spots[i].height, 0, 8) - 1);
        const double total = terms->weights[0] + terms->weights[1];
        const double score =
            total > 0 ? (terms->weights[0] * near + terms->weights[1] * high) / total : 1;
        const double rank = score + (i == terms->present ? terms->bonus : 0);
        if (score >= terms->least && rank > highest) {
            best = i;
            highest = rank;
        }
    }
    return best;
}

WORLD_TEST(random_searches_agree_with_a_plain_loop) {
    uint64_t random = 1;
    lay_out(0);
    for (int round = 0; round < 400; round++) {
        double rolls[7];
        for (size_t i = 0; i < COUNT_OF(rolls); i++)
            rolls[i] = roll(&random, 4);
        const struct terms terms = {6 + 2 * rolls[0],     rolls[1] / 4,          rolls[2] / 8,
                                    {rolls[3], rolls[4]}, 1 + (int64_t)rolls[5], (int64_t)rolls[6]};
        int64_t listed = 0;
        spot_count = roll(&random, MOST_SPOTS + 1);
        for (int64_t i = 1; i <= spot_count; i++) {
            spots[i].distance = roll(&random, 12);
            spots[i].height = roll(&random, 9) ? (double)roll(&random, 12) - 2 : NAN;
            spots[i].is_hidden = roll(&random, 5) == 0;
            listed += spots[i].distance <= terms.range;
        }
        char notation[500];
        snprintf(
            notation, sizeof notation,
            "{loops:1} " BEST(", range:%g, least:%g, bonus:%g, budget:%d",
                              "filter_by{strategy:'visible'} "
                              "score_by{value:'candidate_distance()', from:8, to:0, weight:%g} "
                              "filter_by{if:'candidate() != 3'} score_by{scorer:'height', to:8, "
                              "curve:[[0, 0], [0.5, 1], [1, 0]], weight:%g}"),
            terms.range, terms.least, terms.bonus, (int)terms.budget, terms.weights[0],
            terms.weights[1]);
        grow(notation);
        OK(bosk_set_integer(world.forest, world.tree, key("spot"), terms.present));
        for (int64_t left = listed; terms.budget > 0 && left > terms.budget; left -= terms.budget)
            ck_assert(search() == terms.present && tree_info().passes == 0);
        const int64_t expected = best_by_hand(&terms);
        ck_assert_msg(search() == expected, "round %d: %s", round, notation);
        ck_assert_uint_eq(tree_info().result, expected != 0);
    }
}

WORLD_TEST(the_best_of_a_bad_set_is_still_bad) {
    lay_out(3);
    grow(BEST(", least:0.5, clear:false", "score_by{scorer:'height', to:100}"));
    set_keys("{spot:2}");
    ck_assert_int_eq(search(), 2);
    ck_assert_uint_eq(tree_info().result, BOSK_FAILURE);
    ck_assert(measurings == 1 && measured == 3);
}

WORLD_TEST(chance_picks_only_among_those_near_the_best_whatever_the_budget) {
    int64_t picks[2][200];
    int counts[MOST_SPOTS + 1] = {0};
    lay_out(6);
    for (int spread = 0; spread < 2; spread++) {
        grow(spread ? BEST(", near:0.19, budget:3", HIGH) : BEST(", near:0.19", HIGH));
        OK(bosk_respawn(world.forest, world.tree, 7));
        for (int i = 0; i < 200; i++) {
            if (spread)
                search();
            counts[picks[spread][i] = search()]++;
        }
        OK(bosk_destroy(world.forest, world.tree));
    }
    ck_assert_mem_eq(picks[0], picks[1], sizeof picks[0]);
    ck_assert(counts[2] > 0 && counts[1] > counts[2] && counts[1] + counts[2] == 400);
}

WORLD_TEST(a_budget_lists_once_and_survives_a_snapshot) {
    lay_out(5);
    grow(BEST(", budget:2", HIGH));
    ck_assert(search() == 0 && measured == 2);
    save(BOSK_ALL_TREES);
    spot_count = 0;
    ck_assert_int_eq(search_for(2), 1);
    ck_assert_int_eq(search(), 0);
    EXPECT_RESTORE(open_saved(), "");
    listings = measured = 0;
    ck_assert_int_eq(search_for(2), 1);
    ck_assert(listings == 0 && measured == 3);
}

WORLD_TEST(an_interrupted_search_starts_again_and_a_steady_one_allocates_nothing) {
    lay_out(5);
    grow(BEST(", budget:2, pending:'left'", HIGH));
    search();
    ASSERT_CONTAINS(keys_on(world.tree), "left");
    OK(bosk_reset(world.forest, world.tree));
    EXPECT_KEYS("{}");
    ck_assert(search_for(3) == 1 && listings == 2);
    const long allocations = world.heap.allocations;
    for (int i = 0; i < 9; i++)
        search();
    ck_assert_int_eq(world.heap.allocations, allocations);
}

WORLD_TEST(a_trace_has_the_table) {
    lay_out(3);
    grow(BEST(", bonus:0.5", "filter_by{if:'candidate() > 1'} " HIGH));
    set_keys("{spot:3}");
    OK(bosk_start_tracing(world.forest, &(bosk_trace_def){.buffered = 1}));
    OK(bosk_trace(world.forest, world.tree));
    search();
    uint32_t length;
    const char *trace;
    OK(bosk_read_trace(world.forest, &trace, &length));
    ASSERT_CONTAINS(
        trace, "\"rows\":[{\"candidate\":1,\"score\":null,\"parts\":[0,null]},"
               "{\"candidate\":2,\"score\":0.8,\"parts\":[1,0.8]},"
               "{\"candidate\":3,\"score\":0.7,\"bonus\":0.5,\"parts\":[1,0.7]}],\"choice\":3}");
}

WORLD_TEST(an_input_that_is_no_number_is_a_fault) {
    lay_out(2);
    grow(BEST("", "score_by{value:'word'}"));
    ck_assert(search() == 0 && tree_info().result == BOSK_FAILURE);
    set_keys("{word:'high'}");
    ck_assert(search() == 0 && tree_info().result == BOSK_ERROR);
    EXPECT_MESSAGE("\"score_by\": parameter \"value\": it must be a number");
}

WORLD_TEST(bad_criteria_are_refused) {
    lay_out(0);
    EXPECT_REFUSAL(BEST("", "score_by{value:'1', weight:-1}"), "0 or more");
    EXPECT_REFUSAL(BEST("", "score_by{value:'1', curve:[[1, 0], [0, 1]]}"), "out of order");
    EXPECT_REFUSAL(BEST("", "score_by{value:'1', curve:[[0, 0], [5, 1]]}"), "from 0 to 1");
    EXPECT_REFUSAL(BEST("", "score_by{value:'1', curve:[0, 1]}"), "two finite numbers");
    EXPECT_REFUSAL(BEST("", "score_by{value:'1', from:1}"), "must differ");
    EXPECT_REFUSAL(BEST("", "score_by"), "either \"value\" or \"scorer\"");
    EXPECT_REFUSAL(BEST("", "filter_by{if:'a', strategy:'visible'}"), "either \"if\"");
    EXPECT_REFUSAL(BEST("", "score_by{scorer:'visible'}"), "no scorer \"visible\"; the forest has");
    EXPECT_REFUSAL(BEST(", least:50", HIGH), "from 0 to 1");
    EXPECT_REFUSAL(BEST("", "A"), "must be \"filter_by\" or \"score_by\"");
    EXPECT_REFUSAL("sequence(" HIGH ")", "only be a child of \"find_best\"");
}

static bosk_answer list_handles(bosk_context *context) {
    static const uint64_t handles[] = {1, 2, 3, 4, 5};
    static const double distances[] = {3, 9, 1, 2, NAN};
    OK(bosk_offer_handles(context, handles, distances, 4));
    ck_assert_int_eq(bosk_offer_handles(context, handles + 4, distances + 4, 1), BOSK_BAD_ARGUMENT);
    ck_assert_int_eq(bosk_offer_handles(context, NULL, NULL, 1), BOSK_BAD_ARGUMENT);
    OK(bosk_offer_handles(context, handles + 4, NULL, 1));
    return BOSK_DONE;
}

WORLD_TEST(a_source_offers_many_handles_at_once) {
    OK(bosk_register_source(world.forest, "many", list_handles));
    grow("sequence(find_best{key:'far', source:'many', "
         "range:5}(score_by{value:'candidate_distance()', to:9}) "
         "find_best{key:'near', source:'many'}(score_by{value:'candidate_distance()', from:9, "
         "to:0}))");
    for (int frame = 0; frame < 2; frame++) {
        frames(1);
        EXPECT_KEYS("{'far':{'handle':'0x1'},'near':{'handle':'0x5'}}");
    }
}

static bosk_answer list_places(bosk_context *context) {
    for (int i = 0; i < 5; i++) {
        const bosk_value place = bosk_vector((float)i / 3, 0.7F, (float)(2 - i));
        OK(bosk_offer(context, &place, i / 7.0));
    }
    return BOSK_DONE;
}

/* Gives the rows of the trace's table, or nothing after a fault. */
static void trace_table(const char *criterion, const char *expression, char *rows, size_t size) {
    char notation[300];
    const char *trace;
    uint32_t length;
    snprintf(notation, sizeof notation,
             "{loops:1} find_best{key:'spot', source:'places'}(%s:'%s'})", criterion, expression);
    grow(notation);
    set_keys("{foe:{vector:[1, 2, 0.3]}, n:3, word:'2'}");
    OK(bosk_trace(world.forest, world.tree));
    frames(1);
    OK(bosk_read_trace(world.forest, &trace, &length));
    const char *found = strstr(trace, "\"rows\"");
    snprintf(rows, size, "%.*s", found ? (int)strcspn(found, "\n") : 0, found ? found : "");
}

/* A choice in an expression leaves it to the stack machine. */
WORLD_TEST(columns_give_the_same_bits_and_faults_as_the_stack_machine) {
    static const char *const expressions[] = {"distance(candidate(), foe)",
                                              "distance(foe * 2, candidate()) / n",
                                              "n / 7",
                                              "1 - candidate().x * candidate().z",
                                              "candidate().y + candidate_distance() * (n % 2)",
                                              "curve(candidate().z, [[-1, 0], [n, 1]])",
                                              "candidate().z >= 0",
                                              "candidate().z == 1",
                                              "0.3 < candidate_distance()",
                                              "candidate().z",
                                              "1 / candidate().z",
                                              "-candidate().x",
                                              "0 / candidate_distance()",
                                              "candidate().x + unset",
                                              "candidate().x < word",
                                              "unset",
                                              "distance(candidate(), n)",
                                              "distance(candidate(), candidate())",
                                              "candidate() * 2",
                                              "curve(candidate().x, n)",
                                              "max(candidate().x, 0.5, 0)",
                                              "n > 2"};
    static const char *const criteria[] = {"score_by{from:-5, to:6, value", "filter_by{if"};
    OK(bosk_register_source(world.forest, "places", list_places));
    OK(bosk_start_tracing(world.forest, &(bosk_trace_def){.buffered = 1}));
    for (size_t i = 0; i < 2 * COUNT_OF(expressions); i++) {
        char slow[100];
        char rows[2][1000];
        snprintf(slow, sizeof slow, "n ? (%s) : 0", expressions[i / 2]);
        trace_table(criteria[i % 2], expressions[i / 2], rows[0], sizeof rows[0]);
        trace_table(criteria[i % 2], slow, rows[1], sizeof rows[1]);
        ck_assert_msg(strcmp(rows[0], rows[1]) == 0 && (i > 9 || *rows[0]), "%s: %s", slow,
                      rows[0]);
    }
}

WORLD_TEST(criteria_that_are_expressions_can_run_on_workers) {
    OK(bosk_register(world.forest, &(bosk_type_def){"spots", .kind = BOSK_SOURCE, BOSK_THREAD_SAFE,
                                                    .on_step = list_places}));
    OK(bosk_register_scorer(world.forest, "height", serve_part));
    grow(BEST("", "filter_by{if:'a'} score_by{value:{key:'b'}}"));
    ck_assert_str_eq(bosk_why_not_threaded(world.forest, world.blueprint), "");
    grow(BEST("", HIGH));
    ASSERT_CONTAINS(bosk_why_not_threaded(world.forest, world.blueprint), "score_by");
}

#define KEYS "keys:{spot:{output:true}, hp:{type:'number', default:1}}"

WORLD_TEST(the_checker_finds_slips_at_their_place) {
    lay_out(0);
    EXPECT_FINDINGS(
        version_2(KEYS, BEST(", budget:2", "score_by{value:'candidate_distance() * hp'}")), "");
    EXPECT_FINDING(version_2(KEYS, "condition{if:'curve(hp, [[1, 0], [-1, 1]])'}"),
                   "E <curve> parameter 'if': the curve's points are out of order");
    EXPECT_FINDING(version_2(KEYS, "condition{if:'curve(hp, 2)'}"), "E <curve>");
    EXPECT_FINDING(version_2(KEYS, "condition{if:'candidate()'}"),
                   "E <candidate> parameter 'if': there is a candidate only in");
    EXPECT_FINDING(version_2(KEYS, BEST("", "score_by{value:'[hp]'}")), "E <[hp]>");
    EXPECT_FINDING(version_2(KEYS, BEST("", "score_by{value:'hp', weight:-2}")), "E <-2>");
}

WORLD_SUITE(nodes_best, columns_give_the_same_bits_and_faults_as_the_stack_machine,
            criteria_that_are_expressions_can_run_on_workers, a_source_offers_many_handles_at_once,
            the_checker_finds_slips_at_their_place, random_searches_agree_with_a_plain_loop,
            the_best_of_a_bad_set_is_still_bad,
            chance_picks_only_among_those_near_the_best_whatever_the_budget,
            a_budget_lists_once_and_survives_a_snapshot,
            an_interrupted_search_starts_again_and_a_steady_one_allocates_nothing,
            a_trace_has_the_table, an_input_that_is_no_number_is_a_fault, bad_criteria_are_refused)
