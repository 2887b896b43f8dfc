/* Nodes that wait for a time, or give a branch only so long. */
#include "nodes/built_in.h"

enum {
    SECONDS,
    SPREAD,
    PAST
};

#define SECONDS_PARAM \
    { \
        "seconds", "How long, by the tree's clock.", \
            .type = BOSK_NUMBER, .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE | BOSK_AT_START \
    }

static const bosk_param_def WAIT_PARAMS[] = {
    [SECONDS] = SECONDS_PARAM,
    [SPREAD] = {"spread", "Up to this many seconds more or less, at random.", .type = BOSK_NUMBER,
                .flags = BOSK_NOT_NEGATIVE | BOSK_AT_START},
    [PAST] = {"past", "Sleeps until the clock is past that time, and not only at it.",
              .type = BOSK_BOOLEAN},
};

enum {
    RESULT = SECONDS + 1,
    LATE
};

static const bosk_param_def TIMEOUT_PARAMS[] = {
    [SECONDS] = SECONDS_PARAM,
    [RESULT] = {"result", "What it gives when the time is up.", "failure|success", BOSK_CHOICE},
    [LATE] = {"late",
              "The time is up once the clock is past it, and the child then has one more step, "
              "whose result is dropped.",
              .type = BOSK_BOOLEAN},
};

/* Nothing but its own alarm wakes the node, so it needs no state. */
static bosk_answer sleep_then(bosk_context *context, bosk_answer then) {
    if (!context->call->starting)
        return then;
    double seconds = context->params[SECONDS].number;
    if (context->params[SPREAD].number > 0)
        seconds += context->params[SPREAD].number * (2 * bosk_random(context) - 1);
    if (context->params[PAST].boolean)
        return bosk_sleep_until(context, bosk_now(context) + bosk_duration(seconds) + 1);
    return seconds > 0 ? bosk_sleep_for(context, seconds) : then;
}

static bosk_answer wait_step(bosk_context *context) {
    return sleep_then(context, BOSK_DONE);
}

static bosk_answer delay_execute(bosk_context *context) {
    return sleep_then(context, BOSK_SUCCESS);
}

static bosk_answer forever_step(bosk_context *context) {
    (void)context;
    return BOSK_SLEEP;
}

static bosk_answer timeout_execute(bosk_context *context) {
    bosk_time *deadline = bosk_run_state(context);
    *deadline = bosk_now(context) + bosk_duration(context->params[SECONDS].number) +
                context->params[LATE].boolean;
    return BOSK_RUN_CHILD(0);
}

/* `otherwise`, unless the time is up and this is the hook that acts on that. */
static bosk_answer unless_up(const bosk_context *context, bosk_answer otherwise) {
    const bosk_time *deadline = bosk_run_state(context);
    bool acts = context->params[LATE].boolean == (context->call->hook != BOSK_ON_VISIT);
    return acts && bosk_now(context) >= *deadline ? (bosk_answer)context->params[RESULT].integer
                                                  : otherwise;
}

static bosk_answer timeout_visit(bosk_context *context) {
    return unless_up(context, BOSK_RUN_CHILD(0));
}

static bosk_answer timeout_report(bosk_context *context) {
    return unless_up(context, context->call->result);
}

static bosk_answer timeout_suspend(bosk_context *context) {
    const bosk_time *deadline = bosk_run_state(context);
    return unless_up(context, bosk_sleep_until(context, *deadline));
}

struct steadiness bosk_timeout_steadiness(bosk_context *context) {
    const bosk_time *deadline = bosk_run_state(context);
    return (struct steadiness){*deadline};
}

enum {
    INTERVAL,
    CODE,
    STAGGER
};

static const bosk_param_def SERVICE_PARAMS[] = {
    [INTERVAL] = {"interval", "The seconds from one start to the next; 0 is every frame.",
                  .type = BOSK_NUMBER, .flags = BOSK_REQUIRED | BOSK_NOT_NEGATIVE},
    [CODE] = {"code", "The work, as a script. Without it, the first of two children is the work.",
              .type = BOSK_EXPRESSION, .flags = BOSK_OUTPUT},
    [STAGGER] = {"stagger",
                 "Cuts the first interval of each run short at random, so that agents that start "
                 "together do their work in different frames.",
                 .type = BOSK_BOOLEAN},
};

/* A service's lasting state. Each time is kept plus 1, so that 0 can stand for none. */
struct work_times {
    bosk_time last_ran; /* When the work last ran. There is none while the work is suspended. */
    bosk_time waited;   /* From the work's start until it first suspends or ends: its delta. */
};

static void describe_work_times(bosk_state *state) {
    struct work_times *times = state->data;
    bosk_field(state, BOSK_FIELD_COUNT, &times->last_ran);
    bosk_field(state, BOSK_FIELD_COUNT, &times->waited);
}

bosk_time bosk_time_since_service(const void *lasting_state) {
    const struct work_times *times = lasting_state;
    return times->waited - 1;
}

static bosk_answer start_work(const bosk_context *context, bosk_time now) {
    struct work_times *times = bosk_lasting_state(context);
    *times = (struct work_times){now + 1, times->last_ran ? now + 2 - times->last_ran : 0};
    return BOSK_RUN_CHILD(0);
}

static void check_service(bosk_check *check) {
    if (check->child_count != (is_given(&check->params[CODE]) ? 1 : 2))
        snprintf(check->problem, sizeof check->problem,
                 "a service takes \"code\" and 1 child, or else 2 children of which the first is "
                 "its work");
}

static bosk_answer run_branch(const bosk_context *context) {
    return BOSK_RUN_CHILD(context->call->child_count - 1);
}

static bosk_answer service_visit(bosk_context *context) {
    bosk_time *due = bosk_run_state(context);
    bool has_worker = context->call->child_count == 2;
    if (has_worker && bosk_child_is_live(context, 0))
        return BOSK_RUN_CHILD(0);
    const bosk_time now = bosk_now(context);
    if (now < *due)
        return run_branch(context);
    double interval = context->params[INTERVAL].number;
    if (context->params[STAGGER].boolean && context->call->starting)
        interval *= 1 - bosk_random(context);
    *due = now + bosk_duration(interval);
    if (has_worker)
        return start_work(context, now);
    return bosk_evaluate(context, CODE, NULL) == BOSK_ERROR ? BOSK_ERROR : run_branch(context);
}

static bool is_about_branch(const bosk_call *call) {
    return call->child == call->child_count - 1;
}

static bosk_answer service_report(bosk_context *context) {
    const bosk_call *call = context->call;
    if (is_about_branch(call))
        return call->result;
    struct work_times *times = bosk_lasting_state(context);
    *times = (struct work_times){bosk_now(context) + 1};
    return call->result == BOSK_ERROR ? BOSK_ERROR : run_branch(context);
}

static bosk_answer service_suspend(bosk_context *context) {
    const bosk_time *due = bosk_run_state(context);
    if (!is_about_branch(context->call)) {
        struct work_times *times = bosk_lasting_state(context);
        *times = (struct work_times){0};
        return run_branch(context);
    }
    return bosk_live_child_count(context) == 2 ? BOSK_SLEEP : bosk_sleep_until(context, *due);
}

struct steadiness bosk_service_steadiness(bosk_context *context) {
    const bosk_time *due = bosk_run_state(context);
    if (!bosk_child_is_live(context, context->call->child_count - 1))
        return (struct steadiness){0};
    return (struct steadiness){bosk_live_child_count(context) == 2 ? BOSK_NEVER : *due};
}

const bosk_type_def bosk_timed_types[] = {
    {"wait", "Sleeps for a time, and is then done.", PARAMS(WAIT_PARAMS), BOSK_ACTION,
     .on_step = wait_step},
    {"run_forever", "Sleeps until it is interrupted.", .kind = BOSK_ACTION,
     .on_step = forever_step},
    {"delay", "Sleeps for a time, and then runs its child.", PARAMS(WAIT_PARAMS), BOSK_DECORATOR,
     .on_execute = delay_execute},
    {"timeout", "Interrupts its child and fails if the child has not finished in time.",
     PARAMS(TIMEOUT_PARAMS), BOSK_DECORATOR, BOSK_REPORTS_ALL, .run_state_size = sizeof(bosk_time),
     .describe_run = describe_count, .on_execute = timeout_execute, .on_report = timeout_report,
     .on_visit = timeout_visit, .on_suspend = timeout_suspend},
    {"service",
     "Runs its last child, and gives its result. On entry, and then at an interval while that "
     "child runs, it first does some work, whose result is ignored unless it is error. The work's "
     "delta is the time since it last ran.",
     PARAMS(SERVICE_PARAMS), BOSK_COMPOSITE, BOSK_EDITABLE, .max_children = 2,
     .run_state_size = sizeof(bosk_time), .lasting_state_size = sizeof(struct work_times),
     .describe_run = describe_count, .describe_lasting = describe_work_times,
     .check = check_service, .on_execute = service_visit, .on_report = service_report,
     .on_visit = service_visit, .on_suspend = service_suspend},
    {0},
};
