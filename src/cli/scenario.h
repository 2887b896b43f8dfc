/* A scenario scripts the stand-ins and the host for `bosk run` and `bosk test`. See
 * docs/command-line.md. */
#ifndef BOSK_SCENARIO_H
#define BOSK_SCENARIO_H

#include "base/names.h"
#include "cli/expectation.h"

/* Answers that are taken in turn, for ever. Empty if the scenario gives none. */
struct script {
    bosk_answer *answers;
    uint32_t count, next;
};

/* All that a scenario says about one type. */
struct type_script {
    const char *type;
    struct script step, execute, report;
    const cJSON *candidates; /* For a source: a list of {"value", "distance"}. Or NULL. */
    bool is_action;          /* Even if it never suspends. */
    uint32_t kinds;          /* A bit for each kind of stand-in that plays it. */
};

struct event {
    int64_t frame;
    uint32_t position;                                           /* In the file. */
    bosk_status (*command)(bosk_forest *forest, bosk_tree tree); /* Or NULL. */
    const cJSON *set; /* These two are objects, or NULL. */
    const cJSON *signal;
};

struct scenario {
    const char *file;
    cJSON *document;
    struct arena arena;
    const char *tree_file, *tree; /* Or NULL. */
    int64_t frames;
    int64_t seed;
    double delta;
    const cJSON *blackboard; /* Or NULL. */
    struct event *events;    /* By frame. */
    uint32_t event_count;
    struct expectation *expectations; /* By first frame. */
    uint32_t expectation_count;
    ARRAY(struct type_script) type_scripts;
    struct names scripts_by_type;
};

#define REFUSE(scenario, format, ...) \
    bosk_fail((scenario)->arena.environment, BOSK_BAD_FILE, "%s: " format, (scenario)->file, \
              __VA_ARGS__)

/* With a NULL path, gives the defaults. The scenario needs freeing even after an error. */
bosk_status read_scenario(bosk_forest *forest, const char *path, struct scenario *scenario);
void free_scenario(struct scenario *scenario);

/* NULL if the scenario says nothing about the type. */
struct type_script *find_type_script(const struct scenario *scenario, const char *type);

#endif
