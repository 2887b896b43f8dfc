/* What the composites that score their children ask of the runtime. */
#ifndef BOSK_TARGETING_UTILITY_H
#define BOSK_TARGETING_UTILITY_H

#include "executor/events.h"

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

static inline bool wants_scores(const bosk_context *context) {
    return is_tracing_turn(executor_of(context));
}

/* Puts the scores of the called node's children in the trace, which must want them. */
void bosk_show_scores(bosk_context *context, struct score_table table);

#endif
