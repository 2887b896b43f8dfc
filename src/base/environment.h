/* What every stage borrows from its forest: memory, files, and a place for the last error. */
#ifndef BOSK_ENVIRONMENT_H
#define BOSK_ENVIRONMENT_H

#include "base/text.h"
#include "bosk/forest.h"
#include "bosk/subtrees.h"

struct environment {
    bosk_allocator allocator;
    struct registry *registry; /* The node types that the forest knows. */
    bosk_resolver *resolver;   /* The host's resolver of subtrees, or NULL if it has set none. */
    void *resolver_user;
    struct constants *constants; /* What the host has defined for importers, or NULL. */
    /* Tests set this to make each take from an arena an allocation, which can fail by itself and
     * which a sanitizer guards. */
    bool splits_arenas;
    struct text error;
    /* The last error's status, for callers of a function that returns none. */
    bosk_status error_status;
    /* A list of the objects that the forest frees with itself, since the host may forget to. */
    struct owned_object *owned_objects;
    /* The environment is a worker's, which may change nothing but the tree in its turn. */
    bool is_worker;
};

/* The first member of an object that its forest frees unless the host does. */
struct owned_object {
    struct owned_object *next;
    struct owned_object **link; /* The pointer in the list that points to this object. */
    void (*destroy)(struct owned_object *owned);
};

/* A forest starts with its environment, so early stages need not know the rest of it. */
static inline struct environment *environment_of(const bosk_forest *forest) {
    return (struct environment *)forest;
}

/* Records the last error and returns `status`. */
PRINTF(3, 4)
bosk_status bosk_fail(struct environment *environment, bosk_status status, const char *format, ...);

bosk_status bosk_run_out_of_memory(struct environment *environment);
/* Returns true, with an error that names the attempt, on a worker, which may not change the
 * forest. */
bool bosk_refuse_on_worker(struct environment *environment, const char *attempt);

/* Adds an object to those that the forest frees with itself. */
void bosk_own(struct environment *environment, struct owned_object *owned);
/* Takes an object off its forest's list, if it is on it. */
void bosk_disown(struct owned_object *owned);

#endif
