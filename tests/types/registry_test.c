/* Registering node types, and the definitions that are refused. */
#include "support/world.h"

static bosk_answer succeed(bosk_context *context) {
    (void)context;
    return BOSK_SUCCESS;
}

static void hear(bosk_context *context) {
    (void)context;
}

#define EXPECT_BAD_TYPE(part, ...) \
    EXPECT_ERROR(bosk_register(world.forest, &(bosk_type_def){__VA_ARGS__}), BOSK_BAD_ARGUMENT, \
                 part)
#define EXPECT_BAD_PARAM(part, ...) \
    EXPECT_BAD_TYPE(part, "T", .on_step = succeed, .param_count = 1, \
                    .params = &(bosk_param_def){__VA_ARGS__})

WORLD_TEST(bad_definitions_are_refused) {
    EXPECT_BAD_TYPE("needs a name", .on_step = succeed);
    EXPECT_BAD_TYPE("type \"A\": it is already registered", "A", .on_step = succeed);
    EXPECT_BAD_TYPE("9 is not a kind", "T", .kind = 9);
    EXPECT_BAD_TYPE("every action needs on_step", "T", .on_test = succeed);
    EXPECT_BAD_TYPE("no action has on_pause", "T", .on_step = succeed, .on_pause = hear);
    EXPECT_BAD_TYPE("both a function and pulled", "T", .on_step = succeed, .pulled = 1);
    EXPECT_BAD_TYPE("needs on_visit", "T", .kind = BOSK_DECORATOR, .flags = BOSK_PARALLEL);
    EXPECT_BAD_TYPE("too many", "T", .on_step = succeed, .param_count = 300);
    EXPECT_BAD_TYPE("less than", "T", .min_children = 3, .max_children = 2);
    EXPECT_BAD_TYPE("larger than a tree", "T", .run_state_size = UINT32_MAX);
    EXPECT_BAD_TYPE("must be lasting", "T", .kind = BOSK_ROOT, .run_state_size = 4);
    EXPECT_BAD_PARAM("has no name", .type = BOSK_NUMBER);
    EXPECT_BAD_PARAM("two parameters called \"policy\"", "policy");
    EXPECT_BAD_PARAM("type is unknown", "p", .type = 77);
    EXPECT_BAD_PARAM("must be .number", "p", .type = BOSK_NUMBER, .default_value = {.integer = 3});
    EXPECT_BAD_PARAM("its type is BOSK_KEY", "p", .type = BOSK_VECTOR, .flags = BOSK_OUTPUT);
    EXPECT_BAD_PARAM("no choices", "p", .type = BOSK_CHOICE);
    EXPECT_BAD_PARAM("does not fit", "p", .type = BOSK_INTEGER, .default_value = bosk_number(0.5));
    ck_assert_uint_eq(bosk_find_type(world.forest, "T"), BOSK_NONE);
}

WORLD_TEST(a_hosts_type_replaces_a_built_in_one_for_later_blueprints) {
    grow("sequence(fail A)");
    OK(bosk_register_condition(world.forest, "fail", succeed));
    grow("sequence(fail B)");
    EXPECT("B:s");
}

WORLD_TEST(parameters_get_their_defaults_and_their_declared_types) {
    char word[] = "north";
    const bosk_param_def params[] = {
        {"speed", "How fast.", .type = BOSK_NUMBER, .default_value = {.number = 1.5}},
        {"wall", .type = BOSK_STRING, .default_value = {.string = word}},
        {"gait", .choices = "walk|run", BOSK_CHOICE, .default_value = bosk_string("run")},
        {"armed", .type = BOSK_BOOLEAN},
        {"post", .type = BOSK_VECTOR},
        {"extra", .type = BOSK_ANY},
    };
    OK(bosk_register(world.forest, &(bosk_type_def){"Patrol", .params = params, .param_count = 6,
                                                    .on_step = succeed}));
    word[0] = '?';
    OK(try_load("sequence(Patrol Patrol{speed:' 2', gait:'walk', armed:'TRUE', post:[1,2,3.5], "
                "extra:[1,['a']]})"));
    bosk_node_info plain;
    bosk_node_info given;
    OK(bosk_get_node(world.forest, world.blueprint, 2, &plain));
    OK(bosk_get_node(world.forest, world.blueprint, 3, &given));
    ck_assert_str_eq(plain.type->params[0].description, "How fast.");
    ck_assert_double_eq(plain.params[0].number, 1.5);
    ck_assert_str_eq(plain.params[1].string, "north");
    ck_assert_int_eq(plain.params[2].integer, 1);
    ck_assert_double_eq(given.params[0].number, 2);
    ck_assert_int_eq(given.params[2].integer, 0);
    ck_assert_int_eq(given.params[3].boolean, 1);
    ck_assert_float_eq(given.params[4].vector[2], 3.5F);
    ck_assert_str_eq(given.params[5].items[1].items[0].string, "a");

    EXPECT_REFUSAL("Patrol{speed:'fast'}",
                   "\"speed\": it must be a number, not the string \"fast\"");
    EXPECT_REFUSAL("Patrol{speed:'1,5'}", "must be a number");
    EXPECT_REFUSAL("Patrol{gait:'fly'}", "must be one of walk|run");
    EXPECT_REFUSAL("Patrol{armed:2}", "must be a boolean, not 2");
    EXPECT_REFUSAL("Patrol{post:[1,2]}", "must be a vector, not a list");
    EXPECT_REFUSAL("Patrol{sped:1}", "has no parameter \"sped\"; did you mean \"speed\"?");
    EXPECT_REFUSAL("Patrol{colour:1}", "it has speed, wall, gait, armed, post, extra, policy");
}

WORLD_SUITE(types_registry, bad_definitions_are_refused,
            a_hosts_type_replaces_a_built_in_one_for_later_blueprints,
            parameters_get_their_defaults_and_their_declared_types)
