/* Leaves that send signals and wait for them. */
#include "nodes/built_in.h"

enum {
    SIGNAL,
    INTO
};

#define WAIT_PARAMS(flag) \
    { \
        [SIGNAL] = {"signal", "Its name.", .type = BOSK_SIGNAL, \
                    .flags = BOSK_REQUIRED | BOSK_WATCHED | (flag)}, \
        [INTO] = {"into", "A key that gets its value.", .type = BOSK_KEY, .flags = BOSK_OUTPUT}, \
    }

static const bosk_param_def QUEUED_PARAMS[] = WAIT_PARAMS(BOSK_QUEUED);
static const bosk_param_def FRESH_PARAMS[] = WAIT_PARAMS(0);

static bosk_answer wait_step(bosk_context *context) {
    bosk_value value;
    if (!bosk_take_signal(context, context->params[SIGNAL].key, &value))
        return BOSK_SLEEP;
    return done_unless_error(bosk_output(context, INTO, &value));
}

struct seen {
    uint64_t arrivals;
    bosk_key signal; /* A reload can change which signal the node waits for. */
};

static void describe_seen(bosk_state *state) {
    struct seen *seen = state->data;
    bosk_field(state, BOSK_FIELD_64, &seen->arrivals);
    bosk_field(state, BOSK_FIELD_KEY, &seen->signal);
}

static bosk_answer wait_fresh_step(bosk_context *context) {
    struct seen *seen = bosk_run_state(context);
    const bosk_key signal = context->params[SIGNAL].key;
    bosk_value value;
    uint64_t arrivals = bosk_latest_signal(context, signal, &value);
    if (seen->signal != signal)
        *seen = (struct seen){arrivals, signal};
    return arrivals == seen->arrivals ? BOSK_SLEEP
                                      : done_unless_error(bosk_output(context, INTO, &value));
}

enum {
    VALUE = SIGNAL + 1,
    TO,
    TREE
};

enum {
    TO_TREE,
    TO_BOARD,
    TO_FOREST
};

static const bosk_param_def SEND_PARAMS[] = {
    [SIGNAL] = {"signal", "Its name.", .type = BOSK_SIGNAL, .flags = BOSK_REQUIRED},
    [VALUE] = {"value", "What it carries.", .type = BOSK_ANY},
    [TO] = {"to",
            "One tree, all those on this tree's board, or all in the forest. A tree without a "
            "board is its own.",
            "tree|board|forest", BOSK_CHOICE},
    [TREE] = {"tree",
              "A key that holds that one tree's handle; by default it is this tree. If the key is "
              "unset or the tree is gone, the node fails.",
              .type = BOSK_KEY},
};

static bosk_answer send_step(bosk_context *context) {
    const bosk_value *params = context->params;
    bosk_identity identity;
    bosk_identify(context, &identity);
    bosk_board to = bosk_self(context);
    if (params[TO].integer == TO_FOREST)
        to = BOSK_FOREST_BOARD;
    else if (params[TO].integer == TO_BOARD && identity.board)
        to = identity.board;
    else if (params[TO].integer == TO_TREE && is_given(&params[TREE]))
        to = bosk_read(context, params[TREE].key)->type == BOSK_HANDLE
                 ? bosk_read(context, params[TREE].key)->handle
                 : 0;
    bosk_status status = bosk_signal(context->forest, to, params[SIGNAL].key, &params[VALUE]);
    if (status == BOSK_OK || status == BOSK_STALE)
        return status == BOSK_OK ? BOSK_DONE : BOSK_FAILURE;
    return bosk_fault(context, bosk_last_error(context->forest));
}

const bosk_type_def bosk_signal_types[] = {
    {"wait_signal",
     "Takes the oldest signal of a name, sleeping until there is one. Those that come while it is "
     "not running wait for it.",
     PARAMS(QUEUED_PARAMS), BOSK_ACTION, .on_step = wait_step},
    {"wait_fresh_signal",
     "Sleeps until a signal comes. It ignores any that came before it started, and takes none from "
     "other nodes.",
     PARAMS(FRESH_PARAMS), BOSK_ACTION, .run_state_size = sizeof(struct seen),
     .describe_run = describe_seen, .on_step = wait_fresh_step},
    {"send_signal", "Sends a signal, which arrives when this tree's turn is over.",
     PARAMS(SEND_PARAMS), BOSK_ACTION, BOSK_INSTANT, .on_step = send_step},
    {0},
};
