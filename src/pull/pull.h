/* Hands hooks to a pull host, and takes its answers. */
#ifndef BOSK_PULL_PULL_H
#define BOSK_PULL_PULL_H

#include "executor/executor.h"

enum {
    BATCH_CAPACITY = 256,
    SPANS_AHEAD = 4 * BATCH_CAPACITY,
    CALLS_AHEAD = BATCH_CAPACITY,
    PARAMS_AHEAD = 4 * CALLS_AHEAD
};

/* The memory for what is worked out ahead of the turns in one batch. */
struct lookahead {
    uint32_t span_count, call_count, param_count;
    bosk_span spans[SPANS_AHEAD];
    struct step calls[CALLS_AHEAD]; /* Copies of steps, which lead to their own bound parameters. */
    bosk_value params[PARAMS_AHEAD];
};

struct pull {
    uint32_t settled;       /* The index of the request that the executor has caught up with. */
    uint32_t reach;         /* How many turns the next batch is worth. */
    bool has_begun;         /* The turn of the `settled` request has begun. */
    bool is_general;        /* The first request is where the general machinery has stopped. */
    bosk_span general_span; /* The first request's span, if `is_general`. */
    /* The trees between the requests whose turns call no pulled hook and change nothing but the
     * verdicts and polls of guards. The first `silent_settled` of them have had their turns. */
    uint32_t silent_count, silent_settled;
    struct tree *silent[BATCH_CAPACITY];
    bosk_request requests[BATCH_CAPACITY];
    struct lookahead *lookahead; /* It is NULL until bosk_need_lookahead() has made it. */
};

/* The span of a turn that starts in the trunk, and has nothing to expect. */
extern const bosk_span bosk_open_span;
/* The step of a request that opens with BOSK_POLL_PROPERTIES. */
extern const struct step bosk_property_poll;

/* Readies the executor and the batch of a handle whose environment is set. */
void bosk_init_executor(bosk_forest *forest, struct pull *pull, bool can_pull);
/* Frees what the executor holds, and all that the handle's environment owns. */
void bosk_free_executor(bosk_forest *forest);
/* Returns the memory for looking ahead, which a host with only C hooks never needs; or NULL. */
struct lookahead *bosk_need_lookahead(bosk_forest *forest);

/* Offers the host the call that the executor stopped at, and the turns that follow. It does nothing
 * if turns have been offered already. */
void bosk_fill_batch(bosk_forest *forest);
/* Offers the host the turn of a tree and those that follow. Returns false if it cannot. */
bool bosk_offer_turns(struct executor *executor, struct tree *tree);
/* Asks the host for a tree's properties. The tree's turn begins when the host continues. */
void bosk_ask_for_properties(bosk_forest *forest, struct tree *tree);
/* Brings the executor up to date with the request that the host is serving. */
void bosk_settle_batch(struct executor *executor);
/* Takes the answers that the host has given. The batch is then empty. */
void bosk_take_batch(bosk_forest *forest);

#endif
