#include "game.h"

enum {
    BODY,
    GOAL,
    SPEED,
    WHAT = GOAL,
    RANGE
};

#define BODY_PARAM(flags) \
    { \
        "body", "The key that holds its place.", NULL, BOSK_KEY, (flags), {.string = "at"}, \
            BOSK_VECTOR \
    }

static const bosk_param_def MOVE_PARAMS[] = {
    [BODY] = BODY_PARAM(BOSK_OUTPUT),
    [GOAL] = {"goal", "It may move meanwhile.", .type = BOSK_VECTOR, .flags = BOSK_REQUIRED},
    [SPEED] = {"speed", "Steps a second.", .type = BOSK_NUMBER, .flags = BOSK_REQUIRED},
};

static const bosk_param_def SIGHT_PARAMS[] = {
    [BODY] = BODY_PARAM(0),
    [WHAT] = {"what", "The place to look at.", .type = BOSK_VECTOR, .flags = BOSK_REQUIRED},
    [RANGE] = {"range", "In steps.", .type = BOSK_NUMBER, .flags = BOSK_REQUIRED},
};

static struct place own_place(const bosk_context *context) {
    return place_of(bosk_read(context, context->params[BODY].key));
}

/* It sleeps between steps, so a guard costs nothing in most frames. */
static bosk_answer move_to(bosk_context *context) {
    struct place here = own_place(context);
    struct place next = step_towards(here, place_of(&context->params[GOAL]));
    if (next.x == here.x && next.y == here.y)
        return BOSK_DONE;
    if (!context->call->starting) {
        const bosk_value there = bosk_vector((float)next.x, (float)next.y, 0);
        bosk_output(context, BODY, &there);
    }
    return bosk_sleep_for(context, 1 / context->params[SPEED].number);
}

static bool can_see(bosk_context *context) {
    struct place here = own_place(context);
    struct place there = place_of(&context->params[WHAT]);
    double range = context->params[RANGE].number;
    int across = there.x - here.x;
    int down = there.y - here.y;
    return across * across + down * down <= range * range && is_in_sight(here, there);
}

static bosk_answer offer_places(bosk_context *context, char tile) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (MAP[y][x] == tile)
                bosk_offer(context, (bosk_value[]){bosk_vector((float)x, (float)y, 0)}, 0);
    return BOSK_DONE;
}

static bosk_answer list_bushes(bosk_context *context) {
    return offer_places(context, '%');
}

static bosk_answer list_chests(bosk_context *context) {
    return offer_places(context, '$');
}

bosk_status register_nodes(bosk_forest *forest) {
    static const bosk_type_def move = {"MoveTo",    "Walks as far as it can towards a goal.",
                                       MOVE_PARAMS, 3,
                                       BOSK_ACTION, .on_step = move_to};
    static const bosk_type_def see = {"CanSee",
                                      "Succeeds if a place is near, with no wall between.",
                                      SIGHT_PARAMS, 3, BOSK_CONDITION};
    static const bosk_property_def night = {"is_night", BOSK_AS_BOOL,
                                            offsetof(struct game, is_night)};
    bosk_status status = bosk_register(forest, &move);
    if (status == BOSK_OK)
        status = bosk_register_source(forest, "bushes", list_bushes);
    if (status == BOSK_OK)
        status = bosk_register_source(forest, "chests", list_chests);
    if (status == BOSK_OK)
        status = bosk_register_property(forest, &night);
    return status == BOSK_OK ? bosk_register_with_predicate(forest, &see, can_see) : status;
}
