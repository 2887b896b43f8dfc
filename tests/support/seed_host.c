/* Registers and plays the game that the fuzzers' seed files are written for. */
#include "support/seed_host.h"

#include "base/hash.h"
#include "base/number.h"

static bosk_answer answer_at_random(bosk_context *context) {
    static const bosk_answer answers[] = {BOSK_SUCCESS, BOSK_SUCCESS, BOSK_SUCCESS, BOSK_SUCCESS,
                                          BOSK_FAILURE, BOSK_FAILURE, BOSK_REPEAT,  BOSK_EXECUTING};
    uint64_t *hash = context->user;
    *hash = mix(*hash, context->call->node);
    return answers[*hash % COUNT_OF(answers)];
}

static bosk_answer list_foes(bosk_context *context) {
    const bosk_value foe = bosk_handle(7);
    return bosk_offer(context, &foe, 2) == BOSK_OK ? BOSK_DONE : BOSK_ERROR;
}

static const bosk_param_def PARAMS[] = {
    {"speed", .type = BOSK_NUMBER, .default_value = {.number = 1}},
    {"count", .type = BOSK_INTEGER, .flags = BOSK_NOT_NEGATIVE},
    {"loud", .type = BOSK_BOOLEAN},
    {"text", .type = BOSK_STRING},
    {"goal", .type = BOSK_VECTOR},
    {"items", .type = BOSK_LIST},
    {"gait", .type = BOSK_CHOICE, .choices = "walk|run"},
    {"out", .type = BOSK_KEY, .flags = BOSK_OUTPUT | BOSK_OPTIONAL},
    {"value", .type = BOSK_ANY},
};

static const bosk_type_def TYPES[] = {
    {"Act", .on_step = answer_at_random},
    {"Test", .kind = BOSK_CONDITION, .on_test = answer_at_random},
    {"Gate", .kind = BOSK_DECORATOR, .on_execute = answer_at_random},
    {"/datum/bt_node/ai_behavior/act", .on_step = answer_at_random},
    {"/datum/bt_node/decorator/test", .kind = BOSK_CONDITION, .on_test = answer_at_random},
    {"/datum/bt_node/decorator/gate", .kind = BOSK_DECORATOR, .on_execute = answer_at_random},
};

bool host_seeds(bosk_forest *forest) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        bosk_type_def def = TYPES[i];
        def.params = PARAMS;
        def.param_count = COUNT_OF(PARAMS);
        if (bosk_register(forest, &def) != BOSK_OK)
            return false;
    }
    const bosk_value red = bosk_integer(1);
    const bosk_value rate = bosk_string("1.5 SECONDS + RED");
    return bosk_define(forest, "RED", &red) == BOSK_OK &&
           bosk_define(forest, "RATE", &rate) == BOSK_OK &&
           bosk_register_source(forest, "/datum/target_source/oview", list_foes) == BOSK_OK;
}

static void disturb(bosk_forest *forest, bosk_board board, bosk_tree tree, int frame) {
    const bosk_value value = frame % 2 ? bosk_integer(frame) : bosk_string("2;3");
    bosk_set_named(forest, tree, frame % 3 ? "a" : "b", &value);
    if (frame == 1)
        bosk_signal(forest, board, bosk_key_named(forest, "alarm"), &value);
    if (frame == 3 || frame == 4)
        (frame == 3 ? bosk_pause : bosk_play)(forest, tree);
    if (frame == 6)
        bosk_reset(forest, tree);
}

uint64_t play_briefly(bosk_forest *forest, bosk_blueprint blueprint) {
    uint64_t hash = 0;
    bosk_board board = 0;
    bosk_tree tree = 0;
    bosk_board_create(forest, &board);
    bosk_spawn(forest, blueprint, &(bosk_tree_def){&hash, .board = board, .seed = 1}, &tree);
    bosk_spawn(forest, blueprint, &(bosk_tree_def){&hash, .board = board, .seed = 2}, NULL);
    for (int frame = 0; frame < 8; frame++) {
        bosk_tree_info info = {0};
        bosk_update(forest, 0.25);
        bosk_inspect_tree(forest, tree, &info);
        hash = mix(hash, (uint64_t)info.passes << 32 | info.result);
        disturb(forest, board, tree, frame);
    }
    bosk_destroy(forest, BOSK_ALL_TREES);
    bosk_board_destroy(forest, board);
    return hash;
}
