/* Blackboard access by handle, against a plain call that does the same to a field. */
#include "bench.h"

#include <stdio.h>

enum {
    CALLS = 4000000
};

static void get_field(const double *field, double *value) {
    *value = *field;
}

static void set_field(double *field, const double *value) {
    *field = *value;
}

/* Not static, so that the compiler cannot call past them. */
void (*plain_get)(const double *field, double *value) = get_field;
void (*plain_set)(double *field, const double *value) = set_field;

enum access {
    PLAIN_GET,
    PLAIN_SET,
    HOST_GET,
    HOST_SET,
    HOOK_READ,
    HOOK_WRITE,
    SHARED_GET,
    SHARED_SET,
    VECTOR_GET,
    VECTOR_SET,
    ACCESS_COUNT
};

struct trial {
    bosk_key key;
    double times[ACCESS_COUNT];
};

#define TIME(trial, access, statement) \
    do { \
        double start = seconds_now(); \
        for (uint32_t i = 0; i < CALLS; i++) \
            (void)(statement); \
        (trial)->times[access] = (seconds_now() - start) * 1e9 / CALLS; \
    } while (0)

static bosk_answer time_everything(bosk_context *context) {
    struct trial *trial = context->user;
    bosk_forest *forest = context->forest;
    const bosk_tree tree = bosk_self(context);
    const bosk_key key = trial->key;
    double field = 0;
    bosk_value value = bosk_number(0);
    TIME(trial, PLAIN_SET, (value.number = i, plain_set(&field, &value.number)));
    TIME(trial, PLAIN_GET, plain_get(&field, &value.number));
    TIME(trial, HOST_SET, (value.number = i, bosk_set(forest, tree, key, &value)));
    TIME(trial, HOST_GET, bosk_get(forest, tree, key, &value));
    TIME(trial, SHARED_SET, (value.number = i, bosk_set(forest, BOSK_FOREST_BOARD, key, &value)));
    TIME(trial, SHARED_GET, bosk_get(forest, BOSK_FOREST_BOARD, key, &value));
    bosk_value place = bosk_vector(0, 0, 0);
    const bosk_key post = bosk_key_named(forest, "post");
    TIME(trial, VECTOR_SET, (place.vector[2] = (float)i, bosk_set(forest, tree, post, &place)));
    TIME(trial, VECTOR_GET, bosk_get(forest, tree, post, &place));
    TIME(trial, HOOK_WRITE, (value.number = i, bosk_write(context, key, &value)));
    TIME(trial, HOOK_READ, value.number = bosk_read(context, key)->number);
    return value.number == CALLS - 1 ? BOSK_DONE : bosk_fault(context, "the last write was lost");
}

bool bench_keys(void) {
    static const char *const names[ACCESS_COUNT] = {
        NULL,         NULL,          "bosk_get",    "bosk_set",    "bosk_read",
        "bosk_write", "get, shared", "set, shared", "get, vector", "set, vector"};
    static const char file[] =
        "{\"bosk\":1,\"trees\":{\"t\":{\"keys\":{\"ammo\":{},\"hp\":{},\"post\":{}},"
        "\"root\":{\"type\":\"Time\"}}}}";
    bosk_forest *forest = bosk_forest_create(NULL);
    bosk_blueprint blueprint;
    require(forest, bosk_register_action(forest, "Time", time_everything));
    require(forest, bosk_load(forest, file, sizeof file, NULL, &blueprint));
    struct trial trial = {bosk_key_named(forest, "hp")};
    require(forest, bosk_spawn(forest, blueprint, &(bosk_tree_def){.user = &trial}, NULL));
    double times[ACCESS_COUNT][ROUNDS];
    double ratios[ACCESS_COUNT][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        require(forest, bosk_update(forest, 0));
        for (int access = 0; access < ACCESS_COUNT; access++) {
            times[access][round] = trial.times[access];
            ratios[access][round] = trial.times[access] / trial.times[access % 2];
        }
    }
    printf("\nkey access       ns   over a plain call\n");
    for (int access = HOST_GET; access < ACCESS_COUNT; access++)
        printf("%-12s %6.2f %7.2f\n", names[access], median(times[access], ROUNDS),
               median(ratios[access], ROUNDS));
    bosk_forest_destroy(forest);
    return true;
}
