/* Small forests for the parts that time one thing. */
#include "bench.h"
#include "support/notation.h"

#include <stdio.h>
#include <stdlib.h>

uint64_t stage_calls;

static bosk_answer work(bosk_context *context) {
    (void)context;
    stage_calls++;
    return BOSK_REPEAT;
}

static bosk_answer nap(bosk_context *context) {
    (void)context;
    stage_calls++;
    return BOSK_SLEEP;
}

static bosk_answer say_no(bosk_context *context) {
    (void)context;
    stage_calls++;
    return BOSK_FAILURE;
}

static bosk_answer toss_coin(bosk_context *context) {
    stage_calls++;
    return bosk_random(context) < 0.5;
}

bosk_forest *open_stage(struct meter *meter) {
    bosk_forest *forest = meter ? metered_forest(meter) : bosk_forest_create(NULL);
    require(forest, bosk_register_action(forest, "Work", work));
    require(forest, bosk_register_action(forest, "Nap", nap));
    require(forest, bosk_register_condition(forest, "No", say_no));
    require(forest, bosk_register_condition(forest, "Coin", toss_coin));
    return forest;
}

char *expand_pattern(const char *pattern, uint32_t times) {
    char *notation = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&notation, &size);
    if (!out)
        abort();
    const char *part = NULL;
    uint32_t number = 0;
    for (const char *at = pattern; *at; at++) {
        if (*at == '$')
            fprintf(out, "%u", number);
        else if (*at == '~' && !part)
            part = at;
        else if (*at != '~')
            fputc(*at, out);
        else if (++number < times)
            at = part;
        else
            part = NULL, number = 0;
    }
    fclose(out);
    char *file = expand_notation(notation);
    free(notation);
    return file;
}

bosk_blueprint load_pattern(bosk_forest *forest, const char *pattern, uint32_t times) {
    char *file = expand_pattern(pattern, times);
    bosk_blueprint blueprint;
    require(forest, bosk_load(forest, file, (uint32_t)strlen(file), NULL, &blueprint));
    free(file);
    return blueprint;
}

void spawn_many(bosk_forest *forest, bosk_blueprint blueprint, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        require(forest, bosk_spawn(forest, blueprint, NULL, NULL));
}

double time_frames(bosk_forest *forest, uint32_t frames) {
    double start = seconds_now();
    for (uint32_t frame = 0; frame < frames; frame++)
        require(forest, bosk_update(forest, 1.0 / 64));
    return nanoseconds_since(start) / frames;
}
