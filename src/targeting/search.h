/* What the two kinds of search share: search.c takes the first candidate that is accepted, and
 * best.c the one that scores highest. */
#ifndef BOSK_TARGETING_SEARCH_H
#define BOSK_TARGETING_SEARCH_H

#include "bosk/targeting.h"
#include "executor/handle.h"
#include "types/scoring.h"

/* How far `find_best` has got with the candidates of this frame. */
struct judging {
    struct best_def def;
    bosk_value present; /* The target that the key held when this frame's work began. */
    uint32_t total;     /* How many candidates the source listed. */
    uint32_t taken;     /* How many of those are judged in this frame. */
    uint32_t criterion; /* The position of the child that is being applied. */
    double weight;      /* The sum of the weights that have been applied. */
    /* These three arrays have an entry for each candidate that is left. */
    double *inputs;       /* What the present criterion makes of it, where NaN rules it out. */
    double *sums;         /* The sum of its scores so far, each times its weight. */
    uint32_t *dropped;    /* How many of this frame's candidates before it have been ruled out. */
    bosk_candidates lent; /* What the running scorer sees. */
    /* The columns of the trace's table, which has a row for each of this frame's candidates. They
     * are NULL unless the tree is traced. */
    bosk_value *traced_values;
    double *traced_scores, *traced_parts;
};

/* Starts a search, or with `has_answer` takes the sound answer to its step. Returns the asker's own
 * answer, or ANSWER_FOLLOW_UP if the search's step is to be called next. */
typedef bosk_answer search_move(struct executor *executor, bool has_answer, bosk_answer answer);

/* A search for a target. Its work for a frame ends before anything else happens to the tree. */
struct search {
    struct owned_object owned;
    struct environment *environment;
    bosk_search_def def;
    struct step step; /* This step calls the source, and then strategies and scorers. */
    bosk_query query;
    ARRAY(bosk_candidate) candidates;
    /* While the source runs, a candidate within range needs no look at `kept` or `ignore` until
     * there are this many. Otherwise it is 0. */
    uint32_t plain_room;
    uint32_t next;           /* How many candidates the strategy has been asked about. */
    uint32_t kept;           /* The candidate that is the present target, or BOSK_NONE. */
    bosk_candidate fallback; /* The present target if it is out of range, or else null. */
    bosk_kind consulted;     /* The kind of the type that `step` calls. */
    search_move *move;
    struct judging judging;
};

/* Returns whether a type is of this kind, and may be called on this thread. */
bool bosk_can_consult(const bosk_forest *forest, uint32_t index, bosk_kind kind);
/* Has a search follow up on the running hook. Returns ANSWER_FOLLOW_UP, or error. */
bosk_answer bosk_begin_search(bosk_context *context, const bosk_search_def *def, search_move *move);
/* These two make a call the search's next step, and return ANSWER_FOLLOW_UP or error. */
bosk_answer bosk_ask_source(struct executor *executor);
bosk_answer bosk_consult(struct executor *executor, uint32_t type, uint8_t hook);
/* Stores a target, or with null ends the search without one. Returns the asker's answer. */
bosk_answer bosk_end_search(struct executor *executor, const bosk_value *target);

static inline bool is_searching(const struct executor *executor) {
    const struct search *search = executor->follow_up.search;
    return search && executor->context.call == &search->step.call;
}

/* Returns the context as the searching node had it, for reading and writing its keys. */
static inline bosk_context *as_asker(struct executor *executor) {
    set_current_call(executor, &executor->follow_up.asker->call);
    return &executor->context;
}

#endif
