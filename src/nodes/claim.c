/* The decorator that holds one of a board's tokens. A key counts those that are held.
 *
 * Trees that wait are served in rounds, so none starves, whatever its index. A newcomer joins the
 * next round, which begins when all of the present one have had a token or given up. */
#include "nodes/built_in.h"

enum {
    KEY,
    TOKENS,
    WAIT
};

static const bosk_param_def CLAIM_PARAMS[] = {
    [KEY] = {"key",
             "Counts the tokens that are held. Make it a shared one, such as board.attackers.",
             .type = BOSK_KEY, .flags = BOSK_REQUIRED | BOSK_OUTPUT | BOSK_WATCHED},
    [TOKENS] = {"tokens", "How many there are.", .type = BOSK_INTEGER,
                .flags = BOSK_NOT_NEGATIVE | BOSK_WATCHED, .default_value = {.integer = 1}},
    [WAIT] = {"wait",
              "Sleeps until it is its turn for a token, in place of failing. Meanwhile the board "
              "also has a key for the queue, named with \" queue\" added.",
              .type = BOSK_BOOLEAN},
};

/* A token goes back to the board that it came from, even if the tree has changed boards. */
struct claim {
    bosk_board board;
    bosk_key key;
    int64_t round; /* The round of the queue that the node waits in. */
    bool waits, holds;
};

static void describe_claim(bosk_state *state) {
    struct claim *claim = state->data;
    bosk_field(state, BOSK_FIELD_BOARD, &claim->board);
    bosk_field(state, BOSK_FIELD_KEY, &claim->key);
    bosk_field(state, BOSK_FIELD_64, &claim->round);
    bosk_field(state, BOSK_FIELD_BOOL, &claim->waits);
    bosk_field(state, BOSK_FIELD_BOOL, &claim->holds);
}

struct queue {
    bosk_key key;
    int64_t round, in_this_round, in_next_round;
};

/* Anything can write to the queue's key, or be restored there. */
static int64_t count_in(const bosk_value *item) {
    return item->type == BOSK_INTEGER && (uint64_t)item->integer < INT64_MAX / 4 ? item->integer
                                                                                 : 0;
}

static struct queue read_queue(bosk_forest *forest, const struct claim *claim) {
    char name[256];
    snprintf(name, sizeof name, "%s queue", bosk_key_name(forest, claim->key));
    struct queue queue = {bosk_key_named(forest, name)};
    bosk_value list;
    if (bosk_get(forest, claim->board, queue.key, &list) == BOSK_OK && list.type == BOSK_LIST &&
        list.length == 3)
        queue = (struct queue){queue.key, count_in(&list.items[0]), count_in(&list.items[1]),
                               count_in(&list.items[2])};
    return queue;
}

static void add_to_count(bosk_forest *forest, const struct claim *claim, int64_t change) {
    int64_t held = 0;
    if (bosk_has(forest, claim->board, claim->key) &&
        bosk_get_integer(forest, claim->board, claim->key, &held) != BOSK_OK)
        return;
    if (held < INT64_MAX && held >= -change)
        bosk_set_integer(forest, claim->board, claim->key, held + change);
}

/* Nodes that wait watch only the count, so a change there and back makes them look again. */
static void wake_waiters(bosk_forest *forest, const struct claim *claim) {
    add_to_count(forest, claim, 1);
    add_to_count(forest, claim, -1);
}

/* Joins the queue or leaves it. Only joining can fail, which takes memory. */
static bool set_waiting(bosk_forest *forest, struct claim *claim, struct queue queue, bool waits) {
    claim->waits = waits;
    if (waits)
        claim->round = queue.round + 1;
    *(claim->round > queue.round ? &queue.in_next_round : &queue.in_this_round) += waits ? 1 : -1;
    if (queue.in_this_round <= 0) {
        queue = (struct queue){queue.key, queue.round + 1, queue.in_next_round, 0};
        wake_waiters(forest, claim);
    }
    const bosk_value items[] = {bosk_integer(queue.round), bosk_integer(queue.in_this_round),
                                bosk_integer(queue.in_next_round)};
    const bosk_value list = queue.in_this_round > 0 ? bosk_list(items, 3) : bosk_null();
    bool is_noted = bosk_set(forest, claim->board, queue.key, &list) == BOSK_OK;
    claim->waits &= is_noted;
    return is_noted || !waits;
}

static void release(bosk_forest *forest, void *run_state) {
    struct claim *claim = run_state;
    if (claim->waits)
        set_waiting(forest, claim, read_queue(forest, claim), false);
    if (claim->holds)
        add_to_count(forest, claim, -1);
    claim->holds = false;
}

static void give_up(bosk_context *context) {
    struct claim *claim = bosk_run_state(context);
    /* A board that the tree has joined since can hide its own key. */
    bosk_key key = claim->key;
    if (claim->board == bosk_self(context))
        claim->holds &= bosk_locate(context, &key) == claim->board;
    release(context->forest, claim);
}

static bosk_answer claim_execute(bosk_context *context) {
    bosk_forest *forest = context->forest;
    struct claim *claim = bosk_run_state(context);
    bosk_key key = context->params[KEY].key;
    bosk_board board = bosk_locate(context, &key);
    if (board != claim->board || key != claim->key || !context->params[WAIT].boolean)
        give_up(context);
    claim->board = board;
    claim->key = key;
    int64_t held = 0;
    if (bosk_has(forest, board, key) && bosk_get_integer(forest, board, key, &held) != BOSK_OK) {
        bosk_fault(context, bosk_last_error(forest));
        give_up(context);
        return BOSK_ERROR;
    }
    /* A tree's own key needs no queue, because its branches take turns anyway. */
    bool queues = claim->waits || (context->params[WAIT].boolean && board != bosk_self(context));
    const struct queue queue = queues ? read_queue(forest, claim) : (struct queue){0};
    int64_t ahead = claim->waits ? (claim->round > queue.round ? queue.in_this_round : 0)
                                 : queue.in_this_round + queue.in_next_round;
    bool gets_one = context->params[TOKENS].integer - ahead > held;
    if (queues && claim->waits == gets_one && !set_waiting(forest, claim, queue, !gets_one))
        return bosk_fault(context, "out of memory for its queue");
    if (!gets_one)
        return claim->waits || context->params[WAIT].boolean ? BOSK_SLEEP : BOSK_FAILURE;
    if (bosk_set_integer(forest, board, key, held + 1) != BOSK_OK)
        return bosk_fault(context, bosk_last_error(forest));
    claim->holds = true;
    return BOSK_SUCCESS;
}

static bosk_answer claim_report(bosk_context *context) {
    give_up(context);
    return context->call->result;
}

static void claim_notify(bosk_context *context) {
    struct claim *claim = bosk_run_state(context);
    /* A paused tree keeps its token, but may not hold up the queue. */
    if (ends_run(context) || !claim->holds)
        give_up(context);
}

/* A paused node has left the queue, so it must wake to join again. */
static void claim_resume(bosk_context *context) {
    const struct claim *claim = bosk_run_state(context);
    if (!claim->holds && claim->board != bosk_self(context))
        wake_waiters(context->forest, claim);
}

bool bosk_rejoin_claim(bosk_forest *forest, bosk_tree self, void *run_state,
                       const bosk_value *params) {
    struct claim *claim = run_state;
    if (claim->board == self)
        return true;
    int64_t held = 0;
    const bool is_counted = !bosk_has(forest, claim->board, claim->key) ||
                            bosk_get_integer(forest, claim->board, claim->key, &held) == BOSK_OK;
    claim->waits = false;
    claim->holds = claim->holds && params && is_counted && held < params[TOKENS].integer &&
                   bosk_set_integer(forest, claim->board, claim->key, held + 1) == BOSK_OK;
    return claim->holds;
}

/* A claim is not thread-safe: its token may have to go back to a shared board that its tree has
 * since left, or no longer names. */
static void check_claim(bosk_check *check) {
    check->thread_safe = 0;
}

const bosk_type_def bosk_claim_types[] = {
    {"claim",
     "Holds one of a board's tokens while its child runs, even through a pause. If none is free it "
     "fails.",
     PARAMS(CLAIM_PARAMS), BOSK_DECORATOR, BOSK_REPORTS_ALL, .run_state_size = sizeof(struct claim),
     .check = check_claim, .describe_run = describe_claim, .abandon = release,
     .on_execute = claim_execute, .on_report = claim_report, .on_notify = claim_notify,
     .on_resume = claim_resume},
    {0},
};
