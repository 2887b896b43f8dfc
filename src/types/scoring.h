/* What the built-in nodes that choose by scores ask of the runtime, which targeting/ provides. See
 * docs/scores.md. */
#ifndef BOSK_TYPES_SCORING_H
#define BOSK_TYPES_SCORING_H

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

/* Returns what is wrong with the points of a scorer's curve, or NULL. */
const char *bosk_problem_with_curve(const bosk_value *points);

/* The scores that the called node has just given to candidates, or else to its children. */
struct score_table {
    uint32_t count;
    const double *scores;         /* NaN or minus infinity stands for no score. */
    const bosk_value *candidates; /* It is NULL if the rows are the node's children. */
    /* For each candidate, what each of the node's children made of it, or NaN. */
    const double *parts;
    uint32_t favoured; /* The row that has the bonus, or BOSK_NONE. */
    double bonus;
    uint32_t chosen_child;    /* The position of the child that is to run, or BOSK_NONE. */
    const bosk_value *choice; /* The candidate that has won, or NULL. */
};

/* How the called node learns that its bound parameter has another value. */
enum news {
    NEWS_AT_ONCE,    /* The parameter reads only the tree's own keys, or is a constant. */
    NEWS_NEXT_FRAME, /* It reads shared keys, whose watchers are told once a frame. */
    NEWS_NEVER       /* It can change when no key has. */
};

/* These functions are about the called node's first parameter, which alone may be bound. */

enum news bosk_news_of_scores(const bosk_context *context);
/* Works the parameter out again. Returns its value, or NULL if it has a fault. */
const bosk_value *bosk_score_again(bosk_context *context, bool reports_fault);
/* Frees that value's memory. */
void bosk_forget_scores(bosk_context *context);

/* Returns whether the turn is traced. */
bool bosk_wants_scores(const bosk_context *context);
/* Puts the scores of the called node's children in the trace, which must want them. */
void bosk_show_scores(bosk_context *context, struct score_table table);

#endif
