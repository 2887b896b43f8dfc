/* Targeting: a source lists candidates and a strategy judges them. See docs/targeting.md.
 * Both are registered as types, of kind BOSK_SOURCE with on_step and BOSK_STRATEGY with on_test,
 * and get the context of the node that is searching. So does a scorer, of kind BOSK_SCORER with
 * on_step, which measures candidates for find_best: see docs/scores.md. */
#ifndef BOSK_TARGETING_H
#define BOSK_TARGETING_H

#include "bosk/types.h"

/** Registers a source. `list` calls bosk_offer() for each candidate and returns done, or error. */
BOSK_API bosk_status bosk_register_source(bosk_forest *forest, const char *name,
                                          bosk_deciding_hook *list);

/** Registers a strategy. `accepts` returns success or failure for the query's candidate, or
 * error. */
BOSK_API bosk_status bosk_register_strategy(bosk_forest *forest, const char *name,
                                            bosk_deciding_hook *accepts);

#ifdef __cplusplus
/* This overload takes a function or a lambda that returns bool. */
extern "C++" inline bosk_status bosk_register_strategy(bosk_forest *forest, const char *name,
                                                       bosk_predicate *accepts) {
    bosk_type_def def = bosk_type_def();
    def.name = name;
    def.kind = BOSK_STRATEGY;
    return bosk_register_with_predicate(forest, &def, accepts);
}
#endif

typedef struct bosk_query {
    double range;         /**< How far to look. It may be infinite. */
    double distance;      /**< For a strategy, the distance to the candidate. */
    bosk_value candidate; /**< For a strategy, the candidate to judge. */
} bosk_query;

/** Returns what the running source or strategy is asked, or NULL in any other hook. */
BOSK_API const bosk_query *bosk_get_query(const bosk_context *context);

/** Adds a candidate, best first. One that is out of range is ignored. */
BOSK_API bosk_status bosk_offer(bosk_context *context, const bosk_value *candidate,
                                double distance);

/** Offers many handles at once, which is faster. Without `distances` each is at 0. */
BOSK_API bosk_status bosk_offer_handles(bosk_context *context, const uint64_t *handles,
                                        const double *distances, uint32_t count);

typedef struct bosk_candidate {
    bosk_value value;
    double distance; /**< The distance that the source gave. */
} bosk_candidate;

/** What a scorer is to measure. */
typedef struct bosk_candidates {
    const bosk_candidate *items;
    /** The scorer writes a number for each item here. They start as 0, and NaN rules one out. */
    double *inputs;
    uint32_t count;
} bosk_candidates;

/** Registers a scorer. `measure` fills in the inputs of bosk_get_candidates(), and returns done,
 * or error. */
BOSK_API bosk_status bosk_register_scorer(bosk_forest *forest, const char *name,
                                          bosk_deciding_hook *measure);

/** Returns what the running scorer is to measure, or NULL in any other hook. */
BOSK_API const bosk_candidates *bosk_get_candidates(const bosk_context *context);

enum {
    BOSK_SEARCH_AT_RANDOM = 1 << 0, /**< The search tries new candidates in a random order. */
    /** The search leaves the key as it is if no candidate is accepted. */
    BOSK_SEARCH_LEAVES_KEY = 1 << 1,
    /** A `range` or a `keep_range` of 0 is that distance, and does not ask for the default. */
    BOSK_SEARCH_EXACT_RANGES = 1 << 2
};

typedef struct bosk_search_def {
    /** This key gets the first accepted candidate, or is removed if there is none. It may be 0. */
    bosk_key key;
    double range; /**< The greatest distance to a new target. 0 means no limit. */
    /** The key's present target is tried first if it is within this distance. 0 or a negative
     * distance turns that off. */
    double keep_range;
    uint32_t source;   /**< The index of the source's type. 0 takes the forest's only source. */
    uint32_t strategy; /**< The index of the strategy's type. 0 takes "anything". */
    /** With nothing in range, the present target is tried within this distance. */
    double fallback_range;
    bosk_key ignore; /**< This key holds a list of candidates to pass over. It may be 0. */
    uint32_t flags;  /**< Any of the BOSK_SEARCH_ flags. */
} bosk_search_def;

/** Returns an answer for a leaf's hook to return in turn. The search then runs at once, and the
 * leaf succeeds if it finds a target. The built-in find_target is little more than this call.
 * `def` may be NULL. */
BOSK_API bosk_answer bosk_search(bosk_context *context, const bosk_search_def *def);

#endif
