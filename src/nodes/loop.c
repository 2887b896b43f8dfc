/* Decorators that run their child again. */
#include "nodes/loop.h"

#include <stdlib.h>

#define LOOP_PARAMS \
    [TIMES] = {"times", "The most laps. By default there is no limit.", .type = BOSK_INTEGER, \
               .flags = BOSK_OPTIONAL | BOSK_NOT_NEGATIVE}, \
    [PACE] = PACE_PARAM

enum {
    IGNORE = PACE + 1
};

enum {
    IGNORE_FAILURE = 1,
    IGNORE_SKIPPED
};

static const bosk_param_def REPEAT_PARAMS[] = {
    LOOP_PARAMS,
    [IGNORE] = {"ignore",
                "Another result of the child that it goes on after. With failure, it gives the "
                "last lap's result.",
                "nothing|failure|skipped", BOSK_CHOICE},
};

static const bosk_param_def RETRY_PARAMS[] = {LOOP_PARAMS};

enum {
    RESULT = PACE + 1,
    IF
};

static const bosk_param_def REPEAT_UNTIL_PARAMS[] = {
    LOOP_PARAMS,
    [RESULT] = {"result", "The child's result that it waits for.", "failure|success", BOSK_CHOICE,
                BOSK_OPTIONAL},
    [IF] = {"if", "A test, made after each lap, that it waits for.", .type = BOSK_EXPRESSION},
};

struct laps {
    int64_t done;
    uint64_t frame; /* The frame in which the present lap began. */
};

static void describe_laps(bosk_state *state) {
    struct laps *laps = state->data;
    bosk_field(state, BOSK_FIELD_COUNT, &laps->done);
    bosk_field(state, BOSK_FIELD_64, &laps->frame);
}

static bool has_laps_left(const bosk_context *context, const struct laps *laps) {
    return !is_given(&context->params[TIMES]) || laps->done < context->params[TIMES].integer;
}

static bosk_answer begin_lap(bosk_context *context) {
    struct laps *laps = bosk_run_state(context);
    laps->frame = bosk_frame(context);
    return has_laps_left(context, laps);
}

/* `if_spent` is the result once the laps have run out. */
static bosk_answer go_again(bosk_context *context, bosk_answer if_spent) {
    struct laps *laps = bosk_run_state(context);
    laps->done++;
    if (context->call->child == BOSK_NONE || !has_laps_left(context, laps))
        return if_spent;
    return rests_after_lap(context, laps->frame) ? BOSK_REPEAT : BOSK_EXECUTING;
}

static bool child_gave(const bosk_context *context, bosk_answer result) {
    return context->call->child != BOSK_NONE && context->call->result == result;
}

static bosk_answer repeat_report(bosk_context *context) {
    bosk_answer result = context->call->child == BOSK_NONE ? BOSK_SUCCESS : context->call->result;
    int64_t ignored = context->params[IGNORE].integer;
    if (result == BOSK_SUCCESS || (result == BOSK_SKIPPED && ignored == IGNORE_SKIPPED))
        return go_again(context, BOSK_SUCCESS);
    return result == BOSK_FAILURE && ignored == IGNORE_FAILURE ? go_again(context, result) : result;
}

static bosk_answer retry_report(bosk_context *context) {
    return child_gave(context, BOSK_SUCCESS) ? BOSK_SUCCESS : go_again(context, BOSK_FAILURE);
}

static void check_repeat_until(bosk_check *check) {
    if (!is_given(&check->params[RESULT]) && !is_given(&check->params[IF]))
        snprintf(check->problem, sizeof check->problem,
                 "it needs a \"result\" or an \"if\" to wait for");
}

static bosk_answer repeat_until_report(bosk_context *context) {
    const bosk_value *result = &context->params[RESULT];
    if (is_given(result) && child_gave(context, (bosk_answer)result->integer))
        return BOSK_SUCCESS;
    bosk_answer truth = bosk_evaluate(context, IF, NULL);
    return truth == BOSK_FAILURE ? go_again(context, BOSK_FAILURE) : truth;
}

enum {
    ITEMS,
    QUEUE,
    INTO,
    IF_EMPTY,
    SPLIT
};

static const bosk_param_def FOR_EACH_PARAMS[] = {
    [ITEMS] = {"items", "A list, which each run goes through from its start.", .type = BOSK_LIST,
               .flags = BOSK_OPTIONAL},
    [QUEUE] = {"queue",
               "A key that holds a list. Each lap removes the first item. With `items` too, "
               "each run starts by copying those here.",
               .type = BOSK_KEY, .flags = BOSK_OUTPUT},
    [INTO] = {"into", "A key that gets the item.", .type = BOSK_KEY, .flags = BOSK_OUTPUT},
    [IF_EMPTY] = {"if_empty", "Its answer when no item is left.", OUTCOMES, BOSK_CHOICE,
                  .default_value = {.integer = BOSK_SUCCESS}},
    /* The choices are in the order of the value types. */
    [SPLIT] = {"split",
               "Lets the queue hold text such as 1;2;3, whose parts are read as this type. Text is "
               "not used up.",
               "nothing|boolean|integer|number|string", BOSK_CHOICE},
};

static void check_for_each(bosk_check *check) {
    if (!is_given(&check->params[ITEMS]) && !is_given(&check->params[QUEUE]))
        snprintf(check->problem, sizeof check->problem, "it needs either \"items\" or a \"queue\"");
}

/* Returns a hash of a list's item, or 0 outside the list. */
static uint64_t hash_of_item(const bosk_value *list, uint32_t index) {
    return index < list->length ? bosk_hash_value(&list->items[index]) | 1 : 0;
}

/* Returns how many items are done in a list that may have been edited, from the hashes of the item
 * that was taken last and of the one after it. If both are gone, the count stands. */
static uint32_t follow_items(const bosk_value *list, uint32_t taken, uint64_t last, uint64_t next) {
    uint32_t best = taken;
    int best_score = 0;
    for (uint32_t count = 0; count <= list->length; count++) {
        const int score = 2 * (hash_of_item(list, count - 1) == last) +
                          (next && hash_of_item(list, count) == next);
        /* Of equally good places, the nearest to the old one wins. */
        if (score > best_score || (score > 0 && score == best_score &&
                                   llabs((int64_t)count - taken) < llabs((int64_t)best - taken))) {
            best = count;
            best_score = score;
        }
    }
    return best;
}

static void describe_for_each(bosk_state *state) {
    const bosk_value *list = &state->params[ITEMS];
    uint32_t *taken = state->data;
    const bool follows = list->type == BOSK_LIST && !is_given(&state->params[QUEUE]);
    bosk_field(state, BOSK_FIELD_32, taken);
    uint64_t last = follows && !state->is_loading ? hash_of_item(list, *taken - 1) : 0;
    uint64_t next = last ? hash_of_item(list, *taken) : 0;
    bosk_field(state, BOSK_FIELD_64, &last);
    bosk_field(state, BOSK_FIELD_64, &next);
    if (follows && state->is_loading && last &&
        (hash_of_item(list, *taken - 1) != last || hash_of_item(list, *taken) != next))
        *taken = follow_items(list, *taken, last, next);
}

/* Takes the next part of a queue that is text. `*taken` counts the bytes that are used up. */
static bosk_answer take_part(bosk_context *context, const bosk_value *text, uint32_t *taken) {
    if (*taken >= text->length)
        return refuse_with(&context->params[IF_EMPTY]);
    const char *start = text->string + *taken;
    bosk_value part = bosk_string_of(start, (uint32_t)strcspn(start, ";"));
    *taken += part.length + 1;
    if (!bosk_convert(&part, (bosk_value_type)context->params[SPLIT].integer))
        return bosk_fault(context, "a part of its queue's text is not of the type in \"split\"");
    return bosk_output(context, INTO, &part) == BOSK_ERROR ? BOSK_ERROR : BOSK_SUCCESS;
}

static bosk_answer for_each_execute(bosk_context *context) {
    uint32_t *taken = bosk_run_state(context);
    bosk_key queue = context->params[QUEUE].key;
    const bool has_items = is_given(&context->params[ITEMS]);
    if (queue && has_items && *taken == 0 &&
        bosk_write(context, queue, &context->params[ITEMS]) == BOSK_ERROR)
        return BOSK_ERROR;
    const bosk_value *list = queue ? bosk_read(context, queue) : &context->params[ITEMS];
    if (list->type == BOSK_STRING && context->params[SPLIT].integer != BOSK_NULL)
        return take_part(context, list, taken);
    if (is_given(list) && list->type != BOSK_LIST)
        return bosk_fault(context, "its queue must hold a list");
    const uint32_t next = queue ? 0 : *taken;
    if (next >= list->length)
        return refuse_with(&context->params[IF_EMPTY]);
    if (bosk_output(context, INTO, &list->items[next]) == BOSK_ERROR)
        return BOSK_ERROR;
    *taken += has_items;
    if (!queue || list->type != BOSK_LIST ||
        list->length == 0) /* `into` may be the queue itself. */
        return BOSK_SUCCESS;
    const bosk_value rest = bosk_list(list->items + 1, list->length - 1);
    return bosk_write(context, queue, &rest);
}

static bosk_answer for_each_report(bosk_context *context) {
    const bosk_call *call = context->call;
    if (call->child == BOSK_NONE)
        return outcome_of(&context->params[IF_EMPTY]);
    return call->result == BOSK_FAILURE || call->result == BOSK_ERROR ? call->result : BOSK_REPEAT;
}

#define LOOP \
    .kind = BOSK_DECORATOR, .run_state_size = sizeof(struct laps), .describe_run = describe_laps, \
    .on_execute = begin_lap

const bosk_type_def bosk_loop_types[] = {
    {"repeat",
     "Runs its child again after each success. It fails if the child does, and succeeds after the "
     "last lap.",
     PARAMS(REPEAT_PARAMS), LOOP, .flags = BOSK_REPORTS_ALL, .on_report = repeat_report},
    {"retry",
     "Runs its child again after each failure. It succeeds if the child does, and fails after the "
     "last lap.",
     PARAMS(RETRY_PARAMS), LOOP, .on_report = retry_report},
    {"repeat_until",
     "Runs its child until a result comes or a test passes, and then succeeds. It fails after the "
     "last lap.",
     PARAMS(REPEAT_UNTIL_PARAMS), LOOP, .check = check_repeat_until,
     .on_report = repeat_until_report},
    {"for_each",
     "Runs its child once for each item of a list, an item a frame at most. It fails if the child "
     "does.",
     PARAMS(FOR_EACH_PARAMS), BOSK_DECORATOR, BOSK_REPORTS_ALL, .run_state_size = sizeof(uint32_t),
     .describe_run = describe_for_each, .check = check_for_each, .on_execute = for_each_execute,
     .on_report = for_each_report},
    {0},
};
