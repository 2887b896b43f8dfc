/* The subplan of /tg/station, which sleeps between the runs of its child. */
#include "nodes/built_in.h"

enum {
    LOOP_ON,
    DELAY
};

enum {
    ON_BOTH = BOSK_SUCCESS + 1
};

static const bosk_param_def SUBPLAN_PARAMS[] = {
    [LOOP_ON] = {"loop_on", "The results that start another lap. Any other goes to the parent.",
                 "failure|success|both", BOSK_CHOICE, .default_value = {.integer = ON_BOTH}},
    [DELAY] = {"delay", "The seconds between laps.", .type = BOSK_NUMBER,
               .flags = BOSK_NOT_NEGATIVE},
};

static bosk_answer subplan_report(bosk_context *context) {
    int64_t loop_on = context->params[LOOP_ON].integer;
    bool loops = loop_on == ON_BOTH || loop_on == context->call->result;
    return loops ? bosk_sleep_for(context, context->params[DELAY].number) : context->call->result;
}

const bosk_type_def bosk_subplan_types[] = {
    {"subplan", "Runs its child again in a later frame, and sleeps in between.",
     PARAMS(SUBPLAN_PARAMS), BOSK_DECORATOR, .on_report = subplan_report},
    {0},
};
