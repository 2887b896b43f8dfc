/* Fighters on Bosk: the node types that the trees in trees/ use, and a timed run of a crowd. */
#include "fighters.h"

#include <stdio.h>

enum {
    FRAMES,
    POWER
};

enum {
    PERIOD,
    LASTS
};

/* The game's frame, which Senses reads. */
static uint32_t present_frame;

struct fighter *make_fighters(uint32_t count) {
    struct fighter *fighters = zeroed(count, sizeof *fighters);
    for (uint32_t i = 0; i < count; i++)
        fighters[i].phase = (i + 1) * 2654435761U >> 22;
    return fighters;
}

uint32_t dismiss_fighters(struct fighter *fighters, uint32_t count) {
    uint32_t checksum = 0;
    for (uint32_t i = 0; i < count; i++)
        checksum += fighters[i].sum + fighters[i].looks;
    free(fighters);
    return checksum;
}

static bosk_answer test_hurt(bosk_context *context) {
    return is_hurt(context->user);
}

static bosk_answer test_near(bosk_context *context) {
    return is_near(context->user, context->params[0].number);
}

/* Passes for `lasts` frames in every `period`, which is a power of two. */
static bosk_answer test_senses(bosk_context *context) {
    const struct fighter *fighter = context->user;
    const int64_t moment = present_frame + 3 * fighter->phase;
    return (moment & (context->params[PERIOD].integer - 1)) < context->params[LASTS].integer;
}

static bosk_answer look(bosk_context *context) {
    struct fighter *fighter = context->user;
    fighter->looks++;
    return BOSK_REPEAT;
}

static bosk_answer glance(bosk_context *context) {
    look(context);
    return BOSK_DONE;
}

static bosk_answer act(bosk_context *context) {
    const bool is_done =
        take_step(context->user, bosk_run_state(context), (int)context->params[FRAMES].integer,
                  context->params[POWER].number);
    return is_done ? BOSK_DONE : BOSK_REPEAT;
}

/* Move is like Act, but it also reads the frame's delta and hears when it is interrupted. */
static bosk_answer move(bosk_context *context) {
    const double distance = context->params[POWER].number * bosk_delta(context) * 64;
    const bool is_done = take_step(context->user, bosk_run_state(context),
                                   (int)context->params[FRAMES].integer, distance);
    return is_done ? BOSK_DONE : BOSK_REPEAT;
}

static void stop_moving(bosk_context *context) {
    struct fighter *fighter = context->user;
    fighter->sum += context->call->reason == BOSK_REASON_ABORT;
}

static const bosk_param_def NEAR_PARAMS[] = {{"range", "", .type = BOSK_NUMBER}};
static const bosk_param_def SENSES_PARAMS[] = {
    [PERIOD] = {"period", "", .type = BOSK_INTEGER}, [LASTS] = {"lasts", "", .type = BOSK_INTEGER}};
static const bosk_param_def ACT_PARAMS[] = {
    [FRAMES] = {"frames", "", .type = BOSK_INTEGER}, [POWER] = {"power", "", .type = BOSK_NUMBER}};

static const bosk_type_def TYPES[] = {
    {"IsHurt", .kind = BOSK_CONDITION, .on_test = test_hurt},
    {"IsNear", "", NEAR_PARAMS, 1, BOSK_CONDITION, .on_test = test_near},
    {"Senses", "", SENSES_PARAMS, 2, BOSK_CONDITION, .on_test = test_senses},
    {"Look", .on_step = look},
    {"Glance", .on_step = glance},
    {"Act", "", ACT_PARAMS, 2, .run_state_size = sizeof(int), .on_step = act},
    {"Move", "", ACT_PARAMS, 2, .run_state_size = sizeof(int), .on_step = move,
     .on_notify = stop_moving},
};

static const bosk_property_def PROPERTIES[] = {
    {"health", BOSK_AS_DOUBLE, offsetof(struct fighter, health)},
    {"range", BOSK_AS_DOUBLE, offsetof(struct fighter, range)},
};

void write_senses(const struct fight *fight, uint32_t frame) {
    (void)frame;
    const bosk_key health = bosk_key_named(fight->forest, "health");
    const bosk_key range = bosk_key_named(fight->forest, "range");
    for (uint32_t i = 0; i < fight->count; i++) {
        bosk_set_number(fight->forest, fight->trees[i], health, fight->fighters[i].health);
        bosk_set_number(fight->forest, fight->trees[i], range, fight->fighters[i].range);
    }
}

static void spawn_fighters(struct fight *fight, const struct fight_def *def) {
    bosk_forest *forest = fight->forest;
    for (size_t i = 0; i < sizeof TYPES / sizeof TYPES[0]; i++)
        require(forest, bosk_register(forest, &TYPES[i]));
    for (size_t i = 0; def->has_properties && i < sizeof PROPERTIES / sizeof PROPERTIES[0]; i++)
        require(forest, bosk_register_property(forest, &PROPERTIES[i]));
    char path[sizeof TREE_FOLDER + 64];
    snprintf(path, sizeof path, TREE_FOLDER "/%s.json", def->name);
    bosk_blueprint blueprint;
    require(forest, bosk_load_file(forest, path, NULL, &blueprint));
    bosk_tree_def tree_def = {0};
    for (uint32_t i = 0; i < fight->count; i++) {
        if (def->squad_size > 0 && i % def->squad_size == 0)
            require(forest, bosk_board_create(forest, &tree_def.board));
        tree_def.user = &fight->fighters[i];
        require(forest, bosk_spawn(forest, blueprint, &tree_def, &fight->trees[i]));
    }
}

struct figures run_fight(const struct fight_def *def, uint32_t agents, uint32_t frames) {
    struct fight fight = {make_fighters(agents), agents};
    fight.forest = metered_forest(&fight.meter);
    fight.trees = zeroed(agents, sizeof *fight.trees);
    spawn_fighters(&fight, def);
    const double start = seconds_now();
    for (uint32_t frame = 1; frame <= frames; frame++) {
        if (frame == frames / 2)
            fight.meter.allocations = 0;
        present_frame = frame;
        update_senses(fight.fighters, agents, frame);
        if (def->write_keys)
            def->write_keys(&fight, frame);
        require(fight.forest, bosk_update(fight.forest, 1.0 / 64));
    }
    struct figures figures = {nanoseconds_since(start) / agents / frames,
                              .bytes_per_agent = (double)fight.meter.bytes / agents,
                              .allocations = fight.meter.allocations};
    bosk_forest_destroy(fight.forest);
    free(fight.trees);
    figures.checksum = dismiss_fighters(fight.fighters, agents);
    return figures;
}
