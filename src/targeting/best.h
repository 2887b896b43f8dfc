/* What `find_best` asks of the runtime. See docs/scores.md. */
#ifndef BOSK_TARGETING_BEST_H
#define BOSK_TARGETING_BEST_H

#include "bosk/targeting.h"

/* The parameters of `filter_by`, which has the first two, and of `score_by`. */
enum {
    BY_EXPRESSION,
    BY_HOST,
    SCORE_FROM,
    SCORE_TO,
    SCORE_CURVE,
    SCORE_WEIGHT
};

struct best_def {
    double least, bonus, near;
    uint32_t budget;  /* The most candidates to judge in one frame. */
    bosk_key pending; /* Between frames this key lists each candidate, followed by its distance. */
};

/* The run state of `find_best`. */
struct best_run {
    uint32_t judged; /* How many candidates earlier frames have judged. */
    uint32_t best;   /* The place of the best candidate so far, from 1; or 0. */
    double rank;     /* That candidate's score, with its bonus and its luck. */
};

/* Returns the answer for the on_execute of `find_best`, whose children are the criteria. */
bosk_answer bosk_find_best(bosk_context *context, const bosk_search_def *search,
                           const struct best_def *def);

#endif
