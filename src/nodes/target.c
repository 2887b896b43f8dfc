/* The leaf that finds a target, and the strategy that takes any. */
#include "nodes/built_in.h"

#include <math.h>

enum {
    KEY,
    SOURCE,
    STRATEGY,
    RANGE,
    KEEP,
    KEEP_RANGE,
    FALLBACK_RANGE,
    PICK,
    IGNORE,
    CLEAR
};

static const bosk_param_def FIND_PARAMS[] = {
    [KEY] = {"key", "Gets the target, or is removed if there is none.", .type = BOSK_KEY,
             .flags = BOSK_REQUIRED | BOSK_OUTPUT},
    [SOURCE] = {"source", "The source that lists candidates.", .type = BOSK_STRING,
                .flags = BOSK_REQUIRED},
    [STRATEGY] = {"strategy", "The strategy that accepts or rejects each.", .type = BOSK_STRING,
                  .default_value = {.string = "anything"}},
    [RANGE] = {"range", "The greatest distance. By default there is no limit.", .type = BOSK_NUMBER,
               .flags = BOSK_OPTIONAL | BOSK_NOT_NEGATIVE},
    [KEEP] = {"keep", "Keeps the key's present target while it is listed and accepted.",
              .type = BOSK_BOOLEAN},
    [KEEP_RANGE] = {"keep_range",
                    "The greatest distance for keeping one. By default it is the range.",
                    .type = BOSK_NUMBER, .flags = BOSK_OPTIONAL | BOSK_NOT_NEGATIVE},
    [FALLBACK_RANGE] = {"fallback_range",
                        "If nothing is in range, the present target is tried within this distance.",
                        .type = BOSK_NUMBER, .flags = BOSK_NOT_NEGATIVE},
    [PICK] = {"pick", "The order in which candidates are tried: the source's, or a random one.",
              "first|random", BOSK_CHOICE},
    [IGNORE] = {"ignore", "A key that holds a list of candidates to pass over.", .type = BOSK_KEY},
    [CLEAR] = {"clear", "Removes the key if there is no target.", .type = BOSK_BOOLEAN,
               .default_value = {.boolean = 1}},
};

uint32_t bosk_find_part(const bosk_forest *forest, const bosk_value *name, bosk_kind kind,
                        char *problem, size_t size) {
    uint32_t index = bosk_find_type(forest, name->string);
    const bosk_type_def *def = bosk_get_type(forest, index);
    if (def && def->kind == kind)
        return index;
    size_t length = (size_t)snprintf(problem, size, "there is no %s \"%.60s\"",
                                     bosk_kind_name(kind), name->string);
    const char *separator = "; the forest has ";
    for (uint32_t i = 0; (def = bosk_get_type(forest, i)) && length + strlen(def->name) + 20 < size;
         i++) {
        if (def->kind != kind)
            continue;
        length += (size_t)snprintf(problem + length, size - length, "%s%s", separator, def->name);
        separator = ", ";
    }
    return BOSK_NONE;
}

void bosk_check_part(bosk_check *check, uint32_t param, bosk_kind kind) {
    const bosk_value *name = &check->params[param];
    uint32_t index =
        name->type == BOSK_STRING
            ? bosk_find_part(check->forest, name, kind, check->problem, sizeof check->problem)
            : BOSK_NONE;
    const bosk_type_def *def = bosk_get_type(check->forest, index);
    check->thread_safe &= def && def->flags & BOSK_THREAD_SAFE;
    check->pulls |= def && def->pulled;
}

static void check_find(bosk_check *check) {
    const bosk_value *params = check->params;
    bosk_check_part(check, STRATEGY, BOSK_STRATEGY);
    bosk_check_part(check, SOURCE, BOSK_SOURCE);
    if (is_given(&params[KEEP_RANGE]) && params[KEEP].type == BOSK_BOOLEAN && !params[KEEP].boolean)
        snprintf(check->problem, sizeof check->problem, "\"keep_range\" needs \"keep\"");
}

static bosk_answer find_test(bosk_context *context) {
    const bosk_value *params = context->params;
    char problem[200];
    bosk_search_def search = {
        .key = params[KEY].key,
        .range = is_given(&params[RANGE]) ? params[RANGE].number : INFINITY,
        .keep_range = -1,
        .fallback_range = params[FALLBACK_RANGE].number,
        .ignore = params[IGNORE].key,
        .flags = BOSK_SEARCH_EXACT_RANGES | (params[PICK].integer ? BOSK_SEARCH_AT_RANDOM : 0U) |
                 (params[CLEAR].boolean ? 0U : BOSK_SEARCH_LEAVES_KEY),
        .source =
            bosk_find_part(context->forest, &params[SOURCE], BOSK_SOURCE, problem, sizeof problem),
        .strategy = bosk_find_part(context->forest, &params[STRATEGY], BOSK_STRATEGY, problem,
                                   sizeof problem),
    };
    if (search.source == BOSK_NONE || search.strategy == BOSK_NONE)
        return bosk_fault(context, problem);
    if (params[KEEP].boolean)
        search.keep_range =
            is_given(&params[KEEP_RANGE]) ? params[KEEP_RANGE].number : search.range;
    return bosk_search(context, &search);
}

static bosk_answer accept(bosk_context *context) {
    (void)context;
    return BOSK_SUCCESS;
}

const bosk_type_def bosk_target_types[] = {
    {"find_target", "Stores the first candidate of a source that a strategy accepts, or fails.",
     PARAMS(FIND_PARAMS), BOSK_CONDITION, .check = check_find, .on_test = find_test},
    {"anything", "Accepts every candidate.", .kind = BOSK_STRATEGY, .on_test = accept},
    {0},
};
