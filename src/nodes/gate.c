/* Decorators that decide, on entry, whether their child may run, and the leaf that resets one. */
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
    bool result;
};

static void describe_once(bosk_state *state) {
    struct once *once = state->data;
    bosk_field(state, BOSK_FIELD_BOOL, &once->has_run);
    bosk_field(state, BOSK_FIELD_BOOL, &once->result);
}

static bosk_answer once_execute(bosk_context *context) {
    const struct once *once = bosk_lasting_state(context);
    if (!once->has_run)
        return BOSK_SUCCESS;
    return context->params[0].integer == THEN_SKIP ? BOSK_SKIPPED : BOSK_FAILURE;
}

static bosk_answer once_report(bosk_context *context) {
    struct once *once = bosk_lasting_state(context);
    if (context->call->child != BOSK_NONE)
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
    struct cooldown_run *run = bosk_run_state(context);
    run->has_let_in = true;
    return BOSK_SUCCESS;
}

/* A gate below that stayed shut starts no cooldown, and takes back one that began on entry. */
static void end_childs_run(bosk_context *context) {
    const struct cooldown_run *run = bosk_run_state(context);
    bosk_time *ready = bosk_lasting_state(context);
    if (run->has_let_in)
        cool_down_if(context, AFTER_END);
    else if (context->params[AFTER].integer == AFTER_START)
        *ready = 0;
}

static bosk_answer cooldown_report(bosk_context *context) {
    if (context->call->child != BOSK_NONE)
        end_childs_run(context);
    if (context->call->result == BOSK_SUCCESS)
        cool_down_if(context, AFTER_SUCCESS);
    return context->call->result;
}

static void cooldown_notify(bosk_context *context) {
    const struct cooldown_run *run = bosk_run_state(context);
    if (ends_run(context) && run->has_let_in)
        cool_down_if(context, AFTER_END);
}

static const bosk_param_def CHANCE_PARAMS[] = {
    {"probability", "From 0 to 1.", .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE,
     .default_value = {.number = 0.5}},
};

static const char NO_PERCENTAGE[] = "\"probability\" is from 0 to 1, not a percentage";

static void check_chance(bosk_check *check) {
    if (check->params[0].type == BOSK_NUMBER && check->params[0].number > 1)
        snprintf(check->problem, sizeof check->problem, "%s", NO_PERCENTAGE);
}

static bosk_answer chance_execute(bosk_context *context) {
    double probability = context->params[0].number;
    return probability > 1 ? bosk_fault(context, NO_PERCENTAGE)
                           : bosk_random(context) < probability;
}

static const bosk_param_def RESET_PARAMS[] = {
    {"node", "The id or the name of a `cooldown`, a `limit` or a `once` in the same tree.",
     .type = BOSK_STRING, .flags = BOSK_REQUIRED | BOSK_FIXED},
};

static bosk_answer reset_step(bosk_context *context) {
    const uint32_t node = (uint32_t)context->params[0].integer;
    return bosk_reset_node(context->forest, bosk_self(context), node) == BOSK_OK
               ? BOSK_DONE
               : bosk_fault(context, bosk_last_error(context->forest));
}

const bosk_type_def bosk_gate_types[] = {
    {"limit",
     "Lets its child succeed or fail only so many times, and then fails. A reset starts the count "
     "again.",
     PARAMS(LIMIT_PARAMS), BOSK_DECORATOR, .lasting_state_size = sizeof(int64_t),
     .describe_lasting = describe_count, .on_execute = limit_execute, .on_report = limit_report},
    {"once",
     "Runs its child until that has succeeded or failed once, and never again before a reset.",
     PARAMS(ONCE_PARAMS), BOSK_DECORATOR, .lasting_state_size = sizeof(struct once),
     .describe_lasting = describe_once, .on_execute = once_execute, .on_report = once_report},
    {"cooldown",
     "Runs its child, and then fails for a time. The time passes wherever the tree is. It does not "
     "start if a guard or a cooldown at the head of the child stays shut.",
     PARAMS(COOLDOWN_PARAMS), BOSK_DECORATOR, .run_state_size = sizeof(struct cooldown_run),
     .lasting_state_size = sizeof(bosk_time), .describe_run = describe_bool,
     .describe_lasting = describe_count, .on_execute = cooldown_execute,
     .on_report = cooldown_report, .on_notify = cooldown_notify},
    {"chance", "Runs its child by chance, or else fails.", PARAMS(CHANCE_PARAMS), BOSK_DECORATOR,
     .check = check_chance, .on_execute = chance_execute},
    {"reset_node", "Ends a cooldown, starts a limit's count again, or lets a `once` run again.",
     PARAMS(RESET_PARAMS), BOSK_ACTION, BOSK_INSTANT, .on_step = reset_step},
    {0},
};
