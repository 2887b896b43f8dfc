/* Choosing cover among 64 spots by three scorers, on Bosk and by hand. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum {
    SPOTS = 64,
    SEARCHES = 5000
};

struct point {
    float x, z;
};

static struct spot {
    struct point at;
    float exposure;
} spots[SPOTS];

struct soldier {
    struct point at, foe;
};

static double span(struct point from, struct point to) {
    const double x = (double)to.x - from.x;
    const double z = (double)to.z - from.z;
    return sqrt(x * x + z * z);
}

static double fraction(double input, double from, double to) {
    const double share = (input - from) / (to - from);
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

static uint64_t best_by_hand(const struct soldier *soldier) {
    uint64_t best = 0;
    double highest = -1;
    for (uint64_t i = 0; i < SPOTS; i++) {
        const double close = fraction(span(soldier->at, spots[i].at), 60, 0);
        const double reach = fraction(span(soldier->foe, spots[i].at), 0, 50);
        const double apart = reach < 0.5 ? reach * 2 : 1 - (reach - 0.5);
        const double hidden = fraction(spots[i].exposure, 1, 0);
        const double score = (close + 2 * apart + 3 * hidden) / 6;
        if (score > highest) {
            best = i + 1;
            highest = score;
        }
    }
    return best;
}

static bosk_answer list_spots(bosk_context *context) {
    const struct soldier *soldier = context->user;
    for (uint64_t i = 0; i < SPOTS; i++) {
        const bosk_value spot = bosk_handle(i + 1);
        bosk_offer(context, &spot, span(soldier->at, spots[i].at));
    }
    return BOSK_DONE;
}

static bosk_answer list_spots_at_once(bosk_context *context) {
    const struct soldier *soldier = context->user;
    uint64_t handles[SPOTS];
    double distances[SPOTS];
    for (uint64_t i = 0; i < SPOTS; i++) {
        handles[i] = i + 1;
        distances[i] = span(soldier->at, spots[i].at);
    }
    bosk_offer_handles(context, handles, distances, SPOTS);
    return BOSK_DONE;
}

static bosk_answer measure_reach(bosk_context *context) {
    const struct soldier *soldier = context->user;
    const bosk_candidates *candidates = bosk_get_candidates(context);
    for (uint32_t i = 0; i < candidates->count; i++)
        candidates->inputs[i] = span(soldier->foe, spots[candidates->items[i].value.handle - 1].at);
    return BOSK_DONE;
}

static bosk_answer measure_exposure(bosk_context *context) {
    const bosk_candidates *candidates = bosk_get_candidates(context);
    for (uint32_t i = 0; i < candidates->count; i++)
        candidates->inputs[i] = spots[candidates->items[i].value.handle - 1].exposure;
    return BOSK_DONE;
}

static struct point random_point(uint32_t *random) {
    *random = *random * 1664525 + 1013904223;
    return (struct point){(float)(*random >> 22) / 25, (float)(*random >> 12 & 1023) / 25};
}

static double time_by_hand(const struct soldier *soldiers, uint32_t count, uint32_t frames) {
    const double start = seconds_now();
    for (uint32_t frame = 0; frame < frames; frame++)
        for (uint32_t i = 0; i < count; i++)
            *(volatile uint64_t *)&stage_calls = best_by_hand(&soldiers[i]);
    return nanoseconds_since(start) / frames / count;
}

static double time_on_bosk(const char *notation, struct soldier *soldiers, uint32_t count,
                           uint32_t frames) {
    struct meter meter = {0};
    bosk_forest *forest = open_stage(&meter);
    require(forest, bosk_register_source(forest, "each", list_spots));
    require(forest, bosk_register_source(forest, "all", list_spots_at_once));
    require(forest, bosk_register_scorer(forest, "reach", measure_reach));
    require(forest, bosk_register_scorer(forest, "exposure", measure_exposure));
    const bosk_blueprint blueprint = load_pattern(forest, notation, 0);
    for (uint32_t i = 0; i < count; i++)
        require(forest, bosk_spawn(forest, blueprint, &(bosk_tree_def){&soldiers[i]}, NULL));
    time_frames(forest, 2);
    const size_t allocations = meter.allocations;
    const double time = time_frames(forest, frames) / count;
    bool agrees = meter.allocations == allocations;
    for (bosk_tree tree = 0; (tree = bosk_next_tree(forest, tree));) {
        uint64_t cover;
        bosk_get_handle(forest, tree, bosk_key_named(forest, "cover"), &cover);
        agrees &= cover == best_by_hand(&soldiers[(uint32_t)tree]);
    }
    bosk_forest_destroy(forest);
    return agrees ? time : WRONG;
}

static double time_search(const struct trial *trial, uint32_t count, bool is_baseline) {
    const uint32_t frames = SEARCHES / count;
    uint32_t random = 1;
    struct soldier *soldiers = zeroed(count, sizeof *soldiers);
    for (int i = 0; i < SPOTS; i++) {
        spots[i].at = random_point(&random);
        spots[i].exposure = random_point(&random).x / 41;
    }
    for (uint32_t i = 0; i < count; i++) {
        soldiers[i].at = random_point(&random);
        soldiers[i].foe = random_point(&random);
    }
    const double time = is_baseline ? time_by_hand(soldiers, count, frames)
                                    : time_on_bosk(trial->detail, soldiers, count, frames);
    free(soldiers);
    return time;
}

#define FIND_COVER(source) \
    "find_best{key:'cover', source:'" source "'}(" \
    "score_by{value:'candidate_distance()', from:60, to:0} " \
    "score_by{scorer:'reach', to:50, curve:[[0, 0], [0.5, 1], [1, 0.5]], weight:2} " \
    "score_by{scorer:'exposure', from:1, to:0, weight:3})"

bool bench_scores(void) {
    static const struct trial trials[] = {
        {"best of 64, offered at once",
         "search",
         {10, 1000},
         time_search,
         FIND_COVER("all"),
         "the same loop in C"},
        {"best of 64, offered one by one",
         "search",
         {10, 1000},
         time_search,
         FIND_COVER("each"),
         "the same loop in C"},
    };
    return PRINT_TRIALS("scores", trials);
}
