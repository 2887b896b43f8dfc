/* What a scenario expects of its tree. See docs/testing.md. */
#ifndef BOSK_EXPECTATION_H
#define BOSK_EXPECTATION_H

#include "cli/tool.h"

/* In the order in which they are checked, which puts causes before their effects. */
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

/* Their keys in a scenario. */
extern const char *const EXPECTATION_KEYS[];

struct expectation {
    int64_t frame, until;
    uint32_t position;              /* In the file. */
    const cJSON *facts[FACT_COUNT]; /* NULL where nothing is expected. */
};

/* Returns false with the problem. */
bool read_expectation(struct arena *arena, const cJSON *json, struct expectation *expectation,
                      struct text *problem);

#endif
