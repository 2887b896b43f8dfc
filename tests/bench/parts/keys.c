/* Blackboard access by handle, against a plain call that does the same to a field. */
#include "bench.h"

#include <stdio.h>

enum {
    CALLS = 1000000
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

enum route {
    HOST,
    SHARED,
    VECTOR,
    HOOK
};

static const struct access {
    const char *name;
    enum route route;
    const char *key, *tree;
} ACCESSES[] = {
    {"from the host", HOST, "hp", "{keys:{ammo:{}, hp:{}}} Time"},
    {"from a hook", HOOK, "hp", "{keys:{ammo:{}, hp:{}}} Time"},
    {"on the forest's board", SHARED, "hp", "Time"},
    {"a vector", VECTOR, "post", "{keys:{post:{}}} Time"},
    {"watched", HOST, "hp", "guard{if:'hp != -1', abort:'self'}(Time)"},
    {"watched, shared", SHARED, "hp", "guard{if:'forest.hp != -1', abort:'self'}(Time)"},
    {"shared, from a hook", HOOK, "hp", "{keys:{hp:{scope:'forest'}}} Time"},
    {"a subtree's own", HOOK, "hp", "subtree{tree:'inner'}; inner = {keys:{hp:{}}} Time"},
    {"a node's own", HOOK, "node.hp", "Time"},
    {"not declared", HOST, "hp", "Time"},
};

struct timing {
    const struct access *access;
    double plain[2], bosk[2]; /* To read, and to write. */
};

#define TIME(result, statement) \
    do { \
        double start = seconds_now(); \
        for (uint32_t i = 0; i < CALLS; i++) \
            (void)(statement); \
        (result) = nanoseconds_since(start) / CALLS; \
    } while (0)

static bosk_answer time_access(bosk_context *context) {
    struct timing *timing = context->user;
    bosk_forest *forest = context->forest;
    const enum route route = timing->access->route;
    const bosk_board board = route == SHARED ? BOSK_FOREST_BOARD : bosk_self(context);
    const bosk_key key = bosk_key_named(forest, timing->access->key);
    double field = 0;
    bosk_value value = bosk_number(0);
    TIME(timing->plain[1], (value.number = i, plain_set(&field, &value.number)));
    TIME(timing->plain[0], plain_get(&field, &value.number));
    bosk_value got = bosk_null();
    if (route == HOOK) {
        TIME(timing->bosk[1], (value.number = i, bosk_write(context, key, &value)));
        TIME(timing->bosk[0], field = bosk_read(context, key)->number);
        got = bosk_number(field);
    } else if (route == VECTOR) {
        value = bosk_vector(0, 0, 0);
        TIME(timing->bosk[1], (value.vector[2] = (float)i, bosk_set(forest, board, key, &value)));
    } else {
        TIME(timing->bosk[1], (value.number = i, bosk_set(forest, board, key, &value)));
    }
    if (route != HOOK)
        TIME(timing->bosk[0], bosk_get(forest, board, key, &got));
    return bosk_equal(&got, &value) ? BOSK_DONE : bosk_fault(context, "the last write was lost");
}

static void print_access(const struct access *access) {
    bosk_forest *forest = bosk_forest_create(NULL);
    struct timing timing = {access};
    require(forest, bosk_register_action(forest, "Time", time_access));
    require(forest, bosk_spawn(forest, load_pattern(forest, access->tree, 0),
                               &(bosk_tree_def){.user = &timing}, NULL));
    double times[2][ROUNDS];
    double ratios[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        require(forest, bosk_update(forest, 0));
        for (int writes = 0; writes < 2; writes++) {
            times[writes][round] = timing.bosk[writes];
            ratios[writes][round] = timing.bosk[writes] / timing.plain[writes];
        }
    }
    printf("%-22s %8.2f %6.2f %9.2f %6.2f\n", access->name, median(times[0], ROUNDS),
           median(ratios[0], ROUNDS), median(times[1], ROUNDS), median(ratios[1], ROUNDS));
    bosk_forest_destroy(forest);
}

bool bench_keys(void) {
    printf("\nkey                     read ns  ratio  write ns  ratio, over a plain call\n");
    for (size_t i = 0; i < sizeof ACCESSES / sizeof ACCESSES[0]; i++)
        if (strstr(ACCESSES[i].name, wanted_rows))
            print_access(&ACCESSES[i]);
    return true;
}
