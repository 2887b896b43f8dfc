/* /tg/station's .bt.json files: see docs/tgstation.md.
 *
 *   files.c        finds each subtree's file, and makes a tree of it for each set of bindings
 *   nodes.c        composites, subtree calls, and the host's decorators and leaves
 *   generics.c     the decorators and leaves that every game has
 *   values.c       reads vars: bindings, lists, defines and arithmetic
 *   type_paths.c   the default resolver's search for the file with a type path */
#ifndef BOSK_TGSTATION_H
#define BOSK_TGSTATION_H

#include "formats/importer.h"

#define SUBTREE_PATH "/datum/bt_node/subtree"
#define LEAF_PATH "/datum/bt_node/ai_behavior"
#define DECORATOR_PATH "/datum/bt_node/decorator"

struct binding_value {
    const char *id;
    bosk_value value;
};

/* A file with values for its bindings. It becomes one tree, which all calls like it share. */
struct instance {
    const char *path;
    const char *name;
    const struct binding_value *given;
    uint32_t given_count;
    bosk_draft_node caller; /* The first node that calls the instance, or 0. */
    uint32_t calling;       /* The instance that the caller is in. */
};

struct parsed_file {
    cJSON *json;
    const char *name;
};

/* All the /tg/station files of one draft. */
struct library {
    struct document document;
    struct importer importer;
    ARRAY(struct parsed_file) files;
    struct names files_by_path;
    ARRAY(struct instance) instances;
    struct names instances_by_signature;
    struct names variants; /* How many instances with bindings each path has. */
    uint32_t made;         /* How many instances have their trees. */

    const char *file;        /* The file of the tree that is being made. */
    ARRAY(bosk_value) bound; /* The values of the bindings of the tree that is being made. */
    struct names bound_by_id;
};

/* A JSON object that is being converted to a node. */
struct job {
    struct library *library;
    struct importer *importer;
    const cJSON *json;
    const char *path; /* The type path of the node's decorator, behavior or subtype. */
    bosk_draft_node node;
};

#define REFUSE(job, ...) REFUSE_TREE((job)->importer, (job)->node, __VA_ARGS__)

/* files.c */

/* Returns the name of the tree for an instance, which is made later if it is new. */
const char *bosk_request_instance(struct library *library, struct instance instance);

/* nodes.c */

/* Adds the node, unless a binding leaves it out. */
void bosk_read_tg_node(struct library *library, bosk_draft_node parent, const cJSON *json,
                       struct location location);
/* Returns whether a decorator has a child that no binding leaves out. */
bool bosk_has_tg_child(const struct job *job);
/* Adds a decorator's child, or a failure if it has none. */
void bosk_read_tg_child(const struct job *job, bosk_draft_node parent);
/* Makes the job's node a guard that does what its invert, observer_abort and polling_rate say.
 * `abort` is the default. Returns whether it observes. */
bool bosk_make_observer(const struct job *job, bool is_signalled, int64_t abort);
/* Puts a leaf under its cooldown, if it has one. `fallback` is in deciseconds. */
void bosk_cool_down(struct job *job, double fallback);
/* Remarks on each var that is not among the words. */
void bosk_pass_over_vars(const struct job *job, const char *const *known);

/* generics.c */

bool bosk_is_tg_generic(const char *path);
/* Makes the node and its child, or returns false if no generic type has this path. */
bool bosk_make_tg_generic(struct job *job, const char *path);

/* values.c */

bosk_value bosk_read_tg_value(const struct job *job, const cJSON *json);
/* Returns a member's text, or NULL if the member is absent or blank. */
const char *bosk_text_of(const struct job *job, const cJSON *json);
/* The readers of vars give null, NULL or the fallback for a var that is absent. */
bosk_value bosk_var(const struct job *job, const char *name);
const char *bosk_text_var(const struct job *job, const char *name);
double bosk_number_var(const struct job *job, const char *name, double fallback);
/* Reads a var that must be a whole number from 0 to `most`. */
int64_t bosk_choice_var(const struct job *job, const char *name, int64_t fallback, int64_t most);

static inline bool flag_var(const struct job *job, const char *name, bool fallback) {
    return bosk_number_var(job, name, fallback) != 0;
}

/* Reads a duration in seconds, which the file gives in deciseconds. */
static inline double seconds_var(const struct job *job, const char *name, double fallback) {
    double deciseconds = bosk_number_var(job, name, fallback);
    return deciseconds > 0 ? deciseconds / 10 : 0;
}

static inline bool is_blank(const bosk_value *value) {
    return value->type == BOSK_STRING && value->length == 0;
}

#endif
