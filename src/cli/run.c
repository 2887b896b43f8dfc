/* bosk run: one tree, frame by frame, under a scenario. */
#include "cli/stand_in.h"

struct run {
    bosk_forest *forest;
    bosk_tree tree;
    struct scenario scenario;
    struct trace trace;
    struct cast cast;
};

static void trace_message(void *user, const bosk_message *message) {
    struct run *run = user;
    print_event(&run->trace, &(struct trace_event){.event = message->is_fault ? "fault" : "log",
                                                   .text = message->text});
}

/* A fault is already in the trace, and the tree runs on. */
static bosk_status past_faults(bosk_status status) {
    return status == BOSK_FAULT ? BOSK_OK : status;
}

static bosk_status send_signals(struct run *run, const cJSON *signals) {
    struct environment *environment = environment_of(run->forest);
    bosk_status status = BOSK_OK;
    for (const cJSON *json = signals->child; json && status == BOSK_OK; json = json->next) {
        struct text problem = {0};
        bosk_value value;
        bosk_key signal = bosk_key_named(run->forest, json->string);
        if (!signal)
            return BOSK_BAD_FILE;
        if (!bosk_json_value(&run->scenario.arena, json, false, &value, &problem))
            return bosk_fail(environment, BOSK_BAD_FILE, "signal %s: %s", QUOTE(json->string),
                             problem.bytes);
        status = past_faults(bosk_signal(run->forest, run->tree, signal, &value));
    }
    return status;
}

static bosk_status apply(struct run *run, const struct event *event) {
    bosk_status status =
        event->set ? bosk_keys_from_json(run->forest, run->tree, event->set) : BOSK_OK;
    if (status == BOSK_OK && event->command)
        status = past_faults(event->command(run->forest, run->tree));
    if (status == BOSK_OK && event->signal)
        status = send_signals(run, event->signal);
    struct text place = {0};
    if (status == BOSK_OK)
        return BOSK_OK;
    bosk_append(&place, event->frame ? "events[%u]" : "blackboard", event->position);
    return bosk_fail(environment_of(run->forest), status, "%s: %s: %s", run->scenario.file,
                     place.bytes, bosk_last_error(run->forest));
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
    bosk_draft *draft;
    bosk_blueprint blueprint;
    bosk_status status = read_draft(&run->cast, options->files[0], &draft);
    if (status == BOSK_OK)
        status = cast_stand_ins(&run->cast, draft);
    if (status == BOSK_OK)
        status =
            bosk_compile(draft, options->tree ? options->tree : run->scenario.tree, &blueprint);
    if (status != BOSK_OK)
        return status;
    print_remarks(draft);
    describe_cast(run);
    const bosk_tree_def def = {.seed = (uint64_t)run->scenario.seed};
    return bosk_spawn(run->forest, blueprint, &def, &run->tree);
}

static bosk_status play(struct run *run, int64_t frames) {
    const struct scenario *scenario = &run->scenario;
    const struct event *event = scenario->events;
    bosk_status status = apply(run, &(struct event){.set = scenario->blackboard});
    for (uint32_t left = scenario->event_count;
         run->trace.frame < frames && status == BOSK_OK && !ferror(stdout);) {
        run->trace.frame++;
        for (; left > 0 && event->frame == run->trace.frame && status == BOSK_OK; left--)
            status = apply(run, event++);
        if (status == BOSK_OK)
            status = past_faults(bosk_update(run->forest, scenario->delta));
    }
    return status;
}

static void finish(struct run *run) {
    static const char *const states[] = {"stopped", "playing", "paused", "finished"};
    bosk_tree_info info;
    cJSON *boards[2] = {NULL, NULL};
    bosk_inspect_tree(run->forest, run->tree, &info);
    bosk_keys_to_json(run->forest, run->tree, &boards[0]);
    bosk_keys_to_json(run->forest, BOSK_FOREST_BOARD, &boards[1]);
    print_end(&run->trace, info.asleep ? "asleep" : states[info.state], need(boards[0]),
              need(boards[1]));
}

enum exit_code run_command(const struct options *options) {
    struct run run = {.trace = {.json = options->json}};
    run.forest = need(bosk_forest_create(&(bosk_forest_def){.user = &run, .log = trace_message}));
    run.cast = (struct cast){
        .forest = run.forest, .options = options, .scenario = &run.scenario, .trace = &run.trace};
    bosk_status status = read_scenario(run.forest, options->scenario, &run.scenario);
    if (status == BOSK_OK)
        status = spawn(&run, options);
    if (status == BOSK_OK)
        status = play(&run, options->frames >= 0 ? options->frames : run.scenario.frames);
    if (status == BOSK_OK)
        finish(&run);
    else
        complain(bosk_last_error(run.forest));

    bosk_arena_free(&run.cast.arena);
    free_scenario(&run.scenario);
    bosk_forest_discard(run.forest);
    return status == BOSK_OK ? EXIT_FINE : EXIT_BAD_INPUT;
}
