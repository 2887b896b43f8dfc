/* A scenario scripts the stand-ins and the host for `bosk run` and `bosk test`. See
 * docs/command-line.md. */
#ifndef BOSK_SCENARIO_H
#define BOSK_SCENARIO_H

#include "base/names.h"
#include "cli/expectation.h"

/* Answers that are taken in turn, for ever. The script is empty if the scenario gives none. */
struct script {
    bosk_answer *answers;
    uint32_t count, next;
};

/* All that a scenario says about one type. */
struct type_script {
    const char *type;
    struct script step, execute, report;
    const cJSON *candidates; /* For a source, a list of {"value", "distance"}; or NULL. */
    bool is_action;          /* The type is an action, even if it never suspends. */
    uint32_t kinds;          /* A bit for each kind of stand-in that has this type. */
};

struct event {
    int64_t frame;
    uint32_t position; /* The event's position in the file's list. */
    /* The command that the event gives, or NULL. */
    bosk_status (*command)(bosk_forest *forest, bosk_tree tree);
    const cJSON *set;    /* An object of the keys to set, or NULL. */
    const cJSON *signal; /* An object of the signals to send, or NULL. */
};

struct scenario {
    const char *file;
    cJSON *document;
    struct arena arena;
    /* The file and the name of the tree to run. Either may be NULL. */
    const char *tree_file, *tree;
    int64_t frames;
    int64_t seed;
    double delta;
    const cJSON *blackboard; /* An object of the keys that the tree starts with, or NULL. */
    struct event *events;    /* The events are sorted by frame. */
    uint32_t event_count;
    struct expectation *expectations; /* The expectations are sorted by their first frame. */
    uint32_t expectation_count;
    ARRAY(struct type_script) type_scripts;
    struct names scripts_by_type;
};

#define REFUSE(scenario, format, ...) \
    bosk_fail((scenario)->arena.environment, BOSK_BAD_FILE, "%s: " format, (scenario)->file, \
              __VA_ARGS__)

/* Reads a scenario, or with a NULL path gives the defaults. The scenario needs freeing even after
 * an error. */
bosk_status read_scenario(bosk_forest *forest, const char *path, struct scenario *scenario);
void free_scenario(struct scenario *scenario);

/* Returns what the scenario says about a type, or NULL if it says nothing. */
struct type_script *find_type_script(const struct scenario *scenario, const char *type);

#endif
