/* What a scenario expects of its tree. See docs/testing.md. */
#ifndef BOSK_EXPECTATION_H
#define BOSK_EXPECTATION_H

#include "cli/tool.h"

/* The facts are in the order in which they are checked, which puts causes before their effects. */
enum fact {
    FACT_FAULT,
    FACT_CALLS,
    FACT_INTERRUPTED,
    FACT_RUNNING,
    FACT_RESULT,
    FACT_STATE,
    FACT_KEYS,
    FACT_COUNT
};

/* Each fact's key in a scenario. */
extern const char *const EXPECTATION_KEYS[];

struct expectation {
    int64_t frame, until;
    uint32_t position;              /* The expectation's position in the file's list. */
    const cJSON *facts[FACT_COUNT]; /* A fact is NULL where nothing is expected. */
};

/* Reads one expectation, or returns false with the problem. */
bool read_expectation(struct arena *arena, const cJSON *json, struct expectation *expectation,
                      struct text *problem);

#endif
