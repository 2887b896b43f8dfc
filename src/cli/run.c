/* bosk run: one tree, frame by frame, under a scenario. */
#include "cli/stand_in.h"

struct run {
    bosk_forest *forest;
    bosk_tree tree;
    struct scenario scenario;
    struct trace trace;
    struct cast cast;
    cJSON *blackboard;
};

static void trace_message(void *user, const bosk_message *message) {
    struct run *run = user;
    print_event(&run->trace, &(struct trace_event){.event = message->is_fault ? "fault" : "log",
                                                   .text = message->text});
}

static void set_keys(struct run *run, const cJSON *keys) {
    for (const cJSON *key = keys ? keys->child : NULL; key; key = key->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(run->blackboard, key->string);
        if (!cJSON_IsNull(key))
            cJSON_AddItemToObject(run->blackboard, key->string, cJSON_Duplicate(key, true));
    }
}

static void describe_cast(const struct run *run) {
    if (run->cast.first) {
        FILE *stream = run->trace.json ? stderr : stdout;
        fputs("Stand-ins: ", stream);
        print_stand_ins(stream, &run->cast);
        fputc('\n', stream);
    }
    for (uint32_t i = 0; i < run->scenario.roles.count; i++) {
        const struct role *role = &run->scenario.roles.items[i];
        struct text text = {0};
        if (role->cast)
            continue;
        bosk_append(&text, "%s: no stand-in has the type %s, so its answers go unused",
                    run->scenario.file, QUOTE(role->type));
        complain(text.bytes);
    }
}

static bosk_status spawn(struct run *run, const struct options *options) {
    bosk_draft *draft = bosk_draft_create(run->forest);
    bosk_blueprint blueprint;
    bosk_status status = bosk_draft_read_file(draft, options->files[0]);
    if (status == BOSK_OK)
        status = cast_stand_ins(&run->cast, draft);
    if (status == BOSK_OK)
        status =
            bosk_compile(draft, options->tree ? options->tree : run->scenario.tree, &blueprint);
    if (status != BOSK_OK)
        return status;
    describe_cast(run);
    const bosk_tree_def def = {.seed = (uint64_t)run->scenario.seed};
    return bosk_spawn(run->forest, blueprint, &def, &run->tree);
}

/* A fault is already in the trace, and the tree runs on. */
static bool carries_on(bosk_status status) {
    return status == BOSK_OK || status == BOSK_FAULT;
}

static bosk_status play(struct run *run, int64_t frames) {
    const struct scenario *scenario = &run->scenario;
    set_keys(run, scenario->blackboard);
    bosk_status status = BOSK_OK;
    uint32_t next = 0;
    while (run->trace.frame < frames && carries_on(status) && !ferror(stdout)) {
        int64_t frame = ++run->trace.frame;
        for (; next < scenario->event_count && scenario->events[next].frame == frame; next++) {
            const struct event *event = &scenario->events[next];
            set_keys(run, event->set);
            if (event->command)
                event->command(run->forest, run->tree);
        }
        status = bosk_update(run->forest, scenario->delta);
    }
    return carries_on(status) ? BOSK_OK : status;
}

static void finish(struct run *run) {
    static const char *const states[] = {"stopped", "playing", "paused", "finished"};
    bosk_tree_info info;
    bosk_inspect_tree(run->forest, run->tree, &info);
    print_end(&run->trace, info.asleep ? "asleep" : states[info.state],
              need(cJSON_Duplicate(run->blackboard, true)));
}

enum exit_code run_command(const struct options *options) {
    struct run run = {.trace = {.json = options->json}, .blackboard = need(cJSON_CreateObject())};
    run.forest = need(bosk_forest_create(&(bosk_forest_def){.user = &run, .log = trace_message}));
    run.cast = (struct cast){.forest = run.forest, .scenario = &run.scenario, .trace = &run.trace};
    bosk_status status = read_scenario(run.forest, options->scenario, &run.scenario);
    if (status == BOSK_OK)
        status = spawn(&run, options);
    if (status == BOSK_OK)
        status = play(&run, options->frames >= 0 ? options->frames : run.scenario.frames);
    if (status == BOSK_OK)
        finish(&run);
    else
        complain(bosk_last_error(run.forest));
    cJSON_Delete(run.blackboard);
    bosk_arena_free(&run.cast.arena);
    free_scenario(&run.scenario);
    bosk_forest_discard(run.forest);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
