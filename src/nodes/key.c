/* Leaves that test and change keys, and those that tell the host something. */
#include "nodes/built_in.h"

static const bosk_param_def TEST_PARAMS[] = {
    {"if", "The test.", .type = BOSK_EXPRESSION, .flags = BOSK_REQUIRED | BOSK_WATCHED},
};

static bosk_answer condition_test(bosk_context *context) {
    return bosk_evaluate(context, 0, NULL);
}

static bosk_answer wait_until_step(bosk_context *context) {
    bosk_answer truth = bosk_evaluate(context, 0, NULL);
    return truth == BOSK_FAILURE ? BOSK_SLEEP : done_unless_error(truth);
}

static const bosk_param_def READ_PARAMS[] = {
    {"key", "The key to read.", .type = BOSK_KEY, .flags = BOSK_REQUIRED | BOSK_WATCHED},
};

static bosk_answer key_test(bosk_context *context) {
    return bosk_is_true(bosk_read(context, context->params[0].key));
}

static bosk_answer key_step(bosk_context *context) {
    const bosk_value *value = bosk_read(context, context->params[0].key);
    const char *word = value->type == BOSK_STRING ? value->string : "";
    if (value->type == BOSK_BOOLEAN)
        return (bosk_answer)value->boolean;
    if (value->type == BOSK_NULL || strcmp(word, "running") == 0)
        return BOSK_SLEEP;
    if (strcmp(word, "success") == 0 || strcmp(word, "failure") == 0)
        return strcmp(word, "success") == 0;
    char cause[200];
    snprintf(cause, sizeof cause,
             "key \"%.80s\" must be a boolean, \"success\", \"failure\", \"running\" or unset",
             bosk_key_name(context->forest, context->params[0].key));
    return bosk_fault(context, cause);
}

static const bosk_param_def SLOT_PARAMS[] = {
    {"slot", "The `override` of a subtree node.", .type = BOSK_STRING, .flags = BOSK_REQUIRED},
};

static bosk_answer overridden_test(bosk_context *context) {
    return bosk_is_overridden(context, context->params[0].string);
}

static bosk_answer skip_test(bosk_context *context) {
    (void)context;
    return BOSK_SKIPPED;
}

#define WRITTEN_KEY(name) \
    { name, "The key to change.", .type = BOSK_KEY, .flags = BOSK_REQUIRED | BOSK_OUTPUT }

static const bosk_param_def SET_PARAMS[] = {
    WRITTEN_KEY("key"),
    {"value", "Its new value.", .type = BOSK_ANY, .flags = BOSK_REQUIRED},
    {"parse", "If the value is text and the key holds a number or a boolean, reads it as one.",
     .type = BOSK_BOOLEAN},
};

static const bosk_param_def CLEAR_PARAMS[] = {WRITTEN_KEY("key")};

static const bosk_param_def COPY_PARAMS[] = {
    {"from", "The key to read.", .type = BOSK_KEY, .flags = BOSK_REQUIRED},
    WRITTEN_KEY("to"),
};

static bosk_answer set_step(bosk_context *context) {
    bosk_value value = context->params[1];
    if (context->params[2].boolean && value.type == BOSK_STRING) {
        bosk_value_type held = bosk_read(context, context->params[0].key)->type;
        bool is_read = held < BOSK_BOOLEAN || held > BOSK_NUMBER || bosk_convert(&value, held) ||
                       bosk_convert(&value, BOSK_NUMBER);
        if (!is_read)
            return bosk_fault(context, "the text cannot be read as the type that the key holds");
    }
    return done_unless_error(bosk_output(context, 0, &value));
}

static bosk_answer clear_step(bosk_context *context) {
    const bosk_value none = bosk_null();
    return done_unless_error(bosk_output(context, 0, &none));
}

static bosk_answer copy_step(bosk_context *context) {
    return done_unless_error(bosk_output(context, 1, bosk_read(context, context->params[0].key)));
}

enum {
    CODE,
    TEST
};

static const bosk_param_def SCRIPT_PARAMS[] = {
    [CODE] = {"code", "Expressions and assignments.", .type = BOSK_EXPRESSION,
              .flags = BOSK_REQUIRED | BOSK_OUTPUT},
    [TEST] = {"test", "Succeeds or fails by the truth of the last one.", .type = BOSK_BOOLEAN},
};

static bosk_answer script_step(bosk_context *context) {
    bosk_answer truth = bosk_evaluate(context, CODE, NULL);
    return context->params[TEST].boolean ? truth : done_unless_error(truth);
}

static const bosk_param_def LOG_PARAMS[] = {
    {"message", "Any value. About 1,000 bytes of it are kept.", .type = BOSK_ANY,
     .flags = BOSK_REQUIRED},
};

static bosk_answer log_step(bosk_context *context) {
    bosk_log(context, &context->params[0]);
    return BOSK_DONE;
}

static const bosk_param_def ERROR_PARAMS[] = {
    {"message", "If it is given, the host is told of it as a fault.", .type = BOSK_STRING,
     .flags = BOSK_OPTIONAL},
};

static bosk_answer error_test(bosk_context *context) {
    return is_given(&context->params[0]) ? bosk_fault(context, context->params[0].string)
                                         : BOSK_ERROR;
}

const bosk_type_def bosk_key_types[] = {
    {"condition", "Succeeds if an expression is true, and otherwise fails.", PARAMS(TEST_PARAMS),
     BOSK_CONDITION, .on_test = condition_test},
    {"key_condition", "Succeeds if a key is true, and otherwise fails.", PARAMS(READ_PARAMS),
     BOSK_CONDITION, .on_test = key_test},
    {"is_overridden", "Succeeds if the host has put a tree in a slot.", PARAMS(SLOT_PARAMS),
     BOSK_CONDITION, .on_test = overridden_test},
    {"skip", "Is skipped.", .kind = BOSK_CONDITION, .on_test = skip_test},
    {"give_up", "Interrupts all that is running in the tree, and ends the pass with failure.",
     .kind = BOSK_CONDITION, .on_test = bosk_give_up},
    {"error", "Gives error.", PARAMS(ERROR_PARAMS), BOSK_CONDITION, .on_test = error_test},
    {"wait_until", "Sleeps until an expression is true, and is then done.", PARAMS(TEST_PARAMS),
     BOSK_ACTION, .on_step = wait_until_step},
    {"key_action",
     "Lets a key give its answer. True or \"success\" succeeds, false or \"failure\" fails, and "
     "while "
     "it is unset or \"running\" the node sleeps.",
     PARAMS(READ_PARAMS), BOSK_ACTION, .on_step = key_step},
    {"set", "Sets a key.", PARAMS(SET_PARAMS), BOSK_ACTION, BOSK_INSTANT, .on_step = set_step},
    {"clear", "Removes a key.", PARAMS(CLEAR_PARAMS), BOSK_ACTION, BOSK_INSTANT,
     .on_step = clear_step},
    {"copy", "Gives one key the value of another, or removes it if that one is unset.",
     PARAMS(COPY_PARAMS), BOSK_ACTION, BOSK_INSTANT, .on_step = copy_step},
    {"script", "Runs a script.", PARAMS(SCRIPT_PARAMS), BOSK_ACTION, BOSK_INSTANT,
     .on_step = script_step},
    {"log", "Writes a message to the forest's log.", PARAMS(LOG_PARAMS), BOSK_ACTION, BOSK_INSTANT,
     .on_step = log_step},
    {0},
};
