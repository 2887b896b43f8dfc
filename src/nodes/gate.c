/* Decorators that decide, on entry, whether their child may run. */
#include "nodes/built_in.h"

static const bosk_param_def LIMIT_PARAMS[] = {
    {"times", "How many results the child may give.", .type = BOSK_INTEGER,
     .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE | BOSK_AT_START},
};

static bosk_answer limit_execute(bosk_context *context) {
    const int64_t *count = bosk_lasting_state(context);
    return *count < context->params[0].integer;
}

static bosk_answer limit_report(bosk_context *context) {
    int64_t *count = bosk_lasting_state(context);
    *count += context->call->child != BOSK_NONE;
    return context->call->result;
}

enum {
    THEN_SKIP,
    THEN_REMEMBER
};

static const bosk_param_def ONCE_PARAMS[] = {
    {"then", "Whether it is skipped afterwards, or gives the same result again.", "skip|remember",
     BOSK_CHOICE},
};

struct once {
    bool has_run;
    uint8_t result;
};

static bosk_answer once_execute(bosk_context *context) {
    const struct once *once = bosk_lasting_state(context);
    if (!once->has_run)
        return BOSK_SUCCESS;
    return context->params[0].integer == THEN_SKIP ? BOSK_SKIPPED : BOSK_FAILURE;
}

static bosk_answer once_report(bosk_context *context) {
    struct once *once = bosk_lasting_state(context);
    if (!once->has_run)
        *once = (struct once){true, context->call->result};
    return once->result;
}

enum {
    SECONDS,
    AFTER
};

enum {
    AFTER_END,
    AFTER_SUCCESS,
    AFTER_START
};

static const bosk_param_def COOLDOWN_PARAMS[] = {
    [SECONDS] = {"seconds", "How long it stays shut, by the tree's clock.", .type = BOSK_NUMBER,
                 .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE},
    [AFTER] = {"after",
               "What starts the time: the child's success, failure or interrupt; only its success; "
               "or its start.",
               "end|success|start", BOSK_CHOICE},
};

static void cool_down_if(bosk_context *context, int64_t after) {
    bosk_time *ready = bosk_lasting_state(context);
    if (context->params[AFTER].integer == after)
        *ready = bosk_now(context) + bosk_duration(context->params[SECONDS].number);
}

static bosk_answer cooldown_execute(bosk_context *context) {
    const bosk_time *ready = bosk_lasting_state(context);
    if (bosk_now(context) < *ready)
        return BOSK_FAILURE;
    cool_down_if(context, AFTER_START);
    *(bool *)bosk_run_state(context) = true;
    return BOSK_SUCCESS;
}

static bosk_answer cooldown_report(bosk_context *context) {
    if (context->call->child != BOSK_NONE)
        cool_down_if(context, AFTER_END);
    if (context->call->result == BOSK_SUCCESS)
        cool_down_if(context, AFTER_SUCCESS);
    return context->call->result;
}

static void cooldown_notify(bosk_context *context) {
    const bool *has_let_in = bosk_run_state(context);
    if (ends_run(context) && *has_let_in)
        cool_down_if(context, AFTER_END);
}

static const bosk_param_def CHANCE_PARAMS[] = {
    {"probability", "From 0 to 1.", .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE,
     .default_value = {.number = 0.5}},
};

static void check_chance(bosk_check *check) {
    if (check->params[0].type == BOSK_NUMBER && check->params[0].number > 1)
        snprintf(check->problem, sizeof check->problem,
                 "\"probability\" is from 0 to 1, not a percentage");
}

static bosk_answer chance_execute(bosk_context *context) {
    return bosk_random(context) < context->params[0].number;
}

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
    [WAIT] = {"wait", "Sleeps until a token is free, in place of failing.", .type = BOSK_BOOLEAN},
};

/* The token goes back to the board that it came from, even if the tree has changed boards. */
struct claim {
    bosk_board board; /* 0 if it holds none. */
    bosk_key key;
};

static bosk_answer claim_execute(bosk_context *context) {
    struct claim claim = {.key = context->params[KEY].key};
    claim.board = bosk_locate(context, &claim.key);
    int64_t held = 0;
    if (claim.board && bosk_has(context->forest, claim.board, claim.key) &&
        bosk_get_integer(context->forest, claim.board, claim.key, &held) != BOSK_OK)
        return bosk_fault(context, bosk_last_error(context->forest));
    if (held >= context->params[TOKENS].integer)
        return context->params[WAIT].boolean ? BOSK_SLEEP : BOSK_FAILURE;
    if (claim.board &&
        bosk_set_integer(context->forest, claim.board, claim.key, held + 1) != BOSK_OK)
        return bosk_fault(context, bosk_last_error(context->forest));
    *(struct claim *)bosk_run_state(context) = claim;
    return BOSK_SUCCESS;
}

static void release(bosk_context *context) {
    struct claim *claim = bosk_run_state(context);
    /* The tree's own keys can be renumbered by an override, so they are found again. */
    bosk_key key = claim->board == bosk_self(context) ? context->params[KEY].key : claim->key;
    int64_t held = 0;
    if (claim->board && bosk_get_integer(context->forest, claim->board, key, &held) == BOSK_OK &&
        held > 0)
        bosk_set_integer(context->forest, claim->board, key, held - 1);
    claim->board = 0;
}

static bosk_answer claim_report(bosk_context *context) {
    release(context);
    return context->call->result;
}

static void claim_notify(bosk_context *context) {
    if (ends_run(context))
        release(context);
}

const bosk_type_def bosk_gate_types[] = {
    {"limit",
     "Lets its child succeed or fail only so many times, and then fails. A reset starts the count "
     "again.",
     PARAMS(LIMIT_PARAMS), BOSK_DECORATOR, .lasting_state_size = sizeof(int64_t),
     .on_execute = limit_execute, .on_report = limit_report},
    {"once",
     "Runs its child until that has succeeded or failed once, and never again before a reset.",
     PARAMS(ONCE_PARAMS), BOSK_DECORATOR, .lasting_state_size = sizeof(struct once),
     .on_execute = once_execute, .on_report = once_report},
    {"cooldown", "Runs its child, and then fails for a time. The time passes wherever the tree is.",
     PARAMS(COOLDOWN_PARAMS), BOSK_DECORATOR, .run_state_size = sizeof(bool),
     .lasting_state_size = sizeof(bosk_time), .on_execute = cooldown_execute,
     .on_report = cooldown_report, .on_notify = cooldown_notify},
    {"chance", "Runs its child by chance, or else fails.", PARAMS(CHANCE_PARAMS), BOSK_DECORATOR,
     .check = check_chance, .on_execute = chance_execute},
    {"claim",
     "Holds one of a board's tokens while its child runs, even through a pause. If none is free it "
     "fails.",
     PARAMS(CLAIM_PARAMS), BOSK_DECORATOR, BOSK_REPORTS_ALL, .run_state_size = sizeof(struct claim),
     .on_execute = claim_execute, .on_report = claim_report, .on_notify = claim_notify},
    {0},
};
