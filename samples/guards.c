/* Three guards patrol a wall, and the host pauses, resumes, stops and resets them. */
#include <bosk/bosk.h>

#include <stdbool.h>
#include <stdio.h>

enum {
    GUARDS = 3,
    WALL = 13,
    FRAMES = 24
};

struct guard {
    const char *name;
    int post;
    bool heard_noise;
    bosk_tree tree;
};

static char news[512]; /* What happened in this frame. */

static void say(bosk_context *context, const char *verb, const char *object) {
    const struct guard *guard = context->user;
    size_t length = strlen(news);
    snprintf(news + length, sizeof news - length, "%s%s %s%s", length ? "; " : "  ", guard->name,
             verb, object);
}

static bosk_answer hears_noise(bosk_context *context) {
    struct guard *guard = context->user;
    bool heard = guard->heard_noise;
    guard->heard_noise = false;
    return heard;
}

enum {
    POST,
    SPEED
};

static const bosk_param_def WALK_PARAMS[] = {
    [POST] = {"post", "Where to go.", .type = BOSK_INTEGER, .flags = BOSK_REQUIRED},
    [SPEED] = {"speed", "Posts a frame.", .type = BOSK_INTEGER, .default_value = {.integer = 1}},
};

static bosk_answer walk_step(bosk_context *context) {
    struct guard *guard = context->user;
    int64_t goal = context->params[POST].integer;
    if (context->call->starting) {
        bosk_identity identity;
        bosk_identify(context, &identity);
        say(context, "makes for ", identity.node_name);
    }
    for (int64_t step = 0; step < context->params[SPEED].integer && guard->post != goal; step++)
        guard->post += guard->post < goal ? 1 : -1;
    return guard->post == goal ? BOSK_DONE : BOSK_REPEAT;
}

static void walk_notify(bosk_context *context) {
    if (context->call->reason == BOSK_REASON_ABORT)
        say(context, "breaks off", "");
}

static void guard_hears(bosk_context *context) {
    static const char *const states[BOSK_HOOK_COUNT] = {[BOSK_ON_PAUSE] = "paused",
                                                        [BOSK_ON_RESUME] = "resumed",
                                                        [BOSK_ON_STOP] = "stopped",
                                                        [BOSK_ON_RESET] = "reset"};
    say(context, "is ", states[context->call->hook]);
}

static const bosk_type_def TYPES[] = {
    {"HearsNoise", .kind = BOSK_CONDITION, .on_test = hears_noise},
    {"WalkTo", .params = WALK_PARAMS, .param_count = 2, .kind = BOSK_ACTION, .on_step = walk_step,
     .on_notify = walk_notify},
    {"Guard", .kind = BOSK_ROOT, .on_resume = guard_hears, .on_reset = guard_hears,
     .on_pause = guard_hears, .on_stop = guard_hears},
};

static void direct(bosk_forest *forest, struct guard *guards, int frame) {
    if (frame == 3)
        bosk_pause(forest, guards[0].tree);
    if (frame == 7)
        bosk_play(forest, guards[0].tree);
    if (frame == 10)
        bosk_stop(forest, guards[1].tree);
    if (frame == 14)
        guards[2].heard_noise = true;
    if (frame == 17)
        bosk_play(forest, guards[1].tree);
    if (frame == 21)
        bosk_reset(forest, BOSK_ALL_TREES);
}

static void draw(const struct guard *guards, int frame) {
    printf("%2d ", frame);
    for (int i = 0; i < GUARDS; i++) {
        putchar(' ');
        for (int post = 0; post < WALL; post++)
            putchar(post == guards[i].post ? guards[i].name[0] : '.');
    }
    puts(news);
    news[0] = '\0';
}

static bosk_status play(bosk_forest *forest, const char *path) {
    static struct guard guards[GUARDS] = {{"Ada", 0}, {"Bo", 4}, {"Cy", 9}};
    bosk_status status = BOSK_OK;
    for (size_t i = 0; i < sizeof TYPES / sizeof TYPES[0] && status == BOSK_OK; i++)
        status = bosk_register(forest, &TYPES[i]);
    bosk_blueprint blueprint = 0;
    if (status == BOSK_OK)
        status = bosk_load_file(forest, path, NULL, &blueprint);
    for (int i = 0; i < GUARDS && status == BOSK_OK; i++)
        status = bosk_spawn(forest, blueprint, &(bosk_tree_def){&guards[i], guards[i].name},
                            &guards[i].tree);
    for (int frame = 1; frame <= FRAMES && status == BOSK_OK; frame++) {
        direct(forest, guards, frame);
        status = bosk_update(forest, 1.0);
        draw(guards, frame);
    }
    return status;
}

int main(int argc, char **argv) {
    bosk_forest *forest = bosk_forest_create(NULL);
    if (!forest)
        return 1;
    bosk_status status = play(forest, argc > 1 ? argv[1] : "samples/guards.json");
    if (status != BOSK_OK)
        fprintf(stderr, "%s\n", bosk_last_error(forest));
    bosk_forest_destroy(forest);
    return status != BOSK_OK;
}
